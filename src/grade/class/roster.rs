//! Reads a roster: a list of names, or the CSV file of a course site or a spreadsheet.

use std::collections::BTreeSet;
use std::str::FromStr;

use super::Site;
use super::rows::is_about_points;
use super::sheet::{Cell, Sheet, SheetError};
use crate::isa::Named;

/// What a column of a roster holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RosterColumn {
    Name,
    FirstName,
    LastName,
    /// The column `ID`. In Canvas's gradebook, this is Canvas's own number for the student.
    Id,
    /// Moodle's number for the student in one assignment.
    Participant,
    /// The number that the school gives a student.
    StudentNumber,
    UserName,
    Email,
    Group,
    /// The points possible, in each row.
    Maximum,
    /// A column with no heading, which may hold any id or name.
    Unnamed,
}

use RosterColumn::*;

/// The words of `--roster-column`.
impl Named for RosterColumn {
    const NAMES: &[(&str, Self)] = &[
        ("name", Name),
        ("first-name", FirstName),
        ("last-name", LastName),
        ("id", Id),
        ("student-number", StudentNumber),
        ("user-name", UserName),
        ("email", Email),
        ("group", Group),
        ("maximum", Maximum),
    ];
}

#[rustfmt::skip]
const HEADINGS: [(RosterColumn, &[&str]); 9] = [
    (Name, &["student", "name", "full name", "student name"]),
    (FirstName, &["first name", "firstname", "given name"]),
    (LastName, &["last name", "lastname", "surname", "family name"]),
    (Id, &["id", "identifier", "roster identifier"]),
    (StudentNumber, &["sid", "student id", "student number", "id number", "orgdefinedid",
        "sis user id"]),
    (UserName, &["username", "user name", "user id", "login", "sis login id", "github username",
        "netid", "net id"]),
    (Email, &["email", "email address"]),
    (Group, &["group", "team", "group name", "team name", "groups", "team #", "project team",
        "group number", "team number", "group id", "team id", "lab group", "pair"]),
    (Maximum, &["maximum grade", "points available", "points possible", "max points", "out of"]),
];

/// A column that the instructor names, as in `name=Nom complet`.
#[derive(Clone)]
pub struct NamedColumn(RosterColumn, String);

pub struct Roster {
    pub(super) sheet: Sheet,
    /// The index of the sheet's row of headings. A roster that has none is given one.
    pub(super) header: usize,
    pub(super) columns: Vec<Option<RosterColumn>>,
    pub(super) kind: RosterKind,
    /// The row that gives the points possible.
    pub(super) points_row: Option<usize>,
    /// The instructor has said which column has the points possible.
    pub(super) has_named_maximum: bool,
    /// The title of the assignment's column, if it is known.
    pub grade_title: Option<String>,
    pub people: Vec<Person>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RosterKind {
    /// It had no headings.
    List,
    Table,
    CanvasGradebook,
    MoodleWorksheet,
}

/// One row of a roster.
pub struct Person {
    pub(super) row: usize,
    pub name: Option<String>,
    pub(super) ids: Vec<(RosterColumn, String)>,
    pub(super) groups: Vec<String>,
    /// The cells of a column such as `Partner`.
    pub(super) partners: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error("it lists nobody")]
    Empty,
    #[error(
        "none of its headings is known to identify a person ({0}); say what a column holds, as in \
         --roster-column name=HEADING"
    )]
    UnknownHeadings(String),
    #[error(
        "it matches none of the submissions; it starts with `{person}`, \
         and they start with `{submission}`"
    )]
    MatchesNobody { person: String, submission: String },
    #[error("no column is called `{title}`; it has {headings}")]
    NoSuchColumn { title: String, headings: String },
    #[error("several columns fit; give the whole heading, one of {0}")]
    SeveralColumns(String),
    #[error("the column `{0}` describes the students or the assignment, so it cannot take grades")]
    KeyColumn(String),
    #[error(
        "the points possible for `{heading}` are `{points}`, and not a number above 0; give one \
         in a row `Points possible`, or enter grades on a scale or as letters by hand"
    )]
    NoPoints { heading: String, points: String },
    #[error("the row `Max` may be a person, or the points possible; call it `Max points`")]
    MaxMayBePerson,
}

impl FromStr for NamedColumn {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (word, title) = text.split_once('=').unwrap_or_default();
        match RosterColumn::named(word) {
            Some(column) => Ok(NamedColumn(column, heading(title))),
            None => Err(format!(
                "write KIND=HEADING, where KIND is one of {}",
                RosterColumn::all_names()
            )),
        }
    }
}

