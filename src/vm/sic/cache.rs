//! Instructions decoded once, and laid out so that the next one is at the next index.
//!
//! Each instruction that has been reached has exactly one entry. A store into one decodes it
//! again in place, or empties the cache if its length changed.

use super::execute::register_of;
use super::{B, X};
use crate::isa::sic::{Base, Instruction, Mode, Op, Operand, Shape, decode};

/// Entries run in a row for at most this many steps, so the step limit is checked only at jumps.
pub const LONGEST_RUN: u64 = 128;

/// A register number that always reads zero, so that every address is the same sum.
pub const NO_REGISTER: u8 = 7;

/// Condition codes as bits, so that a jump tests a mask.
pub const LESS: u8 = 1;
pub const EQUAL: u8 = 2;
pub const GREATER: u8 = 4;

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    // The operand is a word at a fixed address.
    LoadDirect, StoreDirect, AddDirect, SubDirect, MulDirect, AndDirect, OrDirect, CompDirect, TixDirect,
    // The operand is at `operand` + `base` + `index`.
    Load, Store, LoadByte, StoreByte, Add, Sub, Mul, Div, And, Or, Comp,
    // That address holds the operand's address.
    LoadIndirect, StoreIndirect, LoadByteIndirect, StoreByteIndirect, JumpIndirect,
    // The operand is `operand` itself.
    Set, SetByte, AddConstant, MulConstant, DivConstant, AndConstant, OrConstant, CompConstant, TixConstant,
    // The registers are `base` and `register`.
    Move, AddRegister, SubRegister, MulRegister, CompRegister, TixRegister, Rotate, Shift,
    /// To the entry `operand`, if the condition is in the mask `register`.
    Branch,
    /// To the entry `operand`. `register` is the instruction's length.
    Call,
    Return,
    /// Not an instruction: the code goes on at the entry `operand`.
    Continue,
    /// Left to plain stepping.
    Plain,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub kind: Kind,
    pub register: u8,
    pub base: u8,
    pub index: u8,
    pub operand: u32,
}

impl Entry {
    fn new(kind: Kind, register: u8, operand: u32) -> Entry {
        Entry {
            kind,
            register,
            base: NO_REGISTER,
            index: NO_REGISTER,
            operand,
        }
    }

    fn has_target(self) -> bool {
        matches!(self.kind, Kind::Branch | Kind::Call | Kind::Continue)
    }

    fn falls_through(self) -> bool {
        !matches!(self.kind, Kind::Return | Kind::JumpIndirect)
            && (self.kind, self.register) != (Kind::Branch, LESS | EQUAL | GREATER)
    }
}

#[derive(Default)]
pub struct Cache {
    pub entries: Vec<Entry>,
    /// Each entry's address, and its instruction's length or 0.
    pub places: Vec<(u32, u8)>,
    /// For each address, one more than the index of its entry, or 0.
    pub starts: Vec<u32>,
    /// For each address, whether a word stored there could touch a cached instruction.
    pub watched: Vec<bool>,
    /// The step count before which the cache is not used.
    pub resume_at: u64,
}

impl Cache {
    pub fn resting_until(resume_at: u64) -> Cache {
        Cache {
            resume_at,
            ..Cache::default()
        }
    }

    /// The index of the entry for an address in memory, decoding all that it can reach if need be.
    pub fn entry_for(&mut self, memory: &[u8], is_xe: bool, address: u32) -> usize {
        if self.starts.is_empty() {
            (self.starts, self.watched) = (vec![0; memory.len()], vec![false; memory.len()]);
        }
        let mut unlinked = self.entries.len();
        let first = self.decode_run(memory, is_xe, address);
        // Until it is linked, an entry holds its target's address.
        while let Some(&entry) = self.entries.get(unlinked) {
            if entry.has_target() {
                self.entries[unlinked].operand =
                    self.decode_run(memory, is_xe, entry.operand) as u32;
            }
            unlinked += 1;
        }
        first
    }

