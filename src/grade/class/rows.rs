//! Decides what a row of a roster is: a person, the points possible, or a statistic.

use super::roster::RosterColumn::*;
use super::roster::{Person, Roster, RosterKind, looks_like_id, participant, plain};
use super::sheet::number;

impl Roster {
    pub(super) fn add_row(&mut self, row: usize) {
        let mut person = Person {
            row,
            name: None,
            ids: Vec::new(),
            groups: Vec::new(),
            partners: Vec::new(),
        };
        let (mut first, mut last) = (None, None);
        let mut unnamed = Vec::new();
        // A real person may be called "Max Points" or "Mean".
        let mut has_id = false;
        for (index, column) in self.columns.iter().enumerate() {
            let is_id = matches!(column, Some(Id | Participant | StudentNumber | Email));
            has_id |= is_id
                && self
                    .sheet
                    .cell(row, index)
                    .contains(|c: char| c.is_numeric() || c == '@');
        }
        let has_no_ids = |row| {
            let is_id = |it: &usize| {
                matches!(
                    self.columns[*it],
                    Some(Id | StudentNumber | UserName | Email)
                )
            };
            (0..self.columns.len())
                .filter(is_id)
                .all(|it| self.sheet.cell(row, it).is_empty())
        };
        let lacks_usual_id =
            has_no_ids(row) && self.people.last().is_some_and(|it| !it.ids.is_empty());
        for (index, column) in self.columns.iter().enumerate() {
            let text = self.sheet.cell(row, index);
            let is_one_of = |words: &[&str]| text.len() < 20 && words.contains(&&*plain(text));
            match *column {
                _ if text.is_empty() => {}
                // Below the people, these rows are statistics.
                Some(Name) if is_one_of(&EXTREMES) && lacks_usual_id => return,
                _ if is_about_points(text) && !has_id && (index == 0 || column.is_some()) => {
                    self.points_row = Some(row);
                    return;
                }
                Some(_) if is_one_of(&SUMMARY_ROWS) && !has_id => return,
                Some(Name) => _ = person.name.get_or_insert(text.to_owned()),
                Some(FirstName) => first = Some(text),
                Some(LastName) => last = Some(text),
                Some(Group) => {
                    // A person may be in several, as in `Lab A, Team 1`.
                    let parts = text
                        .split([',', ';'])
                        .map(str::trim)
                        .filter(|&it| it != text);
                    person.groups.extend(parts.chain([text]).map(str::to_owned));
                }
                // In a translated worksheet, any unknown column may be the one for the group.
                None if self.kind == RosterKind::MoodleWorksheet => {
                    person.groups.push(text.to_owned())
                }
                None if ["partner", "teammate"]
                    .iter()
                    .any(|it| plain(self.heading(index)).contains(it)) =>
                {
                    person.partners.push(format!("partner {text}"))
                }
                None | Some(Maximum) => {}
                Some(Participant) => person
                    .ids
                    .extend(participant(text).map(|(_, id)| (Participant, id.to_owned()))),
                Some(Unnamed) => {
                    person.ids.push((Unnamed, text.to_owned()));
                    unnamed.extend((!looks_like_id(text)).then_some(text));
                }
                // Brightspace writes "#kroe", and some spreadsheets "101.0".
                Some(column) => {
                    let id = text.trim_start_matches('#');
                    person
                        .ids
                        .push((column, id.strip_suffix(".0").unwrap_or(id).to_owned()));
                }
            }
        }
        person.name = match (first, last, person.name.take()) {
            (Some(first), Some(last), _) => Some(format!("{first} {last}")),
            (.., Some(name)) => Some(name),
            _ => first.or(last).map(str::to_owned).or(name_among(&unnamed)),
        };
        // Every student of Canvas has an id. The row of the points has none, in any language.
        if self.kind == RosterKind::CanvasGradebook
            && self.people.is_empty()
            && person.ids.is_empty()
        {
            if person.name.is_some() {
                self.points_row = Some(row);
            }
        } else if person.name.is_some() || !person.ids.is_empty() {
            self.people.push(person);
        } else if self.people.is_empty()
            && self.sheet.rows[row]
                .iter()
                .any(|it| number(it.text.trim_start_matches('/')).is_some())
        {
            // Below the headings, a row of numbers with no name has the points.
            self.points_row = Some(row);
        }
    }
}

/// Whether a cell starts the row of the points possible, as `Max score` and `Out of` do. Canvas has
/// such a row below its headings.
pub(super) fn is_about_points(cell: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: [&str; 14] = [
        "available", "full", "grade", "mark", "marks", "max", "maximum", "of", "out", "points",
        "possible", "pts", "score", "total",
    ];
    let cell = plain(&cell.replace(['.', ':'], " "));
    // These are names too, and a total is a sum.
    !["", "max", "mark", "total"].contains(&&*cell) && cell.split(' ').all(|it| WORDS.contains(&it))
}

/// Other rows that are about no person.
#[rustfmt::skip]
const SUMMARY_ROWS: [&str; 8] = [
    "average", "class average", "mean", "median", "std dev", "stdev", "total", "weight",
];
const EXTREMES: [&str; 4] = ["max", "maximum", "min", "minimum"];

/// The name in a row with no headings: the first cell of several words, or else the first two.
fn name_among(cells: &[&str]) -> Option<String> {
    match cells.iter().find(|cell| cell.contains(' ')) {
        Some(name) => Some(name.to_string()),
        None if cells.is_empty() => None,
        None => Some(cells[..cells.len().min(2)].join(" ")),
    }
}
