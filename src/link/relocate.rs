//! Pass 2 of loading: each module's Text records in order, and then its Modification records.

use std::sync::Arc;

use foldhash::HashMap;

use super::Linker;
use crate::image::Image;
use crate::isa::{Field, Named, Segment};
use crate::object::{Modification, Module, Referent, relocate};
use crate::source::{Code, Diagnostic};

/// What the linking loader gives.
#[derive(Clone, Debug, Default)]
pub struct LinkedImage {
    pub memory: Image,
    /// Each field that was modified, if the options ask for that.
    pub modified: Vec<Applied>,
}

/// The arithmetic of one modified field.
#[derive(Clone, Debug)]
pub struct Applied {
    pub address: u32,
    pub field: Field,
    pub before: u32,
    pub after: u32,
    /// The name and the amount of each term.
    pub terms: Vec<(String, i64)>,
}

/// A module's modifications, grouped by field. Only the final sum of a field must fit in it.
pub(super) fn by_field(module: &Module) -> Vec<Vec<&Modification>> {
    let mut sorted: Vec<&Modification> = module.modifications.iter().collect();
    sorted.sort_by_key(|modification| (modification.at, modification.field));
    sorted
        .chunk_by(|a, b| (a.at, a.field) == (b.at, b.field))
        .map(<[_]>::to_vec)
        .collect()
}

/// Whether the value `held` in a field may be a negative constant. It cannot be if it is an address
/// within the module and no external symbol is added to it.
pub(super) fn may_be_negative(module: &Module, terms: &[&Modification], held: u32) -> bool {
    held > module.extent(Segment::Text).end
        || terms
            .iter()
            .any(|term| matches!(term.referent, Referent::Symbol(_)))
}

pub(super) fn overflow(module: &Module, first: &Modification, address: u32) -> Diagnostic {
    let message = format!(
        "the address that belongs at {} does not fit its {}-bit field",
        module.target.address(address),
        first.field.bits()
    );
    let hint = match first.field {
        Field::J26 | Field::Pc16 => {
            "a branch or a jump cannot reach data, or go between .text and .ktext; for a far \
             target, load its address with `la` and jump with `jr`"
        }
        _ => {
            "load the program at a lower address, or use an instruction with a wider address field"
        }
    };
    Code::FieldOverflow
        .says(message, hint)
        .at(module.place(first.span))
}

impl Linker {
    /// Loads every module that was added since the last call. `memory` holds the bytes that
    /// load-and-go has put in place already.
    pub fn load(&mut self, memory: Image) -> LinkedImage {
        let mut image = LinkedImage {
            memory,
            modified: Vec::new(),
        };
        self.pull_members();
        let data_end = self.layout.end(Segment::Data);
        self.layout.resume_at(Segment::Bss, data_end);
        self.place_bss(|_| true);
        self.place_commons(|_| true);
        self.layout
            .resume_at(Segment::Data, self.layout.end(Segment::Bss));
        let segments = |index: usize| {
            Segment::MOVABLE.map(|segment| (self.placed[index].addresses(segment), index))
        };
        self.check_extents((0..self.placed.len()).flat_map(segments).collect());
        let fits = !self.diagnostics.has_errors();
        let mut missing = Vec::new();
        let unfinished = self.finished..self.placed.len();
        self.finished = unfinished.end;
        for index in unfinished {
            let mut addresses = HashMap::default();
            for usage in self.uses(index) {
                let address = match self.resolve(&usage) {
                    Some(found) => self.location(&found).offset,
                    None if usage.reference.weak => 0,
                    None => {
                        missing.push(usage);
                        continue;
                    }
                };
                addresses.insert(usage.reference.name, address);
            }
            if fits {
                self.copy_text(index, &mut image.memory);
                self.modify(index, &addresses, &mut image);
            }
        }
        self.report_undefined(missing);
        image
    }

    fn copy_text(&mut self, index: usize, memory: &mut Image) {
        let placed = &self.placed[index];
        let images = placed.module.images();
        let runs = Segment::ALL.into_iter().flat_map(|segment| {
            images[segment]
                .runs()
                .into_iter()
                .map(move |(offset, run)| (segment.at(offset), run))
        });
        let clashes = runs.filter_map(|(at, bytes)| memory.write(placed.moves.address(at), &bytes));
        if let Some(address) = clashes.min() {
            let message = format!(
                "address {} already holds other code or data",
                self.target.address(address)
            );
            let problem = Code::Overlap.says(
                message,
                "change the address of one of the two parts, so that they do not overlap",
            );
            self.diagnostics
                .push(problem.at(placed.module.place(placed.module.span)));
        }
    }

    fn modify(
        &mut self,
        index: usize,
        addresses: &HashMap<Arc<str>, u32>,
        image: &mut LinkedImage,
    ) {
        let module = &self.placed[index].module;
        let moves = self.placed[index].moves;
        let amount = |term: &&Modification| match &term.referent {
            Referent::Segment(segment) => Some(term.amount(moves[*segment])),
            Referent::Symbol(name) => Some(term.amount(*addresses.get(name)?)),
        };
        for terms in by_field(module) {
            let Some(sum) = terms.iter().map(amount).sum() else {
                continue;
            };
            let address = moves.address(terms[0].at);
            let field = terms[0].field;
            let (before, after) = relocate(
                &mut image.memory,
                self.target.endian,
                (address, field),
                sum,
                |held| may_be_negative(module, &terms, held),
            );
            match after {
                None if self.options.allows_field_overflow => self
                    .diagnostics
                    .push(overflow(module, terms[0], address).into_warning()),
                None => self.diagnostics.push(overflow(module, terms[0], address)),
                Some(after) if self.options.explains => {
                    let terms = terms
                        .iter()
                        .map(|term| (term_name(module, term), amount(term).unwrap_or(0)))
                        .collect();
                    image.modified.push(Applied {
                        address,
                        field,
                        before,
                        after,
                        terms,
                    });
                }
                Some(_) => {}
            }
        }
    }
}

fn term_name(module: &Module, term: &Modification) -> String {
    let name = match &term.referent {
        Referent::Symbol(name) => name.to_string(),
        Referent::Segment(segment) if term.field.has_addend() => {
            format!("{}.{}", module.title(), segment.name())
        }
        Referent::Segment(_) => module.title(),
    };
    if term.addend == 0 {
        name
    } else {
        format!("{name}{:+}", term.addend)
    }
}
