//! The views of an assembly: its trace, its listing, its records, the strategies, and linking.

use std::time::Duration;

use serde::Serialize;

use super::project::Project;
use super::{Answered, Refusal};
use crate::analysis::{RecordColumn, explain_records};
use crate::asm::{Assembler, Options, Passes, is_object};
use crate::compare::{Comparison, compare};
use crate::image::Image;
use crate::narrate::{load_as_records, loading, with_loading};
use crate::object::{Layout, ObjectFile};
use crate::view::{Listing, LoadTrace, Trace, dump, explanation_rows, map_rows};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ShownListing {
    listing: String,
    tables: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExplainedProgram {
    title: String,
    text: String,
    /// The columns of each record.
    records: Vec<Vec<RecordColumn>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Strategies {
    comparison: Comparison,
    /// The memory of load-and-go, the records of one pass, and those of two passes.
    products: [String; 3],
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Linking {
    files: Vec<String>,
    map: Vec<Vec<String>>,
    modifications: Vec<[String; 5]>,
    memory: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ShownTrace {
    /// A source is assembled, and then its program is loaded.
    Assembly(Trace),
    /// An object program is only loaded.
    Loading(LoadTrace),
}

impl Project {
    /// Gives `job` an assembler for a file. Its records have carets, as the book's do.
    fn with_assembler<T>(
        &self,
        file: &str,
        job: impl FnOnce(Assembler, Layout) -> Answered<T>,
    ) -> Answered<T> {
        let source = self.source(file)?;
        if is_object(source) {
            let message = format!("{file} holds object records, and this view needs a source");
            return Err(Refusal::saying(
                message,
                "choose a source, or the view Records or Linking",
            ));
        }
        let (options, finder) = (self.with_carets(), self.finder());
        let assembler = Assembler::new(source, &options, &finder);
        let (conventions, at) = (options.conventions(), self.load_address()?);
        job(assembler, Layout::new(assembler.target, conventions, at))
    }

    fn with_carets(&self) -> Options {
        Options {
            carets: true,
            ..self.options
        }
    }

    pub fn trace(&self, file: &str) -> Answered<ShownTrace> {
        let (finder, sources) = (self.finder(), self.program_files(file)?);
        let (loader, arguments) = (self.loader(&finder)?, self.arguments()?);
        if is_object(&sources[0]) {
            return Ok(ShownTrace::Loading(loading(&loader, &sources, &arguments)?));
        }
        self.with_assembler(sources[0].name(), |assembler, layout| {
            let (mut trace, _) = Trace::new(assembler, layout);
            if sources.len() == 1 && arguments.is_empty() {
                trace = with_loading(trace, assembler, loader.at);
            } else {
                trace.loading = loading(&loader, &sources, &arguments).ok();
            }
            Ok(ShownTrace::Assembly(trace))
        })
    }

    pub fn listing(&self, file: &str) -> Answered<ShownListing> {
        self.with_assembler(file, |assembler, _| {
            let assembled = assembler.observed().records(Passes::One).accepted()?;
            let listing = Listing::new(&assembled.events, assembler.target);
            Ok(ShownListing {
                listing: listing.text(),
                tables: listing.tables(&assembled.files),
            })
        })
    }

    /// The object programs of a file, each with its title, its text and its explained columns.
    pub fn records(&self, file: &str) -> Answered<Vec<ExplainedProgram>> {
        let source = self.source(file)?;
        if is_object(source) {
            let object = ObjectFile::read(source);
            let spelling = self.with_carets().spelling(object.target());
            let mut lines = Vec::new();
            for (record, _) in &object.records {
                lines.push(spelling.spell(record));
            }
            let columns = explain_records(&lines.join("\n"), object.target());
            return Ok(vec![ExplainedProgram {
                title: file.into(),
                text: source.text().into(),
                records: columns,
            }]);
        }
        self.with_assembler(file, |assembler, _| {
            let mut programs = Vec::new();
            for (title, passes) in [("One pass", Passes::One), ("Two passes", Passes::Two)] {
                let with_carets = assembler.records(passes).accepted()?.product.text;
                let finder = self.finder();
                let plain = Assembler::new(source, &self.options, &finder).records(passes);
                programs.push(ExplainedProgram {
                    title: title.into(),
                    text: plain.product.text,
                    records: explain_records(&with_carets, assembler.target),
                });
            }
            Ok(programs)
        })
    }

    pub fn strategies(&self, file: &str) -> Answered<Strategies> {
        self.with_assembler(file, |assembler, mut layout| {
            // Carets would count as bytes that are written.
            let finder = self.finder();
            let loader = self.loader(&finder)?;
            // A browser's clock is too coarse to time one assembly.
            let comparison = compare(assembler.source, loader, None, |_| Duration::ZERO)?;
            let mut memory = Image::default();
            assembler.load_and_go(&mut memory, &mut layout);
            let [one, two] =
                [Passes::One, Passes::Two].map(|passes| assembler.records(passes).product.text);
            Ok(Strategies {
                comparison,
                products: [dump(&memory, &[], assembler.target), one, two],
            })
        })
    }

    /// Each source is turned into records first. Load-and-go would relocate its fields unseen.
    pub fn linking(&self, file: &str) -> Answered<Linking> {
        let finder = self.finder();
        let sources = self.program_files(file)?;
        let loader = self.loader(&finder)?;
        // Loading the sources themselves gives errors that point at their lines.
        loader.load(&sources)?;
        let program = load_as_records(&loader, &sources)?;
        let linker = &program.linker;
        let landmarks = program.landmarks(self.options.conventions());
        Ok(Linking {
            files: sources.iter().map(|it| it.name().to_owned()).collect(),
            map: map_rows(linker, |_| true, &landmarks),
            modifications: explanation_rows(linker),
            memory: dump(&program.memory, &[], linker.target()),
        })
    }
}
