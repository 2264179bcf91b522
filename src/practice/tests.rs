//! `key_tests` checks each key in another way than it was made. `flaw_tests` checks each sentence
//! about a wrong answer. Both try the same seeds in every run.

mod flaw_tests;
mod key_tests;
mod other_value_tests;

use pretty_assertions::assert_eq;

use super::machine::machines_for;
use super::{Marking, PracticeError, PracticeKind, ProblemName, Worksheet};
use crate::asm::Options;
use crate::isa::Named;
use crate::load::Loader;
use crate::properties::seeded;
use crate::source::{NO_FILES, Source};

const COPY: &str = include_str!("../../programs/fig2-1.asm");

fn problems(kind: PracticeKind) -> Vec<ProblemName> {
    let mut names = Vec::new();
    for &machine in machines_for(kind) {
        for seed in 1..=seeded(12).cases {
            names.push(ProblemName {
                kind,
                machine,
                seed,
            });
        }
    }
    names
}

fn of_text(kind: PracticeKind, text: &str) -> Result<Worksheet, PracticeError> {
    let files = [Source::unlimited("p", text)];
    Worksheet::of_program(kind, &files, Loader::new(&Options::default(), &NO_FILES))
}

fn answers(sheet: &Worksheet) -> Vec<String> {
    sheet.exercises.iter().map(|it| it.answer.clone()).collect()
}

/// What is said about some answers, each for the first exercise whose subject has that text.
fn said(sheet: &Worksheet, given: &[(&str, &str)]) -> String {
    let mut answers = vec![String::new(); sheet.exercises.len()];
    let mut last = 0;
    for (subject, answer) in given {
        last = sheet
            .exercises
            .iter()
            .position(|it| it.subject.contains(subject))
            .unwrap();
        answers[last] = (*answer).into();
    }
    match &sheet.mark(&answers)[last] {
        Marking::Wrong { sentences } => sentences.join(" "),
        other => format!("{other:?}"),
    }
}

#[test]
fn a_wrong_instruction_is_told_its_wrong_field() {
    let copy = of_text(PracticeKind::Code, COPY).unwrap();
    assert_eq!(
        said(&copy, &[("STL", "141034")]),
        "The field `address` is wrong: you have `1034` there. Your code means `STL 1034`."
    );
    assert_eq!(
        said(&copy, &[("RSUB", "4C")]),
        "The length is wrong. The code has 3 bytes, which is 6 hex digits, and you have written 2. \
         Your digits are right as far as they go."
    );
    let xe = of_text(
        PracticeKind::Code,
        "P START 0\n +JSUB SUB1\nSUB1 RSUB\n END\n",
    )
    .unwrap();
    assert_eq!(
        said(&xe, &[("JSUB", "4B000004")]),
        "The field `e` is wrong: you have `0` there."
    );
    assert_eq!(xe.lines[xe.lines.len() - 2..], ["JSUB    48", "RSUB    4C"]);
    assert_eq!(said(&xe, &[("JSUB", "0x4b 10 00 04")]), "Right");
}

#[test]
fn one_wrong_size_is_told_apart_from_the_locations_that_follow_it() {
    let source = "P START 1000\nBUF RESW 2\nGO LDA BUF\n RSUB\n END GO\n";
    let sheet = of_text(PracticeKind::Locations, source).unwrap();
    let given = [("RESW", "1000"), ("LDA", "1002"), ("RSUB", "1005")];
    assert_eq!(
        said(&sheet, &given[..2]),
        "The location is wrong. It is 2 bytes after your `1000` above, and that is not the size of \
         `BUF RESW 2`."
    );
    assert_eq!(
        said(&sheet, &given),
        "The location is wrong. It follows correctly from your `1002` above, but that answer is \
         wrong."
    );
}

