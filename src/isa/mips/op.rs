//! What an instruction does. The `.s` and `.d` forms of a floating-point instruction have the same
//! `Op`.

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add, Addu, Sub, Subu, And, Or, Xor, Nor, Slt, Sltu,
    Addi, Addiu, Slti, Sltiu, Andi, Ori, Xori, Lui,
    Sll, Srl, Sra, Rotr, Sllv, Srlv, Srav, Rotrv,
    Mul, Mult, Multu, Div, Divu, Madd, Maddu, Msub, Msubu, Mfhi, Mflo, Mthi, Mtlo,
    Movz, Movn, Movf, Movt, Clz, Clo, Seb, Seh, Wsbh, Ext, Ins,
    Beq, Bne, Blez, Bgtz, Bltz, Bgez, Bltzal, Bgezal, Bc1f, Bc1t, J, Jal, Jr, Jalr,
    Lb, Lbu, Lh, Lhu, Lw, Lwl, Lwr, Sb, Sh, Sw, Swl, Swr, Sc, Lwc1, Swc1, Ldc1, Sdc1,
    Lwxc1, Swxc1, Ldxc1, Sdxc1, Mfhc1, Mthc1, Di, Ei, Rdhwr,
    FRecip, FRsqrt, FMadd, FMsub, FNmadd, FNmsub,
    Teq, Tne, Tge, Tgeu, Tlt, Tltu, Syscall, Break,
    Mfc0, Mtc0, Cfc0, Ctc0, Eret, Rfe, Mfc1, Mtc1, Cfc1, Ctc1,
    FAdd, FSub, FMul, FDiv, FSqrt, FAbs, FMov, FNeg, FMovf, FMovt, FMovz, FMovn, FCompare,
    Round, Trunc, Ceil, Floor, CvtS, CvtD, CvtW,
    /// Cache, TLB and memory-ordering instructions, which have no effect here.
    Nothing,
}
