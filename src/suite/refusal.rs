//! The tests of errors. A tool passes one only if it behaves differently than for a right input.

use std::collections::{HashMap, HashSet};

use super::{Attempt, RunEnd, TestResult, has_records};
use crate::diff::{Cause, Explanation};

/// A tool that prints one of these about a faulty input has noticed the fault.
#[rustfmt::skip]
const COMPLAINTS: [&str; 21] = [
    "error", "undefined", "not defined", "duplicate", "already", "twice", "invalid", "illegal",
    "unknown", "not found", "missing", "out of", "too large", "too far", "exception", "unresolved",
    "redefin", "multiply defined", "cannot", "no such", "not exist",
];

/// How a tool behaves for the right inputs that it gives an answer to.
#[derive(Default)]
pub struct UsualBehaviour {
    ends: Vec<RunEnd>,
    /// Lines such as "0 errors" are printed for most right inputs too, so they are no complaints.
    lines: HashSet<String>,
    /// A sentence with several other words is a complaint too.
    words: HashSet<String>,
    writes_records: bool,
}

impl UsualBehaviour {
    pub fn of(results: &[TestResult]) -> UsualBehaviour {
        let mut usual = UsualBehaviour::default();
        // A failed test may have made the tool complain, so those count only if none is passed.
        let mut sound = Vec::from_iter(results.iter().filter(|it| !it.test.program.is_faulty()));
        // A tool that fails on the simplest input fails on a faulty one without noticing anything.
        if sound.first().is_some_and(|basics| basics.is_unread()) {
            return usual;
        }
        let has_passed = sound.iter().any(|result| result.is_passed());
        sound.retain(|it| {
            if has_passed {
                it.is_passed()
            } else {
                !it.is_unread()
            }
        });
        let mut counts = HashMap::<String, usize>::new();
        for TestResult { attempt, .. } in &sound {
            usual.ends.push(attempt.end.clone());
            for line in HashSet::<&str>::from_iter(all_text(attempt).lines()) {
                *counts.entry(line.to_owned()).or_default() += 1;
            }
            usual.writes_records |= has_records(&attempt.product);
        }
        for (line, _) in counts
            .iter()
            .filter(|(_, count)| 2 * **count >= sound.len())
        {
            usual.lines.insert(line.clone());
        }
        for result in results.iter().filter(|it| it.test.program.is_basic()) {
            usual
                .lines
                .extend(result.attempt.other_files.lines().map(str::to_owned));
        }
        for line in counts.keys().chain(&usual.lines) {
            usual
                .words
                .extend(long_words(&line.to_lowercase()).map(str::to_owned));
        }
        usual
    }

    pub fn missed_error(&self, result: &TestResult) -> Option<Explanation> {
        let attempt = &result.attempt;
        if self.ends.is_empty() {
            return Some(
                Cause::RunFailed.says("the program gives no answer to a right input either"),
            );
        }
        // A listing repeats the source, which may have such a word in a label.
        let source = result.test.program.lines.join("\n").to_lowercase();
        let is_complaint = |line: &str| {
            let lower = line.to_lowercase();
            let is_own_word = |word: &&str| lower.contains(word) && !source.contains(word);
            let is_new = |word: &&str| !self.words.contains(*word) && !source.contains(word);
            let is_new_sentence = long_words(&lower).filter(is_new).count() >= 3;
            !self.lines.contains(line) && (is_new_sentence || COMPLAINTS.iter().any(is_own_word))
        };
        let has_answer = match self.writes_records {
            true => has_records(&attempt.product),
            false => attempt.product.contains(|c: char| c.is_ascii_digit()),
        };
        let is_as_usual = self.ends.contains(&attempt.end) || attempt.end == RunEnd::Succeeded;
        let written = all_text(attempt) + "\n" + &attempt.other_files;
        // A shell reports a crash in these words, and with this exit status.
        let mut own_lines = written
            .lines()
            .filter(|it| !it.contains("Segmentation fault"));
        let has_crashed = matches!(attempt.end, RunEnd::Killed(_) | RunEnd::Failed(139));
        if own_lines.any(is_complaint) || !has_crashed && (!is_as_usual || !has_answer) {
            return None;
        }
        let fault = result.test.name().replace('-', " ");
        if has_crashed {
            let message = format!("the program crashes on a faulty input: {fault}");
            return Some(
                Cause::RunFailed
                    .says(message)
                    .because("it should report the error"),
            );
        }
        let rule = "it should report an error, end with another exit status than for a right \
                    input, or write no answer";
        let message = format!("a faulty input is accepted: {fault}");
        Some(Cause::MissedError.says(message).because(rule))
    }
}

fn long_words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| word.len() > 3 && word.chars().all(char::is_alphabetic))
}

fn all_text(attempt: &Attempt) -> String {
    format!(
        "{}\n{}\n{}",
        attempt.output, attempt.errors, attempt.product
    )
}
