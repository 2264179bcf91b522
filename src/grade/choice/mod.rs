//! Chooses the file of one student that answers each task.
//!
//! A task gets a score only if every choice of file would give that score. Otherwise it needs
//! review.

mod doubts;
mod parts;
mod purpose;

use super::class::{Identity, is_named_as_archive};
use super::file_names::is_named_as_program;
use super::handin::{Content, HandIn, HandedFile, Upload};
use super::handouts::{Listed, how_listed, is_named_as_handout, speaks_as_handout};
use super::includes::Includes;
use super::overrides::Overrides;
use super::review::Review;
use super::rubric::{Expected, Rubric, Task};
use super::task_grade::{Suitability, TaskGrade};
use crate::diff::Cause;

/// A review names at most this many files.
const MOST_RIVALS_NAMED: usize = 5;
/// A file that scores less may be only a sample or a draft.
pub const POOR_SCORE: f64 = 50.0;

pub(super) struct Choice<'a> {
    rubric: &'a Rubric,
    student: &'a Identity,
    hand_in: &'a HandIn,
    overrides: &'a Overrides,
    includes: Includes,
    /// For each task, the files that it takes.
    candidates: Vec<Vec<JudgedFile<'a>>>,
}

/// One file, and its grade as the answer to one task.
struct JudgedFile<'a> {
    file: &'a HandedFile,
    grade: TaskGrade,
}

impl JudgedFile<'_> {
    fn is(&self, file: &HandedFile) -> bool {
        std::ptr::eq(self.file, file)
    }
}

impl<'a> Choice<'a> {
    pub fn new(
        rubric: &'a Rubric,
        student: &'a Identity,
        hand_in: &'a HandIn,
        overrides: &'a Overrides,
    ) -> Self {
        let mut choice = Choice {
            rubric,
            student,
            hand_in,
            overrides,
            includes: Includes::new(hand_in, &rubric.finder),
            candidates: Vec::new(),
        };
        let mut current = Vec::from_iter(&hand_in.files);
        current.retain(|file| !file.upload.is_set_aside && !choice.is_handout(file));
        // A lone file for a lone task is the answer, whatever it is called.
        let is_lone = rubric.tasks.len() == 1 && current.len() == 1;
        for task in &rubric.tasks {
            let mut files = current.clone();
            let takes_a_file = !matches!(task.expected, Expected::Tool(_));
            files.retain(|file| takes_a_file && (is_lone || task.takes(&file.upload)));
            files.retain(|file| !is_renamed_for_another(&file.upload, task, rubric));
            // All are judged even if one is chosen, because that shows which files are included.
            let mut judged = Vec::from_iter(files.into_iter().map(|file| choice.judge(task, file)));
            if let Some(chosen) = overrides.chosen_file(student, task, hand_in) {
                let mut own = choice.judge(task, chosen);
                let better = judged.iter().find(|it| {
                    it.grade.score > own.grade.score && !choice.may_be_handout(task, &it.grade)
                });
                own.grade.better_file =
                    better.and_then(|it| it.grade.file.clone().zip(it.grade.score));
                judged = vec![own];
            }
            choice.candidates.push(judged);
        }
        choice
    }

