//! The instructor's own decisions, from the CSV file of `--overrides`.

mod file;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::class::{Identity, Matcher, Roster, SheetError};
use super::handin::{HandIn, HandedFile, NO_WORK};
use super::review::Review;
use super::rubric::{Rubric, Task};
use super::submission::Grade;
use crate::source::printable;
use file::COLUMNS;

#[derive(Default)]
pub struct Overrides(Vec<Override>);

/// One row of the file.
#[derive(Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Override {
    /// Its row of the file, counted from 1.
    #[serde(skip)]
    row: usize,
    submission: String,
    task: Option<String>,
    file: Option<String>,
    score: Option<f64>,
    comment: Option<String>,
    /// The person of the roster whose work the submission is.
    student: Option<String>,
    /// The fingerprint of the work that was decided on. Other work needs review again.
    work: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum OverridesError {
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error("it needs a row of headings with `submission`, and any of {}", COLUMNS[1..].join(", "))]
    NoHeadings,
    #[error("the column `{0}` is not one of {all}", all = COLUMNS.join(", "))]
    UnknownColumn(String),
    #[error("row {0}: {1}")]
    Row(usize, String),
}

impl Overrides {
    pub fn read(bytes: &[u8], rubric: &Rubric) -> Result<Overrides, OverridesError> {
        let mut overrides = Vec::<Override>::new();
        for mut new in Override::read_all(bytes)? {
            let row = new.row;
            let wrong = |message: String| OverridesError::Row(row, message);
            new.check_task(rubric).map_err(wrong)?;
            if let Some(other) = overrides.iter().find(|other| other.contradicts(&new)) {
                return Err(wrong(format!("row {} has decided this already", other.row)));
            }
            overrides.push(new);
        }
        Ok(Overrides(overrides))
    }

