//! The table of costs. It has a row for each item, and a cell for each position on the tape.

use std::cmp::Ordering;
use std::ops::Range;

use super::Alignment;
use super::costs::{
    self, CUT_CONSTANT, ITEM_PAST_THE_END, MISSING_ITEM, MOST_DIGITS_COMPARED, NEXT_MISSING_ITEM,
};
use super::tape::Tape;
use crate::diff::items::{Item, ItemRole};

/// The table has about this many cells at most. A long program keeps only the best part of a row.
const MAX_CELLS: usize = 2_000_000;
const NARROWEST_ROW: usize = 48;
const UNREACHED: i32 = i32::MAX / 2;

pub struct CostTable<'a> {
    pub tape: &'a Tape<'a>,
    /// The part of the tape that it covers.
    pub digits: Range<usize>,
    /// How the length of the student's instructions usually compares with the right one.
    pub habit: Ordering,
}

/// The cheapest way found to read the items so far, so that the last one ends at some position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TableCell {
    cost: i32,
    /// Where the item before it ends, and where it starts. Any digits between are extra.
    previous_end: u32,
    start: u32,
}

impl TableCell {
    const NONE: TableCell = TableCell {
        cost: UNREACHED,
        previous_end: 0,
        start: 0,
    };

    fn plus(self, cost: i32) -> TableCell {
        TableCell {
            cost: (self.cost + cost).min(UNREACHED),
            ..self
        }
    }
}

/// The cells for one item, for the positions from `first` on.
struct CostRow {
    first: usize,
    cells: Vec<TableCell>,
}

