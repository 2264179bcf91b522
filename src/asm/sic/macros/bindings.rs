//! The arguments and variables of one expansion (the book's ARGTAB), and their substitution.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use nom::Parser;
use nom::bytes::complete::take_while1;
use nom::character::complete::char;
use nom::sequence::preceded;

use super::definition::{BodyStep, SicMacro};
use crate::asm::lookalike;
use crate::asm::sic::line::is_done;
use crate::asm::sic::parser::{is_statement, misspelt_index};
use crate::asm::syntax::{Checked, MAX_LINE_BYTES, Parsed, before, fail, line_too_long};
use crate::source::{Code, Problem, count, nearest};

pub type Variables = HashMap<String, String>;

/// What a substitution does with the labels that start with `$`.
#[derive(Clone, Copy, PartialEq)]
pub enum DollarLabels {
    /// `$LOOP` becomes `$AALOOP`, which is different in each expansion.
    MadeUnique,
    /// They stay as they are, for example in the definition of an inner macro.
    Kept,
}

pub struct Bindings<'g> {
    locals: Variables,
    globals: &'g Variables,
    /// An earlier expansion has changed these, so their value may be meant to be the new one.
    pub changed_globals: Rc<HashSet<String>>,
    /// The words that conditions have compared with a number, as text.
    pub compared_words: RefCell<Vec<String>>,
    /// What is put after the `$` of this expansion's labels, so that `$LOOP` becomes `$AALOOP`.
    prefix: String,
    /// How many bytes of values have been read. They count towards the limit on expansion, because
    /// a short line can be slow if it reads a long list.
    pub bytes_read: Cell<usize>,
}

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
        && comment.split(['.', ';']).next()?.split_whitespace().count() <= 2;
    let goes_on = has_lookalike
        || first.starts_with('+')
        || comment
            .strip_prefix('-')
            .is_some_and(|it| it.trim_start().starts_with(char::is_numeric))
        || first.starts_with('*') && first.contains(is_name_char);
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

/// Parses `&NAME`, and gives the name.
pub fn variable(input: &str) -> Parsed<'_, &str> {
    preceded(char('&'), take_while1(is_name_char)).parse(input)
}

/// Gives parameters the values of a call's arguments, by keyword or by position.
fn bind(
    parameters: &[(String, String)],
    operand: &str,
    locals: &mut Variables,
) -> Result<(), Problem> {
    let refusal = |message: String| {
        let mut names = Vec::new();
        for (name, _) in parameters {
            names.push(format!("&{name}"));
        }
        Code::Macro.says(message, format!("it has {}", names.join(", ")))
    };
    let mut positions = parameters.iter();
    for argument in arguments(operand).0 {
        if let Some((keyword, value)) = keyword_argument(argument) {
            let name = keyword.to_uppercase();
            if parameters.iter().all(|(known, _)| *known != name) {
                return Err(refusal(format!("the macro has no parameter &{keyword}")));
            }
            locals.insert(name, value.to_owned());
        } else if let Some((name, default)) = positions.next() {
            let value = if argument.is_empty() {
                default
            } else {
                argument
            };
            locals.insert(name.clone(), value.to_owned());
        } else {
            let most = count(parameters.len(), "argument");
            return Err(refusal(format!("the macro takes only {most}")));
        }
    }
    Ok(())
}

