//! Lines that can be read in two ways, where only other lines can tell which is meant.
//!
//! Each is assembled in its usual reading. It is an error if the other reading turns out to be
//! possible too, so the code never depends on a guess.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::front::{SicAssembler, Stage};
use super::line::{Fields, LineKind, StatementFields, empty_label, is_done};
use super::operation::{Directive, Need, Operation};
use crate::asm::syntax::before;
use crate::source::{Code, Line, Span};

/// A comment need not start with a mark. So `LDA SIZE - ONE less` has the operand `SIZE`, or the
/// operand `SIZE - ONE`.
pub struct DoubtfulOperand {
    pub short: String,
    pub long: String,
    /// The term after the short operand, if that is a name.
    pub next_name: Option<String>,
    pub span: Span,
}

#[derive(Default)]
pub struct OpenDoubts {
    pub operands: Vec<DoubtfulOperand>,
    /// The marks, such as `-`, that have stood in the empty label field of a statement.
    label_marks: Vec<String>,
    /// The first statement after `*` or `--`, which start comments in other languages.
    starred_statement: Option<Span>,
    /// Another statement has no mark, or another one, in its empty label field.
    has_unstarred_statement: bool,
    /// Lines such as `- LDAA N`, with their mark and their next word. They are read as comments.
    marked_lines: Vec<(String, String, Span)>,
    /// An instruction has stood in column 1, so that column does not show that a word is a label.
    pub is_unindented: bool,
    /// For each macro, the number of its parameters.
    pub macros: HashMap<String, usize>,
    /// The words that macros have compared with a number, and the names that EQU defines.
    pub compared_words: BTreeMap<String, Span>,
    equates: Vec<String>,
    /// The latest instruction with an operand: from its operation up to that operand.
    pub last_gap: String,
    /// After a `/*` that has not been closed: the first statement since then, if there is one.
    pub block_comment: Option<Option<Span>>,
    /// The first line that has only a number, unless some statement has a line number too.
    lone_number: Option<Span>,
    has_line_numbers: bool,
    /// The number on the line of START.
    start_number: Option<usize>,
    /// Whether the column of numbers holds locations. The first instruction or constant tells.
    has_locations: Option<bool>,
}

