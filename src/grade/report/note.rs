//! The note for one student. It has all that is needed to check the score by hand.

use super::{Class, by_reason, choice};
use crate::grade::Grade;
use crate::grade::task::TaskGrade;
use crate::source::printable;

impl Class<'_> {
    pub fn feedback(&self, grade: &Grade) -> String {
        let title = printable(self.title);
        let mut note = format!(
            "Feedback on {title}\nfor {}: {} of 100\n",
            printable(&who(grade)),
            grade.score
        );
        for (index, task) in grade.tasks.iter().enumerate() {
            if grade.tasks.len() > 1 {
                note += &format!("\n== {}: {} of 100 ==\n", printable(&task.task), task.score);
            }
            note += &format!("\n{}", self.about_task(index, task));
        }
        if grade.tasks.len() > 1 {
            note += &format!("\n== The whole score ==\n\n{}", weighted_sum(grade));
        }
        if !grade.skipped.is_empty() {
            note += &format!("\n{}", skipped_files(grade));
        }
        note
    }

    /// The file that counts, each finding with its cost, and the sum. `index` is the task's.
    pub(super) fn about_task(&self, index: usize, task: &TaskGrade) -> String {
        let reference = self.rubric.tasks[index].reference();
        let reference = reference.map_or("source", |reference| reference.source.file_name());
        let file = task.file.as_deref().unwrap_or(&task.task);
        let remarks = choice(task)
            .map(|choice| format!("Of several files, {choice}."))
            .into_iter()
            .chain(task.notes.clone());
        let mut paragraphs = Vec::from_iter(remarks.map(|text| format!("{}\n", printable(&text))));
        paragraphs.extend(
            task.findings
                .iter()
                .map(|finding| finding.text(file, reference)),
        );
        let costs = task.findings.iter().filter_map(|finding| finding.cost);
        let subtracted: String = costs.map(|cost| format!(" - {cost}")).collect();
        paragraphs.push(match subtracted.is_empty() {
            true if task.findings.is_empty() && task.notes.is_empty() => {
                "Nothing is wrong.\n".into()
            }
            true => "No points are lost.\n".into(),
            false => format!("The score is 100{subtracted} = {}.\n", task.score),
        });
        paragraphs.join("\n")
    }
}

/// The submission, with whatever else is known about its student.
fn who(grade: &Grade) -> String {
    let late = (grade.late == Some(true)).then(|| "late".to_owned());
    let is_new = |text: &&String| **text != grade.submission;
    let known = Vec::from_iter(
        [&grade.name, &grade.id, &late]
            .into_iter()
            .flatten()
            .filter(is_new)
            .map(String::as_str),
    );
    match known.is_empty() {
        true => grade.submission.clone(),
        false => format!("{} ({})", grade.submission, known.join(", ")),
    }
}

fn weighted_sum(grade: &Grade) -> String {
    let weights = grade.tasks.iter().map(|task| {
        format!(
            "{} has the weight {}.\n",
            printable(&task.task),
            task.points
        )
    });
    let terms = Vec::from_iter(
        grade
            .tasks
            .iter()
            .map(|task| format!("{} x {}", task.points, task.score)),
    );
    let possible: f64 = grade.tasks.iter().map(|task| task.points).sum();
    format!(
        "{}The score is ({}) / {possible} = {}, rounded down.\n",
        weights.collect::<String>(),
        terms.join(" + "),
        grade.score
    )
}

pub(super) fn skipped_files(grade: &Grade) -> String {
    let lines = by_reason(&grade.skipped).into_iter();
    lines
        .map(|files| format!("Skipped: {}\n", printable(&files)))
        .collect()
}
