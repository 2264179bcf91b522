//! Finds the digits of a finding in the text that a student has pasted.
//!
//! A finding names a line, and says what stands there and what should. A character is marked only
//! if the student's value is found in the text, and the right value differs in that character.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::asm::Options;
use crate::diff::{Cause, Evidence, Occurrence, SourceStatement, is_separator};
use crate::isa::Target;
use crate::object::{ObjectFile, Record, TextRecord};
use crate::source::Source;
use crate::view::object_code;

/// One character of the text. Its column counts UTF-16 units, as an editor's does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PlacedCharacter {
    line: usize,
    column: usize,
    /// In upper case.
    #[serde(skip)]
    value: char,
}

/// A column of a record, or a word of any other line.
type Characters = Vec<PlacedCharacter>;

pub struct PastedText<'a> {
    source: &'a Source,
    /// By their line, which is counted from 0.
    records: BTreeMap<usize, Record>,
    target: Target,
}

fn text_of(characters: &[PlacedCharacter]) -> String {
    characters.iter().map(|it| it.value).collect()
}

/// The characters that differ from those of `right`. If the lengths differ, that is all of them.
fn differing(own: &[PlacedCharacter], right: &str) -> Characters {
    let mut wrong = Vec::new();
    for (index, character) in own.iter().enumerate() {
        if own.len() != right.len() || right.as_bytes()[index] != character.value as u8 {
            wrong.push(*character);
        }
    }
    wrong
}

/// In code of a wrong length, the digits that agree at its start and at its end are right. So code
/// that is only cut short has no wrong digit. Nor has code that has only lost its leading zeros.
fn differing_code(mut own: &[PlacedCharacter], mut right: &str) -> Characters {
    while right.len() > own.len()
        && right.starts_with('0')
        && own.first().is_some_and(|it| it.value != '0')
    {
        right = &right[1..];
    }
    if own.len() == right.len() {
        return differing(own, right);
    }
    while let [first, rest @ ..] = own
        && let Some(after) = right.strip_prefix(first.value)
    {
        (own, right) = (rest, after);
    }
    while let [rest @ .., last] = own
        && let Some(before) = right.strip_suffix(last.value)
    {
        (own, right) = (rest, before);
    }
    own.to_vec()
}

fn hex_value(word: &str) -> Option<i64> {
    i64::from_str_radix(word, 16).ok()
}

impl<'a> PastedText<'a> {
    pub fn new(source: &'a Source, target: Target) -> Self {
        let file = ObjectFile::read(source);
        let mut records = BTreeMap::new();
        for (record, span) in file.records {
            records.insert(file.files.place(span).line_number() - 1, record);
        }
        PastedText {
            source,
            records,
            target,
        }
    }

    /// The address of the Text record or the Modification record that a finding is about.
    pub fn address_of_record(&self, place: &Occurrence) -> Option<u32> {
        match self.records.get(&place.line?.checked_sub(1)?)? {
            Record::Text(TextRecord { at, .. }) | Record::Modify { at, .. } => Some(at.offset),
            _ => None,
        }
    }

    pub fn wrong_digits(&self, cause: Cause, place: &Occurrence) -> Option<Characters> {
        use Evidence::{Digits, Instruction, Number, Text};
        let line = place.line?.checked_sub(1)?;
        match (place.expected.as_ref(), place.actual.as_ref()?) {
            (Some(Digits(right)), Digits(own)) if cause == Cause::TextLength => {
                let mut columns = self.words(line);
                columns.retain(|column| column.len() == own.len());
                in_number(&columns, hex_value(right)?, hex_value(own)?)
            }
            (right, Digits(own) | Instruction(own, _)) => {
                let right = match right {
                    Some(Digits(right) | Instruction(right, _)) => right,
                    _ => "",
                };
                self.in_code(line, place.digits_to_end, right, own)
            }
            // The length is the last column, and the start address may be the same number.
            (Some(&Number(right)), &Number(own)) if cause == Cause::HeaderLength => {
                let mut columns = self.words(line);
                columns.reverse();
                in_number(&columns, right, own)
            }
            (Some(&Number(right)), &Number(own)) if !self.records.contains_key(&line) => {
                let is_of_name = matches!(cause, Cause::Definition | Cause::LiteralPool);
                let statement = place.statement.as_deref().filter(|_| is_of_name);
                in_row(&self.words(line), statement, right, own)
            }
            (Some(&Number(right)), &Number(own)) => in_number(&self.words(line), right, own),
            (_, &Number(own)) => Some(self.in_words(line, "", &format!("{own:X}"))),
            (Some(Text(right)), Text(own)) => {
                let in_record = self.in_record(line, right, own);
                Some(in_record.unwrap_or_else(|| self.in_words(line, right, own)))
            }
            (_, Text(own)) => Some(self.in_words(line, "", own)),
            _ => None,
        }
    }

