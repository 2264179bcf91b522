//! What a table of names has, but should not have: invented rows, and second values.
//!
//! A line is a row of the table if it has the [`RowShape`] of a real row. A summary such as
//! `LENGTH 107A` may have that shape too. It is known by its words, or by its number.

use foldhash::HashSet;

use super::cells::hex_digits;
use super::columns::{AddressColumn, WantedAddress};
use super::name_rows::{NamePlace, NameRow, key, table_lines};
use super::names::spellings;
use crate::asm::lexicon;
use crate::diff::finding::{Cause, Finding, Occurrence};
use crate::diff::items::ItemRole;
use crate::diff::reference::Reference;
use crate::isa::Segment;

/// A word that has one of these in it may belong to a heading or a summary.
#[rustfmt::skip]
const SUMMARY_WORDS: [&str; 15] = [
    "ADDR", "ADR", "BLOCK", "COUNT", "END", "ENTRY", "ERROR", "LEN", "LOC", "PASS", "SECT", "SIZE",
    "START", "SYMBOL", "TOTAL",
];

/// How a row looks, whatever its name and its value are.
#[derive(PartialEq, Eq, Hash)]
struct RowShape {
    words: usize,
    has_mark: bool,
    has_short_value: bool,
}

pub struct Strays {
    is_map: bool,
    labels: HashSet<String>,
    /// The names that may have rows with other values: of imports, sections, blocks and registers.
    others: HashSet<String>,
    /// A table may show every name that its author knows. A loader knows no local label.
    known: HashSet<String>,
    /// The numbers that a summary may give.
    totals: HashSet<i64>,
    /// The addresses of the literals.
    literals: HashSet<i64>,
}

impl Strays {
    pub fn new(reference: &Reference, is_map: bool) -> Self {
        let registers = (lexicon(reference.target().machine).registers)();
        let mut others = HashSet::from_iter(registers.iter().map(|name| key(name)));
        others.extend(["DEFAULT", "F", "PC", "SW", "HEAP", "STACK"].map(str::to_owned));
        let (mut known, mut totals, mut literals) =
            <(HashSet<_>, HashSet<_>, HashSet<_>)>::default();
        let mut whole_length = 0;
        for section in &reference.sections {
            let module = &section.module;
            let length = i64::from(module.lengths[Segment::Text]);
            whole_length += length;
            let end = i64::from(module.start) + length;
            totals.extend([length, end, section.symbols.len() as i64]);
            others.extend(module.references.iter().map(|it| key(&it.name)));
            others.extend(section.blocks.iter().map(|name| key(name)));
            others.extend([key(&module.name), key(&module.title())]);
            known.extend(module.definitions.iter().map(|it| key(&it.name)));
            if is_map {
                continue;
            }
            for symbol in &section.symbols {
                known.extend(spellings(&symbol.name, &section.items[symbol.item]));
            }
            for item in section
                .items
                .iter()
                .filter(|it| it.role == ItemRole::Literal)
            {
                known.extend(spellings(item.operand_text(), item));
                literals.insert(item.at.offset.into());
            }
        }
        totals.insert(whole_length);
        known.extend(others.iter().cloned());
        // The default block has no name, but a row must have one.
        known.remove("");
        let symbols = reference.sections.iter().flat_map(|it| &it.symbols);
        Strays {
            is_map,
            labels: HashSet::from_iter(symbols.map(|it| key(&it.name))),
            others,
            known,
            totals,
            literals,
        }
    }

    /// The records have only the first 6 letters of a name.
    fn is_other(&self, name: &str) -> bool {
        !name.is_empty() && self.others.contains(name)
            || name.get(..6).is_some_and(|cut| self.others.contains(cut))
    }

    fn is_total(&self, cell: &str) -> bool {
        let digits = hex_digits(cell).unwrap_or_default();
        let is_in =
            |radix| i64::from_str_radix(digits, radix).is_ok_and(|it| self.totals.contains(&it));
        is_in(10) || is_in(16)
    }

    /// Whether a line is a summary, although it has the name of a symbol such as LENGTH.
    pub fn is_summary(&self, row: &NameRow, column: AddressColumn) -> bool {
        let value = column.place.cell(&row.numbers);
        is_summary_word(row.name) && value.is_some_and(|it| self.is_total(it))
    }

