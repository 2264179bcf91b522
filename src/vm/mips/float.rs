//! Coprocessor 1, for floating point. A double is in an even register and the next register, with
//! its low word first.

use std::cmp::Ordering;

use super::MipsCpu;
use super::exception::Exception;
use crate::isa::mips::{Op, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Precision {
    Single,
    Double,
    Word,
}

impl MipsCpu {
    /// Whether the condition flag that an instruction tests has the value that the instruction asks
    /// for.
    pub(super) fn flag_agrees(&self, word: u32) -> bool {
        let (flag, wanted) = (word >> 18 & 7, word >> 16 & 1);
        u32::from(self.control.float_flags) >> flag & 1 == wanted
    }

    fn bits(&self, register: usize, format: Precision) -> u64 {
        let floats = &self.control.floats;
        if format == Precision::Double {
            u64::from(floats[register | 1]) << 32 | u64::from(floats[register & !1])
        } else {
            floats[register].into()
        }
    }

    fn set_bits(&mut self, register: usize, format: Precision, bits: u64) {
        let floats = &mut self.control.floats;
        if format == Precision::Double {
            floats[register | 1] = (bits >> 32) as u32;
            floats[register & !1] = bits as u32;
        } else {
            floats[register] = bits as u32;
        }
    }

    pub(super) fn single(&self, register: usize) -> f32 {
        f32::from_bits(self.control.floats[register])
    }

    pub(super) fn double(&self, register: usize) -> f64 {
        f64::from_bits(self.bits(register, Precision::Double))
    }

    pub(super) fn set_single(&mut self, register: usize, value: f32) {
        self.control.floats[register] = value.to_bits();
    }

    pub(super) fn set_double(&mut self, register: usize, value: f64) {
        self.set_bits(register, Precision::Double, value.to_bits());
    }

    /// Singles are computed as doubles. Rounding the result again gives the right single for
    /// each of these operations, since a double has more than twice the bits.
    fn value(&self, register: usize, format: Precision) -> f64 {
        match format {
            Precision::Single => self.single(register).into(),
            Precision::Double => self.double(register),
            Precision::Word => (self.control.floats[register] as i32).into(),
        }
    }

    pub(super) fn execute_float(
        &mut self,
        op: Op,
        word: u32,
        address: u32,
        rt: u32,
    ) -> Result<(), Exception> {
        let [ft, fs, fd] = [Slot::Ft, Slot::Fs, Slot::Fd].map(|slot| slot.get(word) as usize);
        let format = match (op, Slot::Rs.get(word)) {
            _ if word >> 26 == 0x13 && word & 1 == 1 => Precision::Double,
            _ if word >> 26 == 0x13 => Precision::Single,
            (Op::Lwc1 | Op::Swc1, _) => Precision::Single,
            (Op::Ldc1 | Op::Sdc1, _) | (_, 17) => Precision::Double,
            (_, 20) => Precision::Word,
            _ => Precision::Single,
        };
        let s = self.value(fs, format);
        let t = self.value(ft, format);
        let size = if format == Precision::Double { 8 } else { 4 };
        let (result, format) = match op {
            Op::Lwc1 | Op::Ldc1 => {
                return self
                    .load(address, size)
                    .map(|bits| self.set_bits(ft, format, bits));
            }
            Op::Lwxc1 | Op::Ldxc1 => {
                return self
                    .load(address, size)
                    .map(|bits| self.set_bits(fd, format, bits));
            }
            Op::Swxc1 | Op::Sdxc1 => return self.store(address, self.bits(fs, format), size),
            Op::FMadd | Op::FMsub | Op::FNmadd | Op::FNmsub => {
                // The product is rounded before the sum is.
                let product = if format == Precision::Single {
                    f64::from((s * t) as f32)
                } else {
                    s * t
                };
                let r = self.value(Slot::Fr.get(word) as usize, format);
                let sum = if matches!(op, Op::FMadd | Op::FNmadd) {
                    product + r
                } else {
                    product - r
                };
                (
                    if matches!(op, Op::FMadd | Op::FMsub) {
                        sum
                    } else {
                        -sum
                    },
                    format,
                )
            }
            Op::FRecip => (s.recip(), format),
            Op::FRsqrt => (s.sqrt().recip(), format),
            Op::Swc1 | Op::Sdc1 => return self.store(address, self.bits(ft, format), size),
            Op::FMov | Op::FMovf | Op::FMovt | Op::FMovz | Op::FMovn => {
                let is_moved = if matches!(op, Op::FMovf | Op::FMovt) {
                    self.flag_agrees(word)
                } else {
                    op == Op::FMov || (rt == 0) == (op == Op::FMovz)
                };
                self.set_bits(
                    fd,
                    format,
                    self.bits(if is_moved { fs } else { fd }, format),
                );
                return Ok(());
            }
            Op::FCompare => {
                // The low three bits of the condition ask for unordered, equal and less.
                let outcome = s.partial_cmp(&t).map_or(1, |order| match order {
                    Ordering::Greater => 0,
                    Ordering::Equal => 2,
                    Ordering::Less => 4,
                });
                let flag = word >> 8 & 7;
                self.control.float_flags =
                    self.control.float_flags & !(1 << flag) | u8::from(word & outcome != 0) << flag;
                return Ok(());
            }
            Op::FAdd => (s + t, format),
            Op::FSub => (s - t, format),
            Op::FMul => (s * t, format),
            Op::FDiv => (s / t, format),
            Op::FSqrt => (s.sqrt(), format),
            Op::FAbs => (s.abs(), format),
            Op::FNeg => (-s, format),
            Op::CvtS => (s, Precision::Single),
            Op::CvtD => (s, Precision::Double),
            Op::Round => (s.round_ties_even(), Precision::Word),
            Op::Ceil => (s.ceil(), Precision::Word),
            Op::Floor => (s.floor(), Precision::Word),
            // `cvt.w` truncates too, as it does in MARS and SPIM.
            _ => (s.trunc(), Precision::Word),
        };
        // The sign of a NaN depends on the computer that runs loadgo, so one NaN is always used.
        let result = if result.is_nan() { f64::NAN } else { result };
        // As in MARS, if the result does not fit a word, `cvt.w` gives the nearest integer that
        // fits. The other conversions give the largest integer.
        let fits = op == Op::CvtW || (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&result);
        match format {
            Precision::Single => self.set_single(fd, result as f32),
            Precision::Double => self.set_double(fd, result),
            Precision::Word => {
                self.control.floats[fd] = if fits { result as i32 } else { i32::MAX } as u32
            }
        }
        Ok(())
    }
}
