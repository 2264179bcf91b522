//! Stage 1 for a table of symbols or literals, or a load map: the value beside each name.

use foldhash::{HashMap, HashSet};

use super::cells::TableLine;
use super::columns::{AddressColumn, AddressRow, NumberRow, WantedAddress};
use super::name_rows::{
    self, MOST_LINES_PER_NAME, NamePlace, NameRow, NameWidths, key, table_lines,
};
use super::stray_names::Strays;
use crate::diff::finding::Finding;
use crate::diff::items::{Item, ItemRole};
use crate::diff::reference::Reference;

pub const LENGTH: [&str; 4] = ["LEN", "LENGTH", "SIZE", "BYTES"];

/// A name that the table should have.
pub struct WantedName<'a> {
    pub name: &'a str,
    pub address: WantedAddress,
    /// In a load map, the row of a control section may have columns of its own.
    pub is_section: bool,
    /// The statement that defines it.
    pub item: &'a Item,
}

/// What the table has for a name.
#[derive(Clone)]
pub struct NameEntry<'a> {
    pub value: i64,
    pub line: usize,
    pub column: AddressColumn,
    /// The numbers of its row, apart from its value.
    pub others: NumberRow<'a>,
    pub words: Vec<&'a str>,
}

pub struct NameTable<'a> {
    /// One for each wanted name.
    pub entries: Vec<Option<NameEntry<'a>>>,
    /// Names that are invented, or have two values.
    pub faults: Vec<Finding>,
    /// The words above the first row, and the captions in it.
    headings: Vec<&'a str>,
}

impl NameTable<'_> {
    pub fn has_heading(&self, words: &[&str]) -> bool {
        self.headings.iter().any(|word| words.contains(word))
    }
}

/// The ways to write a name. A table keeps to one of them.
pub fn spellings(name: &str, item: &Item) -> Vec<String> {
    if item.role != ItemRole::Literal {
        // The records have room for 6 letters, and so have some tables.
        return vec![key(name), key(name).chars().take(6).collect()];
    }
    // `=C'EOF'` may be `EOF`, and `=3` may be `3`.
    let bare = name.trim_start_matches('=');
    let in_quotes = name.split('\'').nth(1);
    let all = [
        name,
        bare,
        in_quotes.unwrap_or(name),
        in_quotes.unwrap_or(bare),
        &item.code,
    ];
    Vec::from(all.map(key))
}

/// `text` must be cleaned. The result is `None` if no column of it holds the values of the names.
pub fn read<'a>(
    reference: &Reference,
    text: &'a str,
    wanted: &[WantedName],
    is_map: bool,
) -> Option<NameTable<'a>> {
    let lines = table_lines(reference, text, wanted.len());
    let (keys, rows) = rows_in_best_spelling(&lines, wanted);
    let names = rows_of_names(&keys, &rows, wanted);
    let [of_symbols, of_sections] = address_columns(&names, &rows, wanted)?;
    // A map starts with its first section, which shows where the program is loaded.
    let loaded_at = wanted.first().filter(|_| is_map).map(|it| it.address.value);
    let strays = Strays::new(reference, loaded_at);
    let (mut entries, mut real) = (vec![None; wanted.len()], HashSet::default());
    for name in &names {
        let column_of = |it: &WantedName| {
            if it.is_section {
                of_sections
            } else {
                of_symbols
            }
        };
        for (index, row) in name.pairs(&rows, wanted, column_of, &strays) {
            entries[index] = entry(&rows[row], column_of(&wanted[index]), &wanted[index]);
            real.insert(row);
        }
    }
    let first = &rows[*real.iter().min()?];
    let mut headings = first.words.clone();
    let above = &lines[..lines.partition_point(|it| it.number < first.numbers.line)];
    let has_no_digit = |line: &&TableLine| !line.text.contains(char::is_numeric);
    for line in above.iter().rev().take_while(has_no_digit) {
        headings.extend(&line.cells);
    }
    (real.len() >= 3 || 3 * real.len() >= wanted.len()).then(|| NameTable {
        entries,
        faults: strays.find(&rows, &real, &keys, of_symbols),
        headings,
    })
}

/// The cell that stands for each wanted name, and the rows that the table has with these names.
fn rows_in_best_spelling<'a>(
    lines: &[TableLine<'a>],
    wanted: &[WantedName],
) -> (Vec<String>, Vec<NameRow<'a>>) {
    let all = Vec::from_iter(wanted.iter().map(|it| spellings(it.name, it.item)));
    let (mut best, mut best_count) = (<(Vec<String>, _)>::default(), None);
    for spelling in 0..all.first().map_or(0, Vec::len) {
        let keys = Vec::from_iter(all.iter().map(|it| it[spelling].clone()));
        if keys == best.0 || best_count == Some(wanted.len()) {
            continue;
        }
        let mut widths = NameWidths::default();
        for (key, it) in keys.iter().zip(wanted) {
            let is_dotted = it.item.role != ItemRole::Literal;
            let parts = it.name.trim_matches('.').split('.').count();
            widths.insert(key, if is_dotted { parts } else { 1 });
        }
        let rows = name_rows::rows(lines, &widths);
        let shown = HashSet::from_iter(rows.iter().map(|row| row.name));
        let count = Some(keys.iter().filter(|it| shown.contains(&***it)).count());
        if count > best_count {
            (best, best_count) = ((keys, rows), count);
        }
    }
    best
}

