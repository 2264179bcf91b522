//! Finds the columns of a student's Text records.
//!
//! One assembler prints all of its Text records in one style. So each style is tried on the whole
//! file. The best one gives lengths that fit the code, and addresses at which that code belongs.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::cells::hex_digits;
use super::records::is_separator;
use crate::diff::counter::decimal_digits;

/// The widths that each column may have in one file. The book's come first.
const ADDRESS_WIDTHS: [&[usize]; 6] = [&[6], &[6, 7], &[5], &[4], &[4, 5, 3, 2, 1], &[0]];
const LENGTH_WIDTHS: [&[usize]; 6] = [&[2], &[2, 1], &[3], &[4], &[6], &[0]];
/// Some other style fits a faulty record by chance.
const BOOK_STYLE_BONUS: i32 = 2;
/// C prints a negative length with 8 digits, such as `FFFFDF9B`.
pub const NEGATIVE_WIDTH: usize = 8;

#[derive(Clone, Copy)]
pub struct RecordStyle {
    address_widths: &'static [usize],
    length_widths: &'static [usize],
    is_length_last: bool,
}

/// One way to cut a Text record.
pub struct TextColumns<'a> {
    pub address: &'a str,
    pub length: &'a str,
    pub code: &'a str,
    /// Whether a separator follows the address, and whether one parts the length from the code.
    is_parted: [bool; 2],
}

/// The first two digits of the right code at each address.
pub type FirstDigits<'a> = HashMap<u32, &'a str>;

pub fn starts_with_number(text: &str) -> bool {
    text.trim_start_matches(is_separator)
        .starts_with(char::is_numeric)
}

pub fn digit_count(text: &str) -> usize {
    text.chars().filter(|&c| !is_separator(c)).count()
}

/// How many digits more a Text record has than its length says, if it has the book's columns.
pub fn excess_digits(body: &str) -> Option<i64> {
    TextColumns::cut(body, 6, 2, false)?.excess_digits()
}

impl RecordStyle {
    /// The book's style comes first. Of equally good ones, the earlier counts.
    /// `extent` has the addresses that the Header record gives.
    pub fn best(bodies: &[&str], first_digits: &FirstDigits, extent: Range<u32>) -> RecordStyle {
        let address = |body: &&str| u32::from_str_radix(column(body, 6)?.0, 16).ok();
        let is_inside =
            |body| address(body).is_some_and(|it| (extent.start..=extent.end).contains(&it));
        // Then no other width is tried, as it could fit the faulty code better by chance.
        let is_at_start = |body| address(body) == Some(extent.start) && extent.start > 0xFF;
        let has_book_addresses = match bodies {
            [only] => is_at_start(only),
            _ => bodies.iter().all(is_inside),
        };
        let widths_tried = if has_book_addresses {
            1
        } else {
            ADDRESS_WIDTHS.len()
        };
        let mut styles = Vec::new();
        for &address_widths in &ADDRESS_WIDTHS[..widths_tried] {
            for length_widths in LENGTH_WIDTHS {
                styles.push(RecordStyle {
                    address_widths,
                    length_widths,
                    is_length_last: false,
                });
            }
        }
        styles.push(RecordStyle {
            is_length_last: true,
            ..styles[0]
        });
        let (mut best, mut best_score) = (styles[0], i32::MIN);
        for style in styles {
            let mut score = if best_score == i32::MIN {
                BOOK_STYLE_BONUS
            } else {
                0
            };
            // A narrow column gives many records the address 0, and that proves nothing.
            let (mut addresses, mut is_confirmed) = (HashSet::default(), false);
            for (own_score, columns) in bodies
                .iter()
                .filter_map(|it| style.best_cut(it, first_digits))
            {
                if columns.address.is_empty() || addresses.insert(columns.address) {
                    score += own_score;
                }
                // Another width of the length needs a record whose length is right with it.
                let is_other = columns.length.len() != 2;
                is_confirmed |= columns.is_parted[1] || is_other && columns.length_may_fit();
            }
            if score > best_score && (is_confirmed || style.length_widths == [2]) {
                (best, best_score) = (style, score);
            }
        }
        best
    }

    pub fn has_other_widths(self) -> bool {
        self.address_widths[0] != 6 || self.length_widths[0] != 2
    }

