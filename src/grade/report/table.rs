//! One row for each student, as text and as CSV.

use std::collections::BTreeSet;

use super::{Class, by_reason, faults};
use crate::grade::Grade;
use crate::isa::Named;
use crate::source::printable;
use crate::view::columns;

const ABOUT_THE_STUDENT: [&str; 3] = ["name", "id", "late"];

impl Class<'_> {
    /// The header and the rows. Tasks have columns only if there are several. `no_score` stands for
    /// the score of work that needs review.
    fn rows(&self, no_score: &str) -> Vec<Vec<String>> {
        let tasks = match &self.rubric.tasks[..] {
            [_] => &[],
            several => several,
        };
        let mut header = vec!["submission", "score"];
        header.extend(tasks.iter().map(|task| &*task.name));
        header.push("faults");
        header.extend(ABOUT_THE_STUDENT);
        let mut rows = vec![Vec::from_iter(header.into_iter().map(str::to_owned))];
        let shown =
            |score: Option<f64>| score.map_or(no_score.to_owned(), |score| score.to_string());
        for grade in &self.grades {
            let student = &grade.student;
            let mut row = vec![student.submission.clone(), shown(grade.score)];
            // The 0 of a student whose work may not have been found is no score.
            let is_certain = grade.submitted || student.doubt.is_none();
            for task in &grade.tasks[..tasks.len()] {
                // A whole score from the instructor leaves nothing to review.
                row.push(match task.score.filter(|_| is_certain) {
                    None if grade.overridden => String::new(),
                    score => shown(score),
                });
            }
            row.push(faults(grade));
            let late = student
                .late
                .map(|is_late| if is_late { "yes" } else { "no" }.to_owned());
            row.extend(
                [student.name.clone(), student.id.clone(), late].map(Option::unwrap_or_default),
            );
            rows.push(row);
        }
        rows
    }

    pub fn text(&self) -> String {
        let mut rows = self.rows("review");
        let is_unknown = |grade: &Grade| grade.student.name.is_none() && grade.student.id.is_none();
        if self.grades.iter().all(is_unknown) {
            for row in &mut rows {
                row.truncate(row.len() - ABOUT_THE_STUDENT.len());
            }
        }
        let mut text = columns(&rows) + "\n";
        for index in 0..self.rubric.tasks.len() {
            text.extend(self.by_feature(index).map(|table| table + "\n"));
        }
        let skipped = [self.skipped_lines(), self.students_skipped_lines()].concat();
        for lines in [self.review_lines(), skipped] {
            for line in &lines {
                text += &format!("{}\n", printable(line));
            }
            if !lines.is_empty() {
                text += "\n";
            }
        }
        text + &self.summary("submission") + "\n"
    }

    /// For a task that tests students' tools, how many tests of each feature each student passes.
    fn by_feature(&self, task: usize) -> Option<String> {
        let mut tested = Vec::from_iter(&self.grades);
        tested.retain(|grade| !grade.tasks[task].features.is_empty());
        // The basics are listed only for a student who fails them, unless the task names them.
        let tallies = tested.iter().flat_map(|grade| &grade.tasks[task].features);
        let features = BTreeSet::from_iter(tallies.map(|tally| tally.feature));
        features.first()?;
        let mut rows = vec![vec![self.rubric.tasks[task].name.clone()]];
        rows[0].extend(features.iter().map(|feature| feature.name().to_owned()));
        for grade in tested {
            let mut row = vec![grade.student.submission.clone()];
            for &feature in &features {
                let tally = grade.tasks[task]
                    .features
                    .iter()
                    .find(|it| it.feature == feature);
                row.push(tally.map_or("ok".into(), |it| format!("{}/{}", it.passed, it.tests)));
            }
            rows.push(row);
        }
        Some(columns(&rows))
    }

    pub fn csv(&self) -> Result<Vec<u8>, csv::Error> {
        let mut rows = self.rows("");
        rows[0].extend(["skipped".into(), "review".into()]);
        for (row, grade) in rows[1..].iter_mut().zip(&self.grades) {
            row.push(by_reason(&grade.skipped).join("; "));
            row.push(grade.review.clone().unwrap_or_default());
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in rows {
            writer.write_record(row.iter().map(|cell| as_text(cell)))?;
        }
        Ok(writer.into_inner().map_err(|error| error.into_error())?)
    }
}

/// A spreadsheet takes a cell that starts with one of four signs as a formula.
fn is_formula(cell: &str) -> bool {
    cell.trim_start().starts_with(['=', '+', '-', '@'])
}

pub fn as_text(cell: &str) -> String {
    let mark = if is_formula(cell) { "'" } else { "" };
    format!("{mark}{}", printable(cell))
}

/// The text of a cell, without the `'` that [`as_text`] may have put in front.
pub fn without_text_mark(cell: String) -> String {
    match cell.strip_prefix('\'') {
        Some(text) if is_formula(text) => text.to_owned(),
        _ => cell,
    }
}
