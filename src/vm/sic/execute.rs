//! What each instruction does.

use super::trouble::{Cause, Trouble};
use super::{A, B, Cpu, EXIT, L, S, T, X};
use crate::isa::sic::{
    Base, FloatFormat, Instruction, Mode, Op, Operand, Reference, SPECIAL_REGISTERS, Shape,
    WORD_MASK,
};
use crate::isa::{Endian, sign_extend};
use crate::vm::{Host, Processor, Stop};

#[inline]
pub(super) fn signed(word: u32) -> i32 {
    sign_extend(word, 24)
}

/// The register that a load or store names.
pub(super) fn register_of(op: Op) -> usize {
    match op {
        Op::Ldx | Op::Stx => X,
        Op::Ldl | Op::Stl => L,
        Op::Ldb | Op::Stb => B,
        Op::Lds | Op::Sts => S,
        Op::Ldt | Op::Stt => T,
        _ => A,
    }
}

/// Whether an instruction's memory operand is a float.
pub(super) fn uses_float(op: Op) -> bool {
    matches!(
        op,
        Op::Ldf | Op::Stf | Op::Addf | Op::Subf | Op::Mulf | Op::Divf | Op::Compf
    )
}

/// Register F after a load or arithmetic. Nothing on overflow or a zero divisor.
pub(super) fn float_result(floats: FloatFormat, op: Op, f: u64, operand: u64) -> Option<u64> {
    match op {
        Op::Addf => floats.add(f, operand),
        Op::Subf => floats.subtract(f, operand),
        Op::Mulf => floats.multiply(f, operand),
        Op::Divf => floats.divide(f, operand),
        _ => Some(operand),
    }
}

#[inline]
pub(super) fn rotate_left(word: u32, count: u32) -> u32 {
    (word << count | word >> (24 - count)) & WORD_MASK
}

/// Where an instruction finds its operand.
#[derive(Clone, Copy)]
enum Found {
    Immediate(u32),
    At(u32),
}

impl Cpu {
    pub(super) fn execute_next(&mut self, host: &mut dyn Host) -> Result<(), Trouble> {
        let pc = self.state.pc;
        self.check(pc, 1)?;
        let Some(instruction) = self.next_instruction() else {
            return self
                .format_2_with_f()
                .unwrap_or_else(|| Err(self.undecodable()));
        };
        self.check(pc, instruction.length)?;
        if instruction.op.is_privileged() && !self.state.is_supervisor() {
            return Err(Cause::Privileged.because(format!(
                "{} is privileged, and the machine is in user mode",
                instruction.op.name()
            )));
        }
        let next = pc + instruction.length;
        self.state.pc = match instruction.operand {
            Operand::None => self.format_1(instruction.op).map(|()| next)?,
            Operand::Pair(first, second) => self
                .format_2(instruction.op, first.into(), second.into())
                .map(|()| next)?,
            Operand::Memory(_) if instruction.op == Op::Rsub => {
                self.jump(self.state.registers[L])?
            }
            Operand::Memory(reference) => self.format_3(instruction, reference, next, host)?,
        };
        Ok(())
    }

    /// SicTools lets format 2 use F as an integer. A register that is not involved stands in for it.
    fn format_2_with_f(&mut self) -> Option<Result<(), Trouble>> {
        const F: u8 = SPECIAL_REGISTERS[0].1;
        let &[opcode, pair] = &self.bytes(self.state.pc, 2)[..] else {
            return None;
        };
        let op = Op::from_code(opcode).filter(|op| {
            self.is_lenient && matches!(op.shape(), Shape::Register | Shape::TwoRegisters)
        })?;
        let named =
            Some([pair >> 4, pair & 15]).filter(|named| named.iter().all(|&number| number <= F))?;
        let spare = [B, S, T]
            .into_iter()
            .find(|&spare| !named.contains(&(spare as u8)))?;
        let integer = self.floats.fix(self.state.f) as u32 & WORD_MASK;
        let kept = std::mem::replace(&mut self.state.registers[spare], integer);
        let [first, second] = named.map(|number| if number == F { spare } else { number.into() });
        let outcome = self
            .format_2(op, first, second)
            .map(|()| self.state.pc += 2);
        let result = std::mem::replace(&mut self.state.registers[spare], kept);
        if result != integer || op == Op::Clear || op == Op::Rmo && second == spare {
            self.state.f = self.floats.float(signed(result));
        }
        Some(outcome)
    }

