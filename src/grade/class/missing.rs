//! Looks for signs that a person has work besides what is certainly theirs. A person gets 0 for an
//! absence only if there is no such sign.

use super::enrol::{Ownership, some_of};
use super::gradebook::awaits_grade;
use super::matching::Owners;
use super::roster::{Roster, RosterKind, looks_like_id, plain};
use super::sheet::number;
use crate::grade::names::folded;

/// A larger group is a section of the class, and no team.
const LARGEST_TEAM: usize = 6;
/// Moodle's status "No submission" has one of these words, in the languages that loadgo knows.
#[rustfmt::skip]
const WORDS_FOR_NONE: [&str; 23] = [
    "no", "non", "não", "nenhum", "nenhuma", "sin", "pas", "aucun", "aucune", "kein", "keine",
    "geen", "ingen", "nessun", "nessuna", "brak", "ni", "nie", "ei", "yok", "chưa", "tidak", "нет",
];
/// The same in Chinese, Japanese and Korean, where it is a part of a word.
const SIGNS_FOR_NONE: [&str; 7] = ["未", "没", "沒", "無", "なし", "미제출", "없"];
const WORDS_FOR_EXCUSED: [&str; 3] = ["ex", "excused", "exempt"];

impl Ownership<'_> {
    /// Why the one submission of a person may not be the one that counts.
    pub fn rival_of(&self, person: usize) -> Option<String> {
        // A stray file that cannot be read may hold another attempt too.
        let has_no_owner = |index: &&usize| {
            matches!(self.owners[**index], Owners::Possible(_))
                && (self.unsettled.binary_search(index).is_ok()
                    || self.graded[**index].score.is_none())
        };
        let mut rivals = Vec::from_iter(self.possible[person].iter().filter(has_no_owner));
        // A teammate may have handed in the team's work again, under their own name.
        let own = self.certain[person][0];
        if let Owners::Certain(team) = &self.owners[own] {
            for &member in team.iter().take(LARGEST_TEAM) {
                rivals.extend(self.certain[member].iter().filter(|&&index| index != own));
            }
        }
        let name = &self.graded[**rivals.first()?].student.submission;
        Some(format!("{name} may be this student's work too"))
    }

    /// One member may hand in for a team.
    pub fn doubt_from_team(&self, person: usize) -> Option<String> {
        let people = &self.roster.people;
        // Moodle gives the work of a team to all of its members itself.
        if self.roster.kind == RosterKind::MoodleWorksheet {
            return None;
        }
        let mut has_teammate = false;
        for group in &people[person].groups {
            let mut members = Vec::from_iter(0..people.len());
            let team = folded(group);
            members.retain(|&other| people[other].groups.iter().any(|it| folded(it) == team));
            has_teammate |= members.len() > 1;
            let is_work = |&index: &usize| self.graded[index].score != Some(0.0);
            let has_work = |other: &&usize| self.certain[**other].iter().any(is_work);
            if members.len() <= LARGEST_TEAM
                && let Some(&teammate) = members.iter().find(has_work)
            {
                let name = people[teammate].label();
                return Some(format!(
                    "no work was found, but their teammate {name} has some"
                ));
            }
        }
        // A team's name may be mistyped, or stand only in the first of some merged cells.
        let works_in_teams = self.has_teams_work || !people[person].groups.is_empty();
        (works_in_teams && !has_teammate)
            .then(|| "no work was found, and the roster gives this student no teammate".into())
    }

    /// Why a person who does not have exactly one submission cannot simply get 0.
    pub fn doubt_about(&self, person: usize) -> Option<String> {
        let named = |indices: &[usize]| {
            let name = |&index: &usize| &*self.graded[index].student.submission;
            (!indices.is_empty()).then(|| some_of(indices.iter().map(name)))
        };
        if let Some(names) = named(&self.certain[person]) {
            return Some(format!("there are several submissions: {names}"));
        }
        if let Some(names) = named(&self.possible[person]) {
            let is_given_away = |&index: &usize| matches!(self.owners[index], Owners::Certain(_));
            let advice = match self.possible[person].iter().all(is_given_away) {
                true => " too; if it is, name each student who shares it as its owner",
                false => "",
            };
            return Some(format!("{names} may be this student's work{advice}"));
        }
        let row = self.roster.people[person].row;
        if let Some(fact) = self.roster.objection_to_zero(row) {
            return Some(format!("no work was found, but {fact}"));
        }
        if let Some(doubt) = self.doubt_from_team(person) {
            return Some(doubt);
        }
        let names = named(&self.unsettled)?;
        Some(format!(
            "no work was found, but {names} may be this student's or their team's"
        ))
    }
}

