//! Machine instructions, from their operands to the engine.

use super::encoding::{Access, SicEncoding};
use super::front::SicAssembler;
use super::line::{Statement, is_done};
use super::operand::{after_comma, comma};
use crate::asm::ItemKind;
use crate::asm::syntax::{Checked, before, fail, word};
use crate::isa::sic::{Base, Instruction, Mode, Opcode, Operand, Shape};
use crate::source::{Code, Line};

impl SicAssembler<'_> {
    pub(super) fn instruction<'a>(
        &mut self,
        op: Opcode,
        statement: &Statement<'a>,
        line: &Line,
    ) -> Checked<'a> {
        self.label(statement.label, line);
        let input = statement.operand;
        let (rest, operand) = match op.shape() {
            Shape::Value | Shape::Address => return self.memory_instruction(op, statement, line),
            Shape::Shift | Shape::Number => return self.counted_instruction(op, input, line),
            Shape::Return => {
                let access = self.access(op, Mode::Simple, statement);
                self.engine.emit(
                    &access.bytes(access.mode, Base::Zero, 0),
                    ItemKind::Instruction,
                    line.span(statement.word),
                );
                return Ok(());
            }
            Shape::Bare => (&input[input.len()..], Operand::None),
            Shape::TwoRegisters => {
                let (rest, first) = self.register(input, line)?;
                let (rest, second) = self.register(comma(rest)?, line)?;
                (rest, Operand::Pair(first, second))
            }
            Shape::Register => self.one_register(op, input, line)?,
        };
        self.end_of_operand(rest, line)?;
        let length = if operand == Operand::None { 1 } else { 2 };
        let instruction = Instruction {
            op,
            operand,
            length,
        };
        self.engine.emit(
            &instruction.encode(),
            ItemKind::Instruction,
            line.span(statement.word),
        );
        Ok(())
    }

    /// The book's bootstrap loader has `TIXR X,X`, and its records keep the second register.
    fn one_register<'a>(
        &mut self,
        op: Opcode,
        input: &'a str,
        line: &Line,
    ) -> Checked<'a, (&'a str, Operand)> {
        let (rest, first) = self.register(input, line)?;
        let Some(extra) = after_comma(rest).filter(|_| op == Opcode::Tixr) else {
            return Ok((rest, Operand::Pair(first, 0)));
        };
        let (rest, second) = self.register(extra, line)?;
        let problem = Code::ExtraOperand.says(
            "TIXR ignores its second register",
            "it compares X with its first operand",
        );
        self.engine.report(problem, line.span(before(extra, rest)));
        Ok((rest, Operand::Pair(first, second)))
    }

    fn counted_instruction<'a>(&mut self, op: Opcode, input: &'a str, line: &Line) -> Checked<'a> {
        let (input, register) = match op.shape() {
            Shape::Shift => self
                .register(input, line)
                .and_then(|(rest, register)| Ok((comma(rest)?, register)))?,
            _ => (input, 0),
        };
        let (rest, count) = self.expression(input.strip_prefix('#').unwrap_or(input), line)?;
        self.end_of_operand(rest, line)?;
        let formula = self.engine.formula(&count, line);
        self.engine.emit_symbolic(
            SicEncoding::Count { op, register },
            formula,
            line.span(before(input, rest)),
        );
        Ok(())
    }

    fn memory_instruction<'a>(
        &mut self,
        op: Opcode,
        statement: &Statement<'a>,
        line: &Line,
    ) -> Checked<'a> {
        let input = statement.operand;
        let (mode, target) = match input.as_bytes() {
            [b'#', ..] => (Mode::Immediate, input[1..].trim_start()),
            [b'@', ..] => (Mode::Indirect, input[1..].trim_start()),
            _ if is_done(input) => (Mode::Simple, &input[..0]),
            _ => (Mode::Simple, input),
        };
        let is_literal = target.starts_with('=');
        let (rest, formula) = if is_literal {
            self.literal(target, line)
                .map(|(rest, id)| (rest, id.into()))?
        } else {
            let (rest, written) = self.expression(target, line)?;
            (rest, self.engine.formula(&written, line))
        };
        let (rest, indexed) = match after_comma(rest).map(word).transpose()? {
            Some((rest, "X" | "x")) => (rest, true),
            Some((_, other)) => {
                return fail(
                    other,
                    Code::BadRegister.says(
                        "only X can follow the comma",
                        "write BUFFER,X for indexed addressing",
                    ),
                );
            }
            None => (rest, false),
        };
        self.end_of_operand(rest, line)?;
        let whole = before(input, rest);
        if indexed && mode != Mode::Simple {
            let hint = "compute the address in a word of memory, and use that indirectly";
            return fail(
                whole,
                Code::BadOperand.says("`#` and `@` cannot be combined with `,X`", hint),
            );
        }
        if mode == Mode::Immediate
            && op.shape() == Shape::Address
            && !self.conventions.allows_immediate_addresses
        {
            let message = format!(
                "{} needs an address, and with `#` is illegal when it runs",
                op.name()
            );
            let hint = "remove the `#`; only `--dialect sictools` ignores it";
            self.engine
                .report(Code::ImmediateAddress.says(message, hint), line.span(whole));
        }
        let access = Access {
            indexed,
            is_literal,
            ..self.access(op, mode, statement)
        };
        self.engine
            .emit_symbolic(SicEncoding::Memory(access), formula, line.span(whole));
        Ok(())
    }

    fn access(&self, op: Opcode, mode: Mode, statement: &Statement) -> Access {
        Access {
            op,
            mode: if self.is_xe() { mode } else { Mode::Sic },
            indexed: false,
            extended: statement.is_extended(),
            is_literal: false,
            base: self.scope.base,
            is_absolute: self.engine.is_absolute(),
            tries_direct_addressing: self.conventions.tries_direct_addressing,
        }
    }
}
