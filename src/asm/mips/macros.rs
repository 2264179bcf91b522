//! `.eqv` and `.macro`. Both replace whole words in a line before it is parsed.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::front::MipsAssembler;
use super::operand::{NAME, is_done, name, skip_separators, token};
use crate::asm::event::Event;
use crate::asm::expansion::StoredLine;
use crate::asm::expr::Grammar;
use crate::asm::syntax::{
    Checked, MAX_LINE_BYTES, before, escaped_string, fail, line_too_long, no_match,
};
use crate::source::{Code, Line, Problem, Span, count};

#[derive(Default)]
pub struct MacroTable {
    aliases: HashMap<String, String>,
    /// A name may have a definition for each number of parameters.
    definitions: BTreeMap<String, Vec<Rc<MipsMacro>>>,
    draft: Option<(String, MipsMacro, Span)>,
    expansions: usize,
}

#[derive(Default)]
struct MipsMacro {
    parameters: Vec<String>,
    /// The body's own labels, which each expansion renames.
    labels: Vec<String>,
    body: Vec<StoredLine>,
}

/// The length of the string, character, word or single mark that starts `text`.
fn piece(text: &str) -> usize {
    let word = |text: &str| NAME.split(text).0.len();
    match text.as_bytes() {
        [b'"', ..] => escaped_string(text).map_or(text.len(), |(rest, _)| before(text, rest).len()),
        [b'\'', b'\\', _, b'\'', ..] => 4,
        [b'\'', _, b'\'', ..] => 3,
        [b'%' | b'\\', ..] => 1 + word(&text[1..]),
        _ => word(text).max(text.chars().next().map_or(0, char::len_utf8)),
    }
}

/// A line's pieces, up to its comment.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (first, rest) = text.split_at(piece(text));
        text = rest;
        Some(first).filter(|first| !first.is_empty() && *first != "#")
    })
}

/// The line with some of its words replaced, or nothing if none was.
fn rewrite<'r>(
    text: &str,
    mut replacement: impl FnMut(&str) -> Option<&'r str>,
) -> Result<Option<String>, Problem> {
    let mut result = String::new();
    let mut copied = 0;
    for word in pieces(text) {
        if let Some(new) = replacement(word) {
            let start = before(text, word).len();
            result.extend([&text[copied..start], new]);
            copied = start + word.len();
            if result.len() > MAX_LINE_BYTES {
                return Err(line_too_long());
            }
        }
    }
    Ok((copied > 0).then(|| result + &text[copied..]))
}

/// The arguments of a call or a prototype, which may be in parentheses, and the text after them.
fn arguments(input: &str) -> (Vec<&str>, &str) {
    let end = pieces(input)
        .take_while(|piece| *piece != ";")
        .last()
        .map_or(0, |last| before(input, last).len() + last.len());
    let text = input[..end].trim();
    let text = text
        .strip_prefix('(')
        .and_then(|inner| inner.strip_suffix(')'))
        .unwrap_or(text);
    let has_commas = pieces(text).any(|piece| piece == ",");
    let is_separator = |piece: &&str| {
        if has_commas {
            *piece == ","
        } else {
            piece.trim().is_empty()
        }
    };
    let mut list = Vec::new();
    let mut start = 0;
    for separator in pieces(text)
        .filter(is_separator)
        .chain([&text[text.len()..]])
    {
        let at = before(text, separator).len();
        list.extend(Some(text[start..at].trim()).filter(|argument| !argument.is_empty()));
        start = at + separator.len();
    }
    (list, &input[end..])
}

impl MacroTable {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.keys().map(String::as_str)
    }

    /// Where the definition that has not ended began.
    pub fn unfinished(&self) -> Option<Span> {
        self.draft.as_ref().map(|&(_, _, span)| span)
    }

    pub fn replace_aliases(&self, text: &str) -> Result<Option<String>, Problem> {
        if self.aliases.is_empty() {
            return Ok(None);
        }
        // The name that a line defines is left alone, so that defining it twice is noticed.
        let mut is_being_defined = false;
        rewrite(text, |word| {
            let is_kept =
                !word.trim().is_empty() && std::mem::replace(&mut is_being_defined, word == ".eqv");
            self.aliases
                .get(word)
                .map(String::as_str)
                .filter(|_| !is_kept)
        })
    }

    pub fn begin<'a>(&mut self, input: &'a str, line: &Line) -> Checked<'a, &'a str> {
        let (rest, name) = name(input)?;
        let (parameters, rest) = arguments(skip_separators(rest));
        // GNU as declares a parameter bare, and uses it after a backslash.
        let spelled = |parameter: &str| {
            if parameter.starts_with(['%', '$']) {
                parameter.to_owned()
            } else {
                format!("\\{parameter}")
            }
        };
        let definition = MipsMacro {
            parameters: parameters.into_iter().map(spelled).collect(),
            ..MipsMacro::default()
        };
        self.draft = Some((name.to_owned(), definition, line.whole));
        Ok(rest)
    }

    /// Stores a line if a macro is being defined. Returns whether one was.
    pub fn collect(&mut self, line: &Line) -> bool {
        let Some((_, definition, _)) = &mut self.draft else {
            return false;
        };
        let mut rest = line.text.trim_start();
        while let Ok((after, label)) = name(rest)
            && let Some(after) = after.trim_start().strip_prefix(':')
        {
            definition.labels.push(label.to_owned());
            rest = after.trim_start();
        }
        let is_end = token(rest)
            .is_ok_and(|(_, word)| word.eq_ignore_ascii_case(".end_macro") || word == ".endm");
        definition.body.push(StoredLine::new(
            if is_end {
                before(line.text, rest)
            } else {
                line.text
            },
            line,
        ));
        if let Some((name, definition, _)) = self.draft.take_if(|_| is_end) {
            self.definitions
                .entry(name)
                .or_default()
                .push(Rc::new(definition));
        }
        true
    }
}

