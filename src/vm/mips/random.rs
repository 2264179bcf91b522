//! The generator that `java.util.Random` specifies, so that a seed gives the same numbers as in
//! MARS.

const MULTIPLIER: u64 = 0x5_DEEC_E66D;
const MASK: u64 = (1 << 48) - 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random((seed ^ MULTIPLIER) & MASK)
    }

    pub fn bits(&mut self, count: u32) -> u32 {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(11) & MASK;
        (self.0 >> (48 - count)) as u32
    }

    /// `bound` is from 1 to 2^31 - 1.
    pub fn below(&mut self, bound: u32) -> u32 {
        loop {
            let drawn = self.bits(31);
            if bound.is_power_of_two() {
                return ((u64::from(bound) * u64::from(drawn)) >> 31) as u32;
            }
            // A draw from the last, incomplete multiple of the bound would favour small results.
            if drawn - drawn % bound + (bound - 1) < 1 << 31 {
                return drawn % bound;
            }
        }
    }

    pub fn single(&mut self) -> f32 {
        self.bits(24) as f32 / (1 << 24) as f32
    }

    pub fn double(&mut self) -> f64 {
        (u64::from(self.bits(26)) << 27 | u64::from(self.bits(27))) as f64 / (1_u64 << 53) as f64
    }
}
