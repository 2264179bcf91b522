//! Tells how a program is loaded and started, one record at a time.
//!
//! This is not a second loader. It runs the real one, and makes the steps from its events.
//!
//! | File | Tells |
//! |---|---|
//! | `records` | Which record each event belongs to. |
//! | `pass_1`, `pass_2` | The linking loader. The absolute loader has only the second. |
//! | `starting` | The six steps that start a MIPS program. |
//! | `sic` | Booting. |

mod machine;
mod mips;
mod pass_1;
mod pass_2;
mod records;
mod sic;

use crate::asm::{Assembler, Options, Passes};
use crate::isa::Endian;
use crate::link::Linker;
use crate::load::{LoadedProgram, Loader};
use crate::source::{Code, Diagnostics, Source};
use crate::view::{LoadStep, LoadTrace, Trace};
pub use machine::booting;
use records::NumberedRecords;

const MOST_RECORDS: usize = 200_000;
/// The page of a longer source ends with its assembly.
const MOST_RECORDS_AFTER_SOURCE: usize = 5_000;

/// Collects the steps.
struct Narrator<'a> {
    linker: &'a Linker,
    records: NumberedRecords,
    /// One absolute section with nothing to link needs only the absolute loader.
    is_absolute: bool,
    steps: Vec<LoadStep>,
}

impl Narrator<'_> {
    /// The step for a record. It is the latest step, if that is for the same record.
    fn step(&mut self, stage: &str, record: Option<usize>) -> &mut LoadStep {
        let is_same = |last: &LoadStep| last.stage == stage && last.record == record;
        if record.is_none() || !self.steps.last().is_some_and(is_same) {
            self.steps.push(LoadStep {
                stage: stage.into(),
                record,
                ..LoadStep::default()
            });
        }
        let last = self.steps.len() - 1;
        &mut self.steps[last]
    }

    fn address(&self, address: impl Into<i64>) -> String {
        self.linker.target().address(address)
    }

    fn title(&self, owner: usize) -> String {
        self.linker.placed()[owner].module.title()
    }
}

/// Loads files with the linker's events kept. A source goes through its one-pass records, as it
/// would otherwise have no records to show.
pub fn load_as_records(loader: &Loader, files: &[Source]) -> Result<LoadedProgram, Diagnostics> {
    let preloads = loader.as_records(loader.preloads, Passes::One)?;
    let observed = Loader {
        is_observed: true,
        preloads: &preloads,
        ..*loader
    };
    observed.load(&loader.as_records(files, Passes::One)?)
}

/// `arguments` are those of a MIPS program.
pub fn loading(
    loader: &Loader,
    files: &[Source],
    arguments: &[String],
) -> Result<LoadTrace, Diagnostics> {
    let program = load_as_records(loader, files)?;
    let linker = &program.linker;
    let is_absolute = matches!(linker.placed(), [only] if only.module.is_absolute()
        && only.module.modifications.is_empty()
        && only.module.definitions.is_empty());
    let mut narrator = Narrator {
        linker,
        records: NumberedRecords::of(linker),
        is_absolute,
        steps: Vec::new(),
    };
    if narrator.records.texts.len() > MOST_RECORDS {
        let message = format!("there are more than {MOST_RECORDS} records to trace");
        return Err(Code::Limit.says(message, "`load` shows the result").into());
    }
    if !is_absolute {
        narrator.pass_1();
    }
    narrator.pass_2(program.entry);
    if program.target.architecture().has_segments {
        narrator.start(&program, loader, arguments);
    }
    let mut trace = empty_trace(files, &program);
    (trace.records, trace.steps) = (narrator.records.texts, narrator.steps);
    Ok(trace)
}

fn empty_trace(files: &[Source], program: &LoadedProgram) -> LoadTrace {
    LoadTrace {
        source: Vec::from_iter(files.iter().map(Source::name)).join(", "),
        machine: program.target.to_string(),
        little_endian: program.target.endian == Endian::Little,
        address_digits: program.target.architecture().address_digits,
        records: Vec::new(),
        steps: Vec::new(),
    }
}

/// Lets the page of a source go on into loading its records, if they need no other file.
pub fn with_loading(mut trace: Trace, assembler: Assembler, at: Option<u32>) -> Trace {
    if (1..=MOST_RECORDS_AFTER_SOURCE).contains(&trace.records.len()) {
        let options = Options {
            machine: Some(assembler.target.machine),
            ..*assembler.options
        };
        let loader = Loader {
            at,
            ..Loader::new(&options, assembler.finder)
        };
        let file = Source::unlimited(assembler.source.name(), trace.records.join("\n"));
        trace.loading = loading(&loader, &[file], &[]).ok();
    }
    trace
}
