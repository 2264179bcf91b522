//! Checks a disassembly, by assembling it again.

use super::{Explanation, OwnModifications, Reference, judge_records};
use crate::asm::{Assembler, Options, Passes};
use crate::isa::Endian;
use crate::load::Input;
use crate::object::ObjectFile;
use crate::source::{Diagnostics, NO_FILES, Source};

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
