//! What a table of names has, but should not have: invented rows, and second values.
//!
//! A heading or a summary may look like such a row, as `LENGTH 107A` does. It is known by its
//! words, or by a number that says something about the whole program.

use foldhash::HashSet;

use super::cells::{TableLine, cleaned, hex_digits};
use super::columns::{AddressColumn, NumberRow, WantedAddress};
use super::names::{Author, WantedName, key, table_lines};
use crate::asm::lexicon;
use crate::diff::finding::{Cause, Finding, Occurrence};
use crate::diff::items::ItemRole;
use crate::diff::reference::Reference;
use crate::isa::Segment;

/// A line with one of these words may be a heading or a summary, and not a row.
#[rustfmt::skip]
const SUMMARY_WORDS: [&str; 17] = [
    "ADDRESS", "BLOCK", "COUNT", "CSECT", "END", "ENTRY", "ERRORS", "LENGTH", "LOCCTR", "PASS",
    "PC", "SECTION", "SIZE", "START", "SW", "SYMBOLS", "TOTAL",
];

/// A line is inside the table if real rows are so near on both sides of it.
const LONGEST_RUN: usize = 2;

pub struct Strays<'a> {
    reference: &'a Reference,
    lines: &'a [TableLine<'a>],
    author: Author,
    others: HashSet<String>,
    /// A table may show every name that its author knows.
    known: HashSet<String>,
    /// The numbers that a summary may give.
    totals: HashSet<i64>,
    /// The addresses of the literals.
    literals: HashSet<i64>,
}

