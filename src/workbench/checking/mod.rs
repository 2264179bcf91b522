//! Checking the records or tables that a student's own assembler or loader has written.

#[cfg(test)]
mod tests;
mod wrong_digits;

use std::cell::OnceCell;

use serde::Serialize;

use super::project::Project;
use super::{Answered, Refusal};
use crate::analysis::{Analysis, LineCode};
use crate::asm::is_object;
use crate::diff::{
    Cause, ExpectedTable, Finding, Level, Occurrence, Reference, ShownFinding, TableError,
    TableKind, check_size, differences,
};
use crate::isa::Named;
use crate::load::Input;
use crate::object::{ObjectFile, Record};
use crate::source::Source;
use wrong_digits::{PastedText, PlacedCharacter};

/// So many places of one finding are marked.
const MOST_PLACES: usize = 200;

/// A finding, with its places in the reference and in the student's text.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct MarkedFinding {
    finding: ShownFinding,
    source_lines: Vec<usize>,
    own_lines: Vec<usize>,
    /// There are none if something is missing.
    wrong_digits: Vec<PlacedCharacter>,
}

impl Project {
    /// `kind` names a kind of table. Any other name means records or a listing.
    pub fn check(&self, file: &str, text: &str, kind: &str) -> Answered<Vec<MarkedFinding>> {
        let (source, finder) = (self.source(file)?, self.finder());
        let kind = TableKind::named(kind);
        let reference = self.reference(file, kind)?;
        let actual = Source::new("your text", text)?;
        let pasted = PastedText::new(&actual, reference.target());
        let own_records = is_object(source).then(|| ObjectFile::read(source));
        let codes = OnceCell::new();
        let analyse = || {
            let lines = 0..source.text().lines().count();
            Analysis::new(source, &self.options, &finder).line_codes(file, lines)
        };
        let mut marked = Vec::new();
        for finding in self.findings(&reference, &actual, kind)? {
            let (mut source_lines, mut own_lines) = (Vec::new(), Vec::new());
            let mut wrong_digits = Vec::new();
            for place in finding.occurrences.iter().take(MOST_PLACES) {
                let cause = finding.explanation.cause;
                let address = place.address.or(pasted.address_of_record(place));
                source_lines.extend(match (&own_records, &place.statement) {
                    (Some(records), _) => line_of_record(records, cause, place, address),
                    (None, Some(statement)) => Some(statement.line.saturating_sub(1)),
                    (None, None) if is_about_header(cause) || !reference.has_statements => None,
                    (None, None) => line_of_code(codes.get_or_init(analyse), address),
                });
                own_lines.extend(place.line.map(|line| line.saturating_sub(1)));
                let digits = pasted.wrong_digits(cause, place);
                wrong_digits.extend(digits.unwrap_or_default());
            }
            marked.push(MarkedFinding {
                finding: ShownFinding::new(&finding, reference.target(), Some(&actual)),
                source_lines,
                own_lines,
                wrong_digits,
            });
        }
        Ok(marked)
    }

    /// A load map and a dump show the whole program, so they need the records of all its files.
    fn reference(&self, file: &str, kind: Option<TableKind>) -> Answered<Reference> {
        let finder = self.finder();
        let of = |source: &Source| Reference::new(Input::new(source, &self.options, &finder));
        let own = of(self.source(file)?)?;
        let files = match kind {
            Some(TableKind::Map | TableKind::Memory) => self.program_files(file)?,
            _ => Vec::new(),
        };
        if files.len() < 2 {
            return Ok(own);
        }
        let mut records = String::new();
        for source in &files {
            let input = Input::new(source, &self.options, &finder);
            // Where the parts of such a file are loaded does not follow from its records alone.
            if input.is_library() || input.is_shared() {
                let message = format!(
                    "no map or dump can be checked with the library {}",
                    source.name()
                );
                return Err(Refusal::saying(
                    message,
                    "open the sources of the modules that the program needs instead",
                ));
            }
            records += Reference::new(input)?
                .two_pass
                .files
                .first()
                .text()
                .trim_end();
            records.push('\n');
        }
        let records = Source::unlimited("the records of all the files", records);
        let mut whole = of(&records)?;
        // Only the open file's statements can be marked.
        for (section, mut own_section) in whole.sections.iter_mut().zip(own.sections) {
            own_section.title = section.title.take();
            *section = own_section;
        }
        Ok(whole)
    }

    fn findings(
        &self,
        reference: &Reference,
        actual: &Source,
        kind: Option<TableKind>,
    ) -> Answered<Vec<Finding>> {
        let Some(kind) = kind else {
            check_size(&ObjectFile::read(actual))?;
            return Ok(differences(reference, actual, Level::Program));
        };
        match ExpectedTable::new(reference, kind, &self.options, self.load_address()?) {
            Ok(table) => Ok(table.judge(reference, actual).findings),
            Err(TableError::CannotLoad(errors)) => Err(errors.into()),
            Err(error) => Err(Refusal::saying(error.to_string(), "choose a source")),
        }
    }
}

fn is_about_header(cause: Cause) -> bool {
    use Cause::{DecimalStart, HeaderLength, SectionName, StartAddress};
    matches!(
        cause,
        DecimalStart | StartAddress | HeaderLength | SectionName
    )
}

/// A record that cannot be read belongs to no statement. It is marked at the code that starts at
/// its address, or just before that.
fn line_of_code(codes: &[LineCode], address: Option<u32>) -> Option<usize> {
    let mut distances = Vec::new();
    for row in codes.iter().filter(|row| !row.code.is_empty()) {
        let location = u32::from_str_radix(&row.location, 16).ok()?;
        if let Some(distance) = address?.checked_sub(location) {
            distances.push((distance, row.line));
        }
    }
    Some(distances.iter().min()?.1)
}

/// A reference that is an object program has no statements. A finding is then marked at the record
/// that it is about.
fn line_of_record(
    file: &ObjectFile,
    cause: Cause,
    place: &Occurrence,
    address: Option<u32>,
) -> Option<usize> {
    let letter = match cause {
        _ if is_about_header(cause) => 'H',
        Cause::Definition => 'D',
        Cause::Reference => 'R',
        Cause::EntryPoint => 'E',
        _ => 'T',
    };
    let (mut is_in_section, mut found) = (true, None);
    for (record, span) in &file.records {
        if let Record::Header { name, .. } = record {
            is_in_section = place.section.as_ref().is_none_or(|wanted| wanted == name);
        }
        let has_the_address = match (record.as_text(), address) {
            (Some(text), Some(address)) => {
                (address.wrapping_sub(text.at.offset) as usize) < text.bytes.len()
            }
            (text, _) => text.is_none(),
        };
        if is_in_section && record.letter() == letter && has_the_address {
            found = found.or(Some(*span));
        }
    }
    Some(file.files.place(found?).line_number() - 1)
}
