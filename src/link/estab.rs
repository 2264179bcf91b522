//! The external symbol table (the book's ESTAB), and which definition of a name wins.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{LinkEvent, Linker, Placed, Scope};
use crate::isa::{Location, Segment};
use crate::object::{Binding, Definition, Module};
use crate::source::{Code, Diagnostic};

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
    pub fn rank(&self) -> impl Ord + use<> {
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
        // Members are linked as they are needed. That must not choose between weak definitions.
        let order = |it: &Candidate| {
            let is_weak = it.definition.binding == Binding::Weak;
            (it.rank(), self.library.turn(it.owner).filter(|_| is_weak))
        };
        let position = rivals.partition_point(|rival| order(rival) <= order(&new));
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
