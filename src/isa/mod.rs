//! The machines: their instruction tables, and the fields of an instruction that hold addresses.

mod bytes;
mod dialect;
mod field;
pub mod mips;
mod segment;
pub mod sic;

use std::fmt;

pub use bytes::{Bytes, Endian};
pub use dialect::{Conventions, Dialect};
pub use field::Field;
pub use segment::{Location, PerSegment, Segment};

/// A computer that programs are assembled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Machine {
    /// The standard SIC: 32 KiB and one instruction format.
    Sic,
    /// SIC/XE: 1 MiB, four formats, floating point and interrupts.
    Xe,
    /// MIPS32.
    Mips,
}

/// The names that the command line and rubrics use.
pub trait Named: Copy + 'static {
    const NAMES: &'static [(&'static str, Self)];

    fn named(name: &str) -> Option<Self> {
        let entry = Self::NAMES
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        entry.map(|&(_, value)| value)
    }

    fn name(self) -> &'static str
    where
        Self: PartialEq,
    {
        Self::NAMES
            .iter()
            .find(|(_, value)| *value == self)
            .map_or("", |(name, _)| name)
    }
}

impl Named for Machine {
    const NAMES: &[(&str, Self)] = &[("sic", Self::Sic), ("xe", Self::Xe), ("mips", Self::Mips)];
}

/// Everything that two pieces of code must agree on to run together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub machine: Machine,
    pub endian: Endian,
    pub delay_slots: bool,
}

impl Target {
    pub const SIC: Target = Target {
        machine: Machine::Sic,
        ..Target::XE
    };
    pub const XE: Target = Target {
        machine: Machine::Xe,
        endian: Endian::Big,
        delay_slots: false,
    };

    pub fn is_mips(self) -> bool {
        self.machine == Machine::Mips
    }

    /// The target that runs code for both, if there is one.
    pub fn shared_with(self, other: Target) -> Option<Target> {
        if self == other {
            return Some(self);
        }
        (!self.is_mips() && !other.is_mips()).then_some(Target::XE)
    }

    /// The largest machine that runs this one's code.
    pub fn widest(self) -> Target {
        if self.is_mips() { self } else { Target::XE }
    }

    /// The most bytes that one segment can hold.
    pub fn capacity(self, segment: Segment) -> u64 {
        match self.machine {
            Machine::Sic => sic::SIC_MEMORY.into(),
            Machine::Xe => sic::XE_MEMORY.into(),
            Machine::Mips => mips::capacity(segment),
        }
    }

    pub fn word_size(self) -> u32 {
        if self.is_mips() { 4 } else { 3 }
    }

    /// The address that no loaded program may pass.
    pub fn memory_end(self) -> u64 {
        if self.is_mips() {
            mips::PROGRAM_END.into()
        } else {
            self.capacity(Segment::Text)
        }
    }

    /// Where common blocks go.
    pub fn common_segment(self) -> Segment {
        if self.is_mips() {
            Segment::Bss
        } else {
            Segment::Text
        }
    }

    /// The labels at which a program starts, in order of preference, whatever its End record says.
    pub fn entry_labels(self) -> &'static [&'static str] {
        if self.is_mips() {
            &["__start", "main"]
        } else {
            &[]
        }
    }

    /// What each module's share of a segment starts on a multiple of.
    pub fn alignment(self, segment: Segment) -> u32 {
        if self.is_mips() {
            mips::alignment(segment)
        } else {
            1
        }
    }

    /// An address with as many digits as this machine's dumps use.
    pub fn address(self, address: impl Into<i64>) -> String {
        let address = address.into();
        if self.is_mips() {
            format!("{:08X}", address as u32)
        } else {
            format!("{:04X}", address as u32 & sic::WORD_MASK)
        }
    }

    /// The instruction that starts `bytes`, as text, and its length.
    pub fn describe(self, bytes: &[u8], address: u32) -> Option<(String, usize)> {
        if self.is_mips() {
            let word = self.endian.read(bytes.get(..4)?) as u32;
            Some((mips::describe(word, address)?, 4))
        } else {
            let instruction = sic::decode(bytes, self.machine == Machine::Xe)?;
            Some((instruction.describe(address), instruction.length as usize))
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match (self.machine, self.endian) {
            (Machine::Sic, _) => "SIC",
            (Machine::Xe, _) => "SIC/XE",
            (Machine::Mips, Endian::Little) => "little-endian MIPS",
            (Machine::Mips, Endian::Big) => "big-endian MIPS",
        })?;
        f.write_str(if self.delay_slots {
            " with delay slots"
        } else {
            ""
        })
    }
}

/// The low `bits` of `value`, read as two's complement.
pub const fn sign_extend(value: u32, bits: u32) -> i32 {
    (value << (32 - bits)) as i32 >> (32 - bits)
}
