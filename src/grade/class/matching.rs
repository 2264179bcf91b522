//! Finds whose work one submission is, among the people of a roster.
//!
//! The surest evidence is tried first: ids, then whole names, then parts of a file's name. The
//! first evidence that fits anybody decides. If it fits several people, nothing is guessed.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::roster::{Person, Roster, RosterColumn, RosterKind, participant};
use super::sites::is_number;
use super::{Identity, Site};
use crate::grade::names::{SEPARATORS, folded, letters, without_accents, words};

/// So many words at the start of a name are tried as its given names.
const MOST_GIVEN_NAMES: usize = 16;
/// In `ada.obj.txt` and `ada.tar.gz`, these are extensions too. In `kim.roe.obj`, `roe` is not.
const INNER_EXTENSIONS: [&str; 6] = [".obj", ".tar", ".asm", ".lst", ".out", ".s"];

/// A text that a person can be found by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Id(RosterColumn, String),
    /// An id of any kind, or the start of an e-mail address.
    AnyId(String),
    /// The words of a name, with the first name first.
    Name(String),
    /// A name as Canvas writes it, with no blanks and with the last name first.
    RunTogether(String),
    Group(String),
    /// One word of a name.
    Word(String),
}

#[derive(Debug, PartialEq)]
pub enum Owners {
    /// The indices of one person, or of the members of a group.
    Certain(Vec<usize>),
    /// Canvas has this person's id on the work of a group. The other members are not known.
    MemberOfTeam(usize),
    /// It may be the work of any of these people. There may be none.
    Possible(Vec<usize>),
}

pub struct Matcher<'a> {
    roster: &'a Roster,
    people_by_key: HashMap<Key, Vec<usize>>,
    /// What every submission's name starts with, such as the `hw1-` of GitHub Classroom.
    common_start: &'a str,
}

impl<'a> Matcher<'a> {
    pub fn new(roster: &'a Roster, common_start: &'a str) -> Self {
        let mut people_by_key = HashMap::<Key, Vec<usize>>::default();
        for (index, person) in roster.people.iter().enumerate() {
            for key in keys_of(person) {
                people_by_key.entry(key).or_default().push(index);
            }
        }
        Matcher {
            roster,
            people_by_key,
            common_start,
        }
    }

    pub fn owners(&self, student: &Identity) -> Owners {
        let owners = self.owners_by_evidence(student);
        // `--name-until _` gives `ann_lee_1.obj` to `ann`, but the class may have an `ann_lee` too.
        let mut longer = Vec::new();
        for name in &student.uncut_names {
            for (end, _) in name.match_indices(SEPARATORS) {
                longer.extend([Key::AnyId(folded(&name[..end])), name_key(&name[..end])]);
            }
        }
        let Owners::Certain(certain) = &owners else {
            return owners;
        };
        // `li_wei.obj` starts with the user name `li`, but goes on with another person's name.
        if let ([person], Some((start, rest))) = (&certain[..], student.submission.split_once('_'))
            && self.is_found_by_a_part(student)
            && self.people_called(start.rsplit('/').next().unwrap_or(start)) == *certain
        {
            for word in rest
                .split(SEPARATORS)
                .map(letters)
                .filter(|it| it.len() > 1 && !is_number(it))
            {
                if !self
                    .people_with(&[Key::Word(word.clone())])
                    .contains(person)
                {
                    longer.push(Key::Word(word));
                }
            }
        }
        // A student may mistype their id, and hit that of a classmate.
        if let ([person], Some(name)) = (&certain[..], &student.name)
            && !self.has_name(*person, student)
            && !self
                .people_with(&[Key::Group(letters(name))])
                .contains(person)
        {
            longer.push(name_key(name));
        }
        // The folder `2` may be of the person with that id, or of team 2.
        let stem = student.submission.split('.').next().unwrap_or_default();
        let last = stem.rsplit(['-', '_']).next().filter(|it| is_number(it));
        let team = Key::Group(letters(last.unwrap_or(&student.submission)));
        let members = self.people_with(std::slice::from_ref(&team));
        let is_id = last.is_none_or(|number| self.people_called(number) == *certain);
        if student.site == Site::Plain && is_id && !certain.iter().any(|it| members.contains(it)) {
            longer.push(team);
        }
        let mut people = self.people_with(&longer);
        people.retain(|person| !certain.contains(person));
        match people.is_empty() {
            true => owners,
            false => Owners::Possible([&certain[..], &people].concat()),
        }
    }

