//! The debugger: stops, stepping forward and back, and changing the machine.
//!
//! The debugger takes and returns only data. The commands and their text are in the front end.

mod calls;
mod condition;
mod edits;
mod history;
mod mistakes;
mod motion;
mod operand;
mod places;
mod post_mortem;
mod recorder;
mod sprint;
mod trace;
mod twin;

pub use calls::Call;
pub use condition::BreakCondition;
pub use mistakes::take_warnings;
pub use motion::{Goal, Motion, Pause, WatchedValue};
pub use operand::{CellValue, NamedValue, TypedMemory};
pub use post_mortem::{explain_fault, last_open_call};
pub use recorder::Recorder;
pub use trace::{TracedStep, traced_step};

use crate::load::Execution;
use crate::vm::{Host, Register};
use edits::UserEdit;
use history::History;

pub struct Debugger<H> {
    pub execution: Execution<Recorder<H>>,
    history: History,
    /// What the user has changed, and after how many steps.
    edits: Vec<(u64, UserEdit)>,
    /// The number of steps that were left, if the latest step back has undone an edit too.
    pub edit_undone_at: Option<u64>,
    /// A deleted stop leaves a gap, so that the others keep their numbers.
    stops: Vec<Option<StopPoint>>,
}

/// A breakpoint or a watch.
pub enum StopPoint {
    /// Before the instruction at this address, if the condition holds there.
    Break(u32, Option<BreakCondition>),
    /// When the named register changes.
    Register(String),
    /// When these bytes change.
    Memory(TypedMemory),
}

/// Why the debugger refuses a request. A refused request changes nothing.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DebugError {
    #[error("the program has ended; `back` returns into it")]
    HasEnded,
    #[error("there is no earlier step to go back to")]
    NoHistory,
    #[error("the step before has opened, written or closed a file, and that cannot be undone")]
    ChangedFile,
    #[error("no subroutine is running; `continue` runs to the end")]
    NotInSubroutine,
    #[error("`{0}` is not a register")]
    NoSuchRegister(String),
    #[error("a condition compares two values with ==, !=, <, <=, > or >=")]
    NoComparison,
    #[error("`{0}` may be octal, decimal or hex; leave out its first 0, or start it with 0x")]
    LeadingZero(String),
    #[error("write `{0}.s` for the single in this register, or `{0}.d` for the double")]
    SingleOrDouble(String),
    #[error("`{0}` is data, and no instruction; `watch` stops when data changes")]
    BreakInData(String),
    #[error("`{0}` is a label and a register; write `{0}+0`, or the register in the other case")]
    LabelOrRegister(String),
    #[error("the register `{0}` cannot be changed")]
    FixedRegister(String),
    #[error("there is no stop {0}")]
    NoSuchStop(usize),
    #[error("`{0}` is neither a label nor an address")]
    UnknownName(String),
    #[error("`{name}` is neither a label nor an address; did you mean `{nearest}`?")]
    MisspeltName { name: String, nearest: String },
    #[error("`{0}` is a constant of the source, and no place; write its value")]
    Constant(String),
    #[error("there is no memory at {0:X}")]
    NoMemory(u32),
    #[error("{file} has no code from line {line} on; an address is written *{line}")]
    NoCode { file: String, line: usize },
    #[error("the value does not fit in memory at {0:X}")]
    NoRoom(u32),
}

impl<H: Host> Debugger<H> {
    pub fn new(execution: Execution<Recorder<H>>) -> Self {
        Debugger {
            execution,
            history: History::default(),
            edits: Vec::new(),
            edit_undone_at: None,
            stops: Vec::new(),
        }
    }

    /// Goes on with a fresh execution of the program, and keeps the stops.
    pub fn restart(&mut self, execution: Execution<Recorder<H>>) {
        self.execution = execution;
        self.history = History::default();
        self.edits.clear();
    }

    /// The calls that have not returned, the outermost first.
    pub fn calls(&self) -> &[Call] {
        &self.history.stack.calls
    }

    /// Whether the outermost of [`Self::calls`] may itself be inside a call that was not followed.
    pub fn lacks_early_calls(&self) -> bool {
        self.history.lacks_early_calls
    }

    /// The addresses that the latest step has written to.
    pub fn last_written(&self) -> impl Iterator<Item = u32> {
        self.history.last_written()
    }

    /// If the next instruction has been overwritten, the store that did it, if it is remembered.
    pub fn overwriting_store(&self) -> Option<u32> {
        self.history
            .last_writer(post_mortem::overwritten_byte(&self.execution)?)
    }

    /// Returns the stop's number. Numbers start at 1.
    pub fn add_stop(&mut self, stop: StopPoint) -> usize {
        self.stops.push(Some(stop));
        self.stops.len()
    }

    /// Each stop with its number.
    pub fn stops(&self) -> impl Iterator<Item = (usize, &StopPoint)> {
        (1..)
            .zip(&self.stops)
            .filter_map(|(number, stop)| Some((number, stop.as_ref()?)))
    }

    pub fn delete_stop(&mut self, number: usize) -> Result<(), DebugError> {
        let stop = self
            .stops
            .get_mut(number.wrapping_sub(1))
            .and_then(Option::take);
        stop.map(drop).ok_or(DebugError::NoSuchStop(number))
    }

    pub fn delete_all_stops(&mut self) {
        self.stops.clear();
    }

    /// The register with this name. If a label has the same name, the label wins and this returns
    /// `None`.
    pub fn register(&self, name: &str) -> Option<Register> {
        match self.execution.program.address_of(name) {
            Some(_) => None,
            None => self.execution.cpu.register(name),
        }
    }
}
