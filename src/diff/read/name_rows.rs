//! Cuts a table of names into rows. A row is a name, and the numbers on each side of it.
//!
//! A name may also be a number (`ADD`) or a caption (`VALUE`). So the names are looked for in one
//! column, which is the one that has most of them.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::cells::{TableLine, first_cell, hex_digits, lines_of, operations};
use super::columns::NumberRow;
use crate::asm::WordKind;
use crate::diff::items::ItemRole;
use crate::diff::reference::Reference;
use crate::isa::{Named, Segment};
use crate::object::looks_like_records;

/// Only so many lines are read for each name, beyond the first thousands.
pub const MOST_LINES_PER_NAME: usize = 50;
/// Only so many cells are read of a line that is one row.
const LONGEST_ROW: usize = 24;

/// The names that a table should have, each with its number of cells. `L.1` has two.
pub type NameWidths<'a> = HashMap<&'a str, usize>;

pub struct NameRow<'a> {
    /// It may be any word, or nothing.
    pub name: &'a str,
    pub numbers: NumberRow<'a>,
    /// Its other cells that are no numbers.
    pub words: Vec<&'a str>,
    /// Whether its line has a `:`, or a `=` that starts no literal.
    pub has_mark: bool,
    /// A one-pass table marks the rows that are not final with a `*`.
    pub has_star: bool,
    pub place: NamePlace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NamePlace {
    InColumn,
    /// The line has several rows. So a cell between two names may belong to either.
    InSharedLine,
    /// It may be only a word, as in `PROGRAM LENGTH 107A`.
    Elsewhere,
}

/// The cell that a name is known by. Some assemblers pad a name with underscores.
pub fn key(name: &str) -> String {
    first_cell(name).trim_end_matches('_').to_owned()
}

/// The lines of a file, without any records or listing beside the table.
pub fn table_lines<'a>(reference: &Reference, text: &'a str, names: usize) -> Vec<TableLine<'a>> {
    let mut lines = lines_of(text, MOST_LINES_PER_NAME * names + 5000);
    let symbols = reference.sections.iter().flat_map(|it| &it.symbols);
    let symbols = HashSet::from_iter(symbols.map(|it| key(&it.name)));
    // Python and Java print these words for an empty cell.
    let is_empty = |cell: &str| ["NAN", "NONE", "NULL"].contains(&cell) && !symbols.contains(cell);
    for line in &mut lines {
        line.cells.retain(|cell| !is_empty(cell));
    }
    lines.retain(|line| !line.cells.is_empty() && !marks_as_undefined(line, &symbols));
    // In a load map, `main.data` is a segment of the module, and not the symbol `main`.
    if reference.target().architecture().has_segments {
        for segment in Segment::ALL {
            let ending = format!(".{} ", segment.name().to_uppercase());
            lines.retain(|line| !line.text.contains(&ending));
        }
    }
    let is_record = |line: &TableLine| {
        line.text.starts_with(['H', 'D', 'R', 'T', 'M', 'E'])
            && (line.text.contains(['^', '+']) || looks_like_records(line.text))
    };
    let is_text = |line: &TableLine| line.text.starts_with('T') && looks_like_records(line.text);
    if lines.iter().any(is_text) {
        lines.retain(|line| !is_record(line));
    }
    let mut known = operations(reference.target(), WordKind::Instruction);
    known.retain(|operation| !symbols.contains(operation));
    let has_one =
        |line: &TableLine, words: &HashSet<String>| line.cells.iter().any(|&it| words.contains(it));
    let items = reference.sections.iter().flat_map(|section| &section.items);
    let instructions = items.filter(|it| it.role == ItemRole::Instruction).count();
    if 2 * lines.iter().filter(|line| has_one(line, &known)).count() > instructions.max(2) {
        known.extend(operations(reference.target(), WordKind::Directive));
        // The rows of literals, and the further lines of long code, have no operation.
        let mut is_in_listing = false;
        lines.retain(|line| {
            let is_code = line.cells.iter().all(|it| it.starts_with(char::is_numeric));
            let goes_on = is_in_listing && (is_code || line.text.contains('*'));
            is_in_listing = goes_on || has_one(line, &known);
            !is_in_listing
        });
    }
    lines
}

