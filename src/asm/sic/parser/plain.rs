//! A shortcut for the commonest statement: a memory operand that is one name or one number.
//!
//! The full grammar gives the same tree, but it passes the operand through several results.

use super::StatementParser;
use crate::asm::charset::WORD;
use crate::asm::expr::{Expression, Token};
use crate::asm::sic::line::{StatementFields, is_done};
use crate::asm::sic::operation::Operation;
use crate::asm::sic::tree::{MemoryInstruction, MemoryTarget};
use crate::asm::syntax::{Name, before};
use crate::isa::sic::{Mode, Shape};

impl<'l> StatementParser<'l> {
    /// Reads operands such as `BUF`, `BUF,X`, `#3` and `@PTR`. Returns `None` for any other.
    #[inline(always)]
    pub(super) fn plain_instruction(
        &self,
        fields: &StatementFields<'l>,
    ) -> Option<MemoryInstruction<'l>> {
        let Operation::Instruction(op) = fields.operation else {
            return None;
        };
        let input = fields.operand;
        let (mode, text) = match (op.shape(), input.as_bytes()) {
            (Shape::Value, [b'#', ..]) => (Mode::Immediate, &input[1..]),
            (Shape::Value | Shape::Address, [b'@', ..]) => (Mode::Indirect, &input[1..]),
            (Shape::Value | Shape::Address, _) => (Mode::Simple, input),
            _ => return None,
        };
        let (word, rest) = WORD.split(text);
        let after_index = rest.strip_prefix(",X").filter(|_| mode == Mode::Simple);
        let rest = after_index.unwrap_or(rest);
        if !(rest.is_empty() || rest.starts_with([' ', '\t']) && is_done(rest)) {
            return None;
        }
        let written = Name::on(self.line, word);
        let token = match word.as_bytes().first()? {
            b'0'..=b'9' => Token::Number(word.parse().ok()?),
            _ => Token::Name(written),
        };
        Some(MemoryInstruction {
            op,
            mode,
            target: MemoryTarget::Expression(Expression::of(token, written)),
            indexed: after_index.is_some(),
            span: self.line.span(before(input, rest)),
        })
    }
}
