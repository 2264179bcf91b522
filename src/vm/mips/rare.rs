//! The less common integer instructions, and the common ones when they need more care.

use super::common::{Decoded, Flow, HI, LO, set_product, signed_product};
use super::devices::DEVICE_PAGE;
use super::exception::{COUNT, EPC, EXCEPTION_LEVEL, Exception, ExceptionCode, STATUS};
use super::interrupt::INTERRUPTS_ENABLED;
use super::{MipsCpu, RA};
use crate::isa::Endian;
use crate::isa::mips::{Op, Slot};
use crate::vm::{Host, Processor};

/// Whether a branch skips its delay slot when it is not taken.
pub fn is_likely_branch(word: u32) -> bool {
    matches!(word >> 26, 0x14..=0x17)
        || word & 0xFC0E_0000 == 0x0402_0000
        || word & 0xFFE2_0000 == 0x4502_0000
}

fn traps(op: Op, left: u32, right: u32) -> bool {
    match op {
        Op::Teq => left == right,
        Op::Tne => left != right,
        Op::Tge => left as i32 >= right as i32,
        Op::Tgeu => left >= right,
        Op::Tlt => (left as i32) < right as i32,
        _ => left < right,
    }
}

impl MipsCpu {
    pub(super) fn execute_rare(
        &mut self,
        decoded: Decoded,
        host: &mut dyn Host,
    ) -> Result<Flow, Exception> {
        let word = self.word_at(self.control.pc);
        let op = decoded.op;
        let s = self.registers[usize::from(decoded.rs)];
        let t = self.registers[usize::from(decoded.rt)];
        let (position, top) = (Slot::Fd.get(word), Slot::Rd.get(word));
        self.registers[usize::from(decoded.to)] = match op {
            Op::Add | Op::Addi | Op::Sub => return Err(Exception::overflow()),
            Op::Jr => return Err(Exception::return_to_itself()),
            Op::Clz => s.leading_zeros(),
            Op::Clo => s.leading_ones(),
            Op::Seb => t as i8 as u32,
            Op::Seh => t as i16 as u32,
            Op::Wsbh => t.swap_bytes().rotate_left(16),
            Op::Ext => s >> position & u32::MAX >> (31 - top),
            Op::Ins => {
                let mask = u32::MAX >> (31 - top) & u32::MAX << position;
                t & !mask | s << position & mask
            }
            Op::Movf | Op::Movt if self.control.floats.flag_agrees(word) => s,
            // No register here has a select other than 0.
            Op::Mfc0 if word & 7 != 0 => 0,
            Op::Mfc0 | Op::Cfc0 | Op::Cfc1 => self.control_register(op, top as u8),
            Op::Mfhc1 => self.control.floats.registers[top as usize | 1],
            Op::Di | Op::Ei => {
                let old = *self.coprocessor(STATUS);
                *self.coprocessor(STATUS) = old & !INTERRUPTS_ENABLED | u32::from(op == Op::Ei);
                self.look_for_interrupts();
                old
            }
            // Hardware register 2 counts cycles. The others describe caches and threads, and are 0
            // here.
            Op::Rdhwr => {
                if top == 2 {
                    self.control_register(Op::Mfc0, COUNT)
                } else {
                    0
                }
            }
            Op::Mfc1 => self.control.floats.registers[top as usize],
            Op::Lb | Op::Lbu | Op::Lh | Op::Lhu | Op::Lw | Op::Lwl | Op::Lwr | Op::Sc => {
                let address = s.wrapping_add(decoded.immediate);
                if address >= DEVICE_PAGE {
                    self.before_device_load(address, host)?;
                }
                self.load_or_merge(op, address, t)?
            }
            Op::Bltzal | Op::Bgezal if ((s as i32) < 0) == (op == Op::Bltzal) => {
                return Ok(Flow::Call(decoded.immediate));
            }
            Op::Bc1f | Op::Bc1t if self.control.floats.flag_agrees(word) => {
                return Ok(Flow::Jump(decoded.immediate));
            }
            Op::Eret => {
                self.look_for_interrupts();
                *self.coprocessor(STATUS) &= !EXCEPTION_LEVEL;
                return Ok(Flow::Jump(*self.coprocessor(EPC)));
            }
            _ => {
                return self
                    .execute_without_result(decoded, word, s, t, host)
                    .map(|()| Flow::Next);
            }
        };
        Ok(Flow::Next)
    }

