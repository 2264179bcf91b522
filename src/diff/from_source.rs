//! Builds the reference's items from its source, which knows every statement and symbol.

use std::sync::Arc;

use foldhash::HashMap;

use super::items::{
    Dependency, DraftItem, ExpectedSection, ExpectedSymbol, Item, ItemRole, SourceStatement,
};
use super::machine::rules_of;
use crate::asm::{SymbolEntry, SymbolKind, SymbolStatus, Tables};
use crate::isa::{Location, Segment};
use crate::object::Module;
use crate::source::Files;
use crate::view::{Listing, Row};

pub fn sections(listing: &Listing, files: &Files, modules: &[Module]) -> Vec<ExpectedSection> {
    let mut rows = vec![Vec::new(); modules.len()];
    for row in &listing.rows {
        // The rows after END belong to no section.
        if let Some(rows) = rows.get_mut(row.section) {
            rows.push(row);
        }
    }
    let section = |((module, tables), rows): ((&Module, &Tables), Vec<&Row>)| {
        let mut drafts = drafts(listing, files, tables, &rows);
        size_spaces(&mut drafts, module);
        let (mut section, uses) = ExpectedSection::new(module, drafts);
        add_symbols(&mut section, tables, &uses);
        section
    };
    modules
        .iter()
        .zip(&listing.sections)
        .zip(rows)
        .map(section)
        .collect()
}

fn value_of(entry: &SymbolEntry) -> Option<i64> {
    match &entry.status {
        SymbolStatus::Known(value) if entry.kind != SymbolKind::External => Some(value.number),
        _ => None,
    }
}

/// The items in the order of the source.
fn drafts(listing: &Listing, files: &Files, tables: &Tables, rows: &[&Row]) -> Vec<DraftItem> {
    let line_of = |span| files.place(span).outermost().line_number();
    let entries: HashMap<&str, _> = tables.symbols.iter().map(|it| (&*it.name, it)).collect();
    let rules = rules_of(listing.target);
    let mut drafts = Vec::new();
    let (mut base_address, mut block_origin) = (None, 0);
    for row in rows {
        let line = line_of(row.span);
        let is_label = |word: &str| {
            let definition = entries.get(word).and_then(|entry| entry.definition);
            definition.is_some_and(|span| line_of(span) == line) || row.is_literal
        };
        let statement = Arc::new(split(&row.text, line, is_label));
        let uses: Vec<Arc<str>> = row.uses.iter().map(|used| used.name.clone()).collect();
        if rules.sets_base(&statement.operation) {
            let entry = uses.first().and_then(|name| entries.get(&**name));
            base_address = entry
                .and_then(|entry| value_of(entry))
                .map(|value| value as u32);
        }
        if let Some(position) = row.position {
            block_origin = tables.blocks[position.block].origin.offset;
        }
        let mut add = |role, at, bytes: &[u8]| {
            let item = Item {
                role,
                at,
                size: bytes.len() as u32,
                code: hex::encode_upper(bytes),
                statement: Some(statement.clone()),
                order: drafts.len() + 1,
                block_origin,
                ..Item::default()
            };
            drafts.push(DraftItem {
                item,
                uses: uses.clone(),
                base_address,
            });
        };
        for item in row.items.iter().map(|&index| &listing.items[index]) {
            let role = match (item.is_instruction, row.is_literal) {
                (true, _) => ItemRole::Instruction,
                (false, true) => ItemRole::Literal,
                (false, false) => ItemRole::Constant,
            };
            add(role, listing.location_of(item), &item.bytes);
        }
        match row
            .position
            .map(|position| listing.location(row.section, position))
        {
            Some(at) if row.reserves => add(ItemRole::Space, at, &[]),
            Some(at) if row.items.is_empty() => add(ItemRole::Directive, at, &[]),
            None if rules.is_directive(&statement.operation) => {
                add(ItemRole::Directive, UNPLACED, &[])
            }
            _ => {}
        }
    }
    drafts
}

/// Stands for the address of a directive that the listing shows no location for.
const UNPLACED: Location = Location {
    segment: Segment::Fixed,
    offset: u32::MAX,
};

fn split(text: &str, line: usize, is_label: impl Fn(&str) -> bool) -> SourceStatement {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (first, after) = text.split_once([' ', ':']).unwrap_or((&text, ""));
    let after = after.trim_start_matches([' ', ':']);
    // A section's name is in no symbol table, but the word after it shows what it is.
    let names_section = ["START", "CSECT"].iter().any(|word| {
        after
            .split(' ')
            .next()
            .is_some_and(|next| next.eq_ignore_ascii_case(word))
    });
    let (label, body) = if is_label(first) || names_section {
        (Some(first.to_owned()), after)
    } else {
        (None, &*text)
    };
    let body = body.trim_start_matches(['+', ' ']);
    let (operation, rest) = body.split_at(body.find([' ', '#', '@']).unwrap_or(body.len()));
    SourceStatement {
        line,
        label,
        operation: operation.to_uppercase(),
        rest: rest.trim().to_owned(),
        text,
    }
}

