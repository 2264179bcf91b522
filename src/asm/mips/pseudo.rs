//! Pseudo-instructions, expanded as MARS expands them except where that gives a wrong result.
//!
//! No expansion writes its destination before it has read its sources. And `a <= b` is never
//! computed as `a < b + 1`, because that is wrong for the largest integer.

use super::instruction::{Emitter, compose};
use super::mnemonic::{Pseudo, Relation};
use super::operand::MipsOperand::{Float, Memory, Register, Value};
use super::operand::{Immediate, MipsOperand};
use crate::isa::mips::{Op, Slot};

const ZERO: i32 = 0;
const V0: u8 = 2;
const A0: u8 = 4;
const RA: i32 = 31;

const PRINT_STRING: i32 = 4;
const EXIT: i32 = 10;
const PRINT_CHAR: i32 = 11;
const READ_CHAR: i32 = 12;

impl Emitter<'_, '_> {
    /// Emits the expansion if the operands suit it.
    pub fn pseudo(&mut self, pseudo: Pseudo, operands: &[MipsOperand]) -> bool {
        self.expand(pseudo, operands).is_some()
    }

    fn expand(&mut self, pseudo: Pseudo, operands: &[MipsOperand]) -> Option<()> {
        use Pseudo::*;
        let r = i32::from;
        match (pseudo, operands) {
            (Branch(relation, less), [Register(left), right, Value(target)]) => {
                self.branch(relation, less, r(*left), right, target)?
            }
            (BranchLikely(op), [Register(left), right, Value(target)]) => {
                const LIKELY: u32 = 0x4000_0000;
                let right = self.in_register(right)?;
                self.with_operand(
                    compose(op, [r(*left), right]) | LIKELY,
                    Slot::Branch,
                    target,
                )
            }
            (BranchZero(op), [Register(left), Value(target)]) => {
                self.with_operand(compose(op, [r(*left), ZERO]), Slot::Branch, target)
            }
            (BranchAlways(op), [Value(target)]) => {
                self.with_operand(compose(op, [ZERO]), Slot::Branch, target)
            }
            (JumpRegister(Op::Jr), &[Register(target)]) => self.put(Op::Jr, [r(target)]),
            (JumpRegister(Op::Jalr), &[Register(target)]) => self.put(Op::Jalr, [RA, r(target)]),
            (JumpRegister(Op::Jalr), &[Register(link), Register(target)]) => {
                self.put(Op::Jalr, [r(link), r(target)])
            }
            (Access(op), _) => {
                if !self.real(op.spec(), operands, None) {
                    return None;
                }
            }
            (Double(_) | UnalignedWord(..) | UnalignedHalf(_), [Register(register), address]) => {
                self.split_access(pseudo, *register, address)?
            }
            (LoadImmediate | LoadAddress, [Register(register), Value(value)]) => {
                self.load_constant(*register, value)
            }
            (LoadAddress, [Register(register), Memory(offset, base)]) => {
                self.load_address(*register, offset, *base)
            }
            (LoadSingle, [Float(register), bits, _]) => self.load_float(r(*register), bits)?,
            (LoadDouble, [Float(register), low, high]) => {
                let register = self.double_register(*register) as i32;
                self.load_float(register, low)?;
                self.load_float(register + 1, high)?;
            }
            (MoveDouble(op), &[Register(register @ 0..31), Float(float) | Register(float)]) => {
                let float = self.double_register(float) as i32;
                self.put(op, [r(register), float]);
                self.put(op, [r(register) + 1, float + 1]);
            }
            (Move | Not | Negate(_) | Abs, &[Register(to), Register(from)]) => {
                self.unary(pseudo, r(to), r(from))
            }
            (Not | Negate(_) | Abs, &[Register(both)]) => self.unary(pseudo, r(both), r(both)),
            (Done | PutChar | PutString | GetChar, _) => self.service(pseudo, operands)?,
            // In some assemblers `div $t1, 2` writes `$t1`, and in others only HI and LO.
            (Wide(Op::Div | Op::Divu, Op::Mflo), [Register(_), Value(_)]) => return None,
            (_, [Register(to), Register(left), right]) => {
                self.binary(pseudo, r(*to), r(*left), right)?
            }
            (_, [Register(both), right]) => self.binary(pseudo, r(*both), r(*both), right)?,
            _ => return None,
        }
        Some(())
    }

    fn load_float(&mut self, register: i32, bits: &MipsOperand) -> Option<()> {
        let source = self.in_register(bits)?;
        self.put(Op::Mtc1, [source, register]);
        Some(())
    }

