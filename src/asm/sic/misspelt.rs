//! Lines with no operation in them: a label alone, or a misspelling.

use super::front::Front;
use super::operation::{self, Need};
use crate::source::{Code, Line, nearest};

const MACRO_WORDS: [&str; 6] = ["IF", "ELSE", "ENDIF", "WHILE", "ENDW", "MEND"];

impl Front<'_> {
    pub(super) fn lone_label(&mut self, label: &str, is_indented: bool, line: &Line) {
        let bare_operations = operation::all()
            .filter(|(_, operation)| operation.need() != Need::Operand)
            .map(|(name, _)| name);
        if is_indented && let Some(near) = nearest(label, bare_operations) {
            let hint = format!("did you mean `{near}`? A label belongs in column 1");
            let problem = Code::DoubtfulLabel.says(format!("`{label}` is taken as a label"), hint);
            self.engine.report(problem, line.span(label));
        }
        self.beyond_book("a label on a line of its own", line.span(label));
        self.label(Some(label), line);
    }

    /// Blames whichever of the first two words was more likely meant as the operation.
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
        let problem =
            Code::UnknownOperation.says(format!("`{word}` is not an operation"), hint(word));
        self.engine.report(problem, line.span(word));
        if !blames_first || !is_indented {
            self.engine.give_up_on(first, line.span(first));
        }
    }
}

fn near_operation(word: &str) -> Option<&'static str> {
    nearest(
        word.trim_start_matches('+'),
        operation::all().map(|(name, _)| name),
    )
}

fn hint(word: &str) -> String {
    if MACRO_WORDS.contains(&&*word.to_uppercase()) {
        return "it belongs between MACRO and MEND".into();
    }
    match near_operation(word) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "a statement is [label] operation [operand], and a comment starts with `.`".into(),
    }
}
