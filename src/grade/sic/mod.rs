//! What `check` can tell from a SIC or SIC/XE program's instructions.

use foldhash::HashSet;

use crate::image::Image;
use crate::isa::sic::{Base, MemoryOperand, Mode};
use crate::isa::{Field, Location, Segment};
use crate::object::{Modification, Module};
use crate::view::disasm::sic::find_code;

/// Whether a modification is of five half-bytes where the flags are not those of format 4.
pub fn misses_format_4(modification: &Modification, text: &Image) -> bool {
    let flags = text.get(modification.at.offset);
    modification.field == Field::HalfBytes(5) && flags.is_some_and(|flags| flags & 0x70 != 0x10)
}

/// Instructions whose address field is still the zero that a one-pass assembler first writes.
pub fn placeholders(module: &Module, text: &Image) -> Vec<Location> {
    let modified: HashSet<u32> = module
        .modifications
        .iter()
        .flat_map(|m| [m.at.offset, m.at.offset + 1])
        .collect();
    // Address 0 with an index is how a pointer in X is followed, unless the program is elsewhere.
    let is_zero = |it: MemoryOperand| {
        (it.base, it.field) == (Base::Zero, 0)
            && it.mode != Mode::Immediate
            && (!it.indexed || module.is_absolute())
    };
    let code = find_code(module, text)
        .into_iter()
        .filter(|(address, (instruction, _))| {
            !modified.contains(&(address + 1)) && instruction.reference().is_some_and(is_zero)
        });
    code.map(|(address, _)| Segment::Text.at(address)).collect()
}
