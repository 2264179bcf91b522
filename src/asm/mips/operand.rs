//! An instruction's operands, once their names have been looked up.

use super::encoding::WORD_RANGE;
use super::front::MipsAssembler;
use super::instruction::Operands;
use super::tree::{WrittenOperand, WrittenValue};
use crate::asm::symbols::Formula;
use crate::asm::syntax::{StatementResult, reject};
use crate::isa::Field;
use crate::source::{Code, Span};

#[derive(Clone, Debug)]
pub enum MipsOperand {
    Register(u8),
    Float(u8),
    Value(Immediate),
    /// `offset($base)`.
    Memory(Immediate, u8),
}

#[derive(Clone, Debug)]
pub struct Immediate {
    pub formula: Formula,
    /// Its value, if that is a number known at this line.
    pub known: Option<i32>,
    /// From `%hi`, `%lo` or `%upper`.
    pub half: Option<Field>,
    pub span: Span,
}

impl Immediate {
    /// The value, if it is known and an instruction's signed 16 bits can hold it.
    pub fn signed(&self) -> Option<i32> {
        self.known.filter(|&number| i16::try_from(number).is_ok())
    }

    pub fn unsigned(&self) -> Option<i32> {
        self.known.filter(|&number| u16::try_from(number).is_ok())
    }
}

impl MipsAssembler<'_> {
    /// An operand is a large value, so pushing it here is quicker than returning it.
    #[inline(always)]
    pub(super) fn add_operand(
        &mut self,
        written: &WrittenOperand,
        operands: &mut Operands,
    ) -> StatementResult {
        match written {
            WrittenOperand::Register(number) => operands.push(MipsOperand::Register(*number)),
            WrittenOperand::Float(number) => operands.push(MipsOperand::Float(*number)),
            WrittenOperand::Value(value) => {
                operands.push(MipsOperand::Value(self.immediate(value)?))
            }
            WrittenOperand::Memory(offset, base) => {
                operands.push(MipsOperand::Memory(self.immediate(offset)?, *base))
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn immediate(&mut self, written: &WrittenValue) -> StatementResult<Immediate> {
        let &WrittenValue { half, span, .. } = written;
        let formula = self.engine.formula(&written.expression);
        let known = match half {
            Some(_) => None,
            None => self.engine.known_number(&formula),
        };
        if let Some(number) = known
            && !WORD_RANGE.contains(&number)
        {
            let hint = "a word must be from -2147483648 to 4294967295";
            return reject(
                Code::ValueRange.says(format!("{number} does not fit 32 bits"), hint),
                span,
            );
        }
        Ok(Immediate {
            formula,
            known: known.map(|number| number as i32),
            half,
            span,
        })
    }
}
