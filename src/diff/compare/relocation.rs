//! What a loader adds to each field.

use std::collections::BTreeMap;

use super::SectionPair;
use super::frame::unpadded;
use crate::diff::counter::decimal_digits;
use crate::diff::finding::{Cause, Evidence, Explanation, Occurrence};
use crate::diff::items::Point;
use crate::diff::judgement::{Aspect, HALF};
use crate::diff::read::records::WrittenSection;
use crate::isa::{Field, Location, Segment};
use crate::object::{Module, Record, Referent, RelocationName, Spelling};

/// With more pairs of a missing and an extra field, none is taken for a wrong form of the other.
const MOST_PAIRS: usize = 1_000_000;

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
    at: Location,
    field: Field,
    /// What is added, and whether it is subtracted instead. They are sorted.
    terms: Vec<(Referent, bool)>,
    addend: i32,
    line: usize,
}

impl RelocatedField {
    /// A SIC address may be relocated as four half-bytes, as a whole word, or by a bit. All three
    /// end on the same byte.
    fn last_byte(&self) -> Location {
        self.at.plus(self.field.size() - 1)
    }

    fn has_width_of(&self, expected: &RelocatedField) -> bool {
        let is_word = |field| matches!(field, Field::HalfBytes(6) | Field::MaskedWord);
        match expected.field {
            field if field == self.field => true,
            Field::HalfBytes(4) => is_word(self.field),
            // The book's bit mask does not say whether a word is an instruction or an address.
            Field::MaskedWord => is_word(self.field) || self.field == Field::HalfBytes(4),
            field => is_word(field) && is_word(self.field),
        }
    }

    /// Whether it names a symbol that a loader cannot know.
    fn has_inner_name(&self, expected: &Module) -> bool {
        let imported = expected.references.iter().map(|it| &it.name);
        let known = imported.chain(expected.definitions.iter().map(|it| &it.name));
        let is_known = |name: &str| known.clone().any(|it| it.eq_ignore_ascii_case(name));
        self.terms
            .iter()
            .any(|(referent, _)| matches!(referent, Referent::Symbol(name) if !is_known(name)))
    }

    fn evidence(&self, module: &Module, uses_bits: bool) -> Option<Evidence> {
        if uses_bits {
            return Some(Evidence::Text("a relocation bit of 1".into()));
        }
        let mut records = Vec::new();
        for (referent, negative) in self.terms.iter().take(4) {
            // Beside other names, the section's own name is clearer than none.
            let is_own = *referent == Referent::Segment(Segment::Text) && self.terms.len() > 1;
            let referent = match is_own && module.is_called(&module.name) {
                true => Referent::Symbol(module.name.clone()),
                false => referent.clone(),
            };
            let record = Spelling::plain(module.target).spell(&Record::Modify {
                at: self.at,
                field: self.field,
                negative: *negative,
                name: RelocationName::Given(referent),
                addend: self.addend,
            });
            records.push(record.trim_end_matches('+').to_owned());
        }
        Some(Evidence::Text(records.join(" ")))
    }
}

/// The fields that a loader would change. `expected` is the module itself or its reference.
pub fn relocated_fields(
    module: &Module,
    expected: &Module,
    own: OwnModifications,
) -> Vec<RelocatedField> {
    let ignores_own = own == OwnModifications::IgnoredIfAbsolute && expected.is_absolute();
    let mut fields = BTreeMap::<(Location, Field), RelocatedField>::new();
    for record in &module.modifications {
        let referent = match &record.referent {
            // The student's header may be unreadable, or have the name in another form.
            Referent::Symbol(name)
                if expected.is_called(&expected.name)
                    && *expected.name == *unpadded(name, expected) =>
            {
                Referent::Segment(Segment::Text)
            }
            Referent::Symbol(name) => Referent::Symbol(unpadded(name, expected).into()),
            segment => segment.clone(),
        };
        if ignores_own && matches!(referent, Referent::Segment(_)) {
            continue;
        }
        let (at, field, negative) = (record.at, record.field, record.negative);
        let entry = fields.entry((at, field)).or_insert(RelocatedField {
            at,
            field,
            terms: Vec::new(),
            addend: 0,
            line: module.place(record.span).line_number(),
        });
        let sign = if negative { -1 } else { 1 };
        entry.addend = entry.addend.wrapping_add(record.addend.wrapping_mul(sign));
        // Adding a name and subtracting it again does nothing.
        if let Ok(opposite) = entry.terms.binary_search(&(referent.clone(), !negative)) {
            entry.terms.remove(opposite);
        } else {
            let term = (referent, negative);
            let position = entry.terms.partition_point(|other| *other <= term);
            entry.terms.insert(position, term);
        }
    }
    fields.retain(|_, field| !field.terms.is_empty() || field.addend != 0);
    Vec::from_iter(fields.into_values())
}

