//! Stage 1 for an object program: its Text records as the student wrote them.
//!
//! A loader's reader makes bytes of the digits. That loses what a faulty record shows, such as a
//! minus sign, an odd digit, or the separators between instructions. So this keeps the characters.

use foldhash::HashSet;

use super::record_style::starts_with_number;
use crate::diff::items::ExpectedSection;
use crate::diff::reference::LONGEST_FIXUP;
use crate::image::Image;
use crate::isa::{Location, PerSegment};
use crate::object::{Module, ObjectFile, Record, TextRecord};
use crate::source::Span;

const MOST_UNREAD: usize = 1000;

/// One section of the student's file.
pub struct WrittenSection<'a> {
    pub module: &'a Module,
    pub records: Vec<WrittenText>,
    /// The lines of the Header and End records, if the section has them.
    pub header_line: Option<usize>,
    pub end_line: Option<usize>,
    /// The lines where three digits too many only look like a relocation mask.
    pub false_masks: Vec<usize>,
    /// The letter and the line of each record that cannot be read. It may hold what seems missing.
    pub unread: Vec<(char, usize)>,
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
    /// Its columns could only be guessed.
    pub is_guessed: bool,
}

impl WrittenSection<'_> {
    pub fn has_unread(&self, letter: char) -> bool {
        self.unread.iter().any(|it| it.0 == letter)
    }
}

impl WrittenText {
    /// Whether the digits are as many as the length column says.
    pub fn is_whole(&self) -> bool {
        self.digits.len() == 2 * self.declared
    }
}

pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '^' | '|' | '.' | ',')
}

/// The first `limit` sections of a file. `first` is the first section of the reference.
pub fn sections<'a>(
    file: &'a ObjectFile,
    first: &ExpectedSection,
    limit: usize,
) -> Vec<WrittenSection<'a>> {
    let texts = Vec::from_iter(file.records.iter().filter_map(|it| it.0.as_text()));
    let start = file.modules.first().map_or(0, |module| module.start);
    let masked = texts.iter().filter(|text| has_mask(text, start, first));
    let has_masks = 2 * masked.count() > texts.len();
    let mut unread = unread_records(file);
    let mut rest = &file.records[..];
    let mut sections = Vec::new();
    for (index, module) in file.modules.iter().enumerate().take(limit) {
        let next = file.modules.get(index + 1).map(|next| next.span);
        let own;
        (own, rest) =
            rest.split_at(rest.partition_point(|&(_, span)| next.is_none_or(|next| span < next)));
        let end = next.map_or(usize::MAX, |next| file.files.place(next).line_number());
        let own_unread;
        (own_unread, unread) = unread.into_iter().partition(|&(_, line)| line < end);
        sections.push(WrittenSection {
            unread: own_unread,
            ..section(file, module, own, has_masks)
        });
    }
    sections
}

fn unread_records(file: &ObjectFile) -> Vec<(char, usize)> {
    let line_of = |(_, span): &(Record, Span)| file.files.place(*span).line_number();
    let mut unread = Vec::new();
    if file.defects.iter().next().is_none() {
        return unread;
    }
    let read = HashSet::from_iter(file.records.iter().map(line_of));
    for (number, line) in (1..).zip(file.files.first().text().lines()) {
        let line = line.trim_start();
        let body = line
            .strip_prefix("END")
            .or(line.strip_prefix(['T', 'M', 'E']));
        // `E FIRST` has the name where its address should be.
        let is_end = line
            .strip_prefix('E')
            .is_some_and(|it| it.starts_with(is_separator));
        let is_record =
            body.is_some_and(starts_with_number) || is_end && read.contains(&(number - 1));
        if is_record && line.len() > 4 && !read.contains(&number) && unread.len() < MOST_UNREAD {
            unread.extend(line.chars().next().map(|letter| (letter, number)));
            // An M record may have been written into the middle of a Text record.
            let digits = line.matches(|c: char| c.is_ascii_hexdigit()).count();
            unread.extend((line.starts_with('M') && digits > 20).then_some(('T', number)));
        }
    }
    unread.extend(lines_of_bare_code(file).into_iter().map(|line| ('T', line)));
    unread
}

