//! What each way of reading the digits costs.
//!
//! A digit that agrees with its item lowers the cost. An edit raises it, and the rarer the edit is
//! in students' work, the more.

use std::cmp::Ordering;

use super::tape::{Boundary, Tape};
use crate::diff::items::{Item, ItemRole};

pub const MISSING_ITEM: i32 = 20;
/// Once one item is missing, the next often is too.
pub const NEXT_MISSING_ITEM: i32 = 12;
/// An output often stops early. Its last digits must not be taken for a much later item.
pub const ITEM_PAST_THE_END: i32 = 8;
/// For a constant that has lost its end, however long that is.
pub const CUT_CONSTANT: i32 = 16;
/// Some assemblers make most instructions too short, or too long. That is charged once.
pub const HABIT_OF_RESIZING: i32 = 50;
/// For an item that ends where the student has no separator, or has one inside it.
const AGAINST_SEPARATOR: i32 = 12;
const LONGEST_INSTRUCTION: usize = 8;
/// The later digits of a long constant are not compared one by one.
pub const MOST_DIGITS_COMPARED: usize = 100;

/// For a run of digits that belong to no item.
pub fn extra(digits: usize) -> i32 {
    if digits == 0 { 0 } else { 20 + digits as i32 }
}

/// For reading `actual` as the digit `expected`, which has this index in its code.
pub fn pair(index: usize, expected: u8, actual: u8) -> i32 {
    let upper_bits = |digit: u8| char::from(digit).to_digit(16).map(|it| it >> 2);
    match index {
        // A 0 is so common that it says little when it agrees.
        _ if actual == expected && actual == b'0' => -4,
        _ if actual == expected => -8,
        // Such as a character of a constant that was not turned into hex.
        _ if !actual.is_ascii_hexdigit() => -1,
        // The last two bits of the first byte may be no part of the opcode.
        1 if upper_bits(actual) == upper_bits(expected) => 0,
        0 | 1 => 7,
        2..LONGEST_INSTRUCTION => 2,
        // A long constant may be wrong all through. That costs no more than extra digits do.
        _ => 1,
    }
}

pub fn lost(digit: u8) -> i32 {
    if digit == b'0' { 1 } else { 10 }
}

/// An item usually gains only padding: zeros, or the many Fs of a negative number. Under a habit,
/// where being resized is cheap, other digits must cost more than extra digits do.
pub fn added(item: &Item, digit: u8, habit: Ordering) -> i32 {
    match digit {
        _ if item.role == ItemRole::Constant => 4,
        b'F' => 1,
        b'1'..=b'9' | b'A'..=b'E' if habit.is_gt() => 9,
        _ => 2,
    }
}

/// For an item that has lost or gained digits. `change` compares its length with the right one.
pub fn resized(item: &Item, change: Ordering, habit: Ordering) -> i32 {
    match item.role {
        ItemRole::Constant if change.is_ne() => 8,
        ItemRole::Instruction if change.is_ne() && change == habit => 4,
        _ => 24,
    }
}

impl Tape<'_> {
    /// For reading the digits from `start` on as `code`, with none lost or added.
    pub fn cost_at_full_length(&self, code: &[u8], start: usize) -> i32 {
        let digits = &self.digits.as_bytes()[start..start + code.len()];
        let mut cost = 0;
        let compared = code.len().min(MOST_DIGITS_COMPARED);
        for index in 0..compared {
            cost += pair(index, code[index], digits[index]);
            if index > 0 {
                cost += self.cost_of_joining(code, start, start + index);
            }
        }
        if digits[..compared] == code[..compared] {
            cost
        } else {
            cost + 8
        }
    }

    /// For reading the digits on both sides of a position as one item, which began at `start`. A
    /// long constant may be parted between any two bytes.
    pub fn cost_of_joining(&self, code: &[u8], start: usize, position: usize) -> i32 {
        let may_be_parted =
            code.len() > LONGEST_INSTRUCTION && (position - start).is_multiple_of(2);
        match self.boundaries[position] == Boundary::Present && !may_be_parted {
            true => 2 * AGAINST_SEPARATOR,
            false => 0,
        }
    }

    /// For starting or ending an item at a position.
    pub fn cost_of_parting(&self, position: usize) -> i32 {
        AGAINST_SEPARATOR * i32::from(self.boundaries[position] == Boundary::Absent)
    }

    /// Of two equal readings, the one at the right address wins. A record's own address says more.
    pub fn cost_of_start(&self, item: &Item, position: usize) -> i32 {
        let cost = self.cost_of_parting(position);
        match self.is_at_its_address(item, position) {
            true if self.records[self.record_at(position)].0 == position => cost - 10,
            true => cost - 1,
            false => cost,
        }
    }
}
