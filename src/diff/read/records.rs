//! Stage 1 for an object program: its Text records as the student wrote them.
//!
//! A loader's reader makes bytes of the digits. That loses what a faulty record shows, such as a
//! minus sign, an odd digit, or the separators between instructions. So this keeps the characters.

use crate::diff::reference::LONGEST_FIXUP;
use crate::image::Image;
use crate::isa::{Location, PerSegment};
use crate::object::{Module, ObjectFile, Record, TextRecord};
use crate::source::{Source, Span};

/// One section of the student's file.
pub struct WrittenSection<'a> {
    pub module: &'a Module,
    pub records: Vec<WrittenText>,
    /// The lines of the Header and End records, if the section has them.
    pub header_line: Option<usize>,
    pub end_line: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct WrittenText {
    pub at: Location,
    /// What the length column says.
    pub declared: usize,
    /// The object code in upper case, without separators. Not every character need be a digit.
    pub digits: String,
    /// Where the student's separators stand in `digits`, if they seem to part the instructions.
    pub separators: Vec<usize>,
    pub line: usize,
    /// It is short, and starts on bytes that an earlier record has written.
    pub is_fixup: bool,
}

impl WrittenText {
    /// Whether the digits are as many as the length column says.
    pub fn is_whole(&self) -> bool {
        self.digits.len() == 2 * self.declared
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '^' | '|' | '.' | ',')
}

/// The first `limit` sections of a file.
pub fn sections(file: &ObjectFile, limit: usize) -> Vec<WrittenSection<'_>> {
    let texts = || {
        file.records
            .iter()
            .filter_map(|(record, _)| record.as_text())
    };
    let has_masks = 2 * texts().filter(|text| text.mask.is_some()).count() > texts().count();
    let mut rest = &file.records[..];
    let mut sections = Vec::new();
    for (index, module) in file.modules.iter().enumerate().take(limit) {
        let next = file.modules.get(index + 1).map(|next| next.span);
        let own;
        (own, rest) =
            rest.split_at(rest.partition_point(|&(_, span)| next.is_none_or(|next| span < next)));
        sections.push(section(file, module, own, has_masks));
    }
    sections
}

fn section<'a>(
    file: &ObjectFile,
    module: &'a Module,
    records: &[(Record, Span)],
    has_masks: bool,
) -> WrittenSection<'a> {
    let mut section = WrittenSection {
        module,
        records: Vec::new(),
        header_line: None,
        end_line: None,
    };
    let mut written = PerSegment::<Image>::default();
    for (record, span) in records {
        let place = file.files.place(*span);
        match record {
            Record::Header { .. } => section.header_line = Some(place.line_number()),
            Record::End(_) => section.end_line = Some(place.line_number()),
            Record::Text(text) => {
                let count = digit_count(text, has_masks);
                let (digits, separators) = last_digits(place.line_text(), count);
                let size = text.declared.min(count.div_ceil(2) + 1).max(1);
                let overwritten = written[text.at.segment].write(text.at.offset, &vec![0; size]);
                let is_fixup = overwritten == Some(text.at.offset) && count <= 2 * LONGEST_FIXUP;
                section.records.push(WrittenText {
                    at: text.at,
                    declared: text.declared,
                    digits,
                    separators,
                    line: place.line_number(),
                    is_fixup,
                });
            }
            _ => {}
        }
    }
    section
}

/// The reader sees a relocation mask in any record that has three digits too many. Whether there
/// really is one depends on the other records.
fn digit_count(text: &TextRecord, has_masks: bool) -> usize {
    let count = 2 * text.bytes.len() + usize::from(text.odd_digit.is_some());
    match (text.mask, has_masks) {
        (Some(_), false) => count + 3,
        (None, true) if !text.is_whole() => count.saturating_sub(3),
        _ => count,
    }
}

