//! Writes records in the book's columns.

use super::NAME_WIDTH;
use crate::isa::Segment;
use crate::object::write::{push_bytes, push_hex};
use crate::object::{Record, Referent, RelocationName, Separators, TextRecord};

/// A record's line, growing a column at a time.
struct Columns<'a> {
    out: &'a mut String,
    separators: Separators,
}

impl Columns<'_> {
    fn next(&mut self) -> &mut String {
        if self.separators == Separators::Carets {
            self.out.push('^');
        }
        self.out
    }

    #[inline(always)]
    fn hex(&mut self, number: u32, digits: u32) {
        push_hex(self.next(), number, digits);
    }

    fn name(&mut self, name: &str) {
        self.next().extend(
            name.chars()
                .chain(std::iter::repeat(' '))
                .take(name.chars().count().max(NAME_WIDTH)),
        );
    }
}

pub(super) fn write(record: &Record, separators: Separators, out: &mut String) {
    out.push(record.letter());
    let mut line = Columns { out, separators };
    match record {
        Record::Header {
            name,
            start,
            lengths,
            ..
        } => {
            line.name(name);
            line.hex(*start, 6);
            line.hex(lengths[Segment::Text], 6);
        }
        Record::Define(definitions) => {
            for definition in definitions {
                line.name(&definition.name);
                line.hex(definition.at.offset, 6);
            }
        }
        Record::Refer(names) => {
            for (number, name) in names {
                if let Some(number) = *number {
                    line.hex(number.into(), 2);
                }
                line.name(name);
            }
            out.truncate(out.trim_end_matches(' ').len());
        }
        Record::Modify {
            at,
            field,
            negative,
            name,
            ..
        } => {
            line.hex(at.offset, 6);
            line.hex(field.bits().div_ceil(4), 2);
            if *name != RelocationName::Bare || *negative {
                line.next().push(if *negative { '-' } else { '+' });
            }
            match name {
                RelocationName::Number(number) => push_hex(out, (*number).into(), 2),
                RelocationName::Given(Referent::Symbol(name)) => out.push_str(name),
                RelocationName::Given(Referent::Segment(_)) | RelocationName::Bare => {}
            }
        }
        Record::End(Some(entry)) => line.hex(entry.offset, 6),
        Record::End(None) | Record::Text(_) | Record::Extension(_) => {}
    }
}

pub(super) fn write_text(text: &TextRecord, separators: Separators, out: &mut String) {
    out.push('T');
    let mut line = Columns { out, separators };
    line.hex(text.at.offset, 6);
    line.hex(text.declared as u32, 2);
    if let Some(mask) = text.mask {
        line.hex(mask.into(), 3);
    }
    let mut start = 0;
    for end in text
        .cuts
        .iter()
        .map(|&cut| usize::from(cut))
        .chain([text.bytes.len()])
    {
        if end > start {
            push_bytes(line.next(), &text.bytes[start..end]);
        }
        start = end;
    }
    if let Some(digit) = text.odd_digit {
        push_hex(out, digit.into(), 1);
    }
}
