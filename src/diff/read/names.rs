//! Stage 1 for a table of symbols or literals, or a load map: the value beside each name.

use foldhash::{HashMap, HashSet};

use super::cells::{TableLine, cells, cleaned, first_cell, hex_digits, lines_of, operations};
use super::columns::{AddressColumn, NumberRow, WantedAddress};
use super::stray_names::Strays;
use crate::asm::WordKind;
use crate::diff::finding::{Cause, Finding, Occurrence};
use crate::diff::items::ItemRole;
use crate::diff::reference::Reference;
use crate::isa::{Named, Segment};
use crate::object::looks_like_records;

/// Only so many lines are read for each name, beyond the first thousands.
const MOST_LINES_PER_NAME: usize = 50;

/// A name that the table should have.
pub struct WantedName<'a> {
    pub name: &'a str,
    pub address: WantedAddress,
}

/// What the table has for a name.
#[derive(Clone)]
pub struct NameEntry {
    pub value: i64,
    pub line: usize,
    pub radix: u32,
    pub is_within_block: bool,
    /// The numbers on its right, and then the row's other numbers.
    pub after: Vec<String>,
    pub others: Vec<String>,
}

impl NameEntry {
    /// The numbers of its row, apart from its value.
    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        self.others.iter().chain(&self.after).map(String::as_str)
    }
}

pub const LENGTH: [&str; 4] = ["LEN", "LENGTH", "SIZE", "BYTES"];

/// Whether a line with no digit has one of these words.
pub fn has_heading(text: &str, words: &[&str]) -> bool {
    for line in text.lines().filter(|line| !line.contains(char::is_numeric)) {
        let line = line.to_uppercase();
        if cells(&line).iter().any(|it| words.contains(it)) {
            return true;
        }
    }
    false
}

pub struct NameTable {
    /// One for each wanted name.
    pub entries: Vec<Option<NameEntry>>,
    /// Names that are invented, or have two values.
    pub faults: Vec<Finding>,
}

/// A map has only the names that a loader knows, each with one address.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Assembler,
    Loader,
}

/// It is `None` if no column of the file holds the values of the names.
pub fn read(
    reference: &Reference,
    text: &str,
    wanted: &[WantedName],
    author: Author,
) -> Option<NameTable> {
    let text = cleaned(text);
    let lines = table_lines(reference, &text, wanted.len());
    let mut namesakes = HashMap::<String, Vec<usize>>::default();
    for (index, it) in wanted.iter().enumerate() {
        namesakes.entry(key(it.name)).or_default().push(index);
    }
    let (mentions, shapes) = mentions(&lines, &namesakes, wanted);
    // Two sections may have the same name in them. Otherwise a table that is printed several times
    // is complete the last time.
    let mut rows = Vec::new();
    for (name, own) in &mentions {
        for (&index, row) in namesakes[*name].iter().rev().zip(own.iter().rev()) {
            rows.push((wanted[index].address, row));
        }
    }
    rows.sort_by_key(|(address, row)| (address.value, row.line));
    // A column of zeros or of row numbers is right for the first name, and that proves nothing.
    let (column, _) = AddressColumn::find(&rows, &[]).filter(|it| it.1 > 1 || wanted.len() < 5)?;
    let (strays, mut faults) = (Strays::new(reference, &lines, wanted, author), Vec::new());
    let (mut entries, captions) = (vec![None; wanted.len()], captions(&lines, &shapes));
    let distance_from = |index: usize, row: &NumberRow| {
        let given = column.address_in(row, wanted[index].address);
        given.map_or(u64::MAX, |it| it.abs_diff(wanted[index].address.value))
    };
    for (name, own) in &mentions {
        let own = Vec::from_iter(own.iter().filter(|row| column.place.cell(row).is_some()));
        let is_section = reference
            .sections
            .iter()
            .any(|it| key(&it.module.name) == *name);
        let (indexes, mut used) = (&namesakes[*name], HashSet::default());
        let mut used_lines = HashSet::default();
        for (turn, &index) in indexes.iter().enumerate() {
            let address = wanted[index].address;
            let distance = |row: &&&NumberRow| distance_from(index, row);
            let nearest = own
                .iter()
                .skip(turn.saturating_sub(4))
                .take(MOST_LINES_PER_NAME)
                .min_by_key(distance);
            // With fewer rows than sections that have the name, a row is that of the nearest.
            let is_nearest_name = |row: &&&NumberRow| {
                let near = indexes.iter().skip(turn.saturating_sub(4)).take(9);
                own.len() >= indexes.len()
                    || near.map(|&it| distance_from(it, row)).min() == Some(distance(row))
            };
            let in_turn = own.get(turn).filter(|_| own.len() == indexes.len());
            let row = nearest
                .filter(|row| distance(row) == 0)
                .or(in_turn)
                .or(nearest.filter(is_nearest_name))
                .filter(|row| used_lines.insert(row.line) || own.len() >= indexes.len());
            used.extend(row.and_then(|row| column.place.cell(row)));
            entries[index] = row.and_then(|row| entry(row, column, address, is_section));
        }
        if let (false, Some(real)) = (captions.contains(name), &entries[indexes[0]]) {
            let value = |cell| column.read(cell, WantedAddress::default());
            let used = HashSet::from_iter(used.into_iter().map(value));
            for row in own {
                let cell = column.place.cell(row).unwrap_or_default();
                if !used.contains(&value(cell))
                    && strays.is_second_row(name, cell, row.line, real.line)
                {
                    let explanation =
                        Cause::Definition.says("a name is in two rows, with different values");
                    faults.push(explanation.at(Occurrence::on_line(Some(row.line))));
                }
            }
        }
    }
    let real = HashSet::from_iter(entries.iter().flatten().map(|it: &NameEntry| it.line));
    faults.extend(strays.invented_rows(&real, &shapes, column));
    faults.sort_by_key(|fault| fault.occurrences[0].line);
    let found = entries.iter().flatten().count();
    (found >= 3 || 3 * found >= wanted.len()).then_some(NameTable { entries, faults })
}

