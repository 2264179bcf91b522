//! Macro-time expressions, for SET, IF and WHILE.
//!
//! Every value is text. Two values that both read as numbers are compared as numbers.

use std::cmp::Ordering;

use nom::Parser;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::char;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};

use super::KEYWORDS;
use super::arguments::members;
use super::bindings::{Bindings, DollarLabels, variable};
use crate::asm::charset::WORD;
use crate::asm::expr::Operator;
use crate::asm::lookalike;
use crate::asm::precedence::Climb;
use crate::asm::sic::constant::quoted;
use crate::asm::sic::line::is_done;
use crate::asm::sic::parser::is_statement;
use crate::asm::syntax::{Checked, Parsed, before, fail, no_match, word};
use crate::source::Code;

const MAX_NESTING: usize = 32;

#[derive(Clone, Copy)]
enum Infix {
    Or,
    And,
    Compare(fn(Ordering) -> bool),
    Arithmetic(Operator),
}

impl Infix {
    /// Computes `left` and `right` with this operator. An error points to the text `at`.
    fn apply<'a>(self, left: &str, right: &str, at: &'a str) -> Checked<'a, String> {
        Ok(match self {
            Infix::Or => truth(number(left, at)? != 0 || number(right, at)? != 0),
            Infix::And => truth(number(left, at)? != 0 && number(right, at)? != 0),
            Infix::Compare(test) => match (as_number(left), as_number(right)) {
                (Some(left), Some(right)) => truth(test(left.cmp(&right))),
                _ if is_empty(left)
                    && is_empty(right)
                    && (left.trim().is_empty() || right.trim().is_empty()) =>
                {
                    truth(test(Ordering::Equal))
                }
                // As text, `5+5` would be less than 6, and `DEBUG EQ 1` would never hold.
                (Some(_), None) | (None, Some(_))
                    if (is_about_order(test)
                        || !at.contains(['&', '%'])
                        || is_arithmetic(left) && is_arithmetic(right))
                        && !is_empty(left)
                        && !is_empty(right) =>
                {
                    truth(test(number(left, at)?.cmp(&number(right, at)?)))
                }
                _ => truth(test(unquoted(left).cmp(unquoted(right)))),
            },
            Infix::Arithmetic(operator) => {
                let Some(result) = operator.apply(number(left, at)?, number(right, at)?) else {
                    let hint = "check the values of its variables";
                    return fail(
                        at,
                        Code::Macro.says("this overflows or divides by zero", hint),
                    );
                };
                result.to_string()
            }
        })
    }
}

/// The argument `'Y'` keeps its quotes, and the same text in a condition loses them.
fn unquoted(value: &str) -> &str {
    match quoted(value.trim()) {
        Ok(("", text)) => text,
        _ => value.trim(),
    }
}

/// `&A EQ 1 OR 2` and `1 LT &A LT 5` would always hold.
fn lacks_a_comparison(text: &str) -> bool {
    let spaced = format!("({text})").replace('(', " ( ").replace(')', " ) ");
    let words = Vec::from_iter(spaced.split_whitespace());
    let operator = |word: &str| infix(word).filter(|it| it.0.is_empty()).map(|it| it.1);
    let compares = |word| matches!(operator(word), Some(Infix::Compare(_)));
    let joins = |word| matches!(operator(word), Some(Infix::Or | Infix::And));
    words.windows(3).any(|three| {
        let (first, middle, last) = (three[0], three[1], three[2]);
        compares(first) && compares(last)
            || joins(first) && as_number(middle).is_some() && (joins(last) || last == ")")
    })
}

fn is_about_order(test: fn(Ordering) -> bool) -> bool {
    test(Ordering::Less) != test(Ordering::Greater)
}

/// An argument such as `1-1` or `#0` is passed on as text, which would not be equal to 0.
fn is_arithmetic(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit())
        && value
            .chars()
            .all(|c| c.is_ascii_digit() || "+-*/()#= ".contains(c))
}

/// Whether a value is one of the ways to write an empty argument. In print, `''` looks like `' '`.
fn is_empty(value: &str) -> bool {
    let plain = String::from_iter(value.chars().map(|c| lookalike::meant_by(c).unwrap_or(c)));
    matches!(plain.trim(), "" | "''" | "' '" | "-" | "**")
}

