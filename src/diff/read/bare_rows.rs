//! Matches the lines of a listing that does not show its statements. Only their order can tell.

use super::cells::{TableWord, hex_digits};
use super::rows::{ListedStatement, ListingLine, ListingRow};
use crate::diff::items::ItemRole;

/// For a listing with no statements in it, whose rows are numbered 1, 2, 3 and so on.
pub(super) fn by_number(
    statements: &[ListedStatement],
    lines: &[ListingLine],
) -> Option<Vec<Option<ListingRow>>> {
    let mut numbered: Vec<ListingRow> = Vec::new();
    for line in lines {
        let is_next = |cell: &TableWord, count: usize| *cell == (count + 1).to_string();
        if !line
            .cells
            .first()
            .is_some_and(|first| is_next(first, numbered.len()))
        {
            if let Some(row) = numbered.last_mut() {
                row.continue_with(line);
            }
            continue;
        }
        // A row that has no code may have lost its line end.
        for (position, cell) in line.cells.iter().enumerate() {
            let is_last = position > 0 && position + 1 == line.cells.len();
            match numbered.last_mut() {
                Some(row) if is_last || !is_next(cell, position_of(row)) => {
                    row.sides[0].push(cell.clone())
                }
                _ => numbered.push(ListingRow {
                    line: line.number,
                    sides: [vec![cell.clone()], Vec::new()],
                    is_abridged: line.is_abridged(),
                    ..ListingRow::default()
                }),
            }
        }
    }
    let written = || {
        statements
            .iter()
            .filter(|it| it.first.role != ItemRole::Literal)
    };
    if numbered.len().abs_diff(written().count()) > 1 {
        return None;
    }
    let mut rows = numbered.into_iter();
    Some(
        statements
            .iter()
            .map(|it| {
                if it.first.role == ItemRole::Literal {
                    None
                } else {
                    rows.next()
                }
            })
            .collect(),
    )
}

fn position_of(row: &ListingRow) -> usize {
    row.sides[0][0].parse().unwrap_or(0)
}

/// For a listing that has only a location and code on each line, and no other lines with code.
pub(super) fn by_value(
    statements: &[ListedStatement],
    lines: &[ListingLine],
) -> Vec<Option<ListingRow>> {
    let is_row = |line: &&ListingLine| {
        line.cells.len() >= 2 && line.cells.iter().all(|cell| hex_digits(cell).is_some())
    };
    let rows: Vec<&ListingLine> = lines.iter().filter(is_row).collect();
    let is_complete = rows.len() == statements.iter().filter(|it| it.first.is_loaded()).count();
    let mut rows = rows
        .into_iter()
        .filter(|_| is_complete)
        .map(|line| ListingRow {
            line: line.number,
            sides: [line.cells.clone(), Vec::new()],
            ..ListingRow::default()
        });
    statements
        .iter()
        .map(|it| {
            if it.first.is_loaded() {
                rows.next()
            } else {
                None
            }
        })
        .collect()
}
