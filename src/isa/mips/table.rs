//! The real instructions, shared by the assembler, decoder and interpreter.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::Op;
use super::Slot::{self, *};

/// One way to write one instruction.
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: String,
    pub op: Op,
    /// The word with every operand zero.
    pub bits: u32,
    pub slots: &'static [Slot],
    /// The bits that no operand uses.
    fixed: u32,
}

type TableRow = (&'static str, Op, u32, &'static [Slot]);

const SHIFT: Slot = Number(6, 5);
const TESTED_FLAG: Slot = Number(18, 3);
const SELECT: Slot = Number(0, 3);
const LONG_CODE: Slot = Number(6, 20);
const SET_FLAG: Slot = Number(8, 3);

/// A form that leaves out an operand comes before the full form, so that decoding prefers it.
const ROWS: &[TableRow] = &[
    ("nop", Op::Sll, 0x0000_0000, &[]),
    ("ssnop", Op::Sll, 0x0000_0040, &[]),
    ("ehb", Op::Sll, 0x0000_00C0, &[]),
    ("add", Op::Add, 0x0000_0020, &[Rd, Rs, Rt]),
    ("addu", Op::Addu, 0x0000_0021, &[Rd, Rs, Rt]),
    ("sub", Op::Sub, 0x0000_0022, &[Rd, Rs, Rt]),
    ("subu", Op::Subu, 0x0000_0023, &[Rd, Rs, Rt]),
    ("and", Op::And, 0x0000_0024, &[Rd, Rs, Rt]),
    ("or", Op::Or, 0x0000_0025, &[Rd, Rs, Rt]),
    ("xor", Op::Xor, 0x0000_0026, &[Rd, Rs, Rt]),
    ("nor", Op::Nor, 0x0000_0027, &[Rd, Rs, Rt]),
    ("slt", Op::Slt, 0x0000_002A, &[Rd, Rs, Rt]),
    ("sltu", Op::Sltu, 0x0000_002B, &[Rd, Rs, Rt]),
    ("movz", Op::Movz, 0x0000_000A, &[Rd, Rs, Rt]),
    ("movn", Op::Movn, 0x0000_000B, &[Rd, Rs, Rt]),
    ("mul", Op::Mul, 0x7000_0002, &[Rd, Rs, Rt]),
    ("addi", Op::Addi, 0x2000_0000, &[Rt, Rs, Signed]),
    ("addiu", Op::Addiu, 0x2400_0000, &[Rt, Rs, Signed]),
    ("slti", Op::Slti, 0x2800_0000, &[Rt, Rs, Signed]),
    ("sltiu", Op::Sltiu, 0x2C00_0000, &[Rt, Rs, Signed]),
    ("andi", Op::Andi, 0x3000_0000, &[Rt, Rs, Unsigned]),
    ("ori", Op::Ori, 0x3400_0000, &[Rt, Rs, Unsigned]),
    ("xori", Op::Xori, 0x3800_0000, &[Rt, Rs, Unsigned]),
    ("lui", Op::Lui, 0x3C00_0000, &[Rt, Unsigned]),
    ("sll", Op::Sll, 0x0000_0000, &[Rd, Rt, SHIFT]),
    ("srl", Op::Srl, 0x0000_0002, &[Rd, Rt, SHIFT]),
    ("sra", Op::Sra, 0x0000_0003, &[Rd, Rt, SHIFT]),
    ("rotr", Op::Rotr, 0x0020_0002, &[Rd, Rt, SHIFT]),
    ("sllv", Op::Sllv, 0x0000_0004, &[Rd, Rt, Rs]),
    ("srlv", Op::Srlv, 0x0000_0006, &[Rd, Rt, Rs]),
    ("srav", Op::Srav, 0x0000_0007, &[Rd, Rt, Rs]),
    ("rotrv", Op::Rotrv, 0x0000_0046, &[Rd, Rt, Rs]),
    ("mult", Op::Mult, 0x0000_0018, &[Rs, Rt]),
    ("multu", Op::Multu, 0x0000_0019, &[Rs, Rt]),
    ("div", Op::Div, 0x0000_001A, &[Rs, Rt]),
    ("divu", Op::Divu, 0x0000_001B, &[Rs, Rt]),
    ("madd", Op::Madd, 0x7000_0000, &[Rs, Rt]),
    ("maddu", Op::Maddu, 0x7000_0001, &[Rs, Rt]),
    ("msub", Op::Msub, 0x7000_0004, &[Rs, Rt]),
    ("msubu", Op::Msubu, 0x7000_0005, &[Rs, Rt]),
    ("mfhi", Op::Mfhi, 0x0000_0010, &[Rd]),
    ("mflo", Op::Mflo, 0x0000_0012, &[Rd]),
    ("mthi", Op::Mthi, 0x0000_0011, &[Rs]),
    ("mtlo", Op::Mtlo, 0x0000_0013, &[Rs]),
    ("jr", Op::Jr, 0x0000_0008, &[Rs]),
    ("movf", Op::Movf, 0x0000_0001, &[Rd, Rs]),
    ("movt", Op::Movt, 0x0001_0001, &[Rd, Rs]),
    ("movf", Op::Movf, 0x0000_0001, &[Rd, Rs, TESTED_FLAG]),
    ("movt", Op::Movt, 0x0001_0001, &[Rd, Rs, TESTED_FLAG]),
    ("clz", Op::Clz, 0x7000_0020, &[RdAndRt, Rs]),
    ("clo", Op::Clo, 0x7000_0021, &[RdAndRt, Rs]),
    ("seb", Op::Seb, 0x7C00_0420, &[Rd, Rt]),
    ("seh", Op::Seh, 0x7C00_0620, &[Rd, Rt]),
    ("wsbh", Op::Wsbh, 0x7C00_00A0, &[Rd, Rt]),
    ("ext", Op::Ext, 0x7C00_0000, &[Rt, Rs, SHIFT, Width]),
    ("ins", Op::Ins, 0x7C00_0004, &[Rt, Rs, SHIFT, TopBit]),
    ("beq", Op::Beq, 0x1000_0000, &[Rs, Rt, Branch]),
    ("bne", Op::Bne, 0x1400_0000, &[Rs, Rt, Branch]),
    ("beql", Op::Beq, 0x5000_0000, &[Rs, Rt, Branch]),
    ("bnel", Op::Bne, 0x5400_0000, &[Rs, Rt, Branch]),
    ("blez", Op::Blez, 0x1800_0000, &[Rs, Branch]),
    ("bgtz", Op::Bgtz, 0x1C00_0000, &[Rs, Branch]),
    ("blezl", Op::Blez, 0x5800_0000, &[Rs, Branch]),
    ("bgtzl", Op::Bgtz, 0x5C00_0000, &[Rs, Branch]),
    ("bltz", Op::Bltz, 0x0400_0000, &[Rs, Branch]),
    ("bgez", Op::Bgez, 0x0401_0000, &[Rs, Branch]),
    ("bltzl", Op::Bltz, 0x0402_0000, &[Rs, Branch]),
    ("bgezl", Op::Bgez, 0x0403_0000, &[Rs, Branch]),
    ("bltzal", Op::Bltzal, 0x0410_0000, &[Rs, Branch]),
    ("bgezal", Op::Bgezal, 0x0411_0000, &[Rs, Branch]),
    ("bltzall", Op::Bltzal, 0x0412_0000, &[Rs, Branch]),
    ("bgezall", Op::Bgezal, 0x0413_0000, &[Rs, Branch]),
    ("bc1f", Op::Bc1f, 0x4500_0000, &[Branch]),
    ("bc1t", Op::Bc1t, 0x4501_0000, &[Branch]),
    ("bc1fl", Op::Bc1f, 0x4502_0000, &[Branch]),
    ("bc1tl", Op::Bc1t, 0x4503_0000, &[Branch]),
    ("bc1f", Op::Bc1f, 0x4500_0000, &[TESTED_FLAG, Branch]),
    ("bc1t", Op::Bc1t, 0x4501_0000, &[TESTED_FLAG, Branch]),
    ("bc1fl", Op::Bc1f, 0x4502_0000, &[TESTED_FLAG, Branch]),
    ("bc1tl", Op::Bc1t, 0x4503_0000, &[TESTED_FLAG, Branch]),
    ("j", Op::J, 0x0800_0000, &[Jump]),
    ("jal", Op::Jal, 0x0C00_0000, &[Jump]),
    ("jalr", Op::Jalr, 0x0000_F809, &[Rs]),
    ("jalr", Op::Jalr, 0x0000_0009, &[Rd, Rs]),
    ("lb", Op::Lb, 0x8000_0000, &[Rt, Memory]),
    ("lh", Op::Lh, 0x8400_0000, &[Rt, Memory]),
    ("lwl", Op::Lwl, 0x8800_0000, &[Rt, Memory]),
    ("lw", Op::Lw, 0x8C00_0000, &[Rt, Memory]),
    ("lbu", Op::Lbu, 0x9000_0000, &[Rt, Memory]),
    ("lhu", Op::Lhu, 0x9400_0000, &[Rt, Memory]),
    ("lwr", Op::Lwr, 0x9800_0000, &[Rt, Memory]),
    ("sb", Op::Sb, 0xA000_0000, &[Rt, Memory]),
    ("sh", Op::Sh, 0xA400_0000, &[Rt, Memory]),
    ("swl", Op::Swl, 0xA800_0000, &[Rt, Memory]),
    ("sw", Op::Sw, 0xAC00_0000, &[Rt, Memory]),
    ("swr", Op::Swr, 0xB800_0000, &[Rt, Memory]),
    ("ll", Op::Lw, 0xC000_0000, &[Rt, Memory]),
    ("sc", Op::Sc, 0xE000_0000, &[Rt, Memory]),
    ("lwc1", Op::Lwc1, 0xC400_0000, &[Ft, Memory]),
    ("ldc1", Op::Ldc1, 0xD400_0000, &[Ft, Memory]),
    ("swc1", Op::Swc1, 0xE400_0000, &[Ft, Memory]),
    ("sdc1", Op::Sdc1, 0xF400_0000, &[Ft, Memory]),
    ("cache", Op::Nothing, 0xBC00_0000, &[Number(16, 5), Memory]),
    ("pref", Op::Nothing, 0xCC00_0000, &[Number(16, 5), Memory]),
    ("tge", Op::Tge, 0x0000_0030, &[Rs, Rt]),
    ("tgeu", Op::Tgeu, 0x0000_0031, &[Rs, Rt]),
    ("tlt", Op::Tlt, 0x0000_0032, &[Rs, Rt]),
    ("tltu", Op::Tltu, 0x0000_0033, &[Rs, Rt]),
    ("teq", Op::Teq, 0x0000_0034, &[Rs, Rt]),
    ("tne", Op::Tne, 0x0000_0036, &[Rs, Rt]),
    ("tge", Op::Tge, 0x0000_0030, &[Rs, Rt, Number(6, 10)]),
    ("tgeu", Op::Tgeu, 0x0000_0031, &[Rs, Rt, Number(6, 10)]),
    ("tlt", Op::Tlt, 0x0000_0032, &[Rs, Rt, Number(6, 10)]),
    ("tltu", Op::Tltu, 0x0000_0033, &[Rs, Rt, Number(6, 10)]),
    ("teq", Op::Teq, 0x0000_0034, &[Rs, Rt, Number(6, 10)]),
    ("tne", Op::Tne, 0x0000_0036, &[Rs, Rt, Number(6, 10)]),
    ("tgei", Op::Tge, 0x0408_0000, &[Rs, Signed]),
    ("tgeiu", Op::Tgeu, 0x0409_0000, &[Rs, Signed]),
    ("tlti", Op::Tlt, 0x040A_0000, &[Rs, Signed]),
    ("tltiu", Op::Tltu, 0x040B_0000, &[Rs, Signed]),
    ("teqi", Op::Teq, 0x040C_0000, &[Rs, Signed]),
    ("tnei", Op::Tne, 0x040E_0000, &[Rs, Signed]),
    ("syscall", Op::Syscall, 0x0000_000C, &[]),
    ("break", Op::Break, 0x0000_000D, &[]),
    ("sync", Op::Nothing, 0x0000_000F, &[]),
    ("sync", Op::Nothing, 0x0000_000F, &[SHIFT]),
    ("break", Op::Break, 0x0000_000D, &[Number(16, 10)]),
    (
        "break",
        Op::Break,
        0x0000_000D,
        &[Number(16, 10), Number(6, 10)],
    ),
    // MARS has one code of 20 bits, and GNU as two of 10.
    ("break", Op::Break, 0x0000_000D, &[LONG_CODE]),
    ("syscall", Op::Syscall, 0x0000_000C, &[LONG_CODE]),
    ("mfc0", Op::Mfc0, 0x4000_0000, &[Rt, Control]),
    ("mtc0", Op::Mtc0, 0x4080_0000, &[Rt, Control]),
    ("cfc1", Op::Cfc1, 0x4440_0000, &[Rt, Control]),
    ("ctc1", Op::Ctc1, 0x44C0_0000, &[Rt, Control]),
    ("cfc0", Op::Cfc0, 0x4040_0000, &[Rt, Control]),
    ("ctc0", Op::Ctc0, 0x40C0_0000, &[Rt, Control]),
    ("mfc1", Op::Mfc1, 0x4400_0000, &[Rt, Fs]),
    ("mtc1", Op::Mtc1, 0x4480_0000, &[Rt, Fs]),
    ("mfc0", Op::Mfc0, 0x4000_0000, &[Rt, Control, SELECT]),
    ("mtc0", Op::Mtc0, 0x4080_0000, &[Rt, Control, SELECT]),
    ("mfhc1", Op::Mfhc1, 0x4460_0000, &[Rt, Fs]),
    ("mthc1", Op::Mthc1, 0x44E0_0000, &[Rt, Fs]),
    ("di", Op::Di, 0x4160_6000, &[]),
    ("ei", Op::Ei, 0x4160_6020, &[]),
    ("di", Op::Di, 0x4160_6000, &[Rt]),
    ("ei", Op::Ei, 0x4160_6020, &[Rt]),
    ("wait", Op::Nothing, 0x4200_0020, &[]),
    ("rdhwr", Op::Rdhwr, 0x7C00_003B, &[Rt, Control]),
    ("synci", Op::Nothing, 0x041F_0000, &[Memory]),
    ("jr.hb", Op::Jr, 0x0000_0408, &[Rs]),
    ("jalr.hb", Op::Jalr, 0x0000_FC09, &[Rs]),
    ("jalr.hb", Op::Jalr, 0x0000_0409, &[Rd, Rs]),
    ("lwxc1", Op::Lwxc1, 0x4C00_0000, &[Fd, Rt, Base]),
    ("ldxc1", Op::Ldxc1, 0x4C00_0001, &[Fd, Rt, Base]),
    ("swxc1", Op::Swxc1, 0x4C00_0008, &[Fs, Rt, Base]),
    ("sdxc1", Op::Sdxc1, 0x4C00_0009, &[Fs, Rt, Base]),
    ("madd.s", Op::FMadd, 0x4C00_0020, &[Fd, Fr, Fs, Ft]),
    ("madd.d", Op::FMadd, 0x4C00_0021, &[Fd, Fr, Fs, Ft]),
    ("msub.s", Op::FMsub, 0x4C00_0028, &[Fd, Fr, Fs, Ft]),
    ("msub.d", Op::FMsub, 0x4C00_0029, &[Fd, Fr, Fs, Ft]),
    ("nmadd.s", Op::FNmadd, 0x4C00_0030, &[Fd, Fr, Fs, Ft]),
    ("nmadd.d", Op::FNmadd, 0x4C00_0031, &[Fd, Fr, Fs, Ft]),
    ("nmsub.s", Op::FNmsub, 0x4C00_0038, &[Fd, Fr, Fs, Ft]),
    ("nmsub.d", Op::FNmsub, 0x4C00_0039, &[Fd, Fr, Fs, Ft]),
    ("eret", Op::Eret, 0x4200_0018, &[]),
    ("rfe", Op::Rfe, 0x4200_0010, &[]),
    ("tlbr", Op::Nothing, 0x4200_0001, &[]),
    ("tlbwi", Op::Nothing, 0x4200_0002, &[]),
    ("tlbwr", Op::Nothing, 0x4200_0006, &[]),
    ("tlbp", Op::Nothing, 0x4200_0008, &[]),
    ("cvt.s.d", Op::CvtS, 0x4620_0020, &[Fd, Fs]),
    ("cvt.s.w", Op::CvtS, 0x4680_0020, &[Fd, Fs]),
    ("cvt.d.s", Op::CvtD, 0x4600_0021, &[Fd, Fs]),
    ("cvt.d.w", Op::CvtD, 0x4680_0021, &[Fd, Fs]),
];