    /// Runs the instructions that have no destination register.
    fn execute_without_result(
        &mut self,
        decoded: Decoded,
        word: u32,
        s: u32,
        t: u32,
        host: &mut dyn Host,
    ) -> Result<(), Exception> {
        let op = decoded.op;
        let address = s.wrapping_add(decoded.immediate);
        let number = Slot::Rd.get(word) as u8;
        let accumulator = u64::from(self.registers[HI]) << 32 | u64::from(self.registers[LO]);
        let product = if matches!(op, Op::Madd | Op::Msub) {
            signed_product(s, t)
        } else {
            u64::from(s) * u64::from(t)
        };
        match op {
            Op::Madd | Op::Maddu => {
                set_product(&mut self.registers, accumulator.wrapping_add(product));
            }
            Op::Msub | Op::Msubu => {
                set_product(&mut self.registers, accumulator.wrapping_sub(product));
            }
            Op::Mthi => self.registers[HI] = s,
            Op::Mtlo => self.registers[LO] = s,
            Op::Sb => self.store_or_send(address, t, 1, host)?,
            Op::Sh => self.store_or_send(address, t, 2, host)?,
            Op::Sw => self.store_or_send(address, t, 4, host)?,
            Op::Swl | Op::Swr => {
                let old = self.load(address & !3, 4)? as u32;
                let (left, right) = self.shifts(address);
                let new = if op == Op::Swl {
                    old & !(u32::MAX >> left) | t >> left
                } else {
                    old & !(u32::MAX << right) | t << right
                };
                self.store(address & !3, new.into(), 4)?;
            }
            Op::Teq | Op::Tne | Op::Tge | Op::Tgeu | Op::Tlt | Op::Tltu => {
                let is_immediate = word >> 26 != 0;
                let other = if is_immediate { word as i16 as u32 } else { t };
                if traps(op, s, other) {
                    return Err(Exception::trap());
                }
            }
            Op::Syscall => self.system_call(host)?,
            Op::Break => return Err(Exception::breakpoint()),
            Op::Mtc0 if word & 7 != 0 => {}
            Op::Mthc1 => self.control.floats.registers[usize::from(number | 1)] = t,
            Op::Lwxc1 | Op::Swxc1 | Op::Ldxc1 | Op::Sdxc1 => {
                self.execute_float(op, word, s.wrapping_add(t), t)?
            }
            Op::Mtc0 | Op::Ctc0 | Op::Ctc1 => self.set_control_register(op, number, t),
            Op::Mtc1 => self.control.floats.registers[usize::from(number)] = t,
            Op::Rfe => {
                *self.coprocessor(STATUS) &= !EXCEPTION_LEVEL;
                self.look_for_interrupts();
            }
            // As the architecture says, these set `$ra` even when they do not branch.
            Op::Bltzal | Op::Bgezal => self.registers[RA] = self.control.pc + self.call_length(),
            Op::Movf | Op::Movt | Op::Bc1f | Op::Bc1t | Op::Nothing => {}
            _ => self.execute_float(op, word, address, t)?,
        }
        Ok(())
    }

    fn load_or_merge(&mut self, op: Op, address: u32, old: u32) -> Result<u32, Exception> {
        let (left, right) = self.shifts(address);
        Ok(match op {
            Op::Lb => self.load(address, 1)? as i8 as u32,
            Op::Lbu => self.load(address, 1)? as u32,
            Op::Lh => self.load(address, 2)? as i16 as u32,
            Op::Lhu => self.load(address, 2)? as u32,
            Op::Lwl => old & !(u32::MAX << left) | (self.load(address & !3, 4)? as u32) << left,
            Op::Lwr => old & !(u32::MAX >> right) | self.load(address & !3, 4)? as u32 >> right,
            // With one processor, nothing can come between `ll` and `sc`.
            // SPIM does not report that, and leaves the register alone.
            Op::Sc => self.store(address, old.into(), 4).map(|()| {
                if self.conventions.sc_reports_success {
                    1
                } else {
                    old
                }
            })?,
            _ => self.load(address, 4)? as u32,
        })
    }

    /// How many bits of the word are more significant than the byte at `address`, and how many are
    /// less significant.
    fn shifts(&self, address: u32) -> (u32, u32) {
        let below = 8 * (address % 4);
        if self.target.endian == Endian::Big {
            (below, 24 - below)
        } else {
            (24 - below, below)
        }
    }

    /// Checks an access to memory. `cause` is the exception for a bad address: `Load` or `Store`.
    pub(super) fn check(
        &mut self,
        address: u32,
        size: u32,
        cause: ExceptionCode,
    ) -> Result<(), Exception> {
        // SPIM lets a double lie on any word.
        if !address.is_multiple_of(size.min(4)) {
            return Err(Exception::unaligned(address, size.min(4), cause));
        }
        for address in [address, address.wrapping_add(size - 1)] {
            if !self.memory.is_usable(address, self.control.heap.end) {
                let cause = if self.conventions.has_bus_errors {
                    ExceptionCode::Bus
                } else {
                    cause
                };
                return Err(Exception::unmapped(address, cause));
            }
            self.memory.page(address);
        }
        Ok(())
    }

    fn store_or_send(
        &mut self,
        address: u32,
        value: u32,
        size: u32,
        host: &mut dyn Host,
    ) -> Result<(), Exception> {
        if address < DEVICE_PAGE {
            return self.store(address, value.into(), size);
        }
        self.check(address, size, ExceptionCode::Store)?;
        Ok(self.device_store(address, value, size, host)?)
    }

    pub(super) fn load(&mut self, address: u32, size: u32) -> Result<u64, Exception> {
        self.check(address, size, ExceptionCode::Load)?;
        Ok(self.number_at(address, size))
    }

    pub(super) fn store(&mut self, address: u32, value: u64, size: u32) -> Result<(), Exception> {
        self.check(address, size, ExceptionCode::Store)?;
        self.poke(address, &self.target.endian.bytes(value, size as usize));
        Ok(())
    }
}
