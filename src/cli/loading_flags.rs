//! The flags of the commands that load a program.

use std::path::PathBuf;

use super::flags::{Address, Language, pair};
use super::{Failure, files, report};
use crate::load::{LoadedProgram, Loader};
use crate::source::Source;

#[derive(clap::Args)]
#[command(next_help_heading = "Loading")]
pub struct Loading {
    /// Start running at this label or address, instead of the program's entry point
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Load this shared object first, so that its definitions hide those of other shared objects
    #[arg(long, value_name = "FILE")]
    preload: Vec<PathBuf>,
    /// Look for shared objects in this folder, before the folders in LOADGO_PATH
    #[arg(long, short = 'L', value_name = "DIR")]
    search: Vec<PathBuf>,
    /// Make references to NAME go to WRAPPER instead, except in the module that defines WRAPPER
    #[arg(long, value_name = "NAME=WRAPPER", value_parser = pair)]
    wrap: Vec<(String, String)>,
    #[command(flatten)]
    pub address: Address,
    #[command(flatten)]
    pub language: Language,
}

/// What the loader keeps beside the program.
#[derive(Clone, Copy, PartialEq)]
pub enum Byproduct {
    Nothing,
    /// The linker's events, for `--explain`.
    Events,
    /// The variables and the code, for the debugger and `--check`.
    Outline,
}

/// The folders in which shared objects are looked for: those that are given, and LOADGO_PATH's.
pub fn search_path(given: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = given.to_vec();
    if let Some(paths) = std::env::var_os("LOADGO_PATH") {
        folders.extend(std::env::split_paths(&paths));
    }
    folders
}

impl Loading {
    /// Whether a flag asks for something that only the loader does.
    pub fn needs_loader(&self) -> bool {
        self.entry.is_some() || !self.preload.is_empty() || !self.wrap.is_empty()
    }

    /// Loads the files, reports the warnings, and hands the program to `job`.
    pub fn load<T>(
        &self,
        paths: &[PathBuf],
        byproduct: Byproduct,
        job: impl FnOnce(LoadedProgram, Loader) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.load_sources(&files::read_all(paths)?, byproduct, job)
    }

    pub fn load_sources<T>(
        &self,
        sources: &[Source],
        byproduct: Byproduct,
        job: impl FnOnce(LoadedProgram, Loader) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let preloads = files::read_all(&self.preload)?;
        let options = self.language.options();
        let finder = files::finder(&search_path(&self.search));
        let loader = Loader {
            at: self.address.at,
            entry: self.entry.as_deref(),
            preloads: &preloads,
            wraps: &self.wrap,
            is_observed: byproduct == Byproduct::Events,
            makes_outline: byproduct == Byproduct::Outline,
            ..Loader::new(&options, &finder)
        };
        let program = loader.load(sources)?;
        report(&program.diagnostics);
        job(program, loader)
    }
}
