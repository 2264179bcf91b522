//! Writes a roster back as a gradebook, with one column filled and every other cell as it was.

use super::roster::{Roster, RosterError, is_known_heading, is_points_row, plain};

/// What Blackboard and Brightspace write after a column's title.
const AFTER_TITLE: [&str; 4] = [" [", " |", "|", " points grade"];
/// What Blackboard and Brightspace write in a heading before the points possible.
const BEFORE_POINTS: [&str; 2] = ["total pts:", "maxpoints:"];
/// Only a course site's gradebook has one of these columns.
const SITE_COLUMNS: [&str; 5] = [
    "Section",
    "SIS User ID",
    "Last Access",
    "End-of-Line Indicator",
    "OrgDefinedId",
];

impl Roster {
    /// `scores` has each person's score of 100. With no score, a cell stays as it is.
    pub fn gradebook(&self, title: &str, scores: &[Option<f64>]) -> Result<Vec<u8>, RosterError> {
        let mut rows = self.rows.clone();
        let added_rows = usize::from(self.header.is_none());
        if self.header.is_none() {
            rows.insert(0, vec!["Name".into()]);
        }
        let header = self.header.unwrap_or(0);
        let column = match find_column(&rows[header], title)? {
            Some(column) => column,
            None => {
                // A row may have more cells than there are headings.
                let widest = rows[header..].iter().map(Vec::len).max().unwrap_or(0);
                rows[header].resize(widest, String::new());
                rows[header].push(title.to_owned());
                widest
            }
        };
        let for_all = points_possible(&rows[header..], column);
        let own_maximum = rows[header]
            .iter()
            .position(|heading| plain(heading) == "maximum grade");
        for (person, score) in self.people.iter().zip(scores) {
            let row = &mut rows[person.row + added_rows];
            row.resize(row.len().max(column + 1), String::new());
            if let Some(score) = score {
                let own = own_maximum.and_then(|index| number(row.get(index)?));
                let hundredths = score * own.or(for_all).unwrap_or(100.0);
                row[column] = ((hundredths + 1e-6).floor() / 100.0).to_string();
            }
        }
        Ok(self.write(&rows)?)
    }

    fn write(&self, rows: &[Vec<String>]) -> Result<Vec<u8>, csv::Error> {
        let start = if self.has_byte_order_mark {
            "\u{FEFF}"
        } else {
            ""
        };
        let line_end = match self.has_crlf {
            true => csv::Terminator::CRLF,
            false => csv::Terminator::Any(b'\n'),
        };
        let mut builder = csv::WriterBuilder::new();
        builder
            .delimiter(self.delimiter)
            .terminator(line_end)
            .flexible(true);
        let mut writer = builder.from_writer(Vec::from(start));
        for row in rows {
            writer.write_record(row)?;
        }
        Ok(writer.into_inner().map_err(|error| error.into_error())?)
    }
}

/// `None` means that a new column should be added. A site's gradebook never gets one, because a
/// mistyped title would then make a new assignment there.
fn find_column(headings: &[String], title: &str) -> Result<Option<usize>, RosterError> {
    let wanted = plain(title);
    let fitting = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        let after_title = |index: &usize| {
            plain(&headings[*index])
                .strip_prefix(&wanted)
                .is_some_and(fits)
        };
        (0..headings.len()).filter(after_title).collect()
    };
    let mut columns = fitting(&str::is_empty);
    if columns.is_empty() {
        // Canvas writes the column's id in parentheses. "(late)" would be another assignment.
        let is_id = |rest: &str| {
            rest.strip_prefix(" (")
                .and_then(|rest| rest.strip_suffix(')'))
                .is_some_and(|id| id.parse::<u64>().is_ok())
        };
        columns = fitting(&|rest| is_id(rest) || AFTER_TITLE.iter().any(|it| rest.starts_with(it)));
    }
    let position = |wanted: &str| headings.iter().position(|it| plain(it) == plain(wanted));
    let quoted = |heading: &String| format!("`{heading}`");
    match columns[..] {
        [column] if is_known_heading(&headings[column]) => {
            Err(RosterError::KeyColumn(headings[column].clone()))
        }
        [column] => Ok(Some(column)),
        // Moodle's worksheet is for one assignment, and does not name it.
        [] if position("Maximum Grade").is_some() && position("Grade").is_some() => {
            Ok(position("Grade"))
        }
        [] if SITE_COLUMNS.into_iter().any(|it| position(it).is_some()) => {
            Err(RosterError::NoSuchColumn {
                title: title.to_owned(),
                headings: headings.iter().map(quoted).collect(),
            })
        }
        [] => Ok(None),
        _ => Err(RosterError::SeveralColumns(
            columns
                .iter()
                .map(|&index| quoted(&headings[index]))
                .collect(),
        )),
    }
}

fn points_possible(rows: &[Vec<String>], column: usize) -> Option<f64> {
    let heading = plain(&rows[0][column]);
    let in_heading = |marker: &&str| {
        let (_, rest) = heading.split_once(marker)?;
        number(
            rest.trim_start()
                .trim_start_matches("up to ")
                .split([' ', '>', ']'])
                .next()?,
        )
    };
    let in_row = || number(rows.iter().find(|row| is_points_row(row))?.get(column)?);
    BEFORE_POINTS.iter().find_map(in_heading).or_else(in_row)
}

/// Reads `20`, `20.00`, `20,00` and `1,000.00`.
fn number(cell: &str) -> Option<f64> {
    let is_decimal_comma = !cell.contains('.') && cell.rsplit(',').next()?.len() != 3;
    let plain = cell
        .trim()
        .replace(',', if is_decimal_comma { "." } else { "" });
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}
