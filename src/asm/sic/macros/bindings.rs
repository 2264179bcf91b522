//! The arguments and variables of one expansion (the book's ARGTAB), and their substitution.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use nom::Parser;
use nom::bytes::complete::take_while1;
use nom::character::complete::char;
use nom::sequence::preceded;

use super::arguments::{arguments, is_name_char, keyword_argument};
use super::definition::{BodyStep, SicMacro};
use crate::asm::sic::operation::{Need, Operation};
use crate::asm::syntax::{Checked, MAX_LINE_BYTES, Parsed, fail, line_too_long};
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
    let (mut positions, mut given) = (parameters.iter(), BTreeSet::new());
    for argument in arguments(operand).0 {
        if let Some((keyword, value)) = keyword_argument(argument) {
            let name = keyword.to_uppercase();
            if parameters.iter().all(|(known, _)| *known != name) {
                return Err(refusal(format!("the macro has no parameter &{keyword}")));
            }
            if !given.insert(name.clone()) {
                return Err(refusal(format!("&{keyword} is given twice")));
            }
            locals.insert(name, value.to_owned());
        } else if let Some((name, _)) = positions.next() {
            // An empty argument leaves the default value.
            if !argument.is_empty() {
                if !given.insert(name.clone()) {
                    return Err(refusal(format!("&{name} is given twice")));
                }
                locals.insert(name.clone(), argument.to_owned());
            }
        } else {
            let most = count(parameters.len(), "argument");
            return Err(refusal(format!("the macro takes only {most}")));
        }
    }
    Ok(())
}

/// Whether the text `after` an empty operand would take its place.
fn lets_comment_in(start: &str, after: &str) -> bool {
    let word = start.split_whitespace().next_back().unwrap_or_default();
    let operation = Operation::named(word.trim_start_matches('+'));
    start.ends_with(char::is_whitespace)
        && after.starts_with(char::is_whitespace)
        && after.trim_start().starts_with(char::is_alphanumeric)
        && start.split_whitespace().count() <= 2
        && operation.is_some_and(|it| it.need() != Need::Nothing)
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
                if value.is_empty() && !is_quoted && lets_comment_in(&result, after) {
                    let message = format!("&{name} is empty, so the comment would be the operand");
                    return fail(
                        name,
                        Code::Ambiguous.says(message, "put `.` before the comment"),
                    );
                }
                if !is_quoted && after.starts_with('.') && after[1..].starts_with(is_name_char) {
                    let hint = "join a name with `->`, or put a blank before a comment";
                    let problem = Code::Ambiguous.says("this `.` would start a comment", hint);
                    return fail(after, problem);
                }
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
