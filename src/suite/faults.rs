//! Sums up the results: by feature, and by fault.

use serde::Serialize;

use super::{Feature, TestResult};
use crate::diff::{Cause, ShownFinding};

#[derive(Clone, Serialize)]
pub struct FeatureTally {
    pub feature: Feature,
    pub passed: usize,
    pub tests: usize,
}

/// One fault of the assembler, which may fail many tests.
pub struct AssemblerFault<'a> {
    /// The test with the shortest source, and the finding there.
    pub smallest: &'a TestResult,
    pub finding: &'a ShownFinding,
    /// Every test in which it shows.
    pub tests: Vec<&'a TestResult>,
}

/// The results must be in the order of their features.
pub fn tallies(results: &[TestResult]) -> Vec<FeatureTally> {
    let tally = |group: &[TestResult]| FeatureTally {
        feature: group[0].program.feature(),
        passed: group.iter().filter(|result| result.is_passed()).count(),
        tests: group.len(),
    };
    results
        .chunk_by(|a, b| a.program.feature() == b.program.feature())
        .map(tally)
        .collect()
}

/// Whether two findings seem to show the same fault. Sizes and addresses in the message may differ.
pub fn is_same_fault(a: &ShownFinding, b: &ShownFinding) -> bool {
    let words = |finding: &ShownFinding| finding.message.replace(|c: char| c.is_ascii_digit(), "");
    a.cause == b.cause && words(a) == words(b)
}

/// The faults, in the order in which they first show.
pub fn faults(results: &[TestResult]) -> Vec<AssemblerFault<'_>> {
    let mut faults: Vec<AssemblerFault> = Vec::new();
    for result in results {
        for finding in &result.findings {
            let is_known = |fault: &&mut AssemblerFault| {
                let is_same_feature = fault.smallest.program.feature() == result.program.feature();
                // All unexplained findings have one message, so only the feature tells them apart.
                is_same_fault(fault.finding, finding)
                    && (finding.cause != Cause::Unexplained || is_same_feature)
            };
            let Some(fault) = faults.iter_mut().find(is_known) else {
                faults.push(AssemblerFault {
                    smallest: result,
                    finding,
                    tests: vec![result],
                });
                continue;
            };
            let size = |result: &TestResult| (result.program.lines.len(), result.findings.len());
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
