//! Stages 1 and 2 for a listing or an intermediate file, in whatever layout it has.
//!
//! The reference says what each row must hold. So the location column is the one that agrees best
//! with the right addresses, and the code column is the one that looks most like the right code.

use super::cells::{Notation, TableWord, agreement, best_of, hex_digits};
use super::rows::{ListedStatement, ListingRow, readings, statements};
use crate::diff::align::common_digits;
use crate::diff::answer::{Answer, Found, StatedAddress};
use crate::diff::items::{Item, ItemRole, Point};
use crate::diff::reference::Reference;
use crate::isa::{Endian, Target};

/// Why a file cannot be judged as a listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum ListingError {
    #[error("too few of its lines match the statements of the source")]
    TooFewRows,
    #[error("no column of it holds the locations")]
    NoLocations,
    #[error("no column of it holds the object code")]
    NoCode,
}

/// What a file must have in each row.
#[derive(Clone, Copy, PartialEq)]
pub enum ListingColumns {
    Locations,
    LocationsAndCode,
}

/// A place among the numbers of a row: on one side of the operation, so far from one end.
#[derive(Clone, Copy, Debug)]
struct ColumnPlace {
    side: usize,
    from_right: bool,
    index: usize,
}

impl ColumnPlace {
    fn all() -> impl Iterator<Item = ColumnPlace> {
        (0..4).flat_map(|index| {
            [(0, false), (1, true), (0, true), (1, false)].map(|(side, from_right)| ColumnPlace {
                side,
                from_right,
                index,
            })
        })
    }

    /// The position in its side of the cell that a row has here.
    fn position(self, row: &ListingRow) -> Option<usize> {
        let cells = row.sides[self.side].iter().enumerate();
        let mut numbers = cells
            .filter(|(_, cell)| is_number(cell))
            .map(|(position, _)| position);
        if self.from_right {
            numbers.nth_back(self.index)
        } else {
            numbers.nth(self.index)
        }
    }

    fn cell(self, row: &ListingRow) -> Option<&TableWord> {
        Some(&row.sides[self.side][self.position(row)?])
    }
}

/// Python spells a negative number as `-0x5`, which leaves an X among the digits.
fn is_number(cell: &str) -> bool {
    hex_digits(cell).is_some()
        || cell.len() >= 6
            && cell.starts_with(char::is_numeric)
            && hex_digits(&cell.replace('X', "")).is_some()
}

/// An answer for each section of the reference.
pub fn read(
    reference: &Reference,
    text: &str,
    columns: ListingColumns,
) -> Result<Vec<Answer>, ListingError> {
    let statements = statements(reference);
    let attempts = readings(&statements, text)
        .into_iter()
        .map(|rows| read_rows(reference, &statements, rows, columns));
    let (answers, errors): (Vec<_>, Vec<_>) = attempts.partition(Result::is_ok);
    // If the file has both passes, the later one counts.
    let filled = |answers: &Vec<Answer>| {
        answers
            .iter()
            .map(|it| it.stated.len() + it.found.iter().flatten().count())
            .sum()
    };
    let best = best_of(answers.into_iter().flatten().rev(), filled);
    best.map(|(answers, _)| answers).ok_or_else(|| {
        errors
            .into_iter()
            .filter_map(Result::err)
            .max()
            .unwrap_or(ListingError::TooFewRows)
    })
}

