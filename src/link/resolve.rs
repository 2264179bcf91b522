//! The external symbol table (the book's ESTAB), and which definition a name means.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::relocate::SymbolAddresses;
use super::{LinkEvent, Linker, Placed, Scope};
use crate::isa::{Location, Segment};
use crate::object::{Binding, Definition, ExternalReference, Module, Referent};
use crate::source::{Code, Diagnostic, Place, Span, count, nearest};

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// Every definition of each name, best first.
    candidates: HashMap<Arc<str>, SmallVec<[Candidate; 1]>>,
    /// The index of each common block that has its address.
    pub commons: HashMap<Arc<str>, usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub definition: Definition,
    /// The index of its module.
    pub owner: usize,
    pub scope: Scope,
}

impl Candidate {
    /// The precedence of definitions, for both machines. The lowest rank wins. Exported names come
    /// before plain labels, and an earlier scope before a later scope. Within a scope, a strong
    /// definition comes first, then the largest common block, and then a weak definition. If the
    /// ranks are equal, the first definition wins.
    fn rank(&self) -> impl Ord + use<> {
        let Definition { binding, at, .. } = self.definition;
        let size = if binding == Binding::Common {
            at.offset
        } else {
            0
        };
        (
            binding == Binding::Implicit,
            self.scope,
            Reverse((binding, size)),
        )
    }
}

/// A name that one module uses.
pub(super) struct Use {
    pub reference: ExternalReference,
    /// The name to look up. `--wrap`, EXTNEXT and `.next` make it differ from the name that is
    /// written.
    pub wanted: Arc<str>,
    pub user: usize,
}

impl Linker {
    /// A control section's name is a symbol too, for its first address.
    pub fn section_name(&self, module: &Module) -> Option<Definition> {
        if module.name.is_empty() || !self.target.architecture().module_name_is_symbol {
            return None;
        }
        Some(Definition {
            name: module.name.clone(),
            at: Segment::Text.at(module.start),
            binding: Binding::Implicit,
            span: module.span,
        })
    }

    /// Enters a definition of the module with the index `owner`. Two strong definitions of one name
    /// are an error.
    pub(super) fn enter_symbol(&mut self, definition: Definition, owner: usize) {
        let name = definition.name.clone();
        let new = Candidate {
            definition,
            owner,
            scope: self.placed[owner].scope,
        };
        let mut rival = None;
        if self.options.is_observed {
            rival = self.winner(&name).cloned();
        }
        let rivals = self.table.candidates.entry(name).or_default();
        let position = rivals.partition_point(|rival| rival.rank() <= new.rank());
        if new.definition.binding == Binding::Strong
            && let Some(first) = rivals[..position].last()
            && first.rank() == new.rank()
        {
            self.diagnostics.push(duplicate(first, &new, &self.placed));
        }
        rivals.insert(position, new.clone());
        self.note(|linker| LinkEvent::Enter {
            owner,
            wins: linker.overriding(&new.definition, owner).is_none(),
            definition: new.definition,
            rival: rival.map(|it| (it.owner, it.definition)),
        });
    }

    pub(super) fn candidates(&self, name: &str) -> &[Candidate] {
        match self.table.candidates.get(name) {
            Some(candidates) => candidates,
            None => &[],
        }
    }

    /// The definition of a name that the whole program sees.
    pub(super) fn winner(&self, name: &str) -> Option<&Candidate> {
        self.contenders(name).first()
    }

    /// The definition that wins over one of the module `owner`, with its own module.
    pub fn overriding(&self, own: &Definition, owner: usize) -> Option<(usize, &Definition)> {
        let winner = self.winner(&own.name)?;
        let is_own = winner.owner == owner && winner.definition.binding == own.binding;
        (!is_own).then_some((winner.owner, &winner.definition))
    }

    /// The definitions that can win, best first. A common block only asks for space. So a strong
    /// definition in a shared object wins over it, unless the block has an address already.
    pub(super) fn contenders(&self, name: &str) -> &[Candidate] {
        let candidates = self.candidates(name);
        if let Some(best) = candidates.first()
            && self.is_unplaced_common(&best.definition)
        {
            for (index, candidate) in candidates.iter().enumerate() {
                if candidate.definition.replaces_common(self.target) {
                    return &candidates[index..];
                }
            }
        }
        candidates
    }

    pub(super) fn is_unplaced_common(&self, definition: &Definition) -> bool {
        definition.binding == Binding::Common && !self.table.commons.contains_key(&definition.name)
    }

