//! A loaded program on its machine.
//!
//! An [`Execution`] owns all that it needs, and never waits. It runs for as many instructions as it
//! is asked to, and then says why it stopped. So a terminal, a grader and a web page can each drive
//! it in their own way.

use std::io;

use super::{Input, LoadedProgram, Loader};
use crate::asm::Options;
use crate::image::Image;
use crate::isa::{Conventions, Segment, Target};
use crate::link::Scope;
use crate::source::{Code, Diagnostic, Finder, Problem};
use crate::vm::{Buffers, Host, OddEnd, Processor, Request, Startup, Stop};

/// Serving a request takes the loader at least as long as this many instructions.
const WORK_PER_REQUEST: u64 = 1000;

/// A program that is being run. It can be run a little at a time, and inspected in between.
pub struct Execution<H = Buffers> {
    pub(crate) program: LoadedProgram,
    pub(crate) cpu: Box<dyn Processor>,
    pub(crate) host: H,
    /// The program faults once it has run this many instructions.
    pub(crate) step_limit: u64,
    /// How the program finished, if it has. A fault is not kept, as running again repeats it.
    finish: Option<Finish>,
    // These are for linking shared objects while the program runs.
    options: Options,
    finder: Finder,
    /// What is needed to start the program again.
    beginning: Beginning,
}

#[derive(Default)]
struct Beginning {
    arguments: Vec<String>,
    at: Option<u32>,
    memory: Image,
    data_end: u32,
    /// The program before it opened its first shared object, if it has opened one.
    program: Option<LoadedProgram>,
}

/// Why an execution has returned to its caller.
#[derive(Debug)]
pub enum RunState {
    /// It has run all the instructions that it was asked to, or it has asked its host to sleep.
    Paused,
    /// It can go on when its host has more input.
    NeedsInput,
    Ended(Ending),
}

#[derive(Debug)]
pub enum Ending {
    Finished(Finish),
    /// It faulted, or reached its step limit.
    Fault(Box<Diagnostic>),
    /// A device failed.
    Io(io::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Exit(i32),
    Odd(OddEnd),
}

impl Finish {
    pub fn status(self) -> i32 {
        match self {
            Finish::Exit(status) => status,
            Finish::Odd(_) => 0,
        }
    }
}

impl<H: Host> Execution<H> {
    /// Puts a program in a new machine. Nothing runs yet.
    pub(crate) fn start(
        program: LoadedProgram,
        loader: &Loader,
        arguments: &[String],
        host: H,
    ) -> Self {
        let (target, conventions) = (program.target, loader.options.conventions());
        let origins = target.origins(conventions);
        let startup = Startup {
            target,
            conventions,
            entry: program.entry,
            text_start: loader.at.unwrap_or(origins[Segment::Text]),
            data_end: program.linker.end(Segment::Data),
            program_name: program.main.name(),
            arguments,
            devices: &program.devices,
        };
        let mut execution = Execution {
            cpu: startup.processor(),
            program,
            host,
            step_limit: u64::MAX,
            finish: None,
            options: *loader.options,
            finder: loader.finder.clone(),
            beginning: Beginning {
                arguments: arguments.to_vec(),
                at: loader.at,
                ..Beginning::default()
            },
        };
        execution.beginning.memory = execution.copy_into_machine(origins[Segment::Data]);
        execution.beginning.data_end = execution.program.linker.end(Segment::Data);
        let layout = execution.program.linker.layout_mut();
        layout.resume_at(Segment::Data, target.architecture().late_data);
        execution
    }

    /// The same program at its start, with another host.
    pub(crate) fn again<G: Host>(&self, host: G) -> Execution<G> {
        let beginning = &self.beginning;
        let mut program = beginning.program.as_ref().unwrap_or(&self.program).clone();
        program.memory = beginning.memory.clone();
        program
            .linker
            .layout_mut()
            .resume_at(Segment::Data, beginning.data_end);
        let loader = Loader {
            at: beginning.at,
            ..Loader::new(&self.options, &self.finder)
        };
        Execution::start(program, &loader, &beginning.arguments, host)
    }

    /// The byte that the loader put at an address, if it put one there.
    pub(crate) fn loaded_byte(&self, address: u32) -> Option<u8> {
        self.beginning.memory.get(address)
    }

    pub(crate) fn with_step_limit(self, step_limit: u64) -> Self {
        Execution { step_limit, ..self }
    }

    /// Turns the run-time checks on. The loader must have made an outline.
    pub(crate) fn start_checks(&mut self) {
        self.cpu
            .start_checks(self.program.outline.clone().unwrap_or_default());
    }

    pub(crate) fn conventions(&self) -> &'static Conventions {
        self.options.conventions()
    }

    pub(crate) fn target(&self) -> Target {
        self.program.target
    }

    /// Runs at most `slice` instructions, as fast as it can.
    pub(crate) fn run_slice(&mut self, slice: u64) -> RunState {
        let limit = self.cpu.steps().saturating_add(slice).min(self.step_limit);
        while self.finish.is_none() {
            let stop = self.cpu.run(&mut self.host, limit);
            if let Some(state) = self.handle(stop) {
                return state;
            }
        }
        self.state()
    }

