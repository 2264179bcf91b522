//! One pass by hand: the fix-up list of each symbol, and the records that its definition causes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::marking::{AnswerKey, ListKey, RecordsKey};
use super::typed::{RecordParts, TEXT_RECORD};
use super::{
    Exercise, Practice, PracticeError, PracticeKind, WorkedSource, Worksheet, require_book_records,
};
use crate::analysis::{WorkedItem, WorkedStatement};
use crate::asm::Event;

const TASK: &str = "Assemble this in one pass. For each symbol, give its fix-up list just before \
    the symbol is defined, as in `3A01, 3A0D`. Then give the Text records that its definition \
    causes, as in `T^003A01^02^3A2C`. A fix-up record holds whole bytes, with any flag bits in \
    them. Put commas between several records.";

/// A symbol that is used before it is defined.
struct AwaitedSymbol {
    section: usize,
    name: Arc<str>,
    fields: Vec<WaitingField>,
}

#[derive(Clone, Copy)]
struct WaitingField {
    address: u32,
    item: usize,
}

/// What one pass has done.
#[derive(Default)]
struct FixupHistory {
    /// In order of first use.
    symbols: Vec<AwaitedSymbol>,
    /// For each patched item, the symbol whose definition completed it.
    completed_by: BTreeMap<usize, Arc<str>>,
    /// The fix-up records, by section and address.
    records: BTreeMap<(usize, u32), RecordParts>,
    has_blocks: bool,
}

impl FixupHistory {
    fn of(events: &[Event]) -> FixupHistory {
        let mut history = FixupHistory::default();
        let mut section = 0;
        for event in events {
            match event {
                Event::FieldWaits {
                    name,
                    item,
                    address,
                    ..
                } => history.symbol(section, name).fields.push(WaitingField {
                    address: *address,
                    item: *item as usize,
                }),
                Event::Code {
                    item,
                    patched_by: Some(name),
                    ..
                } => _ = history.completed_by.insert(*item as usize, name.clone()),
                Event::Record {
                    text,
                    is_fixup: true,
                } => {
                    for record in TEXT_RECORD.read(text).unwrap_or_default() {
                        history.records.insert((section, record.address), record);
                    }
                }
                Event::Close(tables) => {
                    history.has_blocks |= tables.blocks.len() > 1;
                    section += 1;
                }
                _ => {}
            }
        }
        history
    }

    fn symbol(&mut self, section: usize, name: &Arc<str>) -> &mut AwaitedSymbol {
        let is_same = |known: &AwaitedSymbol| known.section == section && known.name == *name;
        let index = self.symbols.iter().position(is_same).unwrap_or_else(|| {
            self.symbols.push(AwaitedSymbol {
                section,
                name: name.clone(),
                fields: Vec::new(),
            });
            self.symbols.len() - 1
        });
        &mut self.symbols[index]
    }
}

pub fn worksheet(source: &WorkedSource) -> Practice<Worksheet> {
    require_book_records(source.target)?;
    let history = FixupHistory::of(&source.analysis.events);
    if history.has_blocks {
        let reason = "this program has program blocks, which the book's one-pass assembler lacks";
        return Err(PracticeError::Unsuitable(reason));
    }
    if history.symbols.is_empty() {
        let reason = "this program has no forward reference";
        return Err(PracticeError::Unsuitable(reason));
    }
    let mut sheet = source.worksheet(PracticeKind::Fixups, TASK);
    for symbol in &history.symbols {
        let defines_it = |statement: &WorkedStatement| {
            let own = statement.symbol.as_ref();
            statement.section == symbol.section && own.is_some_and(|it| it.0 == symbol.name)
        };
        let line = source.statements.iter().position(defines_it);
        for exercise in [list(symbol, source), records(symbol, &history, source)] {
            sheet.exercises.push(Exercise { line, ..exercise });
        }
    }
    Ok(sheet)
}

fn find_item(source: &WorkedSource, number: usize) -> Option<(&WorkedStatement, &WorkedItem)> {
    for statement in &source.statements {
        if let Some(item) = statement.items.iter().find(|item| item.number == number) {
            return Some((statement, item));
        }
    }
    None
}

fn list(symbol: &AwaitedSymbol, source: &WorkedSource) -> Exercise {
    let (name, target) = (&symbol.name, source.target);
    let mut key = ListKey {
        addresses: Vec::new(),
        instructions: Vec::new(),
        target,
    };
    let mut working = String::new();
    for field in &symbol.fields {
        key.addresses.push(field.address);
        if let Some((statement, item)) = find_item(source, field.item) {
            key.instructions.push(item.address);
            let [own, waiting] = [item.address, field.address].map(|it| target.address(it));
            working += &format!(
                "{} at {own} needs {name}, which has no value yet. \
                 Its field starts at {waiting}.\n",
                statement.text
            );
        }
    }
    let heading = source.heading(name, symbol.section);
    let subject = format!("Fix-up list of {name}");
    Exercise::new(&heading, subject, AnswerKey::List(key), working)
}

fn records(symbol: &AwaitedSymbol, history: &FixupHistory, source: &WorkedSource) -> Exercise {
    let name = &symbol.name;
    let mut key = RecordsKey::new(&TEXT_RECORD);
    let mut paragraphs = Vec::new();
    for field in &symbol.fields {
        let address = source.target.address(field.address);
        let record = history.records.get(&(symbol.section, field.address));
        let is_complete = history.completed_by.get(&field.item) == Some(name);
        let Some(record) = record.filter(|_| is_complete) else {
            paragraphs.push(format!(
                "The field at {address} still waits for another symbol.\n"
            ));
            continue;
        };
        let mut paragraph = String::new();
        if let Some((statement, item)) = find_item(source, field.item) {
            paragraph = format!("{}\n{}{}", statement.text, statement.facts, item.working);
        }
        let text = TEXT_RECORD.spell(record);
        paragraphs.push(format!(
            "{paragraph}Its bytes from {address} on go into {text}.\n"
        ));
        key.records.push(vec![record.clone()]);
    }
    let heading = source.heading(name, symbol.section);
    let subject = format!("Fix-up records for {name}");
    let working = paragraphs.join("\n");
    Exercise::new(&heading, subject, AnswerKey::Records(key), working)
}
