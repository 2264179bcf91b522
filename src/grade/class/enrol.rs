//! Gives each person of a roster exactly one grade: that of their submission, 0, or a review.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::matching::{Matcher, Owners};
use super::mentions::{last_name_of_another, people_mentioned};
use super::partners::PartnerSearch;
use super::roster::{Person, Roster, RosterError, RosterKind};
use super::{Identity, Site};
use crate::grade::handin::HandIn;
use crate::grade::overrides::{Overrides, OverridesError};
use crate::grade::{ClassError, Grade, Rubric};

/// In the column `student` of the overrides, this says that the work is nobody's on the roster.
const NOBODY: &str = "nobody";
const MOST_NAMES: usize = 3;
/// A submission that may belong to more people than this is not noted for the others. They still
/// need review if no work of theirs is found.
const MOST_POSSIBLE_OWNERS: usize = 1000;

/// The submissions, and what is known about whose they are. Submissions and people are indices.
pub(super) struct Ownership<'a> {
    pub roster: &'a Roster,
    pub graded: Vec<Grade>,
    /// For each submission, its owners.
    pub owners: Vec<Owners>,
    /// For each person, the submissions that are certainly theirs.
    pub certain: Vec<Vec<usize>>,
    /// For each person, the submissions that may be theirs.
    pub possible: Vec<Vec<usize>>,
    /// For each person, the rows of the overrides that name them.
    named_in_rows: Vec<Vec<usize>>,
    /// Some submission is named after a team of the roster.
    pub has_teams_work: bool,
    /// The submissions that may be the work of a person who seems to be absent.
    pub unsettled: Vec<usize>,
}

impl Roster {
    /// Takes the grades of the submissions, and returns the rows of the report. A submission with
    /// no certain owner keeps a row of its own, which needs review.
    pub fn enrol(
        &self,
        graded: Vec<Grade>,
        rubric: &Rubric,
        overrides: &Overrides,
    ) -> Result<Vec<Grade>, ClassError> {
        let mut ownership = Ownership::find(self, graded, overrides)?;
        let mut rows = ownership.rows_without_owner(overrides);
        // An absent person's row must keep its name when a namesake hands in late work.
        let mut uses_of_name = BTreeMap::<&str, usize>::new();
        let submissions = ownership.graded.iter().map(|it| &*it.student.submission);
        for name in submissions.chain(self.people.iter().map(Person::label)) {
            *uses_of_name.entry(name).or_default() += 1;
        }
        for (index, person) in self.people.iter().enumerate() {
            let mut is_team = false;
            let mut row = if let [only] = ownership.certain[index][..] {
                let owners = &ownership.owners[only];
                is_team = matches!(owners, Owners::Certain(people) if people.len() > 1)
                    || matches!(owners, Owners::MemberOfTeam(_));
                let mut row = ownership.graded[only].clone();
                row.student.doubt = ownership.rival_of(index).or(row.student.doubt);
                // A site may make a folder for each member, also for those who hand in nothing.
                if row.score == Some(0.0) && !is_team && row.student.doubt.is_none() {
                    row.student.doubt = ownership.doubt_from_team(index);
                }
                row
            } else {
                let mut student = Identity {
                    submission: person.label().to_owned(),
                    doubt: ownership.doubt_about(index),
                    ..Identity::default()
                };
                if uses_of_name[person.label()] > 1 {
                    student.submission += &format!(" ({})", self.mark_of(person));
                }
                let nothing = HandIn::default();
                let mut row = rubric.grade(student, &nothing, Vec::new(), &Overrides::default());
                // A person with several submissions is not absent, so they need a fingerprint.
                let own = ownership.certain[index].iter();
                let mut parts = Vec::from_iter(own.map(|&it| &*ownership.graded[it].fingerprint));
                if !parts.is_empty() {
                    parts.sort();
                    row.fingerprint = parts.concat();
                }
                row
            };
            let student = &mut row.student;
            (student.person, student.is_stray) = (Some(index), false);
            student.named_in_rows = ownership.named_in_rows[index].clone();
            // The site's name and id may be those of another student.
            if student.is_reassigned() {
                (student.name, student.email) = (person.name.clone(), None);
                student.id = person.id().map(str::to_owned);
            }
            if is_team {
                (student.is_in_team, student.id, student.email) = (true, None, None);
            }
            // Moodle's number for a team of one is not its member's.
            if self.kind == RosterKind::MoodleWorksheet {
                student.id = None;
            }
            if self.kind != RosterKind::List || self.columns.len() > 1 || is_team {
                student.name = person.name.clone().or(student.name.take());
                student.id = student.id.take().or(person.id().map(str::to_owned));
            }
            rows.push(row);
        }
        rows.iter_mut().for_each(Grade::add_up);
        Ok(rows)
    }

