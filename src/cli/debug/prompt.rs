//! The debugger's terminal: commands with history and completion, and the program's own input.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Read};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, DefaultEditor, Editor};

use super::commands;
use crate::cli::{interrupt, print};
use crate::load::Execution;
use crate::source::printable;

const PROMPT: &str = "(loadgo) ";

/// Reads commands.
///
/// A line editor takes over Ctrl-C and the window's signal for as long as it exists. So each line
/// gets an editor of its own, and the signals are ours again while the program runs.
pub struct Prompt {
    history: DefaultHistory,
    completer: WordCompleter,
}

impl Prompt {
    pub fn new<H>(execution: &Execution<H>) -> Prompt {
        let commands = commands::names().map(str::to_owned).collect();
        let registers = execution
            .cpu
            .registers()
            .into_iter()
            .map(|register| register.name);
        let labels = execution
            .program
            .names()
            .map(str::to_owned)
            .chain(registers)
            .collect();
        Prompt {
            history: DefaultHistory::default(),
            completer: WordCompleter { commands, labels },
        }
    }

    pub fn next_command(&mut self) -> io::Result<Option<String>> {
        interrupt::dismiss();
        interrupt::end_if_requested();
        if !io::stdin().is_terminal() {
            return interrupt::while_waiting(piped_command);
        }
        loop {
            match self.edit_line() {
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(None),
                line => return line.map(Some).map_err(io::Error::other),
            }
        }
    }

    fn edit_line(&mut self) -> rustyline::Result<String> {
        let config = Config::builder()
            .auto_add_history(true)
            .completion_type(CompletionType::List)
            .build();
        let mut editor = Editor::with_history(config, std::mem::take(&mut self.history))?;
        editor.set_helper(Some(&self.completer));
        let line = interrupt::while_waiting(|| editor.readline(PROMPT));
        self.history = std::mem::take(editor.history_mut());
        line
    }
}

/// Reads a command from a pipe. The command is printed too, so that the output reads like a
/// dialogue.
fn piped_command() -> io::Result<Option<String>> {
    for line in io::stdin().lines() {
        let line = line?;
        if !line.trim().is_empty() {
            print(format!("{PROMPT}{}\n", printable(&line)))?;
            return Ok(Some(line));
        }
    }
    Ok(None)
}

/// The program's input. It is read a line at a time with a prompt, so that the user sees that the
/// program waits, and can press Ctrl-C.
#[derive(Default)]
pub struct Keyboard {
    typed: VecDeque<u8>,
    has_ended: bool,
}

impl Read for Keyboard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.typed.is_empty() && !self.has_ended {
            let config = Config::builder().check_cursor_position(true).build();
            match DefaultEditor::with_config(config)
                .and_then(|mut editor| editor.readline("input> "))
            {
                Ok(line) => self.typed.extend(line.bytes().chain([b'\n'])),
                Err(ReadlineError::Eof) => self.has_ended = true,
                Err(error) => {
                    interrupt::request();
                    return Err(io::Error::other(error));
                }
            }
        }
        self.typed.read(buffer)
    }
}

struct WordCompleter {
    commands: Vec<String>,
    labels: Vec<String>,
}

impl Completer for &WordCompleter {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..cursor].rfind(' ').map_or(0, |blank| blank + 1);
        let words = if line[..start].trim().is_empty() {
            &self.commands
        } else {
            &self.labels
        };
        Ok((
            start,
            words
                .iter()
                .filter(|word| word.starts_with(&line[start..cursor]))
                .map(|word| format!("{word} "))
                .collect(),
        ))
    }
}

impl rustyline::Helper for &WordCompleter {}
impl rustyline::highlight::Highlighter for &WordCompleter {}
impl rustyline::validate::Validator for &WordCompleter {}
impl rustyline::hint::Hinter for &WordCompleter {
    type Hint = String;
}