fn read_rows(
    reference: &Reference,
    statements: &[ListedStatement],
    rows: Vec<Option<ListingRow>>,
    columns: ListingColumns,
) -> Result<Vec<Answer>, ListingError> {
    // What a listing shows beside a directive differs from one assembler to the next.
    let takes_room = |statement: &ListedStatement| statement.first.role != ItemRole::Directive;
    let mut matched: Vec<(&ListedStatement, ListingRow)> = statements
        .iter()
        .zip(rows)
        .filter(|(it, _)| takes_room(it))
        .filter_map(|(it, row)| Some((it, row?)))
        .collect();
    if 3 * matched.len() < statements.iter().filter(|it| takes_room(it)).count().max(1) {
        return Err(ListingError::TooFewRows);
    }
    let mut answers: Vec<Answer> = reference.sections.iter().map(Answer::empty).collect();
    let shows_statements = matched.iter().any(|(_, row)| row.shows_statement);
    // Only a bare column of code may do without locations. In a listing they must be right too.
    if !take_locations(&mut matched, &mut answers)
        && (shows_statements || columns == ListingColumns::Locations)
    {
        return Err(ListingError::NoLocations);
    }
    if columns == ListingColumns::LocationsAndCode {
        matched.retain(|(statement, _)| statement.first.is_loaded());
        take_code(reference, &matched, &mut answers).ok_or(ListingError::NoCode)?;
    }
    for own in statements.chunk_by(|a, b| a.section == b.section) {
        let section = &reference.sections[own[0].section];
        let answer = &mut answers[own[0].section];
        let located: foldhash::HashMap<usize, usize> = answer
            .stated
            .iter()
            .map(|it| (it.point.item, it.line))
            .collect();
        let has_literals = section.loaded().any(|index| {
            section.items[index].role == ItemRole::Literal && answer.found[index].is_some()
        });
        for statement in own {
            // Many listings omit the literal pool. A wrong pool still shows in the addresses.
            let is_unshown = statement.first.role == ItemRole::Literal
                && !(has_literals && located.contains_key(&statement.items[0]));
            let line = located.get(&statement.items[0]).copied();
            if is_unshown || columns == ListingColumns::Locations && line.is_some() {
                for &index in &statement.items {
                    answer.found[index].get_or_insert_with(|| {
                        Found::right(&section.items[index], line.unwrap_or(0))
                    });
                }
            }
        }
    }
    Ok(answers)
}

/// Finds the location column, and takes it out of the rows. Returns false if there is none.
fn take_locations(matched: &mut [(&ListedStatement, ListingRow)], answers: &mut [Answer]) -> bool {
    let candidates = Notation::ALL
        .into_iter()
        .flat_map(|notation| ColumnPlace::all().map(move |place| (place, notation)));
    let score = |&(place, notation): &(ColumnPlace, Notation)| {
        let pair = |(statement, row): &(&ListedStatement, ListingRow)| {
            let Item {
                at, block_origin, ..
            } = *statement.first;
            (
                at.offset.into(),
                place
                    .cell(row)
                    .and_then(|cell| notation.read(cell, block_origin)),
            )
        };
        agreement(matched.iter().map(pair))
    };
    let Some(((place, notation), _)) =
        best_of(candidates, score).filter(|&(_, score)| 5 * score >= 2 * matched.len())
    else {
        return false;
    };
    for (statement, row) in matched {
        let read = |cell: &TableWord| notation.read(cell, statement.first.block_origin);
        let (cells, right) = (
            &row.sides[place.side],
            Some(i64::from(statement.first.at.offset)),
        );
        // A row that lacks its line number has its location one place further on.
        let usual = place.position(row);
        let is_short = |&position: &usize| {
            usual.is_none_or(|usual| {
                position.abs_diff(usual) == 1 && cells[position].len() > cells[usual].len()
                    || cells[usual] == statement.first.code
            })
        };
        let elsewhere = (0..cells.len())
            .filter(is_short)
            .find(|&position| read(&cells[position]) == right);
        let position = if usual.is_some_and(|usual| read(&cells[usual]) == right) {
            usual
        } else {
            elsewhere.or(usual)
        };
        if let Some((position, address)) =
            position.and_then(|position| Some((position, read(&cells[position])?)))
        {
            answers[statement.section].stated.push(StatedAddress {
                point: Point::at(statement.items[0]),
                address,
                line: row.line,
            });
            row.sides[place.side].remove(position);
        }
    }
    true
}

