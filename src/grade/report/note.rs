//! The note for one student. It has all that is needed to check the score by hand, and nothing
//! about any other student.

use std::collections::{HashMap, HashSet};

use super::{Class, by_reason, choice};
use crate::grade::Grade;
use crate::grade::class::Site;
use crate::grade::task_grade::TaskGrade;
use crate::grade::tool_task::FailedRun;
use crate::source::printable;

const OWNER_IN_DOUBT: &str =
    "It is not certain which work counts for you. Your instructor will look at it.\n";
const NO_WORK_FOUND: &str =
    "No work is known to be yours, so you have no score yet. Your instructor will look at it.\n";

/// Whether a note shows the right code and the lines of the reference.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answers {
    Shown,
    Hidden,
}

impl Class<'_> {
    /// The name of a file for each student's note, and the note. No two names differ only in case.
    pub fn notes(&self) -> impl Iterator<Item = (String, String)> {
        // Two members of a team may have one name.
        let mut uses = HashMap::<String, usize>::new();
        for grade in &self.grades {
            *uses.entry(grade.note_name()).or_default() += 1;
        }
        let mut taken = HashSet::new();
        self.grades.iter().map(move |grade| {
            let mut stem = grade.note_name();
            if uses[&stem] > 1
                && let Some(id) = &grade.student.id
            {
                stem += &format!(" - {}", harmless(id, 40));
            }
            let mut name = format!("{stem}.feedback.txt");
            let mut copy = 1;
            while !taken.insert(name.to_lowercase()) {
                copy += 1;
                name = format!("{stem}-{copy}.feedback.txt");
            }
            (name, self.feedback(grade))
        })
    }

    pub fn feedback(&self, grade: &Grade) -> String {
        let (title, student) = (printable(self.title), who(grade));
        let mut note = format!("Feedback on {title}\nfor {}: ", printable(&student));
        // An absent student may be excused, or may have a grade for work on paper.
        if !grade.submitted && !grade.is_set_by_instructor() && grade.score.is_some() {
            return format!("{note}nothing was submitted\n{}", comments(grade));
        }
        note += &format!("{}\n", result(grade.score));
        note += &comments(grade);
        // The files may be another student's, and a student with none may have handed in work.
        if grade.student.doubt.is_some() && !grade.overridden {
            let doubt = if grade.submitted {
                OWNER_IN_DOUBT
            } else {
                NO_WORK_FOUND
            };
            return format!("{note}\n{doubt}");
        }
        if !grade.submitted && (grade.student.doubt.is_some() || grade.overridden) {
            return note;
        }
        let has_several_tasks = grade.tasks.len() > 1;
        for (index, task) in grade.tasks.iter().enumerate() {
            if grade.overridden && task.review.is_some() && has_several_tasks {
                continue;
            }
            if has_several_tasks {
                note += &format!(
                    "\n== {}: {} ==\n",
                    printable(&task.task),
                    result(task.score)
                );
            }
            note += &format!("\n{}", self.about_task(index, task, Answers::Shown));
        }
        if has_several_tasks && let Some(score) = grade.score {
            note += &format!("\n== The whole score ==\n\n{}", whole_score(grade, score));
        }
        if !grade.skipped.is_empty() {
            note += &format!("\n{}", skipped_files(grade));
        }
        note
    }

    /// The file that counts, each finding with its cost, and the sum. `index` is the task's.
    pub(super) fn about_task(&self, index: usize, task: &TaskGrade, answers: Answers) -> String {
        let reference = self.rubric.tasks[index].reference();
        let reference = reference.map_or("source", |reference| reference.source.file_name());
        let unnamed = if task.features.is_empty() {
            &task.task
        } else {
            "output"
        };
        let file = task.file.as_deref().unwrap_or(unnamed);
        let mut paragraphs = Vec::new();
        if let Some(choice) = choice(task).filter(|_| task.review.is_none()) {
            paragraphs.push(format!("Of several files, {}.\n", printable(&choice)));
        }
        for note in &task.notes {
            paragraphs.push(format!("{}\n", printable(note)));
        }
        let mut subtracted = String::new();
        let mut runs = task.runs.iter();
        for finding in &task.findings {
            let run = runs.next();
            let is_hidden = answers == Answers::Hidden && run.is_some_and(|run| run.is_secret);
            match answers {
                // The student's program could print the course's own source.
                _ if is_hidden => {
                    let (cause, cost) = (finding.cause.meaning(), finding.cost.unwrap_or(0.0));
                    paragraphs.push(format!(
                        "In a test of the course's own: {cause} It costs {cost}.\n"
                    ));
                }
                // The reason for the review says the same.
                _ if finding.cost.is_none() && !task.is_answer() => {}
                Answers::Shown => paragraphs.push(finding.text(file, reference)),
                Answers::Hidden => paragraphs.push(finding.without_answers().text(file, reference)),
            }
            paragraphs.extend(run.filter(|_| !is_hidden).map(about_run));
            if let Some(cost) = finding.cost {
                subtracted += &format!(" - {cost}");
            }
        }
        paragraphs.extend(runs.map(about_run));
        let score = task.score.unwrap_or(0.0);
        paragraphs.push(match &task.review {
            Some(review) => format!("This needs review: {}.\n", printable(&review.to_string())),
            None if task.overridden => format!("Your instructor has set the score to {score}.\n"),
            None if !subtracted.is_empty() => format!("The score is 100{subtracted} = {score}.\n"),
            None if task.findings.is_empty() && task.notes.is_empty() => {
                "Nothing is wrong.\n".into()
            }
            None => "No points are lost.\n".into(),
        });
        paragraphs.join("\n")
    }
}

