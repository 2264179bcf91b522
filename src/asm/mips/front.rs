//! Takes each line through the macro processor and the parser, and keeps track of labels.

use foldhash::HashSet;

use super::encoding::MipsEncoding;
use super::macros::MacroTable;
use super::parser::{LineParser, end_of_statement, is_label, next_statement};
use super::scratch::ScratchValue;
use super::section::{SectionKind, Sections};
use super::slots::DelaySlots;
use super::tree::{Datum, MipsStatement, OperandList};
use crate::asm::engine::{Engine, Job, PassResult};
use crate::asm::expansion::Budget;
use crate::asm::syntax::{
    MAX_LINE_BYTES, Name, StatementResult, before, line_too_long, reject, skip_blanks,
};
use crate::asm::value::Value;
use crate::asm::{ItemKind, Options};
use crate::isa::{Conventions, Location};
use crate::source::{Code, Finder, Line, Source, Span};

pub struct MipsAssembler<'a> {
    pub(super) engine: Engine<'a, MipsEncoding>,
    /// The line that is being assembled.
    pub(super) line_span: Span,
    pub(super) conventions: &'static Conventions,
    pub(super) finder: &'a Finder,
    pub(super) sections: Sections,
    pub(super) macros: MacroTable,
    pub(super) budget: Budget,
    /// Labels that have no address yet, because the next item may need padding before it.
    held_labels: Vec<(String, Span)>,
    /// The data directive that a line with no operation continues.
    pub(super) open_list: Option<Datum>,
    /// The names that `.extern` declares with a size. Each becomes a common block if the file does
    /// not define it.
    pub(super) sized_externs: Vec<(String, u64, Span)>,
    /// The names that `.local` has declared.
    pub(super) local_names: HashSet<String>,
    first_instruction: Option<Location>,
    pub(super) scratch: ScratchValue,
    pub(super) slots: DelaySlots,
    dollar_labels: Vec<String>,
}

pub fn assemble<'a>(
    source: &Source,
    options: &Options,
    finder: &'a Finder,
    job: Job<'a>,
) -> PassResult {
    let mut engine = Engine::new(job);
    let lines = engine.add_file(source);
    let name = source.stem().replace(|c: char| !c.is_alphanumeric(), "_");
    engine.open_section(&name, 0, Span::default());
    let mut front = MipsAssembler {
        sections: Sections::new(&mut engine),
        engine,
        line_span: Span::default(),
        conventions: options.conventions(),
        finder,
        macros: MacroTable::default(),
        budget: Budget::default(),
        held_labels: Vec::new(),
        open_list: None,
        sized_externs: Vec::new(),
        local_names: HashSet::default(),
        slots: DelaySlots::default(),
        first_instruction: None,
        scratch: ScratchValue::None,
        dollar_labels: Vec::new(),
    };
    for (index, line) in lines.enumerate() {
        if !front.feed(&line, Some(index + 1)) {
            break;
        }
    }
    front.end_of_file();
    front.engine.finish()
}

/// Whether a name is a label such as `1:`, or a use of one such as `1f`. No other file can see it.
fn is_local_label(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit())
}

fn define_label(engine: &mut Engine<MipsEncoding>, name: Name) {
    if is_local_label(name.value) {
        // `1:` may be defined many times. The lines above call it `1f`, and those below `1b`.
        let (forward, backward) = (format!("{}f", name.value), format!("{}b", name.value));
        let forward = Name {
            value: &forward,
            ..name
        };
        engine.define_and_rename(forward, &backward);
    } else {
        engine.define_label(name);
    }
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
        if let Err(error) = self.try_statements(line) {
            self.engine.report(error.value, error.span);
        }
    }

    /// Parses and assembles each statement in turn, because one may define a macro or change the
    /// segment for the next. An error ends the line.
    fn try_statements(&mut self, line: &Line) -> StatementResult {
        let mut rest = line.text;
        if let Some(after) = skip_blanks(rest).strip_prefix(';')
            && next_statement(after).is_some()
        {
            let problem = Code::Ambiguous.says(
                "this line starts with `;`, which separates statements in MIPS",
                "start a comment with `#`, or delete the `;`",
            );
            return reject(problem.replacing(";", "#"), line.span(before(rest, after)));
        }
        while let Some(start) = next_statement(rest) {
            // In `.word 5 ; 10`, the 10 is likelier to be a comment than another word.
            if before(rest, start).contains(';') {
                self.open_list = None;
                if start.trim_end() == "done" {
                    let hint = "start a comment with `#`, or put `done` on its own line";
                    let problem =
                        Code::Ambiguous.says("this may be a statement or a comment", hint);
                    return reject(problem, line.span(start));
                }
            }
            let mut parser = LineParser {
                line,
                conventions: self.conventions,
                macros: &self.macros,
                dollar_labels: &self.dollar_labels,
                open_list: &mut self.open_list,
            };
            let mut operands = OperandList::new();
            let (after, statement) = parser.parse(start, &mut operands)?;
            self.assemble(&statement, line)?;
            if !matches!(statement, MipsStatement::Label(_)) {
                end_of_statement(start, after, line)?;
            }
            rest = after;
        }
        Ok(())
    }

    /// Defines a label. In data, or in code that is not aligned, the label is held until the next
    /// item is aligned. In `.byte 1` and then `x: .word 2`, `x` comes after the padding.
    pub(super) fn label(&mut self, name: Name) {
        if name.value.starts_with('$') && !is_label(name.value) {
            self.dollar_labels.push(name.value.to_owned());
        }
        if self.sections.is_code()
            && self.engine.here().offset.is_multiple_of(4)
            && self.held_labels.is_empty()
        {
            define_label(&mut self.engine, name);
        } else {
            self.held_labels.push((name.value.to_owned(), name.span));
        }
    }

    /// Moves the location counter up to a multiple of `alignment`, and defines the held labels
    /// there.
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
            define_label(&mut self.engine, Name { value: &name, span });
        }
    }

    pub(super) fn begin_instruction(&mut self, word: Span) -> StatementResult {
        if !self.sections.is_code() && !self.conventions.allows_code_in_data {
            // Going on in the text segment avoids the same error on every line that follows.
            self.enter(SectionKind::Text, None, self.line_span);
            let message = "this instruction is in a data segment";
            return reject(Code::Misplaced.says(message, "put `.text` before it"), word);
        }
        self.align(4, self.line_span);
        if self.first_instruction.is_none() && self.sections.is_code() && !self.sections.is_kernel()
        {
            self.first_instruction = Value::from(self.engine.here()).location();
        }
        Ok(())
    }

    fn end_of_file(&mut self) {
        if !self.engine.is_halted()
            && let Some(span) = self.macros.unfinished()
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
                self.engine.common(Name { value: &name, span }, size);
            }
        }
        self.engine.import_undefined(is_local_label);
        self.engine
            .export_plain_labels(|name| self.local_names.contains(name));
        self.engine.close_section();
        self.engine.enter_last_at(self.first_instruction);
    }
}
