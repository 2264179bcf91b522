//! Stages 1 and 2 for a listing or an intermediate file, in whatever layout it has.

use foldhash::{HashMap, HashSet};

use super::cells::{TableLine, cleaned, lines_of, operations};
use super::code::code_column;
use super::columns::{AddressColumn, ColumnPlace, WantedAddress};
use super::rows::{self, ListedStatement, ListingRow};
use super::strays::{FoundColumns, SHORT_DATA};
use crate::asm::WordKind;
use crate::diff::answer::{Answer, StatedAddress};
use crate::diff::finding::{Cause, Finding};
use crate::diff::items::{Item, ItemRole, Point};
use crate::diff::reference::Reference;

/// A listing of more lines than this for each item, and a thousand, is not read to its end.
const MOST_LINES_PER_ITEM: usize = 70;
/// A file may hold several listings, such as one for each pass.
const MOST_LISTINGS: usize = 8;
const NO_ROW: &str = "a statement has no row with its location";

/// Why a file cannot be judged as a listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum ListingError {
    #[error("too few of its lines match the statements of the source")]
    TooFewRows,
    #[error("no column of it holds the locations, or numbers that follow them")]
    NoNumbers,
    #[error("it has object code, but no column of it holds the locations")]
    NoLocations,
    #[error("no column of it holds the object code, so it may be an intermediate file")]
    NoCode,
    #[error("its line {0} holds the rows of two statements")]
    SharedLine(usize),
    #[error("it holds several listings that differ, and it is not known which one counts")]
    Several,
}

/// What a file must have in each row.
#[derive(Clone, Copy, PartialEq)]
pub enum ListingColumns {
    Locations,
    LocationsAndCode,
    /// Beside records, which give the addresses, a listing need not have any.
    Code,
}

#[derive(Default)]
pub struct ReadListing {
    /// One for each section of the reference.
    pub answers: Vec<Answer>,
    /// Rows that are invented or lost, and code where there should be none.
    pub faults: Vec<Finding>,
    /// The section in which the listing stops, if it stops early.
    pub stops_in: Option<usize>,
    pub shows_statements: bool,
}

pub fn read(
    reference: &Reference,
    text: &str,
    columns: ListingColumns,
) -> Result<ReadListing, ListingError> {
    let (statements, text) = (rows::statements(reference), cleaned(text));
    let most_lines = MOST_LINES_PER_ITEM * reference.item_count() + 1000;
    let mut lines = rows::without_comments(lines_of(&text, most_lines), reference.target());
    let mut known = operations(reference.target(), WordKind::Instruction);
    known.extend(statements.iter().map(|it| it.operation.clone()));
    known.extend(SHORT_DATA.map(str::to_owned));
    rows::part_touching_words(&mut lines, &statements, &known);
    let attempt = |rows, shows_statements| {
        let mut listing = ReadListing::default();
        listing
            .answers
            .extend(reference.sections.iter().map(Answer::empty));
        listing.shows_statements = shows_statements;
        let reader = ListingReader {
            reference,
            statements: &statements,
            lines: &lines,
            operations: &known,
            is_taken: vec![false; lines.len()],
            listing,
        };
        reader.read(rows, columns)
    };
    // `starts` has the first line of each listing, and the fullest listing counts.
    let best_of = |starts: Vec<usize>| {
        let (mut best, mut start) = (Err(ListingError::TooFewRows), 0);
        for end in starts
            .into_iter()
            .take(MOST_LISTINGS)
            .skip(1)
            .chain([lines.len()])
        {
            let rows = rows::by_statement(&statements, &lines, start..end, &known);
            // The listing of pass 1 has no code, or only a part of it.
            best = match (best, attempt(rows, true)) {
                (Ok(old), Ok(new)) if contradicts(&old, &new) => return Err(ListingError::Several),
                (Ok(old), Ok(new)) if fullness(&old) > fullness(&new) => Ok(old),
                (Err(old), Err(new)) => Err(old.max(new)),
                (old, new) => new.or(old),
            };
            start = end;
        }
        best
    };
    let lines_with = |statement: Option<&ListedStatement>| {
        let is_shown = |&at: &usize| statement.is_some_and(|it| it.has_label_on(&lines[at]));
        Vec::from_iter((0..lines.len()).filter(is_shown))
    };
    // A further listing begins where START is shown again, or else the first statement after it.
    let mut best = best_of(lines_with(
        statements.first().filter(|it| it.operation == "START"),
    ));
    if matches!(best, Err(ListingError::NoCode)) {
        let mut starts = lines_with(statements.iter().find(|it| it.takes_room()));
        starts.dedup_by(|at, before| *at - *before < statements.len() / 2);
        best = best_of(starts).or(best);
    }
    // A listing with no statements may still have words such as `WORD` in a few rows.
    match best {
        Err(ListingError::TooFewRows) => attempt(rows::by_order(&statements, &lines), false),
        Ok(old) if 2 * fullness(&old) < reference.item_count() => {
            let new = attempt(rows::by_order(&statements, &lines), false);
            Ok(new
                .ok()
                .filter(|new| fullness(new) > fullness(&old))
                .unwrap_or(old))
        }
        best => best,
    }
}

