//! Grading a class from the files that the instructor has dropped on the page.
//!
//! This takes the steps of `loadgo grade`, with the same functions. The instructor's decisions are
//! first written as an overrides file, so the command gives the same results with that file.

mod dropped;
mod reviews;
#[cfg(test)]
mod tests;

use std::io::{self, Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Answered, Refusal};
use crate::asm::Options;
use crate::grade::{
    Class, ClassError, ClassFiles, FindClassError, GivenRoster, Gradebook, Grouping, NamedColumn,
    Override, Overrides, Roster, Rubric, Site,
};
use crate::isa::Named;
use dropped::{DroppedFile, new_scratch};
use reviews::{OfferedPerson, ReviewedWork};

/// What the instructor has chosen. A text is empty if nothing is chosen.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct GradingChoices {
    /// What each attached file is for.
    roles: Vec<GivenRole>,
    site: String,
    name_until: String,
    /// Whether each archive is one student's. `None` leaves that to their contents.
    each: Option<bool>,
    /// As `--roster-column` spells them, with semicolons between them.
    roster_columns: String,
    column: String,
    decisions: Vec<Override>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum GivenRole {
    Reference,
    Submission,
    Roster,
    Overrides,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub enum GradingOutcome {
    /// The reference is sound, and there are no submissions yet.
    AwaitsClass,
    /// The attached file with this index is no student's work, but has another role.
    Misplaced {
        file: usize,
        role: GivenRole,
    },
    Graded(Box<GradedClass>),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct GradedClass {
    page: String,
    text: String,
    csv: String,
    notes: Vec<String>,
    /// A zip file in Base64.
    zipped_notes: String,
    overrides: String,
    /// The indices of the decisions that were made before their student's work changed.
    outdated: Vec<usize>,
    /// Whether each archive was taken for one student's work. `None` if there is no archive.
    each: Option<bool>,
    tasks: Vec<String>,
    work: Vec<ReviewedWork>,
    roster: Option<RosterChoices>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RosterChoices {
    people: Vec<OfferedPerson>,
    /// The headings of the columns that can take the grades.
    columns: Vec<String>,
    takes_new_column: bool,
    /// If a column is chosen, there is either the gradebook or the reason why there is none.
    gradebook: Option<Gradebook>,
    problem: Option<String>,
}

/// The attached files, and what to do with them.
pub struct GradingJob<'a> {
    files: Vec<DroppedFile>,
    choices: GradingChoices,
    options: &'a Options,
}

struct FoundClass {
    files: ClassFiles,
    roster: Option<Roster>,
    each: Option<bool>,
}

fn damaged(error: impl ToString) -> Refusal {
    Refusal::saying(error.to_string(), "download the class's files again")
}

impl From<ClassError> for Refusal {
    fn from(error: ClassError) -> Refusal {
        match error {
            ClassError::Roster(error) => Refusal::saying(
                format!("the roster cannot be used: {error}"),
                "give another roster, or look under More choices",
            ),
            ClassError::Overrides(error) => Refusal::saying(
                format!("the decisions cannot be used: {error}"),
                "give the class and the roster that they were made for, or correct that decision",
            ),
        }
    }
}

/// The decisions in an overrides file.
pub fn read_decisions(bytes: &[u8]) -> Answered<Vec<Override>> {
    Ok(Override::read_all(bytes).map_err(ClassError::from)?)
}

impl<'a> GradingJob<'a> {
    pub fn new(
        files: Vec<(String, Vec<u8>)>,
        choices: GradingChoices,
        options: &'a Options,
    ) -> Self {
        let mut dropped = Vec::new();
        for ((name, bytes), &role) in files.into_iter().zip(&choices.roles) {
            let bytes = bytes.into();
            dropped.push(DroppedFile { name, bytes, role });
        }
        GradingJob {
            files: dropped,
            choices,
            options,
        }
    }

    fn files_as(&self, role: GivenRole) -> Vec<&DroppedFile> {
        self.files.iter().filter(|file| file.role == role).collect()
    }

    pub fn grade(&self) -> Answered<GradingOutcome> {
        if let Some((file, role)) = dropped::rubric_or_overrides(&self.files) {
            return Ok(GradingOutcome::Misplaced { file, role });
        }
        let rubric = dropped::read_rubric(&self.files_as(GivenRole::Reference), self.options)?;
        if self.files_as(GivenRole::Submission).is_empty() {
            return Ok(GradingOutcome::AwaitsClass);
        }
        let written = Override::write_all(&self.choices.decisions).map_err(damaged)?;
        let overrides = Overrides::read(written.as_bytes(), &rubric).map_err(ClassError::from)?;
        let mut found = self.find_class(&rubric)?;
        let mut grades = Vec::new();
        for student in std::mem::take(&mut found.files.students) {
            let hand_in = rubric.read_hand_in(&student, new_scratch);
            grades.push(rubric.grade(student.identity, &hand_in, Vec::new(), &overrides));
        }
        if let Some(file) = dropped::roster_among(&self.files, &grades, &rubric) {
            let role = GivenRole::Roster;
            return Ok(GradingOutcome::Misplaced { file, role });
        }
        let roster = found.roster.as_ref();
        let class = Class::new(&rubric, found.files, grades.clone(), roster, &overrides)?;
        let notes = Vec::from_iter(class.notes());
        Ok(GradingOutcome::Graded(Box::new(GradedClass {
            page: class.page(),
            text: class.text(),
            csv: String::from_utf8_lossy(&class.csv().map_err(damaged)?).into_owned(),
            zipped_notes: BASE64_STANDARD.encode(zipped(&notes).map_err(damaged)?),
            notes: notes.into_iter().map(|(_, text)| text).collect(),
            overrides: written,
            // The first row of the file has the headings.
            outdated: class.outdated_rows.iter().map(|row| row - 2).collect(),
            each: found.each,
            tasks: rubric.tasks.iter().map(|task| task.name.clone()).collect(),
            work: reviews::reviewed_work(&class.grades, &grades, roster),
            roster: roster.map(|roster| self.roster_choices(roster, &class)),
        })))
    }

    /// One of a student's files in Base64, so that the instructor can look at it.
    pub fn handed_file(&self, submission: &str, name: &str) -> Answered<String> {
        let rubric = dropped::read_rubric(&self.files_as(GivenRole::Reference), self.options)?;
        let students = self.find_class(&rubric)?.files.students;
        let student = students
            .iter()
            .find(|it| it.identity.submission == submission);
        let hand_in = student.map(|it| rubric.read_hand_in(it, new_scratch));
        let bytes = reviews::bytes_of(&hand_in.unwrap_or_default(), name).map_err(|error| {
            Refusal::saying(error.to_string(), "look at this work on your course site")
        })?;
        Ok(BASE64_STANDARD.encode(bytes))
    }

    fn find_class(&self, rubric: &Rubric) -> Answered<FoundClass> {
        let choices = &self.choices;
        let mut named_columns = Vec::<NamedColumn>::new();
        for text in choices.roster_columns.split(';').map(str::trim) {
            if !text.is_empty() {
                let wrong =
                    |hint: String| Refusal::saying(format!("`{text}` names no column"), &hint);
                named_columns.push(text.parse().map_err(wrong)?);
            }
        }
        let roster_file = self.files_as(GivenRole::Roster).pop();
        let roster = roster_file.map(|file| GivenRoster {
            bytes: &file.bytes,
            named_columns: &named_columns,
            grade_column: Some(&*choices.column).filter(|title| !title.is_empty()),
        });
        let submissions = self.files_as(GivenRole::Submission);
        let (given, each) = dropped::list_all(&submissions, choices.each).map_err(damaged)?;
        let grouping = Grouping {
            site: Site::named(&choices.site),
            is_each_a_student: each == Some(true),
            name_until: Some(&*choices.name_until).filter(|text| !text.is_empty()),
            ..Grouping::default()
        };
        match rubric.find_class(given, grouping, roster, new_scratch) {
            Ok((files, roster)) => Ok(FoundClass {
                files,
                roster,
                each,
            }),
            Err(FindClassError::Class(error)) => Err(error.into()),
            Err(error) => Err(damaged(error)),
        }
    }

    fn roster_choices(&self, roster: &Roster, class: &Class) -> RosterChoices {
        let (mut gradebook, mut problem) = (None, None);
        if !self.choices.column.is_empty() {
            match roster.gradebook(&self.choices.column, &class.grades) {
                Ok(filled) => gradebook = Some(filled),
                Err(error) => problem = Some(error.to_string()),
            }
        }
        RosterChoices {
            people: reviews::people_of(roster),
            columns: roster.grade_columns(),
            takes_new_column: !roster.is_from_a_site(),
            gradebook,
            problem,
        }
    }
}

fn zipped(files: &[(String, String)]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
