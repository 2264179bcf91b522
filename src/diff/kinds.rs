//! The kinds of output other than records, and which judge each one goes to.

use super::read::around::is_header;
use super::read::listing::{ListingColumns, ListingError};
use super::{Judgement, Reference, fixup_count, listing, map, memory, read, tables};
use crate::asm::Options;
use crate::isa::Named;
use crate::load::LoadedProgram;
use crate::object::ObjectFile;
use crate::source::{Diagnostics, Source};

/// What a student hands in, other than an object program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    Listing,
    Symbols,
    Literals,
    Intermediate,
    Map,
    Memory,
}

impl Named for TableKind {
    const NAMES: &[(&str, Self)] = &[
        ("listing", Self::Listing),
        ("symbols", Self::Symbols),
        ("literals", Self::Literals),
        ("intermediate", Self::Intermediate),
        ("map", Self::Map),
        ("memory", Self::Memory),
    ];
}

/// What a kind of table is compared with.
pub struct ExpectedTable {
    pub kind: TableKind,
    /// For a map or a memory dump, the program as it is loaded.
    pub loaded: Option<LoadedProgram>,
}

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("the reference must be a source, because records have no statements and symbols")]
    NeedsSource,
    #[error(transparent)]
    CannotLoad(#[from] Diagnostics),
}

impl ExpectedTable {
    /// `at` is the load address, for a map or a memory dump.
    pub fn new(
        reference: &Reference,
        kind: TableKind,
        options: &Options,
        at: Option<u32>,
    ) -> Result<Self, TableError> {
        let loaded = match kind {
            TableKind::Map | TableKind::Memory => Some(reference.load(options, at)?),
            _ if reference.has_statements => None,
            _ => return Err(TableError::NeedsSource),
        };
        Ok(ExpectedTable { kind, loaded })
    }

    pub fn judge(&self, reference: &Reference, actual: &Source) -> Judgement {
        let text = actual.text();
        let read = |columns| match read::listing::read(reference, text, columns) {
            Ok(listing) => listing::judge_listing(reference, listing),
            Err(error) => unreadable_listing(error),
        };
        match (self.kind, &self.loaded) {
            (TableKind::Map, Some(program)) => map::judge_map(reference, program, text),
            (TableKind::Memory, Some(program)) => memory::judge_memory(reference, program, text),
            (TableKind::Symbols, _) => tables::judge_names(reference, text, tables::symbols_of),
            (TableKind::Literals, _) => tables::judge_names(reference, text, tables::literals_of),
            (TableKind::Intermediate, _) => read(ListingColumns::Locations),
            _ => read(ListingColumns::LocationsAndCode),
        }
    }
}

fn unreadable_listing(error: ListingError) -> Judgement {
    Judgement::unreadable(format!("this cannot be read as a listing: {error}"))
}

/// A Header record counts too. After a listing, it shows that the Text records have been lost.
pub fn has_records(file: &ObjectFile) -> bool {
    // A loader could also read the row `HOME 0 0036` of a symbol table as a Header record.
    let has_columns = |line: &str| line.matches(|c: char| c.is_ascii_hexdigit()).count() >= 8;
    let mut lines = file.files.first().text().lines();
    file.has_text() || lines.any(|line| is_header(line) && has_columns(line))
}

/// Judges the listing in a file, if its content shows that it has one.
pub fn judge_if_listing(reference: &Reference, file: &ObjectFile) -> Option<Judgement> {
    let has_only_records = file.has_text() && file.defects.iter().next().is_none();
    if !reference.has_statements || has_only_records {
        return None;
    }
    let text = file.files.first().text();
    let columns = match file.has_text() {
        true => ListingColumns::Code,
        false => ListingColumns::LocationsAndCode,
    };
    match read::listing::read(reference, text, columns) {
        Ok(mut listing) if listing.shows_statements || !file.has_text() => {
            if fixup_count(file) > 0 {
                listing::accept_placeholders(reference, &mut listing);
            }
            Some(listing::judge_listing(reference, listing))
        }
        // These may be no listings at all. A source has statements, but no numbers.
        Ok(_) | Err(ListingError::TooFewRows) => None,
        Err(ListingError::NoNumbers) if !has_locations(text) => None,
        Err(error) => (!file.has_text()).then(|| unreadable_listing(error)),
    }
}

/// A source may have numbers at the start of its lines too, but those only rise, and are decimal.
pub fn has_locations(text: &str) -> bool {
    let mut numbers = Vec::new();
    for word in text
        .lines()
        .filter_map(|line| line.split_whitespace().next())
    {
        numbers.extend(
            word.starts_with(char::is_numeric)
                .then(|| word.parse::<u64>().ok()),
        );
    }
    numbers.contains(&None) || !numbers.is_sorted_by(|a, b| a < b)
}
