//! Static libraries. A library is a marker line followed by ordinary modules, its members. Only the
//! members that a program needs are linked.

use std::sync::Arc;

use foldhash::HashMap;

use super::estab::Candidate;
use super::{Linker, Scope, mixed};
use crate::object::{Binding, Extension, Module, Record, Spelling};
use crate::source::Diagnostics;

/// The members of every library given, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Library {
    /// A member is taken out when it is linked.
    members: Vec<Option<Module>>,
    /// For each name and each kind of offer, the members that make it.
    index: HashMap<(Arc<str>, Offer), Vec<usize>>,
    /// For each library, the index of its first member.
    starts: Vec<usize>,
    /// For each placed module that was a member, the index of its library's first member.
    start_by_module: HashMap<usize, usize>,
    /// For each shared object that was given, how many libraries were given before it.
    libraries_before_shared: Vec<usize>,
}

/// How a member makes a name available.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Offer {
    /// Only this can replace a common block.
    Strong,
    Exported,
    /// A plain label, or the member's own name.
    Plain,
}

/// The names that a member offers.
fn offers(module: &Module) -> Vec<(Arc<str>, Offer)> {
    let mut offers = Vec::new();
    for definition in &module.definitions {
        let offer = match definition.binding {
            Binding::Implicit => Offer::Plain,
            _ => Offer::Exported,
        };
        offers.push((definition.name.clone(), offer));
    }
    if module.target.architecture().module_name_is_symbol {
        offers.push((module.name.clone(), Offer::Plain));
    }
    offers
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
    let mut rows = String::new();
    for member in members {
        // A SIC routine with no EXTDEF is called by its section's name, so that name is listed. The
        // plain labels of MIPS are not listed.
        let lists_plain_names = member.target.architecture().module_name_is_symbol;
        let mut exports = String::new();
        for (name, offer) in offers(member) {
            if offer == Offer::Exported || lists_plain_names {
                exports += &format!(" {name}");
            }
        }
        if exports.is_empty() {
            exports += " nothing";
        }
        rows += &format!("{:<8} exports{exports}", member.name);
        if !member.references.is_empty() {
            rows += "; needs";
        }
        for reference in &member.references {
            rows += &format!(" {}", reference.name);
        }
        rows.push('\n');
    }
    rows
}

impl Linker {
    pub fn add_library(&mut self, members: Vec<Module>) {
        let library = &mut self.library;
        library.starts.push(library.members.len());
        for member in members {
            for offer in offers(&member) {
                library
                    .index
                    .entry(offer)
                    .or_default()
                    .push(library.members.len());
            }
            for definition in &member.definitions {
                if definition.replaces_common(member.target) {
                    let offer = (definition.name.clone(), Offer::Strong);
                    library
                        .index
                        .entry(offer)
                        .or_default()
                        .push(library.members.len());
                }
            }
            library.members.push(Some(member));
        }
    }

    /// Shared objects are added last. This says where each stood among the libraries.
    pub fn set_libraries_before_shared(&mut self, counts: Vec<usize>) {
        self.library.libraries_before_shared = counts;
    }

    /// Links each member that defines a name that is still undefined, and then the members that
    /// those members need.
    pub(super) fn pull_members(&mut self) {
        let mut user = self.finished;
        while user < self.placed.len() && !self.library.members.is_empty() {
            let asker = format!("in {}", self.placed[user].module.title());
            for usage in self.uses(user) {
                if usage.reference.weak {
                    continue;
                }
                let from = *self.library.start_by_module.get(&user).unwrap_or(&0);
                let known = known(self.meanings(&usage));
                let mut member =
                    self.better_member(&usage.wanted, known.map(|it| it.definition.binding), from);
                if let Some(Scope::Shared(shared)) = known.map(|it| it.scope)
                    && self.placed[user].scope == Scope::Program
                {
                    member = member.or(self.member_before_shared(&usage.wanted, shared, from));
                }
                self.pull_member(member, &usage.wanted, &asker);
            }
            user += 1;
        }
    }

    /// Links the member that defines the name of the entry point, if no other file does.
    pub fn pull_entry(&mut self, name: &str) {
        if known(self.candidates(name)).is_none() {
            let member = self.better_member(&name.into(), None, 0);
            self.pull_member(member, name, "as the entry point");
        }
    }

    /// A library may hold the routine that starts a program and then calls its `main`.
    pub fn pull_start_up_routine(&mut self) {
        let index = &self.library.index;
        if let Some(&name) = self.target.architecture().entry_labels.first()
            && !self.placed.is_empty()
            && index.contains_key(&(name.into(), Offer::Exported))
        {
            self.pull_entry(name);
        }
    }

    /// A member that has a better definition of `name` than the `known` one. As with GNU ld, the
    /// first from the member `from` on is taken. Unlike there, an earlier one will do too.
    fn better_member(&self, name: &Arc<str>, known: Option<Binding>, from: usize) -> Option<usize> {
        let offered = |offer| {
            let members = self.library.index.get(&(name.clone(), offer))?;
            members
                .iter()
                .find(|&&it| it >= from)
                .or(members.first())
                .copied()
        };
        match known {
            None => offered(Offer::Exported).or(offered(Offer::Plain)),
            // In the book, the name of a control section is as good as an export.
            Some(Binding::Implicit) if self.target.architecture().module_name_is_symbol => None,
            Some(Binding::Implicit) => offered(Offer::Exported),
            Some(Binding::Common) => offered(Offer::Strong),
            Some(Binding::Weak | Binding::Strong) => None,
        }
    }

    /// A library that is given before a shared object is searched before it.
    fn member_before_shared(&self, name: &Arc<str>, shared: usize, from: usize) -> Option<usize> {
        let library = &self.library;
        // A plain label of MIPS does not hide an export.
        let known =
            (!self.target.architecture().module_name_is_symbol).then_some(Binding::Implicit);
        let count = *library.libraries_before_shared.get(shared)?;
        let end = library.starts.get(count).copied().unwrap_or(usize::MAX);
        self.better_member(name, known, from).filter(|&it| it < end)
    }

    fn pull_member(&mut self, index: Option<usize>, name: &str, asker: &str) {
        let Some(index) = index else { return };
        let Some(member) = self.library.members[index].take() else {
            return;
        };
        let reason = format!("from {}, for {name} {asker}", member.source().name());
        let (placed, starts) = (self.placed.len(), &self.library.starts);
        let start = starts[starts.partition_point(|&it| it <= index) - 1];
        self.library.start_by_module.insert(placed, start);
        self.pass_1(vec![member], Scope::Program);
        self.placed[placed].reason = Some(reason);
    }
}

/// A preloaded definition hides a member's definition, but the member is still linked.
fn known<'a>(found: impl IntoIterator<Item = &'a Candidate>) -> Option<&'a Candidate> {
    found.into_iter().find(|it| it.scope >= Scope::Program)
}
