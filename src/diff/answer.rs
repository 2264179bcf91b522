//! What the student has for each item of a section. Every reader ends in an [`Answer`].
//!
//! For an object program, this is the second half of stage 2: it takes the alignment off the tape,
//! applies the fix-up records, and looks for missing items among the extra digits.

use std::ops::Range;

use super::align::{Tape, align};
use super::items::{ExpectedSection, Item, ItemRole, Point};
use super::read::records::WrittenText;
use crate::isa::{Location, Segment};
use foldhash::{HashMap, HashSet};

#[derive(Default)]
pub struct Answer {
    /// By the index of the item.
    pub found: Vec<Option<Found>>,
    pub extras: Vec<Extra>,
    /// The addresses that the student gives outright: of Text records, or of a listing's rows.
    pub stated: Vec<StatedAddress>,
    /// Each pair of items that follow one another in one Text record.
    pub neighbours: Vec<(usize, usize)>,
}

/// Some digits of the student's.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub digits: String,
    /// Where they are loaded, or would be if their record had lost no digits.
    pub loaded: Location,
    pub line: usize,
    /// If the item is out of order: the item that it follows.
    pub moved_after: Option<usize>,
    /// The line of a fix-up record that has changed the digits.
    pub patched_on: Option<usize>,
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
        let found = section
            .items
            .iter()
            .map(|item| item.is_loaded().then(|| Found::right(item, 0)));
        Answer {
            found: found.collect(),
            ..Answer::default()
        }
    }

    pub fn from_records(section: &ExpectedSection, records: &[WrittenText]) -> Answer {
        let mut answer = Answer::empty(section);
        let orphans = lines_of_orphan_fixups(section, records);
        for segment in Segment::ALL {
            let own = records.iter().filter(|it| {
                it.at.segment == segment && !it.is_fixup && !orphans.contains(&it.line)
            });
            answer.read_segment(section, segment, own.collect());
        }
        answer.apply_fixups(section, records);
        answer.find_moved_items(section);
        answer
    }

    pub fn is_missing(&self, section: &ExpectedSection, index: usize) -> bool {
        section.items[index].is_loaded() && self.found[index].is_none()
    }

    /// An assembler writes its records in order of address, or in the order of the source. The
    /// cheaper of the two alignments counts.
    fn read_segment(
        &mut self,
        section: &ExpectedSection,
        segment: Segment,
        in_file_order: Vec<&WrittenText>,
    ) {
        let items = &section.items;
        let by_address: Vec<usize> = section
            .loaded()
            .filter(|&index| items[index].at.segment == segment)
            .collect();
        if in_file_order.is_empty() {
            return;
        }
        let attempt = |indexes: Vec<usize>, records: &[&'_ WrittenText]| {
            let items: Vec<&Item> = indexes.iter().map(|&index| &items[index]).collect();
            (align(&items, &Tape::new(records)), indexes)
        };
        let mut sorted = in_file_order.clone();
        sorted.sort_by_key(|record| record.at);
        let mut by_source = by_address.clone();
        by_source.sort_by_key(|&index| items[index].order);
        let has_two_orders =
            by_source != by_address || !in_file_order.is_sorted_by_key(|record| record.at);

        let (mut best, mut records) = (attempt(by_address, &sorted), &sorted);
        if has_two_orders
            && let other = attempt(by_source, &in_file_order)
            && other.0.cost < best.0.cost
        {
            (best, records) = (other, &in_file_order);
        }
        let (alignment, indexes) = best;
        let present = indexes
            .into_iter()
            .zip(alignment.ranges)
            .filter(|(_, range)| !range.is_empty());
        self.take_from(
            &Tape::new(records),
            section,
            section.ends_of(segment).0.item,
            present.collect(),
        );
    }

    fn take_from(
        &mut self,
        tape: &Tape,
        section: &ExpectedSection,
        start_item: usize,
        mut present: Vec<(usize, Range<usize>)>,
    ) {
        lengthen_constants(&mut present, tape, section);
        let (mut previous, mut reached) = (start_item, 0);
        for (index, range) in present {
            let (record_start, record) = tape.records[tape.record_at(range.start)];
            let follows_in_record = record_start < reached;
            // Digits that start a record belong with the item after them, not the one before.
            let extras_start = record_start.max(reached);
            self.add_extras(tape, previous, reached..extras_start);
            self.add_extras(
                tape,
                if follows_in_record {
                    previous
                } else {
                    index - 1
                },
                extras_start..range.start,
            );

            let mut found = found_at(tape, range.clone());
            if follows_in_record {
                self.neighbours.push((previous, index));
                if let Some(before) = &self.found[previous]
                    && !record.is_whole()
                    && before.line == found.line
                {
                    found.loaded = before
                        .loaded
                        .plus(section.items[previous].size as usize + (range.start - reached) / 2);
                }
            }
            // Each record that starts at this item, or inside it, states the item's address.
            let first = tape.record_at(range.start) + usize::from(follows_in_record);
            for &(start, record) in &tape.records[first..=tape.record_at(range.end - 1)] {
                if start <= range.start || range.len() == section.items[index].code.len() {
                    let offset = (start as i64 - range.start as i64) / 2;
                    self.stated.push(StatedAddress {
                        point: Point {
                            item: index,
                            offset,
                        },
                        address: record.at.offset.into(),
                        line: record.line,
                    });
                }
            }
            self.found[index] = Some(found);
            (previous, reached) = (index, range.end);
        }
        self.add_extras(tape, previous, reached..tape.digits.len());
    }

    /// Adds one extra for each record that the range reaches into.
    fn add_extras(&mut self, tape: &Tape, after: usize, mut range: Range<usize>) {
        while !range.is_empty() {
            let (start, record) = tape.records[tape.record_at(range.start)];
            let end = range.end.min(start + record.digits.len());
            self.extras.push(Extra {
                after,
                found: found_at(tape, range.start..end),
                is_fixup: false,
            });
            range.start = end;
        }
    }

    /// A fix-up must end where an item ends. One that does not is kept as an extra.
    fn apply_fixups(&mut self, section: &ExpectedSection, records: &[WrittenText]) {
        let mut places: Vec<(Location, usize)> = section
            .loaded()
            .filter_map(|index| Some((self.found[index].as_ref()?.loaded, index)))
            .collect();
        places.sort();
        let mut extra_places: Vec<(Location, usize)> = self
            .extras
            .iter()
            .map(|extra| (extra.found.loaded, extra.found.digits.len() / 2))
            .collect();
        extra_places.sort();
        for fixup in records.iter().filter(|record| record.is_fixup) {
            let holder = |places: &[(Location, usize)]| {
                let &(at, value) =
                    places[..places.partition_point(|&(at, _)| at <= fixup.at)].last()?;
                (at.segment == fixup.at.segment)
                    .then(|| ((fixup.at.offset - at.offset) as usize, value))
            };
            // An instruction that should not be there may have a fix-up too. That is no new fault.
            if holder(&extra_places).is_some_and(|(offset, size)| offset < size) {
                continue;
            }
            let (offset, index) = holder(&places).unwrap_or_default();
            let item = &section.items[index];
            let lengths = [fixup.declared, fixup.digits.len().div_ceil(2)];
            match &mut self.found[index] {
                Some(found)
                    if lengths.iter().any(|length| {
                        [item.code.len(), found.digits.len()].contains(&(2 * (offset + length)))
                    }) =>
                {
                    // If the item has lost a digit, no byte of it is where the fix-up expects it.
                    if found.digits.len() % 2 == 0 {
                        found.digits.truncate(2 * offset);
                        found.digits += &fixup.digits;
                        found.patched_on = Some(fixup.line);
                    }
                }
                _ => {
                    let found = Found {
                        digits: fixup.digits.clone(),
                        loaded: fixup.at,
                        line: fixup.line,
                        ..Found::default()
                    };
                    self.extras.push(Extra {
                        after: index,
                        found,
                        is_fixup: true,
                    });
                }
            }
        }
    }

    /// A missing item may be among the extra digits, as a literal in another pool is.
    fn find_moved_items(&mut self, section: &ExpectedSection) {
        const MOST_PAIRS: usize = 100_000;
        let missing: Vec<usize> = section
            .loaded()
            .filter(|&index| self.found[index].is_none())
            .collect();
        if missing.len() * self.extras.len() > MOST_PAIRS {
            return;
        }
        for index in missing {
            let item = &section.items[index];
            let position_in = |extra: &Extra| {
                let digits = &extra.found.digits;
                let has_same_opcode = item.role == ItemRole::Instruction
                    && digits.len() == item.code.len()
                    && digits[..3.min(digits.len())] == item.code[..3.min(digits.len())];
                let exact = digits.find(&item.code).filter(|position| {
                    position % 2 == 0
                        && (item.role == ItemRole::Literal || digits.len() == item.code.len())
                });
                exact.or(has_same_opcode.then_some(0))
            };
            let Some((which, position)) = self
                .extras
                .iter()
                .enumerate()
                .find_map(|(which, extra)| Some((which, position_in(extra)?)))
            else {
                continue;
            };
            let Extra {
                after,
                found,
                is_fixup,
            } = self.extras.remove(which);
            let part = |range: Range<usize>| Found {
                digits: found.digits[range.clone()].to_owned(),
                loaded: found.loaded.plus(range.start / 2),
                ..found.clone()
            };
            let end = position + item.code.len();
            self.found[index] = Some(Found {
                moved_after: Some(after),
                ..part(position..end)
            });
            let rest = [0..position, end..found.digits.len()]
                .into_iter()
                .filter(|range| !range.is_empty());
            self.extras.extend(rest.map(|range| Extra {
                after,
                found: part(range),
                is_fixup,
            }));
        }
    }
}

