//! A program may be in several files. A score is certain only if it is known which belong together.

use std::collections::BTreeSet;

use super::doubts::stem;
use super::{Choice, POOR_SCORE};
use crate::asm::is_statement;
use crate::grade::class::folded;
use crate::grade::handin::HandedFile;
use crate::grade::review::Review;
use crate::grade::rubric::Task;
use crate::grade::task::TaskGrade;

impl Choice<'_> {
    pub(super) fn unless_in_parts(&self, task: &Task, answer: TaskGrade) -> TaskGrade {
        if !task.takes_a_source() {
            return answer;
        }
        match self
            .why_two_versions(&answer)
            .or(self.why_in_parts(&answer))
        {
            // What one part does alone says nothing about the student's program.
            Some(reason) => TaskGrade {
                findings: Vec::new(),
                ..answer.needing(Review::CannotRun(reason))
            },
            None => answer,
        }
    }

    /// A site or a browser renames a second `lib.s`, so `.include "lib.s"` may mean either. If the
    /// answer is wrong, so may a file such as `lib_fixed.s`.
    fn why_two_versions(&self, answer: &TaskGrade) -> Option<String> {
        let mut others = self.loose_files();
        others.retain(|it| !it.text().contains(".include"));
        for used in self.hand_in.files.iter().filter(|it| self.is_included(it)) {
            let has_name = |name: &String| used.upload.names().any(|it| it == name);
            let start = folded(stem(used.upload.file_name()));
            for other in others.iter().filter(|it| it.text() != used.text()) {
                let is_similar = answer.score != Some(100.0)
                    && !other.text().is_empty()
                    && folded(other.upload.file_name()).starts_with(&start);
                if is_similar || other.upload.names().any(has_name) {
                    let (used, other) = (&used.upload.name, &other.upload.name);
                    return Some(format!("the source includes {used}, but may mean {other}"));
                }
            }
        }
        None
    }

    /// Files are never linked with each other. So a poor score is in doubt if a file that has it
    /// uses a label that only another file defines.
    fn why_in_parts(&self, answer: &TaskGrade) -> Option<String> {
        let files = self.loose_files();
        let is_poor = answer.score <= Some(POOR_SCORE);
        for user in files
            .iter()
            .filter(|it| is_poor && answer.names_file(&it.upload.name))
        {
            let mut missing = names_in(user.text());
            for label in labels_in(user.text()) {
                missing.remove(label);
            }
            for other in &files {
                if let Some(label) = labels_in(other.text())
                    .iter()
                    .find(|it| missing.contains(*it))
                {
                    let (user, other) = (&user.upload.name, &other.upload.name);
                    return Some(format!(
                        "{user} uses `{label}`, which {other} defines, so they may be one program"
                    ));
                }
            }
        }
        None
    }

    /// The student's own files that no other includes.
    fn loose_files(&self) -> Vec<&HandedFile> {
        let mut files = Vec::from_iter(&self.hand_in.files);
        files.retain(|it| !it.upload.is_set_aside && !self.is_included(it) && !self.is_handout(it));
        files
    }
}

/// A file of nothing but macros or constants is only a part of a program.
pub(super) fn may_be_whole(file: &HandedFile) -> bool {
    let mut is_in_macro = false;
    for line in file.text().lines() {
        let first = line.split_whitespace().next().unwrap_or_default();
        is_in_macro |= first == ".macro";
        if !is_in_macro && !first.starts_with('.') && is_statement(line) {
            return true;
        }
        is_in_macro &= first != ".end_macro";
    }
    false
}

/// The words of a source's lines, without most comments.
fn names_in(text: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for line in text
        .lines()
        .filter(|line| !line.trim_start().starts_with(". "))
    {
        let code = line.split(['#', '"']).next().unwrap_or_default();
        names.extend(code.split(|c: char| !c.is_alphanumeric() && c != '_'));
    }
    names
}

/// A label has a colon, or stands before an operation in a line that is not indented.
fn labels_in(text: &str) -> Vec<&str> {
    let mut labels = Vec::new();
    for line in text.lines() {
        let Some(first) = line.split_whitespace().next() else {
            continue;
        };
        if let Some((label, _)) = first.split_once(':') {
            labels.push(label);
        } else if line.strip_prefix(first).is_some_and(is_statement) {
            labels.push(first);
        }
    }
    labels.retain(|label| !label.is_empty());
    labels
}
