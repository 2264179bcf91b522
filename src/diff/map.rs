//! Judges a loader's load map.

use foldhash::HashMap;

use super::finding::{Cause, Occurrence};
use super::judgement::{Aspect, HALF, Judgement, Totals};
use super::read::cells::{cleaned, hex_digits};
use super::read::columns::{ColumnPlace, WantedAddress, best_column};
use super::read::names::{self, NameEntry, NameTable, WantedName};
use super::reference::Reference;
use crate::isa::Segment;
use crate::link::Placed;
use crate::load::LoadedProgram;
use LengthMeasure::{AddressAfterEnd, LastAddress, Length};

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
            wanted.push(WantedName {
                name,
                address,
                is_section: length.is_some(),
                item: &section.items[0],
            });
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
    let text = cleaned(text);
    let Some(table) = names::read(reference, &text, &wanted, true) else {
        return Judgement::unreadable(
            "this cannot be read as a load map: too few names have an address beside them",
        );
    };
    let mut judgement = Judgement::new(Totals::of_items(wanted.len()));
    let length_column = length_column(&lengths, &table);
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
                Some(_) if index == 0 => {
                    Cause::StartAddress.says("the program is loaded at another address")
                }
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
            let given = length_column.and_then(|column| column.length_in(entry));
            if let Some(given) = given.filter(|&it| it != length) {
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

/// Where a map shows how long each section is.
#[derive(Clone, Copy)]
struct LengthColumn {
    place: ColumnPlace,
    radix: u32,
    measure: LengthMeasure,
}

#[derive(Clone, Copy, PartialEq)]
enum LengthMeasure {
    Length,
    AddressAfterEnd,
    LastAddress,
}

impl LengthColumn {
    fn length_in(self, entry: &NameEntry) -> Option<i64> {
        let cell = self.place.cell(&entry.others)?;
        let number = i64::from_str_radix(hex_digits(cell)?, self.radix).ok()?;
        Some(match self.measure {
            Length => number,
            AddressAfterEnd => number.saturating_sub(entry.value),
            LastAddress => number.saturating_sub(entry.value - 1),
        })
    }
}

/// Not every map has such a column. One that has no right length is known by its heading, or as
/// only the sections have a number in it.
fn length_column(lengths: &[Option<i64>], table: &NameTable) -> Option<LengthColumn> {
    let has_heading = table.has_heading(&names::LENGTH);
    let has_only_lengths = has_heading && !table.has_heading(&["END", "LAST"]);
    let score = |column: LengthColumn| {
        let (mut right, mut filled, mut is_of_sections) = (0, 0, true);
        for (length, entry) in lengths.iter().zip(&table.entries) {
            let Some(entry) = entry else { continue };
            right += usize::from(length.is_some() && column.length_in(entry) == *length);
            let has_one = column
                .place
                .cell(&entry.others)
                .is_some_and(|it| it.len() > 1);
            filled += usize::from(has_one && length.is_some());
            is_of_sections &= has_one == length.is_some();
        }
        2 * right + usize::from(filled > 0 && (has_heading || is_of_sections))
    };
    let (mut best, mut best_score) = (None, 0);
    let own = table.entries.iter().flatten().next()?.column.radix;
    for (radix, measure) in [
        (own, Length),
        (own, AddressAfterEnd),
        (own, LastAddress),
        (10, Length),
    ] {
        let column_at = |place| LengthColumn {
            place,
            radix,
            measure,
        };
        let (place, own_score) = best_column(|place| score(column_at(place)));
        if own_score > best_score && (measure == Length || !has_only_lengths) {
            (best, best_score) = (Some(column_at(place)), own_score);
        }
    }
    best
}
