//! Judges what a student's tool did with one test.

use std::sync::Arc;

use super::refusal::UsualBehaviour;
use super::test::RightAnswer;
use super::{Attempt, Feature, RunEnd, Suite, Test, blame, expansion};
use crate::diff::{
    Cause, Explanation, Finding, Occurrence, OwnModifications, Reference, ShownFinding,
    judge_records, long_record, not_one_pass, read_records,
};
use crate::isa::Target;
use crate::object::Spelling;
use crate::source::Source;

pub struct TestResult {
    pub test: Arc<Test>,
    pub attempt: Attempt,
    /// The test is passed if there are none.
    pub findings: Vec<ShownFinding>,
    /// The feature that is charged for a fault in this test's scaffolding. If the test still has
    /// findings, that fault has hidden whether its own feature works, so it is not judged.
    pub charged_to: Option<Feature>,
}

impl TestResult {
    pub fn is_passed(&self) -> bool {
        self.findings.is_empty()
    }

    /// Whether the tool has given a right answer. Refusing a faulty input is no answer.
    pub fn has_right_answer(&self) -> bool {
        self.is_passed() && self.test.feature() != Feature::Errors
    }

    pub fn is_judged(&self) -> bool {
        self.is_passed() || self.charged_to.is_none()
    }

    /// Whether the tool gave an answer to this test's input, right or wrong.
    pub fn has_answer(&self) -> bool {
        let is_other = |finding: &ShownFinding| finding.cause == Cause::DifferentProgram;
        !self.is_unread() && !self.findings.iter().any(is_other)
    }

    /// Whether the tool gave nothing that could be compared.
    pub fn is_unread(&self) -> bool {
        let first = self.findings.first();
        first.is_some_and(|finding| matches!(finding.cause, Cause::Unreadable | Cause::RunFailed))
    }
}

impl Suite {
    /// Takes the results of [`Suite::judge`] in the order of the tests, and finishes them: the
    /// tests of errors are judged, and each fault is charged to one feature.
    pub fn conclude(&self, mut results: Vec<TestResult>) -> Vec<TestResult> {
        self.judge_refusals(&mut results);
        blame::charge_scaffolding(&mut results);
        results.retain(|it| self.is_chosen(it.test.feature()) || !it.is_passed());
        results
    }

    /// The verdict on a faulty input depends on the runs with right ones.
    pub fn judge_refusals(&self, results: &mut [TestResult]) {
        let usual = UsualBehaviour::of(results);
        for result in results.iter_mut().filter(|it| it.test.program.is_faulty()) {
            let explanation = limit_reached(&result.attempt).or(usual.missed_error(result));
            let finding = explanation.map(|it| it.at(Occurrence::default()));
            let shown = finding.map(|it| ShownFinding::new(&it, Target::default(), None));
            result.findings = Vec::from_iter(shown);
        }
    }

    pub fn judge(&self, test: &Arc<Test>, attempt: Attempt) -> TestResult {
        let product = Source::unlimited("output", &*attempt.product);
        let (mut findings, target) = match &test.answer {
            _ if limit_reached(&attempt).is_some() => (Vec::new(), Target::default()),
            RightAnswer::Records(reference) => (
                self.judge_records(test, reference, &product),
                reference.target(),
            ),
            RightAnswer::Table(table) => {
                (table.1.judge(&table.0, &product).findings, table.0.target())
            }
            RightAnswer::Expansion(right) => {
                let finding = expansion::first_difference(right, &attempt.product, &self.format);
                (Vec::from_iter(finding), Target::default())
            }
            RightAnswer::Refusal(_) => (Vec::new(), Target::default()),
        };
        if let Some(failure) = limit_reached(&attempt).or(crash(&attempt, &findings)) {
            findings = vec![failure.at(Occurrence::default())];
        }
        // A tool may write its complaint where its answer should be.
        for finding in findings
            .iter_mut()
            .filter(|it| it.explanation.cause == Cause::Unreadable)
        {
            let first = product
                .text()
                .lines()
                .position(|line| !line.trim().is_empty());
            finding.occurrences[0].line = first.map(|index| index + 1);
        }
        let show = |finding| ShownFinding::new(finding, target, Some(&product));
        TestResult {
            findings: findings.iter().map(show).collect(),
            test: test.clone(),
            attempt,
            charged_to: None,
        }
    }

    fn judge_records(&self, test: &Test, reference: &Reference, product: &Source) -> Vec<Finding> {
        let file = read_records(product);
        let judgement = judge_records(reference, &file, OwnModifications::IgnoredIfAbsolute);
        let mut findings = judgement.findings;
        if self.requires_fixups && !judgement.is_hopeless {
            findings.extend(not_one_pass(reference, &file).map(|it| it.at(Occurrence::default())));
        }
        if test.feature() == Feature::Records && !file.defects.has_errors() {
            let limit = Spelling::plain(reference.target()).text_capacity();
            findings.extend(long_record(&file, limit));
        }
        findings
    }
}

fn limit_reached(attempt: &Attempt) -> Option<Explanation> {
    let mut explanation = Cause::RunFailed.says(format!("the program {}", attempt.end));
    explanation.because = match attempt.end {
        RunEnd::Succeeded | RunEnd::Failed(_) | RunEnd::Killed(_) => return None,
        RunEnd::TimedOut => Some("it may be in an endless loop".into()),
        RunEnd::WroteTooMuch | RunEnd::NotStarted(_) => attempt.about_line_ends(),
    };
    Some(explanation)
}

/// What a crash has left unfinished says nothing about the tool's rules. But a tool that fails
/// after it has written the right answer has done its job, and some always end with a status.
fn crash(attempt: &Attempt, findings: &[Finding]) -> Option<Explanation> {
    let causes = Vec::from_iter(findings.iter().map(|finding| finding.explanation.cause));
    let is_unread = causes.contains(&Cause::Unreadable);
    let has_crashed = match attempt.end {
        _ if findings.is_empty() => false,
        RunEnd::Succeeded => is_unread && attempt.product.trim().is_empty(),
        RunEnd::Failed(_) => {
            let is_unfinished = |cause: &Cause| match cause {
                Cause::CutShort | Cause::DifferentProgram => true,
                Cause::MissingBytes
                | Cause::MalformedRecord
                | Cause::MissingRecord
                | Cause::ChangedRecord => !attempt.errors.is_empty(),
                _ => false,
            };
            is_unread || causes.iter().any(is_unfinished)
        }
        _ => true,
    };
    let mut message = format!("the program {}", attempt.end);
    if attempt.end == RunEnd::Succeeded {
        message += ", but writes no answer";
    }
    if let Some(words) = attempt.last_words() {
        message += &match attempt.end {
            RunEnd::Succeeded => format!("; the last that it says is: {words}"),
            _ => format!(": {words}"),
        };
    }
    let mut explanation = Cause::RunFailed.says(message);
    explanation.because = attempt.about_line_ends();
    has_crashed.then_some(explanation)
}
