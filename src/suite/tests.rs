//! The suite passes right tools, and one fault in a tool fails its own feature and few others.

use std::collections::BTreeSet;
use std::convert::Infallible;

use super::*;
use crate::asm::{Assembler, Passes};
use crate::load::Loader;
use crate::source::NO_FILES;
use crate::view::{dump, map};

/// Each old text, and the new one.
type Edits<'a> = &'a [(&'a str, &'a str)];

/// How a tool differs from this project's own: it edits its input, and then its output.
#[derive(Clone, Copy, Debug, Default)]
struct Flaw<'a> {
    input: Edits<'a>,
    output: Edits<'a>,
}

fn edited(mut text: String, edits: Edits) -> String {
    for (old, new) in edits {
        text = text.replace(old, new);
    }
    text
}

fn attempt(suite: &Suite, test: &Test, flaw: Flaw) -> Attempt {
    let mut sources = Vec::new();
    for input in suite.inputs(test) {
        sources.push(Source::unlimited("p", edited(input.text, flaw.input)));
    }
    let assembler = Assembler::new(&sources[0], &suite.options, &NO_FILES);
    let passes = if suite.requires_fixups {
        Passes::One
    } else {
        Passes::Two
    };
    let mut loader = Loader::new(&suite.options, &NO_FILES);
    loader.at = Some(test.load_address);
    let product = match suite.tool {
        Tool::Assembler => assembler
            .records(passes)
            .accepted()
            .map(|it| it.product.text),
        Tool::MacroProcessor => assembler.expand(),
        Tool::Loader => loader.load(&sources).map(|it| match suite.product {
            Some(TableKind::Map) => map(&it.linker, |_| true, &[]),
            _ => dump(&it.memory, &[], it.target),
        }),
    };
    let mut attempt = Attempt::default();
    match product {
        Ok(text) => attempt.product = edited(text, flaw.output),
        Err(_) => (attempt.end, attempt.errors) = (RunEnd::Failed(1), "refused".into()),
    }
    attempt
}

fn results(suite: &Suite, flaw: Flaw) -> Vec<TestResult> {
    let tests = suite.tests().unwrap();
    let results = tests
        .iter()
        .map(|test| suite.judge(test, attempt(suite, test, flaw)));
    suite.conclude(results.collect())
}

fn suite(tool: Tool, machine: Machine) -> Suite {
    let options = Options {
        machine: Some(machine),
        ..Options::default()
    };
    let mut suite = Suite::new(tool, options);
    if tool != Tool::Loader {
        suite.format.layout = FieldLayout::Blanks;
    }
    suite
}

fn failed_tests(results: &[TestResult]) -> Vec<&str> {
    let failed = results.iter().filter(|result| !result.is_passed());
    failed.map(|result| result.test.name()).collect()
}

#[test]
fn a_right_tool_passes_every_test() {
    use {Machine::*, Tool::*};
    for (tool, machine, product, least) in [
        (Assembler, Sic, None, 80),
        (Assembler, Xe, None, 150),
        (Assembler, Mips, None, 30),
        (Loader, Sic, None, 18),
        (Loader, Xe, None, 40),
        (Loader, Xe, Some(TableKind::Map), 15),
        (MacroProcessor, Xe, None, 30),
    ] {
        let suite = Suite {
            requires_fixups: tool != MacroProcessor,
            has_faulty_sources: true,
            random_programs: 10,
            product,
            ..suite(tool, machine)
        };
        let results = results(&suite, Flaw::default());
        assert_eq!(failed_tests(&results), [""; 0]);
        let names = BTreeSet::from_iter(results.iter().map(|it| it.test.name()));
        assert!(
            names.len() == results.len() && results.len() >= least + 10,
            "{}",
            names.len()
        );
        for test in results
            .iter()
            .map(|it| &it.test)
            .filter(|it| it.program.is_faulty())
        {
            assert_eq!(suite.answer(test).ending, ".errors", "{}", test.name());
        }
    }
}

#[test]
fn every_format_gives_the_same_program() {
    let mut suite = suite(Tool::Assembler, Machine::Xe);
    suite.skip = vec![Feature::Macros];
    for (columns, empty, has_line_numbers) in [("1,12,22", "", false), ("1,10,18", "**", true)] {
        suite.format = SourceFormat {
            columns: columns.parse().ok(),
            has_sign_columns: true,
            empty: Some(empty.into()),
            has_line_numbers,
            ..SourceFormat::default()
        };
        assert_eq!(failed_tests(&results(&suite, Flaw::default())), [""; 0]);
    }
}

#[test]
fn only_the_tests_of_labels_have_unusual_labels() {
    for machine in [Machine::Sic, Machine::Xe] {
        for program in catalogue::programs(Tool::Assembler, machine) {
            for label in program.lines.iter().map(|line| program::fields(line)[0]) {
                let is_usual = matches!(label.len(), 0 | 3..=6) || label == ".";
                assert!(is_usual || program.feature() == Feature::Labels, "{label}");
            }
        }
    }
}