/// The words that most rows have, such as NAME in rows like `name: LOOP, value: 1003`.
fn captions<'a>(lines: &[TableLine<'a>], shapes: &[Option<usize>]) -> HashSet<&'a str> {
    let mut counts = HashMap::<&str, usize>::default();
    for line in lines {
        for word in HashSet::from_iter(&line.cells) {
            *counts.entry(word).or_default() += 1;
        }
    }
    let rows = shapes.iter().flatten().count();
    counts.retain(|_, count| *count > 3 && 2 * *count > rows);
    HashSet::from_iter(counts.into_keys())
}

/// Some assemblers pad a name with underscores.
pub fn key(name: &str) -> String {
    first_cell(name).trim_end_matches('_').to_owned()
}

/// The lines of a file, without its rules, and without any records or listing beside the table.
pub fn table_lines<'a>(reference: &Reference, text: &'a str, names: usize) -> Vec<TableLine<'a>> {
    let mut lines = lines_of(text, MOST_LINES_PER_NAME * names + 5000);
    lines.retain(|line| !line.cells.is_empty() || line.text.trim().is_empty());
    // A one-pass table shows a name with `*` while it is undefined.
    let says_undefined = |cell: &&str| cell.starts_with("UNDEF") && !reference.defines(cell);
    let has_star =
        |text: &str| text.contains('*') && !text.contains('=') && !text.trim().starts_with('*');
    lines.retain(|line| !line.cells.iter().any(says_undefined) && !has_star(line.text));
    // In a load map, `main.data` is a segment of the module, and not the symbol `main`.
    for segment in Segment::ALL
        .iter()
        .filter(|_| reference.target().architecture().has_segments)
    {
        let ending = format!(".{} ", segment.name().to_uppercase());
        lines.retain(|line| !line.text.contains(&ending));
    }
    if lines
        .iter()
        .any(|line| line.text.starts_with('T') && looks_like_records(line.text))
    {
        let is_record = |it: &TableLine| {
            it.text.starts_with(['H', 'D', 'R', 'T', 'M', 'E'])
                && (it.text.contains('^') || it.text.contains("+") || looks_like_records(it.text))
        };
        lines.retain(|line| !is_record(line));
    }
    let mut known = operations(reference.target(), WordKind::Instruction);
    for symbol in reference.sections.iter().flat_map(|it| &it.symbols) {
        known.remove(&key(&symbol.name));
    }
    let has_one =
        |line: &TableLine, words: &HashSet<String>| line.cells.iter().any(|&it| words.contains(it));
    let items = reference.sections.iter().flat_map(|section| &section.items);
    let instructions = items
        .filter(|item| item.role == ItemRole::Instruction)
        .count();
    if 2 * lines.iter().filter(|line| has_one(line, &known)).count() > instructions.max(2) {
        known.extend(operations(reference.target(), WordKind::Directive));
        lines.retain(|line| !has_one(line, &known));
    }
    lines
}

