//! The suite passes a right assembler, and catches each slip of `tests/slips.rs`.

use std::convert::Infallible;

use super::*;
use crate::asm::{Assembler, Passes};
use crate::isa::Named;
use crate::source::{NO_FILES, Source};

type Edits<'a> = &'a [(&'a str, &'a str)];

/// This project's assembler, with its source and then its records edited.
fn attempt(
    suite: &Suite,
    program: &TestProgram,
    source_edits: Edits,
    record_edits: Edits,
) -> Attempt {
    let edited = |text: String, edits: Edits| {
        edits
            .iter()
            .fold(text, |text, (old, new)| text.replace(old, new))
    };
    let source = Source::unlimited("p", edited(program.text(FieldLayout::Blanks), source_edits));
    let passes = if suite.requires_fixups {
        Passes::One
    } else {
        Passes::Two
    };
    match Assembler::new(&source, &suite.options, &NO_FILES)
        .records(passes)
        .accepted()
    {
        Ok(assembled) => Attempt {
            product: edited(assembled.product.text, record_edits),
            ..Attempt::default()
        },
        Err(_) => Attempt {
            end: RunEnd::Failed("status 1".into()),
            ..Attempt::default()
        },
    }
}

fn results(suite: &Suite, source_edits: Edits, record_edits: Edits) -> Vec<TestResult> {
    let run = |program| {
        let attempt = attempt(suite, &program, source_edits, record_edits);
        (program, attempt)
    };
    suite.judge_all(suite.programs().into_iter().map(run).collect())
}

fn suite(machine: Machine) -> Suite {
    Suite::new(Options {
        machine: Some(machine),
        ..Options::default()
    })
}

#[test]
fn a_right_assembler_passes_every_test() {
    for &(_, machine) in Machine::NAMES {
        let suite = Suite {
            requires_fixups: true,
            has_faulty_sources: true,
            random_programs: 20,
            ..suite(machine)
        };
        let results = results(&suite, &[], &[]);
        let failed = results.iter().filter(|result| !result.is_passed());
        assert_eq!(
            Vec::from_iter(failed.map(|result| &*result.program.name)),
            [""; 0]
        );
        let names =
            std::collections::BTreeSet::from_iter(results.iter().map(|it| &it.program.name));
        assert!(names.len() == results.len() && results.len() > 50);
    }
}

#[test]
fn every_slip_is_caught_and_named() {
    use Machine::{Mips, Sic, Xe};
    #[rustfmt::skip]
    let slips: [(Machine, Edits, Edits, &str); 26] = [
        (Xe, &[("SUBR", "ADDR")], &[], "opcode"),
        (Xe, &[("S,T", "T,S")], &[], "register"),
        (Xe, &[("JSUB N", "JSUB @N")], &[], "addressing-mode"),
        (Xe, &[("JEQ N", "JEQ N+3")], &[], "displacement"),
        (Sic, &[("END MAIN", "END N")], &[], "entry-point"),
        (Sic, &[("N RESW 1", "N RESW 2")], &[], "header-length"),
        (Sic, &[(",X", "")], &[], "index-bit"),
        (Sic, &[("START 1000", "START 3E8")], &[], "decimal-start"),
        (Sic, &[("RESW", "RESB")], &[], "reserved-size"),
        (Sic, &[("RESB 1000", "RESB 4096")], &[], "reserved-size"),
        (Xe, &[(" JEQ", " +JEQ")], &[], "instruction-size"),
        (Sic, &[("BYTE X", "BYTE C")], &[], "instruction-size"),
        (Xe, &[("CLEAR X\n", "CLEAR X\n RESB 1\n")], &[], "instruction-size"),
        (Sic, &[("X'F1'\n", "X'F1'\n RESB 1\n")], &[], "instruction-size"),
        (Sic, &[(" SUB N\n", " SUB N\n OR N\n")], &[], "extra-bytes"),
        (Sic, &[(" SUB N\n", "")], &[], "missing-bytes"),
        (Xe, &[(" LTORG\n", "")], &[], "literal-pool"),
        (Xe, &[(" USE DATA\n", ""), (" USE BIG\n", ""), (" USE\n", "")], &[], "block-layout"),
        (Xe, &[], &[("3F2FFD", "3F2003")], "displacement"),
        (Xe, &[], &[("3F2FFD", "3F2FFFFFFFD")], "extra-digit"),
        (Sic, &[], &[("T00100402", "T00100302")], "misplaced-fixup"),
        (Sic, &[], &[("T00100009", "T00100012")], "text-length"),
        (Sic, &[], &[("T001000", "T004096")], "text-address"),
        (Sic, &[], &[("000005\n", "5\n")], "dropped-digit"),
        (Xe, &[], &[("M011174", "M070004")], "wrong-modification"),
        (Mips, &[("\"ab\"", "\"abcd\"")], &[], "instruction-size"),
    ];
    let mut missed = Vec::new();
    for (index, (machine, source_edits, record_edits, cause)) in slips.into_iter().enumerate() {
        let suite = Suite {
            requires_fixups: cause == "misplaced-fixup",
            ..suite(machine)
        };
        let results = results(&suite, source_edits, record_edits);
        let causes = Vec::from_iter(
            faults(&results)
                .iter()
                .map(|fault| fault.finding.cause.name()),
        );
        if !causes.contains(&cause) {
            missed.push((index, cause, causes));
        }
    }
    assert_eq!(missed, []);
}

#[test]
fn a_fault_that_fails_many_tests_is_told_once() {
    let results = results(&suite(Machine::Sic), &[("STA", "STX")], &[]);
    let [fault] = &faults(&results)[..] else {
        panic!("there is one fault")
    };
    assert!(fault.tests.len() > 20 && fault.smallest.program.lines.len() == 4);
}

#[test]
fn a_generated_program_keeps_to_its_features_and_is_cut_down() {
    let suite = Suite {
        features: vec![Feature::Shifts],
        random_programs: 10,
        ..suite(Machine::Xe)
    };
    assert!(
        suite
            .programs()
            .iter()
            .all(|program| !program.lines.concat().contains(['#', '=', '+']))
    );
    let slip = [("SHIFTR", "SHIFTL")];
    let mut results = results(&suite, &slip, &[]);
    let run = |program: &TestProgram| Ok::<_, Infallible>(attempt(&suite, program, &slip, &[]));
    let [index] = suite.shrink_failures(&mut results, run).unwrap()[..] else {
        panic!("there is one fault")
    };
    assert_eq!(results[index].program.lines.len(), 3);
}
