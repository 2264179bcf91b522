//! The fast loop over cached instructions.
//!
//! It does only what cannot go wrong. At anything else, such as a bad address or a jump to itself,
//! it stops and leaves that instruction to `step`.

use std::cmp::Ordering;

use super::cache::{Cache, LONGEST_RUN};
use super::entry::{CacheEntry, EQUAL, EntryKind, GREATER, LESS, Origin, with_kinds};
use super::execute::{float_result, rotate_left, signed, uses_float};
use super::guard::Guarded;
use super::{A, L, SicCpu, X};
use crate::isa::Endian;
use crate::isa::sic::{FloatFormat, Opcode, WORD_MASK};
use crate::vm::STANDARD_INPUT;
use crate::vm::cursor::Cursor;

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
    pub(super) fn run_cached<const GUARDED: bool>(&mut self, core: &mut Core, budget: u64) {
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
        let protection = state.protection();
        let last_start = state.steps.saturating_add(budget - LONGEST_RUN);
        let mut index = self.cache.entry_for(&self.memory, self.machine, state.pc);
        loop {
            let memory = Guarded::<GUARDED> {
                bytes: &mut self.memory,
                protection: &protection,
            };
            let exit = core.run(&mut self.cache, memory, index, last_start - state.steps);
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

impl Core {
    pub fn new(floats: FloatFormat) -> Core {
        Core {
            registers: [0; 256],
            condition: EQUAL,
            f: 0,
            floats,
        }
    }

    /// Runs from the entry `index`.
    #[inline(never)]
    fn run<const GUARDED: bool>(
        &mut self,
        cache: &mut Cache,
        mut memory: Guarded<GUARDED>,
        index: usize,
        budget: u64,
    ) -> LoopExit {
        let view = &mut View {
            entries: &mut cache.entries,
            origins: &cache.origins,
            starts: &cache.starts[..memory.bytes.len()],
            watched: &cache.watched[..memory.bytes.len()],
        };
        let mut at = Cursor::new(index, budget);
        let written = loop {
            match self.run_to_jump(view, &mut memory, &mut at) {
                Some(NextStep::Jump(target)) => at.jump(1, target),
                Some(NextStep::Continue(target)) => at.jump(0, target),
                Some(NextStep::Wrote(address)) => {
                    at.index += 1;
                    break Some(address);
                }
                _ => break None,
            }
            if !at.has_budget() {
                break None;
            }
        };
        LoopExit {
            index: at.index,
            steps: at.steps(),
            written,
        }
    }

    /// Runs consecutive entries. It stops at the first one that does not simply go on to the next.
    #[inline(always)]
    fn run_to_jump<const GUARDED: bool>(
        &mut self,
        view: &mut View,
        memory: &mut Guarded<GUARDED>,
        at: &mut Cursor,
    ) -> Option<NextStep> {
        macro_rules! run {
            ($($kind:ident)+) => {{
                $(match self.execute(EntryKind::$kind, at.index, view, memory)? {
                    NextStep::Next => at.index += 1,
                    flow => return Some(flow),
                })+
            }};
        }
        macro_rules! dispatch {
            ([$($single:ident)*] $($idiom:ident: $($part:ident)+;)*) => {
                match view.entries.get(at.index)?.kind {
                    $(EntryKind::$single => run!($single),)*
                    $(EntryKind::$idiom => run!($($part)+),)*
                }
            };
        }
        loop {
            with_kinds!(dispatch);
        }
    }

    /// There is a copy of this for each part of each idiom, which makes a debug build slow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn execute<const GUARDED: bool>(
        &mut self,
        kind: EntryKind,
        index: usize,
        cache: &mut View,
        memory: &mut Guarded<GUARDED>,
    ) -> Option<NextStep> {
        let entry = cache.entries.get(index)?;
        if GUARDED && kind != EntryKind::Continue {
            let origin = cache.origins[index];
            memory.check(origin.address, origin.length.max(1).into())?;
        }
        let to = usize::from(entry.register);
        let from = usize::from(entry.base);
        let operand = entry.operand;
        let r = &mut self.registers;
        let sum = |r: &[u32; 256]| (operand + r[from] + r[usize::from(entry.index)]) & WORD_MASK;
        let with_byte = |a: u32, byte: u8| a & !0xFF | u32::from(byte);
        let value = |word: u32| i64::from(signed(word));
        // The operand is read first, because `memory` cannot be borrowed twice at once.
        macro_rules! compute {
            ($register:expr, $sign:tt, $operand:expr) => {{
                let operand = value($operand);
                r[$register] = memory.fitted(value(r[$register]) $sign operand)?
            }};
        }
        let quotient = |a: u32, divisor: u32| signed(a).checked_div(signed(divisor)).map(i64::from);
        match kind {
            EntryKind::LoadDirect => r[to] = memory.word(operand)?,
            EntryKind::Load => r[to] = memory.word(sum(r))?,
            EntryKind::LoadIndirect => r[to] = memory.indirect_word(sum(r))?,
            EntryKind::Set => r[to] = operand,
            EntryKind::Move => r[to] = r[from],
            EntryKind::LoadByte => r[A] = with_byte(r[A], memory.byte(sum(r))?),
            EntryKind::LoadByteIndirect => {
                let address = memory.word(sum(r))?;
                r[A] = with_byte(r[A], memory.byte(address)?)
            }
            EntryKind::SetByte => r[A] = with_byte(r[A], operand as u8),
            EntryKind::StoreDirect => return store_word(cache, operand, r[to], memory),
            EntryKind::Store => return store_word(cache, sum(r), r[to], memory),
            EntryKind::StoreIndirect => {
                return store_word(cache, memory.word(sum(r))?, r[to], memory);
            }
            EntryKind::StoreByte => return store_byte(cache, sum(r), r[A], memory),
            EntryKind::StoreByteIndirect => {
                return store_byte(cache, memory.word(sum(r))?, r[A], memory);
            }
            EntryKind::AddDirect => compute!(A, +, memory.word(operand)?),
            EntryKind::Add => compute!(A, +, memory.word(sum(r))?),
            EntryKind::AddIndirect => compute!(A, +, memory.indirect_word(sum(r))?),
            EntryKind::AddConstant => compute!(A, +, operand),
            EntryKind::AddRegister => compute!(to, +, r[from]),
            EntryKind::SubDirect => compute!(A, -, memory.word(operand)?),
            EntryKind::Sub => compute!(A, -, memory.word(sum(r))?),
            EntryKind::SubIndirect => compute!(A, -, memory.indirect_word(sum(r))?),
            EntryKind::SubRegister => compute!(to, -, r[from]),
            EntryKind::MulDirect => compute!(A, *, memory.word(operand)?),
            EntryKind::Mul => compute!(A, *, memory.word(sum(r))?),
            EntryKind::MulConstant => compute!(A, *, operand),
            EntryKind::MulRegister => compute!(to, *, r[from]),
            EntryKind::Div => {
                let divisor = memory.word(sum(r))?;
                r[A] = memory.fitted(quotient(r[A], divisor)?)?
            }
            EntryKind::DivConstant => r[A] = memory.fitted(quotient(r[A], operand)?)?,
            EntryKind::DivRegister => r[to] = memory.fitted(quotient(r[to], r[from])?)?,
            EntryKind::AndDirect => r[A] &= memory.word(operand)?,
            EntryKind::And => r[A] &= memory.word(sum(r))?,
            EntryKind::AndConstant => r[A] &= operand,
            EntryKind::OrDirect => r[A] |= memory.word(operand)?,
            EntryKind::Or => r[A] |= memory.word(sum(r))?,
            EntryKind::OrConstant => r[A] |= operand,
            EntryKind::Rotate => r[to] = rotate_left(r[to], operand),
            EntryKind::Shift => r[to] = (signed(r[to]) >> operand) as u32 & WORD_MASK,
            EntryKind::CompDirect => return self.compare(A, memory.word(operand)?),
            EntryKind::Comp => {
                let value = memory.word(sum(r))?;
                return self.compare(A, value);
            }
            EntryKind::CompIndirect => {
                let value = memory.indirect_word(sum(r))?;
                return self.compare(A, value);
            }
            EntryKind::CompConstant => return self.compare(A, operand),
            EntryKind::CompRegister => return self.compare(from, self.registers[to]),
            EntryKind::TixDirect => {
                let limit = memory.word(operand)?;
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
            // TD is privileged. Only standard input can be "not ready", and the host decides that.
            EntryKind::TestDevice if GUARDED || memory.byte(sum(r))? == STANDARD_INPUT => {
                return None;
            }
            EntryKind::TestDevice => self.condition = LESS,
            EntryKind::Floating => {
                let op = Opcode::from_code(entry.register)?;
                let address = sum(r);
                match self.floats {
                    FloatFormat::Book => {
                        self.floating::<GUARDED, false>(op, address, cache.watched, memory)?
                    }
                    FloatFormat::Ieee => {
                        self.floating::<GUARDED, true>(op, address, cache.watched, memory)?
                    }
                }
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
            EntryKind::JumpIndirect => return jump_to(cache, memory.word(sum(r))?, index),
            EntryKind::Continue => return Some(NextStep::Continue(operand as usize)),
            _ => return None,
        }
        Some(NextStep::Next)
    }

    /// Runs a floating-point instruction. `IEEE` is a constant, so the compiler makes one copy of
    /// this function for each float format, and neither copy has to test the format.
    #[inline(never)]
    fn floating<const GUARDED: bool, const IEEE: bool>(
        &mut self,
        op: Opcode,
        address: u32,
        watched: &[bool],
        memory: &mut Guarded<GUARDED>,
    ) -> Option<()> {
        let floats = if IEEE {
            FloatFormat::Ieee
        } else {
            FloatFormat::Book
        };
        let mut unused = [0; 6];
        let cells = if uses_float(op) {
            memory.cells(address)?
        } else {
            &mut unused
        };
        let operand = floats.loaded(Endian::Big.read(cells));
        match op {
            Opcode::Float => self.f = floats.float(signed(self.registers[A])),
            Opcode::Fix => self.registers[A] = floats.fix(self.f) as u32 & WORD_MASK,
            Opcode::Norm => self.f = floats.normalise(self.f),
            Opcode::Compf => self.condition = bit(floats.compare(self.f, operand)),
            Opcode::Stf if watched[address as usize] || watched[address as usize + 3] => {
                return None;
            }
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
fn store_word<const GUARDED: bool>(
    cache: &mut View,
    address: u32,
    value: u32,
    memory: &mut Guarded<GUARDED>,
) -> Option<NextStep> {
    let is_stale = *cache.watched.get(address as usize)? && {
        let old = memory.word(address)?;
        update_operand(
            cache.entries,
            cache.origins,
            cache.starts[address as usize],
            old,
            value,
        )
        .is_none()
    };
    let cells = memory.cells::<3>(address)?;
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
fn store_byte<const GUARDED: bool>(
    cache: &View,
    address: u32,
    value: u32,
    memory: &mut Guarded<GUARDED>,
) -> Option<NextStep> {
    let is_watched = *cache.watched.get(address as usize)?;
    *memory.cells(address)? = [value as u8];
    Some(if is_watched {
        NextStep::Wrote(address)
    } else {
        NextStep::Next
    })
}
