//! The SIC and SIC/XE front end. A line goes through these steps:
//!
//! 1. `line` splits it into a label, an operation and the rest.
//! 2. `macros` takes definitions and calls, and gives the lines that they generate.
//! 3. `parser` makes a syntax `tree` of each statement.
//! 4. `statement` and `instruction` tell the engine what the tree defines and emits. `front` keeps
//!    track of the section.
//! 5. `encoding` turns an operand's value into bytes, now or when the value is known.

mod base;
mod comments;
mod constant;
mod doubts;
mod encoding;
mod expand;
mod expression;
mod external;
mod front;
mod instruction;
mod label_above;
mod line;
mod literal;
mod macro_tables;
mod macros;
mod misspelt;
mod operation;
mod parser;
mod statement;
mod style;
mod survey;
mod tree;
mod words;

pub use survey::{is_typical, needs_xe, only_starts_high};

use super::machine::FrontEnd;

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    assemble: |assembler, job| front::assemble(assembler.source, assembler.options, job),
    expand: |assembler| expand::expand(assembler.source),
    macro_tables: Some(macro_tables::macro_tables),
    lexicon: words::LEXICON,
};
