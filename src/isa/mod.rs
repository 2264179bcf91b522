//! The machines: their instruction tables, and the fields of an instruction that hold addresses.

mod field;
pub mod mips;
mod segment;
pub mod sic;

use std::fmt;
use std::ops::Deref;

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

/// Another tool's conventions, for the points where conventions conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// SicTools: decimal START, word-sized literals, IEEE floats, devices as files.
    SicTools,
    /// MARS, the default for MIPS.
    Mars,
    /// SPIM's number formats, input rules and heap address.
    Spim,
    /// MIPS with data at 00400000 and text at 00800000.
    Mal,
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

impl Named for Dialect {
    const NAMES: &[(&str, Self)] = &[
        ("sictools", Self::SicTools),
        ("spim", Self::Spim),
        ("mars", Self::Mars),
        ("mal", Self::Mal),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endian {
    Big,
    Little,
}

impl Endian {
    /// The number in up to eight bytes.
    pub fn read(self, bytes: &[u8]) -> u64 {
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        match self {
            Endian::Big => bytes.iter().fold(0, append),
            Endian::Little => bytes.iter().rev().fold(0, append),
        }
    }

    /// The low `size` bytes of a number.
    #[inline]
    pub fn bytes(self, number: u64, size: usize) -> Bytes {
        let all = match self {
            Endian::Big => (number << (64 - 8 * size)).to_be_bytes(),
            Endian::Little => number.to_le_bytes(),
        };
        Bytes { all, size }
    }
}

/// The bytes of one instruction or number.
#[derive(Clone, Copy, Debug)]
pub struct Bytes {
    all: [u8; 8],
    size: usize,
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.all[..self.size]
    }
}

impl IntoIterator for Bytes {
    type Item = u8;
    type IntoIter = std::iter::Take<std::array::IntoIter<u8, 8>>;

    fn into_iter(self) -> Self::IntoIter {
        self.all.into_iter().take(self.size)
    }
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
