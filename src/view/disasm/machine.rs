//! The disassembler of each machine.

use super::{DisassembledLine, mips, sic};
use crate::isa::{Machine, Target};
use crate::object::Module;

pub(super) fn lines(modules: &[Module], target: Target) -> Vec<DisassembledLine> {
    match target.machine {
        Machine::Sic | Machine::Xe => sic::lines(modules),
        Machine::Mips => modules.iter().flat_map(mips::lines).collect(),
    }
}
