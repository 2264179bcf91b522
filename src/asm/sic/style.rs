//! Warnings about statements that assemble here, and might not elsewhere.

use super::constant::CURLY_QUOTES;
use super::front::SicAssembler;
use super::line::{StatementFields, is_done};
use super::misspelt::foreign;
use super::operation::{Directive, Need, Operation};
use crate::asm::charset::WORD;
use crate::asm::lookalike;
use crate::asm::syntax::skip_blanks;
use crate::object::sic::NAME_WIDTH;
use crate::source::{Code, Line, Span};

impl SicAssembler<'_> {
    pub(super) fn check_style(&mut self, statement: &StatementFields, line: &Line) {
        if !statement.operand.is_ascii() {
            self.check_pasted(statement, line);
        }
        // In ` CALL FIX` and `J FIX`, the first word is read as a label and FIX as the operation.
        // That is probably not what the author meant.
        if let Some(label) = statement.label
            && statement.operation.need() == Need::Nothing
            && (foreign(label).is_some()
                || Operation::named(label).is_some_and(|named| named.need() == Need::Operand))
        {
            self.watch_label(label, false, line);
        } else {
            self.watch_operation_as_label(statement, line);
        }
        if self.is_strict {
            self.check_against_book(statement, line);
        }
    }

    #[cold]
    fn check_pasted(&mut self, statement: &StatementFields, line: &Line) {
        if has_curly_quotes(statement) {
            let hint = "retype them, as other assemblers will not accept them";
            let problem = Code::Pasted.says("these curly quotes are read as `'`", hint);
            self.engine.report(problem, line.span(statement.operand));
        }
        if let Some(comment) = self.operand_cut_short(statement) {
            let message = "this may be a part of the operand, or a comment";
            let problem = lookalike::explain(Code::Ambiguous.says(message, "retype it"), comment);
            self.engine.report(problem, line.span(comment));
        }
    }

    /// In `B – A` the dash is no minus sign, so a comment starts there. Returns that comment,
    /// unless it seems to be meant as one, as in `LDA B – the total`.
    fn operand_cut_short<'a>(&self, statement: &StatementFields<'a>) -> Option<&'a str> {
        let is_unusual = |c: char| !c.is_ascii() && !c.is_whitespace();
        let at = statement.operand.find(is_unusual)?;
        let (operand, comment) = statement.operand.split_at(at);
        let written = comment.chars().next()?;
        let is_whole_operand = statement.operation.need() != Need::Nothing
            && !operand.contains(['.', ';', '\'', '"'])
            && operand
                .split(['+', '-', '*', '/', ','])
                .all(|term| term.split_whitespace().count() <= 1);
        let after = skip_blanks(&comment[written.len_utf8()..]);
        let (term, rest) = WORD.split(after.trim_start_matches('('));
        let goes_on = lookalike::meant_by(written)? == ','
            || term.starts_with(char::is_numeric)
            || self.engine.is_defined(term)
            || is_done(rest) && !term.contains(char::is_lowercase);
        if is_whole_operand && goes_on {
            Some(comment)
        } else {
            None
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
    let word = first_word(statement).unwrap_or_default();
    let end = word.find(['.', ';', '\'']).unwrap_or(word.len());
    word[..end].contains(CURLY_QUOTES)
}

fn has_other_radix(operand: &str) -> bool {
    let is_marked = |word: &str| {
        let is_binary = word.starts_with("0b") || word.starts_with("0B");
        is_binary
            || word.starts_with(char::is_numeric) && word.contains(['x', 'X', 'h', 'H', 'o', 'O'])
    };
    let mut words = operand.split(|c: char| !c.is_alphanumeric());
    !operand.contains('\'') && words.any(is_marked)
}
