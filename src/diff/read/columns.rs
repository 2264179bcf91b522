//! The search for a column, which serves every kind of table.
//!
//! The reference says what each row must hold. So the column of addresses is the one that agrees
//! best with the right addresses, wherever it stands and however it is written.

use super::cells::hex_digits;
use crate::diff::items::Item;
use crate::isa::{Conventions, Target};

/// A column is chosen from at most about so many rows.
const ROWS_SAMPLED: usize = 300;

/// The numbers on the left and on the right of the word that a row is known by.
#[derive(Clone, Default)]
pub struct NumberRow<'a> {
    pub line: usize,
    pub sides: [Vec<&'a str>; 2],
}

impl<'a> NumberRow<'a> {
    pub fn new(line: usize, mut sides: [Vec<&'a str>; 2]) -> Self {
        // Python spells a negative number as `-0x5`, which leaves a sign or an X among the digits.
        let is_misprinted = |cell: &str| {
            cell.len() >= 6
                && cell.starts_with(char::is_numeric)
                && hex_digits(&cell.replace(['X', '-'], "")).is_some()
        };
        for side in &mut sides {
            side.retain(|cell| hex_digits(cell).is_some() || is_misprinted(cell));
        }
        NumberRow { line, sides }
    }

    pub fn numbers(&self) -> impl Iterator<Item = &'a str> {
        self.sides.iter().flatten().copied()
    }
}

/// A place among the numbers of a row: on one side, and so far from one end of that side.
#[derive(Clone, Copy, Debug)]
pub struct ColumnPlace {
    pub side: usize,
    pub from_right: bool,
    index: usize,
}

impl ColumnPlace {
    pub fn position(self, row: &NumberRow) -> Option<usize> {
        let from_right = row.sides[self.side].len().checked_sub(self.index + 1)?;
        Some(if self.from_right {
            from_right
        } else {
            self.index
        })
    }

    pub fn cell<'a>(self, row: &NumberRow<'a>) -> Option<&'a str> {
        Some(row.sides[self.side][self.position(row)?])
    }

    /// Takes the cell out of the row, so that no other column gets it.
    pub fn take<'a>(self, row: &mut NumberRow<'a>) -> Option<&'a str> {
        let position = self.position(row)?;
        Some(row.sides[self.side].remove(position))
    }
}

/// The first place that has the highest score, and that score.
pub fn best_column(score: impl Fn(ColumnPlace) -> usize) -> (ColumnPlace, usize) {
    let mut places = Vec::new();
    for index in 0..4 {
        for (side, from_right) in [(0, false), (1, false), (1, true), (0, true)] {
            let place = ColumnPlace {
                side,
                from_right,
                index,
            };
            places.push((place, score(place)));
        }
    }
    places.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
    places[0]
}

/// Some of the rows, spread evenly.
pub fn sample<T>(rows: &[T]) -> impl ExactSizeIterator<Item = &T> {
    rows.iter().step_by(rows.len() / ROWS_SAMPLED + 1)
}

/// The address that a row should have.
#[derive(Clone, Copy, Default)]
pub struct WantedAddress {
    pub value: i64,
    /// What a table may leave out of it or add to it: nothing, the address of its program block as
    /// in the book's Fig. 2.12, or the address at which its segment is loaded.
    origins: [i64; 3],
}

impl WantedAddress {
    pub fn plain(value: i64) -> Self {
        let origins = [0; 3];
        WantedAddress { value, origins }
    }

    /// An address in the block and the segment of an item.
    pub fn beside(item: &Item, value: i64, target: Target) -> Self {
        let loaded_at = target.origins(Conventions::of(None))[item.at.segment];
        let origins = [0, item.block_origin.into(), -i64::from(loaded_at)];
        WantedAddress { value, origins }
    }
}

pub type AddressRow<'a> = (WantedAddress, &'a NumberRow<'a>);

