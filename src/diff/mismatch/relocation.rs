//! Mismatches in what a loader adds to each field.

use std::collections::BTreeMap;

use super::frame::same_name;
use super::{Fact, Inferred, Mismatch, WRONG};
use crate::diff::counter::decimal_digits;
use crate::diff::finding::Evidence;
use crate::diff::items::Point;
use crate::diff::judgement::Aspect;
use crate::isa::{Field, Location, Segment};
use crate::object::{Modification, Module, Record, Referent, RelocationName, Spelling};

/// What to do with M records that add the address of a program that does not start at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnModifications {
    /// Such a program is never moved, so they have no effect.
    IgnoredIfAbsolute,
    Required,
}

/// All that a module's M records do to one field.
#[derive(Clone, Debug, PartialEq)]
pub struct RelocatedField {
    pub at: Location,
    pub field: Field,
    /// What is added, and whether it is subtracted instead. They are sorted.
    pub terms: Vec<(Referent, bool)>,
    pub addend: i32,
    pub line: usize,
}

impl RelocatedField {
    /// A SIC address may be relocated as four half-bytes, as a whole word, or by a bit. All three
    /// end on the same byte.
    fn last_byte(&self) -> Location {
        self.at.plus(self.field.size() - 1)
    }

    pub fn has_width_of(&self, expected: &RelocatedField) -> bool {
        let is_word = |field| matches!(field, Field::HalfBytes(6) | Field::MaskedWord);
        match expected.field {
            field if field == self.field => true,
            Field::HalfBytes(4) => is_word(self.field),
            // The book's bit mask does not say whether a word is an instruction or an address.
            Field::MaskedWord => is_word(self.field) || self.field == Field::HalfBytes(4),
            field => is_word(field) && is_word(self.field),
        }
    }

    fn evidence(&self, module: &Module) -> Evidence {
        let spell = |(referent, negative): &(Referent, bool)| {
            let record = Record::Modify {
                at: self.at,
                field: self.field,
                negative: *negative,
                name: RelocationName::Given(referent.clone()),
                addend: self.addend,
            };
            Spelling::plain(module.target)
                .spell(&record)
                .trim_end_matches('+')
                .to_owned()
        };
        Evidence::Text(
            self.terms
                .iter()
                .take(4)
                .map(spell)
                .collect::<Vec<_>>()
                .join(" "),
        )
    }
}

/// The fields that a loader would change. `expected` is the module itself or its reference.
pub fn relocated_fields(
    module: &Module,
    expected: &Module,
    own: OwnModifications,
) -> Vec<RelocatedField> {
    let mut fields = BTreeMap::<(Location, Field), RelocatedField>::new();
    for &Modification {
        at,
        field,
        negative,
        ref referent,
        addend,
        span,
    } in &module.modifications
    {
        let referent = match referent {
            // The student's header may be unreadable, or have the name in another form.
            Referent::Symbol(name)
                if expected.is_called(&expected.name) && same_name(&expected.name, name) =>
            {
                Referent::Segment(Segment::Text)
            }
            Referent::Symbol(name) => Referent::Symbol(name.trim_end_matches('_').into()),
            segment => segment.clone(),
        };
        if own == OwnModifications::IgnoredIfAbsolute
            && expected.is_absolute()
            && matches!(referent, Referent::Segment(_))
        {
            continue;
        }
        let line = module.place(span).line_number();
        let entry = fields.entry((at, field)).or_insert(RelocatedField {
            at,
            field,
            terms: Vec::new(),
            addend: 0,
            line,
        });
        entry.addend = entry.addend.wrapping_add(if negative {
            addend.wrapping_neg()
        } else {
            addend
        });
        // Adding a name and subtracting it again does nothing.
        match entry.terms.binary_search(&(referent.clone(), !negative)) {
            Ok(opposite) => drop(entry.terms.remove(opposite)),
            Err(_) => {
                let term = (referent, negative);
                entry
                    .terms
                    .insert(entry.terms.partition_point(|other| *other <= term), term);
            }
        }
    }
    fields
        .into_values()
        .filter(|field| !field.terms.is_empty() || field.addend != 0)
        .collect()
}

