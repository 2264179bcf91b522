//! The events that the engine logs while it works. Listings, traces and counts are all built from
//! them.

use std::ops::Range;
use std::sync::Arc;

use super::tables::{SymbolStatus, Tables};
use crate::source::Span;

/// An offset in a program block, whose own address may not be known yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockOffset {
    pub block: usize,
    pub offset: u32,
}

/// What an item is. An item is one instruction or one constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Instruction,
    Data,
}

#[derive(Clone, Debug)]
pub struct SymbolUse {
    pub symbol: u32,
    pub name: Arc<str>,
    pub span: Span,
}

/// A term of an expression. It has no name if it is the location counter.
#[derive(Clone, Debug)]
pub struct SignedName {
    pub is_negative: bool,
    pub name: Option<Arc<str>>,
}

/// A `symbol` is numbered within its section, and an `item` within the source.
#[derive(Clone, Debug)]
pub enum Event {
    /// A line is about to be handled. `is_own_number` says that `number` comes from a column of
    /// line numbers in the source.
    Line {
        number: usize,
        is_own_number: bool,
        text: String,
        span: Span,
    },
    /// The MIPS macro processor's output has this in place of the line.
    Rewritten(String),
    /// A literal is about to be placed.
    Literal(Arc<str>),
    /// The line has a label here.
    Locate(BlockOffset),
    /// The line reserves so many bytes from here on.
    Reserve(BlockOffset, u32),
    /// The line has an instruction or a constant here: the next item.
    Item {
        position: BlockOffset,
        kind: ItemKind,
    },
    /// The item is in a later program block, and is emitted when that block has an address.
    Queued { block: Arc<str> },
    /// An item's bytes. This event comes when the item is emitted, and again if it is patched.
    Code {
        item: u32,
        bytes: Vec<u8>,
        patched_by: Option<Arc<str>>,
    },
    /// An operand names a symbol.
    Use(SymbolUse),
    /// The line's expression is more than one name or number. It is a number plus these terms, or
    /// `None` if it multiplies or divides a term.
    Terms(Option<Vec<SignedName>>),
    /// BASE declares that register B holds the value of this symbol, which may be hidden.
    Base(u32),
    /// END's operand names a symbol of the section with this number, which is closed by now.
    EntryUse(usize, SymbolUse),
    /// A label, an EQU or a statement such as EXTREF names the symbol that it defines.
    Declare(SymbolUse),
    /// A literal gets a symbol, which its pool will define.
    NewLiteral { symbol: u32, name: Arc<str> },
    /// The operand of the latest item needs a symbol that is defined further down.
    ForwardReference,
    /// The field at `address` joins a symbol's fix-up list.
    FieldWaits {
        symbol: u32,
        name: Arc<str>,
        item: u32,
        address: u32,
    },
    /// An EQU joins a symbol's fix-up list.
    EquateWaits {
        symbol: u32,
        name: Arc<str>,
        waiter: Arc<str>,
    },
    /// A symbol's status changes. It gets a value, or an expression that must wait, or its
    /// expression now waits for fewer symbols.
    Define {
        symbol: u32,
        name: Arc<str>,
        status: SymbolStatus,
        is_listed: bool,
        /// The assembler has made the symbol for its own use, as for the start of a block.
        is_hidden: bool,
    },
    /// Load-and-go writes to memory. The bytes in the range `open` wait for a fix-up.
    Store {
        address: u32,
        bytes: Vec<u8>,
        open: Range<usize>,
        is_patch: bool,
        /// The linking loader must still add an address to one of the fields.
        is_left_for_loader: bool,
    },
    /// A Text record is written.
    Record { text: String, is_fixup: bool },
    /// A section ends, or an error stops the assembly inside it.
    Close(Tables),
}

impl Event {
    /// Whether the source has its own column of line numbers. If so, a listing shows only those
    /// numbers.
    pub fn any_own_number(events: &[Event]) -> bool {
        events.iter().any(|event| {
            matches!(
                event,
                Event::Line {
                    is_own_number: true,
                    ..
                }
            )
        })
    }
}

/// Collects the events, if it is on. If it is off, the events are not even built.
#[derive(Debug, Default)]
pub struct Log(Option<Vec<Event>>);

impl Log {
    pub fn on() -> Self {
        Log(Some(Vec::new()))
    }

    pub fn off() -> Self {
        Log(None)
    }

    #[inline(always)]
    pub fn note(&mut self, event: impl FnOnce() -> Event) {
        if let Some(events) = &mut self.0 {
            Self::keep(events, event);
        }
    }

    /// This is never inlined, so that the code that builds an event does not slow down an assembly
    /// whose log is off.
    #[cold]
    #[inline(never)]
    fn keep(events: &mut Vec<Event>, event: impl FnOnce() -> Event) {
        events.push(event());
    }

    /// Whether there are too many events. The limit bounds the memory that a listing or a trace
    /// needs.
    pub fn is_full(&self) -> bool {
        const MAX_EVENTS: usize = 2_500_000;
        self.0
            .as_ref()
            .is_some_and(|events| events.len() > MAX_EVENTS)
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    pub fn into_events(self) -> Vec<Event> {
        self.0.unwrap_or_default()
    }
}
