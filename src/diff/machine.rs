//! What the stages need to know about each machine's instructions.

use std::collections::BTreeMap;

use super::counter::SizeRule;
use super::explain::{Hypothesis, WrongItem};
use super::items::Item;
use super::mips::MipsRules;
use super::sic::SicRules;
use crate::image::Image;
use crate::isa::{Location, Machine, Target};
use crate::object::{Modification, Module};

pub trait MachineRules {
    /// Finds the instructions in a module that has no source.
    fn outline(&self, module: &Module, text: &Image) -> DecodedText;

    /// Whether an operation is a directive that takes no room.
    fn is_directive(&self, _operation: &str) -> bool {
        false
    }

    /// Whether an operation declares what the base register holds.
    fn sets_base(&self, _operation: &str) -> bool {
        false
    }

    /// The field of `digits` that may hold an address, if they stand for `item`.
    fn address_field(&self, item: &Item, digits: &str, target: Target) -> Option<AddressField>;

    /// The ways in which a correct assembler encodes an item, if the addresses are these.
    fn encodings(&self, item: &Item, addresses: &Addresses, target: Target) -> Vec<String>;

    /// The usual ways to give statements the wrong size.
    fn size_rules(&self) -> &'static [SizeRule] {
        &[]
    }

    /// The mistakes that together turn an instruction's right code into the student's, if known.
    fn explain_instruction(&self, wrong: &WrongItem) -> Option<Vec<Hypothesis>>;

    /// How the right code of an instruction comes about.
    fn arithmetic(&self, code: &str, addresses: &Addresses, target: Target) -> Option<String>;

    /// Whether two codes have the same opcode, whatever their operands are.
    fn is_same_operation(&self, code: &str, other: &str, target: Target) -> bool;

    /// The assembler pads before the item, until its address is a multiple of this.
    fn alignment(&self, _item: &Item) -> u32 {
        1
    }

    /// For `check`: the instructions that seem to have got no fix-up record.
    fn placeholders(&self, _module: &Module, _text: &Image) -> Vec<Location> {
        Vec::new()
    }

    /// For `check`: whether a modification is for a format 4 address, where there is none.
    fn misses_format_4(&self, _modification: &Modification, _text: &Image) -> bool {
        false
    }
}

pub fn rules_of(target: Target) -> &'static dyn MachineRules {
    match target.machine {
        Machine::Sic | Machine::Xe => &SicRules,
        Machine::Mips => &MipsRules,
    }
}

#[derive(Default)]
pub struct DecodedText {
    /// By address: each instruction's size, and what the base register is thought to hold.
    pub instructions: BTreeMap<u32, (u32, Option<u32>)>,
    /// The addresses that they refer to.
    pub targets: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AddressField {
    pub origin: FieldOrigin,
    /// In bytes from the origin.
    pub value: i64,
    /// How many bits of the value the field keeps.
    pub bits: u32,
    /// False for an immediate or a constant, which may be a plain number.
    pub is_address: bool,
}

/// What an address field is added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldOrigin {
    Zero,
    NextInstruction,
    Base,
}

/// The addresses that an item's code is made from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Addresses {
    /// The item's own.
    pub at: i64,
    /// The value of its operand, if that depends on addresses.
    pub operand: Option<i64>,
    pub base: Option<i64>,
}
