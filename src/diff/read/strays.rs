//! What a listing has, but should not have: code beside a directive, and invented rows.

use foldhash::HashMap;

use super::cells::{TableLine, cells, cleaned, hex_digits};
use super::columns::{ColumnPlace, NumberRow};
use super::listing::ListingReader;
use super::rows::{ListedStatement, ListingRow, has_operation};
use crate::diff::answer::{Extra, Found};
use crate::diff::finding::Cause;
use crate::diff::items::{ExpectedSymbol, Item, ItemRole};

/// These statements take room, although their code may be short or absent.
pub const SHORT_DATA: [&str; 3] = ["BYTE", "RESB", "RESW"];

/// An operation is looked for among so many cells at the start of a line.
const MOST_CELLS_TRIED: usize = 24;

#[derive(Clone, Copy)]
pub struct FoundColumns {
    pub locations: ColumnPlace,
    /// An intermediate file has none.
    pub code: Option<ColumnPlace>,
}

impl ListingReader<'_> {
    /// Beside a directive, a listing may show a value, such as that of a symbol. It is no code.
    pub fn check_has_no_code(
        &mut self,
        statement: &ListedStatement,
        row: &NumberRow,
        (place, usual_count): (ColumnPlace, usize),
    ) {
        let section = &self.reference.sections[statement.section];
        // In a row that lacks a number, a short one may have moved in from another column.
        let is_full = row.sides[place.side].len() >= usual_count;
        let is_space = statement.first.role == ItemRole::Space;
        let fewest_digits = if is_full && is_space { 3 } else { 6 };
        let Some(cell) = place
            .cell(row)
            .and_then(hex_digits)
            .filter(|cell| cell.len() >= fewest_digits)
        else {
            return;
        };
        let value = u32::from_str_radix(cell, 16).unwrap_or(u32::MAX);
        let may_show_start = ["START", "CSECT", "END"].contains(&&*statement.operation);
        let is_address =
            value == statement.first.at.offset || may_show_start && value == section.module.start;
        let mut equal_symbols = section
            .symbols
            .iter()
            .filter(|it| it.value == i64::from(value));
        let is_literal = |it: &Item| it.role == ItemRole::Literal && it.code == cell;
        let size = statement.first.size;
        // In a row with no code, a column of flags in binary may have moved into its place.
        if cell.trim_matches(['0', '1']).is_empty() && !is_full && !is_space {
            return;
        }
        let is_size = cell.len() < 6
            && (value == size
                || cell.parse() == Ok(size)
                || cell == statement.first.operand_text());
        // An EQU may show the student's own address, or a negative value.
        let is_equated = |it: &ExpectedSymbol| {
            it.item == statement.items[0] && (it.value as u32 ^ value) << 8 == 0
        };
        let is_value = statement.operation == "EQU"
            && (value >> 20 == 0 || section.symbols.iter().any(is_equated))
            || is_size
            || !statement.takes_room()
                && (is_address
                    || equal_symbols.any(|it| statement.text.contains(&it.name.to_uppercase()))
                    || section.items.iter().any(is_literal));
        if !is_value {
            let message = "a statement that loads nothing has object code";
            self.fault(Cause::ExtraBytes, message, statement, Some(row.line));
        }
    }

    /// Lines straight below a row that have a literal again, at another address.
    pub fn find_repeated_literals(&mut self, rows: &[ListingRow]) {
        let literals = Vec::from_iter(rows.iter().filter(|row| row.statement.is_literal()));
        let by_operand = HashMap::from_iter(literals.iter().map(|it| (&*it.statement.operand, it)));
        for last in rows.iter().filter(|_| !literals.is_empty()) {
            for index in last.index + 1..self.lines.len() {
                let line = &self.lines[index];
                let Some(row) = line.cells.iter().find_map(|cell| by_operand.get(cell)) else {
                    break;
                };
                let is_alike = self.lines[row.index].cells.len() == line.cells.len();
                let is_elsewhere = row.location.is_some_and(|it| has_other_location(line, it));
                if self.is_taken[index] || !is_alike || !is_elsewhere {
                    break;
                }
                let mut found = Found::right(row.statement.first, line.number);
                found.loaded = last
                    .statement
                    .first
                    .at
                    .plus(last.statement.first.size as usize);
                self.listing.answers[last.statement.section]
                    .extras
                    .push(Extra {
                        after: last.statement.items[0],
                        found,
                        is_fixup: false,
                    });
            }
        }
    }

    /// The lines among the rows that take room, but stand for no statement.
    pub fn find_invented_rows(&mut self, rows: &[ListingRow], columns: FoundColumns) {
        let first_code = columns
            .code
            .and_then(|place| column_of_code(rows, place, self.lines));
        let shown = Vec::from_iter(rows.iter().filter(|row| !row.statement.is_literal()));
        for (position, &before) in shown.iter().enumerate() {
            // After the last row, other tables may follow.
            let after = shown.get(position + 1).copied();
            let later = self.lines.iter().skip(before.index + 1);
            let blank_lines = || later.take_while(|it| it.cells.is_empty()).count();
            let end = after.map_or_else(|| before.index + blank_lines() + 2, |row| row.index);
            for index in before.index + 1..end.min(self.lines.len()) {
                let line = &self.lines[index];
                let (cause, message) = if self.is_taken[index] {
                    continue;
                } else if first_code.is_some_and(|column| is_bare_code(line, column)) {
                    (
                        Cause::ExtraBytes,
                        "a line has object code, but no statement",
                    )
                } else if self.is_invented_row(line, [before, after.unwrap_or(before)], columns) {
                    (Cause::ExtraRecord, "a row stands for no statement")
                } else {
                    continue;
                };
                self.fault(cause, message, before.statement, Some(line.number));
            }
        }
    }

    /// Whether a line between two rows has an operation and a location, and takes room.
    fn is_invented_row(
        &self,
        line: &TableLine,
        [before, after]: [&ListingRow; 2],
        columns: FoundColumns,
    ) -> bool {
        if line.cells == self.lines[before.index].cells {
            return before.statement.takes_room();
        }
        // Some assemblers print the line of START twice.
        let is_directive = !before.statement.takes_room() && before.statement.is_on(line, true);
        if is_directive
            || !has_operation(line, self.operations)
            || self.is_macro_call(line, after.statement)
        {
            return false;
        }
        let before_comment = cells(line.text.split(" . ").next().unwrap_or_default());
        for (at, &word) in before_comment.iter().enumerate().take(MOST_CELLS_TRIED) {
            let is_lone_label = || at + 1 == line.cells.len() && self.reference.defines(word);
            if !self.operations.contains(word) || is_lone_label() {
                continue;
            }
            let sides = [line.cells[..at].into(), line.cells[at + 1..].into()];
            let mut row = NumberRow::new(line.number, sides);
            let Some(location) = columns.locations.take(&mut row) else {
                continue;
            };
            let Some(code) = columns.code else {
                // With no code, a line is surely extra only between neighbouring statements.
                let next = before.statement.first.order + before.statement.items.len();
                return !before.statement.has_several_lines && after.statement.first.order == next;
            };
            let has_code = row.sides[code.side].iter().any(|it| it.len() >= 4);
            let is_in_place = [before.location, after.location].contains(&Some(location));
            if has_code || SHORT_DATA.contains(&word) && is_in_place {
                return true;
            }
        }
        false
    }

    /// Whether a line shows the call that `next` comes from. Its words may be operations too.
    fn is_macro_call(&self, line: &TableLine, next: &ListedStatement) -> bool {
        let number = next.first.statement.as_ref().map_or(0, |it| it.line);
        let call = cleaned(self.reference.source.line(number).unwrap_or_default());
        let call = cells(&call);
        !call.iter().take(2).any(|&it| it == next.operation)
            && !call.is_empty()
            && call.iter().take(2).all(|word| line.cells.contains(word))
    }
}

/// Where the code of the first instruction starts in its line.
fn column_of_code(rows: &[ListingRow], code: ColumnPlace, lines: &[TableLine]) -> Option<usize> {
    let is_instruction = |row: &&ListingRow| row.statement.first.role == ItemRole::Instruction;
    let row = rows.iter().find(is_instruction)?;
    let column = lines[row.index].column_of(code.cell(&row.numbers)?);
    // In the first column, any number that the assembler prints could be taken for code.
    column.filter(|&it| it > 0)
}

/// Whether a line has only numbers, and one of them stands in the column of the code.
fn is_bare_code(line: &TableLine, column: usize) -> bool {
    let is_code = |cell: &&str| cell.len() >= 4 && line.column_of(cell) == Some(column);
    line.cells.iter().all(|it| hex_digits(it).is_some()) && line.cells.iter().any(is_code)
}

/// Whether a line has a number that is written like a location, but not that location itself.
fn has_other_location(line: &TableLine, location: &str) -> bool {
    let is_alike = |cell: &&str| cell.len() >= location.len() && hex_digits(cell).is_some();
    let before_literal = cells(line.text.split('=').next().unwrap_or_default());
    before_literal.iter().any(is_alike) && !line.cells.contains(&location)
}
