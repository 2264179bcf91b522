//! Marks a set of fix-up records or of Modification records, in any order.

use std::ops::Range;

use super::Flaw;
use crate::practice::typed::{RecordParts, RecordShape};

pub const NO_RECORD: &str = "none";

pub struct RecordsKey {
    pub shape: &'static RecordShape,
    /// For each record, every right way to write it. The first is the assembler's.
    pub records: Vec<Vec<RecordParts>>,
    pub pairs: CancellingPairs,
}

/// Two records that add and subtract one of these names are not needed, but they are right.
#[derive(Default)]
pub struct CancellingPairs {
    pub names: Vec<String>,
    /// The addresses of the instruction or the constant. Its field ends where it ends.
    pub bytes: Range<u32>,
}

impl CancellingPairs {
    fn remove_from(&self, records: &mut Vec<RecordParts>) {
        for minus in records.clone() {
            let Some(name) = minus.rest.strip_prefix('-') else {
                continue;
            };
            let is_on_field = self.bytes.contains(&minus.address)
                && minus.address + minus.length.div_ceil(2) == self.bytes.end;
            let plus = RecordParts {
                rest: format!("+{name}"),
                ..minus
            };
            if is_on_field
                && self.names.iter().any(|it| it == name)
                && let Some(first) = records.iter().position(|it| *it == plus)
                && let Some(second) = records.iter().position(|it| *it == minus)
            {
                records.remove(first.max(second));
                records.remove(first.min(second));
            }
        }
    }
}

impl RecordsKey {
    pub fn new(shape: &'static RecordShape) -> RecordsKey {
        RecordsKey {
            shape,
            records: Vec::new(),
            pairs: CancellingPairs::default(),
        }
    }

    pub(super) fn text(&self) -> String {
        if self.records.is_empty() {
            return NO_RECORD.into();
        }
        Vec::from_iter(self.records.iter().map(|it| self.shape.spell(&it[0]))).join(", ")
    }

    pub(super) fn flaws(&self, typed: &str) -> Vec<Flaw> {
        let Some(mut given) = self.shape.read(typed) else {
            return vec![Flaw::NotRecords(self.shape.example)];
        };
        self.pairs.remove_from(&mut given);
        let mut wanted = Vec::from_iter(&self.records);
        let mut flaws = Vec::new();
        // The right records are paired first, then those with one wrong column, and so on.
        for allowed in 0..=3 {
            for record in std::mem::take(&mut given) {
                let is_near = |right: &&Vec<_>| self.wrong_columns(&record, right).len() <= allowed;
                match wanted.iter().position(is_near) {
                    Some(index) => flaws.extend(self.flaws_of(&record, wanted.remove(index))),
                    None => given.push(record),
                }
            }
        }
        for record in &given {
            flaws.push(Flaw::ExtraRecord(self.shape.spell(record)));
        }
        if !wanted.is_empty() {
            flaws.push(Flaw::MissingRecords(wanted.len()));
        }
        flaws
    }

    fn flaws_of(&self, given: &RecordParts, spellings: &[RecordParts]) -> Vec<Flaw> {
        let lacks_sign = spellings.iter().any(|right| {
            let name = right.rest.strip_prefix(['+', '-']);
            name.is_some_and(|name| name.eq_ignore_ascii_case(&given.rest))
        });
        let mut flaws = Vec::new();
        for column in self.wrong_columns(given, spellings) {
            let record = self.shape.spell(given);
            if lacks_sign && column == self.shape.name_of_rest {
                flaws.push(Flaw::MissingSign(record));
            } else {
                flaws.push(Flaw::WrongColumn { record, column });
            }
        }
        flaws
    }

    /// The columns that differ from the nearest of a record's spellings.
    fn wrong_columns(&self, given: &RecordParts, spellings: &[RecordParts]) -> Vec<&'static str> {
        let differences = |right: &RecordParts| {
            let mut columns = Vec::new();
            if given.address != right.address {
                columns.push("address");
            }
            if given.length != right.length {
                columns.push("length");
            }
            if !given.rest.eq_ignore_ascii_case(&right.rest) {
                columns.push(self.shape.name_of_rest);
            }
            columns
        };
        let nearest = spellings.iter().map(differences).min_by_key(Vec::len);
        nearest.unwrap_or_default()
    }
}