/// Checks that a flaw fails tests of `feature` with this cause, and at most two other features.
#[track_caller]
fn assert_fails_mainly(suite: &Suite, flaw: Flaw, feature: &str, cause: &str) {
    let results = results(suite, flaw);
    let mut failed = tallies(&results);
    failed.retain(|tally| tally.passed + tally.unjudged < tally.tests);
    let failed = Vec::from_iter(failed.iter().map(|tally| tally.feature.name()));
    let causes = Vec::from_iter(faults(&results).iter().map(|it| it.finding.cause.name()));
    assert!(
        failed.contains(&feature) && failed.len() <= 3 && causes.contains(&cause),
        "{flaw:?} fails {failed:?} with {causes:?}: {:?}",
        failed_tests(&results)
    );
}

/// Each case is the machine, an old text of the input, the new one, the feature and the cause.
fn assert_input_flaws(tool: Tool, cases: &[(Machine, &str, &str, &str, &str)]) {
    for &(machine, old, new, feature, cause) in cases {
        let (input, output) = (&[(old, new)], &[]);
        assert_fails_mainly(
            &suite(tool, machine),
            Flaw { input, output },
            feature,
            cause,
        );
    }
}

#[test]
fn one_fault_of_a_sic_assembler_fails_its_own_feature_and_few_others() {
    use Machine::Sic;
    #[rustfmt::skip]
    assert_input_flaws(Tool::Assembler, &[
        (Sic, " MUL ", " DIV ", "instructions", "opcode"),
        (Sic, " LDA ", " LDX ", "basics", "opcode"),
        (Sic, "END FIRST", "END LAST", "basics", "entry-point"),
        (Sic, "END MAIN", "END FIRST", "addresses", "entry-point"),
        (Sic, "START 1000", "START 3E8", "basics", "decimal-start"),
        (Sic, " LDA LAST", " LDA LAST+1", "basics", "displacement"),
        (Sic, "STA 100", "STA 256", "addresses", "displacement"),
        (Sic, ",X", "", "indexing", "index-bit"),
        (Sic, ", X", "", "spelling", "index-bit"),
        (Sic, "RESW", "RESB", "storage", "reserved-size"),
        (Sic, "RESB 1000", "RESB 4096", "storage", "reserved-size"),
        (Sic, "BYTE X", "BYTE C", "constants", "instruction-size"),
        (Sic, "WORD FIRST", "WORD 0", "constants", "constant"),
        (Sic, "WORD", "REFUSED", "constants", "run-failed"),
        (Sic, "RSUB", "REFUSED 1", "instructions", "run-failed"),
        (Sic, "\nN ", "\n? ", "labels", "run-failed"),
        (Sic, "\n . ", "\n ? ", "spelling", "run-failed"),
        (Sic, "5 TEST", "? TEST", "spelling", "run-failed"),
        (Sic, " SUB LAST\n", "", "instructions", "missing-bytes"),
    ]);
}

#[test]
fn one_fault_of_a_larger_assembler_fails_its_own_feature_and_few_others() {
    use Machine::{Mips, Xe};
    #[rustfmt::skip]
    assert_input_flaws(Tool::Assembler, &[
        (Xe, "S,T", "T,S", "registers", "register"),
        (Xe, "@", "", "indirect", "addressing-mode"),
        (Xe, " #", " ", "immediate", "addressing-mode"),
        (Xe, "CLEAR T\n", "CLEAR T\n RESB 1\n", "registers", "instruction-size"),
        (Xe, "RESB", "REFUSED", "storage", "run-failed"),
        (Xe, " LTORG\n", "", "literals", "literal-pool"),
        (Xe, " USE", ". USE", "blocks", "block-layout"),
        (Mips, "\"ab\"", "\"abcd\"", "constants", "instruction-size"),
    ]);
}

#[test]
fn one_fault_in_the_records_fails_its_own_feature_and_few_others() {
    use Machine::{Sic, Xe};
    #[rustfmt::skip]
    let cases = [
        (Xe, "3F2FFD", "3F2003", "relative", "displacement"),
        (Xe, "3F2FFD", "3F2FFFFFFFD", "relative", "extra-digit"),
        (Xe, "M011174", "M070004", "relocation", "wrong-modification"),
        (Sic, "\nM", "\n.", "relocation", "missing-modification"),
        (Sic, "T0010000C", "T00100018", "basics", "text-length"),
        (Sic, "T001000", "T004096", "basics", "text-address"),
        (Sic, "FFFFFB", "000005", "constants", "constant"),
    ];
    for (machine, old, new, feature, cause) in cases {
        let (input, output) = (&[], &[(old, new)]);
        let suite = suite(Tool::Assembler, machine);
        assert_fails_mainly(&suite, Flaw { input, output }, feature, cause);
    }
    let (input, output) = (&[], &[("1E001021", "27001021"), ("\nT00101E09", "")]);
    let suite = suite(Tool::Assembler, Sic);
    assert_fails_mainly(&suite, Flaw { input, output }, "records", "long-record");
}

