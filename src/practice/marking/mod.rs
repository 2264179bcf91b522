//! Marks answers. A [`Flaw`] says what is wrong, and does not give the right answer away.

mod code;
mod flaw;
mod numbers;
mod records;

use serde::Serialize;

pub use code::CodeKey;
pub use flaw::{Flaw, OtherValue};
pub use numbers::{EarlierAnswer, ListKey, NumberKey};
pub use records::{CancellingPairs, NO_RECORD, RecordsKey};

use super::Worksheet;

/// No right answer is as long as this.
const LONGEST_ANSWER: usize = 20_000;

pub enum AnswerKey {
    Number(NumberKey),
    List(ListKey),
    Code(CodeKey),
    Records(RecordsKey),
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "result", rename_all = "camelCase")]
pub enum Marking {
    Unanswered,
    Right,
    Wrong { sentences: Vec<String> },
}

impl AnswerKey {
    pub fn text(&self) -> String {
        match self {
            AnswerKey::Number(key) => key.text(),
            AnswerKey::List(key) => key.text(),
            AnswerKey::Code(key) => key.text(),
            AnswerKey::Records(key) => key.text(),
        }
    }
}

impl Worksheet {
    /// `answers` has a text for each exercise. All are marked together, because one wrong location
    /// makes the later ones wrong too.
    pub fn mark(&self, answers: &[String]) -> Vec<Marking> {
        let mut markings = Vec::new();
        for (index, answer) in answers.iter().enumerate().take(self.exercises.len()) {
            if answer.trim().is_empty() {
                markings.push(Marking::Unanswered);
                continue;
            }
            let sentences = Vec::from_iter(self.flaws(index, answers).iter().map(Flaw::to_string));
            markings.push(match sentences.is_empty() {
                true => Marking::Right,
                false => Marking::Wrong { sentences },
            });
        }
        markings
    }

    pub(super) fn flaws(&self, index: usize, answers: &[String]) -> Vec<Flaw> {
        // A minus that is pasted from a document is often a dash.
        let typed = &answers[index].replace(['\u{2212}', '\u{2013}', '\u{2014}'], "-");
        if typed.len() > LONGEST_ANSWER {
            return vec![Flaw::TooLong];
        }
        match &self.exercises[index].key {
            AnswerKey::Number(key) => key.flaws(typed, self.earlier_numbers(key, answers)),
            AnswerKey::List(key) => key.flaws(typed),
            AnswerKey::Code(key) => key.flaws(typed),
            AnswerKey::Records(key) => key.flaws(typed),
        }
    }

    /// The right value of the exercise that a number builds on, and the student's value.
    fn earlier_numbers(&self, key: &NumberKey, answers: &[String]) -> Option<(u32, u32)> {
        let index = key.earlier.as_ref()?.exercise;
        let AnswerKey::Number(earlier) = &self.exercises[index].key else {
            return None;
        };
        Some((earlier.value, numbers::number(&answers[index])?))
    }
}
