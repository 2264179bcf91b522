//! The fast loop over cached instructions. It leaves anything that could go wrong to `step`.

use super::MipsCpu;
use super::common::{self, Decoded, Flow, Registers};
use super::entry::{FastEntry, FastKind, LONGEST_IDIOM, is_float, with_instructions};
use super::float::FloatUnit;
use super::memory::Memory;
use crate::isa::Endian;
use crate::isa::mips::Op;
use crate::vm::cursor::Cursor;

/// A jump that is taken.
struct TakenJump {
    /// The index of the entry that it goes to.
    target: usize,
    /// For a call, the register for its return address.
    link: Option<u8>,
}

impl MipsCpu {
    /// Runs cached instructions, at most `budget` of them, until one needs plain stepping.
    pub(super) fn run_fast(&mut self, budget: u64) {
        match self.target.endian {
            Endian::Big => self.choose_loop::<true>(budget),
            Endian::Little => self.choose_loop::<false>(budget),
        }
    }

    fn choose_loop<const BIG_ENDIAN: bool>(&mut self, budget: u64) {
        match (self.target.delay_slots, &self.checker) {
            (false, None) => self.run_cached::<BIG_ENDIAN, false>(budget),
            (false, Some(_)) => self.run_checked::<BIG_ENDIAN>(budget),
            (true, None) if self.control.delayed.is_none() => {
                self.run_cached::<BIG_ENDIAN, true>(budget)
            }
            (true, _) => {}
        }
    }

    #[inline(never)]
    fn run_cached<const BIG_ENDIAN: bool, const DELAY_SLOTS: bool>(&mut self, budget: u64) {
        let (code, start) = (&self.fast_code.entries[..], self.memory.text_start());
        let length = self.decoded.len();
        let (registers, memory) = (&mut self.registers, &mut self.memory);
        let address_of = |index: usize| start + 4 * index as u32;
        let index = memory.text_index(self.control.pc);
        // Only jumps check the budget. At most the whole text can run between two jumps, so that
        // many steps are kept in reserve.
        let Some(budget) = budget.checked_sub(code.len() as u64) else {
            return;
        };
        if index >= length {
            return;
        }
        let mut at = Cursor::new(index, budget);
        let floats = &mut self.control.floats;
        while let Some(TakenJump { target, link }) =
            run_to_jump::<BIG_ENDIAN, DELAY_SLOTS>(code, &mut at, registers, floats, memory)
        {
            if target >= length || !at.has_budget() {
                break;
            }
            if let Some(link) = link {
                registers[usize::from(link)] = address_of(at.index + 1 + usize::from(DELAY_SLOTS));
            }
            if DELAY_SLOTS {
                at.index += 1;
                let slot = self.decoded.get(at.index).and_then(Option::as_ref);
                let slot = slot.filter(|_| code[at.index].kind != FastKind::Plain);
                let flow = slot.and_then(|slot| {
                    common::execute::<BIG_ENDIAN>(slot.op, slot, registers, memory)
                });
                if !matches!(flow, Some(Flow::Next)) {
                    self.control.delayed = Some(address_of(target));
                    break;
                }
            }
            at.jump(1, target);
        }
        self.control.steps += at.steps();
        self.control.pc = address_of(at.index);
    }

    /// Like [`Self::run_cached`], but the checker looks at each instruction first.
    #[inline(never)]
    fn run_checked<const BIG_ENDIAN: bool>(&mut self, budget: u64) {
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
                decoded.op,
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
}

/// Runs consecutive entries. It stops at a jump that is taken, or at an entry that it cannot run.
#[inline(always)]
fn run_to_jump<const BIG_ENDIAN: bool, const DELAY_SLOTS: bool>(
    code: &[FastEntry],
    at: &mut Cursor,
    registers: &mut Registers,
    floats: &mut FloatUnit,
    memory: &mut Memory,
) -> Option<TakenJump> {
    loop {
        let window = code
            .get(at.index..at.index + LONGEST_IDIOM)?
            .first_chunk()?;
        let jump = run_idiom::<BIG_ENDIAN, DELAY_SLOTS>(window, at, registers, floats, memory)?;
        if jump.is_some() {
            return jump;
        }
    }
}

/// Runs the idiom or the single instruction that `window` begins with, up to a jump that is taken.
/// Returns `None` at an entry that it cannot run.
///
/// A debug build has so many overflow checks that inlining this function would take minutes.
#[cfg_attr(debug_assertions, inline(never))]
#[cfg_attr(not(debug_assertions), inline(always))]
fn run_idiom<const BIG_ENDIAN: bool, const DELAY_SLOTS: bool>(
    window: &[FastEntry; LONGEST_IDIOM],
    at: &mut Cursor,
    registers: &mut Registers,
    floats: &mut FloatUnit,
    memory: &mut Memory,
) -> Option<Option<TakenJump>> {
    let first = at.index;
    macro_rules! run {
        ($($op:ident)+) => {
            loop {
                // An idiom that fills an array may jump back to its own start. Then it repeats
                // here, which is quicker than going through the `match` below again.
                const MAY_REPEAT: bool =
                    matches!([$(Op::$op),+].as_slice(), [Op::Sb | Op::Sw, _, _, ..]);
                let mut entries = window.iter();
                $(let decoded = entries.next()?.decoded(Op::$op);
                match execute::<BIG_ENDIAN>(Op::$op, &decoded, registers, floats, memory)? {
                    None => at.index += 1,
                    Some(TakenJump { target, link: None })
                        if MAY_REPEAT && !DELAY_SLOTS && target == first && at.has_budget() =>
                    {
                        at.jump(1, first);
                        continue;
                    }
                    jump => return Some(jump),
                })+
                return Some(None);
            }
        };
    }
    macro_rules! dispatch {
        ([$($integer:ident)*] [$($float:ident)*] $($idiom:ident: $($part:ident)+;)*) => {
            match window[0].kind {
                FastKind::Plain => None,
                $(FastKind::$integer => run!($integer),)*
                $(FastKind::$float => run!($float),)*
                $(FastKind::$idiom => run!($($part)+),)*
            }
        };
    }
    with_instructions!(dispatch)
}

/// Runs one entry, and gives its jump if it takes one. Returns `None` if it cannot run the entry.
#[cfg_attr(debug_assertions, inline(never))]
#[cfg_attr(not(debug_assertions), inline(always))]
fn execute<const BIG_ENDIAN: bool>(
    op: Op,
    decoded: &Decoded,
    registers: &mut Registers,
    floats: &mut FloatUnit,
    memory: &mut Memory,
) -> Option<Option<TakenJump>> {
    let flow = if is_float(op) {
        floats.execute::<BIG_ENDIAN>(op, decoded, registers, memory)?
    } else {
        common::execute::<BIG_ENDIAN>(op, decoded, registers, memory)?
    };
    let (destination, link) = match flow {
        Flow::Next => return Some(None),
        Flow::Jump(destination) => (destination, None),
        Flow::Call(destination) => (destination, Some(decoded.to)),
    };
    // Only a jump through a register goes to an address. The others have an index already.
    let target = match op {
        Op::Jr | Op::Jalr => memory.text_index(destination),
        _ => destination as usize,
    };
    Some(Some(TakenJump { target, link }))
}
