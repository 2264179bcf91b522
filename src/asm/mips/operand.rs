//! Operands. Commas between them are optional.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{anychar, char};
use nom::combinator::{opt, value};
use nom::sequence::delimited;

use super::encoding::WORD_RANGE;
use super::front::MipsAssembler;
use crate::asm::charset::{BLANKS, CharSet, WORD};
use crate::asm::expr::{Expr, Grammar, Operator, SourceExpr, Token};
use crate::asm::symbols::{Formula, Leaf};
use crate::asm::syntax::{Checked, Parsed, before, escape, fail, integer, no_match, skip_blanks};
use crate::isa::mips::{REGISTERS, register};
use crate::isa::{Conventions, Field};
use crate::source::{Code, Line, Span, nearest};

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
    pub fn number(number: i32, span: Span) -> Immediate {
        Immediate {
            formula: Expr::Atom(Leaf::Number(number.into())),
            known: Some(number),
            half: None,
            span,
        }
    }

    /// The value, if it is known and an instruction's signed 16 bits can hold it.
    pub fn signed(&self) -> Option<i32> {
        self.known.filter(|&number| i16::try_from(number).is_ok())
    }

    pub fn unsigned(&self) -> Option<i32> {
        self.known.filter(|&number| u16::try_from(number).is_ok())
    }
}

/// The text after any blanks and commas.
#[inline(always)]
pub fn skip_separators(input: &str) -> &str {
    const SEPARATORS: CharSet = BLANKS.with(b",");
    SEPARATORS.split(input).1
}

/// Whether the statement has ended. `;` starts another on the same line.
pub fn is_done(rest: &str) -> bool {
    matches!(rest.as_bytes(), [] | [b'#' | b';', ..] | [b'/', b'/', ..])
}

pub const NAME: CharSet = WORD.with(b".");

/// A name, an operation, a directive, a register or a number.
#[inline(always)]
pub fn token(input: &str) -> Parsed<'_, &str> {
    match NAME.split(input) {
        ("", _) => no_match(input),
        (token, rest) => Ok((rest, token)),
    }
}

pub fn name(input: &str) -> Parsed<'_, &str> {
    if input.starts_with(char::is_numeric) {
        no_match(input)
    } else {
        token(input)
    }
}

pub struct MipsGrammar {
    /// MARS reads `010` as octal, and SPIM as decimal.
    leading_zero: u32,
}

impl MipsGrammar {
    pub fn new(conventions: &'static Conventions) -> Self {
        MipsGrammar {
            leading_zero: conventions.leading_zero_radix,
        }
    }
}

impl Grammar for MipsGrammar {
    fn atom<'a>(&self, input: &'a str) -> Parsed<'a, Token<'a>> {
        if input.starts_with('\'') {
            let character = alt((escape.map(i64::from), anychar.map(|c| u32::from(c).into())));
            return delimited(char('\''), character, char('\''))
                .map(Token::Number)
                .parse(input);
        }
        let (rest, word) = token(input)?;
        Ok((
            rest,
            match word.as_bytes() {
                b"." => Token::Here,
                [b'0'..=b'9', ..] if word.contains('.') => {
                    return fail(
                        word,
                        Code::BadConstant.says(
                            "a whole number is needed here",
                            "a fraction belongs in .float, .double or li.s",
                        ),
                    );
                }
                [b'0'..=b'9', ..] => Token::Number(integer(word, self.leading_zero)?),
                [b'$', ..] if !is_label(word) => return no_match(input),
                _ => Token::Name(word),
            },
        ))
    }

    fn operator<'a>(&self, left: &SourceExpr, input: &'a str) -> Option<(&'a str, Operator)> {
        let text = skip_blanks(input);
        let (length, operator) = match text.as_bytes() {
            // In `.word 8 -3` the sign begins the next item.
            [b'+' | b'-', next, ..]
                if text.len() < input.len()
                    && !next.is_ascii_whitespace()
                    && left.as_number().is_some() =>
            {
                return None;
            }
            [b'/', b'/', ..] | [b'%', b'a'..=b'z' | b'A'..=b'Z', ..] => return None,
            [b'+', ..] => (1, Operator::Add),
            [b'-', ..] => (1, Operator::Subtract),
            [b'*', ..] => (1, Operator::Multiply),
            [b'/', ..] => (1, Operator::Divide),
            [b'%', ..] => (1, Operator::Remainder),
            [b'&', ..] => (1, Operator::And),
            [b'|', ..] => (1, Operator::Or),
            [b'^', ..] => (1, Operator::Xor),
            [b'<', b'<', ..] => (2, Operator::ShiftLeft),
            [b'>', b'>', ..] => (2, Operator::ShiftRight),
            _ => return None,
        };
        Some((&text[length..], operator))
    }
}