    /// The columns of a record in a file of this style.
    pub fn read<'a>(self, body: &'a str, first_digits: &FirstDigits) -> Option<TextColumns<'a>> {
        if !self.has_other_widths() && !self.is_length_last {
            if lacks_length(body, first_digits) {
                return TextColumns::cut(body, 6, 0, false);
            }
            if let Some(columns) = with_short_address(body, first_digits) {
                return Some(columns);
            }
        }
        let (_, columns) = self.best_cut(body, first_digits)?;
        Some(columns)
    }

    /// The best way to cut a record in this style, and its score.
    fn best_cut<'a>(
        self,
        body: &'a str,
        first_digits: &FirstDigits,
    ) -> Option<(i32, TextColumns<'a>)> {
        let mut best: Option<(i32, TextColumns)> = None;
        // `%6X` pads an address with blanks, which are a part of its column.
        let blanks = body.len() - body.trim_start_matches(' ').len();
        let is_padded =
            self.address_widths == [6] && (1..6).contains(&blanks) && !body.starts_with(" 00");
        let padded_width = is_padded.then(|| 6 - blanks);
        for &address_width in self.address_widths.iter().chain(&padded_width) {
            for &length_width in [NEGATIVE_WIDTH].iter().chain(self.length_widths) {
                let cut = TextColumns::cut(body, address_width, length_width, self.is_length_last);
                let Some(columns) = cut else {
                    continue;
                };
                // A column whose width varies is not padded.
                let is_padded = |widths: &[usize], it: &str| {
                    widths.len() > 1 && widths[0] < 6 && it.len() > 1 && it.starts_with('0')
                };
                if address_width > 6 && columns.address.starts_with("000")
                    || is_padded(self.address_widths, columns.address)
                    || is_padded(self.length_widths, columns.length)
                    || self.is_length_last && columns.excess_digits() != Some(0)
                {
                    continue;
                }
                let score = columns.score(first_digits);
                if best.as_ref().is_none_or(|(best, _)| score > *best) {
                    best = Some((score, columns));
                }
            }
        }
        best.filter(|_| starts_with_number(body) || self.address_widths == [0])
    }
}

/// One kind of statement may be printed with a narrower address than the others. Such a record
/// fits its length, and has the right code for its address, only when it is cut in that way.
fn with_short_address<'a>(body: &'a str, first_digits: &FirstDigits) -> Option<TextColumns<'a>> {
    if excess_digits(body) == Some(0) {
        return None;
    }
    for width in [5, 4] {
        let columns = TextColumns::cut(body, width, 2, false)?;
        // A narrow column gives many records the address 0.
        let is_zero = columns.address.trim_matches('0').is_empty();
        if !is_zero && columns.excess_digits() == Some(0) && columns.has_right_start(first_digits) {
            return Some(columns);
        }
    }
    None
}

/// An assembler may leave the length out of one record only, such as its last. What stands in the
/// length's place is then the first byte of the right code.
fn lacks_length(body: &str, first_digits: &FirstDigits) -> bool {
    let Some(columns) = TextColumns::cut(body, 6, 2, false) else {
        return false;
    };
    let address = u32::from_str_radix(columns.address, 16).ok();
    let Some(right) = address.and_then(|it| first_digits.get(&it)) else {
        return false;
    };
    let code = columns.code.trim_start_matches(is_separator).to_uppercase();
    columns.length.eq_ignore_ascii_case(right)
        && !columns.is_parted[1]
        && columns
            .excess_digits()
            .is_some_and(|digits| digits.abs() > 1)
        && !code.starts_with(right)
        && !code.starts_with(&right[1..])
}

/// The first `width` hex digits of a text, or fewer if a separator ends them, and the rest.
fn column(text: &str, width: usize) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(is_separator);
    let digits = text.bytes().take(width).take_while(u8::is_ascii_hexdigit);
    let (column, rest) = text.split_at(digits.count());
    (column.len() == width || !column.is_empty() && rest.starts_with(is_separator))
        .then_some((column, rest))
}

/// A mark such as `--` between two separators, and the rest. It keeps the place of a length that
/// was to be filled in later.
fn marked_length(text: &str) -> Option<(&str, &str)> {
    let text = text
        .strip_prefix(is_separator)?
        .trim_start_matches(is_separator);
    let (mark, rest) = text.split_at(text.find(is_separator)?);
    (mark.len() <= 2 && !mark.contains(|c: char| c.is_ascii_hexdigit())).then_some((mark, rest))
}

