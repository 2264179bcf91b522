//! SIC and SIC/XE.
//!
//! | Format | Bits |
//! |---|---|
//! | SIC | opcode 8, x, address 15 |
//! | 1 | opcode 8 |
//! | 2 | opcode 8, r1 4, r2 4 |
//! | 3 | opcode 6, n, i, x, b, p, e = 0, displacement 12 |
//! | 4 | opcode 6, n, i, x, b, p, e = 1, address 20 |
//!
//! A word is three bytes, big-endian. The PC that a displacement is added to is the address of
//! the next instruction.

mod float;
mod instruction;
mod opcode;

pub use float::FloatFormat;
pub use instruction::{Base, Instruction, MemoryOperand, Mode, Operand, decode};
pub use opcode::{Opcode, Shape};

use super::{Architecture, Endian, Machine, PerSegment, Segment};

pub const SIC_MEMORY: u32 = 1 << 15;
pub const XE_MEMORY: u32 = 1 << 20;
pub const WORD_MASK: u32 = 0xFF_FFFF;

/// The registers that format 2 can name, by number.
pub const REGISTERS: [&str; 6] = ["A", "X", "L", "B", "S", "T"];
/// These have numbers too, though format 2 cannot use them.
pub const SPECIAL_REGISTERS: [(&str, u8); 3] = [("F", 6), ("PC", 8), ("SW", 9)];

pub(super) static STANDARD: Architecture = Architecture {
    title: "SIC",
    capacity: PerSegment([SIC_MEMORY as u64; 4]),
    memory_end: SIC_MEMORY as u64,
    allows_relocation_bits: true,
    describe: |bytes, _, address| describe(bytes, Machine::Sic, address),
    ..XE
};

pub(super) static XE: Architecture = Architecture {
    title: "SIC/XE",
    widest: Machine::Xe,
    fixed_endian: Some(Endian::Big),
    can_have_delay_slots: false,
    has_pseudoinstructions: false,
    has_signed_bytes: false,
    word_size: 3,
    address_digits: 4,
    capacity: PerSegment([XE_MEMORY as u64; 4]),
    alignment: PerSegment([1; 4]),
    memory_end: XE_MEMORY as u64,
    has_segments: false,
    common_segment: Segment::Text,
    late_data: 0,
    module_name_is_symbol: true,
    allows_relocation_bits: false,
    entry_labels: &[],
    is_set_up: |_, _, _| Some(false),
    origins: |_| PerSegment::default(),
    describe: |bytes, _, address| describe(bytes, Machine::Xe, address),
};

fn describe(bytes: &[u8], machine: Machine, address: u32) -> Option<(String, usize)> {
    let instruction = decode(bytes, machine)?;
    Some((instruction.describe(address), instruction.length as usize))
}
