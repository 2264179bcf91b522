//! Where each operand of an instruction goes in its word.

use super::REGISTERS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Rs,
    Rt,
    Rd,
    /// One register that is stored in both rd and rt, as `clz` requires.
    RdAndRt,
    Fr,
    Fs,
    Ft,
    Fd,
    /// A coprocessor's register, by number.
    Control,
    Signed,
    Unsigned,
    /// `offset($rs)`.
    Memory,
    /// The `($rs)` of `$rt($rs)`.
    Base,
    Branch,
    Jump,
    /// A small unsigned number: its lowest bit and its width.
    Number(u8, u8),
    /// The width of an `ext` field. It is stored as the width minus 1.
    Width,
    /// The width of an `ins` field, stored as its top bit's number.
    TopBit,
}

impl Slot {
    /// The lowest bit and the width. For `Memory`, those of the offset.
    pub fn position(self) -> (u8, u8) {
        match self {
            Slot::Rs | Slot::Fr | Slot::Base => (21, 5),
            Slot::Rt | Slot::Ft => (16, 5),
            Slot::Rd | Slot::RdAndRt | Slot::Fs | Slot::Control | Slot::Width | Slot::TopBit => {
                (11, 5)
            }
            Slot::Fd => (6, 5),
            Slot::Signed | Slot::Unsigned | Slot::Memory | Slot::Branch => (0, 16),
            Slot::Jump => (0, 26),
            Slot::Number(low, width) => (low, width),
        }
    }

    /// `value` moved to this slot's bits.
    pub fn place(self, value: u32) -> u32 {
        let (low, width) = self.position();
        let placed = (value & ((1 << width) - 1)) << low;
        if self == Slot::RdAndRt {
            placed | placed << 5
        } else {
            placed
        }
    }

    pub fn get(self, word: u32) -> u32 {
        let (low, width) = self.position();
        word >> low & ((1 << width) - 1)
    }

    pub fn mask(self) -> u32 {
        let own_bits = self.place(u32::MAX);
        if self == Slot::Memory {
            own_bits | Slot::Rs.mask()
        } else {
            own_bits
        }
    }

    /// The operand as source text. `symbol` stands in for an immediate, offset or target.
    pub(super) fn spell(self, word: u32, symbol: Option<&str>) -> String {
        let value = self.get(word);
        let or_symbol = |number: String| symbol.map_or(number, str::to_owned);
        match self {
            Slot::Rs | Slot::Rt | Slot::Rd | Slot::RdAndRt => {
                format!("${}", REGISTERS[value as usize])
            }
            Slot::Fr | Slot::Fs | Slot::Ft | Slot::Fd => format!("$f{value}"),
            Slot::Base => format!("(${})", REGISTERS[value as usize]),
            Slot::Control => format!("${value}"),
            Slot::Signed | Slot::Branch => or_symbol((value as i16).to_string()),
            Slot::Unsigned => or_symbol(format!("0x{value:X}")),
            Slot::Jump => or_symbol(format!("0x{:X}", value << 2)),
            Slot::Memory => {
                format!(
                    "{}({})",
                    Slot::Signed.spell(word, symbol),
                    Slot::Rs.spell(word, None)
                )
            }
            Slot::Number(..) => value.to_string(),
            Slot::Width => (value + 1).to_string(),
            Slot::TopBit => (i64::from(value) + 1 - i64::from(Slot::Fd.get(word))).to_string(),
        }
    }
}
