//! `diff` against a generated family of faulty assemblers. One fault gives one finding, at the
//! right statement and at one cost, and no why is false.

use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::classes::grade_alone;
use super::{seeded, source};
use crate::asm::Options;
use crate::diff::{Cause, Finding, Level, Reference, differences};
use crate::grade::Rubric;
use crate::load::Input;
use crate::source::NO_FILES;

/// The statements of a generated program. A number is a count, or the index of a labelled line.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Line {
    Load(usize),
    Far(usize),
    Clear,
    Word(i64),
    Text(i64),
    Words(i64),
    Bytes(i64),
}

/// Each statement of the same kind as the line gets `a * count + b` bytes.
#[derive(Clone, Copy, Debug)]
struct WrongSize(Line, i64, i64);

/// A displacement is computed as `target * T + pc * PC + k`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Displacements {
    target: i64,
    pc: i64,
    k: i64,
}

const RIGHT: Displacements = Displacements {
    target: 1,
    pc: -1,
    k: 0,
};

#[derive(Clone, Debug)]
struct FaultyAssembler {
    sizes: Vec<WrongSize>,
    /// Whether pass 1 and pass 2 count with the wrong sizes.
    faulty_passes: [bool; 2],
    formula: Displacements,
    separator: &'static str,
    items_per_record: usize,
}

const SOUND: FaultyAssembler = FaultyAssembler {
    sizes: Vec::new(),
    faulty_passes: [true; 2],
    formula: RIGHT,
    separator: "",
    items_per_record: 7,
};

impl Line {
    fn is_like(self, other: Line) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }

    fn size(self, faults: &[WrongSize]) -> i64 {
        let (count, unit) = match self {
            Line::Load(_) | Line::Word(_) => (3, 1),
            Line::Far(_) => (4, 1),
            Line::Clear => (2, 1),
            Line::Text(count) | Line::Bytes(count) => (count, 1),
            Line::Words(count) => (count, 3),
        };
        let fault = faults.iter().find(|fault| fault.0.is_like(self));
        fault.map_or(count * unit, |WrongSize(_, a, b)| a * count + b)
    }
}

fn text_of(lines: &[Line]) -> String {
    let mut text = String::from("P START 0\n");
    for (index, line) in lines.iter().enumerate() {
        let statement = match *line {
            Line::Load(to) => format!("LDA L{to}"),
            Line::Far(to) => format!("+STA L{to}"),
            Line::Clear => "CLEAR X".into(),
            Line::Word(value) => format!("WORD {value}"),
            Line::Text(length) => format!("BYTE C'{}'", &"ABCDEFGH"[..length as usize]),
            Line::Words(count) => format!("RESW {count}"),
            Line::Bytes(count) => format!("RESB {count}"),
        };
        text += &format!("L{index} {statement}\n");
    }
    text + " END L0\n"
}

impl FaultyAssembler {
    fn assemble(&self, lines: &[Line]) -> String {
        let [addresses, locations] = self.faulty_passes.map(|is_faulty| {
            let faults = if is_faulty { &self.sizes[..] } else { &[] };
            let mut addresses = vec![0];
            for line in lines {
                addresses.push(addresses[addresses.len() - 1] + line.size(faults));
            }
            addresses
        });
        // Each record is its address, the address after it, and the code of its items.
        let mut records: Vec<(i64, i64, Vec<String>)> = Vec::new();
        let mut modifications = String::new();
        for (line, &at) in lines.iter().zip(&locations) {
            let Displacements { target, pc, k } = self.formula;
            let code = match *line {
                Line::Load(to) => {
                    let field = target * addresses[to] + pc * (at + 3) + k;
                    format!("032{:03X}", field & 0xFFF)
                }
                Line::Far(to) => {
                    modifications += &format!("M{:06X}05\n", at + 1);
                    format!("0F1{:05X}", addresses[to])
                }
                Line::Clear => "B410".into(),
                Line::Word(value) => format!("{value:06X}"),
                Line::Text(length) => hex::encode_upper(&"ABCDEFGH"[..length as usize]),
                Line::Words(_) | Line::Bytes(_) => continue,
            };
            let end = at + code.len() as i64 / 2;
            match records.last_mut() {
                Some(last) if last.1 == at && last.2.len() < self.items_per_record => {
                    last.1 = end;
                    last.2.push(code);
                }
                _ => records.push((at, end, vec![code])),
            }
        }
        let (mark, length) = (self.separator, addresses[lines.len()]);
        let mut text = format!("H{mark}P     {mark}000000{mark}{length:06X}\n");
        for (start, end, codes) in records {
            let (length, code) = (end - start, codes.join(mark));
            text += &format!("T{mark}{start:06X}{mark}{length:02X}{mark}{code}\n");
        }
        text + &modifications + "E000000\n"
    }
}

