//! An object's sections, symbols and relocation entries, as `nm` and `objdump -dr` show them.

use super::{columns, object_code};
use crate::image::Image;
use crate::isa::{Field, Location, Named, Segment};
use crate::object::{Binding, Modification, Module, Referent};
use crate::source::{count, printable};

pub fn object_tables(modules: &[Module]) -> String {
    let mut parts = Vec::new();
    for module in modules {
        parts.push(section(module));
        let images = module.images();
        let mut entries = Vec::new();
        for modification in &module.modifications {
            let image = &images[modification.at.segment];
            entries.push(entry(module, modification, image));
        }
        for (title, rows) in [
            ("Symbols", symbols(module)),
            ("Relocation entries", entries),
        ] {
            parts.push(match rows.is_empty() {
                true => format!("{title}: none\n"),
                false => format!("{title}\n{}", columns(&rows)),
            });
        }
    }
    parts.join("\n")
}

fn section(module: &Module) -> String {
    let kind = match (module.is_shared, module.is_absolute()) {
        (true, _) => "a shared object",
        (false, true) => "absolute",
        (false, false) => "relocatable",
    };
    let mut rows = Vec::new();
    for segment in Segment::MOVABLE {
        let extent = module.extent(segment);
        if !extent.is_empty() {
            let start = module.target.address(extent.start);
            rows.push([
                segment.name().into(),
                format!("{} from {start}", count(extent.len(), "byte")),
            ]);
        }
    }
    if let Some(at) = module.own_entry() {
        rows.push(["entry".into(), location(module, at)]);
    }
    for file in &module.needs {
        rows.push(["needs".into(), file.clone()]);
    }
    let title = printable(&module.title()).into_owned();
    format!("Section {title}, {kind}\n{}", columns(&rows))
}

fn location(module: &Module, at: Location) -> String {
    let address = module.target.address(at.offset);
    match module.target.architecture().has_segments || at.segment == Segment::Fixed {
        true => format!("{} {address}", at.segment.name()),
        false => address,
    }
}

fn symbols(module: &Module) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for definition in &module.definitions {
        let value = match definition.binding {
            Binding::Common => count(definition.at.offset as usize, "byte"),
            _ => location(module, definition.at),
        };
        let binding = match definition.binding {
            Binding::Implicit => "a plain label",
            other => other.name(),
        };
        rows.push(vec![definition.name.to_string(), value, binding.into()]);
    }
    for reference in &module.references {
        let binding = match &reference.next {
            Some(hidden) => format!("the next definition of {hidden}"),
            None if reference.weak => "external, weak".into(),
            None => "external".into(),
        };
        rows.push(vec![
            reference.name.to_string(),
            "undefined".into(),
            binding,
        ]);
    }
    rows
}

/// The field, what is added to it, and the instruction or the word that holds it.
fn entry(module: &Module, modification: &Modification, image: &Image) -> Vec<String> {
    let (target, Modification { at, field, .. }) = (module.target, modification);
    let mut term = String::from(if modification.negative { "-" } else { "+" });
    term += &match &modification.referent {
        Referent::Symbol(name) => name.to_string(),
        Referent::Segment(segment) if field.has_addend() => segment.name().into(),
        Referent::Segment(_) => module.title(),
    };
    if modification.addend != 0 {
        term += &format!("{:+}", modification.addend);
    }
    let is_data = matches!(field, Field::HalfBytes(6..) | Field::W32);
    // An address field starts in the second byte of its instruction.
    let is_inside = matches!(field, Field::HalfBytes(..6));
    let start = at.offset.saturating_sub(is_inside.into());
    let mut bytes = image.read(start..start.saturating_add(4));
    let (mut text, length) = match target.describe(&bytes, start) {
        Some(description) if !is_data => description,
        _ => ("a word of data".into(), target.word_size() as usize),
    };
    bytes.truncate(length);
    if !is_data {
        text += ", before it is modified";
    }
    let kind = if *field == Field::MaskedWord {
        "bit".into()
    } else {
        field.name()
    };
    vec![
        location(module, *at),
        kind,
        term,
        object_code(&bytes, target),
        text,
    ]
}
