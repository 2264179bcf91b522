//! Takes a listing, an intermediate file or a symbol table through the stages.

use foldhash::HashSet;

use super::answer::{Answer, StatedAddress};
use super::counter::{Clue, Proof, clues_in_code, infer};
use super::explain::explain;
use super::finding::{Cause, Occurrence};
use super::items::{ExpectedSection, ExpectedSymbol, ItemRole, Point};
use super::judgement::{Aspect, Judgement, Totals};
use super::mismatch::{self, Fact, Inferred, Mismatch, WRONG};
use super::read::listing::{self, ListingColumns, ListingError};
use super::read::names::{self, NameEntry, WantedName};
use super::reference::Reference;

pub fn judge_listing(
    reference: &Reference,
    text: &str,
    columns: ListingColumns,
) -> Result<Judgement, ListingError> {
    let answers = listing::read(reference, text, columns)?;
    let mut judgement = Judgement::new(Totals::of_items(reference.item_count()));
    for (position, (section, answer)) in reference.sections.iter().zip(answers).enumerate() {
        let mut clues = clues_in_code(section, &answer);
        // Code that the file does not show was filled in from the reference, and is no clue.
        if columns == ListingColumns::Locations {
            clues.retain(|clue| !clue.is_operand);
        }
        let proof = if answer.stated.is_empty() {
            Proof::TwoClues
        } else {
            Proof::OneClue
        };
        let counter = infer(section, &answer, &clues, None, proof);
        let inferred = Inferred {
            section,
            answer,
            counter,
        };
        let mut mismatches = slips_with_their_lines(&inferred, &inferred.answer.stated);
        mismatches.extend(mismatch::in_code(&inferred));
        mismatches.extend(mismatch::in_stated_addresses(&inferred, &[]));
        explain(
            &inferred,
            &mismatches,
            &mut judgement,
            &reference.labeller(position),
        );
    }
    Ok(judgement)
}

/// The counter's slips. Each points at the first line whose address it makes wrong.
fn slips_with_their_lines(inferred: &Inferred, stated: &[StatedAddress]) -> Vec<Mismatch> {
    let section = inferred.section;
    let point_at_line = |mismatch: Mismatch| {
        let is_shifted = |it: &&StatedAddress| {
            Some(it.point.item) >= mismatch.item && it.address != section.address(it.point)
        };
        // An earlier slip may have shifted the addresses. This one shows after its statement.
        let is_after = |it: &&StatedAddress| {
            Some(it.point.item) > mismatch.item || section.items[it.point.item].block_origin != 0
        };
        match stated
            .iter()
            .filter(is_shifted)
            .filter(is_after)
            .min_by_key(|it| it.point.item)
        {
            Some(first) => mismatch
                .on_line(first.line)
                .between_numbers(section.address(first.point), first.address),
            None => mismatch,
        }
    };
    inferred.slips().into_iter().map(point_at_line).collect()
}

pub fn judge_symbols(reference: &Reference, text: &str) -> Judgement {
    let block_origin = |section: &ExpectedSection, symbol: &ExpectedSymbol| match (
        symbol.item,
        symbol.meaning.from,
    ) {
        (Some(item), None) if symbol.meaning.to.is_some() => section.items[item].block_origin,
        _ => 0,
    };
    let references = reference
        .sections
        .iter()
        .flat_map(|it| &it.module.references);
    let imported = &HashSet::from_iter(references.map(|it| &*it.name));
    let wanted: Vec<WantedName> = reference
        .sections
        .iter()
        .flat_map(|section| {
            section.symbols.iter().map(move |symbol| WantedName {
                name: &symbol.name,
                value: symbol.value,
                block_origin: block_origin(section, symbol),
                is_ambiguous: imported.contains(&*symbol.name),
            })
        })
        .collect();
    let items = reference.sections.iter().flat_map(|section| &section.items);
    // A table may say how each symbol was defined, but it never names an instruction.
    let operations: HashSet<&str> = items
        .filter(|item| item.role == ItemRole::Instruction)
        .map(|item| item.operation())
        .collect();
    let Some(entries) = names::read(text, &wanted, &operations) else {
        return Judgement::unreadable(
            "this cannot be read as a symbol table: no column holds the symbols' values",
        );
    };
    let mut judgement = Judgement::new(Totals::of_items(wanted.len()));
    let mut entries = entries.into_iter();
    for (position, section) in reference.sections.iter().enumerate() {
        let own: Vec<Option<NameEntry>> = entries.by_ref().take(section.symbols.len()).collect();
        judge_section_symbols(section, &own, &mut judgement, &reference.labeller(position));
    }
    judgement
}

fn judge_section_symbols(
    section: &ExpectedSection,
    entries: &[Option<NameEntry>],
    judgement: &mut Judgement,
    label: &impl Fn(Occurrence) -> Occurrence,
) {
    let pairs = || section.symbols.iter().zip(entries);
    let (mut clues, mut stated) = (Vec::new(), Vec::new());
    for (symbol, entry) in pairs() {
        let (Some(to), Some(entry)) = (symbol.meaning.to, entry) else {
            continue;
        };
        clues.push(Clue {
            from: symbol.meaning.from,
            is_operand: symbol.meaning.equate.is_some(),
            ..Clue::address(to, entry.value)
        });
        if symbol.meaning.from.is_none() {
            stated.push(StatedAddress {
                point: to,
                address: entry.value,
                line: entry.line,
            });
        }
    }
    let answer = Answer::right(section);
    let counter = infer(section, &answer, &clues, None, Proof::OneClue);
    let inferred = Inferred {
        section,
        answer,
        counter,
    };
    explain(
        &inferred,
        &slips_with_their_lines(&inferred, &stated),
        judgement,
        label,
    );
    for (symbol, entry) in pairs() {
        let defined_at = inferred.at_item(
            Fact::StatedAddress,
            symbol.item.unwrap_or(0),
            Aspect::Bytes.charge(WRONG),
        );
        let Some(entry) = entry else {
            let occurrence = defined_at
                .occurrence
                .between_texts(&*symbol.name, "nothing");
            judgement.add(
                Aspect::Bytes.charge(1.0),
                Cause::MissingSymbol.says("a symbol is not in the table"),
                label(occurrence),
            );
            continue;
        };
        // A negative value may be shown as a word in two's complement.
        let word_mask = (1 << (8 * section.target().word_size())) - 1;
        let mut right = inferred
            .counter
            .values(symbol.meaning)
            .chain([symbol.value]);
        if right.any(|value| (value ^ entry.value) & word_mask == 0) {
            continue;
        }
        let as_label = symbol
            .meaning
            .equate
            .map(|equate| inferred.counter.address(Point::at(equate)));
        let expected = inferred
            .counter
            .values(symbol.meaning)
            .next()
            .unwrap_or(symbol.value);
        let mismatch = defined_at
            .on_line(entry.line)
            .between_numbers(expected, entry.value);
        let explanation = match as_label {
            Some(address) if address == entry.value => Cause::Constant
                .says("EQU gives its symbol the location counter, and not its operand's value"),
            _ => super::explain::unexplained("the symbol has another value"),
        };
        judgement.add(mismatch.charge, explanation, label(mismatch.occurrence));
    }
}