    /// The file that the instructor has chosen as a student's answer to a task.
    pub(super) fn chosen_file<'a>(
        &self,
        student: &Identity,
        task: &Task,
        hand_in: &'a HandIn,
    ) -> Option<&'a HandedFile> {
        for row in self.0.iter().filter(|row| row.is_for(&student.submission)) {
            if !row.is_about(&hand_in.fingerprint()) {
                continue;
            }
            let mut files = Vec::from_iter(&hand_in.files);
            files.retain(|file| row.names_file(&file.upload.name));
            // A name that was right for the latest attempt must not come to mean an earlier one.
            files
                .retain(|it| !it.upload.is_set_aside || row.file.as_ref() == Some(&it.upload.name));
            let exact = files
                .iter()
                .find(|file| row.file.as_ref() == Some(&file.upload.name));
            let file = match (exact, &files[..]) {
                (Some(file), _) | (None, [file]) => *file,
                _ => continue,
            };
            let is_for_task = match &row.task {
                Some(name) => *name == task.name,
                None => task.file.is_some() && task.takes(&file.upload),
            };
            if is_for_task {
                return Some(file);
            }
        }
        None
    }

    /// The people of the roster that the instructor has given a submission to, with their rows.
    pub(super) fn owners(&self, submission: &str) -> Vec<(usize, &str)> {
        let mut owners = Vec::new();
        for row in &self.0 {
            if let Some(student) = &row.student
                && row.is_for(submission)
            {
                owners.push((row.row, student.as_str()));
            }
        }
        owners
    }

    /// Whether an owner was named for other work of this name. This may be another student's.
    pub(super) fn doubts_owner(&self, grade: &Grade) -> bool {
        self.0.iter().any(|row| {
            row.student.is_some()
                && row.is_for(&grade.student.submission)
                && !row.is_about(&grade.fingerprint)
                && !row.is_absence()
        })
    }

    pub(super) fn check_without_roster(&self) -> Result<(), OverridesError> {
        match self.0.iter().find(|row| row.student.is_some()) {
            Some(row) => Err(OverridesError::Row(
                row.row,
                "it names a `student`, so the roster is needed too (--roster)".into(),
            )),
            None => Ok(()),
        }
    }

    pub(super) fn mentions(&self, submission: &str) -> bool {
        self.0.iter().any(|row| row.is_for(submission))
    }

    /// Sets the scores and adds the comments. It also checks that each chosen file was used.
    /// Returns the numbers of the rows that are left out, because the work has changed.
    pub(super) fn apply(
        &self,
        grades: &mut [Grade],
        roster: Option<&Roster>,
    ) -> Result<Vec<usize>, OverridesError> {
        let roster = roster.filter(|_| !self.0.is_empty());
        let matcher = roster.map(|roster| Matcher::new(roster, ""));
        let (mut decisions, mut outdated) = (Vec::new(), Vec::new());
        for row in &self.0 {
            let found = row.grades_meant(grades, matcher.as_ref());
            let found = found.map_err(|it| OverridesError::Row(row.row, it))?;
            if found
                .iter()
                .all(|&index| row.is_about(&grades[index].fingerprint))
            {
                decisions.push((row, found, true));
            } else if row.student.is_some() && !grades[found[0]].submitted {
                // Its student has several submissions. The row waits until one of them counts.
            } else if row.is_absence() || !row.sets_a_grade() && row.student.is_none() {
                outdated.push(row.row);
            } else {
                decisions.push((row, found, false));
            }
        }
        // A row for one member counts more than a row for the whole team, so it comes later.
        // A row about old work opens a review. A current row comes after it, and settles that.
        decisions.sort_by_key(|(_, found, is_current)| (found.len() == 1, *is_current));
        let mut scored = BTreeMap::new();
        for (row, found, is_current) in decisions {
            let wrong = |message: String| OverridesError::Row(row.row, message);
            for &index in &found {
                if !is_current {
                    row.reopen(&mut grades[index]);
                    continue;
                }
                let decision = (index, &row.task, found.len());
                if let Some(other) = row.score.and_then(|_| scored.insert(decision, row.row)) {
                    return Err(wrong(format!("row {other} has decided this already")));
                }
                row.apply(&mut grades[index]).map_err(wrong)?;
                let student = &grades[index].student;
                let is_for_team = found.len() > 1
                    || student.is_in_team
                        && row.student.is_none()
                        && row.is_for(&student.submission);
                // A 0 for an absence must not end an excuse that is granted later.
                let is_only_absence = !grades[index].submitted && row.score == Some(0.0);
                grades[index].is_set_alone |=
                    row.score.is_some() && !is_for_team && !is_only_absence;
            }
        }
        Ok(outdated)
    }
}

