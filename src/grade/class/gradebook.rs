//! Writes a roster back as a gradebook. Only the cells that get a certain score are changed, and
//! every other character stays as it was.

use serde::Serialize;

use super::points::points_in_heading;
use super::roster::{Roster, RosterError, RosterKind, plain, quoted, without_canvas_id};
use super::sheet::number;
use crate::grade::Grade;

/// What a site writes after a column's title.
const AFTER_TITLE: [&str; 4] = [" [", " |", "|", " points grade"];
/// Only Blackboard's, Brightspace's or Moodle's gradebook has one of these columns.
const SITE_COLUMNS: [&str; 4] = [
    "Last Access",
    "End-of-Line Indicator",
    "OrgDefinedId",
    "Last downloaded from this course",
];

/// Whether a site says in this cell that the student has work there, and no grade for it yet.
pub(super) fn awaits_grade(cell: &str) -> bool {
    let cell = plain(cell);
    cell.starts_with("needs grading") || cell.starts_with("needs marking") || cell == "in progress"
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Gradebook {
    pub text: String,
    /// What the instructor should know about the cells that were not empty.
    pub remarks: Vec<String>,
}

impl Roster {
    pub fn gradebook(&self, title: &str, grades: &[Grade]) -> Result<Gradebook, RosterError> {
        let sheet = &self.sheet;
        // The new text of the column in each row.
        let mut changes = vec![None; sheet.rows.len()];
        let column = match self.find_column(title)? {
            Some(column) => column,
            None => {
                changes[self.header] = Some(title.to_owned());
                for person in &self.people {
                    changes[person.row] = Some(String::new());
                }
                // A row may have more cells than there are headings.
                sheet.rows[self.header..]
                    .iter()
                    .map(Vec::len)
                    .max()
                    .unwrap_or(0)
            }
        };
        let (mut kept, mut replaced) = (Vec::new(), Vec::new());
        for grade in grades {
            let (Some(person), Some(score)) = (grade.student.person, grade.score) else {
                continue;
            };
            let person = &self.people[person];
            let new = self.in_points(score, person.row, column)?;
            let old = sheet.cell(person.row, column);
            if !grade.submitted
                && plain(person.label()) == "max"
                && [self.header + 1, sheet.rows.len() - 1].contains(&person.row)
                && number(old).is_some()
            {
                return Err(RosterError::MaxMayBePerson);
            }
            // After a second attempt, Blackboard writes `Needs Grading(18.00)`.
            let earlier = old.split_once('(').filter(|_| awaits_grade(old));
            let points = earlier.map_or(old, |(_, points)| points);
            let old_points = number(points.trim_end_matches(['%', ')']));
            let is_empty =
                old.is_empty() || old == "-" || awaits_grade(old) && old_points.is_none();
            if !is_empty && earlier.is_none() && old_points == number(&new) {
                continue;
            }
            // A word such as `EX` is an excuse. And where loadgo finds no work, the instructor may
            // have graded some on paper.
            let is_decided = grade.overridden
                || grade
                    .tasks
                    .iter()
                    .all(|task| task.overridden || task.points == 0.0);
            let is_excused = old_points.is_none() && !(grade.is_set_alone && is_decided);
            let is_looked_at = grade.tasks.iter().any(|task| task.overridden);
            let may_lack_work = !grade.submitted || score == 0.0 && !is_looked_at;
            if self.is_locked(person.row, column) {
                kept.push(format!(
                    "{} (locked, so {new} is not entered)",
                    person.label()
                ));
                continue;
            }
            if !is_empty && (is_excused || may_lack_work && !is_decided) {
                kept.push(format!("{} ({old})", person.label()));
                continue;
            }
            if !is_empty {
                replaced.push(format!("{} ({old} by {new})", person.label()));
            }
            changes[person.row] = Some(new);
        }
        let mut remarks = Vec::new();
        for (cells, what) in [(kept, "stay as they are"), (replaced, "are replaced")] {
            if !cells.is_empty() {
                remarks.push(format!(
                    "these entries of the gradebook {what}: {}",
                    cells.join("; ")
                ));
            }
        }
        if column < self.columns.len() && self.points_possible(self.people[0].row, column).is_none()
        {
            remarks.push(format!(
                "the grades are out of 100; for other points, end the column's heading as in \
                 `{title} /20`"
            ));
        }
        let text = self.with_changes(column, &changes);
        Ok(Gradebook { text, remarks })
    }

    /// In Moodle's worksheet, "Grade can be changed" is one of the columns after the maximum.
    fn is_locked(&self, row: usize, column: usize) -> bool {
        #[rustfmt::skip]
        const NO: [&str; 18] = [
            "no", "non", "nein", "nee", "nej", "nei", "ne", "nie", "nem", "não", "nu", "ei",
            "hayır", "tidak", "нет", "否", "いいえ", "아니오",
        ];
        let says_no = |column| NO.contains(&&*plain(self.sheet.cell(row, column)));
        self.kind == RosterKind::MoodleWorksheet && (column + 2..=column + 3).any(says_no)
    }

    fn with_changes(&self, column: usize, changes: &[Option<String>]) -> String {
        let sheet = &self.sheet;
        let delimiter = char::from(sheet.delimiter);
        let mut text = String::from(if sheet.has_byte_order_mark {
            "\u{FEFF}"
        } else {
            ""
        });
        let mut copied = 0;
        for (cells, change) in sheet.rows.iter().zip(changes) {
            let (Some(new), Some(last)) = (change, cells.last()) else {
                continue;
            };
            let span = match cells.get(column) {
                Some(cell) => cell.span.clone(),
                None => last.span.end..last.span.end,
            };
            text += &sheet.text[copied..span.start];
            copied = span.end;
            for _ in cells.len()..=column {
                text.push(delimiter);
            }
            // Blackboard wants quotes around every cell.
            let mut filled = cells.iter().filter(|cell| !cell.span.is_empty());
            let quotes_all = cells.len() > 1
                && filled.all(|cell| sheet.is_quoted(cell))
                && sheet.is_quoted(&sheet.rows[self.header][0]);
            if quotes_all || new.contains([delimiter, '"', '\n']) {
                text += &format!("\"{}\"", new.replace('"', "\"\""));
            } else {
                text += new;
            }
        }
        text + &sheet.text[copied..]
    }

    pub fn is_from_a_site(&self) -> bool {
        matches!(
            self.kind,
            RosterKind::MoodleWorksheet | RosterKind::CanvasGradebook
        ) || SITE_COLUMNS
            .iter()
            .any(|title| self.position(title).is_some())
            || (0..self.columns.len()).any(|column| {
                let heading = self.heading(column);
                heading.contains("] |") || heading.ends_with(" - Max Points")
            })
    }

    /// The headings of the columns that can take grades, for a menu.
    pub fn grade_columns(&self) -> Vec<String> {
        if self.kind == RosterKind::MoodleWorksheet && self.position("Grade").is_some() {
            return vec!["Grade".into()];
        }
        let mut headings = Vec::new();
        for column in 0..self.columns.len() {
            let heading = self.heading(column);
            let has_points = self.in_points(100.0, self.people[0].row, column).is_ok();
            let is_the_sites = SITE_COLUMNS.contains(&heading);
            if self.columns[column].is_none() && !heading.is_empty() && has_points && !is_the_sites
            {
                headings.push(heading.to_owned());
            }
        }
        headings
    }

    /// `None` means that a new column should be added. A site's gradebook never gets one, because a
    /// mistyped title would then make a new assignment there.
    pub(super) fn find_column(&self, title: &str) -> Result<Option<usize>, RosterError> {
        let wanted = plain(title);
        let first_row = self.sheet.rows[self.people[0].row]
            .iter()
            .map(|cell| &*cell.text);
        if self.kind == RosterKind::List
            && first_row.clone().any(|it| plain(it).starts_with(&wanted))
            && first_row.len() > 1
        {
            return Err(RosterError::UnknownHeadings(quoted(first_row)));
        }
        let (mut exact, mut longer) = (Vec::new(), Vec::new());
        let is_remark = |rest: &str| rest.trim_start().starts_with(['(', '/', '-', ':']);
        let mut has_similar = false;
        for column in 0..self.columns.len() {
            let heading = plain(self.heading(column));
            let rest = heading.strip_prefix(&wanted).unwrap_or_default();
            if heading == wanted {
                exact.push(column);
            } else if without_canvas_id(&heading) == Some(&wanted)
                || heading == format!("assignment: {wanted} (real)")
                || AFTER_TITLE.iter().any(|it| rest.starts_with(it))
                || is_remark(rest) && points_in_heading(rest).and_then(number).is_some()
            {
                longer.push(column);
            }
            let joined = heading.replace(' ', "");
            let rest = joined.strip_prefix(&wanted.replace(' ', ""));
            has_similar |= rest.is_some_and(|rest| rest.is_empty() || is_remark(rest));
        }
        let fitting = if exact.is_empty() { longer } else { exact };
        // Moodle's worksheet is for one assignment, and does not name it.
        let is_worksheet = self.kind == RosterKind::MoodleWorksheet;
        match fitting[..] {
            [column] if self.columns[column].is_some() => {
                Err(RosterError::KeyColumn(self.heading(column).into()))
            }
            [column] => Ok(Some(column)),
            [] if is_worksheet && self.position("Grade").is_some() => Ok(self.position("Grade")),
            [] if self.is_from_a_site() || has_similar => Err(self.no_such_column(title)),
            [] => Ok(None),
            _ => Err(RosterError::SeveralColumns(quoted(
                fitting.iter().map(|&column| self.heading(column)),
            ))),
        }
    }
}
