//! Which task a file is meant for, where several tasks take it.

use super::{Choice, JudgedFile, POOR_SCORE};
use crate::diff::TableKind;
use crate::grade::names::{folded, word_ranges};
use crate::grade::review::Review;
use crate::grade::rubric::{Expected, Task};
use crate::grade::task_grade::{Suitability, TaskGrade};
use crate::grade::trial::Trial;

impl<'a> Choice<'a> {
    /// The candidates for one task, without the files that clearly have another purpose: those that
    /// are only a part of another file, and those that are meant for another task.
    pub(super) fn own_candidates(&self, task: usize) -> Vec<&JudgedFile<'a>> {
        let (mut own, mut shared) = (Vec::new(), Vec::new());
        for candidate in &self.candidates[task] {
            let is_whole = |other: &JudgedFile| {
                !self.is_included(other.file) && other.grade.score >= candidate.grade.score
            };
            if self.is_included(candidate.file) && self.candidates[task].iter().any(is_whole) {
                continue;
            }
            match self.other_task_meant(candidate, task) {
                None => own.push(candidate),
                // One file may be meant to answer several tasks about one program.
                Some(other) if self.may_share(candidate, other, task) => shared.push(candidate),
                // One that needs review here may hold this task's answer too.
                Some(_) if may_hold_more(&candidate.grade) => shared.push(candidate),
                Some(_) => {}
            }
        }
        if !own.iter().any(|candidate| candidate.grade.is_answer()) {
            shared.retain(|it| it.grade.suitability != Suitability::Unreadable);
            own.extend(shared);
        }
        own
    }

    /// A file is meant for the task that it answers best. But `fig2-5.obj` is meant for
    /// `fig2-5.asm`, unless it is wholly right for another task.
    fn other_task_meant(&self, candidate: &JudgedFile, task: usize) -> Option<usize> {
        let score = candidate.grade.score;
        let is_better = |it: &JudgedFile| {
            it.is(candidate.file) && it.grade.is_answer() && it.grade.score > score
        };
        let is_right = |it: &JudgedFile| is_better(it) && it.grade.score == Some(100.0);
        let mut tasks = self.candidates.iter();
        let better = tasks.position(|files| files.iter().any(is_better));
        match self.task_named(candidate) {
            _ if self.all_candidates().any(is_right) => better,
            Some(named) if !self.may_share(candidate, named, task) && score < Some(100.0) => {
                Some(named)
            }
            Some(_) => better.filter(|&other| self.may_share(candidate, other, task)),
            None => better,
        }
    }

    /// The first task whose reference has the file's name, or the only one that has it itself.
    fn task_named(&self, candidate: &JudgedFile) -> Option<usize> {
        let file_name = candidate.file.upload.file_name();
        let name = folded(file_name);
        let has_such_reference = |task: &Task| {
            let stem = task.reference().map(|it| folded(it.source.stem()));
            stem.is_some_and(|stem| name.starts_with(&(stem + ".")))
        };
        let words = Vec::from_iter(
            word_ranges(file_name)
                .into_iter()
                .map(|it| folded(&file_name[it])),
        );
        let tasks = &self.rubric.tasks;
        let mut named = Vec::from_iter(0..tasks.len());
        named.retain(|&it| tasks[it].takes_a_source() && words.contains(&folded(&tasks[it].name)));
        match named[..] {
            [only] => Some(only),
            _ => tasks.iter().position(has_such_reference),
        }
    }

    /// Whether a file that is meant for the task `other` may be meant for `task` too.
    fn may_share(&self, candidate: &JudgedFile, other: usize, task: usize) -> bool {
        let own = &self.rubric.tasks[task];
        let is_named_for_other = other != task
            && own.reference().is_none()
            && !own.has_one_file_name()
            && self.task_named(candidate) == Some(other);
        self.have_one_program(other, task) && !is_named_for_other
    }

    /// Tasks with no reference may test one program, unless their files or their runs differ.
    pub(super) fn have_one_program(&self, task: usize, other: usize) -> bool {
        let (task, other) = (&self.rubric.tasks[task], &self.rubric.tasks[other]);
        let contradicts = |own: &Trial| other.trials.iter().any(|it| own.contradicts(it));
        match (task.reference(), other.reference()) {
            (Some(own), Some(others)) => own.source.text() == others.source.text(),
            (None, None) => task.file == other.file && !task.trials.iter().any(contradicts),
            _ => false,
        }
    }

    /// A program that is right for one task may pass some runs of another by chance.
    pub(super) fn why_by_chance(&self, index: usize, answer: &TaskGrade) -> Option<String> {
        let task = &self.rubric.tasks[index];
        if !task.takes_a_source()
            || task.reference().is_some()
            || task.has_one_file_name()
            || answer.score == Some(0.0)
        {
            return None;
        }
        let is_right =
            |it: &&JudgedFile| it.grade.file == answer.file && it.grade.score == Some(100.0);
        let right = self.all_candidates().find(is_right)?;
        Some(format!(
            "{} answers {}, and may not be meant for this task; if one program is for both, \
             give both the same `file` with no `*`",
            right.file.upload.name, right.grade.task
        ))
    }

    /// If two tasks have similar programs, a faulty file may get nearly the same score for both.
    pub(super) fn why_close(&self, index: usize) -> Option<String> {
        const MARGIN: f64 = 3.0;
        for own in &self.candidates[index] {
            let is_close = |other: &&JudgedFile| match (own.grade.score, other.grade.score) {
                (Some(own), Some(other)) => {
                    own >= POOR_SCORE && other < 100.0 && own + MARGIN > other
                }
                _ => false,
            };
            if let (Some(task), None) = (self.other_task_meant(own, index), self.task_named(own))
                && let Some(other) = self.candidates[task]
                    .iter()
                    .filter(|it| it.is(own.file))
                    .find(is_close)
            {
                let (name, task) = (&own.file.upload.name, &other.grade.task);
                return Some(format!("{name} may be meant for this task, or for {task}"));
            }
        }
        None
    }

    /// The answer to a similar task earns a few points here by chance, and its causes are false.
    pub(super) fn unless_for_other_task(&self, index: usize, grade: TaskGrade) -> TaskGrade {
        let mut files = self.hand_in.files.iter();
        let file = files.find(|it| Some(&it.upload.name) == grade.file.as_ref());
        let is_poor = grade.score > Some(0.0) && grade.score < Some(POOR_SCORE);
        let Some(file) = file.filter(|_| is_poor) else {
            return grade;
        };
        for (other, task) in self.rubric.tasks.iter().enumerate() {
            if task.reference().is_some()
                && !self.have_one_program(index, other)
                && self.judge(task, file).grade.score >= Some(POOR_SCORE)
            {
                let reason = format!(
                    "{} seems to be the answer to {}",
                    file.upload.name, task.name
                );
                let findings = Vec::new();
                return TaskGrade { findings, ..grade }.needing(Review::OtherTask(reason));
            }
        }
        grade
    }

    /// A listing has all that an intermediate file has, but the rubric may ask for both.
    pub(super) fn is_the_listing(&self, task: &Task, answer: &TaskGrade) -> bool {
        let asks_for = |task: &Task, kind| match &task.expected {
            Expected::Table(_, table) => table.kind == kind,
            _ => false,
        };
        let mut listings = Vec::new();
        for (other, files) in self.rubric.tasks.iter().zip(&self.candidates) {
            if asks_for(other, TableKind::Listing) && task.file.is_none() {
                listings.extend(files.iter().filter(|it| it.grade.score >= Some(POOR_SCORE)));
            }
        }
        asks_for(task, TableKind::Intermediate)
            && listings.iter().any(|it| it.grade.file == answer.file)
    }
}

fn may_hold_more(grade: &TaskGrade) -> bool {
    grade.suitability == Suitability::AsAsked && matches!(grade.review, Some(Review::Unreadable(_)))
}

impl Task {
    fn has_one_file_name(&self) -> bool {
        self.file.as_ref().is_some_and(|it| !it.contains('*'))
    }
}
