//! The engine behind every strategy and machine.
//!
//! | File | Job |
//! |---|---|
//! | `counter` | Location counters and program blocks. |
//! | `site` | Encoding a field, or making it wait. |
//! | `define` | Giving a symbol its value, and waking what waits for it. |
//! | `linkage` | Exported and imported names. |
//! | `close` | The end of a section: block addresses, and what is still undefined. |
//! | `inspect` | The tables as an observer sees them. |
//!
//! Layout may use only the symbols known before the current statement, even in a second pass.
//! That is why the strategies cannot disagree about an address.

mod close;
mod counter;
mod define;
mod inspect;
mod linkage;
mod site;

use std::collections::VecDeque;
use std::sync::Arc;

pub use site::{Encoded, Form};

use super::event::{Event, Log, Snapshot};
use super::expr::{Token, Written};
use super::sink::Sink;
use super::symbols::{Formula, Leaf, Stall, SymbolId, Symbols};
use super::value::Value;
use crate::isa::{PerSegment, Segment, Target};
use crate::object::Module;
use crate::source::{Code, Diagnostics, Files, Line, Problem, Span, nearest};
use counter::Counter;
use linkage::Linkage;
use site::{Queued, Waiting};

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

pub struct Outcome {
    pub modules: Vec<Module>,
    pub tables: Vec<Symbols>,
    pub diagnostics: Diagnostics,
    pub events: Vec<Event>,
    pub files: Files,
    pub lines_read: usize,
    pub snapshot: Option<Snapshot>,
}

pub struct Engine<'a, F> {
    job: Job<'a>,
    pub files: Files,
    pub log: Log,
    pub symbols: Symbols,
    diagnostics: Diagnostics,
    section: Section<F>,
    closed: Vec<(Module, Symbols)>,
    /// Symbols whose waiters are yet to be woken. A queue, since chains of EQUs may be long.
    woken: VecDeque<SymbolId>,
    items: u32,
    lines_read: usize,
    is_halted: bool,
}

/// The control section being assembled.
struct Section<F> {
    name: Arc<str>,
    start: u32,
    span: Span,
    /// How far the sink moves each segment, for showing real addresses.
    moves: PerSegment<u32>,
    counters: Vec<Counter>,
    block: usize,
    waiting: Vec<Waiting<F>>,
    /// The places in `waiting` whose sites are patched.
    vacant: Vec<usize>,
    /// What later blocks hold, until their addresses are known.
    queue: Vec<Queued<F>>,
    linkage: Linkage,
}

impl<F> Section<F> {
    fn new() -> Self {
        let (name, start, span, moves, block, waiting, vacant, queue, linkage) = Default::default();
        let counters = vec![Counter::of_segment("", Segment::Text)];
        Section {
            name,
            start,
            span,
            moves,
            counters,
            block,
            waiting,
            vacant,
            queue,
            linkage,
        }
    }
}

