//! The integer instructions, when nothing goes wrong.

use super::RA;
use super::memory::Memory;
use crate::isa::mips::{self, Op, Slot};

/// There are 256 entries, so that a `u8` can index them without a bounds check.
pub type Registers = [u32; 256];

pub const HI: usize = 32;
pub const LO: usize = 33;
/// How many of the registers hold state.
pub const SAVED: usize = 34;
/// Where writes to `$zero` go, so that no instruction has to test for them.
const DISCARD: u8 = 34;

#[derive(Clone, Copy, Debug)]
pub struct Decoded {
    pub op: Op,
    pub to: u8,
    pub rs: u8,
    pub rt: u8,
    /// The immediate as the instruction extends it, the shift count or the target address. For `jr`
    /// it is the address of the `jr` itself.
    pub immediate: u32,
}

#[derive(Clone, Copy)]
pub enum Flow {
    Next,
    Jump(u32),
    /// A jump that leaves its return address in the register `to`.
    Call(u32),
}

impl Decoded {
    pub fn new(word: u32, address: u32) -> Option<Decoded> {
        let spec = mips::decode(word)?;
        let to = match (spec.op, spec.slots.first()) {
            (Op::Jal | Op::Bltzal | Op::Bgezal, _) => 31,
            (Op::Di | Op::Ei, _) | (_, Some(Slot::Rt)) => Slot::Rt.get(word),
            _ => Slot::Rd.get(word),
        };
        let immediate = match spec.slots.last() {
            _ if spec.op == Op::Jr => address,
            Some(Slot::Signed | Slot::Memory) => word as i16 as u32,
            Some(Slot::Unsigned) => word & 0xFFFF,
            _ => spec.target(word, address).unwrap_or(Slot::Fd.get(word)),
        };
        let rs = Slot::Rs.get(word) as u8;
        let rt = Slot::Rt.get(word) as u8;
        Some(Decoded {
            op: spec.op,
            to: if to == 0 { DISCARD } else { to as u8 },
            rs,
            rt,
            immediate,
        })
    }
}

