//! The fast loop over cached instructions.
//!
//! It does only what cannot go wrong. At anything else, such as a bad address or a jump to itself,
//! it stops and leaves that instruction to `step`.

use std::cmp::Ordering;

use super::cache::{Cache, LONGEST_RUN};
use super::entry::{CacheEntry, EQUAL, EntryKind, GREATER, LESS, Origin, with_kinds};
use super::execute::{float_result, rotate_left, signed};
use super::{A, L, SicCpu, X};
use crate::isa::Endian;
use crate::isa::sic::{FloatFormat, Opcode, WORD_MASK};
use crate::vm::STANDARD_INPUT;

/// The registers while the loop runs. There are 256, so that a `u8` can index them without a bounds
/// check. Those after T stay zero.
pub struct Core {
    registers: [u32; 256],
    condition: u8,
    f: u64,
    floats: FloatFormat,
}

/// The parts of the cache that the loop uses.
struct View<'a> {
    entries: &'a mut [CacheEntry],
    origins: &'a [Origin],
    starts: &'a [u32],
    watched: &'a [bool],
}

/// Why the loop stopped.
struct LoopExit {
    /// The entry that is to run next.
    index: usize,
    steps: u64,
    /// The address of a store that may have changed a cached instruction.
    written: Option<u32>,
}

/// What an entry leaves for the loop to do.
enum NextStep {
    Next,
    Jump(usize),
    Continue(usize),
    /// A store that may have changed a cached instruction.
    Wrote(u32),
}

impl SicCpu {
    /// Runs at most `budget` instructions, and stops early at one that it cannot run.
    pub(super) fn run_cached(&mut self, core: &mut Core, budget: u64) {
        let state = &mut self.state;
        if budget <= LONGEST_RUN
            || state.steps < self.cache.resume_at
            || state.pc as usize >= self.memory.len()
        {
            return;
        }
        core.registers[..6].copy_from_slice(&state.registers);
        core.condition = bit(state.condition);
        core.f = state.f;
        let last_start = state.steps.saturating_add(budget - LONGEST_RUN);
        let mut index = self.cache.entry_for(&self.memory, self.machine, state.pc);
        loop {
            let exit = core.run(
                &mut self.cache,
                &mut self.memory,
                index,
                last_start - state.steps,
            );
            index = exit.index;
            state.pc = self.cache.origins[index].address;
            state.steps += exit.steps;
            let Some(address) = exit.written else { break };
            let written = address..(address + 3).min(self.memory.len() as u32);
            self.cache
                .refresh(&self.memory, self.machine, written, state.steps);
            if self.cache.entries.is_empty() || state.steps >= last_start {
                break;
            }
        }
        state.registers.copy_from_slice(&core.registers[..6]);
        state.condition = core.condition.cmp(&EQUAL);
        state.f = core.f;
    }
}

#[inline(always)]
fn bit(ordering: Ordering) -> u8 {
    match ordering {
        Ordering::Less => LESS,
        Ordering::Equal => EQUAL,
        Ordering::Greater => GREATER,
    }
}

#[inline(always)]
fn word(memory: &[u8], address: u32) -> Option<u32> {
    let bytes = memory.get(address as usize..address as usize + 3)?;
    Some(u32::from(u16::from_be_bytes([bytes[0], bytes[1]])) << 8 | u32::from(bytes[2]))
}

impl Core {
    pub fn new(floats: FloatFormat) -> Core {
        Core {
            registers: [0; 256],
            condition: EQUAL,
            f: 0,
            floats,
        }
    }

