//! The MIPS front end. It accepts the syntax of both MARS and SPIM.
//!
//! A line goes through these steps:
//!
//! 1. `macros` replaces the words that `.eqv` has defined, and stores the bodies of macros.
//! 2. `parser` makes a syntax `tree` of each statement.
//! 3. `statement`, `instruction` and `data` tell the engine what the tree defines and emits.
//!    `pseudo` expands an instruction that the machine does not have.
//! 4. `encoding` turns an operand's value into bytes, now or when the value is known.
//!
//! A pseudo-instruction takes a short form only for a constant that is known at its line, so its
//! size never depends on a later definition.

mod access;
mod data;
mod encoding;
mod front;
mod instruction;
mod macros;
mod mnemonic;
mod operand;
mod parser;
mod pseudo;
mod scratch;
mod section;
mod slots;
mod statement;
mod tree;
mod words;

use super::Assembler;
use super::machine::FrontEnd;
use crate::isa::mips::register;
use crate::source::Diagnostics;

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    assemble: |assembler, job| {
        front::assemble(assembler.source, assembler.options, assembler.finder, job)
    },
    expand,
    macro_tables: None,
    lexicon: words::LEXICON,
};

/// Macros are expanded while the source is assembled, so this runs pass 1 and keeps its lines.
fn expand(assembler: &Assembler) -> Result<String, Diagnostics> {
    Ok(macros::expanded(&assembler.first_pass().accepted()?.events))
}

/// Whether a line has a register, a system call or a section directive.
pub fn is_typical(line: &str) -> bool {
    let end = line.find(['#', '\'', '"']).unwrap_or(line.len());
    let code = line[..end].trim();
    let statement = code.rsplit(':').next().unwrap_or_default();
    let words: Vec<&str> = statement.split_whitespace().take(3).collect();
    let is_labelled = statement.len() < code.len();
    match words[..] {
        ["syscall" | "done" | "nop" | ".text" | ".data" | ".include"]
        | ["jal" | ".globl" | ".word" | ".space", _] => true,
        [".comm" | ".lcomm" | ".extern" | ".eqv", _, ..] => true,
        ["j" | "b", _] => is_labelled,
        [first, ..] if first.starts_with('.') => is_labelled && !code.starts_with('.'),
        _ => code.split('$').skip(1).any(starts_with_register),
    }
}

/// Whether the text after a `$` is a register, and not a SIC label such as `$LOOP`.
fn starts_with_register(text: &str) -> bool {
    let end = text.find(|c: char| !c.is_alphanumeric());
    let name = &text[..end.unwrap_or(text.len())];
    let is_lower_case = name.starts_with(|c: char| c.is_ascii_lowercase());
    let is_short_operand = name.len() <= 2 && text.contains(',');
    (is_lower_case || is_short_operand) && register(name).is_some()
}
