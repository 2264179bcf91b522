//! Reads and writes the rows of the CSV file.

use super::{Override, OverridesError};
use crate::grade::class::{Sheet, number};
use crate::grade::report::{as_text, without_text_mark};
use crate::source::printable;

pub(super) const COLUMNS: [&str; 7] = [
    "submission",
    "task",
    "file",
    "score",
    "comment",
    "student",
    "work",
];

const COMMENT: usize = 4;

impl Override {
    pub fn read_all(bytes: &[u8]) -> Result<Vec<Override>, OverridesError> {
        let heading = |cell: &str| cell.trim().to_lowercase();
        let sheet = Sheet::read(bytes, &|cell| heading(cell) == COLUMNS[0])?;
        let header = sheet.header.ok_or(OverridesError::NoHeadings)?;
        let headings = Vec::from_iter(sheet.rows[header].iter().map(|cell| heading(&cell.text)));
        if let Some(other) = headings
            .iter()
            .find(|it| !it.is_empty() && !COLUMNS.contains(&it.as_str()))
        {
            return Err(OverridesError::UnknownColumn(other.clone()));
        }
        let mut overrides = Vec::<Override>::new();
        for row in header + 1..sheet.rows.len() {
            let wrong = |message: String| OverridesError::Row(row + 1, message);
            let cell = |name: &str| {
                let text = sheet.cell(row, headings.iter().position(|it| it == name)?);
                Some(text.to_owned()).filter(|text| !text.is_empty())
            };
            let mut filled =
                (0..sheet.rows[row].len()).filter(|&at| !sheet.cell(row, at).is_empty());
            if filled.clone().next().is_none() {
                continue;
            }
            if filled.any(|at| headings.get(at).is_none_or(String::is_empty)) {
                return Err(wrong(
                    "a cell has no heading; put quotes around a text with a comma".into(),
                ));
            }
            let score = cell("score").map(|text| match number(&text) {
                Some(score @ 0.0..=100.0) => Ok(score),
                _ => Err(wrong(format!(
                    "the score `{text}` is not a number from 0 to 100"
                ))),
            });
            overrides.push(Override {
                row: row + 1,
                submission: cell("submission")
                    .ok_or_else(|| wrong("it names no submission".into()))?,
                task: cell("task").map(without_text_mark),
                file: cell("file").map(without_text_mark),
                score: score.transpose()?,
                comment: cell("comment").map(without_text_mark),
                student: cell("student").map(without_text_mark),
                work: cell("work"),
            });
        }
        Ok(overrides)
    }

    pub fn write_all(rows: &[Override]) -> Result<String, csv::Error> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(COLUMNS)?;
        for row in rows {
            let (submission, score) = (
                Some(row.submission.clone()),
                row.score.map(|it| it.to_string()),
            );
            let cells = [
                &submission,
                &row.task,
                &row.file,
                &score,
                &row.comment,
                &row.student,
                &row.work,
            ];
            let mut cells = cells.map(|cell| as_text(cell.as_deref().unwrap_or_default()));
            // A comment may have several lines. Only its first can start a formula.
            let mut lines = row.comment.as_deref().unwrap_or_default().lines();
            cells[COMMENT] = as_text(lines.next().unwrap_or_default());
            for line in lines {
                cells[COMMENT] += &format!("\n{}", printable(line));
            }
            writer.write_record(cells)?;
        }
        let bytes = writer.into_inner().map_err(|error| error.into_error())?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::Override;

    #[test]
    fn a_comment_of_several_lines_is_written_as_it_was_read() {
        let file = "submission,task,file,score,comment,student,work\nann,,,,\"'=1\nGood.\",,\n";
        let rows = Override::read_all(file.as_bytes()).unwrap();
        assert_eq!(rows[0].comment.as_deref(), Some("=1\nGood."));
        assert_eq!(Override::write_all(&rows).unwrap(), file);
    }
}
