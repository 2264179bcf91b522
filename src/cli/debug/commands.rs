//! The debugger's commands. Each takes a line and gives text, whether the line comes from a
//! terminal or from a pipe.

use std::io::{self, IsTerminal};

use super::{show, values};
use crate::cli::console::Console;
use crate::cli::interrupt;
use crate::cli::live::picture_lines;
use crate::debug::{
    DebugError, Debugger, Goal, NamedValue, Pause, StopPoint, TypedMemory, take_warnings,
};
use crate::load::Ending;
use crate::source::{Diagnostics, count, nearest};
use crate::view::{columns, register_table, register_value, sketch};
use crate::vm::{CellType, Picture, RegisterValue};

const MAX_BYTES_WATCHED: u64 = 4096;
const MAX_BYTES_SHOWN: u64 = 1 << 16;

/// Each command's name, operands and purpose. An abbreviation means the first command that starts
/// with it, so `b` is `break`.
#[rustfmt::skip]
const COMMANDS: [(&str, &str, &str); 19] = [
    ("break", "[PLACE [if TEST]]", "stop before a label, a line, FILE:LINE or *ADDRESS"),
    ("watch", "WHAT [BYTES]", "stop when a register, a variable or other memory changes"),
    ("delete", "[NUMBER]", "remove one stop, or all"),
    ("step", "[COUNT]", "run one instruction"),
    ("next", "[COUNT]", "run one instruction, or the whole subroutine that it calls"),
    ("finish", "", "run until the subroutine returns"),
    ("syscall", "", "run to the next system call, or to the next RD, WD or SVC"),
    ("continue", "", "run to the next stop"),
    ("back", "[COUNT]", "undo one instruction"),
    ("backtrace", "", "show the calls that have not returned"),
    ("registers", "", "show the registers"),
    ("print", "WHAT", "show a register, a variable or an operand such as 4($sp) or BUF,X"),
    ("memory", "WHERE [BYTES]", "show memory at a label, an address or the address in a register"),
    ("list", "[PLACE]", "show the source, or the instructions, around a place"),
    ("set", "WHAT VALUE", "give a register or an item of memory a value, in hex"),
    ("screen", "", "show the program's screen"),
    ("restart", "", "start again, with the same stops"),
    ("reverse-continue", "", "go back to the last stop"),
    ("quit", "", "leave"),
];

/// An empty line repeats one of these.
const MOTIONS: [&str; 7] = [
    "step",
    "next",
    "finish",
    "syscall",
    "continue",
    "back",
    "reverse-continue",
];

pub fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|(name, ..)| *name).chain(["help"])
}

pub enum Reply {
    Text(String),
    /// The debugger needs a fresh execution, with fresh devices.
    Restart,
    Quit,
}

