//! Pass 2 of `link`: many modules become one module, which can still be relocated.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::estab::Candidate;
use super::relocate::{by_field, may_be_negative, overflow};
use super::resolve::Use;
use super::{Linker, Placed, Scope};
use crate::image::Image;
use crate::isa::{Location, PerSegment, Segment};
use crate::object::{
    Binding, Definition, ExternalReference, Modification, Module, Referent, Text, relocate,
};
use crate::source::{Code, Diagnostics};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// Every name must be defined, here or in a shared object.
    Executable,
    /// The result will be linked again. So names may stay undefined, and uses of weak and common
    /// names and of plain labels stay external references.
    Partial,
    /// Like `Partial`, but uses of every exported name stay external references, so that another
    /// module's definition can take their place at load time.
    Shared,
}

/// What a name that a module uses has become.
enum Meaning {
    /// The name has its final place in the merged module.
    Bound(Location),
    /// The name stays an external reference.
    Open(Arc<str>),
}

fn is_own(placed: &Placed) -> bool {
    placed.scope == Scope::Program
}

impl Linker {
    /// The modules of the program as one. The layout must have started at zero.
    pub fn merge(&mut self, product: Product) -> Result<Module, Diagnostics> {
        if product == Product::Executable {
            self.pull_start_up_routine();
        }
        self.pull_members();
        let mut own = Vec::from_iter(0..self.placed.len());
        own.retain(|&index| is_own(&self.placed[index]));
        self.place_bss(&own);
        if product == Product::Executable {
            self.place_commons(&own);
        }
        let mut merged = self.header(&own)?;
        let mut images = PerSegment::<Image>::default();
        let mut missing = Vec::new();
        for &index in &own {
            let mut meanings = HashMap::default();
            for usage in self.uses(index) {
                let written = usage.reference.name.clone();
                let meaning = self.meaning(usage, product, &mut merged, &mut missing);
                meanings.insert(written, meaning);
            }
            let placed = &self.placed[index];
            merged.unshareable.extend(placed.module.unshareable.clone());
            for text in &placed.module.text {
                images[text.at.segment].write(placed.moves.address(text.at), &text.bytes);
            }
            self.merge_modifications(index, &meanings, &mut images, &mut merged);
        }
        self.report_undefined(missing);
        // Each name is kept once. It is weak only if all its uses are weak.
        let (references, mut seen) = (&mut merged.references, HashSet::default());
        references.sort_by_key(|reference| reference.weak);
        references.retain(|reference| seen.insert(reference.name.clone()));
        merged.definitions = self.definitions(&own, &merged.name);
        merged.entry = self.entry();
        merged.is_shared = product == Product::Shared;
        for segment in Segment::ALL {
            for (offset, bytes) in images[segment].runs() {
                let (at, span) = (segment.at(offset), merged.span);
                merged.text.push(Text { at, bytes, span });
            }
        }
        self.report_unused_wraps();
        Ok(merged)
    }

    fn header(&mut self, own: &[usize]) -> Result<Module, Diagnostics> {
        let hint =
            "libraries and shared objects only supply what a program needs; give the program too";
        let Some(&first) = own.first() else {
            let problem = Code::NothingToRun.says("there is nothing to link", hint);
            return Err(problem.into());
        };
        let first = &self.placed[first].module;
        let mut texts = Vec::new();
        let mut start = u32::MAX;
        for &index in own {
            let addresses = self.placed[index].addresses(Segment::Text);
            start = start.min(addresses.start as u32);
            texts.push((addresses, index));
        }
        let (name, files) = (first.name.clone(), first.files.clone());
        let mut merged = Module::new(name, self.target, start, files, first.span);
        for &index in own {
            let module = &self.placed[index].module;
            if start == 0 && module.is_absolute() {
                let title = module.title();
                let problem = Code::NotRelocatable.says(
                    format!("{title} is absolute, and cannot join a program that moves"),
                    "give it as the first file, or assemble it with START 0 to make it relocatable",
                );
                return Err(problem.at(module.place(module.span)).into());
            }
        }
        for segment in Segment::MOVABLE {
            merged.lengths[segment] = self.layout.end(segment);
            for placed in &self.placed {
                // A shared object may ask for the alignment of a common block.
                if is_own(placed) || segment == Segment::Bss {
                    let alignment = &mut merged.alignments[segment];
                    *alignment = placed.module.alignments[segment].max(*alignment);
                }
            }
        }
        merged.lengths[Segment::Text] -= start;
        self.check_extents(texts);
        Ok(merged)
    }

    fn meaning(
        &mut self,
        usage: Use,
        product: Product,
        merged: &mut Module,
        missing: &mut Vec<Use>,
    ) -> Meaning {
        let found = self.resolve(&usage);
        if let Some(candidate) = &found
            && !self.stays_open(candidate, product)
        {
            return Meaning::Bound(self.location(candidate));
        }
        let name = match usage.reference.next {
            Some(_) => usage.reference.name.clone(),
            None => usage.wanted.clone(),
        };
        let is_in_program = matches!(&found, Some(candidate) if candidate.scope == Scope::Program);
        if !is_in_program {
            merged.references.push(ExternalReference {
                name: name.clone(),
                ..usage.reference.clone()
            });
        }
        let must_be_found = product == Product::Executable && !self.lacks_shared_object;
        if found.is_none() && must_be_found && !usage.reference.weak {
            missing.push(usage);
        }
        Meaning::Open(name)
    }

