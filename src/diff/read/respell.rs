//! Rewrites the records whose columns a loader cannot find, so that their code can still be judged.
//!
//! One assembler prints all of its Text records in one style. So each style is tried on the whole
//! file. The best one gives lengths that fit the code, and addresses at which that code belongs.

use foldhash::{HashMap, HashSet};

use super::records::is_separator;
use crate::diff::counter::decimal_digits;
use crate::diff::finding::{Cause, Explanation};
use crate::diff::reference::Reference;
use crate::object::ObjectFile;
use crate::source::Source;

/// A style is chosen from so many records.
const RECORDS_TRIED: usize = 50;
/// The widths that each column may have in one file. The book's come first.
const ADDRESS_WIDTHS: [&[usize]; 5] = [&[6], &[5], &[4], &[4, 5, 3, 2, 1], &[0]];
const LENGTH_WIDTHS: [&[usize]; 6] = [&[2], &[2, 1], &[3], &[4], &[6], &[0]];
/// Some other style fits a faulty record by chance.
const BOOK_STYLE_BONUS: i32 = 2;
/// C prints a negative length with 8 digits, such as `FFFFDF9B`.
const NEGATIVE_WIDTH: usize = 8;
const RULE: &str = "a record has its own line, and its letter is followed by an address of 6 hex \
                    digits and a length of 2";

#[derive(Default)]
pub struct Respelling {
    text: String,
    /// For each line of the new text, the student's line that it comes from.
    pub origins: Vec<usize>,
    /// Each line of the new text that was changed, and what was wrong in it.
    pub faults: Vec<(usize, Explanation)>,
}

#[derive(Clone, Copy)]
struct RecordStyle {
    address_widths: &'static [usize],
    length_widths: &'static [usize],
    is_length_last: bool,
}

/// One way to cut a Text record.
struct TextColumns<'a> {
    address: &'a str,
    length: &'a str,
    code: &'a str,
    /// Whether a separator follows the address, and whether one parts the length from the code.
    is_parted: [bool; 2],
}

/// The first two digits of the right code at each address.
type FirstDigits<'a> = HashMap<u32, &'a str>;

/// `None` if no record has to be rewritten.
pub fn respell(reference: &Reference, file: &ObjectFile) -> Option<(ObjectFile, Respelling)> {
    let source = file.files.first();
    let with_letter = |letter| {
        source
            .text()
            .lines()
            .filter_map(move |it| it.trim().strip_prefix(letter))
    };
    let has_short_addresses = with_letter('M').next().is_some()
        && with_letter('M').all(|body| with_address_padded(body).is_some());
    if file.defects.iter().next().is_none() && !has_short_addresses {
        return None;
    }
    let mut first_digits = FirstDigits::default();
    for section in &reference.sections {
        for item in section.items.iter().filter(|item| item.is_loaded()) {
            first_digits
                .entry(item.at.offset)
                .or_insert(&item.code[..2]);
        }
    }
    let lines = one_record_a_line(source.text(), with_letter('T').next().is_some());
    let mut bodies = Vec::from_iter(lines.iter().filter_map(|it| it.text.strip_prefix('T')));
    bodies.truncate(RECORDS_TRIED);
    let style = RecordStyle::best(&bodies, &first_digits);
    let mut respelling = Respelling::default();
    // A record with no address goes where the one before it ends.
    let mut reached = file.modules.first().map_or(0, |module| module.start);
    for (number, mut line) in (1..).zip(lines) {
        let mut cause = Cause::MalformedRecord;
        if has_short_addresses
            && let Some(mended) = line.text.strip_prefix('M').and_then(with_address_padded)
        {
            (line.text, line.fault) = (
                mended,
                Some("the address of an M record has too few digits"),
            );
        } else if let Some(body) = line.text.strip_prefix('T')
            && let Some((_, columns)) = style.read(body, &first_digits)
        {
            let address = u32::from_str_radix(columns.address, 16).unwrap_or(reached);
            let size = digit_count(columns.code) / 2;
            reached = address.saturating_add(size as u32);
            if let Some(fault) = columns.fault(style) {
                if columns.length.len() == NEGATIVE_WIDTH {
                    cause = Cause::TextLength;
                }
                let text = format!("T^{address:06X}^{:02X}^{}", size.min(0xFF), columns.code);
                (line.text, line.fault) = (text, Some(fault));
            }
        }
        let fault = line.fault.map(|it| (number, cause.says(it).because(RULE)));
        respelling.faults.extend(fault);
        respelling.origins.push(line.origin);
        respelling.text += &(line.text + "\n");
    }
    respelling.faults.first()?;
    let text = std::mem::take(&mut respelling.text);
    Some((
        ObjectFile::read(&Source::unlimited(source.name(), text)),
        respelling,
    ))
}

