//! The engine's tables as an observer sees them, with addresses where the sink really put them.

use std::ops::Range;

use super::encoding::SymbolicItem;
use super::fixups::Waiter;
use super::{Encoding, Engine};
use crate::asm::event::{Block, Event, Snapshot, Standing, SymbolEntry, Tables};
use crate::asm::symbols::{Role, Symbol, SymbolId, SymbolState, Symbols};
use crate::asm::value::{Anchor, Value};
use crate::isa::{Named, Segment};

impl<E: Encoding> Engine<'_, E> {
    pub(super) fn note_standing(&mut self, id: SymbolId) {
        if self.log.is_on() {
            let symbol = &self.symbols[id];
            let standing = self.standing(&self.symbols, symbol);
            let is_listed = symbol.role != Role::SectionName;
            self.log.note(|| Event::Define {
                symbol: id.0,
                name: symbol.name.clone(),
                standing,
                is_listed,
            });
        }
    }

    pub(super) fn note_waiting(&mut self, item: &SymbolicItem<E>, undefined: &[SymbolId]) {
        if !self.log.is_on() {
            return;
        }
        let address = self.open_addresses(item).start;
        for &symbol in undefined {
            self.log.note(|| Event::FieldWaits {
                symbol: symbol.0,
                name: self.symbols[symbol].name.clone(),
                item: item.number,
                address,
            });
        }
    }

    /// The addresses that an item's fix-up will write.
    fn open_addresses(&self, item: &SymbolicItem<E>) -> Range<u32> {
        let window = item.encoding.window();
        let address = |offset| self.section.moves.address(item.at.plus(offset));
        address(window.start)..address(window.end)
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let is_between_sections = self.symbols.iter().next().is_none();
        let symbols = self
            .closed
            .last()
            .filter(|_| is_between_sections)
            .map_or(&self.symbols, |(_, symbols)| symbols);
        let waiting = self.section.fixups.references();
        Snapshot {
            symbols: self.entries(symbols),
            open: waiting
                .map(|waiting| self.open_addresses(waiting))
                .collect(),
        }
    }

    pub(super) fn tables(&self) -> Tables {
        let blocks = self.section.counters.all().iter().map(|counter| {
            let origin = self
                .symbols
                .settle(Value::anchored(counter.anchor, 0))
                .ok()
                .and_then(|origin| origin.location());
            Block {
                name: counter.name.clone(),
                origin: origin.unwrap_or_default(),
                extent: counter.extent.clone(),
            }
        });
        Tables {
            name: self.section.name.clone(),
            symbols: self.entries(&self.symbols),
            blocks: blocks.collect(),
        }
    }

    fn entries(&self, symbols: &Symbols) -> Vec<SymbolEntry> {
        let fixups = &self.section.fixups;
        let waiter = |waiter| match waiter {
            Waiter::Reference(item) => self.target().address(self.open_addresses(item).start),
            Waiter::Equate(id) => symbols[id].name.to_string(),
        };
        let shown = symbols
            .iter()
            .filter(|&(id, symbol)| is_listed(symbol) || fixups.list(id).next().is_some());
        let entry = |(id, symbol): (SymbolId, &Symbol)| {
            let kind = match symbols.settled_value(id) {
                Ok(value) if value.is_external() => "external",
                Ok(value) if value.terms.is_empty() => "absolute",
                _ => "relative",
            };
            let standing = self.standing(symbols, symbol);
            let waiting = fixups.list(id).map(waiter).collect();
            SymbolEntry {
                name: symbol.name.clone(),
                standing,
                kind,
                waiting,
                definition: symbol.definition,
            }
        };
        shown.map(entry).collect()
    }

    fn standing(&self, symbols: &Symbols, symbol: &Symbol) -> Standing {
        match &symbol.state {
            SymbolState::Undefined | SymbolState::Failed => Standing::Undefined,
            SymbolState::Pending(equation) => Standing::Pending {
                unknowns: equation.unknowns,
                expression: equation.text.clone(),
            },
            SymbolState::Known(_) if symbol.role == Role::External => {
                Standing::Known("external".into())
            }
            SymbolState::Known(value) => Standing::Known(self.spell(
                symbols,
                &symbols.settle(value.clone()).unwrap_or(value.clone()),
            )),
        }
    }

    /// A value in hex, followed by any terms that have no address yet.
    fn spell(&self, symbols: &Symbols, value: &Value) -> String {
        let mut number = value.constant;
        let mut unknown = String::new();
        for term in value.terms.iter() {
            let (sign, factor) = if term.negative { ('-', -1) } else { ('+', 1) };
            match term.anchor {
                Anchor::Segment(segment @ Segment::Bss) => {
                    unknown += &format!("{sign}({})", segment.name())
                }
                Anchor::Segment(segment) => {
                    number = number.wrapping_add(factor * i64::from(self.section.moves[segment]))
                }
                Anchor::Block(id) | Anchor::External(id) => {
                    unknown += &format!("{sign}{}", symbols[id].name)
                }
            }
        }
        self.target().address(number) + &unknown
    }
}

/// As in the book, the program's name is not listed.
fn is_listed(symbol: &Symbol) -> bool {
    !matches!(symbol.role, Role::SectionName | Role::Hidden)
}
