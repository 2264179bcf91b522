//! The fast loop over cached instructions. It leaves anything that could go wrong to `step`.

use super::MipsCpu;
use super::common::{self, Flow};

impl MipsCpu {
    /// Like [`Self::run_cached`], but the checker looks at each instruction first.
    #[inline(never)]
    pub(super) fn run_checked<const BIG_ENDIAN: bool>(&mut self, budget: u64) {
        let Some(mut checker) = self.checker.take() else {
            return;
        };
        for _ in 0..budget {
            let pc = self.control.pc;
            let Some(&Some(decoded)) = self.decoded.get(self.memory.text_index(pc)) else {
                break;
            };
            checker.observe(self, decoded);
            self.control.pc = match common::execute::<BIG_ENDIAN>(
                &decoded,
                &mut self.registers,
                &mut self.memory,
            ) {
                Some(Flow::Next) => pc + 4,
                Some(Flow::Jump(target) | Flow::Call(target))
                    if self.memory.text_index(target) >= self.decoded.len() =>
                {
                    break;
                }
                Some(Flow::Jump(target)) => target,
                Some(Flow::Call(target)) => {
                    self.registers[usize::from(decoded.to)] = pc + 4;
                    target
                }
                None => break,
            };
            self.control.steps += 1;
        }
        self.checker = Some(checker);
    }

    /// Runs cached instructions, at most `budget` of them, until one needs plain stepping.
    #[inline(never)]
    pub(super) fn run_cached<const BIG_ENDIAN: bool>(&mut self, budget: u64) {
        let (code, start) = (&self.decoded[..], self.memory.text_start());
        let (registers, memory) = (&mut self.registers, &mut self.memory);
        let mut index = memory.text_index(self.control.pc);
        // Only jumps check the budget. At most the whole text can run between two jumps, so that
        // many steps are kept in reserve.
        let Some(budget) = budget.checked_sub(code.len() as u64) else {
            return;
        };
        if index >= code.len() {
            return;
        }
        // The steps taken so far are always `offset + index`.
        let mut offset = (index as u64).wrapping_neg();
        while let Some(Some(decoded)) = code.get(index) {
            let (address, is_call) = match common::execute::<BIG_ENDIAN>(decoded, registers, memory)
            {
                Some(Flow::Next) => {
                    index += 1;
                    continue;
                }
                Some(Flow::Jump(address)) => (address, false),
                Some(Flow::Call(address)) => (address, true),
                None => break,
            };
            let target = address.wrapping_sub(start).rotate_right(2) as usize;
            let taken = offset.wrapping_add(index as u64 + 1);
            if target >= code.len() || taken > budget {
                break;
            }
            if is_call {
                registers[usize::from(decoded.to)] = start + 4 * (index as u32 + 1);
            }
            (offset, index) = (taken.wrapping_sub(target as u64), target);
        }
        self.control.steps += offset.wrapping_add(index as u64);
        self.control.pc = start + 4 * index as u32;
    }
}
