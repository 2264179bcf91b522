//! Mismatches in the Header, Define, Refer and End records.

use std::collections::{BTreeMap, BTreeSet};

use super::{ExpectedSection, Fact, Inferred, Mismatch, WRONG};
use crate::diff::counter::SlipKind;
use crate::diff::finding::{Evidence, Occurrence};
use crate::diff::judgement::Aspect;
use crate::diff::read::records::WrittenSection;
use crate::isa::{Location, Named, Segment};
use crate::object::{Binding, Definition, Module};

/// Some assemblers pad a name with underscores, so that its end can be seen.
fn unpadded(name: &str) -> &str {
    name.trim_end_matches('_')
}

pub fn same_name(expected: &str, actual: &str) -> bool {
    expected == actual || !expected.ends_with('_') && expected == unpadded(actual)
}

/// `position` is the section's index in the reference, among its `sections`.
pub fn in_frame(
    inferred: &Inferred,
    written: &WrittenSection,
    position: usize,
    sections: &[ExpectedSection],
) -> Vec<Mismatch> {
    let (expected, actual) = (&inferred.section.module, written.module);
    let mut mismatches = Vec::new();
    if written.header_line.is_some() {
        mismatches.extend(in_header(inferred, written));
        // The name of a lone section matters only if another program can use it.
        let is_linked = sections.len() > 1
            || !expected.definitions.is_empty()
            || !expected.references.is_empty();
        if is_linked
            && expected.target.architecture().module_name_is_symbol
            && !same_name(&expected.name, &actual.name)
        {
            let occurrence = Occurrence::on_line(written.header_line)
                .between_texts(&*expected.name, &*actual.name);
            mismatches.push(Mismatch::new(
                Fact::SectionName,
                Aspect::Linkage,
                WRONG,
                occurrence,
            ));
        }
    }
    mismatches.extend(in_definitions(inferred, actual));
    let [wanted, given] = [expected, actual].map(imports);
    if wanted != given {
        let amount = wanted.symmetric_difference(&given).count() as f64;
        let [wanted, given] = [wanted, given].map(|names| {
            if names.is_empty() {
                "nothing".into()
            } else {
                Vec::from_iter(names).join(", ")
            }
        });
        let line = actual
            .references
            .first()
            .map(|first| actual.place(first.span).line_number());
        let occurrence =
            Occurrence::on_line(line.or(written.header_line)).between_texts(wanted, given);
        mismatches.push(Mismatch::new(
            Fact::References,
            Aspect::Linkage,
            amount,
            occurrence,
        ));
    }
    let Some(end_line) = written.end_line else {
        let last = Occurrence::on_line(
            written
                .records
                .last()
                .map(|record| record.line)
                .or(written.header_line),
        );
        mismatches.push(Mismatch::new(Fact::NoEnd, Aspect::Form, 1.0, last.clone()));
        mismatches
            .extend((position == 0).then(|| Mismatch::new(Fact::NoEnd, Aspect::Entry, 1.0, last)));
        return mismatches;
    };
    // A bare End record in the first section means that section's start. So does a later one, if
    // the reference gives an address in each, as it does for SicTools.
    let bare_means_start =
        position == 0 || sections[0].module.entry.is_some() && expected.entry.is_some();
    let entry = |module: &Module| {
        let labels = module.target.architecture().entry_labels.iter();
        let labelled = labels
            .filter_map(|label| module.definitions.iter().find(|it| *it.name == **label))
            .next();
        let start = bare_means_start.then(|| Segment::Text.at(module.start));
        labelled.map(|label| label.at).or(module.entry).or(start)
    };
    let (wanted, given) = (entry(expected), entry(actual));
    if given != wanted && given != wanted.map(|at| inferred.moved(at)) {
        let evidence = |entry: Option<Location>| {
            entry.map_or(Evidence::Text("none".into()), |at| {
                Evidence::Number(at.offset.into())
            })
        };
        let occurrence = Occurrence {
            address: wanted.map(|at| at.offset),
            ..Occurrence::on_line(Some(end_line))
        };
        let occurrence = occurrence.between(
            evidence(wanted.map(|at| inferred.moved(at))),
            evidence(given),
        );
        mismatches.push(Mismatch::new(Fact::Entry, Aspect::Entry, 1.0, occurrence));
    }
    mismatches
}