/// Runs an instruction. If it cannot, it changes nothing and returns `None`, and `rare` runs the
/// instruction instead.
///
/// The fast loop has hundreds of copies of this function. `op` is passed by itself, so that the
/// compiler keeps only one arm of each copy from the start. Otherwise a build takes many minutes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn execute<const BIG_ENDIAN: bool>(
    op: Op,
    decoded: &Decoded,
    r: &mut Registers,
    memory: &mut Memory,
) -> Option<Flow> {
    let rs = usize::from(decoded.rs);
    let rt = usize::from(decoded.rt);
    let immediate = decoded.immediate;
    let branch = |is_taken: bool| {
        Some(if is_taken {
            Flow::Jump(immediate)
        } else {
            Flow::Next
        })
    };
    let address = |r: &Registers| r[rs].wrapping_add(immediate);
    let word = |word: u32| if BIG_ENDIAN { word.swap_bytes() } else { word };
    let half = |half: u16| if BIG_ENDIAN { half.swap_bytes() } else { half };
    r[usize::from(decoded.to)] = match op {
        Op::Add => (r[rs] as i32).checked_add(r[rt] as i32)? as u32,
        Op::Addu => r[rs].wrapping_add(r[rt]),
        Op::Sub => (r[rs] as i32).checked_sub(r[rt] as i32)? as u32,
        Op::Subu => r[rs].wrapping_sub(r[rt]),
        Op::And => r[rs] & r[rt],
        Op::Or => r[rs] | r[rt],
        Op::Xor => r[rs] ^ r[rt],
        Op::Nor => !(r[rs] | r[rt]),
        Op::Slt => u32::from((r[rs] as i32) < r[rt] as i32),
        Op::Sltu => u32::from(r[rs] < r[rt]),
        Op::Addi => (r[rs] as i32).checked_add(immediate as i32)? as u32,
        Op::Addiu => r[rs].wrapping_add(immediate),
        Op::Slti => u32::from((r[rs] as i32) < immediate as i32),
        Op::Sltiu => u32::from(r[rs] < immediate),
        Op::Andi => r[rs] & immediate,
        Op::Ori => r[rs] | immediate,
        Op::Xori => r[rs] ^ immediate,
        Op::Lui => immediate << 16,
        Op::Sll => r[rt].wrapping_shl(immediate),
        Op::Srl => r[rt].wrapping_shr(immediate),
        Op::Sra => (r[rt] as i32).wrapping_shr(immediate) as u32,
        Op::Rotr => r[rt].rotate_right(immediate),
        Op::Sllv => r[rt].wrapping_shl(r[rs]),
        Op::Srlv => r[rt].wrapping_shr(r[rs]),
        Op::Srav => (r[rt] as i32).wrapping_shr(r[rs]) as u32,
        Op::Rotrv => r[rt].rotate_right(r[rs]),
        Op::Movz if r[rt] == 0 => r[rs],
        Op::Movn if r[rt] != 0 => r[rs],
        Op::Movz | Op::Movn => return Some(Flow::Next),
        Op::Mfhi => r[HI],
        Op::Mflo => r[LO],
        // MARS and SPIM leave the whole product in hi and lo, and programs rely on it.
        Op::Mul => set_product(r, signed_product(r[rs], r[rt])).map(|_| r[LO])?,
        Op::Mult => return set_product(r, signed_product(r[rs], r[rt])),
        Op::Multu => return set_product(r, u64::from(r[rs]) * u64::from(r[rt])),
        // Division by zero changes nothing. Only the pseudo-instruction checks for a zero divisor.
        Op::Div | Op::Divu if r[rt] == 0 => return Some(Flow::Next),
        Op::Div => {
            return set_halves(
                r,
                (r[rs] as i32).wrapping_rem(r[rt] as i32) as u32,
                (r[rs] as i32).wrapping_div(r[rt] as i32) as u32,
            );
        }
        Op::Divu => return set_halves(r, r[rs] % r[rt], r[rs] / r[rt]),
        Op::Lw => word(u32::from_le_bytes(memory.read(address(r))?)),
        Op::Lh => half(u16::from_le_bytes(memory.read(address(r))?)) as i16 as u32,
        Op::Lhu => half(u16::from_le_bytes(memory.read(address(r))?)).into(),
        Op::Lb => memory.byte(address(r))? as i8 as u32,
        Op::Lbu => memory.byte(address(r))?.into(),
        Op::Sw => {
            return memory
                .write(address(r), word(r[rt]).to_le_bytes())
                .map(|()| Flow::Next);
        }
        Op::Sh => {
            return memory
                .write(address(r), half(r[rt] as u16).to_le_bytes())
                .map(|()| Flow::Next);
        }
        Op::Sb => return memory.write(address(r), [r[rt] as u8]).map(|()| Flow::Next),
        Op::Beq => return branch(r[rs] == r[rt]),
        Op::Bne => return branch(r[rs] != r[rt]),
        Op::Blez => return branch(r[rs] as i32 <= 0),
        Op::Bgtz => return branch(r[rs] as i32 > 0),
        Op::Bltz => return branch((r[rs] as i32) < 0),
        Op::Bgez => return branch(r[rs] as i32 >= 0),
        Op::J => return Some(Flow::Jump(immediate)),
        // Such a return would loop for ever.
        Op::Jr if r[rs] == immediate && rs == RA => return None,
        Op::Jr => return Some(Flow::Jump(r[rs])),
        Op::Jal => return Some(Flow::Call(immediate)),
        Op::Jalr => return Some(Flow::Call(r[rs])),
        _ => return None,
    };
    Some(Flow::Next)
}

#[inline(always)]
pub fn signed_product(left: u32, right: u32) -> u64 {
    (i64::from(left as i32) * i64::from(right as i32)) as u64
}

#[inline(always)]
pub fn set_product(r: &mut Registers, product: u64) -> Option<Flow> {
    set_halves(r, (product >> 32) as u32, product as u32)
}

#[inline(always)]
fn set_halves(r: &mut Registers, high: u32, low: u32) -> Option<Flow> {
    (r[HI], r[LO]) = (high, low);
    Some(Flow::Next)
}
