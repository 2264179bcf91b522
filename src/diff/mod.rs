//! Compares a student's output with the reference, and names the cause of each difference.
//!
//! # The method, by one example
//!
//! A student's assembler counts `RESW 2` as two bytes, and forgets the x bit:
//!
//! ```text
//! source                      right          the student's records
//! P    START 1000                            H P      001000 00000E
//! GO   LDA   N                1000  00100F   T 001000 09 00100B 541009 4C0000
//!      STCH  BUF,X            1003  549009   T 00100B 03 000005
//!      RSUB                   1006  4C0000   E 001000
//! BUF  RESW  2                1009
//! N    WORD  5                100F  000005
//! ```
//!
//! Four numbers are wrong, but there are only two mistakes. Four stages find them.
//!
//! 1. **Read** ([`read`]). The Text records become one row of digits,
//!    `00100B5410094C0000000005`. Their addresses are set aside, as they cannot be trusted yet.
//! 2. **Align** ([`align`]). Each instruction and constant of the reference is found in
//!    those digits, by its looks: `00100B` is the LDA, and `541009` is the STCH.
//! 3. **Recover the location counter** ([`counter`]). Three numbers are 4 too small: the operand
//!    100B, the record address 100B, and the length 0E. The address of BUF is right. So the counter
//!    has lost 4 bytes between BUF and N, and the only statement there is the RESW.
//! 4. **Compare** ([`compare`]), with the addresses that the student's counter gave. Now the LDA is
//!    right. The STCH differs in the field x, so the cause is `index-bit`.
//!
//! What differs is a fact, and a score depends only on such facts. A finding also says why, but
//! only if the whole file agrees with that mistake.
//!
//! A listing, an intermediate file and a table of names have readers of their own, and then go
//! through stages 3 and 4 ([`listing`], [`tables`]). A loader's [`map`] and [`memory`] need no
//! counter.

mod align;
mod answer;
mod check;
mod compare;
mod counter;
mod finding;
mod from_source;
mod items;
mod judgement;
mod lines;
mod listing;
mod machine;
mod map;
mod memory;
mod mips;
mod program;
mod read;
mod reference;
mod sic;
mod snapshot;
mod tables;
mod view;

pub use check::check;
pub use compare::OwnModifications;
pub use finding::{Cause, Evidence, Explanation, Finding, Occurrence};
pub use items::SourceStatement;
pub use judgement::{Aspect, Charge, Judgement, Totals};
pub use lines::{compare_cuts, long_record};
pub use program::judge_records;
pub use read::around::read_records;
pub use read::records::is_separator;
pub use reference::{Reference, check_size, fixup_count};
pub use snapshot::judge_after_line;
pub use view::{ShownFinding, ShownOccurrence, shown_fields};

use crate::asm::{Assembler, Options, Passes};
use crate::isa::{Endian, Named};
use crate::load::{Input, LoadedProgram};
use crate::object::{ObjectFile, looks_like_records};
use crate::source::{Diagnostics, NO_FILES, Source};
use read::listing::{ListingColumns, ListingError};

/// What two object programs must share to be equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The loaded bytes, the relocation, the names, the length and the entry point.
    Program,
    /// The records, however they are spelled.
    Records,
    Text,
}

impl Named for Level {
    const NAMES: &[(&str, Self)] = &[
        ("program", Self::Program),
        ("records", Self::Records),
        ("text", Self::Text),
    ];
}

/// The differences between the reference and an object program, a listing, or both.
pub fn differences(reference: &Reference, actual: &Source, level: Level) -> Vec<Finding> {
    let file = read_records(actual);
    let expected = reference.records_like(&file);
    match (level, judge_if_listing(reference, &file)) {
        (Level::Records, _) => lines::compare_records(expected, &file),
        (Level::Text, _) => lines::compare_text(expected.files.first(), actual),
        (Level::Program, Some(listing)) if !has_records(&file) => listing.findings,
        (Level::Program, listing) => {
            let mut judgement =
                judge_records(reference, &file, OwnModifications::IgnoredIfAbsolute);
            judgement.absorb(listing.unwrap_or_default());
            judgement.finished().findings
        }
    }
}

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
            (TableKind::Literals, _) => {
                match tables::judge_names(reference, text, tables::literals_of) {
                    it if it.is_hopeless => {
                        tables::judge_names(reference, text, tables::bare_literals_of)
                    }
                    judgement => judgement,
                }
            }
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
    let is_header = |line: &str| line.starts_with('H') && looks_like_records(line);
    file.has_text() || file.files.first().text().lines().any(is_header)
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

/// The explanation, if most forward references have no fix-up record. The fix-ups are only counted.
/// If their addresses were compared too, a shifted program would be charged twice.
pub fn not_one_pass(reference: &Reference, file: &ObjectFile) -> Option<Explanation> {
    let explanation = Cause::NotOnePass
        .says("the forward references have no fix-up records")
        .because("one pass writes a placeholder, and a fix-up record when the symbol is defined");
    (2 * fixup_count(file) < fixup_count(&reference.one_pass)).then_some(explanation)
}

fn stops_early() -> Explanation {
    Cause::CutShort
        .says("the output stops before the end of the program")
        .because("the assembler may have refused a line, crashed, or not closed its file")
}

/// Why a disassembly is not quite the program that it was made from.
#[derive(Debug, thiserror::Error)]
pub enum RoundTripError {
    #[error("{}", .0.summary())]
    DoesNotAssemble(#[from] Diagnostics),
    #[error("{}", .0.message)]
    Differs(Explanation),
}

/// Checks that a source gives the program in `file`. Records can say a few things that no source
/// can, such as that two sections are absolute.
pub fn reassembles(file: &ObjectFile, source: &str) -> Result<(), RoundTripError> {
    let target = file.target();
    let options = Options {
        big_endian: target.endian == Endian::Big,
        delay_slots: target.delay_slots,
        // Records for SIC and for SIC/XE look alike, so there the source decides.
        machine: (target != Default::default()).then_some(target.machine),
        ..Options::default()
    };
    let source = Source::unlimited("", source);
    let assembled = Assembler::new(&source, &options, &NO_FILES)
        .records(Passes::One)
        .accepted()?;
    let reference = Reference::new(Input::Object(&source, file.clone()))?;
    let again = assembled.product.read_back("");
    let judgement = judge_records(&reference, &again, OwnModifications::IgnoredIfAbsolute);
    match judgement.findings.into_iter().next() {
        Some(finding) => Err(RoundTripError::Differs(finding.explanation)),
        None => Ok(()),
    }
}
