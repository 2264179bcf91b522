//! Takes the items off the tape, and looks for missing items among the extra digits.

use std::ops::Range;

use super::align;
use super::fixups::part_fixups;
use super::search::MARGIN;
use super::tape::Tape;
use crate::diff::answer::{Answer, Extra, Found, MOST_EXTRAS_TRIED, StatedAddress};
use crate::diff::items::{ExpectedSection, Item, ItemRole, Point};
use crate::diff::read::records::{WrittenSection, WrittenText};
use crate::isa::Segment;

impl Answer {
    pub fn from_records(section: &ExpectedSection, written: &WrittenSection) -> Answer {
        let mut answer = Answer::empty(section);
        let (fixups, others) = part_fixups(section, &written.records);
        answer.has_fixups = !fixups.is_empty();
        for record in written.records.iter().filter(|it| !it.is_whole()) {
            answer.uneven_lines.insert(record.line);
        }
        for segment in Segment::ALL {
            let own = Vec::from_iter(others.iter().copied().filter(|it| it.at.segment == segment));
            answer.read_segment(section, written, segment, own);
        }
        answer.apply_fixups(section, &fixups);
        answer.find_moved_items(section);
        answer.doubt_garbled_records(section, written);
        answer.doubt_unclear_stretches(section);
        for index in section.loaded().filter(|&it| answer.found[it].is_some()) {
            if !answer.doubtful.contains(&index) {
                answer.last_order = answer.last_order.max(section.items[index].order);
            }
        }
        answer
    }

    /// An assembler writes its records in order of address, or in the order of the source. The
    /// cheapest alignment counts.
    fn read_segment(
        &mut self,
        section: &ExpectedSection,
        written: &WrittenSection,
        segment: Segment,
        in_file_order: Vec<&WrittenText>,
    ) {
        let items = &section.items;
        if in_file_order.is_empty() {
            return;
        }
        let attempt = |indexes: &[usize], records: &[&WrittenText]| {
            let items = Vec::from_iter(indexes.iter().map(|&index| &items[index]));
            align(&items, &Tape::new(records, written, section))
        };
        let mut indexes = Vec::from_iter(
            section
                .loaded()
                .filter(|&it| items[it].at.segment == segment),
        );
        let mut records = in_file_order.clone();
        records.sort_by_key(|record| record.at);
        let mut alignment = attempt(&indexes, &records);
        let mut by_source = indexes.clone();
        by_source.sort_by_key(|&index| items[index].order);
        // The pool at END may follow the last program block, and LTORG may be ignored.
        let last = section
            .loaded()
            .filter(|&it| items[it].role != ItemRole::Literal);
        let last_order = last.map(|it| items[it].order).max().unwrap_or(0);
        let mut with_pool_last = indexes.clone();
        with_pool_last.sort_by_key(|&index| items[index].order > last_order);
        let mut with_literals_last = by_source.clone();
        with_literals_last.sort_by_key(|&index| items[index].role == ItemRole::Literal);
        let first = (indexes.clone(), records.clone());
        for other in [
            (by_source, in_file_order.clone()),
            (with_pool_last, records.clone()),
            (with_literals_last, in_file_order),
        ] {
            let lines = |records: &[&WrittenText]| Vec::from_iter(records.iter().map(|it| it.line));
            if other.0 != first.0 || lines(&other.1) != lines(&first.1) {
                let other_alignment = attempt(&other.0, &other.1);
                if other_alignment.cost + MARGIN < alignment.cost {
                    (alignment, (indexes, records)) = (other_alignment, other);
                }
            }
        }
        let tape = Tape::new(&records, written, section);
        let mut present = Vec::new();
        for (index, chosen) in indexes.into_iter().zip(alignment.chosen) {
            let (item, range) = (&items[index], chosen.range);
            // A wrong item that lies in two records is likely to be two things.
            let is_split = tape.spans_a_break(&range) && tape.digits[range.clone()] != item.code;
            // A word that the assembler has printed among the records is no instruction.
            let mut opcode = tape.digits[range.clone()].chars().take(2);
            let is_word = item.role == ItemRole::Instruction
                && opcode.any(|c| c.is_alphabetic() && !c.is_ascii_hexdigit());
            if chosen.has_rival || is_split || is_word {
                self.doubtful.insert(index);
            }
            if !chosen.is_habit && !tape.shows_length(item, &range) {
                self.loose.insert(index);
            }
            present.push((index, range));
        }
        self.part_literals(section, &tape, &mut present);
        present.retain(|(_, range)| !range.is_empty());
        let start_item = section.ends_of(segment).0.item;
        self.take_from(&tape, section, start_item, present);
    }

