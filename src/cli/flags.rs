//! The flags that several commands share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::device_flags::DeviceFlags;
use super::{Failure, files, guard, overwrite, remark, report};
use crate::asm::{Options, has_source_ending};
use crate::isa::{Dialect, Machine, Named, hex_address};
use crate::load::{LoadedProgram, Loader, Spectator};
use crate::object::Relocation;
use crate::source::Source;

pub fn named<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::NAMES.iter().map(|(name, _)| *name))
        .try_map(|name| T::named(&name).ok_or("unknown name"))
}

pub fn address(text: &str) -> Result<u32, &'static str> {
    hex_address(text).ok_or("an address is up to 8 hex digits")
}

/// `LEFT=RIGHT`.
pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (left, right) = text
        .split_once('=')
        .filter(|(left, right)| !left.is_empty() && !right.is_empty())
        .ok_or("it needs a `=` with something on each side")?;
    Ok((left.to_owned(), right.to_owned()))
}

fn device(text: &str) -> Result<(u8, PathBuf), &'static str> {
    let (number, path) = pair(text)?;
    Ok((
        u8::from_str_radix(&number, 16)
            .map_err(|_| "a device is two hex digits, as in F1=input.txt")?,
        path.into(),
    ))
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Language")]
pub struct Language {
    /// The machine that the program is for [default: detected from the file's contents]
    #[arg(long, value_parser = named::<Machine>(), ignore_case = true)]
    machine: Option<Machine>,
    /// Follow the rules of this assembler where assemblers differ [default: the book's rules for
    /// SIC and SIC/XE; for MIPS, loadgo's own, which add C's escapes to those of `mars`]
    #[arg(long, value_parser = named::<Dialect>(), ignore_case = true)]
    dialect: Option<Dialect>,
    /// How a SIC or SIC/XE object program marks the fields to relocate [default: named if the
    /// source has external references or several control sections, otherwise bare]
    #[arg(long, value_parser = named::<Relocation>(), ignore_case = true)]
    relocation: Option<Relocation>,
    /// For MIPS, store the most significant byte of a word first
    #[arg(long)]
    big_endian: bool,
    /// For MIPS, use delay slots: the instruction after a branch or a jump runs before the target
    #[arg(long)]
    delay_slots: bool,
    /// Treat warnings as errors, and reject extensions to the book's language
    #[arg(long)]
    strict: bool,
}

impl Language {
    /// A dialect also says how a program runs, and records have no place for it.
    pub fn remind_of_dialect(&self, output: &Path) {
        if let Some(dialect) = self.dialect {
            let file = match files::is_dash(output) {
                true => "these records".into(),
                false => output.display().to_string(),
            };
            let name = dialect.name();
            remark(&format!(
                "note: give --dialect {name} again when you run {file}"
            ));
        }
    }

    pub fn options(&self) -> Options {
        let Language {
            machine,
            dialect,
            relocation,
            big_endian,
            delay_slots,
            strict,
        } = *self;
        Options {
            machine,
            dialect,
            relocation,
            big_endian,
            delay_slots,
            strict,
            carets: false,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Loading")]
pub struct Address {
    /// The load address of a relocatable program [default: 0, or 400000 for MIPS]
    #[arg(long, value_name = "HEX", value_parser = address)]
    pub at: Option<u32>,
}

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

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Connect a device to a file, as in F1=in.txt. Any other device reads standard input and
    /// writes standard output, except that device 02 writes standard error
    #[arg(long, value_name = "XX=PATH", value_parser = device)]
    pub device: Vec<(u8, PathBuf)>,
    /// Stop after N instructions
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Warn of mistakes while the program runs, such as using a value that was never set
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub devices: DeviceFlags,
}

impl Running {
    pub fn connect(
        &self,
        program: &mut LoadedProgram,
        spectator: Spectator,
    ) -> Result<(), Failure> {
        for (index, (device, path)) in self.device.iter().enumerate() {
            if self.device[..index]
                .iter()
                .any(|(other, file)| other == device && file != path)
            {
                return Err(Failure::Usage(format!(
                    "device {device:02X} is given two files"
                )));
            }
            self.devices.check_apart_from(path)?;
            // A program may read a source, but a mistyped name must not empty one.
            if has_source_ending(&path.to_string_lossy()) {
                guard::protect(path);
            }
        }
        self.devices.connect(program, spectator)
    }

    /// A debugger can stop or restart a program between its writing and its reading of one file.
    pub fn keep_shared_files(&self) -> Result<(), Failure> {
        let mut seen = HashSet::new();
        for (_, path) in self.device.iter().filter(|(_, path)| path.is_file()) {
            if !seen.insert(guard::identity(path)?) {
                let copy = overwrite::keep_copy(path)?;
                remark(&format!(
                    "note: two devices share a file, so it is kept in {}",
                    copy.display()
                ));
            }
        }
        Ok(())
    }

    pub fn byproduct(&self) -> Byproduct {
        if self.check {
            Byproduct::Outline
        } else {
            Byproduct::Nothing
        }
    }

    pub fn limit(&self) -> u64 {
        self.max_steps.unwrap_or(u64::MAX)
    }
}
