//! The parts that operands are made of, and where an operand ends and a comment begins.

use nom::Parser;

use super::StatementParser;
use crate::asm::charset::WORD;
use crate::asm::expr::{Expression, Grammar};
use crate::asm::sic::comments::{ends_field, holds_instruction};
use crate::asm::sic::constant::lettered;
use crate::asm::sic::doubts::DoubtfulOperand;
use crate::asm::sic::expression::SicGrammar;
use crate::asm::sic::line::is_done;
use crate::asm::sic::tree::RegisterOperand;
use crate::asm::syntax::{Checked, Name, Parsed, fail, integer, no_match, skip_blanks, word};
use crate::isa::sic::{REGISTERS, SPECIAL_REGISTERS};
use crate::source::{Code, Problem};

/// A comma, with any blanks around it. An operand always goes on after a comma.
#[inline(always)]
pub fn comma(input: &str) -> Parsed<'_, ()> {
    match skip_blanks(input).strip_prefix(',') {
        Some(rest) => Ok((skip_blanks(rest), ())),
        None => no_match(input),
    }
}

/// A word that does not start with a digit.
pub fn name(input: &str) -> Parsed<'_, &str> {
    match word(input)? {
        (rest, name) if !name.is_empty() && !name.starts_with(char::is_numeric) => Ok((rest, name)),
        _ => no_match(input),
    }
}

pub fn bad_register(name: &str) -> Problem {
    Code::BadRegister.says(
        format!("`{name}` is not a register that can be used here"),
        "use A, X, L, B, S or T",
    )
}

pub fn doubtful_index(index: &str) -> Problem {
    Code::Ambiguous.says(
        format!("`{index}` may be an index or a comment"),
        "an address is indexed with a comma, as in BUFFER,X; put `.` before a comment; and give \
         each instruction only its own operands",
    )
}

impl StatementParser<'_> {
    pub(super) fn symbol<'a>(&self, input: &'a str) -> Parsed<'a, Name<'a>> {
        name.map(|text| Name::on(self.line, text)).parse(input)
    }

    /// Parses an expression. It continues after a blank if an operator follows, as in `SIZE - 1`.
    #[inline(always)]
    pub(super) fn expression<'a>(&self, input: &'a str) -> Parsed<'a, Expression<'a>> {
        let mut grammar = SicGrammar {
            line: self.line,
            allows_blanks: false,
        };
        let (rest, short) = grammar.expression(input)?;
        grammar.allows_blanks = true;
        match grammar.operator(&short.tree, rest) {
            None => Ok((rest, short)),
            Some(_) => self.across_blanks(input),
        }
    }

    /// Decides where an expression ends, when a blank and an operator follow its first part.
    #[cold]
    fn across_blanks<'a>(&self, input: &'a str) -> Parsed<'a, Expression<'a>> {
        let mut grammar = SicGrammar {
            line: self.line,
            allows_blanks: false,
        };
        let (rest, short) = grammar.expression(input)?;
        grammar.allows_blanks = true;
        let Ok((after_long, long)) = grammar.expression(input) else {
            return Ok((rest, short));
        };
        if ends_operand(after_long) {
            return Ok((after_long, long));
        }
        // Words follow. So this is either an expression and then a comment, or a comment that
        // starts with an operator. It is the second if its first term is an unknown name.
        let further = long.text[short.text.len()..].trim_start_matches(|c| "+-*/%( \t".contains(c));
        self.doubts.borrow_mut().push(DoubtfulOperand {
            short: short.text.to_owned(),
            long: long.text.to_owned(),
            next_name: name(further).ok().map(|(_, name)| name.to_owned()),
            span: self.line.span(skip_blanks(rest)),
        });
        Ok((rest, short))
    }

    #[inline(always)]
    pub(super) fn register<'a>(&self, input: &'a str) -> Parsed<'a, RegisterOperand<'a>> {
        let (rest, name) = word(input)?;
        let is_named = |register: &str| register.eq_ignore_ascii_case(name);
        if let Some(number) = REGISTERS.into_iter().position(is_named) {
            return Ok((rest, RegisterOperand::Number(number as u8)));
        }
        if let Some(&(_, number)) = SPECIAL_REGISTERS.iter().find(|(name, _)| is_named(name)) {
            if !self.conventions.allows_special_registers {
                let message = format!("an instruction that names {name} is illegal when it runs");
                let hint = "a format 2 instruction can use the registers A, X, L, B, S and T; \
                            only `--dialect sictools` allows the others";
                self.warn(Code::SpecialRegister.says(message, hint), name);
            }
            return Ok((rest, RegisterOperand::Number(number)));
        }
        match name.as_bytes() {
            [] => no_match(input),
            [b'0'..=b'9', ..] => match integer(name, 10)? {
                number @ 0..=5 => Ok((rest, RegisterOperand::Number(number as u8))),
                _ => fail(name, bad_register(name)),
            },
            _ => Ok((rest, RegisterOperand::Symbol(Name::on(self.line, name)))),
        }
    }

    /// Checks that only a comment follows the operand. `is_data` says that more constants could.
    pub(super) fn end_of_operand<'a>(&self, rest: &'a str, is_data: bool) -> Checked<'a> {
        if let Some(index) = misspelt_index(rest) {
            return fail(index, doubtful_index(index));
        }
        if rest.starts_with('.')
            && rest[1..].starts_with(|c: char| c.is_numeric() || "+-,".contains(c))
        {
            let hint = "a name has no `.`; put a blank before a comment";
            return fail(
                rest,
                Code::Ambiguous.says("this may be a part of the operand, or a comment", hint),
            );
        }
        if is_done(rest) {
            return Ok(());
        }
        if !can_be_comment(rest) {
            return no_match(rest);
        }
        let comment = rest.trim();
        let clause = comment.split(['.', ';']).next().unwrap_or_default();
        let is_number = |word: &str| integer(word.trim_start_matches('-'), 10).is_ok();
        let has_only_numbers = clause.split([' ', '\t', ',']).all(|word| {
            word.is_empty() || word.contains(|c: char| c.is_ascii_digit()) && is_number(word)
        });
        let hint = "parts of an operand are joined by a comma or by + - * /; if it is a comment, \
            put `.` before it";
        let is_constant = is_data
            && (has_only_numbers
                || clause.contains(char::is_numeric)
                    && u32::from_str_radix(clause.trim(), 16).is_ok()
                || comment.starts_with('\'')
                || lettered(comment, self.conventions.float_format).is_ok());
        if holds_instruction(comment) {
            let hint = "put a statement on its own line, or `.` before a comment";
            let message = format!("`{comment}` may be a statement or a comment");
            return fail(comment, Code::Ambiguous.says(message, hint));
        }
        let is_suffix = matches!(clause.trim(), "H" | "h" | "K" | "k");
        // A comment such as `AND RETURN` usually stands further away.
        let words = Vec::from_iter(clause.split_whitespace());
        let is_logic = matches!(words[..], ["AND" | "OR" | "XOR", _]) && !ends_field(rest);
        if is_constant || is_suffix || is_logic || has_foreign_operator(comment) {
            let message = format!("`{comment}` may be a part of the operand, or a comment");
            return fail(comment, Code::Ambiguous.says(message, hint));
        }
        if has_only_numbers {
            let message = format!("`{comment}` is taken as a comment");
            self.warn(Code::DoubtfulComment.says(message, hint), comment);
        }
        Ok(())
    }
}