impl<'a> Strays<'a> {
    pub fn new(
        reference: &'a Reference,
        lines: &'a [TableLine<'a>],
        wanted: &[WantedName],
        author: Author,
    ) -> Self {
        let others = other_names(reference);
        let (mut known, mut totals) = (others.clone(), HashSet::default());
        // A map starts with its first section, which shows where the program is loaded.
        let start = i64::from(reference.sections[0].module.start);
        let first = wanted.first().filter(|_| author == Author::Loader);
        let shift = first.map_or(0, |it| it.address.value - start);
        let (mut whole_length, mut literals) = (0, HashSet::default());
        for section in &reference.sections {
            let module = &section.module;
            let (start, length) = (
                i64::from(module.start),
                i64::from(module.lengths[Segment::Text]),
            );
            whole_length += length;
            totals.extend([length, start + length, section.symbols.len() as i64]);
            totals.extend(module.entry.map(|it| shift + i64::from(it.offset)));
            known.extend(module.definitions.iter().map(|it| key(&it.name)));
            if author == Author::Assembler {
                known.extend(section.symbols.iter().map(|it| key(&it.name)));
                for item in section
                    .items
                    .iter()
                    .filter(|it| it.role == ItemRole::Literal)
                {
                    known.insert(key(item.operand_text()));
                    literals.insert(item.at.offset.into());
                }
            }
        }
        // The default block has no name, but a row must have one.
        known.remove("");
        totals.extend([whole_length, shift + start, shift + start + whole_length]);
        Strays {
            reference,
            lines,
            author,
            others,
            known,
            totals,
            literals,
        }
    }

    fn is_total(&self, cell: &str) -> bool {
        let digits = hex_digits(cell).unwrap_or_default();
        let read = |radix| i64::from_str_radix(digits, radix);
        [10, 16]
            .into_iter()
            .flat_map(read)
            .any(|it| self.totals.contains(&it))
    }

    /// Whether a line that gives a name another `value` is a row, as the line `real` is.
    pub fn is_second_row(&self, name: &str, value: &str, line: usize, real: usize) -> bool {
        let [own, real] = [line, real]
            .map(|number| &self.lines[self.lines.partition_point(|it| it.number < number)].cells);
        // `SYMBOL TABLE (9 ENTRIES)` is a heading, even if there is a symbol TABLE.
        let words = |cells: &[&str]| cells.iter().filter(|it| hex_digits(it).is_none()).count();
        let place = |cells: &[&str]| cells.iter().position(|&it| it == name);
        let is_heading = words(own) > words(real) && (place(own) != place(real) || value.len() < 3);
        let is_summary = SUMMARY_WORDS.contains(&name) && self.is_total(value);
        // A section that only refers to the name may have a row for it too.
        let is_imported = [Some(name), name.get(..6)]
            .into_iter()
            .flatten()
            .any(|it| self.others.contains(it));
        let is_blank = value.trim_start_matches('0').is_empty() || own.len() != real.len();
        let may_recur = is_imported && (self.author == Author::Assembler || is_blank);
        !is_heading && !is_summary && !may_recur
    }

    /// The invented rows beside the `real` lines. `shapes` has the position of each line's name.
    pub fn invented_rows(
        &self,
        real: &HashSet<usize>,
        shapes: &[Option<usize>],
        column: AddressColumn,
    ) -> Vec<Finding> {
        let mut faults = Vec::new();
        for (index, line) in self
            .lines
            .iter()
            .enumerate()
            .filter(|it| shapes[it.0].is_none())
        {
            let mut neighbours = Vec::new();
            for other in [index.wrapping_sub(1), index + 1] {
                if let Some(row) = self.lines.get(other).filter(|it| real.contains(&it.number)) {
                    neighbours.extend(shapes[other].map(|at| (row, at)));
                }
            }
            let is_real = |it: &TableLine| real.contains(&it.number);
            let is_inside = self.lines[..index]
                .iter()
                .rev()
                .take(LONGEST_RUN)
                .any(is_real)
                && self.lines[index + 1..]
                    .iter()
                    .take(LONGEST_RUN)
                    .any(is_real);
            if neighbours
                .iter()
                .any(|&(row, at)| self.is_invented(line, (row, at), column, is_inside))
            {
                faults.push(invented(line.number));
            }
        }
        faults
    }

    /// Whether a line is like a row whose name is the cell `at`, but has no name of the program.
    fn is_invented(
        &self,
        line: &TableLine,
        (row, at): (&TableLine, usize),
        column: AddressColumn,
        is_inside: bool,
    ) -> bool {
        let mut cells = line.cells.clone();
        // An assembler may put an empty label, such as `**`, in SYMTAB. That row has no name.
        if cells.len() + 1 == row.cells.len() && cells.iter().all(|it| hex_digits(it).is_some()) {
            cells.insert(at, "");
        }
        let Some(name) = cells
            .get(at)
            .filter(|it| !it.starts_with(['-']) && !it.starts_with(char::is_numeric))
        else {
            return false;
        };
        let numbers = NumberRow::new(0, [cells[..at].into(), cells[at + 1..].into()]);
        let Some(value) = column
            .place
            .cell(&numbers)
            .filter(|it| it.contains(char::is_numeric))
        else {
            return false;
        };
        // A listing gives each literal the label `*`, and so may a table.
        let address = column.read(value, WantedAddress::default());
        if name.is_empty() && address.is_some_and(|it| self.literals.contains(&it)) {
            return false;
        }
        // A number with few digits is an address only where the real rows have such addresses.
        let is_short = |cell: &str| cell.len() < 3;
        let real_numbers = NumberRow::new(0, [row.cells[..at].into(), row.cells[at + 1..].into()]);
        let is_unpadded = is_inside && column.place.cell(&real_numbers).is_some_and(is_short);
        // A caption is longer than a label, or a mark sets it apart from its number.
        let has_mark = |it: &TableLine| it.text.contains([':', '=']);
        let is_caption = name.len() >= 6 || has_mark(line) && !has_mark(row);
        let is_apart = cells.len() != row.cells.len()
            || self.is_total(value) && (is_caption || name.is_empty());
        let is_summary = cells.iter().any(|cell| SUMMARY_WORDS.contains(cell))
            || is_short(value) && !is_unpadded
            || is_apart && !is_inside;
        let is_name = self.reference.defines(name) || name.contains(['=', '\'']);
        !self.known.contains(name.trim_end_matches('_')) && (!is_summary || is_name)
    }
}

/// The rows of a table that should have none. It may be printed with the program's other tables.
pub fn invented_in_empty_table(reference: &Reference, text: &str) -> Vec<Finding> {
    let (text, mut faults) = (cleaned(text), Vec::new());
    let lines = table_lines(reference, &text, 0);
    let strays = Strays::new(reference, &lines, &[], Author::Assembler);
    for line in &lines {
        let [name, .., value] = line.cells[..] else {
            continue;
        };
        let is_row = line.cells.len() == 2 && value.len() >= 3 && hex_digits(value).is_some();
        let is_literal = name.contains('\'') || name.starts_with('=');
        let is_summary = SUMMARY_WORDS.contains(&name) || strays.is_total(value);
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

/// The names that may have rows with other values: of imports, blocks and registers.
fn other_names(reference: &Reference) -> HashSet<String> {
    let registers = (lexicon(reference.target().machine).registers)();
    let mut names = HashSet::from_iter(registers.iter().map(|name| key(name)));
    names.insert("DEFAULT".to_owned());
    for section in &reference.sections {
        names.extend(section.module.references.iter().map(|it| key(&it.name)));
        names.extend(section.blocks.iter().map(|name| key(name)));
        names.extend([key(&section.module.name), key(&section.module.title())]);
    }
    names
}
