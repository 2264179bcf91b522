//! The debugger's commands. It takes a line and gives text, so a prompt and a pipe are served alike.

mod history;
mod inspect;
mod motion;
mod trace;

pub use trace::trace_run;

use crate::load::Process;
use crate::source::nearest;
use crate::vm::Host;
use history::History;
use motion::Goal;

/// Each command's name, operands and purpose. A name may be shortened to the first that it starts.
const COMMANDS: [(&str, &str, &str); 14] = [
    (
        "break",
        "[PLACE]",
        "stop before a label, a line, FILE:LINE or *ADDRESS; alone, list the stops",
    ),
    (
        "watch",
        "WHAT [BYTES]",
        "stop when a register, or memory at a label or address, changes",
    ),
    ("delete", "[NUMBER]", "remove one stop, or all"),
    ("step", "[COUNT]", "run one instruction"),
    (
        "next",
        "[COUNT]",
        "run one instruction, or the whole subroutine that it calls",
    ),
    ("continue", "", "run to the next stop"),
    ("back", "[COUNT]", "undo one instruction"),
    ("registers", "", "show the registers"),
    (
        "print",
        "WHAT",
        "show a register or a word of memory as a number",
    ),
    (
        "memory",
        "WHERE [BYTES]",
        "show memory at a label, an address or the address in a register",
    ),
    (
        "list",
        "[PLACE]",
        "show the source, or the instructions, around a place",
    ),
    (
        "set",
        "WHAT VALUE",
        "give a register or a word of memory a value, in hex",
    ),
    ("restart", "", "start again, with the same stops"),
    ("quit", "", "leave"),
];

pub struct Debugger<'a> {
    pub process: Process<'a>,
    max_steps: u64,
    history: History,
    /// A deleted stop leaves a gap, so that the others keep their numbers.
    stops: Vec<Option<Stop>>,
    has_ended: bool,
    last_motion: String,
}

enum Stop {
    Break(u32),
    Register(String),
    Memory { address: u32, length: u32 },
}

pub enum Reply {
    Text(String),
    /// The command was wrong, and nothing happened.
    Refusal(String),
    /// It needs a fresh process, and fresh devices.
    Restart,
    Quit,
}

impl<'a> Debugger<'a> {
    pub fn new(process: Process<'a>, max_steps: u64) -> Self {
        Debugger {
            process,
            max_steps,
            history: History::default(),
            stops: Vec::new(),
            has_ended: false,
            last_motion: String::new(),
        }
    }

    pub fn restart(&mut self, process: Process<'a>) {
        self.process = process;
        self.history = History::default();
        self.has_ended = false;
    }

    /// The words worth completing: commands, and the labels and registers.
    pub fn vocabulary(&self) -> (Vec<String>, Vec<String>) {
        let commands = COMMANDS.iter().map(|(name, ..)| *name).chain(["help"]);
        (
            commands.map(str::to_owned).collect(),
            self.process
                .program
                .names()
                .map(str::to_owned)
                .chain(
                    self.process
                        .cpu
                        .registers()
                        .into_iter()
                        .map(|register| register.name),
                )
                .collect(),
        )
    }

