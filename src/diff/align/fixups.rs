//! The fix-up records of a one-pass assembler. They are kept off the tape, and are written over
//! their items once those have been found.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::diff::answer::{Answer, Extra, Found};
use crate::diff::items::{ExpectedSection, ItemRole};
use crate::diff::read::records::WrittenText;
use crate::isa::Location;

/// The fix-up records of a section, and its other Text records.
pub fn part_fixups<'a>(
    section: &ExpectedSection,
    records: &'a [WrittenText],
) -> (Vec<&'a WrittenText>, Vec<&'a WrittenText>) {
    let orphans = lines_of_orphan_fixups(section, records);
    let is_orphan = |record: &WrittenText| orphans.contains(&record.line);
    let is_surely_fixup = |it: &WrittenText| it.is_fixup || is_orphan(it) && is_right(section, it);
    let has_fixups = records.iter().any(is_surely_fixup);
    records
        .iter()
        .partition(|it| it.is_fixup || has_fixups && is_orphan(it))
}

/// An item, and how many bytes into it a fix-up starts.
#[derive(Clone, Copy, Default)]
struct Landing {
    item: usize,
    offset: usize,
}

impl Answer {
    /// A fix-up that does not land on the end of an item is kept as an extra.
    pub(super) fn apply_fixups(&mut self, section: &ExpectedSection, fixups: &[&WrittenText]) {
        let mut extra_sizes = BTreeMap::new();
        for extra in &self.extras {
            extra_sizes.insert(extra.found.loaded, extra.found.digits.len() / 2);
        }
        let landings = self.landings(section, fixups);
        let are_misplaced = are_misplaced(section, fixups, &landings);
        for (fixup, landing) in fixups.iter().zip(landings) {
            // An instruction that should not be there may have a fix-up too. That is no new fault.
            let on_extra = last_before(&extra_sizes, fixup.at);
            if !is_right(section, fixup) && on_extra.is_some_and(|(offset, size)| offset < size) {
                continue;
            }
            let target = self.found[landing.item].as_ref();
            let is_early =
                target.is_some_and(|it| it.line > fixup.line) && is_right(section, fixup);
            let is_applied = !is_early && !are_misplaced && self.patch(section, fixup, landing);
            // An orphan whose instruction is missing is no new fault either.
            if is_applied || !fixup.is_fixup && !is_early {
                continue;
            }
            let found = Found {
                digits: fixup.digits.clone(),
                loaded: fixup.at,
                line: fixup.line,
                digits_to_end: Some(fixup.digits.len()),
                ..Found::default()
            };
            self.extras.push(Extra {
                after: landing.item,
                found,
                is_fixup: true,
            });
        }
    }

    /// Where each fix-up lands. If all have the right addresses and digits, they are right, even
    /// if their instructions are loaded somewhere else.
    fn landings(&self, section: &ExpectedSection, fixups: &[&WrittenText]) -> Vec<Landing> {
        let are_right = fixups.iter().all(|fixup| is_right(section, fixup));
        let mut items = BTreeMap::new();
        for index in section.loaded() {
            match &self.found[index] {
                _ if are_right => items.insert(section.items[index].at, index),
                Some(found) => items.insert(found.loaded, index),
                None => None,
            };
        }
        let mut landings = Vec::new();
        for fixup in fixups {
            let (offset, item) = last_before(&items, fixup.at).unwrap_or_default();
            landings.push(Landing { item, offset });
        }
        landings
    }

    /// Writes a fix-up over an item. Returns whether it fits there.
    fn patch(&mut self, section: &ExpectedSection, fixup: &WrittenText, at: Landing) -> bool {
        let (item, Some(found)) = (&section.items[at.item], &mut self.found[at.item]) else {
            return false;
        };
        // Other code in the same place is a record with a wrong address.
        let (rules, target) = (section.rules(), section.target());
        let is_other_code = match item.role {
            ItemRole::Instruction => {
                at.offset == 0 && !rules.is_same_operation(&item.code, &fixup.digits, target)
            }
            _ => item.placeholder.is_none(),
        };
        let ends = [fixup.declared, fixup.digits.len().div_ceil(2)].map(|it| 2 * (at.offset + it));
        if is_other_code || !ends.contains(&item.code.len()) && !ends.contains(&found.digits.len())
        {
            return false;
        }
        // If the item has lost a digit, no byte of it is where the fix-up expects it.
        if found.digits.len() % 2 == 0 {
            found.digits.truncate(2 * at.offset);
            found.digits += &fixup.digits;
            (found.patched_on, found.digits_to_end) = (Some(fixup.line), None);
        }
        true
    }
}

/// How far an address is from the last place before it, and what is there.
fn last_before(places: &BTreeMap<Location, usize>, at: Location) -> Option<(usize, usize)> {
    let (place, &value) = places.range(at.segment.at(0)..=at).next_back()?;
    Some(((at.offset - place.offset) as usize, value))
}

/// Whether every fix-up has digits that some field waits for, but none lands on such a field.
fn are_misplaced(section: &ExpectedSection, fixups: &[&WrittenText], landings: &[Landing]) -> bool {
    let mut endings = HashSet::default();
    for item in section.items.iter().filter(|it| it.placeholder.is_some()) {
        endings.extend((0..item.code.len()).map(|start| &item.code[start..]));
    }
    let mut misses = 0;
    for (fixup, landing) in fixups.iter().zip(landings) {
        let item = &section.items[landing.item];
        if !endings.contains(&*fixup.digits) {
            return false;
        }
        misses += usize::from(item.placeholder.is_none() || !item.code.ends_with(&fixup.digits));
    }
    misses == fixups.len()
}

/// Whether a record has the last bytes of an item, at their right address.
fn is_right(section: &ExpectedSection, record: &WrittenText) -> bool {
    let item = &section.items[section.point_at(record.at).item];
    let end = record.at.plus(record.digits.len() / 2);
    record.digits.len() >= 4
        && item.code.ends_with(&record.digits)
        && end == item.at.plus(item.size as usize)
}

/// If a Text record is missing, its fix-ups overwrite nothing, and look like ordinary records. They
/// hold only the end of a forward reference, and no other record holds its start.
fn lines_of_orphan_fixups(section: &ExpectedSection, records: &[WrittenText]) -> HashSet<usize> {
    let mut sizes_by_end = HashMap::default();
    for item in section.items.iter().filter(|it| it.placeholder.is_some()) {
        sizes_by_end.insert(item.at.plus(item.size as usize), item.size as usize);
    }
    let ends = HashSet::from_iter(records.iter().map(|it| it.at.plus(it.declared)));
    let mut lines = HashSet::default();
    for record in records
        .iter()
        .filter(|it| it.is_whole() && !ends.contains(&it.at))
    {
        let size = sizes_by_end.get(&record.at.plus(record.declared));
        if size.is_some_and(|&size| record.declared < size) {
            lines.insert(record.line);
        }
    }
    lines
}