impl Person {
    /// What a report calls this person.
    pub fn label(&self) -> &str {
        self.name.as_deref().or(self.id()).unwrap_or_default()
    }

    /// An e-mail address is the id only if there is no other.
    pub fn id(&self) -> Option<&str> {
        let mut ids = self.ids.iter();
        let (_, id) = ids
            .find(|(column, _)| *column != Email)
            .or(self.ids.first())?;
        Some(id)
    }
}

/// In lower case, with one ordinary blank between words.
pub(super) fn plain(text: &str) -> String {
    Vec::from_iter(text.to_lowercase().split_whitespace()).join(" ")
}

fn heading(cell: &str) -> String {
    plain(&cell.replace('_', " ")).replace("e-mail", "email")
}

fn column_of(cell: &str, named: &[NamedColumn]) -> Option<RosterColumn> {
    let title = heading(cell);
    if let Some(NamedColumn(column, _)) = named.iter().find(|named| named.1 == title) {
        return Some(*column);
    }
    let (column, _) = HEADINGS
        .iter()
        .find(|(_, titles)| titles.contains(&&*title))?;
    // A column that the instructor has named takes the place of the usual one.
    named
        .iter()
        .all(|named| named.0 != *column)
        .then_some(*column)
}

/// Whether a text has a digit or an `@`, as an id has. Headings and names have neither.
pub(super) fn looks_like_id(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit() || c == '@')
}

/// "Participant" and "71" of `Participant 71`. Moodle translates the word.
pub(super) fn participant(identifier: &str) -> Option<(&str, &str)> {
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = word.contains(char::is_alphabetic) && !looks_like_id(word);
    (is_word && word.len() < identifier.len()).then(|| (word.trim(), &identifier[word.len()..]))
}

impl Roster {
    /// `is_for_moodle` says that the submissions come from Moodle. Its worksheet is then recognised
    /// in any language.
    pub fn read(
        bytes: &[u8],
        named: &[NamedColumn],
        is_for_moodle: bool,
    ) -> Result<Roster, RosterError> {
        let is_heading =
            |cell: &str| !matches!(column_of(cell, named), None | Some(Group | Maximum));
        let mut sheet = Sheet::read(bytes, &is_heading)?;
        if is_for_moodle && sheet.header.is_none() && has_participants(&sheet, 0) {
            sheet.header = Some(0);
        }
        // A row with a heading such as `Team` is no person, although it names nobody.
        if let (None, Some(first)) = (sheet.header, sheet.rows.first())
            && first
                .iter()
                .any(|cell| column_of(&cell.text, named).is_some())
        {
            return Err(RosterError::UnknownHeadings(quoted(
                first.iter().map(|cell| &*cell.text),
            )));
        }
        let kind = match sheet.header {
            Some(_) => RosterKind::Table,
            None => RosterKind::List,
        };
        let sheet = with_headings(sheet)?;
        let header = sheet.header.unwrap_or(0);
        let mut roster = Roster {
            columns: Vec::from_iter(
                sheet.rows[header]
                    .iter()
                    .map(|cell| column_of(&cell.text, named)),
            ),
            sheet,
            header,
            kind,
            points_row: None,
            has_named_maximum: named.iter().any(|it| it.0 == Maximum),
            grade_title: None,
            people: Vec::new(),
        };
        for NamedColumn(column, title) in named {
            if !roster.columns.contains(&Some(*column)) {
                return Err(roster.no_such_column(title));
            }
        }
        roster.recognise_site(is_for_moodle);
        roster.points_row = (0..header).find(|&row| is_about_points(roster.sheet.cell(row, 0)));
        for row in header + 1..roster.sheet.rows.len() {
            roster.add_row(row);
        }
        if roster.people.is_empty() {
            return Err(RosterError::Empty);
        }
        Ok(roster)
    }

    /// The site that only this roster's kind of gradebook can come from.
    pub fn site(&self) -> Option<Site> {
        (self.kind == RosterKind::CanvasGradebook).then_some(Site::Canvas)
    }

    pub(super) fn heading(&self, column: usize) -> &str {
        self.sheet.cell(self.header, column)
    }

    pub(super) fn position(&self, title: &str) -> Option<usize> {
        (0..self.columns.len()).find(|&column| plain(self.heading(column)) == plain(title))
    }

    pub(super) fn no_such_column(&self, title: &str) -> RosterError {
        RosterError::NoSuchColumn {
            title: title.to_owned(),
            headings: quoted(self.sheet.rows[self.header].iter().map(|cell| &*cell.text)),
        }
    }

