//! Cuts the lines of any table into cells. Tabs, commas, bars, colons and quotes all part cells.

use foldhash::HashSet;

use crate::asm::{WordKind, lexicon};
use crate::isa::Target;

/// Only so much of a line, and of a file, is read. So garbage is quick to refuse.
const LONGEST_LINE: usize = 20_000;
const MOST_CELLS: usize = 5_000_000;

pub struct TableLine<'a> {
    pub number: usize,
    pub text: &'a str,
    pub cells: Vec<&'a str>,
}

impl TableLine<'_> {
    /// How far from the left edge a cell is printed. A tab goes on to the next multiple of 8.
    pub fn column_of(&self, cell: &str) -> Option<usize> {
        let mut column: usize = 0;
        for c in self.text[..self.text.rfind(cell)?].chars() {
            column += if c == '\t' { 8 - column % 8 } else { 1 };
        }
        Some(column)
    }
}

/// A text without the colours of a terminal, such as `ESC [ 3 1 m`.
pub fn without_colours(text: &str) -> String {
    let mut parts = text.split('\x1B');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let code = part.trim_start_matches(|c: char| c.is_ascii_digit() || "[;".contains(c));
        plain += code.strip_prefix(char::is_alphabetic).unwrap_or(code);
    }
    plain
}

/// A text in upper case. The literal `=*` gets a name, because it would have no cell.
pub fn cleaned(text: &str) -> String {
    without_colours(text).to_uppercase().replace("=*", "=$HERE")
}

/// The lines of a cleaned text, up to the limits.
pub fn lines_of(text: &str, most_lines: usize) -> Vec<TableLine<'_>> {
    let (mut lines, mut count) = (Vec::new(), 0);
    for (number, text) in (1..=most_lines).zip(text.lines()) {
        let end = (LONGEST_LINE..text.len()).find(|&end| text.is_char_boundary(end));
        let text = &text[..end.unwrap_or(text.len())];
        let cells = cells(text);
        count += cells.len();
        if count > MOST_CELLS {
            break;
        }
        lines.push(TableLine {
            number,
            text,
            cells,
        });
    }
    lines
}

/// A cell is a run of letters and digits, or a constant such as `C'A B'`. A number keeps a minus
/// sign or the `=` of a literal.
pub fn cells(line: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let (mut cells, mut rest) = (Vec::new(), line);
    while let Some(mut start) = rest.find(is_in_word) {
        let word = &rest[start..];
        let mut end = start + word.find(|c| !is_in_word(c)).unwrap_or(word.len());
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            let before = &rest[..start];
            let follows_word = start == 1 && !cells.is_empty() || before.ends_with("--");
            start -= usize::from(before.ends_with(['-', '=']) && !follows_word);
            // Zeros may be put in front of a minus sign, as in `0000-5`.
            if let Some(after) = word.trim_start_matches('0').strip_prefix('-') {
                let length = word.len() - after.trim_start_matches(is_in_word).len();
                if word.starts_with("00") && length == 6 {
                    end = rest.len() - word.len() + length;
                }
            }
        } else if let ("C" | "X" | "F", Some(inside)) =
            (&rest[start..end], rest[end..].strip_prefix('\''))
            // Python prints the name C as `'C'`.
            && !rest[..start].ends_with('\'')
        {
            // A narrow column may cut the closing quote off.
            let cut_length = inside.find(char::is_whitespace).unwrap_or(inside.len());
            end += inside
                .find('\'')
                .map_or(cut_length + 1, |length| length + 2);
        }
        cells.push(&rest[start..end]);
        rest = &rest[end..];
    }
    cells
}

/// The digits of a cell that is a number in hex, without any `0X` before them or `H` after.
pub fn hex_digits(cell: &str) -> Option<&str> {
    let cell = cell.strip_prefix('=').unwrap_or(cell);
    let suffixed = cell
        .strip_suffix('H')
        .filter(|_| cell.starts_with(char::is_numeric));
    let digits = cell.strip_prefix("0X").or(suffixed).unwrap_or(cell);
    let unsigned = digits.strip_prefix('-').unwrap_or(digits);
    (!unsigned.is_empty() && unsigned.bytes().all(|it| it.is_ascii_hexdigit())).then_some(digits)
}

/// The first cell of a text, or nothing.
pub fn first_cell(text: &str) -> String {
    cells(&cleaned(text))
        .first()
        .copied()
        .unwrap_or_default()
        .to_owned()
}

/// The first cell of each of a machine's instructions or directives.
pub fn operations(target: Target, kind: WordKind) -> HashSet<String> {
    let mut all = (lexicon(target.machine).operations)();
    all.retain(|(_, own_kind)| *own_kind == kind);
    HashSet::from_iter(all.iter().map(|(name, _)| first_cell(name)))
}
