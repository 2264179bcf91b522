//! Judges a loader's memory dump.

use std::collections::BTreeMap;

use super::compare::causes_in;
use super::finding::{Cause, Evidence, Explanation, Occurrence};
use super::items::{Item, ItemRole};
use super::judgement::{Aspect, HALF, Judgement, Totals};
use super::machine::field_pairs;
use super::read::dump::{self, DumpedByte};
use super::reference::Reference;
use crate::isa::{Endian, Segment, Target};
use crate::link::Placed;
use crate::load::LoadedProgram;
use crate::object::{Modification, Referent};

/// A field that M records change.
struct LoadedField {
    before: i64,
    /// What each M record adds.
    amounts: Vec<i64>,
    /// The address of the field's own section.
    section: i64,
}

/// What a loader may add to a field in place of the sum of its amounts.
type LoaderMistake = (&'static str, fn(&LoadedField) -> i64);

#[rustfmt::skip]
const LOADER_MISTAKES: [LoaderMistake; 5] = [
    ("the minus sign of an M record is ignored", |it| it.amounts.iter().map(|it| it.abs()).sum()),
    ("only a field's first M record is applied", |it| it.amounts[0]),
    ("only a field's last M record is applied", |it| it.amounts[it.amounts.len() - 1]),
    ("the address replaces the field", |it| it.amounts.iter().sum::<i64>() - it.before),
    ("the section's address is added, and not that of the name", |it| it.section),
];

pub fn judge_memory(reference: &Reference, program: &LoadedProgram, text: &str) -> Judgement {
    let (memory, target) = (&program.memory, program.target);
    let is_in_loaded_word = |address| (0..4).any(|byte| memory.get(address ^ byte).is_some());
    let mut dumped = dump::read(text, is_in_loaded_word);
    // Zeros prove nothing, as empty memory has them too.
    let telling = Vec::from_iter(memory.bytes().filter(|&(_, byte)| byte != 0));
    let agreeing = |dumped: &BTreeMap<u32, DumpedByte>| {
        let has = |&&(at, byte): &&(u32, u8)| dumped.get(&at).is_some_and(|it| it.0 == Some(byte));
        telling.iter().filter(has).count()
    };
    // A dump of a little-endian machine may show each word by its value.
    let by_value = BTreeMap::from_iter(dumped.iter().map(|(&at, &byte)| (at ^ 3, byte)));
    if target.endian == Endian::Little && agreeing(&by_value) > agreeing(&dumped) {
        dumped = by_value;
    }
    if 5 * agreeing(&dumped) < telling.len() {
        let explanation = Cause::Unreadable
            .says("too few of the program's bytes can be found at their addresses")
            .because("they are loaded wrongly, or this is no dump whose rows start with addresses");
        return Judgement::hopeless(explanation, Occurrence::default());
    }
    let mut judgement = Judgement::new(Totals::of_items(reference.item_count()));
    let mut mistakes = LOADER_MISTAKES.to_vec();
    for (section, placed) in reference.sections.iter().zip(program.linker.placed()) {
        let mut records = BTreeMap::<usize, Vec<&Modification>>::new();
        for record in &section.module.modifications {
            records
                .entry(section.point_at(record.at).item)
                .or_default()
                .push(record);
        }
        for index in section.loaded() {
            let item = &section.items[index];
            let start = placed.moves.address(item.at);
            let right = hex::encode_upper(memory.read(start..start + item.size));
            let cells = Vec::from_iter((start..start + item.size).map(|at| dumped.get(&at)));
            let given =
                Option::<Vec<u8>>::from_iter(cells.iter().map(|cell| cell.and_then(|it| it.0)));
            if let (Some(records), Some(given)) = (records.get(&index), &given) {
                mistakes.retain(|mistake| gives(mistake, item, records, (program, placed), given));
            }
            let given = given.map(hex::encode_upper);
            let (amount, explanation) = match &given {
                Some(given) if *given == right => continue,
                Some(given) => (
                    HALF,
                    explain_bytes(item, &right, given, records.contains_key(&index), target),
                ),
                None => (1.0, Cause::MissingBytes.says("these bytes are not loaded")),
            };
            // An item may go on in the next row, so its first wrong byte gives the line.
            let mut line = cells.iter().flatten().next().map(|it| it.1);
            for (at, cell) in (start..).zip(&cells) {
                if let Some(&(_, own_line)) = cell.filter(|it| it.0 != memory.get(at)) {
                    line = Some(own_line);
                    break;
                }
            }
            let mut place = section.occurrence(index, line);
            (place.address, place.expected) = (Some(start), Some(Evidence::Digits(right)));
            place.actual = given.map(Evidence::Digits);
            judgement.add(Aspect::Bytes.charge(amount), explanation, place);
        }
    }
    for finding in &mut judgement.findings {
        if let (Cause::WrongModification, [(why, _)]) = (finding.explanation.cause, &mistakes[..]) {
            finding.explanation.why = Some(why.to_string());
        }
    }
    judgement.finished()
}

/// Whether a loader that makes a mistake gives these bytes for an item that has M records.
fn gives(
    mistake: &LoaderMistake,
    item: &Item,
    records: &[&Modification],
    (program, placed): (&LoadedProgram, &Placed),
    given: &[u8],
) -> bool {
    let (field, offset) = (
        records[0].field,
        (records[0].at.offset - item.at.offset) as usize,
    );
    let read = |bytes: &[u8]| {
        Some(
            program
                .target
                .endian
                .read(bytes.get(offset..offset + field.size())?) as u32,
        )
    };
    let before = read(&hex::decode(&item.code).unwrap_or_default()).unwrap_or(0);
    let mut loaded = LoadedField {
        before: (before & field.mask()).into(),
        amounts: Vec::new(),
        section: placed.moves[Segment::Text].into(),
    };
    for record in records {
        loaded.amounts.push(record.amount(match &record.referent {
            Referent::Segment(segment) => placed.moves[*segment],
            Referent::Symbol(name) => program.linker.address_of(name, None).unwrap_or(0),
        }));
    }
    !field.has_addend()
        && read(given) == Some(field.insert(before, i64::from(before) + mistake.1(&loaded)))
}

fn explain_bytes(
    item: &Item,
    right: &str,
    given: &str,
    is_relocated: bool,
    target: Target,
) -> Explanation {
    let fields = match item.role {
        ItemRole::Instruction => field_pairs(right, given, target),
        _ => Vec::new(),
    };
    let causes = causes_in(&fields);
    // The address is the last field. A loader must keep the bits before it.
    let has_right_address = fields.last().is_some_and(|address| !address.differs());
    match causes.first() {
        _ if item.placeholder.as_deref() == Some(given) && given != item.code => {
            Cause::MissingFixup.says("a forward reference still holds its placeholder")
        }
        _ if given == item.code => Cause::MissingModification.says("a field is not relocated"),
        _ if is_relocated && !has_right_address => {
            Cause::WrongModification.says("a relocated field has another value")
        }
        cause => cause
            .unwrap_or(&Cause::Constant)
            .says("other bytes are loaded than the Text record has"),
    }
}
