//! `.eqv` and `.macro`. Both replace whole words in a line before it is parsed.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::front::MipsAssembler;
use super::parser::{name, pieces, token};
use crate::asm::engine::RENAME_ONE;
use crate::asm::event::Event;
use crate::asm::expansion::StoredLine;
use crate::asm::expr::Expression;
use crate::asm::syntax::{MAX_LINE_BYTES, Name, StatementResult, before, line_too_long, reject};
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

/// The line with some of its words replaced, or `None` if no word was replaced.
/// `replacement` is given the word before, and the word itself.
fn rewrite<'r>(
    text: &str,
    replacement: impl Fn(&str, &str) -> Option<&'r str>,
) -> Result<Option<String>, Problem> {
    let mut result = String::new();
    let mut copied = 0;
    let mut previous = "";
    for word in pieces(text) {
        if let Some(new) = replacement(previous, word) {
            let start = before(text, word).len();
            result.extend([&text[copied..start], new]);
            copied = start + word.len();
            if result.len() > MAX_LINE_BYTES {
                return Err(line_too_long());
            }
        }
        if !word.trim().is_empty() {
            previous = word;
        }
    }
    if copied == 0 {
        return Ok(None);
    }
    Ok(Some(result + &text[copied..]))
}

impl MacroTable {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.definitions.contains_key(name)
    }

    /// Whether a macro of this name takes `count` arguments.
    pub fn takes(&self, name: &str, count: usize) -> bool {
        self.find(name, count).is_some()
    }

    /// The latest definition of a name that takes `count` arguments.
    fn find(&self, name: &str, count: usize) -> Option<&Rc<MipsMacro>> {
        let mut overloads = self.definitions.get(name)?.iter();
        overloads.rfind(|definition| definition.parameters.len() == count)
    }

    /// If a definition has begun and not ended, where it began.
    pub fn unfinished(&self) -> Option<Span> {
        self.draft.as_ref().map(|&(_, _, span)| span)
    }

    pub fn replace_aliases(&self, text: &str) -> Result<Option<String>, Problem> {
        if self.aliases.is_empty() {
            return Ok(None);
        }
        // A label that became a number would silently be a local label.
        if let Ok((after, label)) = name(text.trim_start())
            && let Some(rest) = after.trim_start().strip_prefix(':')
            && !rest.trim_start().starts_with(|c: char| c.is_ascii_digit())
            && self
                .aliases
                .get(label)
                .is_some_and(|it| it.starts_with(char::is_numeric))
        {
            let message = format!("`{label}` is a label, and `.eqv` has made it a number too");
            return Err(Code::DuplicateSymbol.says(message, RENAME_ONE));
        }
        // The name after `.eqv` is not replaced, so that a second definition of it is noticed.
        rewrite(text, |previous, word| match previous {
            ".eqv" => None,
            _ => self.aliases.get(word).map(String::as_str),
        })
    }

    pub fn begin(&mut self, name: &str, parameters: &[&str], span: Span) {
        let mut definition = MipsMacro::default();
        for &parameter in parameters {
            if parameter.starts_with(['%', '$']) {
                definition.parameters.push(parameter.to_owned());
            } else {
                // GNU as declares a parameter as `x`, and uses it as `\x`.
                definition.parameters.push(format!("\\{parameter}"));
            }
        }
        self.draft = Some((name.to_owned(), definition, span));
    }

    /// Stores a line if a macro is being defined. Returns whether the line was stored.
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
        let text = if is_end {
            before(line.text, rest)
        } else {
            line.text
        };
        definition.body.push(StoredLine::new(text, line));
        if is_end && let Some((name, definition, _)) = self.draft.take() {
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
            Event::Line { text, span, .. } => {
                let is_left_out = span.is_generated() && text.trim().is_empty();
                lines.push(if is_left_out { None } else { Some(text) });
            }
            Event::Rewritten(text) => {
                if let Some(last) = lines.last_mut() {
                    *last = if text.is_empty() { None } else { Some(text) };
                }
            }
            _ => {}
        }
    }
    let mut text = String::new();
    for line in lines.into_iter().flatten() {
        text.extend([line, "\n"]);
    }
    text
}

impl MipsAssembler<'_> {
    /// In the expanded source, turns the line into a comment from `word` on.
    pub(super) fn comment_out(&mut self, word: &str, line: &Line) {
        let (kept, rest) = line.text.split_at(before(line.text, word).len());
        self.engine.note_rewritten(|| format!("{kept}# {rest}"));
    }

    /// Handles `.eqv`. A name may be defined again only with the same replacement.
    pub(super) fn alias(
        &mut self,
        name: Name,
        replacement: &str,
        number: Option<&Expression>,
    ) -> StatementResult {
        let earlier = self
            .macros
            .aliases
            .insert(name.value.to_owned(), replacement.to_owned());
        match (earlier, number) {
            (Some(earlier), _) if earlier != replacement => {
                let message = format!("`{}` is defined twice", name.value);
                return reject(Code::DuplicateSymbol.says(message, RENAME_ONE), name.span);
            }
            // A number also becomes a symbol, so that the lines above this one can use it.
            (None, Some(number)) => self.engine.equate(name, number),
            _ => {}
        }
        Ok(())
    }

    /// Expands a call of a macro.
    pub(super) fn call(&mut self, name: Name, arguments: &[&str], line: &Line) -> StatementResult {
        let Some(definition) = self.macros.find(name.value, arguments.len()).cloned() else {
            let given = count(arguments.len(), "argument");
            let message = format!("no macro `{}` takes {given}", name.value);
            let parameters = self.macros.definitions[name.value][0].parameters.join(", ");
            return reject(
                Code::Macro.says(message, format!("its parameters are ({parameters})")),
                name.span,
            );
        };
        self.comment_out(name.value, line);
        if let Err(problem) = self.expand(&definition, arguments, line.whole) {
            self.engine.abandon(problem, line.whole);
        }
        self.budget.ascend();
        Ok(())
    }

    fn expand(
        &mut self,
        definition: &MipsMacro,
        arguments: &[&str],
        call: Span,
    ) -> Result<(), Problem> {
        self.budget.descend()?;
        let mut renamed = Vec::new();
        for label in &definition.labels {
            renamed.push((label, format!("{label}_M{}", self.macros.expansions)));
        }
        self.macros.expansions += 1;
        let mut words: HashMap<&str, &str> = HashMap::default();
        for (label, new_name) in &renamed {
            words.insert(label, new_name);
        }
        for (parameter, argument) in definition.parameters.iter().zip(arguments) {
            words.insert(parameter, argument);
        }
        for stored in &definition.body {
            let rewritten = rewrite(&stored.text, |_, word| words.get(word).copied())?;
            let text = rewritten.as_deref().unwrap_or(&stored.text);
            self.budget.spend(text)?;
            if !self.feed(&Line::rewritten(text, stored.span.called_from(call)), None) {
                break;
            }
        }
        Ok(())
    }
}