    /// Runs from the entry `index`. Steps are counted only at jumps, from how far the index has
    /// moved since the previous jump.
    #[inline(never)]
    fn run(
        &mut self,
        cache: &mut Cache,
        memory: &mut [u8],
        mut index: usize,
        budget: u64,
    ) -> LoopExit {
        let view = &mut View {
            entries: &mut cache.entries,
            origins: &cache.origins,
            starts: &cache.starts[..memory.len()],
            watched: &cache.watched[..memory.len()],
        };
        // The steps taken so far are always `offset + index`.
        let mut offset = (index as u64).wrapping_neg();
        loop {
            let flow = self.run_to_jump(view, memory, &mut index);
            let steps_before = |index: usize| offset.wrapping_add(index as u64);
            let (steps, target) = match flow {
                Some(NextStep::Jump(target)) => (steps_before(index + 1), target),
                Some(NextStep::Continue(target)) => (steps_before(index), target),
                Some(NextStep::Wrote(address)) => {
                    return LoopExit {
                        index: index + 1,
                        steps: steps_before(index + 1),
                        written: Some(address),
                    };
                }
                _ => {
                    return LoopExit {
                        index,
                        steps: steps_before(index),
                        written: None,
                    };
                }
            };
            if steps >= budget {
                return LoopExit {
                    index: target,
                    steps,
                    written: None,
                };
            }
            offset = steps.wrapping_sub(target as u64);
            index = target;
        }
    }

    /// Runs consecutive entries. It leaves `index` at the first entry that does not simply go on to
    /// the next.
    #[inline(always)]
    fn run_to_jump(
        &mut self,
        view: &mut View,
        memory: &mut [u8],
        index: &mut usize,
    ) -> Option<NextStep> {
        macro_rules! run {
            ($kind:expr) => {
                match self.execute($kind, *index, view, memory)? {
                    NextStep::Next => *index += 1,
                    flow => return Some(flow),
                }
            };
        }
        macro_rules! dispatch {
            ([$($single:ident)*] $($idiom:ident: $($part:ident)+;)*) => {
                match view.entries.get(*index)?.kind {
                    $(EntryKind::$single => run!(EntryKind::$single),)*
                    $(EntryKind::$idiom => { $(run!(EntryKind::$part);)+ })*
                }
            };
        }
        loop {
            with_kinds!(dispatch);
        }
    }