/// Each of these exists as `.s` and as `.d`.
const FLOAT_ROWS: &[TableRow] = &[
    ("add", Op::FAdd, 0x0000_0000, &[Fd, Fs, Ft]),
    ("sub", Op::FSub, 0x0000_0001, &[Fd, Fs, Ft]),
    ("mul", Op::FMul, 0x0000_0002, &[Fd, Fs, Ft]),
    ("div", Op::FDiv, 0x0000_0003, &[Fd, Fs, Ft]),
    ("sqrt", Op::FSqrt, 0x0000_0004, &[Fd, Fs]),
    ("recip", Op::FRecip, 0x0000_0015, &[Fd, Fs]),
    ("rsqrt", Op::FRsqrt, 0x0000_0016, &[Fd, Fs]),
    ("abs", Op::FAbs, 0x0000_0005, &[Fd, Fs]),
    ("mov", Op::FMov, 0x0000_0006, &[Fd, Fs]),
    ("neg", Op::FNeg, 0x0000_0007, &[Fd, Fs]),
    ("round.w", Op::Round, 0x0000_000C, &[Fd, Fs]),
    ("trunc.w", Op::Trunc, 0x0000_000D, &[Fd, Fs]),
    ("ceil.w", Op::Ceil, 0x0000_000E, &[Fd, Fs]),
    ("floor.w", Op::Floor, 0x0000_000F, &[Fd, Fs]),
    ("cvt.w", Op::CvtW, 0x0000_0024, &[Fd, Fs]),
    ("movf", Op::FMovf, 0x0000_0011, &[Fd, Fs]),
    ("movt", Op::FMovt, 0x0001_0011, &[Fd, Fs]),
    ("movf", Op::FMovf, 0x0000_0011, &[Fd, Fs, TESTED_FLAG]),
    ("movt", Op::FMovt, 0x0001_0011, &[Fd, Fs, TESTED_FLAG]),
    ("movz", Op::FMovz, 0x0000_0012, &[Fd, Fs, Rt]),
    ("movn", Op::FMovn, 0x0000_0013, &[Fd, Fs, Rt]),
];

