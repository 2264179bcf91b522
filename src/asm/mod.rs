//! The assembler: one engine, two sinks, three strategies, and a front end for each machine.
//!
//! A front end parses lines and tells the [`engine`] what to define and emit. The engine keeps the
//! symbol table and the fix-up lists, and writes to a [`sink`].
//!
//! **The invariant.** For every program and legal load address, either all three strategies
//! reject it with the same errors, or all give the same bytes at the same addresses, the same
//! entry point and the same symbols.

mod advice;
mod charset;
mod detect;
mod engine;
mod event;
mod expansion;
mod expr;
mod lookalike;
mod machine;
mod mips;
mod precedence;
mod sic;
mod sink;
mod symbols;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;
mod value;
mod words;
mod written_options;

pub use detect::{
    has_source_ending, is_named_as_source, is_object, is_source, is_statement,
    options_for_larger_machine, target_of,
};
pub use event::{BlockOffset, Event, ItemKind, SignedName, SymbolUse};
pub use machine::lexicon;
pub use sink::LineMap;
pub use syntax::unescaped;
pub use tables::{
    ListedFixup, Snapshot, SymbolEntry, SymbolKind, SymbolStatus, SymbolValue, Tables,
};
pub use words::{Lexicon, LineWord, WordKind};
pub use written_options::WrittenOptions;

use std::sync::Arc;

use crate::image::Image;
use crate::isa::{Conventions, Dialect, Machine, PerSegment, Segment, Target};
use crate::object::{Layout, Module, ObjectFile, Referent, Relocation, Separators, Spelling};
use crate::source::{Code, Diagnostics, Files, Finder, Source};
use crate::vm::Outline;
use engine::{Job, Pass, PassResult};
use machine::front_end;
use sink::{Discard, MemorySink, RecordSink, Sink};

/// The choices that affect how a source is read and its records written.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The machine. By default it is detected from the content.
    pub machine: Option<Machine>,
    /// Another tool's conventions. By default the book's for SIC/XE, and MARS's for MIPS.
    pub dialect: Option<Dialect>,
    /// Big-endian MIPS.
    pub big_endian: bool,
    /// MIPS with branch delay slots.
    pub delay_slots: bool,
    /// How records say which fields to relocate. The default is named if there are external
    /// references or several sections, and otherwise bare.
    pub relocation: Option<Relocation>,
    /// Carets between the columns of SIC records, as the book prints them.
    pub carets: bool,
    /// Makes warnings errors, and rejects what goes beyond the book's language.
    pub strict: bool,
}

impl Options {
    pub(crate) fn spelling(&self, target: Target) -> Spelling {
        Spelling {
            target,
            separators: if self.carets {
                Separators::Carets
            } else {
                Separators::None
            },
            pads_refer_records: self.conventions().pads_refer_records,
        }
    }

    /// The machine that the user chose, directly or by its dialect.
    pub(crate) fn named_machine(&self) -> Option<Machine> {
        self.machine.or(self.conventions().machine)
    }

    pub(crate) fn conventions(&self) -> &'static Conventions {
        Conventions::of(self.dialect)
    }
}

/// How an object program is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passes {
    /// Each forward reference is patched by an extra Text record.
    One,
    /// Addresses are assigned first, so no fix-ups are needed.
    Two,
}

/// One source, ready to be assembled by any strategy.
#[derive(Clone, Copy)]
pub struct Assembler<'a> {
    pub source: &'a Source,
    pub options: &'a Options,
    pub finder: &'a Finder,
    pub target: Target,
    observed: bool,
    makes_outline: bool,
    gives_advice: bool,
    last_line: Option<usize>,
}

/// What an assembly produced, and what happened on the way. A source with errors still has
/// its symbols, their uses and all other events, because an editor needs them most then.
#[derive(Debug)]
pub struct Assembled<T> {
    /// If there are errors, this holds only what could be assembled.
    pub product: T,
    pub diagnostics: Diagnostics,
    /// Empty unless the assembler is [`Assembler::observed`].
    pub events: Vec<Event>,
    pub files: Files,
    pub lines_read: usize,
}

impl<T> Assembled<T> {
    /// The same assembly, with only a part of its product.
    pub fn map<U>(self, part: impl FnOnce(T) -> U) -> Assembled<U> {
        Assembled {
            product: part(self.product),
            diagnostics: self.diagnostics,
            events: self.events,
            files: self.files,
            lines_read: self.lines_read,
        }
    }

