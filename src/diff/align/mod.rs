//! Stage 2: finds each expected item among the student's digits.
//!
//! One wrong size changes every later address, so addresses cannot be trusted here. Instead this
//! looks for the cheapest way to read the digits of a [`tape`] as the items in their order, as a
//! text `diff` does with lines. [`costs`] prices each edit, [`table`] finds the cheapest reading,
//! and [`gather`] makes the student's answer of it.

mod costs;
mod doubts;
mod gather;
mod simple;
mod table;
mod tape;

use std::cmp::Ordering;
use std::ops::Range;

use super::items::Item;
use costs::HABIT_OF_RESIZING;
use table::CostTable;
use tape::Tape;

struct Alignment {
    cost: i32,
    /// The digits of each item. The range is empty if the item is missing.
    ranges: Vec<Range<usize>>,
}

fn align(items: &[&Item], tape: &Tape) -> Alignment {
    // Most files are right at both ends. Only the part between needs the table.
    let is_right = |item: &Item, position| {
        tape.has_exactly(item, position) && tape.is_at_its_address(item, position)
    };
    // After a lost digit, the rest of its record is half a byte early.
    let is_near_right = |item: &Item, position: usize| {
        is_right(item, position)
            || tape.has_exactly(item, position) && tape.is_at_its_address(item, position + 1)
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
        && is_near_right(item, start)
        && is_near_right(before, start - before.code.len())
    {
        ranges[open_items.end - 1] = start..open_digits.end;
        (open_items.end, open_digits.end) = (open_items.end - 1, start);
    }
    let table = |habit| CostTable {
        tape,
        digits: open_digits.clone(),
        habit,
    };
    let open = &items[open_items.clone()];
    let mut best = table(Ordering::Equal).fill(open);
    let mut pairs = open.iter().zip(&best.ranges);
    let is_plain = pairs.all(|(item, range)| range.len() == item.code.len());
    if !is_plain || best.ranges.windows(2).any(|it| it[0].end < it[1].start) {
        for habit in [Ordering::Less, Ordering::Greater] {
            let mut other = table(habit).fill(open);
            other.cost += HABIT_OF_RESIZING;
            if other.cost < best.cost {
                best = other;
            }
        }
        if let Some(simple) = simple::better_reading(open, tape, open_digits.clone(), &best.ranges)
        {
            best.ranges = simple;
        }
    }
    for (item, range) in items.iter().zip(&ranges).filter(|it| !it.1.is_empty()) {
        let digits = &tape.digits.as_bytes()[range.clone()];
        best.cost +=
            tape.cost_of_start(item, range.start) + tape.cost_at_full_length(digits, range.start);
    }
    ranges.splice(open_items, best.ranges);
    Alignment {
        cost: best.cost,
        ranges,
    }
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
