//! What a table of names has, but should not have: invented rows, and second values.
//!
//! A summary such as `LENGTH 107A` may look like a row. It is known by its words, or by its number.

use foldhash::HashSet;

use super::cells::{hex_digits, operations};
use super::columns::{AddressColumn, WantedAddress};
use super::name_rows::{NameRow, key, table_lines};
use super::names::spellings;
use super::other_rows::{OtherRow, is_short, other_rows};
use crate::asm::{WordKind, lexicon};
use crate::diff::finding::{Cause, Finding, Occurrence};
use crate::diff::items::ItemRole;
use crate::diff::reference::Reference;
use crate::isa::Segment;

/// These words, and longer ones that have them inside, may belong to a heading or a summary.
#[rustfmt::skip]
const SUMMARY_WORDS: [&str; 19] = [
    "ADDR", "ADDRESS", "ADR", "BLOCK", "COUNT", "CSECT", "END", "ENTRY", "ERRORS", "LEN", "LENGTH",
    "LOC", "LOCCTR", "PASS", "SECTION", "SIZE", "START", "SYMBOLS", "TOTAL",
];

pub struct Strays {
    is_map: bool,
    /// Labels and instructions. A line with one of these for its name is no summary.
    source_words: HashSet<String>,
    /// The names that may have rows with other values: of imports, sections, blocks and registers.
    others: HashSet<String>,
    /// A table may show every name that its author knows. A loader knows no local label.
    known: HashSet<String>,
    /// The numbers that a summary may give.
    totals: HashSet<i64>,
    /// The start and the entry point. A summary may give them, but so may a label.
    starts: HashSet<i64>,
    /// The addresses of the literals.
    literals: HashSet<i64>,
}

impl Strays {
    /// Only a map has the address `loaded_at`.
    pub fn new(reference: &Reference, loaded_at: Option<i64>) -> Self {
        let (is_map, first) = (loaded_at.is_some(), &reference.sections[0].module);
        let shift = loaded_at.map_or(0, |it| it - i64::from(first.start));
        let starts = [first.start]
            .into_iter()
            .chain(first.entry.map(|it| it.offset));
        let starts = HashSet::from_iter(starts.map(|it| shift + i64::from(it)));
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
        totals.extend([whole_length, shift + i64::from(first.start) + whole_length]);
        known.extend(others.iter().cloned());
        // The default block has no name, but a row must have one.
        known.remove("");
        let symbols = reference.sections.iter().flat_map(|it| &it.symbols);
        let mut source_words = operations(reference.target(), WordKind::Instruction);
        source_words.extend(symbols.map(|it| key(&it.name)));
        Strays {
            is_map,
            source_words,
            others,
            known,
            totals,
            starts,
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
        let given = HashSet::from_iter(real.iter().map(|&it| (rows[it].name, value_of(&rows[it]))));
        let wanted = HashSet::from_iter(wanted.iter().map(String::as_str));
        // The operand of `LDA #0` may be taken for a literal.
        let has_numbers_as_names = wanted
            .iter()
            .any(|it| is_number(it) || it.contains(['=', '\'']));
        let mut faults = Vec::new();
        for other in other_rows(rows, real, column) {
            let (row, line) = (other.row, other.row.numbers.line);
            if !wanted.contains(row.name) {
                let may_be_name = has_numbers_as_names || !is_number(row.name);
                if may_be_name && self.is_invented(&other, column) {
                    faults.push(invented(line));
                }
            } else if !given.contains(&(row.name, value_of(row)))
                && self.is_second_row(&other, column)
            {
                faults.push(if other.has_other_words {
                    invented(line)
                } else {
                    repeated(line)
                });
            }
        }
        faults
    }

    /// Whether a line that gives a name another value contradicts the name's real row.
    fn is_second_row(&self, other: &OtherRow, column: AddressColumn) -> bool {
        let (row, value) = (other.row, other.value);
        // `TABLE,X 0000` has another shape, but so has `TOTAL SYMBOLS: 9`.
        let is_row = other.has_shape
            || !row.has_star && !is_number(row.name) && (other.is_inside || !is_short(value));
        // A section that only refers to the name may have a row for it too.
        let is_blank = value.trim_start_matches('0').is_empty() || !other.has_shape;
        let is_import = self.is_other(row.name) && (!self.is_map || is_blank);
        is_row && !is_import && !self.is_summary(row, column)
    }

    fn is_invented(&self, other: &OtherRow, column: AddressColumn) -> bool {
        let (row, value) = (other.row, other.value);
        let address = column.read(value, WantedAddress::default()).unwrap_or(-1);
        // A listing gives each literal the label `*`, and so may a table.
        let is_known = self.known.contains(row.name)
            || self.is_other(row.name)
            || row.name.is_empty() && self.literals.contains(&address);
        if is_known || !other.is_in_table || !value.contains(char::is_numeric) {
            return false;
        }
        let is_literal = is_number(row.name) || row.name.contains(['=', '\'']);
        if is_literal || self.source_words.contains(row.name) {
            return other.has_shape || !is_number(row.name);
        }
        // In a row of the usual shape, the other words are captions that every row has.
        let has_summary_word = SUMMARY_WORDS.contains(&row.name)
            || !other.has_shape && row.words.iter().any(|word| SUMMARY_WORDS.contains(word));
        let is_count = is_short(value) && value.parse::<u32>().is_ok();
        // Few labels are longer than 6 letters.
        let is_caption = row.name.len() > 6 && is_summary_word(row.name)
            || row.name.len() >= 6 && self.starts.contains(&address);
        let is_summary = match other.is_inside {
            true => self.is_summary(row, column) || is_count && !other.has_shape,
            false => self.is_total(value) || is_count || is_caption,
        };
        !has_summary_word && !is_summary
    }
}

fn is_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_numeric() || c == '-')
}

fn is_summary_word(word: &str) -> bool {
    SUMMARY_WORDS.iter().any(|part| word.contains(part))
}

/// The rows of a table that should have none. It may be printed with the program's other tables.
pub fn invented_in_empty_table(reference: &Reference, text: &str) -> Vec<Finding> {
    let (strays, mut faults) = (Strays::new(reference, None), Vec::new());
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
