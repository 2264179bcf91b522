//! The kinds of field that hold an address. The linker needs to know nothing else about a machine's
//! instructions.

use super::sign_extend;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Field {
    /// The book's field: this many half-bytes, ending on a byte boundary. Four half-bytes are
    /// a SIC address, whose top bit is the index bit and takes no part in the sum.
    HalfBytes(u8),
    /// A SIC word whose relocation bit is set.
    MaskedWord,
    /// A whole MIPS word.
    W32,
    /// A jump's word number within the 256 MB region of the next instruction.
    J26,
    /// The upper half, for `ori`.
    Hi16,
    /// The upper half, adjusted for a lower half that will be sign-extended.
    Ha16,
    Lo16,
    /// A branch's distance in words from the next instruction.
    Pc16,
}

/// How the constant that a field holds before relocation may be read.
#[derive(Clone, Copy, PartialEq)]
pub enum HeldConstant {
    Unsigned,
    MayBeNegative,
}

impl Field {
    pub fn size(self) -> usize {
        match self {
            Field::HalfBytes(count) => usize::from(count).div_ceil(2),
            Field::MaskedWord => 3,
            _ => 4,
        }
    }

    /// Whether the constant part of the value is in the M record, and not in the field.
    pub fn has_addend(self) -> bool {
        !matches!(self, Field::HalfBytes(_) | Field::MaskedWord)
    }

    pub fn bits(self) -> u32 {
        match self {
            Field::HalfBytes(4) => 15,
            Field::HalfBytes(count) => 4 * u32::from(count),
            Field::MaskedWord => 24,
            Field::W32 => 32,
            Field::J26 => 26,
            Field::Hi16 | Field::Ha16 | Field::Lo16 | Field::Pc16 => 16,
        }
    }

    /// Which part of the sum [`Self::apply`] puts in the field, in words. `None` if it simply adds
    /// the sum.
    pub fn rule(self) -> Option<&'static str> {
        match self {
            Field::HalfBytes(_) | Field::MaskedWord | Field::W32 => None,
            Field::J26 => Some("word number"),
            Field::Hi16 => Some("upper half"),
            Field::Ha16 => Some("adjusted upper half"),
            Field::Lo16 => Some("lower half"),
            Field::Pc16 => Some("distance in words"),
        }
    }

    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    /// Returns `word` with `value` in this field. The bits of `value` that do not fit are dropped.
    pub fn insert(self, word: u32, value: i64) -> u32 {
        word & !self.mask() | value as u32 & self.mask()
    }

    /// The word at `address` once the sum of its modifications is applied, if the result fits.
    ///
    /// A record does not say whether a field holds a large constant or a negative one. For example,
    /// FFFF6 may mean -10. The constant is read as negative only if the large reading overflows,
    /// and only in a whole word or if the caller allows it.
    pub fn apply(self, word: u32, sum: i64, address: u32, constant: HeldConstant) -> Option<u32> {
        let held = word & self.mask();
        let next = i64::from(address) + 4;
        // An addend is signed, so an address in the upper half of memory may arrive negative.
        let target = i64::from(sum as u32);
        let value = match self {
            Field::HalfBytes(_) | Field::MaskedWord => {
                let may_be_negative = constant == HeldConstant::MayBeNegative;
                let is_word = self.bits() >= 24;
                let least = if is_word {
                    -(1 << (self.bits() - 1))
                } else {
                    0
                };
                let fitting = least..=i64::from(self.mask());
                let as_unsigned = i64::from(held) + sum;
                let as_signed = i64::from(sign_extend(held, self.bits())) + sum;
                if fitting.contains(&as_unsigned) {
                    as_unsigned
                } else if (may_be_negative || is_word) && fitting.contains(&as_signed) {
                    as_signed
                } else {
                    return None;
                }
            }
            Field::W32 => i64::from(held) + sum,
            Field::J26 if target % 4 != 0 || target >> 28 != next >> 28 => return None,
            Field::J26 => target >> 2,
            Field::Hi16 => sum >> 16,
            Field::Ha16 => (sum + 0x8000) >> 16,
            Field::Lo16 => sum,
            Field::Pc16 if sum % 4 != 0 => return None,
            Field::Pc16 => {
                let words = (target - next) as i32 >> 2;
                i16::try_from(words).ok()?.into()
            }
        };
        Some(self.insert(word, value))
    }
}

#[cfg(test)]
mod tests {
    use super::Field::*;
    use super::HeldConstant::{MayBeNegative, Unsigned};

    #[test]
    fn the_adjusted_half_carries() {
        let halves =
            |sum| [Hi16, Ha16, Lo16].map(|field| field.apply(0, sum, 0, Unsigned).unwrap());
        assert_eq!(halves(0x0040_7FFC), [0x40, 0x40, 0x7FFC]);
        assert_eq!(halves(0x0040_8000), [0x40, 0x41, 0x8000]);
    }

    #[test]
    fn a_sic_address_never_carries_into_the_index_bit() {
        assert_eq!(
            HalfBytes(4).apply(0x8039, 0x1000, 0, Unsigned),
            Some(0x9039)
        );
        assert_eq!(HalfBytes(4).apply(0x0039, 0x7FF0, 0, Unsigned), None);
    }

    #[test]
    fn a_negative_constant_is_read_only_where_allowed() {
        assert_eq!(
            HalfBytes(5).apply(0x1F_FFF6, 0x4000, 0, MayBeNegative),
            Some(0x10_3FF6)
        );
        assert_eq!(HalfBytes(3).apply(0x0805, 0x900, 0, Unsigned), None);
    }

    #[test]
    fn jumps_and_branches_are_range_checked() {
        assert_eq!(
            J26.apply(0x0C00_0000, 0x80_0018, 0x80_000C, Unsigned),
            Some(0x0C20_0006)
        );
        assert_eq!(J26.apply(0, 0x1001_0000, 0x40_0000, Unsigned), None);
        assert_eq!(Pc16.apply(0, 0x2_0000, 0, Unsigned), Some(0x7FFF));
        assert_eq!(Pc16.apply(0, 0x2_0004, 0, Unsigned), None);
    }
}