/// The conditions of `c.cond.fmt`, in the order of their codes.
const CONDITIONS: &str = "f un eq ueq olt ult ole ule sf ngle seq ngl lt nge le ngt";

pub fn specs() -> &'static [Spec] {
    static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
        let mut specs = Vec::new();
        for &(name, op, bits, slots) in ROWS {
            specs.push(Spec::new(name.to_owned(), op, bits, slots));
        }
        for (suffix, format) in [("s", 0x4600_0000), ("d", 0x4620_0000)] {
            for &(name, op, bits, slots) in FLOAT_ROWS {
                let name = format!("{name}.{suffix}");
                specs.push(Spec::new(name, op, format | bits, slots));
            }
            for (code, condition) in CONDITIONS.split(' ').enumerate() {
                let bits = format | 0x30 | code as u32;
                for slots in [&[Fs, Ft][..], &[SET_FLAG, Fs, Ft]] {
                    let name = format!("c.{condition}.{suffix}");
                    specs.push(Spec::new(name, Op::FCompare, bits, slots));
                }
            }
        }
        specs
    });
    &SPECS
}

pub fn decode(word: u32) -> Option<&'static Spec> {
    specs().iter().find(|spec| word & spec.fixed == spec.bits)
}

impl Op {
    /// The way to write this operation that has the most operands. If several have as many, it is
    /// the first in the table.
    pub fn spec(self) -> &'static Spec {
        static BY_OP: LazyLock<Vec<&Spec>> = LazyLock::new(|| {
            let mut specs: Vec<&Spec> = specs().iter().collect();
            specs.sort_by_key(|spec| (spec.op as u8, Reverse(spec.slots.len())));
            specs.dedup_by_key(|spec| spec.op);
            specs
        });
        BY_OP[self as usize]
    }
}

