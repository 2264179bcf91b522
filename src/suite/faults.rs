//! Sums up the results: by feature, and by fault.

use serde::Serialize;

use super::program::fields;
use super::{Feature, RunEnd, TestResult};
use crate::diff::{Cause, ShownFinding};

#[derive(Clone, Serialize)]
pub struct FeatureTally {
    pub feature: Feature,
    pub passed: usize,
    pub tests: usize,
    /// The tests that show nothing, because a fault of another feature stops the tool.
    pub unjudged: usize,
}

/// One fault of the student's tool, which may fail many tests.
pub struct ToolFault<'a> {
    /// The test with the shortest source, and the finding there.
    pub smallest: &'a TestResult,
    pub finding: &'a ShownFinding,
    /// Every test in which it shows.
    pub tests: Vec<&'a TestResult>,
}

/// The results must be in the order of their features.
pub fn tallies(results: &[TestResult]) -> Vec<FeatureTally> {
    let tally = |group: &[TestResult]| FeatureTally {
        feature: group[0].test.feature(),
        passed: group.iter().filter(|result| result.is_passed()).count(),
        tests: group.len(),
        unjudged: group.iter().filter(|result| !result.is_judged()).count(),
    };
    results
        .chunk_by(|a, b| a.test.feature() == b.test.feature())
        .map(tally)
        .collect()
}

/// The same for findings that seem to show the same fault. Numbers in the message may differ.
pub fn fault_name(finding: &ShownFinding) -> String {
    let words = finding.message.replace(|c: char| c.is_ascii_digit(), "");
    format!("{} {words}", finding.cause.name())
}

/// Whether a finding is so particular that it shows the same bug in tests of different features.
/// Many bugs can make a tool crash, lose a statement or give a wrong address.
fn names_one_bug(finding: &ShownFinding, result: &TestResult) -> bool {
    use Cause::*;
    let is_particular = matches!(
        finding.cause,
        DecimalStart
            | DroppedDigit
            | EntryPoint
            | ExtraDigit
            | HeaderLength
            | IndexBit
            | MalformedRecord
            | NotOnePass
            | ReservedSize
            | TextLength
            | WrongMachine
    );
    is_particular || finding.why.is_some() || matches!(result.attempt.end, RunEnd::NotStarted(_))
}

/// A tool has other code for each directive, each kind of constant and each length of instruction.
fn kind_of_statement(finding: &ShownFinding, result: &TestResult) -> String {
    let lines = &result.test.program.lines;
    let line = finding.first.line.and_then(|it| lines.get(it - 1));
    let expected = finding.first.expected.as_deref().unwrap_or_default();
    let [_, operation, _] = fields(line.map_or("", String::as_str));
    match (finding.cause, expected.split_once(' ')) {
        // These are about a record, whichever statement it starts with.
        (Cause::TextLength | Cause::TextAddress | Cause::LongRecord | Cause::CutShort, _) => {
            String::new()
        }
        (_, Some((code, _))) => code.len().to_string(),
        _ if ["BYTE", "WORD", "RESB", "RESW", "EQU", "ORG"].contains(&operation) => {
            operation.to_owned()
        }
        _ => String::new(),
    }
}

/// The faults, in the order in which they first show. A blocked test joins what blocks it.
pub fn faults(results: &[TestResult]) -> Vec<ToolFault<'_>> {
    let mut faults: Vec<ToolFault> = Vec::new();
    let mut ordered = Vec::from_iter(results);
    ordered.sort_by_key(|result| !result.is_judged());
    for result in ordered {
        for finding in &result.findings {
            let is_known = |fault: &&mut ToolFault| {
                let is_same_feature = fault.smallest.test.feature() == result.test.feature();
                let is_general = !names_one_bug(finding, result);
                let is_same_kind = kind_of_statement(fault.finding, fault.smallest)
                    == kind_of_statement(finding, result);
                let is_charged = |it: &&TestResult| Some(it.test.feature()) == result.charged_to;
                fault_name(fault.finding) == fault_name(finding)
                    && (is_same_kind && (!is_general || is_same_feature)
                        || !result.is_judged() && fault.tests.iter().any(is_charged))
            };
            let Some(fault) = faults.iter_mut().find(is_known) else {
                faults.push(ToolFault {
                    smallest: result,
                    finding,
                    tests: vec![result],
                });
                continue;
            };
            let size = |it: &TestResult| {
                (
                    !it.is_judged(),
                    it.test.program.lines.len(),
                    it.findings.len(),
                )
            };
            if size(result) < size(fault.smallest) {
                (fault.smallest, fault.finding) = (result, finding);
            }
            if fault
                .tests
                .last()
                .is_none_or(|last| !std::ptr::eq(*last, result))
            {
                fault.tests.push(result);
            }
        }
    }
    faults
}
