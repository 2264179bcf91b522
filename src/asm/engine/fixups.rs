//! Fix-up lists: how one pass deals with a symbol that is used before it is defined.
//!
//! This is the method of Beck's section 2.4.1. Follow the label RDREC in Fig. 2.18:
//!
//! ```text
//! 2012  CLOOP  JSUB  RDREC     <- used here, and not defined yet
//!              ...
//! 203D  RDREC  LDX   ZERO      <- defined here
//! ```
//!
//! 1. At `JSUB RDREC` the address is unknown. The assembler emits `480000`, which is the opcode
//!    and a placeholder. It puts the instruction on the fix-up list of RDREC, which the book draws
//!    as `RDREC * -> 2013`. See [`Engine::add_forward_reference`].
//! 2. At the label RDREC, the symbol gets the value 203D. Every entry of its list is now due.
//!    See [`Engine::resolve_fixups`].
//! 3. The instruction is encoded again, and this time it comes out as `48203D`. The two bytes at
//!    2013 are patched. See [`Engine::patch`].
//!
//! Load-and-go makes that patch in memory (`sink/memory.rs`). A one-pass assembler cannot go back
//! in its output, so it writes the fix-up record `T00201302203D` instead (`sink/records.rs`).
//!
//! Two things go beyond the book. An operand such as `BUFEND-BUFFER` is on two lists, and is
//! patched when it leaves the second. And an EQU can be on a list too, as in Fig. 2.21.

use std::collections::VecDeque;

use slab::Slab;
use smallvec::SmallVec;

use super::encoding::SymbolicItem;
use super::{Encoding, Engine};
use crate::asm::event::Event;
use crate::asm::sink::Piece;
use crate::asm::symbols::{SymbolId, Unresolved};

/// An entry of a fix-up list.
#[derive(Clone, Copy, Debug)]
enum ListEntry {
    /// The key of an instruction or constant in [`FixupLists::references`].
    Reference(u32),
    /// A symbol that EQU defines in terms of the list's symbol.
    Equate(SymbolId),
}

/// Something that waits for a symbol. `R` is an instruction or a constant.
#[derive(Debug, PartialEq)]
pub(super) enum Waiter<R> {
    Reference(R),
    Equate(SymbolId),
}

struct ForwardReference<R> {
    reference: R,
    /// How many lists it is still on.
    undefined_symbols: usize,
}

/// The fix-up lists of one control section.
pub(super) struct FixupLists<R> {
    /// The list of each symbol, by the symbol's number. A list is in the order of the source.
    lists: Vec<SmallVec<[ListEntry; 2]>>,
    /// A reference can be on several lists, so it is stored here, and the lists hold its key.
    references: Slab<ForwardReference<R>>,
    /// The entries whose symbol has just been defined. One EQU can make the next one due, so a
    /// queue is used: recursion would overflow the stack on a long chain of EQUs.
    due: VecDeque<(SymbolId, ListEntry)>,
}

impl<R> FixupLists<R> {
    pub fn new() -> Self {
        FixupLists {
            lists: Vec::new(),
            references: Slab::new(),
            due: VecDeque::new(),
        }
    }

    /// Puts a reference on the list of each symbol that it waits for.
    pub fn add_reference(&mut self, reference: R, undefined: &[SymbolId]) {
        let key = self.references.insert(ForwardReference {
            reference,
            undefined_symbols: undefined.len(),
        });
        for &symbol in undefined {
            self.append(symbol, ListEntry::Reference(key as u32));
        }
    }

    /// Puts `equate` on the list of a symbol that its expression uses.
    pub fn add_equate(&mut self, equate: SymbolId, undefined: SymbolId) {
        self.append(undefined, ListEntry::Equate(equate));
    }

    fn append(&mut self, symbol: SymbolId, entry: ListEntry) {
        if self.lists.len() <= symbol.index() {
            self.lists.resize_with(symbol.index() + 1, SmallVec::new);
        }
        self.lists[symbol.index()].push(entry);
    }

    /// Empties the list of a symbol that has been defined. Its entries become due.
    pub fn symbol_defined(&mut self, symbol: SymbolId) {
        if let Some(list) = self.lists.get_mut(symbol.index()) {
            for entry in list.drain(..) {
                self.due.push_back((symbol, entry));
            }
        }
    }

    /// The next waiter that is due, and the symbol that it waited for. A reference comes out only
    /// when it leaves the last of its lists.
    #[inline]
    pub fn next_due(&mut self) -> Option<(SymbolId, Waiter<R>)> {
        loop {
            let (symbol, key) = match self.due.pop_front()? {
                (symbol, ListEntry::Equate(equate)) => {
                    return Some((symbol, Waiter::Equate(equate)));
                }
                (symbol, ListEntry::Reference(key)) => (symbol, key as usize),
            };
            self.references[key].undefined_symbols -= 1;
            if self.references[key].undefined_symbols == 0 {
                let reference = self.references.remove(key).reference;
                return Some((symbol, Waiter::Reference(reference)));
            }
        }
    }