    /// A pool may be in another order, or have a literal twice. So a literal does not keep digits
    /// that are the code of a literal too. They become extra digits.
    fn part_literals(
        &mut self,
        section: &ExpectedSection,
        tape: &Tape,
        present: &mut [(usize, Range<usize>)],
    ) {
        let is_literal = |item: &&Item| item.role == ItemRole::Literal;
        let literals = Vec::from_iter(section.items.iter().filter(is_literal));
        for (index, range) in present {
            let (item, digits) = (&section.items[*index], &tape.digits[range.clone()]);
            if !is_literal(&item) {
                continue;
            }
            let others = digits.replacen(&item.code, "", 1);
            let mut tried = literals.iter().take(MOST_EXTRAS_TRIED);
            if tried.any(|it| others.starts_with(&it.code)) {
                *range = match position_in(digits, item) {
                    Some(at) => range.start + at..range.start + at + item.code.len(),
                    None => 0..0,
                };
                self.doubtful.remove(index);
            }
        }
    }

    fn take_from(
        &mut self,
        tape: &Tape,
        section: &ExpectedSection,
        start_item: usize,
        present: Vec<(usize, Range<usize>)>,
    ) {
        let (mut previous, mut reached) = (start_item, 0);
        for (index, range) in present {
            let (record_start, record) = tape.records[tape.record_at(range.start)];
            let follows_in_record = record_start < reached;
            // Digits that start a record belong with the item after them, not the one before.
            let extras_start = record_start.max(reached);
            self.add_extras(tape, previous, reached..extras_start);
            let after = if follows_in_record {
                previous
            } else {
                index - 1
            };
            self.add_extras(tape, after, extras_start..range.start);

            let mut found = found_at(tape, range.clone());
            if follows_in_record {
                self.neighbours.push((previous, index));
                if let Some(before) = &self.found[previous]
                    && !record.is_whole()
                    && before.line == found.line
                {
                    let size = section.items[previous].size as usize;
                    found.loaded = before.loaded.plus(size + (range.start - reached) / 2);
                }
            }
            // Each record that starts at this item, or inside it, states the item's address.
            let first = tape.record_at(range.start) + usize::from(follows_in_record);
            for &(start, record) in &tape.records[first..=tape.record_at(range.end - 1)] {
                if start <= range.start || range.len() == section.items[index].code.len() {
                    let offset = (start as i64 - range.start as i64) / 2;
                    // The record may start with a statement that was counted, but got no code.
                    let is_first = |it: &Item| it.at == record.at && !it.code.is_empty();
                    let mut skipped = (previous + 1..index)
                        .rev()
                        .take_while(|&it| offset == 0 && section.items[it].role != ItemRole::Space);
                    let item = skipped
                        .find(|&it| is_first(&section.items[it]))
                        .unwrap_or(index);
                    self.stated.push(StatedAddress {
                        point: Point::inside(item, offset),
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

    /// A missing item may be among the extra digits, as a literal in another pool is.
    fn find_moved_items(&mut self, section: &ExpectedSection) {
        for index in section.loaded() {
            if self.found[index].is_some() || self.extras.len() > MOST_EXTRAS_TRIED {
                continue;
            }
            let item = &section.items[index];
            let mut extras = self.extras.iter().enumerate();
            let found =
                extras.find_map(|(which, it)| Some((which, position_in(&it.found.digits, item)?)));
            let Some((which, start)) = found else {
                continue;
            };
            let extra = self.extras.remove(which);
            let part = |range: Range<usize>| Found {
                digits: extra.found.digits[range.clone()].to_owned(),
                loaded: extra.found.loaded.plus(range.start / 2),
                digits_to_end: extra.found.digits_to_end.map(|all| all - range.start),
                moved_after: Some(extra.after),
                ..extra.found
            };
            let end = start + item.code.len();
            let mut own = part(start..end);
            own.moved_after.take_if(|_| own.loaded == item.at);
            self.found[index] = Some(own);
            for rest in [0..start, end..extra.found.digits.len()] {
                let found = part(rest);
                self.extras
                    .extend((!found.digits.is_empty()).then_some(Extra { found, ..extra }));
            }
        }
    }
}

/// Where an item starts in some extra digits. Only a literal may be one of several things there.
fn position_in(digits: &str, item: &Item) -> Option<usize> {
    if item.role == ItemRole::Literal {
        return digits.find(&item.code).filter(|start| start % 2 == 0);
    }
    (digits == item.code).then_some(0)
}

fn found_at(tape: &Tape, range: Range<usize>) -> Found {
    let (start, record) = tape.records[tape.record_at(range.start)];
    Found {
        loaded: record.at.plus((range.start - start) / 2),
        digits_to_end: Some(start + record.digits.len() - range.start),
        digits: tape.digits[range].to_owned(),
        line: record.line,
        ..Found::default()
    }
}
