//! Grades one student: has a file chosen for each task, and adds up the tasks.

use std::collections::BTreeSet;

use serde::Serialize;

use super::choice::Choice;
use super::class::{Identity, Site, Student, lines_about_authors};
use super::file_names::is_named_as_part_of_class;
use super::handin::{HandIn, HandedFile, NewScratch, SkippedFile, Upload};
use super::overrides::Overrides;
use super::rubric::{Expected, Rubric};
use super::task_grade::TaskGrade;
use super::tool_task::ToolOutcome;

#[derive(Clone, Serialize)]
pub struct Grade {
    #[serde(flatten)]
    pub student: Identity,
    /// From 0 to 100, rounded down to a tenth. It is `None` exactly if there is a `review`.
    pub score: Option<f64>,
    /// Why the instructor must decide the score.
    pub review: Option<String>,
    pub tasks: Vec<TaskGrade>,
    /// Whether any file was handed in.
    pub submitted: bool,
    pub skipped: Vec<SkippedFile>,
    /// The paths of the files that were handed in.
    #[serde(skip)]
    pub file_names: Vec<String>,
    #[serde(skip)]
    pub fingerprint: String,
    #[serde(skip)]
    pub lines_about_authors: Vec<String>,
    /// What the instructor has written to the student.
    pub comments: Vec<String>,
    /// The instructor has given the whole score.
    pub overridden: bool,
    /// That score is for this student alone, and not for their team.
    #[serde(skip)]
    pub is_set_alone: bool,
}

impl Rubric {
    pub fn read_hand_in(&self, student: &Student, new_scratch: NewScratch) -> HandIn {
        let is_asked_for = |upload: &Upload| self.tasks.iter().any(|task| task.takes(upload));
        let mut hand_in = HandIn::read(student.uploads.clone(), &is_asked_for, new_scratch);
        hand_in.typed = student.typed.clone();
        hand_in.skipped.splice(..0, student.skipped.clone());
        hand_in
    }

    /// `outcomes` has what came of each of [`Rubric::tool_tasks`].
    pub fn grade(
        &self,
        mut student: Identity,
        hand_in: &HandIn,
        outcomes: Vec<ToolOutcome>,
        overrides: &Overrides,
    ) -> Grade {
        let choice = Choice::new(self, &student, hand_in, overrides);
        let is_built = !outcomes.is_empty();
        let mut outcomes = outcomes.into_iter();
        let mut tasks = Vec::new();
        for (index, task) in self.tasks.iter().enumerate() {
            if let Expected::Tool(tool) = &task.expected
                && let Some(outcome) = outcomes.next()
            {
                tasks.push(task.grade_tool(tool, outcome));
            } else {
                tasks.push(choice.grade(index));
            }
        }
        let mut skipped = hand_in.skipped.clone();
        let mut file_names = Vec::new();
        for file in &hand_in.files {
            let name = &file.upload.name;
            file_names.push(name.clone());
            let is_run = is_built && file.upload.is_part_of_tool();
            let is_chosen =
                choice.is_included(file) || tasks.iter().any(|task| task.names_file(name));
            if is_chosen || is_run {
                continue;
            }
            if file.upload.is_set_aside {
                skipped.push(SkippedFile::new(name, file.upload.why_set_aside()));
            } else {
                skipped.push(SkippedFile::new(name, choice.why_unused(file)));
            }
        }
        if tasks
            .iter()
            .any(|task| holds_several_students(&student, task, hand_in))
        {
            let doubt = "this may hold the work of several students; give it to `grade` alone";
            student.doubt.get_or_insert(doubt.into());
        }
        let mut grade = Grade {
            student,
            score: None,
            review: None,
            tasks,
            submitted: !hand_in.files.is_empty() || !skipped.is_empty(),
            skipped,
            file_names,
            fingerprint: hand_in.fingerprint(),
            lines_about_authors: lines_about_authors(hand_in, self),
            comments: Vec::new(),
            overridden: false,
            is_set_alone: false,
        };
        grade.add_up();
        grade
    }
}

impl Grade {
    /// What one of its tasks earns. It is `None` while the task or its owner needs review.
    pub(super) fn score_of(&self, task: &TaskGrade) -> Option<f64> {
        match self.student.doubt {
            _ if self.overridden => self.score,
            Some(_) => None,
            None => task.score,
        }
    }

    pub(super) fn is_absent(&self) -> bool {
        !self.submitted && self.score == Some(0.0)
    }

    pub(super) fn is_set_by_instructor(&self) -> bool {
        self.overridden || self.tasks.iter().any(|task| task.overridden)
    }

    /// Sets the score or the review, from the tasks and from any doubt about the student.
    pub(super) fn add_up(&mut self) {
        let mut reasons = Vec::from_iter(self.student.doubt.clone());
        let (mut earned, mut possible) = (0.0, 0.0);
        for task in &self.tasks {
            match &task.review {
                // A task with no points cannot change the score.
                Some(_) if task.points == 0.0 => {}
                Some(review) if self.tasks.len() == 1 => reasons.push(review.to_string()),
                Some(review) => reasons.push(format!("{}: {review}", task.task)),
                None => earned += task.points * task.score.unwrap_or(0.0),
            }
            possible += task.points;
        }
        // The score is rounded down, so that only right work gets 100.
        let score = (10.0 * earned / possible + 1e-9).floor() / 10.0;
        (self.score, self.review) = match reasons.is_empty() {
            true => (Some(score), None),
            false => (None, Some(reasons.join("; "))),
        };
    }

    /// Whether this is a file in a site's export that nobody has handed in, such as `index.html`.
    pub(super) fn is_only_a_stray(&self, overrides: &Overrides) -> bool {
        let is_answer = |task: &TaskGrade| {
            task.is_answer()
                && (task.file.is_some() || task.score.is_some() || !task.passed_over.is_empty())
        };
        self.student.is_stray
            && !self.tasks.iter().any(is_answer)
            && !overrides.mentions(&self.student.submission)
    }
}

/// Whether the equally good answers to a task seem to come from several students. They do if they
/// have the names of Canvas, if the submission is named as a part of a class is, or if it comes
/// from no site, holds only folders, and each has such an answer.
fn holds_several_students(student: &Identity, task: &TaskGrade, hand_in: &HandIn) -> bool {
    if is_named_as_part_of_class(&student.submission) {
        let top = |file: &HandedFile| Some(file.upload.name.split_once('/')?.0.to_owned());
        let folders = BTreeSet::from_iter(hand_in.files.iter().filter_map(top));
        if !task.passed_over.is_empty() || folders.len() > 1 {
            return true;
        }
    }
    let (mut students, mut folders) = (BTreeSet::new(), BTreeSet::new());
    for path in task.file.iter().chain(&task.passed_over) {
        let name = path.rsplit('/').next().unwrap_or_default();
        students.extend(Site::Canvas.submission_in(name));
        folders.extend(path.split_once('/').map(|(folder, _)| folder));
    }
    let is_in_one = |file: &HandedFile| {
        let folder = file.upload.name.split_once('/');
        file.upload.is_set_aside || folder.is_some_and(|(folder, _)| folders.contains(folder))
    };
    let is_in_folders = folders.len() > 1 && hand_in.files.iter().all(is_in_one);
    students.len() > 1 || student.site == Site::Plain && is_in_folders
}
