//! The debugger's terminal: commands with history and completion, and the program's own input.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Read};
use std::sync::atomic::{AtomicBool, Ordering};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, DefaultEditor, Editor};

use super::commands;
use crate::cli::print;
use crate::load::Execution;
use crate::source::printable;

const PROMPT: &str = "(loadgo) ";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C was pressed since the last command was read.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

/// Reads commands. It has a line editor, unless the commands come from a pipe.
pub struct Prompt(Option<Editor<WordCompleter, DefaultHistory>>);

impl Prompt {
    pub fn new<H>(execution: &Execution<H>) -> io::Result<Prompt> {
        ctrlc::set_handler(interrupt).map_err(io::Error::other)?;
        if !io::stdin().is_terminal() {
            return Ok(Prompt(None));
        }
        let config = Config::builder()
            .auto_add_history(true)
            .completion_type(CompletionType::List)
            .build();
        let mut editor = Editor::with_config(config).map_err(io::Error::other)?;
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
        editor.set_helper(Some(WordCompleter { commands, labels }));
        Ok(Prompt(Some(editor)))
    }

    pub fn next_command(&mut self) -> io::Result<Option<String>> {
        let Some(editor) = &mut self.0 else {
            return piped_command();
        };
        loop {
            let line = editor.readline(PROMPT);
            INTERRUPTED.store(false, Ordering::Relaxed);
            match line {
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(None),
                line => return line.map(Some).map_err(io::Error::other),
            }
        }
    }
}

/// Reads a command from a pipe. The command is printed too, so that the output reads like a
/// dialogue.
fn piped_command() -> io::Result<Option<String>> {
    INTERRUPTED.store(false, Ordering::Relaxed);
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
                    interrupt();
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

impl Completer for WordCompleter {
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

impl rustyline::Helper for WordCompleter {}
impl rustyline::highlight::Highlighter for WordCompleter {}
impl rustyline::validate::Validator for WordCompleter {}
impl rustyline::hint::Hinter for WordCompleter {
    type Hint = String;
}
