//! Lines with no operation in them: a label alone, or a misspelling.

use super::front::SicAssembler;
use super::line::{StatementFields, is_done};
use super::macros::KEYWORDS;
use super::operation::{self, Directive, Need, Operation};
use crate::asm::syntax::Name;
use crate::source::{Code, Line, Span, nearest};

/// Operations of other machines, each with the SIC operation to use instead.
const FOREIGN: [(&str, &str); 11] = [
    ("CALL", "JSUB"),
    ("HALT", "J *"),
    ("HLT", "J *"),
    ("JMP", "J"),
    ("JUMP", "J"),
    ("LOAD", "LDA"),
    ("MOV", "RMO"),
    ("RET", "RSUB"),
    ("RETURN", "RSUB"),
    ("STOP", "J *"),
    ("STORE", "STA"),
];

/// A label that may be meant as an operation. It is an error if nothing uses it, because a
/// statement would be lost.
pub struct DoubtfulLabel {
    pub name: String,
    span: Span,
    is_in_column_1: bool,
    /// It stands before a USE with no operand, and may be meant as the name of a block.
    is_before_use: bool,
    /// It can be an operation only if this word, its operand, is a symbol.
    pub operand: Option<String>,
}

impl SicAssembler<'_> {
    pub(super) fn watch_label(&mut self, label: &str, is_in_column_1: bool, line: &Line) {
        self.section.doubtful_labels.push(DoubtfulLabel {
            name: label.to_owned(),
            span: line.span(label),
            is_in_column_1,
            is_before_use: false,
            operand: None,
        });
    }

    /// `JSUB ADD TWO NUMBERS` and `PRINT FLOAT` are read as a label and an instruction.
    pub(super) fn watch_operation_as_label(&mut self, statement: &StatementFields, line: &Line) {
        let Some(label) = statement.label else { return };
        let is_macro = !self.doubts.macros.is_empty()
            && self.doubts.macros.contains_key(&label.to_uppercase());
        let is_before_use = statement.operation == Operation::Directive(Directive::Use)
            && is_done(statement.operand);
        if is_macro
            || is_before_use
            || Operation::named(label).is_some_and(|it| it.need() == Need::Operand)
        {
            self.section.doubtful_labels.push(DoubtfulLabel {
                name: label.to_owned(),
                span: line.span(label),
                is_in_column_1: false,
                is_before_use,
                operand: (!is_before_use).then(|| statement.word.to_owned()),
            });
        }
    }

    pub(super) fn report_unused_labels(&mut self) {
        let mut bare_operations = Vec::new();
        for (name, operation) in operation::all() {
            if operation.need() != Need::Operand {
                bare_operations.push(name);
            }
        }
        for label in std::mem::take(&mut self.unused_labels) {
            let name = &label.name;
            let is_macro = self.doubts.macros.contains_key(&name.to_uppercase());
            let is_typo_of_rsub = nearest(name, ["RSUB"]).is_some() && name.len() >= 4;
            if label.is_in_column_1 && !self.doubts.is_unindented && !is_macro && !is_typo_of_rsub {
                continue;
            }
            let message = format!("`{name}` is no operation, and no label in use");
            let problem = match foreign(name).or(nearest(name, bare_operations.iter().copied())) {
                _ if label.is_before_use => Code::Ambiguous.says(
                    format!("`{name}` may be a label, or the name of a program block"),
                    format!("write `USE {name}` for the block, or delete the label"),
                ),
                _ if Operation::named(name).is_some() || label.operand.is_some() => Code::Ambiguous
                    .says(
                        format!("`{name}` may be a label, or an operation with a comment"),
                        "indent an operation, start a comment with `.`, or choose another label",
                    ),
                _ if is_macro => {
                    Code::Ambiguous.says(message, "a macro must be defined above its first call")
                }
                Some(operation) => {
                    let hint = format!("did you mean `{operation}`? If it is a label, add `:`");
                    Code::Ambiguous
                        .says(message, hint)
                        .replacing(name, operation)
                }
                None => Code::Ambiguous.says(message, "if it is a label, add `:`"),
            };
            self.engine.report(problem, label.span);
        }
    }

    /// Reports a line with no known operation. The error points to whichever of the first two words
    /// was more likely meant as the operation.
    pub(super) fn unknown(&mut self, first: &str, second: &str, is_indented: bool, line: &Line) {
        let blames_first = match (near_operation(first), near_operation(second)) {
            _ if second.is_empty() => true,
            (Some(_), None) => true,
            (None, Some(_)) => false,
            (Some(_), Some(_)) | (None, None) => is_indented,
        };
        let word = match if blames_first { first } else { second } {
            "" => line.text.trim(),
            word => word,
        };
        let says =
            |hint| Code::UnknownOperation.says(format!("`{word}` is not an operation"), hint);
        let problem = if self.is_later_macro(word, line) {
            says("a macro must be defined above its first call")
        } else if KEYWORDS.contains(&&*word.to_uppercase()) {
            says("it belongs between MACRO and MEND")
        } else {
            says("a statement is [label] operation [operand], and a comment starts with `.`")
                .suggesting(word, near_operation(word))
        };
        self.engine.report(problem, line.span(word));
        if !blames_first || !is_indented {
            self.engine.give_up_on(Name::on(line, first));
        }
    }

    fn is_later_macro(&self, word: &str, line: &Line) -> bool {
        let defines = |line: &str| {
            let mut words = line.split_whitespace();
            let (label, operation) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
            label.eq_ignore_ascii_case(word) && operation.eq_ignore_ascii_case("MACRO")
        };
        self.engine.has_room_to_show()
            && self.engine.file_of(line.whole).text().lines().any(defines)
    }
}

pub fn foreign(word: &str) -> Option<&'static str> {
    let row = FOREIGN
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(word));
    row.map(|&(_, own)| own)
}

fn near_operation(word: &str) -> Option<&'static str> {
    let word = word.trim_start_matches('+');
    foreign(word).or_else(|| nearest(word, operation::all().map(|(name, _)| name)))
}