/// Whether two listings give one statement different locations or different code.
fn contradicts(first: &ReadListing, second: &ReadListing) -> bool {
    for (first, second) in first.answers.iter().zip(&second.answers) {
        for pair in first.found.iter().zip(&second.found) {
            if let (Some(first), Some(second)) = pair
                && !second.digits.starts_with(&first.digits)
            {
                return true;
            }
        }
        let place = |it: &StatedAddress| ((it.point.item, it.point.offset), it.address);
        let addresses = HashMap::from_iter(first.stated.iter().map(place));
        let mut others = second.stated.iter().map(place);
        if others.any(|(point, own)| addresses.get(&point).is_some_and(|&it| it != own)) {
            return true;
        }
    }
    false
}

/// How many numbers most rows with code have on the side of a column.
fn usual_count(rows: &[ListingRow], place: ColumnPlace) -> usize {
    let mut counts = Vec::new();
    for row in rows.iter().filter(|row| row.statement.first.is_loaded()) {
        counts.push(row.numbers.sides[place.side].len());
    }
    counts.sort();
    counts.get(counts.len() / 2).copied().unwrap_or(0)
}

fn fullness(listing: &ReadListing) -> usize {
    let found = listing.answers.iter().flat_map(|answer| &answer.found);
    found.flatten().count()
}

pub(super) struct ListingReader<'a> {
    pub reference: &'a Reference,
    pub statements: &'a [ListedStatement<'a>],
    pub lines: &'a [TableLine<'a>],
    /// The first cell of every operation that a row may have.
    pub operations: &'a HashSet<String>,
    /// For each line, whether it belongs to a statement.
    pub is_taken: Vec<bool>,
    pub listing: ReadListing,
}

impl<'a> ListingReader<'a> {
    /// `rows` are in the order of their statements.
    fn read(
        mut self,
        mut rows: Vec<ListingRow<'a>>,
        columns: ListingColumns,
    ) -> Result<ReadListing, ListingError> {
        self.check_extent(&rows)?;
        let locations = self.location_column(&rows);
        // Only a bare column of code may do without locations. In a listing they must be right too.
        let needs_locations = match columns {
            ListingColumns::Locations => true,
            ListingColumns::LocationsAndCode => self.listing.shows_statements,
            ListingColumns::Code => false,
        };
        if locations.is_none() && needs_locations {
            return Err(match code_column(&rows, self.reference) {
                Some(_) if columns != ListingColumns::Locations => ListingError::NoLocations,
                _ => ListingError::NoNumbers,
            });
        }
        for answer in &mut self.listing.answers {
            answer.is_within_blocks = locations.is_some_and(AddressColumn::is_within_blocks);
        }
        let usual_count = locations.map_or(0, |column| usual_count(&rows, column.place));
        for row in &mut rows {
            self.is_taken[row.index] = true;
            if let Some(column) = locations {
                self.take_location(row, column, usual_count);
            }
        }
        if locations.is_some() {
            self.find_rows_without_location(&rows, columns);
        }
        let mut code = None;
        if columns != ListingColumns::Locations {
            code = code_column(&rows, self.reference).or_else(|| self.code_below(&mut rows));
        }
        match code {
            Some(place) => self.take_all_code(&rows, place, locations),
            None if columns == ListingColumns::Locations => self.assume_all_code(&rows),
            None => return Err(ListingError::NoCode),
        }
        if let Some(locations) = locations.filter(|_| self.listing.shows_statements) {
            let locations = locations.place;
            self.find_invented_rows(&rows, FoundColumns { locations, code });
            self.find_repeated_literals(&rows);
        }
        Ok(self.listing)
    }

