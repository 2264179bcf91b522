//! What the macro processors of both machines share: stored bodies, and limits on expanding them.

use crate::source::{Code, Line, Problem, Span};

const MAX_DEPTH: usize = 100;
const MAX_LINES: usize = 1_000_000;
const MAX_BYTES: usize = 32 << 20;

/// A line of a macro's body.
#[derive(Clone, Debug)]
pub struct StoredLine {
    pub text: String,
    pub span: Span,
}

impl StoredLine {
    pub fn new(text: &str, line: &Line) -> Self {
        StoredLine {
            text: text.to_owned(),
            span: line.whole,
        }
    }
}

/// Counts what macros, repeat counts and included files add to a source, so that an endless
/// expansion is stopped quickly.
#[derive(Debug, Default)]
pub struct Budget {
    depth: usize,
    lines: usize,
    bytes: usize,
}

impl Budget {
    /// Enters a macro call or an included file.
    pub fn descend(&mut self) -> Result<(), Problem> {
        self.depth += 1;
        within(
            self.depth,
            MAX_DEPTH,
            "levels deep",
            "a macro that calls itself, or a file that includes itself, needs a way to stop",
        )
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Counts one more line.
    pub fn spend(&mut self, text: &str) -> Result<(), Problem> {
        self.spend_many(1, text.len())
    }

    pub fn spend_many(&mut self, lines: usize, bytes: usize) -> Result<(), Problem> {
        self.lines = self.lines.saturating_add(lines);
        self.bytes = self.bytes.saturating_add(bytes);
        let hint =
            "check each repeat count, and check that each loop and each recursive macro ends";
        within(self.lines, MAX_LINES, "lines long", hint)?;
        within(self.bytes, MAX_BYTES, "bytes long", hint)
    }
}

fn within(used: usize, limit: usize, unit: &str, hint: &str) -> Result<(), Problem> {
    if used <= limit {
        Ok(())
    } else {
        Err(Code::Limit.says(format!("the expansion is more than {limit} {unit}"), hint))
    }
}
