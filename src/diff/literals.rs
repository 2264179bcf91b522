//! The values and the lengths in a table of literals. A table need not have these columns.

use super::finding::{Cause, Evidence, Finding, Occurrence};
use super::items::Item;
use super::read::cells::hex_digits;
use super::read::columns::{ColumnPlace, NumberRow, best_column};

pub struct LiteralRow<'a> {
    pub item: &'a Item,
    /// Without the address.
    pub numbers: NumberRow<'a>,
    pub place: Occurrence,
}

impl LiteralRow<'_> {
    fn cell(&self, column: ColumnPlace) -> Option<&str> {
        hex_digits(column.cell(&self.numbers)?)
    }

    fn has_value(&self, column: ColumnPlace) -> bool {
        self.cell(column)
            .is_some_and(|cell| is_value(self.item, cell))
    }

    fn evidence(&self, right: String, column: ColumnPlace) -> Occurrence {
        let given = match self.cell(column) {
            Some(cell) => Evidence::Digits(cell.to_owned()),
            None => Evidence::Text("no number".into()),
        };
        self.place.clone().between(Evidence::Digits(right), given)
    }
}

/// Each row that lacks its value or its length, in a table that has a column for it.
pub fn wrong_literals(mut rows: Vec<LiteralRow>, has_length_heading: bool) -> Vec<Finding> {
    let mut faults = Vec::new();
    if let Some(column) = value_column(&rows) {
        let counts = rows.iter().map(|row| row.numbers.numbers().count());
        let usual_count = counts.max().unwrap_or(0);
        for row in &mut rows {
            // A value such as `EOF` is no number, so another column has moved into its place.
            if row.numbers.numbers().count() < usual_count && !row.has_value(column) {
                row.numbers = NumberRow::default();
            }
            if !row.has_value(column) {
                let explanation = Cause::Constant.says("a literal's row does not have its value");
                faults.push(explanation.at(row.evidence(row.item.code.clone(), column)));
            }
            column.take(&mut row.numbers);
        }
    }
    if let Some(column) = length_column(&rows, has_length_heading) {
        for row in &rows {
            if row
                .cell(column)
                .is_some_and(|cell| !is_number(cell, row.item.size))
            {
                let explanation =
                    Cause::LiteralPool.says("a literal's row does not have its length");
                faults.push(explanation.at(row.evidence(row.item.size.to_string(), column)));
            }
        }
    }
    faults
}

fn is_number(cell: &str, number: u32) -> bool {
    cell.parse() == Ok(number) || u32::from_str_radix(cell, 16) == Ok(number)
}

fn is_value(item: &Item, cell: &str) -> bool {
    let is_in_decimal = u64::from_str_radix(&item.code, 16).is_ok_and(|it| cell.parse() == Ok(it));
    is_in_decimal || cell.trim_start_matches('0') == item.code.trim_start_matches('0')
}

/// A short number may be a value by chance: `=3` has the value 3, and the length 3.
fn value_column(rows: &[LiteralRow]) -> Option<ColumnPlace> {
    let (column, score) = best_column(|column| {
        let mut score = 0;
        for row in rows {
            let (cell, code) = (row.cell(column).unwrap_or_default(), &row.item.code);
            let is_long = cell.len() > 4;
            score += usize::from(is_long && cell.len() == code.len());
            score += 2 * usize::from(cell == code || is_long && is_value(row.item, cell));
        }
        score
    });
    (score > 0).then_some(column)
}

/// With no heading, half of the rows must show their bytes, or their digits by mistake.
fn length_column(rows: &[LiteralRow], has_heading: bool) -> Option<ColumnPlace> {
    let (column, score) = best_column(|column| {
        let (mut numbers, mut fitting, mut may_be_blocks) = (Vec::new(), 0, true);
        for row in rows {
            let (Some(cell), size) = (row.cell(column), row.item.size) else {
                continue;
            };
            let is_length = is_number(cell, size) && (has_heading || !is_value(row.item, cell));
            fitting += usize::from(is_length || is_number(cell, 2 * size));
            let number = u32::from_str_radix(cell, 16).unwrap_or(0);
            may_be_blocks &= number <= if row.item.block_origin == 0 { 1 } else { 3 };
            numbers.push(number);
        }
        // The numbers of rows and of blocks are small too.
        let counts_rows = numbers
            .windows(2)
            .all(|it| it[1].checked_sub(it[0]) == Some(1));
        let is_other = counts_rows && rows.len() > 1 || may_be_blocks || numbers.contains(&0);
        match has_heading {
            true => numbers.len() + 2 * fitting + usize::from(!is_other),
            false if is_other || 2 * fitting < rows.len() => 0,
            false => fitting,
        }
    });
    (score > 0).then_some(column)
}
