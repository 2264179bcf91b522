//! The loop over cached instructions.
//!
//! It does only what cannot go wrong. Before anything else, such as a bad address or a jump to
//! itself, it stops and leaves that instruction to plain stepping.

use std::cmp::Ordering;

use super::cache::{Cache, LONGEST_RUN};
use super::entry::{EQUAL, Entry, GREATER, Kind, LESS, with_kinds};
use super::execute::{rotate_left, signed};
use super::{A, Cpu, L, X};
use crate::isa::sic::WORD_MASK;

/// The registers while the loop runs. Any byte can index them, and those past T stay zero.
struct Core {
    registers: [u32; 256],
    condition: u8,
}

/// The parts of the cache that the loop reads.
#[derive(Clone, Copy)]
struct View<'a> {
    entries: &'a [Entry],
    places: &'a [(u32, u8)],
    starts: &'a [u32],
    watched: &'a [bool],
}

/// What an entry leaves for the loop to do.
enum Flow {
    Next,
    Jump(usize),
    Continue(usize),
    /// A store that may have changed a cached instruction.
    Wrote(u32),
}

impl Cpu {
    /// Runs at most `budget` instructions, and stops early at one that it cannot run.
    pub(super) fn run_cached(&mut self, budget: u64) {
        let state = &mut self.state;
        if budget <= LONGEST_RUN
            || state.steps < self.cache.resume_at
            || state.pc as usize >= self.memory.len()
        {
            return;
        }
        let mut core = Core {
            registers: [0; 256],
            condition: bit(state.condition),
        };
        core.registers[..6].copy_from_slice(&state.registers);
        let last_start = state.steps.saturating_add(budget - LONGEST_RUN);
        let mut index = self.cache.entry_for(&self.memory, self.is_xe, state.pc);
        loop {
            let (stopped_at, steps, written) = core.run(
                &self.cache,
                &mut self.memory,
                index,
                last_start - state.steps,
            );
            (index, state.pc, state.steps) = (
                stopped_at,
                self.cache.places[stopped_at].0,
                state.steps + steps,
            );
            let Some(address) = written else { break };
            self.cache
                .refresh(&self.memory, self.is_xe, address, 3, state.steps);
            if self.cache.entries.is_empty() || state.steps >= last_start {
                break;
            }
        }
        state.registers.copy_from_slice(&core.registers[..6]);
        state.condition = core.condition.cmp(&EQUAL);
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
    /// Returns the entry that is to run next, the steps taken, and any store that needs a refresh.
    /// Steps are counted at jumps, by how far the index has come since the last one.
    #[inline(never)]
    fn run(
        &mut self,
        cache: &Cache,
        memory: &mut [u8],
        mut index: usize,
        budget: u64,
    ) -> (usize, u64, Option<u32>) {
        let view = View {
            entries: &cache.entries,
            places: &cache.places,
            starts: &cache.starts[..memory.len()],
            watched: &cache.watched[..memory.len()],
        };
        // The steps taken so far are always `offset + index`.
        let mut offset = (index as u64).wrapping_neg();
        loop {
            let (after, target) = match self.run_to_jump(view, memory, &mut index) {
                Some(Flow::Jump(target)) => (index + 1, target),
                Some(Flow::Continue(target)) => (index, target),
                Some(Flow::Wrote(address)) => {
                    return (
                        index + 1,
                        offset.wrapping_add(index as u64 + 1),
                        Some(address),
                    );
                }
                _ => return (index, offset.wrapping_add(index as u64), None),
            };
            let taken = offset.wrapping_add(after as u64);
            if taken >= budget {
                return (target, taken, None);
            }
            (offset, index) = (taken.wrapping_sub(target as u64), target);
        }
    }

    /// Runs entries in a row, and leaves `index` at the one that does not simply go on.
    #[inline(always)]
    fn run_to_jump(&mut self, view: View, memory: &mut [u8], index: &mut usize) -> Option<Flow> {
        macro_rules! run {
            ($kind:expr) => {
                match self.execute($kind, *index, view, memory)? {
                    Flow::Next => *index += 1,
                    flow => return Some(flow),
                }
            };
        }
        macro_rules! dispatch {
            ([$($single:ident)*] $($idiom:ident: $($part:ident)+;)*) => {
                match view.entries.get(*index)?.kind {
                    $(Kind::$single => run!(Kind::$single),)*
                    $(Kind::$idiom => { $(run!(Kind::$part);)+ })*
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
        kind: Kind,
        index: usize,
        cache: View,
        memory: &mut [u8],
    ) -> Option<Flow> {
        let entry = cache.entries.get(index)?;
        let (to, from, operand) = (
            usize::from(entry.register),
            usize::from(entry.base),
            entry.operand,
        );
        let r = &mut self.registers;
        let sum = |r: &[u32; 256]| (operand + r[from] + r[usize::from(entry.index)]) & WORD_MASK;
        let with_byte = |a: u32, byte: u8| a & !0xFF | u32::from(byte);
        let quotient =
            |a: u32, divisor: u32| Some(signed(a).checked_div(signed(divisor))? as u32 & WORD_MASK);
        match kind {
            Kind::LoadDirect => r[to] = word(memory, operand)?,
            Kind::Load => r[to] = word(memory, sum(r))?,
            Kind::LoadIndirect => r[to] = word(memory, word(memory, sum(r))?)?,
            Kind::Set => r[to] = operand,
            Kind::Move => r[to] = r[from],
            Kind::LoadByte => r[A] = with_byte(r[A], *memory.get(sum(r) as usize)?),
            Kind::LoadByteIndirect => {
                r[A] = with_byte(r[A], *memory.get(word(memory, sum(r))? as usize)?)
            }
            Kind::SetByte => r[A] = with_byte(r[A], operand as u8),
            Kind::StoreDirect => return store_word(cache, memory, operand, r[to]),
            Kind::Store => return store_word(cache, memory, sum(r), r[to]),
            Kind::StoreIndirect => return store_word(cache, memory, word(memory, sum(r))?, r[to]),
            Kind::StoreByte => return store_byte(cache, memory, sum(r), r[A]),
            Kind::StoreByteIndirect => {
                return store_byte(cache, memory, word(memory, sum(r))?, r[A]);
            }
            Kind::AddDirect => r[A] = (r[A] + word(memory, operand)?) & WORD_MASK,
            Kind::Add => r[A] = (r[A] + word(memory, sum(r))?) & WORD_MASK,
            Kind::AddConstant => r[A] = r[A].wrapping_add(operand) & WORD_MASK,
            Kind::AddRegister => r[to] = (r[to] + r[from]) & WORD_MASK,
            Kind::SubDirect => r[A] = r[A].wrapping_sub(word(memory, operand)?) & WORD_MASK,
            Kind::Sub => r[A] = r[A].wrapping_sub(word(memory, sum(r))?) & WORD_MASK,
            Kind::SubRegister => r[to] = r[to].wrapping_sub(r[from]) & WORD_MASK,
            Kind::MulDirect => r[A] = r[A].wrapping_mul(word(memory, operand)?) & WORD_MASK,
            Kind::Mul => r[A] = r[A].wrapping_mul(word(memory, sum(r))?) & WORD_MASK,
            Kind::MulConstant => r[A] = r[A].wrapping_mul(operand) & WORD_MASK,
            Kind::MulRegister => r[to] = r[to].wrapping_mul(r[from]) & WORD_MASK,
            Kind::Div => r[A] = quotient(r[A], word(memory, sum(r))?)?,
            Kind::DivConstant => r[A] = quotient(r[A], operand)?,
            Kind::AndDirect => r[A] &= word(memory, operand)?,
            Kind::And => r[A] &= word(memory, sum(r))?,
            Kind::AndConstant => r[A] &= operand,
            Kind::OrDirect => r[A] |= word(memory, operand)?,
            Kind::Or => r[A] |= word(memory, sum(r))?,
            Kind::OrConstant => r[A] |= operand,
            Kind::Rotate => r[to] = rotate_left(r[to], operand),
            Kind::Shift => r[to] = (signed(r[to]) >> operand) as u32 & WORD_MASK,
            Kind::CompDirect => return self.compare(A, word(memory, operand)?),
            Kind::Comp => {
                let value = word(memory, sum(r))?;
                return self.compare(A, value);
            }
            Kind::CompConstant => return self.compare(A, operand),
            Kind::CompRegister => return self.compare(from, self.registers[to]),
            Kind::TixDirect => {
                let limit = word(memory, operand)?;
                r[X] = (r[X] + 1) & WORD_MASK;
                return self.compare(X, limit);
            }
            Kind::TixConstant => {
                r[X] = (r[X] + 1) & WORD_MASK;
                return self.compare(X, operand);
            }
            Kind::TixRegister => {
                r[X] = (r[X] + 1) & WORD_MASK;
                return self.compare(X, self.registers[from]);
            }
            Kind::Branch if entry.register & self.condition != 0 => {
                return Some(Flow::Jump(operand as usize));
            }
            Kind::Branch => {}
            Kind::Call => {
                r[L] = cache.places[index].0 + u32::from(entry.register);
                return Some(Flow::Jump(operand as usize));
            }
            Kind::Return => return jump_to(cache, r[L], index),
            Kind::JumpIndirect => return jump_to(cache, word(memory, sum(r))?, index),
            Kind::Continue => return Some(Flow::Continue(operand as usize)),
            _ => return None,
        }
        Some(Flow::Next)
    }

    #[inline(always)]
    fn compare(&mut self, register: usize, value: u32) -> Option<Flow> {
        // Moving both to the top of 32 bits puts their signs where the host compares them.
        let (left, right) = ((self.registers[register] << 8) as i32, (value << 8) as i32);
        self.condition = 1 << (u8::from(left >= right) + u8::from(left > right));
        Some(Flow::Next)
    }
}

#[inline(always)]
fn jump_to(cache: View, address: u32, from: usize) -> Option<Flow> {
    let target = cache.starts.get(address as usize)?.checked_sub(1)? as usize;
    (target != from).then_some(Flow::Jump(target))
}

#[inline(always)]
fn store_word(cache: View, memory: &mut [u8], address: u32, value: u32) -> Option<Flow> {
    let is_watched = *cache.watched.get(address as usize)?;
    let cells = memory.get_mut(address as usize..address as usize + 3)?;
    cells[..2].copy_from_slice(&((value >> 8) as u16).to_be_bytes());
    cells[2] = value as u8;
    Some(if is_watched {
        Flow::Wrote(address)
    } else {
        Flow::Next
    })
}

#[inline(always)]
fn store_byte(cache: View, memory: &mut [u8], address: u32, value: u32) -> Option<Flow> {
    let is_watched = *cache.watched.get(address as usize)?;
    *memory.get_mut(address as usize)? = value as u8;
    Some(if is_watched {
        Flow::Wrote(address)
    } else {
        Flow::Next
    })
}
