//! Takes a table of symbols or literals through the stages.

use foldhash::HashMap;

use super::answer::{Answer, StatedAddress};
use super::compare::SectionPair;
use super::counter::{Clue, Slip, SlipKind, recover};
use super::finding::{Cause, Finding};
use super::items::{Dependency, ExpectedSection, ExpectedSymbol, ItemRole, Point};
use super::judgement::{Aspect, HALF, Judgement, Totals};
use super::literals::{LiteralRow, wrong_literals};
use super::read::cells::cleaned;
use super::read::columns::WantedAddress;
use super::read::names::{self, NameEntry, WantedName};
use super::read::stray_names::invented_in_empty_table;
use super::reference::Reference;

pub fn symbols_of(section: &ExpectedSection) -> Vec<ExpectedSymbol> {
    section.symbols.clone()
}

/// A literal is like a symbol whose value is its address.
pub fn literals_of(section: &ExpectedSection) -> Vec<ExpectedSymbol> {
    let mut literals = Vec::new();
    for item in section
        .loaded()
        .filter(|&it| section.items[it].role == ItemRole::Literal)
    {
        let mut meaning = Dependency::default();
        meaning.to.replace(Point::at(item));
        literals.push(ExpectedSymbol {
            name: section.items[item].operand_text().into(),
            value: section.address(Point::at(item)),
            meaning,
            item,
        });
    }
    literals
}

/// Judges a table of the names that `names_of` gives for each section.
pub fn judge_names(
    reference: &Reference,
    text: &str,
    names_of: fn(&ExpectedSection) -> Vec<ExpectedSymbol>,
) -> Judgement {
    let symbols = Vec::from_iter(reference.sections.iter().map(names_of));
    let (text, mut wanted) = (cleaned(text), Vec::new());
    for (section, symbols) in reference.sections.iter().zip(&symbols) {
        for symbol in symbols {
            let item = &section.items[symbol.item];
            let address = match (symbol.meaning.to, symbol.meaning.from) {
                (Some(_), None) => WantedAddress::beside(item, symbol.value, section.target()),
                _ => WantedAddress::plain(symbol.value),
            };
            wanted.push(WantedName {
                name: &symbol.name,
                address,
                is_section: false,
                item,
            });
        }
    }
    if wanted.is_empty() {
        let mut judgement = Judgement::new(Totals::of_items(1));
        judgement.add_faults(invented_in_empty_table(reference, &text));
        return judgement;
    }
    let Some(table) = names::read(reference, &text, &wanted, false) else {
        return Judgement::unreadable(
            "this cannot be read as such a table: no column holds the values of its names",
        );
    };
    let mut judgement = Judgement::new(Totals::of_items(wanted.len()));
    let (mut entries, mut literals) = (&table.entries[..], Vec::new());
    for (section, symbols) in reference.sections.iter().zip(&symbols) {
        let own;
        (own, entries) = entries.split_at(symbols.len());
        judge_section_names(section, symbols, own, &mut judgement);
        if table.has_heading(&["BLOCK", "BLK"]) {
            judgement.add_faults(wrong_blocks(section, symbols, own));
        }
        for (symbol, entry) in symbols.iter().zip(own) {
            let item = &section.items[symbol.item];
            if let (ItemRole::Literal, Some(entry)) = (item.role, entry) {
                literals.push(LiteralRow {
                    item,
                    numbers: entry.others.clone(),
                    place: section.occurrence(symbol.item, Some(entry.line)),
                });
            }
        }
    }
    if table
        .entries
        .iter()
        .flatten()
        .any(|entry| entry.column.radix == 10)
    {
        for finding in &mut judgement.findings {
            let note = "addresses are shown in hex here, and in decimal in your table";
            finding.explanation = finding.explanation.clone().with_note(note);
        }
    }
    judgement.add_faults(wrong_literals(literals, table.has_heading(&names::LENGTH)));
    judgement.add_faults(table.faults);
    judgement.finished()
}

