//! The prices of the alignment. The lower the sum, the likelier a reading is.
//!
//! A digit that agrees with its item lowers the sum. An [`Edit`] raises it, and the rarer the edit
//! is in students' work, the more. Only the proportions matter. They were fitted to real outputs,
//! and to generated ones in which the owner of each digit is known.

use super::tape::{Boundary, Tape};
use crate::diff::items::{Item, ItemRole};

pub const LONGEST_INSTRUCTION: usize = 8;

pub const MISSING_ITEM: i32 = 10;
/// For an item with wrong digits, however many. It is a little less if its length is wrong too.
pub const WRONG_ITEM: i32 = 8;
pub const WRONG_AND_EDITED: i32 = 6;
/// For code that is padded as a whole, and not field by field.
pub const MISPLACED_ZEROS: i32 = 20;
/// An instruction of format 3 that only goes on is not in format 4, which has other bits too.
pub const SAME_FORMAT: i32 = 12;
/// For a wrong value that is too wide for its field, by an odd number of digits. No other code has
/// such a length, so this must cost less than a wrong field and some extra code.
pub const OVERFLOW: i32 = 26;
/// For reading an instruction as too short, although all its right digits are there, and its
/// record has lost none.
pub const RIGHT_CODE_CUT: i32 = 16;
/// For one lost digit, if all the others are right.
pub const ONLY_ONE_LOST: i32 = 26;
/// The same in a quoted constant. It must cost less than a cut text beside a wrong one.
pub const ONLY_ONE_LOST_OF_TEXT: i32 = 20;

/// How an item has come to have another number of digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Edit {
    Missing,
    /// An opcode such as `0C` is written as `C`.
    UnpaddedOpcode,
    /// The field that starts at this digit has no leading zeros.
    Unpadded(usize),
    /// So many digits are added, or lost if it is negative. They come before this digit.
    Inside(usize, isize),
    /// The same after the last digit. For a constant, only the sign is kept.
    AtEnd(isize),
}

/// The prices for one item.
pub struct ItemCosts<'a> {
    pub tape: &'a Tape<'a>,
    pub item: &'a Item,
    /// The edits that several statements of its kind show. They are cheap.
    pub habits: &'a [Edit],
}

