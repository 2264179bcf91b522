//! Gives each of a student's records a line of its own, with separators that a loader knows.

use super::around::is_end;
use super::record_style::{digit_count, excess_digits, starts_with_number};
use super::records::is_separator;
use crate::object::looks_like_records;

const NO_LETTER: &str = "a Text record lacks its T";

pub struct RecordLine {
    pub text: String,
    /// The student's line that it comes from.
    pub origin: usize,
    pub fault: Option<&'static str>,
}

/// `has_letters` says that some Text record starts with its T.
pub fn one_record_a_line(text: &str, has_letters: bool) -> Vec<RecordLine> {
    let mut lines = Vec::<RecordLine>::new();
    for (origin, line) in (1..).zip(text.lines()) {
        let (mut text, mut fault) = (line.trim().to_owned(), None);
        let is_code = starts_with_number(&text) && digit_count(&text) >= 6;
        let is_record = text.starts_with(['H', 'T', 'M', 'E']);
        let follows_text = lines.last().is_some_and(|it| it.fault == Some(NO_LETTER));
        if is_code && !has_letters && (follows_text || excess_digits(&text) == Some(0)) {
            (text, fault) = (format!("T{text}"), Some(NO_LETTER));
        } else if is_code
            && !text.contains([' ', '\t'])
            && let Some(last) = lines.last_mut().filter(|last| lacks_digits(&last.text))
        {
            last.text += &text;
            last.fault = Some("a Text record is broken across two lines");
            continue;
        } else if let Some(separator) = foreign_separator(&text) {
            text = text.replace(separator, "^");
            fault = Some("a Text record has a separator that a loader does not know");
        } else if is_record && text.matches("0x").count() > usize::from(text.starts_with('T')) {
            text = text.replace("0x", "^");
            fault = Some("a record's numbers start with 0x");
        }
        let mut add = |text: &str, fault| {
            let text = text.to_owned();
            lines.push(RecordLine {
                text,
                origin,
                fault,
            });
        };
        let mut rest = &text[..];
        while let Some(next) = next_record(rest).filter(|_| is_record && !text.starts_with('M')) {
            add(&rest[..next], fault);
            (rest, fault) = (&rest[next..], Some("two records share one line"));
        }
        if let Some((header, record)) = part_header_from_code(rest) {
            add(header, fault);
            add(
                &record,
                Some("object code follows the Header record on its line"),
            );
        } else {
            add(rest, fault);
        }
    }
    put_end_last(&mut lines);
    lines
}

/// Text records that follow the only End record belong before it, unless a Header record comes too.
fn put_end_last(lines: &mut Vec<RecordLine>) {
    let is_a = |letter: char, line: &RecordLine| {
        line.text.starts_with(letter) && looks_like_records(&line.text)
    };
    let Some(end) = lines.iter().position(|it| is_end(&it.text)) else {
        return;
    };
    let later = &lines[end + 1..];
    if later.iter().any(|it| is_a('T', it))
        && !later.iter().any(|it| is_a('H', it) || is_end(&it.text))
    {
        let mut line = lines.remove(end);
        line.fault = Some("the End record comes before a Text record");
        lines.push(line);
    }
}

fn lacks_digits(record: &str) -> bool {
    let excess = record.strip_prefix('T').and_then(excess_digits);
    excess.is_some_and(|digits| digits < 0)
}

/// A mark after the address of a Text record, or a `_` anywhere in it.
fn foreign_separator(line: &str) -> Option<char> {
    let is_foreign = |&c: &char| c.is_ascii_punctuation() && !is_separator(c) && c != '-';
    let body = line.strip_prefix("T0")?;
    let after_address = body.chars().nth(5).filter(is_foreign);
    after_address.or(body.contains('_').then_some('_'))
}

/// Where a second record starts in a line.
fn next_record(line: &str) -> Option<usize> {
    for (at, _) in line.match_indices(['T', 'M']) {
        // A name such as PROGRAM may stand before a number too, but it has no digits before it.
        let before = line[..at].chars().rev().filter(|&c| !is_separator(c));
        let follows_digits = before.take_while(char::is_ascii_hexdigit).take(6).count() == 6;
        let after = line[at + 1..].trim_start_matches(is_separator);
        if follows_digits && after.starts_with("00") {
            return Some(at);
        }
    }
    None
}

/// A Header record that code follows, and that code as a Text record at the start address.
fn part_header_from_code(line: &str) -> Option<(&str, String)> {
    let body = line.strip_prefix('H')?.trim_start_matches(is_separator);
    let name_length = body.find(is_separator).unwrap_or(6).min(6);
    let (start, rest) = six_digits(body.get(name_length..)?)?;
    let (_length, code) = six_digits(rest)?;
    let size = digit_count(code) / 2;
    let record = format!("T^{start}^{:02X}^{code}", size.min(0xFF));
    let is_code = size >= 6 && six_digits(code).is_some();
    is_code.then(|| (&line[..line.len() - code.len()], record))
}

/// The six hex digits that a text starts with, and the rest.
fn six_digits(text: &str) -> Option<(&str, &str)> {
    let (digits, rest) = text.trim_start_matches(is_separator).split_at_checked(6)?;
    let is_hex = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_hex.then_some((digits, rest))
}
