//! Places in a text, as editors count them: lines from 0, and columns in UTF-16 units from 0.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::source::{Place, Source};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Position {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

/// A part of one line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TextRange {
    pub file: String,
    pub line: usize,
    pub start: usize,
    pub end: usize,
}

pub(super) fn utf16_columns(line: &str, bytes: Range<usize>) -> Range<usize> {
    let column = |byte: usize| line[..byte].encode_utf16().count();
    column(bytes.start)..column(bytes.end)
}

/// The byte at a column. A column past the end of the line stands for its end.
fn byte_at(line: &str, column: usize) -> usize {
    let mut passed = 0;
    let found = line.char_indices().find(|(_, character)| {
        passed += character.len_utf16();
        passed > column
    });
    found.map_or(line.len(), |(byte, _)| byte)
}

impl Position {
    pub(super) fn byte_in(&self, line: &str) -> usize {
        byte_at(line, self.column)
    }
}

impl TextRange {
    /// Some bytes of a line of a source.
    pub(super) fn new(source: &Source, line: usize, bytes: Range<usize>) -> TextRange {
        let text = source.line(line + 1).unwrap_or_default();
        let Range { start, end } = utf16_columns(text, bytes);
        TextRange {
            file: source.name().to_owned(),
            line,
            start,
            end,
        }
    }

    pub fn of(place: &Place) -> TextRange {
        TextRange::new(&place.source, place.line_number() - 1, place.columns())
    }

    pub(super) fn bytes_in(&self, line: &str) -> Range<usize> {
        byte_at(line, self.start)..byte_at(line, self.end)
    }

    /// A cursor just after the last character still counts as inside.
    pub(super) fn holds(&self, position: &Position) -> bool {
        self.line == position.line
            && (self.start..=self.end).contains(&position.column)
            && self.file == position.file
    }
}