    fn decode_run(&mut self, memory: &[u8], is_xe: bool, start: u32) -> usize {
        if let Some(index) = self.starts[start as usize].checked_sub(1) {
            return index as usize;
        }
        let (first, mut address) = (self.entries.len(), start);
        for _ in 1..LONGEST_RUN {
            if self.starts[address as usize] != 0 {
                break;
            }
            let (entry, length) = translate(memory, is_xe, address);
            self.entries.push(entry);
            self.places.push((address, length));
            self.starts[address as usize] = self.entries.len() as u32;
            self.watched
                [address.saturating_sub(2) as usize..(address + u32::from(length)) as usize]
                .fill(true);
            if length == 0 || !entry.falls_through() {
                return first;
            }
            address += u32::from(length);
        }
        self.entries.push(Entry::new(Kind::Continue, 0, address));
        self.places.push((address, 0));
        first
    }

    /// Brings the cache up to date after a write to memory.
    pub fn refresh(&mut self, memory: &[u8], is_xe: bool, address: u32, size: u32, now: u64) {
        for start in address.saturating_sub(3)..address + size {
            let Some(index) = self
                .starts
                .get(start as usize)
                .and_then(|index| index.checked_sub(1))
            else {
                continue;
            };
            let (old, (_, length)) = (self.entries[index as usize], self.places[index as usize]);
            if length == 0 || start + u32::from(length) <= address {
                continue;
            }
            let (mut new, new_length) = translate(memory, is_xe, start);
            if new_length != length || new.falls_through() && !old.falls_through() {
                return self.empty(now);
            }
            if new.has_target() {
                new.operand = self.entry_for(memory, is_xe, new.operand) as u32;
            }
            self.entries[index as usize] = new;
        }
    }

    /// Rests for as long as refilling will take, so that no program is much slower for the cache.
    fn empty(&mut self, now: u64) {
        self.resume_at = now + 8 * self.entries.len() as u64;
        self.entries.clear();
        for (address, length) in self.places.drain(..) {
            self.starts[address as usize] = 0;
            self.watched
                [address.saturating_sub(2) as usize..(address + u32::from(length)) as usize]
                .fill(false);
        }
    }
}

/// The entry for an address, and its instruction's length: 0 if nothing can be known to follow it.
#[inline]
fn translate(memory: &[u8], is_xe: bool, address: u32) -> (Entry, u8) {
    let plain = Entry::new(Kind::Plain, 0, 0);
    match decode(&memory[address as usize..], is_xe)
        .filter(|instruction| ((address + instruction.length) as usize) < memory.len())
    {
        Some(instruction) => (
            specialise(instruction, address, memory.len() as u32).unwrap_or(plain),
            instruction.length as u8,
        ),
        None => (plain, 0),
    }
}

