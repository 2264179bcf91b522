//! Grades one student: chooses the file that answers each task, and adds up the tasks.

use std::cmp::Reverse;

use serde::Serialize;

use super::assembler_task::AssemblerOutcome;
use super::class::{Identity, SkippedFile};
use super::rubric::{Expected, Rubric, Task};
use super::task::{Suitability, TaskGrade};
use crate::source::Source;

/// One of a student's files.
pub struct Submitted {
    pub name: String,
    /// Its text, or a sentence that says why there is none.
    pub content: Result<Source, String>,
}

/// All that one student has handed in.
#[derive(Default)]
pub struct Work {
    pub files: Vec<Submitted>,
    /// The files that were set aside before they were read.
    pub skipped: Vec<SkippedFile>,
    /// What came of each of [`Rubric::assembler_tasks`].
    pub assemblers: Vec<AssemblerOutcome>,
}

#[derive(Serialize)]
pub struct Grade {
    pub submission: String,
    /// From 0 to 100, rounded down to a tenth.
    pub score: f64,
    pub tasks: Vec<TaskGrade>,
    pub name: Option<String>,
    pub id: Option<String>,
    /// Whether the work was late, if the course site says.
    pub late: Option<bool>,
    /// Whether any file was handed in.
    pub submitted: bool,
    pub skipped: Vec<SkippedFile>,
}

impl Rubric {
    /// Whether a task would take a file of this name as its answer.
    pub fn asks_for(&self, student: &Identity, name: &str) -> bool {
        self.tasks.iter().any(|task| task.takes(student, name))
    }

    pub fn grade(&self, student: &Identity, work: Work) -> Grade {
        let Work {
            files,
            mut skipped,
            assemblers,
        } = work;
        let (files, are_all_used) = (&files[..], !assemblers.is_empty());
        let mut assemblers = assemblers.into_iter();
        let submitted = !files.is_empty() || !skipped.is_empty();
        // A lone file for a lone task is the answer, whatever it is called.
        let is_only_answer = self.tasks.len() == 1 && files.len() == 1;
        let mut reasons: Vec<Option<String>> = files
            .iter()
            .map(|file| file.content.as_ref().err().cloned())
            .collect();
        let mut tasks = Vec::new();
        for task in &self.tasks {
            if let Expected::Assembler(_) = task.expected
                && let Some(outcome) = assemblers.next()
            {
                tasks.push(task.grade_assembler(outcome));
                continue;
            }
            let mut candidates = Vec::new();
            for (file, reason) in files.iter().zip(&mut reasons) {
                if is_only_answer || task.takes(student, &file.name) {
                    let grade = task.grade_submitted(file);
                    if grade.suitability == Suitability::Unreadable {
                        *reason = Some(grade.findings[0].message.clone());
                    }
                    candidates.push(grade);
                }
            }
            tasks.push(best_of(candidates).unwrap_or_else(|| task.unanswered(files)));
        }
        for (file, reason) in files.iter().zip(reasons) {
            let is_named = |task: &TaskGrade| {
                task.file
                    .iter()
                    .chain(&task.passed_over)
                    .any(|name| *name == file.name)
            };
            if !are_all_used && !tasks.iter().any(is_named) {
                let reason =
                    reason.unwrap_or_else(|| "no task asks for a file of this name".into());
                skipped.push(SkippedFile::new(&file.name, reason));
            }
        }
        Grade {
            submission: student.submission.clone(),
            score: weighted_score(&tasks),
            tasks,
            name: student.name.clone(),
            id: student.id.clone(),
            late: student.late,
            submitted,
            skipped,
        }
    }
}

/// Rounds down to a tenth, so that only right work gets 100.
fn weighted_score(tasks: &[TaskGrade]) -> f64 {
    let earned: f64 = tasks.iter().map(|task| task.points * task.score).sum();
    let possible: f64 = tasks.iter().map(|task| task.points).sum();
    (10.0 * earned / possible + 1e-9).floor() / 10.0
}

/// Of several files that could be the answer, the best counts. The others are named with it,
/// because the best may be the instructor's own handout.
fn best_of(mut candidates: Vec<TaskGrade>) -> Option<TaskGrade> {
    candidates.sort_by_key(|grade| Reverse((grade.suitability, (10.0 * grade.score) as u32)));
    let mut candidates = candidates.into_iter();
    let mut best = candidates.next()?;
    let is_rival = |other: &TaskGrade| {
        other.suitability != Suitability::Unreadable
            || best.suitability != Suitability::Unreadable && extension(other) == extension(&best)
    };
    best.passed_over = candidates
        .filter(is_rival)
        .filter_map(|other| other.file)
        .collect();
    Some(best)
}

fn extension(grade: &TaskGrade) -> Option<&str> {
    Some(grade.file.as_ref()?.rsplit_once('.')?.1)
}

impl Task {
    fn takes(&self, student: &Identity, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or_default();
        let Some(pattern) = &self.file else {
            return true;
        };
        fits(pattern, name)
            || student
                .site
                .name_before_renaming(name)
                .is_some_and(|name| fits(pattern, &name))
    }

    fn grade_submitted(&self, file: &Submitted) -> TaskGrade {
        let grade = match &file.content {
            Ok(source) => self.grade_file(source),
            Err(reason) => self.unreadable(reason),
        };
        TaskGrade {
            file: Some(file.name.clone()),
            ..grade
        }
    }

    fn unanswered(&self, files: &[Submitted]) -> TaskGrade {
        match &self.file {
            Some(pattern) if !files.is_empty() => {
                self.unreadable(&format!("no file is named {pattern}"))
            }
            _ => self.unreadable("nothing was submitted"),
        }
    }
}

/// Whether a file's name fits a pattern in which `*` stands for anything, in any case.
fn fits(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
    let Some((first, after)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, last) = after.rsplit_once('*').unwrap_or(("", after));
    let Some(inner) = name
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last))
    else {
        return false;
    };
    let after_middle = middle
        .split('*')
        .try_fold(inner, |rest, part| Some(rest.split_once(part)?.1));
    after_middle.is_some()
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_stands_for_anything_and_case_does_not_matter() {
        assert!(fits("copy.obj", "COPY.obj") && fits("*.obj", ".obj") && fits("a*b*c", "a-b-c"));
        assert!(!fits("copy.obj", "copy.obj.txt") && !fits("a*a", "a") && !fits("a*b*c", "a-c"));
    }
}
