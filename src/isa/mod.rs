//! The machines: their instruction tables, and the fields of an instruction that hold addresses.

mod bytes;
mod dialect;
mod field;
mod machine;
pub mod mips;
mod segment;
pub mod sic;

pub use bytes::{Bytes, Endian};
pub use dialect::{Conventions, Dialect};
pub use field::{Field, HeldConstant};
pub use machine::{Architecture, Machine, Target};
pub use segment::{Location, PerSegment, Segment};

/// An enum whose values have names, for the command line and for rubrics.
pub trait Named: Copy + 'static {
    const NAMES: &'static [(&'static str, Self)];

    fn named(name: &str) -> Option<Self> {
        for &(known, value) in Self::NAMES {
            if known.eq_ignore_ascii_case(name) {
                return Some(value);
            }
        }
        None
    }

    /// All the names, for a message.
    fn all_names() -> String {
        Vec::from_iter(Self::NAMES.iter().map(|(name, _)| *name)).join(", ")
    }

    fn name(self) -> &'static str
    where
        Self: PartialEq,
    {
        for &(name, value) in Self::NAMES {
            if value == self {
                return name;
            }
        }
        ""
    }
}

/// An address as a user gives it in a flag or a setting: in hex, with or without `0x`.
pub fn hex_address(text: &str) -> Option<u32> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    u32::from_str_radix(digits.unwrap_or(text), 16).ok()
}

/// The low `bits` of `value`, read as two's complement.
pub const fn sign_extend(value: u32, bits: u32) -> i32 {
    (value << (32 - bits)) as i32 >> (32 - bits)
}
