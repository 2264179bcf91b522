//! How an instruction uses registers and memory, in the form that the checker needs.

use crate::isa::mips::{Op, Slot, decode};
use crate::vm::check::Tag;
use crate::vm::mips::common::{Decoded, HI, LO};

/// The checker numbers the floating-point registers after the others.
pub const FIRST_FLOAT: u8 = 64;
/// The floating-point condition flags, taken together.
pub const FLAGS: u8 = 96;
/// Results that nothing keeps go here.
const NOWHERE: u8 = 97;

#[derive(Clone, Copy)]
pub struct Usage {
    pub rule: TagRule,
    /// For a load or a store, the first is the base, and the second is what is stored.
    pub sources: [u8; 2],
    pub result: u8,
    /// A bit for each general register that is read, and for the one that is written.
    pub reads: u32,
    pub writes: u32,
    pub immediate: u32,
    /// The tag of the label in the operand.
    pub named: Tag,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TagRule {
    Sum,
    Difference,
    Mixture,
    /// A mixture that goes into hi and lo as well.
    Product,
    /// The result is plain, whatever the sources hold.
    Plain,
    /// The size is in bytes.
    Load(u8),
    Store(u8),
    /// A store of a kind that is not followed exactly.
    OtherStore,
    Branch,
    Call,
    /// A jump to the address in a register, which may be a return.
    JumpRegister,
    SystemCall,
}

impl Usage {
    pub fn of(word: u32, decoded: Decoded, named: Tag) -> Usage {
        use Op::*;
        let Decoded {
            op,
            rs,
            rt,
            to,
            immediate,
        } = decoded;
        let [ft, fs, fd] =
            [Slot::Ft, Slot::Fs, Slot::Fd].map(|slot| FIRST_FLOAT + slot.get(word) as u8);
        let has_ft = decode(word).is_some_and(|spec| spec.slots.contains(&Slot::Ft));
        let (hi, lo) = (HI as u8, LO as u8);
        let (rule, sources, result) = match op {
            Xor | Sub | Subu if rs == rt => (TagRule::Plain, [0, 0], to),
            And | Mul if rs == 0 || rt == 0 => (TagRule::Plain, [0, 0], to),
            Andi if immediate == 0 => (TagRule::Plain, [0, 0], to),
            Add | Addu => (TagRule::Sum, [rs, rt], to),
            Or if rs == 0 || rt == 0 => (TagRule::Sum, [rs, rt], to),
            Addi | Addiu => (TagRule::Sum, [rs, 0], to),
            Ori if named != Tag::PLAIN || immediate == 0 => (TagRule::Sum, [rs, 0], to),
            Sub | Subu => (TagRule::Difference, [rs, rt], to),
            And | Or | Xor | Nor | Slt | Sltu | Sllv | Srlv | Srav | Rotrv => {
                (TagRule::Mixture, [rs, rt], to)
            }
            Slti | Sltiu | Andi | Ori | Xori | Clz | Clo | Ext => (TagRule::Mixture, [rs, 0], to),
            Sll | Srl | Sra | Rotr | Seb | Seh | Wsbh => (TagRule::Mixture, [rt, 0], to),
            Mul => (TagRule::Product, [rs, rt], to),
            Mult | Multu | Div | Divu | Madd | Maddu | Msub | Msubu => {
                (TagRule::Product, [rs, rt], NOWHERE)
            }
            Mfhi => (TagRule::Mixture, [hi, 0], to),
            Mflo => (TagRule::Mixture, [lo, 0], to),
            Mthi => (TagRule::Mixture, [rs, 0], hi),
            Mtlo => (TagRule::Mixture, [rs, 0], lo),
            Lui | Ins | Movz | Movn | Movf | Movt | Lwl | Lwr | Mfc0 | Cfc0 | Cfc1 | Mfhc1 | Di
            | Ei | Rdhwr => (TagRule::Plain, [0, 0], to),
            Lb | Lbu => (TagRule::Load(1), [rs, 0], to),
            Lh | Lhu => (TagRule::Load(2), [rs, 0], to),
            Lw => (TagRule::Load(4), [rs, 0], to),
            Lwc1 => (TagRule::Load(4), [rs, 0], ft),
            Ldc1 => (TagRule::Load(8), [rs, 0], ft),
            Sb => (TagRule::Store(1), [rs, rt], NOWHERE),
            Sh => (TagRule::Store(2), [rs, rt], NOWHERE),
            Sw | Sc => (TagRule::Store(4), [rs, rt], NOWHERE),
            Swc1 => (TagRule::Store(4), [rs, ft], NOWHERE),
            Sdc1 => (TagRule::Store(8), [rs, ft], NOWHERE),
            Swl | Swr => (TagRule::OtherStore, [rs, 0], NOWHERE),
            Swxc1 | Sdxc1 => (TagRule::OtherStore, [rs, rt], NOWHERE),
            Beq | Bne if rs == rt => (TagRule::Plain, [0, 0], NOWHERE),
            Beq | Bne => (TagRule::Branch, [rs, rt], NOWHERE),
            Blez | Bgtz | Bltz | Bgez => (TagRule::Branch, [rs, 0], NOWHERE),
            Bc1f | Bc1t => (TagRule::Branch, [FLAGS, 0], NOWHERE),
            Jal => (TagRule::Call, [0, 0], to),
            Jalr | Bltzal | Bgezal => (TagRule::Call, [rs, 0], to),
            Jr => (TagRule::JumpRegister, [rs, 0], NOWHERE),
            Syscall => (TagRule::SystemCall, [0, 0], NOWHERE),
            Mfc1 => (TagRule::Mixture, [fs, 0], to),
            Mtc1 => (TagRule::Mixture, [rt, 0], fs),
            Ctc1 => (TagRule::Plain, [0, 0], FLAGS),
            FCompare => (TagRule::Mixture, [fs, ft], FLAGS),
            FAdd | FSub | FMul | FDiv | FSqrt | FAbs | FMov | FNeg | FRecip | FRsqrt | Round
            | Trunc | Ceil | Floor | CvtS | CvtD | CvtW => {
                (TagRule::Mixture, [fs, if has_ft { ft } else { 0 }], fd)
            }
            FMovf | FMovt | FMovz | FMovn | FMadd | FMsub | FNmadd | FNmsub | Lwxc1 | Ldxc1 => {
                (TagRule::Plain, [0, 0], fd)
            }
            _ => (TagRule::Plain, [0, 0], NOWHERE),
        };
        let bit = |register: u8| 1_u32.unbounded_shl(register.into());
        // Saving a register on the stack is no use of its value.
        let is_saved = matches!(rule, TagRule::Store(_)) && rs == super::SP as u8;
        let reads = bit(sources[0]) | if is_saved { 0 } else { bit(sources[1]) };
        Usage {
            rule,
            sources,
            result,
            reads,
            writes: bit(result),
            immediate,
            named,
        }
    }
}