    /// This assembly, unless it has errors. Any diagnostics that it still has are warnings.
    pub fn accepted(self) -> Result<Self, Diagnostics> {
        if self.diagnostics.has_errors() {
            Err(self.diagnostics)
        } else {
            Ok(self)
        }
    }
}

/// A program that load-and-go has put in memory.
#[derive(Debug)]
pub struct Resident {
    /// Each section, and how far its segments moved. The modules have no text, because their bytes
    /// are in memory already. They hold only what is left for the linker.
    pub sections: Vec<(Module, PerSegment<u32>)>,
    pub lines: LineMap,
    pub labels: Vec<(Arc<str>, u32)>,
    pub constants: Vec<Arc<str>>,
    /// It is empty unless the assembler is [`Assembler::with_outline`].
    pub outline: Outline,
    /// The state at the line given to [`Assembler::until_line`].
    pub snapshot: Option<Snapshot>,
}

/// An object program.
#[derive(Debug)]
pub struct ObjectProgram {
    pub text: String,
    /// Its sections without their text. Their spans point into the source.
    pub modules: Vec<Module>,
}

impl ObjectProgram {
    /// Reads the records again, as if they came from a file.
    pub fn read_back(&self, name: &str) -> ObjectFile {
        ObjectFile::read(&Source::unlimited(name, self.text.clone()))
    }

    /// The sections as modules for the linker. The linker's errors will point into the source.
    pub fn into_modules(mut self) -> Vec<Module> {
        let file = ObjectFile::read(&Source::unlimited("", self.text));
        for (module, read) in self.modules.iter_mut().zip(file.modules) {
            module.text = read.text;
            for text in &mut module.text {
                text.span = module.span;
            }
        }
        self.modules
    }
}

/// Makes each section's start its entry point, unless END has named one. A loader takes the first
/// entry point, so the sections before that one get none.
fn give_entry_points(modules: &mut [Module]) {
    let named = modules.iter().position(|module| module.entry.is_some());
    for module in &mut modules[named.unwrap_or(0)..] {
        module.entry.get_or_insert(Segment::Text.at(module.start));
    }
}

/// Whether the loader must add a symbol's address to any field of a module.
fn adds_external_symbol(module: &Module) -> bool {
    let mut modifications = module.modifications.iter();
    modifications.any(|modification| matches!(modification.referent, Referent::Symbol(_)))
}

impl<'a> Assembler<'a> {
    pub fn new(source: &'a Source, options: &'a Options, finder: &'a Finder) -> Self {
        Assembler {
            source,
            options,
            finder,
            target: target_of(source, options),
            observed: false,
            makes_outline: false,
            gives_advice: true,
            last_line: None,
        }
    }

    /// Keeps the events, for a listing or a trace.
    pub fn observed(self) -> Self {
        Assembler {
            observed: true,
            ..self
        }
    }

    /// Keeps the variables and the extent of the code, for a debugger or the run-time checks.
    pub fn with_outline(self) -> Self {
        Assembler {
            makes_outline: true,
            ..self
        }
    }

    /// Does not try other dialects after an error. That is too slow to do at each keystroke.
    pub fn without_advice(self) -> Self {
        Assembler {
            gives_advice: false,
            ..self
        }
    }

    /// Stops reading after a line, and keeps the state there.
    pub fn until_line(self, line: usize) -> Self {
        Assembler {
            last_line: Some(line),
            ..self
        }
    }

    /// Load-and-go, the book's Type I: assembles straight into `memory`, at the next free addresses
    /// of `layout`.
    pub fn load_and_go(&self, memory: &mut Image, layout: &mut Layout) -> Assembled<Resident> {
        self.align_start(layout);
        let mut sink = MemorySink::new(memory, layout, self.target);
        let mut outcome = self.read(Pass::Only, &mut sink);
        let (moves, lines, clash) = sink.finish(&outcome.files);
        if let Some(clash) = clash {
            outcome.diagnostics.push(clash);
        }
        if self.options.conventions().enters_first_file {
            give_entry_points(&mut outcome.modules);
        }
        let (mut labels, mut constants) = (Vec::new(), Vec::new());
        let mut sections = Vec::new();
        for (index, module) in outcome.modules.drain(..).enumerate() {
            labels.extend(outcome.tables[index].labels(&moves[index]));
            constants.extend(outcome.tables[index].constants());
            sections.push((module, moves[index]));
        }
        let snapshot = outcome.snapshot.take();
        let resident = Resident {
            sections,
            lines,
            labels,
            constants,
            snapshot,
            outline: std::mem::take(&mut outcome.outline),
        };
        self.conclude(outcome, resident)
    }

