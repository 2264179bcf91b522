//! Splits a line into label, operation and operand. Blanks separate these fields, which need not
//! start in fixed columns.

use nom::character::complete::usize as decimal;

use super::operation::{Need, Operation};
use crate::asm::charset::{CharSet, NOT_BLANKS};
use crate::asm::syntax::{Parsed, skip_blanks};

#[derive(Clone, Copy, Debug)]
pub struct Fields<'a> {
    /// From a leading column of line numbers, as the book prints.
    pub number: Option<usize>,
    /// The line without that column.
    pub text: &'a str,
    pub kind: LineKind<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum LineKind<'a> {
    Comment,
    /// `* =C'EOF'`, pasted from a listing.
    PoolLine,
    LoneLabel {
        label: &'a str,
        is_indented: bool,
        /// It has a colon, or it stood before the call of a macro.
        is_certain: bool,
    },
    Statement(StatementFields<'a>),
    /// Neither of the first two words is an operation.
    Unknown {
        first: &'a str,
        second: &'a str,
        is_indented: bool,
    },
}

/// A statement whose operand is still text. The macro processor works on these, and `parser`
/// makes a syntax tree of each statement that reaches the assembler.
#[derive(Clone, Copy, Debug)]
pub struct StatementFields<'a> {
    pub label: Option<&'a str>,
    /// The operation as written, with any `+`.
    pub word: &'a str,
    pub operation: Operation,
    /// The rest of the line, which may end in a comment.
    pub operand: &'a str,
}

impl StatementFields<'_> {
    pub fn is_extended(&self) -> bool {
        self.word.starts_with('+')
    }
}

/// Whether the rest of a line is empty, or is a comment that starts with a mark such as `.`.
#[inline]
pub fn is_done(rest: &str) -> bool {
    matches!(
        skip_blanks(rest).as_bytes(),
        [] | [b'.' | b';', ..] | [b'/', b'/' | b'*', ..]
    )
}

/// Whether a word is a mark such as `-` or `***`, which printed tables put in an empty field.
fn is_filler(word: &str) -> bool {
    word != "*" && !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'-' | b'*'))
}

/// The mark in the empty label field of a line such as `- LDA N`, and the text after it.
#[inline]
pub fn empty_label(text: &str) -> Option<(&str, &str)> {
    let text = skip_blanks(text);
    if !text.starts_with(['-', '*']) {
        return None;
    }
    let (mark, rest) = field(text);
    (mark == "*" || is_filler(mark)).then_some((mark, rest))
}

/// Whether an operand field holds only a mark such as `-`, and perhaps a marked comment.
fn is_empty_operand(operand: &str) -> bool {
    let (mark, rest) = field(operand);
    is_filler(mark) && is_done(rest)
}

/// A word of the label or operation field, and the text after it and any blanks.
#[inline(always)]
pub fn field(input: &str) -> (&str, &str) {
    const FIELD: CharSet = NOT_BLANKS.without(b".;:#@=");
    let (word, rest) = match input.strip_prefix('+') {
        Some(name) => input.split_at(input.len() - FIELD.split(skip_blanks(name)).1.len()),
        None => FIELD.split(input),
    };
    (word, skip_blanks(rest))
}

#[inline]
fn line_number(text: &str) -> Option<(usize, &str)> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let parsed: Parsed<usize> = decimal(text);
    let (rest, number) = parsed.ok()?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then_some((number, rest))
}

pub fn split<'a>(line: &'a str, is_macro: impl Fn(&str) -> bool) -> Fields<'a> {
    let trimmed = skip_blanks(line);
    let (number, text, trimmed) = line_number(trimmed)
        .map_or((None, line, trimmed), |(number, text)| {
            (Some(number), text, skip_blanks(text))
        });
    // After a number column, nothing shows which words are in column 1.
    let is_indented = number.is_none() && trimmed.len() < text.len();
    let is_comment = is_done(trimmed) || trimmed.starts_with('#');
    let kind = if is_comment {
        LineKind::Comment
    } else {
        classify(trimmed, is_indented, is_macro)
    };
    Fields { number, text, kind }
}

/// The operation that a word names. A macro hides an instruction or directive of the same name.
#[inline(always)]
fn operation_named(word: &str, is_macro: impl Fn(&str) -> bool) -> Option<Operation> {
    if is_macro(word) {
        return Some(Operation::Call);
    }
    Operation::named(word.strip_prefix('+').map_or(word, skip_blanks))
}

fn classify<'a>(text: &'a str, is_indented: bool, is_macro: impl Fn(&str) -> bool) -> LineKind<'a> {
    let (first, after_first) = field(text);
    let (has_colon, after_first) = after_first
        .strip_prefix(':')
        .map_or((false, after_first), |rest| (true, skip_blanks(rest)));
    let statement = |label, word, operation, operand: &'a str| {
        let is_blank = operand.starts_with(['-', '*']) && is_empty_operand(operand);
        LineKind::Statement(StatementFields {
            label,
            word,
            operation,
            operand: if is_blank { &operand[..0] } else { operand },
        })
    };
    let leading = if has_colon {
        None
    } else {
        operation_named(first, &is_macro)
    };
    if is_indented
        && let Some(leading) = leading
        && leading != Operation::Call
    {
        return statement(None, first, leading, after_first);
    }
    let (second, after_second) = field(after_first);
    let is_empty_label = first == "*" || is_filler(first);
    match (leading, operation_named(second, &is_macro)) {
        (Some(leading), None) => statement(None, first, leading, after_first),
        (Some(leading), Some(following))
            if !is_label(leading, following, after_second, is_indented) =>
        {
            statement(None, first, leading, after_first)
        }
        (_, Some(following)) => statement(
            (!is_empty_label).then_some(first),
            second,
            following,
            after_second,
        ),
        (None, None) if first == "*" && after_first.starts_with('=') || text.starts_with('=') => {
            LineKind::PoolLine
        }
        (None, None) if is_empty_label => LineKind::Comment,
        (None, None) if is_done(after_first) && !first.is_empty() => LineKind::LoneLabel {
            label: first,
            is_indented: is_indented && !has_colon,
            is_certain: has_colon,
        },
        (None, None) => LineKind::Unknown {
            first,
            second,
            is_indented: is_indented && !has_colon,
        },
    }
}

/// Decides a line whose first two words are both names of operations. In `ADD ADD #1` the first
/// word is a label, and in `JSUB ADD` it is the operation.
fn is_label(first: Operation, second: Operation, after_second: &str, is_indented: bool) -> bool {
    match second.need() {
        _ if is_indented => second == Operation::Macro,
        Need::Nothing => true,
        Need::Optional => {
            !is_done(after_second)
                || first.need() != Need::Operand
                || matches!(second, Operation::Macro)
        }
        Need::Operand => !is_done(after_second),
    }
}
