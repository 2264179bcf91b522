//! How many points are possible in a column of a gradebook.

use super::roster::{Roster, RosterColumn, RosterError, RosterKind, plain, without_canvas_id};
use super::rows::is_about_points;
use super::sheet::{has_decimal_comma, number};

impl Roster {
    /// A score out of 100, as it is written in a row of the gradebook.
    pub(super) fn in_points(
        &self,
        score: f64,
        row: usize,
        column: usize,
    ) -> Result<String, RosterError> {
        let possible = self.points_possible(row, column).unwrap_or("100".into());
        let Some(points) = number(&possible).filter(|&points| points > 0.0) else {
            return Err(RosterError::NoPoints {
                heading: self.heading(column).to_owned(),
                points: plain(&possible),
            });
        };
        let earned = ((score * points + 1e-6).floor() / 100.0).to_string();
        Ok(match has_decimal_comma(&possible) {
            true => earned.replace('.', ","),
            false => earned,
        })
    }

    /// The text that says how many points are possible, if there is one.
    pub(super) fn points_possible(&self, row: usize, column: usize) -> Option<String> {
        let cell = |row, column| {
            Some(
                self.sheet
                    .cell(row, column)
                    .trim_start_matches('/')
                    .to_owned(),
            )
        };
        let heading = plain(self.heading(column));
        let mut maximums = Vec::from_iter(0..self.columns.len());
        maximums.retain(|&it| self.columns[it] == Some(RosterColumn::Maximum));
        if self.kind == RosterKind::MoodleWorksheet {
            // In every language, the next column has the maximum or else the words of a scale.
            return cell(row, maximums.first().copied().unwrap_or(column + 1));
        }
        // Such as Gradescope's `HW 1 - Max Points`.
        let is_own_maximum = |other: &usize| {
            let rest = plain(self.heading(*other))
                .strip_prefix(&format!("{heading} "))
                .map(plain);
            rest.is_some_and(|it| {
                it == "max"
                    || is_about_points(it.trim_start_matches("- "))
                        && it != "points"
                        && it != "grade"
                        && it != "score"
            })
        };
        if let Some(own) = (0..self.columns.len()).find(is_own_maximum) {
            return cell(row, own);
        }
        let in_heading = points_in_heading(&heading).filter(|_| {
            self.kind != RosterKind::CanvasGradebook || without_canvas_id(&heading).is_none()
        });
        if let Some(points) =
            in_heading.filter(|it| number(it).is_some() || self.points_row.is_none())
        {
            return Some(points.to_owned());
        }
        if let Some(row) = self.points_row.filter(|_| column < self.columns.len()) {
            return cell(row, column);
        }
        // Among several columns of grades, a maximum is known only to be for the one before it.
        let has_other_grades =
            (0..self.columns.len()).any(|it| it != column && self.columns[it].is_none());
        match maximums[..] {
            _ if maximums.contains(&(column + 1)) => cell(row, column + 1),
            [only] if self.has_named_maximum || !has_other_grades => cell(row, only),
            [first, ..] => cell(self.header, first),
            [] => None,
        }
    }
}

/// What a heading says about the points possible, as the 20 of `hw 1 /20` or `hw 1 (20 pts)`. If a
/// number there may mean something else, the result is no number.
pub(super) fn points_in_heading(heading: &str) -> Option<&str> {
    // Brightspace
    if let Some((_, rest)) = heading.split_once("maxpoints:") {
        return rest.split([' ', '>']).next();
    }
    // Moodle's export of all the grades
    if heading.ends_with("(letter)") {
        return Some("letters");
    }
    let is_numeric = |word: &&str| word.starts_with(char::is_numeric);
    // Blackboard writes `[Total Pts: 20 Score] |123`, in the language of the course.
    if let Some((title, _)) = heading.split_once("] |")
        && let Some((_, inside)) = title.rsplit_once(':')
    {
        let mut words = inside.split(' ').skip_while(|word| !is_numeric(word));
        let is_percentage = |word: &str| word.contains("cent") || word.contains("zent");
        let is_no_number = |word: &str| {
            ["let", "buchstabe", "text"]
                .iter()
                .any(|it| word.starts_with(it))
                || word.contains('/')
        };
        return Some(match (words.next(), words.next()) {
            (_, Some(kind)) if is_percentage(kind) => "100",
            (_, Some(kind)) if is_no_number(kind) => inside,
            (None, _) => inside,
            (Some(points), _) => points,
        });
    }
    let text = heading.trim_end_matches([')', ']']);
    // `due 3/20` has a date.
    for before in [" /", "(/", "out of ", "max ", "max. ", "max: ", "pts: "] {
        if let Some((_, rest)) = text.rsplit_once(before) {
            return rest.split_whitespace().next().filter(is_numeric);
        }
    }
    for unit in ["pts", "pts.", "points", "marks"] {
        if let Some(start) = text.strip_suffix(unit) {
            let (title, points) = start.trim_end().rsplit_once([' ', '(', '['])?;
            // In `hw 1 points`, the number is a part of the title.
            let is_apart = text.len() < heading.len()
                || title.contains(char::is_numeric)
                || title.ends_with(['-', ':']);
            return Some(points).filter(|it| is_numeric(it) && is_apart);
        }
    }
    // `[20]` has points, but `(20)` may have Canvas's id.
    let start = text.rfind(['(', '['])?;
    number(&text[start + 1..])?;
    Some(heading[start..].trim_matches(['[', ']']))
}