/// The operator that `input` starts with, and its precedence.
fn infix(input: &str) -> Option<(&str, Infix, u8)> {
    let (name, rest) = match WORD.split(input) {
        ("", _) => input.split_at_checked(1)?,
        word => word,
    };
    let (infix, precedence) = match name.to_ascii_uppercase().as_str() {
        "OR" => (Infix::Or, 1),
        "AND" => (Infix::And, 2),
        "EQ" => (Infix::Compare(Ordering::is_eq), 3),
        "NE" => (Infix::Compare(Ordering::is_ne), 3),
        "LT" => (Infix::Compare(Ordering::is_lt), 3),
        "LE" => (Infix::Compare(Ordering::is_le), 3),
        "GT" => (Infix::Compare(Ordering::is_gt), 3),
        "GE" => (Infix::Compare(Ordering::is_ge), 3),
        "+" => (Infix::Arithmetic(Operator::Add), 4),
        "-" => (Infix::Arithmetic(Operator::Subtract), 4),
        "*" => (Infix::Arithmetic(Operator::Multiply), 5),
        "/" => (Infix::Arithmetic(Operator::Divide), 5),
        _ => return None,
    };
    Some((rest, infix, precedence))
}

fn as_number(value: &str) -> Option<i64> {
    let upper = value.to_ascii_uppercase();
    let in_quotes = upper
        .strip_prefix("X'")
        .and_then(|it| it.strip_suffix('\''));
    let with_suffix = upper
        .strip_suffix('H')
        .filter(|it| it.starts_with(char::is_numeric));
    match upper.strip_prefix("0X").or(in_quotes).or(with_suffix) {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => value.parse().ok(),
    }
}

fn number<'a>(value: &str, at: &'a str) -> Checked<'a, i64> {
    let hint = "a variable starts with `&`, and SET can compute a number; the macro processor \
         cannot see labels, or symbols that EQU defines";
    let Some(number) = as_number(value) else {
        let message = format!("`{value}` is not a number");
        return fail(at, Code::Macro.says(message, hint));
    };
    Ok(number)
}

fn truth(holds: bool) -> String {
    u8::from(holds).to_string()
}

/// Computes the value of an expression while it parses it.
struct Evaluation<'b> {
    bindings: &'b Bindings<'b>,
    /// How deeply the expression is nested in other expressions.
    depth: usize,
}

impl Climb for Evaluation<'_> {
    type Value<'a> = String;
    type Operator = Infix;

    fn operand<'a>(&mut self, input: &'a str) -> Parsed<'a, String> {
        self.bindings.operand(input, self.depth)
    }

    fn operator<'a>(&self, _: &String, input: &'a str) -> Option<(&'a str, Infix, u8)> {
        infix(input.trim_start())
    }

    fn combine<'a>(
        &mut self,
        infix: Infix,
        [left, right]: [String; 2],
        text: &'a str,
    ) -> Checked<'a, String> {
        if !text.contains(['&', '%']) && self.bindings.get(&left).is_some() {
            let message = format!("`{left}` is a plain word here, and not the variable &{left}");
            return fail(text, Code::Ambiguous.says(message, "put `&` before it"));
        }
        match (as_number(&left), as_number(&right)) {
            (None, Some(_)) => self.bindings.compared_words.borrow_mut().push(left.clone()),
            (Some(_), None) => self
                .bindings
                .compared_words
                .borrow_mut()
                .push(right.clone()),
            _ => {}
        }
        infix.apply(&left, &right, text)
    }
}