/// If a Text record is missing, its fix-ups overwrite nothing, and look like ordinary records. They
/// hold only the end of a forward reference, and no other record holds its start.
fn lines_of_orphan_fixups(section: &ExpectedSection, records: &[WrittenText]) -> HashSet<usize> {
    let waiting = section
        .items
        .iter()
        .filter(|item| item.placeholder.is_some());
    let sizes_by_end: HashMap<Location, usize> = waiting
        .map(|item| (item.at.plus(item.size as usize), item.size as usize))
        .collect();
    let ends: HashSet<Location> = records.iter().map(|it| it.at.plus(it.declared)).collect();
    let is_orphan = |record: &&WrittenText| {
        let size = sizes_by_end.get(&record.at.plus(record.declared));
        let is_end_of_item = size.is_some_and(|&size| record.declared < size);
        is_end_of_item && record.is_whole() && !ends.contains(&record.at)
    };
    records.iter().filter(is_orphan).map(|it| it.line).collect()
}

/// Extra digits straight after a wrong constant are taken to be the rest of that constant.
fn lengthen_constants(
    present: &mut [(usize, Range<usize>)],
    tape: &Tape,
    section: &ExpectedSection,
) {
    for position in 0..present.len() {
        let next_start = present
            .get(position + 1)
            .map_or(tape.digits.len(), |(_, next)| next.start);
        let (index, range) = &mut present[position];
        let item = &section.items[*index];
        let (start, record) = tape.records[tape.record_at(range.end - 1)];
        if item.role == ItemRole::Constant
            && item.placeholder.is_none()
            && tape.digits[range.clone()] != item.code
            && record.separators.is_empty()
        {
            range.end = next_start.min(start + record.digits.len());
        }
    }
}

fn found_at(tape: &Tape, range: Range<usize>) -> Found {
    let (start, record) = tape.records[tape.record_at(range.start)];
    Found {
        loaded: record.at.plus((range.start - start) / 2),
        digits: tape.digits[range].to_owned(),
        line: record.line,
        ..Found::default()
    }
}
