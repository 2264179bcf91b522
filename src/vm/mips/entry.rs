//! The instructions of the text segment, in the form that is quickest to run.
//!
//! An *idiom* is a common sequence of instructions, such as `slt` and `bne`. Choosing the code for
//! an instruction takes longer than running that code, so the fast loop chooses once for a whole
//! idiom.

use super::common::Decoded;
use super::memory::Memory;
use super::rare::is_likely_branch;
use crate::isa::mips::Op;

/// Passes three lists to the macro `$then`: the integer instructions of the fast loop, its
/// floating-point instructions, and the idioms, longest first.
#[rustfmt::skip]
macro_rules! with_instructions {
    ($then:ident) => { $then! {
        [
            Add Addu Sub Subu And Or Xor Nor Slt Sltu Addi Addiu Slti Sltiu Andi Ori Xori Lui
            Sll Srl Sra Rotr Sllv Srlv Srav Rotrv Movz Movn Mfhi Mflo Mul Mult Multu Div Divu
            Lw Lh Lhu Lb Lbu Sw Sh Sb Beq Bne Blez Bgtz Bltz Bgez J Jr Jal Jalr
        ]
        [
            Lwc1 Swc1 Ldc1 Sdc1 Mfc1 Mtc1 Bc1f Bc1t
            FAdd FSub FMul FDiv FSqrt FAbs FNeg FMov FCompare CvtS CvtD CvtW
        ]
        // An array is filled.
        SbAdduSltBne: Sb Addu Slt Bne;
        SbAdduSltuBne: Sb Addu Sltu Bne;
        SbAddSltBne: Sb Add Slt Bne;
        SwAddiSltBne: Sw Addi Slt Bne;
        SwAddiuSltBne: Sw Addiu Slt Bne;
        // A counter is stepped and tested.
        AddiSltBne: Addi Slt Bne;
        AddiSltBeq: Addi Slt Beq;
        AddiuSltBne: Addiu Slt Bne;
        AddiuSltuBne: Addiu Sltu Bne;
        AddSltBne: Add Slt Bne;
        AdduSltBne: Addu Slt Bne;
        AdduSltuBne: Addu Sltu Bne;
        SwAddiBne: Sw Addi Bne;
        SwAddiuBne: Sw Addiu Bne;
        // An element of an array is reached.
        SllAddLw: Sll Add Lw;
        SllAdduLw: Sll Addu Lw;
        LuiAdduLw: Lui Addu Lw;
        LuiAdduSw: Lui Addu Sw;
        AdduLbuBne: Addu Lbu Bne;
        AdduLbuBeq: Addu Lbu Beq;
        LwSltBne: Lw Slt Bne;
        LwSltBeq: Lw Slt Beq;
        // A subroutine begins or ends.
        AddiSwSw: Addi Sw Sw;
        AddiuSwSw: Addiu Sw Sw;
        LwAddiJr: Lw Addi Jr;
        LwAddiuJr: Lw Addiu Jr;
        // A value is tested.
        SltBne: Slt Bne;
        SltBeq: Slt Beq;
        SltuBne: Sltu Bne;
        SltuBeq: Sltu Beq;
        SltiBne: Slti Bne;
        SltiBeq: Slti Beq;
        AndiBne: Andi Bne;
        AndiBeq: Andi Beq;
        LbBne: Lb Bne;
        LbBeq: Lb Beq;
        LbuBne: Lbu Bne;
        LbuBeq: Lbu Beq;
        // Something is added before a jump.
        AddiBne: Addi Bne;
        AddiBeq: Addi Beq;
        AddiJ: Addi J;
        AddiJal: Addi Jal;
        AddiJr: Addi Jr;
        AddiuBne: Addiu Bne;
        AddiuBeq: Addiu Beq;
        AddiuJ: Addiu J;
        AddiuJal: Addiu Jal;
        AddiuJr: Addiu Jr;
        AdduJal: Addu Jal;
        AdduJr: Addu Jr;
        // Pseudo-instructions become these.
        LuiOri: Lui Ori;
        LuiAddiu: Lui Addiu;
        LuiLw: Lui Lw;
        LuiSw: Lui Sw;
        DivMfhi: Div Mfhi;
        DivMflo: Div Mflo;
        // Loads and stores have these neighbours.
        LwLw: Lw Lw;
        SwSw: Sw Sw;
        SwLw: Sw Lw;
        LwAdd: Lw Add;
        LwAddu: Lw Addu;
        AddLw: Add Lw;
        AdduLw: Addu Lw;
        SwAddi: Sw Addi;
        SwAddiu: Sw Addiu;
        SbAddi: Sb Addi;
        SbAddiu: Sb Addiu;
        AddiSw: Addi Sw;
        AddiuSw: Addiu Sw;
        // Arithmetic goes on.
        AddiAddi: Addi Addi;
        AddiuAddiu: Addiu Addiu;
        AddAddi: Add Addi;
        AdduAddiu: Addu Addiu;
        SllAdd: Sll Add;
        SllAddu: Sll Addu;
    } };
}
pub(super) use with_instructions;