    /// The grade of the task with this index.
    pub fn grade(&self, index: usize) -> TaskGrade {
        let task = &self.rubric.tasks[index];
        let mut own = self.own_candidates(index);
        // Of files with one score, the note is about the first. A folder often holds an old copy.
        own.sort_by_key(|candidate| {
            let depth = candidate.file.upload.name.matches('/').count();
            let grade = &candidate.grade;
            (
                self.may_be_handout(task, grade),
                self.is_the_listing(task, grade),
                depth,
                task.takes_a_source() && !parts::may_be_whole(candidate.file),
            )
        });
        let chosen = self.overrides.chosen_file(self.student, task, self.hand_in);
        match best_answer(task, &own) {
            Some(answer) if answer.score.is_none() => answer,
            Some(answer) if chosen.is_some() => self.unless_in_parts(task, answer),
            Some(answer) if self.may_be_handout(task, &answer) => {
                let name = answer.file.clone().unwrap_or_default();
                answer.needing(Review::HandedOut(name))
            }
            Some(answer) if answer.file.as_deref().is_some_and(is_named_as_program) => {
                let name = answer.file.clone().unwrap_or_default();
                let reason = format!("{name} is a program, which may only quote an answer");
                answer.needing(Review::Unreadable(reason))
            }
            Some(answer)
                if task.takes_a_source()
                    && answer.suitability == Suitability::Substitute
                    && answer.score == Some(0.0) =>
            {
                let reason = "the file holds a source among other text, and does not assemble";
                answer.needing(Review::Unreadable(reason.into()))
            }
            Some(answer) if self.is_the_listing(task, &answer) => {
                let name = answer.file.clone().unwrap_or_default();
                answer.needing(Review::OtherTask(format!(
                    "{name} is the listing, and there is no intermediate file of its own"
                )))
            }
            Some(answer) => self.unless_rivalled(index, answer),
            None => match self.why_close(index) {
                Some(reason) => task.for_review(Review::OtherTask(reason)),
                None => self.unless_for_other_task(index, self.unanswered(task, &own)),
            },
        }
    }

    /// The grade of an answer, unless one of the student's other files puts it in doubt.
    fn unless_rivalled(&self, index: usize, answer: TaskGrade) -> TaskGrade {
        let task = &self.rubric.tasks[index];
        let answer = self.unless_in_parts(task, answer);
        if answer.score.is_none() {
            return answer;
        }
        if answer.score == Some(100.0) {
            return self.unless_beside_own(task, answer);
        }
        let reason = self.why_copied(index, &answer);
        match reason.or(self.why_by_chance(index, &answer)) {
            Some(reason) => answer.needing(Review::OtherTask(reason)),
            None => self.unless_for_other_task(index, self.unless_in_doubt(task, answer)),
        }
    }

    pub fn is_included(&self, file: &HandedFile) -> bool {
        self.includes.has_included(&file.upload.name)
    }

    pub fn why_unused(&self, file: &HandedFile) -> String {
        let judged = self.all_candidates().find(|candidate| candidate.is(file));
        let mut tasks = self.rubric.tasks.iter();
        let is_asked_for = tasks.any(|task| task.takes(&file.upload));
        match (&file.content, judged) {
            _ if self.is_handout(file) => "it was handed out".into(),
            (Content::Unreadable(reason), _) => reason.clone(),
            (_, None) if !is_asked_for => "no task asks for a file of this name".into(),
            (_, Some(it)) if !it.grade.is_answer() => match &it.grade.findings[0] {
                first if first.cause == Cause::Unreadable => first.message.clone(),
                _ => "it is another program than the task's".into(),
            },
            _ => "another file is the answer".into(),
        }
    }

    fn all_candidates(&self) -> impl Iterator<Item = &JudgedFile<'a>> {
        self.candidates.iter().flatten()
    }

    fn listed(&self, file: &HandedFile) -> Listed {
        let mut listed = Listed::No;
        for pattern in self.rubric.handouts.iter().flatten() {
            for path in file.upload.names() {
                listed = listed.max(how_listed(path, pattern));
            }
        }
        listed
    }

    fn is_handout(&self, file: &HandedFile) -> bool {
        let mut drivers = self.rubric.tasks.iter().flat_map(|task| &task.with);
        let is_driver = match &file.content {
            Content::Text(own) => drivers.any(|it| it.text().lines().eq(own.text().lines())),
            _ => false,
        };
        is_driver || self.listed(file) != Listed::No
    }

    /// A rubric's list may miss a file, so its name and its words count too, unless nothing was
    /// handed out.
    fn may_be_handout(&self, task: &Task, answer: &TaskGrade) -> bool {
        let is_none_handed_out = self.rubric.handouts.as_ref().is_some_and(Vec::is_empty);
        let (Some(path), false) = (&answer.file, is_none_handed_out) else {
            return false;
        };
        let given_names = [
            task.file.as_deref(),
            task.reference().map(|reference| reference.source.stem()),
            self.student.name.as_deref(),
        ];
        let given_names = given_names.map(Option::unwrap_or_default).join(" ");
        let quotes_answer = |file: &HandedFile| match &file.content {
            Content::Text(source) => file.upload.name == *path && speaks_as_handout(source),
            _ => false,
        };
        is_named_as_handout(path, &given_names, self.hand_in)
            || !task.takes_a_source() && self.hand_in.files.iter().any(quotes_answer)
    }

    fn judge(&self, task: &Task, file: &'a HandedFile) -> JudgedFile<'a> {
        let mut grade = match &file.content {
            Content::Text(source) => task.grade_file(source, &self.includes.finder),
            Content::Empty => task.no_answer("the file is empty"),
            Content::Unreadable(reason) => task.unreadable(reason),
        };
        // A README may quote some records.
        if file.upload.file_name().to_lowercase().starts_with("readme") {
            grade.suitability = grade.suitability.min(Suitability::Substitute);
        }
        grade.file = Some(file.upload.name.clone());
        JudgedFile { file, grade }
    }
}

