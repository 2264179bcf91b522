//! The names that a section has, defines and refers to.

use std::collections::{BTreeMap, BTreeSet};

use super::pair::Pair;
use crate::grade::finding::Cause;
use crate::isa::Named;
use crate::object::{Binding, Definition, Module};

impl Pair<'_> {
    pub(super) fn compare_names(&mut self) {
        let (expected, actual) = (&self.expected.module, self.actual);
        let is_linked = self.is_one_of_several()
            || !expected.definitions.is_empty()
            || !expected.references.is_empty();
        if is_linked
            && !self.target().is_mips()
            && expected.name != actual.name
            && !actual.name.is_empty()
        {
            let finding = Cause::SectionName.says("the section has another name");
            self.report_on_header(finding.between(&*expected.name, &*actual.name));
        }

        let (wanted, given) = (by_name(expected), by_name(actual));
        for name in wanted.keys().chain(given.keys()).collect::<BTreeSet<_>>() {
            self.compare_definitions(wanted.get(name).copied(), given.get(name).copied());
        }

        let [wanted, given] = [expected, actual].map(imports);
        if wanted != given {
            let [wanted, given] = [wanted, given].map(|names| {
                if names.is_empty() {
                    "nothing".into()
                } else {
                    Vec::from_iter(names).join(", ")
                }
            });
            let finding = Cause::Reference.says("the Refer records name other symbols");
            self.report_on_header(finding.between(wanted, given));
        }
    }

    fn compare_definitions(&mut self, wanted: Option<&Definition>, given: Option<&Definition>) {
        let agree = match (wanted, given) {
            (Some(wanted), Some(given)) => {
                wanted.binding == given.binding
                    && [wanted.at, self.drift.apply(wanted.at)].contains(&given.at)
            }
            // More plain labels change nothing that worked without them.
            (None, Some(given)) => given.binding == Binding::Implicit,
            _ => false,
        };
        if agree {
            return;
        }
        let spell = |definition: Option<&Definition>| {
            definition.map_or("nothing".into(), |d| {
                let address = self.target().address(d.at.offset);
                format!("{} at {address}, {}", d.name, d.binding.name())
            })
        };
        let finding = Cause::Definition
            .says("a Define record is wrong or missing")
            .between(spell(wanted), spell(given))
            .keyed(given.is_some());
        let span = given.map_or(self.actual.span, |d| d.span);
        self.report_record(finding, wanted.map(|d| d.at.offset), span);
    }
}

pub fn by_name(module: &Module) -> BTreeMap<&str, &Definition> {
    module
        .definitions
        .iter()
        .rev()
        .map(|definition| (&*definition.name, definition))
        .collect()
}

/// The names that a module takes from others.
fn imports(module: &Module) -> BTreeSet<String> {
    let own: BTreeSet<&str> = module
        .definitions
        .iter()
        .map(|definition| &*definition.name)
        .collect();
    let declared = module
        .references
        .iter()
        .filter(|reference| !own.contains(&*reference.name))
        .map(|reference| {
            let next = reference
                .next
                .as_ref()
                .map(|next| format!(" (the next {next})"))
                .unwrap_or_default();
            format!(
                "{}{}{next}",
                reference.name,
                if reference.weak { " (weak)" } else { "" }
            )
        });
    let needs = module
        .needs
        .iter()
        .map(|file| format!("the shared object {file}"));
    declared.chain(needs).collect()
}
