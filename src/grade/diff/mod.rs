//! Differences between a reference and a record file, at three levels.
//!
//! At the level of the program, one root cause must give one finding, though a single slip can
//! change every address after it. So the comparison trusts no address until it has explained it:
//!
//! | Files | Step |
//! |---|---|
//! | `tape`, `align`, `text` | Find each expected item in the Text records by its looks. |
//! | `fixup` | Give each fix-up record to its item. |
//! | `clues`, `drift`, `slip` | Work out, from the addresses used, where the location counter went wrong. |
//! | `bytes`, `header`, `relocation`, `names` | Compare all else, in the layout that the other assembler believed in. |

mod align;
mod bytes;
mod clues;
mod drift;
mod fixup;
mod header;
mod lines;
mod mips;
mod names;
mod pair;
mod relocation;
mod sic;
mod slip;
mod tape;
mod text;

pub use lines::compare_layout;

use foldhash::{HashMap, HashSet};

use super::finding::{Cause, Finding, merge};
use super::reference::Reference;
use super::section::Section;
use crate::asm::{Assembler, Options, Passes};
use crate::isa::{Endian, Machine, Named, Target};
use crate::load::Input;
use crate::object::ObjectFile;
use crate::source::{Code, Diagnostic, NO_FILES, Source, count};
use pair::compare_sections;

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
            lines::compare_records(reference.records_like(&file), &file)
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
    let records = Assembler::new(&source, &options, &NO_FILES)
        .records(Passes::One)
        .accepted()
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
    let partners = partners(reference, file);
    let total = reference.loaded_items;
    let (mut findings, mut recognised) = (Vec::new(), 0);
    for (index, (expected, &partner)) in reference.sections.iter().zip(&partners).enumerate() {
        let Some(partner) = partner else {
            let finding = Cause::MissingSection
                .says(format!("section {} is missing", expected.module.name))
                .keyed(index);
            findings.push(Finding {
                share: expected.loaded_items() as f64 / total.max(1) as f64,
                ..finding
            });
            continue;
        };
        if partner != index && file.modules.len() == reference.sections.len() {
            findings.push(
                Cause::SectionName.says(
                    "the sections are in another order, so they would load at other addresses",
                ),
            );
        }
        let (found, alike) = compare_sections(reference, expected, file, partner);
        findings.extend(found);
        recognised += alike;
    }
    let extra = file.modules.len() - partners.iter().flatten().count();
    if extra > 0 {
        findings.push(
            Cause::ExtraSection.says(format!("the file has {} too many", count(extra, "section"))),
        );
    }
    let coverage = if total == 0 {
        1.0
    } else {
        recognised as f64 / total as f64
    };
    let findings = with_defects(sic::blame_machine(findings, reference), file);
    let findings = merge(gather_scattered(findings, total));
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

/// For each expected section, the index of the actual one: by name, or else by position.
fn partners(reference: &Reference, file: &ObjectFile) -> Vec<Option<usize>> {
    let modules = file.modules.iter().enumerate().rev();
    let by_name: HashMap<&str, usize> = modules
        .map(|(index, module)| (&*module.name, index))
        .collect();
    // With a section missing or added, position no longer says which is which.
    let is_complete = file.modules.len() == reference.sections.len();
    let mut is_taken = vec![false; file.modules.len()];
    let partner = |(index, expected): (usize, &Section)| {
        let named = by_name.get(&*expected.module.name).copied();
        let in_place = (is_complete || index == 0).then_some(index);
        let partner = named
            .into_iter()
            .chain(in_place)
            .find(|&other| !is_taken[other])?;
        is_taken[partner] = true;
        Some(partner)
    };
    reference.sections.iter().enumerate().map(partner).collect()
}

/// Many fields that are each out by another amount come of one wrong formula, though it is not known which.
fn gather_scattered(mut findings: Vec<Finding>, total: usize) -> Vec<Finding> {
    const MOST_APART: usize = 4;
    let is_field = |finding: &Finding| finding.cause == Cause::Displacement;
    let keys: HashSet<&str> = findings
        .iter()
        .filter(|finding| is_field(finding))
        .map(|finding| &*finding.key)
        .collect();
    if keys.len() > MOST_APART {
        for finding in findings.iter_mut().filter(|finding| is_field(finding)) {
            finding.key.clear();
            finding.share = 1.0 / total as f64;
        }
    }
    findings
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
    let is_explained = !findings.is_empty();
    let mut unread = findings
        .iter()
        .enumerate()
        .filter(|(_, finding)| finding.cause == Cause::MissingModification)
        .map(|(index, _)| index)
        .collect::<Vec<_>>()
        .into_iter();
    let (mut defects, mut spoiled_lines) = (Vec::new(), HashSet::default());
    for defect in file.defects.iter().filter(|defect| defect.is_error()) {
        let is_modification = || {
            defect
                .place
                .as_ref()
                .is_some_and(|place| place.line_text().trim_start().starts_with(['M', 'm']))
        };
        match defect.problem.code {
            Code::TextLength | Code::OddDigits | Code::OutsideProgram if is_explained => {}
            Code::BadRecord if is_modification() && unread.len() > 0 => {
                // The record that cannot be read is the one that seems to be missing.
                let finding = &mut findings[unread.next().unwrap_or_default()];
                finding.message = defect.message().into();
                finding.explanation = Some(defect.hint().into());
                finding.actual_line = defect.line();
            }
            code => {
                spoiled_lines.extend(defect.line().filter(|_| code == Code::BadRecord));
                defects.push(malformed(defect));
            }
        }
    }
    findings.retain(|finding| {
        finding
            .actual_line
            .is_none_or(|line| !spoiled_lines.contains(&line))
    });
    findings.extend(defects);
    findings
}