/// The last `count` characters of a line that are no separators, and where separators part them.
fn last_digits(line: &str, count: usize) -> (String, Vec<usize>) {
    let (mut reversed, mut separators) = (Vec::with_capacity(count), Vec::new());
    for c in line.chars().rev() {
        if reversed.len() == count {
            break;
        }
        if !is_separator(c) {
            reversed.push(if c.is_ascii() {
                c.to_ascii_uppercase()
            } else {
                '?'
            });
        } else if !reversed.is_empty() {
            separators.push(count - reversed.len());
        }
    }
    separators.dedup();
    separators.reverse();
    // Separators between all bytes, or after each opcode, do not show where instructions start.
    if count < 4 * (separators.len() + 1) {
        separators.clear();
    }
    (reversed.into_iter().rev().collect(), separators)
}

/// Rewrites the Text records whose columns a loader cannot find, so that their code can still be
/// judged. Returns the new file and the first line that was changed, if any was.
///
/// Three spellings are known: numbers that start with `0x`, an address that is not padded to six
/// digits in a record with no separators, and a record that lacks its `T`.
pub fn respell(source: &Source) -> Option<(Source, usize)> {
    let has_no_text = !source
        .text()
        .lines()
        .any(|line| line.trim_start().starts_with('T'));
    let mut first_changed = None;
    let mut text = String::new();
    for (number, line) in (1..).zip(source.text().lines()) {
        let is_record = line.trim_start().starts_with(['H', 'T', 'M', 'E']) && line.len() < 4096;
        let respelled = match line.trim() {
            line if is_record
                && line.matches("0x").count() > usize::from(line.starts_with('T')) =>
            {
                Some(line.replace("0x", "^"))
            }
            line if has_no_text && has_right_length(line, 6) => Some(format!("T{line}")),
            line => padded(line),
        };
        if respelled.is_some() {
            first_changed.get_or_insert(number);
        }
        text += respelled.as_deref().unwrap_or(line);
        text.push('\n');
    }
    Some((Source::unlimited(source.name(), text), first_changed?))
}

/// Whether a line is an address of so many digits, a length, and that many bytes.
fn has_right_length(body: &str, address_width: usize) -> bool {
    let length = body
        .get(address_width..address_width + 2)
        .and_then(|digits| usize::from_str_radix(digits, 16).ok());
    body.bytes().all(|byte| byte.is_ascii_hexdigit())
        && length.is_some_and(|length| length > 0 && body.len() == address_width + 2 + 2 * length)
}

/// `T10000314100F` as `T^1000^03^14100F`, if that is the one reading whose length is right.
fn padded(line: &str) -> Option<String> {
    let body = line.strip_prefix('T')?;
    // A padded address starts with a zero in any program below 100000.
    if has_right_length(body, 6) || body.starts_with("00") && !has_right_length(body, 4) {
        return None;
    }
    let width = [4, 3, 2, 1, 5]
        .into_iter()
        .find(|&width| has_right_length(body, width))?;
    let (address, rest) = body.split_at(width);
    Some(format!("T^{address}^{}^{}", &rest[..2], &rest[2..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_keeps_its_characters_and_its_separators() {
        let text = "HP     000000000009\nT^0^09^032003^b410^-0005\nT^1^02^2004\nE\n";
        let file = ObjectFile::read(&Source::unlimited("p", text));
        let section = &sections(&file, 1)[0];
        let [code, fixup] = &section.records[..] else {
            panic!("there are two Text records");
        };
        assert_eq!(
            (&*code.digits, &code.separators[..]),
            ("032003B410-0005", &[6, 10][..])
        );
        assert_eq!((code.is_fixup, fixup.is_fixup), (false, true));
        assert_eq!((section.header_line, section.end_line), (Some(1), Some(4)));
    }

    #[test]
    fn an_unpadded_address_is_found_by_the_length_column() {
        assert_eq!(padded("T10000314100F").unwrap(), "T^1000^03^14100F");
        assert_eq!(padded("T0010000314100F"), None);
        assert_eq!(padded("T001000031410F"), None);
    }
}
