//! The arithmetic of Modification records.

use std::sync::Arc;

use foldhash::HashMap;

use super::{LinkEvent, Linker, Placed};
use crate::image::Image;
use crate::isa::{Field, Named, Segment};
use crate::object::{Modification, Module, Referent, relocate};
use crate::source::{Code, Diagnostic, Span};

/// The arithmetic of one modified field.
#[derive(Clone, Debug)]
pub struct Applied {
    pub address: u32,
    pub field: Field,
    pub before: u32,
    pub after: u32,
    pub terms: Vec<AppliedTerm>,
}

/// What one Modification record, or one relocation bit, adds to a field.
#[derive(Clone, Debug)]
pub struct AppliedTerm {
    pub name: String,
    pub amount: i64,
    /// The place of the record.
    pub span: Span,
}

/// A module's modifications, grouped by field. Only the final sum of a field must fit in it.
pub(super) fn by_field(module: &Module) -> Vec<Vec<&Modification>> {
    let mut sorted: Vec<&Modification> = module.modifications.iter().collect();
    sorted.sort_by_key(|modification| (modification.at, modification.field));
    let fields = sorted.chunk_by(|a, b| (a.at, a.field) == (b.at, b.field));
    fields.map(|terms| terms.to_vec()).collect()
}

/// Whether the value `held` in a field may be a negative constant. It cannot be if it is an address
/// within the module and no external symbol is added to it.
pub(super) fn may_be_negative(module: &Module, terms: &[&Modification], held: u32) -> bool {
    let is_symbol = |term: &&Modification| matches!(term.referent, Referent::Symbol(_));
    held > module.extent(Segment::Text).end || terms.iter().any(is_symbol)
}

pub(super) fn overflow(module: &Module, first: &Modification, address: u32) -> Diagnostic {
    let bits = match first.field {
        Field::MaskedWord => 15,
        field => field.bits(),
    };
    let address = module.target.address(address);
    let message =
        format!("the address that belongs at {address} does not fit its {bits}-bit field");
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

/// The address of each symbol that one module uses.
pub(super) type SymbolAddresses = HashMap<Arc<str>, u32>;

/// What one Modification record adds. `None` if its symbol is undefined.
fn amount(record: &Modification, placed: &Placed, addresses: &SymbolAddresses) -> Option<i64> {
    let address = match &record.referent {
        Referent::Segment(segment) => placed.moves[*segment],
        Referent::Symbol(name) => *addresses.get(name)?,
    };
    Some(record.amount(address))
}

impl Linker {
    /// Applies the Modification records of a section, field by field.
    pub(super) fn modify_fields(
        &mut self,
        owner: usize,
        addresses: &SymbolAddresses,
        memory: &mut Image,
    ) {
        let placed = &self.placed[owner];
        let module = &placed.module;
        'fields: for records in by_field(module) {
            let (mut sum, mut terms) = (0, Vec::new());
            for record in &records {
                // An undefined symbol is reported once, at the end, and its fields are left alone.
                let Some(amount) = amount(record, placed, addresses) else {
                    continue 'fields;
                };
                sum += amount;
                if self.options.is_observed {
                    let (name, span) = (term_name(module, record), record.span);
                    terms.push(AppliedTerm { name, amount, span });
                }
            }
            let (address, field) = (placed.moves.address(records[0].at), records[0].field);
            let negative = |held| may_be_negative(module, &records, held);
            let (before, after) =
                relocate(memory, self.target.endian, (address, field), sum, negative);
            // A relocation bit adds to a whole word, but its address must stay below the x bit.
            let fits = |after: &u32| field != Field::MaskedWord || before >> 15 == after >> 15;
            let Some(after) = after.filter(fits) else {
                let mut error = overflow(module, records[0], address);
                if self.options.allows_field_overflow {
                    error = error.into_warning();
                }
                self.diagnostics.push(error);
                continue;
            };
            if self.options.is_observed {
                let applied = Applied {
                    address,
                    field,
                    before,
                    after,
                    terms,
                };
                self.events.push(LinkEvent::Modify { applied });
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
