//! Differences between a reference and a record file, at three levels.
//!
//! At the level of the program, one root cause must give one finding. So Text records with lost
//! digits are mended first (`repair`), then the two programs are lined up (`align`), and only
//! then are bytes (`bytes`), modifications (`relocation`) and names (`section`) compared, with
//! every address taken through that alignment.

mod align;
mod bytes;
mod lines;
mod mips;
mod relocation;
mod repair;
mod section;
mod sic;

pub use lines::{compare_layout, compare_records};

use super::finding::{Cause, Finding, merge};
use super::reference::{Reference, record_lines};
use crate::asm::{Assembler, Options, Passes, no_files};
use crate::isa::{Endian, Machine, Named, Target};
use crate::load::Input;
use crate::object::{ObjectFile, Record};
use crate::source::{Code, Diagnostic, Source, count};
use section::Pair;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The same loaded bytes, relocation, names, length and entry point.
    Program,
    /// The same records, however they are spelled.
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

pub fn diff(reference: &Reference, actual: &Source, level: Level) -> Vec<Finding> {
    let file = ObjectFile::read(actual);
    match level {
        Level::Program => compare_programs(reference, &file).findings,
        Level::Records => {
            let unread = file
                .defects
                .iter()
                .filter(|defect| defect.problem.code == Code::BadRecord)
                .map(malformed);
            compare_records(reference.records_like(&file), &file)
                .into_iter()
                .chain(unread)
                .collect()
        }
        Level::Text => lines::compare_text(reference.records_like(&file).files.first(), actual),
    }
}

/// Checks that a source gives the program in `file`. Records can say a few things that no source
/// can, such as that two sections are absolute.
pub fn reassembles(file: &ObjectFile, source: &str) -> Result<(), String> {
    let target = file
        .modules
        .first()
        .map_or(Target::XE, |module| module.target);
    let options = Options {
        big_endian: target.endian == Endian::Big,
        delay_slots: target.delay_slots,
        machine: target.is_mips().then_some(Machine::Mips),
        ..Options::default()
    };
    let source = Source::unlimited("", source);
    let records = Assembler::new(&source, &options, &no_files)
        .records(Passes::One)
        .map_err(|errors| errors.summary())?
        .product
        .read_back("");
    let reference =
        Reference::new(Input::Object(&source, file.clone())).map_err(|errors| errors.summary())?;
    compare_programs(&reference, &records)
        .findings
        .into_iter()
        .next()
        .map_or(Ok(()), |finding| Err(finding.message))
}

pub struct Verdict {
    pub findings: Vec<Finding>,
    /// The part of the expected instructions and constants that can be recognised at all.
    pub coverage: f64,
}

pub fn compare_programs(reference: &Reference, file: &ObjectFile) -> Verdict {
    let hopeless = |finding| Verdict {
        findings: vec![finding],
        coverage: 0.0,
    };
    let Some(first) = file.modules.first() else {
        return hopeless(Cause::Unreadable.says("the file holds no object records"));
    };
    if first.target != reference.target() {
        return hopeless(
            Cause::WrongMachine
                .says("the records are for another machine")
                .between(reference.target().to_string(), first.target.to_string()),
        );
    }
    let mut findings = Vec::new();
    let mut recognised = 0;
    let mut is_paired = vec![false; file.modules.len()];
    let total: usize = reference
        .sections
        .iter()
        .map(|section| section.items.len())
        .sum();
    let end_lines = record_lines(file, |record| matches!(record, Record::End(_)));
    let by_name: foldhash::HashMap<&str, usize> = file
        .modules
        .iter()
        .enumerate()
        .rev()
        .map(|(index, module)| (&*module.name, index))
        .collect();
    for (index, expected) in reference.sections.iter().enumerate() {
        // With a section missing or added, position no longer says which is which.
        let named = by_name
            .get(&*expected.module.name)
            .copied()
            .filter(|&other| !is_paired[other]);
        let in_place = Some(index).filter(|&index| is_paired.get(index) == Some(&false));
        let Some(partner) = (if file.modules.len() == reference.sections.len() {
            named.or(in_place)
        } else {
            named.or(in_place.filter(|_| index == 0))
        }) else {
            let finding = Cause::MissingSection
                .says(format!("section {} is missing", expected.module.name))
                .keyed(index);
            findings.push(Finding {
                share: expected.items.len() as f64 / total.max(1) as f64,
                ..finding
            });
            continue;
        };
        is_paired[partner] = true;
        if partner != index && file.modules.len() == reference.sections.len() {
            findings.push(
                Cause::SectionName.says(
                    "the sections are in another order, so they would load at other addresses",
                ),
            );
        }
        let mut pair = Pair::new(reference, index, file, partner, total);
        recognised += pair.compare(end_lines.get(partner).copied());
        findings.append(&mut pair.findings);
    }
    let extra = is_paired.iter().filter(|is_paired| !**is_paired).count();
    findings.extend((extra > 0).then(|| {
        Cause::ExtraSection.says(format!("the file has {} too many", count(extra, "section")))
    }));
    let coverage = if total == 0 {
        1.0
    } else {
        recognised as f64 / total as f64
    };
    let findings = merge(sic::blame_machine(with_defects(findings, file), reference));
    if coverage < 0.3 && findings.len() > 3 {
        let message = format!(
            "only {recognised} of the {total} expected instructions and constants can be found"
        );
        return hopeless(
            Cause::DifferentProgram
                .says(message)
                .because("this may be the object program of another source"),
        );
    }
    Verdict { findings, coverage }
}

fn malformed(defect: &Diagnostic) -> Finding {
    Finding {
        actual_line: defect.line(),
        ..Cause::MalformedRecord
            .says(defect.message())
            .because(defect.hint())
            .keyed(defect.hint())
    }
}

/// Adds the file's own defects, apart from those that a finding already explains.
fn with_defects(mut findings: Vec<Finding>, file: &ObjectFile) -> Vec<Finding> {
    for defect in file.defects.iter().filter(|defect| defect.is_error()) {
        match defect.problem.code {
            Code::TextLength | Code::OddDigits | Code::OutsideProgram if !findings.is_empty() => {}
            code => {
                findings.retain(|finding| {
                    code != Code::BadRecord || finding.actual_line != defect.line()
                });
                findings.push(malformed(defect));
            }
        }
    }
    findings
}
