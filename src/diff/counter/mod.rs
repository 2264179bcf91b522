//! Stage 3: works out what the student's location counter did.
//!
//! Every address in the student's output is a [`Clue`]. If the right counter does not reproduce
//! the clues, a [`Slip`] is tried, such as "RESW counts one byte for each word". The slip that
//! reproduces the most is kept, and the search goes on for another.

mod clues;
mod slips;

pub use clues::{Clue, clues_in_code, clues_in_frame};
pub use slips::{SizeRule, Slip, SlipKind};

use super::answer::Answer;
use super::items::{Dependency, ExpectedSection, Item, Point};
use super::machine::Addresses;
use crate::isa::{Segment, sign_extend};

const MAX_SLIPS: usize = 8;
/// Pairs of slips are tried only in a program of at most this many items.
const LONGEST_FOR_PAIRS: usize = 1000;

/// The address that the student's assembler gave each item.
pub struct StudentCounter {
    pub slips: Vec<Slip>,
    addresses: Vec<i64>,
    /// For each item, how many bytes too many were counted.
    pub size_errors: Vec<i64>,
    /// Addresses are written with their decimal digits.
    is_decimal: bool,
}

/// How much a slip must reproduce before it is believed.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    /// In an object program, one wrong number is more likely a fault of its own.
    TwoClues,
    /// A listing or a table states the counter itself.
    OneClue,
}

impl StudentCounter {
    pub fn with(section: &ExpectedSection, slips: Vec<Slip>) -> StudentCounter {
        let mut counter = StudentCounter::of(section, slips.iter());
        counter.slips = slips;
        counter
    }

    /// Applies slips to the reference.
    fn of<'a>(
        section: &ExpectedSection,
        slips: impl Iterator<Item = &'a Slip> + Clone,
    ) -> StudentCounter {
        let items = &section.items;
        let mut size_errors = vec![0; items.len()];
        for &(item, error) in slips.clone().flat_map(|slip| &slip.size_errors) {
            size_errors[item] += error;
        }
        let mut addresses = Vec::with_capacity(items.len());
        let (mut shift, mut end) = (0, 0);
        for (index, item) in items.iter().enumerate() {
            if index > 0 && items[index - 1].at.segment != item.at.segment {
                shift = 0;
            }
            if shift != 0 && item.size > 0 {
                shift = shift_after_padding(section, item, end, shift);
            }
            if item.size > 0 {
                end = item.at.offset + item.size;
            }
            addresses.push(i64::from(item.at.offset) + shift);
            shift += size_errors[index];
        }
        let mut counter = StudentCounter {
            slips: Vec::new(),
            addresses,
            size_errors,
            is_decimal: false,
        };
        let text = ..=section.ends_of(Segment::Text).1.item;
        // The start moves everything, so it comes after the blocks are placed.
        for slip in slips.clone() {
            match slip.kind {
                SlipKind::BlocksInSourceOrder => counter.count_in_source_order(section),
                SlipKind::BlocksFromZero => {
                    for (address, item) in counter.addresses.iter_mut().zip(&items[..text.end]) {
                        *address -= i64::from(item.block_origin);
                    }
                }
                _ => {}
            }
        }
        for slip in slips.clone() {
            if let SlipKind::Start { start, is_decimal } = slip.kind {
                let shift = start - i64::from(section.module.start);
                counter.addresses[text]
                    .iter_mut()
                    .for_each(|address| *address += shift);
                counter.is_decimal = is_decimal;
            }
        }
        for &(item, address) in slips.flat_map(|slip| &slip.moved) {
            counter.addresses[item] = address;
        }
        counter
    }

    /// One counter for the whole source, as if USE did nothing.
    fn count_in_source_order(&mut self, section: &ExpectedSection) {
        let mut indexes: Vec<usize> = (0..=section.ends_of(Segment::Text).1.item).collect();
        indexes.sort_by_key(|&index| section.items[index].order);
        let mut next = i64::from(section.module.start);
        for index in indexes {
            self.addresses[index] = next;
            next += i64::from(section.items[index].size) + self.size_errors[index];
        }
    }

    /// The number that the student writes for the address of a point.
    pub fn address(&self, point: Point) -> i64 {
        self.distance(point, None)
    }

    /// The number that the student writes for `to`, less any `from`.
    pub fn distance(&self, to: Point, from: Option<Point>) -> i64 {
        let address = |point: Point| self.addresses[point.item] + point.offset;
        let number = address(to) - from.map_or(0, address);
        if self.is_decimal {
            decimal_digits(number).unwrap_or(number)
        } else {
            number
        }
    }

    /// The values that an operand or a symbol may have. An assembler that gives EQU room usually
    /// takes its name for an ordinary label, so there may be a second.
    pub fn values(&self, meaning: Dependency) -> impl Iterator<Item = i64> {
        let as_label = meaning
            .equate
            .filter(|&equate| self.size_errors[equate] != 0);
        let as_defined = meaning.to.map(|to| self.distance(to, meaning.from));
        as_defined
            .into_iter()
            .chain(as_label.map(|equate| self.address(Point::at(equate))))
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
            base: item.base.map(|base| self.address(base)),
        }
    }

    /// How much larger a clue's number is than this counter makes it.
    fn error(&self, clue: &Clue) -> i64 {
        let difference = clue.seen - self.distance(clue.to, clue.from);
        sign_extend(difference as u32, clue.bits).into()
    }
}

/// An item that is aligned gets other padding when the code before it, up to `end`, has shifted.
fn shift_after_padding(section: &ExpectedSection, item: &Item, end: u32, shift: i64) -> i64 {
    let alignment = section.rules().alignment(item);
    match u64::try_from(i64::from(end) + shift) {
        Ok(shifted) if end.next_multiple_of(alignment) == item.at.offset => {
            shifted.next_multiple_of(alignment.into()) as i64 - i64::from(item.at.offset)
        }
        _ => shift,
    }
}

