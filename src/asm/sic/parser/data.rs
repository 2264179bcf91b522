//! Constants: the operands of BYTE, WORD and FLOT, and literals.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::one_of;
use nom::combinator::{opt, peek, value};
use nom::sequence::{preceded, terminated};
use smallvec::SmallVec;

use super::StatementParser;
use super::operand::comma;
use crate::asm::sic::constant::{float, lettered, quoted};
use crate::asm::sic::operation::Directive;
use crate::asm::sic::tree::{Body, Constant};
use crate::asm::syntax::{Parsed, Spanned, before, fail, no_match};
use crate::isa::Endian;
use crate::source::Code;

const WORD_SIZE: usize = 3;
const FLOAT_SIZE: usize = 6;

impl StatementParser<'_> {
    /// One constant, or several with commas between them.
    pub(super) fn data<'a>(
        &self,
        directive: Directive,
        mut input: &'a str,
    ) -> Parsed<'a, Body<'a>> {
        let mut constants = SmallVec::new();
        loop {
            let (rest, constant) = self.constant(directive, input)?;
            let span = self.line.span(before(input, rest));
            constants.push(Spanned {
                value: constant,
                span,
            });
            match comma(rest) {
                Ok((next, ())) if is_thousands(before(input, rest), rest) => {
                    let message = "this may be one number, or a list of constants";
                    let hint = "write a number without commas, or a list without leading zeros";
                    let number = before(input, &next[3..]);
                    return fail(number, Code::Ambiguous.says(message, hint));
                }
                Ok((next, ())) => input = next,
                Err(_) => return Ok((rest, Body::Data(constants))),
            }
        }
    }

    fn constant<'a>(&self, directive: Directive, input: &'a str) -> Parsed<'a, Constant<'a>> {
        if self.conventions.allows_empty_constants
            && let Some(rest) = input.strip_prefix("C''").or(input.strip_prefix("C\"\""))
            && !rest.starts_with('\'')
        {
            return Ok((rest, Constant::Bytes(Vec::new())));
        }
        let floats = self.conventions.float_format;
        let (rest, mut written_out) = opt(|input| lettered(input, floats)).parse(input)?;
        // In `WORD C'A'+1` the characters are only part of an expression.
        if rest.starts_with(['+', '-', '*', '/']) && !rest.starts_with("//") {
            written_out = None;
        }
        match (directive, written_out) {
            (Directive::Byte, Some(bytes)) => Ok((rest, Constant::Bytes(bytes))),
            (Directive::Byte, None) if quoted(input).is_ok_and(|(_, text)| text.len() > 1) => {
                let hint = "characters are written C'TEXT', and hex digits X'F1'";
                fail(
                    input,
                    Code::BadConstant.says("this constant has no letter before its quote", hint),
                )
            }
            (Directive::Byte, None) => (|input| self.expression(input))
                .map(Constant::Byte)
                .parse(input),
            (Directive::Flot, Some(bytes)) => Ok((rest, padded(bytes, FLOAT_SIZE))),
            (Directive::Flot, None) => (|input| float(input, floats))
                .map(Constant::Bytes)
                .parse(input),
            (_, Some(bytes)) if self.conventions.word_constants_align_left => {
                Ok((rest, padded(bytes, WORD_SIZE)))
            }
            _ => (|input| self.expression(input))
                .map(Constant::Word)
                .parse(input),
        }
    }

    /// What follows the `=` of a literal. A number becomes its bytes at once, so that equal
    /// literals can share one place in the pool.
    pub(super) fn literal<'a>(&self, input: &'a str) -> Parsed<'a, Constant<'a>> {
        let floats = self.conventions.float_format;
        let (input, size) = if self.conventions.literals_have_sizes {
            stated_size.map(Some).parse(input)?
        } else {
            (input, None)
        };
        let bare_float = |input| match size {
            Some(FLOAT_SIZE) => float(input, floats),
            _ => no_match(input),
        };
        let mut written_out = opt(alt((|input| lettered(input, floats), bare_float)));
        if let (rest, Some(bytes)) = written_out.parse(input)? {
            return Ok((rest, padded(bytes, size.unwrap_or(1))));
        }
        let (rest, expression) = match opt(preceded(one_of("Ww"), quoted)).parse(input)? {
            (rest, Some(inner)) => match self.expression(inner)? {
                ("", expression) => (rest, expression),
                (stray, _) => return no_match(stray),
            },
            _ => self.expression(input)?,
        };
        let constant = match (size, expression.tree.as_number()) {
            (Some(1), Some(number @ -0x80..=0xFF)) => Constant::Bytes(vec![number as u8]),
            (Some(1), _) => Constant::Byte(expression),
            (_, Some(number @ -0x80_0000..=0xFF_FFFF)) => {
                Constant::Bytes(Endian::Big.bytes(number as u64, WORD_SIZE).to_vec())
            }
            _ => Constant::Word(expression),
        };
        Ok((rest, constant))
    }
}

/// Whether a number and the `rest` after it read like `1,024`. No list has such a leading zero.
fn is_thousands(number: &str, rest: &str) -> bool {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let number = number.trim_start_matches('-');
    rest.starts_with(",0")
        && digits(&rest[1..]) == 3
        && digits(number) == number.len()
        && !number.starts_with('0')
}

/// The bytes with zeros after them, up to a multiple of `cell_size`.
fn padded(mut bytes: Vec<u8>, cell_size: usize) -> Constant<'static> {
    bytes.resize(bytes.len().next_multiple_of(cell_size), 0);
    Constant::Bytes(bytes)
}

/// Reads the size in a SicTools literal such as `=BYTE 5`. With no size, the literal is a word.
fn stated_size(input: &str) -> Parsed<'_, usize> {
    let size = alt((
        value(1, tag("BYTE")),
        value(WORD_SIZE, tag("WORD")),
        value(FLOAT_SIZE, tag("FLOT")),
        value(1, tag("B")),
        value(WORD_SIZE, tag("W")),
    ));
    let value_start = alt((
        one_of("0123456789- "),
        preceded(one_of("CXF"), one_of("'\"")),
    ));
    let (rest, size) = opt(terminated(size, peek(value_start))).parse(input)?;
    Ok((rest.trim_start(), size.unwrap_or(WORD_SIZE)))
}
