//! What a listing has, but should not have: code beside a directive, and invented rows.

use foldhash::{HashMap, HashSet};

use super::cells::{TableLine, cells, cleaned, hex_digits};
use super::columns::{ColumnPlace, NumberRow};
use super::listing::ListingReader;
use super::rows::{ListedStatement, ListingRow, has_operation};
use crate::diff::finding::Cause;
use crate::diff::items::{ExpectedSymbol, Item, ItemRole};

/// These statements take room, although their code may be short or absent.
pub const SHORT_DATA: [&str; 3] = ["BYTE", "RESB", "RESW"];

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

    /// Lines that go on with a pool, and have a literal again at another address.
    pub fn find_repeated_literals(&mut self, rows: &[ListingRow]) {
        let literals = Vec::from_iter(rows.iter().filter(|row| row.statement.is_literal()));
        let by_operand = HashMap::from_iter(literals.iter().map(|it| (&*it.statement.operand, it)));
        for last in &literals {
            let Some(next) = self.lines.get(last.index + 1) else {
                continue;
            };
            let mut again = next.cells.iter().filter_map(|cell| by_operand.get(cell));
            if let Some(row) = again.next()
                && !self.is_taken[last.index + 1]
                && self.lines[row.index].cells.len() == next.cells.len()
                && row.location.is_some_and(|it| !next.cells.contains(&it))
            {
                let (message, line) = ("a literal is placed more than once", Some(next.number));
                self.fault(Cause::LiteralPool, message, row.statement, line);
            }
        }
    }

    /// Lines that have an operation and a location, and take room, but stand for no statement.
    pub fn find_invented_rows(
        &mut self,
        rows: &[ListingRow],
        (locations, code): (ColumnPlace, Option<ColumnPlace>),
        operations: &HashSet<String>,
    ) {
        let shown = Vec::from_iter(rows.iter().filter(|row| !row.statement.is_literal()));
        for (position, &before) in shown.iter().enumerate() {
            // After the last row, other tables may follow.
            let after = shown.get(position + 1).copied();
            let later = self.lines.iter().skip(before.index + 1);
            let blank_lines = || later.take_while(|it| it.cells.is_empty()).count();
            let end = after.map_or_else(|| before.index + blank_lines() + 2, |row| row.index);
            let (after, lines) = (after.unwrap_or(before), self.lines);
            for (index, line) in lines.iter().enumerate().take(end).skip(before.index + 1) {
                let before_comment = cells(line.text.split(" . ").next().unwrap_or_default());
                let at = before_comment
                    .iter()
                    .position(|&it| operations.contains(it));
                let Some(at) = at.filter(|_| !self.is_taken[index]) else {
                    continue;
                };
                let sides = [line.cells[..at].into(), line.cells[at + 1..].into()];
                let mut row = NumberRow::new(line.number, sides);
                let Some(location) = locations.take(&mut row) else {
                    continue;
                };
                // Some assemblers print a line twice.
                let repeats = |row: &ListingRow| row.statement.is_on(line, true);
                let is_in_place = [before.location, after.location].contains(&Some(location));
                let takes_room = match code {
                    _ if !before.statement.takes_room() && repeats(before) => false,
                    Some(place) if row.sides[place.side].iter().any(|it| it.len() >= 4) => true,
                    Some(_) => {
                        let is_data = SHORT_DATA.contains(&line.cells[at]);
                        is_data && is_in_place && !repeats(before) && !repeats(after)
                    }
                    // With no code, a line is surely extra only between neighbouring statements.
                    None => {
                        let (before, after) = (before.statement, after.statement);
                        let next = before.first.order + before.items.len();
                        !before.has_several_lines && after.first.order == next
                    }
                };
                let is_lone_label =
                    || at + 1 == line.cells.len() && self.reference.defines(line.cells[at]);
                if takes_room
                    && has_operation(line, operations)
                    && !is_lone_label()
                    && !self.is_macro_call(line, after.statement)
                {
                    let message = "a row stands for no statement";
                    self.fault(
                        Cause::ExtraRecord,
                        message,
                        before.statement,
                        Some(line.number),
                    );
                }
            }
        }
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
