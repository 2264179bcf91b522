//! Operands, and where one ends and an unmarked comment begins.

use nom::Parser;
use nom::branch::alt;

use super::constant::{lettered, quoted};
use super::front::SicAssembler;
use super::line::is_done;
use crate::asm::expr::{Grammar, Operator, SourceExpr, Token};
use crate::asm::syntax::{Checked, Parsed, before, fail, integer, no_match, skip_blanks, word};
use crate::isa::Endian;
use crate::isa::sic::{FloatFormat, REGISTERS, SPECIAL_REGISTERS};
use crate::source::{Code, Line};

/// SIC expressions. Whether a blank may come before an operator is decided by [`Front::expression`].
struct SicGrammar {
    allows_blanks: bool,
}

const TIGHT: SicGrammar = SicGrammar {
    allows_blanks: false,
};
const SPACED: SicGrammar = SicGrammar {
    allows_blanks: true,
};

impl Grammar for SicGrammar {
    fn atom<'a>(&self, input: &'a str) -> Parsed<'a, Token<'a>> {
        let (rest, name) = word(input)?;
        if name.len() <= 1
            && rest
                .starts_with(|c: char| c == '\'' || c == '"' || !c.is_ascii() && !c.is_whitespace())
        {
            return packed(input);
        }
        match name.as_bytes() {
            [] => input
                .strip_prefix('*')
                .map_or(no_match(input), |rest| Ok((rest, Token::Here))),
            [b'0'..=b'9', ..] if matches!(rest.as_bytes(), [b'.', b'0'..=b'9', ..]) => fail(
                input,
                Code::BadConstant.says(
                    "a whole number is needed here",
                    "a fraction is written with FLOT or F'1.5'",
                ),
            ),
            [b'0'..=b'9', ..] => Ok((rest, Token::Number(integer(name, 10)?))),
            _ => Ok((rest, Token::Name(name))),
        }
    }

    fn operator<'a>(&self, _: &SourceExpr, input: &'a str) -> Option<(&'a str, Operator)> {
        let input = if self.allows_blanks {
            skip_blanks(input)
        } else {
            input
        };
        let operator = match input.as_bytes() {
            [b'/', b'/' | b'*', ..] => return None,
            [b'+', ..] => Operator::Add,
            [b'-', ..] => Operator::Subtract,
            [b'*', ..] => Operator::Multiply,
            [b'/', ..] => Operator::Divide,
            [b'%', ..] => Operator::Remainder,
            _ => return None,
        };
        Some((&input[1..], operator))
    }
}

/// `X'1F'`, `C'A'` or `'A'` as a number.
fn packed(input: &str) -> Parsed<'_, Token<'_>> {
    let character = quoted.map(|text| text.replace("''", "'").into_bytes());
    let (rest, bytes) =
        alt((|input| lettered(input, FloatFormat::Book), character)).parse(input)?;
    if !(1..=3).contains(&bytes.len()) {
        let hint = "a word holds one to three bytes; a longer constant needs BYTE";
        return fail(
            before(input, rest),
            Code::ValueRange.says("this constant does not fit a word", hint),
        );
    }
    Ok((rest, Token::Number(Endian::Big.read(&bytes) as i64)))
}

/// The text after a comma. An operand always continues across one.
pub fn after_comma(rest: &str) -> Option<&str> {
    skip_blanks(rest).strip_prefix(',').map(skip_blanks)
}

pub fn comma(rest: &str) -> Checked<'_, &str> {
    after_comma(rest).map_or(no_match(rest), Ok)
}

pub fn name(input: &str) -> Parsed<'_, &str> {
    match word(input)? {
        (rest, name) if !name.is_empty() && !name.starts_with(char::is_numeric) => Ok((rest, name)),
        _ => no_match(input),
    }
}

impl SicAssembler<'_> {
    /// An expression. One with blanks in it goes on across them if what follows reads as more of it.
    pub(super) fn expression<'a>(
        &mut self,
        input: &'a str,
        line: &Line,
    ) -> Parsed<'a, SourceExpr<'a>> {
        let (rest, tight) = TIGHT.expression(input)?;
        let Some((after_operator, _)) = SPACED.operator(&tight, rest) else {
            return Ok((rest, tight));
        };
        let whole = SPACED.expression(input).ok();
        if let Some((after, _)) = whole
            && (is_done(after) || after_comma(after).is_some_and(|more| !is_prose(more)))
        {
            return whole.map_or(no_match(input), Ok);
        }
        // Words follow, so it is a comment that starts with an operator, or an expression and then a comment.
        let names_nothing =
            name(skip_blanks(after_operator)).is_ok_and(|(_, name)| !self.engine.is_defined(name));
        let chosen = whole.filter(|_| !names_nothing).unwrap_or((rest, tight));
        let message = format!(
            "the operand is taken to be `{}`, and the rest a comment",
            before(input, chosen.0)
        );
        let hint = "start a comment with `.`, and write an expression without blanks";
        self.engine.report(
            Code::DoubtfulComment.says(message, hint),
            line.span(skip_blanks(rest)),
        );
        Ok(chosen)
    }

    pub(super) fn register<'a>(&mut self, input: &'a str, line: &Line) -> Parsed<'a, u8> {
        let (rest, name) = word(input)?;
        if let Some(number) = REGISTERS
            .iter()
            .position(|register| register.eq_ignore_ascii_case(name))
        {
            return Ok((rest, number as u8));
        }
        if let Some(&(_, number)) = SPECIAL_REGISTERS
            .iter()
            .find(|(register, _)| register.eq_ignore_ascii_case(name))
        {
            if !self.conventions.allows_special_registers {
                let message = format!("an instruction that names {name} is illegal when it runs");
                self.engine.report(
                    Code::SpecialRegister.says(message, "format 2 works on A, X, L, B, S and T"),
                    line.span(name),
                );
            }
            return Ok((rest, number));
        }
        let is_number = name.starts_with(char::is_numeric) || self.engine.is_defined(name);
        let written = is_number.then(|| self.expression(name, line)).transpose()?;
        let formula = written.map(|(_, written)| self.engine.formula(&written, line));
        match formula.and_then(|formula| self.engine.known_number(&formula)) {
            Some(number @ 0..=5) => Ok((rest, number as u8)),
            _ if name.is_empty() => no_match(input),
            _ => fail(
                name,
                Code::BadRegister.says(
                    format!("`{name}` is not a register that can be used here"),
                    "use A, X, L, B, S or T",
                ),
            ),
        }
    }

    /// Checks that only a comment follows the operand.
    pub(super) fn end_of_operand<'a>(&mut self, rest: &'a str, line: &Line) -> Checked<'a> {
        if is_done(rest) {
            return Ok(());
        }
        let comment = rest.trim();
        if !rest.starts_with(char::is_whitespace) || comment.starts_with(',') {
            return no_match(rest);
        }
        if comment.eq_ignore_ascii_case("X")
            || comment
                .split_whitespace()
                .all(|word| word.parse::<i64>().is_ok())
        {
            let hint = "put a comma before it if it belongs to the operand, or `.` if it does not";
            let problem =
                Code::DoubtfulComment.says(format!("`{comment}` is taken as a comment"), hint);
            self.engine.report(problem, line.span(comment));
        }
        Ok(())
    }
}

/// Whether text after a comma is more of a sentence than of an operand.
fn is_prose(text: &str) -> bool {
    text.split(['.', ';', ','])
        .next()
        .is_some_and(|clause| clause.split_whitespace().count() > 1)
        && !text.starts_with(['X', 'x'])
}