impl SicAssembler<'_> {
    #[inline]
    pub(super) fn note_label_mark(&mut self, line: &Line, fields: &Fields) {
        let doubts = &mut self.doubts;
        let Some((mark, rest)) = empty_label(fields.text) else {
            if let LineKind::Statement(statement) = &fields.kind {
                doubts.has_unstarred_statement |= statement.label.is_none();
            }
            return;
        };
        if matches!(fields.kind, LineKind::Statement(_)) {
            if matches!(mark, "*" | "--") {
                doubts.starred_statement.get_or_insert(line.span(mark));
            } else {
                doubts.has_unstarred_statement = true;
            }
            if !doubts.label_marks.iter().any(|known| known == mark) {
                doubts.label_marks.push(mark.to_owned());
            }
        } else if rest.starts_with(|c: char| c.is_alphabetic() || c == '+')
            && let Some(word) = rest.split_whitespace().next()
        {
            let marked = (mark.to_owned(), word.to_owned(), line.span(word));
            doubts.marked_lines.push(marked);
        }
    }

    /// A mark cannot start comments in a source where it stands for an empty label. A misspelt
    /// statement would be lost.
    pub(super) fn settle_marked_lines(&mut self) {
        if let (Some(span), true) = (
            self.doubts.starred_statement,
            self.doubts.has_unstarred_statement,
        ) {
            let problem = Code::Ambiguous.says(
                "this may start a comment, or mark an empty label",
                "start a comment with `.`; if it is a mark, delete it",
            );
            self.engine.report(problem, span);
        }
        for (mark, word, span) in std::mem::take(&mut self.doubts.marked_lines) {
            if self.doubts.label_marks.contains(&mark) {
                let hint = format!(
                    "in this source, `{mark}` marks an empty label; start a comment with `.`"
                );
                let message = format!("`{word}` is not an operation");
                self.engine
                    .report(Code::UnknownOperation.says(message, hint), span);
            }
        }
    }

    #[inline]
    pub(super) fn note_equate(&mut self, statement: &StatementFields) {
        if statement.operation == Operation::Directive(Directive::Equ) && statement.operand != "*" {
            self.doubts
                .equates
                .extend(statement.label.map(str::to_owned));
        }
    }

    /// The macro processor compares the text `DEBUG` with 1, although `DEBUG EQU 1` may define it.
    pub(super) fn settle_compared_words(&mut self) {
        for name in std::mem::take(&mut self.doubts.equates) {
            if let Some(span) = self.doubts.compared_words.remove(&name) {
                let message =
                    format!("this compares the word `{name}` with a number, and not its value");
                let hint = "a macro cannot see what EQU defines; pass a number as the argument";
                self.engine
                    .report(Code::Ambiguous.says(message, hint), span);
            }
        }
    }

    /// Call this at the end of a section, when all of its symbols are known.
    pub(super) fn settle_operands(&mut self) {
        for operand in std::mem::take(&mut self.doubts.operands) {
            let DoubtfulOperand { short, long, .. } = &operand;
            let hint = "start a comment with `.`, and write an expression without blanks";
            let is_symbol = |name: &String| self.engine.is_defined(name);
            let problem = if operand.next_name.as_ref().is_none_or(is_symbol) {
                Code::Ambiguous.says(format!("the operand may be `{short}` or `{long}`"), hint)
            } else {
                let message = format!("the operand is `{short}`, and the rest is a comment");
                Code::DoubtfulComment.says(message, hint)
            };
            self.engine.report(problem, operand.span);
        }
    }

    pub(super) fn note_line_number(&mut self, line: &Line, fields: &Fields) {
        if fields.text.trim().is_empty()
            || is_done(fields.text) && line.text.starts_with(char::is_whitespace)
        {
            self.doubts.lone_number.get_or_insert(line.whole);
        } else {
            self.doubts.has_line_numbers = true;
        }
    }

    /// In a source with no line numbers, a number on a line of its own is meant as data.
    pub(super) fn settle_lone_number(&mut self) {
        if let (Some(span), false) = (self.doubts.lone_number, self.doubts.has_line_numbers) {
            let hint = "if it is data, put WORD or BYTE before it; otherwise delete it";
            let problem = Code::Ambiguous.says("this may be a line number, or data", hint);
            self.engine.report(problem, span);
        }
    }

    /// Exam sheets have a column of locations where the book has line numbers, and often leave
    /// lines out. Such a column must agree with the location counter.
    pub(super) fn check_number_column(&mut self, line: &Line, fields: &Fields) {
        let (Some(number), LineKind::Statement(statement)) = (fields.number, fields.kind) else {
            return;
        };
        // No indentation tells `10 RSUB CLEAR A FIRST` from an instruction with the label RSUB.
        if let Some(label) = statement.label
            && Operation::named(label).is_some_and(|it| it.need() != Need::Operand)
        {
            self.watch_label(label, false, line);
        }
        match statement.operation {
            Operation::Instruction(_) if self.stage == Stage::InSection => {}
            Operation::Directive(Directive::Start) => {
                self.doubts.start_number = Some(number);
                return;
            }
            Operation::Directive(
                Directive::Byte | Directive::Word | Directive::Resb | Directive::Resw,
            ) if self.stage == Stage::InSection => {}
            _ => return,
        }
        let digits = before(line.text, fields.text).trim();
        let counter = self.engine.here().offset;
        let agrees = u32::from_str_radix(digits, 16) == Ok(counter);
        let repeats_start = self.doubts.start_number == Some(number);
        let starts_as_locations = agrees && (digits.len() >= 4 || repeats_start);
        if *self.doubts.has_locations.get_or_insert(starts_as_locations) && !agrees {
            let message = format!(
                "this column gives the location {digits}, but the location counter is {counter:04X}"
            );
            let hint = "a location moves nothing; use ORG or RESB for lines that are left out, or \
                delete the column";
            self.engine
                .report(Code::Ambiguous.says(message, hint), line.span(digits));
            // All the later locations would be wrong too.
            self.doubts.has_locations = Some(false);
        }
    }
}
