//! Matches the people of a roster with the submissions.
//!
//! The surest evidence is used first: ids, then whole names, then the start of a file's name. If
//! the evidence fits two people or two submissions equally well, nothing is guessed.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::roster::{Person, Roster, RosterError};
use super::{ClassFiles, Identity, Site, Student};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RosterMatch {
    /// The student with this index.
    Student(usize),
    Absent,
    /// There is a submission that may be this person's, but that is not certain.
    Unclear,
}

/// So many words at the start of a name are tried as its given names.
const MOST_GIVEN_NAMES: usize = 16;

/// A text to compare, and what kind of text it is. Only keys of one kind can be equal.
type MatchKey = (&'static str, String);

#[derive(Clone, Copy)]
enum Round {
    Ids,
    Names,
    /// A submission such as `kroe_hw1.obj`.
    FirstPart,
}

impl<F> ClassFiles<F> {
    /// Adds the roster's absent people to the class, and remarks on everything that did not match.
    /// Returns the index of each person's student, unless that is unclear.
    pub fn enrol(&mut self, roster: &Roster) -> Result<Vec<Option<usize>>, RosterError> {
        let identities = Vec::from_iter(self.students.iter().map(|it| it.identity.clone()));
        let mut strangers = BTreeSet::from_iter(0..identities.len());
        let (mut absent, mut unclear, mut indexes) = (Vec::new(), Vec::new(), Vec::new());
        for (person, found) in roster.people.iter().zip(roster.find(&identities)?) {
            let index = match found {
                RosterMatch::Student(index) => Some(index),
                RosterMatch::Absent => {
                    absent.push(person.label());
                    let submission = person.label().to_owned();
                    self.students.push(Student::with_no_files(Identity {
                        submission,
                        ..Identity::default()
                    }));
                    Some(self.students.len() - 1)
                }
                RosterMatch::Unclear => {
                    unclear.push(person.label());
                    None
                }
            };
            if let Some(index) = index {
                strangers.remove(&index);
                let identity = &mut self.students[index].identity;
                if roster.header.is_some() {
                    identity.name = person.name.clone().or(identity.name.take());
                    identity.id = identity.id.take().or(person.id().map(str::to_owned));
                }
            }
            indexes.push(index);
        }
        let strangers = Vec::from_iter(strangers.iter().map(|&it| &*identities[it].submission));
        for (names, remark) in [
            (
                absent,
                "these people of the roster have no submission, and get 0",
            ),
            (
                strangers,
                "these submissions are matched with nobody on the roster",
            ),
            (
                unclear,
                "these people have a namesake or several submissions, so they get no grade",
            ),
        ] {
            if !names.is_empty() {
                self.remarks.push(format!("{remark}: {}", names.join("; ")));
            }
        }
        Ok(self.sort_by_submission(indexes))
    }

    /// Sorts the students, and changes the indexes so that they still point at the same ones.
    fn sort_by_submission(&mut self, indexes: Vec<Option<usize>>) -> Vec<Option<usize>> {
        let mut numbered = Vec::from_iter(self.students.drain(..).enumerate());
        numbered.sort_by(|(_, a), (_, b)| a.identity.submission.cmp(&b.identity.submission));
        let mut new_index = vec![0; numbered.len()];
        for (old, student) in numbered {
            new_index[old] = self.students.len();
            self.students.push(student);
        }
        indexes
            .into_iter()
            .map(|index| Some(new_index[index?]))
            .collect()
    }
}

impl Roster {
    /// One result for each person.
    pub(super) fn find(&self, students: &[Identity]) -> Result<Vec<RosterMatch>, RosterError> {
        let mut found = vec![RosterMatch::Absent; self.people.len()];
        let mut open = BTreeSet::from_iter(0..students.len());
        for round in [Round::Ids, Round::Names, Round::FirstPart] {
            let mut by_key = BTreeMap::<MatchKey, Vec<usize>>::new();
            for &index in &open {
                for key in keys_of_student(&students[index], round) {
                    by_key.entry(key).or_default().push(index);
                }
            }
            let mut claims = vec![0; students.len()];
            let mut candidates = Vec::new();
            for (person, result) in self
                .people
                .iter()
                .zip(&mut found)
                .filter(|(_, result)| **result == RosterMatch::Absent)
            {
                let keys = keys_of_person(person, round);
                let fitting = keys
                    .iter()
                    .filter_map(|key| by_key.get(key))
                    .flatten()
                    .copied();
                let fitting: BTreeSet<usize> = fitting
                    .filter(|&index| !has_other_id(person, &students[index]))
                    .collect();
                fitting.iter().for_each(|&index| claims[index] += 1);
                // Two are enough to show that the match is unclear.
                candidates.push((result, Vec::from_iter(fitting.into_iter().take(2))));
            }
            for (result, fitting) in candidates {
                *result = match fitting[..] {
                    [] => RosterMatch::Absent,
                    [index] if claims[index] == 1 => RosterMatch::Student(index),
                    _ => RosterMatch::Unclear,
                };
            }
            open.retain(|&index| claims[index] == 0);
        }
        if found.iter().all(|result| *result == RosterMatch::Absent) {
            return Err(RosterError::MatchesNobody {
                person: self.people[0].label().to_owned(),
                submission: students
                    .first()
                    .map(|it| it.submission.clone())
                    .unwrap_or_default(),
            });
        }
        Ok(found)
    }
}

/// Whether both have the site's id, and the two differ. Then they are two people of one name.
fn has_other_id(person: &Person, student: &Identity) -> bool {
    let columns = student.site.id_columns();
    let is_sites =
        |heading: &Option<String>| heading.as_deref().is_some_and(|it| columns.contains(&it));
    let mut ids = person
        .ids
        .iter()
        .filter(|(heading, _)| is_sites(heading))
        .peekable();
    match &student.id {
        Some(own) => ids.peek().is_some() && ids.all(|(_, id)| folded(id) != folded(own)),
        None => false,
    }
}

fn keys_of_student(student: &Identity, round: Round) -> Vec<MatchKey> {
    let own_name = student.submission.rsplit('/').next().unwrap_or_default();
    let without_extensions = own_name.match_indices('.').map(|(at, _)| &own_name[..at]);
    let file_names = [own_name, &student.submission]
        .into_iter()
        .chain(without_extensions.rev().take(2));
    match (round, student.site) {
        (Round::Ids, Site::Plain) => file_names.map(|name| ("any id", folded(name))).collect(),
        (Round::Ids, site) => {
            let kinds = site.id_columns().iter().copied().chain(["listed id"]);
            kinds
                .filter_map(|kind| Some((kind, folded(student.id.as_ref()?))))
                .collect()
        }
        (Round::Names, Site::Plain) => file_names
            .map(|name| ("name", words(name).join(" ")))
            .collect(),
        (Round::Names, Site::Canvas) => Vec::from_iter(
            student
                .name
                .as_ref()
                .map(|name| ("run together", words(name).concat())),
        ),
        (Round::Names, _) => Vec::from_iter(
            student
                .name
                .as_ref()
                .map(|name| ("name", words(name).join(" "))),
        ),
        (Round::FirstPart, Site::Plain) => {
            let starts = own_name.match_indices('_').map(|(at, _)| &own_name[..at]);
            starts
                .flat_map(|start| [("any id", folded(start)), ("name", words(start).join(" "))])
                .collect()
        }
        // With no receipt, it is not known where the title ends and the user name starts.
        (Round::FirstPart, Site::Blackboard) if student.id.is_none() => {
            let ends = own_name
                .match_indices('_')
                .map(|(at, _)| &own_name[at + 1..]);
            ends.map(|end| ("any id", folded(end))).collect()
        }
        (Round::FirstPart, _) => Vec::new(),
    }
}

fn keys_of_person(person: &Person, round: Round) -> Vec<MatchKey> {
    let mut keys = Vec::new();
    match (round, &person.name) {
        (Round::FirstPart, _) => {
            keys = [Round::Ids, Round::Names]
                .map(|round| keys_of_person(person, round))
                .concat();
        }
        (Round::Ids, _) => {
            for (heading, id) in &person.ids {
                let column = super::sites::ID_COLUMNS
                    .iter()
                    .find(|it| Some(**it) == heading.as_deref());
                keys.push((*column.unwrap_or(&"listed id"), folded(id)));
                keys.push(("any id", folded(id)));
                // A submission is often named after the first part of an e-mail address.
                keys.extend(id.split_once('@').map(|(user, _)| ("any id", folded(user))));
            }
        }
        (Round::Names, Some(name)) => {
            let mut words = words(name);
            keys.push(("name", words.join(" ")));
            // Canvas puts the last name first, and it may be more than one word.
            for _ in 0..words.len().min(MOST_GIVEN_NAMES) {
                keys.push(("run together", words.concat()));
                words.rotate_left(1);
            }
        }
        (Round::Names, None) => {}
    }
    keys
}

/// The same for every case and every Unicode form of a text.
fn folded(text: &str) -> String {
    text.trim().to_uppercase().to_lowercase().nfkc().collect()
}

/// The words of a name, with the first name first: "Roe, Kim" gives "kim" and "roe".
fn words(name: &str) -> Vec<String> {
    let name = match name.split_once(',') {
        Some((last, first)) => folded(&format!("{first} {last}")),
        None => folded(name),
    };
    let name = name.replace(['\'', '\u{2019}', '.'], "");
    let words = name.split(|c: char| c.is_whitespace() || matches!(c, '_' | '-'));
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
