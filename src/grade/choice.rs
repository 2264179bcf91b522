//! Chooses the file of one student that answers each task.
//!
//! A task gets a score only if every choice of file would give that score. Otherwise it needs
//! review.

use std::cmp::Reverse;
use std::mem::discriminant;

use super::class::{Identity, folded, is_named_as_archive};
use super::file_names::{Listed, how_listed, is_named_as_document, is_named_as_handout};
use super::handin::{Content, HandIn, HandedFile, may_hold_code};
use super::includes::Includes;
use super::overrides::Overrides;
use super::review::Review;
use super::rubric::{Expected, Rubric, Task};
use super::task::{Suitability, TaskGrade};

/// A review names at most this many files.
const MOST_RIVALS_NAMED: usize = 5;
/// A file that scores less may be only a sample or a draft.
pub(super) const POOR_SCORE: f64 = 50.0;
const WORDS_OF_LATER_VERSIONS: [&str; 3] = ["correct", "final", "fix"];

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
        current.retain(|file| !file.upload.is_earlier && !choice.is_handout(file));
        // A lone file for a lone task is the answer, whatever it is called.
        let is_lone = rubric.tasks.len() == 1 && current.len() == 1;
        for task in &rubric.tasks {
            let mut files = current.clone();
            let takes_a_file = !matches!(task.expected, Expected::Tool(_));
            files.retain(|file| takes_a_file && (is_lone || task.takes(&file.upload)));
            if let Some(chosen) = overrides.chosen_file(student, task, hand_in) {
                files = vec![chosen];
            }
            let judged = Vec::from_iter(files.into_iter().map(|file| choice.judge(task, file)));
            choice.candidates.push(judged);
        }
        choice
    }

    /// The grade of the task with this index.
    pub fn grade(&self, index: usize) -> TaskGrade {
        let task = &self.rubric.tasks[index];
        let mut own = self.own_candidates(index);
        own.sort_by_key(|candidate| self.may_be_handout(task, &candidate.grade));
        let chosen = self.overrides.chosen_file(self.student, task, self.hand_in);
        match best_answer(task, &own) {
            Some(answer) if chosen.is_some() || answer.score.is_none() => answer,
            Some(answer) if self.may_be_handout(task, &answer) => {
                let name = answer.file.clone().unwrap_or_default();
                answer.needing(Review::HandedOut(name))
            }
            Some(answer) if answer.score == Some(100.0) => self.unless_beside_own(task, answer),
            Some(answer) => self.unless_in_doubt(task, answer),
            None => self.unanswered(task, &own),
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
            (_, Some(it)) if !it.grade.is_answer() => it.grade.findings[0].message.clone(),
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
        self.listed(file) != Listed::No
    }

    /// A rubric's list may miss a file, so a name counts too, unless nothing was handed out.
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
        is_named_as_handout(path, &given_names, self.hand_in)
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

    /// The candidates for one task, without the files that clearly have another purpose: those that
    /// are only a part of another file, and those that are meant for another task.
    fn own_candidates(&self, task: usize) -> Vec<&JudgedFile<'a>> {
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
                Some(other) if self.have_one_program(other, task) => shared.push(candidate),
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
        let name = folded(candidate.file.upload.file_name());
        let is_named_for = |other: &Task| match other.reference() {
            Some(reference) => name.starts_with(&(folded(reference.source.stem()) + ".")),
            None => false,
        };
        let mut tasks = self.candidates.iter();
        let better = tasks.position(|files| files.iter().any(is_better));
        match self.rubric.tasks.iter().position(is_named_for) {
            _ if self.all_candidates().any(is_right) => better,
            Some(named) if !self.have_one_program(named, task) && score < Some(100.0) => {
                Some(named)
            }
            Some(_) => better.filter(|&other| self.have_one_program(other, task)),
            None => better,
        }
    }

    fn have_one_program(&self, task: usize, other: usize) -> bool {
        let program = |at: usize| self.rubric.tasks[at].reference().map(|it| it.source.text());
        program(task) == program(other)
    }

    /// The files that have no score as the answer to any task, and are no part of another file.
    fn spare_files(&self) -> Vec<&'a HandedFile> {
        let mut files = Vec::from_iter(&self.hand_in.files);
        files.retain(|&file| {
            let answers =
                |it: &JudgedFile| it.is(file) && it.grade.is_answer() && it.grade.score.is_some();
            !self.all_candidates().any(answers) && !self.is_included(file)
        });
        files
    }

    /// The grade of a right answer, unless it lies in a folder as a handout might, and a file
    /// outside that folder looks like the student's own attempt.
    fn unless_beside_own(&self, task: &Task, answer: TaskGrade) -> TaskGrade {
        let path = answer.file.clone().unwrap_or_default();
        let Some((folder, name)) = path.rsplit_once('/') else {
            return answer;
        };
        for file in self.spare_files() {
            let upload = &file.upload;
            if upload.is_earlier || upload.name.starts_with(folder) || self.is_handout(file) {
                continue;
            }
            let other = self.judge(task, file).grade;
            let is_attempt =
                upload.file_name() == name || other.suitability == Suitability::AsAsked;
            if is_attempt && other.score != answer.score {
                let reason = format!(
                    "{path} is right, but {} may be the real answer",
                    upload.name
                );
                return answer.needing(Review::SeveralAnswers(reason));
            }
        }
        answer
    }

    /// The grade of a wrong answer, unless another file is likelier to be the real one.
    fn unless_in_doubt(&self, task: &Task, answer: TaskGrade) -> TaskGrade {
        let is_poor = answer.score < Some(POOR_SCORE);
        let own = answer.file.as_deref().unwrap_or_default();
        for file in self.spare_files() {
            if file.upload.is_earlier && !is_poor || self.is_handout(file) {
                continue;
            }
            let (name, other) = (&file.upload.name, self.judge(task, file).grade);
            let plain = folded(name);
            let is_document = is_named_as_document(name)
                && (!plain.contains("report") || answer.score == Some(0.0));
            let is_later_version = WORDS_OF_LATER_VERSIONS.iter().any(|it| plain.contains(it));
            if other.suitability >= answer.suitability && other.score > answer.score
                || is_poor && other.is_answer() && other.score > answer.score
                || is_document && (is_poor || is_later_version)
                || is_named_as_archive(name)
            {
                let score = answer.score.unwrap_or(0.0);
                let reason = format!("{own} scores {score}, and {name} may be the real answer");
                return answer.needing(Review::SeveralAnswers(reason));
            }
        }
        answer
    }

    /// The file that would answer a task best, if the task took it. The answer to a task of another
    /// kind counts too, because one file may hold both a listing and records.
    fn answer_under_another_name(&self, task: &Task) -> Option<String> {
        let spare = self.spare_files();
        let mut answers = Vec::new();
        for file in self
            .hand_in
            .files
            .iter()
            .filter(|it| !it.upload.is_earlier && !self.is_handout(it))
        {
            let grade = self.judge(task, file).grade;
            let mut others = self.rubric.tasks.iter().zip(&self.candidates);
            let answers_this_kind = others.any(|(other, judged)| {
                discriminant(&other.expected) == discriminant(&task.expected)
                    && judged.iter().any(|it| it.is(file) && it.grade.is_answer())
            });
            let holds_both = !answers_this_kind
                && grade.suitability == Suitability::AsAsked
                && grade.score >= Some(POOR_SCORE);
            if holds_both || grade.is_answer() && spare.iter().any(|&it| std::ptr::eq(it, file)) {
                answers.push(grade);
            }
        }
        answers.sort_by_key(|it| Reverse((it.suitability, it.score.map(|score| score as u32))));
        answers.into_iter().next()?.file
    }

    /// The grade when none of the task's `own` candidates is an answer. It is 0, unless the answer
    /// may be in a file that cannot be read, has another name, or belongs to an earlier attempt.
    fn unanswered(&self, task: &Task, own: &[&JudgedFile]) -> TaskGrade {
        // Beside a handout or the answer to another task, a text is likelier to be a README.
        let has_other_purpose = self.all_candidates().any(|it| it.grade.is_answer())
            || self.hand_in.files.iter().any(|file| self.is_handout(file));
        let mut unreadable = None;
        if let Some(name) = self.answer_under_another_name(task) {
            let wanted = task.file.clone().unwrap_or_default();
            return task.for_review(Review::OtherName { name, wanted });
        }
        for file in self.spare_files() {
            let name = file.upload.name.clone();
            let known = own.iter().find(|known| known.is(file));
            let grade = match known {
                Some(known) => known.grade.clone(),
                None => self.judge(task, file).grade,
            };
            if self.is_handout(file) {
                // A student may complete a skeleton, or write their own output over a handout.
                let is_untouched = self.listed(file) == Listed::ByFolder
                    && task.reference().is_some()
                    && grade.score == Some(100.0);
                if grade.is_answer() && !is_untouched {
                    return task.for_review(Review::ChangedHandout(name));
                }
                continue;
            }
            match (&file.content, file.upload.is_earlier) {
                (_, true) if grade.is_answer() => {
                    return task.for_review(Review::EarlierAttempt(name));
                }
                (Content::Text(text), _)
                    if has_other_purpose
                        && !may_hold_code(text.text())
                        && !is_named_as_document(&name) => {}
                (_, false)
                    if grade.review.is_some() && (unreadable.is_none() || known.is_some()) =>
                {
                    unreadable = Some(grade);
                }
                _ => {}
            }
        }
        if let Some(grade) = &mut unreadable
            && let (Some(Review::Unreadable(reason)), Some(name)) = (&mut grade.review, &grade.file)
            && self.hand_in.files.len() > 1
        {
            *reason += &format!(" ({name})");
        }
        let other_work = own.iter().find(|it| it.grade.review.is_none());
        match (unreadable, other_work, &task.file) {
            (Some(grade), ..) => grade,
            (_, Some(candidate), _) => candidate.grade.clone(),
            _ if self.hand_in.files.is_empty() => task.no_answer("nothing was submitted"),
            (.., Some(pattern)) => task.no_answer(&format!("no file is named {pattern}")),
            (.., None) => task.no_answer("no file answers this task"),
        }
    }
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
        results.push(match candidate.grade.score {
            Some(score) => format!("{name} scores {score}"),
            None => format!("{name} has no score"),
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
    let is_archive = is_named_as_archive(&other.file.upload.name)
        || matches!(extension(other).as_deref(), Some("7z" | "rar"));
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
