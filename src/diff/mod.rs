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
mod kinds;
mod lines;
mod listing;
mod literals;
mod machine;
mod map;
mod memory;
mod mips;
mod program;
mod read;
mod reference;
mod round_trip;
mod sic;
mod snapshot;
mod tables;
mod view;

pub use check::check;
pub use compare::OwnModifications;
pub use finding::{Cause, Evidence, Explanation, Finding, Occurrence};
pub use items::SourceStatement;
pub use judgement::{Aspect, Charge, Judgement, Totals};
pub use kinds::{
    ExpectedTable, TableError, TableKind, has_locations, has_records, judge_if_listing,
};
pub use lines::{compare_cuts, long_record};
pub use program::judge_records;
pub use read::around::read_records;
pub use read::records::is_separator;
pub use reference::{Reference, check_size, fixup_count};
pub use round_trip::reassembles;
pub use snapshot::judge_after_line;
pub use view::{ShownFinding, ShownOccurrence, shown_fields};

use crate::isa::Named;
use crate::object::ObjectFile;
use crate::source::Source;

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
    let expected = || reference.records_like(&file);
    match level {
        Level::Records => return lines::compare_records(expected(), &file),
        Level::Text => return lines::compare_text(expected().files.first(), actual),
        Level::Program => {}
    }
    match judge_if_listing(reference, &file) {
        Some(listing) if !has_records(&file) => listing.findings,
        listing => {
            let own = OwnModifications::IgnoredIfAbsolute;
            let mut judgement = judge_records(reference, &file, own);
            judgement.absorb(listing.unwrap_or_default());
            judgement.finished().findings
        }
    }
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
