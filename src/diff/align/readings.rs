//! The ways in which some digits can be read as one item, each with its price.

use std::ops::Range;

use super::costs::{
    Edit, ItemCosts, LONGEST_INSTRUCTION, MISPLACED_ZEROS, MISSING_ITEM, ONLY_ONE_LOST,
    ONLY_ONE_LOST_OF_TEXT, OVERFLOW, RIGHT_CODE_CUT, SAME_FORMAT, WRONG_AND_EDITED, WRONG_ITEM,
};
use crate::diff::items::{Item, ItemRole};

/// A longer constant is tried only at about its right length, or cut to this.
const LONGEST_EDITED: usize = 160;

/// The range is empty if the item is missing.
#[derive(Clone)]
pub struct ItemReading {
    pub range: Range<usize>,
    pub cost: i32,
    pub edits: [Option<Edit>; 2],
}

/// The numbers of digits that an item may have.
pub fn lengths(item: &Item) -> impl Iterator<Item = usize> {
    let right = item.code.len();
    let longest = match item.role {
        // A negative number may be printed in binary.
        ItemRole::Constant if item.operand_text().starts_with('-') => 33,
        ItemRole::Constant => (right + right.max(LONGEST_INSTRUCTION) + 2).min(LONGEST_EDITED),
        // C prints a negative number with 8 digits. A count should have 1, and a displacement 3.
        _ if item.size == 2 => right + 7,
        _ => (right + 5).min(LONGEST_EDITED),
    };
    (1..=longest).chain((longest + 1).max(right - 1)..=right + 1)
}

