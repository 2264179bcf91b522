//! The one-pass macro processor of the book's chapter 4.
//!
//! It alternates between defining and expanding, so a macro must be defined before it is called.
//! Every generated line goes through the processor again. That is why definitions and calls also
//! work inside macros.

mod arguments;
mod bindings;
mod condition;
mod definition;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::line::{Fields, LineKind, StatementFields, empty_label, field, split};
use super::operation::{Directive, Operation};
use crate::asm::expansion::{Budget, StoredLine};
use crate::asm::syntax::{Checked, MAX_LINE_BYTES, explain, line_too_long};
use crate::source::{Code, Line, Problem, Span};
use arguments::unwanted_argument;
pub use arguments::{arguments, doubtful_comment};
use bindings::{Bindings, DollarLabels, Variables};
pub use definition::KEYWORDS;
use definition::{BodyStep, Draft, SicMacro};

/// Receives the processor's output.
pub trait Consumer {
    /// A line for the assembler.
    fn line(&mut self, line: &Line, fields: &Fields);

    /// A line of a definition, or a call, which the processor has dealt with.
    fn macro_line(&mut self, line: &Line, fields: &Fields);

    /// A definition has reached its MEND. Each parameter comes with its default value.
    fn defined(&mut self, _name: &str, _parameters: &[(String, String)]) {}

    /// A call is about to be expanded. `arguments` gives the value of each parameter.
    fn called(&mut self, _name: &str, _call: &Line, _arguments: &dyn Fn() -> Vec<String>) {}

    /// A condition has compared this word with a number, and found that they differ.
    fn compared_with_number(&mut self, _word: String, _span: Span) {}

    fn report(&mut self, problem: Problem, span: Span);

    /// Reports an error after which the processor must stop.
    fn abandon(&mut self, problem: Problem, span: Span);

    fn is_done(&self) -> bool;
}

pub struct MacroProcessor<'c, C> {
    consumer: &'c mut C,
    /// The book's NAMTAB and DEFTAB, by upper-case name.
    definitions: HashMap<String, Rc<SicMacro>>,
    draft: Option<Draft>,
    /// Variables set outside any macro.
    globals: Rc<Variables>,
    /// The global variables that an expansion has changed. The change ends with that expansion.
    changed_globals: Rc<HashSet<String>>,
    /// A call's label, waiting for the first statement that the call generates.
    label: Option<String>,
    expansions: usize,
    budget: Budget,
}