    /// Finds how far the listing goes, and which rows of reserved space it lacks up to there.
    fn check_extent(&mut self, rows: &[ListingRow]) -> Result<(), ListingError> {
        let last = rows.iter().rfind(|row| !row.statement.is_literal());
        let last = last.ok_or(ListingError::TooFewRows)?.statement;
        // A listing that has only the rows with code need not have those of reserved space.
        let is_full = rows.iter().any(|row| !row.statement.first.is_loaded());
        let (mut shown, mut due, mut is_past_last) = (0, 0, false);
        let (mut rows, mut line) = (rows.iter().peekable(), None);
        for (index, statement) in self.statements.iter().enumerate() {
            let row = rows.next_if(|row| std::ptr::eq(row.statement, statement));
            if let (Some(row), Some(next)) = (row, self.statements.get(index + 1))
                && !rows
                    .peek()
                    .is_some_and(|it| std::ptr::eq(it.statement, next))
                && next.takes_room()
                && next.shares_line(statement, &self.lines[row.index])
            {
                return Err(ListingError::SharedLine(row.numbers.line));
            }
            let is_space = statement.first.role == ItemRole::Space && is_full;
            line = row.map(|row| row.numbers.line).or(line);
            if row.is_some() || !is_past_last {
                self.listing.answers[statement.section].last_order = statement.first.order;
                shown += usize::from(statement.takes_room() && row.is_some());
                due += usize::from(statement.takes_room());
                if row.is_none() {
                    let answer = &mut self.listing.answers[statement.section];
                    answer.rowless.extend(&statement.items);
                }
                if is_space && row.is_none() {
                    self.fault(Cause::MissingRecord, NO_ROW, statement, line);
                }
            } else if is_space || statement.first.is_loaded() && !statement.is_literal() {
                self.listing.stops_in = Some(last.section);
            }
            is_past_last |= std::ptr::eq(statement, last);
        }
        let least = if self.listing.stops_in.is_some() {
            3
        } else {
            1
        };
        match 3 * shown >= due && shown >= least {
            true => Ok(()),
            false => Err(ListingError::TooFewRows),
        }
    }

    fn location_column(&self, rows: &[ListingRow]) -> Option<AddressColumn> {
        // A literal's row often lacks a column, such as the line number.
        let (mut wanted, mut literals) = (Vec::new(), Vec::new());
        for row in rows.iter().filter(|row| row.statement.takes_room()) {
            let list = if row.statement.is_literal() {
                &mut literals
            } else {
                &mut wanted
            };
            list.push((self.wanted(row.statement), &row.numbers));
        }
        let (column, score) = AddressColumn::find(&wanted, &literals)?;
        (5 * score >= 2 * wanted.len()).then_some(column)
    }

    pub fn wanted(&self, statement: &ListedStatement) -> WantedAddress {
        let item = statement.first;
        WantedAddress::beside(item, item.at.offset.into(), self.reference.target())
    }

    pub fn fault(
        &mut self,
        cause: Cause,
        message: &str,
        at: &ListedStatement,
        line: Option<usize>,
    ) {
        let place = self.reference.sections[at.section].occurrence(at.items[0], line);
        self.listing.faults.push(cause.says(message).at(place));
    }

    /// Notes that a line gives the address of the byte `offset` of a statement.
    pub fn state(&mut self, statement: &ListedStatement, offset: i64, address: i64, line: usize) {
        let item = statement.items[0];
        let stated = &mut self.listing.answers[statement.section].stated;
        stated.push(StatedAddress {
            point: Point::inside(item, offset),
            address,
            line,
        });
    }