/// Compilers name their labels `$L1` and `$str`. Anything like a register is meant as one.
fn is_label(text: &str) -> bool {
    let name = NAME.split(text).0.trim_start_matches('$');
    let is_short = name.trim_end_matches(char::is_numeric).len() <= 2 && name.len() <= 4;
    name.starts_with('L') || !is_short && nearest(name, REGISTERS).is_none()
}

fn any_register(input: &str) -> Parsed<'_, MipsOperand> {
    let (rest, word) = token(input)?;
    let Some(name) = word.strip_prefix('$') else {
        return no_match(input);
    };
    let float = || {
        name.strip_prefix(['f', 'F'])?
            .parse()
            .ok()
            .filter(|&number: &u8| number < 32)
            .map(MipsOperand::Float)
    };
    match register(name).map(MipsOperand::Register).or_else(float) {
        Some(operand) => Ok((rest, operand)),
        None if is_label(word) => no_match(input),
        None => {
            let all = "the registers are $0-$31, their names such as $t0-$t9, and $f0-$f31";
            let hint = nearest(name, REGISTERS)
                .map_or(all.into(), |near| format!("did you mean `${near}`?"));
            fail(
                word,
                Code::BadRegister.says(format!("`{word}` is not a register"), hint),
            )
        }
    }
}

/// `($sp)`, if that comes next.
fn base(input: &str) -> Checked<'_, Option<(&str, u8)>> {
    let inner = skip_separators(input).strip_prefix('(').map(skip_blanks);
    let Some(inner) = inner.filter(|inner| inner.starts_with('$')) else {
        return Ok(None);
    };
    match opt(any_register).parse(inner)? {
        (_, None) => Ok(None),
        (rest, Some(MipsOperand::Register(number))) => {
            Ok(Some((char(')').parse(skip_blanks(rest))?.0, number)))
        }
        _ => no_match(inner),
    }
}

impl MipsAssembler<'_> {
    pub(super) fn operand<'a>(&mut self, input: &'a str, line: &Line) -> Parsed<'a, MipsOperand> {
        if input.starts_with('$')
            && let (rest, Some(register)) = opt(any_register).parse(input)?
        {
            return Ok((rest, register));
        }
        if let Some((rest, base)) = base(input)? {
            return Ok((
                rest,
                MipsOperand::Memory(Immediate::number(0, line.span(input)), base),
            ));
        }
        let (rest, immediate) = self.immediate(input, line)?;
        Ok(match base(rest)? {
            Some((rest, base)) => (rest, MipsOperand::Memory(immediate, base)),
            None => (rest, MipsOperand::Value(immediate)),
        })
    }

    pub(super) fn immediate<'a>(&mut self, input: &'a str, line: &Line) -> Parsed<'a, Immediate> {
        let halves = alt((
            value(Field::Ha16, tag_no_case("%hi")),
            value(Field::Lo16, tag_no_case("%lo")),
            value(Field::Hi16, tag_no_case("%upper")),
        ));
        let (inner, half) = if input.starts_with('%') {
            opt(halves).parse(input)?
        } else {
            (input, None)
        };
        let (rest, written) = self.expressions.expression(inner)?;
        let text = before(input, rest);
        let formula = self.engine.formula(&written, line);
        let known = self
            .engine
            .known_number(&formula)
            .filter(|_| half.is_none());
        if let Some(number) = known.filter(|number| !WORD_RANGE.contains(number)) {
            return fail(
                text,
                Code::ValueRange.says(
                    format!("{number} does not fit 32 bits"),
                    "a word is from -2147483648 to 4294967295",
                ),
            );
        }
        Ok((
            rest,
            Immediate {
                formula,
                known: known.map(|number| number as i32),
                half,
                span: line.span(text),
            },
        ))
    }
}