    fn recognise_site(&mut self, is_for_moodle: bool) {
        let has = |title| self.position(title).is_some();
        if self.kind == RosterKind::List {
            self.columns.fill(Some(Unnamed));
        } else if (is_for_moodle || has("Maximum Grade") || has("Scale"))
            && matches!(self.columns[0], None | Some(Id))
            && has_participants(&self.sheet, self.header)
        {
            self.kind = RosterKind::MoodleWorksheet;
            self.columns[0] = Some(Participant);
            // The names come next, unless the grading is anonymous. Then the status does.
            let rows = self.header + 1..self.sheet.rows.len();
            let texts = BTreeSet::from_iter(rows.clone().map(|row| self.sheet.cell(row, 1)));
            let is_status = self.position("Status") == Some(1) || 2 * texts.len() <= rows.len();
            if !self.columns.contains(&Some(Name)) && !is_status {
                self.columns[1].get_or_insert(Name);
            }
        } else if self.position("ID") == Some(1)
            && (has("Section") && has("Student")
                || has("SIS User ID")
                || self.has_canvas_assignment())
        {
            self.kind = RosterKind::CanvasGradebook;
            self.columns[0].get_or_insert(Name);
        }
    }

    fn has_canvas_assignment(&self) -> bool {
        (0..self.columns.len()).any(|column| without_canvas_id(self.heading(column)).is_some())
    }
}

/// `HW 1` of `HW 1 (55)`. Canvas writes an assignment's id after its title.
pub(super) fn without_canvas_id(heading: &str) -> Option<&str> {
    let (title, id) = heading.strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().ok().map(|_| title)
}

pub(super) fn quoted<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(texts.map(|text| format!("`{text}`"))).join(", ")
}

/// Whether the first column has a word and a number in each row below the headings, and always the
/// same word.
fn has_participants(sheet: &Sheet, header: usize) -> bool {
    let word = |row| participant(sheet.cell(row, 0)).map(|(word, _)| word);
    let mut rows = (header + 1..sheet.rows.len()).filter(|&row| !sheet.cell(row, 0).is_empty());
    let first = rows.next().and_then(word);
    first.is_some()
        && sheet.rows[header].len() > 2
        && word(header).is_none()
        && rows.all(|row| word(row) == first)
}

/// Gives a row of headings to a roster that has none. In a list, it also puts quotes around a name
/// such as `Roe, Kim`, which a CSV reader has taken for two cells.
fn with_headings(sheet: Sheet) -> Result<Sheet, RosterError> {
    let has_id = |row: &[Cell]| row.iter().any(|cell| looks_like_id(&cell.text));
    let is_name = |row: &Vec<Cell>| {
        let mut later = row.iter().skip(1);
        later.all(|cell| {
            cell.text.trim().is_empty() || cell.text.starts_with(' ') && !looks_like_id(&cell.text)
        })
    };
    let line_end = if sheet.text.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let text = match (sheet.header, &sheet.rows[..]) {
        (Some(header), rows) if rows[header].len() > 1 => return Ok(sheet),
        (None, [first, others @ ..]) if !sheet.rows.iter().all(is_name) => {
            if !has_id(first) && !others.is_empty() && others.iter().all(|row| has_id(row)) {
                let headings = quoted(first.iter().map(|cell| &*cell.text));
                return Err(RosterError::UnknownHeadings(headings));
            }
            let widest = sheet.rows.iter().map(Vec::len).max().unwrap_or(1);
            let delimiters = char::from(sheet.delimiter).to_string().repeat(widest - 1);
            format!("{delimiters}{line_end}{}", sheet.text)
        }
        (header, _) => {
            let mut text = if header.is_some() {
                String::new()
            } else {
                format!("Name{line_end}")
            };
            for line in sheet.text.split(['\n', '\r']) {
                match line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';'))
                {
                    "" => {}
                    name if name.contains([',', '"']) => {
                        text += &format!("\"{}\"{line_end}", name.replace('"', "\"\""))
                    }
                    name => text += &format!("{name}{line_end}"),
                }
            }
            return Ok(Sheet {
                has_byte_order_mark: sheet.has_byte_order_mark,
                ..Sheet::parse(text, b',', Some(0))?
            });
        }
    };
    Ok(Sheet {
        has_byte_order_mark: sheet.has_byte_order_mark,
        ..Sheet::parse(text, sheet.delimiter, Some(0))?
    })
}
