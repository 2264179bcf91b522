//! What the page needs so that the instructor can settle a review, or change a grade.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use serde::Serialize;

use crate::grade::handin::HandIn;
use crate::grade::{Grade, Review, Roster};
use crate::source::{MAX_FILE_BYTES, printable};

/// One row of the report.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ReviewedWork {
    submission: String,
    name: Option<String>,
    id: Option<String>,
    /// For a member of a team: the id or the name with which a score is given to them alone.
    member: Option<String>,
    /// The key of the person of the roster whose row this is.
    owner: Option<String>,
    /// What a decision about this work has in its column `work`.
    fingerprint: String,
    score: Option<f64>,
    /// There are none for a person of the roster who has no submission.
    files: Option<Vec<String>>,
    reviews: Vec<OpenReview>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct OpenReview {
    /// With no task, it is about the whole work and whose it is.
    task: Option<String>,
    reason: String,
    /// If the work has changed since a decision, this says what the new work scores.
    new_score: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct OfferedPerson {
    /// What the column `student` of the overrides calls them.
    key: String,
    name: String,
}

/// `earned` has the grades of the submissions before the instructor's scores were put in.
pub fn reviewed_work(
    grades: &[Grade],
    earned: &[Grade],
    roster: Option<&Roster>,
) -> Vec<ReviewedWork> {
    let earned = BTreeMap::from_iter(
        earned
            .iter()
            .map(|grade| (&grade.student.submission, grade)),
    );
    let people = roster.map(people_of).unwrap_or_default();
    let mut rows = Vec::new();
    for grade in grades {
        let student = &grade.student;
        let earned = earned.get(&student.submission).copied();
        let member = student.id.clone().or(student.name.clone());
        rows.push(ReviewedWork {
            submission: printable(&student.submission).into(),
            name: student.name.clone(),
            id: student.id.clone(),
            member: member.filter(|_| student.is_in_team),
            owner: student.person.map(|index| people[index].key.clone()),
            fingerprint: grade.fingerprint.clone(),
            score: grade.score,
            files: earned.map(file_names),
            reviews: open_reviews(grade, earned),
        });
    }
    rows
}

fn file_names(grade: &Grade) -> Vec<String> {
    // Two attempts may have a file of the same name.
    Vec::from_iter(BTreeSet::from_iter(grade.file_names.iter().cloned()))
}

fn open_reviews(grade: &Grade, earned: Option<&Grade>) -> Vec<OpenReview> {
    let mut reviews = Vec::new();
    if let Some(doubt) = &grade.student.doubt {
        let has_changed = *doubt == Review::WorkChanged.to_string();
        reviews.push(OpenReview {
            task: None,
            reason: doubt.clone(),
            new_score: has_changed.then(|| new_score(earned.map(|whole| whole.score))),
        });
    }
    for (index, task) in grade.tasks.iter().enumerate() {
        if let Some(review) = &task.review
            && task.points > 0.0
        {
            let has_changed = matches!(review, Review::WorkChanged);
            let score = earned.map(|whole| whole.tasks[index].score);
            reviews.push(OpenReview {
                task: Some(task.task.clone()),
                reason: printable(&review.to_string()).into(),
                new_score: has_changed.then(|| new_score(score)),
            });
        }
    }
    reviews
}

fn new_score(score_of_work: Option<Option<f64>>) -> String {
    match score_of_work {
        Some(Some(score)) => format!("By the rubric, the new work scores {score}."),
        Some(None) => "By the rubric, the new work needs review too.".into(),
        None => "This student has no work now.".into(),
    }
}

pub fn people_of(roster: &Roster) -> Vec<OfferedPerson> {
    let mut people = Vec::new();
    for person in &roster.people {
        people.push(OfferedPerson {
            key: person.id().unwrap_or(person.label()).to_owned(),
            name: person.label().to_owned(),
        });
    }
    people
}

pub fn bytes_of(hand_in: &HandIn, name: &str) -> io::Result<Vec<u8>> {
    let mut uploads = hand_in.files.iter().map(|file| &file.upload);
    let Some(upload) = uploads.find(|it| it.name == name) else {
        return Err(io::Error::other(format!("there is no file {name}")));
    };
    let bytes = upload.stored.read(MAX_FILE_BYTES + 1)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!(
            "{name} is too large for the page"
        )));
    }
    Ok(bytes)
}
