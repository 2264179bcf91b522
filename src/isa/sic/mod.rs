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

pub const SIC_MEMORY: u32 = 1 << 15;
pub const XE_MEMORY: u32 = 1 << 20;
pub const WORD_MASK: u32 = 0xFF_FFFF;

/// The registers that format 2 can name, by number.
pub const REGISTERS: [&str; 6] = ["A", "X", "L", "B", "S", "T"];
/// These have numbers too, though format 2 cannot use them.
pub const SPECIAL_REGISTERS: [(&str, u8); 3] = [("F", 6), ("PC", 8), ("SW", 9)];
