//! SicTools' labels on lines of their own. Such a label may be any word, and it belongs to the next
//! statement, which may be an EQU.

use super::front::SicAssembler;
use super::line::{Fields, LineKind, is_done, split};
use super::operation::{Directive, Operation};
use crate::asm::syntax::Name;
use crate::source::Line;

impl SicAssembler<'_> {
    /// Keeps a label that stands alone, or gives such a label to this line. Returns whether the
    /// line has been dealt with.
    pub(super) fn take_label_above(&mut self, line: &Line, fields: &Fields) -> bool {
        let label = match fields.kind {
            LineKind::LoneLabel {
                label,
                is_indented: false,
                ..
            } => label,
            LineKind::Statement(statement) if statement.label.is_none() => {
                let word = statement.word;
                if !line.text.starts_with(word)
                    || !is_done(statement.operand)
                    || is_meant_as_operation(word)
                {
                    return self.give_label_above(statement.operation, line, fields);
                }
                self.watch_label(word, false, line);
                word
            }
            _ => {
                self.define_label_above();
                return false;
            }
        };
        self.define_label_above();
        self.beyond_book("a label on a line of its own", line.span(label));
        self.label_above = Some((label.to_owned(), line.span(label)));
        true
    }

    fn give_label_above(&mut self, operation: Operation, line: &Line, fields: &Fields) -> bool {
        use Directive::{Csect, Equ, Start};
        let needs_label = matches!(operation, Operation::Directive(Csect | Equ | Start));
        if needs_label && let Some((label, _)) = self.label_above.take() {
            let text = format!("{label}: {}", fields.text);
            if let LineKind::Statement(statement) = split(&text, |_| false).kind {
                self.statement(&statement, &Line::rewritten(&text, line.whole));
            }
            return true;
        }
        self.define_label_above();
        false
    }

    pub(super) fn define_label_above(&mut self) {
        if let Some((label, span)) = self.label_above.take() {
            self.label(Some(Name {
                value: &label,
                span,
            }));
        }
    }
}

/// SicTools would take these as labels too, and silently lose the statement.
fn is_meant_as_operation(word: &str) -> bool {
    matches!(word, "RSUB" | "LTORG" | "NOBASE")
}
