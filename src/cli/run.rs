use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

use super::console::Console;
use super::flags::{Loading, Running};
use super::{DONE, FAULTED, Outcome, remark, report};
use crate::debug::trace_run;
use crate::load::{Ending, Process};
use crate::vm::Host;

/// Assemble sources into memory, load and link objects, and run the program
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  printf hello | loadgo run copy.asm
  loadgo run main.obj lib.a --at 4000 --device F1=in.txt
  loadgo run a.s b.s -- first second")]
pub struct RunArgs {
    /// Sources, objects, libraries and shared objects, in any mixture
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Arguments for a MIPS program
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    #[command(flatten)]
    watching: Watching,
    #[command(flatten)]
    loading: Loading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Watching {
    /// Print the instruction count and the time on standard error
    #[arg(long)]
    stats: bool,
    /// Print each instruction, with what it changed, on standard error
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    pub running: Running,
}

impl RunArgs {
    pub fn run(self) -> Outcome {
        self.loading.load(&self.files, false, |program, loader| {
            let mut console = Console::new(
                &self.watching.running.device,
                &self.files,
                loader.options.conventions(),
                Box::new(io::stdin()),
            );
            self.watching.watch(
                Process::start(program, loader, &self.arguments),
                &mut console,
                Console::flush,
            )
        })
    }
}

impl Watching {
    /// Runs a process to its end, and says how that came about.
    pub fn watch<H: Host>(
        &self,
        mut process: Process,
        host: &mut H,
        flush: impl FnOnce(&mut H) -> io::Result<()>,
    ) -> Outcome {
        let (started, limit) = (Instant::now(), self.running.limit());
        let ending = if self.trace {
            let mut out = BufWriter::new(io::stderr());
            trace_run(&mut process, host, limit, |line| writeln!(out, "{line}"))
        } else {
            process.run(host, limit)
        };
        flush(host)?;
        if self.stats {
            let steps = process.cpu.steps();
            let seconds = started.elapsed().as_secs_f64();
            remark(&format!(
                "{steps} instructions in {seconds:.3} s, {:.0} M/s",
                steps as f64 / seconds.max(1e-9) / 1e6
            ));
        }
        match ending {
            Ending::Exit(status) => Ok(status as u8),
            Ending::Odd(what) => {
                remark(&format!("note: the program {what}"));
                Ok(DONE)
            }
            Ending::Fault(fault) => {
                report(&(*fault).into());
                Ok(FAULTED)
            }
            Ending::Io(error) => Err(error.into()),
        }
    }
}
