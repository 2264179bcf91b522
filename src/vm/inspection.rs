//! What a machine tells a debugger about itself. `view` turns it into text.

use std::cmp::Ordering;

#[derive(Clone, Debug)]
pub struct Register {
    pub name: String,
    pub value: RegisterValue,
    /// For a floating-point register, the number that it holds.
    pub float: Option<FloatValue>,
    /// Most programs never use this register, so it is listed only if it is not zero.
    pub is_spare: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterValue {
    /// The bits of a register that is `size` bytes wide.
    Bits { bits: u64, size: u32 },
    /// The condition code: the result of the last comparison.
    Condition(Ordering),
}

#[derive(Clone, Copy, Debug)]
pub enum FloatValue {
    /// The register has only one format.
    Plain(f64),
    /// The register holds a single, or half of a double if it is the first of a pair.
    Either { single: f32, double: Option<f64> },
}

/// How the next instruction finds the address that it uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TargetAddress {
    /// The book's TA: a displacement, plus perhaps a base and the index register.
    Sum {
        base: Option<(&'static str, u32)>,
        displacement: i32,
        index: Option<u32>,
        target: u32,
        usage: TargetUsage,
    },
    /// A load or a store at an offset from the named register.
    Offset {
        register: &'static str,
        base: u32,
        offset: i32,
    },
    /// A branch by a number of words from the next instruction.
    Branch { next: u32, words: i32, target: u32 },
    /// A jump to a word number in the region of the PC.
    Jump { word_number: u32, target: u32 },
    /// A jump to the address in the named register.
    InRegister { register: &'static str, target: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TargetUsage {
    Simple,
    Immediate,
    /// The target holds these bytes, which are the address of the operand.
    Indirect(Vec<u8>),
}

impl Register {
    /// An integer register that is `size` bytes wide.
    pub(super) fn new(name: impl Into<String>, bits: impl Into<u64>, size: u32) -> Register {
        Register {
            name: name.into(),
            value: RegisterValue::Bits {
                bits: bits.into(),
                size,
            },
            float: None,
            is_spare: false,
        }
    }
}

impl RegisterValue {
    pub fn bits(self) -> Option<u64> {
        match self {
            RegisterValue::Bits { bits, .. } => Some(bits),
            RegisterValue::Condition(_) => None,
        }
    }
}