/// A one-pass table shows `NAME *` or `NAME undefined` until the name is defined.
fn marks_as_undefined(line: &TableLine, symbols: &HashSet<String>) -> bool {
    let says_so = |cell: &&str| cell.starts_with("UNDEF") && !symbols.contains(*cell);
    let before_star = line.text.split_once('*').unwrap_or_default().0;
    let last_word = before_star.split_whitespace().last().unwrap_or_default();
    let is_framed = line.text.trim_start().starts_with('*');
    line.cells.iter().any(says_so) || !is_framed && symbols.contains(&key(last_word))
}

/// The rows of all the lines that have a number, in the order of the file.
pub fn rows<'a>(lines: &[TableLine<'a>], widths: &NameWidths) -> Vec<NameRow<'a>> {
    let places = name_places(lines, widths);
    let (column, row_length) = (name_column(lines, &places), row_length(lines, &places));
    let first_row = places.iter().position(|own| own.contains(&column));
    let usual_length = first_row.map_or(0, |index| lines[index].cells.len());
    let mut rows = Vec::new();
    for (line, own) in lines.iter().zip(places) {
        let mut cells = line.cells.clone();
        let mut add = |cells: &[&'a str], at: usize, place| {
            rows.push(row(line, cells.split_at(at), widths, place));
        };
        if let Some(row_length) = row_length.filter(|_| !own.is_empty()) {
            let own = with_unknown_names(&cells, own, row_length);
            for (turn, &at) in own.iter().enumerate() {
                let start = turn.checked_sub(1).map_or(0, |before| own[before] + 1);
                let end = own.get(turn + 1).copied().unwrap_or(cells.len());
                add(&cells[start..end], at - start, NamePlace::InSharedLine);
            }
            continue;
        }
        cells.truncate(LONGEST_ROW);
        // An assembler may put an empty label, such as `**`, in SYMTAB. That row has no name.
        let has_only_numbers = cells.iter().all(|it| hex_digits(it).is_some());
        if own.is_empty() && has_only_numbers && cells.len() + 1 == usual_length {
            cells.insert(column.min(cells.len()), "");
        }
        if column < cells.len() {
            add(&cells, column, NamePlace::InColumn);
        }
        let mut others = Vec::from_iter((0..cells.len()).filter(|&at| at != column));
        others.retain(|&at| {
            widths.contains_key(cells[at]) && !cells[at].starts_with(char::is_numeric)
        });
        for &at in others.iter().take(2) {
            add(&cells, at, NamePlace::Elsewhere);
        }
    }
    drop_types(&mut rows, widths);
    rows.retain(|row| row.numbers.numbers().next().is_some());
    rows
}

/// For each line, the positions of the wanted names. A name that occurs far more often than the
/// others is a caption too, so it does not show where a row is.
fn name_places(lines: &[TableLine], widths: &NameWidths) -> Vec<Vec<usize>> {
    let mut counts = HashMap::<&str, usize>::default();
    for &cell in lines.iter().flat_map(|line| &line.cells) {
        if widths.contains_key(cell.trim_end_matches('_')) {
            *counts.entry(cell).or_default() += 1;
        }
    }
    let mut sorted = Vec::from_iter(counts.values().copied());
    sorted.sort();
    counts.retain(|_, count| *count <= 2 * sorted[sorted.len() / 4] + 1);
    let mut places = Vec::new();
    for line in lines {
        let positions = 0..line.cells.len();
        places.push(Vec::from_iter(
            positions.filter(|&at| counts.contains_key(line.cells[at])),
        ));
    }
    places
}