    /// Carries out a line. An empty one repeats the last movement, which ends early once `is_interrupted`.
    pub fn obey(
        &mut self,
        line: &str,
        host: &mut dyn Host,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Reply {
        let line = if line.trim().is_empty() {
            self.last_motion.clone()
        } else {
            line.to_owned()
        };
        let words: Vec<&str> = line.split_whitespace().collect();
        let Some((word, operands)) = words.split_first() else {
            return Reply::Text(String::new());
        };
        let word = word.to_lowercase();
        let names = || COMMANDS.iter().map(|(name, ..)| *name).chain(["help"]);
        let Some(command) = names().find(|name| name.starts_with(&word)) else {
            let hint = nearest(&word, names()).map_or("`help` lists them".into(), |near| {
                format!("did you mean `{near}`?")
            });
            return Reply::Refusal(format!("`{word}` is not a command; {hint}"));
        };
        if matches!(command, "step" | "next" | "continue" | "back") {
            self.last_motion.clone_from(&line);
        }
        let result = match (command, operands) {
            ("quit", _) => return Reply::Quit,
            ("restart", []) => return Reply::Restart,
            ("print", [what]) => self.print(what),
            ("help", _) => Ok(help()),
            ("break", []) => Ok(self.list_stops()),
            ("break", [place]) => self
                .code_address(place)
                .map(|address| self.add_stop(Stop::Break(address))),
            ("watch", [what, length @ ..]) if length.len() < 2 => {
                self.watch(what, length.first().copied())
            }
            ("delete", [] | [_]) => self.delete(operands.first().copied()),
            ("step", [] | [_]) => amount(operands.first().copied(), 1)
                .and_then(|count| self.go(Goal::Steps(count), host, is_interrupted)),
            ("next", [] | [_]) => amount(operands.first().copied(), 1)
                .and_then(|count| self.go(Goal::Over(count), host, is_interrupted)),
            ("continue", []) => self.go(Goal::Steps(u64::MAX), host, is_interrupted),
            ("back", [] | [_]) => {
                amount(operands.first().copied(), 1).and_then(|count| self.back(count))
            }
            ("registers", []) => Ok(self.registers()),
            ("memory", [at, length @ ..]) if length.len() < 2 => {
                self.memory(at, length.first().copied())
            }
            ("list", [] | [_]) => self.list(operands.first().copied()),
            ("set", [what, value] | [what, "=", value]) => self.set(what, value),
            _ => Err(COMMANDS
                .iter()
                .filter(|(name, ..)| *name == command)
                .map(|(name, operands, _)| format!("usage: {name} {operands}"))
                .collect()),
        };
        result.map_or_else(Reply::Refusal, Reply::Text)
    }

    fn add_stop(&mut self, stop: Stop) -> String {
        let text = format!(
            "Stop {}: {}\n",
            self.stops.len() + 1,
            self.describe_stop(&stop)
        );
        self.stops.push(Some(stop));
        text
    }

    fn describe_stop(&self, stop: &Stop) -> String {
        let program = &self.process.program;
        match *stop {
            Stop::Break(at) => format!(
                "before {}{}",
                program.target.address(at),
                program
                    .place(at)
                    .map(|place| format!(", {place}"))
                    .unwrap_or_default()
            ),
            Stop::Register(ref name) => format!("when {name} changes"),
            Stop::Memory { address, length } => format!(
                "when the {length} bytes at {} change",
                program.target.address(address)
            ),
        }
    }

    fn list_stops(&self) -> String {
        let rows = (1..).zip(&self.stops).filter_map(|(number, stop)| {
            Some(format!(
                "Stop {number}: {}\n",
                self.describe_stop(stop.as_ref()?)
            ))
        });
        Some(rows.collect::<String>())
            .filter(|rows| !rows.is_empty())
            .unwrap_or_else(|| "There are no stops.\n".into())
    }

    fn watch(&mut self, what: &str, length: Option<&str>) -> Result<String, String> {
        let stop = match self.register(what) {
            Some(register) => Stop::Register(register.name),
            None => Stop::Memory {
                address: self.data_address(what)?,
                length: amount(length, self.word_size().into())?.min(4096) as u32,
            },
        };
        Ok(self.add_stop(stop))
    }

    fn delete(&mut self, number: Option<&str>) -> Result<String, String> {
        if number.is_none() {
            self.stops.clear();
            return Ok("All stops are deleted.\n".into());
        }
        let number = amount(number, 1)?;
        let deleted = self
            .stops
            .get_mut(number as usize - 1)
            .and_then(Option::take);
        deleted
            .map(|_| format!("Stop {number} is deleted.\n"))
            .ok_or_else(|| format!("there is no stop {number}"))
    }
}

/// A count in decimal.
fn amount(text: Option<&str>, default: u64) -> Result<u64, String> {
    text.map_or(Ok(default), |text| {
        text.parse()
            .ok()
            .filter(|&count| count > 0)
            .ok_or_else(|| format!("`{text}` is not a count"))
    })
}

fn help() -> String {
    let rows: Vec<[String; 2]> = COMMANDS
        .iter()
        .map(|(name, operands, purpose)| [format!("{name} {operands}"), (*purpose).to_owned()])
        .collect();
    crate::view::columns(&rows)
        + "A command may be shortened, and an empty line repeats a movement. Ctrl-C interrupts one.\n"
}