    fn unary(&mut self, pseudo: Pseudo, to: i32, from: i32) {
        match pseudo {
            Pseudo::Not => self.put(Op::Nor, [to, from, ZERO]),
            Pseudo::Negate(subtract) => self.put(subtract, [to, ZERO, from]),
            Pseudo::Abs => {
                let sign = self.scratch().into();
                self.put(Op::Sra, [sign, from, 31]);
                self.put(Op::Xor, [to, sign, from]);
                self.put(Op::Subu, [to, to, sign]);
            }
            _ => self.put(Op::Addu, [to, ZERO, from]),
        }
    }

    fn binary(&mut self, pseudo: Pseudo, to: i32, left: i32, right: &MipsOperand) -> Option<()> {
        match (pseudo, right) {
            (Pseudo::Arithmetic(op) | Pseudo::Immediate(op), Value(value)) => {
                self.with_constant(pseudo, op, to, left, value)
            }
            (Pseudo::Arithmetic(op), &Register(right))
            | (Pseudo::Shift(_, op), &Register(right)) => self.put(op, [to, left, right.into()]),
            (Pseudo::Shift(op, _), Value(count)) => {
                self.with_operand(compose(op, [to, left]), op.spec().slots[2], count)
            }
            (Pseudo::RotateLeft, _) => {
                self.rotate([Op::Sll, Op::Sllv], [Op::Srl, Op::Srlv], to, left, right)?
            }
            (Pseudo::RotateRight, _) => {
                self.rotate([Op::Srl, Op::Srlv], [Op::Sll, Op::Sllv], to, left, right)?
            }
            (Pseudo::Wide(op, fetch), _) => {
                let is_safe = matches!(right, Value(value) if value.known.is_some_and(|n| n != 0));
                let may_be_zero = op != Op::Multu && !is_safe;
                let right = self.in_register(right)?;
                // Compilers write the real instruction as `div $0, a, b`.
                if may_be_zero && to != ZERO {
                    self.trap_unless(Op::Bne, right, ZERO);
                }
                self.put(op, [left, right]);
                if to != ZERO {
                    self.put(fetch, [to]);
                }
            }
            (Pseudo::CheckedMultiply(op), _) => {
                let right = self.in_register(right)?;
                let high = self.scratch().into();
                self.put(op, [left, right]);
                self.put(Op::Mfhi, [high]);
                if op == Op::Mult {
                    self.put(Op::Mflo, [to]);
                    self.put(Op::Sra, [to, to, 31]);
                }
                self.trap_unless(Op::Beq, high, if op == Op::Mult { to } else { ZERO });
                self.put(Op::Mflo, [to]);
            }
            (Pseudo::Set(relation, less), _) => {
                let right = self.in_register(right)?;
                self.set(relation, less, to, left, right);
            }
            _ => return None,
        }
        Some(())
    }

    fn with_constant(&mut self, pseudo: Pseudo, op: Op, to: i32, left: i32, value: &Immediate) {
        // The form of the instruction that holds a constant, and the constant if it fits.
        let short = match (op, pseudo) {
            (Op::Add, _) => (Op::Addi, value.signed()),
            (Op::Addu, Pseudo::Immediate(_)) => (Op::Addiu, value.signed()),
            (Op::Slt, _) => (Op::Slti, value.signed()),
            (Op::Sltu, _) => (Op::Sltiu, value.signed()),
            (Op::And, _) => (Op::Andi, value.unsigned()),
            (Op::Or, _) => (Op::Ori, value.unsigned()),
            (Op::Xor, _) => (Op::Xori, value.unsigned()),
            _ => (op, None),
        };
        if let (op, Some(number)) = short {
            return self.put(op, [to, left, number]);
        }
        let at = self.scratch();
        match value.signed() {
            Some(number) if matches!(op, Op::Sub | Op::Mul | Op::Nor) => {
                self.put(Op::Addi, [at.into(), ZERO, number])
            }
            _ => self.load_long(at, value),
        }
        self.put(op, [to, left, at.into()]);
    }

