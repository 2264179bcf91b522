//! Where the linker put everything, and how it computed each modified field.

use std::collections::BTreeMap;

use super::columns;
use crate::isa::{Field, Segment, Target};
use crate::link::{Applied, AppliedTerm, LinkEvent, Linker, Placed, Scope, precedence_rule};
use crate::object::{Binding, Definition, Referent};
use crate::source::count;

/// A row for each section with its address and length, and under it a row for each of its names.
/// `landmarks` are further addresses, such as the entry point.
pub fn map(
    linker: &Linker,
    includes: impl Fn(&Placed) -> bool,
    landmarks: &[(&str, u32)],
) -> String {
    columns(&map_rows(linker, includes, landmarks))
}

pub fn map_rows(
    linker: &Linker,
    includes: impl Fn(&Placed) -> bool,
    landmarks: &[(&str, u32)],
) -> Vec<Vec<String>> {
    let target = linker.target();
    let mut rows = Vec::new();
    for (index, placed) in linker.placed().iter().enumerate() {
        if !includes(placed) {
            continue;
        }
        let module = &placed.module;
        let source = module.source();
        let mut origin = match placed.scope {
            Scope::Program => placed.reason.clone(),
            Scope::Preloaded(_) => Some(format!("preloaded from {}", source.name())),
            Scope::Shared(_) => Some(format!("shared, from {}", source.name())),
        };
        for segment in Segment::ALL {
            let addresses = placed.addresses(segment);
            let length = module.lengths[segment];
            if length > 0 || segment == Segment::Text {
                rows.push(vec![
                    module.segment_title(segment),
                    target.address(addresses.start as u32),
                    target.address(length),
                    origin.take().unwrap_or_default(),
                ]);
            }
            for definition in &module.definitions {
                if definition.at.segment != segment || definition.binding == Binding::Common {
                    continue;
                }
                let address = placed.moves.address(definition.at);
                let note = standing(linker, definition, index);
                rows.push(vec![
                    format!("  {}", definition.name),
                    target.address(address),
                    String::new(),
                    note,
                ]);
            }
        }
    }
    for (index, placed) in linker.placed().iter().enumerate() {
        for definition in &placed.module.definitions {
            let is_lost = linker.overriding(definition, index).is_some();
            if includes(placed) && definition.binding == Binding::Common && is_lost {
                let (title, size) = (placed.module.title(), definition.at.offset as usize);
                let (size, fate) = (count(size, "byte"), standing(linker, definition, index));
                let text = format!("{} in {title}, {size}, {fate}", definition.name);
                rows.push(remark("common", text));
            }
        }
        if !includes(placed) {
            let file = placed.module.source();
            let text = format!("{} is bound at load time", file.file_name());
            rows.push(remark("shared", text));
        }
    }
    for (name, wrapper) in BTreeMap::from_iter(linker.wraps()) {
        let text = format!("references to {name} go to {wrapper}");
        rows.push(remark("wrapped", text));
    }
    for common in linker.commons() {
        let name = common.name.to_string();
        let (address, size) = (
            target.address(common.at.offset),
            target.address(common.size),
        );
        rows.push(vec![name, address, size, "common".into()]);
    }
    for (name, address) in landmarks {
        rows.push(vec![format!("({name})"), target.address(*address)]);
    }
    rows
}

fn remark(kind: &str, text: String) -> Vec<String> {
    vec![format!("({kind})"), String::new(), String::new(), text]
}

/// Whether a definition of the section `owner` is the one that counts, and why not.
fn standing(linker: &Linker, definition: &Definition, owner: usize) -> String {
    let own = &linker.placed()[owner];
    let (winner, best) = match linker.overriding(definition, owner) {
        _ if definition.binding == Binding::Implicit => return String::new(),
        None if definition.binding == Binding::Weak => return "weak".into(),
        None => return String::new(),
        Some((winner, best)) => (&linker.placed()[winner], best),
    };
    let rule = precedence_rule(best.binding, definition.binding, winner.scope == own.scope);
    let title = winner.module.title();
    // A section's own references reach its strong definition, unless they go through ESTAB.
    let refers_to = |referent| {
        own.module
            .modifications
            .iter()
            .any(|it| it.referent == referent)
    };
    let asks_linker = refers_to(Referent::Symbol(definition.name.clone()));
    if definition.binding == Binding::Strong && !asks_linker {
        let own_title = own.module.title();
        return format!("{own_title} keeps it, and other files get that of {title}");
    }
    // In a linked program, the references to a weak definition have their addresses already.
    let has_own_references = refers_to(Referent::Segment(definition.at.segment));
    if winner.scope != own.scope && !asks_linker && has_own_references {
        return format!("overridden by {title}, except where a link has resolved it already");
    }
    format!("overridden by {title}: {rule}")
}

/// A row for each field: its address, what it held, what was added, and what it holds now.
pub fn explanation(linker: &Linker) -> String {
    columns(&explanation_rows(linker))
}

pub fn explanation_rows(linker: &Linker) -> Vec<[String; 5]> {
    let mut rows = Vec::new();
    for event in linker.events() {
        if let LinkEvent::Modify { applied } = event {
            rows.push(arithmetic(applied, linker.target()));
        }
    }
    rows
}

/// The record, the field, the sum, its result, and the change in memory.
pub fn arithmetic(applied: &Applied, target: Target) -> [String; 5] {
    let (field, before, after) = (applied.field, applied.before, applied.after);
    let digits = field.bits().div_ceil(4) as usize;
    let mut terms = Vec::new();
    for AppliedTerm { name, amount, .. } in &applied.terms {
        let sign = if *amount < 0 { '-' } else { '+' };
        terms.push(format!("{sign} {name} ({})", target.address(amount.abs())));
    }
    let sum = match field.rule() {
        None => format!("{:0digits$X} {}", before & field.mask(), terms.join(" ")),
        Some(rule) => format!("{rule} of {}", terms.join(" ").trim_start_matches("+ ")),
    };
    let size = 2 * field.size();
    // No Modification record stands behind a relocation bit.
    let cause = if field == Field::MaskedWord {
        "bit"
    } else {
        "M"
    };
    [
        format!("{cause} {}", target.address(applied.address)),
        field.name(),
        sum,
        format!("= {:0digits$X}", after & field.mask()),
        format!("{before:0size$X} becomes {after:0size$X}"),
    ]
}
