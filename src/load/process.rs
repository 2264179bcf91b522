//! A loaded program on its machine, with the loader at hand to link more of it as it runs.

use std::io;

use super::{Input, LoadedProgram, Loader};
use crate::vm::{Startup, memory_areas};

use crate::isa::{Conventions, Segment};
use crate::link::Scope;
use crate::source::{Code, Diagnostic, Problem};
use crate::vm::{Host, Processor, Request, Stop};

pub struct Process<'a> {
    pub program: LoadedProgram,
    pub cpu: Box<dyn Processor>,
    loader: Loader<'a>,
}

/// How a run ended.
#[derive(Debug)]
pub enum Ending {
    Exit(i32),
    /// It did this, which counts as finishing but is seldom meant.
    Odd(&'static str),
    /// It faulted, or reached its step limit.
    Fault(Box<Diagnostic>),
    Io(io::Error),
}

impl LoadedProgram {
    /// The addresses that the program is started with.
    pub fn landmarks(&self, conventions: &'static Conventions) -> Vec<(&'static str, u32)> {
        let data_end = self.linker.end(Segment::Data);
        let mut landmarks = memory_areas(self.target, conventions, data_end);
        landmarks.push(("entry", self.entry));
        landmarks
    }
}

impl<'a> Process<'a> {
    pub fn start(program: LoadedProgram, loader: Loader<'a>, arguments: &[String]) -> Self {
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
        };
        let cpu = startup.processor();
        let mut process = Process {
            program,
            cpu,
            loader,
        };
        process.copy_in(origins[Segment::Data]);
        process
            .program
            .linker
            .layout_mut()
            .resume_at(Segment::Data, target.architecture().late_data);
        process
    }

    /// Moves what the linker has loaded into the machine. Its data starts at `data`.
    fn copy_in(&mut self, data: u32) {
        let program = &mut self.program;
        self.cpu.reserve(data..program.linker.end(Segment::Data));
        for (address, bytes) in std::mem::take(&mut program.image.memory).runs() {
            self.cpu.poke(address, &bytes);
        }
    }

    pub fn run(&mut self, host: &mut dyn Host, limit: u64) -> Ending {
        loop {
            let stop = self.cpu.run(host, limit);
            if let Some(ending) = self.attend(stop) {
                return ending;
            }
        }
    }

    /// Runs one instruction, and returns the ending if that was the last.
    pub fn step(&mut self, host: &mut dyn Host, limit: u64) -> Option<Ending> {
        let stop = if self.cpu.steps() >= limit {
            Stop::StepLimit
        } else {
            self.cpu.step(host).err()?
        };
        self.attend(stop)
    }

    fn attend(&mut self, stop: Stop) -> Option<Ending> {
        Some(match stop {
            Stop::Exit(status) => Ending::Exit(status),
            Stop::OddEnd(what) => Ending::Odd(what),
            Stop::Io(error) => Ending::Io(error),
            Stop::Fault(problem) => self.fault(problem),
            Stop::StepLimit => {
                let message = format!(
                    "the program has not ended after {} instructions",
                    self.cpu.steps()
                );
                self.fault(Code::StepLimit.says(
                    message,
                    "look for a loop that never ends, or raise the limit",
                ))
            }
            Stop::Request(request) => {
                let answer = match request {
                    Request::Open { file } => self.open(&file),
                    Request::Find { handle, symbol } => handle.checked_sub(1).and_then(|index| {
                        self.program
                            .linker
                            .address_of(&symbol, Some(Scope::Shared(index as usize)))
                    }),
                };
                self.cpu.reply(answer.unwrap_or(0));
                return None;
            }
        })
    }

    /// The next instruction as text.
    pub fn instruction(&self) -> Option<String> {
        let pc = self.cpu.pc();
        self.program
            .target
            .describe(&self.cpu.bytes(pc, 4), pc)
            .map(|(text, _)| text)
    }

    fn fault(&self, mut problem: Problem) -> Ending {
        let pc = self.cpu.pc();
        problem.message += &format!(", at {}", self.program.target.address(pc));
        problem
            .message
            .extend(self.instruction().map(|text| format!(": {text}")));
        Ending::Fault(Box::new(match self.program.place(pc) {
            Some(place) => problem.at(place),
            None => problem.into(),
        }))
    }

    /// Links a shared object into the running program, and returns its handle. A failure
    /// leaves the program as it was.
    fn open(&mut self, file: &str) -> Option<u32> {
        if !self.program.shared.iter().any(|name| name == file) {
            let source = self.loader.finder.find(&self.program.main, file).ok()?;
            let mut grown = self.program.clone();
            let first = grown.linker.placed().len();
            let data = grown.linker.end(Segment::Data);
            grown.add_shared(
                file,
                Input::new(&source, self.loader.options, self.loader.finder),
            );
            grown.finish(&self.loader, first).ok()?;
            self.program = grown;
            self.copy_in(data);
        }
        self.program
            .shared
            .iter()
            .position(|name| name == file)
            .map(|index| index as u32 + 1)
    }
}
