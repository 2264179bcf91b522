//! What each instruction does.

use std::cmp::Ordering;

use super::exception::{FaultKind, SicException};
use super::{A, B, EXIT, L, S, SicCpu, T, X};
use crate::isa::sic::{
    Base, FloatFormat, Instruction, MemoryOperand, Mode, Opcode, Operand, SPECIAL_REGISTERS, Shape,
    WORD_MASK,
};
use crate::isa::{Endian, Machine, sign_extend};
use crate::vm::{Host, Processor, Stop};

#[inline]
pub(super) fn signed(word: u32) -> i32 {
    sign_extend(word, 24)
}

/// The register that a load or store names.
pub(super) fn register_of(op: Opcode) -> usize {
    match op {
        Opcode::Ldx | Opcode::Stx => X,
        Opcode::Ldl | Opcode::Stl => L,
        Opcode::Ldb | Opcode::Stb => B,
        Opcode::Lds | Opcode::Sts => S,
        Opcode::Ldt | Opcode::Stt => T,
        _ => A,
    }
}

/// Whether an instruction's memory operand is a float.
pub(super) fn uses_float(op: Opcode) -> bool {
    matches!(
        op,
        Opcode::Ldf
            | Opcode::Stf
            | Opcode::Addf
            | Opcode::Subf
            | Opcode::Mulf
            | Opcode::Divf
            | Opcode::Compf
    )
}

/// Register F after a load or arithmetic. Returns `None` on overflow or division by zero.
#[inline(always)]
pub(super) fn float_result(floats: FloatFormat, op: Opcode, f: u64, operand: u64) -> Option<u64> {
    match op {
        Opcode::Addf => floats.add(f, operand),
        Opcode::Subf => floats.subtract(f, operand),
        Opcode::Mulf => floats.multiply(f, operand),
        Opcode::Divf => floats.divide(f, operand),
        _ => Some(operand),
    }
}

#[inline]
pub(super) fn rotate_left(word: u32, count: u32) -> u32 {
    (word << count | word >> (24 - count)) & WORD_MASK
}

/// Where an instruction finds its operand.
#[derive(Clone, Copy)]
enum OperandSource {
    Immediate(u32),
    At(u32),
}

impl SicCpu {
    pub(super) fn execute_next(&mut self, host: &mut dyn Host) -> Result<(), SicException> {
        let pc = self.state.pc;
        self.check(pc, 1)?;
        let Some(instruction) = self.next_instruction() else {
            return self
                .format_2_with_f()
                .unwrap_or_else(|| Err(self.undecodable()));
        };
        self.check(pc, instruction.length)?;
        if instruction.op.is_privileged() && !self.state.is_supervisor() {
            return Err(FaultKind::Privileged.because(format!(
                "{} is privileged, and the machine is in user mode",
                instruction.op.name()
            )));
        }
        self.execute(instruction, host)
    }

    #[inline(always)]
    pub(super) fn execute(
        &mut self,
        instruction: Instruction,
        host: &mut dyn Host,
    ) -> Result<(), SicException> {
        let next = self.state.pc + instruction.length;
        self.state.pc = match instruction.operand {
            Operand::None => self.format_1(instruction.op).map(|()| next)?,
            Operand::Pair(first, second) => self
                .format_2(instruction.op, first.into(), second.into())
                .map(|()| next)?,
            Operand::Memory(_) if instruction.op == Opcode::Rsub => {
                self.jump(self.state.registers[L])?
            }
            Operand::Memory(reference) => self.format_3(instruction, reference, next, host)?,
        };
        Ok(())
    }

    /// SicTools lets a format 2 instruction use F as an integer. To run it, F is copied into a
    /// register that the instruction does not name, and that register is restored afterwards.
    fn format_2_with_f(&mut self) -> Option<Result<(), SicException>> {
        const F: u8 = SPECIAL_REGISTERS[0].1;
        let &[opcode, pair] = &self.bytes(self.state.pc, 2)[..] else {
            return None;
        };
        let op = Opcode::from_code(opcode).filter(|op| {
            self.conventions.allows_special_registers
                && matches!(op.shape(), Shape::Register | Shape::TwoRegisters)
        })?;
        let named = [pair >> 4, pair & 15];
        if named.iter().any(|&number| number > F) {
            return None;
        }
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
        if result != integer || op == Opcode::Clear || op == Opcode::Rmo && second == spare {
            self.state.f = self.floats.float(signed(result));
        }
        Some(outcome)
    }

