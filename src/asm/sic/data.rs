//! BYTE, WORD and FLOT.

use nom::Parser;
use nom::combinator::opt;

use super::constant::{float, lettered, quoted};
use super::encoding::SicEncoding;
use super::front::SicAssembler;
use super::operand::after_comma;
use super::operation::Directive;
use crate::asm::ItemKind;
use crate::asm::syntax::{Checked, before, fail};
use crate::source::{Code, Line};

/// The bytes with zeros after them, up to a whole number of cells.
pub fn padded(mut bytes: Vec<u8>, cell: usize) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(cell), 0);
    bytes
}

impl SicAssembler<'_> {
    pub(super) fn data<'a>(
        &mut self,
        directive: Directive,
        input: &'a str,
        line: &Line,
    ) -> Checked<'a> {
        let mut rest = self.datum(directive, input, line)?;
        while let Some(next) = after_comma(rest) {
            self.beyond_book("a list of constants", line.span(input));
            rest = self.datum(directive, next, line)?;
        }
        self.end_of_operand(rest, line)
    }

    /// Emits one item of the list, and returns the text after it.
    fn datum<'a>(
        &mut self,
        directive: Directive,
        input: &'a str,
        line: &Line,
    ) -> Checked<'a, &'a str> {
        let (rest, constant) =
            opt(|input| lettered(input, self.conventions.float_format)).parse(input)?;
        let is_whole = !rest.starts_with(['+', '-', '*', '/']) || rest.starts_with("//");
        let (rest, bytes) = match (directive, constant.filter(|_| is_whole)) {
            (Directive::Byte, Some(bytes)) => (rest, bytes),
            (Directive::Flot, Some(bytes)) => (rest, padded(bytes, 6)),
            (Directive::Flot, None) => float(input, self.conventions.float_format)?,
            (Directive::Byte, None) if quoted(input).is_ok_and(|(_, text)| text.len() > 1) => {
                let hint = "characters are written C'TEXT', and hex digits X'F1'";
                return fail(
                    input,
                    Code::BadConstant.says("this constant has no letter before its quote", hint),
                );
            }
            // In the book's dialect a constant in a word is a number, with zeros before it.
            (_, Some(bytes)) if self.conventions.word_constants_align_left => {
                (rest, padded(bytes, 3))
            }
            _ => {
                let (rest, written) = self.expression(input, line)?;
                let span = line.span(before(input, rest));
                let form = if directive == Directive::Byte {
                    self.beyond_book("a number after BYTE", span);
                    SicEncoding::Byte
                } else {
                    SicEncoding::Word
                };
                let formula = self.engine.formula(&written, line);
                self.engine.emit_symbolic(form, formula, span);
                return Ok(rest);
            }
        };
        self.engine
            .emit(&bytes, ItemKind::Data, line.span(before(input, rest)));
        Ok(rest)
    }
}