    /// `real` has the indexes of the rows that stand for the `wanted` names.
    pub fn find(
        &self,
        rows: &[NameRow],
        real: &HashSet<usize>,
        wanted: &[String],
        column: AddressColumn,
    ) -> Vec<Finding> {
        let value_of = |row: &NameRow| column.address_in(&row.numbers, WantedAddress::default());
        let shape_of = |row: &NameRow| {
            Some(RowShape {
                words: if row.place == NamePlace::InSharedLine {
                    0
                } else {
                    row.words.len()
                },
                has_mark: row.has_mark,
                has_short_value: is_short(column.place.cell(&row.numbers)?),
            })
        };
        let shapes = HashSet::from_iter(real.iter().filter_map(|&it| shape_of(&rows[it])));
        let has_shape = |row: &NameRow| shape_of(row).is_some_and(|it| shapes.contains(&it));
        let given = HashSet::from_iter(real.iter().map(|&it| (rows[it].name, value_of(&rows[it]))));
        let real_lines = HashSet::from_iter(real.iter().map(|&it| rows[it].numbers.line));
        let wanted = HashSet::from_iter(wanted.iter().map(String::as_str));
        // The operand of `LDA #0` may be taken for a literal.
        let has_numbers_as_names = wanted
            .iter()
            .any(|it| is_number(it) || it.contains(['=', '\'']));
        let mut listed = Vec::from_iter(0..rows.len());
        listed.retain(|it| match rows[*it].place {
            _ if real.contains(it) => true,
            NamePlace::InColumn => !real_lines.contains(&rows[*it].numbers.line),
            place => place == NamePlace::InSharedLine,
        });
        let spacing = spacing(real_lines);
        let is_one_table = |first: &usize, second: &usize| {
            let is_row = |it: &usize| real.contains(it) || has_shape(&rows[*it]);
            let distance = rows[*second].numbers.line - rows[*first].numbers.line;
            is_row(first) && is_row(second) && distance <= spacing
        };
        let mut faults = Vec::new();
        for table in listed.chunk_by(is_one_table) {
            let first = table.iter().find(|it| real.contains(it));
            let last = table.iter().rfind(|it| real.contains(it));
            for index in table.iter().filter(|it| !real.contains(it)) {
                let (row, is_inside) = (&rows[*index], first < Some(index) && Some(index) < last);
                if !wanted.contains(row.name) {
                    let may_be_name = has_numbers_as_names || !is_number(row.name);
                    if first.is_some() && may_be_name && self.is_invented(row, column, is_inside) {
                        faults.push(invented(row.numbers.line));
                    }
                } else if !given.contains(&(row.name, value_of(row)))
                    && self.is_second_row(row, column, has_shape(row))
                {
                    faults.push(match has_shape(row) {
                        true => repeated(row.numbers.line),
                        false => invented(row.numbers.line),
                    });
                }
            }
        }
        faults
    }

    /// Whether a line that gives a name another value contradicts the name's real row.
    fn is_second_row(&self, row: &NameRow, column: AddressColumn, has_shape: bool) -> bool {
        let Some(value) = column.place.cell(&row.numbers) else {
            return false;
        };
        // `TABLE,X 0000` has another shape, but so has `TOTAL SYMBOLS: 9`.
        let is_row = has_shape || !is_short(value) && !is_number(row.name);
        // A section that only refers to the name may have a row for it too.
        let is_imported = self.is_other(row.name);
        let is_blank = value.trim_start_matches('0').is_empty() || !has_shape;
        is_row && !self.is_summary(row, column) && !(is_imported && (!self.is_map || is_blank))
    }

    /// `is_inside` says that there are real rows above it and below it.
    fn is_invented(&self, row: &NameRow, column: AddressColumn, is_inside: bool) -> bool {
        let value = column.place.cell(&row.numbers).unwrap_or_default();
        if self.known.contains(row.name)
            || self.is_other(row.name)
            || !value.contains(char::is_numeric)
        {
            return false;
        }
        // A listing gives each literal the label `*`, and so may a table.
        let address = column.read(value, WantedAddress::default());
        if row.name.is_empty() && address.is_some_and(|it| self.literals.contains(&it)) {
            return false;
        }
        let is_literal = is_number(row.name) || row.name.contains(['=', '\'']);
        let is_name = is_literal || self.labels.contains(row.name);
        let is_summary = match is_inside {
            true => self.is_summary(row, column) || SUMMARY_WORDS.contains(&row.name),
            false => is_summary_word(row.name) || self.is_total(value),
        };
        is_name || !is_summary
    }
}

fn is_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_numeric() || c == '-')
}

fn is_short(value: &str) -> bool {
    value.len() < 3 && !value.starts_with('-')
}

fn is_summary_word(word: &str) -> bool {
    SUMMARY_WORDS.iter().any(|part| word.contains(part))
}

/// The usual distance from the line of a row to that of the next. A rule may stand between them.
fn spacing(lines: HashSet<usize>) -> usize {
    let mut lines = Vec::from_iter(lines);
    lines.sort();
    let mut distances = Vec::from_iter(lines.windows(2).map(|pair| pair[1] - pair[0]));
    distances.sort();
    distances.first().map_or(1, |&least| least.min(2))
}

/// The rows of a table that should have none. It may be printed with the program's other tables.
pub fn invented_in_empty_table(reference: &Reference, text: &str) -> Vec<Finding> {
    let (strays, mut faults) = (Strays::new(reference, false), Vec::new());
    for line in table_lines(reference, text, 0) {
        let [name, .., value] = line.cells[..] else {
            continue;
        };
        let is_row = line.cells.len() == 2 && value.len() >= 3 && hex_digits(value).is_some();
        let is_literal = name.contains('\'') || name.starts_with('=');
        let is_summary = is_summary_word(name) || strays.is_total(value);
        if (is_row && !is_summary || is_literal) && !strays.known.contains(name) {
            faults.push(invented(line.number));
        }
    }
    faults
}

fn invented(line: usize) -> Finding {
    let explanation = Cause::ExtraRecord.says("the table has a name that it should not have");
    explanation.at(Occurrence::on_line(Some(line)))
}

fn repeated(line: usize) -> Finding {
    let explanation = Cause::Definition.says("a name is in two rows, with different values");
    explanation.at(Occurrence::on_line(Some(line)))
}
