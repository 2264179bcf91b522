//! Coprocessor 0's registers, and the control registers of both coprocessors.

use super::MipsCpu;
use super::exception::{COMPARE, COUNT, STATUS};
use super::interrupt::Interrupt;
use crate::isa::mips::Op;

/// How many instructions the Count register takes to go up by one.
const STEPS_PER_COUNT: u64 = 100;
/// All these registers are in one map. These offsets keep the two sets of control registers apart
/// from the ordinary registers of coprocessor 0.
const CONTROL_0: u8 = 32;
const CONTROL_1: u8 = 64;
/// The two control registers of coprocessor 1 that show the condition flags.
const FCCR: u8 = 25;
const FCSR: u8 = 31;

impl MipsCpu {
    pub(super) fn coprocessor(&mut self, number: u8) -> &mut u32 {
        let at_start = match (number, self.conventions.has_spim_interrupts) {
            (STATUS, false) => 0xFF11,
            (STATUS, true) => 0x3000_FF10,
            _ => 0,
        };
        self.control.coprocessor.entry(number).or_insert(at_start)
    }

    fn ticks(&self) -> u32 {
        (self.control.steps / STEPS_PER_COUNT) as u32
    }

    pub(super) fn control_register(&mut self, op: Op, number: u8) -> u32 {
        let flags = u32::from(self.control.floats.flags);
        match (op, number) {
            (Op::Mfc0, COUNT) => self.ticks().wrapping_add(*self.coprocessor(COUNT)),
            (Op::Mfc0, _) => *self.coprocessor(number),
            (Op::Cfc0, _) => *self.coprocessor(CONTROL_0 + number),
            (_, FCCR) => flags,
            (_, FCSR) => {
                *self.coprocessor(CONTROL_1 + FCSR) & 0x017F_FFFF
                    | (flags & 1) << 23
                    | (flags >> 1) << 25
            }
            _ => *self.coprocessor(CONTROL_1 + number),
        }
    }

    pub(super) fn set_control_register(&mut self, op: Op, number: u8, value: u32) {
        match (op, number) {
            (Op::Mtc0, COUNT) => *self.coprocessor(COUNT) = value.wrapping_sub(self.ticks()),
            (Op::Mtc0, _) => *self.coprocessor(number) = value,
            (Op::Ctc0, _) => *self.coprocessor(CONTROL_0 + number) = value,
            (_, FCCR) => self.control.floats.flags = value as u8,
            (_, FCSR) => {
                self.control.floats.flags = (value >> 23 & 1 | value >> 25 << 1) as u8;
                *self.coprocessor(CONTROL_1 + FCSR) = value;
            }
            _ => *self.coprocessor(CONTROL_1 + number) = value,
        }
        if op == Op::Mtc0 {
            self.after_write_to_coprocessor(number);
        }
    }

    fn after_write_to_coprocessor(&mut self, number: u8) {
        if matches!(number, COUNT | COMPARE) && self.conventions.has_spim_interrupts {
            let ticks_left =
                (*self.coprocessor(COMPARE)).wrapping_sub(self.control_register(Op::Mfc0, COUNT));
            let tick = self.control.steps / STEPS_PER_COUNT + u64::from(ticks_left);
            self.control.compare_due = (ticks_left > 0).then_some(tick * STEPS_PER_COUNT);
            self.withdraw(Interrupt::Compare);
        }
        self.look_for_interrupts();
    }
}
