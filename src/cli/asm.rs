//! `loadgo asm`: writes an object program, and any listing or tables that are asked for.

use std::path::PathBuf;

use super::flags::Language;
use super::{DONE, Outcome, files, report};
use crate::asm::{Assembler, Options, Passes};
use crate::view::Listing;

/// Assemble a source into an object program, in one pass or in two passes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loadgo asm copy.asm --carets
  loadgo asm copy.asm --two-pass -o copy.obj --listing copy.lst --symbols -")]
pub struct AsmArgs {
    /// The source
    file: PathBuf,
    /// Write the object program to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Use two passes. The default is one pass, which writes a fix-up record for each forward
    /// reference
    #[arg(long)]
    two_pass: bool,
    /// Put ^ between the columns of each record, as the book does
    #[arg(long)]
    carets: bool,
    /// Write a listing, which shows each line with its location and object code
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
    /// Write the symbol table with cross-references, and the literal and block tables
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// Write the intermediate file of pass 1, which shows each line with its location
    #[arg(long, value_name = "FILE")]
    intermediate: Option<PathBuf>,
    #[command(flatten)]
    language: Language,
}

impl AsmArgs {
    pub fn run(self) -> Outcome {
        let source = files::read_source(&self.file)?;
        let options = Options {
            carets: self.carets,
            ..self.language.options()
        };
        let finder = files::finder(&[]);
        let assembler = Assembler::new(&source, &options, &finder);
        let is_listed = self.listing.is_some() || self.symbols.is_some();
        let assembler = if is_listed {
            assembler.observed()
        } else {
            assembler
        };
        let passes = if self.two_pass {
            Passes::Two
        } else {
            Passes::One
        };
        let assembled = assembler.records(passes).accepted()?;
        report(&assembled.diagnostics);
        let listing = Listing::new(&assembled.events, assembler.target);
        self.language.remind_of_dialect(&self.output);
        let texts = [
            self.intermediate.map(|path| {
                let first_pass = assembler.first_pass();
                (
                    path,
                    Listing::new(&first_pass.events, assembler.target).intermediate(),
                )
            }),
            self.listing.map(|path| (path, listing.text())),
            self.symbols
                .map(|path| (path, listing.tables(&assembled.files))),
            Some((self.output, assembled.product.text)),
        ];
        let outputs: Vec<_> = texts
            .iter()
            .flatten()
            .map(|(path, text)| (path.as_path(), text.as_bytes()))
            .collect();
        files::write_all(&outputs)?;
        Ok(DONE)
    }
}