fn take_code(
    reference: &Reference,
    matched: &[(&ListedStatement, ListingRow)],
    answers: &mut [Answer],
) -> Option<()> {
    let target = reference.target();
    let score = |place: &ColumnPlace| {
        let likeness = |(statement, row): &(&ListedStatement, ListingRow)| {
            let (code, right) = (
                code_at(*place, row, statement.first, target)?,
                &statement.first.code,
            );
            // Digits that merely have the right length count a little, as they may all be wrong.
            Some(
                usize::from(code.len() == right.len() && code.len() > 2)
                    + 2 * usize::from(
                        2 * common_digits(code.as_bytes(), right.as_bytes()) >= right.len()
                            && 2 * code.len() > right.len(),
                    ),
            )
        };
        matched.iter().filter_map(likeness).sum()
    };
    let (place, _) =
        best_of(ColumnPlace::all(), score).filter(|&(_, score)| score >= matched.len())?;
    for (statement, row) in matched {
        let items = &reference.sections[statement.section].items;
        let is_right = |cell: &&TableWord| {
            cell.len() >= 4
                && in_memory_order(cell, statement.first, target) == statement.first.code
        };
        let elsewhere = row
            .sides
            .iter()
            .flatten()
            .find(is_right)
            .map(|_| statement.first.code.clone());
        let Some(mut digits) = elsewhere.or_else(|| code_at(place, row, statement.first, target))
        else {
            continue;
        };
        let whole: String = statement
            .items
            .iter()
            .map(|&index| &*items[index].code)
            .collect();
        for cells in &row.continuations {
            let last = cells
                .iter()
                .rev()
                .find_map(|cell| hex_digits(cell).filter(|digits| digits.len() % 2 == 0));
            let by_place = cells.get(1).and_then(|cell| hex_digits(cell));
            let rest = whole.get(digits.len()..).unwrap_or_default();
            let mut candidates = cells
                .iter()
                .filter_map(|cell| hex_digits(cell))
                .map(|cell| in_memory_order(cell, statement.first, target));
            let next = candidates
                .rfind(|cell| cell.len() % 2 == 0 && rest.starts_with(cell))
                .or_else(|| {
                    by_place
                        .or(last)
                        .map(|cell| in_memory_order(cell, statement.first, target))
                });
            if !rest.is_empty() && cells.iter().take(2).all(|cell| hex_digits(cell).is_some()) {
                digits += &next.unwrap_or_default();
            }
        }
        if (row.is_abridged || row.continuations.len() > 60)
            && whole.len() > 8
            && whole.starts_with(&digits)
        {
            digits = whole;
        }
        let mut rest = &digits[..];
        for (count, &index) in statement.items.iter().enumerate() {
            let is_last = count + 1 == statement.items.len();
            let own;
            (own, rest) = rest.split_at(if is_last {
                rest.len()
            } else {
                rest.len().min(items[index].code.len())
            });
            answers[statement.section].found[index] = (!own.is_empty()).then(|| Found {
                digits: own.to_owned(),
                ..Found::right(&items[index], row.line)
            });
        }
    }
    Some(())
}

/// The code that a row has at a place. It may be in several cells, as in `4B 10 10 36`.
fn code_at(place: ColumnPlace, row: &ListingRow, item: &Item, target: Target) -> Option<String> {
    let cells = &row.sides[place.side];
    let position = place.position(row)?;
    let digits = |cell: &'_ TableWord| hex_digits(cell).unwrap_or(cell).to_owned();
    let first = digits(&cells[position]);
    let mut joined = first.clone();
    let neighbours: Vec<&TableWord> = if place.from_right {
        cells[..position].iter().rev().collect()
    } else {
        cells[position + 1..].iter().collect()
    };
    for cell in neighbours
        .into_iter()
        .take_while(|cell| hex_digits(cell).is_some())
    {
        if joined.len() >= item.code.len() {
            break;
        }
        joined = if place.from_right {
            digits(cell) + &joined
        } else {
            joined + &digits(cell)
        };
    }
    let is_better = joined.len() == item.code.len()
        && common_digits(joined.as_bytes(), item.code.as_bytes())
            > common_digits(first.as_bytes(), item.code.as_bytes());
    Some(in_memory_order(
        if is_better { &joined } else { &first },
        item,
        target,
    ))
}

/// A listing shows a word by its value. On a little-endian machine, its bytes are the other way.
pub fn in_memory_order(digits: &str, item: &Item, target: Target) -> String {
    let digits = hex_digits(digits).unwrap_or(digits);
    let is_word =
        digits.len() == 2 * target.word_size() as usize && item.size == target.word_size();
    match hex::decode(digits) {
        Ok(mut bytes) if is_word && target.endian == Endian::Little => {
            bytes.reverse();
            hex::encode_upper(bytes)
        }
        _ => digits.to_owned(),
    }
}
