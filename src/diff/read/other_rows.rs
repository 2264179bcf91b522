//! The lines of a table of names that stand for no wanted name, and how they lie among its rows.

use foldhash::HashSet;

use super::columns::AddressColumn;
use super::name_rows::{NamePlace, NameRow};

/// How a row looks, whatever its name and its value are.
#[derive(PartialEq, Eq, Hash)]
struct RowShape {
    words: usize,
    has_mark: bool,
    has_star: bool,
    has_short_value: bool,
}

/// A line with a number in the column of values, that stands for no wanted name.
pub struct OtherRow<'a> {
    pub row: &'a NameRow<'a>,
    pub value: &'a str,
    /// It looks like some real row.
    pub has_shape: bool,
    pub has_other_words: bool,
    /// Only rows of the table stand between it and a real row.
    pub is_in_table: bool,
    /// There are such real rows above it and below it.
    pub is_inside: bool,
}

fn shape_of(row: &NameRow, column: AddressColumn) -> Option<RowShape> {
    let is_shared = row.place == NamePlace::InSharedLine;
    Some(RowShape {
        words: if is_shared { 0 } else { row.words.len() },
        has_mark: row.has_mark,
        has_star: row.has_star && !row.name.is_empty(),
        has_short_value: is_short(column.place.cell(&row.numbers)?),
    })
}

/// `real` has the indexes of the rows that stand for wanted names.
pub fn other_rows<'a>(
    rows: &'a [NameRow],
    real: &HashSet<usize>,
    column: AddressColumn,
) -> Vec<OtherRow<'a>> {
    let shapes = HashSet::from_iter(real.iter().filter_map(|&it| shape_of(&rows[it], column)));
    let has_shape = |at: usize| shape_of(&rows[at], column).is_some_and(|it| shapes.contains(&it));
    let real_lines = HashSet::from_iter(real.iter().map(|&it| rows[it].numbers.line));
    let mut listed = Vec::from_iter(0..rows.len());
    listed.retain(|it| match rows[*it].place {
        _ if real.contains(it) => true,
        NamePlace::InColumn => !real_lines.contains(&rows[*it].numbers.line),
        place => place == NamePlace::InSharedLine,
    });
    // A line between two real rows belongs to the table, whatever its shape is.
    let mut members = HashSet::from_iter(listed.iter().copied().filter(|&it| has_shape(it)));
    for three in listed.windows(3) {
        if real.contains(&three[0]) && real.contains(&three[2]) {
            members.insert(three[1]);
        }
    }
    let spacing = spacing(real_lines);
    let is_one_table = |first: &usize, second: &usize| {
        let distance = rows[*second].numbers.line - rows[*first].numbers.line;
        members.contains(first) && members.contains(second) && distance <= spacing
    };
    let mut others = Vec::new();
    for table in listed.chunk_by(is_one_table) {
        let first = table.iter().find(|it| real.contains(it));
        let real_rows = first.zip(table.iter().rfind(|it| real.contains(it)));
        for index in table.iter().filter(|it| !real.contains(it)) {
            let row = &rows[*index];
            let Some(value) = column.place.cell(&row.numbers) else {
                continue;
            };
            let has_shape = has_shape(*index);
            others.push(OtherRow {
                row,
                value,
                has_shape,
                has_other_words: !has_shape && !row.words.is_empty(),
                is_in_table: real_rows.is_some(),
                is_inside: real_rows.is_some_and(|(first, last)| (first..last).contains(&index)),
            });
        }
    }
    others
}

pub fn is_short(value: &str) -> bool {
    value.len() < 3 && !value.starts_with('-')
}

/// How many lines it is from one row to the next: 1, or 2 if a line such as `-----` parts them.
fn spacing(lines: HashSet<usize>) -> usize {
    let mut lines = Vec::from_iter(lines);
    lines.sort();
    let mut distances = Vec::from_iter(lines.windows(2).map(|pair| pair[1] - pair[0]));
    distances.sort();
    distances.first().map_or(1, |&least| least.min(2))
}