    /// Finds the address of each symbol that a module uses. The others are added to `undefined`.
    pub(super) fn look_up_symbols(
        &mut self,
        user: usize,
        undefined: &mut Vec<Use>,
    ) -> SymbolAddresses {
        self.check_unshareable(user);
        let mut addresses = SymbolAddresses::default();
        for usage in self.uses(user) {
            let found = self.resolve(&usage);
            let address = match &found {
                Some(candidate) => self.location(candidate).offset,
                None if usage.reference.weak => 0,
                None => {
                    undefined.push(usage);
                    continue;
                }
            };
            addresses.insert(usage.reference.name.clone(), address);
            self.note(|_| LinkEvent::LookUp {
                user,
                written: usage.reference.name,
                wanted: usage.wanted,
                owner: found.map(|it| it.owner),
                address,
            });
        }
        addresses
    }

    /// The names that a module's modifications use, each with the place of its first use.
    pub(super) fn uses(&self, user: usize) -> Vec<Use> {
        let module = &self.placed[user].module;
        let mut declared = HashMap::default();
        for reference in &module.references {
            declared.insert(&reference.name, reference);
        }
        let mut seen = HashSet::default();
        let mut uses = Vec::new();
        for modification in &module.modifications {
            let Referent::Symbol(name) = &modification.referent else {
                continue;
            };
            if !seen.insert(name) {
                continue;
            }
            let mut reference = ExternalReference::new(name.clone(), modification.span);
            if let Some(declaration) = declared.get(name) {
                reference.weak = declaration.weak;
                reference.next = declaration.next.clone();
            }
            let wanted = match &reference.next {
                Some(hidden) => hidden.clone(),
                None => self.wrapped(name, user),
            };
            uses.push(Use {
                reference,
                wanted,
                user,
            });
        }
        uses
    }

    /// The name that `--wrap` puts in place of `name`. The wrapper's own module keeps `name`, and
    /// so does a shared object, which is linked already.
    fn wrapped(&self, name: &Arc<str>, user: usize) -> Arc<str> {
        let is_in_program = self.placed[user].scope == Scope::Program;
        match self.options.wraps.get(name) {
            Some(wrapper) if is_in_program && !self.defines(user, wrapper) => wrapper.clone(),
            _ => name.clone(),
        }
    }

    fn defines(&self, owner: usize, name: &str) -> bool {
        let candidates = self.candidates(name);
        candidates.iter().any(|candidate| candidate.owner == owner)
    }

    pub fn report_unused_wraps(&mut self) {
        if self.options.wraps.is_empty() {
            return;
        }
        let mut unused = BTreeSet::from_iter(self.options.wraps.keys());
        for user in 0..self.placed.len() {
            for usage in self.uses(user) {
                if usage.wanted != usage.reference.name {
                    unused.remove(&usage.reference.name);
                }
            }
        }
        for name in unused {
            let hint = "--wrap only changes external references, and only those that no earlier \
                link has resolved";
            self.diagnostics
                .push(Code::UnusedWrap.says(format!("no use of `{name}` was wrapped"), hint));
        }
    }

    /// The definitions that a use could mean, best first.
    pub(super) fn meanings(&self, usage: &Use) -> impl Iterator<Item = &Candidate> {
        let own_scope = self.placed[usage.user].scope;
        let is_next = usage.reference.next.is_some();
        let has_own = own_scope != Scope::Program && self.defines(usage.user, &usage.wanted);
        let contenders = self.contenders(&usage.wanted);
        contenders.iter().filter(move |candidate| {
            if is_next {
                // EXTNEXT and `.next` look only in the scopes after that of their own module.
                candidate.scope > own_scope
            } else if has_own && candidate.definition.binding == Binding::Implicit {
                // A shared object with a plain label does not mean another file's label.
                candidate.scope == own_scope
            } else {
                true
            }
        })
    }

    /// The definition that a use means. It is an error if the best two are plain labels of equal
    /// rank.
    pub(super) fn resolve(&mut self, usage: &Use) -> Option<Candidate> {
        let best_two: Vec<Candidate> = self.meanings(usage).take(2).cloned().collect();
        if let [first, second] = &best_two[..]
            && first.rank() == second.rank()
            && first.definition.binding == Binding::Implicit
        {
            let problem = Code::AmbiguousReference.says(
                format!("`{}` could mean either of two labels", usage.wanted),
                "export the one that is meant, or rename the other",
            );
            let mut error = problem.at(self.place_in(usage.user, usage.reference.span));
            for label in [first, second] {
                let place = self.place_in(label.owner, label.definition.span);
                error = error.note(place, "it is defined here");
            }
            self.diagnostics.push(error);
        }
        best_two.into_iter().next()
    }