/// Why a command is refused. A refused command changes nothing.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("`{0}` is not a command; `help` lists them")]
    Unknown(String),
    #[error("`{0}` is not a command; did you mean `{1}`?")]
    Misspelt(String, &'static str),
    #[error("usage: {0} {1}")]
    Usage(&'static str, &'static str),
    #[error("`{0}` is not a count")]
    NotCount(String),
    #[error("a float is set by its bits; write all {0} of their hex digits")]
    FloatBits(u32),
    #[error("`{0}` is a label, and a number in hex; write 0{0} for the number")]
    LabelOrHex(String),
    #[error("`{0}` is not a number in hex")]
    NotHex(String),
    #[error("`{0}` has more than the {1} hex digits that fit")]
    TooManyDigits(String, u32),
    #[error("the program has no screen; start the debugger with --screen")]
    NoScreen,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Debugger(#[from] DebugError),
}

type CommandResult<T = String> = Result<T, CommandError>;

pub struct Commands {
    pub debugger: Debugger<Console>,
    /// The last command that moved the program. An empty line repeats it.
    last_motion: String,
    is_checking: bool,
}

impl Commands {
    pub fn new(debugger: Debugger<Console>) -> Self {
        Commands {
            debugger,
            last_motion: String::new(),
            is_checking: false,
        }
    }

    pub fn start_checks(&mut self) {
        self.debugger.execution.start_checks();
        self.is_checking = true;
    }

    pub fn obey(&mut self, line: &str) -> CommandResult<Reply> {
        let line = if line.trim().is_empty() {
            self.last_motion.clone()
        } else {
            line.to_owned()
        };
        // An operand such as `BUF, X` is one word.
        let joined = Vec::from_iter(line.split(',').map(str::trim)).join(",");
        let words: Vec<&str> = joined.split_whitespace().collect();
        let Some((word, operands)) = words.split_first() else {
            return Ok(Reply::Text(String::new()));
        };
        let command = command_named(word.to_lowercase())?;
        if MOTIONS.contains(&command) {
            self.last_motion.clone_from(&line);
        }
        let (first, second) = (operands.first().copied(), operands.get(1).copied());
        let debugger = &mut self.debugger;
        Ok(Reply::Text(match (command, operands) {
            ("quit", _) => return Ok(Reply::Quit),
            ("restart", []) => return Ok(Reply::Restart),
            ("help", _) => help(),
            ("break", []) => show::stops(debugger),
            ("break", [place]) => self.add_breaks(place, None)?,
            ("break", [place, "if", test @ ..]) => self.add_breaks(place, Some(test.join(" ")))?,
            ("watch", [what] | [what, _]) => self.watch(what, second)?,
            ("delete", []) => {
                debugger.delete_all_stops();
                "All stops are deleted.\n".into()
            }
            ("delete", [_]) => {
                let number = amount(first, 1)? as usize;
                debugger.delete_stop(number)?;
                format!("Stop {number} is deleted.\n")
            }
            ("step", [] | [_]) => self.go(Goal::Steps(amount(first, 1)?))?,
            ("next", [] | [_]) => self.go(Goal::StepsOverCalls(amount(first, 1)?))?,
            ("continue", []) => self.go(Goal::Stop)?,
            ("finish", []) => self.go(Goal::Return)?,
            ("syscall", []) => self.go(Goal::SystemCall)?,
            ("reverse-continue", []) => {
                let pause = debugger.reverse_continue()?;
                show::pause(debugger, pause)
            }
            ("backtrace", []) => show::backtrace(debugger),
            ("back", [] | [_]) => self.back(amount(first, 1)?)?,
            ("registers", []) => register_table(&debugger.execution.cpu.registers()),
            ("print", [what]) => match debugger.operand(what)? {
                NamedValue::Register(register) => show::register(&register),
                NamedValue::Memory(memory) => values::variable(debugger, memory),
            },
            ("memory", [at] | [at, _]) => self.memory(at, second)?,
            ("screen", []) => screen(debugger)?,
            ("list", []) => show::listing(debugger, debugger.execution.cpu.pc()),
            ("list", [place]) => show::listing(debugger, debugger.code_addresses(place)?[0]),
            ("set", [what, value] | [what, "=", value]) => self.set(what, value)?,
            _ => {
                let row = COMMANDS.iter().find(|(name, ..)| *name == command);
                return Err(CommandError::Usage(command, row.map_or("", |row| row.1)));
            }
        }))
    }

    fn add_stop(&mut self, stop: StopPoint) -> String {
        let description = show::stop(&self.debugger, &stop);
        format!("Stop {}: {description}\n", self.debugger.add_stop(stop))
    }

    fn watch(&mut self, what: &str, length: Option<&str>) -> CommandResult {
        let stop = match self.debugger.operand(what)? {
            NamedValue::Register(register) => StopPoint::Register(register.name),
            NamedValue::Memory(memory) => {
                let length = amount(length, memory.length.into())?.min(MAX_BYTES_WATCHED) as u32;
                StopPoint::Memory(TypedMemory { length, ..memory })
            }
        };
        Ok(self.add_stop(stop))
    }

    fn go(&mut self, goal: Goal) -> CommandResult {
        let debugger = &mut self.debugger;
        let mut motion = debugger.begin_motion(goal)?;
        loop {
            let pause = match debugger.advance(&mut motion) {
                Some(Pause::NeedsInput) => match debugger.execution.host.real().wait_for_input() {
                    // Ctrl-C at the keyboard makes the wait fail.
                    Err(error) if !interrupt::is_requested() => {
                        Some(Pause::Ended(Ending::Io(error)))
                    }
                    _ => None,
                },
                pause => pause,
            };
            let warnings = take_warnings(&mut debugger.execution);
            if pause.is_some() || !warnings.is_empty() {
                let warnings = String::from_iter(
                    warnings
                        .into_iter()
                        .map(|it| Diagnostics::from(it).to_string()),
                );
                return Ok(warnings + &show::pause(debugger, pause.unwrap_or(Pause::Done)));
            }
            if interrupt::is_requested() {
                return Ok(format!("Interrupted\n{}", show::next_instruction(debugger)));
            }
        }
    }

    fn back(&mut self, steps: u64) -> CommandResult {
        let undone = self.debugger.step_back(steps)?;
        let here = show::next_instruction(&self.debugger);
        if (undone as u64) < steps {
            return Ok(format!(
                "It has gone back only {}: {}.\n{here}",
                count(undone, "step"),
                self.debugger.why_not_back()
            ));
        }
        Ok(here)
    }

    fn memory(&self, at: &str, length: Option<&str>) -> CommandResult {
        let held = self
            .debugger
            .register(at)
            .and_then(|register| register.value.bits());
        let address = match held.map(u32::try_from) {
            Some(Ok(address)) => self.debugger.in_memory(address)?,
            _ => self.debugger.cell(at)?.address,
        };
        let length = amount(length, 32)?.min(MAX_BYTES_SHOWN);
        Ok(show::memory(&self.debugger, address, length as u32))
    }

    fn add_breaks(&mut self, place: &str, test: Option<String>) -> Result<String, DebugError> {
        let mut text = String::new();
        for address in self.debugger.break_addresses(place)? {
            let condition = test.as_ref().map(|test| self.debugger.condition(test));
            text += &self.add_stop(StopPoint::Break(address, condition.transpose()?));
        }
        Ok(text)
    }

    fn set(&mut self, what: &str, value: &str) -> CommandResult {
        let debugger = &mut self.debugger;
        let digits = value.strip_prefix('-').unwrap_or(value);
        let is_label = debugger.execution.program.address_of(digits).is_some();
        if is_label && u64::from_str_radix(digits, 16).is_ok() {
            return Err(CommandError::LabelOrHex(digits.into()));
        }
        let magnitude = debugger
            .number(digits)
            .ok_or_else(|| CommandError::NotHex(value.into()))?;
        let size = match debugger.operand(what)? {
            NamedValue::Register(register) => match register.value {
                RegisterValue::Bits { size, .. } => size,
                RegisterValue::Condition(_) => 1,
            },
            NamedValue::Memory(memory) => {
                let needed = 2 * memory.item_size();
                if matches!(memory.kind, CellType::Float(_))
                    && magnitude != 0
                    && digits.len() < needed as usize
                {
                    return Err(CommandError::FloatBits(needed));
                }
                memory.item_size()
            }
        };
        if magnitude.unbounded_shr(8 * size) != 0 {
            return Err(CommandError::TooManyDigits(value.into(), 2 * size));
        }
        let bits = if value.starts_with('-') {
            magnitude.wrapping_neg()
        } else {
            magnitude
        };
        let shown = if debugger.set_register(what, bits) {
            let line = debugger
                .register(what)
                .map(|register| format!("{} {}\n", register.name, register_value(register.value)));
            line.unwrap_or_default()
        } else if debugger.register(what).is_some() {
            return Err(DebugError::FixedRegister(what.into()).into());
        } else {
            let memory = debugger.cell(what)?;
            debugger.set_memory(memory, bits)?;
            values::item_in_hex(debugger, memory) + "\n"
        };
        if !std::mem::take(&mut self.is_checking) {
            return Ok(shown);
        }
        // The checks follow the program's own values, and would be misled by this one.
        debugger.execution.cpu.stop_checks();
        Ok(shown + "The checks are off until `restart`.\n")
    }
}

fn screen(debugger: &Debugger<Console>) -> CommandResult {
    Ok(
        match debugger.execution.picture().ok_or(CommandError::NoScreen)? {
            picture @ Picture::Pixels(_) if io::stdout().is_terminal() => picture_lines(&picture)?,
            picture => sketch(&picture).trim_end().to_owned() + "\n",
        },
    )
}

fn command_named(word: String) -> CommandResult<&'static str> {
    if let Some(command) = names().find(|name| name.starts_with(&word)) {
        return Ok(command);
    }
    Err(match nearest(&word, names()) {
        Some(near) => CommandError::Misspelt(word, near),
        None => CommandError::Unknown(word),
    })
}

/// A count in decimal.
fn amount(text: Option<&str>, default: u64) -> CommandResult<u64> {
    let Some(text) = text else { return Ok(default) };
    match text.parse() {
        Ok(count @ 1..) => Ok(count),
        _ => Err(CommandError::NotCount(text.into())),
    }
}

fn help() -> String {
    let rows =
        COMMANDS.map(|(name, operands, purpose)| [format!("{name} {operands}"), purpose.into()]);
    columns(&rows)
        + "Alone, `break` lists the stops. A TEST compares two values, as in `$t0 == 10`.\n\
           A command may be shortened, and an empty line repeats a movement. \
           Ctrl-C interrupts one.\n"
}