    #[inline(always)]
    fn execute(
        &mut self,
        kind: EntryKind,
        index: usize,
        cache: &mut View,
        memory: &mut [u8],
    ) -> Option<NextStep> {
        let entry = cache.entries.get(index)?;
        let to = usize::from(entry.register);
        let from = usize::from(entry.base);
        let operand = entry.operand;
        let r = &mut self.registers;
        let sum = |r: &[u32; 256]| (operand + r[from] + r[usize::from(entry.index)]) & WORD_MASK;
        let with_byte = |a: u32, byte: u8| a & !0xFF | u32::from(byte);
        let quotient =
            |a: u32, divisor: u32| Some(signed(a).checked_div(signed(divisor))? as u32 & WORD_MASK);
        match kind {
            EntryKind::LoadDirect => r[to] = word(memory, operand)?,
            EntryKind::Load => r[to] = word(memory, sum(r))?,
            EntryKind::LoadIndirect => r[to] = word(memory, word(memory, sum(r))?)?,
            EntryKind::Set => r[to] = operand,
            EntryKind::Move => r[to] = r[from],
            EntryKind::LoadByte => r[A] = with_byte(r[A], *memory.get(sum(r) as usize)?),
            EntryKind::LoadByteIndirect => {
                r[A] = with_byte(r[A], *memory.get(word(memory, sum(r))? as usize)?)
            }
            EntryKind::SetByte => r[A] = with_byte(r[A], operand as u8),
            EntryKind::StoreDirect => return store_word(cache, memory, operand, r[to]),
            EntryKind::Store => return store_word(cache, memory, sum(r), r[to]),
            EntryKind::StoreIndirect => {
                return store_word(cache, memory, word(memory, sum(r))?, r[to]);
            }
            EntryKind::StoreByte => return store_byte(cache, memory, sum(r), r[A]),
            EntryKind::StoreByteIndirect => {
                return store_byte(cache, memory, word(memory, sum(r))?, r[A]);
            }
            EntryKind::AddDirect => r[A] = (r[A] + word(memory, operand)?) & WORD_MASK,
            EntryKind::Add => r[A] = (r[A] + word(memory, sum(r))?) & WORD_MASK,
            EntryKind::AddIndirect => {
                r[A] = (r[A] + word(memory, word(memory, sum(r))?)?) & WORD_MASK
            }
            EntryKind::AddConstant => r[A] = r[A].wrapping_add(operand) & WORD_MASK,
            EntryKind::AddRegister => r[to] = (r[to] + r[from]) & WORD_MASK,
            EntryKind::SubDirect => r[A] = r[A].wrapping_sub(word(memory, operand)?) & WORD_MASK,
            EntryKind::Sub => r[A] = r[A].wrapping_sub(word(memory, sum(r))?) & WORD_MASK,
            EntryKind::SubIndirect => {
                r[A] = r[A].wrapping_sub(word(memory, word(memory, sum(r))?)?) & WORD_MASK
            }
            EntryKind::SubRegister => r[to] = r[to].wrapping_sub(r[from]) & WORD_MASK,
            EntryKind::MulDirect => r[A] = r[A].wrapping_mul(word(memory, operand)?) & WORD_MASK,
            EntryKind::Mul => r[A] = r[A].wrapping_mul(word(memory, sum(r))?) & WORD_MASK,
            EntryKind::MulConstant => r[A] = r[A].wrapping_mul(operand) & WORD_MASK,
            EntryKind::MulRegister => r[to] = r[to].wrapping_mul(r[from]) & WORD_MASK,
            EntryKind::Div => r[A] = quotient(r[A], word(memory, sum(r))?)?,
            EntryKind::DivConstant => r[A] = quotient(r[A], operand)?,
            EntryKind::DivRegister => r[to] = quotient(r[to], r[from])?,
            EntryKind::AndDirect => r[A] &= word(memory, operand)?,
            EntryKind::And => r[A] &= word(memory, sum(r))?,
            EntryKind::AndConstant => r[A] &= operand,
            EntryKind::OrDirect => r[A] |= word(memory, operand)?,
            EntryKind::Or => r[A] |= word(memory, sum(r))?,
            EntryKind::OrConstant => r[A] |= operand,
            EntryKind::Rotate => r[to] = rotate_left(r[to], operand),
            EntryKind::Shift => r[to] = (signed(r[to]) >> operand) as u32 & WORD_MASK,
            EntryKind::CompDirect => return self.compare(A, word(memory, operand)?),
            EntryKind::Comp => {
                let value = word(memory, sum(r))?;
                return self.compare(A, value);
            }
            EntryKind::CompIndirect => {
                let value = word(memory, word(memory, sum(r))?)?;
                return self.compare(A, value);
            }
            EntryKind::CompConstant => return self.compare(A, operand),
            EntryKind::CompRegister => return self.compare(from, self.registers[to]),
            EntryKind::TixDirect => {
                let limit = word(memory, operand)?;
                r[X] = (r[X] + 1) & WORD_MASK;
                return self.compare(X, limit);
            }
            EntryKind::TixConstant => {
                r[X] = (r[X] + 1) & WORD_MASK;
                return self.compare(X, operand);
            }
            EntryKind::TixRegister => {
                r[X] = (r[X] + 1) & WORD_MASK;
                return self.compare(X, self.registers[from]);
            }
            // Only standard input can be "not ready", and the host decides that.
            EntryKind::TestDevice if *memory.get(sum(r) as usize)? == STANDARD_INPUT => {
                return None;
            }
            EntryKind::TestDevice => self.condition = LESS,
            EntryKind::Floating => {
                let op = Opcode::from_code(entry.register)?;
                let address = sum(r) as usize;
                self.floating(op, address, cache.watched, memory)?
            }
            EntryKind::Branch if entry.register & self.condition != 0 => {
                return Some(NextStep::Jump(operand as usize));
            }
            EntryKind::Branch => {}
            EntryKind::Call => {
                r[L] = cache.origins[index].address + u32::from(entry.register);
                return Some(NextStep::Jump(operand as usize));
            }
            EntryKind::Return => return jump_to(cache, r[L], index),
            EntryKind::JumpIndirect => return jump_to(cache, word(memory, sum(r))?, index),
            EntryKind::Continue => return Some(NextStep::Continue(operand as usize)),
            _ => return None,
        }
        Some(NextStep::Next)
    }