impl ItemCosts<'_> {
    pub fn is_instruction(&self) -> bool {
        self.item.role == ItemRole::Instruction
    }

    /// An address follows the opcode, or the digit with the addressing bits.
    pub fn starts_a_field(&self, place: usize) -> bool {
        place == 0 || self.is_instruction() && matches!(place, 2 | 3)
    }

    /// For reading `actual` as the digit `expected`, which has this index in its code.
    pub fn of_pair(&self, index: usize, expected: u8, actual: u8) -> i32 {
        let upper_bits = |digit: u8| char::from(digit).to_digit(16).map(|it| it >> 2);
        match index {
            // A 0 or an F is so common that it says little when it agrees.
            _ if actual == expected && matches!(actual, b'0' | b'F') => -5,
            _ if actual == expected => -9,
            // Such as a character of a constant that was not turned into hex.
            _ if !actual.is_ascii_hexdigit() => -2,
            _ if !self.is_instruction() => 3,
            // The last two bits of the first byte may be no part of the opcode.
            1 if upper_bits(actual) == upper_bits(expected) => -3,
            0 | 1 => 10,
            // A field is often left empty.
            _ if actual == b'0' => -3,
            _ => 0,
        }
    }

    pub fn of_edit(&self, edit: Edit) -> i32 {
        let is_other_format = |change: isize| {
            let length = self.item.code.len().saturating_add_signed(change);
            self.is_instruction() && change % 2 == 0 && length <= LONGEST_INSTRUCTION
        };
        match edit {
            _ if self.habits.contains(&edit) => 6,
            Edit::Unpadded(_) | Edit::UnpaddedOpcode => 18,
            Edit::AtEnd(_) if self.item.is_quoted() => 8,
            // A short literal may be padded to a word.
            Edit::AtEnd(1..) if self.item.role == ItemRole::Literal && self.item.size < 3 => 8,
            // A negative number is often printed with all the digits of an `int`.
            Edit::Inside(0, 1..) if self.item.operand_text().starts_with('-') => 2,
            Edit::Inside(0, _) if !self.is_instruction() => 12,
            // RSUB has no operand, so an assembler may write only its opcode.
            Edit::AtEnd(-4) if self.item.code.ends_with("0000") => 10,
            Edit::AtEnd(change @ -4..=4) if is_other_format(change) => 16,
            // A count in format 2 may be printed with two digits.
            Edit::AtEnd(1) if self.is_instruction() && self.item.size == 2 => 16,
            Edit::Inside(place, _) if self.starts_a_field(place) => 28,
            _ => 32,
        }
    }

    /// A lost zero costs nothing more than its edit.
    pub fn of_lost(&self, digits: &[u8], edit: Edit) -> i32 {
        let others = digits.iter().filter(|&&digit| digit != b'0');
        let count = others.take(4).count() as i32;
        match edit {
            // The student's own address may have had zeros there.
            Edit::Unpadded(1..) => count,
            Edit::AtEnd(_) if !self.is_instruction() => 10 * count.min(1),
            _ => 12 * count,
        }
    }

    /// An item usually gains only padding: zeros, or the many Fs of a negative number.
    pub fn of_added(&self, digits: &[u8], edit: Edit) -> i32 {
        // A text may go on with any characters, but `X'05'` only with padding or its closing quote.
        let is_longer_hex = self
            .item
            .operand_text()
            .trim_start_matches('=')
            .starts_with("X'")
            && matches!(edit, Edit::AtEnd(_))
            && digits.len() > 2;
        let mut cost = 0;
        for digit in digits {
            cost += match digit {
                // A sign starts a number, so it does not end an item.
                b'-' if matches!(edit, Edit::AtEnd(_)) => 30,
                b'1'..=b'9' | b'A'..=b'F' if is_longer_hex => 10,
                _ if self.item.is_quoted() && matches!(edit, Edit::AtEnd(_)) => 1,
                _ if self.is_instruction() && edit == Edit::AtEnd(2) => 0,
                b'F' => -1,
                b'0' => 0,
                _ => 5,
            };
        }
        cost
    }

    /// For a constant that is wrong all through, so that its digits agree only by chance.
    pub fn of_other_constant(&self, digits: &[u8], edit: Option<Edit>) -> i32 {
        match edit {
            // A quoted constant has whole bytes. So a single digit likely belongs to another item.
            Some(edit) if digits.len() == 1 && self.item.is_quoted() => self.of_edit(edit) + 26,
            None => 10,
            Some(edit) => self.of_edit(edit) + 6,
        }
    }

    /// For a constant whose digits are its operand, as it is typed, perhaps after some zeros.
    pub fn of_copying(&self, digits: &[u8], edit: Option<Edit>) -> i32 {
        let added = digits.len().saturating_sub(self.item.code.len()) as i32;
        match edit {
            Some(edit) if digits[0] == b'0' => WRONG_ITEM + self.of_edit(edit) + 5 * added,
            _ => WRONG_ITEM,
        }
    }

    /// Once one item is missing, the next often is too. So only the first of a run costs this.
    pub fn of_first_missing(&self, position: usize) -> i32 {
        match self.tape.is_cut_off_at(position) || self.habits.contains(&Edit::Missing) {
            true => 2,
            false => 16,
        }
    }

    /// Of two equal readings, the one at the right address wins. A record's own address says more.
    pub fn of_start(&self, position: usize) -> i32 {
        let (tape, cost) = (self.tape, self.tape.cost_of_parting(position));
        let bonus = if tape.is_in_step { 4 } else { 1 };
        match tape.is_at_its_address(self.item, position) {
            true if tape.records[tape.record_at(position)].0 == position => cost - 9 - bonus,
            true => cost - bonus,
            false if tape.is_in_step => cost + bonus,
            false => cost,
        }
    }

    /// For going on across `start + offset`. A long constant may be parted between any two bytes.
    pub fn of_joining(&self, start: usize, offset: usize) -> i32 {
        let may_be_parted = self.item.code.len() > LONGEST_INSTRUCTION
            && offset.is_multiple_of(2)
            && self.tape.goes_on_at(start + offset);
        28 * i32::from(self.tape.has_separator_at(start + offset) && !may_be_parted)
    }
}

impl Tape<'_> {
    /// For a run of digits that belong to no item. Where the source has a gap, it may be filled.
    pub fn cost_of_extra(&self, start: usize, is_at_gap: bool) -> i32 {
        let rest = &self.digits[start..];
        let is_filler = is_at_gap && (rest.starts_with("000000") || rest.starts_with("FFFFFF"));
        self.cost_of_parting(start) + if is_filler { 8 } else { 28 }
    }

    /// For starting or ending an item where the student has no separator.
    pub fn cost_of_parting(&self, position: usize) -> i32 {
        12 * i32::from(self.boundaries[position] == Boundary::Absent)
    }
}