fn about_run(failed: &FailedRun) -> String {
    match failed.input.is_empty() {
        true => failed.run.text(),
        false => format!("The test:\n{}{}", failed.input, failed.run.text()),
    }
}

impl Grade {
    /// The name of the note's file, without its ending. A student chooses the name of their
    /// submission, so only its harmless characters are kept.
    pub fn note_name(&self) -> String {
        const MAX_BYTES: usize = 150;
        let student = &self.student;
        // The end of a path says whose it is, so a long one loses its first folders.
        let mut path = student.submission.as_str();
        while path.len() > MAX_BYTES
            && let Some((_, rest)) = path.split_once('/')
        {
            path = rest;
        }
        let whole = match student.name.as_ref().or(student.id.as_ref()) {
            _ if student.is_disowned => format!("nobody - {path}"),
            Some(name) if student.is_reassigned() => match &student.id {
                Some(id) if id != name => format!("{name} - {id}"),
                _ => name.clone(),
            },
            Some(name) if student.is_in_team || student.site == Site::Gradescope => {
                format!("{name} - {path}")
            }
            _ => path.to_owned(),
        };
        harmless(&whole, MAX_BYTES)
    }
}

fn harmless(text: &str, most_bytes: usize) -> String {
    let mut name = String::new();
    for c in text.trim_start_matches(['.', '-']).chars() {
        let is_kept = c.is_alphanumeric() || matches!(c, '-' | '.' | ' ');
        if name.len() < most_bytes {
            name.push(if is_kept { c } else { '_' });
        }
    }
    name
}

fn result(score: Option<f64>) -> String {
    match score {
        Some(score) => format!("{score} of 100"),
        None => "needs review".into(),
    }
}

/// The student's name, with whatever else is known about them.
fn who(grade: &Grade) -> String {
    let student = &grade.student;
    let own = match &student.id {
        _ if !student.is_reassigned() => Some(&student.submission),
        id => id.as_ref(),
    };
    let name = student.name.as_ref().or(own).unwrap_or(&student.submission);
    let mut known = Vec::new();
    for text in own.into_iter().chain(&student.id) {
        if text != name && !known.contains(&text.as_str()) {
            known.push(text);
        }
    }
    if student.late == Some(true) {
        known.push("late");
    }
    match known.is_empty() {
        true => name.clone(),
        false => format!("{name} ({})", known.join(", ")),
    }
}

fn whole_score(grade: &Grade, score: f64) -> String {
    if grade.overridden {
        return format!("Your instructor has set the score to {score}.\n");
    }
    let (mut text, mut terms, mut possible) = (String::new(), Vec::new(), 0.0);
    for task in &grade.tasks {
        text += &format!(
            "{} has the weight {}.\n",
            printable(&task.task),
            task.points
        );
        terms.push(format!("{} x {}", task.points, task.score.unwrap_or(0.0)));
        possible += task.points;
    }
    let sum = terms.join(" + ");
    format!("{text}The score is ({sum}) / {possible} = {score}, rounded down.\n")
}

pub(super) fn comments(grade: &Grade) -> String {
    let mut text = String::new();
    for comment in &grade.comments {
        let lines = Vec::from_iter(comment.lines().map(printable));
        text += &format!("\nFrom your instructor: {}\n", lines.join("\n"));
    }
    text
}

pub(super) fn skipped_files(grade: &Grade) -> String {
    let mut text = String::new();
    for files in by_reason(&grade.skipped) {
        text += &format!("Skipped: {}\n", printable(&files));
    }
    text
}
