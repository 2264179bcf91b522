//! Relocation by hand: which statements need Modification records, and what those records are.

use super::marking::{AnswerKey, CancellingPairs, RecordsKey};
use super::terms::SignedNames;
use super::typed::{MODIFICATION_RECORD, RecordParts};
use super::{
    Exercise, Practice, PracticeKind, WorkedSource, Worksheet, require_book_records,
    require_relocatable,
};
use crate::analysis::WorkedItem;
use crate::isa::Field;
use crate::object::{Modification, Module, Referent};

const TASK: &str = "Give the Modification records of each statement, as in `M^000007^05` or \
    `M^000007^05^+RDREC`. Put commas between several records. If a statement needs no record, \
    write `none`. For an address in the section itself, give the section's name or no name.";

pub fn worksheet(source: &WorkedSource) -> Practice<Worksheet> {
    require_book_records(source.target)?;
    let modules = &source.analysis.modules;
    for module in modules {
        require_relocatable(module)?;
    }
    let is_linked = modules.len() > 1 || modules.iter().any(|it| !it.references.is_empty());
    let mut sheet = source.worksheet(PracticeKind::Modifications, TASK);
    for (line, statement) in source.statements.iter().enumerate() {
        let heading = source.heading("Modification records", statement.section);
        let module = &modules[statement.section];
        let terms = SignedNames::of(&statement.operand);
        for item in &statement.items {
            let mut key = RecordsKey::new(&MODIFICATION_RECORD);
            let mut working = format!("{}{}", statement.facts, item.working);
            key.pairs = CancellingPairs {
                names: names_of_pairs(&terms, module),
                bytes: item.address..item.address + item.bytes.len() as u32,
            };
            for name in terms.cancelling() {
                working += &format!(
                    "{name} is added and subtracted. These two terms cancel, so they need no \
                     records.\n"
                );
            }
            for modification in &item.modifications {
                let spellings = spellings(modification, item, module, is_linked);
                working += &format!(
                    "The field starts in the byte at {}, and has {} half-bytes: {}\n",
                    source.target.address(spellings[0].address),
                    spellings[0].length,
                    MODIFICATION_RECORD.spell(&spellings[0]),
                );
                key.records.push(spellings);
            }
            if item.modifications.is_empty() {
                working += "These bytes are the same wherever the program is loaded.\n";
            }
            let address = source.target.address(item.address);
            let subject = format!("{address}  {}", statement.text);
            let mut exercise = Exercise::new(&heading, subject, AnswerKey::Records(key), working);
            exercise.remark = item.part.clone();
            sheet.exercises.push(exercise.on_line(line));
        }
    }
    Ok(sheet)
}

/// The names that an assembler may add in one record and subtract in another, if it writes a
/// record for each term.
fn names_of_pairs(terms: &SignedNames, module: &Module) -> Vec<String> {
    let is_external = |name: &str| module.references.iter().any(|it| *it.name == *name);
    let mut names = Vec::new();
    for name in terms.cancelling() {
        if is_external(name) || module.definitions.iter().any(|it| *it.name == *name) {
            names.push(name.to_uppercase());
        }
    }
    // A label of the section itself is relocated with the section's name.
    let has_label = |names: &[&str]| names.iter().any(|name| !is_external(name));
    if has_label(&terms.added) && has_label(&terms.subtracted) {
        names.push(module.name.to_uppercase());
    }
    names
}

/// Every right way to write a modification. The first is the assembler's.
fn spellings(
    modification: &Modification,
    item: &WorkedItem,
    module: &Module,
    is_linked: bool,
) -> Vec<RecordParts> {
    let sign = if modification.negative { '-' } else { '+' };
    let own_name = format!("{sign}{}", module.name);
    let names = match &modification.referent {
        Referent::Symbol(name) => vec![format!("{sign}{name}")],
        Referent::Segment(_) if modification.negative => vec![own_name],
        Referent::Segment(_) if is_linked => vec![own_name, String::new()],
        Referent::Segment(_) => vec![String::new(), own_name],
    };
    let half_bytes = modification.field.bits().div_ceil(4);
    let mut fields = vec![(modification.at.offset, half_bytes)];
    // A standard SIC instruction may also be relocated as a whole word.
    if modification.field == Field::HalfBytes(4) {
        fields.push((item.address, 6));
    }
    let mut spellings = Vec::new();
    for (address, length) in fields {
        for name in &names {
            spellings.push(RecordParts {
                address,
                length,
                rest: name.clone(),
            });
        }
    }
    spellings
}
