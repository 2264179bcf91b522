//! Stage 4: lists what still differs once the student's own location counter is allowed for.
//!
//! A mismatch is a fact, with no opinion about its cause. A score is computed from these facts.

mod code;
mod frame;
mod relocation;

pub use code::{in_code, in_length_columns, in_stated_addresses};
pub use frame::in_frame;
pub use relocation::{OwnModifications, RelocatedField, in_relocation, relocated_fields};

use super::answer::Answer;
use super::counter::StudentCounter;
use super::finding::Occurrence;
use super::items::ExpectedSection;
use super::judgement::{Aspect, Charge};

/// What an item that is there, but wrong, counts for. A missing item counts for 1.
pub const WRONG: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub fact: Fact,
    /// The item that it concerns.
    pub item: Option<usize>,
    pub charge: Charge,
    pub occurrence: Occurrence,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// The counter has made the slip with this index.
    Slip(usize),
    WrongCode,
    MissingCode,
    MovedCode,
    /// The answer's extra with this index.
    ExtraCode(usize),
    /// A Text record has another address than its first item. It may be the address at which the
    /// record before it ends.
    RecordAddress {
        continues_previous: bool,
    },
    /// A Text record goes on across a gap, so the item after the gap is loaded too early.
    RunsOn,
    /// A listing or a table gives another address.
    StatedAddress,
    TextLength,
    HeaderStart,
    HeaderLength,
    Entry,
    NoEnd,
    MissingModification,
    ExtraModification,
    WrongModification {
        expected: RelocatedField,
        actual: RelocatedField,
    },
    Definition,
    References,
    SectionName,
}

/// One section as the first three stages leave it.
pub struct Inferred<'a> {
    pub section: &'a ExpectedSection,
    pub answer: Answer,
    pub counter: StudentCounter,
}

impl Inferred<'_> {
    /// A mismatch at an item, on the student's line for that item.
    pub fn at_item(&self, fact: Fact, index: usize, charge: Charge) -> Mismatch {
        let item = &self.section.items[index];
        let found = self.answer.found[index].as_ref();
        let occurrence = Occurrence {
            address: Some(item.at.offset),
            statement: item.statement.clone(),
            ..Occurrence::on_line(found.map(|found| found.line).filter(|&line| line > 0))
        };
        Mismatch {
            fact,
            item: Some(index),
            charge,
            occurrence,
        }
    }
}

impl Mismatch {
    pub fn new(fact: Fact, aspect: Aspect, amount: f64, occurrence: Occurrence) -> Mismatch {
        Mismatch {
            fact,
            item: None,
            charge: aspect.charge(amount),
            occurrence,
        }
    }

    pub fn on_line(mut self, line: usize) -> Mismatch {
        self.occurrence.line = Some(line);
        self
    }

    pub fn between_numbers(self, expected: impl Into<i64>, actual: impl Into<i64>) -> Mismatch {
        Mismatch {
            occurrence: self.occurrence.between_numbers(expected, actual),
            ..self
        }
    }
}
