//! `loadgo expand`: shows the output of the macro processor.

use std::path::PathBuf;

use super::flags::Language;
use super::{DONE, Outcome, files};
use crate::asm::Assembler;

/// Show a source with its macros expanded
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loadgo expand macros.asm")]
pub struct ExpandArgs {
    /// The source
    file: PathBuf,
    /// Write the expanded source to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    language: Language,
}

impl ExpandArgs {
    pub fn run(self) -> Outcome {
        let source = files::read_source(&self.file)?;
        let text =
            Assembler::new(&source, &self.language.options(), &files::finder(&[])).expand()?;
        files::write_all(&[(&self.output, text.as_bytes())])?;
        Ok(DONE)
    }
}
