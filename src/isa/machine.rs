//! The machines, and one table of facts about each.
//!
//! Shared code never asks which machine it has. It reads the machine's [`Architecture`].

use std::fmt;

use super::{Conventions, Endian, Named, PerSegment, Segment, mips, sic};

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

impl Named for Machine {
    const NAMES: &[(&str, Self)] = &[("sic", Self::Sic), ("xe", Self::Xe), ("mips", Self::Mips)];
}

/// An instruction as text, and its length in bytes.
pub type Description = (String, usize);

/// Gives the word at an address, if the program has one there.
pub type WordReader<'a> = &'a dyn Fn(u32) -> Option<u32>;

/// What the assembler, the linker and the views need to know about a machine.
pub struct Architecture {
    /// The name in messages.
    pub title: &'static str,
    /// The largest machine that runs this machine's programs.
    pub widest: Machine,
    /// The byte order, unless the user may choose it.
    pub fixed_endian: Option<Endian>,
    pub can_have_delay_slots: bool,
    /// Whether the assembler makes several instructions of some statements.
    pub has_pseudoinstructions: bool,
    /// Whether the usual load of a byte extends its sign.
    pub has_signed_bytes: bool,
    pub word_size: u32,
    /// The fewest hex digits that an address is shown with.
    pub address_digits: usize,
    /// The most bytes that each segment can hold.
    pub capacity: PerSegment<u64>,
    /// Each module's part of a segment starts at a multiple of this.
    pub alignment: PerSegment<u32>,
    /// No loaded program may go past this address.
    pub memory_end: u64,
    /// Whether text, data and bss are placed separately. If not, everything is text.
    pub has_segments: bool,
    /// The segment that holds common blocks.
    pub common_segment: Segment,
    /// Where a shared object's data goes, if a running program opens that shared object.
    pub late_data: u32,
    /// Whether other modules can use a module's name as the address of its first byte.
    pub module_name_is_symbol: bool,
    /// Whether every instruction is one word, so that one bit per word can mark what to relocate.
    pub allows_relocation_bits: bool,
    /// A program starts at the first of these labels that it has, whatever its End record says.
    pub entry_labels: &'static [&'static str],
    /// Whether the code at the first address is set-up code for the `main` at the second.
    /// It is `None` if that cannot be told.
    pub is_set_up: fn(WordReader, u32, u32) -> Option<bool>,
    /// Where the first module's segments go.
    pub origins: fn(&Conventions) -> PerSegment<u32>,
    /// Describes the instruction at the start of some bytes, given their byte order and address.
    pub describe: fn(&[u8], Endian, u32) -> Option<Description>,
}

impl Machine {
    #[inline]
    pub(crate) fn architecture(self) -> &'static Architecture {
        match self {
            Machine::Sic => &sic::STANDARD,
            Machine::Xe => &sic::XE,
            Machine::Mips => &mips::ARCHITECTURE,
        }
    }
}

/// Everything that two pieces of code must agree on to run together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub machine: Machine,
    pub endian: Endian,
    pub delay_slots: bool,
}

/// Records that do not name their machine are in the book's format, and SIC/XE runs all of those.
impl Default for Target {
    fn default() -> Self {
        Target::XE
    }
}

impl Target {
    pub const XE: Target = Target {
        machine: Machine::Xe,
        endian: Endian::Big,
        delay_slots: false,
    };

    #[inline]
    pub fn architecture(self) -> &'static Architecture {
        self.machine.architecture()
    }

    /// This target without the choices that its machine does not offer.
    pub fn as_built(self) -> Target {
        let architecture = self.architecture();
        Target {
            machine: self.machine,
            endian: architecture.fixed_endian.unwrap_or(self.endian),
            delay_slots: self.delay_slots && architecture.can_have_delay_slots,
        }
    }

    /// The target that runs code for both, if there is one.
    pub fn shared_with(self, other: Target) -> Option<Target> {
        if self == other {
            Some(self)
        } else if self.widest() == other.widest() {
            Some(self.widest())
        } else {
            None
        }
    }

    /// The largest machine that runs this target's code.
    pub fn widest(self) -> Target {
        Target {
            machine: self.architecture().widest,
            ..self
        }
    }

    /// Whether `machine` is this target's machine, or a smaller or larger model of it.
    pub fn is_related_to(self, machine: Machine) -> bool {
        machine.architecture().widest == self.architecture().widest
    }

    #[inline]
    pub fn capacity(self, segment: Segment) -> u64 {
        self.architecture().capacity[segment]
    }

    pub fn word_size(self) -> u32 {
        self.architecture().word_size
    }

    pub fn memory_end(self) -> u64 {
        self.architecture().memory_end
    }

    pub fn alignment(self, segment: Segment) -> u32 {
        self.architecture().alignment[segment]
    }

    pub fn origins(self, conventions: &Conventions) -> PerSegment<u32> {
        (self.architecture().origins)(conventions)
    }

    /// An address in hex, with as many digits as this machine's dumps use.
    pub fn address(self, address: impl Into<i64>) -> String {
        let digits = self.architecture().address_digits;
        let word_mask = u32::MAX >> (32 - 8 * self.word_size());
        format!("{:0digits$X}", address.into() as u32 & word_mask)
    }

    /// The instruction at the start of `bytes` as text, or `None` if they are not an instruction.
    pub fn describe(self, bytes: &[u8], address: u32) -> Option<Description> {
        (self.architecture().describe)(bytes, self.endian, address)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let architecture = self.architecture();
        if architecture.fixed_endian.is_none() {
            f.write_str(match self.endian {
                Endian::Big => "big-endian ",
                Endian::Little => "little-endian ",
            })?;
        }
        f.write_str(architecture.title)?;
        if self.delay_slots {
            f.write_str(" with delay slots")?;
        }
        Ok(())
    }
}
