//! The five rules for a class, which `docs/classes.md` states.

mod generate;

use std::io::Cursor;
use std::sync::LazyLock;

use proptest::prelude::*;

use super::{seeded, source};
use crate::grade::handin::{Entry, Scratch, Stored};
use crate::grade::{
    Class, ClassFiles, GivenContent, GivenPath, Grade, Grouping, Overrides, Roster, RosterError,
    Rubric, Site,
};
use crate::source::NO_FILES;
use generate::{Course, Layout, Member, Work, course};

pub static RUBRIC: LazyLock<Rubric> = LazyLock::new(|| {
    let reference = source(include_str!("../../../programs/fig2-18.asm"));
    Rubric::new(&reference, &Default::default(), &NO_FILES).unwrap()
});

pub fn new_scratch() -> Box<dyn Scratch> {
    Box::new(Cursor::new(Vec::new()))
}

/// Grades the files of one folder, as the command does. Each file is a path and a text.
pub fn grade_class<'a>(
    rubric: &'a Rubric,
    files: &[(String, String)],
    roster: Option<&str>,
) -> (Class<'a>, Option<Roster>) {
    let entry = |(path, text): &(String, String)| Entry {
        path: path.split('/').map(str::to_owned).collect(),
        file: Some(Stored::of_bytes(text.as_bytes().into())),
    };
    let given = GivenPath {
        folder: String::new(),
        name: "class".into(),
        content: GivenContent::Tree(files.iter().map(entry).collect()),
    };
    let read = |is_for_moodle| roster.map(|text| Roster::read(text.as_bytes(), &[], is_for_moodle));
    let grouping = Grouping {
        site_of_roster: read(false).and_then(|roster| roster.ok()?.site()),
        ..Grouping::default()
    };
    let mut found = ClassFiles::find(vec![given], &grouping, new_scratch).unwrap();
    let roster = read(found.is_from(Site::Moodle)).map(Result::unwrap);
    let overrides = Overrides::default();
    let mut grades = Vec::new();
    for student in std::mem::take(&mut found.students) {
        let hand_in = rubric.read_hand_in(&student, new_scratch);
        grades.push(rubric.grade(student.identity, &hand_in, Vec::new(), &overrides));
    }
    (
        Class::new(rubric, found, grades, roster.as_ref(), &overrides).unwrap(),
        roster,
    )
}

/// The grade of a student who is alone in the class, and hands in one file.
pub fn grade_alone(rubric: &Rubric, text: &str) -> Grade {
    let (mut class, _) = grade_class(rubric, &[("p.obj".into(), text.into())], None);
    class.grades.remove(0)
}

/// A roster's column `HW 1`, when the instructor has given everybody the same score.
pub fn filled_gradebook(roster: &Roster, score: f64) -> Result<String, RosterError> {
    let mut grades = vec![grade_alone(&RUBRIC, ""); roster.people.len()];
    for (person, grade) in grades.iter_mut().enumerate() {
        (grade.student.person, grade.score, grade.overridden) = (Some(person), Some(score), true);
        grade.is_set_alone = true;
    }
    Ok(roster.gradebook("HW 1", &grades)?.text)
}

impl Course {
    fn grade(&self) -> (Class<'static>, Roster) {
        let roster = self.gradebook(|_, member| member.cell.into());
        let (class, roster) = grade_class(&RUBRIC, &self.export(), Some(&roster));
        (class, roster.unwrap())
    }

    /// The score that a member has earned. `None` if nobody can tell it from the files.
    fn earned(&self, member: &Member) -> Option<f64> {
        let sender = self.sender(member);
        match sender.work {
            Work::Absent | Work::Empty => Some(0.0),
            Work::WithHandout | Work::OnlyPdf | Work::DamagedZip => None,
            _ => grade_alone(&RUBRIC, &sender.records()).score,
        }
    }

    /// Whether nothing but their own files could put a student's score in doubt.
    fn is_ordinary(&self) -> bool {
        let is_unique = |member: &Member| {
            self.members
                .iter()
                .filter(|other| other.name == member.name)
                .count()
                == 1
        };
        let is_found_by_name = matches!(self.layout, Layout::Brightspace | Layout::Classroom);
        self.members.iter().all(|member| member.is_on_roster)
            && self.layout != Layout::CanvasTeams
            && (!is_found_by_name || self.members.iter().all(is_unique))
    }
}