    /// Runs one instruction, without the fast loop.
    pub(crate) fn step(&mut self) -> RunState {
        let outcome = match self.finish {
            Some(_) => Ok(()),
            None if self.cpu.steps() >= self.step_limit => Err(Stop::StepLimit),
            None => self.cpu.step(&mut self.host),
        };
        if let Err(stop) = outcome
            && let Some(state) = self.handle(stop)
        {
            return state;
        }
        self.state()
    }

    /// Runs to the end. `wait_for_input` is called whenever the program needs more.
    pub(crate) fn run_to_end(
        &mut self,
        mut wait_for_input: impl FnMut(&mut H) -> io::Result<()>,
    ) -> Ending {
        loop {
            match self.run_slice(u64::MAX) {
                RunState::Paused => {}
                RunState::NeedsInput => {
                    if let Err(error) = wait_for_input(&mut self.host) {
                        return Ending::Io(error);
                    }
                }
                RunState::Ended(ending) => return ending,
            }
        }
    }

    pub(crate) fn has_finished(&self) -> bool {
        self.finish.is_some()
    }

    /// Lets a finished program run again, after a debugger has taken it back.
    pub(crate) fn reopen(&mut self) {
        self.finish = None;
    }

    fn state(&self) -> RunState {
        match self.finish {
            Some(finish) => RunState::Ended(Ending::Finished(finish)),
            None => RunState::Paused,
        }
    }

    /// Deals with a stop. Returns nothing if there is no more to say than [`Self::state`] does.
    fn handle(&mut self, stop: Stop) -> Option<RunState> {
        match stop {
            Stop::Exit(status) => self.finish = Some(Finish::Exit(status)),
            Stop::OddEnd(how) => self.finish = Some(Finish::Odd(how)),
            Stop::Request(request) => {
                if let Err(problem) = self.host.spend(WORK_PER_REQUEST) {
                    return Some(self.fault(problem));
                }
                let answer = self.serve(request);
                self.cpu.reply(answer.unwrap_or(0));
            }
            Stop::Slept => return Some(RunState::Paused),
            Stop::NeedsInput => return Some(RunState::NeedsInput),
            Stop::Io(error) => return Some(RunState::Ended(Ending::Io(error))),
            Stop::Fault(problem) => return Some(self.fault(problem)),
            Stop::StepLimit if self.cpu.steps() < self.step_limit => return Some(RunState::Paused),
            Stop::StepLimit => {
                let steps = self.cpu.steps();
                let message = format!("the program has not ended after {steps} instructions");
                let hint = "look for a loop that never ends, or raise the limit";
                return Some(self.fault(Code::StepLimit.says(message, hint)));
            }
        }
        None
    }

    fn fault(&self, mut problem: Problem) -> RunState {
        let pc = self.cpu.pc();
        problem.message += &format!(", at {}", self.target().address(pc));
        if let Some((instruction, _)) = self.target().describe(&self.cpu.bytes(pc, 4), pc) {
            problem.message += &format!(": {instruction}");
        }
        let mut fault = match self.program.place(pc) {
            Some(place) => problem.at(place),
            None => Diagnostic::from(problem),
        };
        if self.program.is_entry_by_order
            && let Some(start) = self.program.place(self.program.entry)
        {
            let note = "the run began here, only because of the order of the files";
            fault = fault.note(start, note);
        }
        RunState::Ended(Ending::Fault(Box::new(fault)))
    }

    /// Moves what the linker has loaded into the machine. Its data starts at `data_start`. Returns
    /// what was moved.
    fn copy_into_machine(&mut self, data_start: u32) -> Image {
        self.cpu
            .reserve(data_start..self.program.linker.end(Segment::Data));
        let memory = std::mem::take(&mut self.program.memory);
        for (address, bytes) in memory.runs() {
            self.cpu.poke(address, &bytes);
        }
        memory
    }

    /// The loader's services for linking while the program runs.
    fn serve(&mut self, request: Request) -> Option<u32> {
        match request {
            Request::Open { file } => self.open(&file),
            Request::Find { handle, symbol } => {
                let scope = Scope::Shared(handle.checked_sub(1)? as usize);
                self.program.linker.address_of(&symbol, Some(scope))
            }
        }
    }

    /// Links a shared object into the running program, and returns its handle. A failure leaves
    /// the program as it was.
    fn open(&mut self, file: &str) -> Option<u32> {
        if !self.program.shared.iter().any(|name| name == file) {
            let source = self.finder.find(&self.program.main, file).ok()?;
            let loader = Loader::new(&self.options, &self.finder);
            let mut grown = self.program.clone();
            let first = grown.linker.placed().len();
            let data_start = grown.linker.end(Segment::Data);
            grown.add_shared(file, Input::new(&source, loader.options, loader.finder));
            grown.finish(&loader, first).ok()?;
            let before = std::mem::replace(&mut self.program, grown);
            self.beginning.program.get_or_insert(before);
            self.copy_into_machine(data_start);
        }
        let index = self.program.shared.iter().position(|name| name == file)?;
        Some(index as u32 + 1)
    }
}

impl Execution<Buffers> {
    /// Runs to the end with the input that the program has been given so far.
    pub(crate) fn run_unattended(&mut self) -> Ending {
        self.run_to_end(|buffers| {
            buffers.end_input();
            Ok(())
        })
    }
}
