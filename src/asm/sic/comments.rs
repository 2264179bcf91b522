//! Comments that may be code. Each is an error, because a statement or an operand could be lost.

use super::front::SicAssembler;
use super::line::{Fields, StatementFields, field, is_done};
use super::macros::{arguments, doubtful_comment};
use super::operation::{Directive, Need, Operation};
use crate::asm::syntax::{before, skip_blanks};
use crate::source::{Code, Line};

const TAB_WIDTH: usize = 8;

/// Whether a comment with no mark starts with an instruction, as after a lost line break.
pub fn holds_instruction(comment: &str) -> bool {
    // The instruction may come first, or after a label.
    starts_with_instruction(comment) || {
        let (label, rest) = field(comment);
        let is_apart = ends_field(&comment[label.len()..]) || label.contains(char::is_numeric);
        is_apart && starts_with_instruction(rest)
    }
}

fn starts_with_instruction(text: &str) -> bool {
    // `ADD ONE` is English too.
    const ENGLISH: [&str; 8] = ["ADD", "AND", "CLEAR", "COMP", "DIV", "MUL", "OR", "SUB"];
    let (word, rest) = field(text);
    let Some(operation @ Operation::Instruction(_)) =
        Operation::named(word.trim_start_matches('+'))
    else {
        return false;
    };
    let after_operand = rest.trim_start_matches(|c: char| !c.is_whitespace());
    match operation.need() {
        _ if word.contains(char::is_lowercase) => false,
        Need::Nothing => word == "RSUB" && ends_field(&text[word.len()..]),
        _ if is_done(rest) || !ends_field(after_operand) => false,
        _ => {
            !ENGLISH.contains(&word)
                || rest.starts_with(['#', '@', '='])
                || text[word.len()..].starts_with('\t')
        }
    }
}

/// In a sentence, a single blank and another word would follow.
pub fn ends_field(rest: &str) -> bool {
    is_done(rest) || rest.starts_with('\t') || rest.starts_with("  ")
}

impl SicAssembler<'_> {
    /// In `LOOP.1 ADD #1` and `LOOP; ADD #1`, a comment seems to start straight after a label.
    pub(super) fn check_comment_after_label(&mut self, label: &str, line: &Line) {
        let rest = &line.text[before(line.text, label).len() + label.len()..];
        let (glued, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let word = field(skip_blanks(after)).0.trim_start_matches('+');
        let is_operation = Operation::named(word).is_some()
            || self.doubts.macros.contains_key(&word.to_uppercase());
        if glued.starts_with(['.', ';']) && is_operation {
            let hint = "a label has no `.` or `;`; put a blank before a comment";
            let problem = Code::Ambiguous.says("this may be a statement or a comment", hint);
            self.engine.report(problem, line.span(rest));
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
        // In `USE back to the code`, the name of a block would be the first word of a sentence.
        let (first, rest) = statement.operand.split_once(' ').unwrap_or_default();
        let has_lower_case = |text: &str| text.contains(char::is_lowercase);
        let is_sentence =
            rest.starts_with(char::is_alphabetic) && has_lower_case(first) == has_lower_case(rest);
        let may_be_no_block = statement.operation != Operation::Call
            && (is_sentence || comment.to_uppercase().contains("DEFAULT"));
        if !is_done(comment) && (is_in_comment_column || may_be_no_block) {
            let problem = Code::Ambiguous.says(
                "this may be a comment, or an operand and then a comment",
                "start the comment with `.`",
            );
            self.engine.report(problem, line.span(statement.operand));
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