impl Override {
    fn check_task(&mut self, rubric: &Rubric) -> Result<(), String> {
        let names = Vec::from_iter(rubric.tasks.iter().map(|task| task.name.as_str()));
        match (&self.task, &names[..]) {
            (None, [only]) => self.task = Some(only.to_string()),
            (Some(task), _) if names.iter().filter(|name| *name == task).count() != 1 => {
                return Err(format!(
                    "`{task}` must be the name of exactly one task of: {}",
                    names.join(", ")
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn contradicts(&self, other: &Override) -> bool {
        let chooses_twice = self.task.is_some() && self.file.is_some() && other.file.is_some();
        let scores_twice =
            self.score.is_some() && other.score.is_some() && self.student == other.student;
        (&self.submission, &self.task) == (&other.submission, &other.task)
            && self.work == other.work
            && (chooses_twice || scores_twice)
    }

    /// The name may be copied from a report, where control characters are replaced. In CSV it may
    /// also have a `'` in front.
    fn is_for(&self, name: &str) -> bool {
        let shown = printable(name);
        self.submission == shown.trim() || self.submission.strip_prefix('\'') == Some(shown.trim())
    }

    /// A 0 for no work at all ends when work comes. Any other score may still be meant.
    fn is_absence(&self) -> bool {
        self.work.as_deref() == Some(NO_WORK) && self.score.is_none_or(|score| score == 0.0)
    }

    fn sets_a_grade(&self) -> bool {
        self.score.is_some() || self.file.is_some()
    }

    /// The work has changed since this was decided, so the instructor must look again.
    fn reopen(&self, grade: &mut Grade) {
        grade.overridden = false;
        // An owner is named for the whole work.
        let own_task = self.task.as_ref().filter(|_| self.sets_a_grade());
        if own_task.is_none() {
            grade.student.doubt = Some(Review::WorkChanged.to_string());
        }
        for task in &mut grade.tasks {
            if own_task == Some(&task.task) {
                (task.score, task.review) = (None, Some(Review::WorkChanged));
            }
        }
        grade.add_up();
    }

    fn is_about(&self, fingerprint: &str) -> bool {
        self.work.as_ref().is_none_or(|work| work == fingerprint)
    }

    /// A file in a folder or in an archive may be named without them.
    fn names_file(&self, path: &str) -> bool {
        match &self.file {
            Some(file) => path == file || path.ends_with(&format!("/{file}")),
            None => false,
        }
    }

    /// A team's submission has a grade for each member. A name or an id means one student, and
    /// so does a row that names its `student`.
    fn grades_meant(
        &self,
        grades: &[Grade],
        matcher: Option<&Matcher>,
    ) -> Result<Vec<usize>, String> {
        let name = &self.submission;
        let mut called = matcher.map(|it| it.people_called(name)).unwrap_or_default();
        // The report calls an absent namesake `Kim Roe (101)`. They may have work by now.
        if let (Some(matcher), Some((own_name, id))) =
            (matcher, name.trim_end_matches(')').rsplit_once(" ("))
            && called.is_empty()
        {
            called = matcher.people_called(id);
            called.retain(|person| matcher.people_called(own_name).contains(person));
        }
        let members = matcher
            .map(|it| it.members_of_team(name))
            .unwrap_or_default();
        let (mut by_submission, mut by_student, mut by_team) = (Vec::new(), Vec::new(), Vec::new());
        for (index, Grade { student, .. }) in grades.iter().enumerate() {
            let is_among = |people: &[usize]| student.person.is_some_and(|it| people.contains(&it));
            let mut own_names = student.name.iter().chain(&student.id);
            if student.named_in_rows.contains(&self.row) {
                return Ok(vec![index]);
            } else if self.is_for(&student.submission) {
                by_submission.push(index);
            } else if is_among(&called) || own_names.any(|it| self.is_for(it)) {
                by_student.push(index);
            } else if is_among(&members) {
                by_team.push(index);
            }
        }
        let is_only_a_score = self.file.is_none() && self.student.is_none();
        match (by_student.len(), by_team.len()) {
            _ if !by_submission.is_empty() => Ok(by_submission),
            (1, 0) if is_only_a_score => Ok(by_student),
            (0, 1..) if is_only_a_score => Ok(by_team),
            (2.., _) | (1, 1..) => Err(format!(
                "`{name}` fits several students; name the submission"
            )),
            _ if self.work.is_some() => Err(format!(
                "the submission `{name}` is not in this class; if its student has sent another, \
                 remove this row and decide again"
            )),
            _ => Err(format!(
                "no submission is called `{name}`; copy its name from the report"
            )),
        }
    }

    fn apply(&self, grade: &mut Grade) -> Result<(), String> {
        grade.comments.extend(self.comment.clone());
        if let Some(file) = &self.file {
            let mut tasks = grade.tasks.iter();
            let is_chosen = tasks.any(|task| {
                self.task.as_ref().is_none_or(|name| *name == task.task)
                    && task.file.as_ref().is_some_and(|name| self.names_file(name))
            });
            if !is_chosen {
                return Err(format!(
                    "`{file}` must be the path of one file that {} has now, and the row must name \
                     its task",
                    self.submission
                ));
            }
        }
        let Some(score) = self.score else {
            return Ok(());
        };
        let is_only_task = grade.tasks.len() == 1;
        if self.task.is_some() && !is_only_task && grade.overridden {
            return Err(format!(
                "another row gives the whole score of {}, so this one must do that too",
                grade.student.submission
            ));
        }
        for task in &mut grade.tasks {
            if self.task.as_ref() == Some(&task.task) {
                task.set_score(score);
            }
        }
        if self.task.is_none() || is_only_task {
            (grade.score, grade.review, grade.overridden) = (Some(score), None, true);
        } else {
            grade.add_up();
        }
        Ok(())
    }
}
