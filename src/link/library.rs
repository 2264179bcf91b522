//! Static libraries. A library is a marker line followed by ordinary modules, its members. Only the
//! members that a program needs are linked.

use std::sync::Arc;

use foldhash::HashMap;

use super::estab::Candidate;
use super::resolve::Use;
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
    /// For each placed module that was a member, when the search comes to it.
    turns: HashMap<usize, Turn>,
    /// For each shared object that was given, how many libraries were given before it.
    libraries_before_shared: Vec<usize>,
}

/// When GNU ld comes to a member. It goes through one library in rounds, until a round links
/// nothing, and then through the next library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    /// The index of the library's first member.
    start: usize,
    round: usize,
    member: usize,
}

impl Library {
    /// `None`, which comes first, for a module that is no member.
    pub fn turn(&self, module: usize) -> Option<Turn> {
        self.turns.get(&module).copied()
    }

    /// The turn of a member that the module `user` needs.
    fn turn_for(&self, member: usize, user: Option<usize>) -> Turn {
        let start = self.start_of(member);
        let round = match user.and_then(|it| self.turn(it)) {
            Some(user) if user.start == start && user.member > member => user.round + 1,
            Some(user) if user.start == start => user.round,
            _ => 0,
        };
        Turn {
            start,
            round,
            member,
        }
    }

    /// The first member of the library that a member is in.
    fn start_of(&self, member: usize) -> usize {
        self.starts[self.starts.partition_point(|&start| start <= member) - 1]
    }

    fn members_before_shared(&self, shared: usize) -> Option<usize> {
        let libraries = *self.libraries_before_shared.get(shared)?;
        Some(*self.starts.get(libraries).unwrap_or(&self.members.len()))
    }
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
            let mut all = offers(&member);
            for definition in &member.definitions {
                if definition.replaces_common(member.target) {
                    all.push((definition.name.clone(), Offer::Strong));
                }
            }
            for offer in all {
                let members = library.index.entry(offer).or_default();
                members.push(library.members.len());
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
            for usage in self.uses(user).iter().filter(|it| !it.reference.weak) {
                // A member may bring only a common block, which another member can then replace.
                while let Some(member) = self.member_for(usage) {
                    self.pull_member(member, Some(user), &usage.wanted, &asker);
                }
            }
            user += 1;
        }
    }

    /// The member that GNU ld would link for a use, unless that one is linked already.
    fn member_for(&self, usage: &Use) -> Option<usize> {
        let (name, library) = (&usage.wanted, &self.library);
        let from = library.turn(usage.user).map_or(0, |it| it.start);
        let known = known(self.meanings(usage));
        let mut member = self.better_member(name, known.map(|it| it.definition.binding), from);
        if let Some(known) = known.filter(|_| self.placed[usage.user].scope == Scope::Program) {
            // A definition must not hide a member that GNU ld would have come to first.
            let reached = match (known.scope, known.definition.binding) {
                (Scope::Shared(shared), _) => library.members_before_shared(shared),
                (_, Binding::Weak) if known.owner > usage.user => {
                    library.turn(known.owner).map(|it| it.member)
                }
                _ => None,
            };
            // A plain label of MIPS does not hide an export.
            let has_named_sections = self.target.architecture().module_name_is_symbol;
            let first = self.better_member(
                name,
                (!has_named_sections).then_some(Binding::Implicit),
                from,
            );
            member = member.or(first.filter(|&it| Some(it) < reached));
        }
        member.filter(|&it| library.members[it].is_some() && !self.is_passed_over(name, it))
    }

    /// GNU ld never comes back to a name that had a weak definition when it first came to it, even
    /// if a later member makes that name a common block.
    fn is_passed_over(&self, name: &str, member: usize) -> bool {
        let turn = Some(self.library.turn_for(member, None));
        let mut bindings = Vec::new();
        for candidate in self.candidates(name) {
            if candidate.scope == Scope::Program && self.library.turn(candidate.owner) < turn {
                bindings.push(candidate.definition.binding);
            }
        }
        bindings.contains(&Binding::Weak) && !bindings.contains(&Binding::Common)
    }

    /// Links the member that defines the name of the entry point, if no other file does.
    pub fn pull_entry(&mut self, name: &str) {
        if known(self.candidates(name)).is_none()
            && let Some(member) = self.better_member(&name.into(), None, 0)
        {
            self.pull_member(member, None, name, "as the entry point");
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

    fn pull_member(&mut self, index: usize, user: Option<usize>, name: &str, asker: &str) {
        let Some(member) = self.library.members[index].take() else {
            return;
        };
        let reason = format!("from {}, for {name} {asker}", member.source().name());
        let placed = self.placed.len();
        let turn = self.library.turn_for(index, user);
        self.library.turns.insert(placed, turn);
        self.pass_1(vec![member], Scope::Program);
        self.placed[placed].reason = Some(reason);
    }
}

/// A preloaded definition hides a member's definition, but the member is still linked.
fn known<'a>(found: impl IntoIterator<Item = &'a Candidate>) -> Option<&'a Candidate> {
    found.into_iter().find(|it| it.scope >= Scope::Program)
}