    /// What tells a person from a namesake. A row's number changes when a student joins the class,
    /// so it is only the last resort.
    fn mark_of(&self, person: &Person) -> String {
        let has_same_id = |other: &&Person| other.id() == person.id();
        match person.id() {
            Some(id)
                if self.people.iter().filter(has_same_id).count() == 1 && id != person.label() =>
            {
                id.to_owned()
            }
            _ => format!(
                "row {}",
                person.row + 1 - usize::from(self.kind == RosterKind::List)
            ),
        }
    }
}

impl<'a> Ownership<'a> {
    fn find(
        roster: &'a Roster,
        mut graded: Vec<Grade>,
        overrides: &Overrides,
    ) -> Result<Self, ClassError> {
        let common_start = common_start(&graded);
        let matcher = Matcher::new(roster, &common_start);
        let members = known_members(&graded, &matcher, overrides);
        // Gradescope has a grade for each member. If the instructor names them, one serves for all.
        let mut seen = BTreeSet::new();
        graded.retain(|Grade { student, .. }| {
            !members.contains_key(&student.submission) || seen.insert(student.submission.clone())
        });
        let none_for_each = vec![Vec::new(); roster.people.len()];
        let mut ownership = Ownership {
            roster,
            graded: Vec::new(),
            owners: Vec::new(),
            certain: none_for_each.clone(),
            possible: none_for_each.clone(),
            named_in_rows: none_for_each,
            has_teams_work: false,
            unsettled: Vec::new(),
        };
        let names = Vec::from_iter(graded.iter().map(|it| it.student.submission.to_lowercase()));
        let is_rare = |word: &str| names.iter().filter(|it| it.contains(word)).nth(1).is_none();
        for grade in graded {
            let student = &grade.student;
            let mut found = owners_of(student, &matcher, overrides, &mut ownership.named_in_rows)?;
            let known = members.get(&student.submission);
            ownership.has_teams_work |= !matcher.members_of_team(&student.submission).is_empty();
            if let (Owners::Certain(people), None) = (&found, known)
                && let [person] = people[..]
                && matcher.is_found_by_a_part(student)
                && last_name_of_another(student, &roster.people[person])
                    .is_some_and(|it| is_rare(&it))
            {
                found = Owners::Possible(vec![person]);
            }
            if let (Owners::Certain(named), Some([])) = (&found, known.map(Vec::as_slice)) {
                refuse_others_files(&grade, named, &matcher, overrides)?;
            }
            // A row that names a known member of a team leaves the team as it is.
            if let (Owners::Certain(named), Some(known)) = (&found, known)
                && !named.is_empty()
                && named.iter().all(|person| known.contains(person))
            {
                found = Owners::Certain(known.clone());
            }
            // The instructor may have named only the other members of a team.
            let others = match known {
                Some(known) => known.clone(),
                None => people_mentioned(&grade, &found, &matcher),
            };
            ownership.add(grade, found, others);
        }
        ownership.find_partners(overrides);
        let unknown = Owners::Possible(Vec::new());
        if ownership.owners.iter().all(|found| *found == unknown) {
            let person = roster.people[0].label().to_owned();
            let submission = ownership.graded[0].student.submission.clone();
            return Err(RosterError::MatchesNobody { person, submission }.into());
        }
        Ok(ownership)
    }

