//! A class's grades for a terminal, a spreadsheet, a program and a browser.

mod autograder;
mod note;
mod page;
mod table;

use serde::Serialize;

use super::class::SkippedFile;
use super::rubric::Rubric;
use super::submission::Grade;
use super::task::TaskGrade;
use crate::diff::Cause;
use crate::source::count;

/// A line about skipped files names this many. JSON names all.
const MOST_FILES_NAMED: usize = 5;

#[derive(Serialize)]
pub struct Class<'a> {
    title: &'a str,
    #[serde(rename = "submissions")]
    pub grades: Vec<Grade>,
    /// The files that belong to no student.
    skipped: Vec<SkippedFile>,
    /// What the instructor should know about how the students were found.
    remarks: Vec<String>,
    #[serde(skip)]
    rubric: &'a Rubric,
}

impl<'a> Class<'a> {
    pub fn new(
        rubric: &'a Rubric,
        grades: Vec<Grade>,
        skipped: Vec<SkippedFile>,
        remarks: Vec<String>,
    ) -> Self {
        Class {
            title: &rubric.title,
            grades,
            skipped,
            remarks,
            rubric,
        }
    }

    fn summary(&self) -> String {
        let right = self
            .grades
            .iter()
            .filter(|grade| grade.score == 100.0)
            .count();
        let sum: f64 = self.grades.iter().map(|grade| grade.score).sum();
        let mean = sum / self.grades.len().max(1) as f64;
        format!(
            "{}, {right} right, mean {mean:.1}",
            count(self.grades.len(), "submission")
        )
    }

    /// Lines about the skipped files that belong to no student.
    pub fn skipped_lines(&self) -> Vec<String> {
        let lines = by_reason(&self.skipped).into_iter();
        lines.map(|files| format!("skipped {files}")).collect()
    }

    /// A line for each choice between files, and for each reason to skip some.
    pub fn choices_and_skipped_files(&self) -> Vec<String> {
        let mut lines = self.skipped_lines();
        for grade in &self.grades {
            let skipped = by_reason(&grade.skipped)
                .into_iter()
                .map(|files| format!("skipped {files}"));
            let own = grade.tasks.iter().filter_map(choice).chain(skipped);
            lines.extend(own.map(|line| format!("{}: {line}", grade.submission)));
        }
        lines
    }
}

/// One text for each reason, such as `a.pdf, b.pdf (the file is not a text file)`.
fn by_reason(skipped: &[SkippedFile]) -> Vec<String> {
    let mut sorted = Vec::from_iter(skipped);
    sorted.sort_by_key(|file| &file.reason);
    let describe = |group: &[&SkippedFile]| {
        let names = Vec::from_iter(group.iter().map(|skipped| &*skipped.file));
        format!("{} ({})", some_of(&names, ", "), group[0].reason)
    };
    sorted
        .chunk_by(|a, b| a.reason == b.reason)
        .map(describe)
        .collect()
}

fn some_of(names: &[&str], separator: &str) -> String {
    match names.split_at_checked(MOST_FILES_NAMED) {
        Some((named, rest)) if !rest.is_empty() => {
            format!("{} and {} more", named.join(separator), rest.len())
        }
        _ => names.join(separator),
    }
}

/// The causes in one line, or the reason where there was nothing to judge.
fn faults(grade: &Grade) -> String {
    let mut names: Vec<String> = grade.tasks.iter().filter_map(choice).collect();
    for finding in grade.tasks.iter().flat_map(|task| &task.findings) {
        let name = match finding.cause {
            Cause::Unreadable => &finding.message,
            cause => cause.name(),
        };
        if names.iter().all(|known| known != name) {
            names.push(name.to_owned());
        }
    }
    names.join("; ")
}

/// The better file may be the handout's, so the choice is never silent.
fn choice(task: &TaskGrade) -> Option<String> {
    let (file, others) = (
        task.file.as_ref()?,
        Vec::from_iter(task.passed_over.iter().map(String::as_str)),
    );
    (!others.is_empty()).then(|| format!("{file} counts, not {}", some_of(&others, " or ")))
}
