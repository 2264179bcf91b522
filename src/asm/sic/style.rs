//! Warnings about statements that assemble here, and might not elsewhere.

use super::constant::CURLY_QUOTES;
use super::front::SicAssembler;
use super::line::StatementFields;
use super::misspelt::foreign;
use super::operation::{Directive, Need, Operation};
use crate::object::sic::NAME_WIDTH;
use crate::source::{Code, Line, Span};

impl SicAssembler<'_> {
    pub(super) fn check_style(&mut self, statement: &StatementFields, line: &Line) {
        if !statement.operand.is_ascii() && has_curly_quotes(statement) {
            let problem = Code::Pasted.says(
                "these curly quotes are read as `'`",
                "retype them, as other assemblers will not accept them",
            );
            self.engine.report(problem, line.span(statement.operand));
        }
        // In ` CALL FIX` and `J FIX`, the first word is read as a label and FIX as the operation.
        // That is probably not what the author meant.
        if let Some(label) = statement.label
            && statement.operation.need() == Need::Nothing
            && (foreign(label).is_some()
                || Operation::named(label).is_some_and(|it| it.need() == Need::Operand))
        {
            self.watch_label(label, line);
        }
        if self.is_strict {
            self.check_against_book(statement, line);
        }
    }

    fn check_against_book(&mut self, statement: &StatementFields, line: &Line) {
        use Directive::{Common, Extnext, Flot, Resf, Weak};
        let word = statement.word;
        if let Operation::Directive(Common | Extnext | Flot | Resf | Weak) = statement.operation {
            self.beyond_book(&format!("the directive {word}"), line.span(word));
        }
        if word.contains(char::is_lowercase) {
            self.beyond_book("an operation in lower case", line.span(word));
        }
        // The macro processor lengthens the labels that start with `$`.
        if let Some(label) = statement.label
            && label.len() > NAME_WIDTH
            && !label.starts_with('$')
        {
            self.beyond_book("a symbol of more than 6 characters", line.span(label));
        }
        if let Some(operand) = first_word(statement)
            && has_other_radix(operand)
        {
            self.beyond_book("this way of writing a number", line.span(operand));
        }
    }

    /// Under `--strict`, reports an extension that the book's assembler would not accept.
    pub(super) fn beyond_book(&mut self, what: &str, span: Span) {
        if self.is_strict {
            let problem = Code::BeyondBook.says(
                format!("{what} is not in the book's language"),
                "avoid it, or leave out `--strict`",
            );
            self.engine.report(problem, span);
        }
    }
}

/// The first word of the operand, or `None` if the operation takes no operand.
fn first_word<'a>(statement: &StatementFields<'a>) -> Option<&'a str> {
    if statement.operation.need() == Need::Nothing {
        return None;
    }
    statement.operand.split_whitespace().next()
}

fn has_curly_quotes(statement: &StatementFields) -> bool {
    let before_any_comment =
        first_word(statement).and_then(|word| word.split(['.', ';', '\'']).next());
    before_any_comment.is_some_and(|text| text.contains(CURLY_QUOTES))
}

fn has_other_radix(operand: &str) -> bool {
    let is_marked = |word: &str| {
        word.starts_with(char::is_numeric) && word.contains(['x', 'X', 'h', 'H', 'o', 'O'])
    };
    let mut words = operand.split(|c: char| !c.is_alphanumeric());
    !operand.contains('\'') && words.any(is_marked)
}
