//! The object code in a listing, which may be in several cells and on several lines.

use super::cells::{cells, hex_digits};
use super::columns::{AddressColumn, ColumnPlace, NumberRow, best_column, sample};
use super::listing::ListingReader;
use super::rows::{ListedStatement, ListingRow};
use crate::diff::align::common_digits;
use crate::diff::answer::Found;
use crate::diff::items::{Item, ItemRole};
use crate::diff::reference::Reference;
use crate::isa::{Endian, Target};

/// A row may show only so many digits of a long constant.
const DIGITS_IN_ROW: usize = 12;

/// The column that looks most like the right code.
pub fn code_column(rows: &[ListingRow], reference: &Reference) -> Option<ColumnPlace> {
    let target = reference.target();
    let loaded = Vec::from_iter(rows.iter().filter(|row| row.statement.first.is_loaded()));
    let (place, score) = best_column(|place| {
        let mut score = 0;
        for row in sample(&loaded) {
            let item = row.statement.first;
            let code = code_at(place, &row.numbers, item, &item.code, target);
            let shared = common_digits(code.as_bytes(), item.code.as_bytes());
            let length = item.code.len().min(DIGITS_IN_ROW);
            // Digits of the right length count a little, as they may all be wrong.
            score += usize::from(code.len() == item.code.len() && length > 2);
            let section = &reference.sections[row.statement.section];
            let has_opcode = item.role == ItemRole::Instruction
                && code.len() > 4
                && section.resembles(item, &code);
            score += 2 * usize::from(has_opcode || 2 * shared >= length && 2 * code.len() > length);
        }
        score
    });
    (score >= sample(&loaded).len()).then_some(place)
}

