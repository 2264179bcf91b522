//! The engine behind every strategy and machine.
//!
//! | File | Job |
//! |---|---|
//! | `counter` | Location counters and program blocks. |
//! | `lookup` | An operand's names, and operands that cannot wait. |
//! | `site` | Encoding a field, or making it wait. |
//! | `define` | Giving a symbol its value, and waking what waits for it. |
//! | `linkage` | Exported and imported names. |
//! | `close` | The end of a section: block addresses, and what is still undefined. |
//! | `entry` | Where the program starts. |
//! | `inspect` | The tables as an observer sees them. |
//!
//! Layout may use only the symbols known before the current statement, even in a second pass.
//! That is why the strategies cannot disagree about an address.

mod close;
mod counters;
mod define;
mod emit;
mod encoding;
mod entry;
mod externals;
mod fixups;
mod inspect;
mod layout;
mod linkage;
mod lookup;

use std::sync::Arc;

pub use encoding::{Encoded, Encoding, Hints, RENAME_ONE};

use super::event::{Event, Log, Snapshot};
use super::sink::Sink;
use super::symbols::Symbols;
use crate::isa::{PerSegment, Target};
use crate::object::Module;
use crate::source::{Code, Diagnostics, Files, Line, Problem, Span};
use counters::LocationCounters;
use emit::QueuedItem;
use encoding::SymbolicItem;
use fixups::FixupLists;
use linkage::Linkage;

pub enum Pass {
    /// The source is read once, and fields wait for their symbols.
    Only,
    /// Assigns addresses and builds the symbol tables. Encodes nothing.
    First,
    /// Encodes against the first pass's tables, so nothing waits.
    Second(Vec<Symbols>),
}

/// What one reading of the source is for.
pub struct Job<'a> {
    pub target: Target,
    pub pass: Pass,
    pub sink: &'a mut dyn Sink,
    pub observed: bool,
    pub last_line: Option<usize>,
}

pub struct PassResult {
    pub modules: Vec<Module>,
    pub tables: Vec<Symbols>,
    pub diagnostics: Diagnostics,
    pub events: Vec<Event>,
    pub files: Files,
    pub lines_read: usize,
    pub snapshot: Option<Snapshot>,
}

pub struct Engine<'a, E> {
    job: Job<'a>,
    pub files: Files,
    pub log: Log,
    pub symbols: Symbols,
    diagnostics: Diagnostics,
    section: OpenSection<E>,
    closed: Vec<(Module, Symbols)>,

    items: u32,
    lines_read: usize,
    is_halted: bool,
}

/// The control section being assembled.
struct OpenSection<E> {
    name: Arc<str>,
    start: u32,
    span: Span,
    /// How far the sink moves each segment, for showing real addresses.
    moves: PerSegment<u32>,
    counters: LocationCounters,
    fixups: FixupLists<SymbolicItem<E>>,
    /// What later blocks hold, until their addresses are known.
    queue: Vec<QueuedItem<E>>,
    linkage: Linkage,
}

impl<E> OpenSection<E> {
    fn new(target: Target) -> Self {
        OpenSection {
            name: "".into(),
            start: 0,
            span: Span::default(),
            moves: PerSegment::default(),
            counters: LocationCounters::new(target),
            fixups: FixupLists::new(),
            queue: Vec::new(),
            linkage: Linkage::default(),
        }
    }
}

impl<'a, E: Encoding> Engine<'a, E> {
    pub fn new(job: Job<'a>) -> Self {
        Engine {
            log: Log::new(job.observed),
            section: OpenSection::new(job.target),
            job,
            files: Files::default(),
            symbols: Symbols::default(),
            diagnostics: Diagnostics::default(),

            closed: Vec::new(),

            items: 0,
            lines_read: 0,
            is_halted: false,
        }
    }

    pub fn target(&self) -> Target {
        self.job.target
    }

    pub fn open_section(&mut self, name: &str, start: u32, span: Span) {
        let section = &mut self.section;
        section.name = name.into();
        section.start = start;
        section.span = span;
        section.counters.start_at(start);
        section.moves = self.job.sink.open(start);
    }

    /// Whether the section has a start address of its own, and so never moves.
    pub fn is_absolute(&self) -> bool {
        self.section.start != 0
    }

    /// Announces a line, whose `text` lacks any number column. `number` is the one that a user
    /// would ask to stop after, if any. Returns false if the line is not to be assembled.
    pub fn begin_line(&mut self, line: &Line, text: &str, number: Option<usize>) -> bool {
        self.is_halted |= number
            .zip(self.job.last_line)
            .is_some_and(|(number, last)| number > last);
        if self.log.is_full() && !self.is_halted {
            let message = "this source is too long to list, trace or compare";
            self.abandon(
                Code::Limit.says(message, "assemble it without those, or split it"),
                line.whole,
            );
        }
        if self.is_halted() {
            return false;
        }
        self.lines_read += usize::from(!line.whole.is_generated());
        self.log.note(|| {
            let number =
                number.unwrap_or_else(|| self.files.place(line.whole).outermost().line_number());
            // Blanks stand in for the digits, which keeps the statements in their columns.
            let column = line.text.len() - text.len();
            Event::Line {
                number,
                is_own_number: column > 0,
                text: " ".repeat(column) + text,
                span: line.whole,
            }
        });
        true
    }

    /// Whether one more error would be shown, and so is worth a search for its hint.
    pub fn has_room_to_show(&self) -> bool {
        self.diagnostics.has_room_to_show()
    }

    pub fn is_halted(&self) -> bool {
        self.is_halted || self.diagnostics.is_full()
    }

    #[cold]
    pub fn report(&mut self, problem: Problem, span: Span) {
        self.diagnostics.push(problem.at(self.files.place(span)));
    }

    /// Reports something after which nothing else can be trusted.
    #[cold]
    pub fn abandon(&mut self, problem: Problem, span: Span) {
        self.report(problem, span);
        self.is_halted = true;
    }

    pub fn finish(self) -> PassResult {
        let snapshot = self.job.last_line.map(|_| self.snapshot());
        let (modules, tables) = self.closed.into_iter().unzip();
        PassResult {
            modules,
            tables,
            diagnostics: self.diagnostics,
            events: self.log.into_events(),
            files: self.files,
            lines_read: self.lines_read,
            snapshot,
        }
    }
}
