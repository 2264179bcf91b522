//! Location counters (the book's LOCCTR), one for each program block or segment.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Encoding, Engine};
use crate::asm::event::{BlockOffset, Event};
use crate::asm::symbols::Role;
use crate::asm::value::{Anchor, RelativeAddress, Value};
use crate::isa::{Named, Segment};
use crate::source::{Code, Problem, Span};

pub(super) struct Counter {
    pub name: Arc<str>,
    pub anchor: Anchor,
    pub segment: Segment,
    /// From the first address to the highest reached.
    pub extent: Range<u32>,
    now: u32,
    /// The stretches that hold code: earlier ones by start, and the one that is growing.
    filled: BTreeMap<u32, u32>,
    filling: Range<u32>,
}

impl Counter {
    pub fn of_segment(name: &str, segment: Segment) -> Self {
        let anchor = Anchor::Segment(segment);
        Counter {
            name: name.into(),
            anchor,
            segment,
            extent: 0..0,
            now: 0,
            filled: BTreeMap::new(),
            filling: 0..0,
        }
    }

    pub fn start_at(&mut self, address: u32) {
        (self.now, self.extent) = (address, address..address);
    }

    fn move_to(&mut self, offset: u32) {
        self.now = offset;
        self.extent.end = self.extent.end.max(offset);
    }

    /// Marks a stretch as holding code. Returns false if part of it already does.
    fn fill(&mut self, stretch: Range<u32>) -> bool {
        if stretch.start != self.filling.end {
            let done = std::mem::replace(&mut self.filling, stretch.start..stretch.start);
            self.filled
                .extend((!done.is_empty()).then_some((done.start, done.end)));
        }
        self.filling.end = stretch.end;
        let is_fresh = stretch.start >= self.extent.end;
        is_fresh
            || self
                .filled
                .range(..stretch.end)
                .next_back()
                .is_none_or(|(_, &end)| end <= stretch.start)
    }
}

impl<E: Encoding> Engine<'_, E> {
    fn counter(&mut self) -> &mut Counter {
        &mut self.section.counters[self.section.block]
    }

    pub fn here(&self) -> RelativeAddress {
        let counter = &self.section.counters[self.section.block];
        RelativeAddress {
            anchor: counter.anchor,
            offset: counter.now,
        }
    }

    pub(super) fn position(&self) -> BlockOffset {
        BlockOffset {
            block: self.section.block,
            offset: self.here().offset,
        }
    }

    /// Adds a counter for a segment other than text, and returns its block number.
    pub fn add_segment(&mut self, name: &str, segment: Segment) -> usize {
        self.section
            .counters
            .push(Counter::of_segment(name, segment));
        self.section.counters.len() - 1
    }

    /// Adds a program block, which will follow those before it, and returns its number.
    pub fn add_block(&mut self, name: &str) -> usize {
        let origin = self.symbols.anonymous(&format!("({name})"), Role::Hidden);
        self.section.counters.push(Counter {
            anchor: Anchor::Block(origin),
            ..Counter::of_segment(name, Segment::Text)
        });
        self.section.counters.len() - 1
    }

    pub fn use_block(&mut self, block: usize) {
        self.job.sink.pause(&mut self.log);
        self.section.block = block;
    }

    /// Shows the location counter beside this line in a listing.
    pub fn locate_line(&mut self) {
        let position = self.position();
        self.log.note(|| Event::Locate(position));
    }

    pub fn reserve(&mut self, size: u64, span: Span) {
        let position = self.position();
        self.log.note(|| Event::Reserve(position));
        self.skip(size, span);
    }

    pub fn skip(&mut self, size: u64, span: Span) {
        self.jump_to(u64::from(self.here().offset).saturating_add(size), span);
    }

    /// Sets the location counter to an address in the current block.
    pub fn set_origin(&mut self, value: &Value, span: Span) {
        let anchor = self.here().anchor;
        let first = self.counter().extent.start;
        let is_address = value.anchor() == Some(anchor)
            || value.terms.is_empty() && matches!(anchor, Anchor::Segment(_));
        if !is_address {
            let hint = "give an address in the block that is in use";
            self.report(
                Code::BadExpression.says("this address is outside the current block", hint),
                span,
            );
        } else if value.constant < first.into() {
            let [address, first] =
                [value.constant, first.into()].map(|address| self.target().address(address));
            let message = format!("address {address} comes before the start, {first}");
            self.report(
                Code::ValueRange.says(
                    message,
                    "a bare number here is decimal; write hex as 0x1000",
                ),
                span,
            );
        } else {
            self.jump_to(value.constant as u64, span);
        }
    }

    fn jump_to(&mut self, offset: u64, span: Span) {
        self.job.sink.pause(&mut self.log);
        if self.fits(offset, span) {
            self.counter().move_to(offset as u32);
        }
    }

    /// Takes the next `size` bytes for code or a constant.
    pub(super) fn claim(&mut self, size: usize, span: Span) -> Option<RelativeAddress> {
        let spot = self.here();
        let end = u64::from(spot.offset) + size as u64;
        if !self.fits(end, span) {
            return None;
        }
        let is_free = self.counter().fill(spot.offset..end as u32);
        self.counter().move_to(end as u32);
        if !is_free {
            let message = format!(
                "address {} already holds code or data",
                self.target().address(spot.offset)
            );
            self.report(
                Code::Overlap.says(
                    message,
                    "the location counter may be moved back only into reserved space",
                ),
                span,
            );
        }
        is_free.then_some(spot)
    }

    /// Every later line would be too large as well, so going past the end stops the assembly.
    #[inline]
    fn fits(&mut self, end: u64, span: Span) -> bool {
        let segment = self.counter().segment;
        let fits = end <= self.target().capacity(segment);
        if !fits && !self.is_halted {
            self.abandon(self.too_large(segment), span);
        }
        fits
    }

    #[cold]
    pub(super) fn too_large(&self, segment: Segment) -> Problem {
        let target = self.target();
        let message = format!(
            "the program passes the {} bytes that {target} has room for",
            target.capacity(segment)
        );
        let hint = if target.widest() == target {
            "reserve less space".into()
        } else {
            let larger = target.widest().machine.name();
            format!("reserve less, start lower, or assemble with `--machine {larger}`")
        };
        Code::TooLarge.says(message, hint)
    }
}