impl Bindings<'_> {
    pub fn evaluate<'a>(&self, text: &'a str) -> Checked<'a, String> {
        let (rest, value) = self.expression(text, 0, 0)?;
        if lacks_a_comparison(before(text, rest)) {
            let hint = "write each comparison in full, as in (&A EQ 1 OR &A EQ 2)";
            return fail(
                text,
                Code::Ambiguous.says("a comparison is missing here", hint),
            );
        }
        let is_lone_statement = KEYWORDS
            .iter()
            .chain(&["RSUB"])
            .any(|it| *it == rest.trim());
        if is_lone_statement || is_statement(rest.trim_start()) {
            let hint = "put the statement on its own line, or start a comment with `.`";
            return fail(
                rest,
                Code::Ambiguous.says("this may be a statement or a comment", hint),
            );
        }
        let comment = rest.trim_start();
        let is_operator = |c| "|&<>=!^%".contains(c) || lookalike::meant_by(c).is_some();
        if comment.starts_with(is_operator)
            || as_number(comment.trim_end()).is_some()
            || self.has_unknown_operator(comment)
        {
            let problem = Code::Ambiguous.says(
                "this may be a part of the expression, or a comment",
                "the operators are + - * / EQ NE LT LE GT GE AND OR NOT; start a comment with `.`",
            );
            return fail(comment, lookalike::explain(problem, comment));
        }
        if rest.is_empty() || rest.starts_with(|c: char| c.is_whitespace() || c == '.') {
            Ok(value)
        } else {
            no_match(rest)
        }
    }

    /// Whether a text is one word and then only an expression, as `MOD 2` and `.EQ. &N` are.
    fn has_unknown_operator(&self, text: &str) -> bool {
        let Some((word, after)) = text.split_once([' ', '\t']) else {
            return false;
        };
        let (inner, after) = (
            word.strip_prefix('.').and_then(|it| it.strip_suffix('.')),
            after.trim_start(),
        );
        let is_word = inner.unwrap_or(word).chars().all(char::is_alphabetic);
        is_word
            && after.starts_with(|c: char| c.is_numeric() || "&('".contains(c))
            && self
                .expression(after, 0, 0)
                .is_ok_and(|(rest, _)| is_done(rest))
    }

    pub fn holds<'a>(&self, text: &'a str) -> Checked<'a, bool> {
        Ok(number(&self.evaluate(text)?, text)? != 0)
    }

    /// If `input` starts with an index such as `[2]`, gives that member of the list `value`,
    /// counting from 1. Otherwise it gives the whole value.
    pub fn indexed<'a, 'v>(
        &self,
        value: &'v str,
        input: &'a str,
        depth: usize,
    ) -> Parsed<'a, &'v str> {
        let Some(inner) = input.strip_prefix('[') else {
            return Ok((input, value));
        };
        let (rest, index) = self.expression(inner, 0, depth + 1)?;
        let (rest, _) = char(']').parse(rest.trim_start())?;
        let members = members(value);
        match usize::try_from(number(&index, inner)?) {
            Ok(index) if (1..=members.len()).contains(&index) => Ok((rest, members[index - 1])),
            _ => Ok((rest, "")),
        }
    }

    fn expression<'a>(&self, input: &'a str, weakest: u8, depth: usize) -> Parsed<'a, String> {
        Evaluation {
            bindings: self,
            depth,
        }
        .climb(input, weakest)
    }

    fn operand<'a>(&self, input: &'a str, depth: usize) -> Parsed<'a, String> {
        if depth > MAX_NESTING {
            return fail(
                input,
                Code::Limit.says(
                    format!("this is nested more than {MAX_NESTING} deep"),
                    "compute a part of it first with SET, and use that variable here",
                ),
            );
        }
        if let Some(inner) = input.strip_prefix('(') {
            let (rest, value) = self.expression(inner, 0, depth + 1)?;
            return Ok((char(')').parse(rest.trim_start())?.0, value));
        }
        if let Some(inner) = input.strip_prefix('-') {
            let (rest, value) = self.operand(inner, depth + 1)?;
            return Ok((rest, number(&value, input)?.wrapping_neg().to_string()));
        }
        if let (rest, Some(name)) =
            opt(delimited(tag_no_case("%NITEMS("), variable, char(')'))).parse(input)?
        {
            return Ok((rest, members(self.value(name)?).len().to_string()));
        }
        if let (rest, Some(name)) = opt(variable).parse(input)? {
            let (rest, value) = self.indexed(self.value(name)?, rest, depth)?;
            return Ok((rest, value.to_owned()));
        }
        if let (rest, Some(text)) = opt(quoted).parse(input)? {
            return Ok((rest, self.substitute(text, DollarLabels::Kept)?));
        }
        if let Ok((rest, _)) = preceded(tag_no_case("X"), quoted).parse(input) {
            return Ok((rest, before(input, rest).to_owned()));
        }
        match word(input)? {
            (_, "") => no_match(input),
            (rest, not) if not.eq_ignore_ascii_case("NOT") => {
                let (rest, value) = self.expression(rest, 2, depth + 1)?;
                Ok((rest, truth(number(&value, input)? == 0)))
            }
            (rest, text) => Ok((rest, text.to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_in_quotes_equals_the_same_text() {
        let result = Infix::Compare(Ordering::is_eq).apply("'Y'", "Y", "&C EQ 'Y'");
        assert_eq!(result.ok(), Some(truth(true)));
    }

    #[test]
    fn an_argument_that_is_arithmetic_is_not_compared_with_a_number() {
        let equals_zero = |value| Infix::Compare(Ordering::is_eq).apply(value, "0", "&N EQ 0");
        assert!(equals_zero("1-1").is_err());
        assert!(equals_zero("#0").is_err());
        for zero in ["00", "0x0", "00H", "X'00'"] {
            assert_eq!(equals_zero(zero).ok(), Some(truth(true)));
        }
        assert_eq!(equals_zero("BUF+1").ok(), Some(truth(false)));
    }
}