impl Roster {
    /// What a person's row says against a 0 for an absence.
    fn objection_to_zero(&self, row: usize) -> Option<String> {
        let cells = &self.sheet.rows[row];
        // The export may hold only the late work, or some work was graded on paper.
        if let Some(column) = self.grade_column()
            && let grade = self.sheet.cell(row, column)
            && number(grade).is_some_and(|it| it > 0.0)
        {
            return Some(format!("the gradebook has the grade {grade} already"));
        }
        if let Some(status) = self.status(row) {
            return (!is_plain_absence(status)).then(|| format!("the worksheet says `{status}`"));
        }
        for (column, cell) in cells.iter().enumerate() {
            let heading = self.heading(column);
            // Gradescope has such a column for each assignment.
            let title = heading.strip_suffix(" - Submission Time");
            let grade = title.and_then(|title| self.position(title));
            let is_time_of_work = heading == "submission_timestamp"
                || grade.is_some_and(|it| self.sheet.cell(row, it).is_empty());
            if is_time_of_work && !cell.text.is_empty()
                || awaits_grade(&cell.text)
                || cell.text == "Ungraded"
            {
                return Some("the gradebook says that there is some".into());
            }
            if WORDS_FOR_EXCUSED.contains(&&*plain(&cell.text))
                && self.columns.get(column) == Some(&None)
                && (self.grade_title.is_none() || self.grade_column() == Some(column))
            {
                return Some(format!("this student is excused from `{heading}`"));
            }
        }
        None
    }

    /// The assignment's column, if the instructor has named one that the roster has.
    fn grade_column(&self) -> Option<usize> {
        self.find_column(self.grade_title.as_ref()?).ok()?
    }

    /// A person's status in Moodle's worksheet. It follows the columns that identify them, which
    /// may hold a department too.
    fn status(&self, row: usize) -> Option<&str> {
        if self.kind != RosterKind::MoodleWorksheet {
            return None;
        }
        if let Some(column) = self.position("Status") {
            return Some(self.sheet.cell(row, column)).filter(|text| !text.is_empty());
        }
        let mut texts = Vec::new();
        for (cell, column) in self.sheet.rows[row].iter().zip(&self.columns) {
            // A shorter text is a grade or a group.
            let first_word = cell.text.split(' ').next().unwrap_or_default();
            if column.is_none() && cell.text.len() >= 8 && !looks_like_id(first_word) {
                texts.push(cell.text.as_str());
            }
        }
        let absence = texts.iter().find(|text| is_plain_absence(text));
        absence.or(texts.first()).copied()
    }
}

/// Whether a status such as `No submission - Assignment is overdue by: 2 days` says that there is
/// no work and no extension. In every language, only an extension has a year or a time of day.
fn is_plain_absence(status: &str) -> bool {
    let text = plain(status);
    // "Draft (not submitted)" has a negation too.
    let start = text.split(['(', '（', '-']).next().unwrap_or_default();
    let says_none = start.split(' ').any(|word| WORDS_FOR_NONE.contains(&word))
        || SIGNS_FOR_NONE.iter().any(|sign| start.contains(sign));
    let mut numbers = text.split(|c: char| !c.is_ascii_digit() && c != ':');
    let has_date = numbers.any(|it| it.trim_matches(':').len() >= 4);
    says_none && !has_date && !text.contains("extension")
}
