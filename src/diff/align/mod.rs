//! Stage 2: finds each expected item among the student's digits.
//!
//! One wrong size changes every later address, so addresses cannot be trusted here. Instead this
//! looks for the cheapest way to read the digits of a [`tape`] as the items in their order, as a
//! text `diff` does with lines. [`costs`] and [`readings`] price each way to read one item, and
//! [`search`] finds the cheapest for them all. That shows the assembler's [`habits`], with which
//! the digits are read again. Then [`gather`] makes the student's answer of it, [`fixups`] patches
//! it, and [`doubts`] marks the parts that could be read in another way.

mod costs;
mod doubts;
mod fixups;
mod gather;
mod habits;
mod readings;
mod search;
mod tape;

use std::ops::Range;

use super::items::{Item, ItemRole};
use costs::ItemCosts;
use search::{ChosenReading, Search};
use tape::Tape;

const MOST_SEARCHES: usize = 4;
/// With more items than this in question, one search takes all the time that there is.
const LONG_PROGRAM: usize = 2000;

struct Alignment {
    cost: i32,
    chosen: Vec<ChosenReading>,
}

fn align(items: &[&Item], tape: &Tape) -> Alignment {
    // Most files are right at both ends. Only the part between needs the search.
    let is_right = |item: &Item, position| {
        tape.has_exactly(item, position) && tape.is_at_its_address(item, position)
    };
    let mut ranges = vec![0..0; items.len()];
    let (mut open_items, mut open_digits) = (0..items.len(), 0..tape.digits.len());
    while let [item, next, ..] = items[open_items.clone()]
        && is_right(item, open_digits.start)
        && is_right(next, open_digits.start + item.code.len())
    {
        ranges[open_items.start] = open_digits.start..open_digits.start + item.code.len();
        (open_items.start, open_digits.start) =
            (open_items.start + 1, ranges[open_items.start].end);
    }
    while let [.., before, item] = items[open_items.clone()]
        && open_digits.len() >= before.code.len() + item.code.len()
        && let start = open_digits.end - item.code.len()
        && is_right(item, start)
        && is_right(before, start - before.code.len())
    {
        ranges[open_items.end - 1] = start..open_digits.end;
        (open_items.end, open_digits.end) = (open_items.end - 1, start);
    }
    let open = &items[open_items.clone()];
    let (mut cost, mut chosen) = (0, Vec::new());
    let in_place = in_place(open, tape, open_digits.clone());
    if let Some(in_place) = &in_place {
        ranges[open_items.clone()].clone_from_slice(in_place);
    }
    for (item, range) in items.iter().zip(ranges) {
        if !range.is_empty() {
            let habits = &[];
            let costs = ItemCosts { tape, item, habits };
            cost += costs.of_start(range.start) + costs.at_full_length(range.start);
        }
        chosen.push(ChosenReading::of(range));
    }
    if in_place.is_none() {
        let (own_cost, mut readings) = read_with_habits(open, tape, open_digits.clone());
        // Where most items cannot be recognised, the student's separators may still show them all.
        let pieces = tape.pieces(open_digits);
        let missing = readings.iter().filter(|it| it.range.is_empty()).count();
        let parted = Vec::from_iter(pieces.into_iter().map(ChosenReading::of));
        let right_digits = |readings: &[ChosenReading]| {
            let mut sum = 0;
            for (item, reading) in open.iter().zip(readings) {
                sum += common_digits(
                    item.code.as_bytes(),
                    tape.digits[reading.range.clone()].as_bytes(),
                );
            }
            sum
        };
        let is_nearly_as_right =
            || missing > 0 && 10 * right_digits(&parted) >= 9 * right_digits(&readings);
        if parted.len() == open.len() && (2 * missing > open.len() || is_nearly_as_right()) {
            readings = parted;
        }
        cost += own_cost;
        chosen.splice(open_items, readings);
    }
    Alignment { cost, chosen }
}

/// Searches again and again, each time with the habits that the last search has shown.
fn read_with_habits(
    items: &[&Item],
    tape: &Tape,
    digits: Range<usize>,
) -> (i32, Vec<ChosenReading>) {
    let mut all_habits = vec![Vec::new(); items.len()];
    let mut searches = 0;
    loop {
        let mut search = Search {
            tape,
            digits: digits.clone(),
            items: Vec::new(),
        };
        for (item, habits) in items.iter().zip(&all_habits) {
            search.items.push(ItemCosts { tape, item, habits });
        }
        let (cost, readings) = search.best();
        let found = habits::habits(tape, items, &readings);
        searches += 1;
        if found == all_habits || searches == MOST_SEARCHES || items.len() > LONG_PROGRAM {
            return (cost, readings);
        }
        all_habits = found;
    }
}

/// The digits of each item, if every item can have its right length, and each instruction then
/// starts with its own first digit. That needs no search.
fn in_place(items: &[&Item], tape: &Tape, digits: Range<usize>) -> Option<Vec<Range<usize>>> {
    let (mut ranges, mut start) = (Vec::new(), digits.start);
    for item in items {
        let range = start..start + item.code.len();
        let given = tape.digits.get(range.clone())?;
        let is_recognised = match item.role {
            ItemRole::Instruction => given[..1] == item.code[..1] && !tape.is_parted(&range),
            _ => given == item.code,
        };
        if !is_recognised {
            return None;
        }
        start = range.end;
        ranges.push(range);
    }
    (start == digits.end).then_some(ranges)
}

/// How many digits two codes share: at the same places if they are equally long, and otherwise at
/// their two ends.
pub fn common_digits(first: &[u8], second: &[u8]) -> usize {
    let pairs = || first.iter().zip(second);
    if first.len() == second.len() {
        return pairs().filter(|(a, b)| a == b).count();
    }
    let at_start = pairs().take_while(|(a, b)| a == b).count();
    let backwards = first.iter().rev().zip(second.iter().rev());
    let at_end = backwards.take_while(|(a, b)| a == b).count();
    (at_start + at_end).min(first.len().min(second.len()))
}
