//! The numbers in a student's output that depend on the location counter.

use crate::diff::answer::Answer;
use crate::diff::items::{ExpectedSection, Point};
use crate::diff::machine::FieldOrigin;
use crate::diff::read::records::WrittenSection;
use crate::isa::Segment;
use crate::object::{Modification, Referent};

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
}

/// The clues in the operands, and in the addresses of Text records or of a listing's rows.
pub fn clues_in_code(section: &ExpectedSection, answer: &Answer) -> Vec<Clue> {
    let stated = answer
        .stated
        .iter()
        .map(|stated| Clue::address(stated.point, stated.address));
    let in_operand = |index: usize| {
        let (item, found) = (&section.items[index], answer.found.get(index)?.as_ref()?);
        let field = section
            .rules()
            .address_field(item, &found.digits, section.target())?;
        if item.placeholder.is_some() && field.value == 0 && item.code != found.digits {
            return None;
        }
        let from = match field.origin {
            FieldOrigin::Zero => item.operand.from,
            FieldOrigin::NextInstruction => Some(Point {
                item: index,
                offset: found.digits.len().div_ceil(2) as i64,
            }),
            FieldOrigin::Base => Some(item.base?),
        };
        Some(Clue {
            to: item.operand.to?,
            from,
            seen: field.value,
            bits: field.bits,
            is_operand: true,
        })
    };
    stated
        .chain(section.loaded().filter_map(in_operand))
        .collect()
}

/// The clues in the Header, Define, Modification and End records.
pub fn clues_in_frame(section: &ExpectedSection, written: &WrittenSection) -> Vec<Clue> {
    let (expected, actual) = (&section.module, written.module);
    let mut clues = Vec::new();
    if written.header_line.is_some() {
        clues.push(Clue::address(
            section.ends_of(Segment::Text).0,
            actual.start,
        ));
        for segment in Segment::MOVABLE
            .into_iter()
            .filter(|&it| expected.lengths[it] > 0)
        {
            let (start, end) = section.ends_of(segment);
            clues.push(Clue {
                from: Some(start),
                ..Clue::address(end, actual.lengths[segment])
            });
        }
    }
    if let (Some(wanted), Some(given)) = (expected.entry, actual.entry) {
        clues.push(Clue::address(section.point_at(wanted), given.offset));
    }
    let given: foldhash::HashMap<&str, u32> = actual
        .definitions
        .iter()
        .map(|it| (&*it.name, it.at.offset))
        .collect();
    for definition in expected.definitions.iter().filter(|it| it.is_address()) {
        let seen = given.get(&*definition.name);
        clues.extend(seen.map(|&seen| Clue::address(section.point_at(definition.at), seen)));
    }
    // With as many M records as expected, each stands for the expected one in its place.
    if expected.modifications.len() == actual.modifications.len() {
        let [wanted, given] = [expected, actual].map(|module| {
            let mut sorted: Vec<&Modification> = module.modifications.iter().collect();
            sorted.sort_by_key(|modification| modification.at);
            sorted
        });
        for (wanted, given) in wanted
            .into_iter()
            .zip(given)
            .filter(|(wanted, given)| wanted.field == given.field)
        {
            clues.push(Clue::address(section.point_at(wanted.at), given.at.offset));
            if let Referent::Segment(segment) = wanted.referent
                && wanted.field.has_addend()
            {
                clues.push(Clue::address(
                    section.point_at(segment.at(wanted.addend as u32)),
                    given.addend,
                ));
            }
        }
    }
    clues
}
