//! A MIPS shared object's references to its own exports.
//!
//! The assembler writes them as offsets into a segment. A shared object must name them, so that
//! the loader can send them to an earlier definition. Otherwise a variable that the program defines
//! too would exist twice. A SIC/XE section always uses its own definitions, since most of its
//! references are PC-relative and cannot be sent elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use super::Linker;
use super::relocate::by_field;
use crate::image::Image;
use crate::isa::{Field, Location, Segment};
use crate::object::{Binding, Definition, Modification, Module, Referent};
use crate::source::Code;

type LabelsByPlace<'a> = BTreeMap<Location, Vec<&'a Definition>>;

/// Turns each reference to an export of `module` into a reference to its name, unless the name is
/// to be `left` alone.
pub fn open_own_exports(module: &mut Module, left: impl Fn(&str) -> bool) {
    if !module.target.architecture().has_segments {
        return;
    }
    let mut labels = LabelsByPlace::new();
    let mut exports = BTreeMap::new();
    for definition in module.definitions.iter().filter(|it| it.is_address()) {
        labels.entry(definition.at).or_default().push(definition);
        if definition.binding == Binding::Strong && !left(&definition.name) {
            exports.insert(&*definition.name, definition);
        }
    }
    let images = module.images();
    let (mut opened, mut segments_in_doubt) = (BTreeMap::new(), BTreeSet::new());
    for terms in by_field(module) {
        let [term] = terms[..] else { continue };
        let image = &images[term.at.segment];
        let Some(target) = target_of(module, term, image) else {
            continue;
        };
        let place = module.place(term.span);
        let mut names = Vec::new();
        if !place.is_whole_line() && !term.span.is_generated() {
            // The module comes straight from a source, whose operand has the name.
            let operand = &place.line_text()[place.columns()];
            names.extend(operand.split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c)));
        } else {
            let meant = labels_meant(module, term, target, image, &labels);
            if meant.is_empty() && target.segment != Segment::Text {
                segments_in_doubt.insert(target.segment);
            }
            names.extend(meant.iter().map(|label| &*label.name));
        }
        names.retain(|name| exports.contains_key(name));
        if let [name] = names[..] {
            opened.insert(term.at, exports[name].clone());
        }
    }
    exports.retain(|_, export| segments_in_doubt.contains(&export.at.segment));
    let unshareable = Vec::from_iter(exports.values().map(|it| it.name.clone()));
    module.unshareable.extend(unshareable);
    for modification in &mut module.modifications {
        if let Some(export) = opened.remove(&modification.at) {
            modification.referent = Referent::Symbol(export.name);
            modification.addend = modification.addend.wrapping_sub_unsigned(export.at.offset);
        }
    }
}

/// The labels that a field of an object file must mean. There are none if that is in doubt.
fn labels_meant<'a>(
    module: &Module,
    term: &Modification,
    target: Location,
    image: &Image,
    labels: &'a LabelsByPlace,
) -> &'a [&'a Definition] {
    let segment = target.segment;
    let mut in_segment = labels.range(segment.at(0)..=segment.at(u32::MAX));
    // `table+40` and `table-4($t0)` may reach into a neighbour, if there is one.
    let meant = match (in_segment.next(), in_segment.next()) {
        (Some((_, only)), None) if segment != Segment::Text => Some(only),
        _ if segment == Segment::Text || is_direct_use(module, term, image) => labels.get(&target),
        _ => None,
    };
    // A routine's first label may be that of a loop too, but only a routine is called.
    let is_call = instruction_at(module, term.at.offset, image).starts_with("jal");
    match meant {
        Some(found) if found.len() == 1 || is_call => found,
        _ => &[],
    }
}

/// The place in the module that a field points to, if it is one.
fn target_of(module: &Module, term: &Modification, image: &Image) -> Option<Location> {
    let (Referent::Segment(segment), false) = (&term.referent, term.negative) else {
        return None;
    };
    if term.field.has_addend() {
        return Some(segment.at(term.addend as u32));
    }
    let held = image.read(term.at.offset..term.at.offset + term.field.size() as u32);
    Some(segment.at(module.target.endian.read(&held) as u32 & term.field.mask()))
}

fn instruction_at(module: &Module, start: u32, image: &Image) -> String {
    let bytes = image.read(start..start.saturating_add(4));
    module.target.describe(&bytes, start).unwrap_or_default().0
}

/// Whether an instruction loads or stores at just this address. With an index, it would have an
/// `addu` between its two halves.
fn is_direct_use(module: &Module, term: &Modification, image: &Image) -> bool {
    let text_at = |start| instruction_at(module, start, image);
    let (before, at) = (term.at.offset.saturating_sub(4), term.at.offset);
    match term.field {
        Field::Lo16 => text_at(at).contains('(') && text_at(before).starts_with("lui"),
        field => field == Field::Ha16,
    }
}

impl Linker {
    /// Refuses to replace a variable that its shared object would go on using.
    pub(super) fn check_unshareable(&mut self, owner: usize) {
        let module = &self.placed[owner].module;
        for name in &module.unshareable {
            let Some(winner) = self.winner(name).filter(|it| it.owner != owner) else {
                continue;
            };
            let title = module.title();
            let problem = Code::DuplicateDefinition.says(
                format!("`{name}` is defined in {title} too, which cannot share it"),
                "an object file does not say which addresses mean this variable; link the shared \
                 object from its source, or rename one of the two",
            );
            let place = self.place_in(winner.owner, winner.definition.span);
            self.diagnostics.push(problem.at(place));
        }
    }
}