impl<'a> ListingReader<'a> {
    /// The column of the code, in a listing that has each statement's code alone on the next line.
    pub fn code_below(&mut self, rows: &mut [ListingRow<'a>]) -> Option<ColumnPlace> {
        for row in rows.iter_mut() {
            if let Some(next) = self.lines.get(row.index + 1)
                && let [cell] = next.cells[..]
                && hex_digits(cell).is_some()
            {
                row.numbers.sides[1].push(cell);
                self.is_taken[row.index + 1] = true;
            }
        }
        code_column(rows, self.reference)
    }

    /// Most rows have `usual_count` numbers on the side of their code.
    pub fn take_code(
        &mut self,
        row: &ListingRow,
        (place, usual_count): (ColumnPlace, usize),
        locations: Option<AddressColumn>,
    ) {
        let (statement, target) = (row.statement, self.reference.target());
        let (first, items) = (
            statement.first,
            &self.reference.sections[statement.section].items,
        );
        let whole = String::from_iter(statement.items.iter().map(|&it| &*items[it].code));
        let mut digits = code_at(place, &row.numbers, first, &whole, target);
        // Where the code is blank, a line or block number may have moved into its place.
        let is_short = row.numbers.sides[place.side].len() < usual_count;
        let is_like_code = |cell: &str| {
            let is_its_end = cell.len() > 1 && first.code.ends_with(cell);
            let is_unpadded = cell == first.code.trim_start_matches('0');
            cell.len() + 1 >= first.code.len().max(3) || is_its_end || is_unpadded
        };
        // So may a location, if no column of them has been found.
        let may_be_location = locations.is_none() && !digits.starts_with(&first.code[..1]);
        let may_be_number = digits.parse::<u32>().is_ok()
            && (!is_like_code(&digits) || self.lines[row.index].cells[0] == digits);
        if is_short && (may_be_location || may_be_number) {
            digits.clear();
        }
        // A wrong character, as in `50<01E`, cuts the code into several cells.
        let is_whole_code = |word: &&str| {
            word.len() == first.code.len() && word.is_ascii() && word.starts_with(&digits)
        };
        let mut words = self.lines[row.index].text.split_whitespace();
        if let Some(word) = words.find(is_whole_code).filter(|_| digits.len() > 1) {
            digits = word.to_owned();
        }
        // The mark of an empty operand may touch the code.
        if first.operand_text().is_empty() && digits.starts_with('-') {
            digits.remove(0);
        }
        // A row that lacks a column, as a literal's may, has its code in another place.
        for cell in row
            .numbers
            .numbers()
            .filter(|it| it.len() >= 4 || statement.is_literal())
        {
            let code = in_memory_order(cell, first, target);
            let is_list = statement.items.len() > 1 && digits.len() == whole.len();
            if code == first.code && !is_list {
                digits = code;
            }
        }
        // Long code goes on in the lines below, or is left out with `..`.
        let dots = |text: &str| text.matches("..").count();
        let mut is_abridged = dots(self.lines[row.index].text) > dots(&statement.text);
        for index in row.index + 1..self.lines.len() {
            // A constant that is wrong so far may be too long as well.
            let may_be_longer = first.role == ItemRole::Constant
                && digits != whole
                && matches!(self.lines[index].cells[..], [only] if only.len().is_multiple_of(2))
                && self.lines[index].text.starts_with([' ', '\t']);
            if digits.len() >= whole.len() && !may_be_longer || is_abridged || self.is_taken[index]
            {
                break;
            }
            if self.has_own_number(index, row) && !statement.has_several_lines {
                break;
            }
            let (before, rest) = whole.split_at(digits.len().min(whole.len()));
            // A blank line of the source has only its number.
            if let [only] = self.lines[index].cells[..]
                && row.numbers.numbers().count() > 1
                && only.len() < first.code.len().min(6)
                && !rest.starts_with(only)
                && !may_be_longer
            {
                continue;
            }
            is_abridged = dots(self.lines[index].text) > 0;
            match self.continued(row, index, (before, rest), locations) {
                Some(more) if !is_abridged => digits += &more,
                _ => break,
            }
            self.is_taken[index] = true;
        }
        if is_abridged && whole.len() > 8 && !digits.is_empty() && whole.starts_with(&digits) {
            digits = whole;
        }
        self.fill(statement, Some(&digits), row.numbers.line);
    }

    /// Whether a line below a row starts with the next line number, and so is a row of its own.
    fn has_own_number(&self, index: usize, row: &ListingRow) -> bool {
        let [own, next] = [row.index, index].map(|it| self.lines[it].cells.first().copied());
        let (Some(own), Some(next)) = (own.filter(|_| own != row.location), next) else {
            return false;
        };
        let step = next.parse::<i64>().ok().zip(own.parse::<i64>().ok());
        let is_alike = own.starts_with('0') == next.starts_with('0');
        is_alike && step.is_some_and(|(next, own)| [1, 5, 10].contains(&next.saturating_sub(own)))
    }

    /// The code on a further line of a row. The right code is `before` and then `rest`.
    fn continued(
        &mut self,
        row: &ListingRow,
        index: usize,
        (before, rest): (&str, &str),
        locations: Option<AddressColumn>,
    ) -> Option<String> {
        let (statement, line, target) =
            (row.statement, &self.lines[index], self.reference.target());
        let mut numbers = cells(line.text.split('(').next()?);
        // A message such as `Illegal operand in Format 2` may follow the row, or a further literal.
        if numbers.iter().any(|cell| cell.contains('\'')) {
            return None;
        }
        let count = numbers.len();
        numbers.retain(|cell| hex_digits(cell).is_some());
        if count >= numbers.len() + 3 && numbers.iter().all(|cell| cell.len() < 4) {
            return None;
        }
        let items = &self.reference.sections[statement.section].items;
        let at = statement.first.at.plus(before.len() / 2);
        let mut own_items = statement.items.iter().map(|&index| &items[index]);
        let item = own_items.rfind(|it| it.at <= at).unwrap_or(statement.first);
        let likeness = |cell: &&str| {
            let code = in_memory_order(cell, item, target);
            let shared = code.bytes().zip(rest.bytes()).filter(|(a, b)| a == b);
            (
                code.len().is_multiple_of(2) && rest.starts_with(&code),
                shared.count(),
            )
        };
        if let (Some(column), Some(first), 2..) = (locations, row.location, numbers.len()) {
            let (wanted, offset) = (self.wanted(statement), before.len() as i64 / 2);
            let right = column.read(first, wanted).map(|start| start + offset);
            let is_alike = |it: &&str| it.len() == first.len() && *it != first && !likeness(it).0;
            let exact = numbers
                .iter()
                .position(|it| column.read(it, wanted) == right);
            if let Some(position) = exact.or(numbers.iter().position(is_alike)) {
                let address = column.read(numbers.remove(position), wanted)?;
                self.state(statement, offset, address, line.number);
            }
        }
        let cell = numbers.into_iter().max_by_key(likeness)?;
        Some(in_memory_order(cell, item, target))
    }

    /// Deals digits out to the items of a statement. With `None`, they get their right code.
    pub fn fill(&mut self, statement: &ListedStatement, mut digits: Option<&str>, line: usize) {
        for (count, &index) in (1..).zip(&statement.items) {
            let mut found = Found::right(
                &self.reference.sections[statement.section].items[index],
                line,
            );
            found.is_assumed = digits.is_none();
            if let Some(rest) = &mut digits {
                let is_last = count == statement.items.len() || rest.len() < found.digits.len();
                let length = if is_last {
                    rest.len()
                } else {
                    found.digits.len()
                };
                (found.digits, *rest) = (rest[..length].to_owned(), &rest[length..]);
            }
            let answer = &mut self.listing.answers[statement.section];
            answer.found[index] = Some(found).filter(|it| !it.digits.is_empty());
        }
    }
}

/// The code that a row has at a place, if any. It may be in several cells, as in `4B 10 10 36`.
/// `whole` is the right code of the statement whose first item is `item`.
fn code_at(
    place: ColumnPlace,
    row: &NumberRow,
    item: &Item,
    whole: &str,
    target: Target,
) -> String {
    let Some(position) = place.position(row) else {
        return String::new();
    };
    let cells = &row.sides[place.side];
    let shared = |code: &str| common_digits(code.as_bytes(), whole.as_bytes());
    let (mut code, mut range) = (cells[position].to_owned(), position..position + 1);
    while let Some(joined) = cells.get(range.clone()).map(|part| part.concat()) {
        // One digit before the code is a column of its own, such as the e bit.
        let starts_with_byte = cells[range.start].len() > 1;
        // A line number and the first value of a list are not two of its bytes.
        let is_telling = range.len() > 3 || cells[range.start].len() > 4 || joined == whole;
        let is_list = joined.len() == whole.len() && is_telling;
        let fits = joined.len() == item.code.len() || is_list;
        if fits && starts_with_byte && shared(&joined) > shared(&code) {
            code = joined;
        } else if joined.len() >= whole.len() {
            break;
        }
        match place.from_right {
            true => range.start = range.start.wrapping_sub(1),
            false => range.end += 1,
        }
    }
    in_memory_order(&code, item, target)
}

/// A listing shows a word by its value. On a little-endian machine, its bytes are the other way.
pub fn in_memory_order(digits: &str, item: &Item, target: Target) -> String {
    let digits = hex_digits(digits).unwrap_or(digits);
    let is_word = item.size == target.word_size() && digits.len() == item.code.len();
    if is_word
        && target.endian == Endian::Little
        && let Ok(mut bytes) = hex::decode(digits)
    {
        bytes.reverse();
        return hex::encode_upper(bytes);
    }
    digits.to_owned()
}
