//! The numbers in a student's output that depend on the location counter.

use std::ops::Range;

use foldhash::HashMap;

use super::{FaultyPass, StudentCounter, decimal_digits};
use crate::diff::answer::Answer;
use crate::diff::items::{ExpectedSection, Point};
use crate::diff::machine::FieldOrigin;
use crate::diff::read::records::WrittenSection;
use crate::isa::{Segment, sign_extend};
use crate::object::Referent;

/// A few wrong sizes move an address by less than this.
const NEAR: i64 = 32;

/// The student wrote `seen` for the address `to`, less any address `from`.
#[derive(Clone, Copy, Debug)]
pub struct Clue {
    pub to: Point,
    pub from: Option<Point>,
    pub seen: i64,
    /// How many bits of the number were written.
    pub bits: u32,
    /// It comes from an operand, where a wrong formula is as likely as a wrong counter.
    pub is_operand: bool,
}

impl Clue {
    pub fn address(to: Point, seen: impl Into<i64>) -> Clue {
        Clue {
            to,
            from: None,
            seen: seen.into(),
            bits: 32,
            is_operand: false,
        }
    }

    /// How far it is from the right number.
    pub fn error(&self, section: &ExpectedSection) -> i64 {
        let right = section.address(self.to) - self.from.map_or(0, |from| section.address(from));
        sign_extend((self.seen - right) as u32, self.bits).into()
    }

    /// A record may copy the operand of START. That says nothing about the size of START itself.
    fn or_copy_of_start(mut self, section: &ExpectedSection) -> Clue {
        let start = section.address(Point::at(0));
        let is_in_text = section.items[self.to.item].at.segment == Segment::Text;
        let (statement, has_start) = (Point::at(1), section.items[1].operation() == "START");
        if has_start && is_in_text && self.seen == start && section.address(self.to) == start {
            self.to = statement;
        }
        self
    }

    /// An address within a block says nothing about where the student puts that block.
    pub fn within_block(mut self, section: &ExpectedSection) -> Clue {
        let origin = section.items[self.to.item].block_origin;
        if origin != 0 && self.from.is_none() {
            self.from = Some(section.point_at(Segment::Text.at(origin)));
            self.seen -= i64::from(origin);
        }
        self
    }
}

