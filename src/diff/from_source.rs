//! Builds the reference's items from what the assembler knows about each statement and symbol.

use std::sync::Arc;

use foldhash::HashMap;

use super::items::{
    Dependency, ExpectedSection, ExpectedSymbol, Item, ItemRole, Point, SourceStatement,
};
use super::read::cells::first_cell;
use crate::asm::{SignedName, SymbolKind, SymbolStatus, Tables, WordKind, lexicon};
use crate::isa::{Segment, Target};
use crate::object::Module;
use crate::source::Files;
use crate::view::{Listing, Row};

/// A chain of EQUs that each name a later one is followed this far.
const LONGEST_FORWARD_CHAIN: usize = 4;
/// The next statement with a location is looked for in so many rows.
const ROWS_AFTER_ORG: usize = 100;

pub fn sections(listing: &Listing, files: &Files, modules: &[Module]) -> Vec<ExpectedSection> {
    let mut rows = vec![Vec::new(); modules.len()];
    for row in &listing.rows {
        // The rows after END belong to no section.
        if let Some(rows) = rows.get_mut(row.section) {
            rows.push(row);
        }
    }
    let mut sections = Vec::new();
    for ((module, tables), rows) in modules.iter().zip(&listing.sections).zip(rows) {
        let (items, rows) = items_of(listing, files, module, tables, &rows);
        let mut section = ExpectedSection::new(module, items);
        section.blocks = Vec::from_iter(tables.blocks.iter().map(|block| block.name.clone()));
        add_symbols(&mut section, tables, &rows);
        sections.push(section);
    }
    sections
}

/// The items in the order of the source, and the row of each.
fn items_of<'a>(
    listing: &Listing,
    files: &Files,
    module: &Module,
    tables: &Tables,
    rows: &[&'a Row],
) -> (Vec<Item>, Vec<&'a Row>) {
    let (mut items, mut their_rows) = (Vec::new(), Vec::new());
    let (mut base, mut block_origin, mut open_macros) = (None, 0, 0);
    let mut reached = Segment::Text.at(module.start);
    for (index, &row) in rows.iter().enumerate() {
        let line = files.place(row.span).outermost().line_number();
        let (mut statement, is_directive) = SourceStatement::parse(&row.text, line, listing.target);
        if row.is_literal {
            (statement.label, statement.operation) = (None, String::new());
            statement.operand = row.text.trim_start_matches(['*', ' ']).to_owned();
        }
        match statement.operation.trim_start_matches('.') {
            "MACRO" => open_macros += 1,
            "MEND" | "ENDM" | "END_MACRO" => open_macros -= 1,
            // The lines of a macro's definition are no statements yet.
            _ if open_macros > 0 => continue,
            "BASE" | "NOBASE" => base = listing.base_of(row).map(|value| value as u32),
            _ => {}
        }
        // ORG has no location of its own. It stands where the next statement does.
        let located = if statement.operation == "ORG" {
            ROWS_AFTER_ORG
        } else {
            1
        };
        if let Some(position) = rows[index..]
            .iter()
            .take(located)
            .find_map(|it| it.position)
        {
            block_origin = tables.blocks[position.block].origin.offset;
            reached = listing.location(row.section, position);
        }
        let mut parts = Vec::new();
        for item in row.items.iter().map(|&index| &listing.items[index]) {
            let role = match (item.is_instruction, row.is_literal) {
                (true, _) => ItemRole::Instruction,
                (false, true) => ItemRole::Literal,
                (false, false) => ItemRole::Constant,
            };
            let size = item.bytes.len() as u32;
            parts.push((role, listing.location_of(item), size, &item.bytes[..]));
        }
        if let Some(size) = row.reserved {
            parts.push((ItemRole::Space, reached, size, &[]));
        } else if parts.is_empty() && (row.position.is_some() || is_directive) {
            parts.push((ItemRole::Directive, reached, 0, &[]));
        }
        // `.eqv` may give a whole instruction a name, which then stands for its operation.
        if statement.operation.is_empty() && matches!(parts[..], [(ItemRole::Instruction, ..), ..])
        {
            let after_label = statement.text.rsplit(':').next().unwrap_or_default();
            statement.operation = first_cell(after_label);
        }
        let statement = Arc::new(statement);
        for (role, at, size, bytes) in parts {
            their_rows.push(row);
            items.push(Item {
                role,
                at,
                size,
                code: hex::encode_upper(bytes),
                statement: Some(statement.clone()),
                order: their_rows.len(),
                block_origin,
                base,
                ..Item::default()
            });
            reached = at.plus(size as usize);
        }
    }
    (items, their_rows)
}