/// Whether a text goes on with an operator that SIC lacks and a number, as `1 << 12` does.
fn has_foreign_operator(text: &str) -> bool {
    let (first, after_word) = WORD.split(text);
    let after = match ["MOD", "DUP", "SHL", "SHR"].contains(&&*first.to_uppercase()) {
        true => skip_blanks(after_word).trim_start_matches('('),
        false => text.trim_start_matches(['<', '>', '^', '|', '&', 'x']),
    };
    let (number, rest) = WORD.split(skip_blanks(after));
    after.len() < text.len()
        && number.starts_with(char::is_numeric)
        && is_done(rest.trim_start_matches(')'))
}

/// The index of `BUF X`, `BUF.X` or `BUF (X)`, if the text after an operand starts with one.
pub fn misspelt_index(rest: &str) -> Option<&str> {
    let text = skip_blanks(rest);
    let length = match text.as_bytes() {
        [b'X' | b'x', ..] if text.len() < rest.len() => 1,
        [b'.' | b';', b'X' | b'x', ..] if text.len() == rest.len() => 2,
        [b'.' | b';', b' ', b'X' | b'x', ..] if text.len() == rest.len() => 3,
        [b'(' | b'[', b'X' | b'x', b')' | b']', ..] => 3,
        _ => return None,
    };
    let (index, after) = text.split_at(length);
    // After a single blank, the words may be a sentence about register X, such as `(X) = 0`.
    let is_alone = is_done(after)
        || after.starts_with('\t')
        || after.starts_with("  ")
        || length == 2 && after.starts_with(' ');
    is_alone.then_some(index)
}

/// Whether the text after an operand may be a comment that does not start with a mark such as `.`.
pub(super) fn can_be_comment(rest: &str) -> bool {
    rest.starts_with(char::is_whitespace) && comma(rest).is_err()
}

/// Whether the text after an expression shows that the expression is complete.
fn ends_operand(rest: &str) -> bool {
    is_done(rest) || comma(rest).is_ok_and(|(more, ())| !is_prose(more))
}

/// Whether the text after a comma looks like a sentence, and not like an operand.
fn is_prose(text: &str) -> bool {
    text.split(['.', ';', ','])
        .next()
        .is_some_and(|clause| clause.split_whitespace().count() > 1)
        && !text.starts_with(['X', 'x'])
}