    #[inline(never)]
    fn floating(
        &mut self,
        op: Opcode,
        address: usize,
        watched: &[bool],
        memory: &mut [u8],
    ) -> Option<()> {
        let floats = self.floats;
        let cells = memory.get_mut(address..)?.first_chunk_mut::<6>()?;
        let operand = floats.loaded(Endian::Big.read(cells));
        match op {
            Opcode::Float => self.f = floats.float(signed(self.registers[A])),
            Opcode::Fix => self.registers[A] = floats.fix(self.f) as u32 & WORD_MASK,
            Opcode::Norm => self.f = floats.normalise(self.f),
            Opcode::Compf => self.condition = bit(floats.compare(self.f, operand)),
            Opcode::Stf if watched[address] || watched[address + 3] => return None,
            Opcode::Stf => cells.copy_from_slice(&floats.stored(self.f).to_be_bytes()[2..]),
            _ => self.f = float_result(floats, op, self.f, operand)?,
        }
        Some(())
    }

    #[inline(always)]
    fn compare(&mut self, register: usize, value: u32) -> Option<NextStep> {
        // The shift moves the sign bit of each 24-bit word to the sign bit of an `i32`.
        let left = (self.registers[register] << 8) as i32;
        let right = (value << 8) as i32;
        // This gives LESS, EQUAL or GREATER without a branch.
        self.condition = 1 << (u8::from(left >= right) + u8::from(left > right));
        Some(NextStep::Next)
    }
}

#[inline(always)]
fn jump_to(cache: &View, address: u32, from: usize) -> Option<NextStep> {
    let target = cache.starts.get(address as usize)?.checked_sub(1)? as usize;
    (target != from).then_some(NextStep::Jump(target))
}

#[inline(always)]
fn store_word(cache: &mut View, memory: &mut [u8], address: u32, value: u32) -> Option<NextStep> {
    let is_stale = *cache.watched.get(address as usize)? && {
        let old = word(memory, address)?;
        update_operand(
            cache.entries,
            cache.origins,
            cache.starts[address as usize],
            old,
            value,
        )
        .is_none()
    };
    let cells = memory.get_mut(address as usize..address as usize + 3)?;
    cells[..2].copy_from_slice(&((value >> 8) as u16).to_be_bytes());
    cells[2] = value as u8;
    Some(if is_stale {
        NextStep::Wrote(address)
    } else {
        NextStep::Next
    })
}

/// Updates an entry's operand when its instruction is overwritten with a word that differs only in
/// the address bits. Returns `None` for any other change.
#[cold]
#[inline(never)]
fn update_operand(
    entries: &mut [CacheEntry],
    origins: &[Origin],
    start: u32,
    old: u32,
    new: u32,
) -> Option<()> {
    let index = start.checked_sub(1)? as usize;
    let bits = u32::from(origins[index].address_bits);
    let operand = &mut entries[index].operand;
    (bits != 0 && (old ^ new) & !bits == 0)
        .then(|| *operand = operand.wrapping_add(new).wrapping_sub(old) & WORD_MASK)
}

#[inline(always)]
fn store_byte(cache: &View, memory: &mut [u8], address: u32, value: u32) -> Option<NextStep> {
    let is_watched = *cache.watched.get(address as usize)?;
    *memory.get_mut(address as usize)? = value as u8;
    Some(if is_watched {
        NextStep::Wrote(address)
    } else {
        NextStep::Next
    })
}