    /// What is on a symbol's list now.
    pub fn list(&self, symbol: SymbolId) -> impl Iterator<Item = Waiter<&R>> {
        let entries = self.lists.get(symbol.index()).into_iter().flatten();
        entries.map(|&entry| match entry {
            ListEntry::Reference(key) => {
                Waiter::Reference(&self.references[key as usize].reference)
            }
            ListEntry::Equate(equate) => Waiter::Equate(equate),
        })
    }

    /// Every reference that still waits for its fix-up.
    pub fn references(&self) -> impl Iterator<Item = &R> {
        self.references
            .iter()
            .map(|(_, forward)| &forward.reference)
    }
}

impl<E: Encoding> Engine<'_, E> {
    /// Step 1: an item has been emitted with a placeholder, and now waits for its symbols.
    pub(super) fn add_forward_reference(&mut self, item: SymbolicItem<E>, undefined: &[SymbolId]) {
        self.note_waiting(&item, undefined);
        self.section.fixups.add_reference(item, undefined);
    }

    /// Step 2: a symbol has been defined, so the entries of its list are dealt with in order.
    pub(super) fn resolve_fixups(&mut self) {
        while let Some((symbol, waiter)) = self.section.fixups.next_due() {
            match waiter {
                Waiter::Reference(item) => self.patch(item, symbol),
                Waiter::Equate(equate) => self.count_down(equate),
            }
        }
    }

    /// Step 3: encodes an item again, and has the sink replace its placeholder.
    fn patch(&mut self, item: SymbolicItem<E>, symbol: SymbolId) {
        let (encoded, value) = match item.encode(&self.symbols) {
            Ok(finished) => finished,
            // The operand is known now, but it is out of PC's reach and BASE is not defined yet.
            Err(Unresolved::WaitsFor(undefined)) => {
                return self.add_forward_reference(item, &undefined);
            }
            Err(Unresolved::Error(problem)) => return self.reject(&item, *problem),
            Err(Unresolved::AlreadyReported) => return,
        };
        let modifications = self.accept(&item, &encoded, &value);
        let piece = Piece {
            window: item.encoding.patched_bytes(&encoded.bytes),
            modifications: &modifications,
            ..item.piece(&encoded.bytes)
        };
        self.log.note(|| Event::Code {
            item: item.number,
            bytes: encoded.bytes.to_vec(),
            patched_by: Some(self.symbols[symbol].name.clone()),
        });
        self.job.sink.patch(&piece, &mut self.log);
    }
}

#[cfg(test)]
mod tests {
    use super::Waiter::{Equate, Reference};
    use super::*;

    const RDREC: SymbolId = SymbolId(3);
    const WRREC: SymbolId = SymbolId(0);

    fn all_due(lists: &mut FixupLists<u32>) -> Vec<(SymbolId, Waiter<u32>)> {
        std::iter::from_fn(|| lists.next_due()).collect()
    }

    #[test]
    fn a_definition_releases_its_own_list_in_the_order_of_the_source() {
        let mut lists = FixupLists::new();
        lists.add_reference(0x201F, &[WRREC]);
        lists.add_reference(0x2013, &[RDREC]);
        lists.add_equate(SymbolId(7), WRREC);
        lists.add_reference(0x2031, &[WRREC]);
        assert_eq!(all_due(&mut lists), []);

        lists.symbol_defined(WRREC);
        let expected = [Reference(0x201F), Equate(SymbolId(7)), Reference(0x2031)];
        assert_eq!(all_due(&mut lists), expected.map(|waiter| (WRREC, waiter)));
        assert_eq!(lists.list(WRREC).count(), 0);
        assert_eq!(Vec::from_iter(lists.list(RDREC)), [Reference(&0x2013)]);
    }

    #[test]
    fn a_reference_on_two_lists_waits_for_both_symbols() {
        let mut lists = FixupLists::new();
        lists.add_reference(0x1000, &[RDREC, WRREC]);
        lists.symbol_defined(RDREC);
        assert_eq!(all_due(&mut lists), []);
        assert_eq!(Vec::from_iter(lists.references()), [&0x1000]);

        lists.symbol_defined(WRREC);
        assert_eq!(all_due(&mut lists), [(WRREC, Reference(0x1000))]);
        assert_eq!(lists.references().count(), 0);
    }
}