    /// Whether the whole name of a plain submission is nobody's id, name or team.
    pub fn is_found_by_a_part(&self, student: &Identity) -> bool {
        let evidence = self.evidence_in_file_name(student);
        student.site == Site::Plain
            && evidence[..3]
                .iter()
                .all(|it| self.people_with(it).is_empty())
    }

    fn owners_by_evidence(&self, student: &Identity) -> Owners {
        for keys in self.evidence(student) {
            let mut people = self.people_with(&keys);
            if let ([Key::Group(key)], false) = (&keys[..], people.is_empty()) {
                return self.members_of(key, people, student);
            }
            // A name in an unknown encoding cannot show whether a number is a person's or a team's.
            if student.name.as_ref().is_some_and(|name| name.contains('%')) && !people.is_empty() {
                return Owners::Possible(people);
            }
            people.retain(|&index| !self.is_somebody_else(index, student, &keys));
            match people[..] {
                [] => {}
                [person] if student.site == Site::Canvas && !self.has_name(person, student) => {
                    return Owners::MemberOfTeam(person);
                }
                [_] => return Owners::Certain(people),
                _ => return Owners::Possible(people),
            }
        }
        Owners::Possible(Vec::new())
    }

    /// `Group 1.1` and `Group 11` have one key. Then only the exact name can tell them apart, and
    /// Canvas does not keep that.
    fn members_of(&self, key: &str, people: Vec<usize>, student: &Identity) -> Owners {
        let mut teams = BTreeMap::<String, Vec<usize>>::new();
        let number = key.trim_start_matches("team").trim_start_matches("group");
        let is_meant = |group: &&String| letters(group) == key || **group == number;
        for &index in &people {
            let groups = BTreeSet::from_iter(&self.roster.people[index].groups);
            for group in groups.into_iter().filter(is_meant) {
                teams.entry(folded(group)).or_default().push(index);
            }
        }
        if teams.len() == 1 {
            return Owners::Certain(people);
        }
        let given = folded(student.name.as_ref().unwrap_or(&student.submission));
        match teams.remove(&given) {
            Some(members) if student.site != Site::Canvas => Owners::Certain(members),
            _ => Owners::Possible(people),
        }
    }

    /// The people that the instructor may mean by an id or a name.
    pub fn people_called(&self, text: &str) -> Vec<usize> {
        self.people_with(&[Key::AnyId(folded(text)), name_key(text)])
    }

    pub fn members_of_team(&self, name: &str) -> Vec<usize> {
        let mut members = self.people_with(&[Key::Group(letters(name))]);
        let is_named = |group: &String| folded(group) == folded(name);
        members.retain(|&person| self.roster.people[person].groups.iter().any(is_named));
        members
    }

    pub(super) fn people_with(&self, keys: &[Key]) -> Vec<usize> {
        let mut people = BTreeSet::new();
        for key in keys {
            people.extend(self.people_by_key.get(key).into_iter().flatten());
        }
        Vec::from_iter(people)
    }