impl Inferred<'_> {
    /// Where the student's counter puts an address of the reference.
    pub fn moved(&self, at: Location) -> Location {
        at.segment
            .at(self.counter.address(self.section.point_at(at)) as u32)
    }
}

fn in_header(inferred: &Inferred, written: &WrittenSection) -> Vec<Mismatch> {
    let (section, counter) = (inferred.section, &inferred.counter);
    let (expected, actual) = (&section.module, written.module);
    let occurrence = Occurrence {
        address: Some(expected.start),
        ..Occurrence::on_line(written.header_line)
    };
    let mut mismatches = Vec::new();
    let start = counter.address(section.ends_of(Segment::Text).0);
    let has_slip = counter
        .slips
        .iter()
        .any(|slip| matches!(slip.kind, SlipKind::Start { .. }));
    if actual.start != expected.start && !(has_slip && start == i64::from(actual.start)) {
        mismatches.push(Mismatch::new(
            Fact::HeaderStart,
            Aspect::Bytes,
            WRONG,
            occurrence
                .clone()
                .between_numbers(expected.start, actual.start),
        ));
    }
    for segment in Segment::MOVABLE {
        let (start, end) = section.ends_of(segment);
        let (counted, given) = (counter.distance(end, Some(start)), actual.lengths[segment]);
        if given != expected.lengths[segment] && counted != i64::from(given) {
            mismatches.push(Mismatch::new(
                Fact::HeaderLength,
                Aspect::Form,
                0.5,
                occurrence.clone().between_numbers(counted, given),
            ));
        }
    }
    mismatches
}

fn in_definitions(inferred: &Inferred, actual: &Module) -> Vec<Mismatch> {
    let expected = &inferred.section.module;
    let mut by_name = BTreeMap::<&str, [Vec<&Definition>; 2]>::new();
    for (side, module) in [expected, actual].into_iter().enumerate() {
        for definition in &module.definitions {
            by_name.entry(unpadded(&definition.name)).or_default()[side].push(definition);
        }
    }
    let agree = |(wanted, given): (&&Definition, &&Definition)| {
        let has_moved_along = wanted.is_address() && inferred.moved(wanted.at) == given.at;
        wanted.binding == given.binding && (wanted.at == given.at || has_moved_along)
    };
    let evidence = |definitions: &[&Definition]| {
        let spell = |it: &&Definition| {
            format!(
                "{} at {}, {}",
                it.name,
                expected.target.address(it.at.offset),
                it.binding.name()
            )
        };
        match definitions {
            [] => "nothing".into(),
            _ => definitions
                .iter()
                .take(3)
                .map(spell)
                .collect::<Vec<_>>()
                .join("; "),
        }
    };
    let mismatch = |[wanted, given]: [Vec<&Definition>; 2]| {
        // A further plain label changes nothing that worked without it.
        let is_harmless =
            wanted.is_empty() && given.iter().all(|it| it.binding == Binding::Implicit);
        if is_harmless || wanted.len() == given.len() && wanted.iter().zip(&given).all(agree) {
            return None;
        }
        let line = actual
            .place(given.last().map_or(actual.span, |it| it.span))
            .line_number();
        let occurrence = Occurrence {
            address: wanted.first().map(|it| it.at.offset),
            ..Occurrence::on_line(Some(line))
        };
        let amount = if given.is_empty() { 1.0 } else { WRONG };
        Some(Mismatch::new(
            Fact::Definition,
            Aspect::Linkage,
            amount,
            occurrence.between_texts(evidence(&wanted), evidence(&given)),
        ))
    };
    by_name.into_values().filter_map(mismatch).collect()
}

/// The names that a module takes from others, and the shared objects that it needs.
fn imports(module: &Module) -> BTreeSet<String> {
    let own: BTreeSet<&str> = module.definitions.iter().map(|it| &*it.name).collect();
    let mut imports = BTreeSet::new();
    for reference in module
        .references
        .iter()
        .filter(|it| !own.contains(&*it.name))
    {
        let mut text = unpadded(&reference.name).to_owned();
        if reference.weak {
            text += " (weak)";
        }
        if let Some(next) = &reference.next {
            text += &format!(" (the next {next})");
        }
        imports.insert(text);
    }
    imports.extend(
        module
            .needs
            .iter()
            .map(|file| format!("the shared object {file}")),
    );
    imports
}