    fn undecodable(&self) -> Trouble {
        let bytes = self.bytes(self.state.pc, 3);
        if bytes.len() < 3 {
            return Cause::OutOfRange.because("the program ran off the end of memory".into());
        }
        let machine = if self.is_xe { "SIC/XE" } else { "standard SIC" };
        Cause::Illegal.because(format!(
            "{} is not a {machine} instruction",
            hex::encode_upper(bytes)
        ))
    }

    fn format_1(&mut self, op: Op) -> Result<(), Trouble> {
        let state = &mut self.state;
        match op {
            Op::Float => state.f = self.floats.float(signed(state.registers[A])),
            Op::Fix => state.registers[A] = self.floats.fix(state.f) as u32 & WORD_MASK,
            Op::Norm => state.f = self.floats.normalise(state.f),
            _ => state.control_channel(op)?,
        }
        Ok(())
    }

    fn format_2(&mut self, op: Op, first: usize, second: usize) -> Result<(), Trouble> {
        if op == Op::Svc {
            return Err(Trouble::Call(first as u8));
        }
        let registers = &mut self.state.registers;
        let value = registers[first];
        match op {
            Op::Rmo => registers[second] = value,
            Op::Clear => registers[first] = 0,
            Op::Shiftl => registers[first] = rotate_left(value, second as u32 + 1),
            Op::Shiftr => registers[first] = (signed(value) >> (second + 1)) as u32 & WORD_MASK,
            Op::Compr => self.state.condition = signed(value).cmp(&signed(registers[second])),
            Op::Tixr => {
                registers[X] = (registers[X] + 1) & WORD_MASK;
                self.state.condition = signed(registers[X]).cmp(&signed(registers[first]));
            }
            _ => self.arithmetic(op, second, value)?,
        }
        Ok(())
    }

    /// Returns the address of the next instruction.
    fn format_3(
        &mut self,
        instruction: Instruction,
        reference: Reference,
        next: u32,
        host: &mut dyn Host,
    ) -> Result<u32, Trouble> {
        let op = instruction.op;
        let target = self.target_address(reference, next);
        let found = match reference.mode {
            Mode::Immediate if op.shape() == Shape::Value => Found::Immediate(target),
            Mode::Immediate if !self.is_lenient => {
                return Err(Cause::Illegal
                    .because(format!("{} cannot take an immediate operand", op.name())));
            }
            Mode::Indirect => Found::At(self.load(target, 3)? as u32),
            _ => Found::At(target),
        };
        match found {
            Found::At(address) if op.shape() == Shape::Address => self.act_on(op, address, next),
            _ => self.use_operand(op, found, host).map(|()| next),
        }
    }

    pub(super) fn target_address(&self, reference: Reference, next: u32) -> u32 {
        let registers = &self.state.registers;
        let base = match reference.base {
            Base::Zero => 0,
            Base::Pc => next,
            Base::Register => registers[B],
        };
        let index = if reference.indexed { registers[X] } else { 0 };
        (base + index).wrapping_add_signed(reference.field) & WORD_MASK
    }

    /// Jumps and stores. Returns the address of the next instruction.
    fn act_on(&mut self, op: Op, address: u32, next: u32) -> Result<u32, Trouble> {
        let state = &self.state;
        match op {
            Op::Jeq if state.condition.is_ne() => {}
            Op::Jgt if state.condition.is_le() => {}
            Op::Jlt if state.condition.is_ge() => {}
            Op::J | Op::Jeq | Op::Jgt | Op::Jlt => return self.jump(address),
            Op::Jsub => {
                return self
                    .jump(address)
                    .inspect(|_| self.state.registers[L] = next);
            }
            Op::Lps => return self.load_status(address),
            Op::Ssk => self
                .check(address, 1)
                .map(|()| self.state.set_key(address))?,
            Op::Stch => self.store(address, state.registers[A].into(), 1)?,
            Op::Stf => self.store(address, state.f, 6)?,
            Op::Stsw => self.store(address, state.status_word().into(), 3)?,
            _ => self.store(address, state.registers[register_of(op)].into(), 3)?,
        }
        Ok(next)
    }