#[inline]
fn specialise(instruction: Instruction, address: u32, memory_size: u32) -> Option<Entry> {
    let op = instruction.op;
    let reference = match instruction.operand {
        Operand::None => return None,
        Operand::Pair(first, second) => return between_registers(op, first, second),
        Operand::Memory(_) if op == Op::Rsub => return Some(Entry::new(Kind::Return, 0, 0)),
        Operand::Memory(reference) => reference,
    };
    let (register, operand) = (
        register_of(op) as u8,
        instruction
            .target(address)
            .unwrap_or(reference.field as u32),
    );
    let base = if reference.base == Base::Register {
        B as u8
    } else {
        NO_REGISTER
    };
    let index = if reference.indexed {
        X as u8
    } else {
        NO_REGISTER
    };
    let is_fixed = (base, index) == (NO_REGISTER, NO_REGISTER);
    let is_load = matches!(
        op,
        Op::Lda | Op::Ldx | Op::Ldl | Op::Ldb | Op::Lds | Op::Ldt
    );
    let is_store = matches!(
        op,
        Op::Sta | Op::Stx | Op::Stl | Op::Stb | Op::Sts | Op::Stt
    );
    let kind = match (reference.mode, op) {
        (Mode::Immediate, _) if !is_fixed || op.shape() != Shape::Value => return None,
        (Mode::Immediate, _) if is_load => Kind::Set,
        (Mode::Immediate, _) => return with_constant(op, operand),
        (Mode::Indirect, _) if is_load => Kind::LoadIndirect,
        (Mode::Indirect, _) if is_store => Kind::StoreIndirect,
        (Mode::Indirect, Op::Ldch) => Kind::LoadByteIndirect,
        (Mode::Indirect, Op::Stch) => Kind::StoreByteIndirect,
        (Mode::Indirect, Op::J) => Kind::JumpIndirect,
        (Mode::Indirect, _) => return None,
        _ if op.is_jump() => {
            return jump(instruction, operand)
                .filter(|_| is_fixed && operand != address && operand < memory_size);
        }
        _ => {
            let (direct, general) = match op {
                _ if is_load => (Kind::LoadDirect, Kind::Load),
                _ if is_store => (Kind::StoreDirect, Kind::Store),
                Op::Ldch => (Kind::LoadByte, Kind::LoadByte),
                Op::Stch => (Kind::StoreByte, Kind::StoreByte),
                Op::Add => (Kind::AddDirect, Kind::Add),
                Op::Sub => (Kind::SubDirect, Kind::Sub),
                Op::Mul => (Kind::MulDirect, Kind::Mul),
                Op::Div => (Kind::Div, Kind::Div),
                Op::And => (Kind::AndDirect, Kind::And),
                Op::Or => (Kind::OrDirect, Kind::Or),
                Op::Comp => (Kind::CompDirect, Kind::Comp),
                Op::Tix => (Kind::TixDirect, Kind::Plain),
                _ => return None,
            };
            if is_fixed { direct } else { general }
        }
    };
    Some(Entry {
        kind,
        register,
        base,
        index,
        operand,
    })
}

fn with_constant(op: Op, constant: u32) -> Option<Entry> {
    let (kind, operand) = match op {
        Op::Ldch => (Kind::SetByte, constant & 0xFF),
        Op::Add => (Kind::AddConstant, constant),
        Op::Sub => (Kind::AddConstant, constant.wrapping_neg()),
        Op::Mul => (Kind::MulConstant, constant),
        Op::Div => (Kind::DivConstant, constant),
        Op::And => (Kind::AndConstant, constant),
        Op::Or => (Kind::OrConstant, constant),
        Op::Comp => (Kind::CompConstant, constant),
        Op::Tix => (Kind::TixConstant, constant),
        _ => return None,
    };
    Some(Entry::new(kind, 0, operand))
}

fn between_registers(op: Op, first: u8, second: u8) -> Option<Entry> {
    let kind = match op {
        Op::Clear => return Some(Entry::new(Kind::Set, first, 0)),
        Op::Shiftl => return Some(Entry::new(Kind::Rotate, first, u32::from(second) + 1)),
        Op::Shiftr => return Some(Entry::new(Kind::Shift, first, u32::from(second) + 1)),
        Op::Rmo => Kind::Move,
        Op::Addr => Kind::AddRegister,
        Op::Subr => Kind::SubRegister,
        Op::Mulr => Kind::MulRegister,
        Op::Compr => Kind::CompRegister,
        Op::Tixr => Kind::TixRegister,
        _ => return None,
    };
    Some(Entry {
        base: first,
        ..Entry::new(kind, second, 0)
    })
}

fn jump(instruction: Instruction, target: u32) -> Option<Entry> {
    let mask = match instruction.op {
        Op::Jsub => return Some(Entry::new(Kind::Call, instruction.length as u8, target)),
        Op::Jlt => LESS,
        Op::Jeq => EQUAL,
        Op::Jgt => GREATER,
        _ => LESS | EQUAL | GREATER,
    };
    Some(Entry::new(Kind::Branch, mask, target))
}