/// A reserved space reaches to the next item. A directive is where the item before it ends.
fn size_spaces(drafts: &mut [DraftItem], module: &Module) {
    let mut addresses: Vec<Location> = drafts.iter().map(|draft| draft.item.at).collect();
    addresses.extend(Segment::MOVABLE.map(|segment| segment.at(module.extent(segment).end)));
    addresses.sort();
    let mut reached = Segment::Text.at(module.start);
    for index in 0..drafts.len() {
        let next_in_source = drafts[index + 1..]
            .iter()
            .map(|draft| draft.item.at)
            .find(|&at| at != UNPLACED);
        let item = &mut drafts[index].item;
        if item.at == UNPLACED {
            item.at = reached;
        }
        if item.role == ItemRole::Space && next_in_source != Some(item.at) {
            let next = addresses.get(addresses.partition_point(|&at| at <= item.at));
            let next = next.filter(|&&next| next.segment == item.at.segment && next != UNPLACED);
            item.size = next.map_or(0, |next| next.offset - item.at.offset);
        }
        reached = item.at.plus(item.size as usize);
    }
}

/// Adds the symbols, and what they tell about the operands that decoding could not.
fn add_symbols(section: &mut ExpectedSection, tables: &Tables, uses: &[Vec<Arc<str>>]) {
    let mut defining_items = HashMap::default();
    for (index, item) in section.items.iter().enumerate() {
        let label = item.statement.as_ref().and_then(|it| it.label.as_deref());
        defining_items
            .entry(label.unwrap_or_default())
            .or_insert(index);
    }
    let mut symbols: Vec<ExpectedSymbol> = Vec::new();
    for entry in tables.symbols.iter().filter(|it| !it.name.starts_with('=')) {
        let Some(value) = value_of(entry) else {
            continue;
        };
        let item = defining_items.get(&*entry.name).copied();
        let segment = item.map_or(Segment::Text, |item| section.items[item].at.segment);
        let is_address = entry.kind == SymbolKind::Relative;
        let meaning = Dependency {
            to: is_address.then(|| section.point_at(segment.at(value as u32))),
            from: None,
            equate: item.filter(|&item| section.items[item].operation() == "EQU"),
        };
        symbols.push(ExpectedSymbol {
            name: entry.name.clone(),
            value,
            meaning,
            item,
        });
    }
    let mut meanings: HashMap<Arc<str>, Dependency> = symbols
        .iter()
        .map(|symbol| (symbol.name.clone(), symbol.meaning))
        .collect();
    for symbol in symbols.iter_mut().filter(|it| it.meaning.to.is_none()) {
        let Some(equate) = symbol.meaning.equate else {
            continue;
        };
        symbol.meaning = Dependency {
            equate: Some(equate),
            ..meaning_of(section, symbol.value, &uses[equate], &meanings)
        };
        meanings.insert(symbol.name.clone(), symbol.meaning);
    }
    for index in section.loaded().collect::<Vec<_>>() {
        let item = &section.items[index];
        let Some(field) = section
            .rules()
            .address_field(item, &item.code, section.target())
        else {
            continue;
        };
        let mut meaning = meaning_of(section, field.value, &uses[index], &meanings);
        if item.operand.to.is_some() {
            meaning = Dependency {
                equate: meaning.equate,
                ..item.operand
            };
        }
        section.items[index].operand = meaning;
    }
    section.symbols = symbols;
}

/// How a value follows from the symbols in its expression: it is one of them, or the distance
/// between two addresses, as in `BUFEND-BUFFER` and `*-BUFFER`.
fn meaning_of(
    section: &ExpectedSection,
    value: i64,
    uses: &[Arc<str>],
    meanings: &HashMap<Arc<str>, Dependency>,
) -> Dependency {
    let used: Vec<Dependency> = uses
        .iter()
        .filter_map(|name| meanings.get(name).copied())
        .collect();
    let address = |point| section.address(point);
    match used[..] {
        [
            Dependency {
                to: Some(to),
                from: None,
                ..
            },
        ] if address(to) != value => {
            let end = section.items[to.item]
                .at
                .segment
                .at((address(to) + value) as u32);
            let end = section.point_at(end);
            let is_distance = end.offset == 0 && value > 0;
            Dependency {
                to: is_distance.then_some(end),
                from: is_distance.then_some(to),
                equate: used[0].equate,
            }
        }
        [only] => only,
        [
            Dependency {
                to: Some(to),
                from: None,
                ..
            },
            Dependency {
                to: Some(from),
                from: None,
                ..
            },
        ] if address(to) - address(from) == value => Dependency {
            to: Some(to),
            from: Some(from),
            equate: None,
        },
        _ => Dependency::default(),
    }
}