/// Canvas may have renamed `q1.s` to `q1-2.s`. That is no answer to the task that asks for `*2.s`.
fn is_renamed_for_another(upload: &Upload, task: &Task, rubric: &Rubric) -> bool {
    let Some(name) = upload.original_name.clone() else {
        return false;
    };
    let original = Upload::new(name, upload.stored.clone());
    task.file.as_ref().is_some_and(|it| it.starts_with('*'))
        && !task.takes(&original)
        && rubric
            .tasks
            .iter()
            .any(|it| it.file.is_some() && it.takes(&original))
}

/// The grade of a task, if any file is a real attempt at it.
fn best_answer(task: &Task, candidates: &[&JudgedFile]) -> Option<TaskGrade> {
    let answers = candidates
        .iter()
        .filter(|candidate| candidate.grade.is_answer());
    // Of equally suitable files, this takes the first.
    let best = answers
        .rev()
        .max_by_key(|answer| answer.grade.suitability)?;
    let mut rivals = candidates.to_vec();
    rivals.retain(|other| !other.is(best.file) && is_rival(other, best));
    let names = rivals.iter().map(|rival| rival.file.upload.name.clone());
    if rivals
        .iter()
        .all(|rival| rival.grade.score == best.grade.score)
    {
        return Some(TaskGrade {
            passed_over: names.collect(),
            ..best.grade.clone()
        });
    }
    let mut results = Vec::new();
    for candidate in [best].into_iter().chain(&rivals).take(MOST_RIVALS_NAMED) {
        let name = &candidate.file.upload.name;
        results.push(match &candidate.grade.review {
            Some(review) => format!("{name} has no score ({review})"),
            None => format!("{name} scores {}", candidate.grade.score.unwrap_or(0.0)),
        });
    }
    let review = Review::SeveralAnswers(results.join(", "));
    Some(TaskGrade {
        passed_over: names.chain([best.file.upload.name.clone()]).collect(),
        suitability: Suitability::AsAsked,
        ..task.for_review(review)
    })
}

/// Whether a file may be the student's real answer, in place of `best`. An empty `mine.obj` beside
/// the instructor's `handout.obj` may be. A `README.txt` beside `output.txt` is not.
fn is_rival(other: &JudgedFile, best: &JudgedFile) -> bool {
    let extension = |candidate: &JudgedFile| {
        let (_, extension) = candidate.file.upload.file_name().rsplit_once('.')?;
        Some(extension.to_lowercase()).filter(|extension| extension != "txt")
    };
    let is_archive = is_named_as_archive(&other.file.upload.name);
    let has_no_text = !matches!(other.file.content, Content::Text(_));
    match other.grade.suitability {
        suitability if suitability == best.grade.suitability => true,
        _ if other.file.upload.is_typed_answer => true,
        Suitability::OtherWork if !has_no_text => false,
        // An archive that cannot be opened may hold anything.
        Suitability::Unreadable if is_archive && best.grade.score != Some(100.0) => true,
        _ => extension(best).is_some() && extension(other) == extension(best),
    }
}