/// One name. Several sections may define it, and a table may be printed several times.
#[derive(Default)]
struct Namesakes {
    /// Indexes into the wanted names, and into the rows.
    wanted: Vec<usize>,
    rows: Vec<usize>,
}

fn rows_of_names(keys: &[String], rows: &[NameRow], wanted: &[WantedName]) -> Vec<Namesakes> {
    let mut names = HashMap::<&str, Namesakes>::default();
    for (index, key) in keys.iter().enumerate() {
        names.entry(key).or_default().wanted.push(index);
    }
    let mut named_line = 0;
    for (index, row) in rows.iter().enumerate() {
        let Some(name) = names.get_mut(row.name) else {
            continue;
        };
        // Beside another name it is only a word, but a map may give the section in each row.
        if wanted[name.wanted[0]].is_section {
            name.rows.push(index);
        } else if row.place != NamePlace::Elsewhere || row.numbers.line != named_line {
            name.rows.push(index);
            named_line = row.numbers.line;
        }
    }
    let mut names = Vec::from_iter(names.into_values());
    names.sort_by_key(|name| name.wanted[0]);
    names
}

/// The column of the symbols' addresses, and that of the sections'.
fn address_columns(
    names: &[Namesakes],
    rows: &[NameRow],
    wanted: &[WantedName],
) -> Option<[AddressColumn; 2]> {
    let mut kinds = [Vec::<AddressRow>::new(), Vec::new()];
    for name in names {
        let mut own = Vec::from_iter(name.rows.iter().map(|&it| &rows[it]));
        // A table that is printed several times is complete the last time.
        own.sort_by_key(|row| row.place != NamePlace::Elsewhere);
        for (&index, row) in name.wanted.iter().rev().zip(own.into_iter().rev()) {
            let kind = usize::from(wanted[index].is_section);
            kinds[kind].push((wanted[index].address, &row.numbers));
        }
    }
    let mut all = kinds.concat();
    all.sort_by_key(|(address, row)| (address.value, row.line));
    // A column of zeros or of row numbers is right for the first name, and that proves nothing.
    let common = match AddressColumn::find(&all, &[]) {
        Some((column, score)) if score > 1 || wanted.len() < 5 => column,
        _ => AddressColumn::only(&all).filter(|_| all.len() == wanted.len())?,
    };
    let has_both = kinds.iter().all(|rows| !rows.is_empty());
    Some(kinds.map(|rows| match AddressColumn::find(&rows, &[]) {
        Some((own, score)) if has_both && score > common.agreement(&rows) => own,
        _ => common,
    }))
}

impl Namesakes {
    /// Each wanted name that has a row, and that row. A right value is the surest sign of it.
    fn pairs(
        &self,
        rows: &[NameRow],
        wanted: &[WantedName],
        column_of: impl Fn(&WantedName) -> AddressColumn,
        strays: &Strays,
    ) -> Vec<(usize, usize)> {
        let mut candidates = Vec::new();
        for (turn, &index) in self.wanted.iter().enumerate() {
            let (address, column) = (wanted[index].address, column_of(&wanted[index]));
            let near = self.rows.iter().enumerate().skip(turn.saturating_sub(4));
            for (own_turn, &at) in near.take(MOST_LINES_PER_NAME) {
                let row = &rows[at];
                let Some(given) = column.address_in(&row.numbers, address) else {
                    continue;
                };
                let is_wrong = given != address.value;
                let is_elsewhere = row.place == NamePlace::Elsewhere;
                // A summary or a message may have a name and a number too.
                let is_prose = row.words.len() > 1 || strays.is_summary(row, column);
                if is_wrong && is_elsewhere && is_prose {
                    continue;
                }
                let is_out_of_turn = self.rows.len() == self.wanted.len() && turn != own_turn;
                let distance = given.abs_diff(address.value);
                let rank = (is_wrong, is_elsewhere, is_out_of_turn, distance);
                candidates.push((rank, index, at));
            }
        }
        candidates.sort();
        let (mut pairs, mut served, mut used_rows) =
            (Vec::new(), HashSet::default(), HashSet::default());
        for (_, index, at) in candidates {
            if !served.contains(&index) && used_rows.insert(at) {
                served.insert(index);
                pairs.push((index, at));
            }
        }
        pairs
    }
}

fn entry<'a>(
    row: &NameRow<'a>,
    column: AddressColumn,
    wanted: &WantedName,
) -> Option<NameEntry<'a>> {
    let mut others = row.numbers.clone();
    if row.place == NamePlace::InSharedLine {
        others.sides[1 - column.place.side].clear();
    }
    Some(NameEntry {
        value: column.read(column.place.take(&mut others)?, wanted.address)?,
        line: others.line,
        column,
        others,
        words: row.words.clone(),
    })
}
