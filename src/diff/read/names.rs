//! Stage 1 for a symbol table or a load map: the value beside each name, in whatever layout.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::cells::{Notation, TableWord, agreement, best_of, lines_of};

/// Only so many lines are read for each name, beyond the first thousands.
const MOST_LINES_PER_NAME: usize = 50;

/// A name that the table should have.
pub struct WantedName<'a> {
    pub name: &'a str,
    pub value: i64,
    pub block_origin: u32,
    /// Other rows may have this name too, such as those of the sections that refer to it.
    pub is_ambiguous: bool,
}

/// What the table has for a name.
#[derive(Clone)]
pub struct NameEntry {
    pub value: i64,
    pub line: usize,
    /// The number in the next column, which in a map is a section's length.
    pub next: Option<i64>,
}

/// A cell that is one of the names, with the cells around it up to the next name.
struct NameMention {
    line: usize,
    before: Vec<TableWord>,
    after: Vec<TableWord>,
}

/// What one column holds beside the mentions of one name.
struct NameColumn {
    entries: Vec<NameEntry>,
    /// The index of the first entry that has each value.
    by_value: BTreeMap<i64, usize>,
    /// How many of the wanted names have been looked up in it.
    taken: usize,
}

impl NameColumn {
    fn new(mentions: &[NameMention], place: isize, notation: Notation) -> NameColumn {
        let entry = |mention: &NameMention| {
            Some(NameEntry {
                value: mention.number(place, notation)?,
                line: mention.line,
                next: mention.number(place + 1, notation),
            })
        };
        let entries = Vec::from_iter(mentions.iter().filter_map(entry));
        let values = entries
            .iter()
            .enumerate()
            .rev()
            .map(|(index, it)| (it.value, index));
        let mut by_value = BTreeMap::new();
        by_value.extend(values);
        NameColumn {
            entries,
            by_value,
            taken: 0,
        }
    }

    /// The entry for the next of `namesakes` wanted names, which should have this value.
    fn take(&mut self, value: i64, namesakes: usize, is_ambiguous: bool) -> Option<&NameEntry> {
        // Two sections may have the same name in them. Otherwise a table that is printed several
        // times is complete the last time.
        let count = self.entries.len();
        let in_turn = (count.saturating_sub(namesakes) + self.taken).min(count.checked_sub(1)?);
        self.taken += 1;
        let chosen = if is_ambiguous {
            let below = self.by_value.range(..value).next_back();
            let around = self.by_value.range(value..).take(1).chain(below);
            around
                .min_by_key(|(given, _)| given.abs_diff(value))
                .map(|(_, index)| index)
        } else {
            self.by_value.get(&value).filter(|_| namesakes > 1)
        };
        self.entries.get(chosen.copied().unwrap_or(in_turn))
    }
}

impl NameMention {
    /// The number `place` places after the name or, if `place` is negative, before it.
    fn number(&self, place: isize, notation: Notation) -> Option<i64> {
        let read = |cell: &TableWord| notation.read(cell, 0);
        // A one-letter type, such as A for absolute, is no number.
        let is_value = |cell: &&TableWord| {
            cell.len() > 1 || cell.starts_with(char::is_numeric) || self.after.len() == 1
        };
        match usize::try_from(place) {
            Ok(place) => self
                .after
                .iter()
                .filter(is_value)
                .filter_map(read)
                .nth(place),
            Err(_) => self
                .before
                .iter()
                .rev()
                .filter(is_value)
                .filter_map(read)
                .nth(place.unsigned_abs() - 1),
        }
    }
}

/// The entry for each wanted name, or nothing if no column of the file holds their values.
/// `operations` marks the lines of a listing, in case the file has one too.
pub fn read(
    text: &str,
    wanted: &[WantedName],
    operations: &HashSet<&str>,
) -> Option<Vec<Option<NameEntry>>> {
    let names: Vec<String> = wanted.iter().map(|it| it.name.to_uppercase()).collect();
    let mut mentions: HashMap<&str, Vec<NameMention>> =
        names.iter().map(|name| (&**name, Vec::new())).collect();
    for (line, _, cells) in lines_of(text, MOST_LINES_PER_NAME * wanted.len() + 5000) {
        let cells: Vec<TableWord> = cells
            .into_iter()
            .map(|cell| {
                if mentions.contains_key(&*cell) {
                    cell
                } else {
                    cell.trim_end_matches('_').to_owned()
                }
            })
            .collect();
        if cells
            .iter()
            .any(|cell| operations.contains(&**cell) && !mentions.contains_key(&**cell))
        {
            continue;
        }
        // A name such as ADD or B is also a number, but two names do not follow each other.
        let mut places: Vec<usize> = (0..cells.len())
            .filter(|&at| mentions.contains_key(&*cells[at]))
            .collect();
        places.dedup_by(|at, previous| {
            *at == *previous + 1 && super::cells::hex_digits(&cells[*at]).is_some()
        });
        for (count, &at) in places.iter().enumerate() {
            let start = count
                .checked_sub(1)
                .map_or(0, |previous| places[previous] + 1);
            let end = places.get(count + 1).copied().unwrap_or(cells.len());
            let mention = NameMention {
                line,
                before: cells[start..at].to_vec(),
                after: cells[at + 1..end].to_vec(),
            };
            if let Some(list) = mentions.get_mut(&*cells[at]) {
                list.push(mention);
            }
        }
    }
    let mut namesakes = HashMap::<&str, usize>::default();
    for name in &names {
        *namesakes.entry(name).or_default() += 1;
    }
    let entries = |place: isize, notation: Notation| -> Vec<Option<NameEntry>> {
        let mut columns = HashMap::<&str, NameColumn>::default();
        let entry = |(wanted, name): (&WantedName, &String)| {
            let (name, mentions) = mentions.get_key_value(&**name)?;
            let column = columns
                .entry(name)
                .or_insert_with(|| NameColumn::new(mentions, place, notation));
            let origin = notation.origin(wanted.block_origin);
            let entry = column.take(wanted.value - origin, namesakes[name], wanted.is_ambiguous)?;
            Some(NameEntry {
                value: entry.value + origin,
                ..*entry
            })
        };
        wanted.iter().zip(&names).map(entry).collect()
    };
    let candidates = Notation::ALL
        .into_iter()
        .flat_map(|notation| [0, -1, 1, 2, -2].map(|place| entries(place, notation)));
    let score = |entries: &Vec<Option<NameEntry>>| {
        let mut pairs: Vec<_> = wanted
            .iter()
            .zip(entries)
            .map(|(wanted, entry)| (wanted.value, entry.as_ref().map(|entry| entry.value)))
            .collect();
        pairs.sort();
        agreement(pairs.into_iter())
    };
    let (entries, score) = best_of(candidates, score)?;
    // A column of zeros or of row numbers is right for the first name, and that proves nothing.
    let is_a_column_of_values = score > 1 || wanted.len() < 5;
    (is_a_column_of_values && 3 * entries.iter().flatten().count() >= wanted.len())
        .then_some(entries)
}