impl<'a, F: Form> Engine<'a, F> {
    pub fn new(job: Job<'a>) -> Self {
        let (files, symbols, diagnostics, closed, woken) = Default::default();
        let (log, section) = (Log::new(job.observed), Section::new());
        Engine {
            job,
            files,
            log,
            symbols,
            diagnostics,
            section,
            closed,
            woken,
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
        (section.name, section.start, section.span) = (name.into(), start, span);
        section.counters[0].start_at(start);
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

    /// Looks up an expression's names, entering those that are new, and notes that they are used.
    pub fn formula(&mut self, written: &Written, line: &Line) -> Formula {
        written.map(&mut |token| match *token {
            Token::Number(number) => Leaf::Number(number),
            Token::Here => Leaf::Address(self.here()),
            Token::Name(name) => Leaf::Symbol(self.mention(name, line.span(name))),
        })
    }

    fn mention(&mut self, name: &str, span: Span) -> SymbolId {
        let id = self.symbols.intern(name);
        self.symbols[id].first_use.get_or_insert(span);
        self.log.note(|| Event::Use(self.symbols[id].name.clone()));
        id
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.symbols
            .find(name)
            .is_some_and(|id| self.symbols[id].definition.is_some())
    }

    /// The number that a formula stands for, if that is known at this line.
    pub fn known_number(&self, formula: &Formula) -> Option<i64> {
        match *formula {
            Formula::Atom(Leaf::Number(number)) => Some(number),
            _ => self.symbols.evaluate(formula, true).ok()?.as_number(),
        }
    }

    /// The value of an operand that decides where later code goes, and so cannot wait.
    pub fn value_now(&mut self, written: &Written, line: &Line, span: Span) -> Option<Value> {
        let mut missing = None;
        let formula = written.map(&mut |token| match *token {
            Token::Number(number) => Leaf::Number(number),
            Token::Here => Leaf::Address(self.here()),
            Token::Name(name) => self
                .defined_in_any_case(name, line.span(name))
                .map(Leaf::Symbol)
                .unwrap_or_else(|| {
                    missing.get_or_insert(name);
                    Leaf::Number(0)
                }),
        });
        let move_up =
            "its value decides where later code goes, so move its definition above this line";
        let problem = match (missing, self.symbols.evaluate(&formula, false)) {
            (None, Ok(value)) => return Some(value),
            (None, Err(Stall::Silent)) => return None,
            (None, Err(Stall::Error(problem))) => *problem,
            (None, Err(Stall::Blocked(ids))) => Code::NotYetKnown.says(
                format!(
                    "`{}` has no value yet at this line",
                    self.symbols[ids[0]].name
                ),
                move_up,
            ),
            (Some(name), _) => {
                let hint = self.suggestion(name).unwrap_or_else(|| move_up.into());
                Code::NotYetKnown.says(format!("`{name}` is not defined before this line"), hint)
            }
        };
        self.report(problem, span);
        None
    }

    /// As [`Self::value_now`], for a count.
    pub fn count_now(&mut self, written: &Written, line: &Line, span: Span) -> Option<u64> {
        let problem = match self.value_now(written, line, span)?.as_number() {
            Some(count @ 0..) => return Some(count as u64),
            Some(count) => Code::ValueRange.says(
                format!("this count is {count}"),
                "a count cannot be negative",
            ),
            None => Code::BadExpression.says(
                "a count is needed here, not an address",
                "the difference of two labels in one block is a count",
            ),
        };
        self.report(problem, span);
        None
    }

    fn defined_in_any_case(&mut self, name: &str, span: Span) -> Option<SymbolId> {
        if self.is_defined(name) {
            return Some(self.mention(name, span));
        }
        let other = [name.to_uppercase(), name.to_lowercase()]
            .into_iter()
            .find(|other| self.is_defined(other))?;
        self.report(wrong_case(name, &other), span);
        Some(self.mention(&other, span))
    }

    /// A hint that names the nearest defined symbol. Only the errors that will be shown get one,
    /// as the search takes as long as the table is.
    fn suggestion(&self, name: &str) -> Option<String> {
        let names = self.symbols.defined().map(|(_, symbol)| &*symbol.name);
        let near = self
            .diagnostics
            .has_room_to_show()
            .then(|| nearest(name, names))??;
        Some(format!("did you mean `{near}`?"))
    }

    pub fn finish(self) -> Outcome {
        let snapshot = self.job.last_line.map(|_| self.snapshot());
        let (modules, tables) = self.closed.into_iter().unzip();
        let (diagnostics, events, files) = (self.diagnostics, self.log.into_events(), self.files);
        Outcome {
            modules,
            tables,
            diagnostics,
            events,
            files,
            lines_read: self.lines_read,
            snapshot,
        }
    }
}

fn wrong_case(used: &str, defined: &str) -> Problem {
    let message = format!("`{used}` is taken to mean `{defined}`");
    Code::SymbolCase.says(
        message,
        "symbols are case-sensitive; spell it as it is defined",
    )
}
