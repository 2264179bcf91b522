//! A screen, and the picture that it shows.

use std::fmt;
use std::str::FromStr;

use super::DeviceRules;
use crate::isa::{Endian, Named, hex_address};
use crate::vm::Processor;

const MAX_CELLS: u64 = 1 << 20;
const MAX_SIDE: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenKind {
    /// A byte for each character.
    Text,
    Pixels,
    /// A byte for each seven-segment digit, from right to left.
    Digits,
}

impl Named for ScreenKind {
    const NAMES: &[(&str, Self)] = &[
        ("text", Self::Text),
        ("pixels", Self::Pixels),
        ("digits", Self::Digits),
    ];
}

/// A window on memory. Its cells lie row by row from `address` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screen {
    pub kind: ScreenKind,
    pub columns: u32,
    pub rows: u32,
    pub address: u32,
}

/// A screen as a user asks for it, as in `pixels:32x32@10008000`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScreenRequest {
    pub kind: ScreenKind,
    /// Columns and rows.
    pub size: Option<(u32, u32)>,
    pub address: Option<u32>,
}

/// Red, green and blue.
pub type Colour = [u8; 3];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Picture {
    /// Rows of equal length.
    Text(Vec<Vec<char>>),
    Pixels(Vec<Vec<Colour>>),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScreenError {
    #[error("a screen is text, pixels or digits, as in pixels:64x32@A000")]
    Kind,
    #[error("a size is columns and rows, as in 64x32")]
    Size,
    #[error("a screen has from 1 to {MAX_SIDE} cells on a side, and at most {MAX_CELLS} in all")]
    Limit,
    #[error("the address after @ is up to 8 hex digits")]
    Address,
}

impl FromStr for ScreenRequest {
    type Err = ScreenError;

    fn from_str(text: &str) -> Result<Self, ScreenError> {
        let (text, address) = split_off(text, '@');
        let (kind, size) = split_off(text, ':');
        let hex = |digits| hex_address(digits).ok_or(ScreenError::Address);
        Ok(ScreenRequest {
            kind: ScreenKind::named(kind).ok_or(ScreenError::Kind)?,
            size: size.map(read_size).transpose()?,
            address: address.map(hex).transpose()?,
        })
    }
}

fn split_off(text: &str, mark: char) -> (&str, Option<&str>) {
    match text.split_once(mark) {
        Some((before, after)) => (before.trim(), Some(after.trim())),
        None => (text.trim(), None),
    }
}

fn read_size(text: &str) -> Result<(u32, u32), ScreenError> {
    let (columns, rows) = text.split_once(['x', 'X', '×']).ok_or(ScreenError::Size)?;
    let side = |digits: &str| digits.trim().parse().map_err(|_| ScreenError::Size);
    checked_size(side(columns)?, side(rows)?).ok_or(ScreenError::Limit)
}

pub fn checked_size(columns: u32, rows: u32) -> Option<(u32, u32)> {
    let fits = [columns, rows]
        .iter()
        .all(|side| (1..=MAX_SIDE).contains(side));
    (fits && u64::from(columns) * u64::from(rows) <= MAX_CELLS).then_some((columns, rows))
}

impl ScreenRequest {
    /// The screen, with what is not given taken from another.
    pub fn completed_by(self, usual: Screen) -> Screen {
        let (columns, rows) = self.size.unwrap_or((usual.columns, usual.rows));
        Screen {
            kind: self.kind,
            columns,
            rows,
            address: self.address.unwrap_or(usual.address),
        }
    }
}

/// As `--screen` takes it.
impl fmt::Display for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}x{}@{:X}",
            self.kind.name(),
            self.columns,
            self.rows,
            self.address
        )
    }
}

impl Screen {
    fn cell_size(self, rules: &DeviceRules) -> u32 {
        if self.kind == ScreenKind::Pixels {
            rules.pixel_size
        } else {
            1
        }
    }

    /// The address after the last cell.
    pub fn end(self, rules: &DeviceRules) -> u64 {
        u64::from(self.address) + u64::from(self.columns * self.rows * self.cell_size(rules))
    }

