//! Cache entries. An entry is an instruction in the form that is quickest to run.
//!
//! An *idiom* is a common sequence of instructions, such as `LDA N`, `ADD #1`, `STA N`. The fast
//! loop runs a whole idiom at once. Other interpreters call this a superinstruction.

use std::ops::Range;

use super::execute::{register_of, uses_float};
use super::{B, X};
use crate::isa::Machine;
use crate::isa::sic::{Base, Instruction, Mode, Opcode, Operand, Shape, decode};

/// A register number that always reads zero. With it, every address can be computed as operand +
/// base + index.
const NO_REGISTER: u8 = 7;

/// Condition codes as bits, so that a jump tests a mask.
pub const LESS: u8 = 1;
pub const EQUAL: u8 = 2;
pub const GREATER: u8 = 4;

/// Passes every kind of entry to the macro `$then`, followed by the idioms, longest first. Choosing
/// the code for an entry takes longer than running that code. An idiom saves time because the
/// choice is made only once for all its instructions.
#[rustfmt::skip]
macro_rules! with_kinds {
    ($then:ident) => { $then! {
        [
            // The operand is a word at a fixed address.
            LoadDirect StoreDirect AddDirect SubDirect MulDirect AndDirect OrDirect
            CompDirect TixDirect
            // The operand is at `operand` + `base` + `index`.
            Load Store LoadByte StoreByte Add Sub Mul Div And Or Comp TestDevice
            // That address holds the operand's address.
            LoadIndirect StoreIndirect LoadByteIndirect StoreByteIndirect JumpIndirect
            AddIndirect SubIndirect CompIndirect
            // The operand is `operand` itself.
            Set SetByte AddConstant MulConstant DivConstant AndConstant OrConstant
            CompConstant TixConstant Rotate Shift
            // The registers are `base` and `register`.
            Move AddRegister SubRegister MulRegister DivRegister CompRegister TixRegister
            // The opcode is `register`. Any operand is at `operand` + `base` + `index`.
            Floating
            // To the entry `operand`. A branch's `register` is its mask, and a call's its length.
            Branch Call Return
            // Not an instruction: the code goes on at the entry `operand`.
            Continue
            // Left to plain stepping.
            Plain
        ]
        Increment: LoadDirect AddConstant StoreDirect;
        Sum: LoadDirect AddDirect StoreDirect;
        Difference: LoadDirect SubDirect StoreDirect;
        IfConstant: LoadDirect CompConstant Branch;
        IfVariable: LoadDirect CompDirect Branch;
        IfElement: Load Comp Branch;
        IfElementVariable: Load CompDirect Branch;
        IfCharacter: LoadByte CompConstant Branch;
        FillLoop: StoreByte TixRegister Branch;
        StrideLoop: AddRegister CompRegister Branch;
        StoreAndTest: StoreDirect CompConstant Branch;
        BranchOnConstant: CompConstant Branch;
        BranchOnVariable: CompDirect Branch;
        BranchOnElement: Comp Branch;
        BranchOnRegister: CompRegister Branch;
        CountToConstant: TixConstant Branch;
        CountToVariable: TixDirect Branch;
        CountToRegister: TixRegister Branch;
        Copy: LoadDirect StoreDirect;
        CopyElement: Load Store;
        Assign: Set StoreDirect;
        AddConstantStore: AddConstant StoreDirect;
        AddStore: AddDirect StoreDirect;
        SubStore: SubDirect StoreDirect;
        MulStore: MulDirect StoreDirect;
        AndStore: AndDirect StoreDirect;
        OrStore: OrDirect StoreDirect;
        LoadAddConstant: LoadDirect AddConstant;
        LoadAdd: LoadDirect AddDirect;
        LoadMulConstant: LoadDirect MulConstant;
        LoadMul: LoadDirect MulDirect;
        SetAdd: Set AddRegister;
        MoveSet: Move Set;
        MoveAddConstant: Move AddConstant;
        MoveAdd: Move AddDirect;
        MoveSub: Move SubRegister;
        MoveLoad: Move Load;
        MoveStore: Move Store;
        MovePush: Move StoreIndirect;
        MoveReturn: Move Return;
    } };
}
pub(super) use with_kinds;

