//! What the student has for each item of a section. Every reader ends in an [`Answer`].

use foldhash::{HashMap, HashSet};

use super::items::{ExpectedSection, Item, ItemRole, Point};
use crate::isa::Location;

pub const MOST_EXTRAS_TRIED: usize = 100;

#[derive(Default)]
pub struct Answer {
    /// By the index of the item.
    pub found: Vec<Option<Found>>,
    pub extras: Vec<Extra>,
    /// The addresses that the student gives outright: of Text records, or of a listing's rows.
    pub stated: Vec<StatedAddress>,
    /// A table counts its addresses within each program block. `stated` has the right address of
    /// the block added to them.
    pub is_within_blocks: bool,
    /// Each pair of items that follow one another in one Text record.
    pub neighbours: Vec<(usize, usize)>,
    /// The items in a stretch where it is not certain which digits are whose.
    pub doubtful: HashSet<usize>,
    /// The items with a wrong length that neither separators nor a habit confirm.
    pub loose: HashSet<usize>,
    /// The items whose statement has no row in a listing.
    pub rowless: HashSet<usize>,
    pub thin_stretches: Vec<ThinStretch>,
    /// The Text records whose columns are not certain.
    pub garbled_lines: HashSet<usize>,
    /// The Text records whose length does not fit their digits.
    pub uneven_lines: HashSet<usize>,
    pub has_fixups: bool,
    /// If a listing shows the code as it is after loading: that code, for each relocated item.
    pub loaded_codes: HashMap<usize, String>,
    /// The place in the source of the last item that the student has.
    pub last_order: usize,
}

/// Some digits of the student's.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub digits: String,
    /// Where they are loaded, or would be if their record had lost no digits.
    pub loaded: Location,
    pub line: usize,
    /// The number of digits from the first of them to the end of their Text record.
    pub digits_to_end: Option<usize>,
    /// If the item is out of order: the item that it follows.
    pub moved_after: Option<usize>,
    /// The line of a fix-up record that has changed the digits.
    pub patched_on: Option<usize>,
    /// The file shows only the item's address, so the digits are taken from the reference.
    pub is_assumed: bool,
}

/// Doubtful items that have so few digits that some of them must be missing.
pub struct ThinStretch {
    pub items: Vec<usize>,
    /// The numbers of digits.
    pub expected: usize,
    pub actual: usize,
}

/// Digits that stand for no item.
#[derive(Clone, Debug)]
pub struct Extra {
    /// The index of the item before them.
    pub after: usize,
    pub found: Found,
    pub is_fixup: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct StatedAddress {
    pub point: Point,
    pub address: i64,
    pub line: usize,
}

impl Extra {
    /// Whether it is one digit many times, as reserved space is if it is written out.
    pub fn is_filler(&self) -> bool {
        let digits = self.found.digits.as_bytes();
        digits.len() > 1 && digits.iter().all(|&digit| digit == digits[0])
    }
}

impl Found {
    /// The right code of an item, on a line of the student's. Line 0 stands for no line.
    pub fn right(item: &Item, line: usize) -> Found {
        Found {
            digits: item.code.clone(),
            loaded: item.at,
            line,
            ..Found::default()
        }
    }
}

impl Answer {
    pub fn empty(section: &ExpectedSection) -> Answer {
        Answer {
            found: vec![None; section.items.len()],
            ..Answer::default()
        }
    }

    /// The answer of a student whose code is all right.
    pub fn right(section: &ExpectedSection) -> Answer {
        let mut answer = Answer::empty(section);
        for index in section.loaded() {
            answer.found[index] = Some(Found::right(&section.items[index], 0));
        }
        answer.last_order = usize::MAX;
        answer
    }

    /// Whether an item is missing, moved or resized, so that nothing that points at it is right.
    pub fn has_lost_its_place(&self, section: &ExpectedSection, index: usize) -> bool {
        let length = section.items[index].code.len();
        let found = self.found[index].as_ref();
        found.is_none_or(|it| it.moved_after.is_some() || it.digits.len().abs_diff(length) >= 2)
    }

    /// Whether other bytes are loaded only because some items are encoded in another right way.
    pub fn is_loaded_in_place(&self, section: &ExpectedSection) -> bool {
        let mut pairs = section.items.iter().zip(&self.found);
        section.accepts_any_addressing
            && pairs.all(|(item, found)| found.as_ref().is_none_or(|it| it.loaded == item.at))
    }

    /// Whether the student's own code for an item accounts for `error` more bytes in the counter.
    pub fn may_count(&self, section: &ExpectedSection, index: usize, error: i64) -> bool {
        let is_added = |it: &Extra| it.after == index && it.found.digits.len() as i64 == 2 * error;
        let length = section.items[index].code.len() as i64;
        match &self.found[index] {
            None if length > 0 && length == -2 * error => true,
            // An assembler that does not know an instruction cannot know its size either.
            None if section.items[index].role == ItemRole::Instruction => {
                section.items[index].order < self.last_order && error.abs() <= length.max(8)
            }
            Some(found) if (found.digits.len() as i64 - length - 2 * error).abs() <= 1 => true,
            _ => self.extras.iter().take(MOST_EXTRAS_TRIED).any(is_added),
        }
    }
}
