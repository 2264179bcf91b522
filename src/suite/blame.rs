//! Charges a fault in a test's scaffolding to the scaffolding's own feature, and only there.
//!
//! Every test of an assembler ends with an END. If the End record is always wrong, the test of the
//! basics fails. The test of indexing shows the same fault at the same statement, so it is passed
//! if it shows no other. If a fault leaves nothing to compare, the other test is not judged.

use std::collections::{BTreeMap, BTreeSet};

use super::faults::fault_name;
use super::program::fields;
use super::test::RightAnswer;
use super::{Feature, TestResult};
use crate::diff::{Cause, ShownFinding, ShownOccurrence};

pub fn charge_scaffolding(results: &mut [TestResult]) {
    // A test that needs less is looked at earlier. So two tests cannot excuse each other.
    let mut order = Vec::from_iter(0..results.len());
    order.sort_by_key(|&index| results[index].test.program.features.len());
    // For each feature, the others whose scaffolding is seen to work in one of its tests.
    let mut working = BTreeSet::new();
    // The operations of the tests that are passed.
    let mut known = BTreeSet::new();
    for result in results.iter().filter(|it| it.findings.is_empty()) {
        if !result.test.program.is_faulty() {
            known.extend(operations_in(&result.test.program.lines));
        }
        let features = &result.test.program.features;
        working.extend(features[1..].iter().map(|&needed| (features[0], needed)));
    }
    // For each feature and mark, the operations of each test that is charged for it.
    let mut charged = BTreeMap::<(Feature, String), Vec<BTreeSet<String>>>::new();
    for index in order {
        let result = &mut results[index];
        let (own, mut needed) = (result.test.feature(), result.test.program.features.clone());
        needed[0] = Feature::Basics;
        // An expansion shows only its first difference, which cannot be told to be the same fault.
        let is_expansion = matches!(result.test.answer, RightAnswer::Expansion(_));
        if matches!(own, Feature::Basics | Feature::Errors) || is_expansion {
            needed.clear();
        }
        let (mut charged_to, mut has_own_fault) = (None, false);
        for finding in std::mem::take(&mut result.findings) {
            let lines = &result.test.program.lines;
            let operations = operations_in(lines);
            let places = places_of(&finding, lines);
            let marks = places.clone().unwrap_or(vec![fault_name(&finding)]);
            let has_all = |&&feature: &&Feature| {
                // A crash at MUL cannot be what stops a test that has no MUL.
                let may_be_same = |others: &BTreeSet<String>| {
                    let mut suspects = others.difference(&known).peekable();
                    let has_cause = match suspects.peek() {
                        Some(_) => suspects.any(|it| operations.contains(it)),
                        None => others.is_subset(&operations),
                    };
                    places.is_some() || feature == Feature::Basics || has_cause
                };
                let has = |mark: &String| {
                    let tests = charged.get(&(feature, mark.clone()));
                    tests.is_some_and(|tests| tests.iter().any(may_be_same))
                };
                // Two crashes can look alike, and have different causes.
                let is_refuted = places.is_none() && working.contains(&(own, feature));
                marks.iter().all(has) && !is_refuted
            };
            let owner = needed.iter().find(has_all).copied();
            charged_to = charged_to.or(owner);
            has_own_fault |= owner.is_none();
            if owner.is_none() {
                for mark in marks {
                    charged
                        .entry((own, mark))
                        .or_default()
                        .push(operations.clone());
                }
            }
            let is_excused = owner.is_some_and(|it| !hides_subject(&finding, it, own, lines));
            if !is_excused || places.is_none() {
                result.findings.push(finding);
            }
        }
        result.charged_to = charged_to.filter(|_| !has_own_fault);
    }
}

fn operations_in(lines: &[String]) -> BTreeSet<String> {
    BTreeSet::from_iter(lines.iter().map(|line| fields(line)[1].to_owned()))
}