    fn jump(&self, target: u32) -> Result<u32, Trouble> {
        if target == self.state.pc && !self.state.expects_interrupt() {
            return Err(Trouble::Halt);
        }
        if target != EXIT && target as usize >= self.memory.len() {
            return Err(Cause::OutOfRange.because(format!(
                "the jump goes to {target:06X}, past the end of memory"
            )));
        }
        Ok(target)
    }

    fn use_operand(&mut self, op: Op, found: Found, host: &mut dyn Host) -> Result<(), Trouble> {
        let size = match op {
            Op::Ldch | Op::Rd | Op::Wd | Op::Td => 1,
            _ if uses_float(op) => 6,
            _ => 3,
        };
        let operand = match found {
            Found::Immediate(value) if size == 6 => self.floats.float(signed(value)),
            Found::Immediate(value) => value.into(),
            Found::At(address) => self.load(address, size)?,
        };
        let word = operand as u32;
        let byte = operand as u8;
        let state = &mut self.state;
        let a = state.registers[A];
        match op {
            Op::Lda | Op::Ldx | Op::Ldl | Op::Ldb | Op::Lds | Op::Ldt => {
                state.registers[register_of(op)] = word
            }
            Op::Ldch => state.registers[A] = a & !0xFF | u32::from(byte),
            Op::And => state.registers[A] &= word,
            Op::Or => state.registers[A] |= word,
            Op::Comp => state.condition = signed(a).cmp(&signed(word)),
            Op::Tix => {
                state.registers[X] = (state.registers[X] + 1) & WORD_MASK;
                state.condition = signed(state.registers[X]).cmp(&signed(word));
            }
            Op::Td => state.condition = std::cmp::Ordering::Less,
            Op::Rd => {
                state.registers[A] =
                    a & !0xFF | u32::from(host.read(byte).map_err(Stop::Io)?.unwrap_or(0))
            }
            Op::Wd => host.write(byte, &[a as u8]).map_err(Stop::Io)?,
            Op::Sti => state.set_timer(word),
            Op::Compf => state.condition = self.floats.compare(state.f, operand),
            _ if uses_float(op) => self.float_arithmetic(op, operand)?,
            _ => self.arithmetic(op, A, word)?,
        }
        Ok(())
    }

    fn arithmetic(&mut self, op: Op, register: usize, operand: u32) -> Result<(), Trouble> {
        let left = i64::from(signed(self.state.registers[register]));
        let right = i64::from(signed(operand));
        let exact = match op {
            Op::Add | Op::Addr => left + right,
            Op::Sub | Op::Subr => left - right,
            Op::Mul | Op::Mulr => left * right,
            _ => left.checked_div(right).ok_or_else(zero_divisor)?,
        };
        let result = exact as u32 & WORD_MASK;
        if i64::from(signed(result)) != exact && self.state.traps_faults() {
            return Err(Cause::Arithmetic.because("the result overflows 24 bits".into()));
        }
        self.state.registers[register] = result;
        Ok(())
    }

    fn float_arithmetic(&mut self, op: Op, operand: u64) -> Result<(), Trouble> {
        if op == Op::Divf && self.floats.is_zero(operand) {
            return Err(zero_divisor());
        }
        let result = float_result(self.floats, op, self.state.f, operand);
        self.state.f = result.ok_or_else(|| {
            Cause::Arithmetic.because("the result is too large for a float".into())
        })?;
        Ok(())
    }

    pub(super) fn check(&self, address: u32, size: u32) -> Result<(), Trouble> {
        if (address + size) as usize > self.memory.len() {
            return Err(Cause::OutOfRange
                .because(format!("address {address:06X} is past the end of memory")));
        }
        if !self.state.may_access(address) || !self.state.may_access(address + size - 1) {
            return Err(Cause::Protected.because(format!(
                "address {address:06X} is protected from this process"
            )));
        }
        Ok(())
    }

    pub(super) fn load(&self, address: u32, size: u32) -> Result<u64, Trouble> {
        self.check(address, size)?;
        Ok(Endian::Big.read(&self.memory[address as usize..(address + size) as usize]))
    }

    fn store(&mut self, address: u32, value: u64, size: u32) -> Result<(), Trouble> {
        self.check(address, size)?;
        self.poke(address, &Endian::Big.bytes(value, size as usize));
        Ok(())
    }
}

fn zero_divisor() -> Trouble {
    Cause::Arithmetic.because("division by zero".into())
}
