//! Judges what a loader gives: its load map, or its memory.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::explain::unexplained;
use super::finding::{Cause, Evidence, Explanation, Occurrence};
use super::items::{ExpectedSection, Item};
use super::judgement::{Aspect, Judgement, Totals};
use super::mismatch::WRONG;
use super::read::dump::{self, DumpedByte};
use super::read::names::{self, NameEntry, WantedName};
use super::reference::Reference;
use crate::isa::{Endian, Segment};
use crate::link::Placed;
use crate::load::LoadedProgram;
use crate::object::{Modification, Referent};

/// A row that a load map should have.
struct MapRow<'a> {
    wanted: WantedName<'a>,
    /// The index of its section's row, and its offset in that section.
    section: usize,
    offset: i64,
    /// For a section, its length.
    length: Option<u32>,
}

pub fn judge_map(program: &LoadedProgram, text: &str) -> Judgement {
    let mut rows = Vec::new();
    for Placed { module, moves, .. } in program.linker.placed() {
        let section = rows.len();
        let title = module.title();
        let mut add = |name, at, length| {
            let wanted = WantedName {
                name,
                value: moves.address(at).into(),
                block_origin: 0,
                // A row such as `total.data` names a segment, and not the label `total`.
                is_ambiguous: !module.is_called(name) && title.eq_ignore_ascii_case(name),
            };
            rows.push(MapRow {
                wanted,
                section,
                offset: i64::from(at.offset) - i64::from(module.start),
                length,
            });
        };
        if module.is_called(&module.name) && !module.name.is_empty() {
            add(
                &*module.name,
                Segment::Text.at(module.start),
                Some(module.lengths[Segment::Text]),
            );
        }
        for definition in module.definitions.iter().filter(|it| it.is_address()) {
            add(&*definition.name, definition.at, None);
        }
    }
    let wanted: Vec<WantedName> = rows.iter().map(|row| WantedName { ..row.wanted }).collect();
    let Some(entries) = names::read(text, &wanted, &HashSet::default()) else {
        return Judgement::unreadable(
            "this cannot be read as a load map: too few names have an address beside them",
        );
    };
    let mut judgement = Judgement::new(Totals::of_items(rows.len()));
    let has_lengths = shows_lengths(&rows, &entries, text);
    let load_address = wanted.first().map_or(0, |first| first.value);
    // How far the latest section is from its right place. What follows it is charged no more.
    let mut shift = 0;
    for (row, entry) in rows.iter().zip(&entries) {
        let WantedName { name, value, .. } = row.wanted;
        let occurrence = Occurrence {
            address: Some(value as u32),
            section: Some(name.into()),
            ..Occurrence::default()
        };
        let Some(entry) = entry else {
            judgement.add(
                Aspect::Bytes.charge(1.0),
                Cause::MissingSymbol.says("a name is not in the map"),
                occurrence.between_texts(name, "nothing"),
            );
            continue;
        };
        let occurrence = Occurrence {
            line: Some(entry.line),
            ..occurrence
        };
        let error = entry.value - value;
        if error != 0 && error != shift {
            let explanation = match row.length {
                Some(_) if error == -load_address => {
                    Cause::StartAddress.says("the load address is not added")
                }
                Some(_) if row.section == 0 => {
                    Cause::StartAddress.says("the program is loaded at another address")
                }
                Some(_) if entry.value == load_address + shift => Cause::StartAddress
                    .says("a section does not start where the one before it ends"),
                None if [row.offset, row.offset + load_address].contains(&entry.value) => {
                    Cause::Definition.says("the address of its section is not added to a name")
                }
                _ => unexplained("the address differs"),
            };
            judgement.add(
                Aspect::Bytes.charge(WRONG),
                explanation,
                occurrence
                    .clone()
                    .between_numbers(value + shift, entry.value),
            );
        }
        if let Some(length) = row.length {
            shift = error;
            if let Some(given) = entry
                .next
                .filter(|&given| has_lengths && given != i64::from(length))
            {
                judgement.add(
                    Aspect::Bytes.charge(WRONG),
                    Cause::HeaderLength.says("a section has another length"),
                    occurrence.between_numbers(length, given),
                );
            }
        }
    }
    judgement
}

/// Not every map shows lengths. One that does has at least one of them right, or says so in a
/// heading. The number after an address may also be where the section ends.
fn shows_lengths(rows: &[MapRow], entries: &[Option<NameEntry>], text: &str) -> bool {
    let (mut has_right_one, mut has_end) = (false, false);
    for (row, entry) in rows.iter().zip(entries) {
        if let (Some(length), Some(entry)) = (row.length.map(i64::from), entry) {
            has_right_one |= entry.next == Some(length);
            let ends = [entry.value + length, entry.value + length - 1];
            has_end |= entry.next.is_some_and(|next| ends.contains(&next));
        }
    }
    has_right_one || !has_end && text.to_ascii_lowercase().contains("length")
}