/// Whether a fault that is charged to `owner` may hide just what a test of `own` is about.
fn hides_subject(finding: &ShownFinding, owner: Feature, own: Feature, lines: &[String]) -> bool {
    let has_statement = |is_meant: fn(&str) -> bool| {
        let mut places = [&finding.first].into_iter().chain(&finding.others);
        places.any(|it| {
            it.line
                .and_then(|it| lines.get(it - 1))
                .is_some_and(|it| is_meant(it))
        })
    };
    match finding.cause {
        Cause::Opcode => false,
        // The same wrong code may come from not reading the line at all.
        _ if own == Feature::Spelling && owner != Feature::Basics => true,
        // The scaffolding is PC-relative too, and has a START and an END.
        Cause::AddressingMode => own == Feature::Relative,
        Cause::TextAddress => own == Feature::Addresses && !lines[0].ends_with("START 1000"),
        Cause::EntryPoint => has_statement(|line| fields(line)[2] == "MAIN"),
        // The test's own lines have other code than they should.
        Cause::ExtraBytes | Cause::InstructionSize if owner != Feature::Basics => true,
        Cause::Constant if own == Feature::Records => true,
        _ => {
            let is_expression = |line: &str| fields(line)[2].contains(['+', '-', '*', '/']);
            own == Feature::Expressions && has_statement(is_expression)
        }
    }
}

/// Whether some code is right, apart from the zeros or the Fs that pad its fields.
fn has_only_wrong_padding(place: &ShownOccurrence) -> bool {
    let [expected, actual] = [&place.expected, &place.actual].map(|code| {
        let digits = code.as_deref()?.split_whitespace().next()?;
        Some(digits.replace(['0', 'F'], ""))
    });
    expected == actual
}

/// Whether an instruction's code lacks only the 0 that its opcode starts with.
fn has_lost_first_zero(place: &ShownOccurrence) -> bool {
    let mut expected = place
        .expected
        .as_deref()
        .unwrap_or_default()
        .split_whitespace();
    let (code, is_instruction) = (
        expected.next().unwrap_or_default(),
        expected.next().is_some(),
    );
    let actual = place
        .actual
        .as_deref()
        .and_then(|it| it.split_whitespace().next());
    is_instruction && code.strip_prefix('0') == actual
}

/// For each place of a finding: its cause, and the part of the statement that the cause is about.
/// It is `None` if the finding may hide other faults.
fn places_of(finding: &ShownFinding, lines: &[String]) -> Option<Vec<String>> {
    use Cause::*;
    let hides_others = matches!(
        finding.cause,
        CutShort | DifferentProgram | MissingBytes | MissingSection | Unexplained | WrongMachine
    );
    let mut all_places = [&finding.first].into_iter().chain(&finding.others);
    let is_garbled = matches!(finding.cause, DroppedDigit | ExtraDigit)
        && !all_places.all(has_only_wrong_padding);
    if hides_others || is_garbled || finding.also_at.len() > finding.others.len() {
        return None;
    }
    let mut places = Vec::new();
    for occurrence in [&finding.first].into_iter().chain(&finding.others) {
        let line = match (occurrence.line, finding.cause) {
            (_, MalformedRecord | TextLength) => "",
            (line, _) => lines.get(line? - 1)?,
        };
        let [_, operation, operand] = fields(line);
        let part = match finding.cause {
            // Every opcode is printed by the same lines of the tool.
            DroppedDigit if has_lost_first_zero(occurrence) => "LAST".to_owned(),
            // No test of addresses uses the names of the scaffolding's operands.
            Displacement | MissingFixup | DroppedDigit | ExtraDigit
                if operand.contains("LAST") || operand == "TAIL" =>
            {
                "LAST".to_owned()
            }
            IndexBit => line.replace(|c| !"+#@=,".contains(c), ""),
            // The digit with the bits b and p tells the modes apart that have no sign.
            AddressingMode => {
                let flags = occurrence.expected.as_deref().and_then(|it| it.get(2..3));
                line.replace(|c| !"+#@=,".contains(c), "") + flags.unwrap_or_default()
            }
            Displacement | MissingFixup => format!("{operation} {operand}"),
            TextAddress => finding.message.clone(),
            // A WORD may be wrong for its sign, for its symbol, or always.
            Constant => format!("{operation} {}", form_of(operand)),
            _ => operation.to_owned(),
        };
        // An empty address field has either name, which depends on the program's other fields.
        let cause = if finding.cause == MissingFixup {
            Displacement
        } else {
            finding.cause
        };
        places.push(format!("{} {part}", cause.name()));
    }
    Some(places)
}

/// The signs of an operand, and whether it has a name.
fn form_of(operand: &str) -> String {
    match operand.split_once('\'') {
        Some((letter, _)) => letter.to_owned(),
        None => {
            let signs = operand.replace(char::is_alphanumeric, "");
            format!("{signs} {}", operand.contains(char::is_alphabetic))
        }
    }
}