/// A program with each kind of statement at least twice, and with code after each of them.
fn programs() -> impl Strategy<Value = Vec<Line>> {
    let kinds = Just(Vec::from_iter((0..18).map(|number| number % 6))).prop_shuffle();
    let numbers = prop::collection::vec((1..8_i64, any::<Index>(), any::<Index>()), 18);
    (kinds, numbers).prop_map(|(kinds, numbers)| {
        let mut lines = Vec::new();
        for (kind, (count, first, second)) in kinds.into_iter().zip(numbers) {
            lines.push(Line::Load(first.index(36)));
            lines.push(match kind {
                0 => Line::Far(second.index(36)),
                1 => Line::Clear,
                2 => Line::Word(1000 * count),
                3 => Line::Text(count),
                4 => Line::Words(count),
                _ => Line::Bytes(count),
            });
        }
        lines.push(Line::Load(0));
        lines
    })
}

fn wrong_sizes() -> impl Strategy<Value = WrongSize> {
    use Line::*;
    let kinds = [Far(0), Clear, Word(0), Text(1), Words(1), Bytes(1)];
    (select(kinds.to_vec()), 0..7_i64, 0..4_i64).prop_map(|(kind, a, b)| match kind {
        // Code that is counted as shorter than it is would overwrite itself.
        Words(_) | Bytes(_) => WrongSize(kind, a, b),
        _ => WrongSize(kind, 1 + a % 2, 1 + b),
    })
}

fn wrong_formulas() -> impl Strategy<Value = Displacements> {
    let formulas = (-1..=1_i64, -1..=1_i64, select(&[0, 0, 1, -3, 3, 16][..]));
    let formulas = formulas.prop_map(|(target, pc, k)| Displacements { target, pc, k });
    formulas.prop_filter("it is wrong", |formula| *formula != RIGHT)
}

fn sound_assemblers() -> impl Strategy<Value = FaultyAssembler> {
    (select(&["", "^", " "][..]), 1..8_usize).prop_map(|(separator, items_per_record)| {
        FaultyAssembler {
            separator,
            items_per_record,
            ..SOUND
        }
    })
}

fn findings(lines: &[Line], records: &str) -> Vec<Finding> {
    let (text, options) = (source(&text_of(lines)), Options::default());
    let reference = Reference::new(Input::new(&text, &options, &NO_FILES)).unwrap();
    differences(&reference, &source(records), Level::Program)
}

fn score(lines: &[Line], records: &str) -> Option<f64> {
    let rubric = Rubric::new(&source(&text_of(lines)), &Options::default(), &NO_FILES);
    grade_alone(&rubric.unwrap(), records).score
}

/// Whether a finding is at a statement that the fault changes, and any why gives its real sizes.
fn is_true_of(finding: &Finding, lines: &[Line], fault: WrongSize) -> bool {
    let line = finding.occurrences[0]
        .statement
        .as_ref()
        .and_then(|it| lines.get(it.line.checked_sub(2)?).copied());
    let (cause, name) = match fault.0 {
        Line::Words(_) => (Cause::ReservedSize, "RESW"),
        Line::Bytes(_) => (Cause::ReservedSize, "RESB"),
        Line::Word(_) => (Cause::InstructionSize, "WORD"),
        Line::Text(_) => (Cause::InstructionSize, "BYTE"),
        Line::Clear => (Cause::InstructionSize, "instruction of 2 bytes"),
        _ => (Cause::InstructionSize, "instruction of 4 bytes"),
    };
    let is_why_true = |why: &String| {
        let words = why
            .strip_prefix(&format!("each {name} is counted as "))
            .unwrap_or("0");
        let numbers = Vec::from_iter(words.split(' ').filter_map(|it| it.parse::<i64>().ok()));
        let said = match numbers[..] {
            [a, b] => WrongSize(fault.0, a, if words.contains("less") { -b } else { b }),
            [a] if words.contains("for each") => WrongSize(fault.0, a, 0),
            _ => WrongSize(fault.0, 0, numbers[0]),
        };
        lines
            .iter()
            .all(|line| line.size(&[said]) == line.size(&[fault]))
    };
    let explanation = &finding.explanation;
    let is_at_statement = line.is_some_and(|line| line.is_like(fault.0));
    explanation.cause == cause && is_at_statement && explanation.why.iter().all(is_why_true)
}

