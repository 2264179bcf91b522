//! Compares what a loader would add to each field, however the records say it.

use std::collections::BTreeMap;

use super::drift::shifted;
use super::header::is_in_decimal;
use super::pair::Pair;
use crate::grade::finding::{Cause, Finding};
use crate::isa::{Field, Location, Named, Segment};
use crate::object::{Binding, Modification, Module, Referent};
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
    /// It lies in code that the program lacks.
    is_inserted: bool,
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
        let &Modification {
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
            is_inserted: false,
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
    pub(super) fn compare_modifications(&mut self) {
        if self.expected.module.is_absolute() != self.actual.is_absolute() {
            return;
        }
        let wanted = effects(&self.expected.module);
        let mut given = BTreeMap::<Location, Vec<Effect>>::new();
        self.inserted.sort_by_key(|code| code.start);
        for effect in effects(self.actual) {
            let before = &self.inserted[..self
                .inserted
                .partition_point(|code| code.start <= effect.at)];
            let is_inserted = before.last().is_some_and(|code| code.contains(&effect.at));
            given.entry(effect.last()).or_default().push(Effect {
                is_inserted,
                ..effect
            });
        }
        let unmatched: Vec<&Effect> = wanted
            .iter()
            .filter(|effect| {
                let mut lasts = self.lasts(effect).into_iter();
                !lasts.any(|last| {
                    take(&mut given, last, |other| self.agrees(effect, other)).is_some()
                })
            })
            .collect();

        // One that is a byte or two out of place is a wrong record, not a missing and an extra one.
        let mut pairs: Vec<(&Effect, Option<Effect>)> = Vec::new();
        for effect in unmatched {
            let [last, ..] = self.lasts(effect);
            let near = |slip| take(&mut given, shifted(last, slip), |_| true);
            let nearby = [0, -1, 1, -2, 2].into_iter().find_map(near);
            if !self.is_in_faulty_item(effect) {
                pairs.push((effect, nearby));
            }
        }
        let mut extra: Vec<Effect> = given
            .into_values()
            .flatten()
            .filter(|effect| !self.is_in_faulty_item(effect))
            .collect();
        // So are as many in wrong places as are missing from right ones.
        let mut missing: Vec<_> = pairs
            .iter_mut()
            .filter(|(_, other)| other.is_none())
            .collect();
        if missing.len() == extra.len()
            && missing
                .iter()
                .zip(&extra)
                .all(|(pair, other)| pair.0.terms == other.terms)
        {
            for (pair, other) in missing.iter_mut().zip(extra.drain(..)) {
                pair.1 = Some(other);
            }
        }

        for (effect, other) in pairs {
            self.report_unmatched(effect, other, 1.0 / wanted.len() as f64);
        }
        for effect in extra {
            let finding = Cause::ExtraModification
                .says("this field is relocated, and should not be")
                .between("nothing", effect.text(self.actual))
                .because(
                    "a number, a difference of addresses and a relative displacement do not move",
                );
            self.report(finding, effect.at, effect.span);
        }
    }

    /// Where a field may end: by the actual location counter, as it is loaded, or as expected.
    fn lasts(&self, effect: &Effect) -> [Location; 3] {
        let index = self.expected.index_at(effect.at);
        let start = self.expected.items[index].at;
        let loaded = self.text.found[index]
            .as_ref()
            .filter(|_| !self.findings.is_empty())
            .map_or(start, |found| found.loaded);
        let offset = effect.last().offset.wrapping_sub(start.offset) as usize;
        [
            self.drift.apply(start).plus(offset),
            loaded.plus(offset),
            effect.last(),
        ]
    }

    fn is_in_faulty_item(&self, effect: &Effect) -> bool {
        effect.is_inserted
            || self
                .faulty_items
                .contains(&self.expected.index_at(effect.at))
    }

    fn report_unmatched(&mut self, wanted: &Effect, given: Option<Effect>, share: f64) {
        let rule = "the field holds an address that depends on where a section is loaded";
        let finding = match &given {
            None => Finding {
                share,
                ..Cause::MissingModification
                    .says("nothing relocates this field")
                    .because(rule)
            },
            Some(given) => {
                let rule = if is_in_decimal(given.at.offset, wanted.at.offset) {
                    "the address is written in hex, and this is decimal"
                } else if given.terms == wanted.terms {
                    "an M record gives the address of the field's first byte, and its length"
                } else {
                    "each external name is added or subtracted as in the operand, and a local address takes its section's"
                };
                Cause::WrongModification
                    .says("this field is modified wrongly")
                    .because(rule)
                    .keyed(given.terms == wanted.terms)
            }
        };
        let span = given.as_ref().map_or(self.actual.span, |given| given.span);
        let given = given.map_or("nothing".into(), |given| given.text(self.actual));
        self.report(
            finding.between(wanted.text(&self.expected.module), given),
            wanted.at,
            span,
        );
    }

    fn agrees(&self, wanted: &Effect, given: &Effect) -> bool {
        let moved =
            |segment: &Segment| wanted.addend + self.drift.at(segment.at(wanted.addend as u32));
        let follows_shift = wanted.terms.keys().any(|referent| match referent {
            Referent::Segment(segment) => moved(segment) == given.addend,
            Referent::Symbol(_) => false,
        });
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