    /// Takes a statement's location out of the numbers of its row.
    fn take_location(
        &mut self,
        row: &mut ListingRow<'a>,
        column: AddressColumn,
        usual_count: usize,
    ) {
        let (statement, line) = (row.statement, row.numbers.line);
        let (wanted, code) = (self.wanted(statement), &*statement.first.code);
        let mut position = column.place.position(&row.numbers);
        let cells = &mut row.numbers.sides[column.place.side];
        // No location is negative, so a dash before it belongs to the text on its left.
        if let Some(position) = position {
            cells[position] = cells[position].trim_start_matches('-');
        }
        let is_right = |cell: &str| column.read(cell, wanted) == Some(wanted.value);
        // A row with no line number, as a literal's is, has its location in another place.
        let usual = position.map_or("", |position| cells[position]);
        if !is_right(usual) || statement.is_literal() {
            let is_odd_row = usual == code || statement.is_literal();
            let is_likelier =
                |it: &&str| is_right(it) && *it != code && (is_odd_row || it.len() > usual.len());
            let before_code = position
                .filter(|&it| usual == code && it > 0)
                .map(|it| it - 1);
            position = cells
                .iter()
                .position(is_likelier)
                .or(before_code)
                .or(position);
        }
        // Where the location is blank, the line number has moved into its place.
        let is_line_number = |&at: &usize| {
            cells.len() < usual_count
                && column.place.side == 0
                && at == 0
                && !statement.is_literal()
                && cells[at].len() < 4
                && !is_right(cells[at])
                && cells[at].parse::<u32>().is_ok()
        };
        position.take_if(|at| is_line_number(at));
        row.location = position.map(|position| cells.remove(position));
        let Some(address) = row.location.and_then(|cell| column.read(cell, wanted)) else {
            row.location = None;
            return;
        };
        if statement.takes_room() || self.is_location_of_equ(statement, address) {
            self.state(statement, 0, address, line);
        }
    }

    /// A row with code needs a location. A row of reserved space needs one if another has one.
    fn find_rows_without_location(&mut self, rows: &[ListingRow], columns: ListingColumns) {
        let is_space = |row: &ListingRow| row.statement.first.role == ItemRole::Space;
        let locates_space = columns == ListingColumns::Locations
            || rows.iter().any(|it| is_space(it) && it.location.is_some());
        for row in rows.iter().filter(|row| row.location.is_none()) {
            if row.statement.first.is_loaded() || is_space(row) && locates_space {
                let line = Some(row.numbers.line);
                self.fault(Cause::MissingRecord, NO_ROW, row.statement, line);
            }
        }
    }

    /// What a listing shows beside a directive differs from one assembler to the next. Beside
    /// `EQU *`, it is the location counter, unless it is 0, is counted within its block, or is
    /// left from the row above.
    fn is_location_of_equ(&self, statement: &ListedStatement, address: i64) -> bool {
        let before = self.listing.answers[statement.section].stated.last();
        let Item {
            at, block_origin, ..
        } = *statement.first;
        statement.operation == "EQU"
            && statement.first.operand_text() == "*"
            && address != 0
            && (block_origin == 0 || address != i64::from(at.offset - block_origin))
            && before.is_some_and(|it| it.address != address)
    }

    fn take_all_code(
        &mut self,
        rows: &[ListingRow],
        place: ColumnPlace,
        locations: Option<AddressColumn>,
    ) {
        let column = (place, usual_count(rows, place));
        for row in rows {
            if row.statement.first.is_loaded() {
                self.take_code(row, column, locations);
            } else {
                self.check_has_no_code(row.statement, &row.numbers, column);
            }
        }
    }

    /// An intermediate file has no code. It may also leave all the literals to their table.
    fn assume_all_code(&mut self, rows: &[ListingRow]) {
        for row in rows.iter().filter(|row| row.statement.first.is_loaded()) {
            self.fill(row.statement, None, row.numbers.line);
        }
        if !rows.iter().any(|row| row.statement.is_literal()) {
            for literal in self.statements.iter().filter(|it| it.is_literal()) {
                self.fill(literal, None, 0);
            }
        }
    }
}