impl SourceStatement {
    /// A line's fields, as the assembler's parser finds them, and whether it is a directive.
    pub fn parse(text: &str, line: usize, target: Target) -> (SourceStatement, bool) {
        let mut statement = SourceStatement {
            line,
            text: Vec::from_iter(text.split_whitespace()).join(" "),
            ..SourceStatement::default()
        };
        let (mut operand, mut is_directive) = (0..text.len(), false);
        for word in (lexicon(target.machine).words)(text, &|_| false) {
            let own = &text[word.range.clone()];
            match word.kind {
                WordKind::Label if statement.label.is_none() => statement.label = Some(own.into()),
                WordKind::Comment if word.range.start > 0 => operand.end = word.range.start,
                kind if kind.is_operation() && statement.operation.is_empty() => {
                    statement.operation = own.trim_start_matches(['+', ' ']).to_uppercase();
                    statement.is_extended = text[..word.range.end].contains('+');
                    (operand.start, is_directive) = (word.range.end, kind == WordKind::Directive);
                }
                _ => {}
            }
        }
        if !statement.operation.is_empty() {
            statement.operand = text.get(operand).unwrap_or_default().trim().to_owned();
        }
        (statement, is_directive)
    }
}

/// Adds the symbols, and takes the meaning of each operand from its expression.
fn add_symbols(section: &mut ExpectedSection, tables: &Tables, rows: &[&Row]) {
    let row_of = |item: &Item| rows.get(item.order.wrapping_sub(1)).copied();
    let mut defining_items = HashMap::default();
    for (index, item) in section.items.iter().enumerate() {
        if let (Some(_), Some(label)) = (row_of(item), item.label()) {
            defining_items.entry(label).or_insert(index);
        }
    }
    let mut symbols = Vec::new();
    for entry in &tables.symbols {
        let SymbolStatus::Known(value) = &entry.status else {
            continue;
        };
        if entry.kind == SymbolKind::External || entry.name.starts_with('=') {
            continue;
        }
        let item = defining_items.get(&*entry.name).copied().unwrap_or(0);
        let at = section.items[item].at.segment.at(value.number as u32);
        let mut meaning = Dependency::default();
        if entry.kind == SymbolKind::Relative {
            meaning.to = Some(match section.items[item].at == at {
                true => Point::at(item).as_label(),
                false => section.point_at(at),
            });
        }
        meaning.equate = (section.items[item].operation() == "EQU").then_some(item);
        symbols.push(ExpectedSymbol {
            name: entry.name.clone(),
            value: value.number,
            meaning,
            item,
        });
    }
    let mut meanings = HashMap::from_iter(symbols.iter().map(|it| (it.name.clone(), it.meaning)));
    for _ in 0..LONGEST_FORWARD_CHAIN {
        for symbol in &mut symbols {
            if let Some(equate) = symbol.meaning.equate
                && let Some(row) = row_of(&section.items[equate])
                && let Some(meaning) = meaning_of(section, equate, row, symbol.value, &meanings)
            {
                (symbol.meaning.to, symbol.meaning.from) = (meaning.to, meaning.from);
                meanings.insert(symbol.name.clone(), symbol.meaning);
            }
        }
    }
    for index in 0..section.items.len() {
        let item = &section.items[index];
        let field = section
            .rules()
            .address_field(item, &item.code, section.target());
        let value = match (item.operand.to, field) {
            (Some(to), _) => section.address(to),
            (None, Some(field)) => field.value,
            _ if item.operation() == "ORG" => item.at.offset.into(),
            _ => continue,
        };
        if let Some(row) = row_of(item).filter(|row| row.items.len() <= 1)
            && let Some(meaning) = meaning_of(section, index, row, value, &meanings)
        {
            section.items[index].operand = meaning;
        }
    }
    section.symbols = symbols;
}

/// How the `value` of a row's expression depends on addresses. It is `None` unless the value is a
/// number, an address, or the distance between two addresses.
fn meaning_of(
    section: &ExpectedSection,
    index: usize,
    row: &Row,
    value: i64,
    meanings: &HashMap<Arc<str>, Dependency>,
) -> Option<Dependency> {
    let (mut added, mut subtracted, mut equate) = (Vec::new(), Vec::new(), None);
    for SignedName { is_negative, name } in row.terms.as_ref()? {
        // A directive gets the value of `*` in pass 1, as a label does.
        let mut here = Point::at(index);
        here.is_label = section.items[index].size == 0;
        let (mut to, mut from) = (Some(here), None);
        if let Some(name) = name {
            let meaning = meanings.get(name)?;
            (to, from, equate) = (meaning.to, meaning.from, meaning.equate);
        }
        added.extend(if *is_negative { from } else { to });
        subtracted.extend(if *is_negative { to } else { from });
    }
    if added.len() > 1 || subtracted.len() > added.len() {
        return None;
    }
    let from = subtracted.pop();
    let address = value + from.map_or(0, |from| section.address(from));
    let to = added.pop().map(|point| Point {
        offset: address - section.address(Point::at(point.item)),
        ..point
    });
    Some(Dependency { to, from, equate })
}