/// The rows of each wanted name. For each line that has a name, also the position of that name.
fn mentions<'a>(
    lines: &[TableLine<'a>],
    namesakes: &HashMap<String, Vec<usize>>,
    wanted: &[WantedName],
) -> (HashMap<&'a str, Vec<NumberRow<'a>>>, Vec<Option<usize>>) {
    let is_letter = |cell: &str| cell.len() == 1 && !cell.starts_with(char::is_numeric);
    // By a cell's position and its line's number of cells, how many lines have a letter there.
    let mut letters = HashMap::<(usize, usize), usize>::default();
    for TableLine { cells, .. } in lines {
        for position in (0..cells.len()).filter(|&it| is_letter(cells[it])) {
            *letters.entry((position, cells.len())).or_default() += 1;
        }
    }
    let (mut mentions, mut positions) = (HashMap::<_, Vec<_>>::default(), Vec::new());
    for line in lines {
        let (cells, name) = (&line.cells, |at: usize| {
            line.cells[at].trim_end_matches('_')
        });
        let mut places =
            Vec::from_iter((0..cells.len()).filter(|&at| namesakes.contains_key(name(at))));
        // A name such as ADD or B is also a number, but two names do not follow each other.
        places.dedup_by(|at, previous| *at == *previous + 1 && hex_digits(cells[*at]).is_some());
        for (count, &at) in places.iter().enumerate() {
            let start = count.checked_sub(1).map_or(0, |it| places[it] + 1);
            let end = places.get(count + 1).copied().unwrap_or(cells.len());
            // A name such as `L.1` is in several cells.
            let own = &wanted[namesakes[name(at)][0]];
            let after = end.min(at + own.name.trim_matches('.').split('.').count());
            // One letter is a type, such as A for absolute, if most rows have a letter there.
            let is_type = |position: usize| {
                let rows = letters.get(&(position, cells.len())).copied().unwrap_or(0);
                is_letter(cells[position])
                    && end > at + 2
                    && 2 * rows > wanted.len().min(lines.len()).max(2)
            };
            let sides = [start..at, after..end]
                .map(|side| Vec::from_iter(side.filter(|&it| !is_type(it)).map(|it| cells[it])));
            let row = NumberRow::new(line.number, sides);
            if row.numbers().next().is_some() {
                mentions.entry(name(at)).or_default().push(row);
            }
        }
        let has_number = cells.iter().any(|cell| hex_digits(cell).is_some());
        positions.push(places.first().copied().filter(|_| has_number));
    }
    (mentions, positions)
}

fn entry(
    row: &NumberRow,
    column: AddressColumn,
    address: WantedAddress,
    is_section: bool,
) -> Option<NameEntry> {
    // In a load map, a section's row may have its address in another place than a symbol's.
    let cells = &row.sides[column.place.side];
    let is_right =
        |cell: &&str| cell.len() >= 4 && column.read(cell, address) == Some(address.value);
    let mut position = column.place.position(row)?;
    if is_section && address.value > 0 && !is_right(&cells[position]) {
        position = cells.iter().position(is_right).unwrap_or(position);
    }
    let (before, after) = cells.split_at(position);
    let owned = |cells: &[&str]| {
        Vec::from_iter(
            cells
                .iter()
                .filter_map(|it| hex_digits(it))
                .map(str::to_owned),
        )
    };
    Some(NameEntry {
        value: column.read(after[0], address)?,
        line: row.line,
        radix: column.radix,
        is_within_block: column.is_within_blocks(),
        after: owned(&after[1..]),
        others: owned(&[before, &row.sides[1 - column.place.side]].concat()),
    })
}