macro_rules! define_kinds {
    ([$($single:ident)*] $($idiom:ident: $($part:ident)+;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum EntryKind { $($single,)* $($idiom,)* }

        /// The idiom that these kinds begin with, or else the first of them.
        pub fn idiom(kinds: &[EntryKind]) -> EntryKind {
            match kinds {
                $([$(EntryKind::$part,)+ ..] => EntryKind::$idiom,)*
                _ => kinds[0],
            }
        }
    };
}
with_kinds!(define_kinds);

pub const LONGEST_IDIOM: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct CacheEntry {
    pub kind: EntryKind,
    pub register: u8,
    pub base: u8,
    pub index: u8,
    pub operand: u32,
}

impl CacheEntry {
    pub fn new(kind: EntryKind, register: u8, operand: u32) -> CacheEntry {
        CacheEntry {
            kind,
            register,
            base: NO_REGISTER,
            index: NO_REGISTER,
            operand,
        }
    }

    pub fn has_target(self) -> bool {
        matches!(
            self.kind,
            EntryKind::Branch | EntryKind::Call | EntryKind::Continue
        )
    }

    pub fn falls_through(self) -> bool {
        !matches!(self.kind, EntryKind::Return | EntryKind::JumpIndirect)
            && (self.kind, self.register) != (EntryKind::Branch, LESS | EQUAL | GREATER)
    }
}

/// The instruction that an entry was made from.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub address: u32,
    /// Zero if the bytes are not an instruction, or if no instruction can follow in memory.
    pub length: u8,
    /// The bits of a three-byte instruction that are simply added to its entry's operand. Programs
    /// that rewrite themselves mostly change these bits, and then the instruction need not be
    /// decoded again.
    pub address_bits: u16,
}

impl Origin {
    pub fn at(address: u32) -> Origin {
        Origin {
            address,
            length: 0,
            address_bits: 0,
        }
    }

    pub fn bytes(self) -> Range<u32> {
        self.address..self.address + u32::from(self.length)
    }

    /// The addresses at which storing a word could change the instruction.
    pub fn watched(self) -> Range<usize> {
        self.address.saturating_sub(2) as usize..self.bytes().end as usize
    }
}

pub fn translate(memory: &[u8], machine: Machine, address: u32) -> (CacheEntry, Origin) {
    let plain = CacheEntry::new(EntryKind::Plain, 0, 0);
    let is_followed =
        |instruction: &Instruction| ((address + instruction.length) as usize) < memory.len();
    let Some(instruction) = decode(&memory[address as usize..], machine).filter(is_followed) else {
        return (plain, Origin::at(address));
    };
    let entry = specialise(instruction, address, memory.len() as u32).unwrap_or(plain);
    let origin = Origin {
        address,
        length: instruction.length as u8,
        address_bits: address_bits(instruction),
    };
    (entry, origin)
}

fn address_bits(instruction: Instruction) -> u16 {
    let op = instruction.op;
    if instruction.length != 3 || op.is_jump() {
        return 0;
    }
    match instruction.reference() {
        None => 0,
        Some(reference) => match (reference.mode, reference.base) {
            // These operands are stored negated, or cut to a byte.
            (Mode::Immediate, _) if matches!(op, Opcode::Sub | Opcode::Ldch) => 0,
            (Mode::Sic, _) => 0x7FFF,
            // The twelfth bit is the sign.
            (_, Base::Pc) => 0x7FF,
            _ => 0xFFF,
        },
    }
}

