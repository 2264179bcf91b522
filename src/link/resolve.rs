//! The external symbol table (the book's ESTAB), and which definition a name means.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::{Linker, Scope};
use crate::isa::{Location, Segment};
use crate::object::{Binding, Definition, ExternalReference, Modification, Referent};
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
    pub(super) fn enter_names(&mut self, owner: usize) {
        let module = &self.placed[owner].module;
        let scope = self.placed[owner].scope;
        let at = Segment::Text.at(module.start);
        let is_named = !module.name.is_empty() && self.target.architecture().module_name_is_symbol;
        let own_name = is_named.then(|| Definition {
            name: module.name.clone(),
            at,
            binding: Binding::Implicit,
            span: module.span,
        });
        for definition in module.definitions.iter().cloned().chain(own_name) {
            let rivals = self
                .table
                .candidates
                .entry(definition.name.clone())
                .or_default();
            let new = Candidate {
                definition,
                owner,
                scope,
            };
            let position = rivals.partition_point(|rival| rival.rank() <= new.rank());
            let equal = rivals[..position]
                .last()
                .filter(|rival| rival.rank() == new.rank());
            if new.definition.binding == Binding::Strong
                && let Some(first) = equal
            {
                let earlier = &self.placed[first.owner].module;
                let message = format!(
                    "`{}` is defined in both {} and {}",
                    new.definition.name,
                    earlier.title(),
                    module.title()
                );
                let problem = Code::DuplicateDefinition.says(
                    message,
                    "rename one of the two symbols, make one of them weak, or leave out one of \
                     the modules",
                );
                self.diagnostics.push(
                    problem
                        .at(module.place(new.definition.span))
                        .note(earlier.place(first.definition.span), "first defined here"),
                );
            }
            rivals.insert(position, new);
        }
    }

    pub(super) fn candidates(&self, name: &str) -> &[Candidate] {
        self.table
            .candidates
            .get(name)
            .map_or(&[], |candidates| candidates)
    }

    /// The names that a module's modifications use, each with the place of its first use.
    pub(super) fn uses(&self, user: usize) -> Vec<Use> {
        let module = &self.placed[user].module;
        let declared: HashMap<&str, &ExternalReference> = module
            .references
            .iter()
            .map(|reference| (&*reference.name, reference))
            .collect();
        let mut seen = HashSet::default();
        let first_use = |modification: &Modification| match &modification.referent {
            Referent::Symbol(name) if seen.insert(name.clone()) => {
                let plain = ExternalReference::new(name.clone(), modification.span);
                let reference =
                    declared
                        .get(&**name)
                        .map_or(plain, |&declared| ExternalReference {
                            span: modification.span,
                            ..declared.clone()
                        });
                let is_wrapper = |wrapper: &&Arc<str>| {
                    self.candidates(wrapper)
                        .iter()
                        .any(|candidate| candidate.owner == user)
                };
                let wrapper = self
                    .options
                    .wraps
                    .get(name)
                    .filter(|wrapper| !is_wrapper(wrapper));
                Some(Use {
                    wanted: reference.next.as_ref().or(wrapper).unwrap_or(name).clone(),
                    reference,
                    user,
                })
            }
            _ => None,
        };
        module.modifications.iter().filter_map(first_use).collect()
    }

    pub(super) fn report_unused_wraps(&mut self) {
        if self.options.wraps.is_empty() {
            return;
        }
        let uses = (0..self.placed.len()).flat_map(|user| self.uses(user));
        let wrapped: HashSet<_> = uses
            .filter(|usage| usage.wanted != usage.reference.name)
            .map(|usage| usage.reference.name)
            .collect();
        for name in self
            .options
            .wraps
            .keys()
            .filter(|name| !wrapped.contains(*name))
            .collect::<BTreeSet<_>>()
        {
            let hint = "--wrap only changes external references, and only those that no earlier \
                link has resolved";
            self.diagnostics
                .push(Code::UnusedWrap.says(format!("no use of `{name}` was wrapped"), hint));
        }
    }

    /// The definitions that a use could mean, best first.
    pub(super) fn meanings(&self, usage: &Use) -> impl Iterator<Item = &Candidate> {
        // EXTNEXT and `.next` look only in the scopes after that of their own module.
        let is_next = usage.reference.next.is_some();
        let after = is_next.then(|| self.placed[usage.user].scope);
        self.candidates(&usage.wanted)
            .iter()
            .filter(move |candidate| after.is_none_or(|scope| candidate.scope > scope))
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
            let error = problem.at(self.place_in(usage.user, usage.reference.span));
            let noted = best_two.iter().fold(error, |error, one| {
                error.note(
                    self.place_in(one.owner, one.definition.span),
                    "it is defined here",
                )
            });
            self.diagnostics.push(noted);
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
        let candidate = self
            .candidates(name)
            .iter()
            .find(|candidate| scope.is_none_or(|scope| candidate.scope == scope))?;
        Some(self.location(candidate).offset)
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
        let mut users: Vec<String> = uses
            .iter()
            .take(SHOWN)
            .map(|usage| self.placed[usage.user].module.title())
            .collect();
        if uses.len() > SHOWN {
            users.push(count(uses.len() - SHOWN, "other"));
        }
        let defined = self
            .placed
            .iter()
            .flat_map(|placed| &placed.module.definitions)
            .map(|definition| &*definition.name);
        let near = if self.diagnostics.has_room_to_show() {
            nearest(name, defined)
        } else {
            None
        };
        let hint = match near {
            _ if uses[0].reference.next.is_some() => {
                "the next definition must be in a shared object that is loaded later".into()
            }
            Some(near) => format!("did you mean `{near}`?"),
            None => "define it, or give the file or library that exports it".into(),
        };
        let problem = Code::UndefinedReference.says(
            format!(
                "`{name}` is not defined, and is used by {}",
                users.join(", ")
            ),
            hint,
        );
        uses.iter()
            .take(SHOWN)
            .skip(1)
            .fold(problem.at(place(&uses[0])), |error, usage| {
                error.note(place(usage), "also used here")
            })
    }

    pub(super) fn place_in(&self, index: usize, span: Span) -> Place {
        self.placed[index].module.place(span)
    }

    /// Where the program starts: at an entry label such as `main`, or else at the first entry point
    /// that a module's End record gives.
    pub fn entry(&mut self) -> Option<Location> {
        for label in self.target.architecture().entry_labels {
            if let Some(best) = self
                .candidates(label)
                .iter()
                .find(|candidate| candidate.scope == Scope::Program)
                .cloned()
            {
                let reference =
                    ExternalReference::new(best.definition.name.clone(), best.definition.span);
                self.resolve(&Use {
                    wanted: reference.name.clone(),
                    reference,
                    user: best.owner,
                });
                return Some(self.location(&best));
            }
        }
        let own = self
            .placed
            .iter()
            .filter(|placed| placed.scope == Scope::Program && placed.reason.is_none());
        own.filter_map(|placed| Some(placed.moved(placed.module.entry?)))
            .next()
    }
}