/// An address within a block means nothing without its block. However a table calls the blocks,
/// the rows of two different blocks must differ in some other cell.
fn wrong_blocks(
    section: &ExpectedSection,
    symbols: &[ExpectedSymbol],
    entries: &[Option<NameEntry>],
) -> Vec<Finding> {
    let mut rows = Vec::from_iter(symbols.iter().zip(entries));
    rows.retain(|(symbol, _)| symbol.meaning.to.is_some() && symbol.meaning.equate.is_none());
    rows.sort_by_key(|(symbol, _)| symbol.item);
    let (mut blocks, mut faults) = (HashMap::default(), Vec::new());
    for (symbol, entry) in rows {
        let Some(entry) = entry.as_ref().filter(|it| it.column.is_within_blocks()) else {
            continue;
        };
        let cells = Vec::from_iter(entry.others.numbers().chain(entry.words.iter().copied()));
        let block = section.items[symbol.item].block_origin;
        if *blocks.entry(cells).or_insert(block) != block {
            let explanation = Cause::BlockLayout.says("a name is not shown in its own block");
            faults.push(explanation.at(section.occurrence(symbol.item, Some(entry.line))));
        }
    }
    faults
}

fn judge_section_names(
    section: &ExpectedSection,
    symbols: &[ExpectedSymbol],
    entries: &[Option<NameEntry>],
    judgement: &mut Judgement,
) {
    let (mut answer, mut clues) = (Answer::right(section), Vec::new());
    for (symbol, entry) in symbols.iter().zip(entries) {
        if let (Some(point), Some(entry)) = (symbol.meaning.to, entry) {
            let mut clue = Clue::address(point, entry.value);
            (clue.from, clue.is_operand) = (symbol.meaning.from, symbol.meaning.equate.is_some());
            clues.push(if entry.column.is_within_blocks() {
                clue.within_block(section)
            } else {
                clue
            });
            let (address, line) = (entry.value, entry.line);
            answer
                .stated
                .extend(clue.from.is_none().then_some(StatedAddress {
                    point,
                    address,
                    line,
                }));
        }
    }
    // One wrong symbol shows a wrong size only if it comes straight after reserved space.
    let mut counter = recover(section, &answer, &clues, 1);
    let is_of_space = |slip: &Slip| match &slip.kind {
        SlipKind::Step(suspects) => suspects
            .iter()
            .all(|&it| section.items[it].role == ItemRole::Space),
        _ => false,
    };
    if !counter.slips.iter().all(is_of_space) {
        counter = recover(section, &answer, &clues, 2);
    }
    SectionPair::new(section, &answer, &counter, judgement, None).compare_counter();
    for (symbol, entry) in symbols.iter().zip(entries) {
        let place = section.occurrence(symbol.item, entry.as_ref().map(|entry| entry.line));
        let Some(entry) = entry else {
            let explanation = Cause::MissingSymbol.says("a name is not in the table");
            judgement.add(
                Aspect::Bytes.charge(1.0),
                explanation,
                place.between_texts(&*symbol.name, "nothing"),
            );
            continue;
        };
        let item = &section.items[symbol.item];
        let is_address = symbol.meaning.from.is_none();
        let in_block = symbol
            .meaning
            .to
            .filter(|_| is_address && entry.column.is_within_blocks());
        let mut right = counter.values(symbol.meaning);
        if let Some(point) = in_block {
            right[0] -= counter.block_shift(section, point);
        }
        right.push(symbol.value);
        // A negative value may be shown in two's complement, with the digits of a word or more.
        let word_mask = (1 << (8 * section.target().word_size())) - 1;
        let is_shown = |&value: &i64| {
            value == entry.value || value < 0 && (value ^ entry.value) & word_mask == 0
        };
        if !right.iter().any(is_shown) {
            let explanation = match item.role {
                ItemRole::Literal => Cause::LiteralPool.says("a literal has another address"),
                _ => Cause::Definition.says("a symbol has another value"),
            };
            // The numbers are shown as the table counts them.
            let origin = in_block.map_or(0, |_| i64::from(item.block_origin));
            judgement.add(
                Aspect::Bytes.charge(HALF),
                explanation,
                place.between_numbers(symbol.value - origin, entry.value - origin),
            );
        }
    }
}
