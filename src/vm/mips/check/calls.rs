//! Checks the calling convention: what a subroutine must keep, and what its caller may not rely on.

use super::{MipsChecker, name_of};
use crate::vm::check::{MAX_CALL_DEPTH, MAX_CALLS_SKIPPED, MistakeKind};
use crate::vm::mips::common::Registers;
use crate::vm::mips::{EXIT, MipsCpu, RA, SP};

/// Sets of registers have a bit for each. These are $s0 to $s7, and $fp.
const SAVED: u32 = 0x40FF_0000;
/// $a0 to $a3, and $t0 to $t9.
const TEMPORARY: u32 = 0x0300_FFF0;

/// What the subroutine that is running has done to the registers.
#[derive(Clone, Copy, Default)]
pub struct RegisterHistory {
    /// Written by it, or by a subroutine that it has called.
    written: u32,
    /// The value in the register is one that it has written itself.
    own: u32,
    /// Read before they were written, so they are its arguments.
    inputs: u32,
    /// Not read since they were last written.
    unread: u32,
    /// A subroutine has destroyed its own value.
    pub destroyed: u32,
}

impl RegisterHistory {
    #[inline(always)]
    pub fn note(&mut self, reads: u32, writes: u32) {
        self.inputs |= reads & !self.written;
        self.unread = self.unread & !reads | writes;
        self.written |= writes;
        self.own |= writes;
        self.destroyed &= !writes;
    }
}

/// A call that has not returned yet.
pub struct OpenCall {
    site: u32,
    return_address: u32,
    registers: [u32; 32],
    caller: RegisterHistory,
}

/// An instruction that may enter or leave a subroutine.
#[derive(Clone, Copy)]
pub enum Transfer {
    Call,
    /// A jump to the address in the register `from`.
    Jump {
        from: usize,
        target: u32,
    },
}

/// A transfer that takes effect after its delay slot, which still belongs to the old subroutine.
pub struct DelayedTransfer {
    transfer: Transfer,
    pc: u32,
    /// The instruction count once the delay slot has run.
    due: u64,
}

fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

impl MipsChecker {
    #[inline(always)]
    pub(super) fn follow(&mut self, transfer: Transfer, cpu: &MipsCpu) {
        let (pc, has_delay_slot) = (cpu.control.pc, cpu.call_length() > 4);
        if has_delay_slot {
            let due = cpu.control.steps + 2;
            self.delayed = Some(DelayedTransfer { transfer, pc, due });
        } else {
            self.take(transfer, pc, cpu);
        }
    }

    #[cold]
    pub(super) fn finish_delayed(&mut self, cpu: &MipsCpu) {
        if let Some(delayed) = self.delayed.take_if(|it| it.due <= cpu.control.steps) {
            self.take(delayed.transfer, delayed.pc, cpu);
        }
    }

    fn take(&mut self, transfer: Transfer, pc: u32, cpu: &MipsCpu) {
        match transfer {
            Transfer::Call => self.enter(pc, pc + cpu.call_length(), &cpu.registers),
            Transfer::Jump { from, target } => self.jump(pc, from, target, &cpu.registers),
        }
    }

    fn enter(&mut self, site: u32, return_address: u32, registers: &Registers) {
        if self.calls.len() == MAX_CALL_DEPTH {
            self.calls.drain(..MAX_CALL_DEPTH / 2);
        }
        self.calls.push(OpenCall {
            site,
            return_address,
            registers: std::array::from_fn(|number| registers[number]),
            caller: self.history,
        });
        self.history = RegisterHistory {
            destroyed: self.history.destroyed,
            ..RegisterHistory::default()
        };
    }

    fn jump(&mut self, pc: u32, from: usize, target: u32, registers: &Registers) {
        let mut recent = self.calls.iter().rev().take(MAX_CALLS_SKIPPED);
        match recent.position(|call| call.return_address == target) {
            Some(0) => self.leave(pc, registers),
            // The calls in between were used as jumps, so nothing is known of what must be kept.
            Some(skipped) => {
                self.calls.truncate(self.calls.len() - skipped - 1);
                self.history = RegisterHistory::default();
            }
            None if from == RA && target != EXIT && !self.is_ra_computed => {
                let expected = self.calls.last().map(|call| call.return_address);
                let kind = MistakeKind::ReturnAddressLost {
                    register: name_of(RA),
                    expected,
                };
                self.findings.report(kind, self.writer_of(RA), pc);
                // What follows is chaos, and warnings about it would only hide this one.
                self.history = RegisterHistory::default();
            }
            None => {}
        }
    }

    fn leave(&mut self, pc: u32, registers: &Registers) {
        let Some(call) = self.calls.last() else {
            return;
        };
        let (callee, caller, site) = (self.history, call.caller, call.site);
        let differs = |number: &usize| registers[*number] != call.registers[*number];
        let candidates = callee.written & (caller.own & (SAVED | TEMPORARY) | 1 << SP);
        let changed = members(candidates)
            .filter(differs)
            .fold(0, |set, number| set | 1 << number);
        let distance = registers[SP].wrapping_sub(call.registers[SP]) as i32;
        self.calls.pop();
        if distance != 0 {
            self.findings.report(
                MistakeKind::StackPointerChanged(distance),
                self.writer_of(SP),
                pc,
            );
        }
        for number in members(changed & SAVED) {
            self.findings.report(
                MistakeKind::SavedRegisterChanged(name_of(number)),
                self.writer_of(number),
                pc,
            );
        }
        // A temporary may be meant to bring a result back. It is not, if the caller's value was
        // never used, or if the subroutine used its own value as a working register.
        let destroyed = changed & TEMPORARY & !callee.inputs & (caller.unread | !callee.unread);
        for number in members(destroyed) {
            self.destroying_calls[number] = site;
        }
        let kept = !callee.written | candidates & !changed;
        self.history = RegisterHistory {
            written: caller.written | callee.written,
            own: caller.own & kept,
            inputs: caller.inputs | callee.inputs & !caller.written,
            unread: caller.unread & kept & !callee.inputs | callee.unread & !kept,
            destroyed: caller.destroyed & !callee.written | destroyed,
        };
    }

    #[cold]
    pub(super) fn report_destroyed(&mut self, registers: u32, pc: u32) {
        self.history.destroyed &= !registers;
        for number in members(registers) {
            let kind = MistakeKind::TemporaryChanged {
                register: name_of(number),
                call: self.destroying_calls[number],
            };
            self.findings.report(kind, self.writer_of(number), pc);
        }
    }
}