    /// A file's first byte must be placed before its `.align` lines are read. So a file that
    /// follows other files, and may have such a line, is read once just for them.
    fn align_start(&self, layout: &mut Layout) {
        if !self.target.architecture().has_segments || layout.suits_any_alignment() {
            return;
        }
        let text = self.source.text().to_ascii_lowercase();
        if text.contains("align") || text.contains(".include") {
            let unobserved = Assembler::new(self.source, self.options, self.finder);
            for module in unobserved.read(Pass::First, &mut Discard).modules {
                layout.align_for(&module);
            }
        }
    }

    /// Writes the object program, in one pass (the book's Type II) or in two.
    pub fn records(&self, passes: Passes) -> Assembled<ObjectProgram> {
        let (pass, lines_read_before) = match passes {
            Passes::One => (Pass::Only, 0),
            Passes::Two => {
                let unobserved = Assembler {
                    observed: false,
                    ..*self
                };
                let first = unobserved.read(Pass::First, &mut Discard);
                (Pass::Second(first.tables), first.lines_read)
            }
        };
        let spelling = self.options.spelling(self.target);
        let uses_masks = self.options.relocation == Some(Relocation::Bits);
        let mut sink = RecordSink::new(spelling, uses_masks);
        let mut outcome = self.read(pass, &mut sink);
        outcome.lines_read += lines_read_before;
        let relocation = self.relocation(&outcome.modules, &mut outcome.diagnostics);
        if self.options.conventions().enters_first_file {
            give_entry_points(&mut outcome.modules);
        }
        let text = sink.finish(&outcome.modules, relocation);
        let modules = std::mem::take(&mut outcome.modules);
        self.conclude(outcome, ObjectProgram { text, modules })
    }

    /// Pass 1 alone, which assigns addresses and encodes nothing. Its events are kept.
    pub fn first_pass(&self) -> Assembled<()> {
        self.conclude(self.observed().read(Pass::First, &mut Discard), ())
    }

    /// The source as the macro processor leaves it.
    pub fn expand(&self) -> Result<String, Diagnostics> {
        (front_end(self.target.machine).expand)(self)
    }

    /// NAMTAB, DEFTAB and ARGTAB. Call this only if [`Self::expand`] finds no error.
    pub fn macro_tables(&self) -> Option<String> {
        Some(front_end(self.target.machine).macro_tables?(self.source))
    }

    /// Reads the source once, from its first line to its last.
    fn read(&self, pass: Pass, sink: &mut dyn Sink) -> PassResult {
        let job = Job {
            target: self.target,
            conventions: self.options.conventions(),
            pass,
            sink,
            observed: self.observed,
            makes_outline: self.makes_outline,
            last_line: self.last_line,
        };
        (front_end(self.target.machine).assemble)(self, job)
    }

    fn relocation(&self, modules: &[Module], diagnostics: &mut Diagnostics) -> Relocation {
        let is_linked =
            modules.len() > 1 || modules.iter().any(|module| !module.references.is_empty());
        let relocation = self.options.relocation.unwrap_or(if is_linked {
            Relocation::Named
        } else {
            Relocation::Bare
        });
        let allows_bits = self.target.architecture().allows_relocation_bits;
        if relocation == Relocation::Bits
            && (!allows_bits || modules.iter().any(adds_external_symbol))
        {
            let message =
                "relocation bits suit only a standard SIC program with no external references";
            diagnostics.push(Code::NoRelocationBits.says(
                message,
                "leave out `--relocation bits` to get Modification records",
            ));
        }
        relocation
    }

    fn conclude<T>(&self, outcome: PassResult, product: T) -> Assembled<T> {
        let PassResult {
            mut diagnostics,
            events,
            files,
            lines_read,
            ..
        } = outcome;
        diagnostics.sort();
        if diagnostics.has_errors() && self.gives_advice {
            diagnostics.advice = self.advice();
        }
        Assembled {
            product,
            diagnostics: diagnostics.strictly(self.options.strict),
            events,
            files,
            lines_read,
        }
    }
}
