//! MIPS32.
//!
//! | Format | Bits |
//! |---|---|
//! | R | opcode 6, rs 5, rt 5, rd 5, shift 5, function 6 |
//! | I | opcode 6, rs 5, rt 5, immediate 16 |
//! | J | opcode 6, word number 26 |
//!
//! Floating-point instructions are R format, with the precision in rs and ft, fs, fd after it.

mod op;
mod slot;
mod table;

pub use op::Op;
pub use slot::Slot;
pub use table::{Spec, decode, specs};

use super::{Conventions, PerSegment, Segment};

pub const REGISTERS: [&str; 32] = [
    "zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2", "t3", "t4", "t5", "t6",
    "t7", "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp",
    "ra",
];

/// Leaves room above a program for the largest heap and stack.
pub const PROGRAM_END: u32 = 0x6000_0000;
pub const KERNEL_TEXT: u32 = 0x8000_0000;
pub const KERNEL_DATA: u32 = 0x9000_0000;
/// Where an exception sends the machine, if there is code there.
pub const HANDLER: u32 = 0x8000_0180;
/// Where the data of a shared object opened by a running program goes, clear of the heap.
pub const LATE_DATA: u32 = 0x3000_0000;

/// The number of a general register from its name, without the `$`.
pub fn register(name: &str) -> Option<u8> {
    let digit = |byte: u8, below: u8| byte.checked_sub(b'0').filter(|&digit| digit < below);
    let number = |digits: &str| digits.parse().ok().filter(|&number: &u8| number < 32);
    match *name.as_bytes() {
        [b'0'..=b'9', ..] => number(name),
        [kind, index] if index.is_ascii_digit() => match kind.to_ascii_lowercase() {
            b't' => digit(index, 10).map(|n| if n < 8 { 8 + n } else { 16 + n }),
            b's' => digit(index, 9).map(|n| if n < 8 { 16 + n } else { 30 }),
            b'a' => digit(index, 4).map(|n| 4 + n),
            b'v' => digit(index, 2).map(|n| 2 + n),
            b'k' => digit(index, 2).map(|n| 26 + n),
            _ => None,
        },
        _ => [29, 31, 0, 30, 1, 28]
            .into_iter()
            .find(|&n| REGISTERS[usize::from(n)].eq_ignore_ascii_case(name)),
    }
}

/// Where the first module's text and data go. Its bss follows all the data.
pub fn origins(conventions: &Conventions) -> PerSegment<u32> {
    PerSegment([conventions.text_start, conventions.data_start, 0, 0])
}

pub(super) fn capacity(segment: Segment) -> u64 {
    match segment {
        Segment::Text => 16 << 20,
        Segment::Data | Segment::Bss => 128 << 20,
        Segment::Fixed => u32::MAX.into(),
    }
}

/// Data is aligned for a double, the widest thing that a module aligns by itself.
pub(super) fn alignment(segment: Segment) -> u32 {
    if segment == Segment::Text { 4 } else { 8 }
}

/// The instruction at `address` with its target in hex, for a person to read.
pub fn describe(word: u32, address: u32) -> Option<String> {
    let spec = decode(word)?;
    let target = spec
        .target(word, address)
        .map(|target| format!("0x{target:08X}"));
    let (operation, operands) = spec.spell(word, target.as_deref());
    Some(format!("{operation} {operands}").trim_end().to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_register_is_found_by_name_and_number() {
        for (number, name) in (0..).zip(super::REGISTERS) {
            assert_eq!(super::register(name), Some(number));
            assert_eq!(super::register(&number.to_string()), Some(number));
        }
        assert_eq!(["32", "a4", "s9", ""].map(super::register), [None; 4]);
    }
}