impl SectionPair<'_> {
    pub fn compare_relocation(&mut self, written: &WrittenSection, own: OwnModifications) {
        let (section, expected, actual) = (self.section, &self.section.module, written.module);
        let first = actual
            .modifications
            .first()
            .or(expected.modifications.first());
        let uses_bits = first.is_some_and(|it| it.field == Field::MaskedWord);
        let mark = if uses_bits {
            "relocation bit"
        } else {
            "M record"
        };
        let (missing, mut extra) = self.unmatched_fields(actual, own);
        extra.retain(|field| written.false_masks.binary_search(&field.line).is_err());
        let unread = written.unread.iter().filter(|it| it.0 == 'M').count();
        let may_be_unread = unread > 0 && unread + extra.len() >= missing.len();
        let is_one_for_one = missing.len() == extra.len();
        let tried = if missing.len() * extra.len() <= MOST_PAIRS && !uses_bits {
            extra.len()
        } else {
            0
        };
        for (wanted, item) in missing {
            let stands_for = |field: &RelocatedField| {
                let (at, right) = (i64::from(field.at.offset), i64::from(wanted.at.offset));
                // A record for the same field of another such instruction belongs to that one.
                let [own, other] = [wanted.at, field.at].map(|it| section.point_at(it));
                let [own_size, size] = [own, other].map(|it| section.items[it.item].size);
                let is_of_other =
                    own_size == 4 && size == 4 && own.offset == 1 && other.offset == 1;
                (at - right).abs() <= 1
                    || Some(at) == decimal_digits(right)
                    || is_one_for_one && field.terms == wanted.terms && !is_of_other
            };
            let partner = extra.iter().take(tried).position(stands_for);
            let is_lost = self.answer.has_lost_its_place(section, item);
            let mut root = self
                .findings
                .of_code
                .get(&item)
                .copied()
                .filter(|_| is_lost);
            // Lost digits can misplace an M record, but they do not make all of them vanish.
            let is_unpadded =
                |&it: &usize| self.judgement.findings[it].explanation.cause == Cause::DroppedDigit;
            if actual.modifications.is_empty() && root.as_ref().is_some_and(is_unpadded) {
                root = None;
            }
            let mut place = self.place(item);
            place.expected = wanted.evidence(expected, uses_bits);
            let (amount, explanation) = if let Some(index) = partner {
                let given = extra.remove(index);
                (place.actual, place.line) =
                    (given.evidence(expected, uses_bits), Some(given.line));
                // Earlier code of a wrong length has moved the field, and the record follows it.
                if self.loaded_place(wanted.at, item) == Some(given.at) && given.at != wanted.at {
                    root = root.or(self.findings.resized);
                }
                match given.has_inner_name(expected) {
                    true => (HALF, about_inner_name()),
                    false => (HALF, explain_difference(&wanted, &given)),
                }
            } else {
                root = root.or(self.findings.cut_short);
                let explanation = match may_be_unread {
                    true => Cause::MalformedRecord.says("a field has no M record that can be read"),
                    false => Cause::MissingModification
                        .says(format!("a field that holds an address has no {mark}"))
                        .because("the address changes when the program is moved or linked"),
                };
                (1.0, explanation)
            };
            self.add(root, Aspect::Relocation.charge(amount), explanation, place);
        }
        let mut by_address = BTreeMap::new();
        for index in section.loaded().filter(|_| !extra.is_empty()) {
            // An M record may follow a Text record that is loaded at a wrong address.
            if let Some(found) = &self.answer.found[index] {
                by_address.entry(found.loaded).or_insert(index);
            }
            let address = self.counter.address(Point::at(index)) as u32;
            by_address.insert(section.items[index].at.segment.at(address), index);
        }
        for field in extra {
            let before = by_address.range(..=field.at).next_back();
            let (start, index) = before.map_or((field.at, 0), |(&at, &index)| (at, index));
            let (item, known) = (&section.items[index], &self.findings);
            let is_in_item = field.at < start.plus(item.size as usize);
            let root = match is_in_item {
                true if self.answer.has_lost_its_place(section, index) => {
                    known.of_code.get(&index).copied()
                }
                // An EQU that is taken for a label is relocated like one.
                true => item
                    .operand
                    .equate
                    .and_then(|it| known.of_size.get(&it).copied()),
                false => known.resized,
            };
            let mut place = match is_in_item {
                true => section.occurrence(index, Some(field.line)),
                false => Occurrence::on_line(Some(field.line)),
            };
            place.actual = field.evidence(expected, uses_bits);
            let explanation = match field.has_inner_name(expected) {
                true => about_inner_name(),
                false => Cause::ExtraModification
                    .says(format!("a field needs no {mark}, but has one"))
                    .because("in the right code, no field that must be relocated starts there"),
            };
            self.add(root, Aspect::Relocation.charge(HALF), explanation, place);
        }
    }

    /// Where the student's records load a place inside an item. `at` is by the student's counter.
    fn loaded_place(&self, at: Location, item: usize) -> Option<Location> {
        let offset = i64::from(at.offset) - self.counter.address(Point::at(item));
        let found = self.answer.found[item].as_ref()?;
        Some(found.loaded.plus(usize::try_from(offset).ok()?))
    }

    /// The expected fields that the student lacks, each with its item, and the student's others.
    fn unmatched_fields(
        &self,
        actual: &Module,
        own: OwnModifications,
    ) -> (Vec<(RelocatedField, usize)>, Vec<RelocatedField>) {
        let expected = &self.section.module;
        let mut given = BTreeMap::<Location, Vec<RelocatedField>>::new();
        for field in relocated_fields(actual, expected, own) {
            given.entry(field.last_byte()).or_default().push(field);
        }
        let mut take = |wanted: &RelocatedField| {
            let fields = given.get_mut(&wanted.last_byte())?;
            let is_same = |it: &RelocatedField| {
                it.has_width_of(wanted) && (&it.terms, it.addend) == (&wanted.terms, wanted.addend)
            };
            Some(fields.remove(fields.iter().position(is_same)?))
        };
        let mut missing = Vec::new();
        for wanted in relocated_fields(expected, expected, own) {
            let mut moved = wanted.clone();
            moved.at = self.moved(wanted.at);
            if let [(Referent::Segment(segment), false)] = wanted.terms[..]
                && wanted.field.has_addend()
            {
                moved.addend = self.moved(segment.at(wanted.addend as u32)).offset as i32;
            }
            if take(&moved).is_none() && take(&wanted).is_none() {
                missing.push((moved, self.section.point_at(wanted.at).item));
            }
        }
        (missing, Vec::from_iter(given.into_values().flatten()))
    }
}

