//! The 48-bit float: sign, 11-bit exponent in excess 1024, and a 36-bit fraction with no hidden bit.
//!
//! Arithmetic is done on integers, because the exponent's range is not a double's and because
//! results are truncated rather than rounded.

use std::cmp::Ordering;

const FRACTION_BITS: u32 = 36;
const EXCESS: i32 = 1024;
/// Room below the fraction, so that only the final truncation loses anything.
const GUARD_BITS: i32 = 80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FloatFormat {
    #[default]
    Book,
    /// The top 48 bits of an IEEE double, as SicTools has it.
    Ieee,
}

/// `mantissa` × 2^`power`.
#[derive(Clone, Copy)]
struct Exact {
    mantissa: i128,
    power: i32,
}

impl Exact {
    fn is_zero(self) -> bool {
        self.mantissa == 0
    }

    /// The same value, truncated to a mantissa of exactly `bits` bits.
    fn normalised(self, bits: u32) -> Exact {
        let magnitude = self.mantissa.unsigned_abs();
        let excess = (128 - magnitude.leading_zeros()) as i32 - bits as i32;
        let magnitude = if excess >= 0 {
            magnitude >> excess
        } else {
            magnitude << -excess
        };
        Exact {
            mantissa: magnitude as i128 * self.mantissa.signum(),
            power: self.power + excess,
        }
    }

    fn plus(self, other: Exact) -> Exact {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other } else { self };
        }
        let (a, b) = (self.normalised(40), other.normalised(40));
        let (large, small) = if a.power >= b.power { (a, b) } else { (b, a) };
        // A term further down than the guard bits matters only by its sign, which this keeps.
        let gap = (large.power - small.power).min(GUARD_BITS);
        Exact {
            mantissa: (large.mantissa << gap) + small.mantissa,
            power: large.power - gap,
        }
    }

    fn negated(self) -> Exact {
        Exact {
            mantissa: -self.mantissa,
            ..self
        }
    }
}

impl FloatFormat {
    fn unpack(self, bits: u64) -> Exact {
        let exponent = (bits >> FRACTION_BITS & 0x7FF) as i32;
        let fraction = i128::from(bits & ((1 << FRACTION_BITS) - 1));
        let (magnitude, exponent) = match self {
            FloatFormat::Book => (fraction, exponent - EXCESS),
            FloatFormat::Ieee if exponent == 0 => (0, 0),
            FloatFormat::Ieee => (fraction | 1 << FRACTION_BITS, exponent - (EXCESS - 1)),
        };
        let mantissa = if bits >> 47 & 1 == 1 {
            -magnitude
        } else {
            magnitude
        };
        Exact {
            mantissa,
            power: exponent - FRACTION_BITS as i32,
        }
    }

    /// Normalises and truncates. Underflow gives zero, and overflow gives nothing.
    fn pack(self, value: Exact) -> Option<u64> {
        let hidden = i32::from(self == FloatFormat::Ieee);
        let Exact { mantissa, power } = value.normalised(FRACTION_BITS + hidden as u32);
        let exponent = power + FRACTION_BITS as i32 + EXCESS - hidden;
        if value.is_zero() || exponent < hidden {
            return Some(0);
        }
        let fraction = mantissa.unsigned_abs() as u64 & ((1 << FRACTION_BITS) - 1);
        let bits = u64::from(mantissa < 0) << 47 | (exponent as u64) << FRACTION_BITS | fraction;
        (exponent <= 0x7FF - hidden).then_some(bits)
    }

    pub fn encode(self, value: f64) -> Option<u64> {
        let bits = value.is_finite().then_some(value.to_bits())?;
        let exponent = (bits >> 52 & 0x7FF) as i32;
        let magnitude = i128::from(bits & ((1 << 52) - 1)) | i128::from(exponent != 0) << 52;
        let mantissa = if value < 0.0 { -magnitude } else { magnitude };
        self.pack(Exact {
            mantissa,
            power: exponent.max(1) - 1075,
        })
    }

    /// For a person to read.
    pub fn approximate(self, bits: u64) -> f64 {
        let Exact { mantissa, power } = self.unpack(bits);
        mantissa as f64 * 2_f64.powi(power)
    }

    pub fn float(self, integer: i32) -> u64 {
        self.pack(Exact {
            mantissa: integer.into(),
            power: 0,
        })
        .unwrap_or_default()
    }

    /// The low bits of the value truncated toward zero.
    pub fn fix(self, bits: u64) -> i32 {
        let Exact { mantissa, power } = self.unpack(bits);
        let scale = 1 << power.unsigned_abs().min(64);
        (if power >= 0 {
            mantissa * scale
        } else {
            mantissa / scale
        }) as i32
    }

    pub fn normalise(self, bits: u64) -> u64 {
        self.pack(self.unpack(bits)).unwrap_or(bits)
    }

    pub fn add(self, a: u64, b: u64) -> Option<u64> {
        self.pack(self.unpack(a).plus(self.unpack(b)))
    }

    pub fn subtract(self, a: u64, b: u64) -> Option<u64> {
        self.pack(self.unpack(a).plus(self.unpack(b).negated()))
    }

    pub fn multiply(self, a: u64, b: u64) -> Option<u64> {
        let (a, b) = (self.unpack(a), self.unpack(b));
        self.pack(Exact {
            mantissa: a.mantissa * b.mantissa,
            power: a.power + b.power,
        })
    }

    pub fn divide(self, a: u64, b: u64) -> Option<u64> {
        let (a, b) = (self.unpack(a), self.unpack(b));
        let mantissa = (a.mantissa << GUARD_BITS).checked_div(b.mantissa)?;
        self.pack(Exact {
            mantissa,
            power: a.power - b.power - GUARD_BITS,
        })
    }

    pub fn compare(self, a: u64, b: u64) -> Ordering {
        self.unpack(a)
            .plus(self.unpack(b).negated())
            .mantissa
            .cmp(&0)
    }

    pub fn is_zero(self, bits: u64) -> bool {
        self.unpack(bits).is_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::FloatFormat::{Book, Ieee};

    #[test]
    fn constants_in_both_formats() {
        let table = [
            (1.0, 0x4018_0000_0000, 0x3FF0_0000_0000),
            (-1.0, 0xC018_0000_0000, 0xBFF0_0000_0000),
            (0.5, 0x4008_0000_0000, 0x3FE0_0000_0000),
            (0.1, 0x3FDC_CCCC_CCCC, 0x3FB9_9999_9999),
            (0.0, 0, 0),
        ];
        for (value, book, ieee) in table {
            assert_eq!(
                (Book.encode(value), Ieee.encode(value)),
                (Some(book), Some(ieee))
            );
        }
    }

    #[test]
    fn results_are_truncated_toward_zero() {
        let (one, tiny) = (Book.float(1), Book.encode(1e-200).unwrap());
        assert_eq!(Book.add(one, tiny), Some(one));
        assert_eq!(Book.subtract(one, tiny), Some(0x400F_FFFF_FFFF));
        assert_eq!(Book.multiply(tiny, tiny), Some(0));
        assert_eq!(Book.divide(Book.encode(1e200).unwrap(), tiny), None);
        assert_eq!(Book.fix(Book.encode(-2.75).unwrap()), -2);
    }
}