impl<C: Consumer> MacroProcessor<'_, C> {
    pub fn process<'a>(lines: impl Iterator<Item = Line<'a>>, consumer: &mut C) {
        let mut macros = MacroProcessor {
            consumer,
            definitions: HashMap::default(),
            draft: None,
            globals: Rc::default(),
            changed_globals: Rc::default(),
            label: None,
            expansions: 0,
            budget: Budget::default(),
        };
        for line in lines {
            if macros.consumer.is_done() {
                return;
            }
            macros.feed(&line);
        }
        if let Some(draft) = macros.draft {
            let problem = Code::Macro.says("this macro has no MEND", "end its body with MEND");
            macros.consumer.abandon(problem, draft.span);
        }
    }

    fn split<'a>(&self, text: &'a str) -> Fields<'a> {
        split(text, |word| {
            !self.definitions.is_empty() && self.definitions.contains_key(&word.to_uppercase())
        })
    }

    fn feed(&mut self, line: &Line) {
        if line.text.len() > MAX_LINE_BYTES {
            return self.consumer.abandon(line_too_long(), line.whole);
        }
        let fields = self.split(line.text);
        if self.draft.is_some() {
            return self.continue_definition(line, &fields);
        }
        match fields.kind {
            LineKind::Statement(statement) if statement.operation == Operation::Macro => {
                self.consumer.macro_line(line, &fields);
                let draft = Draft::new(&statement, line, |problem, span| {
                    self.consumer.report(problem, span)
                });
                self.draft = Some(draft);
            }
            LineKind::Statement(statement) if statement.operation == Operation::Call => {
                self.consumer.macro_line(line, &fields);
                self.call(&statement, line);
            }
            LineKind::Unknown { first, second, .. }
                if first.starts_with('&') && second.eq_ignore_ascii_case("SET") =>
            {
                self.consumer.macro_line(line, &fields);
                self.set_global(&first[1..], line, &fields);
            }
            _ => self.deliver(line, &fields),
        }
    }

    /// `&NAME SET expression`, outside any macro.
    fn set_global(&mut self, name: &str, line: &Line, fields: &Fields) {
        let (_, after_name) = field(fields.text.trim_start());
        let (_, expression) = field(after_name.trim_start_matches(':').trim_start());
        let name = name.to_uppercase();
        let globals = Rc::make_mut(&mut self.globals);
        globals.entry(name.clone()).or_insert("0".into());
        match Bindings::of_file(&self.globals).evaluate(expression) {
            Ok(value) => {
                Rc::make_mut(&mut self.changed_globals).remove(&name);
                Rc::make_mut(&mut self.globals).insert(name, value);
            }
            Err(error) => {
                let (_, problem) = explain(error, expression, usage);
                self.consumer.report(problem, line.whole);
            }
        }
    }

    fn continue_definition(&mut self, line: &Line, fields: &Fields) {
        self.consumer.macro_line(
            line,
            &Fields {
                kind: LineKind::Comment,
                ..*fields
            },
        );
        let is_complete = match &mut self.draft {
            Some(draft) => draft.add(line, fields),
            None => false,
        };
        if is_complete && let Some(draft) = self.draft.take() {
            let (name, definition) =
                draft.finish(|problem, span| self.consumer.report(problem, span));
            self.consumer.defined(&name, &definition.parameters);
            self.definitions.insert(name, Rc::new(definition));
        }
    }

    fn deliver(&mut self, line: &Line, fields: &Fields) {
        match fields.kind {
            LineKind::Statement(statement) if statement.label.is_none() && self.label.is_some() => {
                let label = self.label.take().unwrap_or_default();
                if let Operation::Directive(Directive::Use | Directive::Org | Directive::Ltorg) =
                    statement.operation
                {
                    let problem = Code::Ambiguous.says(
                        format!("`{label}` may be the address before this line, or after it"),
                        format!("write `{label} EQU *` above the call, or pass it as an argument"),
                    );
                    self.consumer.report(problem, line.whole);
                }
                let marked = empty_label(fields.text).map(|(_, rest)| rest);
                let text = format!("{label:<8} {}", marked.unwrap_or(fields.text.trim_start()));
                self.consumer
                    .line(&Line::rewritten(&text, line.whole), &self.split(&text));
            }
            _ => {
                self.deliver_label(line.whole);
                self.consumer.line(line, fields);
            }
        }
    }

    /// Puts a call's label on a line of its own. This is needed if the next line is not a
    /// statement, or has a label already.
    fn deliver_label(&mut self, span: Span) {
        if let Some(label) = self.label.take() {
            let fields = Fields {
                number: None,
                text: &label,
                kind: LineKind::LoneLabel {
                    label: &label,
                    is_indented: false,
                    is_certain: true,
                },
            };
            self.consumer.line(&Line::rewritten(&label, span), &fields);
        }
    }

    fn call(&mut self, statement: &StatementFields, line: &Line) {
        let name = statement.word.to_uppercase();
        let Some(definition) = self.definitions.get(&name).cloned() else {
            return;
        };
        let call = line.whole.called_from(line.whole);
        if let Some(label) = statement.label {
            self.deliver_label(call);
            self.label = Some(label.to_owned());
        }
        let doubt = match definition.parameters.len() {
            0 => unwanted_argument(statement.operand),
            most => doubtful_comment(statement.operand, most),
        };
        if let Some(problem) = doubt {
            self.consumer.report(problem, line.span(statement.operand));
        }
        let globals = Rc::clone(&self.globals);
        match Bindings::of_call(&definition, statement.operand, &globals, self.expansions) {
            Ok(mut bindings) => {
                self.expansions += 1;
                bindings.changed_globals = Rc::clone(&self.changed_globals);
                let value = |(name, _): &(String, String)| bindings.get(name).unwrap_or("").into();
                let arguments = || Vec::from_iter(definition.parameters.iter().map(value));
                self.consumer.called(&name, line, &arguments);
                match self.budget.descend() {
                    Ok(()) => self.expand(&definition, &mut bindings, line.whole),
                    Err(problem) => self.consumer.abandon(problem, line.whole),
                }
                self.budget.ascend();
                for name in bindings.globals_changed_by(&definition) {
                    Rc::make_mut(&mut self.changed_globals).insert(name);
                }
            }
            Err(problem) => self.consumer.report(problem, line.span(statement.operand)),
        }
        self.deliver_label(call);
    }

    fn expand(&mut self, definition: &SicMacro, bindings: &mut Bindings, call: Span) {
        let mut index = 0;
        while let Some((step, StoredLine { text, span })) = definition.body.get(index)
            && !self.consumer.is_done()
        {
            let span = span.called_from(call);
            index += 1;
            match self.run_step(step, text, span, bindings) {
                Ok(Some(target)) => index = target,
                Ok(None) => {}
                Err(error) => return self.consumer.report(explain(error, text, usage).1, span),
            }
            for word in bindings.compared_words.take() {
                self.consumer.compared_with_number(word, span);
            }
            let is_control = !matches!(step, BodyStep::Text);
            if is_control
                && let Err(problem) = self
                    .budget
                    .spend_many(1, text.len() + bindings.bytes_read.take())
            {
                return self.consumer.abandon(problem, span);
            }
        }
    }

    /// Does one step of a macro's body. If the step jumps, this returns the step to go to.
    fn run_step<'a>(
        &mut self,
        step: &BodyStep,
        text: &'a str,
        span: Span,
        bindings: &mut Bindings,
    ) -> Checked<'a, Option<usize>> {
        match step {
            BodyStep::Text => {
                let labels = if self.draft.is_some() {
                    DollarLabels::Kept
                } else {
                    DollarLabels::MadeUnique
                };
                let text = bindings.substitute(text, labels)?;
                match self.budget.spend(&text) {
                    Ok(()) => self.feed(&Line::rewritten(&text, span)),
                    Err(problem) => self.consumer.abandon(problem, span),
                }
            }
            BodyStep::Set(variable) => bindings.set(variable, bindings.evaluate(text)?),
            BodyStep::Unless(_) if bindings.holds(text)? => {}
            BodyStep::Unless(target) | BodyStep::Jump(target) => return Ok(Some(*target)),
        }
        Ok(None)
    }
}

fn usage() -> String {
    "macro-time expressions look like (&EOR NE ''), &CTR+1 or %NITEMS(&LIST)".into()
}
