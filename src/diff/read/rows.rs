//! Matches the lines of a listing to the statements of the reference.

use std::sync::Arc;

use foldhash::HashSet;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::cells::{TableWord, best_of, cells, hex_digits};
use crate::diff::items::{Item, ItemRole, SourceStatement};
use crate::diff::reference::Reference;

/// A listing of more lines than this for each statement, and a thousand, is not read to its end.
const MOST_LINES_PER_STATEMENT: usize = 12;

/// A statement of the reference.
pub struct ListedStatement<'a> {
    pub section: usize,
    /// A statement may have several items, as `WORD 1,2` has.
    pub items: Vec<usize>,
    pub first: &'a Item,
    source: &'a SourceStatement,
}

/// A statement's line in the student's listing, without the statement's own words.
#[derive(Clone, Default)]
pub struct ListingRow {
    pub line: usize,
    /// The cells on the left of the operation, and on its right.
    pub sides: [Vec<TableWord>; 2],
    /// The lines after it that are no statement. Long code goes on there.
    pub continuations: Vec<Vec<TableWord>>,
    /// It has `..`, which stands for code that was left out.
    pub is_abridged: bool,
}

struct ListingLine<'a> {
    number: usize,
    text: &'a str,
    cells: Vec<TableWord>,
}

/// Every statement, in the order of the source.
pub fn statements(reference: &Reference) -> Vec<ListedStatement<'_>> {
    let mut statements = Vec::new();
    for (position, section) in reference.sections.iter().enumerate() {
        let items = &section.items;
        let mut indexes: Vec<usize> = (0..items.len())
            .filter(|&index| items[index].statement.is_some())
            .collect();
        indexes.sort_by_key(|&index| items[index].order);
        let is_same = |&a: &usize, &b: &usize| {
            items[a].statement.as_ref().map(Arc::as_ptr)
                == items[b].statement.as_ref().map(Arc::as_ptr)
        };
        for group in indexes.chunk_by(is_same) {
            let first = &items[group[0]];
            statements.extend(first.statement.as_deref().map(|source| ListedStatement {
                section: position,
                items: group.to_vec(),
                first,
                source,
            }));
        }
    }
    statements
}

impl ListedStatement<'_> {
    /// The word by which its line is known. A literal has only its `=`.
    fn key(&self) -> String {
        match self.first.role {
            ItemRole::Literal => "=".into(),
            _ => cells(&self.source.operation)
                .into_iter()
                .next()
                .unwrap_or_default(),
        }
    }

    /// Takes the statement's own words out of a line. `at` is the cell of its operation.
    fn row(&self, line: &ListingLine, at: usize) -> ListingRow {
        let (mut left, mut right) = (line.cells[..at].to_vec(), line.cells[at..].to_vec());
        let own = cells(&format!("{} {}", self.source.operation, self.source.rest));
        // A listing may leave out some of the words, such as the X of `X'F1'` or the comment.
        for word in &own {
            let is_comment_word = !word.starts_with(char::is_numeric)
                && hex_digits(word).is_some_and(|_| *word != self.first.code);
            match right.iter().position(|cell| cell == word) {
                Some(position) if position == 0 || is_comment_word => drop(right.remove(position)),
                _ => {}
            }
        }
        if let Some(label) = self.source.label.as_deref().map(str::to_uppercase) {
            match left.iter().rposition(|cell| *cell == label) {
                Some(position) => drop(left.remove(position)),
                None => right.retain(|cell| *cell != label),
            }
        }
        ListingRow {
            line: line.number,
            sides: [left, right],
            continuations: Vec::new(),
            is_abridged: line.text.contains(".."),
        }
    }
}