/// The number whose hex digits are the decimal digits of another: 4096 gives 0x4096.
pub fn decimal_digits(number: i64) -> Option<i64> {
    i64::from_str_radix(&number.to_string(), 16).ok()
}

/// What changes for the clues when more slips are assumed.
#[derive(Clone, Copy)]
struct Effect {
    gained: usize,
    lost: usize,
}

impl Effect {
    fn net(self) -> usize {
        self.gained.saturating_sub(self.lost)
    }
}

/// The slips that reproduce the clues best. `start` is what the student's header says.
pub fn infer(
    section: &ExpectedSection,
    answer: &Answer,
    clues: &[Clue],
    start: Option<u32>,
    proof: Proof,
) -> StudentCounter {
    let mut counter = StudentCounter::with(section, Vec::new());
    let mut candidates = None;
    while counter.slips.len() < MAX_SLIPS {
        let errors: Vec<i64> = clues.iter().map(|clue| counter.error(clue)).collect();
        let unexplained = errors.iter().filter(|&&error| error != 0).count();
        if unexplained == 0 {
            break;
        }
        let candidates: &mut Vec<Slip> =
            candidates.get_or_insert_with(|| slips::candidates(section, answer, clues, start));
        let effect_of = |added: &[&Slip]| {
            let trial =
                StudentCounter::of(section, counter.slips.iter().chain(added.iter().copied()));
            let mut effect = Effect { gained: 0, lost: 0 };
            for (clue, &before) in clues.iter().zip(&errors) {
                let is_reproduced = trial.error(clue) == 0;
                effect.gained += usize::from(is_reproduced && before != 0);
                effect.lost += usize::from(!is_reproduced && before == 0);
            }
            effect
        };
        // A slip that the code itself shows needs no second clue.
        let needs = |slip: &Slip| {
            if proof == Proof::OneClue || slip.is_seen_in_code() {
                1
            } else {
                2
            }
        };
        let mut best: (usize, Vec<Slip>) = (0, Vec::new());
        let consider = |added: &[&Slip], best: &mut (usize, Vec<Slip>)| {
            let effect = effect_of(added);
            let needed = added.iter().map(|slip| needs(slip)).sum::<usize>();
            // Each further slip must earn its place.
            let merit = (effect.net() + 1).saturating_sub(added.len());
            if effect.net() >= needed && 2 * effect.lost <= effect.gained && merit > best.0 {
                *best = (merit, added.iter().copied().cloned().collect());
            }
        };
        for slip in candidates.iter() {
            consider(&[slip], &mut best);
        }
        if best.0 + 1 < unexplained && unexplained > 2 && section.items.len() <= LONGEST_FOR_PAIRS {
            for (index, first) in candidates.iter().enumerate() {
                for second in candidates[index + 1..]
                    .iter()
                    .filter(|second| !first.overlaps(second))
                {
                    consider(&[first, second], &mut best);
                }
            }
        }
        if best.0 < unexplained
            && let Some(step) = slips::step(section, clues, &errors, proof)
        {
            consider(&[&step], &mut best);
        }
        if best.1.is_empty() {
            break;
        }
        candidates.retain(|candidate| !best.1.iter().any(|slip| slip.overlaps(candidate)));
        let mut slips = counter.slips;
        slips.extend(best.1);
        counter = StudentCounter::with(section, slips);
    }
    counter
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::tests::reference;

    const SOURCE: &str =
        "P START 100\nA RESW 2\nB CLEAR X\nC RESB 10\nD CLEAR A\nE RSUB\nF RSUB\n END B\n";

    /// The slips behind the addresses that a student gives A to F.
    fn slips(addresses: [i64; 6]) -> Vec<String> {
        let reference = reference(SOURCE);
        let section = &reference.sections[0];
        let clue = |(symbol, seen): (&crate::diff::items::ExpectedSymbol, i64)| {
            Clue::address(symbol.meaning.to.unwrap(), seen)
        };
        let clues: Vec<Clue> = section.symbols.iter().zip(addresses).map(clue).collect();
        let counter = infer(section, &Answer::default(), &clues, None, Proof::OneClue);
        let describe = |slip: &Slip| match slip.kind {
            SlipKind::Rule(rule) => rule.message.to_owned(),
            SlipKind::Start { start, .. } => format!("start {start:X}"),
            _ => format!(
                "{:+} at {}",
                slip.size_errors[0].1,
                section.items[slip.item].operation()
            ),
        };
        counter.slips.iter().map(describe).collect()
    }

    #[test]
    fn right_addresses_need_no_slip() {
        assert_eq!(slips([0x100, 0x106, 0x108, 0x112, 0x114, 0x117]), [""; 0]);
    }

    #[test]
    fn a_rule_is_preferred_to_a_step_for_each_statement() {
        let found = slips([0x100, 0x106, 0x109, 0x113, 0x116, 0x119]);
        assert_eq!(found, ["format 2 instructions are counted as 3 bytes"]);
    }

    #[test]
    fn two_slips_are_told_apart() {
        let found = slips([0x64, 0x66, 0x68, 0x72, 0x74, 0x77]);
        assert_eq!(
            found,
            ["start 64", "RESW is counted as one byte for each word"]
        );
    }

    #[test]
    fn a_size_that_no_rule_gives_is_blamed_on_its_statement() {
        assert_eq!(
            slips([0x100, 0x106, 0x108, 0x112, 0x114, 0x11E]),
            ["+7 at RSUB"]
        );
    }
}