    /// The keys that a submission offers, the surest first.
    fn evidence(&self, student: &Identity) -> Vec<Vec<Key>> {
        let name = student.name.as_deref().unwrap_or_default();
        let group = vec![Key::Group(letters(name))];
        let mut names = vec![name_key(name)];
        // A Chinese name is written with no blank, although the roster has it in two columns.
        if !name.is_ascii() && !name.contains(' ') {
            names.push(Key::RunTogether(letters(name)));
        }
        let mut ids = Vec::new();
        for (column, id) in self.site_ids(student) {
            ids.push(Key::Id(column, id.clone()));
            ids.push(Key::Id(RosterColumn::Unnamed, id));
        }
        match student.site {
            Site::Plain => self.evidence_in_file_name(student),
            // An anonymous id is nobody's user id, although it may look like one.
            Site::Canvas if student.name.is_none() => Vec::new(),
            Site::Canvas => vec![group, ids, vec![Key::RunTogether(letters(name))]],
            Site::Moodle => vec![group, ids, names],
            Site::Gradescope | Site::Brightspace => vec![ids, names, group],
            Site::Blackboard => {
                // With no receipt, it is not known where the title ends and the user name starts.
                // But the title is the same for all.
                let (mut ends, mut evidence) = (Vec::new(), vec![ids]);
                let mut groups = Vec::new();
                for (at, _) in student.submission.match_indices('_') {
                    let (title, user_name) = student.submission.split_at(at + 1);
                    if self.common_start.starts_with(title) {
                        ends.push(Key::AnyId(folded(user_name)));
                        groups.push(vec![Key::Group(letters(user_name))]);
                    }
                }
                let user_name = match &student.id {
                    Some(id) => vec![Key::AnyId(folded(id))],
                    None => ends,
                };
                evidence.extend([user_name, names]);
                evidence.extend(groups);
                evidence
            }
        }
    }

    fn evidence_in_file_name(&self, student: &Identity) -> Vec<Vec<Key>> {
        let whole = student.submission.rsplit('/').next().unwrap_or_default();
        let mut stem = match whole.rsplit_once('.') {
            Some((stem, _)) if !student.is_folder => stem,
            _ => whole,
        };
        if let Some(inner) = INNER_EXTENSIONS
            .iter()
            .find(|end| stem != whole && stem.ends_with(*end))
        {
            stem = &stem[..stem.len() - inner.len()];
        }
        let names = [&student.submission, whole, stem];
        let mut parts = Vec::new();
        for (at, separator) in stem.match_indices(['_', '-']) {
            let (start, end) = (&stem[..at], &stem[at + 1..]);
            // `kroe_hw1.obj`
            if separator == "_" {
                parts.extend([Key::AnyId(folded(start)), name_key(start)]);
            }
            // The 1 of `hw1-team-1` is nobody's id.
            if ["team", "group", "pair"]
                .iter()
                .any(|it| folded(start).ends_with(it))
            {
                let names = ["", "team", "group"].map(|word| format!("{word}{}", letters(end)));
                parts.extend(names.map(Key::Group));
            } else if self.common_start.starts_with(&stem[..=at]) {
                // `hw1-kroe`
                parts.extend([
                    Key::AnyId(folded(end)),
                    name_key(end),
                    Key::Group(letters(end)),
                ]);
            }
        }
        let mut evidence = vec![
            names.map(|name| Key::AnyId(folded(name))).into(),
            names.map(name_key).into(),
        ];
        evidence.push(vec![Key::Group(letters(stem))]);
        let groups = Vec::from_iter(parts.extract_if(.., |key| matches!(key, Key::Group(_))));
        let names = Vec::from_iter(parts.extract_if(.., |key| matches!(key, Key::Name(_))));
        evidence.extend([parts, names]);
        evidence.extend(groups.into_iter().map(|group| vec![group]));
        evidence
    }

    /// Each id that the site gives a submission, with a column of the roster that would hold it.
    fn site_ids(&self, student: &Identity) -> Vec<(RosterColumn, String)> {
        use RosterColumn::*;
        let columns: &[RosterColumn] = match student.site {
            Site::Canvas => &[Id],
            Site::Moodle => &[Participant],
            Site::Blackboard => &[UserName],
            Site::Gradescope if student.id == student.email => &[],
            Site::Gradescope if self.roster.kind == RosterKind::CanvasGradebook => &[StudentNumber],
            Site::Gradescope => &[StudentNumber, Id],
            Site::Plain | Site::Brightspace => &[],
        };
        let mut ids = Vec::new();
        if let Some(id) = &student.id {
            ids.extend(columns.iter().map(|&column| (column, folded(id))));
        }
        if let Some(email) = &student.email {
            ids.extend([(Email, folded(email)), (UserName, folded(email))]);
        }
        ids
    }

