//! The statements that move a location counter, and their errors.

use super::counters::CounterError;
use super::outline::Mark;
use super::{Encoding, Engine};
use crate::asm::event::Event;
use crate::asm::symbols::Role;
use crate::asm::value::{RelativeAddress, Value};
use crate::isa::{Named, Segment};
use crate::source::{Code, Problem, Span};

impl<E: Encoding> Engine<'_, E> {
    /// The value of `*`.
    #[inline]
    pub fn here(&self) -> RelativeAddress {
        self.section.counters.here()
    }

    /// Adds a counter for a segment other than text, and returns its block number.
    pub fn add_segment(&mut self, name: &str, segment: Segment) -> usize {
        self.section.counters.add_segment(name, segment)
    }

    /// Adds a program block, which will follow those before it, and returns its number.
    pub fn add_block(&mut self, name: &str) -> usize {
        let origin = self.symbols.anonymous(&format!("({name})"), Role::Hidden);
        self.section.counters.add_block(name, origin)
    }

    /// Goes on at an address in the section, apart from the current block. Returns that block's
    /// number.
    pub fn leave_block_for(&mut self, address: u32) -> usize {
        let left = self.section.counters.position().block;
        let block = self.section.counters.add_block_at(address);
        self.use_block(block);
        left
    }

    pub fn has_used_first_block(&self) -> bool {
        !self.section.counters.all()[0].extent.is_empty()
    }

    pub fn use_block(&mut self, block: usize) {
        self.job.sink.pause(&mut self.log);
        self.section.counters.use_block(block);
    }

    /// Asks the linker to start a segment, or else the current one, at a multiple of `bytes`.
    pub fn require_alignment(&mut self, segment: Option<Segment>, bytes: u32) {
        let segment = segment.unwrap_or(self.section.counters.segment());
        if segment != Segment::Fixed && bytes > self.target().alignment(segment) {
            let alignment = &mut self.section.alignments[segment];
            *alignment = bytes.max(*alignment);
        }
    }

    /// Shows the location counter beside this line in a listing.
    pub fn locate_line(&mut self) {
        self.log
            .note(|| Event::Locate(self.section.counters.position()));
    }

    /// Reserves space that the source asks for.
    pub fn reserve(&mut self, size: u64, span: Span) {
        self.log
            .note(|| Event::Reserve(self.section.counters.position(), size as u32));
        self.mark(self.here(), |cell| Mark::Reserved(size as u32, cell));
        self.skip(size, span);
    }

    /// Leaves a gap, which a listing does not show.
    pub fn skip(&mut self, size: u64, span: Span) {
        self.job.sink.pause(&mut self.log);
        if let Err(error) = self.section.counters.skip(size) {
            self.report_counter_error(error, span);
        }
    }

    /// Sets the location counter to an address in the current block. Returns whether it could.
    pub fn set_origin(&mut self, address: &Value, span: Span) -> bool {
        self.job.sink.pause(&mut self.log);
        if let Err(error) = self.section.counters.set_origin(address) {
            self.report_counter_error(error, span);
            return false;
        }
        true
    }

    #[cold]
    pub(super) fn report_counter_error(&mut self, error: CounterError, span: Span) {
        let target = self.target();
        let problem = match error {
            // Every later line would be too large as well, so the assembly stops here.
            CounterError::TooLarge(_) if self.is_halted() => return,
            CounterError::TooLarge(segment) => return self.abandon(self.too_large(segment), span),
            CounterError::Overlap(address) => Code::Overlap.says(
                format!(
                    "address {} already holds code or data",
                    target.address(address)
                ),
                "the location counter may be moved back only into reserved space",
            ),
            CounterError::OutsideBlock => Code::BadExpression.says(
                "this address is outside the current block",
                "give an address in the block that is in use",
            ),
            CounterError::BeforeStart { address, start } => {
                let (address, start) = (target.address(address), target.address(start));
                Code::ValueRange.says(
                    format!("address {address} comes before the start, {start}"),
                    "a number here is decimal unless it starts with 0x, as in 0x1000",
                )
            }
        };
        self.report(problem, span);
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
            format!(
                "reserve less space, use a lower start address, or assemble with `--machine \
                 {larger}`"
            )
        };
        Code::TooLarge.says(message, hint)
    }
}