struct RecordLine {
    text: String,
    origin: usize,
    fault: Option<&'static str>,
}

/// Parts records that share a line, joins one that is broken, and takes out foreign separators.
fn one_record_a_line(text: &str, has_letters: bool) -> Vec<RecordLine> {
    let mut lines = Vec::<RecordLine>::new();
    for (origin, line) in (1..).zip(text.lines()) {
        let (mut text, mut fault) = (line.trim().to_owned(), None);
        let is_code = starts_with_number(&text) && digit_count(&text) >= 6;
        let is_record = text.starts_with(['H', 'T', 'M', 'E']);
        if is_code && !has_letters && excess_digits(&text) == Some(0) {
            (text, fault) = (format!("T{text}"), Some("a Text record lacks its T"));
        } else if let Some(last) = lines
            .last_mut()
            .filter(|_| is_code && !text.contains([' ', '\t']))
            && last
                .text
                .strip_prefix('T')
                .and_then(excess_digits)
                .is_some_and(|it| it < 0)
        {
            last.text += &text;
            last.fault = Some("a Text record is broken across two lines");
            continue;
        } else if text.starts_with("T0") && text.contains('_') {
            (text, fault) = (
                text.replace('_', "^"),
                Some("a Text record has a `_` in it"),
            );
        } else if is_record && text.matches("0x").count() > usize::from(text.starts_with('T')) {
            (text, fault) = (
                text.replace("0x", "^"),
                Some("a record's numbers start with 0x"),
            );
        }
        let mut start = 0;
        for (at, _) in text
            .match_indices(['T', 'M'])
            .filter(|_| is_record && !text.starts_with('M'))
        {
            if at > 8
                && text[at + 1..]
                    .trim_start_matches(is_separator)
                    .starts_with("00")
            {
                lines.push(RecordLine {
                    text: text[start..at].to_owned(),
                    origin,
                    fault,
                });
                (start, fault) = (at, Some("two records share one line"));
            }
        }
        lines.push(RecordLine {
            text: text[start..].to_owned(),
            origin,
            fault,
        });
    }
    lines
}

fn starts_with_number(text: &str) -> bool {
    text.trim_start_matches(is_separator)
        .starts_with(char::is_numeric)
}

fn digit_count(text: &str) -> usize {
    text.chars().filter(|&c| !is_separator(c)).count()
}

/// How many digits more a Text record has than its length says, if it has the book's columns.
fn excess_digits(body: &str) -> Option<i64> {
    TextColumns::cut(body, 6, 2, false)?.excess_digits()
}

/// `M0000705` has an address of five digits, and not the length 5 after the address 000070.
fn with_address_padded(body: &str) -> Option<String> {
    let (digits, name) = body.split_at(body.find(['+', '-']).unwrap_or(body.len()));
    let (address, length) = digits.split_at_checked(digits.len().checked_sub(2)?)?;
    let is_short = address.len() < 6 && u32::from_str_radix(address, 16).is_ok();
    (is_short && ["04", "05", "06"].contains(&length))
        .then(|| format!("M{address:0>6}{length}{name}"))
}

impl RecordStyle {
    /// The book's style comes first. Of equally good ones, the earlier counts.
    fn best(bodies: &[&str], first_digits: &FirstDigits) -> RecordStyle {
        let mut styles = Vec::new();
        for address_widths in ADDRESS_WIDTHS {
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
            let mut addresses = HashSet::default();
            for (own_score, columns) in bodies.iter().filter_map(|it| style.read(it, first_digits))
            {
                if columns.address.is_empty() || addresses.insert(columns.address) {
                    score += own_score;
                }
            }
            if score > best_score {
                (best, best_score) = (style, score);
            }
        }
        best
    }