    /// Whether a person who has one of the `keys` is shown by something else not to be the owner.
    fn is_somebody_else(&self, index: usize, student: &Identity, keys: &[Key]) -> bool {
        let person = &self.roster.people[index];
        if matches!(keys, [Key::Id(..), ..]) {
            // Moodle also numbers groups, and only Canvas's own gradebook surely has Canvas's ids.
            let may_be_other_number = student.site == Site::Moodle
                || student.site == Site::Canvas && self.roster.kind != RosterKind::CanvasGradebook;
            return may_be_other_number && person.name.is_some() && !self.has_name(index, student);
        }
        // Two people of one name have different ids.
        let ids = self.site_ids(student);
        let is_comparable = |(column, _): &(RosterColumn, String)| {
            ids.iter().any(|(own, _)| own == column)
                && (*column != RosterColumn::UserName || student.email.is_none())
        };
        person.ids.iter().any(is_comparable)
    }

    /// Whether the name in a site's export is this person's.
    fn has_name(&self, index: usize, student: &Identity) -> bool {
        let person = &self.roster.people[index];
        let (Some(own), Some(given)) = (&person.name, &student.name) else {
            return false;
        };
        // In anonymous grading, Moodle writes "Participant" in place of each name.
        let identifier = participant(self.roster.sheet.cell(person.row, 0));
        if identifier.is_some_and(|(word, _)| letters(word) == letters(given)) {
            return true;
        }
        // A site may change the order of the words, drop accents, and put a group's name in front.
        let given = without_accents(&letters(given));
        // On Canvas, more than the name is the name of a team, such as `kimroesgroup`.
        let own_length = without_accents(&words(own).concat()).chars().count();
        if student.site == Site::Canvas && given.chars().count() > own_length {
            return false;
        }
        words(own)
            .iter()
            .all(|word| given.contains(&without_accents(word)))
            || words(own)
                .iter()
                .all(|word| given.contains(&word.replace(|c: char| !c.is_ascii(), "")))
                && own.contains(|c: char| c.is_ascii_alphabetic())
    }
}

fn keys_of(person: &Person) -> Vec<Key> {
    let mut keys = Vec::new();
    for (column, id) in &person.ids {
        keys.extend([Key::Id(*column, folded(id)), Key::AnyId(folded(id))]);
        // A submission is often named after the first part of an e-mail address.
        if let Some((user, _)) = id.split_once('@') {
            keys.push(Key::AnyId(folded(user)));
        }
        // GitHub Classroom's `identifier` is often a name.
        if matches!(column, RosterColumn::Id | RosterColumn::Unnamed) && id.contains(' ') {
            keys.push(name_key(id));
        }
    }
    for group in &person.groups {
        keys.push(Key::Group(letters(group)));
        // The work of team 2 is often called `team2`.
        if is_number(group) {
            keys.extend(["team", "group"].map(|word| Key::Group(format!("{word}{group}"))));
        }
    }
    if let Some(name) = &person.name {
        keys.push(name_key(name));
        let mut words = words(name);
        for word in &words {
            // A file's name often has no accents.
            let forms = BTreeSet::from([word.clone(), without_accents(word)]);
            keys.extend(forms.into_iter().map(Key::Word));
        }
        // With no headings, it is not known whether the first name comes first.
        if person.ids.len() > 1 && person.ids[0].0 == RosterColumn::Unnamed && words.len() == 2 {
            keys.push(Key::Name(format!("{} {}", words[1], words[0])));
        }
        // The last name may be more than one word.
        for _ in 0..words.len().min(MOST_GIVEN_NAMES) {
            keys.push(Key::RunTogether(words.concat()));
            words.rotate_left(1);
        }
    }
    // A submission with no name must not match a cell that has only signs, such as `-`.
    keys.retain(|key| !matches!(key, Key::Name(text) | Key::Group(text) if text.is_empty()));
    keys
}

pub(super) fn name_key(name: &str) -> Key {
    Key::Name(words(name).join(" "))
}
