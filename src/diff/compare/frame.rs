//! The Header, Define, Refer and End records.

use std::collections::{BTreeMap, BTreeSet};

use super::slips::explain_start;
use super::{SectionPair, for_own_addresses};
use crate::diff::counter::decimal_digits;
use crate::diff::finding::{Cause, Evidence};
use crate::diff::items::{ExpectedSection, Point};
use crate::diff::judgement::{Aspect, HALF};
use crate::diff::read::records::WrittenSection;
use crate::isa::{Location, Named, Segment};
use crate::object::{Binding, Definition, Module};

/// The name may be in a line that is too faulty to be known as a record.
const NOTHING_READ: &str = "nothing that can be read";

/// A name of the student's, as the reference spells it. Some assemblers pad a name to its six
/// columns with underscores or dashes, and others do not cut a long name to them.
pub fn unpadded<'a>(name: &'a str, reference: &Module) -> &'a str {
    let is_known = |name: &str| {
        let imported = reference.references.iter().map(|it| &it.name);
        let mut known = imported.chain(reference.definitions.iter().map(|it| &it.name));
        *reference.name == *name || known.any(|it| **it == *name)
    };
    let (bare, cut) = (
        name.trim_end_matches(['_', '-']),
        name.get(..6).unwrap_or(name),
    );
    let has_columns = reference.target.architecture().module_name_is_symbol;
    if name.len() == 6 && bare != name && !is_known(name) {
        bare
    } else if has_columns && cut != name && !is_known(name) && is_known(cut) {
        cut
    } else {
        name
    }
}