#[test]
fn a_location_is_worked_out_within_its_program_block() {
    let text = "P START 0\n LDA N\n USE DATA\nN WORD 1\n USE\n RSUB\n END\n";
    let sheet = of_text(PracticeKind::Locations, text).unwrap();
    assert!(said(&sheet, &[("WORD", "0")]).ends_with("without the start of the program block."));
    let [_, word, rsub, ..] = &sheet.exercises[..] else {
        panic!("too few exercises");
    };
    assert!(word.working.contains("0003 + 3 = 0006"), "{}", word.working);
    assert!(
        rsub.working.starts_with("LDA N takes 3"),
        "{}",
        rsub.working
    );
}

#[test]
fn a_negative_value_may_have_a_minus_sign() {
    let text = "P START 0\nA RESB 10\nB RSUB\nBACK EQU A-B\n END\n";
    let sheet = of_text(PracticeKind::Locations, text).unwrap();
    for right in ["-A", "- 0xa", "\u{2212}A", "\u{2013}A", "FFFFF6"] {
        assert_eq!(said(&sheet, &[("BACK", right)]), "Right");
    }
    assert!(said(&sheet, &[("BACK", "-B")]).starts_with("The value is wrong."));
}

#[test]
fn the_fixups_of_fig_2_18_are_those_of_figs_2_19_and_2_20() {
    let source = include_str!("../../programs/fig2-18.asm");
    let sheet = of_text(PracticeKind::Fixups, source).unwrap();
    for given in [
        ("list of WRREC", "201F -> 2031"),
        ("list of ENDFIL", "201c"),
        ("records for RDREC", "T00201302203D"),
        ("records for WRREC", "T^002031^02^2062 t 00201F 02 2062"),
    ] {
        assert_eq!(said(&sheet, &[given]), "Right");
    }
}

#[test]
fn each_right_way_to_write_a_modification_is_right() {
    let source = "MAIN START 0\nGO LDA N\nN WORD 5\n END GO\n";
    let options = Options {
        machine: Some(crate::isa::Machine::Sic),
        ..Options::default()
    };
    let (files, loader) = (
        [Source::unlimited("p", source)],
        Loader::new(&options, &NO_FILES),
    );
    let sheet = Worksheet::of_program(PracticeKind::Modifications, &files, loader).unwrap();
    for answer in ["M00000104", "M^000001^04^+MAIN", "m 000000 06 + main"] {
        assert_eq!(said(&sheet, &[("LDA", answer)]), "Right");
    }
    assert_eq!(said(&sheet, &[("WORD", "None")]), "Right");
    assert_eq!(
        said(&sheet, &[("WORD", "M00000306")]),
        "`M^000003^06` is one record too many."
    );
    assert!(said(&sheet, &[("LDA", "M^1^04")]).starts_with("Write each record like"));
}

#[test]
fn a_pair_of_records_for_terms_that_cancel_is_right() {
    let source = "P START 0\n EXTREF A,MAIN\nL WORD A-A\nK WORD MAIN-(A-A)\n WORD K-L\n END\n";
    let sheet = of_text(PracticeKind::Modifications, source).unwrap();
    for given in [
        ("L WORD", "none"),
        ("L WORD", "M^000000^06^+A, M^000000^06^-A"),
        ("K WORD", "M00000306-A M00000306+MAIN M00000306+A"),
        ("K-L", "M00000606+P M00000606-P"),
    ] {
        assert_eq!(said(&sheet, &[given]), "Right");
    }
    for wrong in [
        "M00000006+A",
        "M00000006+A M00000006+A M00000006-A",
        "M00000306+A M00000306-A",
        "M00000006+MAIN M00000006-MAIN",
    ] {
        assert!(said(&sheet, &[("L WORD", wrong)]).ends_with("too many."));
    }
    assert!(
        sheet.exercises[0]
            .working
            .contains("These two terms cancel")
    );
    assert_eq!(
        said(&sheet, &[("K WORD", "M^000003^06^MAIN")]),
        "In `M^000003^06^MAIN`, the name is right, but it needs a `+` or a `-` before it."
    );
}

#[test]
fn no_generated_problem_has_terms_that_cancel() {
    for name in [PracticeKind::Modifications, PracticeKind::Linking]
        .map(problems)
        .concat()
    {
        let (program, _) = name.program_and_worksheet().unwrap();
        for word in program.source.text().split_whitespace() {
            assert!(word.split_once('-').is_none_or(|(a, b)| a != b), "{name}");
        }
    }
}

