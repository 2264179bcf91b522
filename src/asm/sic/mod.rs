//! The SIC and SIC/XE front end.
//!
//! Each line is split into fields (`line`), passes through the macro processor (`macros`), and
//! reaches `front`, which parses its operand and hands an `instruction` or a `directive` to the
//! engine. `form` turns a value into bytes.

mod constant;
mod data;
mod directive;
mod encoding;
mod expand;
mod external;
mod front;
mod instruction;
mod line;
mod literal;
mod macros;
mod misspelt;
mod operand;
mod operation;
mod style;
mod survey;

pub use survey::{is_typical, needs_xe};

use super::machine::FrontEnd;

pub(super) static FRONT_END: FrontEnd = FrontEnd {
    assemble: |assembler, job| front::assemble(assembler.source, assembler.options, job),
    expand: |assembler| expand::expand(assembler.source),
};