    fn in_code(
        &self,
        line: usize,
        digits_to_end: Option<usize>,
        right: &str,
        own: &str,
    ) -> Option<Characters> {
        let Some(Record::Text(record)) = self.records.get(&line) else {
            return self.in_listed_code(line, right, own);
        };
        let digits = match digits_to_end {
            Some(count) => self.written_digits(line, count, own.len())?,
            // A fix-up record ends where its instruction ends.
            None => {
                let end = record.at.plus(record.bytes.len()).offset;
                let address = end.checked_sub(own.len() as u32 / 2)?;
                self.loaded_digits(line, record, address, own.len())?
            }
        };
        (text_of(&digits) == own).then(|| differing_code(&digits, right))
    }

    /// The digits from a place in a Text record on. A long constant goes on in the next records.
    fn written_digits(&self, line: usize, to_end: usize, length: usize) -> Option<Characters> {
        let mut digits = self.characters(line);
        digits.retain(|it| !is_separator(it.value));
        digits.drain(..digits.len().checked_sub(to_end)?);
        for (&line, record) in self.records.range(line + 1..) {
            if digits.len() >= length {
                break;
            }
            if let Record::Text(record) = record {
                digits.extend(self.code_of(line, record));
            }
        }
        digits.truncate(length);
        Some(digits)
    }

    /// The digits that the records up to `last` load at an address. A fix-up record holds only a
    /// part of an instruction, and the rest is on an earlier line.
    fn loaded_digits(
        &self,
        line: usize,
        last: &TextRecord,
        address: u32,
        length: usize,
    ) -> Option<Characters> {
        let mut digits = vec![None; length];
        for (&line, record) in self.records.range(..=line).rev() {
            let record = match record {
                Record::Header { .. } => break,
                Record::Text(record) if record.at.segment == last.at.segment => record,
                _ => continue,
            };
            let start = 2 * (i64::from(address) - i64::from(record.at.offset));
            if (-(length as i64)..2 * record.bytes.len() as i64).contains(&start) {
                let code = self.code_of(line, record);
                for (index, digit) in (start..).zip(&mut digits) {
                    let here = usize::try_from(index).ok().and_then(|it| code.get(it));
                    *digit = digit.or(here.copied());
                }
            }
            if !digits.contains(&None) {
                break;
            }
        }
        digits.into_iter().collect()
    }

    /// The object code of a Text record, which is the end of its line.
    fn code_of(&self, line: usize, record: &TextRecord) -> Characters {
        let count = 2 * record.bytes.len() + usize::from(record.odd_digit.is_some());
        let mut characters = self.characters(line);
        characters.retain(|it| !is_separator(it.value));
        characters.split_off(characters.len().saturating_sub(count))
    }

    /// A listing shows a word by its value, and may have blanks between the bytes.
    fn in_listed_code(&self, line: usize, right: &str, own: &str) -> Option<Characters> {
        let shown = |digits: &str| match hex::decode(digits) {
            Ok(bytes) => object_code(&bytes, self.target),
            Err(_) => digits.to_owned(),
        };
        let words = self.plain_words(line);
        for (right, own) in [(shown(right), shown(own)), (right.into(), own.into())] {
            if let Some(word) = words.iter().rfind(|word| text_of(word) == own) {
                return Some(differing_code(word, &right));
            }
            let characters = words.concat();
            if let Some(start) = text_of(&characters).rfind(&own) {
                let code = &characters[start..start + own.len()];
                return Some(differing_code(code, &right));
            }
        }
        // In a dump, the code may lie in two rows. Each starts with its address.
        let mut characters = Vec::new();
        for row in line.saturating_sub(1)..=line + 1 {
            characters.extend(self.plain_words(row).into_iter().skip(1).flatten());
        }
        let start = text_of(&characters).find(own)?;
        Some(differing_code(
            characters.get(start..start + own.len())?,
            right,
        ))
    }

    /// For a finding that quotes whole records. The line is the first of them.
    fn in_record(&self, line: usize, right: &str, own: &str) -> Option<Characters> {
        let plain = |text: &str| {
            text.to_uppercase()
                .replace(|c: char| !c.is_ascii_alphanumeric(), "")
        };
        let characters = self.plain_words(line).concat();
        if !plain(own).starts_with(&text_of(&characters)) {
            return None;
        }
        let right = format!("{:1$.1$}", plain(right), characters.len());
        Some(differing(&characters, &right))
    }