/// Of five addresses in hex, one almost surely has a letter or a leading zero.
fn looks_decimal(place: ColumnPlace, rows: &[AddressRow]) -> bool {
    let mut cells = Vec::from_iter(sample(rows).filter_map(|(_, row)| place.cell(row)));
    cells.retain(|cell| cell.len() > 1);
    let is_decimal = |cell: &&str| !cell.starts_with('0') && cell.parse::<u32>().is_ok();
    cells.len() >= 5 && cells.iter().all(is_decimal)
}

/// Where the addresses of a table stand, and how they are written.
#[derive(Clone, Copy)]
pub struct AddressColumn {
    pub place: ColumnPlace,
    pub radix: u32,
    /// An index into [`WantedAddress::origins`].
    origin: usize,
}

impl AddressColumn {
    /// The best column and its score. A number that is right counts, and so does one that is the
    /// right distance from the number before it. So a column is still recognised when a slip of
    /// the counter has shifted it.
    ///
    /// `odd_rows` may have their address in any place, so they only decide between equal scores.
    pub fn find(rows: &[AddressRow], odd_rows: &[AddressRow]) -> Option<(AddressColumn, usize)> {
        let (mut best, mut best_rank) = (None, (0, 0));
        for (radix, origin) in [(16, 0), (16, 1), (16, 2), (10, 0), (10, 1), (10, 2)] {
            let column_at = |place| AddressColumn {
                place,
                radix,
                origin,
            };
            let (place, score) = best_column(|place| column_at(place).agreement(rows));
            let column = column_at(place);
            let is_right = |(wanted, row): &&AddressRow| {
                let mut numbers = row.numbers();
                numbers.any(|cell| column.read(cell, *wanted) == Some(wanted.value))
            };
            let bonus = usize::from(radix == 10 && looks_decimal(place, rows)) * rows.len() / 2;
            let rank = (score + bonus, sample(odd_rows).filter(is_right).count());
            if score > 0 && rank > best_rank {
                (best, best_rank) = (Some((column, score)), rank);
            }
        }
        best
    }

    /// A table whose rows have only one number needs no search, even if no address is right.
    pub fn only(rows: &[AddressRow]) -> Option<AddressColumn> {
        let has_one = |place: ColumnPlace, row: &NumberRow| {
            row.numbers().count() == 1 && place.cell(row).is_some_and(|cell| cell.len() >= 4)
        };
        let (place, count) =
            best_column(|place| rows.iter().filter(|(_, row)| has_one(place, row)).count());
        let (radix, origin) = (16, 0);
        (count > 1 && count == rows.len()).then_some(AddressColumn {
            place,
            radix,
            origin,
        })
    }

    pub fn is_within_blocks(self) -> bool {
        self.origin == 1
    }

    pub fn agreement(self, rows: &[AddressRow]) -> usize {
        let (mut total, mut previous) = (0, None);
        let step = rows.len() / ROWS_SAMPLED + 1;
        // Neighbours stay together, as the distance between far rows shows nothing after a slip.
        for &(wanted, row) in rows.chunks(2).step_by(step).flatten() {
            let Some(given) = self.address_in(row, wanted) else {
                // A letter speaks against a column of decimal numbers.
                let has_letter = self.radix == 10 && self.place.cell(row).is_some();
                total -= total.min(2 * step * usize::from(has_letter));
                continue;
            };
            let now = (wanted.value, given - wanted.value);
            let keeps_distance =
                previous.is_some_and(|(before, error)| now.0 != before && now.1 == error);
            total += step * (usize::from(now.1 == 0) + usize::from(keeps_distance));
            previous = Some(now);
        }
        total
    }

    pub fn address_in(self, row: &NumberRow, wanted: WantedAddress) -> Option<i64> {
        self.read(self.place.cell(row)?, wanted)
    }

    pub fn read(self, cell: &str, wanted: WantedAddress) -> Option<i64> {
        let number = i64::from_str_radix(hex_digits(cell)?, self.radix).ok()?;
        (number.unsigned_abs() >> 32 == 0).then(|| number + wanted.origins[self.origin])
    }
}
