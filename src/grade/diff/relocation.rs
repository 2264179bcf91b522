//! Compares what a loader would add to each field, however the records say it.

use std::collections::{BTreeMap, BTreeSet};

use super::section::Pair;
use crate::grade::finding::{Cause, Finding};
use crate::isa::{Field, Location, Named, Segment};
use crate::object::{Binding, Module, Referent};
use crate::source::Span;

/// The net effect of all the modifications of one field.
#[derive(Clone)]
struct Effect {
    at: Location,
    field: Field,
    /// How many times each referent is added.
    terms: BTreeMap<Referent, i64>,
    addend: i64,
    span: Span,
}

impl Effect {
    fn last(&self) -> Location {
        self.at.plus(self.field.size() - 1)
    }

    fn text(&self, module: &Module) -> String {
        let term = |(referent, &times): (&Referent, &i64)| {
            let name = match referent {
                Referent::Symbol(name) => name.to_string(),
                Referent::Segment(segment) if module.target.is_mips() => {
                    format!("@{}", segment.name())
                }
                Referent::Segment(_) => "its own section".into(),
            };
            format!(" {} {name}", if times < 0 { '-' } else { '+' })
                .repeat(times.unsigned_abs().min(4) as usize)
        };
        let addend = if self.addend == 0 {
            String::new()
        } else {
            format!(" + {:#X}", self.addend as u32)
        };
        format!(
            "M {} {}{}{addend}",
            module.target.address(self.at.offset),
            self.field.name(),
            self.terms.iter().map(term).collect::<String>()
        )
    }
}

fn effects(module: &Module) -> Vec<Effect> {
    let is_settled =
        |binding| module.target.is_mips() && matches!(binding, Binding::Strong | Binding::Implicit);
    let own: BTreeMap<&str, Location> = module
        .definitions
        .iter()
        .filter(|d| is_settled(d.binding))
        .map(|d| (&*d.name, d.at))
        .collect();
    let mut effects = BTreeMap::new();
    for modification in &module.modifications {
        let &crate::object::Modification {
            at,
            field,
            span,
            negative,
            ..
        } = modification;
        let effect = effects.entry((at, field)).or_insert_with(|| Effect {
            at,
            field,
            terms: BTreeMap::new(),
            addend: 0,
            span,
        });
        // A label of the module itself may be named, or given as its segment and offset.
        let (referent, offset) = match &modification.referent {
            Referent::Symbol(name) if own.contains_key(&**name) => {
                (Referent::Segment(own[&**name].segment), own[&**name].offset)
            }
            referent => (referent.clone(), 0),
        };
        effect.addend += modification.amount(offset);
        *effect.terms.entry(referent).or_default() += if negative { -1 } else { 1 };
    }
    let mut effects: Vec<Effect> = effects.into_values().collect();
    for effect in &mut effects {
        // An absolute program does not move, so adding its own move changes nothing.
        effect.terms.retain(|referent, times| {
            *times != 0 && !(module.is_absolute() && matches!(referent, Referent::Segment(_)))
        });
        effect.addend = (effect.addend as i32).into();
    }
    effects.retain(|effect| !effect.terms.is_empty() || effect.addend != 0);
    effects
}

/// A standard SIC address may be relocated alone, as its whole word, or by a bit.
fn is_same_field(wanted: Field, given: Field) -> bool {
    let is_word = |field| matches!(field, Field::MaskedWord | Field::HalfBytes(6));
    wanted == given
        || is_word(given) && (is_word(wanted) || wanted == Field::HalfBytes(4))
        || (wanted, given) == (Field::MaskedWord, Field::HalfBytes(4))
}

impl Pair<'_> {
    /// Items in `explained` already have a finding, which may account for their modifications.
    pub(super) fn compare_modifications(&mut self, explained: &BTreeSet<Location>) {
        let expected = &self.expected.module;
        if expected.is_absolute() != self.actual.is_absolute() {
            return;
        }
        let wanted = effects(expected);
        let mut given = BTreeMap::<Location, Vec<Effect>>::new();
        for effect in effects(self.actual) {
            given.entry(effect.last()).or_default().push(effect);
        }
        let mut unmatched = Vec::new();
        for effect in &wanted {
            // The shift of the field's start, since one that begins at its end belongs to the next item.
            let lasts = [
                self.shifts.apply(effect.at).plus(effect.field.size() - 1),
                effect.last(),
            ];
            let matched = lasts
                .into_iter()
                .any(|last| take(&mut given, last, |other| self.agrees(effect, other)).is_some());
            unmatched.extend((!matched).then_some((effect, lasts[0])));
        }
        for (effect, last) in unmatched {
            // One that is a byte or two out of place is a wrong record, not a missing and an extra one.
            let nearby = [0, -1, 1, -2, 2]
                .into_iter()
                .find_map(|slip| take(&mut given, super::align::shifted(last, slip), |_| true));
            if self
                .item_at(effect.at)
                .is_some_and(|item| explained.contains(&item.at))
            {
                continue;
            }
            let (finding, span) = match &nearby {
                Some(other) => (
                    Cause::WrongModification
                        .says("this field is modified wrongly")
                        .keyed(other.terms == effect.terms),
                    other.span,
                ),
                None => (
                    Finding {
                        share: 1.0 / wanted.len() as f64,
                        ..Cause::MissingModification.says("nothing relocates this field")
                    },
                    self.actual.span,
                ),
            };
            let finding = finding.between(
                effect.text(expected),
                nearby.map_or("nothing".into(), |other| other.text(self.actual)),
            );
            self.report_on_line(
                finding.because(
                    "the field holds an address that depends on where a section is loaded",
                ),
                effect.at,
                span,
            );
        }
        for effect in given.into_values().flatten() {
            if self
                .item_at(effect.at)
                .is_none_or(|item| !explained.contains(&item.at))
            {
                let finding = Cause::ExtraModification
                    .says("this field is relocated, and should not be")
                    .between("nothing", effect.text(self.actual));
                self.report_on_line(finding.because("a number, a difference of addresses and a relative displacement do not move"), effect.at, effect.span);
            }
        }
    }

    fn agrees(&self, wanted: &Effect, given: &Effect) -> bool {
        let moved =
            |segment: &Segment| wanted.addend + self.shifts.at(segment.at(wanted.addend as u32));
        let follows_shift = wanted.terms.keys().any(|referent| matches!(referent, Referent::Segment(segment) if moved(segment) == given.addend));
        is_same_field(wanted.field, given.field)
            && wanted.terms == given.terms
            && (wanted.addend == given.addend || follows_shift)
    }
}

fn take(
    effects: &mut BTreeMap<Location, Vec<Effect>>,
    last: Location,
    is_wanted: impl Fn(&Effect) -> bool,
) -> Option<Effect> {
    let candidates = effects.get_mut(&last)?;
    Some(candidates.swap_remove(candidates.iter().position(is_wanted)?))
}