    /// The words of the line that the student's text has, and the right text lacks.
    fn in_words(&self, line: usize, right: &str, own: &str) -> Characters {
        let split = |text: &str| {
            let words = text.split(|c: char| !c.is_ascii_alphanumeric());
            Vec::from_iter(words.map(|word| word.trim_start_matches('0').to_uppercase()))
        };
        let (right, own) = (split(right), split(own));
        let lacking = Vec::from_iter(right.iter().filter(|word| !own.contains(word)));
        let mut wrong = Vec::new();
        for word in self.words(line) {
            let text = text_of(&word).trim_start_matches('0').to_owned();
            if text.is_empty() || !own.contains(&text) || right.contains(&text) {
                continue;
            }
            match lacking[..] {
                [number] if hex_value(number).is_some() => {
                    wrong.extend(differing(&word, &format!("{number:0>0$}", word.len())));
                }
                _ => wrong.extend(word),
            }
        }
        wrong
    }

    /// The columns of a record after its letter, or else the words of the line.
    fn words(&self, line: usize) -> Vec<Characters> {
        let words = self.plain_words(line);
        let Some(record) = self.records.get(&line) else {
            return words;
        };
        let with_carets = Options {
            carets: true,
            ..Options::default()
        };
        let spelled = with_carets
            .spelling(self.target)
            .spell(record)
            .to_uppercase();
        let characters = words.concat();
        let (mut columns, mut rest) = (Vec::new(), &characters[..]);
        for wanted in spelled.split(|c: char| !c.is_ascii_alphanumeric()) {
            match rest.split_at_checked(wanted.len()) {
                Some((column, after)) if text_of(column) == wanted => {
                    columns.push(column.to_vec());
                    rest = after;
                }
                // The record is not in the book's columns, so it has separators.
                _ => return words.into_iter().skip(1).collect(),
            }
        }
        columns.split_off(1)
    }

    /// The runs of ASCII letters and digits, without the `0x` or the `H` of a number.
    fn plain_words(&self, line: usize) -> Vec<Characters> {
        let (mut words, mut word) = (Vec::new(), Vec::new());
        for character in self.characters(line) {
            if character.value == 'X' && text_of(&word) == "0" {
                word.clear();
            } else if character.value.is_ascii_alphanumeric() {
                word.push(character);
            } else if !word.is_empty() {
                words.push(std::mem::take(&mut word));
            }
        }
        words.push(word);
        for word in &mut words {
            let text = text_of(word);
            let digits = text
                .strip_suffix('H')
                .filter(|it| it.starts_with(char::is_numeric));
            word.pop_if(|_| digits.and_then(hex_value).is_some());
        }
        words
    }

    fn characters(&self, line: usize) -> Characters {
        let (mut characters, mut column) = (Vec::new(), 0);
        for value in self.source.line(line + 1).unwrap_or_default().chars() {
            characters.push(PlacedCharacter {
                line,
                column,
                value: value.to_ascii_uppercase(),
            });
            column += value.len_utf16();
        }
        characters
    }
}

/// The wrong digits in a row of a table. The student's number may be in the row several times, so
/// the numbers after the symbol's name come first. If several still fit, no digit is marked.
fn in_row(
    words: &[Characters],
    statement: Option<&SourceStatement>,
    right: i64,
    own: i64,
) -> Option<Characters> {
    let is_own = |word: &&Characters| hex_value(&text_of(word)) == Some(own);
    let name = statement.map(|it| it.label.as_ref().unwrap_or(&it.operand).to_uppercase());
    let last_word = name
        .as_deref()
        .and_then(|it| it.trim_end_matches('\'').rsplit(['\'', '=']).next());
    let mut searched = words;
    if let Some(at) = words.iter().position(|it| Some(&*text_of(it)) == last_word) {
        let after = &words[at + 1..];
        let is_number = |word: &&Characters| hex_value(&text_of(word)).is_some();
        let numbers = &after[..after.iter().take_while(is_number).count()];
        if numbers.iter().any(|word| is_own(&word)) {
            searched = numbers;
        }
    }
    let widths = Vec::from_iter(searched.iter().filter(is_own).map(Vec::len));
    let widest = widths.iter().max();
    let is_unclear = widths.iter().filter(|&it| Some(it) == widest).count() > 1;
    in_number(searched, right, own).filter(|_| !is_unclear)
}

/// The wrong digits of the word that is the student's number, in hex or else in decimal. The
/// number of a line or of a block may be equal to it, but has fewer digits.
fn in_number(words: &[Characters], right: i64, own: i64) -> Option<Characters> {
    let mut words = Vec::from_iter(words);
    words.sort_by_key(|word| Reverse(word.len()));
    if let Some(word) = words.iter().find(|it| hex_value(&text_of(it)) == Some(own)) {
        let width = word.len();
        return Some(differing(word, &format!("{right:0width$X}")));
    }
    let word = words.iter().find(|it| text_of(it).parse() == Ok(own))?;
    let width = word.len();
    Some(differing(word, &format!("{right:0width$}")))
}