pub fn judge_memory(reference: &Reference, program: &LoadedProgram, text: &str) -> Judgement {
    let memory = &program.image.memory;
    let is_in_loaded_word = |address| (0..4).any(|byte| memory.get(address ^ byte).is_some());
    let mut dumped = dump::read(text, is_in_loaded_word);
    let agreeing = |dumped: &BTreeMap<u32, DumpedByte>| {
        memory
            .bytes()
            .filter(|&(address, byte)| dumped.get(&address).is_some_and(|it| it.0 == Some(byte)))
            .count()
    };
    // A dump of a little-endian machine may show each word by its value.
    if program.target.endian == Endian::Little {
        let by_value = dumped
            .iter()
            .map(|(&address, &byte)| (address ^ 3, byte))
            .collect();
        if agreeing(&by_value) > agreeing(&dumped) {
            dumped = by_value;
        }
    }
    if 5 * agreeing(&dumped) < memory.bytes().count() {
        let hint = "each row needs an address and then bytes in hex, and the load address must be \
                    the one that the loader was given";
        return Judgement::hopeless(
            Cause::Unreadable
                .says("this cannot be read as a memory dump of the program")
                .because(hint),
            Occurrence::default(),
        );
    }
    let mut judgement = Judgement::new(Totals::of_items(reference.item_count()));
    for (position, (section, placed)) in reference
        .sections
        .iter()
        .zip(program.linker.placed())
        .enumerate()
    {
        let label = reference.labeller(position);
        for item in section.loaded().map(|index| &section.items[index]) {
            let address = placed.moves.address(item.at);
            let right = memory.read(address..address + item.size);
            let cells: Vec<Option<&DumpedByte>> = (address..address + item.size)
                .map(|address| dumped.get(&address))
                .collect();
            let given: Option<Vec<u8>> =
                cells.iter().map(|cell| cell.and_then(|it| it.0)).collect();
            if given.as_ref() == Some(&right) {
                continue;
            }
            let (amount, explanation) = match &given {
                Some(given) => (WRONG, explain_loaded(section, item, program, placed, given)),
                None => (1.0, Cause::MissingBytes.says("these bytes are not loaded")),
            };
            let occurrence = Occurrence {
                address: Some(address),
                statement: item.statement.clone(),
                expected: Some(Evidence::Digits(hex::encode_upper(right))),
                actual: given.map(|given| Evidence::Digits(hex::encode_upper(given))),
                ..Occurrence::on_line(cells.iter().flatten().next().map(|it| it.1))
            };
            judgement.add(Aspect::Bytes.charge(amount), explanation, label(occurrence));
        }
    }
    judgement
}

/// Loads one item again, with each of the usual mistakes of a loader in turn.
fn explain_loaded(
    section: &ExpectedSection,
    item: &Item,
    program: &LoadedProgram,
    placed: &Placed,
    given: &[u8],
) -> Explanation {
    let digits = hex::encode_upper(given);
    let is_inside =
        |it: &&Modification| (item.at..item.at.plus(item.size as usize)).contains(&it.at);
    let terms: Vec<&Modification> = section
        .module
        .modifications
        .iter()
        .filter(is_inside)
        .collect();
    if Some(&digits) == item.placeholder.as_ref() {
        return Cause::MissingFixup.says("a later Text record does not overwrite the placeholder");
    }
    let Some(first) = terms.first().filter(|it| !it.field.has_addend()) else {
        return if digits == item.code {
            not_applied()
        } else {
            unexplained("the bytes differ")
        };
    };
    let amounts: Vec<i64> = terms
        .iter()
        .map(|term| {
            term.amount(match &term.referent {
                Referent::Segment(segment) => placed.moves[*segment],
                Referent::Symbol(name) => program.linker.address_of(name, None).unwrap_or(0),
            })
        })
        .collect();
    let (endian, offset) = (
        program.target.endian,
        (first.at.offset - item.at.offset) as usize,
    );
    let field = |bytes: &[u8]| {
        bytes
            .get(offset..offset + first.field.size())
            .map(|bytes| endian.read(bytes) as u32)
    };
    let before = hex::decode(&item.code)
        .ok()
        .and_then(|bytes| field(&bytes))
        .unwrap_or(0);
    let gives =
        |sum: i64| field(given) == Some(first.field.insert(before, i64::from(before) + sum));
    let sum: i64 = amounts.iter().sum();
    let load_address = program.linker.placed()[0].moves[Segment::Text];
    let message = match () {
        _ if digits == item.code => return not_applied(),
        _ if gives(amounts.iter().map(|amount| amount.abs()).sum()) => {
            "the minus sign of an M record is ignored"
        }
        _ if amounts.iter().any(|&amount| gives(amount)) => {
            "only one of a field's M records is applied"
        }
        _ if amounts.iter().any(|&amount| gives(sum - amount)) => {
            "one of a field's M records is not applied"
        }
        _ if gives(sum - i64::from(before & first.field.mask())) => {
            "the address replaces the field, and is not added to it"
        }
        _ if gives(load_address.into()) || gives(placed.moves[Segment::Text].into()) => {
            "the load address is added, and not the address of the name"
        }
        _ => return unexplained("a relocated field differs"),
    };
    Cause::WrongModification.says(message)
}

fn not_applied() -> Explanation {
    Cause::MissingModification.says("a field's M records are not applied")
}
