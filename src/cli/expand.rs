//! `loadgo expand`: shows the output of the macro processor.

use std::path::PathBuf;

use super::flags::Language;
use super::{DONE, Failure, Outcome, files};
use crate::asm::{Assembler, Passes};
use crate::image::Image;
use crate::isa::PerSegment;
use crate::object::Module;
use crate::source::Source;

/// Show a source with its macros expanded
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loadgo expand macros.asm")]
pub struct ExpandArgs {
    /// The source
    file: PathBuf,
    /// Show the macro processor's tables instead: NAMTAB, DEFTAB, and ARGTAB at each call
    #[arg(long)]
    tables: bool,
    /// Write the expanded source to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    language: Language,
}

impl ExpandArgs {
    pub fn run(self) -> Outcome {
        let source = files::read_source(&self.file)?;
        let (options, finder) = (self.language.options(), files::finder(&[]));
        let assembler = Assembler::new(&source, &options, &finder);
        let mut text = assembler.expand()?;
        let (plain, name) = (Source::unlimited(source.name(), &*text), source.name());
        if !self.tables
            && let Some(code) = code_of(assembler)
            && code_of(Assembler::new(&plain, &options, &finder)) != Some(code)
        {
            return Err(Failure::Usage(format!(
                "the expansion of {name} would be another program; give each call of a macro a \
                 line of its own"
            )));
        }
        if self.tables {
            let refusal = || Failure::Usage("--tables is for the macros of SIC and SIC/XE".into());
            text = assembler.macro_tables().ok_or_else(refusal)?;
        }
        files::write_source(&self.output, &text)?;
        Ok(DONE)
    }
}

fn code_of(assembler: Assembler) -> Option<Vec<PerSegment<Image>>> {
    let modules = assembler
        .records(Passes::One)
        .accepted()
        .ok()?
        .product
        .into_modules();
    Some(modules.iter().map(Module::images).collect())
}