#[test]
fn a_test_whose_own_constant_is_wrong_is_not_passed() {
    let (input, output) = (&[("BYTE C'", "BYTE C'?' . ")], &[]);
    let results = results(
        &suite(Tool::Assembler, Machine::Sic),
        Flaw { input, output },
    );
    assert!(failed_tests(&results).contains(&"constant-over-30-bytes"));
}

#[test]
fn one_fault_of_a_loader_or_a_macro_processor_fails_its_own_feature_and_few_others() {
    use Machine::Xe;
    #[rustfmt::skip]
    assert_input_flaws(Tool::Loader, &[
        (Xe, "06-", "06+", "sections", "wrong-modification"),
        (Xe, "+02", "+01", "reference-numbers", "wrong-modification"),
        (Xe, "06800", "06000", "bits", "missing-modification"),
    ]);
    #[rustfmt::skip]
    assert_input_flaws(Tool::MacroProcessor, &[
        (Xe, "$", "", "unique-labels", "changed-record"),
        (Xe, "STA &BUFEND", "STA &BUF->END", "arguments", "changed-record"),
        (Xe, "AGAIN TWICE", " TWICE", "labels", "changed-record"),
        (Xe, " NE ", " EQ ", "conditions", "changed-record"),
        (Xe, " LE ", " LT ", "loops", "missing-record"),
        (Xe, "=ALPHA,&INTO=BETA", "=BETA,&INTO=ALPHA", "keywords", "changed-record"),
    ]);
}

#[test]
fn a_macro_processor_may_space_its_output_and_name_its_labels_as_it_likes() {
    let output = &[
        ("$AA", "ZZ1"),
        ("$AB", "ZZ2"),
        (" ", "\t"),
        ("\n.", "\n. "),
        (",X", ", x"),
    ];
    let results = results(
        &suite(Tool::MacroProcessor, Machine::Xe),
        Flaw { input: &[], output },
    );
    assert_eq!(failed_tests(&results), [""; 0]);
}

#[test]
fn one_more_crash_does_not_excuse_another() {
    let suite = suite(Tool::Assembler, Machine::Xe);
    let flaws = [(" BASE ", " NOBASE "), ("#4095", "#")];
    let passed = |input| {
        let tallies = tallies(&results(&suite, Flaw { input, output: &[] }));
        let base = tallies
            .iter()
            .find(|it| it.feature == Feature::Base)
            .unwrap();
        (base.passed, base.unjudged)
    };
    assert_eq!(passed(&flaws[..1]), passed(&flaws));
}

#[test]
fn a_fault_of_the_basics_passes_no_test_of_that_same_thing() {
    let output = &[
        ("032", "030"),
        ("3F2", "3F0"),
        ("034", "030"),
        ("0F2", "0F0"),
        ("3F4", "3F0"),
        ("53C", "538"),
    ];
    let results = results(
        &suite(Tool::Assembler, Machine::Xe),
        Flaw { input: &[], output },
    );
    for tally in tallies(&results) {
        match tally.feature {
            Feature::Relative => assert_eq!(tally.passed, 0),
            Feature::Base => assert!(tally.passed <= 2, "{}", tally.passed),
            Feature::Registers => assert_eq!(tally.passed, tally.tests),
            _ => {}
        }
    }
}

#[test]
fn a_wrong_text_address_in_every_test_blocks_only_the_tests_of_start() {
    let (input, output) = (&[], &[("T00", "T01")]);
    let results = results(
        &suite(Tool::Assembler, Machine::Sic),
        Flaw { input, output },
    );
    let passes = |name: &str| {
        let result = results.iter().find(|it| it.test.name() == name);
        result.unwrap().findings.is_empty()
    };
    assert!(!passes("start-is-hex"));
    assert!(passes("backward-reference"));
}

#[test]
fn a_tool_that_does_nothing_passes_nothing() {
    for (_, tool) in Tool::NAMES {
        let suite = suite(*tool, Machine::Xe);
        let mut results = Vec::new();
        for test in suite.tests().unwrap() {
            let mut attempt = Attempt::default();
            attempt.product += &suite.inputs(&test)[0].text;
            results.push(suite.judge(&test, attempt));
        }
        assert!(!suite.conclude(results).iter().any(TestResult::is_passed));
    }
}

#[test]
fn a_generated_program_keeps_to_its_features_and_is_cut_down() {
    let suite = Suite {
        features: vec![Feature::Shifts],
        random_programs: 10,
        ..suite(Tool::Assembler, Machine::Xe)
    };
    for test in suite.tests().unwrap() {
        assert!(!test.program.plain_text().contains(['#', '=', '+']));
    }
    let (input, output) = (&[("SHIFTR", "SHIFTL")], &[]);
    let mut results = results(&suite, Flaw { input, output });
    let run = |test: &Test| Ok::<_, Infallible>(attempt(&suite, test, Flaw { input, output }));
    let [index] = suite.shrink_failures(&mut results, run).unwrap()[..] else {
        panic!("there is one fault")
    };
    assert_eq!(results[index].test.program.lines.len(), 3);
}
