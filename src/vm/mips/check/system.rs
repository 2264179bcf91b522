//! Checks the arguments and the buffers of system calls.

use super::MipsChecker;
use super::usage::FIRST_FLOAT;
use crate::vm::Processor;
use crate::vm::check::{AccessKind, MistakeKind, Purpose, Tag};
use crate::vm::mips::{A0, A1, A2, MipsCpu, V0};

const F0: usize = FIRST_FLOAT as usize;
const F12: usize = F0 + 12;
/// A longer string is not looked at to its end.
const LONGEST_STRING: u32 = 1 << 16;

/// The registers that a call reads, and those that it writes.
fn registers_of(call: u32) -> (&'static [usize], &'static [usize]) {
    match call {
        1 | 4 | 11 | 16 | 17 | 32 | 34..=36 | 55 => (&[A0], &[]),
        2 | 3 | 57 | 58 => (&[F12], &[]),
        5 | 12 => (&[], &[V0]),
        6 | 7 | 43 | 44 => (&[], &[F0, F0 + 1]),
        8 | 56 | 59 => (&[A0, A1], &[]),
        9 | 13 | 100 | 101 => (&[A0], &[V0]),
        14 | 15 => (&[A0, A1, A2], &[V0]),
        30 => (&[], &[A0, A1]),
        // Any value in $a0 chooses a generator that works.
        41 => (&[], &[A0]),
        42 => (&[A1], &[A0]),
        50 | 51 => (&[A0], &[A0, A1]),
        52 | 53 => (&[A0], &[F0, F0 + 1, A1]),
        54 => (&[A0, A1, A2], &[A1]),
        _ => (&[], &[]),
    }
}

impl MipsChecker {
    pub(super) fn system_call(&mut self, cpu: &MipsCpu) {
        let (pc, call) = (cpu.control.pc, cpu.registers[V0]);
        self.findings
            .require_set(self.tags[V0], Purpose::SystemCall, pc);
        let (arguments, results) = registers_of(call);
        let purpose = match call {
            1..=3 | 11 | 34..=36 => Purpose::Output,
            4 => Purpose::Address,
            _ => Purpose::SystemCall,
        };
        for &number in arguments {
            self.findings.require_set(self.tags[number], purpose, pc);
        }
        match call {
            4 => self.check_string(cpu),
            8 => self.buffer = self.tags[A0],
            14 | 54 => self.buffer = self.tags[A1],
            _ => {}
        }
        let set_of = |numbers: &[usize]| {
            numbers
                .iter()
                .map(|&it| 1_u32.unbounded_shl(it as u32))
                .sum()
        };
        self.use_registers(set_of(arguments), set_of(results), pc);
        for &number in results {
            (self.tags[number], self.writers[number]) = (Tag::PLAIN, pc);
        }
    }

    /// The zero at the end of a string may be padding, so only the characters count.
    fn check_string(&mut self, cpu: &MipsCpu) {
        let (pc, start) = (cpu.control.pc, cpu.registers[A0]);
        let is_character = |offset: &u32| {
            cpu.peek(start.wrapping_add(*offset))
                .is_some_and(|byte| byte != 0)
        };
        let length = (0..LONGEST_STRING).take_while(is_character).count() as u32;
        if length > 0 {
            self.findings.check_bounds(
                self.tags[A0],
                start..start.saturating_add(length),
                AccessKind::Output,
                pc,
            );
        }
    }

    /// A system call has stored these bytes.
    pub fn note_input(&mut self, address: u32, length: u32, pc: u32) {
        let bytes = address..address.saturating_add(length);
        if length > 0 {
            self.findings
                .check_bounds(self.buffer, bytes.clone(), AccessKind::Input, pc);
            self.check_store_into_code(address, pc);
        }
        bytes.for_each(|address| self.memory.set(address, Tag::PLAIN));
    }

    pub fn note_failed_open(&mut self, name: String, pc: u32) {
        self.findings
            .report(MistakeKind::OpenFailed(name), None, pc);
    }
}
