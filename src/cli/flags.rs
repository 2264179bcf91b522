//! The flags that several commands share.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{files, remark};
use crate::asm::Options;
use crate::isa::{Dialect, Machine, Named, hex_address};
use crate::object::Relocation;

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
