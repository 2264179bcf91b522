//! The student's object code as one row of digits.

use std::ops::Range;

use crate::diff::items::{ExpectedSection, Item};
use crate::diff::read::records::{WrittenSection, WrittenText};

/// What stands before a digit.
#[derive(Clone, Copy, PartialEq)]
pub enum Boundary {
    /// The record has no separators, so an item may start here.
    Unknown,
    /// The record has separators, and none is here.
    Absent,
    /// A separator, or the start of a record.
    Present,
}

/// The digits of some Text records, one record after another.
pub struct Tape<'a> {
    pub expected: &'a ExpectedSection,
    pub digits: String,
    /// Each record with the position of its first digit.
    pub records: Vec<(usize, &'a WrittenText)>,
    /// The section has fix-up records, which are not on the tape.
    pub has_fixups: bool,
    /// The section has no End record.
    pub may_be_cut_short: bool,
    pub boundaries: Vec<Boundary>,
    /// Where each digit is loaded, in half-bytes.
    addresses: Vec<i64>,
    /// How far the student's Header record has moved the program.
    shift: i64,
    /// No digit is lost or added, and each record starts at an item. So addresses are believable.
    pub is_in_step: bool,
}

impl<'a> Tape<'a> {
    pub fn new(
        records: &[&'a WrittenText],
        section: &WrittenSection,
        expected: &'a ExpectedSection,
    ) -> Self {
        let shift = i64::from(section.module.start) - i64::from(expected.module.start);
        let is_at_an_item = |it: &&WrittenText| {
            let unmoved = (i64::from(it.at.offset) - shift) as u32;
            it.is_whole() && expected.point_at(it.at.segment.at(unmoved)).offset == 0
        };
        let given: usize = records.iter().map(|it| it.digits.len()).sum();
        let right: usize = expected.items.iter().map(|it| it.code.len()).sum();
        let is_in_step = given == right && records.iter().all(is_at_an_item);
        let mut tape = Tape {
            expected,
            shift,
            is_in_step,
            digits: String::new(),
            records: Vec::new(),
            has_fixups: section.records.iter().any(|record| record.is_fixup),
            may_be_cut_short: section.end_line.is_none(),
            boundaries: Vec::new(),
            addresses: Vec::new(),
        };
        for &record in records.iter().filter(|record| !record.digits.is_empty()) {
            let start = tape.digits.len();
            tape.records.push((start, record));
            tape.digits += &record.digits;
            let inside = if record.separators.is_empty() {
                Boundary::Unknown
            } else {
                Boundary::Absent
            };
            tape.boundaries.resize(tape.digits.len(), inside);
            for offset in record.separators.iter().chain(&[0]) {
                tape.boundaries[start + offset] = Boundary::Present;
            }
            tape.addresses
                .extend((2 * i64::from(record.at.offset)..).take(record.digits.len()));
        }
        tape.boundaries.push(Boundary::Present);
        tape
    }

    /// The index of the record that a digit is in.
    pub fn record_at(&self, position: usize) -> usize {
        self.records
            .partition_point(|&(start, _)| start <= position)
            - 1
    }

    pub fn is_at_its_address(&self, item: &Item, position: usize) -> bool {
        let right = i64::from(item.at.offset);
        let given = self.addresses.get(position);
        given.is_some_and(|&it| it == 2 * right || it == 2 * (right + self.shift))
    }

    /// The parts into which the separators and the ends of records cut some digits.
    pub fn pieces(&self, digits: Range<usize>) -> Vec<Range<usize>> {
        let (mut pieces, mut start) = (Vec::new(), digits.start);
        for end in digits.start + 1..=digits.end {
            if self.has_separator_at(end) {
                pieces.push(start..end);
                start = end;
            }
        }
        pieces
    }

    /// Whether a digit is loaded straight after the one before it.
    pub fn goes_on_at(&self, position: usize) -> bool {
        self.addresses[position] == self.addresses[position - 1] + 1
    }

    pub fn has_exactly(&self, item: &Item, position: usize) -> bool {
        let rest = self.digits.get(position..).unwrap_or_default();
        item.forms().any(|code| rest.starts_with(code))
    }

    /// Whether some digits lie in two records, and the second does not go on where the first ends.
    pub fn spans_a_break(&self, range: &Range<usize>) -> bool {
        if range.is_empty() {
            return false;
        }
        let [first, last] =
            [range.start, range.end - 1].map(|it| self.records[self.record_at(it)].1);
        first.line != last.line && (!first.is_whole() || first.at.plus(first.declared) != last.at)
    }

    /// Whether the output may have stopped early here.
    pub fn is_cut_off_at(&self, position: usize) -> bool {
        position == self.digits.len() && self.may_be_cut_short
    }

    /// Whether it is plain that an item has just these digits, and no more or fewer.
    pub fn shows_length(&self, item: &Item, range: &Range<usize>) -> bool {
        if range.is_empty() {
            return self.is_cut_off_at(range.start);
        }
        range.len() == item.code.len()
            || self.has_separator_at(range.start) && self.has_separator_at(range.end)
            || item.is_quoted() && item.is_copied_in(&self.digits[range.clone()])
    }

    pub fn is_parted(&self, range: &Range<usize>) -> bool {
        self.boundaries[range.start + 1..range.end].contains(&Boundary::Present)
    }

    /// The start of a record counts too.
    pub fn has_separator_at(&self, position: usize) -> bool {
        self.boundaries[position] == Boundary::Present
    }
}