pub fn in_relocation(inferred: &Inferred, actual: &Module, own: OwnModifications) -> Vec<Mismatch> {
    let (section, expected) = (inferred.section, &inferred.section.module);
    let mut given = BTreeMap::<Location, Vec<RelocatedField>>::new();
    for field in relocated_fields(actual, expected, own) {
        given.entry(field.last_byte()).or_default().push(field);
    }
    let mut take = |wanted: &RelocatedField| {
        let fields = given.get_mut(&wanted.last_byte())?;
        let is_same = |field: &RelocatedField| {
            field.has_width_of(wanted)
                && (&field.terms, field.addend) == (&wanted.terms, wanted.addend)
        };
        Some(fields.remove(fields.iter().position(is_same)?))
    };
    // Each expected field that has no match, as the student should have it, and its item.
    let mut missing: Vec<(RelocatedField, usize)> = Vec::new();
    for wanted in relocated_fields(expected, expected, own) {
        let mut moved = RelocatedField {
            at: inferred.moved(wanted.at),
            ..wanted.clone()
        };
        if let [(Referent::Segment(segment), false)] = wanted.terms[..]
            && wanted.field.has_addend()
        {
            moved.addend = inferred.moved(segment.at(wanted.addend as u32)).offset as i32;
        }
        if take(&moved).is_none() && take(&wanted).is_none() {
            missing.push((moved, section.point_at(wanted.at).item));
        }
    }
    let mut extra: Vec<RelocatedField> = given.into_values().flatten().collect();

    let mut mismatches = Vec::new();
    let is_one_for_one = missing.len() == extra.len();
    let is_small = missing.len() * extra.len() <= 1_000_000;
    extra.reverse();
    for (wanted, item) in missing {
        let stands_for = |field: &RelocatedField| {
            let (at, right) = (i64::from(field.at.offset), i64::from(wanted.at.offset));
            (at - right).abs() <= 1
                || Some(at) == decimal_digits(right)
                || is_one_for_one && field.terms == wanted.terms
        };
        let partner = if is_small {
            extra.iter().rposition(stands_for)
        } else {
            None
        };
        let mut mismatch = inferred.at_item(
            Fact::MissingModification,
            item,
            Aspect::Relocation.charge(wanted.terms.len().min(1) as f64),
        );
        mismatch.occurrence.expected = Some(wanted.evidence(expected));
        if let Some(actual) = partner.map(|index| extra.remove(index)) {
            mismatch.occurrence.actual = Some(actual.evidence(expected));
            mismatch = Mismatch {
                charge: Aspect::Relocation.charge(WRONG),
                ..mismatch.on_line(actual.line)
            };
            mismatch.fact = Fact::WrongModification {
                expected: wanted,
                actual,
            };
        }
        mismatches.push(mismatch);
    }
    let mut by_address: Vec<(Location, usize)> = section
        .loaded()
        .map(|index| {
            (
                section.items[index]
                    .at
                    .segment
                    .at(inferred.counter.address(Point::at(index)) as u32),
                index,
            )
        })
        .collect();
    by_address.sort();
    for field in extra.into_iter().rev() {
        let before = by_address[..by_address.partition_point(|&(at, _)| at <= field.at)].last();
        let holder =
            before.filter(|&&(at, index)| field.at < at.plus(section.items[index].size as usize));
        let mut mismatch = match holder {
            Some(&(_, index)) => inferred.at_item(
                Fact::ExtraModification,
                index,
                Aspect::Relocation.charge(WRONG),
            ),
            None => Mismatch::new(
                Fact::ExtraModification,
                Aspect::Relocation,
                WRONG,
                Default::default(),
            ),
        };
        mismatch.occurrence.address.get_or_insert(field.at.offset);
        mismatch.occurrence.actual = Some(field.evidence(expected));
        mismatches.push(mismatch.on_line(field.line));
    }
    mismatches
}
