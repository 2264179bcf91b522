//! Compares each expected instruction and constant with what lies in its place.

use std::collections::BTreeSet;

use super::section::Pair;
use super::{mips, sic};
use crate::grade::finding::{Cause, Finding};
use crate::grade::reference::Item;
use crate::image::Image;
use crate::isa::{Location, PerSegment, Segment};
use crate::source::count;

impl Pair<'_> {
    /// Adds the wrong items to `explained`, and returns how many items can be recognised.
    pub(super) fn compare_bytes(&mut self, explained: &mut BTreeSet<Location>) -> usize {
        let mut recognised = 0;
        let mut accounted = PerSegment::<Image>::default();
        for item in &self.expected.items {
            let at = self.shifts.apply(item.at);
            let is_resized = explained.contains(&item.at);
            let room = self
                .shifts
                .apply(item.last().plus(1))
                .offset
                .wrapping_sub(at.offset) as usize;
            let given = self.actual_bytes(at, if is_resized { room } else { item.bytes.len() });
            accounted[at.segment].write(at.offset, &vec![0; given.len().max(item.bytes.len())]);
            let finding = if is_resized || given == item.bytes {
                None
            } else {
                self.diagnose(item, &given)
            };
            recognised +=
                usize::from(finding.is_none() || self.resembles(item, self.shifts.at(item.at)));
            if let Some(finding) = finding {
                self.report(
                    finding.between(
                        self.show(item, &item.bytes, item.at),
                        self.show(item, &given, at),
                    ),
                    item.at,
                );
                explained.insert(item.at);
            }
        }
        self.report_extra_bytes(&accounted);
        recognised
    }

    /// What is wrong with an item's bytes. Nothing, if they follow from a shift.
    fn diagnose(&self, item: &Item, given: &[u8]) -> Option<Finding> {
        if given.len() < item.bytes.len() {
            return Some(Finding {
                share: 1.0 / self.total_items as f64,
                ..Cause::MissingBytes.says("no Text record loads this")
            });
        }
        match (item.is_instruction, self.target().is_mips()) {
            (true, true) => mips::diagnose(self, item, given),
            (true, false) => sic::diagnose(self, item, given),
            (false, _) => self.diagnose_constant(item, given),
        }
    }

    fn diagnose_constant(&self, item: &Item, given: &[u8]) -> Option<Finding> {
        let [wanted, held] = [&item.bytes[..], given]
            .map(|bytes| (bytes.len() <= 4).then(|| self.target().endian.read(bytes) as u32));
        let wanted_if_address =
            wanted.map(|address| self.shifts.apply(Segment::Text.at(address)).offset);
        if item.bytes.len() >= 3 && held.is_some() && held == wanted_if_address {
            return None;
        }
        Some(match (wanted, held) {
            (_, Some(0)) if self.expected.fixups.contains(&item.last()) => missing_fixup(),
            (Some(wanted), Some(held)) if format!("{held:X}") == wanted.to_string() => {
                Cause::Constant
                    .says("a decimal number was copied as if it were hex")
                    .because(format!("decimal {wanted} is hex {wanted:X}"))
                    .keyed("decimal")
            }
            _ => Cause::Constant
                .says("this constant has other bytes")
                .keyed(item.at.offset),
        })
    }

    fn report_extra_bytes(&mut self, accounted: &PerSegment<Image>) {
        for segment in Segment::ALL {
            let extra: Vec<u32> = self.images[segment]
                .bytes()
                .map(|(offset, _)| offset)
                .filter(|&offset| accounted[segment].get(offset).is_none())
                .collect();
            for run in extra.chunk_by(|a, b| a + 1 == *b) {
                let finding = Cause::ExtraBytes.says(format!(
                    "{} loaded where the program has none",
                    count(run.len(), "byte")
                ));
                self.report(
                    finding.because(
                        "reserved space gets no object code; the next Text record starts after it",
                    ),
                    self.unshifted(segment.at(run[0])),
                );
            }
        }
    }
}

pub fn missing_fixup() -> Finding {
    Cause::MissingFixup.says("a forward reference still holds its placeholder")
}