    /// Rotates with two shifts in opposite directions, `ahead` and `back`. Each of the two is a
    /// pair: the shift by a constant, and the shift by a register.
    fn rotate(
        &mut self,
        ahead: [Op; 2],
        back: [Op; 2],
        to: i32,
        from: i32,
        count: &MipsOperand,
    ) -> Option<()> {
        let spilled = self.scratch().into();
        match *count {
            Value(Immediate {
                known: Some(count @ 0..32),
                ..
            }) => {
                self.put(back[0], [spilled, from, 32 - count]);
                self.put(ahead[0], [to, from, count]);
            }
            Register(count) => {
                self.put(Op::Subu, [spilled, ZERO, count.into()]);
                self.put(back[1], [spilled, from, spilled]);
                self.put(ahead[1], [to, from, count.into()]);
            }
            _ => return None,
        }
        self.put(Op::Or, [to, to, spilled]);
        Some(())
    }

    fn trap_unless(&mut self, branch: Op, left: i32, right: i32) {
        let has_delay_slot = self.engine.target().delay_slots;
        self.put(branch, [left, right, 1 + i32::from(has_delay_slot)]);
        if has_delay_slot {
            self.word(0);
        }
        self.put(Op::Break, []);
    }

    fn set(&mut self, relation: Relation, less: Op, to: i32, left: i32, right: i32) {
        match relation {
            Relation::Equal | Relation::Unequal => self.put(Op::Subu, [to, left, right]),
            Relation::Less | Relation::GreaterOrEqual => self.put(less, [to, left, right]),
            Relation::Greater | Relation::LessOrEqual => self.put(less, [to, right, left]),
        }
        match relation {
            Relation::Less | Relation::Greater => {}
            Relation::Unequal => self.put(Op::Sltu, [to, ZERO, to]),
            _ => {
                let one = self.scratch().into();
                self.put(Op::Ori, [one, ZERO, 1]);
                if relation == Relation::Equal {
                    self.put(Op::Sltu, [to, to, one])
                } else {
                    self.put(Op::Subu, [to, one, to])
                }
            }
        }
    }

    fn branch(
        &mut self,
        relation: Relation,
        less: Op,
        left: i32,
        right: &MipsOperand,
        target: &Immediate,
    ) -> Option<()> {
        use Relation::*;
        let op = if matches!(relation, Unequal | Less | Greater) {
            Op::Bne
        } else {
            Op::Beq
        };
        let small = if let Value(value) = right {
            value.signed()
        } else {
            None
        };
        let tested = match (relation, small) {
            (Equal | Unequal, _) => [self.in_register(right)?, left],
            (Less | GreaterOrEqual, Some(number)) => {
                let flag = self.scratch().into();
                self.put(
                    if less == Op::Slt { Op::Slti } else { Op::Sltiu },
                    [flag, left, number],
                );
                [flag, ZERO]
            }
            _ => {
                let right = self.in_register(right)?;
                let flag = self.scratch().into();
                self.put(
                    less,
                    if matches!(relation, Less | GreaterOrEqual) {
                        [flag, left, right]
                    } else {
                        [flag, right, left]
                    },
                );
                [flag, ZERO]
            }
        };
        self.with_operand(compose(op, tested), Slot::Branch, target);
        Some(())
    }

    /// The input and output instructions of the MAL teaching language.
    fn service(&mut self, pseudo: Pseudo, operands: &[MipsOperand]) -> Option<()> {
        let byte_load = compose(Op::Lbu, [A0.into()]);
        match (pseudo, operands) {
            (Pseudo::Done, []) | (Pseudo::GetChar, [Register(_)]) => {}
            (Pseudo::PutChar | Pseudo::PutString, &[Register(from)]) => {
                self.unary(Pseudo::Move, A0.into(), from.into())
            }
            (Pseudo::PutChar, [Value(address @ Immediate { known: None, .. })]) => {
                self.access(byte_load, address, None)
            }
            (Pseudo::PutChar, [Memory(offset, base)]) => {
                self.access(byte_load, offset, Some(*base))
            }
            (Pseudo::PutChar | Pseudo::PutString, [Value(value)]) => self.load_constant(A0, value),
            (Pseudo::PutString, [Memory(offset, base)]) => self.load_address(A0, offset, *base),
            _ => return None,
        }
        let call = match pseudo {
            Pseudo::PutChar => PRINT_CHAR,
            Pseudo::PutString => PRINT_STRING,
            Pseudo::GetChar => READ_CHAR,
            _ => EXIT,
        };
        self.put(Op::Addiu, [V0.into(), ZERO, call]);
        self.put(Op::Syscall, []);
        if let (Pseudo::GetChar, &[Register(to)]) = (pseudo, operands) {
            self.unary(Pseudo::Move, to.into(), V0.into());
        }
        Some(())
    }
}
