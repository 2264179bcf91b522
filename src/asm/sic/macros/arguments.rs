//! Where the arguments of a call end, and where its comment starts.

use crate::asm::lookalike;
use crate::asm::sic::line::is_done;
use crate::asm::sic::parser::{is_statement, misspelt_index};
use crate::asm::syntax::before;
use crate::source::{Code, Problem};

/// Splits an operand at its commas, apart from those in quotes or parentheses. Returns the
/// arguments, and the comment that follows them.
pub fn arguments(operand: &str) -> (Vec<&str>, &str) {
    let mut list = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let mut end = operand.len();
    for (at, c) in operand.char_indices() {
        match c {
            '\'' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            ',' => {
                list.push(operand[start..at].trim());
                start = at + 1;
            }
            _ if ends_operand(&operand[start..at], c, &operand[at..]) => {
                end = at;
                break;
            }
            _ => {}
        }
    }
    let last = operand[start..end].trim();
    if !list.is_empty() || !last.is_empty() {
        list.push(last);
    }
    (list, operand[end..].trim())
}

fn ends_operand(argument: &str, c: char, rest: &str) -> bool {
    let is_fraction =
        c == '.' && argument.ends_with(char::is_numeric) && rest[1..].starts_with(char::is_numeric);
    let is_last_blank = c.is_whitespace()
        && !rest[c.len_utf8()..].starts_with(|c: char| c.is_whitespace() || c == ',');
    if c.is_whitespace() {
        is_last_blank
            && !argument.trim_end().is_empty()
            && !goes_on(argument.trim_end(), rest.trim_start())
    } else {
        is_done(rest) && !is_fraction
    }
}

/// Whether an argument continues after a blank. As in any operand, it does if the blank is beside
/// an operator, as in `A + 1`, unless the rest looks like a sentence.
fn goes_on(argument: &str, rest: &str) -> bool {
    const JOINERS: [char; 5] = ['+', '-', '*', '/', '='];
    let clause = rest.split(['.', ';', ',']).next().unwrap_or_default();
    let has_one_word_per_term = || {
        clause
            .split(JOINERS)
            .all(|term| term.split_whitespace().count() <= 1)
    };
    let is_open = argument.len() > 1 && argument.ends_with(JOINERS);
    !is_done(rest) && (is_open || rest.starts_with(JOINERS)) && has_one_word_per_term()
}

/// An error for a comment that looks like more arguments, with no comma before them. There may be
/// up to `most` arguments.
pub fn doubtful_comment(operand: &str, most: usize) -> Option<Problem> {
    let (given, comment) = arguments(operand);
    let hint = "if it is an argument, put a comma before it; if it is a comment, put `.` before it";
    let problem =
        || Code::Ambiguous.says(format!("`{comment}` may be an argument or a comment"), hint);
    let after_arguments = operand.trim_end().strip_suffix(comment)?.trim_end().len();
    if misspelt_index(&operand[after_arguments..]).is_some() {
        return Some(problem());
    }
    let gap = before(operand, comment)
        .get(after_arguments..)
        .unwrap_or_default();
    let is_glued = gap.is_empty() && !given.is_empty() && !comment.starts_with(". ");
    let is_for_comma = is_glued
        && comment.starts_with(';')
        && comment[1..].starts_with(is_name_char)
        && given.len() < most;
    if is_for_comma {
        return Some(problem());
    }
    if comment.starts_with('.') && (is_glued || comment[1..].starts_with(char::is_numeric)) {
        return Some(Code::Ambiguous.says(
            format!("`{comment}` may be a part of an argument, or a comment"),
            "put blanks around the `.` of a comment, or quotes around an argument with a `.`",
        ));
    }
    if is_done(comment) {
        return None;
    }
    let clause = comment.split(['.', ';']).next().unwrap_or_default();
    let is_close = gap == " " && comment.starts_with(is_name_char);
    if given.len() < most && (is_close || clause.split_whitespace().count() == 1) {
        return Some(problem());
    }
    // After a last comma and a wide gap, the first word of a comment would be an argument.
    let after_commas = operand[..after_arguments].rsplit_once(',');
    if after_commas.is_some_and(|(_, last)| last.starts_with('\t') || last.starts_with("   ")) {
        return Some(Code::Ambiguous.says("a comment may start after the last comma", hint));
    }
    let first = comment.split_whitespace().next()?;
    let is_argument =
        first.starts_with('&') || first.parse::<i64>().is_ok() || keyword_argument(first).is_some();
    let has_lookalike = first.starts_with(|c| lookalike::meant_by(c).is_some())
        && clause.split_whitespace().count() <= 2;
    let goes_on = has_lookalike
        || first.starts_with('+')
        || comment
            .strip_prefix('-')
            .is_some_and(|it| it.trim_start().starts_with(char::is_numeric))
        || first.starts_with(['*', '/', '%']) && (first.len() == 1 || first.contains(is_name_char));
    (is_argument || goes_on).then(|| lookalike::explain(problem(), comment))
}

/// An error if the comment after the call of a macro with no parameters looks like an argument.
pub fn unwanted_argument(operand: &str) -> Option<Problem> {
    let (given, comment) = arguments(operand);
    let hint = "give the macro a parameter, or put `.` before a comment";
    let is_argument = !given.is_empty() && is_done(comment) || is_statement(operand);
    is_argument.then(|| Code::Ambiguous.says("the macro takes no argument", hint))
}

/// The members of a list such as `(00,03,04)`. Any other value is a list with one member, and an
/// empty value is an empty list.
pub fn members(value: &str) -> Vec<&str> {
    if value.starts_with('(') && value.ends_with(')') {
        arguments(&value[1..value.len() - 1]).0
    } else if value.is_empty() {
        Vec::new()
    } else {
        vec![value]
    }
}

/// Splits an argument of the form `NAME=value`. A literal such as `=C'='` does not have that form.
pub fn keyword_argument(argument: &str) -> Option<(&str, &str)> {
    let (name, value) = argument.trim_start_matches('&').split_once('=')?;
    let (name, value) = (name.trim_end(), value.trim_start());
    if name.is_empty() || !name.chars().all(is_name_char) {
        return None;
    }
    Some((name, value))
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