    /// The best way to cut a record in this style, and its score.
    fn read<'a>(self, body: &'a str, first_digits: &FirstDigits) -> Option<(i32, TextColumns<'a>)> {
        let mut best: Option<(i32, TextColumns)> = None;
        for &address_width in self.address_widths {
            for &length_width in [NEGATIVE_WIDTH].iter().chain(self.length_widths) {
                let cut = TextColumns::cut(body, address_width, length_width, self.is_length_last);
                let Some(columns) = cut else {
                    continue;
                };
                // A column whose width varies is not padded.
                let is_padded = |widths: &[usize], it: &str| {
                    widths.len() > 1 && it.len() > 1 && it.starts_with('0')
                };
                if is_padded(self.address_widths, columns.address)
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

/// The first `width` hex digits of a text, or fewer if a separator ends them, and the rest.
fn column(text: &str, width: usize) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(is_separator);
    let digits = text.bytes().take(width).take_while(u8::is_ascii_hexdigit);
    let (column, rest) = text.split_at(digits.count());
    (column.len() == width || !column.is_empty() && rest.starts_with(is_separator))
        .then_some((column, rest))
}

impl<'a> TextColumns<'a> {
    fn cut(
        body: &'a str,
        address_width: usize,
        length_width: usize,
        is_length_last: bool,
    ) -> Option<Self> {
        let (address, rest) = column(body, address_width)?;
        let (mut length, mut code) = column(rest, length_width)?;
        if is_length_last {
            let rest = rest.trim_end_matches(is_separator);
            (code, length) = rest.split_at_checked(rest.len().checked_sub(length_width)?)?;
        }
        let is_negative =
            length.len() == NEGATIVE_WIDTH && length.to_uppercase().starts_with("FFFF");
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

    /// How much speaks for this way to cut the record.
    fn score(&self, first_digits: &FirstDigits) -> i32 {
        let digits = digit_count(self.code) as i64;
        let mut score = match i64::from_str_radix(self.length, 16).ok() {
            _ if self.length.len() == NEGATIVE_WIDTH => 5,
            Some(_) if digits == 0 && self.address.len() == 6 && self.length.len() == 2 => 4,
            // Three more digits are a relocation mask.
            Some(length) if length > 0 && [digits, digits - 3].contains(&(2 * length)) => 4,
            Some(0) => 0,
            Some(length) if self.length.len() == 2 && (2 * length - digits).abs() <= 2 => 2,
            Some(length) if length == digits || decimal_digits(digits / 2) == Some(length) => 2,
            _ => 0,
        };
        let address = u32::from_str_radix(self.address, 16).ok();
        if let Some(right) = address.and_then(|it| first_digits.get(&it)) {
            let given = self.code.trim_start_matches(is_separator).get(..2);
            score += 1 + 2 * i32::from(given.is_some_and(|it| it.eq_ignore_ascii_case(right)));
        }
        // Where the student has a separator, a column ends.
        let first_piece = self.code.split(is_separator).next().unwrap_or_default();
        let is_split =
            !self.is_parted[1] && (1..4).contains(&first_piece.len()) && first_piece != self.code;
        score + i32::from(self.is_parted[0] && self.is_parted[1]) - 2 * i32::from(is_split)
    }

    /// What keeps a loader from finding these columns.
    fn fault(&self, style: RecordStyle) -> Option<&'static str> {
        Some(match (self.address.len(), self.length.len()) {
            _ if style.is_length_last => "the length of a Text record comes after its code",
            (_, NEGATIVE_WIDTH) => "the length of a Text record is negative",
            (0, _) => "a Text record has no address",
            (_, 0) => "a Text record has no length",
            (..6, _) if !self.is_parted[0] => "the address of a Text record has too few digits",
            (_, 2) => return None,
            (_, 1) if self.is_parted[1] => return None,
            _ => "the length column of a Text record does not have two digits",
        })
    }
}