/// The text of the lines that were assembled, from the events of an assembly.
pub fn expanded(events: &[Event]) -> String {
    let mut lines = Vec::new();
    for event in events {
        match event {
            Event::Line { text, span, .. } => lines
                .push(Some(text).filter(|text| !span.is_generated() || !text.trim().is_empty())),
            Event::Rewritten(text) => {
                if let Some(last) = lines.last_mut() {
                    *last = Some(text).filter(|text| !text.is_empty());
                }
            }
            _ => {}
        }
    }
    lines
        .into_iter()
        .flatten()
        .map(|line| format!("{line}\n"))
        .collect()
}

impl MipsAssembler<'_> {
    /// Makes the line from `word` on a comment in the expanded source.
    pub(super) fn comment_out(&mut self, word: &str, line: &Line) {
        let (kept, rest) = line.text.split_at(before(line.text, word).len());
        self.engine.note_rewritten(|| format!("{kept}# {rest}"));
    }

    pub(super) fn alias<'a>(&mut self, input: &'a str, line: &Line) -> Checked<'a, &'a str> {
        let (rest, name) = token(input)?;
        let value = skip_separators(rest);
        let Some(last) = pieces(value).last().filter(|_| !is_done(value)) else {
            return no_match(value);
        };
        let (value, rest) = value.split_at(before(value, last).len() + last.len());
        match self
            .macros
            .aliases
            .insert(name.to_owned(), value.trim().to_owned())
        {
            Some(earlier) if earlier != value.trim() => fail(
                name,
                Code::DuplicateSymbol.says(
                    format!("`{name}` is defined twice"),
                    "rename one of the two",
                ),
            ),
            Some(_) => Ok(rest),
            // A number also becomes a symbol, for the sake of uses above this line.
            None if self
                .expressions
                .expression(value)
                .is_ok_and(|(after, written)| {
                    after.trim().is_empty() && written.names().is_empty()
                }) =>
            {
                self.constant(name, value, line).map(|_| rest)
            }
            None => Ok(rest),
        }
    }

    /// Expands a call if `word` names a macro, and returns the text after it.
    pub(super) fn call<'a>(
        &mut self,
        word: &'a str,
        input: &'a str,
        line: &Line,
    ) -> Checked<'a, Option<&'a str>> {
        let Some(overloads) = self.macros.definitions.get(word) else {
            return Ok(None);
        };
        let (arguments, rest) = arguments(input);
        let Some(definition) = overloads
            .iter()
            .rfind(|definition| definition.parameters.len() == arguments.len())
            .cloned()
        else {
            if super::mnemonic::find(word).is_some() {
                return Ok(None);
            }
            let message = format!(
                "no macro `{word}` takes {}",
                count(arguments.len(), "argument")
            );
            return fail(
                word,
                Code::Macro.says(
                    message,
                    format!(
                        "its parameters are ({})",
                        overloads[0].parameters.join(", ")
                    ),
                ),
            );
        };
        self.comment_out(word, line);
        if let Err(problem) = self
            .budget
            .descend()
            .and_then(|()| self.expand(&definition, &arguments, line.whole))
        {
            self.engine.abandon(problem, line.whole);
        }
        self.budget.ascend();
        Ok(Some(rest))
    }

    fn expand(
        &mut self,
        definition: &MipsMacro,
        arguments: &[&str],
        call: Span,
    ) -> Result<(), Problem> {
        let renamed: Vec<String> = definition
            .labels
            .iter()
            .map(|label| format!("{label}_M{}", self.macros.expansions))
            .collect();
        self.macros.expansions += 1;
        let labels = definition
            .labels
            .iter()
            .map(String::as_str)
            .zip(renamed.iter().map(String::as_str));
        let words: HashMap<&str, &str> = labels
            .chain(
                definition
                    .parameters
                    .iter()
                    .map(String::as_str)
                    .zip(arguments.iter().copied()),
            )
            .collect();
        for stored in &definition.body {
            let rewritten = rewrite(&stored.text, |word| words.get(word).copied())?;
            let text = rewritten.as_deref().unwrap_or(&stored.text);
            self.budget.spend(text)?;
            if !self.feed(&Line::rewritten(text, stored.span.called_from(call)), None) {
                break;
            }
        }
        Ok(())
    }
}
