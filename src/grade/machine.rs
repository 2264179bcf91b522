//! What `check` can tell only about one machine's programs.

use super::sic;
use crate::image::Image;
use crate::isa::{Location, Machine};
use crate::object::{Modification, Module};

/// The instructions that seem to have got no fix-up record.
pub fn placeholders(module: &Module, text: &Image) -> Vec<Location> {
    match module.target.machine {
        Machine::Sic | Machine::Xe => sic::placeholders(module, text),
        // A MIPS placeholder often stays as it is, because its M record carries the address.
        Machine::Mips => Vec::new(),
    }
}

/// Whether a modification is for a format 4 address, but the instruction there has another format.
pub fn misses_format_4(modification: &Modification, text: &Image) -> bool {
    sic::misses_format_4(modification, text)
}