/// The first of the positions that have the most names.
fn name_column(lines: &[TableLine], places: &[Vec<usize>]) -> usize {
    let mut names_at = HashMap::<usize, HashSet<&str>>::default();
    for (line, own) in lines.iter().zip(places) {
        for &at in own {
            names_at.entry(at).or_default().insert(line.cells[at]);
        }
    }
    let ranks = names_at
        .iter()
        .map(|(&at, names)| (Reverse(names.len()), at));
    ranks.min().map_or(0, |(_, at)| at)
}

/// The number of cells in a row, if a line may have several rows, as a dictionary of Python has.
/// That shows in a name which only ever comes after another one.
fn row_length(lines: &[TableLine], places: &[Vec<usize>]) -> Option<usize> {
    let mut leading = HashSet::default();
    for (line, own) in lines.iter().zip(places) {
        leading.extend(own.first().map(|&at| line.cells[at]));
    }
    let (mut distances, mut is_shared) = (Vec::new(), false);
    for (line, own) in lines.iter().zip(places) {
        for pair in own.windows(2).filter(|pair| pair[1] > pair[0] + 1) {
            let name = line.cells[pair[1]];
            is_shared |= !leading.contains(name) && !name.starts_with(char::is_numeric);
            distances.push(pair[1] - pair[0]);
        }
    }
    distances.into_iter().min().filter(|_| is_shared)
}

/// Where the wanted names in a line leave room for whole rows, those rows have unknown names. In
/// `ONE 0 GHOST 3 TWO 6`, with rows of two cells, the third cell is a name too.
fn with_unknown_names(cells: &[&str], mut places: Vec<usize>, row_length: usize) -> Vec<usize> {
    // The name ADD is a number too. Straight after another name, it is that name's value.
    places.dedup_by(|at, before| *at == *before + 1 && hex_digits(cells[*at]).is_some());
    let mut all = Vec::from_iter((places[0] % row_length..places[0]).step_by(row_length));
    for (turn, &at) in places.iter().enumerate() {
        all.push(at);
        let end = places.get(turn + 1).copied();
        if end.is_none_or(|end| (end - at).is_multiple_of(row_length)) {
            all.extend((at + row_length..end.unwrap_or(cells.len())).step_by(row_length));
        }
    }
    all.retain(|at| places.binary_search(at).is_ok() || !cells[*at].starts_with(char::is_numeric));
    all
}

/// `rest` starts with the name.
fn row<'a>(
    line: &TableLine,
    (left, rest): (&[&'a str], &[&'a str]),
    widths: &NameWidths,
    place: NamePlace,
) -> NameRow<'a> {
    let name = rest[0].trim_end_matches('_');
    let width = widths.get(name).copied().unwrap_or(1);
    let right = rest.get(width..).unwrap_or_default();
    let mut words = [left, right].concat();
    words.retain(|cell| hex_digits(cell).is_none());
    NameRow {
        name,
        numbers: NumberRow::new(line.number, [left.to_vec(), right.to_vec()]),
        words,
        has_mark: line.text.contains(':') || has_equals_sign(line.text),
        has_star: line.text.contains('*'),
        place,
    }
}

fn has_equals_sign(text: &str) -> bool {
    let (before, after) = text.split_once('=').unwrap_or_default();
    before.ends_with(char::is_alphanumeric) || after.starts_with(' ')
}

/// Where most rows have a type such as R for relative, the type A is no number.
fn drop_types(rows: &mut [NameRow], widths: &NameWidths) {
    let is_letter = |cell: &&str| cell.len() == 1 && !cell.starts_with(char::is_numeric);
    let (mut named, mut typed) = (0, 0);
    for row in rows.iter().filter(|row| widths.contains_key(row.name)) {
        named += 1;
        typed += usize::from(row.words.iter().any(is_letter));
    }
    for row in rows.iter_mut().filter(|_| 2 * typed >= named) {
        let is_number_needed = row.numbers.numbers().count() < 2;
        if is_number_needed || row.words.iter().any(is_letter) {
            continue;
        }
        for side in &mut row.numbers.sides {
            if let Some(position) = side.iter().position(|&cell| cell == "A") {
                row.words.push(side.remove(position));
                break;
            }
        }
    }
}
