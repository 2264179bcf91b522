//! Coprocessor 1, for floating point. A double is in an even register and the next register, with
//! its low word first.

use std::cmp::Ordering;

use super::MipsCpu;
use super::common::{Decoded, Flow, Registers};
use super::exception::Exception;
use super::memory::Memory;
use crate::isa::mips::{Op, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Precision {
    Single,
    Double,
    Word,
}

impl Precision {
    /// The precision of an instruction's operands.
    #[inline(always)]
    fn of(op: Op, word: u32) -> Precision {
        match (op, Slot::Rs.get(word)) {
            _ if word >> 26 == 0x13 && word & 1 == 1 => Precision::Double,
            _ if word >> 26 == 0x13 => Precision::Single,
            (Op::Lwc1 | Op::Swc1, _) => Precision::Single,
            (Op::Ldc1 | Op::Sdc1, _) | (_, 17) => Precision::Double,
            (_, 20) => Precision::Word,
            _ => Precision::Single,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FloatUnit {
    pub registers: [u32; 32],
    /// The eight condition flags.
    pub flags: u8,
}

impl FloatUnit {
    /// Whether the condition flag that an instruction tests has the value that the instruction asks
    /// for.
    pub(super) fn flag_agrees(&self, word: u32) -> bool {
        let (flag, wanted) = (word >> 18 & 7, word >> 16 & 1);
        u32::from(self.flags) >> flag & 1 == wanted
    }

    #[inline(always)]
    fn bits(&self, register: usize, format: Precision) -> u64 {
        let floats = &self.registers;
        if format == Precision::Double {
            u64::from(floats[register | 1]) << 32 | u64::from(floats[register & !1])
        } else {
            floats[register].into()
        }
    }

    #[inline(always)]
    fn set_bits(&mut self, register: usize, format: Precision, bits: u64) {
        let floats = &mut self.registers;
        if format == Precision::Double {
            floats[register | 1] = (bits >> 32) as u32;
            floats[register & !1] = bits as u32;
        } else {
            floats[register] = bits as u32;
        }
    }

    pub(super) fn single(&self, register: usize) -> f32 {
        f32::from_bits(self.registers[register])
    }

    pub(super) fn double(&self, register: usize) -> f64 {
        f64::from_bits(self.bits(register, Precision::Double))
    }

    pub(super) fn set_single(&mut self, register: usize, value: f32) {
        self.registers[register] = value.to_bits();
    }

    pub(super) fn set_double(&mut self, register: usize, value: f64) {
        self.set_bits(register, Precision::Double, value.to_bits());
    }

    /// Singles are computed as doubles. Rounding the result again gives the right single for
    /// each of these operations, since a double has more than twice the bits.
    #[inline(always)]
    fn value(&self, register: usize, format: Precision) -> f64 {
        match format {
            Precision::Single => self.single(register).into(),
            Precision::Double => self.double(register),
            Precision::Word => (self.registers[register] as i32).into(),
        }
    }

    /// Runs an instruction for the fast loop, as `common::execute` does. Unless the instruction has
    /// an address, its `immediate` is its whole word.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn execute<const BIG_ENDIAN: bool>(
        &mut self,
        op: Op,
        decoded: &Decoded,
        r: &mut Registers,
        memory: &mut Memory,
    ) -> Option<Flow> {
        let word = decoded.immediate;
        let (rt, [_, fs, _]) = (usize::from(decoded.rt) % 32, register_numbers(word));
        let address = r[usize::from(decoded.rs)].wrapping_add(decoded.immediate);
        let single = |bits: u32| if BIG_ENDIAN { bits.swap_bytes() } else { bits };
        let double = |bits: u64| if BIG_ENDIAN { bits.swap_bytes() } else { bits };
        match op {
            Op::Lwc1 => self.registers[rt] = single(u32::from_le_bytes(memory.read(address)?)),
            Op::Swc1 => memory.write(address, single(self.registers[rt]).to_le_bytes())?,
            Op::Ldc1 => {
                let bits = double(u64::from_le_bytes(memory.read(address)?));
                self.set_bits(rt, Precision::Double, bits);
            }
            Op::Sdc1 => memory.write(
                address,
                double(self.bits(rt, Precision::Double)).to_le_bytes(),
            )?,
            Op::Mfc1 => r[usize::from(decoded.to)] = self.registers[fs],
            Op::Mtc1 => self.registers[fs] = r[rt],
            // The flag and its wanted value are in the field `rt`.
            Op::Bc1f | Op::Bc1t if self.flag_agrees(u32::from(decoded.rt) << 16) => {
                return Some(Flow::Jump(decoded.immediate));
            }
            Op::Bc1f | Op::Bc1t => {}
            _ => self.compute(op, word, r[rt]),
        }
        Some(Flow::Next)
    }

    /// Runs an instruction that uses no memory. `rt` is the value of its integer register.
    #[inline(always)]
    fn compute(&mut self, op: Op, word: u32, rt: u32) {
        let [ft, fs, fd] = register_numbers(word);
        let format = Precision::of(op, word);
        let s = self.value(fs, format);
        let t = self.value(ft, format);
        let (result, format) = match op {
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
                return;
            }
            Op::FCompare => {
                // The low three bits of the condition ask for unordered, equal and less.
                let outcome = s.partial_cmp(&t).map_or(1, |order| match order {
                    Ordering::Greater => 0,
                    Ordering::Equal => 2,
                    Ordering::Less => 4,
                });
                let flag = word >> 8 & 7;
                self.flags = self.flags & !(1 << flag) | u8::from(word & outcome != 0) << flag;
                return;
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
                self.registers[fd] = if fits { result as i32 } else { i32::MAX } as u32
            }
        }
    }
}

/// The fields `ft`, `fs` and `fd` of an instruction.
#[inline(always)]
fn register_numbers(word: u32) -> [usize; 3] {
    [16, 11, 6].map(|shift| (word >> shift) as usize % 32)
}

impl MipsCpu {
    pub(super) fn execute_float(
        &mut self,
        op: Op,
        word: u32,
        address: u32,
        rt: u32,
    ) -> Result<(), Exception> {
        let [ft, fs, fd] = register_numbers(word);
        let format = Precision::of(op, word);
        let size = if format == Precision::Double { 8 } else { 4 };
        match op {
            Op::Lwc1 | Op::Ldc1 | Op::Lwxc1 | Op::Ldxc1 => {
                let register = if matches!(op, Op::Lwc1 | Op::Ldc1) {
                    ft
                } else {
                    fd
                };
                let bits = self.load(address, size)?;
                self.control.floats.set_bits(register, format, bits);
            }
            Op::Swc1 | Op::Sdc1 => {
                self.store(address, self.control.floats.bits(ft, format), size)?
            }
            Op::Swxc1 | Op::Sdxc1 => {
                self.store(address, self.control.floats.bits(fs, format), size)?
            }
            _ => self.control.floats.compute(op, word, rt),
        }
        Ok(())
    }
}
