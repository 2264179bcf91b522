//! What the suite has for each machine.

use super::random::Dice;
use super::{Feature, TestProgram, mips, sic};
use crate::isa::Machine;

pub struct MachineSuite {
    pub source_name: &'static str,
    /// The texts of the files in `programs`.
    pub files: &'static [&'static str],
    /// Programs that are made from the machine's table of instructions.
    pub from_tables: fn() -> Vec<TestProgram>,
    /// Adds what every program needs around its statements.
    pub complete: fn(Vec<String>) -> Vec<String>,
    /// Random statements, which use only the features that the function allows.
    pub generate: fn(&mut Dice, &dyn Fn(Feature) -> bool) -> Vec<String>,
}

pub fn suite_of(machine: Machine) -> &'static MachineSuite {
    match machine {
        Machine::Sic => &sic::STANDARD,
        Machine::Xe => &sic::XE,
        Machine::Mips => &mips::SUITE,
    }
}