    /// Where a definition lies now that its module is placed.
    pub(super) fn location(&self, candidate: &Candidate) -> Location {
        let definition = &candidate.definition;
        match self.table.commons.get(&definition.name) {
            Some(&index) if definition.binding == Binding::Common => self.commons[index].at,
            _ => self.placed[candidate.owner].moved(definition.at),
        }
    }

    /// The address of a name as one scope defines it, or as the whole program sees it.
    pub fn address_of(&self, name: &str, scope: Option<Scope>) -> Option<u32> {
        let mut found = match scope {
            Some(scope) => self.candidates(name).iter().find(|it| it.scope == scope)?,
            None => self.winner(name)?,
        };
        // A common block gets no address if a definition has replaced it.
        if self.is_unplaced_common(&found.definition) {
            found = self.winner(name)?;
        }
        Some(self.location(found).offset)
    }

    /// The names of every module's definitions.
    pub fn defined_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for placed in &self.placed {
            for definition in &placed.module.definitions {
                names.push(&*definition.name);
            }
        }
        names
    }

    /// Reports one error for each undefined name, and lists the modules that use it.
    pub(super) fn report_undefined(&mut self, mut missing: Vec<Use>) {
        missing.sort_by(|a, b| a.wanted.cmp(&b.wanted));
        for uses in missing.chunk_by(|a, b| a.wanted == b.wanted) {
            let error = self.undefined(uses);
            self.diagnostics.push(error);
        }
    }

    fn undefined(&self, uses: &[Use]) -> Diagnostic {
        const SHOWN: usize = 4;
        let name = &uses[0].wanted;
        let place = |usage: &Use| self.place_in(usage.user, usage.reference.span);
        let shown = &uses[..uses.len().min(SHOWN)];
        let mut users = Vec::new();
        for usage in shown {
            users.push(self.placed[usage.user].module.title());
        }
        if uses.len() > SHOWN {
            users.push(count(uses.len() - SHOWN, "other"));
        }
        // An external reference cannot be meant for a name that its own module defines.
        let mut others = Vec::new();
        if self.diagnostics.has_room_to_show() {
            others = self.defined_names();
            others.retain(|other| !self.defines(uses[0].user, other));
        }
        let near = nearest(name, others);
        let hint = match near {
            _ if uses[0].reference.next.is_some() => {
                "the next definition must be in a shared object that is loaded later".into()
            }
            Some(near) => format!("give the file that exports it; or did you mean `{near}`?"),
            None => "define it, or give the file or library that exports it".into(),
        };
        let users = users.join(", ");
        let message = format!("`{name}` is not defined, and is used by {users}");
        let problem = Code::UndefinedReference.says(message, hint);
        let mut error = problem.at(place(&shown[0]));
        for usage in &shown[1..] {
            error = error.note(place(usage), "also used here");
        }
        error
    }

    pub(super) fn place_in(&self, index: usize, span: Span) -> Place {
        self.placed[index].module.place(span)
    }

    /// Where the program starts: at an entry label such as `main`, or else at the first entry point
    /// that a module's End record gives.
    pub fn entry(&mut self) -> Option<Location> {
        for label in self.target.architecture().entry_labels {
            let mut candidates = self.candidates(label).iter();
            let Some(best) = candidates.find(|candidate| candidate.scope == Scope::Program) else {
                continue;
            };
            let entry = self.location(best);
            let Definition { name, span, .. } = best.definition.clone();
            // This reports two labels of that name.
            self.resolve(&Use {
                wanted: name.clone(),
                reference: ExternalReference::new(name, span),
                user: best.owner,
            });
            return Some(entry);
        }
        self.entry_of_end_records()
    }
}

fn duplicate(first: &Candidate, second: &Candidate, placed: &[Placed]) -> Diagnostic {
    let (earlier, later) = (&placed[first.owner].module, &placed[second.owner].module);
    let message = format!(
        "`{}` is defined in both {} and {}",
        second.definition.name,
        earlier.title(),
        later.title()
    );
    let hint =
        "rename one of the two symbols, make one of them weak, or leave out one of the modules";
    Code::DuplicateDefinition
        .says(message, hint)
        .at(later.place(second.definition.span))
        .note(earlier.place(first.definition.span), "first defined here")
}