fn row_of<'a>(class: &'a Class, person: usize) -> &'a Grade {
    let mut rows = class
        .grades
        .iter()
        .filter(|grade| grade.student.person == Some(person));
    let row = rows.next().expect("the person has a row");
    assert!(rows.next().is_none(), "the person has only one row");
    row
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn every_file_is_graded_or_skipped_and_every_person_has_one_row(course in course()) {
        let (class, _) = grade_class(&RUBRIC, &course.export(), None);
        let report = serde_json::to_value(&class).unwrap();
        let mut named = report["skipped"].as_array().unwrap().len();
        for grade in &class.grades {
            let task = &grade.tasks[0];
            named += grade.skipped.len() + task.file.iter().count() + task.passed_over.len();
        }
        prop_assert_eq!(named, course.export().len());
        let (class, roster) = course.grade();
        prop_assert_eq!(roster.people.len(), course.on_roster().len());
        for person in 0..roster.people.len() {
            row_of(&class, person);
        }
    }

    #[test]
    fn a_score_is_the_same_whatever_the_others_hand_in(course in course(), others in course()) {
        let mut changed = course.clone();
        // The first two may be one team, so both keep their work.
        for (member, other) in changed.members.iter_mut().zip(&others.members).skip(2) {
            member.work = other.work;
        }
        changed.has_stray = others.has_stray;
        let [before, after] = [&course, &changed].map(|it| row_of(&it.grade().0, 0).score);
        prop_assert!(before == after || !course.is_ordinary() && before.and(after).is_none());
    }

    #[test]
    fn a_grade_goes_to_its_owner_or_to_review_and_reviews_are_rare(course in course()) {
        let (class, _) = course.grade();
        for (person, member) in course.on_roster().into_iter().enumerate() {
            let (grade, earned) = (row_of(&class, person), course.earned(member));
            prop_assert_eq!(grade.score.is_none(), grade.review.is_some());
            // An excused student has earned no 0.
            let is_excused = member.cell == "EX" && !grade.submitted;
            if grade.score.is_some() || course.is_ordinary() && !is_excused {
                prop_assert_eq!(grade.score, earned, "{:?}: {:?}", member, grade.review);
            }
        }
        prop_assert!(class.grades.is_sorted_by_key(|grade| grade.score.is_some()));
    }

    #[test]
    fn a_gradebook_changes_only_where_a_score_is_certain(course in course()) {
        let (class, roster) = course.grade();
        let is_stranger = |member: &Member| !member.is_on_roster && member.work != Work::Absent;
        let has_stranger = !course.has_teams() && course.members.iter().any(is_stranger);
        let expected = course.gradebook(|person, member| {
            let is_absent = course.sender(member).work == Work::Absent;
            match (row_of(&class, person).score, member.cell) {
                (None, old) | (_, old @ "EX") | (Some(0.0), old @ "17") => old.into(),
                _ if is_absent && has_stranger => "must stay empty".into(),
                (Some(score), _) => score.to_string(),
            }
        });
        prop_assert_eq!(roster.gradebook("HW", &class.grades).unwrap().text, expected);
    }

    #[test]
    fn a_student_is_shown_nothing_of_another_and_an_autograder_shows_no_answer(course in course()) {
        let (class, _) = course.grade();
        for (person, member) in course.on_roster().into_iter().enumerate() {
            let grade = row_of(&class, person);
            let results = class.gradescope(grade).to_string();
            let given = class.feedback(grade) + &results + &grade.note_name();
            for other in class.grades.iter().map(|other| &other.student) {
                let is_own = given.lines().nth(1).unwrap().contains(&other.submission);
                let is_word_of_note = ["hw", "al", "roe"].contains(&&*other.submission);
                let is_named = given.contains(&other.submission);
                prop_assert!(is_own || is_word_of_note || !is_named, "{}", given);
            }
            for other in &course.members {
                let name = format!("{} {}", other.name.0, other.name.1);
                let is_namesake = member.name.1.contains(other.name.1);
                prop_assert!(is_namesake || !given.contains(&name), "{}", given);
            }
            // Every student has the first instruction wrong.
            prop_assert!(!results.contains("141009") && !results.contains("RETADR"));
        }
    }
}
