//! The loop over cached instructions.
//!
//! It does only what cannot go wrong. Before anything else, such as a bad address or a jump to
//! itself, it stops and leaves that instruction to plain stepping.

use std::cmp::Ordering;

use super::cache::{Cache, LONGEST_RUN};
use super::entry::{EQUAL, Entry, GREATER, Kind, LESS, Origin, with_kinds};
use super::execute::{float_result, rotate_left, signed};
use super::{A, Cpu, L, X};
use crate::isa::Endian;
use crate::isa::sic::{FloatFormat, Opcode, WORD_MASK};

/// The registers while the loop runs. Any byte can index them, and those past T stay zero.
pub struct Core {
    registers: [u32; 256],
    condition: u8,
    f: u64,
    floats: FloatFormat,
}

/// The parts of the cache that the loop uses.
struct View<'a> {
    entries: &'a mut [Entry],
    origins: &'a [Origin],
    starts: &'a [u32],
    watched: &'a [bool],
}

/// Why the loop stopped.
struct Pause {
    /// The entry that is to run next.
    index: usize,
    steps: u64,
    /// The address of a store that needs a refresh.
    written: Option<u32>,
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
        let mut index = self.cache.entry_for(&self.memory, self.is_xe, state.pc);
        loop {
            let pause = core.run(
                &mut self.cache,
                &mut self.memory,
                index,
                last_start - state.steps,
            );
            index = pause.index;
            state.pc = self.cache.origins[index].address;
            state.steps += pause.steps;
            let Some(address) = pause.written else { break };
            let written = address..(address + 3).min(self.memory.len() as u32);
            self.cache
                .refresh(&self.memory, self.is_xe, written, state.steps);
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

    /// Steps are counted at jumps, by how far the index has come since the last one.
    #[inline(never)]
    fn run(
        &mut self,
        cache: &mut Cache,
        memory: &mut [u8],
        mut index: usize,
        budget: u64,
    ) -> Pause {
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
                Some(Flow::Jump(target)) => (steps_before(index + 1), target),
                Some(Flow::Continue(target)) => (steps_before(index), target),
                Some(Flow::Wrote(address)) => {
                    return Pause {
                        index: index + 1,
                        steps: steps_before(index + 1),
                        written: Some(address),
                    };
                }
                _ => {
                    return Pause {
                        index,
                        steps: steps_before(index),
                        written: None,
                    };
                }
            };
            if steps >= budget {
                return Pause {
                    index: target,
                    steps,
                    written: None,
                };
            }
            offset = steps.wrapping_sub(target as u64);
            index = target;
        }
    }

    /// Runs entries in a row, and leaves `index` at the one that does not simply go on.
    #[inline(always)]
    fn run_to_jump(
        &mut self,
        view: &mut View,
        memory: &mut [u8],
        index: &mut usize,
    ) -> Option<Flow> {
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
        cache: &mut View,
        memory: &mut [u8],
    ) -> Option<Flow> {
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
            Kind::AddIndirect => r[A] = (r[A] + word(memory, word(memory, sum(r))?)?) & WORD_MASK,
            Kind::AddConstant => r[A] = r[A].wrapping_add(operand) & WORD_MASK,
            Kind::AddRegister => r[to] = (r[to] + r[from]) & WORD_MASK,
            Kind::SubDirect => r[A] = r[A].wrapping_sub(word(memory, operand)?) & WORD_MASK,
            Kind::Sub => r[A] = r[A].wrapping_sub(word(memory, sum(r))?) & WORD_MASK,
            Kind::SubIndirect => {
                r[A] = r[A].wrapping_sub(word(memory, word(memory, sum(r))?)?) & WORD_MASK
            }
            Kind::SubRegister => r[to] = r[to].wrapping_sub(r[from]) & WORD_MASK,
            Kind::MulDirect => r[A] = r[A].wrapping_mul(word(memory, operand)?) & WORD_MASK,
            Kind::Mul => r[A] = r[A].wrapping_mul(word(memory, sum(r))?) & WORD_MASK,
            Kind::MulConstant => r[A] = r[A].wrapping_mul(operand) & WORD_MASK,
            Kind::MulRegister => r[to] = r[to].wrapping_mul(r[from]) & WORD_MASK,
            Kind::Div => r[A] = quotient(r[A], word(memory, sum(r))?)?,
            Kind::DivConstant => r[A] = quotient(r[A], operand)?,
            Kind::DivRegister => r[to] = quotient(r[to], r[from])?,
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
            Kind::CompIndirect => {
                let value = word(memory, word(memory, sum(r))?)?;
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
            Kind::TestDevice => self.condition = memory.get(sum(r) as usize).map(|_| LESS)?,
            Kind::Floating => {
                let op = Opcode::from_code(entry.register)?;
                let address = sum(r) as usize;
                self.floating(op, address, cache.watched, memory)?
            }
            Kind::Branch if entry.register & self.condition != 0 => {
                return Some(Flow::Jump(operand as usize));
            }
            Kind::Branch => {}
            Kind::Call => {
                r[L] = cache.origins[index].address + u32::from(entry.register);
                return Some(Flow::Jump(operand as usize));
            }
            Kind::Return => return jump_to(cache, r[L], index),
            Kind::JumpIndirect => return jump_to(cache, word(memory, sum(r))?, index),
            Kind::Continue => return Some(Flow::Continue(operand as usize)),
            _ => return None,
        }
        Some(Flow::Next)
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
        let operand = Endian::Big.read(cells);
        match op {
            Opcode::Float => self.f = floats.float(signed(self.registers[A])),
            Opcode::Fix => self.registers[A] = floats.fix(self.f) as u32 & WORD_MASK,
            Opcode::Norm => self.f = floats.normalise(self.f),
            Opcode::Compf => self.condition = bit(floats.compare(self.f, operand)),
            Opcode::Stf if watched[address] || watched[address + 3] => return None,
            Opcode::Stf => cells.copy_from_slice(&self.f.to_be_bytes()[2..]),
            _ => self.f = float_result(floats, op, self.f, operand)?,
        }
        Some(())
    }

    #[inline(always)]
    fn compare(&mut self, register: usize, value: u32) -> Option<Flow> {
        // Moving both to the top of 32 bits puts their signs where the host compares them.
        let left = (self.registers[register] << 8) as i32;
        let right = (value << 8) as i32;
        self.condition = 1 << (u8::from(left >= right) + u8::from(left > right));
        Some(Flow::Next)
    }
}

