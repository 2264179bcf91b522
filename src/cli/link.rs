//! `loadgo link`: links several files into one object program.

use std::collections::HashMap;
use std::path::PathBuf;

use super::flags::{Language, pair};
use super::loading_flags::search_path;
use super::{DONE, Failure, Outcome, files, guard, report};
use crate::asm::Options;
use crate::link::{Placed, Product, Scope};
use crate::load::{Input, LinkedModule, link};
use crate::view::map;

/// Link several files into one relocatable object program, which has no fix-up records
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loadgo link main.obj io.obj lib.a -o app --map -
  loadgo link --shared greet.obj -o greet.so
  loadgo link main.obj get.obj spy.obj --wrap GET=SPY -o app")]
pub struct LinkArgs {
    /// Any mixture of sources, object programs, libraries and shared objects
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write the object program to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Make a shared object, which is linked to a program when that program is loaded
    #[arg(long, conflicts_with = "partial")]
    shared: bool,
    /// Allow undefined external symbols, so that a later link can resolve them
    #[arg(long)]
    partial: bool,
    /// Make references to NAME go to WRAPPER instead, except in the module that defines WRAPPER
    #[arg(long, value_name = "NAME=WRAPPER", value_parser = pair)]
    wrap: Vec<(String, String)>,
    /// Write a map, which gives the address of each section and external symbol, and says why each
    /// library member was linked
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Put ^ between the columns of each record, as the book does
    #[arg(long)]
    carets: bool,
    #[command(flatten)]
    language: Language,
}

impl LinkArgs {
    pub fn run(self) -> Outcome {
        let sources = files::read_all(&self.files)?;
        let options = Options {
            carets: self.carets,
            ..self.language.options()
        };
        let finder = files::finder(&search_path(&[]));
        if options.relocation.is_some() {
            return Err(Failure::Usage(
                "link chooses the style of relocation itself; --relocation is for asm".into(),
            ));
        }
        let inputs: Vec<Input> = sources
            .iter()
            .map(|source| Input::new(source, &options, &finder))
            .collect();
        if self.partial && self.map.is_none() {
            // A partial link keeps all of an object, so it may replace one.
            for (path, input) in self.files.iter().zip(&inputs) {
                if matches!(input, Input::Object(..)) && !input.is_library() && !input.is_shared() {
                    guard::release(path);
                }
            }
        }
        self.check_shared_names(&inputs)?;
        let product = if self.shared {
            Product::Shared
        } else if self.partial {
            Product::Partial
        } else {
            Product::Executable
        };
        let LinkedModule {
            module,
            linker,
            warnings,
        } = link(inputs, &options, &finder, product, &self.wrap)?;
        report(&warnings);

        let spelling = options.spelling(module.target);
        let records = spelling.module_text(&module);
        let is_own = |placed: &Placed| placed.scope == Scope::Program;
        let map = self.map.map(|path| (path, map(&linker, is_own, &[])));
        self.language.remind_of_dialect(&self.output);
        let texts = [map, Some((self.output, records))];
        let mut outputs = Vec::new();
        for (path, text) in texts.iter().flatten() {
            outputs.push((path.as_path(), text.as_bytes()));
        }
        files::write_all(&outputs)?;
        Ok(DONE)
    }

    /// A program records only the name of a shared object, and the loader looks beside it first.
    fn check_shared_names(&self, inputs: &[Input]) -> Result<(), Failure> {
        let mut by_name = HashMap::new();
        for source in inputs.iter().filter(|it| it.is_shared()).map(Input::source) {
            let name = source.file_name();
            let beside = self.output.with_file_name(name);
            let is_read =
                !files::is_dash(&self.output) && beside != self.output && beside.is_file();
            let first = match is_read {
                true => files::read(&beside)?,
                false => by_name.entry(name).or_insert(source.clone()).clone(),
            };
            if first.text() != source.text() {
                return Err(Failure::Usage(format!(
                    "the program would run with another {name}, {}, and not with {}; rename one \
                     of the two, or write the program to another folder",
                    first.name(),
                    source.name()
                )));
            }
        }
        Ok(())
    }
}