impl Spec {
    fn new(name: String, op: Op, bits: u32, slots: &'static [Slot]) -> Spec {
        let mut fixed = u32::MAX;
        for slot in slots {
            fixed &= !slot.mask();
        }
        Spec {
            name,
            op,
            bits,
            slots,
            fixed,
        }
    }

    /// Where the branch or jump at `address` goes.
    pub fn target(&self, word: u32, address: u32) -> Option<u32> {
        let next = address.wrapping_add(4);
        match self.slots.last()? {
            Branch => Some(next.wrapping_add_signed(i32::from(word as i16) << 2)),
            Jump => Some(next & 0xF000_0000 | Jump.get(word) << 2),
            _ => None,
        }
    }

    /// The operation and the operands as source text, with `symbol` for any immediate or target.
    pub fn spell(&self, word: u32, symbol: Option<&str>) -> (&str, String) {
        let mut operands = Vec::new();
        for slot in self.slots {
            operands.push(slot.spell(word, symbol));
        }
        (&self.name, operands.join(", ").replace(", (", "("))
    }

    /// Whether assembling [`Self::spell`]'s text gives this word again.
    pub fn can_spell(&self, word: u32) -> bool {
        self.slots.iter().all(|&slot| match slot {
            RdAndRt => Rd.get(word) == Rt.get(word),
            Width => Fd.get(word) + slot.get(word) < 32,
            TopBit => Fd.get(word) <= slot.get(word),
            _ => !self.takes_double(slot) || slot.get(word) % 2 == 0,
        })
    }

    /// Whether it is an indexed load or store, or a multiply-add. Their lowest bit means "double".
    fn is_cop1x(&self) -> bool {
        self.bits >> 26 == 0x13
    }

    /// Whether this slot names a pair of floating-point registers, and so must be even.
    pub fn takes_double(&self, slot: Slot) -> bool {
        let source_is_double = self.bits >> 21 == 0x4620_0000 >> 21;
        match (slot, self.op) {
            (Ft, Op::Ldc1 | Op::Sdc1) | (Fd, Op::CvtD) => true,
            (Fd, Op::CvtS | Op::CvtW | Op::Round | Op::Trunc | Op::Ceil | Op::Floor) => false,
            (Fs, Op::Mfhc1 | Op::Mthc1) => true,
            (Fd | Fr | Fs | Ft, _) if self.is_cop1x() => self.bits & 1 == 1,
            (Fd | Fs | Ft, _) => source_is_double,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_operation_has_a_row_and_every_row_decodes_to_its_operation() {
        for spec in super::specs() {
            assert_eq!(spec.op.spec().op, spec.op);
            assert_eq!(
                super::decode(spec.bits).map(|decoded| decoded.op),
                Some(spec.op),
                "{}",
                spec.name
            );
        }
    }
}
