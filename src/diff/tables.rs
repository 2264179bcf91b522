//! Takes a table of symbols or literals through the stages.

use super::answer::{Answer, StatedAddress};
use super::compare::SectionPair;
use super::counter::{Clue, Slip, SlipKind, recover};
use super::finding::{Cause, Evidence, Finding, Occurrence};
use super::items::{Dependency, ExpectedSection, ExpectedSymbol, Item, ItemRole, Point};
use super::judgement::{Aspect, HALF, Judgement, Totals};
use super::read::cells::{cells, cleaned};
use super::read::columns::WantedAddress;
use super::read::names::{self, Author, NameEntry, WantedName};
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

/// Some tables call `=C'EOF'` only `EOF`.
pub fn bare_literals_of(section: &ExpectedSection) -> Vec<ExpectedSymbol> {
    let mut literals = literals_of(section);
    for literal in &mut literals {
        literal.name = literal
            .name
            .split('\'')
            .nth(1)
            .unwrap_or(&literal.name)
            .into();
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
    let mut wanted = Vec::new();
    for (section, symbols) in reference.sections.iter().zip(&symbols) {
        for ExpectedSymbol {
            name,
            value,
            meaning,
            item,
        } in symbols
        {
            let address = match (meaning.to, meaning.from) {
                (Some(_), None) => {
                    WantedAddress::beside(&section.items[*item], *value, section.target())
                }
                _ => WantedAddress::plain(*value),
            };
            wanted.push(WantedName { name, address });
        }
    }
    if wanted.is_empty() {
        let mut judgement = Judgement::new(Totals::of_items(1));
        judgement.add_faults(invented_in_empty_table(reference, text));
        return judgement;
    }
    let Some(table) = names::read(reference, text, &wanted, Author::Assembler) else {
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
        for (symbol, entry) in symbols.iter().zip(own) {
            let item = &section.items[symbol.item];
            if let (ItemRole::Literal, Some(entry)) = (item.role, entry) {
                literals.push((
                    item,
                    entry,
                    section.occurrence(symbol.item, Some(entry.line)),
                ));
            }
        }
    }
    if table
        .entries
        .iter()
        .flatten()
        .any(|entry| entry.radix == 10)
    {
        for finding in &mut judgement.findings {
            let note = "addresses are shown in hex here, and in decimal in your table";
            finding.explanation = finding.explanation.clone().with_note(note);
        }
    }
    judgement.add_faults(table.faults);
    judgement.add_faults(wrong_literals(&literals, text));
    judgement.finished()
}

/// A literal's row may show its value and its length too. They are wrong if no number of the row
/// has them, although the table shows them: in other rows, or by its headings.
fn wrong_literals(rows: &[(&Item, &NameEntry, Occurrence)], text: &str) -> Vec<Finding> {
    let is_in_decimal = |item: &Item, cell: &str| {
        u64::from_str_radix(&item.code, 16).is_ok_and(|value| cell.parse() == Ok(value))
    };
    let has_value = |item: &Item, entry: &NameEntry| {
        let code = item.code.trim_start_matches('0');
        // `=3` has the value 3 and the length 3, so the length must not be taken for the value.
        let is_value = |it: &str| it.trim_start_matches('0') == code || is_in_decimal(item, it);
        let is_long = |it: &str| it.len() == item.code.len() && it.len() > 4;
        match entry.numbers().find(|it| is_long(it)) {
            Some(long) => is_value(long),
            None => entry.numbers().any(is_value),
        }
    };
    let column = length_column(rows);
    let lengths_in = |entry: &NameEntry| {
        let numbers = entry.numbers().skip(column.unwrap_or(0));
        Vec::from_iter(
            numbers
                .take(column.map_or(usize::MAX, |_| 1))
                .map(str::to_owned),
        )
    };
    let has_length = |item: &Item, entry: &NameEntry| {
        let is_in = |radix| {
            lengths_in(entry)
                .iter()
                .any(|it| it.len() < 6 && u32::from_str_radix(it, radix) == Ok(item.size))
        };
        is_in(10) || is_in(16)
    };
    let shows_values = rows.iter().any(|(item, entry, _)| {
        entry.numbers().any(|it| {
            *it == item.code
                || it.len() > 4 && is_in_decimal(item, it)
                || it.len() == item.code.len() && it.len() > 4
        })
    });
    let counts_digits = |(item, entry, _): &(&Item, &NameEntry, _)| {
        entry.numbers().any(|it| it.parse() == Ok(item.code.len()))
    };
    let first_line = rows.first().and_then(|it| text.lines().nth(it.1.line - 1));
    let first_line = cleaned(first_line.unwrap_or_default());
    let shows_lengths = column.is_some()
        || names::has_heading(text, &names::LENGTH)
        || cells(&first_line)
            .iter()
            .any(|it| names::LENGTH.contains(it))
        || rows.len() > 1 && rows.iter().all(counts_digits);
    let mut faults = Vec::new();
    for (item, entry, place) in rows {
        // The finding shows the number whose count of digits is nearest to that of the right one.
        let shown = |right: String, numbers: Vec<String>, left_out: &str| {
            let others = numbers.into_iter().filter(|it| it != left_out);
            let given = others.min_by_key(|it| it.len().abs_diff(right.len()));
            let given = given.map_or(Evidence::Text("nothing".into()), Evidence::Digits);
            place.clone().between(Evidence::Digits(right), given)
        };
        if shows_values && !has_value(item, entry) {
            let explanation = Cause::Constant.says("a literal's row does not have its value");
            let numbers = Vec::from_iter(entry.numbers().map(str::to_owned));
            faults.push(explanation.at(shown(item.code.clone(), numbers, &item.size.to_string())));
        } else if shows_lengths && entry.numbers().next().is_some() && !has_length(item, entry) {
            let explanation = Cause::LiteralPool.says("a literal's row does not have its length");
            faults.push(explanation.at(shown(
                item.size.to_string(),
                lengths_in(entry),
                &item.code,
            )));
        }
    }
    faults
}

/// The position among each row's numbers at which at least half of the literals have their length.
fn length_column(rows: &[(&Item, &NameEntry, Occurrence)]) -> Option<usize> {
    let width = rows.first()?.1.numbers().count();
    if rows
        .iter()
        .any(|(_, entry, _)| entry.numbers().count() != width)
    {
        return None;
    }
    (0..width).find(|&position| {
        let (mut numbers, mut right) = (Vec::new(), 0);
        for (item, entry, _) in rows {
            let cell = entry.numbers().nth(position).unwrap_or_default();
            let number = u32::from_str_radix(cell, 16).unwrap_or(0);
            let is_value = u32::from_str_radix(&item.code, 16) == Ok(number);
            right += usize::from(number == item.size && !is_value);
            numbers.push(number);
        }
        // The numbers of rows and of blocks are small too.
        let counts_rows = numbers
            .windows(2)
            .all(|it| it[1].checked_sub(it[0]) == Some(1));
        let may_be_blocks = numbers.contains(&0) || numbers.iter().all(|&it| it < 3);
        2 * right >= rows.len() && (rows.len() == 1 || !counts_rows) && !may_be_blocks
    })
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
            clues.push(if entry.is_within_block {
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
            .filter(|_| is_address && entry.is_within_block);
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
