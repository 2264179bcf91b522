//! `diff` against assemblers that print their code with too few or too many digits. The generator
//! knows whose each digit is, so it can tell when a finding blames a statement that is right.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::{seeded, source};
use crate::asm::Options;
use crate::diff::{Cause, Level, Reference, differences};
use crate::load::Input;
use crate::source::NO_FILES;

/// Each statement, with its right code if `N` is at the address 200.
const STATEMENTS: [(&str, &str); 12] = [
    ("LDA N", "000200"),
    ("STA N", "0C0200"),
    ("ADD N,X", "188200"),
    ("COMP N", "280200"),
    ("JEQ N", "300200"),
    ("WD N", "DC0200"),
    ("RSUB", "4C0000"),
    ("WORD 10", "00000A"),
    ("WORD 4097", "001001"),
    ("WORD -5", "FFFFFB"),
    ("BYTE C'EOF'", "454F46"),
    ("BYTE X'05'", "05"),
];

/// Mistakes that real assemblers make in every statement of a kind.
#[derive(Clone, Copy, Debug)]
enum Habit {
    UnpaddedAddress,
    UnpaddedOpcode,
    UnpaddedWord,
    BareReturn,
    WideNegative,
    QuoteInText,
    HexAsText,
    UnknownOperation,
}

use Habit::*;

#[rustfmt::skip]
const HABITS: [Habit; 8] = [
    UnpaddedAddress, UnpaddedOpcode, UnpaddedWord, BareReturn, WideNegative, QuoteInText, HexAsText,
    UnknownOperation,
];

impl Habit {
    fn print(self, statement: &str, code: String) -> String {
        let operation = statement.split(' ').next().unwrap();
        let is_instruction = !matches!(operation, "WORD" | "BYTE");
        match self {
            UnpaddedAddress if is_instruction && code.len() == 6 => {
                let address = u32::from_str_radix(&code[2..], 16).unwrap();
                format!("{}{address:X}", &code[..2])
            }
            UnpaddedOpcode if is_instruction && code.starts_with('0') => code[1..].into(),
            UnpaddedWord if operation == "WORD" => code.trim_start_matches('0').into(),
            BareReturn if operation == "RSUB" => code[..2].into(),
            WideNegative if statement.contains('-') => format!("FF{code}"),
            QuoteInText if statement.contains("C'") => code + "27",
            HexAsText if statement.contains("X'") => hex::encode_upper(code),
            UnknownOperation if operation == "COMP" => String::new(),
            _ => code,
        }
    }
}

/// Whether some finding blames a statement that is right, and whether some is `unexplained`.
fn judge(statements: &[(&str, &str)], habits: &[Habit], separator: &str) -> (bool, bool) {
    let mut text = String::from("P START 200\nN RESW 1\n");
    let (mut records, mut address, mut wrong_lines) = (String::new(), 0x203, Vec::new());
    for group in statements.chunks(6) {
        let size: usize = group.iter().map(|(_, code)| code.len() / 2).sum();
        records += &format!("T{separator}{address:06X}{separator}{size:02X}");
        address += size;
        for &(statement, right) in group {
            text += &format!(" {statement}\n");
            let mut code = right.to_owned();
            for habit in habits {
                code = habit.print(statement, code);
            }
            wrong_lines.extend((code != right).then_some(text.lines().count()));
            records += &format!("{separator}{code}");
        }
        records.push('\n');
    }
    let records = format!("HP     000200{:06X}\n{records}E000200\n", address - 0x200);
    let (text, options) = (source(&(text + " END P\n")), Options::default());
    let reference = Reference::new(Input::new(&text, &options, &NO_FILES)).unwrap();
    let (mut is_false, mut is_unexplained) = (false, false);
    for finding in differences(&reference, &source(&records), Level::Program) {
        match finding.explanation.cause {
            Cause::Unexplained => is_unexplained = true,
            // These are about a whole record.
            Cause::TextLength | Cause::MalformedRecord => {}
            _ => {
                for place in finding.occurrences {
                    is_false |= !wrong_lines.contains(&place.statement.unwrap().line);
                }
            }
        }
    }
    (is_false, is_unexplained)
}

/// The instructions come first, as they do in a real program.
fn programs() -> impl Strategy<Value = Vec<(&'static str, &'static str)>> {
    let code = Just(STATEMENTS[..7].repeat(2)).prop_shuffle();
    let data = Just(STATEMENTS[7..].to_vec()).prop_shuffle();
    (code, data).prop_map(|(code, data)| [code, data].concat())
}

#[test]
fn a_record_may_start_with_a_statement_that_has_no_code() {
    let order = [3, 1, 2, 6, 5, 6, 4, 0, 0, 1, 4, 5, 3, 2, 7, 8, 9, 10, 11];
    let statements = order.map(|index| STATEMENTS[index]);
    assert_eq!(judge(&statements, &[UnknownOperation], "^"), (false, false));
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn one_habit_is_never_blamed_on_a_right_statement(
        statements in programs(),
        habit in select(&HABITS[..]),
    ) {
        prop_assert!(!judge(&statements, &[habit], "").0);
    }

    #[test]
    fn with_separators_no_mix_of_habits_is_blamed_on_a_right_statement(
        statements in programs(),
        habits in subsequence(&HABITS[..], 1..=4),
    ) {
        let (is_false, is_unexplained) = judge(&statements, &habits, "^");
        prop_assert!(!is_false);
        prop_assert!(!is_unexplained || habits.len() > 1);
    }
}
