//! Judges a loader's load map.

use foldhash::HashMap;

use super::finding::{Cause, Occurrence};
use super::judgement::{Aspect, HALF, Judgement, Totals};
use super::read::columns::WantedAddress;
use super::read::names::{self, Author, NameEntry, WantedName};
use super::reference::Reference;
use crate::isa::Segment;
use crate::link::Placed;
use crate::load::LoadedProgram;

pub fn judge_map(reference: &Reference, program: &LoadedProgram, text: &str) -> Judgement {
    // Each name that the map should have, its place in the reference, and any length.
    let (mut wanted, mut places, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
    for (section, Placed { module, moves, .. }) in
        reference.sections.iter().zip(program.linker.placed())
    {
        let items = HashMap::from_iter(section.symbols.iter().map(|it| (&*it.name, it.item)));
        let mut add = |name, at, length: Option<u32>| {
            let item = match length {
                Some(_) => 0,
                None => items
                    .get(name)
                    .copied()
                    .unwrap_or(section.point_at(at).item),
            };
            let address = WantedAddress::plain(moves.address(at).into());
            wanted.push(WantedName { name, address });
            places.push(Occurrence {
                address: Some(moves.address(at)),
                section: Some(
                    if length.is_some() {
                        name
                    } else {
                        &*module.name
                    }
                    .into(),
                ),
                ..section.occurrence(item, None)
            });
            lengths.push(length.map(i64::from));
        };
        // loadgo's own map calls a section with no name after its file.
        let is_alone = module.name.is_empty() && module.definitions.is_empty();
        if module.is_called(&module.name) && !module.name.is_empty() || is_alone {
            let length = module.lengths[Segment::Text];
            let name = if is_alone {
                reference.source.stem()
            } else {
                &*module.name
            };
            add(name, Segment::Text.at(module.start), Some(length));
        }
        for definition in module.definitions.iter().filter(|it| it.is_address()) {
            add(&*definition.name, definition.at, None);
        }
    }
    if wanted.is_empty() {
        return Judgement::new(Totals::of_items(1));
    }
    let Some(table) = names::read(reference, text, &wanted, Author::Loader) else {
        return Judgement::unreadable(
            "this cannot be read as a load map: too few names have an address beside them",
        );
    };
    let mut judgement = Judgement::new(Totals::of_items(wanted.len()));
    let length_in = length_column(&lengths, &table.entries, text);
    // How far the latest section is from its right place. What follows it is charged no more.
    let mut shift = 0;
    for (index, mut place) in places.into_iter().enumerate() {
        let (name, value) = (wanted[index].name, wanted[index].address.value);
        let Some(entry) = &table.entries[index] else {
            let explanation = Cause::MissingSymbol.says("a name is not in the map");
            judgement.add(
                Aspect::Bytes.charge(1.0),
                explanation,
                place.between_texts(name, "nothing"),
            );
            continue;
        };
        place.line = Some(entry.line);
        let mut add = |explanation, expected: i64, actual: i64| {
            let place = place.clone().between_numbers(expected, actual);
            judgement.add(Aspect::Bytes.charge(HALF), explanation, place);
        };
        let error = entry.value - value;
        if error != 0 && error != shift {
            let explanation = match lengths[index] {
                Some(_) => Cause::StartAddress
                    .says("a section is loaded at another address")
                    .because("a section starts where the one before it ends"),
                None => Cause::Definition
                    .says("a name has another address")
                    .because("a name moves as far as its section does"),
            };
            add(explanation, value, entry.value);
        }
        if let Some(length) = lengths[index] {
            shift = error;
            if let Some(given) = length_in(entry).filter(|&it| it != length) {
                add(
                    Cause::HeaderLength.says("a section has another length"),
                    length,
                    given,
                );
            }
        }
    }
    judgement.add_faults(table.faults);
    judgement.finished()
}

type LengthIn = fn(&NameEntry) -> Option<i64>;

fn next_number(entry: &NameEntry) -> Option<i64> {
    i64::from_str_radix(entry.after.first()?, entry.radix).ok()
}

/// How to read a section's length from its row. The number after its address may be the length,
/// the address after its end, or its last address. Not every map has such a number.
fn length_column(lengths: &[Option<i64>], entries: &[Option<NameEntry>], text: &str) -> LengthIn {
    let ways: [LengthIn; 3] = [
        next_number,
        |entry| Some(next_number(entry)? - entry.value),
        |entry| Some(next_number(entry)? - entry.value + 1),
    ];
    let (mut right, mut only_sections_have_one) = ([0; 3], true);
    for (length, entry) in lengths.iter().zip(entries) {
        let Some(entry) = entry else { continue };
        for (count, way) in right.iter_mut().zip(ways) {
            *count += usize::from(length.is_some() && way(entry) == *length);
        }
        let has_one = entry.after.first().is_some_and(|it| it.len() > 1);
        only_sections_have_one &= has_one == length.is_some();
    }
    if names::has_heading(text, &names::LENGTH) && !names::has_heading(text, &["END", "LAST"]) {
        return ways[0];
    }
    let best = (0..3).rev().max_by_key(|&way| right[way]).unwrap_or(0);
    match right[best] > 0 || only_sections_have_one {
        true => ways[best],
        false => |_| None,
    }
}
