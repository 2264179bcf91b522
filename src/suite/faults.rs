//! Sums up the results: by feature, and by fault.

use serde::Serialize;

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

/// The faults, in the order in which they first show.
pub fn faults(results: &[TestResult]) -> Vec<ToolFault<'_>> {
    let mut faults: Vec<ToolFault> = Vec::new();
    for result in results {
        for finding in &result.findings {
            let is_known = |fault: &&mut ToolFault| {
                let is_same_feature = fault.smallest.test.feature() == result.test.feature();
                // These messages are so general that only the feature tells two faults apart.
                let is_general = matches!(
                    finding.cause,
                    Cause::Unexplained
                        | Cause::Displacement
                        | Cause::Constant
                        | Cause::ChangedRecord
                        | Cause::MissingBytes
                ) || finding.cause == Cause::RunFailed
                    && !matches!(result.attempt.end, RunEnd::NotStarted(_));
                fault_name(fault.finding) == fault_name(finding)
                    && (!is_general || is_same_feature || !result.is_judged())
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
