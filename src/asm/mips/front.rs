//! Finds the labels and statements of each line, and keeps track of the segment.

use super::data::Datum;
use super::encoding::MipsEncoding;
use super::macros::MacroTable;
use super::mnemonic;
use super::operand::{MipsGrammar, is_done, name, skip_separators};
use super::section::{SectionKind, Sections};
use crate::asm::engine::{Engine, Job, PassResult};
use crate::asm::expansion::Budget;
use crate::asm::syntax::{
    Checked, MAX_LINE_BYTES, before, explain, fail, line_too_long, no_match, skip_blanks,
};
use crate::asm::value::Value;
use crate::asm::{Finder, ItemKind, Options};
use crate::isa::{Conventions, Location};
use crate::source::{Code, Line, Source, Span, nearest};

pub struct MipsAssembler<'a> {
    pub(super) engine: Engine<'a, MipsEncoding>,
    pub(super) expressions: MipsGrammar,
    pub(super) conventions: &'static Conventions,
    pub(super) finder: Finder<'a>,
    pub(super) sections: Sections,
    pub(super) macros: MacroTable,
    pub(super) budget: Budget,
    /// Labels that wait for the next item to align itself.
    held_labels: Vec<(String, Span)>,
    /// The data directive that a line with no operation continues.
    pub(super) open_list: Option<Datum>,
    /// Names declared by `.extern` with a size, which become common if the file leaves them undefined.
    pub(super) sized_externs: Vec<(String, u64, Span)>,
    first_instruction: Option<Location>,
}

pub fn assemble<'a>(
    source: &Source,
    options: &Options,
    finder: Finder<'a>,
    job: Job<'a>,
) -> PassResult {
    let mut engine = Engine::new(job);
    let lines = engine.add_file(source);
    let name = source.stem().replace(|c: char| !c.is_alphanumeric(), "_");
    engine.open_section(&name, 0, Span::default());
    let mut front = MipsAssembler {
        sections: Sections::new(&mut engine),
        engine,
        expressions: MipsGrammar::new(options.conventions()),
        conventions: options.conventions(),
        finder,
        macros: MacroTable::default(),
        budget: Budget::default(),
        held_labels: Vec::new(),
        open_list: None,
        sized_externs: Vec::new(),
        first_instruction: None,
    };
    for (number, line) in (1..).zip(lines) {
        if !front.feed(&line, Some(number)) {
            break;
        }
    }
    front.end_of_file();
    front.engine.finish()
}

