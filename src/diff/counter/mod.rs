//! Stage 3: recovers the student's location counter.
//!
//! Every address in the student's output is a [`Clue`]. Where the right counter does not give a
//! clue's number, some statement before it has got a wrong size. The sizes are solved for, and are
//! not looked up in a list of mistakes. The [`Slip`] that gives the most clues is kept, and the
//! search goes on for another.

mod clues;
mod doubts;
mod search;
mod sizes;
mod slip;
mod walk;
mod whole;

pub use clues::{Clue, clues_in_code, clues_in_frame};
pub use search::recover;
pub use slip::{FaultyPass, Slip, SlipKind};

use std::ops::RangeInclusive;

use super::items::{Dependency, ExpectedSection, ItemRole, Point};
use super::machine::Addresses;
use crate::isa::Segment;

/// An assembler that gives START a size gives it that of a word.
const START_AS_WORD: i64 = 3;

/// The address that the student's assembler gave each item.
#[derive(Clone)]
pub struct StudentCounter {
    pub slips: Vec<Slip>,
    addresses: Vec<i64>,
    /// The value of each item's label.
    labels: Vec<i64>,
    /// For each item, how many bytes too many were counted.
    pub size_errors: Vec<i64>,
    pub gives_every_clue: bool,
    /// The same for the clues that are no operands.
    pub gives_every_address: bool,
    pub gives_every_operand: bool,
    /// The slips give the clues, but so would many others.
    pub is_a_guess: bool,
    /// A slip of one item may fit the clues as well at other items. For each such slip: its item,
    /// and the first and the last of all those items.
    rivals: Vec<(usize, RangeInclusive<usize>)>,
    /// The first item whose wrong size no later clue confirms.
    first_unconfirmed: Option<usize>,
    /// The pass that has the wrong sizes, unless both have.
    pub pass: Option<FaultyPass>,
    /// Addresses are written with their decimal digits.
    is_decimal: bool,
}

impl StudentCounter {
    /// Applies slips to the reference.
    pub fn with(section: &ExpectedSection, slips: Vec<Slip>) -> StudentCounter {
        let items = &section.items;
        let mut size_errors = vec![0; items.len()];
        for &(item, error) in slips.iter().flat_map(|slip| &slip.size_errors) {
            size_errors[item] += error;
        }
        let mut addresses = walk::with_slips(section, &slips, &size_errors);
        let mut labels = addresses.clone();
        let pass = faulty_pass(&slips);
        if let Some(pass) = pass {
            let right = walk::with_slips(section, &[], &vec![0; items.len()]);
            match pass {
                FaultyPass::First => addresses = right,
                FaultyPass::Second => labels = right,
            }
            walk::put_blocks_at_labels(section, &labels, &mut addresses);
        }
        let mut is_decimal = false;
        for slip in &slips {
            is_decimal |= matches!(slip.kind, SlipKind::Start { is_decimal, .. } if is_decimal);
            if slip.kind == SlipKind::LateLabels {
                for (index, item) in items.iter().enumerate() {
                    if item.role != ItemRole::Literal {
                        labels[index] += i64::from(item.size) + size_errors[index];
                    }
                }
            }
        }
        StudentCounter {
            slips,
            addresses,
            labels,
            pass,
            size_errors,
            gives_every_clue: false,
            gives_every_address: false,
            gives_every_operand: false,
            is_a_guess: false,
            rivals: Vec::new(),
            first_unconfirmed: None,
            is_decimal,
        }
    }

    pub fn puts_literals_last(&self) -> bool {
        self.slips
            .iter()
            .any(|it| it.kind == SlipKind::LiteralsLast)
    }

    /// The number that the student writes for the address of a point.
    pub fn address(&self, point: Point) -> i64 {
        self.distance(point, None)
    }

    /// The number that the student writes for `to`, less any `from`.
    pub fn distance(&self, to: Point, from: Option<Point>) -> i64 {
        let address = |point: Point| match point.is_label {
            true => self.labels[point.item] + point.offset,
            false => self.addresses[point.item] + point.offset,
        };
        let number = address(to) - from.map_or(0, address);
        match self.is_decimal {
            true => decimal_digits(number).unwrap_or(number),
            false => number,
        }
    }

    /// The items among which a wrong size lies, if the clues do not show that it is this item's.
    pub fn rivals_of(&self, item: usize) -> Option<&RangeInclusive<usize>> {
        let (_, items) = self.rivals.iter().find(|(own, _)| *own == item)?;
        Some(items)
    }

    /// Whether the clues confirm the slips before a point, and leave no doubt on which side of it
    /// each slip is.
    pub fn is_certain(&self, point: Point) -> bool {
        let mut stretches = self.rivals.iter().map(|(_, items)| items);
        !self.is_a_guess
            && self.first_unconfirmed.is_none_or(|item| point.item <= item)
            && stretches.all(|items| point.item <= *items.start() || point.item > *items.end())
    }

    /// Whether some clue after an item confirms the size that it is counted with.
    pub fn confirms_size_of(&self, item: usize) -> bool {
        self.first_unconfirmed.is_none_or(|first| item < first)
    }

    /// How far the block of a point is from its right place.
    pub fn block_shift(&self, section: &ExpectedSection, point: Point) -> i64 {
        match section.items[point.item].block_origin {
            0 => 0,
            origin => self.address(section.point_at(Segment::Text.at(origin))) - i64::from(origin),
        }
    }

    /// The values that an operand or a symbol may have. An assembler that gives EQU room usually
    /// takes its name for an ordinary label, so there may be a second.
    pub fn values(&self, meaning: Dependency) -> Vec<i64> {
        let mut values = Vec::from_iter(meaning.to.map(|to| self.distance(to, meaning.from)));
        if let Some(equate) = meaning.equate.filter(|&it| self.size_errors[it] != 0) {
            values.push(self.address(Point::at(equate)));
        }
        values
    }

    /// The addresses that the student's assembler had for encoding an item.
    pub fn addresses_for(&self, section: &ExpectedSection, index: usize) -> Addresses {
        let item = &section.items[index];
        Addresses {
            at: self.address(Point::at(index)),
            operand: item
                .operand
                .to
                .map(|to| self.distance(to, item.operand.from)),
            base: section.base_of(item).map(|base| self.address(base)),
            is_taken_for_label: false,
        }
    }
}

fn faulty_pass(slips: &[Slip]) -> Option<FaultyPass> {
    match slips.first()?.kind {
        SlipKind::OnlyIn(pass) => Some(pass),
        _ => None,
    }
}

/// The number whose hex digits are the decimal digits of another: 4096 gives 0x4096.
pub fn decimal_digits(number: i64) -> Option<i64> {
    i64::from_str_radix(&number.to_string(), 16).ok()
}
