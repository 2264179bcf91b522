//! What the page needs so that the instructor can settle a review, or change a grade.

use std::collections::BTreeMap;
use std::io;

use serde::Serialize;

use crate::grade::handin::HandIn;
use crate::grade::{Grade, Roster};
use crate::source::{MAX_FILE_BYTES, printable};

/// One row of the report.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ReviewedWork {
    submission: String,
    name: Option<String>,
    /// For a member of a team: the id or the name with which a score is given to them alone.
    member: Option<String>,
    /// The key of the person of the roster whose row this is.
    owner: Option<String>,
    /// What a decision about this work has in its column `work`.
    fingerprint: String,
    score: Option<f64>,
    /// There are none for a person of the roster who has no submission.
    files: Option<Vec<String>>,
    /// Why it is not certain whose work this is.
    doubt: Option<String>,
    /// Each task that needs review, and why.
    reviews: Vec<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct OfferedPerson {
    /// What the column `student` of the overrides calls them.
    key: String,
    name: String,
}

/// The names of the files of each submission.
#[derive(Default)]
pub struct FilesHandedIn(BTreeMap<String, Vec<String>>);

impl FilesHandedIn {
    pub fn note(&mut self, submission: &str, hand_in: &HandIn) {
        let mut names = Vec::from_iter(hand_in.files.iter().map(|it| it.upload.name.clone()));
        // Two attempts may have a file of the same name.
        names.sort();
        names.dedup();
        self.0.insert(submission.to_owned(), names);
    }

    pub fn reviewed_work(&self, grades: &[Grade], roster: Option<&Roster>) -> Vec<ReviewedWork> {
        let people = roster.map(people_of).unwrap_or_default();
        let mut rows = Vec::new();
        for grade in grades {
            let student = &grade.student;
            let mut reviews = Vec::new();
            for task in grade.tasks.iter().filter(|task| task.points > 0.0) {
                if let Some(review) = &task.review {
                    reviews.push((task.task.clone(), printable(&review.to_string()).into()));
                }
            }
            let member = student.id.clone().or(student.name.clone());
            rows.push(ReviewedWork {
                submission: printable(&student.submission).into(),
                name: student.name.clone(),
                member: member.filter(|_| student.is_in_team),
                owner: student.person.map(|index| people[index].key.clone()),
                fingerprint: grade.fingerprint.clone(),
                score: grade.score,
                files: self.0.get(&student.submission).cloned(),
                doubt: student.doubt.clone(),
                reviews,
            });
        }
        rows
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
