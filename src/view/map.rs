//! Where the linker put everything, and how it computed each modified field.

use super::columns;
use crate::isa::{Named, Segment, Target};
use crate::link::{Applied, Linker, Placed, Scope};
use crate::object::Binding;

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
    for placed in linker.placed().iter().filter(|placed| includes(placed)) {
        let module = &placed.module;
        let source = module.source();
        let mut origin = match placed.scope {
            Scope::Program => placed.reason.clone(),
            Scope::Preloaded(_) => Some(format!("preloaded from {}", source.name())),
            Scope::Shared(_) => Some(format!("shared, from {}", source.name())),
        };
        for segment in Segment::ALL {
            let definitions = module
                .definitions
                .iter()
                .filter(|d| d.at.segment == segment && d.binding != Binding::Common);
            let addresses = placed.addresses(segment);
            let length = module.lengths[segment];
            if length > 0 || segment == Segment::Text {
                let name = if target.architecture().has_segments {
                    format!("{}.{}", module.title(), segment.name())
                } else {
                    module.title()
                };
                rows.push(vec![
                    name,
                    target.address(addresses.start as u32),
                    target.address(length),
                    origin.take().unwrap_or_default(),
                ]);
            }
            for definition in definitions {
                let address = placed.moves.address(definition.at);
                let note = match definition.binding {
                    Binding::Implicit => "",
                    _ if linker.address_of(&definition.name, None) != Some(address) => "overridden",
                    Binding::Weak => "weak",
                    _ => "",
                };
                rows.push(vec![
                    format!("  {}", definition.name),
                    target.address(address),
                    String::new(),
                    note.into(),
                ]);
            }
        }
    }
    let commons = linker.commons().iter();
    rows.extend(commons.map(|common| {
        vec![
            common.name.to_string(),
            target.address(common.at.offset),
            target.address(common.size),
            "common".into(),
        ]
    }));
    rows.extend(
        landmarks
            .iter()
            .map(|(name, address)| vec![format!("({name})"), target.address(*address)]),
    );
    rows
}

/// A row for each field: its address, what it held, what was added, and what it holds now.
pub fn explanation(modified: &[Applied], target: Target) -> String {
    columns(&explanation_rows(modified, target))
}

pub fn explanation_rows(modified: &[Applied], target: Target) -> Vec<[String; 5]> {
    let row = |applied: &Applied| {
        let Applied {
            address,
            field,
            before,
            after,
            ref terms,
        } = *applied;
        let digits = field.bits().div_ceil(4) as usize;
        let term = |(name, amount): &(String, i64)| {
            format!(
                "{} {name} ({})",
                if *amount < 0 { '-' } else { '+' },
                target.address(amount.abs())
            )
        };
        let terms: Vec<String> = terms.iter().map(term).collect();
        let sum = match field.rule() {
            None => format!("{:0digits$X} {}", before & field.mask(), terms.join(" ")),
            Some(rule) => format!("{rule} of {}", terms.join(" ").trim_start_matches("+ ")),
        };
        let size = 2 * field.size();
        [
            format!("M {}", target.address(address)),
            field.name(),
            sum,
            format!("= {:0digits$X}", after & field.mask()),
            format!("{before:0size$X} becomes {after:0size$X}"),
        ]
    };
    modified.iter().map(row).collect()
}