    /// Whether a use of this definition stays an external reference.
    fn stays_open(&self, candidate: &Candidate, product: Product) -> bool {
        if candidate.scope != Scope::Program {
            return true;
        }
        match (product, candidate.definition.binding) {
            (Product::Executable, _) | (Product::Partial, Binding::Strong) => false,
            // A later file may export the name of a plain label. That does not hold for a section.
            (_, Binding::Implicit) => !self.target.architecture().module_name_is_symbol,
            _ => true,
        }
    }

    /// Rewrites a module's modifications for the merged module, and adds the offsets that are now
    /// known to their fields.
    fn merge_modifications(
        &mut self,
        index: usize,
        meanings: &HashMap<Arc<str>, Meaning>,
        images: &mut PerSegment<Image>,
        merged: &mut Module,
    ) {
        let placed = &self.placed[index];
        for terms in by_field(&placed.module) {
            let (at, field) = (placed.moved(terms[0].at), terms[0].field);
            let mut sum = 0;
            let mut kept = Vec::<Modification>::new();
            for &term in &terms {
                let (referent, offset) = match &term.referent {
                    Referent::Segment(segment) => (term.referent.clone(), placed.moves[*segment]),
                    Referent::Symbol(name) => match &meanings[name] {
                        Meaning::Bound(location) => {
                            (Referent::Segment(location.segment), location.offset)
                        }
                        Meaning::Open(name) => (Referent::Symbol(name.clone()), 0),
                    },
                };
                let mut new = Modification {
                    at,
                    referent,
                    ..term.clone()
                };
                if field.has_addend() {
                    new.addend = new.addend.wrapping_add_unsigned(offset);
                    kept.push(new);
                    continue;
                }
                sum += term.amount(offset);
                new.addend = 0;
                let never_moves = match new.referent {
                    Referent::Segment(segment) => segment == Segment::Fixed || merged.is_absolute(),
                    Referent::Symbol(_) => false,
                };
                // Adding an address and subtracting it cancel out, as in `BUFEND-BUFFER`.
                let opposite = kept.iter().rposition(|other| {
                    other.referent == new.referent && other.negative != new.negative
                });
                if let Some(opposite) = opposite {
                    kept.remove(opposite);
                } else if !never_moves {
                    kept.push(new);
                }
            }
            let negative = |held| may_be_negative(&placed.module, &terms, held);
            if sum != 0 {
                let image = &mut images[at.segment];
                let (_, after) =
                    relocate(image, self.target.endian, (at.offset, field), sum, negative);
                if after.is_none() {
                    self.diagnostics
                        .push(overflow(&placed.module, terms[0], at.offset));
                }
            }
            merged.modifications.extend(kept);
        }
    }

    /// The definitions that won, and all plain labels. If two plain labels have one name, both are
    /// kept, so a use of that name is still ambiguous.
    fn definitions(&self, own: &[usize], merged_name: &str) -> Vec<Definition> {
        let mut definitions = Vec::new();
        for &index in own {
            let module = &self.placed[index].module;
            let loses_its_name =
                self.target.architecture().module_name_is_symbol && *module.name != *merged_name;
            let mut names = Vec::from_iter(module.definitions.iter().map(|own| &own.name));
            if loses_its_name {
                names.push(&module.name);
            }
            let mut seen = HashSet::default();
            for name in names {
                if seen.insert(name)
                    && let Some(candidate) = self.surviving(name, index)
                {
                    definitions.push(self.carried_over(candidate));
                }
            }
        }
        definitions
    }

    /// A module's definition of a name, if it won, or if only plain labels have the name.
    fn surviving(&self, name: &str, owner: usize) -> Option<&Candidate> {
        let candidates = self.candidates(name).iter();
        let mut rivals = candidates.filter(|candidate| candidate.scope == Scope::Program);
        let best = rivals.next()?;
        if best.definition.binding != Binding::Implicit {
            return Some(best).filter(|best| best.owner == owner);
        }
        // Records cannot give two sections one name. With neither, a use of it is still an error.
        if self.target.architecture().module_name_is_symbol
            && rivals.clone().any(|it| it.owner != best.owner)
        {
            return None;
        }
        [best]
            .into_iter()
            .chain(rivals)
            .find(|it| it.owner == owner)
    }

    fn carried_over(&self, candidate: &Candidate) -> Definition {
        let mut definition = candidate.definition.clone();
        if !self.is_unplaced_common(&definition) {
            definition.at = self.location(candidate);
            if definition.binding == Binding::Common {
                definition.binding = Binding::Strong;
            }
        }
        definition
    }
}
