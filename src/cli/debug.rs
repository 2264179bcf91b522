use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use super::console::Console;
use super::flags::{Loading, Running};
use super::{DONE, Outcome, files, print, remark};
use crate::debug::{Debugger, Reply};
use crate::load::Process;
use crate::source::printable;

const PROMPT: &str = "(loadgo) ";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Step through a program, forward and back. Commands come from the terminal or a pipe
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  printf 'break WRREC\\ncontinue\\nregisters\\n' | loadgo debug copy.asm --input in.txt"
)]
pub struct Args {
    /// Sources, objects, libraries and shared objects, in any mixture
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Arguments for a MIPS program
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    /// The program's standard input [default: the terminal, or nothing if commands come from a pipe]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    loading: Loading,
}

impl Args {
    pub fn run(self) -> Outcome {
        let is_interactive = io::stdin().is_terminal();
        let input: Box<dyn Read> = match &self.input {
            Some(path) => Box::new(
                File::open(path)
                    .map_err(files::about(format!("cannot read {}", path.display())))?,
            ),
            None if is_interactive => Box::new(io::stdin()),
            None => Box::new(io::empty()),
        };
        self.loading.load(&self.files, false, |program, loader| {
            let mut console = Console::new(&self.running.device, loader.options.dialect, input);
            let mut debugger = Debugger::new(
                Process::start(program, loader, &self.arguments),
                self.running.limit(),
            );
            let mut editor = is_interactive.then(|| editor(&debugger)).transpose()?;
            ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))
                .map_err(io::Error::other)?;
            print(debugger.here())?;
            while let Some(line) = next_line(editor.as_mut())? {
                INTERRUPTED.store(false, Ordering::Relaxed);
                let reply =
                    debugger.obey(&line, &mut console, &|| INTERRUPTED.load(Ordering::Relaxed));
                console.flush()?;
                if std::mem::take(&mut console.is_mid_line) {
                    print("\n")?;
                }
                match reply {
                    Reply::Text(text) => print(text)?,
                    Reply::Refusal(reason) => remark(&reason),
                    Reply::Quit => break,
                }
            }
            Ok(DONE)
        })
    }
}

type Prompt = Editor<Words, DefaultHistory>;

fn editor(debugger: &Debugger) -> io::Result<Prompt> {
    let config = Config::builder()
        .auto_add_history(true)
        .completion_type(CompletionType::List)
        .build();
    let mut editor = Prompt::with_config(config).map_err(io::Error::other)?;
    let (commands, labels) = debugger.vocabulary();
    editor.set_helper(Some(Words { commands, labels }));
    Ok(editor)
}

/// A command from a pipe is echoed, so that the output reads as a session does.
fn next_line(editor: Option<&mut Prompt>) -> io::Result<Option<String>> {
    let Some(editor) = editor else {
        let line = io::stdin()
            .lines()
            .find(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()))
            .transpose()?;
        if let Some(line) = &line {
            print(format!("{PROMPT}{}\n", printable(line)))?;
        }
        return Ok(line);
    };
    loop {
        match editor.readline(PROMPT) {
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => return Ok(None),
            line => return line.map(Some).map_err(io::Error::other),
        }
    }
}

struct Words {
    commands: Vec<String>,
    labels: Vec<String>,
}

impl Completer for Words {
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
                .cloned()
                .collect(),
        ))
    }
}

impl rustyline::Helper for Words {}
impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::hint::Hinter for Words {
    type Hint = String;
}