fn specialise(instruction: Instruction, address: u32, memory_size: u32) -> Option<CacheEntry> {
    let op = instruction.op;
    let reference = match instruction.operand {
        Operand::None if op.is_privileged() => return None,
        Operand::None => return Some(CacheEntry::new(EntryKind::Floating, op as u8, 0)),
        Operand::Pair(first, second) => return between_registers(op, first, second),
        Operand::Memory(_) if op == Opcode::Rsub => {
            return Some(CacheEntry::new(EntryKind::Return, 0, 0));
        }
        Operand::Memory(reference) => reference,
    };
    let register = if uses_float(op) {
        op as u8
    } else {
        register_of(op) as u8
    };
    let operand = instruction
        .target(address)
        .unwrap_or(reference.field as u32);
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
        Opcode::Lda | Opcode::Ldx | Opcode::Ldl | Opcode::Ldb | Opcode::Lds | Opcode::Ldt
    );
    let is_store = matches!(
        op,
        Opcode::Sta | Opcode::Stx | Opcode::Stl | Opcode::Stb | Opcode::Sts | Opcode::Stt
    );
    let kind = match (reference.mode, op) {
        (Mode::Immediate, _) if !is_fixed || op.shape() != Shape::Value => return None,
        (Mode::Immediate, _) if is_load => EntryKind::Set,
        (Mode::Immediate, _) => return with_constant(op, operand),
        (Mode::Indirect, _) if is_load => EntryKind::LoadIndirect,
        (Mode::Indirect, _) if is_store => EntryKind::StoreIndirect,
        (Mode::Indirect, Opcode::Ldch) => EntryKind::LoadByteIndirect,
        (Mode::Indirect, Opcode::Stch) => EntryKind::StoreByteIndirect,
        (Mode::Indirect, Opcode::J) => EntryKind::JumpIndirect,
        (Mode::Indirect, Opcode::Add) => EntryKind::AddIndirect,
        (Mode::Indirect, Opcode::Sub) => EntryKind::SubIndirect,
        (Mode::Indirect, Opcode::Comp) => EntryKind::CompIndirect,
        (Mode::Indirect, _) => return None,
        _ if uses_float(op) => EntryKind::Floating,
        (_, Opcode::Td) => EntryKind::TestDevice,
        _ if op.is_jump() => {
            let is_plain = is_fixed && operand != address && operand < memory_size;
            return if is_plain {
                jump(instruction, operand)
            } else {
                None
            };
        }
        _ => {
            let (direct, general) = match op {
                _ if is_load => (EntryKind::LoadDirect, EntryKind::Load),
                _ if is_store => (EntryKind::StoreDirect, EntryKind::Store),
                Opcode::Ldch => (EntryKind::LoadByte, EntryKind::LoadByte),
                Opcode::Stch => (EntryKind::StoreByte, EntryKind::StoreByte),
                Opcode::Add => (EntryKind::AddDirect, EntryKind::Add),
                Opcode::Sub => (EntryKind::SubDirect, EntryKind::Sub),
                Opcode::Mul => (EntryKind::MulDirect, EntryKind::Mul),
                Opcode::Div => (EntryKind::Div, EntryKind::Div),
                Opcode::And => (EntryKind::AndDirect, EntryKind::And),
                Opcode::Or => (EntryKind::OrDirect, EntryKind::Or),
                Opcode::Comp => (EntryKind::CompDirect, EntryKind::Comp),
                Opcode::Tix => (EntryKind::TixDirect, EntryKind::Plain),
                _ => return None,
            };
            if is_fixed { direct } else { general }
        }
    };
    Some(CacheEntry {
        kind,
        register,
        base,
        index,
        operand,
    })
}

fn with_constant(op: Opcode, constant: u32) -> Option<CacheEntry> {
    let (kind, operand) = match op {
        Opcode::Ldch => (EntryKind::SetByte, constant & 0xFF),
        Opcode::Add => (EntryKind::AddConstant, constant),
        Opcode::Sub => (EntryKind::AddConstant, constant.wrapping_neg()),
        Opcode::Mul => (EntryKind::MulConstant, constant),
        Opcode::Div => (EntryKind::DivConstant, constant),
        Opcode::And => (EntryKind::AndConstant, constant),
        Opcode::Or => (EntryKind::OrConstant, constant),
        Opcode::Comp => (EntryKind::CompConstant, constant),
        Opcode::Tix => (EntryKind::TixConstant, constant),
        _ => return None,
    };
    Some(CacheEntry::new(kind, 0, operand))
}

fn between_registers(op: Opcode, first: u8, second: u8) -> Option<CacheEntry> {
    let kind = match op {
        Opcode::Clear => return Some(CacheEntry::new(EntryKind::Set, first, 0)),
        Opcode::Shiftl => {
            return Some(CacheEntry::new(
                EntryKind::Rotate,
                first,
                u32::from(second) + 1,
            ));
        }
        Opcode::Shiftr => {
            return Some(CacheEntry::new(
                EntryKind::Shift,
                first,
                u32::from(second) + 1,
            ));
        }
        Opcode::Rmo => EntryKind::Move,
        Opcode::Addr => EntryKind::AddRegister,
        Opcode::Subr => EntryKind::SubRegister,
        Opcode::Mulr => EntryKind::MulRegister,
        Opcode::Divr => EntryKind::DivRegister,
        Opcode::Compr => EntryKind::CompRegister,
        Opcode::Tixr => EntryKind::TixRegister,
        _ => return None,
    };
    Some(CacheEntry {
        base: first,
        ..CacheEntry::new(kind, second, 0)
    })
}

fn jump(instruction: Instruction, target: u32) -> Option<CacheEntry> {
    let mask = match instruction.op {
        Opcode::Jsub => {
            return Some(CacheEntry::new(
                EntryKind::Call,
                instruction.length as u8,
                target,
            ));
        }
        Opcode::Jlt => LESS,
        Opcode::Jeq => EQUAL,
        Opcode::Jgt => GREATER,
        _ => LESS | EQUAL | GREATER,
    };
    Some(CacheEntry::new(EntryKind::Branch, mask, target))
}