#[inline(always)]
fn jump_to(cache: &View, address: u32, from: usize) -> Option<Flow> {
    let target = cache.starts.get(address as usize)?.checked_sub(1)? as usize;
    (target != from).then_some(Flow::Jump(target))
}

#[inline(always)]
fn store_word(cache: &mut View, memory: &mut [u8], address: u32, value: u32) -> Option<Flow> {
    let is_stale = *cache.watched.get(address as usize)? && {
        let old = word(memory, address)?;
        adjust(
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
        Flow::Wrote(address)
    } else {
        Flow::Next
    })
}

/// Follows a change to a whole instruction, if only its address bits differ.
#[cold]
#[inline(never)]
fn adjust(entries: &mut [Entry], origins: &[Origin], start: u32, old: u32, new: u32) -> Option<()> {
    let index = start.checked_sub(1)? as usize;
    let bits = u32::from(origins[index].address_bits);
    let operand = &mut entries[index].operand;
    (bits != 0 && (old ^ new) & !bits == 0)
        .then(|| *operand = operand.wrapping_add(new).wrapping_sub(old) & WORD_MASK)
}

#[inline(always)]
fn store_byte(cache: &View, memory: &mut [u8], address: u32, value: u32) -> Option<Flow> {
    let is_watched = *cache.watched.get(address as usize)?;
    *memory.get_mut(address as usize)? = value as u8;
    Some(if is_watched {
        Flow::Wrote(address)
    } else {
        Flow::Next
    })
}