    fn undecodable(&self) -> SicException {
        let bytes = self.bytes(self.state.pc, 3);
        if bytes.len() < 3 {
            return FaultKind::OutOfRange.because("the program ran off the end of memory".into());
        }
        let machine = if self.machine == Machine::Xe {
            "SIC/XE"
        } else {
            "standard SIC"
        };
        FaultKind::Illegal.because(format!(
            "{} is not a {machine} instruction",
            hex::encode_upper(bytes)
        ))
    }

    fn format_1(&mut self, op: Opcode) -> Result<(), SicException> {
        let state = &mut self.state;
        match op {
            Opcode::Float => state.f = self.floats.float(signed(state.registers[A])),
            Opcode::Fix => state.registers[A] = self.floats.fix(state.f) as u32 & WORD_MASK,
            Opcode::Norm => state.f = self.floats.normalise(state.f),
            _ => state.control_channel(op)?,
        }
        Ok(())
    }

    fn format_2(&mut self, op: Opcode, first: usize, second: usize) -> Result<(), SicException> {
        if op == Opcode::Svc {
            return Err(SicException::Call(first as u8));
        }
        let registers = &mut self.state.registers;
        let value = registers[first];
        match op {
            Opcode::Rmo => registers[second] = value,
            Opcode::Clear => registers[first] = 0,
            Opcode::Shiftl => registers[first] = rotate_left(value, second as u32 + 1),
            Opcode::Shiftr => registers[first] = (signed(value) >> (second + 1)) as u32 & WORD_MASK,
            Opcode::Compr => self.state.condition = signed(value).cmp(&signed(registers[second])),
            Opcode::Tixr => {
                registers[X] = (registers[X] + 1) & WORD_MASK;
                self.state.condition = signed(registers[X]).cmp(&signed(registers[first]));
            }
            _ => self.arithmetic(op, second, value)?,
        }
        Ok(())
    }

    /// Returns the address of the next instruction.
    #[inline(always)]
    fn format_3(
        &mut self,
        instruction: Instruction,
        reference: MemoryOperand,
        next: u32,
        host: &mut dyn Host,
    ) -> Result<u32, SicException> {
        let op = instruction.op;
        let target = self.target_address(reference, next);
        let found = match reference.mode {
            Mode::Immediate if op.shape() == Shape::Value => OperandSource::Immediate(target),
            Mode::Immediate if !self.conventions.allows_immediate_addresses => {
                return Err(FaultKind::Illegal
                    .because(format!("{} cannot take an immediate operand", op.name())));
            }
            Mode::Indirect => OperandSource::At(self.load(target, 3)? as u32),
            _ => OperandSource::At(target),
        };
        match found {
            OperandSource::At(address) if op.shape() == Shape::Address => {
                self.jump_or_store(op, address, next)
            }
            _ => self.use_operand(op, found, host).map(|()| next),
        }
    }