impl MipsAssembler<'_> {
    /// Assembles a line, written or generated. Returns false once the assembly has stopped.
    pub(super) fn feed(&mut self, line: &Line, number: Option<usize>) -> bool {
        if !self.engine.begin_line(line, line.text, number) {
            return false;
        }
        if line.text.len() > MAX_LINE_BYTES {
            self.engine.abandon(line_too_long(), line.whole);
        } else if self.macros.collect(line) {
            self.engine.note_rewritten(String::new);
        } else {
            match self.macros.replace_aliases(line.text) {
                Ok(None) => self.statements(line),
                Ok(Some(text)) => {
                    self.engine.note_rewritten(|| text.clone());
                    self.statements(&Line::rewritten(&text, line.whole));
                }
                Err(problem) => self.engine.abandon(problem, line.whole),
            }
        }
        true
    }

    fn statements(&mut self, line: &Line) {
        let mut rest = line.text;
        loop {
            rest = skip_separators(skip_blanks(rest).strip_prefix(';').unwrap_or(rest));
            if is_done(rest) {
                return;
            }
            match self.statement(rest, line) {
                Ok(after) => rest = after,
                Err(error) => {
                    let usage = || {
                        "a statement is [label:] operation operands, and a comment starts with `#`"
                            .into()
                    };
                    let (at, problem) = explain(error, line.text, usage);
                    return self
                        .engine
                        .report(problem, line.span(if at.is_empty() { rest } else { at }));
                }
            }
        }
    }

    /// Handles a label or a statement, and returns the text after it.
    fn statement<'a>(&mut self, input: &'a str, line: &Line) -> Checked<'a, &'a str> {
        let Ok((after, word)) = name(input) else {
            return self
                .open_list
                .map_or(no_match(input), |datum| self.data(datum, input, line));
        };
        let operands = skip_blanks(after);
        if let Some(rest) = operands.strip_prefix(':') {
            self.label(word, line.span(word));
            return Ok(rest);
        }
        let rest = if let Some(value) = operands.strip_prefix('=') {
            self.constant(word, skip_blanks(value), line)?
        } else if word.starts_with('.') {
            self.directive(word, operands, line)?
        } else if let Some(rest) = self.call(word, operands, line)? {
            rest
        } else if let Some(mnemonic) = mnemonic::find(word) {
            self.instruction(mnemonic, word, input, line)?
        } else if let Some(datum @ Datum::Integer(_)) =
            self.open_list.filter(|_| !operands.starts_with(['.', '$']))
        {
            self.data(datum, input, line)?
        } else {
            let hint = match nearest(word, mnemonic::names().chain(self.macros.names())) {
                _ if operands.starts_with('.') => format!("a label needs a colon: `{word}:`"),
                _ if before(line.text, word).contains(';') => {
                    "`;` separates statements; a comment starts with `#`".into()
                }
                Some(near) => format!("did you mean `{near}`?"),
                None => "a label ends with `:`, and a comment starts with `#`".into(),
            };
            return fail(
                word,
                Code::UnknownOperation.says(format!("`{word}` is not an operation"), hint),
            );
        };
        let rest = skip_separators(rest);
        if is_done(rest) {
            Ok(rest)
        } else {
            no_match(rest)
        }
    }

    fn label(&mut self, name: &str, span: Span) {
        if self.sections.is_code()
            && self.engine.here().offset.is_multiple_of(4)
            && self.held_labels.is_empty()
        {
            self.engine.define_label(name, span);
        } else {
            self.held_labels.push((name.to_owned(), span));
        }
    }

    /// Moves up to a multiple of `alignment`, and defines the labels that were waiting there.
    pub(super) fn align(&mut self, alignment: u32, span: Span) {
        let padding = self.engine.here().offset.wrapping_neg() & (alignment - 1);
        match padding {
            0 => {}
            // Code may run through the gap, so it holds `nop`s.
            _ if self.sections.is_code() => {
                self.engine
                    .emit(&vec![0; padding as usize], ItemKind::Data, span)
            }
            _ => self.engine.skip(padding.into(), span),
        }
        for (name, span) in self.held_labels.drain(..) {
            self.engine.define_label(&name, span);
        }
    }

    pub(super) fn begin_instruction<'a>(&mut self, word: &'a str, line: &Line) -> Checked<'a> {
        self.open_list = None;
        if !self.sections.is_code() {
            // Carrying on in the text segment spares an error on every line that follows.
            self.enter(SectionKind::Text, None, line.whole);
            return fail(
                word,
                Code::Misplaced.says(
                    "this instruction is in a data segment",
                    "put `.text` before it",
                ),
            );
        }
        self.align(4, line.whole);
        if self.first_instruction.is_none() && !self.sections.is_kernel() {
            self.first_instruction = Value::from(self.engine.here()).location();
        }
        Ok(())
    }

    fn end_of_file(&mut self) {
        if let Some(span) = self
            .macros
            .unfinished()
            .filter(|_| !self.engine.is_halted())
        {
            self.engine.abandon(
                Code::Macro.says(
                    "this macro has no .end_macro",
                    "end its body with .end_macro",
                ),
                span,
            );
        }
        if self.engine.is_halted() {
            return;
        }
        self.align(1, Span::default());
        for (name, size, span) in std::mem::take(&mut self.sized_externs) {
            if !self.engine.is_defined(&name) {
                self.engine.common(&name, size, span);
            }
        }
        self.engine.import_undefined();
        self.engine.export_plain_labels();
        self.engine.close_section();
        self.engine.enter_last_at(self.first_instruction);
    }
}
