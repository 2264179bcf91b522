//! What the actual program's addresses say about where its assembler thought things were.

use super::drift::{Clue, Witness};
use super::names::by_name;
use super::pair::Pair;
use super::{mips, sic};
use crate::grade::section::{Added, Item};
use crate::isa::{Endian, Location, Segment};

/// The address that an operand means, and how far the actual operand is from that.
pub struct Aim {
    /// What the field is counted from, unless it is a whole address.
    pub origin: Option<Location>,
    pub target: Location,
    pub error: i64,
    pub bits: u32,
}

impl Pair<'_> {
    /// Those from the widest fields come first.
    pub(super) fn clues(&self) -> Vec<Clue> {
        let (expected, mut clues) = (self.expected, Vec::new());
        let origin = |at: Location| expected.indexes(at.segment).start;
        let absolute = |wanted: Location, given: Location, witness| Clue {
            from: origin(wanted),
            to: expected.index_at(wanted),
            shift: i64::from(given.offset) - i64::from(wanted.offset),
            bits: 32,
            witness,
        };
        for claim in &self.text.claims {
            clues.push(absolute(
                expected.items[claim.item].at,
                claim.at,
                Witness::Record,
            ));
        }
        let defined = by_name(self.actual);
        for wanted in expected
            .module
            .definitions
            .iter()
            .filter(|d| d.is_address())
        {
            if let Some(given) = defined.get(&*wanted.name)
                && given.at.segment == wanted.at.segment
            {
                clues.push(absolute(wanted.at, given.at, Witness::Name));
            }
        }
        for (item, found) in expected.items.iter().zip(&self.text.found) {
            let whole = found
                .as_ref()
                .filter(|found| found.digits.len() == 2 * item.bytes.len());
            clues.extend(
                whole
                    .and_then(|found| self.aim(item, &found.bytes()))
                    .map(|aim| Clue {
                        from: aim
                            .origin
                            .map_or(origin(aim.target), |at| expected.index_at(at)),
                        to: expected.index_at(aim.target),
                        shift: aim.error,
                        bits: aim.bits,
                        witness: Witness::Operand,
                    }),
            );
        }
        if self.has_header() {
            self.add_lengths(&mut clues);
        }
        clues.sort_by_key(|clue| std::cmp::Reverse(clue.bits));
        clues
    }

    fn add_lengths(&self, clues: &mut Vec<Clue>) {
        for segment in Segment::MOVABLE {
            let indexes = self.expected.indexes(segment);
            let shift = i64::from(self.actual.lengths[segment])
                - i64::from(self.expected.module.lengths[segment]);
            let clue = |witness| Clue {
                from: indexes.start + 1,
                to: indexes.end - 1,
                shift,
                bits: 32,
                witness,
            };
            clues.push(clue(Witness::Length));
            // A buffer's size that is out by as much as the length says that the buffer is the cause.
            let agrees = |index: usize| {
                let (item, found) = (&self.expected.items[index], self.text.found[index].as_ref());
                item.is_instruction()
                    && found.and_then(|found| sic::error_in_number(item, &found.bytes()))
                        == Some(shift)
            };
            if shift != 0 && !self.target().is_mips() && indexes.clone().any(agrees) {
                clues.push(clue(Witness::Operand));
            }
        }
    }

    fn aim(&self, item: &Item, given: &[u8]) -> Option<Aim> {
        match (item.is_instruction(), self.target().is_mips()) {
            (true, true) => mips::aim(item, given, self.target().endian),
            (true, false) => sic::aim(self.expected, item, given),
            (false, false) if item.relocation == Some(Added::OwnAddress) => {
                let [wanted, held] =
                    [&item.bytes[..], given].map(|bytes| Endian::Big.read(bytes) as u32);
                let error = i64::from(held) - i64::from(wanted);
                let aim = Aim {
                    origin: None,
                    target: Segment::Text.at(wanted),
                    error,
                    bits: 24,
                };
                (held != 0 && !self.expected.lacks_block_origin(error)).then_some(aim)
            }
            (false, _) => None,
        }
    }
}
