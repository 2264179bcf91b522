//! Cuts a line of any table into cells. Tabs, commas, bars, colons and quotes all part cells.

/// A run of letters and digits, in upper case. It may start with a minus sign.
pub type TableWord = String;

/// Only so much of a line is read, so that garbage is quick to refuse.
const LONGEST_LINE: usize = 20_000;

/// A file is read only up to so many cells, which keeps its memory within bounds.
const MOST_CELLS: usize = 5_000_000;

/// The number, the text and the cells of each line, up to the limits.
pub fn lines_of(
    text: &str,
    most_lines: usize,
) -> impl Iterator<Item = (usize, &str, Vec<TableWord>)> {
    let lines = (1..).zip(text.lines()).take(most_lines);
    lines.scan(MOST_CELLS, |room, (number, line)| {
        let cells = cells(line);
        *room = room.checked_sub(cells.len())?;
        Some((number, line, cells))
    })
}

pub fn cells(line: &str) -> Vec<TableWord> {
    let line = without_colours(line);
    let mut cells: Vec<TableWord> = Vec::new();
    let mut previous = ' ';
    let mut is_negative = false;
    for c in line.chars().take(LONGEST_LINE) {
        if !is_word_character(c) {
            is_negative = c == '-' && !is_word_character(previous) && previous != '-';
        } else if let (true, Some(cell)) = (is_word_character(previous), cells.last_mut()) {
            cell.extend(c.to_uppercase());
        } else {
            let sign = if is_negative && c.is_ascii_digit() {
                "-"
            } else {
                ""
            };
            cells.push(format!("{sign}{}", c.to_uppercase()));
        }
        previous = c;
    }
    cells
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// Output that was saved from a terminal may have codes such as `ESC [ 3 1 m` in it.
fn without_colours(line: &str) -> String {
    let mut parts = line.split('\x1B');
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| {
        part.split_once(char::is_alphabetic)
            .map_or("", |(_, rest)| rest)
    });
    std::iter::once(first).chain(rest).collect()
}

/// The digits of a cell that is a number in hex, without any `0x` before them or `H` after.
pub fn hex_digits(cell: &str) -> Option<&str> {
    let digits = cell
        .strip_prefix("0X")
        .or(cell
            .strip_suffix('H')
            .filter(|_| cell.starts_with(char::is_numeric)))
        .unwrap_or(cell);
    let unsigned = digits.strip_prefix('-').unwrap_or(digits);
    (!unsigned.is_empty() && unsigned.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then_some(digits)
}

/// How a column of a table writes its addresses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Notation {
    pub radix: u32,
    /// An address is counted from the start of its program block, as in the book's Fig. 2.12.
    pub within_block: bool,
}

impl Notation {
    /// The usual one is first.
    pub const ALL: [Notation; 4] = [
        Notation {
            radix: 16,
            within_block: false,
        },
        Notation {
            radix: 16,
            within_block: true,
        },
        Notation {
            radix: 10,
            within_block: false,
        },
        Notation {
            radix: 10,
            within_block: true,
        },
    ];

    /// The address in a cell, for something in the block that starts at `block_origin`.
    pub fn read(self, cell: &str, block_origin: u32) -> Option<i64> {
        let number = i64::from_str_radix(
            if self.radix == 16 {
                hex_digits(cell)?
            } else {
                cell
            },
            self.radix,
        )
        .ok()?;
        (number.unsigned_abs() >> 32 == 0).then(|| number + self.origin(block_origin))
    }

    /// The address from which a number is counted, in the block that starts at `block_origin`.
    pub fn origin(self, block_origin: u32) -> i64 {
        if self.within_block {
            block_origin.into()
        } else {
            0
        }
    }
}

/// How well some numbers agree with those expected, in order. A number that is right counts, and
/// so does one that is the right distance from the number before it. So a column is still
/// recognised when a slip of the counter has shifted it.
pub fn agreement(pairs: impl Iterator<Item = (i64, Option<i64>)>) -> usize {
    let (mut total, mut previous) = (0, None);
    for (expected, given) in pairs {
        let Some(given) = given else { continue };
        let keeps_distance = previous
            .is_some_and(|(before, was)| expected != before && given - was == expected - before);
        total += usize::from(given == expected) + usize::from(keeps_distance);
        previous = Some((expected, given));
    }
    total
}

/// The first of the candidates that has the highest score, if that is above 0.
pub fn best_of<T>(
    candidates: impl IntoIterator<Item = T>,
    score: impl Fn(&T) -> usize,
) -> Option<(T, usize)> {
    let mut best: Option<(T, usize)> = None;
    for candidate in candidates {
        let points = score(&candidate);
        if points > best.as_ref().map_or(0, |(_, best)| *best) {
            best = Some((candidate, points));
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_separator_parts_cells() {
        let line = "12|0x100c,\"b,x\"\t\x1B[31mLOC=1F\x1B[0m A-B -005 --- 7";
        assert_eq!(
            cells(line),
            ["12", "0X100C", "B", "X", "LOC", "1F", "A", "B", "-005", "7"]
        );
        assert_eq!(
            ["0X100C", "10H", "EACH", "LOC"].map(hex_digits),
            [Some("100C"), Some("10"), None, None]
        );
    }

    #[test]
    fn a_file_is_read_up_to_its_limits() {
        let text = format!("{}\n", "1 ".repeat(20_000)).repeat(501);
        assert_eq!(lines_of(&text, 2).count(), 2);
        let lengths = lines_of(&text, usize::MAX).map(|(.., cells)| cells.len());
        assert_eq!(Vec::from_iter(lengths), [10_000; 500]);
    }

    #[test]
    fn a_shifted_column_still_agrees_with_the_addresses() {
        let agrees = |given: [i64; 4]| agreement([0, 3, 6, 9].into_iter().zip(given.map(Some)));
        assert_eq!(
            [
                agrees([0, 3, 6, 9]),
                agrees([0, 3, 8, 11]),
                agrees([1, 2, 3, 4])
            ],
            [7, 4, 0]
        );
    }
}