/// The lines among the records that have only hex digits. Each is a Text record that has lost its
/// first columns.
pub fn lines_of_bare_code(file: &ObjectFile) -> Vec<usize> {
    let line_of = |(_, span): &(Record, Span)| file.files.place(*span).line_number();
    let first = file.records.first().map_or(0, line_of);
    let last = file.records.last().map_or(0, line_of);
    let mut bare = Vec::new();
    for (number, line) in (1..last).zip(file.files.first().text().lines()).skip(first) {
        let is_code =
            line.trim().len() >= 6 && line.trim().bytes().all(|it| it.is_ascii_hexdigit());
        // A line such as `E32019` may be read as a record.
        let is_read = || file.records.binary_search_by_key(&number, line_of).is_ok();
        if is_code && bare.len() < MOST_UNREAD && !is_read() {
            bare.push(number);
        }
    }
    bare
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
        false_masks: Vec::new(),
        unread: Vec::new(),
    };
    let mut written = PerSegment::<Image>::default();
    // In one record of several, three digits are likelier to be a short instruction than a mask.
    let mut seems_masked = Vec::new();
    for (record, span) in records {
        let place = file.files.place(*span);
        seems_masked.extend(record.as_text().map(|it| shows_mask(place.line_text(), it)));
    }
    let is_lone = seems_masked.len() > 1 && seems_masked.iter().filter(|&&it| it).count() == 1;
    for (record, span) in records {
        let place = file.files.place(*span);
        match record {
            Record::Header { .. } => section.header_line = Some(place.line_number()),
            Record::End(_) => section.end_line = Some(place.line_number()),
            Record::Text(text) => {
                let shows_mask =
                    seems_masked[section.records.len()] && (!is_lone || text.mask.is_some());
                let count = digit_count(text, has_masks, shows_mask);
                if text.mask.is_some() && !has_masks && !shows_mask {
                    section.false_masks.push(place.line_number());
                }
                let (digits, separators) = last_digits(place.line_text(), count);
                let size = text.declared.min(count.div_ceil(2) + 1).max(1);
                let image = &mut written[text.at.segment];
                let is_mostly_written = image.get(text.at.plus((size - 1) / 2).offset).is_some();
                let is_fixup = image.write(text.at.offset, &vec![0; size]) == Some(text.at.offset)
                    && is_mostly_written
                    && (1..=2 * LONGEST_FIXUP).contains(&count);
                section.records.push(WrittenText {
                    at: text.at,
                    declared: text.declared,
                    digits,
                    separators,
                    line: place.line_number(),
                    is_fixup,
                    is_guessed: !text.is_whole() && has_wrong_length_width(place.line_text()),
                });
            }
            _ => {}
        }
    }
    // An assembler that gives every record one address writes no fix-ups by that.
    let records = &mut section.records;
    let is_below_start = |it: &WrittenText| it.at.offset < module.start;
    if records
        .iter()
        .all(|it| it.at == records[0].at && is_below_start(it))
    {
        records
            .iter_mut()
            .for_each(|record| record.is_fixup = false);
    }
    section
}

/// A record with three digits too many only seems to have a mask, if its code starts with them.
fn has_mask(text: &TextRecord, own_start: u32, expected: &ExpectedSection) -> bool {
    let offset = text.at.offset.wrapping_sub(own_start);
    let at = text
        .at
        .segment
        .at(offset.wrapping_add(expected.module.start));
    let right = &expected.items[expected.point_at(at).item].code;
    let is_right = |byte: u16| right.starts_with(&format!("{byte:02X}"));
    let starts_after_mask = text.bytes.first().is_some_and(|&it| is_right(it.into()));
    text.mask
        .is_some_and(|mask| starts_after_mask || !is_right(mask >> 4))
}

/// Whether separators set three digits apart after the length, and either the length or their bits
/// show them to be a mask. A short instruction would have bits for words that are not there.
fn shows_mask(line: &str, text: &TextRecord) -> bool {
    let fields = fields_of(line);
    let [_, _, _, mask, code @ ..] = &fields[..] else {
        return false;
    };
    let words = code.len().max(code.concat().len().div_ceil(6)) as u32;
    let bits = u16::from_str_radix(mask, 16);
    let fits = words > 0 && bits.is_ok_and(|bits| bits.trailing_zeros() + words >= 12);
    let are_whole =
        code.iter().all(|it| it.len() > 3) || code.first().is_some_and(|it| it.len() == 6);
    mask.len() == 3 && (text.mask.is_some() || fits && are_whole)
}

fn fields_of(line: &str) -> Vec<&str> {
    Vec::from_iter(line.split(is_separator).filter(|it| !it.is_empty()))
}

/// Whether the length stands between separators, and does not have two digits.
fn has_wrong_length_width(line: &str) -> bool {
    let fields = fields_of(line);
    matches!(fields[..], ["T", _, length, _, ..] if length.len() != 2)
}

/// The reader sees a relocation mask in any record that has three digits too many. Whether there
/// really is one depends on the other records.
fn digit_count(text: &TextRecord, has_masks: bool, shows_mask: bool) -> usize {
    let count = 2 * text.bytes.len() + usize::from(text.odd_digit.is_some());
    match (text.mask, has_masks || shows_mask) {
        (Some(_), false) => count + 3,
        (None, true) if shows_mask || !text.is_whole() => count.saturating_sub(3),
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
            let c = if c.is_ascii() { c } else { '?' };
            reversed.push(c.to_ascii_uppercase());
        } else if !reversed.is_empty() {
            separators.push(count - reversed.len());
        }
    }
    separators.dedup();
    separators.reverse();
    // Separators between all bytes, or after each opcode, do not show where instructions start. Nor
    // does a stray blank in a record whose columns have none.
    let pieces = separators.len() + 1;
    let is_stray = count > 12 * pieces && !line.chars().take(10).any(is_separator);
    let has_whole_bytes = separators.iter().all(|offset| offset % 2 == 0);
    if count < 4 * pieces && has_whole_bytes && (pieces > 4 || count <= 3 * pieces)
        || count < 2 * pieces
        || is_stray
    {
        separators.clear();
    }
    (reversed.into_iter().rev().collect(), separators)
}
