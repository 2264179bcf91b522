//! What a listing has, but should not have: code beside a directive, and invented rows.

use foldhash::HashSet;

use super::cells::{cells, hex_digits};
use super::columns::{ColumnPlace, NumberRow};
use super::listing::ListingReader;
use super::rows::{ListedStatement, ListingRow, has_operation};
use crate::diff::finding::Cause;
use crate::diff::items::{Item, ItemRole};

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
        let is_address = [statement.first.at.offset, section.module.start].contains(&value);
        let mut equal_symbols = section
            .symbols
            .iter()
            .filter(|it| it.value == i64::from(value));
        let is_literal = |it: &Item| it.role == ItemRole::Literal && it.code == cell;
        let size = statement.first.size;
        let is_size = cell.len() < 6
            && (value == size
                || cell.parse() == Ok(size)
                || cell == statement.first.operand_text());
        let is_value = statement.operation == "EQU"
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

    /// Lines that go on with a pool, and have one of its literals again at another address.
    pub fn find_repeated_literals(&mut self, rows: &[ListingRow]) {
        for pool in rows.chunk_by(|a, b| a.statement.is_literal() && b.statement.is_literal()) {
            let last = &pool[pool.len() - 1];
            let next = self
                .lines
                .get(last.index + 1)
                .filter(|_| last.statement.is_literal());
            let Some(next) = next.filter(|_| !self.is_taken[last.index + 1]) else {
                continue;
            };
            let is_again = |row: &&ListingRow| {
                let own = &self.lines[row.index].cells;
                own.len() == next.cells.len()
                    && next.cells.contains(&&*row.statement.operand)
                    && row.location.is_some_and(|it| !next.cells.contains(&it))
            };
            if let Some(row) = pool.iter().find(is_again) {
                let message = "a literal is placed more than once";
                self.fault(
                    Cause::LiteralPool,
                    message,
                    row.statement,
                    Some(next.number),
                );
            }
        }
    }

    /// Lines that have an operation, a location and code, but stand for no statement.
    pub fn find_invented_rows(
        &mut self,
        rows: &[ListingRow],
        (locations, code): (ColumnPlace, Option<ColumnPlace>),
        operations: &HashSet<String>,
    ) {
        let mut shown = Vec::new();
        for row in rows.iter().filter(|row| !row.statement.is_literal()) {
            shown.push((row.statement, row.index));
        }
        for (position, &(before, start)) in shown.iter().enumerate() {
            // After the last row, other tables may follow.
            let (after, end) = shown
                .get(position + 1)
                .copied()
                .unwrap_or((before, start + 2));
            let lines = self.lines;
            for (index, line) in lines.iter().enumerate().take(end).skip(start + 1) {
                // The call of a macro may have a comment that names an operation.
                let before_comment = cells(line.text.split(" . ").next().unwrap_or_default());
                let Some(at) = before_comment
                    .iter()
                    .position(|&it| operations.contains(it))
                else {
                    continue;
                };
                let sides = [line.cells[..at].into(), line.cells[at + 1..].into()];
                let mut row = NumberRow::new(line.number, sides);
                let Some(location) = locations.position(&row).filter(|_| !self.is_taken[index])
                else {
                    continue;
                };
                row.sides[locations.side].remove(location);
                let has_code = match code {
                    Some(place) => row.sides[place.side].iter().any(|cell| cell.len() >= 4),
                    None if before.has_several_lines => false,
                    // The call of a macro may have an operation as its argument.
                    None => after.first.order == before.first.order + before.items.len(),
                };
                // Some assemblers print a directive twice.
                let is_repeated = !before.takes_room() && before.is_on(line, true);
                let is_lone_label =
                    || at + 1 == line.cells.len() && self.reference.defines(line.cells[at]);
                if has_code && !is_repeated && has_operation(line, operations) && !is_lone_label() {
                    let message = "a row stands for no statement";
                    self.fault(Cause::ExtraRecord, message, before, Some(line.number));
                }
            }
        }
    }
}