impl CostTable<'_> {
    pub fn fill(&self, items: &[&Item]) -> Alignment {
        let digits = &self.digits;
        let expected_digits: usize = items.iter().map(|item| item.code.len()).sum();
        let width = (MAX_CELLS / expected_digits.max(6 * items.len() + 1)).max(NARROWEST_ROW);
        let mut rows = vec![CostRow {
            first: digits.start,
            cells: vec![TableCell {
                cost: 0,
                previous_end: 0,
                start: u32::MAX,
            }],
        }];
        for item in items {
            let row = self.next_row(&rows[rows.len() - 1], item, width);
            rows.push(row);
        }
        let last = &rows[items.len()];
        let mut best = (i32::MAX, last.first);
        for (end, cell) in (last.first..).zip(&last.cells) {
            best = best.min((cell.cost + costs::extra(digits.end - end), end));
        }
        let (cost, mut end) = best;
        let mut ranges = vec![0..0; items.len()];
        for (range, row) in ranges.iter_mut().zip(&rows[1..]).rev() {
            let cell = row.cells[end - row.first];
            (*range, end) = (cell.start as usize..end, cell.previous_end as usize);
        }
        Alignment { cost, ranges }
    }

    fn next_row(&self, row: &CostRow, item: &Item, width: usize) -> CostRow {
        let (tape, first) = (self.tape, row.first);
        let reach = row.cells.len() + width / 2 + 2 * item.code.len();
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        for (position, cell) in
            (first..).zip(row.with_extra_digits(self.digits.end.min(first + reach)))
        {
            let previous = row.cells.get(position - first);
            let follows_missing = previous.is_some_and(|it| it.start == cell.start);
            ends.push(match follows_missing {
                _ if position == tape.digits.len() => cell.plus(ITEM_PAST_THE_END),
                true => cell.plus(NEXT_MISSING_ITEM),
                false => cell.plus(MISSING_ITEM),
            });
            starts.push(cell.plus(tape.cost_of_start(item, position)));
        }
        // The zeros of a placeholder agree with much by chance, so they need a reason to be there.
        let forms = item.forms().take(if tape.has_fixups { 2 } else { 1 });
        for code in forms.map(String::as_bytes) {
            let edited = self.edited(item, code, first, &starts);
            for (offset, end) in ends.iter_mut().enumerate() {
                let parting = tape.cost_of_parting(first + offset);
                let length = first + offset - edited[offset].start as usize;
                if length > 0 {
                    let cost = costs::resized(item, length.cmp(&code.len()), self.habit);
                    *end = edited[offset].plus(cost + parting).min(*end);
                }
                if let Some(start) = offset.checked_sub(code.len()) {
                    let cost = tape.cost_at_full_length(code, first + start);
                    *end = starts[start].plus(cost + parting).min(*end);
                }
            }
        }
        let best = (0..ends.len()).min_by_key(|&it| ends[it].cost).unwrap_or(0);
        let dropped = best.saturating_sub(width / 2);
        CostRow {
            first: first + dropped,
            cells: ends[dropped..ends.len().min(best + width / 2)].to_vec(),
        }
    }

    /// The cost of ending `code` at each position from `first` on, if any of its digits may be
    /// wrong or lost, and others may be added. This is the usual table of the edit distance.
    fn edited(
        &self,
        item: &Item,
        code: &[u8],
        first: usize,
        starts: &[TableCell],
    ) -> Vec<TableCell> {
        let digits = &self.tape.digits.as_bytes()[first..];
        // Takes the digit at `offset` into the item.
        let take = |before: TableCell, offset: usize, cost: i32| match before.start as usize
            == first + offset
        {
            true => before.plus(cost),
            false => before.plus(
                cost + self
                    .tape
                    .cost_of_joining(code, before.start as usize, first + offset),
            ),
        };
        let add_digits = |row: &mut [TableCell]| {
            for offset in 0..row.len() - 1 {
                let longer = take(
                    row[offset],
                    offset,
                    costs::added(item, digits[offset], self.habit),
                );
                row[offset + 1] = longer.min(row[offset + 1]);
            }
        };
        let (mut row, mut ends) = (starts.to_vec(), vec![TableCell::NONE; starts.len()]);
        add_digits(&mut row);
        for (index, &expected) in code.iter().enumerate().take(MOST_DIGITS_COMPARED) {
            for offset in (0..row.len() - 1).rev() {
                let paired = take(
                    row[offset],
                    offset,
                    costs::pair(index, expected, digits[offset]),
                );
                row[offset + 1] = paired.min(row[offset + 1].plus(costs::lost(expected)));
            }
            row[0] = row[0].plus(costs::lost(expected));
            add_digits(&mut row);
            for (offset, (end, cell)) in ends.iter_mut().zip(&row).enumerate() {
                // An instruction may have only its opcode, if separators show that.
                let own = cell.start as usize..first + offset;
                if item.role != ItemRole::Instruction {
                    *end = cell.plus(CUT_CONSTANT).min(*end);
                } else if index == 1 && own.len() == 2 && self.tape.is_set_apart(&own) {
                    *end = (*cell).min(*end);
                }
            }
        }
        let skipped = code.len().saturating_sub(MOST_DIGITS_COMPARED);
        for (end, &cell) in ends.iter_mut().skip(skipped).zip(&row) {
            *end = cell.min(*end);
        }
        ends
    }
}

impl CostRow {
    /// The cost of starting the next item at each position up to `last`, after any extra digits.
    fn with_extra_digits(&self, last: usize) -> Vec<TableCell> {
        let mut starts = Vec::new();
        // The earlier end from which a run of extra digits is cheapest.
        let mut before_extra = self.first;
        for start in self.first..=last {
            let from = |end: usize| TableCell {
                cost: self
                    .cells
                    .get(end - self.first)
                    .map_or(UNREACHED, |it| it.cost),
                previous_end: end as u32,
                start: start as u32,
            };
            let (direct, earlier) = (from(start), from(before_extra));
            starts.push(direct.min(earlier.plus(costs::extra(start - before_extra))));
            if direct.cost <= earlier.cost + (start - before_extra) as i32 {
                before_extra = start;
            }
        }
        starts
    }
}