    pub fn picture(self, cpu: &dyn Processor, rules: &DeviceRules, endian: Endian) -> Picture {
        let length = self.end(rules) - u64::from(self.address);
        let mut bytes = cpu.bytes(self.address, length as u32);
        bytes.resize(length as usize, 0);
        let rows = bytes.chunks((self.columns * self.cell_size(rules)) as usize);
        let pixel = |cell: &[u8]| (rules.colour)(endian.read(cell) as u32);
        let pixels = |row: &[u8]| row.chunks(rules.pixel_size as usize).map(pixel).collect();
        match self.kind {
            ScreenKind::Text => Picture::Text(
                rows.map(|row| row.iter().map(character).collect())
                    .collect(),
            ),
            ScreenKind::Pixels => Picture::Pixels(rows.map(pixels).collect()),
            ScreenKind::Digits => Picture::Text(rows.flat_map(seven_segments).collect()),
        }
    }
}

/// A byte as Latin-1. One that is no visible character is a blank.
fn character(byte: &u8) -> char {
    Some(char::from(*byte))
        .filter(|c| !c.is_control() && *byte != 0xAD)
        .unwrap_or(' ')
}

/// Three lines of text. Bits 0 to 6 are the segments a to g, and bit 7 is the point.
fn seven_segments(digits: &[u8]) -> [Vec<char>; 3] {
    const LINES: [[(u8, char); 4]; 3] = [
        [(0, ' '), (0x01, '_'), (0, ' '), (0, ' ')],
        [(0x20, '|'), (0x40, '_'), (0x02, '|'), (0, ' ')],
        [(0x10, '|'), (0x08, '_'), (0x04, '|'), (0x80, '.')],
    ];
    LINES.map(|line| {
        let draw = |&bits: &u8| line.map(|(bit, mark)| if bits & bit != 0 { mark } else { ' ' });
        digits.iter().rev().flat_map(draw).collect()
    })
}

impl Picture {
    /// Columns and rows.
    pub fn size(&self) -> (usize, usize) {
        match self {
            Picture::Text(rows) => (rows[0].len(), rows.len()),
            Picture::Pixels(rows) => (rows[0].len(), rows.len()),
        }
    }

    /// The column and the row of each cell that differs from another picture of the same screen.
    pub fn differences(&self, other: &Picture) -> Vec<(usize, usize)> {
        let (columns, rows) = self.size();
        let differs = |&(x, y): &(usize, usize)| match (self, other) {
            (Picture::Text(own), Picture::Text(other)) => own[y][x] != other[y][x],
            (Picture::Pixels(own), Picture::Pixels(other)) => own[y][x] != other[y][x],
            _ => true,
        };
        (0..rows)
            .flat_map(|y| (0..columns).map(move |x| (x, y)))
            .filter(differs)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_may_leave_out_its_size_and_address() {
        let usual = Screen {
            kind: ScreenKind::Text,
            columns: 80,
            rows: 25,
            address: 0xB800,
        };
        let shown = |text: &str| {
            text.parse()
                .map(|it: ScreenRequest| it.completed_by(usual).to_string())
        };
        assert_eq!(shown("text"), Ok("text:80x25@B800".into()));
        assert_eq!(shown("Text:17 x 17"), Ok("text:17x17@B800".into()));
        assert_eq!(shown("pixels@0xa000"), Ok("pixels:80x25@A000".into()));
        assert_eq!(shown("pixels:0x4"), Err(ScreenError::Limit));
        assert_eq!(shown("pixels:4096x4096"), Err(ScreenError::Limit));
        assert_eq!(shown("pixels:64"), Err(ScreenError::Size));
        assert_eq!(shown("bitmap"), Err(ScreenError::Kind));
    }

    #[test]
    fn digits_are_drawn_from_right_to_left() {
        let lines = seven_segments(&[0xDB, 0x66]).map(String::from_iter);
        assert_eq!(lines, ["     _  ", "|_|  _| ", "  | |_ ."]);
    }
}
