//! Digits that agree by chance can mislead the table. So a simple reading is believed first.

use std::ops::Range;

use super::tape::{Boundary, Tape};
use crate::diff::items::{Item, ItemRole};

/// The digits of each item, if only address fields are wrong, or only one digit is lost.
pub fn simple_reading(
    items: &[&Item],
    tape: &Tape,
    digits: Range<usize>,
) -> Option<Vec<Range<usize>>> {
    let expected: usize = items.iter().map(|item| item.code.len()).sum();
    let is_whole = digits.len() == expected;
    if !is_whole && digits.len() + 1 != expected {
        return None;
    }
    let (mut ranges, mut start) = (Vec::new(), digits.start);
    let mut may_lose = !is_whole;
    for item in items {
        let fits = |end: usize| {
            end <= digits.end && !tape.boundaries[start + 1..end].contains(&Boundary::Present)
        };
        let mut end = start + item.code.len();
        if end <= start + 1 {
            return None;
        }
        let has_opcode = has_opcode(item, &tape.digits[start..]);
        if !(fits(end) && (tape.has_exactly(item, start) || is_whole && has_opcode)) {
            end -= 1;
            if !(may_lose && fits(end) && lacks_one_digit(item, &tape.digits[start..end])) {
                return None;
            }
            may_lose = false;
        }
        ranges.push(start..end);
        start = end;
    }
    Some(ranges)
}

/// The digits of each item, if they are the right ones without some zeros.
pub fn unpadded_reading(
    items: &[&Item],
    tape: &Tape,
    digits: Range<usize>,
) -> Option<Vec<Range<usize>>> {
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

/// Whether some digits start as an instruction does. The last two bits of its first byte may be no
/// part of the opcode.
fn has_opcode(item: &Item, digits: &str) -> bool {
    let opcode = |code: &str| Some(u8::from_str_radix(code.get(..2)?, 16).ok()? >> 2);
    item.role == ItemRole::Instruction && opcode(digits) == opcode(&item.code)
}

fn lacks_one_digit(item: &Item, digits: &str) -> bool {
    item.forms()
        .any(|code| super::common_digits(code.as_bytes(), digits.as_bytes()) == digits.len())
}