    /// Adds a submission. Besides its `owners`, it may be the work of the `others`.
    fn add(&mut self, grade: Grade, owners: Owners, mut others: Vec<usize>) {
        let index = self.graded.len();
        let mut certain = Vec::new();
        match &owners {
            Owners::Certain(people) => certain.extend(people),
            Owners::MemberOfTeam(person) => certain.push(*person),
            Owners::Possible(people) => others.extend(people.iter().take(MOST_POSSIBLE_OWNERS)),
        }
        for person in certain {
            self.certain[person].push(index);
        }
        for person in BTreeSet::from_iter(others) {
            self.possible[person].push(index);
        }
        self.graded.push(grade);
        self.owners.push(owners);
    }

    /// Notes the people with no submission whom a submission names, or its owner's row does.
    fn find_partners(&mut self, overrides: &Overrides) {
        let mut search = None::<PartnerSearch>;
        for (index, person) in self.roster.people.iter().enumerate() {
            if self.certain[index].is_empty() {
                let new = || PartnerSearch::among(&self.roster.people);
                search.get_or_insert_with(new).look_for(index, person);
            }
        }
        let Some(search) = search else { return };
        // Most students have the same names of files, and the same lines of a skeleton.
        let mut people_by_text = HashMap::default();
        for (index, grade) in self.graded.iter().enumerate() {
            if !overrides.owners(&grade.student.submission).is_empty() {
                continue;
            }
            let mut texts =
                Vec::from_iter(grade.file_names.iter().chain(&grade.lines_about_authors));
            if let Owners::Certain(owners) = &self.owners[index] {
                texts.extend(
                    owners
                        .iter()
                        .flat_map(|&it| &self.roster.people[it].partners),
                );
            }
            // A student's own name says nothing about a namesake.
            let own_name = match &self.owners[index] {
                Owners::Certain(owners) if owners.len() == 1 => &self.roster.people[owners[0]].name,
                _ => &None,
            };
            let is_namesake =
                |person: usize| own_name.is_some() && self.roster.people[person].name == *own_name;
            for text in texts {
                let people = people_by_text
                    .entry(text)
                    .or_insert_with(|| search.people_in(text));
                for &person in people.iter() {
                    if self.possible[person].last() != Some(&index) && !is_namesake(person) {
                        self.possible[person].push(index);
                    }
                }
            }
        }
        for submissions in &mut self.possible {
            submissions.sort();
            submissions.dedup();
        }
    }

    /// The rows of the submissions that do not become a person's row. It also notes which
    /// submissions are unsettled.
    fn rows_without_owner(&mut self, overrides: &Overrides) -> Vec<Grade> {
        let mut rows = Vec::new();
        for (index, grade) in self.graded.iter().enumerate() {
            if overrides.doubts_owner(grade) {
                self.unsettled.push(index);
            }
            let has_only_this = |person: &usize| self.certain[*person].len() == 1;
            let doubt = match &self.owners[index] {
                Owners::Certain(people) if people.is_empty() => None,
                Owners::Certain(people) if people.iter().any(has_only_this) => continue,
                Owners::MemberOfTeam(person) if has_only_this(person) => {
                    self.unsettled.push(index);
                    continue;
                }
                Owners::Certain(_) | Owners::MemberOfTeam(_) => {
                    Some("its student has several submissions".into())
                }
                Owners::Possible(people) if !people.is_empty() => {
                    let mut names =
                        Vec::from_iter(people.iter().map(|&at| self.roster.people[at].label()));
                    let count = names.len();
                    names.dedup();
                    Some(match names[..] {
                        [name] if count > 1 => {
                            format!("this may be the work of any student called {name}")
                        }
                        _ => format!("this may be the work of {}", some_of(names.into_iter())),
                    })
                }
                Owners::Possible(_) if grade.is_only_a_stray(overrides) => None,
                Owners::Possible(_) => Some("it is not known whose work this is".into()),
            };
            let mut row = grade.clone();
            row.student.is_disowned = self.owners[index] == Owners::Certain(Vec::new());
            if doubt.is_some() {
                self.unsettled.push(index);
                row.student.doubt = doubt;
            }
            rows.push(row);
        }
        self.unsettled.dedup();
        rows
    }
}

