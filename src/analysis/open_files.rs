//! Names that several files share.
//!
//! Files share a name if one includes the other, or if one leaves it for the linker to find in the
//! other. Two files that each define their own `loop` have nothing to do with each other.

use std::collections::BTreeSet;

use super::{Analysis, Position, TextRange};
use crate::object::{Binding, Spelling};

pub struct OpenFiles<'a>(pub Vec<&'a Analysis>);

impl Analysis {
    /// How the source offers a name to other files, if it does.
    pub(super) fn offer(&self, name: &str) -> Option<Binding> {
        let name = Spelling::plain(self.target).external_name(&name.into());
        for module in &self.modules {
            if let Some(found) = module.definitions.iter().find(|it| it.name == name) {
                return Some(found.binding);
            }
            if module.is_called(&name) {
                return Some(Binding::Implicit);
            }
        }
        None
    }

    /// Where the source names something that it leaves for the linker to find.
    pub(super) fn external_mentions(&self, name: &str) -> Vec<TextRange> {
        let mut keys = Vec::new();
        for declared in self.declared() {
            if declared.is_external && **declared.name == *name {
                keys.push(declared.key);
            }
        }
        let mut ranges = Vec::new();
        for mention in self.mentions() {
            if keys.contains(&mention.key) {
                ranges.push(mention.range.clone());
            }
        }
        // The name may stand only in the replacement of an `.eqv`.
        if ranges.is_empty() && !keys.is_empty() {
            return self.written_mentions(name);
        }
        ranges
    }
}

impl OpenFiles<'_> {
    /// The analyses that hold the file of a position.
    pub(super) fn holding(&self, position: &Position) -> Vec<&Analysis> {
        let mut found = self.0.clone();
        found.retain(|analysis| analysis.source_named(&position.file).is_some());
        found
    }

    /// The analyses that could be linked with the file of a position.
    pub(super) fn related(&self, position: &Position) -> Vec<&Analysis> {
        let Some(machine) = self.holding(position).first().map(|it| it.target.machine) else {
            return Vec::new();
        };
        let mut found = self.0.clone();
        found.retain(|analysis| analysis.target.is_related_to(machine));
        found
    }

    /// The definitions that the linker could choose: the exported ones, or else the plain labels.
    pub(super) fn offers(&self, position: &Position, name: &str) -> BTreeSet<TextRange> {
        let (mut exported, mut plain) = (BTreeSet::new(), BTreeSet::new());
        for analysis in self.related(position) {
            match analysis.offer(name) {
                Some(Binding::Implicit) => plain.extend(analysis.definition_named(name)),
                Some(_) => exported.extend(analysis.definition_named(name)),
                None => {}
            }
        }
        if exported.is_empty() { plain } else { exported }
    }

    pub fn definitions(&self, position: &Position) -> Vec<TextRange> {
        let mut found = BTreeSet::new();
        for analysis in self.holding(position) {
            let offers = match analysis.external_name_at(position) {
                Some(name) => self.offers(position, name),
                None => BTreeSet::new(),
            };
            if offers.is_empty() {
                found.extend(analysis.definitions(position));
            }
            found.extend(offers);
        }
        Vec::from_iter(found)
    }

    pub fn name_at(&self, position: &Position) -> Option<&str> {
        Some(self.holding(position).first()?.word_at(position)?.0)
    }

    /// The places in other files that the linker would send to the name at a position.
    pub(super) fn linked_uses(&self, position: &Position) -> Vec<TextRange> {
        let Some(name) = self.name_at(position) else {
            return Vec::new();
        };
        let offers = self.offers(position, name);
        let (definitions, mut uses) = (self.definitions(position), Vec::new());
        if definitions.iter().any(|it| offers.contains(it)) {
            for analysis in self.related(position) {
                uses.extend(analysis.external_mentions(name));
            }
        }
        uses
    }

    /// The definitions and the uses, in the order of the text.
    pub fn references(&self, position: &Position) -> Vec<TextRange> {
        let mut places = vec![position.clone()];
        for range in self.definitions(position) {
            places.push(Position {
                file: range.file,
                line: range.line,
                column: range.start,
            });
        }
        let mut found = BTreeSet::from_iter(self.linked_uses(position));
        for place in &places {
            for analysis in self.holding(place) {
                found.extend(analysis.references(place));
            }
        }
        Vec::from_iter(found)
    }
}