/// The addresses of the statements among which a finding says that the mistake is.
fn blamed_addresses(finding: &Finding) -> RangeInclusive<i64> {
    let because = finding.explanation.because.clone().unwrap_or_default();
    let Some((_, range)) = because.split_once("over the statements from ") else {
        let address = i64::from(finding.occurrences[0].address.unwrap());
        return address..=address;
    };
    let number = |digits| i64::from_str_radix(digits, 16).unwrap();
    number(&range[..4])..=number(&range[8..12])
}

/// How many statements a fault gives another size.
fn changed_by(lines: &[Line], fault: WrongSize) -> usize {
    lines
        .iter()
        .filter(|it| it.size(&[fault]) != it.size(&[]))
        .count()
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_wrong_size_is_one_finding_and_costs_as_much_as_one_wrong_field(
        lines in programs(), mut assembler in sound_assemblers(), fault in wrong_sizes(),
    ) {
        prop_assume!(changed_by(&lines, fault) > 1);
        let right = assembler.assemble(&lines);
        prop_assert!(findings(&lines, &right).is_empty());
        assembler.sizes.push(fault);
        let records = assembler.assemble(&lines);
        let found = findings(&lines, &records);
        let is_true = matches!(&found[..], [only] if is_true_of(only, &lines, fault));
        prop_assert!(is_true, "{}{}{:#?}", text_of(&lines), records, found);
        (assembler.sizes, assembler.separator) = (Vec::new(), "^");
        let one_field = assembler.assemble(&lines).replacen("^B410", "^B420", 1);
        prop_assert_eq!(score(&lines, &records), score(&lines, &one_field));
    }

    #[test]
    fn a_wrong_size_in_one_pass_is_one_finding_that_names_the_pass(
        mut lines in programs(), mut assembler in sound_assemblers(),
        fault in wrong_sizes(), pass in 0..2_usize,
    ) {
        // Pass 1 shows only in the labels that are used, and one wrong label proves no rule.
        for index in (0..lines.len()).step_by(2) {
            lines[index] = Line::Load(index);
        }
        prop_assume!(changed_by(&lines, fault) > 1);
        assembler.sizes.push(fault);
        assembler.faulty_passes[1 - pass] = false;
        let records = assembler.assemble(&lines);
        let found = findings(&lines, &records);
        let names_pass = |it: &Finding| format!("{it:?}").contains(&format!("pass {}", pass + 1));
        let is_true = matches!(&found[..], [it] if is_true_of(it, &lines, fault) && names_pass(it));
        prop_assert!(is_true, "{}{}{:#?}", text_of(&lines), records, found);
    }

    #[test]
    fn a_slip_is_blamed_only_on_statements_that_include_the_faulty_one(
        mut lines in programs(), assembler in sound_assemblers(), which: Index, gain in 1..9_i64,
    ) {
        // With no code between them, several statements could be the faulty one.
        for line in lines.iter_mut().skip(2).step_by(4) {
            *line = Line::Bytes(2);
        }
        let is_space = |&at: &usize| matches!(lines[at], Line::Bytes(_));
        let faulty = *which.get(&Vec::from_iter((0..lines.len()).filter(is_space)));
        let mut misread = lines.clone();
        misread[faulty] = Line::Bytes(lines[faulty].size(&[]) + gain);
        let records = assembler.assemble(&misread);
        let found = findings(&lines, &records);
        prop_assert_eq!(found.len(), 1, "{}{}{:#?}", text_of(&lines), records, found);
        let address: i64 = lines[..faulty].iter().map(|it| it.size(&[])).sum();
        let is_blamed = blamed_addresses(&found[0]).contains(&address);
        prop_assert!(is_blamed, "{}{}{:#?}", text_of(&lines), records, found);
    }

    #[test]
    fn a_wrong_formula_is_one_finding_that_says_it(
        lines in programs(), mut assembler in sound_assemblers(), formula in wrong_formulas(),
    ) {
        assembler.formula = formula;
        let records = assembler.assemble(&lines);
        let found = findings(&lines, &records);
        let causes = Vec::from_iter(found.iter().map(|it| it.explanation.cause));
        prop_assert_eq!(causes, [Cause::Displacement], "{}{}", text_of(&lines), records);
        let why = found[0].explanation.why.clone().unwrap_or_default();
        let word = match formula {
            Displacements { target: 1, pc: -1, k: 3 } => "as if PC had not advanced",
            Displacements { target: 1, pc: -1, k: 1.. } => "too large",
            Displacements { target: 1, pc: -1, .. } => "too small",
            Displacements { target: -1, pc: 1, k: 0 } => "the wrong sign",
            Displacements { target: -1, .. } => "- target",
            Displacements { target: 1, .. } => "as target",
            Displacements { pc: 0, .. } => "displacement is ",
            _ => "is computed as",
        };
        prop_assert!(why.contains(word), "{}", why);
    }

    #[test]
    fn two_wrong_sizes_get_no_false_finding(
        lines in programs(), mut assembler in sound_assemblers(),
        first in wrong_sizes(), second in wrong_sizes(),
    ) {
        prop_assume!(!first.0.is_like(second.0));
        // One rule for RESW and RESB is one mistake.
        let is_space = |it: WrongSize| matches!(it.0, Line::Words(_) | Line::Bytes(_));
        let is_one_rule = (first.1, first.2) == (second.1, second.2);
        prop_assume!(!(is_space(first) && is_space(second) && is_one_rule));
        prop_assume!(changed_by(&lines, first) > 1 && changed_by(&lines, second) > 1);
        assembler.sizes = vec![first, second];
        let records = assembler.assemble(&lines);
        let found = findings(&lines, &records);
        let is_true = |it| is_true_of(it, &lines, first) || is_true_of(it, &lines, second);
        let is_sound = found.len() == 2 && found.iter().all(is_true);
        prop_assert!(is_sound, "{}{}{:#?}", text_of(&lines), records, found);
    }

    #[test]
    fn a_wrong_size_and_a_wrong_formula_do_not_hide_each_other(
        lines in programs(), mut assembler in sound_assemblers(),
        fault in wrong_sizes(), formula in wrong_formulas(),
    ) {
        prop_assume!(changed_by(&lines, fault) > 1);
        (assembler.sizes, assembler.formula) = (vec![fault], formula);
        let records = assembler.assemble(&lines);
        let found = findings(&lines, &records);
        let is_sound = matches!(&found[..], [size, field]
            if is_true_of(size, &lines, fault) && field.explanation.cause == Cause::Displacement);
        prop_assert!(is_sound, "{}{}{:#?}", text_of(&lines), records, found);
    }

    #[test]
    fn one_wrong_field_among_right_ones_gets_no_why(
        lines in programs(), assembler in sound_assemblers(), which: Index, change in 1..16_u32,
    ) {
        let right = assembler.assemble(&lines);
        let ends = |at: &usize| right[..*at].rsplit('\n').next().is_some_and(|it| it.len() > 8);
        let loads = Vec::from_iter(right.match_indices("032").map(|it| it.0).filter(ends));
        let at = which.get(&loads) + 5;
        let digit = right[at..].chars().next().and_then(|c| c.to_digit(16));
        prop_assume!(digit.is_some() && right[..at].rfind('T') > right[..at].rfind('\n'));
        let records = format!("{}{:X}{}", &right[..at], digit.unwrap() ^ change, &right[at + 1..]);
        let found = findings(&lines, &records);
        let is_sound = !found.is_empty() && found.iter().all(|it| it.explanation.why.is_none());
        prop_assert!(is_sound, "{}{}{:#?}", text_of(&lines), records, found);
    }

    #[test]
    fn a_way_of_printing_the_columns_is_one_finding(lines in programs(), style in 0..7) {
        let assembler = FaultyAssembler { items_per_record: 5, ..SOUND };
        let mut records = String::new();
        for line in assembler.assemble(&lines).lines() {
            let Some((address, length, code)) = text_columns(line) else {
                records += &format!("{line}\n");
                continue;
            };
            records += &match style {
                0 => format!("T{}{length}{code}\n", &address[2..]),
                1 => format!("T{address}0{length}{code}\n"),
                2 => format!("T{address}0000{length}{code}\n"),
                3 => format!("T{address}{code}\n"),
                4 => format!("T^{address}^{code}\n"),
                5 => format!("T{address}{code}{length}\n"),
                _ => line.to_owned(),
            };
        }
        let found = findings(&lines, &records);
        let causes = Vec::from_iter(found.iter().map(|it| it.explanation.cause));
        prop_assert_eq!(causes, [Cause::MalformedRecord], "{}", records);
    }

    #[test]
    fn a_habit_of_padding_wrongly_is_one_finding(lines in programs(), is_short: bool) {
        let assembler = FaultyAssembler { separator: "^", ..SOUND };
        let (padded, cause) = match is_short {
            true => ("^32", Cause::DroppedDigit),
            false => ("^03002", Cause::ExtraDigit),
        };
        let records = assembler.assemble(&lines).replace("^032", padded).replace('^', "");
        let found = findings(&lines, &records);
        let causes = Vec::from_iter(found.iter().map(|it| it.explanation.cause));
        prop_assert_eq!(causes, [cause], "{}", records);
    }
}

fn text_columns(line: &str) -> Option<(&str, &str, &str)> {
    let body = line.strip_prefix('T')?;
    Some((&body[..6], &body[6..8], &body[8..]))
}
