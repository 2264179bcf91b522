//! Reads a roster: a list of names, or the CSV file of a course site or a spreadsheet.

use super::sites::ID_COLUMNS;

const NAME_COLUMNS: &[&str] = &["student", "name", "full name", "student name"];
const FIRST_NAME_COLUMNS: &[&str] = &["first name", "firstname", "given name"];
const LAST_NAME_COLUMNS: &[&str] = &["last name", "lastname", "surname", "family name"];
/// Canvas has a row of this name below its header.
pub(super) const POINTS_ROW: &str = "Points Possible";

pub struct Roster {
    /// The cells as they were read. A plain list has one in each row.
    pub(super) rows: Vec<Vec<String>>,
    pub(super) has_header: bool,
    pub(super) delimiter: u8,
    pub(super) has_crlf: bool,
    pub(super) has_byte_order_mark: bool,
    pub people: Vec<Person>,
}

/// One row of a roster.
pub struct Person {
    pub(super) row: usize,
    pub name: Option<String>,
    /// Each id, with the heading of its column in lower case. A plain list has no headings.
    pub(super) ids: Vec<(Option<String>, String)>,
}

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
    #[error("it is not text in UTF-8 or UTF-16; in a spreadsheet, save it as \"CSV UTF-8\"")]
    NotUnicode,
    #[error("it cannot be read as CSV: {0}")]
    NotCsv(#[from] csv::Error),
    #[error("it lists nobody")]
    Empty,
    #[error(
        "it matches none of the submissions; it starts with `{person}`, \
         and they start with `{submission}`"
    )]
    MatchesNobody { person: String, submission: String },
    #[error("no column is called `{title}`; it has {}", headings.join(", "))]
    NoSuchColumn {
        title: String,
        headings: Vec<String>,
    },
    #[error("several columns fit; give the whole heading, one of {}", .0.join(", "))]
    SeveralColumns(Vec<String>),
    #[error("the column `{0}` says who the students are, so it cannot take their grades")]
    KeyColumn(String),
}

impl Person {
    /// What a report calls this person.
    pub fn label(&self) -> &str {
        self.name.as_deref().or(self.id()).unwrap_or_default()
    }

    pub fn id(&self) -> Option<&str> {
        let with_heading = self.ids.iter().find(|(heading, _)| heading.is_some());
        with_heading.map(|(_, id)| &**id)
    }
}

pub(super) fn is_known_heading(cell: &str) -> bool {
    let known = [
        ID_COLUMNS,
        NAME_COLUMNS,
        FIRST_NAME_COLUMNS,
        LAST_NAME_COLUMNS,
    ]
    .concat();
    known.contains(&&*heading(cell))
}

fn heading(cell: &str) -> String {
    cell.trim().to_lowercase().replace('_', " ")
}

impl Roster {
    pub fn read(bytes: &[u8]) -> Result<Roster, RosterError> {
        let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
        if has_errors || text.contains('\0') {
            return Err(RosterError::NotUnicode);
        }
        let mut lines = text
            .split(['\n', '\r'])
            .filter(|line| !line.trim().is_empty());
        let first_line = lines.clone().next().unwrap_or_default();
        let most_used = |&delimiter: &u8| first_line.matches(char::from(delimiter)).count();
        let delimiter = [b';', b'\t', b',']
            .into_iter()
            .max_by_key(most_used)
            .unwrap_or(b',');
        let mut rows = read_csv(&text, delimiter)?;
        let has_header = rows
            .first()
            .is_some_and(|row| row.iter().any(|it| is_known_heading(it)));
        let people = if has_header {
            (1..rows.len())
                .filter_map(|row| person_in_table(&rows, row))
                .collect()
        } else {
            // In a list, the comma of "Roe, Kim" is part of the name.
            rows = lines
                .by_ref()
                .map(|line| vec![line.trim().to_owned()])
                .collect();
            (0..rows.len())
                .map(|row| person_in_list(&rows[row][0], row))
                .collect::<Vec<_>>()
        };
        if people.is_empty() {
            return Err(RosterError::Empty);
        }
        Ok(Roster {
            rows,
            has_header,
            delimiter,
            has_crlf: text.contains("\r\n"),
            has_byte_order_mark: encoding_rs::Encoding::for_bom(bytes).is_some(),
            people,
        })
    }
}

fn read_csv(text: &str, delimiter: u8) -> Result<Vec<Vec<String>>, csv::Error> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true);
    let cells = |record: csv::StringRecord| record.iter().map(str::to_owned).collect();
    builder
        .from_reader(text.as_bytes())
        .records()
        .map(|record| record.map(cells))
        .collect()
}

fn person_in_list(line: &str, row: usize) -> Person {
    let name = line.trim_matches('"').to_owned();
    Person {
        row,
        ids: vec![(None, name.clone())],
        name: Some(name),
    }
}

fn person_in_table(rows: &[Vec<String>], row: usize) -> Option<Person> {
    let cells = || {
        let pairs = rows[0].iter().zip(&rows[row]);
        pairs
            .map(|(title, cell)| (heading(title), cell.trim()))
            .filter(|(_, cell)| !cell.is_empty())
    };
    let under = |titles: &[&str]| {
        cells()
            .find(|(title, _)| titles.contains(&&**title))
            .map(|(_, cell)| cell)
    };
    let name = match (under(FIRST_NAME_COLUMNS), under(LAST_NAME_COLUMNS)) {
        (Some(first), Some(last)) => Some(format!("{first} {last}")),
        (first, last) => under(NAME_COLUMNS).or(first).or(last).map(str::to_owned),
    };
    let id = |(title, cell): (String, &str)| {
        // Moodle writes "Participant 71", and Brightspace writes "#kroe".
        let id = match &*title {
            "identifier" => cell.rsplit(' ').next().unwrap_or(cell),
            _ => cell.trim_start_matches('#'),
        };
        ID_COLUMNS
            .contains(&&*title)
            .then(|| (Some(title), id.to_owned()))
    };
    let ids: Vec<_> = cells().filter_map(id).collect();
    let is_person = name.as_deref() != Some(POINTS_ROW) && (name.is_some() || !ids.is_empty());
    is_person.then_some(Person { row, name, ids })
}
