//! Looks through a student's other files for a reason not to trust the score of a task.

use std::cmp::Reverse;

use super::parts::may_be_whole;
use super::{Choice, JudgedFile, POOR_SCORE};
use crate::asm::is_statement;
use crate::diff::has_locations;
use crate::grade::class::is_named_as_archive;
use crate::grade::file_names::is_named_as_document;
use crate::grade::handin::{Content, HandedFile, may_hold_code};
use crate::grade::handouts::Listed;
use crate::grade::names::folded;
use crate::grade::record_rules::holds_unread_code;
use crate::grade::review::Review;
use crate::grade::rubric::{Expected, Task};
use crate::grade::task_grade::{Suitability, TaskGrade};
use crate::object::looks_like_records;

const WORDS_OF_LATER_VERSIONS: [&str; 3] = ["correct", "final", "fix"];

impl<'a> Choice<'a> {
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
    pub(super) fn unless_beside_own(&self, task: &Task, answer: TaskGrade) -> TaskGrade {
        let path = answer.file.clone().unwrap_or_default();
        let Some((folder, name)) = path.rsplit_once('/') else {
            return answer;
        };
        for file in self.spare_files() {
            let upload = &file.upload;
            let is_in_folder = upload.name.starts_with(&format!("{folder}/"));
            if upload.is_set_aside || is_in_folder || self.is_handout(file) {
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

    /// A student may upload one file under two names. If another task has a similar program, the
    /// copy would earn points there, and the causes in its report would be false.
    pub(super) fn why_copied(&self, task: usize, answer: &TaskGrade) -> Option<String> {
        let name = answer.file.as_ref()?;
        let mut files = self.hand_in.files.iter();
        let own = files.find(|it| it.upload.name == *name)?;
        for (other_task, candidates) in self.candidates.iter().enumerate() {
            for JudgedFile { file, grade } in candidates {
                if grade.score == Some(100.0)
                    && file.text() == own.text()
                    && file.upload.name != *name
                    && !self.have_one_program(task, other_task)
                {
                    let (original, task) = (&file.upload.name, &grade.task);
                    return Some(format!(
                        "{name} is a copy of {original}, which is right for {task}"
                    ));
                }
            }
        }
        None
    }

    /// The grade of a wrong answer, unless another file is likelier to be the real one.
    pub(super) fn unless_in_doubt(&self, task: &Task, answer: TaskGrade) -> TaskGrade {
        let is_poor = answer.score <= Some(POOR_SCORE);
        let mut better = self.other_answers(task);
        better.retain(|(file, other)| {
            let is_comparable =
                other.suitability >= answer.suitability && !file.upload.is_set_aside;
            other.score > answer.score && (is_poor || is_comparable)
        });
        let mut suspect = better.first().map(|&(file, _)| file);
        for file in self.spare_files() {
            if file.upload.is_set_aside && !is_poor {
                continue;
            }
            if self.is_handout(file) {
                // A student may complete a skeleton, or write their own output over a handout.
                if self.judge(task, file).grade.score > answer.score
                    && self
                        .rubric
                        .is_changed(file)
                        .unwrap_or(task.takes_a_source())
                {
                    suspect.get_or_insert(file);
                }
                continue;
            }
            if file.upload.is_lost {
                let reason =
                    "the answer has a mistake, and the export lacks a file that was handed in";
                return answer.needing(Review::Unreadable(reason.into()));
            }
            let name = folded(&file.upload.name);
            let is_document = is_named_as_document(&name)
                && (!name.contains("report") || answer.score == Some(0.0));
            let is_later_version = WORDS_OF_LATER_VERSIONS.iter().any(|it| name.contains(it));
            let is_twin = answer
                .file
                .as_deref()
                .is_some_and(|own| stem(&folded(own)) == stem(&name));
            if is_document && (is_poor || is_later_version || is_twin && task.takes_a_source())
                || is_named_as_archive(&name)
            {
                suspect.get_or_insert(file);
            }
        }
        let has_link = self.hand_in.typed.iter().any(|text| text.contains("://"));
        let other = match suspect {
            Some(file) => &file.upload.name,
            None if is_poor && has_link => "a link in the student's comment",
            None => return answer,
        };
        let (own, score) = (
            answer.file.as_deref().unwrap_or_default(),
            answer.score.unwrap_or(0.0),
        );
        let reason =
            format!("{own} scores {score}, and {other} may be the real answer or a part of it");
        answer.needing(Review::SeveralAnswers(reason))
    }

    /// Each file that could answer a task, with its grade there, the best first. One that answers
    /// another task counts too if it does well here. It may have the other's name, or hold both.
    fn other_answers(&self, task: &Task) -> Vec<(&'a HandedFile, TaskGrade)> {
        let mut answers = Vec::new();
        for file in self.hand_in.files.iter().filter(|it| !self.is_handout(it)) {
            let grade = self.judge(task, file).grade;
            let mut elsewhere = self
                .all_candidates()
                .filter(|it| it.is(file) && it.grade.is_answer());
            let is_free = match elsewhere.find(|it| it.grade.score.is_some()) {
                None => !self.is_included(file),
                Some(other) if other.grade.task == task.name => false,
                Some(other) => {
                    grade.suitability == Suitability::AsAsked
                        && grade.score >= Some(POOR_SCORE)
                        && (grade.score > other.grade.score || !self.is_of_kind(other, task))
                }
            };
            if grade.is_answer() && is_free {
                answers.push((file, grade));
            }
        }
        answers.sort_by_key(|(file, grade)| {
            let score = grade.score.map(|score| score as u32);
            (
                task.takes_a_source() && !may_be_whole(file),
                file.upload.is_set_aside,
                Reverse((grade.suitability, score)),
            )
        });
        answers
    }

    /// Whether a file was judged for a task that asks for the same kind of answer as this one.
    fn is_of_kind(&self, judged: &JudgedFile, task: &Task) -> bool {
        let kind = |task: &Task| std::mem::discriminant(&task.expected);
        let mut tasks = self.rubric.tasks.iter();
        tasks.any(|other| other.name == judged.grade.task && kind(other) == kind(task))
    }

    /// The grade when none of the task's `own` candidates is an answer. It is 0, unless the answer
    /// may be in a file that cannot be read, has another name, or is set aside.
    pub(super) fn unanswered(&self, task: &Task, own: &[&JudgedFile]) -> TaskGrade {
        let wanted = task
            .file
            .clone()
            .unwrap_or_else(|| "as the task asks".into());
        let mut other = self.other_answers(task).first().map(|&(file, _)| file);
        if task.takes_a_source() {
            other = other.or(self
                .hand_in
                .files
                .iter()
                .find(|it| has_source_beside_records(it)));
        }
        if let Some(HandedFile { upload, .. }) = other {
            return task.for_review(match upload.name.clone() {
                name if upload.is_set_aside => Review::SetAside {
                    name,
                    reason: upload.why_set_aside(),
                },
                name => Review::OtherName { name, wanted },
            });
        }
        let mut unreadable = None;
        for file in self
            .spare_files()
            .into_iter()
            .filter(|it| !it.upload.is_set_aside)
        {
            let (name, grade) = (&file.upload.name, self.judge(task, file).grade);
            let is_asked_for = task.file.is_some() && task.takes(&file.upload);
            if self.is_handout(file) {
                // A student's own right output would equal a right one that was handed out.
                let is_right = grade.score == Some(100.0);
                let is_answer_key = is_right && self.listed(file) == Listed::ByFolder;
                let is_untouched = match self.rubric.is_changed(file) {
                    Some(is_changed) => !is_changed && (is_answer_key || !is_right),
                    None => is_answer_key && task.reference().is_some(),
                };
                if grade.is_answer() && !is_untouched {
                    return task.for_review(Review::ChangedHandout(name.clone()));
                }
            } else if grade.review.is_some()
                && (is_asked_for
                    || is_named_as_document(name)
                    || unreadable.is_none() && !self.is_remark(file))
            {
                unreadable = Some(grade);
            }
        }
        if let Some(grade) = &mut unreadable
            && let (Some(Review::Unreadable(reason)), Some(name)) = (&mut grade.review, &grade.file)
            && self.hand_in.files.len() > 1
        {
            *reason += &format!(" ({name})");
        }
        // A file that answers another task may also have this one's records, in any layout.
        for file in self.hand_in.files.iter().filter(|_| unreadable.is_none()) {
            if let (Expected::Records(reference, _), Content::Text(source)) =
                (&task.expected, &file.content)
                && !self.is_handout(file)
                && holds_unread_code(reference, source)
            {
                let name = &file.upload.name;
                let reason =
                    format!("{name} seems to hold the records, in a layout that cannot be read");
                return task.for_review(Review::Unreadable(reason));
            }
        }
        let other_work = own.iter().find(|it| it.grade.review.is_none());
        match (unreadable, other_work, &task.file) {
            (Some(grade), ..) => grade,
            (_, Some(candidate), _) => candidate.grade.clone(),
            _ if self.hand_in.files.is_empty() && self.hand_in.skipped.is_empty() => {
                task.no_answer("nothing was submitted")
            }
            (.., Some(pattern)) if !self.hand_in.files.iter().any(|it| task.takes(&it.upload)) => {
                task.no_answer(&format!("no file is named {pattern}"))
            }
            _ => task.no_answer("no file answers this task"),
        }
    }

    /// Beside a handout or the answer to another task, a text with no code or link is no answer.
    fn is_remark(&self, file: &HandedFile) -> bool {
        let Content::Text(source) = &file.content else {
            return false;
        };
        let name = folded(file.upload.file_name());
        // GitHub Classroom puts links of its own in every README.
        let is_own_link =
            |line: &str| line.contains("://") && !line.contains("classroom.github.com");
        let has_link = source.text().lines().any(is_own_link);
        let has_company = self.all_candidates().any(|it| it.grade.is_answer())
            || self.hand_in.files.iter().any(|file| self.is_handout(file));
        has_company && !may_hold_code(source.text()) && !has_link && !is_named_as_document(&name)
    }
}

impl Task {
    pub(super) fn takes_a_source(&self) -> bool {
        matches!(self.expected, Expected::Program)
    }
}

pub(super) fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn has_source_beside_records(file: &HandedFile) -> bool {
    let text = file.text();
    let statements = text.lines().filter(|line| is_statement(line)).count();
    text.lines().any(looks_like_records) && statements >= 3 && !has_locations(text)
}
