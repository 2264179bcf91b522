//! Lines up two programs of which one has an item, or a stretch of reserved space, of another size.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::section::Pair;
use super::{mips, sic};
use crate::grade::finding::{Cause, Finding};
use crate::grade::reference::Item;
use crate::isa::{Location, Segment};
use crate::source::count;

/// How many items are looked at to tell a shift from a few wrong bytes.
const WINDOW: usize = 8;
const LARGEST_SLIP: i64 = 12;

const RESERVING: &str = "a count is decimal, and RESW reserves three bytes for each word";
/// The key of the finding that also explains a wrong length in the header.
pub const LAST_SPACE: &str = "last space";

/// For each expected address, how far on its partner in the actual program is.
#[derive(Default)]
pub struct Shifts {
    from: BTreeMap<Location, i64>,
    /// Reserved space that has another size, and by how much. No bytes show where within it.
    resized: Vec<(RangeInclusive<Location>, i64)>,
}

impl Shifts {
    pub fn set(&mut self, from: Location, shift: i64) {
        self.from.insert(from, shift);
    }

    pub fn at(&self, at: Location) -> i64 {
        self.from
            .range(..=at)
            .next_back()
            .filter(|(from, _)| from.segment == at.segment)
            .map_or(0, |(_, &shift)| shift)
    }

    pub fn apply(&self, at: Location) -> Location {
        shifted(at, self.at(at))
    }

    pub fn is_empty(&self) -> bool {
        self.from.values().all(|&shift| shift == 0)
    }

    /// Whether an address is out by no more than the resized space around it accounts for.
    pub fn excuses(&self, at: Location, error: i64) -> bool {
        self.resized
            .iter()
            .any(|(space, slip)| space.contains(&at) && is_part_of(error, *slip))
    }
}

fn is_part_of(error: i64, slip: i64) -> bool {
    (slip.min(0)..=slip.max(0)).contains(&error)
}

pub fn shifted(at: Location, shift: i64) -> Location {
    at.segment.at(at.offset.wrapping_add(shift as u32))
}

