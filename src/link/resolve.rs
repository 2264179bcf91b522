//! The names that each module uses, and which definition in ESTAB each use means.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::estab::Candidate;
use super::relocate::SymbolAddresses;
use super::{LinkEvent, Linker, Scope};
use crate::isa::Location;
use crate::object::{Binding, Definition, ExternalReference, Referent};
use crate::source::{Code, Diagnostic, Place, Span, count, nearest};

/// A name that one module uses.
pub(super) struct Use {
    pub reference: ExternalReference,
    /// The name to look up. `--wrap`, EXTNEXT and `.next` make it differ from the name that is
    /// written.
    pub wanted: Arc<str>,
    pub user: usize,
}

impl Linker {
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
        let best = best_two.into_iter().next()?;
        self.check_hides_no_section(usage, &best);
        Some(best)
    }

    /// A student's own section `PUSH` must not silently lose to another section's `EXTDEF PUSH`.
    fn check_hides_no_section(&mut self, usage: &Use, best: &Candidate) {
        if !self.target.architecture().module_name_is_symbol
            || best.definition.binding == Binding::Implicit
            || best.scope < Scope::Program
            || self.placed[usage.user].scope != Scope::Program
        {
            return;
        }
        let candidates = self.candidates(&usage.wanted);
        let is_hidden_section = |it: &&Candidate| {
            let own_definitions = candidates.iter().filter(|other| other.owner == it.owner);
            it.definition.binding == Binding::Implicit
                && it.scope == Scope::Program
                && it.owner != usage.user
                && self.placed[it.owner].reason.is_none()
                && own_definitions.count() == 1
        };
        if let Some(section) = candidates.iter().find(is_hidden_section) {
            let problem = Code::AmbiguousReference.says(
                format!(
                    "`{}` names a control section, and another section exports it",
                    usage.wanted
                ),
                "rename one of them",
            );
            let mut error = problem.at(self.place_in(usage.user, usage.reference.span));
            for candidate in [section, best] {
                let place = self.place_in(candidate.owner, candidate.definition.span);
                error = error.note(place, "it is defined here");
            }
            self.diagnostics.push(error);
        }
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
            // A library's member may have kept the private `main` of its own test.
            let is_private = |it: &Candidate| {
                self.placed[it.owner].reason.is_some() && it.definition.binding == Binding::Implicit
            };
            let Some(best) = candidates.find(|it| it.scope == Scope::Program && !is_private(it))
            else {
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
