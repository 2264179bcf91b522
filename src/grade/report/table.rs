//! One row for each student, as text and as CSV.

use super::{Class, by_reason, faults};
use crate::grade::Grade;
use crate::isa::Named;
use crate::source::printable;
use crate::view::columns;

const ABOUT_THE_STUDENT: [&str; 3] = ["name", "id", "late"];

impl Class<'_> {
    /// The header and the rows. Tasks have columns only if there are several.
    fn rows(&self) -> Vec<Vec<String>> {
        let tasks = match &self.rubric.tasks[..] {
            [_] => &[],
            several => several,
        };
        let names = tasks.iter().map(|task| &*task.name);
        let header = ["submission", "score"]
            .into_iter()
            .chain(names)
            .chain(["faults"])
            .chain(ABOUT_THE_STUDENT);
        let row = |grade: &Grade| {
            let mut row = vec![grade.submission.clone(), grade.score.to_string()];
            row.extend(
                grade.tasks[..tasks.len()]
                    .iter()
                    .map(|task| task.score.to_string()),
            );
            row.push(faults(grade));
            let late = grade
                .late
                .map(|is_late| if is_late { "yes" } else { "no" }.to_owned());
            row.extend([grade.name.clone(), grade.id.clone(), late].map(Option::unwrap_or_default));
            row
        };
        let mut rows = vec![header.map(str::to_owned).collect()];
        rows.extend(self.grades.iter().map(row));
        rows
    }

    pub fn text(&self) -> String {
        let mut rows = self.rows();
        if self
            .grades
            .iter()
            .all(|grade| grade.name.is_none() && grade.id.is_none())
        {
            rows.iter_mut()
                .for_each(|row| row.truncate(row.len() - ABOUT_THE_STUDENT.len()));
        }
        let mut skipped = self.skipped_lines();
        for grade in &self.grades {
            let own = by_reason(&grade.skipped).into_iter();
            skipped.extend(own.map(|files| format!("{}: skipped {files}", grade.submission)));
        }
        let mut text = columns(&rows) + "\n";
        for index in 0..self.rubric.tasks.len() {
            text.extend(self.by_feature(index).map(|table| table + "\n"));
        }
        if !skipped.is_empty() {
            text.extend(skipped.iter().map(|line| format!("{}\n", printable(line))));
            text += "\n";
        }
        text + &self.summary() + "\n"
    }

    /// For a task that tests assemblers, how many tests of each feature each student passes.
    fn by_feature(&self, task: usize) -> Option<String> {
        let tested = self
            .grades
            .iter()
            .filter(|grade| !grade.tasks[task].features.is_empty());
        let names = tested.clone().next()?.tasks[task]
            .features
            .iter()
            .map(|it| it.feature.name());
        let header = [&*self.rubric.tasks[task].name]
            .into_iter()
            .chain(names)
            .map(str::to_owned);
        let mut rows = vec![Vec::from_iter(header)];
        for grade in tested {
            let cells = grade.tasks[task]
                .features
                .iter()
                .map(|it| format!("{}/{}", it.passed, it.tests));
            rows.push(
                [grade.submission.clone()]
                    .into_iter()
                    .chain(cells)
                    .collect(),
            );
        }
        Some(columns(&rows))
    }

    pub fn csv(&self) -> Result<Vec<u8>, csv::Error> {
        let skipped = self
            .grades
            .iter()
            .map(|grade| by_reason(&grade.skipped).join("; "));
        let last_column = std::iter::once("skipped".to_owned()).chain(skipped);
        let mut writer = csv::Writer::from_writer(Vec::new());
        for (row, last) in self.rows().iter().zip(last_column) {
            writer.write_record(row.iter().chain([&last]).map(|cell| as_text(cell)))?;
        }
        Ok(writer.into_inner().map_err(|error| error.into_error())?)
    }
}

/// A spreadsheet takes a cell that starts with one of four signs as a formula.
fn as_text(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(cell))
}