impl ItemCosts<'_> {
    /// The cheapest reading for each number of digits from `start`, up to the position `limit`.
    pub fn readings(&self, start: usize, limit: usize) -> Vec<ItemReading> {
        let mut readings = vec![ItemReading {
            range: start..start,
            cost: MISSING_ITEM,
            edits: [Some(Edit::Missing), None],
        }];
        let (mut cost_of_place, mut joined_until) = (self.of_start(start), 1);
        let is_all_there = self.is_instruction()
            && self.tape.has_exactly(self.item, start)
            && self.tape.records[self.tape.record_at(start)].1.is_whole();
        for length in lengths(self.item).filter(|length| start + length <= limit) {
            for offset in joined_until..length {
                cost_of_place += self.of_joining(start, offset);
            }
            joined_until = length;
            let mut reading = self.reading(start..start + length);
            reading.cost += cost_of_place + self.tape.cost_of_parting(start + length);
            if is_all_there && length < self.item.code.len() {
                reading.cost += RIGHT_CODE_CUT;
            }
            readings.push(reading);
        }
        readings
    }

    /// The cost of the digits from `start` on, if none of the item's is lost or added.
    pub fn at_full_length(&self, start: usize) -> i32 {
        let range = start..start + self.item.code.len();
        let Some(digits) = self.tape.digits.as_bytes().get(range) else {
            return 0;
        };
        let costs = self.forms().map(|code| self.with_no_edit(code, 0, digits));
        costs.min().unwrap_or(0)
    }

    /// The zeros of a placeholder agree with much by chance, so they need a reason to be there.
    fn forms(&self) -> impl Iterator<Item = &[u8]> {
        let count = if self.tape.has_fixups { 2 } else { 1 };
        self.item.forms().take(count).map(String::as_bytes)
    }

    fn reading(&self, range: Range<usize>) -> ItemReading {
        let digits = &self.tape.digits.as_bytes()[range.clone()];
        let (mut cost, mut edits) = (i32::MAX, [None; 2]);
        for code in self.forms() {
            let (own_cost, edit) = self.with_one_edit(code, 0, digits);
            if own_cost < cost {
                (cost, edits) = (own_cost, [edit, None]);
            }
            if self.is_instruction() && code[0] == b'0' && code[1] == digits[0] {
                let (mut own_cost, edit) = self.with_one_edit(code, 1, digits);
                own_cost += self.of_edit(Edit::UnpaddedOpcode);
                if own_cost <= cost {
                    (cost, edits) = (own_cost, [edit, Some(Edit::UnpaddedOpcode)]);
                }
            }
        }
        let change = digits.len() as isize - self.item.code.len() as isize;
        // Digits that start with the right code are not another constant.
        let is_constant =
            self.item.role == ItemRole::Constant && !digits.starts_with(self.item.code.as_bytes());
        if is_constant || !self.is_instruction() && change == 0 {
            let edit = (change != 0).then_some(Edit::AtEnd(change.signum()));
            // The bytes of a word may be in the other order.
            let is_reversed = digits.chunks(2).eq(self.item.code.as_bytes().rchunks(2));
            let own_cost =
                match is_reversed || self.item.is_copied_in(&self.tape.digits[range.clone()]) {
                    true => self.with_no_edit(digits, 0, digits) + self.of_copying(digits, edit),
                    false => self.of_other_constant(digits, edit),
                };
            if own_cost < cost {
                (cost, edits) = (own_cost, [edit, None]);
            }
        }
        ItemReading { range, cost, edits }
    }

    /// For reading `digits` as the code from its digit `first` on.
    fn with_no_edit(&self, code: &[u8], first: usize, digits: &[u8]) -> i32 {
        let (mut cost, mut if_right) = (WRONG_ITEM, 0);
        for (index, &actual) in (first..).zip(digits) {
            cost += self.of_pair(index, code[index], actual);
            if_right += self.of_pair(index, actual, actual);
        }
        let [right, given] = [&code[first..], digits].map(|it| it.iter().filter(|&&it| it != b'0'));
        match code[first..] == *digits {
            true => if_right,
            false if right.eq(given) => cost.min(if_right + MISPLACED_ZEROS),
            false => cost,
        }
    }

    /// The same, where one run of digits may be lost or added. Each place for it is tried.
    fn with_one_edit(&self, code: &[u8], first: usize, digits: &[u8]) -> (i32, Option<Edit>) {
        let change = digits.len() as isize - (code.len() - first) as isize;
        if change == 0 {
            return (self.with_no_edit(code, first, digits), None);
        }
        let (lost, added) = (change.min(0).unsigned_abs(), change.max(0) as usize);
        let kept = digits.len() - added;
        // The cost of a pair of digits, and 1 if they differ.
        let pair = |index: usize, offset: usize| {
            let cost = self.of_pair(index, code[index], digits[offset]);
            (cost, i32::from(code[index] != digits[offset]))
        };
        // At first the edit comes before all the kept digits. Then it moves past them, one by one.
        let (mut cost, mut wrong) = (0, 0);
        for at in 0..kept {
            let after = pair(first + at + lost, at + added);
            (cost, wrong) = (cost + after.0, wrong + after.1);
        }
        let mut best = (i32::MAX, None);
        for at in 0..=kept {
            let (place, rest) = (first + at, &digits[at..]);
            // A long constant is cut or goes on. It does not lose a run from its middle.
            if at <= LONGEST_INSTRUCTION || at == kept || change.abs() == 1 {
                let edit = self.edit_at(place, change, rest);
                let mut own_cost = WRONG_AND_EDITED * wrong.min(1)
                    + self.of_edit(edit)
                    + self.of_lost(&code[place..place + lost], edit)
                    + self.of_added(&rest[..added], edit);
                if edit == Edit::AtEnd(2) && wrong == 0 && kept >= 6 {
                    own_cost += SAME_FORMAT;
                }
                if lost == 1 && wrong == 0 && kept >= 5 {
                    own_cost = own_cost.min(match self.item.is_quoted() {
                        true => ONLY_ONE_LOST_OF_TEXT,
                        false => ONLY_ONE_LOST,
                    });
                }
                if added % 2 == 1 && wrong > 0 && place > 0 && self.starts_a_field(place) {
                    own_cost = own_cost.min(OVERFLOW);
                }
                if cost + own_cost < best.0 {
                    best = (cost + own_cost, Some(edit));
                }
            }
            if at < kept {
                let (before, after) = (pair(place, at), pair(place + lost, at + added));
                (cost, wrong) = (cost + before.0 - after.0, wrong + before.1 - after.1);
            }
        }
        best
    }

    /// What it is called if `change` digits are added at a place. `rest` are the digits from there.
    fn edit_at(&self, place: usize, change: isize, rest: &[u8]) -> Edit {
        let is_unpadded = matches!(rest, [b'0'] | [b'1'..=b'F', ..]);
        if change < 0 && is_unpadded && self.starts_a_field(place) {
            Edit::Unpadded(place)
        } else if rest.len() as isize > change.max(0) {
            Edit::Inside(place, change)
        } else if self.is_instruction() {
            Edit::AtEnd(change)
        } else {
            Edit::AtEnd(change.signum())
        }
    }
}
