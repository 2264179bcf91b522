//! Assembles machine instructions.

use super::encoding::{Access, SicEncoding};
use super::front::SicAssembler;
use super::parser::bad_register;
use super::tree::{MemoryInstruction, MemoryTarget, RegisterOperand};
use crate::asm::event::ItemKind;
use crate::asm::expr::{Expression, Token};
use crate::asm::syntax::{Name, StatementResult, reject};
use crate::isa::sic::{Base, Instruction, Mode, Opcode, Operand};
use crate::source::Code;

/// An address that is so close to an instruction is likely to be in the program.
const NEAR: u32 = 0x200;

impl SicAssembler<'_> {
    pub(super) fn format_1(&mut self, op: Opcode, word: Name) {
        let instruction = Instruction {
            op,
            operand: Operand::None,
            length: 1,
        };
        self.engine
            .emit(&instruction.encode(), ItemKind::Instruction, word.span);
    }

    pub(super) fn format_2(
        &mut self,
        op: Opcode,
        first: &RegisterOperand,
        second: Option<&RegisterOperand>,
        word: Name,
    ) -> StatementResult {
        let first = self.register(Some(first))?;
        let second = self.register(second)?;
        let instruction = Instruction {
            op,
            operand: Operand::Pair(first, second),
            length: 2,
        };
        self.engine
            .emit(&instruction.encode(), ItemKind::Instruction, word.span);
        Ok(())
    }

    /// A shift or an SVC. Its count may be a forward reference.
    pub(super) fn counted_instruction(
        &mut self,
        op: Opcode,
        register: Option<&RegisterOperand>,
        count: &Expression,
    ) -> StatementResult {
        let register = self.register(register)?;
        let formula = self.engine.formula(count);
        self.engine
            .emit_symbolic(SicEncoding::Count { op, register }, formula, count.span);
        Ok(())
    }

    /// The number of a register. If the operand is left out, its field holds 0.
    fn register(&mut self, register: Option<&RegisterOperand>) -> StatementResult<u8> {
        let name = match register {
            None => return Ok(0),
            Some(&RegisterOperand::Number(number)) => return Ok(number),
            Some(&RegisterOperand::Symbol(name)) => name,
        };
        if self.engine.is_defined(name.value) {
            let formula = self
                .engine
                .formula(&Expression::of(Token::Name(name), name));
            if let Some(number @ 0..=5) = self.engine.known_number(&formula) {
                return Ok(number as u8);
            }
        }
        reject(bad_register(name.value), name.span)
    }

    pub(super) fn return_instruction(&mut self, word: Name) {
        let access = self.access(Opcode::Rsub, Mode::Simple, word);
        let bytes = access.bytes(access.mode, Base::Zero, 0);
        self.engine.emit(&bytes, ItemKind::Instruction, word.span);
    }

    #[inline(always)]
    pub(super) fn memory_instruction(
        &mut self,
        instruction: &MemoryInstruction,
        word: Name,
    ) -> StatementResult {
        let formula = match &instruction.target {
            MemoryTarget::Expression(expression) => self.engine.formula(expression),
            MemoryTarget::Literal(written, constant) => self.literal(*written, constant)?.into(),
        };
        if let MemoryTarget::Expression(expression) = &instruction.target
            && instruction.mode == Mode::Simple
            && expression.text.ends_with('\'')
        {
            self.check_quoted_address(expression, word)?;
        }
        match &instruction.target {
            _ if instruction.mode != Mode::Simple || instruction.indexed => {}
            MemoryTarget::Expression(address) => self.check_decimal_address(address, NEAR),
            MemoryTarget::Literal(written, constant) => {
                self.check_literal_size(instruction.op, *written, constant)
            }
        }
        let access = Access {
            indexed: instruction.indexed,
            is_literal: matches!(instruction.target, MemoryTarget::Literal(..)),
            ..self.access(instruction.op, instruction.mode, word)
        };
        let start = self.engine.here();
        if let Some(base) = self.section.base {
            self.engine.declare_base(base);
        }
        self.engine
            .emit_symbolic(SicEncoding::Memory(access), formula, instruction.span);
        if instruction.op == Opcode::Ldb
            && instruction.mode == Mode::Simple
            && let MemoryTarget::Expression(operand) = &instruction.target
        {
            self.note_base_load(operand, start);
        }
        Ok(())
    }

    /// After `START 1000`, the number in `J 1003` is decimal, although it looks like an address of
    /// the program. It does so if its hex value is at most `reach` from here.
    #[inline]
    pub(super) fn check_decimal_address(&mut self, address: &Expression, reach: u32) {
        let Some(decimal) = address.tree.as_number() else {
            return;
        };
        let here = self.engine.here().offset;
        if self.engine.is_absolute()
            && self.conventions.start_is_hex
            && address.text.parse() == Ok(decimal)
            && let Ok(hex @ 10..) = u32::from_str_radix(address.text, 16)
            && hex.abs_diff(here) <= reach
            && (reach > NEAR || hex.abs_diff(here) < here.abs_diff(decimal as u32))
        {
            let message = format!(
                "`{}` is decimal, so it is the address {decimal:X}",
                address.text
            );
            let hint = format!("if it is hex, write 0x{hex:X}; otherwise write 0x{decimal:X}");
            self.engine
                .report(Code::DecimalAddress.says(message, hint), address.span);
        }
    }

    /// A constant such as `X'454F46'` that is too large for an address lacks its `=`.
    #[cold]
    fn check_quoted_address(&self, operand: &Expression, word: Name) -> StatementResult {
        let reaches_all = word.value.starts_with('+')
            || self.engine.is_absolute()
            || self.conventions.tries_direct_addressing;
        let highest = match (self.is_xe(), reaches_all) {
            (false, _) => 0x7FFF,
            (true, true) => 0xF_FFFF,
            (true, false) => 0xFFF,
        };
        if operand
            .tree
            .as_number()
            .is_none_or(|number| number <= highest)
        {
            return Ok(());
        }
        let (constant, literal) = (operand.text, format!("={}", operand.text));
        let message = format!("`{constant}` is taken as an address, and is out of reach");
        let hint = format!("to use the constant itself, write the literal {literal}");
        let problem = Code::ValueRange.says(message, hint);
        reject(problem.replacing(constant, literal), operand.span)
    }

    fn access(&self, op: Opcode, mode: Mode, word: Name) -> Access {
        Access {
            op,
            mode: if self.is_xe() { mode } else { Mode::Sic },
            indexed: false,
            extended: word.value.starts_with('+'),
            is_literal: false,
            base: self.section.base,
            is_absolute: self.engine.is_absolute(),
            tries_direct_addressing: self.conventions.tries_direct_addressing,
        }
    }
}
