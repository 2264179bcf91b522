//! Every statement of a source, with what a student works out for it by hand. The addresses are
//! those that the editor shows.

use std::sync::Arc;

use super::by_hand::{MOST_ITEMS, PromisedBases};
use super::{Analysis, WordKind};
use crate::asm::{BlockOffset, ItemKind, SymbolStatus};
use crate::object::Modification;
use crate::source::Diagnostics;
use crate::view::{Listing, Row};

/// A line of the source, a line that a macro generates, or a literal in its pool.
pub struct WorkedStatement {
    pub section: usize,
    /// The line as it is written.
    pub line: String,
    /// The line with single blanks, and without its number and its comment.
    pub text: String,
    pub operand: String,
    pub location: Option<u32>,
    /// Its place within its program block or its segment.
    pub position: Option<BlockOffset>,
    /// The number of bytes that it fills or reserves.
    pub size: u32,
    /// The symbol that it defines, if the assembler knows its value.
    pub symbol: Option<(Arc<str>, u32)>,
    /// A sentence about each symbol in its operand.
    pub facts: String,
    /// The first few of its instructions or constants.
    pub items: Vec<WorkedItem>,
}

pub struct WorkedItem {
    /// Its number in the assembler's events.
    pub number: usize,
    pub address: u32,
    pub bytes: Vec<u8>,
    pub is_instruction: bool,
    /// Which instruction or value this is, unless the statement itself shows that.
    pub part: Option<String>,
    pub modifications: Vec<Modification>,
    pub working: String,
}

/// The parts of a line, without its comment.
#[derive(Default)]
struct WrittenParts<'a> {
    whole: &'a str,
    operation: &'a str,
    operand: &'a str,
}

impl Analysis {
    pub fn statements(&self) -> Result<Vec<WorkedStatement>, Diagnostics> {
        if self.diagnostics.has_errors() {
            return Err(self.diagnostics.clone());
        }
        let listing = Listing::new(&self.events, self.target);
        let bases = self.promised_bases();
        let mut statements = Vec::new();
        for row in &listing.rows {
            statements.push(self.statement(row, &listing, &bases));
        }
        Ok(statements)
    }

    fn statement(&self, row: &Row, listing: &Listing, bases: &PromisedBases) -> WorkedStatement {
        let parts = self.parts_of(row);
        let mut items = Vec::new();
        for (index, &number) in row.items.iter().take(MOST_ITEMS).enumerate() {
            let placed = &self.code().items[number];
            let mut item = WorkedItem {
                number,
                address: self.code().address_of(placed),
                bytes: placed.bytes.clone(),
                is_instruction: placed.kind == ItemKind::Instruction,
                part: None,
                modifications: self.modifications_of(placed),
                working: self.working_of(placed, bases),
            };
            item.part = self.name_of_part(&item, &parts, index + 1, row.items.len());
            items.push(item);
        }
        let mut size = row.reserved.unwrap_or(0);
        for &number in &row.items {
            size += self.code().items[number].bytes.len() as u32;
        }
        let mut facts = Vec::new();
        for used in &row.uses {
            if let Some(sentence) = self.sentence_about(row.section, used.symbol) {
                facts.push(sentence.replace('`', "") + "\n");
            }
        }
        facts.dedup();
        let symbol = self.symbol_of(row);
        let location = match (items.first(), row.position) {
            (Some(first), _) => Some(first.address),
            (None, None) => None,
            // An offset in a segment is not an address yet.
            _ if self.target.architecture().has_segments => symbol.as_ref().map(|it| it.1),
            (None, Some(position)) => Some(listing.location(row.section, position).offset),
        };
        WorkedStatement {
            section: row.section,
            line: row.text.trim_end().to_owned(),
            text: Vec::from_iter(parts.whole.split_whitespace()).join(" "),
            operand: parts.operand.trim().to_owned(),
            location,
            position: row.position,
            size,
            symbol,
            facts: facts.concat(),
            items,
        }
    }

    fn parts_of<'a>(&self, row: &'a Row) -> WrittenParts<'a> {
        let mut parts = WrittenParts {
            whole: &row.text,
            ..WrittenParts::default()
        };
        if row.is_literal {
            return parts;
        }
        let words = self.words(&row.text);
        let operation = words.iter().find(|word| word.kind.is_operation());
        let Some(operation) = operation else {
            return parts;
        };
        let (mut start, mut end) = (operation.range.start, row.text.len());
        for word in &words {
            if word.kind == WordKind::Label {
                start = start.min(word.range.start);
            }
            if word.kind == WordKind::Comment && word.range.start >= operation.range.end {
                end = end.min(word.range.start);
            }
        }
        parts.whole = &row.text[start..end];
        parts.operation = &row.text[operation.range.clone()];
        parts.operand = &row.text[operation.range.end..end];
        parts
    }

    /// The item is the statement's `number` of `total`.
    fn name_of_part(
        &self,
        item: &WorkedItem,
        parts: &WrittenParts,
        number: usize,
        total: usize,
    ) -> Option<String> {
        if !item.is_instruction {
            let values = Vec::from_iter(parts.operand.split(',').map(str::trim));
            return match total {
                1 => None,
                _ if values.len() != total => Some(format!("Value {number} of {total}")),
                _ => Some(format!(
                    "Value {number} of {total}: `{}`",
                    values[number - 1]
                )),
            };
        }
        let (instruction, _) = self.target.describe(&item.bytes, item.address)?;
        let name = |text: &str| text.trim_start_matches(['+', ' ', '\t']).to_lowercase();
        let is_as_written = name(instruction.split(' ').next()?) == name(parts.operation);
        match total {
            1 if is_as_written => None,
            1 => Some(format!("It stands for `{instruction}`")),
            _ => Some(format!("Instruction {number} of {total}: `{instruction}`")),
        }
    }

    fn symbol_of(&self, row: &Row) -> Option<(Arc<str>, u32)> {
        let name = row.defines.as_ref().filter(|_| !row.is_literal)?;
        let symbols = &self.code().sections.get(row.section)?.symbols;
        match &symbols.iter().find(|entry| entry.name == *name)?.status {
            SymbolStatus::Known(value) if value.unknown_terms.is_empty() => {
                let bits = 8 * self.target.word_size();
                let number = value.number.wrapping_add(value.moved_by);
                Some((name.clone(), number.rem_euclid(1 << bits) as u32))
            }
            _ => None,
        }
    }
}