    pub(super) fn target_address(&self, reference: MemoryOperand, next: u32) -> u32 {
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
    #[inline(always)]
    fn jump_or_store(&mut self, op: Opcode, address: u32, next: u32) -> Result<u32, SicException> {
        let state = &self.state;
        match op {
            Opcode::Jeq if state.condition.is_ne() => {}
            Opcode::Jgt if state.condition.is_le() => {}
            Opcode::Jlt if state.condition.is_ge() => {}
            Opcode::J | Opcode::Jeq | Opcode::Jgt | Opcode::Jlt => return self.jump(address),
            Opcode::Jsub => {
                return self
                    .jump(address)
                    .inspect(|_| self.state.registers[L] = next);
            }
            Opcode::Lps => return self.load_status(address),
            Opcode::Ssk => self
                .check(address, 1)
                .map(|()| self.state.set_key(address))?,
            Opcode::Stch => self.store(address, state.registers[A].into(), 1)?,
            Opcode::Stf => self.store(address, self.floats.stored(state.f), 6)?,
            Opcode::Stsw if self.conventions.status_word_is_condition_code => {
                let code = match state.condition {
                    Ordering::Equal => 0,
                    Ordering::Less => 0x40,
                    Ordering::Greater => 0x80,
                };
                self.store(address, code, 3)?
            }
            Opcode::Stsw => self.store(address, state.status_word().into(), 3)?,
            _ => self.store(address, state.registers[register_of(op)].into(), 3)?,
        }
        Ok(next)
    }

    fn jump(&self, target: u32) -> Result<u32, SicException> {
        if target == self.state.pc && !self.state.expects_interrupt() {
            return Err(SicException::Halt);
        }
        if target != EXIT && target as usize >= self.memory.len() {
            return Err(FaultKind::OutOfRange.because(format!(
                "the jump goes to {target:06X}, past the end of memory"
            )));
        }
        Ok(target)
    }

    #[inline(always)]
    fn use_operand(
        &mut self,
        op: Opcode,
        found: OperandSource,
        host: &mut dyn Host,
    ) -> Result<(), SicException> {
        let size = match op {
            Opcode::Ldch | Opcode::Rd | Opcode::Wd | Opcode::Td => 1,
            _ if uses_float(op) => 6,
            _ => 3,
        };
        let operand = match found {
            OperandSource::Immediate(value) if size == 6 => self.floats.float(signed(value)),
            OperandSource::Immediate(value) => value.into(),
            OperandSource::At(address) if size == 6 => {
                self.floats.loaded(self.load(address, size)?)
            }
            OperandSource::At(address) => self.load(address, size)?,
        };
        let word = operand as u32;
        let byte = operand as u8;
        let state = &mut self.state;
        let a = state.registers[A];
        match op {
            Opcode::Lda | Opcode::Ldx | Opcode::Ldl | Opcode::Ldb | Opcode::Lds | Opcode::Ldt => {
                state.registers[register_of(op)] = word
            }
            Opcode::Ldch => state.registers[A] = a & !0xFF | u32::from(byte),
            Opcode::And => state.registers[A] &= word,
            Opcode::Or => state.registers[A] |= word,
            Opcode::Comp => state.condition = signed(a).cmp(&signed(word)),
            Opcode::Tix => {
                state.registers[X] = (state.registers[X] + 1) & WORD_MASK;
                state.condition = signed(state.registers[X]).cmp(&signed(word));
            }
            Opcode::Td => {
                state.condition = if host.is_ready(byte) {
                    Ordering::Less
                } else {
                    Ordering::Equal
                }
            }
            Opcode::Rd => {
                state.registers[A] = a & !0xFF | u32::from(host.next_byte(byte)?.unwrap_or(0))
            }
            Opcode::Wd => host.write(byte, &[a as u8]).map_err(Stop::Io)?,
            Opcode::Sti => state.set_timer(word),
            Opcode::Compf => state.condition = self.floats.compare(state.f, operand),
            _ if uses_float(op) => self.float_arithmetic(op, operand)?,
            _ => self.arithmetic(op, A, word)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn arithmetic(
        &mut self,
        op: Opcode,
        register: usize,
        operand: u32,
    ) -> Result<(), SicException> {
        let left = i64::from(signed(self.state.registers[register]));
        let right = i64::from(signed(operand));
        let exact = match op {
            Opcode::Add | Opcode::Addr => left + right,
            Opcode::Sub | Opcode::Subr => left - right,
            Opcode::Mul | Opcode::Mulr => left * right,
            _ => left.checked_div(right).ok_or_else(zero_divisor)?,
        };
        let result = exact as u32 & WORD_MASK;
        if i64::from(signed(result)) != exact && self.state.traps_faults() {
            return Err(FaultKind::Arithmetic.because("the result overflows 24 bits".into()));
        }
        self.state.registers[register] = result;
        Ok(())
    }

    fn float_arithmetic(&mut self, op: Opcode, operand: u64) -> Result<(), SicException> {
        let result = float_result(self.floats, op, self.state.f, operand);
        self.state.f = result.ok_or_else(|| {
            if op == Opcode::Divf && self.floats.is_zero(operand) {
                return zero_divisor();
            }
            FaultKind::Arithmetic.because("the result is too large for a float".into())
        })?;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn check(&self, address: u32, size: u32) -> Result<(), SicException> {
        if (address + size) as usize > self.memory.len() {
            return Err(past_the_end(address));
        }
        let is_allowed = self.state.is_supervisor()
            || self.state.may_access(address) && self.state.may_access(address + size - 1);
        if !is_allowed {
            return Err(protected(address));
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn load(&self, address: u32, size: u32) -> Result<u64, SicException> {
        self.check(address, size)?;
        Ok(Endian::Big.read(&self.memory[address as usize..(address + size) as usize]))
    }

    #[inline(always)]
    fn store(&mut self, address: u32, value: u64, size: u32) -> Result<(), SicException> {
        self.check(address, size)?;
        self.poke(address, &Endian::Big.bytes(value, size as usize));
        Ok(())
    }
}

#[cold]
fn past_the_end(address: u32) -> SicException {
    FaultKind::OutOfRange.because(format!("address {address:06X} is past the end of memory"))
}

#[cold]
fn protected(address: u32) -> SicException {
    FaultKind::Protected.because(format!(
        "address {address:06X} is protected from this process"
    ))
}

pub(super) const ZERO_DIVISOR: &str = "division by zero";

fn zero_divisor() -> SicException {
    FaultKind::Arithmetic.because(ZERO_DIVISOR.into())
}
