//! Digits that agree by chance can mislead the table. So a simple reading is believed first.

use std::ops::Range;

use super::common_digits;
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
    let is_right = |(item, range): &(&&Item, &Range<usize>)| {
        range.len() == item.code.len() && tape.has_exactly(item, range.start)
    };
    if items.iter().zip(ranges).filter(is_right).count() + 1 >= items.len() {
        return None;
    }
    if let Some(simple) = with_one_digit_lost(items, tape, digits.clone()) {
        return Some(simple);
    }
    let simple = in_place(items, tape, digits.clone()).or(unpadded(items, tape, digits))?;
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

/// The same, if the digits are the right ones without some zeros.
fn unpadded(items: &[&Item], tape: &Tape, digits: Range<usize>) -> Option<Vec<Range<usize>>> {
    let (mut ranges, mut end) = (Vec::new(), digits.start);
    for item in items {
        let start = end;
        for digit in item.code.bytes() {
            let is_parted = end > start && tape.boundaries[end] == Boundary::Present;
            if end < digits.end && tape.digits.as_bytes()[end] == digit && !is_parted {
                end += 1;
            } else if digit != b'0' {
                return None;
            }
        }
        ranges.push(start..end);
    }
    (end == digits.end && !ranges.iter().any(Range::is_empty)).then_some(ranges)
}

/// The same, if just one digit of any kind is lost.
fn with_one_digit_lost(
    items: &[&Item],
    tape: &Tape,
    digits: Range<usize>,
) -> Option<Vec<Range<usize>>> {
    let expected: usize = items.iter().map(|item| item.code.len()).sum();
    if digits.len() + 1 != expected {
        return None;
    }
    let (mut ranges, mut start, mut may_lose) = (Vec::new(), digits.start, true);
    for item in items {
        let fits = |end: usize| end <= digits.end && !tape.is_parted(&(start..end));
        let mut end = start + item.code.len();
        if !(fits(end) && tape.has_exactly(item, start)) {
            end -= 1;
            let lacks_one = |code: &String| {
                common_digits(code.as_bytes(), &tape.digits.as_bytes()[start..end]) == end - start
            };
            if !(may_lose && fits(end) && item.forms().any(lacks_one)) {
                return None;
            }
            may_lose = false;
        }
        ranges.push(start..end);
        start = end;
    }
    Some(ranges)
}
