//! Judges what another assembler did with one program.

use std::collections::HashSet;

use super::{Suite, TestProgram};
use crate::asm::is_object;
use crate::diff::{
    Cause, ExpectedTable, Explanation, Finding, Occurrence, OwnModifications, Reference,
    ShownFinding, judge_records, not_one_pass,
};
use crate::load::Input;
use crate::object::ObjectFile;
use crate::source::{Diagnostics, NO_FILES, Source};

/// An assembler that prints one of these about a faulty source has noticed the fault.
#[rustfmt::skip]
const COMPLAINTS: [&str; 15] = [
    "error", "undefined", "not defined", "duplicate", "already", "twice", "invalid", "illegal",
    "unknown", "not found", "missing", "out of", "too large", "too far", "exception",
];

/// What happened when the assembler was run once.
#[derive(Clone, Debug, Default)]
pub struct Attempt {
    pub end: RunEnd,
    /// What should hold the records: a file's text, or the standard output.
    pub product: String,
    /// Its standard output, and then its standard error.
    pub printed: String,
    /// The other files that it wrote, and that hold records.
    pub files_with_records: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum RunEnd {
    #[default]
    Succeeded,
    /// It ended with a failing status, or was killed by a signal. The text says which.
    Failed(String),
    TimedOut,
    WroteTooMuch,
    NotStarted(String),
}

pub struct TestResult {
    pub program: TestProgram,
    pub attempt: Attempt,
    /// The test is passed if there are none.
    pub findings: Vec<ShownFinding>,
}

impl TestResult {
    pub fn is_passed(&self) -> bool {
        self.findings.is_empty()
    }

    /// Whether the assembler gave nothing that could be compared.
    pub fn is_unread(&self) -> bool {
        let first = self.findings.first();
        first.is_some_and(|finding| matches!(finding.cause, Cause::Unreadable | Cause::RunFailed))
    }
}

impl Suite {
    pub fn reference(&self, program: &TestProgram) -> Result<Reference, Diagnostics> {
        let source = Source::unlimited(&*program.name, program.text(self.layout));
        Reference::new(Input::new(&source, &self.options, &NO_FILES))
    }

    /// Judges each program's attempt. The sound programs must come before the faulty ones.
    pub fn judge_all(&self, attempts: Vec<(TestProgram, Attempt)>) -> Vec<TestResult> {
        let mut results = Vec::new();
        // Lines such as "0 errors" are printed for sound programs too, so they are no complaints.
        let mut usual_lines = HashSet::new();
        let (mut has_sound_program, mut has_any_output) = (false, false);
        for (program, attempt) in attempts {
            let result = if program.is_faulty() {
                let explanation = match has_sound_program && !has_any_output {
                    true => Some(Cause::RunFailed.says("it assembles no sound program either")),
                    false => missed_error(&program, &attempt, &usual_lines),
                };
                let findings = explanation.map(|it| self.shown(&it.at(Occurrence::default())));
                TestResult {
                    program,
                    attempt,
                    findings: Vec::from_iter(findings),
                }
            } else {
                let result = self.judge(program, attempt);
                has_sound_program = true;
                has_any_output |= !result.is_unread();
                if result.is_passed() {
                    usual_lines.extend(result.attempt.printed.lines().map(str::to_owned));
                }
                result
            };
            results.push(result);
        }
        results
    }

    /// Judges the attempt at a sound program.
    pub fn judge(&self, program: TestProgram, attempt: Attempt) -> TestResult {
        let reference = self
            .reference(&program)
            .expect("the suite's programs are sound");
        let product = Source::unlimited("output", &*attempt.product);
        let mut findings = self.differences(&reference, &product);
        // An assembler that crashes after it has written the right records has done its job.
        let has_output = findings
            .iter()
            .all(|it| it.explanation.cause != Cause::Unreadable);
        let failure = match &attempt.end {
            RunEnd::Failed(how) if !has_output => {
                Some(Cause::RunFailed.says(format!("the assembler ends with {how}")))
            }
            end => limit_reached(end),
        };
        if let Some(failure) = failure {
            findings = vec![failure.at(Occurrence::default())];
        }
        let show = |finding| ShownFinding::new(finding, reference.target(), Some(&product));
        TestResult {
            findings: findings.iter().map(show).collect(),
            program,
            attempt,
        }
    }

    fn differences(&self, reference: &Reference, product: &Source) -> Vec<Finding> {
        if let Some(kind) = self.product {
            let table = ExpectedTable::new(reference, kind, &self.options, None);
            return table
                .expect("the reference is a source")
                .judge(reference, product)
                .findings;
        }
        let file = ObjectFile::read(product);
        let judgement = judge_records(reference, &file, OwnModifications::IgnoredIfAbsolute);
        let mut findings = judgement.findings;
        if self.requires_fixups && !judgement.is_hopeless {
            findings.extend(not_one_pass(reference, &file).map(|it| it.at(Occurrence::default())));
        }
        findings
    }

    fn shown(&self, finding: &Finding) -> ShownFinding {
        ShownFinding::new(finding, Default::default(), None)
    }
}

fn limit_reached(end: &RunEnd) -> Option<Explanation> {
    Some(match end {
        RunEnd::Succeeded | RunEnd::Failed(_) => return None,
        RunEnd::TimedOut => Cause::RunFailed
            .says("the assembler does not end within the time limit")
            .because(
                "it may be in an endless loop, or it may be waiting for input from the keyboard",
            ),
        RunEnd::WroteTooMuch => Cause::RunFailed.says("the assembler writes without end"),
        RunEnd::NotStarted(reason) => Cause::RunFailed.says(format!("it is not run: {reason}")),
    })
}

fn missed_error(
    program: &TestProgram,
    attempt: &Attempt,
    usual_lines: &HashSet<String>,
) -> Option<Explanation> {
    let is_complaint = |line: &str| {
        let lower = line.to_lowercase();
        !usual_lines.contains(line) && COMPLAINTS.iter().any(|word| lower.contains(word))
    };
    let is_accepted = attempt.end == RunEnd::Succeeded
        && has_records(&attempt.product)
        && !attempt
            .printed
            .lines()
            .chain(attempt.product.lines())
            .any(is_complaint);
    let fault = program.name.replace('-', " ");
    let accepted = Cause::MissedError
        .says(format!("a faulty source is accepted: {fault}"))
        .because(
            "the assembler should report an error, end with an exit status other than 0, or write \
             no records",
        );
    limit_reached(&attempt.end).or(is_accepted.then_some(accepted))
}

pub fn has_records(text: &str) -> bool {
    let source = Source::unlimited("", text);
    is_object(&source) || ObjectFile::read(&source).has_text()
}
