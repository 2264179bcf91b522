//! Writes a roster back as a gradebook. Only the cells that get a certain score are changed, and
//! every other character stays as it was.

use serde::Serialize;

use super::roster::{
    Roster, RosterColumn, RosterError, RosterKind, plain, quoted, without_canvas_id,
};
use super::sheet::{has_decimal_comma, number};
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
    cell.starts_with("needs grading") || cell == "in progress"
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
                && person.row == self.header + 1
                && number(old).is_some()
            {
                return Err(RosterError::MaxMayBePerson);
            }
            let is_empty = old.is_empty() || old == "-" || awaits_grade(old);
            let old_points = number(old.trim_end_matches('%'));
            if !is_empty && old_points == number(&new) {
                continue;
            }
            // A word such as `EX` is an excuse. And where loadgo finds no work, the instructor may
            // have graded some on paper.
            let is_decided = grade.overridden || grade.tasks.iter().any(|task| task.overridden);
            let is_excused = old_points.is_none() && !grade.is_set_alone;
            if self.is_locked(person.row, column)
                || !is_empty && (is_excused || score == 0.0 && !is_decided)
            {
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
    fn find_column(&self, title: &str) -> Result<Option<usize>, RosterError> {
        let wanted = plain(title);
        let (mut exact, mut longer) = (Vec::new(), Vec::new());
        let is_remark = |rest: &str| rest.trim_start().starts_with(['(', '/', '-', ':']);
        let mut has_similar = false;
        for column in 0..self.columns.len() {
            let heading = plain(self.heading(column));
            let rest = heading.strip_prefix(&wanted).unwrap_or_default();
            if heading == wanted {
                exact.push(column);
            } else if without_canvas_id(&heading) == Some(&wanted)
                || AFTER_TITLE.iter().any(|it| rest.starts_with(it))
                || is_remark(rest) && points_in_heading(rest).and_then(number).is_some()
            {
                longer.push(column);
            }
            has_similar |= is_remark(rest);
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

    /// A score of 100, as it is written in a row of the gradebook.
    pub(super) fn in_points(
        &self,
        score: f64,
        row: usize,
        column: usize,
    ) -> Result<String, RosterError> {
        let possible = self.points_possible(row, column).unwrap_or("100".into());
        let Some(points) = number(&possible).filter(|&points| points > 0.0) else {
            return Err(RosterError::NoPoints {
                heading: self.heading(column).to_owned(),
                points: plain(&possible),
            });
        };
        let earned = ((score * points + 1e-6).floor() / 100.0).to_string();
        Ok(match has_decimal_comma(&possible) {
            true => earned.replace('.', ","),
            false => earned,
        })
    }

    /// The text that says how many points are possible, if there is one.
    fn points_possible(&self, row: usize, column: usize) -> Option<String> {
        let of_all = self
            .columns
            .iter()
            .position(|it| *it == Some(RosterColumn::Maximum));
        // Gradescope has such a column for each assignment.
        let maximum = self
            .position(&format!("{} - Max Points", self.heading(column)))
            .or(of_all);
        if let Some(maximum) = maximum {
            return Some(self.sheet.cell(row, maximum).to_owned());
        }
        // In every language, the next column has the maximum or else the words of a scale.
        if self.kind == RosterKind::MoodleWorksheet {
            return Some(self.sheet.cell(row, column + 1).to_owned());
        }
        match self.points_row {
            Some(row) if column < self.columns.len() => Some(self.sheet.cell(row, column).into()),
            _ if self.kind == RosterKind::CanvasGradebook => None,
            _ => points_in_heading(&plain(self.heading(column))).map(str::to_owned),
        }
    }
}

/// What a heading says about the points possible, as the 20 of `hw 1 /20` or `hw 1 (20 pts)`. If a
/// number there may mean something else, the result is no number.
fn points_in_heading(heading: &str) -> Option<&str> {
    // Brightspace
    if let Some((_, rest)) = heading.split_once("maxpoints:") {
        return rest.split([' ', '>']).next();
    }
    let is_numeric = |word: &&str| word.starts_with(char::is_numeric);
    // Blackboard writes `[Total Pts: 20 Score] |123`, in the language of the course.
    if let Some((title, _)) = heading.split_once("] |")
        && let Some((_, inside)) = title.rsplit_once(':')
    {
        let mut words = inside.split(' ').skip_while(|word| !is_numeric(word));
        let is_percentage = |word: &str| word.contains("cent") || word.contains("zent");
        return Some(match (words.next(), words.next()) {
            (_, Some(kind)) if is_percentage(kind) => "100",
            (_, Some("letter" | "text" | "complete/incomplete")) | (None, _) => inside,
            (Some(points), _) => points,
        });
    }
    let text = heading.trim_end_matches([')', ']']);
    // `due 3/20` has a date.
    for before in [" /", "(/", "out of ", "max ", "max: ", "pts: "] {
        if let Some((_, rest)) = text.rsplit_once(before) {
            return rest.split_whitespace().next().filter(is_numeric);
        }
    }
    for unit in ["pts", "pts.", "points", "marks"] {
        if let Some(start) = text.strip_suffix(unit) {
            let (title, points) = start.trim_end().rsplit_once([' ', '(', '['])?;
            // In `hw 1 points`, the number is a part of the title.
            let is_apart = text.len() < heading.len()
                || title.contains(char::is_numeric)
                || title.ends_with(['-', ':']);
            return Some(points).filter(|it| is_numeric(it) && is_apart);
        }
    }
    // `[20]` has points, but `(20)` may have Canvas's id.
    let start = text.rfind(['(', '['])?;
    number(&text[start + 1..])?;
    Some(heading[start..].trim_matches(['[', ']']))
}
