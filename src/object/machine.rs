//! The record format of each machine. The rest of this layer sees only [`RecordFormat`].

use super::mips::MipsFormat;
use super::read::Reading;
use super::sic::SicFormat;
use super::{Extension, Module, Record, RecordBuffer, Relocation, TextRecord};
use crate::isa::{Machine, Target};
use crate::source::Span;

/// How one machine's records are read and written.
pub(super) trait RecordFormat {
    /// The most bytes that one Text record may hold.
    fn text_capacity(&self) -> usize;

    /// As much of an external name as a record has room for.
    fn external_name<'a>(&self, name: &'a str) -> &'a str;

    /// Reads the `body` of a line, which is all that follows the record's letter.
    fn read(&self, letter: char, body: &str, span: Span) -> Reading;

    /// Appends any record other than a Text record or an X record.
    fn write(&self, record: &Record, separators: Separators, out: &mut RecordBuffer);

    fn write_text(&self, text: &TextRecord, separators: Separators, out: &mut RecordBuffer);

    /// A module's Define and Refer records.
    fn name_records(&self, module: &Module, relocation: Relocation) -> Vec<Record>;

    /// The X records for what the Define records cannot say about a module's definitions.
    fn definition_extensions(&self, module: &Module) -> Vec<Extension>;

    /// Gives each of a module's Modification records to `take`.
    fn modification_records(
        &self,
        module: &Module,
        relocation: Relocation,
        take: &mut dyn FnMut(Record),
    );
}

/// What stands between the columns of a record, if the format allows a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separators {
    None,
    /// As the book prints its records.
    Carets,
}

#[inline]
pub(super) fn format_of(target: Target) -> &'static dyn RecordFormat {
    match target.machine {
        Machine::Sic | Machine::Xe => &SicFormat,
        Machine::Mips => &MipsFormat,
    }
}

/// The machine that a Header record is for. Only a MIPS header names its machine.
pub(super) fn target_of_header(body: &str) -> Target {
    super::mips::named_target(body).unwrap_or_default()
}

/// Finishes what cannot be read one line at a time.
pub(super) fn finish_reading(records: &mut [(Record, Span)]) {
    super::sic::separate_references(records);
}
