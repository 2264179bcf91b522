//! Differences line by line: of the text, of the records, and of how the text is cut into records.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::grade::finding::{Cause, Finding};
use crate::isa::Target;
use crate::object::{ObjectFile, Record, Spelling};
use crate::source::Source;

/// A line as it is compared, its number, and the address that it concerns.
type Row = (String, usize, Option<String>);

pub fn compare_text(expected: &Source, actual: &Source) -> Vec<Finding> {
    let rows = |source: &Source| {
        source
            .text()
            .lines()
            .zip(1..)
            .map(|(text, number)| (text.to_owned(), number, None))
            .collect()
    };
    compare(rows(expected), rows(actual), "line")
}

pub fn compare_records(expected: &ObjectFile, actual: &ObjectFile) -> Vec<Finding> {
    let rows = |file| rows(file, |record, spelling| Some(spelling.spell(record)));
    compare(rows(expected), rows(actual), "record")
}

/// The first place where the Text records start or end differently.
pub fn compare_layout(expected: &ObjectFile, actual: &ObjectFile) -> Option<Finding> {
    let outline = |record: &Record, spelling: Spelling| match record {
        Record::Text(text) => Some(format!(
            "a Text record of {:02X} bytes at {}",
            text.declared,
            spelling.target.address(text.at.offset)
        )),
        _ => None,
    };
    let first = compare(rows(expected, outline), rows(actual, outline), "record")
        .into_iter()
        .next()?;
    Some(first.because("a record ends when the next item would not fit, and at reserved space, ORG, USE and a fix-up"))
}

fn rows(file: &ObjectFile, spell: impl Fn(&Record, Spelling) -> Option<String>) -> Vec<Row> {
    let target = file
        .modules
        .first()
        .map_or(Target::XE, |module| module.target);
    let row = |(record, span): &(Record, _)| {
        let address = match record {
            Record::Text(text) => Some(text.at),
            Record::Modify { at, .. } => Some(*at),
            _ => None,
        };
        Some((
            spell(record, Spelling::plain(target))?,
            file.files.place(*span).line_number(),
            address.map(|at| target.address(at.offset)),
        ))
    };
    file.records.iter().filter_map(row).collect()
}

fn compare(expected: Vec<Row>, actual: Vec<Row>, noun: &str) -> Vec<Finding> {
    let texts = |rows: &[Row]| {
        rows.iter()
            .map(|(text, ..)| text.clone())
            .collect::<Vec<_>>()
    };
    let mut findings = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, &texts(&expected), &texts(&actual)) {
        let (tag, old, new) = change.as_tag_tuple();
        for step in (0..old.len().max(new.len())).filter(|_| tag != DiffTag::Equal) {
            let wanted = expected[old.clone()].get(step);
            let given = actual[new.clone()].get(step);
            let finding = match (wanted, given) {
                (Some(_), Some(_)) => Cause::ChangedRecord.says(format!("this {noun} differs")),
                (Some(_), None) => Cause::MissingRecord.says(format!("a {noun} is missing here")),
                (None, _) => Cause::ExtraRecord.says(format!("this {noun} is not expected")),
            };
            findings.push(Finding {
                address: wanted.or(given).and_then(|(.., address)| address.clone()),
                actual_line: given
                    .or(actual.get(new.end))
                    .or(actual.last())
                    .map(|&(_, number, _)| number),
                expected: wanted.map(|(text, ..)| text.clone()),
                actual: given.map(|(text, ..)| text.clone()),
                ..finding
            });
        }
    }
    findings
}
