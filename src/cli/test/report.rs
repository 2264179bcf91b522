//! The results of `loadgo test`, for a person, a program and a test runner.

use std::io;

use serde_json::{Value, json};

use super::process::command_line;
use crate::isa::Named;
use crate::source::{count, printable};
use crate::suite::{Launch, Suite, TestResult, ToolFault, faults, tallies};
use crate::view::{JunitCase, JunitSuite, columns, junit};

const MOST_FAULTS_SHOWN: usize = 15;
const MOST_TESTS_NAMED: usize = 6;

pub struct TestReport<'a> {
    pub suite: &'a Suite,
    pub launch: &'a Launch,
    pub results: &'a [TestResult],
    /// What to try, if even the test of the basics fails.
    pub hint: Option<String>,
    /// The words of the command line up to the `--`, without any `--only`.
    pub flags: Vec<String>,
}

impl TestReport<'_> {
    pub fn text(&self) -> String {
        let faults = faults(self.results);
        let passed = self.results.iter().filter(|it| it.is_passed()).count();
        // Until the tool can read some source, its other faults mean nothing.
        let is_stuck =
            self.hint.is_some() && !self.results.iter().any(TestResult::has_right_answer);
        let most = if is_stuck { 1 } else { MOST_FAULTS_SHOWN };
        let shown = &faults[..faults.len().min(most)];
        let mut paragraphs = Vec::new();
        for group in shown.chunk_by(|a, b| std::ptr::eq(a.smallest, b.smallest)) {
            paragraphs.push(self.about_faults(group));
        }
        if !is_stuck {
            if faults.len() > shown.len() {
                let more = count(faults.len() - shown.len(), "more fault");
                paragraphs.push(format!(
                    "This leaves out {more}. Fix the first ones, or use --skip.\n"
                ));
            }
            paragraphs.push(self.by_feature());
        }
        if let Some(hint) = &self.hint {
            paragraphs.push(format!(
                "Your program fails the simplest test. Hint: {}\n",
                printable(hint)
            ));
        }
        let tests = count(self.results.len(), "test");
        paragraphs.push(format!("{passed} of {tests} passed.\n"));
        paragraphs.join("\n")
    }

    fn by_feature(&self) -> String {
        let mut rows = Vec::new();
        for tally in tallies(self.results) {
            let mark = match tally.tests - tally.passed {
                0 => "ok",
                failed if failed == tally.unjudged => "BLOCKED",
                _ => "FAILED",
            };
            let hidden = match tally.unjudged {
                0 => String::new(),
                hidden => format!("({hidden} cannot be judged until another feature works)"),
            };
            let share = format!("{} of {}", tally.passed, tally.tests);
            rows.push([
                tally.feature.name().to_owned(),
                share,
                mark.to_owned(),
                hidden,
            ]);
        }
        columns(&rows)
    }

    /// Faults whose smallest test is the same.
    fn about_faults(&self, faults: &[ToolFault]) -> String {
        let result = faults[0].smallest;
        let (name, feature) = (result.test.name(), result.test.feature().name());
        let mut text = format!("== {} ({feature}) ==\n", printable(name));
        text += &self.suite.shown_input(&result.test);
        for fault in faults {
            text += &format!(
                "\n{}",
                fault
                    .finding
                    .text("output", &self.launch.source_name(self.suite))
            );
            let mut others = Vec::from_iter(fault.tests.iter().map(|it| printable(it.test.name())));
            others.retain(|other| other != name);
            let more = others.split_off(others.len().min(MOST_TESTS_NAMED)).len();
            match (others.join(", "), more) {
                (names, _) if names.is_empty() => {}
                (names, 0) => text += &format!("  also in   {names}\n"),
                (names, more) => text += &format!("  also in   {names} and {more} more\n"),
            }
        }
        let (run, repeat) = (result.attempt.shown().text(), self.command(result));
        format!("{text}\n{run}\nTo repeat it: {}\n", printable(&repeat))
    }

    fn command(&self, result: &TestResult) -> String {
        let only = ["--only", result.test.name(), "--"];
        let words = self.flags.iter().map(String::as_str).chain(only);
        command_line(words.chain(self.launch.command.iter().map(String::as_str)))
    }

    pub fn json(&self) -> Value {
        let mut tests = Vec::new();
        for result in self.results {
            let inputs = self.suite.inputs(&result.test);
            let run = result.attempt.shown();
            tests.push(json!({
                "name": result.test.name(),
                "feature": result.test.feature(),
                "passed": result.is_passed(),
                "charged_to": result.charged_to,
                "source": String::from_iter(inputs.into_iter().map(|file| file.text)),
                "findings": result.findings,
                "command": run.command,
                "end": run.end,
                "printed": (!result.is_passed()).then(|| result.attempt.printed()),
                "repeat": self.command(result),
            }));
        }
        json!({
            "passed": self.results.iter().all(TestResult::is_passed),
            "features": tallies(self.results),
            "tests": tests,
            "hint": self.hint,
        })
    }

    pub fn junit(&self) -> io::Result<String> {
        let mut suites = Vec::new();
        for group in self
            .results
            .chunk_by(|a, b| a.test.feature() == b.test.feature())
        {
            suites.push(JunitSuite {
                name: group[0].test.feature().name().into(),
                cases: group.iter().map(|result| self.junit_case(result)).collect(),
                ..JunitSuite::default()
            });
        }
        junit("loadgo test", &suites)
    }

    fn junit_case(&self, result: &TestResult) -> JunitCase {
        let mut case = JunitCase {
            name: result.test.name().into(),
            ..JunitCase::default()
        };
        if let Some(first) = result.findings.first() {
            case.failure = Some(first.cause.name().into());
            case.details = self.suite.shown_input(&result.test);
            for finding in &result.findings {
                case.details += &finding.text("output", &self.launch.source_name(self.suite));
            }
            case.details += &result.attempt.shown().text();
        }
        case
    }
}
