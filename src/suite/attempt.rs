//! What happened when a student's tool was run once.

use serde::Serialize;

use crate::asm::is_object;
use crate::object::ObjectFile;
use crate::source::{Source, printable};

const LINES_SHOWN: usize = 8;
const WIDEST_LINE: usize = 160;

#[derive(Clone, Debug, Default)]
pub struct Attempt {
    /// The command as it was run, without any sandbox.
    pub command: String,
    pub end: RunEnd,
    /// What is judged: a file's text, or the standard output.
    pub product: String,
    /// The end of its standard output, and the end of its standard error.
    pub output: String,
    pub errors: String,
    /// The other files that it has written. They are read for a faulty input, and for the basics.
    pub other_files: String,
    /// A script of the command whose lines end as on Windows.
    pub windows_script: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, thiserror::Error)]
pub enum RunEnd {
    #[default]
    #[error("ends with exit status 0")]
    Succeeded,
    #[error("ends with exit status {0}")]
    Failed(i32),
    #[error("is killed by {0}")]
    Killed(String),
    #[error("does not end within the time limit")]
    TimedOut,
    #[error("writes more than its limit allows")]
    WroteTooMuch,
    #[error("is not run: {0}")]
    NotStarted(String),
}

/// A run as a report shows it.
#[derive(Clone, Debug, Serialize)]
pub struct ShownRun {
    pub command: String,
    pub end: String,
    /// The last lines that it printed.
    pub printed: Vec<String>,
}

impl Attempt {
    pub fn printed(&self) -> String {
        self.output.clone() + &self.errors
    }

    /// The last line that it printed, which usually says why it stopped.
    pub(super) fn last_words(&self) -> Option<String> {
        // Java ends its report with the calls that led to the exception, and they are indented.
        let is_main = |line: &&str| line.starts_with(|c: char| !c.is_whitespace());
        // Node ends with its own version, below the error.
        let names_error = |line: &&str| is_main(line) && line.to_lowercase().contains("error");
        let errors = || self.errors.lines();
        let error = errors().rfind(names_error).or(errors().rfind(is_main));
        let last = self.output.lines().rfind(|line| !line.trim().is_empty());
        error
            .or(last.filter(|line| !has_records(line)))
            .map(clipped)
    }

    /// One line about a failed build. A compiler's first error is the one that matters.
    pub fn summary(&self) -> String {
        let printed = self.errors.clone() + &self.output;
        let error = printed
            .lines()
            .find(|line| line.contains("error"))
            .map(clipped);
        let reason = self.about_line_ends().or(error).or(self.last_words());
        reason.unwrap_or(format!("it {}", self.end))
    }

    /// The advice, if a script's line ends may be the cause of a failure.
    pub fn about_line_ends(&self) -> Option<String> {
        let script = self.windows_script.as_ref()?;
        Some(format!(
            "the script {script} has Windows line ends (CRLF); save it with LF"
        ))
    }

    pub fn shown(&self) -> ShownRun {
        let printed = self.printed();
        let lines = Vec::from_iter(printed.lines().filter(|line| !line.trim().is_empty()));
        let last = &lines[lines.len().saturating_sub(LINES_SHOWN)..];
        ShownRun {
            command: self.command.clone(),
            end: self.end.to_string(),
            printed: last.iter().map(|line| clipped(line)).collect(),
        }
    }
}

impl ShownRun {
    pub fn text(&self) -> String {
        let mut text = format!("The command `{}` {}.", self.command, self.end);
        text = printable(&text).to_string();
        if !self.printed.is_empty() {
            text += " The last lines that it printed:";
        }
        for line in &self.printed {
            text += &format!("\n  | {}", printable(line));
        }
        text + "\n"
    }
}

fn clipped(line: &str) -> String {
    String::from_iter(line.trim_end().replace('\t', " ").chars().take(WIDEST_LINE))
}

pub fn has_records(text: &str) -> bool {
    let source = Source::unlimited("", text);
    is_object(&source) || ObjectFile::read(&source).has_text()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_is_summed_up_by_the_line_that_names_its_error() {
        let attempt = Attempt {
            errors: "TypeError: x is undefined\n    at main (asm.js:3)\n\nNode.js v20\n".into(),
            ..Attempt::default()
        };
        assert_eq!(attempt.last_words().unwrap(), "TypeError: x is undefined");
    }
}
