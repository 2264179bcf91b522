//! Static libraries. A library is a marker line followed by ordinary modules, its members. Only the
//! members that a program needs are linked.

use std::sync::Arc;

use foldhash::HashMap;

use super::resolve::Use;
use super::{Linker, Scope, mixed};
use crate::object::{Binding, Extension, Module, Record, Spelling};
use crate::source::Diagnostics;

/// The members of every library given, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Library {
    /// A member is taken out when it is linked.
    members: Vec<Option<Module>>,
    /// For each name, the first member that exports it, and the first member that has it as a plain
    /// label.
    index: HashMap<(Arc<str>, Offer), usize>,
}

/// How a member makes a name available.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Offer {
    Exported,
    /// A plain label, or the member's own name.
    Plain,
}

/// The names that a member offers.
fn offers(module: &Module) -> impl Iterator<Item = (Arc<str>, Offer)> {
    let definitions = module.definitions.iter().map(|definition| {
        let offer = match definition.binding {
            Binding::Implicit => Offer::Plain,
            _ => Offer::Exported,
        };
        (definition.name.clone(), offer)
    });
    let has_own_name = module.target.architecture().module_name_is_symbol;
    definitions.chain(has_own_name.then(|| (module.name.clone(), Offer::Plain)))
}

pub fn archive(members: &[Module]) -> Result<String, Diagnostics> {
    let mut out = String::new();
    for member in members {
        let spelling = Spelling::plain(member.target);
        if out.is_empty() {
            out += &spelling.spell(&Record::Extension(Extension::Library));
            out.push('\n');
        }
        if member.target.shared_with(members[0].target).is_none() {
            return Err(mixed(&members[0], member).into());
        }
        out += &spelling.module_text(member);
    }
    Ok(out)
}

/// A row for each member: its name, what it exports and what it needs.
pub fn contents(members: &[Module]) -> String {
    let row = |member: &Module| {
        // A SIC routine with no EXTDEF is called by its section's name, so that name is listed. The
        // plain labels of MIPS are not listed.
        let offered = offers(member).filter(|(_, offer)| {
            *offer == Offer::Exported || member.target.architecture().module_name_is_symbol
        });
        let exported: Vec<Arc<str>> = offered.map(|(name, _)| name).collect();
        let needed: Vec<&str> = member
            .references
            .iter()
            .map(|reference| &*reference.name)
            .collect();
        let needs = if needed.is_empty() {
            String::new()
        } else {
            format!("; needs {}", needed.join(" "))
        };
        let exports = if exported.is_empty() {
            "nothing".into()
        } else {
            exported.join(" ")
        };
        format!("{:<8} exports {exports}{needs}\n", member.name)
    };
    members.iter().map(row).collect()
}

impl Linker {
    pub fn add_library(&mut self, members: Vec<Module>) {
        let library = &mut self.library;
        for member in members {
            for offer in offers(&member) {
                library.index.entry(offer).or_insert(library.members.len());
            }
            library.members.push(Some(member));
        }
    }

    /// Links each member that defines a name that is still undefined, and then the members that
    /// those members need.
    pub(super) fn pull_members(&mut self) {
        let mut user = self.finished;
        while user < self.placed.len() && !self.library.members.is_empty() {
            for usage in self.uses(user) {
                let Some(member) = self
                    .member_for(&usage)
                    .and_then(|index| self.library.members[index].take())
                else {
                    continue;
                };
                let library = member.source();
                let reason = format!(
                    "from {}, for {} in {}",
                    library.name(),
                    usage.wanted,
                    self.placed[user].module.title()
                );
                let index = self.placed.len();
                self.add(member, Scope::Program);
                self.placed[index].reason = Some(reason);
            }
            user += 1;
        }
    }

    fn member_for(&self, usage: &Use) -> Option<usize> {
        let offered = |offer| {
            self.library
                .index
                .get(&(usage.wanted.clone(), offer))
                .copied()
        };
        // A preloaded definition hides a member's definition, but the member is still linked.
        let mut known = self
            .meanings(usage)
            .filter(|candidate| candidate.scope >= Scope::Program);
        match known.next().map(|candidate| candidate.definition.binding) {
            _ if usage.reference.weak => None,
            None => offered(Offer::Exported).or(offered(Offer::Plain)),
            Some(Binding::Implicit) => offered(Offer::Exported),
            Some(_) => None,
        }
    }
}
