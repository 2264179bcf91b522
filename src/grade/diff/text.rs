//! What the actual Text records hold for each expected item, and what else they hold.

use std::ops::Range;

use super::align::align;
use super::tape::{Spanned, Tape, bytes_of, separate_fixups};
use crate::grade::section::{Item, Section};
use crate::isa::{Location, Segment};
use crate::source::Span;

/// The object code that stands for an item.
#[derive(Clone)]
pub struct Found {
    pub digits: Vec<u8>,
    /// Where it is loaded, or would be if its record had all its digits.
    pub loaded: Location,
    /// The last record to write it.
    pub span: Span,
}

impl Found {
    pub fn bytes(&self) -> Vec<u8> {
        bytes_of(&self.digits)
    }
}

/// Object code that stands for no item.
pub struct Extra {
    /// The index of the item before it.
    pub after: usize,
    pub found: Found,
}

/// The address that a record gives the item that it starts with.
pub struct Claim {
    pub item: usize,
    pub at: Location,
    pub span: Span,
}

#[derive(Default)]
pub struct Text<'a> {
    /// By the index of the item.
    pub found: Vec<Option<Found>>,
    pub extras: Vec<Extra>,
    pub claims: Vec<Claim>,
    /// Each item that follows another in one record, with that other.
    pub neighbours: Vec<(usize, usize)>,
    pub fixups: Vec<Spanned<'a>>,
}

impl<'a> Text<'a> {
    pub fn new(expected: &Section, records: &[Spanned<'a>]) -> Self {
        let mut text = Text {
            found: vec![None; expected.items.len()],
            ..Text::default()
        };
        for segment in Segment::ALL {
            let own = records
                .iter()
                .copied()
                .filter(|(text, _)| text.at.segment == segment);
            let (records, fixups) = separate_fixups(own, expected);
            text.fixups.extend(fixups);
            text.read_segment(expected, segment, &records);
        }
        text.extras.sort_by_key(|extra| extra.after);
        text
    }

    /// An assembler writes its records in order of address, or in that of the source.
    fn read_segment(&mut self, expected: &Section, segment: Segment, records: &[Spanned]) {
        let has_fixups = !self.fixups.is_empty();
        let attempt = |indexes: &[usize], records: &[Spanned<'_>]| {
            let items: Vec<&Item> = indexes
                .iter()
                .map(|&index| &expected.items[index])
                .collect();
            align(
                &items,
                &Tape::new(records),
                expected.module.target,
                has_fixups,
            )
        };
        let by_address: Vec<usize> = expected
            .indexes(segment)
            .filter(|&index| !expected.items[index].bytes.is_empty())
            .collect();
        let mut sorted = records.to_vec();
        sorted.sort_by_key(|(text, _)| text.at);
        let mut by_source = by_address.clone();
        by_source.sort_by_key(|&index| expected.items[index].order);

        let mut best = (attempt(&by_address, &sorted), &by_address, &sorted[..]);
        let is_another_order =
            by_source != by_address || !records.is_sorted_by_key(|(text, _)| text.at);
        if best.0.cost > 0 && is_another_order {
            let other = attempt(&by_source, records);
            if other.cost < best.0.cost {
                best = (other, &by_source, records);
            }
        }
        let (alignment, indexes, records) = best;
        let present = indexes
            .iter()
            .copied()
            .zip(alignment.stretches)
            .filter(|(_, stretch)| !stretch.is_empty());
        self.take_off(
            &Tape::new(records),
            expected,
            expected.indexes(segment).start,
            present,
        );
    }

    fn take_off(
        &mut self,
        tape: &Tape,
        expected: &Section,
        origin: usize,
        stretches: impl Iterator<Item = (usize, Range<usize>)>,
    ) {
        let (mut last, mut reached) = (origin, 0);
        for (index, stretch) in stretches {
            self.note_extra(tape, last, reached..stretch.start);
            let record = tape.record_at(stretch.start);
            let (start, (text, _)) = tape.records[record];
            let mut found = found_at(tape, stretch.clone());
            if start < stretch.start && reached == stretch.start {
                self.neighbours.push((last, index));
                if let Some(before) = self.found[last]
                    .as_ref()
                    .filter(|before| !text.is_whole() && before.span == found.span)
                {
                    found.loaded = before.loaded.plus(expected.items[last].bytes.len());
                }
            }
            for &(start, (text, span)) in &tape.records[record..=tape.record_at(stretch.end - 1)] {
                let is_sure = start == stretch.start
                    || stretch.len() == 2 * expected.items[index].bytes.len();
                if let Some(digits) = start.checked_sub(stretch.start).filter(|_| is_sure) {
                    let at = text
                        .at
                        .segment
                        .at(text.at.offset.wrapping_sub(digits as u32 / 2));
                    self.claims.push(Claim {
                        item: index,
                        at,
                        span,
                    });
                }
            }
            self.found[index] = Some(found);
            (last, reached) = (index, stretch.end);
        }
        self.note_extra(tape, last, reached..tape.digits.len());
    }

    fn note_extra(&mut self, tape: &Tape, after: usize, stretch: Range<usize>) {
        if !stretch.is_empty() {
            self.extras.push(Extra {
                after,
                found: found_at(tape, stretch),
            });
        }
    }
}

fn found_at(tape: &Tape, stretch: Range<usize>) -> Found {
    let (loaded, span) = tape.address(stretch.start);
    Found {
        digits: tape.digits[stretch].to_vec(),
        loaded,
        span,
    }
}