/// Splits an argument of the form `NAME=value`. A literal such as `=C'='` does not have that form.
fn keyword_argument(argument: &str) -> Option<(&str, &str)> {
    let (name, value) = argument.trim_start_matches('&').split_once('=')?;
    let (name, value) = (name.trim_end(), value.trim_start());
    if name.is_empty() || !name.chars().all(is_name_char) {
        return None;
    }
    Some((name, value))
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The prefix for the labels of an expansion: AA, AB and so on. After ZZ it is a number, with a `_`
/// to separate it from the label.
fn label_prefix(serial: usize) -> String {
    let letter = |index: usize| char::from(b'A' + index as u8);
    if serial < 26 * 26 {
        format!("{}{}", letter(serial / 26), letter(serial % 26))
    } else {
        format!("{serial}_")
    }
}

impl<'g> Bindings<'g> {
    pub fn of_file(globals: &'g Variables) -> Self {
        Bindings {
            locals: Variables::default(),
            globals,
            prefix: String::new(),
            bytes_read: Cell::default(),
            changed_globals: Rc::default(),
            compared_words: RefCell::default(),
        }
    }

    /// `serial` counts the expansions before this one.
    pub fn of_call(
        definition: &SicMacro,
        operand: &str,
        globals: &'g Variables,
        serial: usize,
    ) -> Result<Self, Problem> {
        let parameters = &definition.parameters;
        let mut locals = Variables::default();
        for (step, _) in &definition.body {
            if let BodyStep::Set(name) = step
                && !globals.contains_key(name)
            {
                locals.insert(name.clone(), "0".to_owned());
            }
        }
        locals.extend(parameters.iter().cloned());
        // Whatever follows the call of a macro with no parameters is a comment.
        if !parameters.is_empty() {
            bind(parameters, operand, &mut locals)?;
        }
        Ok(Bindings {
            locals,
            globals,
            prefix: label_prefix(serial),
            bytes_read: Cell::default(),
            changed_globals: Rc::default(),
            compared_words: RefCell::default(),
        })
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let name = name.to_uppercase();
        let value = self.locals.get(&name).or_else(|| self.globals.get(&name))?;
        self.bytes_read.update(|bytes| bytes + value.len());
        Some(value)
    }

    /// The value of a variable in an expression. One that nothing sets is surely misspelt.
    pub fn value<'a>(&self, name: &'a str) -> Checked<'a, &str> {
        let upper = name.to_uppercase();
        if self.changed_globals.contains(&upper) && !self.locals.contains_key(&upper) {
            let message =
                format!("an earlier expansion has changed &{name}, but that does not last");
            let hint = format!("write `&{name} SET` again above this call, or pass an argument");
            return fail(name, Code::Ambiguous.says(message, hint));
        }
        if let Some(value) = self.get(name) {
            return Ok(value);
        }
        let known = BTreeSet::from_iter(self.locals.keys().map(String::as_str));
        let hint = match nearest(name, known) {
            Some(near) => format!("did you mean `&{near}`?"),
            None => format!("correct the name, or write `&{name} SET 0` above the call"),
        };
        let message = format!("&{name} is no parameter and is never set");
        fail(name, Code::DoubtfulVariable.says(message, hint))
    }

    /// The variables from outside any macro that this expansion has given another value.
    pub fn globals_changed_by(&self, definition: &SicMacro) -> Vec<String> {
        let mut names = Vec::new();
        for (name, value) in &self.locals {
            let is_parameter = || definition.parameters.iter().any(|(own, _)| own == name);
            if self.globals.get(name).is_some_and(|old| old != value) && !is_parameter() {
                names.push(name.clone());
            }
        }
        names
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.locals.insert(name.to_owned(), value.to_string());
    }

    /// A line of the body with its parameters and variables replaced. Any other `&NAME` stays as it
    /// is, because it may belong to an inner macro that this macro defines.
    pub fn substitute<'a>(&self, text: &'a str, labels: DollarLabels) -> Checked<'a, String> {
        let mut result = String::new();
        let mut rest = text;
        let mut is_quoted = false;
        while let Some(at) = rest.find(['&', '$', '\'']) {
            result += &rest[..at];
            rest = &rest[at..];
            if let Ok((after, name)) = variable(rest)
                && self.get(name).is_some()
            {
                let (after, value) = self.indexed(self.value(name)?, after, 0)?;
                result += value;
                rest = after
                    .strip_prefix('→')
                    .or(after.strip_prefix("->"))
                    .unwrap_or(after);
            } else {
                is_quoted ^= rest.starts_with('\'');
                let starts_label =
                    rest.starts_with('$') && !is_quoted && !result.ends_with(char::is_alphanumeric);
                result += &rest[..1];
                if starts_label && labels == DollarLabels::MadeUnique {
                    result += &self.prefix;
                }
                rest = &rest[1..];
            }
            if result.len() > MAX_LINE_BYTES {
                return fail(text, line_too_long());
            }
        }
        Ok(result + rest)
    }
}