impl SectionPair<'_> {
    /// `all` are the sections of the reference.
    pub fn compare_frame(&mut self, written: &WrittenSection, all: &[ExpectedSection]) {
        let (expected, actual) = (&self.section.module, written.module);
        let wrong_start = written
            .header_line
            .and_then(|_| self.compare_header(actual));
        // The name of a lone section matters only if another program can use it.
        let is_linked = all.len() > 1 || expected.definitions.len() + expected.references.len() > 0;
        let is_symbol = is_linked && expected.target.architecture().module_name_is_symbol;
        if is_symbol
            && written.header_line.is_some()
            && *expected.name != *unpadded(&actual.name, expected)
        {
            let explanation = Cause::SectionName.says("the section has another name");
            let place = self.place(0).between_texts(&*expected.name, &*actual.name);
            self.add(None, Aspect::Linkage.charge(HALF), explanation, place);
        }
        self.compare_definitions(actual);
        self.compare_references(actual);
        self.compare_end(written, all, wrong_start);
    }

    /// Returns the finding about the start address, if there is one.
    fn compare_header(&mut self, actual: &Module) -> Option<usize> {
        let (expected, counter) = (&self.section.module, self.counter);
        for segment in Segment::MOVABLE {
            let (start, end) = self.section.ends_of(segment);
            let (start, end) = (start.as_label(), end.as_label());
            let counted = counter.distance(end, Some(start));
            let given = i64::from(actual.lengths[segment]);
            if given != counted && actual.lengths[segment] != expected.lengths[segment] {
                let why = match Some(given) {
                    _ if given == counter.address(end) && actual.start > 0 => {
                        Some("the start is not subtracted")
                    }
                    given if given == decimal_digits(counted) => {
                        Some("these are the decimal digits of the right length")
                    }
                    _ => None,
                };
                let explanation = Cause::HeaderLength
                    .says("the Header record gives another length")
                    .why(why.map(str::to_owned))
                    .because("the length is the final location counter minus the start address");
                let place = self
                    .place(0)
                    .between_numbers(expected.lengths[segment], given);
                self.add(None, Aspect::Form.charge(HALF), explanation, place);
            }
        }
        let (right, given) = (i64::from(expected.start), i64::from(actual.start));
        if given == right || given == counter.address(Point::at(0)) {
            return None;
        }
        let place = self.place(0).between_numbers(right, given);
        let explanation = explain_start(right, given, false);
        Some(self.add(None, Aspect::Bytes.charge(HALF), explanation, place))
    }

    fn compare_end(
        &mut self,
        written: &WrittenSection,
        all: &[ExpectedSection],
        wrong_start: Option<usize>,
    ) {
        let (expected, actual) = (&self.section.module, written.module);
        let is_first = std::ptr::eq(self.section, &all[0]);
        let mut place = self.place(self.text_end());
        let Some(end_line) = written.end_line else {
            // The line that the student meant as the End record, if there is one.
            let unread = written.unread.iter().rfind(|it| it.0 == 'E');
            let last_text = written.records.last().map(|record| record.line);
            place.line = unread.map(|it| it.1).or(last_text).or(place.line);
            let explanation = Cause::MalformedRecord
                .says("the End record is missing or cannot be read")
                .because("every section ends with an End record");
            let finding = self.add(
                self.findings.cut_short,
                Aspect::Form.charge(1.0),
                explanation,
                place,
            );
            self.judgement
                .charges
                .extend(is_first.then_some((Aspect::Entry.charge(1.0), finding)));
            return;
        };
        // A bare End record in the first section means that section's start. So does a later one,
        // if the reference gives an address in each, as it does for SicTools.
        let bare_means_start = is_first || all[0].module.entry.and(expected.entry).is_some();
        let [wanted, given] = [expected, actual].map(|module| entry(module, bare_means_start));
        let point = wanted.map(|at| self.section.point_at(at).as_label());
        let moved = point.map(|point| self.location_of(point));
        if given == wanted || given == moved {
            return;
        }
        let is_known = |point| self.counter.is_certain(point);
        let moved = match self.counter.gives_every_address && point.is_some_and(is_known) {
            true => moved,
            false => wanted,
        };
        let [expected, shown] = [moved, actual.own_entry()].map(|entry| match entry {
            Some(at) => Evidence::Number(at.offset.into()),
            None => Evidence::Text("none".into()),
        });
        (place.address, place.line) = (wanted.map(|at| at.offset), Some(end_line));
        // The END statement comes after the last section.
        let last_item = all.last().and_then(|section| section.items.last());
        place.statement = last_item.and_then(|item| item.statement.clone());
        let mut explanation = Cause::EntryPoint
            .says("the End record gives another entry point")
            .because("it is the value of END's operand, in the section that contains it");
        if moved != wanted {
            explanation = for_own_addresses(explanation, "entry point");
        }
        let root = wrong_start.filter(|_| given == Some(Segment::Text.at(actual.start)));
        let finding = self.add(
            root,
            Aspect::Entry.charge(1.0),
            explanation,
            place.between(expected, shown),
        );
        self.judgement.stops_the_program(finding);
    }

    fn compare_definitions(&mut self, actual: &Module) {
        let expected = &self.section.module;
        let mut by_name = BTreeMap::<&str, [Vec<&Definition>; 2]>::new();
        for (side, module) in [expected, actual].into_iter().enumerate() {
            for definition in &module.definitions {
                by_name
                    .entry(unpadded(&definition.name, expected))
                    .or_default()[side]
                    .push(definition);
            }
        }
        for [wanted, given] in by_name.into_values() {
            let agree = |(wanted, given): (&&Definition, &&Definition)| {
                let moved = || self.location_of(self.section.point_of(wanted));
                let has_moved = || wanted.is_address() && moved() == given.at;
                wanted.binding == given.binding && (wanted.at == given.at || has_moved())
            };
            // A further plain label changes nothing that worked without it.
            let is_harmless =
                wanted.is_empty() && given.iter().all(|it| it.binding == Binding::Implicit);
            if is_harmless || wanted.len() == given.len() && wanted.iter().zip(&given).all(agree) {
                continue;
            }
            let line = actual
                .place(given.last().map_or(actual.span, |it| it.span))
                .line_number();
            let mut item = 0;
            if let Some(first) = wanted.first() {
                let symbol = self.section.symbol(&first.name);
                item = symbol.map_or(self.section.point_at(first.at).item, |it| it.item);
            }
            let charge = Aspect::Linkage.charge(if given.is_empty() { 1.0 } else { HALF });
            let spell = |it: &&Definition| {
                let address = expected.target.address(it.at.offset);
                match it.binding {
                    Binding::Strong => format!("{} at {address}", it.name),
                    other => format!("{} at {address}, {}", it.name, other.name()),
                }
            };
            let wanted = listed(wanted.iter().take(3).map(spell), "nothing");
            let given = listed(given.iter().take(3).map(spell), NOTHING_READ);
            let place = self
                .section
                .occurrence(item, Some(line))
                .between_texts(wanted, given);
            let explanation =
                Cause::Definition.says("a name in a Define record is wrong, missing or repeated");
            self.add(self.cut_before_any_code(), charge, explanation, place);
        }
    }

    fn compare_references(&mut self, actual: &Module) {
        let [wanted, given] =
            [&self.section.module, actual].map(|it| imports(it, &self.section.module));
        if wanted != given {
            let charge = Aspect::Linkage.charge(wanted.symmetric_difference(&given).count() as f64);
            let mut place = self
                .place(0)
                .between_texts(listed(wanted, "nothing"), listed(given, NOTHING_READ));
            if let Some(first) = actual.references.first() {
                place.line = Some(actual.place(first.span).line_number());
            }
            let explanation =
                Cause::Reference.says("a Refer record is missing, or names something else");
            self.add(self.cut_before_any_code(), charge, explanation, place);
        }
    }

    /// The finding that the output stops early, if it has nothing of this section but its header.
    fn cut_before_any_code(&self) -> Option<usize> {
        let has_no_code = self.answer.found.iter().all(Option::is_none);
        self.findings.cut_short.filter(|_| has_no_code)
    }
}

fn listed(texts: impl IntoIterator<Item = String>, if_empty: &str) -> String {
    match Vec::from_iter(texts).join("; ") {
        list if list.is_empty() => if_empty.into(),
        list => list,
    }
}

fn entry(module: &Module, bare_means_start: bool) -> Option<Location> {
    let start = Segment::Text.at(module.start);
    module.own_entry().or(bare_means_start.then_some(start))
}

/// The names that a module takes from others, and the shared objects that it needs.
fn imports(module: &Module, expected: &Module) -> BTreeSet<String> {
    let own = BTreeSet::from_iter(module.definitions.iter().map(|it| &it.name));
    let mut imports = BTreeSet::new();
    for reference in module
        .references
        .iter()
        .filter(|it| !own.contains(&it.name))
    {
        let mut text = unpadded(&reference.name, expected).to_owned();
        if reference.weak {
            text += " (weak)";
        }
        if let Some(next) = &reference.next {
            text += &format!(" (the next {next})");
        }
        imports.insert(text);
    }
    for file in &module.needs {
        imports.insert(format!("the shared object {file}"));
    }
    imports
}
