//! A class's grades for a terminal, a spreadsheet, a program, a test runner and each student.

mod page;

use std::collections::BTreeMap;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;

use super::finding::Cause;
use super::rubric::Rubric;
use super::score::{Grade, TaskGrade};
use crate::source::{count, printable};
use crate::view::columns;

#[derive(Serialize)]
pub struct Class<'a> {
    title: &'a str,
    #[serde(rename = "submissions")]
    pub grades: Vec<Grade>,
    #[serde(skip)]
    rubric: &'a Rubric,
}

impl<'a> Class<'a> {
    pub fn new(rubric: &'a Rubric, grades: Vec<Grade>) -> Self {
        Class {
            title: &rubric.title,
            grades,
            rubric,
        }
    }

    /// The header and a row for each submission. Tasks have columns only if there are several.
    fn rows(&self) -> Vec<Vec<String>> {
        let shown = if self.rubric.tasks.len() > 1 {
            self.rubric.tasks.len()
        } else {
            0
        };
        let row = |first: String, second: String, tasks: Vec<String>, last: String| {
            [vec![first, second], tasks, vec![last]].concat()
        };
        let header = row(
            "submission".into(),
            "score".into(),
            self.rubric
                .tasks
                .iter()
                .take(shown)
                .map(|task| task.name.clone())
                .collect(),
            "faults".into(),
        );
        let rows = self.grades.iter().map(|grade| {
            row(
                grade.submission.clone(),
                grade.score.to_string(),
                grade
                    .tasks
                    .iter()
                    .take(shown)
                    .map(|task| task.score.to_string())
                    .collect(),
                faults(grade),
            )
        });
        std::iter::once(header).chain(rows).collect()
    }

    fn mean(&self) -> f64 {
        self.grades.iter().map(|grade| grade.score).sum::<f64>() / self.grades.len().max(1) as f64
    }

    fn summary(&self) -> String {
        let perfect = self
            .grades
            .iter()
            .filter(|grade| grade.score == 100.0)
            .count();
        format!(
            "{}, {perfect} right, mean {:.1}",
            count(self.grades.len(), "submission"),
            self.mean()
        )
    }

    /// The students with each fault, the commonest first.
    fn by_fault(&self) -> Vec<(Cause, Vec<usize>)> {
        let mut groups = BTreeMap::<Cause, Vec<usize>>::new();
        for (index, grade) in self.grades.iter().enumerate() {
            for finding in grade.tasks.iter().flat_map(|task| &task.findings) {
                let students = groups.entry(finding.cause).or_default();
                students.extend((students.last() != Some(&index)).then_some(index));
            }
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
        groups
    }

    pub fn text(&self) -> String {
        format!("{}\n{}\n", columns(&self.rows()), self.summary())
    }

    pub fn csv(&self) -> Result<Vec<u8>, csv::Error> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in self.rows() {
            // A spreadsheet takes a cell that starts with one of these as a formula.
            let as_text = |cell: &String| {
                let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
                format!("{}{}", if is_formula { "'" } else { "" }, printable(cell))
            };
            writer.write_record(row.iter().map(as_text))?;
        }
        Ok(writer.into_inner().map_err(|error| error.into_error())?)
    }

    pub fn junit(&self) -> Result<String, quick_junit::SerializeError> {
        let mut report = Report::new(self.title);
        for grade in &self.grades {
            let mut suite = TestSuite::new(&grade.submission);
            for (index, task) in grade.tasks.iter().enumerate() {
                let mut status = if task.score == 100.0 {
                    TestCaseStatus::success()
                } else {
                    TestCaseStatus::non_success(NonSuccessKind::Failure)
                };
                status
                    .set_message(format!("score {}", task.score))
                    .set_description(self.details(index, task));
                let mut case = TestCase::new(&task.task, status);
                case.set_classname(&grade.submission);
                suite.add_test_case(case);
            }
            report.add_test_suite(suite);
        }
        report.to_string()
    }

    fn details(&self, index: usize, task: &TaskGrade) -> String {
        let reference = self.rubric.tasks[index]
            .reference
            .as_ref()
            .map_or("", |reference| reference.source.file_name());
        task.findings
            .iter()
            .map(|finding| finding.text(task.file.as_deref().unwrap_or(&task.task), reference))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// A note that a student can act on.
    pub fn feedback(&self, grade: &Grade) -> String {
        let mut note = format!(
            "Feedback on {}\nfor {}: {} of 100\n",
            printable(self.title),
            printable(&grade.submission),
            grade.score
        );
        for (index, task) in grade.tasks.iter().enumerate() {
            if grade.tasks.len() > 1 {
                note += &format!("\n== {}: {} of 100 ==\n", printable(&task.task), task.score);
            }
            if let Some(choice) = choice(task) {
                note += &format!("\nOf several files, {}.\n", printable(&choice));
            }
            note += &if task.findings.is_empty() {
                "\nNothing is wrong.\n".into()
            } else {
                format!("\n{}", self.details(index, task))
            };
        }
        note
    }
}

/// The causes in a line, or the reason where there was nothing to judge.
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
    let file = task
        .file
        .as_ref()
        .filter(|_| !task.passed_over.is_empty())?;
    Some(format!(
        "{file} counts, not {}",
        task.passed_over.join(" or ")
    ))
}