/// The student has counted `error` bytes more for these items than a counter has.
#[derive(Clone)]
pub struct Shift {
    pub items: Range<usize>,
    pub error: i64,
    pub witness: Witness,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Witness {
    /// An address in a record's column or in a table.
    Stated,
    Operand,
    /// The gap between two neighbouring addresses. No earlier slip changes it.
    Gap,
}

impl Witness {
    /// The sum of two slips gives many addresses too, but none of the gaps between them.
    pub fn worth(self) -> usize {
        if self == Witness::Gap { 10 } else { 1 }
    }
}

/// What a counter leaves unexplained. The order of the shifts depends only on the clues.
pub fn shifts(section: &ExpectedSection, counter: &StudentCounter, clues: &[Clue]) -> Vec<Shift> {
    let starts = Segment::ALL.map(|segment| section.ends_of(segment).0.item);
    let (mut shifts, mut addresses) = (Vec::new(), Vec::new());
    // A listing's rows measure each size by themselves. Its operands may come from another counter.
    let stated = clues.iter().filter(|clue| !clue.is_operand).count();
    let is_mostly_stated = 2 * stated > section.loaded().count().max(clues.len());
    for clue in clues {
        let difference = clue.seen - counter.distance(clue.to, clue.from);
        let error = i64::from(sign_extend(difference as u32, clue.bits));
        let start = starts[section.items[clue.to.item].at.segment as usize];
        // No wrong size moves a point that the other pass has counted.
        let is_moved = |point: &Point| {
            counter
                .pass
                .is_none_or(|it| point.is_label == (it == FaultyPass::First))
        };
        let [from, to] =
            [clue.from, Some(clue.to)].map(|it| it.filter(is_moved).map_or(start, |it| it.item));
        if clue.from.is_none() && is_moved(&clue.to) && !(clue.is_operand && is_mostly_stated) {
            addresses.push((to, start, error));
        }
        shifts.push(Shift {
            items: from.min(to)..from.max(to),
            error: if from <= to { error } else { -error },
            witness: match clue.is_operand {
                true => Witness::Operand,
                false => Witness::Stated,
            },
        });
    }
    addresses.sort_by_key(|&(item, ..)| item);
    for pair in addresses.windows(2) {
        let [(from, start, before), (to, next_start, after)] = [pair[0], pair[1]];
        if from < to && start == next_start {
            shifts.push(Shift {
                items: from..to,
                error: after - before,
                witness: Witness::Gap,
            });
        }
    }
    shifts
}

/// The clues in the operands, and in the addresses of Text records or of a listing's rows.
pub fn clues_in_code(section: &ExpectedSection, answer: &Answer) -> Vec<Clue> {
    let mut clues = Vec::new();
    for stated in answer
        .stated
        .iter()
        .filter(|it| !answer.doubtful.contains(&it.point.item))
    {
        let found = answer.found[stated.point.item].as_ref();
        let mut clue = Clue::address(stated.point, stated.address);
        if found.is_some_and(|it| it.digits_to_end.is_some()) {
            clue = clue.or_copy_of_start(section);
        }
        clues.push(if answer.is_within_blocks {
            clue.within_block(section)
        } else {
            clue
        });
    }
    for index in section.loaded() {
        add_operand(section, answer, index, &mut clues);
    }
    clues
}

fn add_operand(section: &ExpectedSection, answer: &Answer, index: usize, clues: &mut Vec<Clue>) {
    let item = &section.items[index];
    let Some(found) = answer.found[index].as_ref().filter(|it| !it.is_assumed) else {
        return;
    };
    let Some(field) = section
        .rules()
        .address_field(item, &found.digits, section.target())
    else {
        return;
    };
    let is_own = section.resembles(item, &found.digits) && found.digits.len() == item.code.len();
    if answer.doubtful.contains(&index) && !is_own {
        return;
    }
    let is_wrong = found.digits != item.code;
    let offset = found.digits.len().div_ceil(2) as i64;
    let from = match (field.origin, section.base_of(item)) {
        _ if is_wrong && item.placeholder.is_some() && field.value == 0 => return,
        (FieldOrigin::Zero, _) => None,
        (FieldOrigin::NextInstruction, _) => Some(Point::inside(index, offset)),
        (FieldOrigin::Base, None) => return,
        (FieldOrigin::Base, base) => base,
    };
    let clue = |to, from| Clue {
        to,
        from,
        seen: field.value,
        bits: field.bits,
        is_operand: true,
    };
    if let Some(to) = item.operand.to {
        clues.push(clue(to, from.or(item.operand.from)));
    }
    // If an EQU is taken for an ordinary statement, its name gets an address near that of the EQU.
    if let Some(equate) = item.operand.equate.filter(|_| is_wrong) {
        let as_label = clue(Point::at(equate), from);
        clues.extend((as_label.error(section).abs() < NEAR).then_some(as_label));
    }
}

/// The clues in the Header, Define, Modification and End records.
pub fn clues_in_frame(section: &ExpectedSection, written: &WrittenSection) -> Vec<Clue> {
    let (expected, actual) = (&section.module, written.module);
    let mut clues = Vec::new();
    if written.header_line.is_some() {
        // A header may copy the operand of START, although the counter reads it as decimal.
        let first = written.records.first().map(|it| it.at.offset.into());
        if actual.start != expected.start
            || first.and_then(decimal_digits) != Some(actual.start.into())
        {
            clues.push(Clue::address(Point::at(0), actual.start));
        }
        for segment in Segment::MOVABLE {
            let (start, end) = section.ends_of(segment);
            let mut length = Clue::address(end.as_label(), actual.lengths[segment]);
            length.from = Some(start.as_label());
            clues.extend((expected.lengths[segment] > 0).then_some(length));
        }
    }
    if let (Some(wanted), Some(given)) = (expected.entry, actual.entry) {
        // A wrong entry point says little, as many assemblers do not use the operand of END.
        let mut entry = Clue::address(section.point_at(wanted).as_label(), given.offset);
        entry.is_operand = given != wanted;
        clues.push(entry.or_copy_of_start(section));
    }
    let given = HashMap::from_iter(actual.definitions.iter().map(|it| (&it.name, it.at)));
    for definition in expected.definitions.iter().filter(|it| it.is_address()) {
        if let Some(seen) = given.get(&definition.name) {
            clues.push(Clue::address(section.point_of(definition), seen.offset));
        }
    }
    let mut add = |at, seen: i64| clues.push(Clue::address(section.point_at(at), seen));
    // With as many M records as expected, each stands for the expected one in its place.
    if expected.modifications.len() == actual.modifications.len() {
        let [wanted, given] = [expected, actual].map(|module| {
            let mut sorted = Vec::from_iter(&module.modifications);
            sorted.sort_by_key(|modification| modification.at);
            // The records of one field are one clue.
            sorted.dedup_by_key(|modification| modification.at);
            sorted
        });
        for (wanted, given) in wanted.into_iter().zip(given) {
            if wanted.field != given.field {
                continue;
            }
            add(wanted.at, given.at.offset.into());
            if let (Referent::Segment(to), true) = (&wanted.referent, wanted.field.has_addend()) {
                add(to.at(wanted.addend as u32), given.addend.into());
            }
        }
    }
    clues
}
