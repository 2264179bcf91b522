//! The digits of a segment's Text records laid end to end, whatever their addresses say.

use crate::grade::reference::LONGEST_FIELD;
use crate::grade::section::Section;
use crate::image::Image;
use crate::isa::Location;
use crate::object::TextRecord;
use crate::source::Span;

pub type Spanned<'a> = (&'a TextRecord, Span);

pub struct Tape<'a> {
    pub digits: Vec<u8>,
    /// Each record, with the position of its first digit.
    pub records: Vec<(usize, Spanned<'a>)>,
}

impl<'a> Tape<'a> {
    pub fn new(records: &[Spanned<'a>]) -> Self {
        let mut tape = Tape {
            digits: Vec::new(),
            records: Vec::new(),
        };
        for &(text, span) in records {
            tape.records.push((tape.digits.len(), (text, span)));
            tape.digits.extend(text.digits());
        }
        tape
    }

    /// The index of the record that holds a position.
    pub fn record_at(&self, position: usize) -> usize {
        self.records
            .partition_point(|&(start, _)| start <= position)
            .saturating_sub(1)
    }

    /// The position at which a record starts, or the end of the tape.
    pub fn start_of(&self, index: usize) -> usize {
        self.records
            .get(index)
            .map_or(self.digits.len(), |&(start, _)| start)
    }

    /// Where a loader puts the digit at a position, and which line it is on.
    pub fn address(&self, position: usize) -> (Location, Span) {
        let (start, (text, span)) = self.records[self.record_at(position)];
        (text.at.plus((position - start) / 2), span)
    }

    /// The position of the digit that is loaded at an address, if the records are in order.
    pub fn position_of(&self, at: Location) -> Option<usize> {
        let index = self
            .records
            .partition_point(|(_, (text, _))| text.at <= at)
            .checked_sub(1)?;
        let (start, (text, _)) = self.records[index];
        let offset = at.offset.checked_sub(text.at.offset)? as usize;
        (offset < text.bytes.len()).then_some(start + 2 * offset)
    }
}

/// Parts one segment's records into those that break new ground and those that mend it.
pub fn separate_fixups<'a>(
    records: impl Iterator<Item = Spanned<'a>>,
    expected: &Section,
) -> (Vec<Spanned<'a>>, Vec<Spanned<'a>>) {
    let mut written = Image::default();
    let (mut fresh, mut fixups): (Vec<_>, Vec<_>) = records.partition(|(text, _)| {
        let is_fixup = mends(text, &written, &expected.images[text.at.segment]);
        if !is_fixup {
            // Half a byte at the end stands for a whole one.
            let last = text.odd_digit.map(|_| 0);
            written.write(text.at.offset, &[&text.bytes, last.as_slice()].concat());
        }
        !is_fixup
    });
    // The record that a fix-up belongs on may be lost.
    if !fixups.is_empty() {
        fixups.extend(fresh.extract_if(.., |(text, _)| expected.mended_by(text).is_some()));
    }
    (fresh, fixups)
}

/// A record that lands on others is not always a fix-up: its address may be wrong.
fn mends(text: &TextRecord, written: &Image, expected: &Image) -> bool {
    let start = text.at.offset;
    let agreeing = |image: &Image| {
        let bytes = text.bytes.iter().enumerate();
        bytes
            .filter(|&(index, &byte)| image.get(text.at.plus(index).offset) == Some(byte))
            .count()
    };
    if written.get(start).is_none() {
        return false;
    }
    let length = text.bytes.len();
    let end = text.at.plus(length).offset;
    let is_blank = |address| matches!(written.get(address), Some(0 | 0xFF));
    // A short record of code may start a byte early, and then reaches new ground.
    if written.get(end.wrapping_sub(1)).is_none() && !is_blank(start) {
        return false;
    }
    if length < LONGEST_FIELD {
        // One that misses its field still touches the placeholder.
        return (start.saturating_sub(1)..=end).any(is_blank) || agreeing(expected) == length;
    }
    (start..end).all(is_blank) || 2 * agreeing(written) >= length
}

pub fn digits_of(bytes: &[u8]) -> Vec<u8> {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .collect()
}

/// Any odd digit at the end is left out.
pub fn bytes_of(digits: &[u8]) -> Vec<u8> {
    digits
        .chunks_exact(2)
        .map(|pair| pair[0] << 4 | pair[1])
        .collect()
}
