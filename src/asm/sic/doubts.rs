//! Lines that can be read in two ways, where only other lines can tell which is meant.
//!
//! Each is assembled in its usual reading. It is an error if the other reading turns out to be
//! possible too, so the code never depends on a guess.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::front::{SicAssembler, Stage};
use super::line::{Fields, LineKind, StatementFields, empty_label, is_done};
use super::macros::{arguments, doubtful_comment};
use super::operation::{Directive, Need, Operation};
use crate::asm::syntax::{before, skip_blanks};
use crate::source::{Code, Line, Span};

const TAB_WIDTH: usize = 8;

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
    last_gap: String,
    /// After a `/*` that has not been closed: the first statement since then, if there is one.
    pub block_comment: Option<Option<Span>>,
    /// The number on the line of START.
    start_number: Option<usize>,
    /// Whether the column of numbers holds locations. The first instruction or constant tells.
    has_locations: Option<bool>,
}

impl SicAssembler<'_> {
    #[inline]
    pub(super) fn note_label_mark(&mut self, line: &Line, fields: &Fields) {
        let Some((mark, rest)) = empty_label(fields.text) else {
            return;
        };
        let doubts = &mut self.doubts;
        if matches!(fields.kind, LineKind::Statement(_)) {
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

    /// `/*` starts a comment that ends with its line. In other languages, that comment ends at
    /// `*/`. No code may depend on the difference.
    pub(super) fn check_block_comment(&mut self, line: &Line, fields: &Fields) {
        let hint = "a comment ends with its line; start each line of a comment with `.`";
        let problem = || Code::Ambiguous.says("this may be code, or a part of a comment", hint);
        let mut rest = skip_blanks(fields.text);
        if let Some(inside) = &mut self.doubts.block_comment
            && !is_done(rest)
            && !rest.starts_with(['*', '#'])
        {
            inside.get_or_insert(line.span(rest));
        }
        if let Some((code, comment)) = rest.split_once("/*")
            && !code.contains(['.', ';'])
            && code.matches('\'').count() % 2 == 0
        {
            (self.doubts.block_comment, rest) = (Some(None), comment);
        }
        if let Some((_, after)) = rest.split_once("*/")
            && let Some(inside) = self.doubts.block_comment.take()
            && let Some(span) = inside.or((!is_done(after)).then(|| line.span(after.trim())))
        {
            self.engine.report(problem(), span);
        }
    }

    /// The name of a block and the arguments of a macro may be left out. So the first word of a
    /// comment can be taken for one.
    #[inline]
    pub(super) fn check_optional_operand(&mut self, line: &Line, statement: &StatementFields) {
        if is_done(statement.operand) {
            return;
        }
        let gap = &before(line.text, statement.operand)[before(line.text, statement.word).len()..];
        let is_optional = match statement.operation {
            Operation::Directive(Directive::Use) => true,
            Operation::Call => {
                let parameters = self.doubts.macros[&statement.word.to_uppercase()];
                // The macro processor reports its own doubts.
                parameters > 0 && doubtful_comment(statement.operand, parameters).is_none()
            }
            operation => {
                if operation.need() == Need::Operand {
                    gap.clone_into(&mut self.doubts.last_gap);
                }
                false
            }
        };
        if !is_optional {
            return;
        }
        let comment = arguments(statement.operand).1;
        let usual = width(&self.doubts.last_gap).max(statement.word.len() + 1);
        let is_in_comment_column = width(gap) >= usual + TAB_WIDTH;
        let is_about_default_block =
            statement.operation != Operation::Call && comment.to_uppercase().contains("DEFAULT");
        if !is_done(comment) && (is_in_comment_column || is_about_default_block) {
            let problem = Code::Ambiguous.says(
                "this may be a comment, or an operand and then a comment",
                "start the comment with `.`",
            );
            self.engine.report(problem, line.span(statement.operand));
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

/// How many columns a text takes.
fn width(text: &str) -> usize {
    let mut width = 0;
    for c in text.chars() {
        width += if c == '\t' {
            TAB_WIDTH - width % TAB_WIDTH
        } else {
            1
        };
    }
    width
}