pub const LONGEST_IDIOM: usize = 4;

macro_rules! define_kinds {
    ([$($integer:ident)*] [$($float:ident)*] $($idiom:ident: $($part:ident)+;)*) => {
        /// `Plain` is left to plain stepping.
        #[derive(Clone, Copy, Default, PartialEq, Eq)]
        pub enum FastKind { #[default] Plain, $($integer,)* $($float,)* $($idiom,)* }

        fn kind_of(op: Op) -> FastKind {
            match op {
                $(Op::$integer => FastKind::$integer,)*
                $(Op::$float => FastKind::$float,)*
                _ => FastKind::Plain,
            }
        }

        #[inline(always)]
        pub fn is_float(op: Op) -> bool {
            matches!(op, $(Op::$float)|*)
        }

        /// The idiom that these kinds begin with, or else the first of them.
        fn idiom(kinds: &[FastKind]) -> FastKind {
            match kinds {
                $([$(FastKind::$part,)+ ..] => FastKind::$idiom,)*
                _ => kinds[0],
            }
        }
    };
}
with_instructions!(define_kinds);

/// Like `Decoded`, but a branch or a jump to a label has the index of its target.
#[derive(Clone, Copy, Default)]
pub struct FastEntry {
    pub kind: FastKind,
    to: u8,
    rs: u8,
    rt: u8,
    immediate: u32,
}

impl FastEntry {
    #[inline(always)]
    pub fn decoded(&self, op: Op) -> Decoded {
        Decoded {
            op,
            to: self.to,
            rs: self.rs,
            rt: self.rt,
            immediate: self.immediate,
        }
    }
}

/// An entry for each word of the text, up to the last one that has run. After that come enough
/// plain entries for the fast loop to look at a whole idiom with one bounds check.
#[derive(Default)]
pub struct FastCode {
    /// An entry that begins an idiom has the idiom's kind.
    pub entries: Vec<FastEntry>,
    /// Each entry's own kind, without regard to idioms.
    kinds: Vec<FastKind>,
}

impl FastCode {
    /// Adds the instruction `word`, which has just been decoded.
    pub fn add(&mut self, index: usize, decoded: Decoded, word: u32, memory: &Memory) {
        use Op::*;
        let immediate = match decoded.op {
            Beq | Bne | Blez | Bgtz | Bltz | Bgez | Bc1f | Bc1t | J | Jal => {
                memory.text_index(decoded.immediate) as u32
            }
            _ if word >> 26 == COPROCESSOR_1 => word,
            _ => decoded.immediate,
        };
        // Such a branch may skip its delay slot, which only plain stepping can do.
        let kind = if is_likely_branch(word) {
            FastKind::Plain
        } else {
            kind_of(decoded.op)
        };
        let entry = FastEntry {
            kind,
            to: decoded.to,
            rs: decoded.rs,
            rt: decoded.rt,
            immediate,
        };
        self.set(index, entry);
    }

    /// Forgets an instruction that has been overwritten.
    pub fn remove(&mut self, index: usize) {
        self.set(index, FastEntry::default());
    }

    fn set(&mut self, index: usize, entry: FastEntry) {
        let length = self.entries.len().max(index + LONGEST_IDIOM);
        self.entries.resize(length, FastEntry::default());
        self.kinds.resize(length, FastKind::Plain);
        (self.entries[index], self.kinds[index]) = (entry, entry.kind);
        for first in index.saturating_sub(LONGEST_IDIOM - 1)..=index {
            self.entries[first].kind = idiom(&self.kinds[first..]);
        }
    }
}

/// The opcode of floating-point arithmetic.
const COPROCESSOR_1: u32 = 0x11;
