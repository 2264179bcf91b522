//! The errors and warnings of one pass, and whether the pass should stop.

use crate::source::{Diagnostics, Files, Problem, Span};

#[derive(Default)]
pub(super) struct Reporter {
    /// The files that spans point into.
    pub files: Files,
    pub diagnostics: Diagnostics,
    is_stopped: bool,
}

impl Reporter {
    #[cold]
    pub fn report(&mut self, problem: Problem, span: Span) {
        self.diagnostics.push(problem.at(self.files.place(span)));
    }

    /// Reports a problem, and points to a second place that helps to explain it.
    #[cold]
    pub fn report_with_note(&mut self, problem: Problem, span: Span, note: &str, other: Span) {
        let mut diagnostic = problem.at(self.files.place(span));
        // Pass 2 may know of a definition in an included file that it has not read yet.
        if self.files.holds(other) {
            diagnostic = diagnostic.note(self.files.place(other), note);
        }
        self.diagnostics.push(diagnostic);
    }

    /// Makes the assembler ignore the rest of the source.
    pub fn stop(&mut self) {
        self.is_stopped = true;
    }

    #[inline]
    pub fn is_halted(&self) -> bool {
        self.is_stopped || self.diagnostics.is_full()
    }
}