impl<'a> TextColumns<'a> {
    fn cut(
        body: &'a str,
        address_width: usize,
        length_width: usize,
        is_length_last: bool,
    ) -> Option<Self> {
        let (address, rest) = column(body, address_width)?;
        let (mut length, mut code) = column(rest, length_width).or(marked_length(rest))?;
        if is_length_last {
            let rest = rest.trim_end_matches(is_separator);
            (code, length) = rest.split_at_checked(rest.len().checked_sub(length_width)?)?;
        }
        let is_negative = address_width >= 6
            && length.len() == NEGATIVE_WIDTH
            && length.to_uppercase().starts_with("FFFF");
        let is_code_parted = match length_width {
            0 => rest.starts_with(is_separator),
            _ if is_length_last => code.ends_with(is_separator),
            _ => code.starts_with(is_separator),
        };
        let is_parted = [rest.starts_with(is_separator), is_code_parted];
        let columns = TextColumns {
            address,
            length,
            code,
            is_parted,
        };
        (length_width < NEGATIVE_WIDTH || is_negative && digit_count(rest) != 2 + 2 * 0xFF)
            .then_some(columns)
    }

    fn excess_digits(&self) -> Option<i64> {
        Some(digit_count(self.code) as i64 - 2 * i64::from_str_radix(self.length, 16).ok()?)
    }

    /// Whether the length counts the bytes of the code, or its digits. It is also true for a
    /// record that has no length.
    fn length_may_fit(&self) -> bool {
        let digits = digit_count(self.code) as i64;
        let fits = |length| {
            [2 * length, length].contains(&digits) || decimal_digits(digits / 2) == Some(length)
        };
        i64::from_str_radix(self.length, 16).ok().is_none_or(fits)
    }

    /// Whether the code starts like the right code at this address.
    fn has_right_start(&self, first_digits: &FirstDigits) -> bool {
        let address = u32::from_str_radix(self.address, 16).ok();
        let right = address.and_then(|it| first_digits.get(&it));
        let given = self.code.trim_start_matches(is_separator).get(..2);
        matches!((given, right), (Some(given), Some(right)) if given.eq_ignore_ascii_case(right))
    }

    /// How much speaks for this way to cut the record.
    fn score(&self, first_digits: &FirstDigits) -> i32 {
        let digits = digit_count(self.code) as i64;
        let address = u32::from_str_radix(self.address, 16).ok();
        let right_start = address.and_then(|it| first_digits.get(&it));
        // A record may have no code, but not at an address that no program has.
        let has_book_columns = self.address.len() == 6 && self.length.len() == 2;
        let may_be_empty =
            has_book_columns && (self.address.starts_with("00") || right_start.is_some());
        let mut score = match i64::from_str_radix(self.length, 16).ok() {
            _ if self.length.len() == NEGATIVE_WIDTH => 5,
            Some(_) if digits == 0 && may_be_empty => 4,
            // Three more digits are a relocation mask.
            Some(length) if length > 0 && [digits, digits - 3].contains(&(2 * length)) => 4,
            Some(0) => -2,
            Some(length) if self.length.len() == 2 && (2 * length - digits).abs() <= 2 => 2,
            Some(length) if length == digits || decimal_digits(digits / 2) == Some(length) => 2,
            _ => 0,
        };
        score +=
            i32::from(right_start.is_some()) + 2 * i32::from(self.has_right_start(first_digits));
        // Where the student has a separator, a column ends.
        let code = self.code.trim_start_matches(is_separator);
        let first_piece = code.split(is_separator).next().unwrap_or_default();
        let may_be_length = !self.is_parted[1] || self.length.is_empty();
        let is_split = may_be_length && (1..4).contains(&first_piece.len()) && first_piece != code;
        score + i32::from(self.is_parted[0] && self.is_parted[1]) - 3 * i32::from(is_split)
    }

    /// What keeps a loader from finding these columns.
    pub fn fault(&self, style: RecordStyle) -> Option<&'static str> {
        Some(match (self.address.len(), self.length.len()) {
            _ if style.is_length_last => "the length of a Text record comes after its code",
            (_, NEGATIVE_WIDTH) => "the length of a Text record is negative",
            (0, _) => "a Text record has no address",
            (_, 0) => "a Text record has no length",
            (..=5, _) if !self.is_parted[0] => "the address of a Text record has too few digits",
            (7, _) => "the address of a Text record has too many digits",
            _ if hex_digits(self.length).is_none() => "the length of a Text record is no number",
            (_, 2) => return None,
            (_, 1) if self.is_parted[1] => return None,
            _ => "the length column of a Text record does not have two digits",
        })
    }
}