/// The ways to read a file as a listing: each gives a row for each statement, where it has one.
/// A file that shows both passes has two.
pub fn readings(statements: &[ListedStatement], text: &str) -> Vec<Vec<Option<ListingRow>>> {
    let lines = (1..)
        .zip(text.lines())
        .take(MOST_LINES_PER_STATEMENT * statements.len() + 1000);
    let lines: Vec<ListingLine> = lines
        .filter(|(_, text)| !is_comment(text))
        .map(|(number, text)| ListingLine {
            number,
            text,
            cells: cells(text),
        })
        .collect();
    let keys: Vec<String> = statements.iter().map(ListedStatement::key).collect();
    let operations: HashSet<&str> = keys.iter().map(String::as_str).collect();
    let labels: HashSet<String> = statements
        .iter()
        .filter_map(|it| it.source.label.as_deref())
        .map(str::to_uppercase)
        .collect();
    // Each line that has a key: its index, its key, and the cell at which its statement starts.
    let keyed: Vec<(usize, &str, usize)> = lines
        .iter()
        .enumerate()
        .filter_map(|(index, line)| {
            let is_operation = |at: usize| {
                line.cells
                    .get(at)
                    .is_some_and(|cell| operations.contains(&**cell))
            };
            let literal = line
                .text
                .split_once('=')
                .filter(|(_, after)| after.contains('\'') || !after.contains('='))
                .map(|(before, _)| cells(before).len());
            let first = (0..line.cells.len()).find(|&at| is_operation(at));
            match (first, literal) {
                // In `ADD ADD #1` the first word is a label.
                (Some(at), _)
                    if labels.contains(&line.cells[at])
                        && is_operation(at + 1)
                        && !labels.contains(&line.cells[at + 1])
                        || line.cells.get(first.unwrap_or(0) + 1)
                            == first.map(|at| &line.cells[at])
                            && first.is_some() =>
                {
                    Some((index, &*line.cells[at + 1], at + 1))
                }
                (Some(at), literal) if literal.is_none_or(|literal| at < literal) => {
                    Some((index, &*line.cells[at], at))
                }
                (_, Some(at)) if operations.contains("=") => Some((index, "=", at)),
                _ => first.map(|at| (index, &*line.cells[at], at)),
            }
        })
        .collect();
    let starts_again = |_: &_, next: &(usize, &str, usize)| {
        Some(next.1)
            != keys
                .first()
                .map(String::as_str)
                .filter(|key| *key == "START")
    };
    let mut readings: Vec<_> = keyed
        .chunk_by(starts_again)
        .take(8)
        .map(|part| by_operation(statements, &keys, &lines, part))
        .collect();
    readings.extend(by_number(statements, &lines));
    readings.push(by_value(statements, &lines));
    readings
}

/// A comment may follow a line number and a location.
fn is_comment(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_hexdigit() || c.is_whitespace())
        .starts_with(['.', '#', ';'])
        && !text.contains("..")
        && {
            let (before, after) = text.split_at(text.find(['.', '#', ';']).unwrap_or(0));
            // `1. 0000 COPY START` is numbered, and `ADD #3` is an instruction.
            let is_after_blank = before.is_empty() || before.ends_with(char::is_whitespace);
            let is_directive = after[1..].starts_with(char::is_lowercase)
                && after.starts_with('.')
                && before.split_whitespace().count() > 1;
            is_after_blank
                && !is_directive
                && !before.to_uppercase().contains("ADD")
                && before.split_whitespace().count() <= 3
        }
}

fn by_operation(
    statements: &[ListedStatement],
    keys: &[String],
    lines: &[ListingLine],
    keyed: &[(usize, &str, usize)],
) -> Vec<Option<ListingRow>> {
    // Where a row is missing among equal operations, the operand shows which. But some listings
    // have no operands, or spell them in their own way.
    let attempt = |uses_operand: &bool| {
        let operand = |word: Option<&TableWord>| word.filter(|_| *uses_operand).cloned();
        let wanted: Vec<_> = statements
            .iter()
            .zip(keys)
            .map(|(it, key)| (key.as_str(), operand(cells(&it.source.rest).first())))
            .collect();
        let has_operand: HashSet<&str> = wanted
            .iter()
            .filter(|(_, operand)| operand.is_some())
            .map(|(key, _)| *key)
            .collect();
        let given: Vec<_> = keyed
            .iter()
            .map(|&(index, key, at)| {
                (
                    key,
                    operand(
                        lines[index]
                            .cells
                            .get(at + 1)
                            .filter(|_| has_operand.contains(key)),
                    ),
                )
            })
            .collect();
        matching_pairs(&wanted, &given)
    };
    let pairs = best_of([true, false].iter().map(attempt), Vec::len)
        .map(|(pairs, _)| pairs)
        .unwrap_or_default();
    let mut rows = vec![None; statements.len()];
    for (statement, position) in pairs {
        let (index, _, at) = keyed[position];
        let end = keyed.get(position + 1).map_or(lines.len(), |next| next.0);
        // A MIPS listing names the real instruction in parentheses on each further line.
        let later = lines[index + 1..]
            .iter()
            .enumerate()
            .take_while(|(count, line)| {
                index + 1 + count < end || line.text.trim_end().ends_with(')')
            });
        let continuations = later
            .take(100)
            .map(|(_, line)| cells(line.text.split('(').next().unwrap_or_default()))
            .collect();
        rows[statement] = Some(ListingRow {
            continuations,
            ..statements[statement].row(&lines[index], at)
        });
    }
    rows
}

/// The positions of the equal elements in a longest common subsequence.
fn matching_pairs<T: Ord + std::hash::Hash>(first: &[T], second: &[T]) -> Vec<(usize, usize)> {
    let pairs = capture_diff_slices(Algorithm::Myers, first, second)
        .into_iter()
        .filter_map(|change| match change {
            DiffOp::Equal {
                old_index,
                new_index,
                len,
            } => Some((old_index..old_index + len).zip(new_index..)),
            _ => None,
        });
    pairs.flatten().collect()
}

/// For a listing with no statements in it, whose rows are numbered 1, 2, 3 and so on.
fn by_number(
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
fn by_value(statements: &[ListedStatement], lines: &[ListingLine]) -> Vec<Option<ListingRow>> {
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
