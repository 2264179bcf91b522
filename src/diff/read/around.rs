//! Finds the records among whatever else a student's file holds.
//!
//! A row such as `DEV 013E` of a symbol table, or the id `D0912345`, starts with a record's letter.
//! It is no record if it stands above the Header record or below the last End record.

use super::cells::without_colours;
use crate::object::{ObjectFile, looks_like_records};
use crate::source::Source;

const LETTERS: [char; 6] = ['H', 'D', 'R', 'T', 'M', 'E'];

/// Reads a student's records, which may have been captured from a terminal with their colours.
pub fn read_records(actual: &Source) -> ObjectFile {
    let file = ObjectFile::read(actual);
    let last = actual.text().trim_end().lines().last().unwrap_or_default();
    if file.defects.iter().next().is_none()
        && file.modules.len() == 1
        && actual.text().starts_with('H')
        && is_end(last)
    {
        return file;
    }
    let text = without_colours(actual.text());
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let is_text = |line: &&str| line.starts_with('T') && looks_like_records(line);
    let is_header = |line: &&str| is_header(line);
    // The Text records may all be too faulty to look like records.
    let after_header = lines.iter().position(is_header).map_or(0, |it| it + 1);
    let first_text = lines.iter().position(is_text).unwrap_or(after_header);
    let above = &lines[..first_text];
    // A Header record may be too faulty to look like one.
    let has_letter =
        |line: &&str| line.starts_with('H') && line.ends_with(|c: char| c.is_ascii_hexdigit());
    let header = above.iter().rposition(is_header);
    let header = header.or(above.iter().rposition(has_letter));
    // A section with faulty records, or with no code, may come first.
    let is_of_section =
        |line: &&str| is_end(line) || line.starts_with("T^") || line.starts_with("T0");
    let header = header.filter(|&it| !lines[..it].iter().any(is_of_section));
    let last_text = lines.iter().rposition(is_text).unwrap_or(lines.len());
    let end = lines
        .iter()
        .rposition(|line| is_end(line))
        .filter(|&it| it > last_text);
    // With no End record, the records end where a line of another kind comes.
    let is_other = |at: &usize| !lines[*at].is_empty() && !lines[*at].starts_with(LETTERS);
    let last_of_section = lines.iter().rposition(is_of_section).unwrap_or(0);
    let end = end.or((last_text.max(last_of_section)..lines.len()).find(is_other));
    let mut marked = String::new();
    for (index, line) in text.lines().enumerate() {
        let is_above = header.is_some_and(|it| index < it);
        let is_below = end.is_some_and(|it| index > it) && !is_late_record(line.trim());
        if (is_above || is_below) && line.trim().starts_with(char::is_alphabetic) {
            marked += "> ";
        }
        marked += line;
        marked.push('\n');
    }
    if marked.trim_end() == actual.text().trim_end() {
        return file;
    }
    ObjectFile::read(&Source::unlimited(actual.name(), marked))
}

pub fn is_header(line: &str) -> bool {
    line.starts_with('H') && looks_like_records(line)
}

pub fn is_end(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('E') else {
        return false;
    };
    let address = rest.trim_matches(['^', ' ', '\t']);
    address.is_empty() || address.len() == 6 && u32::from_str_radix(address, 16).is_ok()
}

/// Some assemblers write their M records after the End record. Their address starts with a zero.
/// Others stop after the Header record of a further section.
fn is_late_record(line: &str) -> bool {
    let fields = line
        .split(['+', '-'])
        .next()
        .unwrap_or_default()
        .replace(['^', ' ', '\t'], "");
    fields.starts_with("M0") && fields[1..].chars().all(|c| c.is_ascii_hexdigit())
        || line.starts_with("H^") && looks_like_records(line)
}
