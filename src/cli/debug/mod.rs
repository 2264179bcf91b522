//! `loadgo debug`: reads the user's commands, and runs them in the debugger.

mod commands;
mod prompt;
mod show;
mod values;

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use super::console::Console;
use super::loading_flags::{Byproduct, Loading};
use super::running_flags::Running;
use super::{DONE, Outcome, files, print, remark};
use crate::cli::guard;
use crate::debug::{Debugger, Recorder};
use crate::load::{Execution, Loader, Spectator};
use commands::{Commands, Reply};
use prompt::{Keyboard, Prompt};

/// Run a program step by step, forward or backward, with commands from the terminal or a pipe
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  printf 'break WRREC\\ncontinue\\nregisters\\n' | loadgo debug \
     copy.asm --input in.txt"
)]
pub struct DebugArgs {
    /// Any mixture of sources, object programs, libraries and shared objects
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Arguments for a MIPS program
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    /// The program's standard input [default: the terminal, or nothing if commands come from a
    /// pipe]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    loading: Loading,
}

impl DebugArgs {
    pub fn run(self) -> Outcome {
        self.loading
            .load(&self.files, Byproduct::Outline, |mut program, loader| {
                self.running.connect(&mut program, Spectator::User)?;
                self.running.keep_shared_files()?;
                let start = || -> io::Result<_> {
                    let host = Recorder::new(self.console(loader)?);
                    let execution =
                        Execution::start(program.clone(), &loader, &self.arguments, host);
                    Ok(execution.with_step_limit(self.running.limit()))
                };
                let mut commands = Commands::new(Debugger::new(start()?));
                if self.running.check {
                    commands.start_checks();
                }
                let mut prompt = Prompt::new(&commands.debugger.execution);
                print(show::next_instruction(&commands.debugger))?;
                while let Some(line) = prompt.next_command()? {
                    let reply = commands.obey(&line);
                    let console = commands.debugger.execution.host.real();
                    console.flush()?;
                    if std::mem::take(&mut console.is_mid_line) {
                        print("\n")?;
                    }
                    match reply {
                        Ok(Reply::Text(text)) => print(text)?,
                        Ok(Reply::Restart) => {
                            commands.debugger.restart(start()?);
                            if self.running.check {
                                commands.start_checks();
                            }
                            print(show::next_instruction(&commands.debugger))?;
                        }
                        Ok(Reply::Quit) => break,
                        Err(error) => remark(&error.to_string()),
                    }
                }
                self.running
                    .devices
                    .save_screenshot(&commands.debugger.execution)?;
                Ok(DONE)
            })
    }

    fn console(&self, loader: Loader) -> io::Result<Console> {
        let input: Box<dyn Read> = match &self.input {
            Some(path) => Box::new(
                guard::open(path)
                    .map_err(files::about(format!("cannot read {}", path.display())))?,
            ),
            None if io::stdin().is_terminal() => Box::new(Keyboard::default()),
            None => Box::new(io::empty()),
        };
        Ok(Console::new(
            &self.running.device,
            loader.options.conventions(),
            input,
        ))
    }
}