/// For each submission whose owners the instructor names, the people whom its own name gives.
fn known_members(
    graded: &[Grade],
    matcher: &Matcher,
    overrides: &Overrides,
) -> BTreeMap<String, Vec<usize>> {
    let mut members = BTreeMap::<String, Vec<usize>>::new();
    for Grade { student, .. } in graded {
        if !overrides.owners(&student.submission).is_empty() {
            let known = members.entry(student.submission.clone()).or_default();
            match matcher.owners(student) {
                Owners::Certain(people) => known.extend(people),
                Owners::MemberOfTeam(person) => known.push(person),
                Owners::Possible(_) => {}
            }
        }
    }
    members
}

/// A folder such as `late` cannot be given to one person while it holds another's file.
fn refuse_others_files(
    grade: &Grade,
    owners: &[usize],
    matcher: &Matcher,
    overrides: &Overrides,
) -> Result<(), OverridesError> {
    let submission = &grade.student.submission;
    for path in grade
        .file_names
        .iter()
        .filter(|_| !owners.is_empty() && grade.file_names.len() > 1)
    {
        let stem = path.split(['/', '.']).next().unwrap_or_default();
        if matcher
            .people_called(stem)
            .iter()
            .any(|it| !owners.contains(it))
        {
            let message = format!(
                "{submission} also holds {path}, which is named after another person; move each \
                 student's files into a folder of their own"
            );
            return Err(OverridesError::Row(
                overrides.owners(submission)[0].0,
                message,
            ));
        }
    }
    Ok(())
}

fn owners_of(
    student: &Identity,
    matcher: &Matcher,
    overrides: &Overrides,
    named_in_rows: &mut [Vec<usize>],
) -> Result<Owners, OverridesError> {
    let named = overrides.owners(&student.submission);
    if named.is_empty() {
        return Ok(matcher.owners(student));
    }
    let mut people = BTreeSet::new();
    for (row, name) in named {
        match matcher.people_called(name)[..] {
            [person] => {
                people.insert(person);
                named_in_rows[person].push(row);
            }
            [] if name == NOBODY => {}
            _ => {
                let message = format!(
                    "`{name}` must be the id or the name of exactly one person of the roster"
                );
                return Err(OverridesError::Row(row, message));
            }
        }
    }
    Ok(Owners::Certain(Vec::from_iter(people)))
}

/// The longest text that the names of most submissions start with, up to a `-` or a `_`.
fn common_start(grades: &[Grade]) -> String {
    let mut names = Vec::new();
    for grade in grades {
        if matches!(grade.student.site, Site::Plain | Site::Blackboard) {
            names.extend(grade.student.submission.rsplit('/').next());
        }
    }
    names.sort();
    // A start that most names have is one that the middle name has.
    let middle = names.get(names.len() / 2).copied().unwrap_or_default();
    let mut common = "";
    for (at, _) in middle.match_indices(['-', '_']) {
        let start = &middle[..=at];
        if 2 * names.iter().filter(|name| name.starts_with(start)).count() > names.len() {
            common = start;
        }
    }
    common.to_owned()
}

pub(super) fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let others = names.len().saturating_sub(MOST_NAMES);
    let text = Vec::from_iter(names.take(MOST_NAMES)).join(" or ");
    match others {
        0 => text,
        _ => format!("{text} or one of {others} others"),
    }
}
