use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use super::console::Console;
use super::flags::{Loading, Running};
use super::prompt::{Keyboard, Prompt, is_interrupted};
use super::{DONE, Outcome, files, print, remark};
use crate::debug::{Debugger, Reply};
use crate::load::{Loader, Process};

/// Step through a program, forward and back. Commands come from the terminal or a pipe
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  printf 'break WRREC\\ncontinue\\nregisters\\n' | loadgo debug copy.asm --input in.txt"
)]
pub struct DebugArgs {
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

impl DebugArgs {
    pub fn run(self) -> Outcome {
        self.loading.load(&self.files, false, |program, loader| {
            let start = || Process::start(program.clone(), loader, &self.arguments);
            let mut console = self.console(loader)?;
            let mut debugger = Debugger::new(start(), self.running.limit());
            let mut prompt = Prompt::new(&debugger, io::stdin().is_terminal())?;
            print(debugger.here())?;
            while let Some(line) = prompt.next_command()? {
                let reply = debugger.obey(&line, &mut console, &is_interrupted);
                console.flush()?;
                if std::mem::take(&mut console.is_mid_line) {
                    print("\n")?;
                }
                match reply {
                    Reply::Text(text) => print(text)?,
                    Reply::Refusal(reason) => remark(&reason),
                    Reply::Restart => {
                        console = self.console(loader)?;
                        debugger.restart(start());
                        print(debugger.here())?;
                    }
                    Reply::Quit => break,
                }
            }
            Ok(DONE)
        })
    }

    fn console(&self, loader: Loader) -> io::Result<Console> {
        let input: Box<dyn Read> = match &self.input {
            Some(path) => Box::new(
                File::open(path)
                    .map_err(files::about(format!("cannot read {}", path.display())))?,
            ),
            None if io::stdin().is_terminal() => Box::new(Keyboard::default()),
            None => Box::new(io::empty()),
        };
        Ok(Console::new(
            &self.running.device,
            &self.files,
            loader.options.conventions(),
            input,
        ))
    }
}
