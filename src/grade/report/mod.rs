//! A class's grades for a terminal, a spreadsheet, a program and a browser.

mod autograder;
mod note;
mod page;
mod table;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

pub use table::{as_text, without_text_mark};

use super::class::{ClassFiles, Roster, RosterError};
use super::handin::SkippedFile;
use super::handouts::{Listed, how_listed};
use super::overrides::{Overrides, OverridesError};
use super::rubric::Rubric;
use super::submission::Grade;
use super::task_grade::TaskGrade;
use crate::diff::Cause;
use crate::source::count;

/// A line about skipped files names this many. JSON names all.
const MOST_FILES_NAMED: usize = 5;

#[derive(Serialize)]
pub struct Class<'a> {
    title: &'a str,
    /// Those that need review come first.
    #[serde(rename = "submissions")]
    pub grades: Vec<Grade>,
    /// The files that belong to no student.
    skipped: Vec<SkippedFile>,
    /// What the instructor should know about how the students were found.
    pub remarks: Vec<String>,
    /// The rows of the overrides that were decided before their student's work changed.
    #[serde(skip)]
    pub outdated_rows: Vec<usize>,
    #[serde(skip)]
    rubric: &'a Rubric,
}

#[derive(Debug, thiserror::Error)]
pub enum ClassError {
    #[error(transparent)]
    Roster(#[from] RosterError),
    #[error(transparent)]
    Overrides(#[from] OverridesError),
}

impl<'a> Class<'a> {
    /// `grades` has one grade for each student of `found`.
    pub fn new(
        rubric: &'a Rubric,
        found: ClassFiles,
        mut grades: Vec<Grade>,
        roster: Option<&Roster>,
        overrides: &Overrides,
    ) -> Result<Self, ClassError> {
        let ClassFiles {
            mut skipped,
            mut remarks,
            ..
        } = found;
        match roster {
            Some(roster) => grades = roster.enrol(grades, rubric, overrides)?,
            None => overrides.check_without_roster()?,
        }
        for stray in grades.extract_if(.., |grade| grade.is_only_a_stray(overrides)) {
            let reason = "it is not named as the site names a submission, and no task takes it";
            skipped.push(SkippedFile::new(stray.student.submission, reason));
        }
        let earned = Vec::from_iter(grades.iter().map(|grade| grade.score));
        let outdated_rows = overrides.apply(&mut grades, roster)?;
        for row in &outdated_rows {
            remarks.push(format!(
                "row {row} of the overrides is not used, because its student has other work now"
            ));
        }
        // A low score may have been meant for other work, before late work came.
        for (grade, earned) in grades.iter().zip(earned) {
            let student = &grade.student;
            let name = student.name.as_ref().unwrap_or(&student.submission);
            for (file, score) in grade.tasks.iter().filter_map(|it| it.better_file.as_ref()) {
                remarks.push(format!(
                    "the overrides choose another file for {name}, but {file} scores {score}"
                ));
            }
            if let (Some(given), Some(earned)) = (grade.score, earned)
                && given < earned
            {
                remarks.push(format!(
                    "the overrides give {name} {given}, but the work scores {earned}"
                ));
            }
        }
        grades
            .sort_by_cached_key(|grade| (grade.score.is_some(), grade.student.submission.clone()));
        remarks.extend(unused_handouts(rubric, &grades));
        let mut absent = Vec::new();
        for grade in &grades {
            if grade.student.person.is_some() && grade.is_absent() {
                absent.push(grade.student.submission.as_str());
            }
        }
        if !absent.is_empty() {
            let names = absent.join("; ");
            remarks.push(format!(
                "these people of the roster have no submission, and score 0: {names}"
            ));
        }
        Ok(Class {
            title: &rubric.title,
            grades,
            skipped,
            remarks,
            outdated_rows,
            rubric,
        })
    }

    /// The scores of the students who need no review. Work that is nobody's does not count.
    fn scores(&self) -> Vec<f64> {
        let of_students = self.grades.iter().filter(|it| !it.student.is_disowned);
        of_students.filter_map(|grade| grade.score).collect()
    }

    /// `noun` is what a row is called.
    fn summary(&self, noun: &str) -> String {
        let scores = self.scores();
        let mut text = count(self.grades.len(), noun);
        let waiting = self.grades.iter().filter(|it| it.score.is_none()).count();
        if waiting > 0 {
            text += &format!(", {waiting} to review");
        }
        let right = scores.iter().filter(|&&score| score == 100.0).count();
        text += &format!(", {right} right");
        if !scores.is_empty() {
            text += &format!(
                ", mean {:.1}",
                scores.iter().sum::<f64>() / scores.len() as f64
            );
        }
        text
    }

    /// A line for each student who needs review.
    pub fn review_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for grade in &self.grades {
            if let Some(reason) = &grade.review {
                lines.push(format!(
                    "{} needs review: {reason}",
                    grade.student.submission
                ));
            }
        }
        without_repeats(lines)
    }

    /// Lines about the skipped files that belong to no student.
    pub fn skipped_lines(&self) -> Vec<String> {
        let lines = by_reason(&self.skipped).into_iter();
        lines.map(|files| format!("skipped {files}")).collect()
    }

    /// For each submission, a line for each reason to skip some of its files. What many have alike,
    /// such as the README of a starter repository, is said once.
    fn students_skipped_lines(&self) -> Vec<String> {
        let mut by_kind = BTreeMap::<&str, Vec<(&str, Vec<SkippedFile>)>>::new();
        for grade in &self.grades {
            for reason in BTreeSet::from_iter(grade.skipped.iter().map(|file| &*file.reason)) {
                let mut files = grade.skipped.clone();
                files.retain(|file| file.reason == reason);
                let entry = (&*grade.student.submission, files);
                by_kind.entry(reason).or_default().push(entry);
            }
        }
        let mut lines = Vec::new();
        for mut entries in by_kind.into_values() {
            entries.dedup();
            let size = if entries.len() > MOST_FILES_NAMED {
                entries.len()
            } else {
                1
            };
            for group in entries.chunks(size) {
                let names = some_of(&Vec::from_iter(group.iter().map(|it| it.0)), ", ");
                let files = Vec::from_iter(group.iter().flat_map(|it| it.1.clone()));
                lines.push(format!("{names}: skipped {}", by_reason(&files).concat()));
            }
        }
        lines.sort();
        lines
    }

    /// A line for each choice between files, and for each reason to skip some.
    pub fn choices_and_skipped_files(&self) -> Vec<String> {
        let mut lines = self.skipped_lines();
        for grade in &self.grades {
            for choice in grade.tasks.iter().filter_map(choice) {
                lines.push(format!("{}: {choice}", grade.student.submission));
            }
        }
        lines.extend(self.students_skipped_lines());
        without_repeats(lines)
    }
}

/// A misspelt name in `handouts` would let a handout earn points.
fn unused_handouts(rubric: &Rubric, grades: &[Grade]) -> Vec<String> {
    let mut remarks = Vec::new();
    for pattern in rubric.handouts.iter().flatten() {
        let is_listed = |path: &String| how_listed(path, pattern) != Listed::No;
        let mut skipped = grades.iter().flat_map(|grade| &grade.skipped);
        if grades.len() > 1 && !skipped.any(|it| is_listed(&it.file)) {
            remarks.push(format!(
                "no submission has the handout `{pattern}`; check its name"
            ));
        }
    }
    remarks
}

/// The members of a team have the same lines.
fn without_repeats(mut lines: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    lines.retain(|line| seen.insert(line.clone()));
    lines
}

/// One text for each reason, such as `a.pdf, b.pdf (the file is not a text file)`.
fn by_reason(skipped: &[SkippedFile]) -> Vec<String> {
    let mut sorted = Vec::from_iter(skipped);
    sorted.sort_by_key(|file| &file.reason);
    let describe = |group: &[&SkippedFile]| {
        let mut seen = HashSet::new();
        let mut names = Vec::from_iter(group.iter().map(|skipped| &*skipped.file));
        names.retain(|&name| seen.insert(name));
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
    let scored = grade
        .tasks
        .iter()
        .filter(|task| task.review.is_none() && !task.overridden);
    for (task, finding) in scored
        .flat_map(|task| task.findings.iter().map(move |finding| (task, finding)))
        .filter(|_| grade.student.doubt.is_none() && !grade.overridden)
    {
        let name = match finding.cause {
            Cause::Unreadable if task.features.is_empty() => &finding.message,
            cause => cause.name(),
        };
        if names.iter().all(|known| known != name) {
            names.push(name.to_owned());
        }
    }
    if grade.is_set_by_instructor() {
        names.push("set by the instructor".into());
    }
    names.join("; ")
}

/// Several files have the same score. One of them may be the handout, so this is never silent.
fn choice(task: &TaskGrade) -> Option<String> {
    let (file, others) = (
        task.file.as_ref()?,
        task.passed_over.iter().map(String::as_str),
    );
    let others = Vec::from_iter(others.filter(|other| other != file));
    (!others.is_empty()).then(|| format!("{file} counts, not {}", some_of(&others, " or ")))
}