impl Pair<'_> {
    /// Whether the actual program has this item at this shift, apart from any address in it.
    pub(super) fn resembles(&self, item: &Item, shift: i64) -> bool {
        let given = self.actual_bytes(shifted(item.at, shift), item.bytes.len());
        match item.is_instruction {
            _ if given.len() < item.bytes.len() => false,
            false => given == item.bytes,
            true if self.target().is_mips() => mips::resembles(&item.bytes, &given, self.target()),
            true => sic::resembles(&item.bytes, &given),
        }
    }

    fn likeness(&self, items: &[Item], shift: i64) -> usize {
        items
            .iter()
            .take(WINDOW)
            .filter(|item| self.resembles(item, shift))
            .count()
    }

    /// Fills in the shifts, with a finding for each. Returns the items that those findings explain.
    pub(super) fn align(&mut self) -> Vec<Location> {
        let expected = self.expected;
        let mut explained = Vec::new();
        let run_starts = Segment::ALL.map(|segment| {
            self.images[segment]
                .runs()
                .into_iter()
                .map(|(start, _)| start)
                .collect::<Vec<_>>()
        });
        for items in expected.items.chunk_by(|a, b| a.at.segment == b.at.segment) {
            for (index, item) in items.iter().enumerate() {
                let shift = self.shifts.at(item.at);
                let previous = index.checked_sub(1).map(|index| &items[index]);
                if self.resembles(item, shift) {
                    continue;
                }
                let end_of_previous = previous.map_or(
                    item.at
                        .segment
                        .at(expected.module.extent(item.at.segment).start),
                    |previous| previous.last().plus(1),
                );
                let starts = &run_starts[item.at.segment as usize];
                let next_run = starts.get(
                    starts.partition_point(|&start| start < shifted(end_of_previous, shift).offset),
                );
                let after_gap = next_run
                    .filter(|_| end_of_previous != item.at)
                    .map(|&start| i64::from(start) - i64::from(item.at.offset));
                // Either this item has moved, or it has changed size and those after it have moved.
                let moved = self
                    .better_shift(&items[index..], shift, after_gap)
                    .filter(|&new| self.resembles(item, new));
                let resized = self
                    .better_shift(&items[index + 1..], shift, None)
                    .filter(|_| moved.is_none() || self.is_same_operation(item, shift));
                let (from, new, culprit) = match (resized, moved) {
                    (Some(new), _) => (item.last().plus(1), new, Some(item)),
                    (None, Some(new)) => (
                        item.at,
                        new,
                        previous.filter(|_| end_of_previous == item.at),
                    ),
                    (None, None) => continue,
                };
                let finding = self.blame(culprit, end_of_previous, item, shift, new - shift);
                self.report(finding, culprit.unwrap_or(item).at);
                explained.extend(culprit.map(|item| item.at));
                self.shifts.set(from, new);
                self.shifts.resized.extend(
                    culprit
                        .is_none()
                        .then_some((end_of_previous..=item.at, new - shift)),
                );
            }
        }
        explained
    }

    /// The finding for an address in the space at the section's end, if the header shows that
    /// space to have another size.
    pub(super) fn blame_last_space(&self, at: Location, error: i64) -> Option<Finding> {
        let module = &self.expected.module;
        let last = self.expected.items.last()?;
        let end = self
            .shifts
            .apply(at.segment.at(module.extent(at.segment).end));
        let slip = i64::from(self.actual.extent(at.segment).end) - i64::from(end.offset);
        let finding = Cause::ReservedSize
            .says("the space at the end has another size, which shifts the labels in it");
        (at > last.last() && is_part_of(error, slip))
            .then(|| finding.because(RESERVING).keyed(LAST_SPACE))
    }

    fn is_same_operation(&self, item: &Item, shift: i64) -> bool {
        item.is_instruction
            && !self.target().is_mips()
            && self
                .actual_bytes(shifted(item.at, shift), 1)
                .first()
                .is_some_and(|byte| byte >> 2 == item.bytes[0] >> 2)
    }

    /// A shift at which the coming items are clearly more like themselves than at the present one.
    fn better_shift(&self, items: &[Item], present: i64, after_gap: Option<i64>) -> Option<i64> {
        let seen = items.len().min(WINDOW);
        let now = self.likeness(items, present);
        if 2 * now > seen {
            return None;
        }
        let slips = (1..=LARGEST_SLIP).flat_map(|slip| [present - slip, present + slip]);
        let scored = after_gap
            .into_iter()
            .chain(slips)
            .map(|shift| (self.likeness(items, shift), shift));
        let (best, shift) =
            scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        (best > now && 4 * best >= 3 * seen).then_some(shift)
    }

    fn blame(
        &self,
        culprit: Option<&Item>,
        gap_start: Location,
        item: &Item,
        shift: i64,
        slip: i64,
    ) -> Finding {
        let amount = format!(
            "{} too {}",
            count(slip.unsigned_abs() as usize, "byte"),
            if slip > 0 { "many" } else { "few" }
        );
        let Some(culprit) = culprit else {
            let size = i64::from(item.at.offset - gap_start.offset);
            let finding = Cause::ReservedSize.says(format!(
                "the space before this has {amount}, which shifts all that follows"
            ));
            return finding
                .between(format!("{size} bytes"), format!("{} bytes", size + slip))
                .because(RESERVING)
                .keyed(item.at.offset);
        };
        let given = self.actual_bytes(
            shifted(culprit.at, shift),
            culprit.bytes.len().saturating_add_signed(slip as isize),
        );
        let finding = Cause::InstructionSize.says(format!(
            "this takes {amount}, which shifts all that follows"
        ));
        let finding = finding.between(
            self.show(culprit, &culprit.bytes, culprit.at),
            self.show(culprit, &given, shifted(culprit.at, shift)),
        );
        finding
            .because(format!("it takes {}", count(culprit.bytes.len(), "byte")))
            .keyed(format!("{} {slip}", culprit.bytes.len()))
    }
}
