//! Digits that agree by chance can mislead the table. So a simple reading is believed first.

use std::ops::Range;

use super::tape::{Boundary, Tape};
use crate::diff::items::{Item, ItemRole};

/// A simple reading of the digits, if it recognises as many items as the table's `ranges` do.
pub fn better_reading(
    items: &[&Item],
    tape: &Tape,
    digits: Range<usize>,
    ranges: &[Range<usize>],
) -> Option<Vec<Range<usize>>> {
    let recognised = |ranges: &[Range<usize>]| {
        let pairs = items.iter().zip(ranges);
        pairs
            .filter(|(item, range)| is_recognised(item, &tape.digits[(*range).clone()]))
            .count()
    };
    let simple = in_place(items, tape, digits.clone()).or(with_lost_digits(items, tape, digits))?;
    (recognised(&simple) >= recognised(ranges)).then_some(simple)
}

/// Whether the digits are right but for zeros, or have an instruction's length and its opcode. The
/// last two bits of the first byte may be no part of the opcode.
fn is_recognised(item: &Item, digits: &str) -> bool {
    let opcode = |code: &str| Some(u8::from_str_radix(code.get(..2)?, 16).ok()? >> 2);
    let has_opcode = item.role == ItemRole::Instruction && opcode(digits) == opcode(&item.code);
    has_opcode && digits.len() == item.code.len() || item.equals_but_for_zeros(digits)
}

/// The digits of each item, if every item has its right length, and no separator cuts one.
fn in_place(items: &[&Item], tape: &Tape, digits: Range<usize>) -> Option<Vec<Range<usize>>> {
    let (mut ranges, mut start) = (Vec::new(), digits.start);
    for item in items {
        let end = start + item.code.len();
        if end > digits.end || tape.is_parted(&(start..end)) && item.size <= 4 {
            return None;
        }
        ranges.push(start..end);
        start = end;
    }
    (start == digits.end).then_some(ranges)
}

/// The same, if the digits are the right ones without some zeros, or without one other digit.
fn with_lost_digits(
    items: &[&Item],
    tape: &Tape,
    digits: Range<usize>,
) -> Option<Vec<Range<usize>>> {
    let expected: usize = items.iter().map(|item| item.code.len()).sum();
    let lacks_one = digits.len() + 1 == expected;
    let (mut ranges, mut end) = (Vec::new(), digits.start);
    for item in items {
        let start = end;
        let whole = start..start + item.code.len();
        let fits = whole.end <= digits.end && !tape.is_parted(&whole);
        if lacks_one && fits && tape.has_exactly(item, start) {
            end = whole.end;
        }
        for digit in item.code.bytes().skip(end - start) {
            let is_parted = end > start && tape.boundaries[end] == Boundary::Present;
            if end < digits.end && tape.digits.as_bytes()[end] == digit && !is_parted {
                end += 1;
            } else if digit != b'0' && !lacks_one {
                return None;
            }
        }
        ranges.push(start..end);
    }
    (end == digits.end && !ranges.iter().any(Range::is_empty)).then_some(ranges)
}
