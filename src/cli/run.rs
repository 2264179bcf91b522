//! `loadgo run`: loads a program and runs it. `boot` shares the options for tracing and counting.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

use super::console::{Console, StandardInput};
use super::loading_flags::Loading;
use super::running_flags::Running;
use super::session::{ConsoleOf, Session, interrupted, is_on_terminal};
use super::{DONE, FAULTED, Failure, Outcome, interrupt, remark, report};
use crate::debug::{
    Recorder, TracedStep, explain_fault, last_open_call, take_warnings, traced_step,
};
use crate::isa::Target;
use crate::load::{Ending, Execution, Finish, LoadedProgram, RunState, Spectator};
use crate::view::{hex_number, register_value};
use crate::vm::{Host, OddEnd};

/// Assemble sources into memory, load and link object programs, and run the result
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  printf hello | loadgo run copy.asm
  loadgo run main.obj lib.a --at 4000 --device F1=in.txt
  loadgo run a.s b.s -- first second")]
pub struct RunArgs {
    /// Any mixture of sources, object programs, libraries and shared objects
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
        self.loading.load(
            &self.files,
            self.watching.running.byproduct(),
            |mut program, loader| {
                self.watching.connect(&mut program)?;
                let console = Console::new(
                    &self.watching.running.device,
                    loader.options.conventions(),
                    Box::new(StandardInput),
                );
                let execution =
                    Execution::start(program, &loader, &self.arguments, Recorder::new(console));
                self.watching.watch(execution, Recorder::real)
            },
        )
    }
}

impl Watching {
    pub fn connect(&self, program: &mut LoadedProgram) -> Result<(), Failure> {
        let is_watched = is_on_terminal() && !self.trace;
        self.running.connect(
            program,
            if is_watched {
                Spectator::User
            } else {
                Spectator::Nobody
            },
        )
    }

    /// Runs a program to its end, and reports how it ended. `console` finds the real devices in the
    /// program's host.
    pub fn watch<H: Host>(
        &self,
        execution: Execution<Recorder<H>>,
        console: ConsoleOf<Recorder<H>>,
    ) -> Outcome {
        let mut execution = execution.with_step_limit(self.running.limit());
        if self.running.check {
            execution.start_checks();
        }
        let started = Instant::now();
        let wait_for_input = |host: &mut Recorder<H>| console(host).wait_for_input();
        let ending = if self.trace {
            trace(&mut execution, wait_for_input).unwrap_or_else(Ending::Io)
        } else {
            Session::run(&mut execution, console)?
        };
        console(&mut execution.host).flush()?;
        take_warnings(&mut execution)
            .into_iter()
            .for_each(|warning| report(&warning.into()));
        self.running.devices.save_screenshot(&execution)?;
        if self.stats {
            let steps = execution.cpu.steps();
            let seconds = started.elapsed().as_secs_f64();
            remark(&format!(
                "{steps} instructions in {seconds:.3} s, {:.0} M/s",
                steps as f64 / seconds.max(1e-9) / 1e6
            ));
        }
        match ending {
            Ending::Finished(Finish::Exit(status)) => Ok(status as u8),
            Ending::Finished(Finish::Odd(what)) => {
                remark(&odd_end_note(&execution, what));
                Ok(DONE)
            }
            Ending::Fault(fault) => {
                console(&mut execution.host).end_line();
                report(&explain_fault(&execution, *fault).into());
                Ok(FAULTED)
            }
            Ending::Io(error) => Err(error.into()),
        }
    }
}

fn odd_end_note<H: Host>(execution: &Execution<Recorder<H>>, what: OddEnd) -> String {
    let (program, mut note) = (&execution.program, format!("note: the program {what}"));
    if what == OddEnd::ReturnedToItself {
        note.extend(
            program
                .place(execution.cpu.pc())
                .map(|place| format!(". The RSUB is at {place}")),
        );
        note.extend(last_open_call(execution).map(|call| {
            format!(
                ". The return address {} is lost",
                program.target.address(call.return_address)
            )
        }));
    }
    note
}

/// Runs a program to its end, with a line on standard error for each instruction.
fn trace<H: Host>(
    execution: &mut Execution<H>,
    wait_for_input: impl Fn(&mut H) -> io::Result<()>,
) -> io::Result<Ending> {
    let mut out = BufWriter::new(io::stderr());
    while !interrupt::is_requested() {
        let (step, state) = traced_step(execution, &wait_for_input);
        if let Some(step) = step {
            writeln!(out, "{}", trace_line(&step, execution.target()).trim_end())?;
        }
        if let RunState::Ended(ending) = state {
            return Ok(ending);
        }
    }
    Ok(interrupted())
}

fn trace_line(step: &TracedStep, target: Target) -> String {
    let (instruction, _) = target
        .describe(&step.bytes, step.address)
        .unwrap_or_default();
    let mut line = format!("{}  {instruction:<28}", target.address(step.address));
    // The PC is left out because the next line starts with it. SW is left out because its useful
    // part, the condition code, is shown as CC.
    for register in &step.registers {
        if !["PC", "SW"].contains(&&*register.name) {
            line += &format!(" {}={}", register.name, register_value(register.value));
        }
    }
    for (address, bytes) in &step.stores {
        let value = match bytes.len() {
            2 | 4 => hex_number(bytes, target),
            _ => hex::encode_upper(bytes),
        };
        line += &format!(" [{}]={value}", target.address(*address));
    }
    line
}
