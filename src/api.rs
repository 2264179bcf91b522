//! The library's few entry points. They keep the inner modules free to change.

use crate::asm::{Assembler, Options, Passes};
use crate::load::{self, Ending, Loader, Process};
use crate::source::{Code, Diagnostics, NO_FILES, Source};
use crate::vm::Captured;

const MAX_OUTPUT: usize = 64 << 20;

/// An object program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assembly {
    /// The records, one to a line.
    pub records: String,
    /// What was doubtful in the source.
    pub warnings: Diagnostics,
}

/// Assembles a source into records.
///
/// # Errors
/// Every error in the source. An `.include` is one, as the library reads no files.
pub fn assemble(
    source: &Source,
    options: &Options,
    passes: Passes,
) -> Result<Assembly, Diagnostics> {
    let assembled = Assembler::new(source, options, &NO_FILES)
        .records(passes)
        .accepted()?;
    Ok(Assembly {
        records: assembled.product.text,
        warnings: assembled.diagnostics,
    })
}

/// Loads and links sources, object programs and libraries, in any mixture. A source is assembled
/// by load-and-go.
///
/// # Errors
/// Every error in assembling, reading or linking them.
pub fn load(files: &[Source], options: &Options) -> Result<Program, Diagnostics> {
    Ok(Program {
        loaded: Loader::new(options, &NO_FILES).load(files)?,
        options: *options,
    })
}

/// A program in memory, which can be run any number of times.
#[derive(Clone, Debug)]
pub struct Program {
    loaded: load::LoadedProgram,
    options: Options,
}

/// What a program did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// All that it wrote, apart from standard error.
    pub output: Vec<u8>,
    /// How many instructions it ran.
    pub instructions: u64,
    /// Its exit status, or the fault or limit that stopped it.
    pub ending: Result<i32, Diagnostics>,
}

impl Program {
    /// The address of the first instruction to run.
    pub fn entry(&self) -> u32 {
        self.loaded.entry
    }

    /// The byte that was loaded at an address, if any was.
    pub fn byte(&self, address: u32) -> Option<u8> {
        self.loaded.image.memory.get(address)
    }

    /// What was doubtful in the files.
    pub fn warnings(&self) -> &Diagnostics {
        &self.loaded.diagnostics
    }

    /// Runs at most `max_steps` instructions. Every device reads `input`, and output is limited to 64 MiB.
    pub fn run(&self, input: &[u8], max_steps: u64) -> Run {
        let mut process = Process::start(
            self.loaded.clone(),
            Loader::new(&self.options, &NO_FILES),
            &[],
        );
        let mut host = Captured::new(input, MAX_OUTPUT);
        let ending = match process.run(&mut host, max_steps) {
            Ending::Exit(status) => Ok(status),
            Ending::Odd(_) => Ok(0),
            Ending::Fault(fault) => Err((*fault).into()),
            Ending::Io(error) => Err(Code::Limit
                .says(error.to_string(), "look for a loop that never ends")
                .into()),
        };
        Run {
            output: host.output,
            instructions: process.cpu.steps(),
            ending,
        }
    }
}