#[test]
fn a_sentence_names_no_address_outside_memory() {
    let sheet = of_text(
        PracticeKind::Code,
        "P START 0\n LDA N\n CLEAR X\nN WORD 1\n END\n",
    )
    .unwrap();
    assert!(said(&sheet, &[("LDA", "032BF9")]).ends_with("means `LDA (PC)-407`."));
}

#[test]
fn the_working_of_a_branch_starts_from_the_pc_that_is_given() {
    let sheet = "targets-mips-7"
        .parse::<ProblemName>()
        .unwrap()
        .worksheet()
        .unwrap();
    let pc = sheet.lines[0].trim_start_matches("PC").trim();
    let start = format!("target = (next instruction) {pc} + 4 *");
    assert!(sheet.exercises.iter().any(|it| it.working.contains(&start)));
}

#[test]
fn each_row_of_mips_says_which_instruction_or_value_it_wants() {
    let source = ".data\nv: .word 7, -1 # two\n.text\nmain: la $a0, v\n move $t0, $a0\n jr $ra\n";
    let mut rows = Vec::new();
    for exercise in of_text(PracticeKind::Code, source).unwrap().exercises {
        let remark = exercise.remark.unwrap_or_default();
        rows.push(format!("{}|{remark}|{}", exercise.subject, exercise.answer));
    }
    let expected = [
        "10010000  v: .word 7, -1|Value 1 of 2: `7`. Write it as one word.|00000007",
        "10010004  v: .word 7, -1|Value 2 of 2: `-1`. Write it as one word.|FFFFFFFF",
        "00400000  main: la $a0, v|Instruction 1 of 2: `lui $at, 0x1001`.|3C011001",
        "00400004  main: la $a0, v|Instruction 2 of 2: `ori $a0, $at, 0x0`.|34240000",
        "00400008  move $t0, $a0|It stands for `addu $t0, $zero, $a0`.|00044021",
        "0040000C  jr $ra||03E00008",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn any_program_gives_a_problem_whose_key_is_right_or_a_reason() {
    let mut sheets = 0;
    for text in [
        include_str!("../../programs/sieve.asm"),
        include_str!("../../programs/hanoi.asm"),
        include_str!("../../programs/linking/main.asm"),
        include_str!("../../programs/mips/queens.s"),
        include_str!("../../programs/mips/a.s"),
        include_str!("../../objects/hello.obj"),
        "P START 0\n LDB #Z\n BASE Z\n LDA N\n LDA =X'01'\n LTORG\nK EQU Z-N\n RESB 3000\n\
         Z WORD K\nN WORD 1\n ORG Z+9\n BYTE C'A'\nQ CSECT\n WORD Q\n END\n",
        "P START 0\n END\n",
        "not a program",
    ] {
        for &(_, kind) in PracticeKind::NAMES {
            let Ok(sheet) = of_text(kind, text) else {
                continue;
            };
            let markings = sheet.mark(&answers(&sheet));
            assert!(
                markings.iter().all(|it| matches!(it, Marking::Right)),
                "{kind:?} {text}"
            );
            assert!(
                sheet
                    .exercises
                    .iter()
                    .all(|it| it.line < Some(sheet.lines.len()))
            );
            sheets += 1;
        }
    }
    assert!(sheets >= 18, "{sheets}");
}

/// Instructors hand out links, so a name must keep its problem. If this fails after a change to the
/// suite's generator, give that change a feature that these problems skip.
#[test]
fn a_name_keeps_its_problem() {
    let mut text = String::new();
    for &(_, kind) in PracticeKind::NAMES {
        for name in problems(kind).into_iter().filter(|name| name.seed <= 2) {
            assert_eq!(name.to_string().parse::<ProblemName>().unwrap(), name);
            text += &format!(
                "{name}: {}\n",
                answers(&name.worksheet().unwrap()).join(" | ")
            );
        }
    }
    assert_eq!(text, include_str!("tests/frozen.txt"));
}