fn about_inner_name() -> Explanation {
    Cause::WrongModification
        .says("an M record has a name that is no external symbol")
        .because("for a label of the section itself, it has the section's name, or no name")
}

fn explain_difference(expected: &RelocatedField, actual: &RelocatedField) -> Explanation {
    let mut once = actual.terms.clone();
    once.dedup();
    if actual.at == expected.at && once == expected.terms && once != actual.terms {
        return Cause::ExtraModification.says("a field has the same M record more than once");
    }
    let is_right = |term| expected.terms.contains(term);
    let is_in_place = actual.at == expected.at && actual.has_width_of(expected);
    if is_in_place && actual.terms.len() < expected.terms.len() && actual.terms.iter().all(is_right)
    {
        return Cause::MissingModification
            .says("a field has only some of its M records")
            .because("each address that is added or subtracted needs its own record");
    }
    let (part, rule) = if actual.at != expected.at {
        (
            "address",
            "it is the address, in hex, of the field's first byte",
        )
    } else if !actual.has_width_of(expected) {
        ("length", "the length counts the half-bytes of the field")
    } else if actual.terms != expected.terms {
        (
            "name or sign",
            "each address that is added or subtracted needs its own record",
        )
    } else {
        ("addend", "the addend is the offset of the target")
    };
    let message = format!("an M record has another {part}");
    Cause::WrongModification.says(message).because(rule)
}
