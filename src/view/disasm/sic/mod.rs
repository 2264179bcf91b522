//! SIC and SIC/XE source: each section with its names, its code and its data.

mod flow;
mod instruction;

use std::collections::{BTreeMap, BTreeSet};

use super::{DisassembledLine, Labels, fields, sum};
use crate::image::Image;
use crate::isa::sic::{Instruction, SIC_MEMORY, decode};
use crate::isa::{Endian, Field, Location, Machine, Segment, sign_extend};
use crate::object::{Binding, Modification, Module, Referent};
use flow::FoundCode;
pub use flow::{code_target, find_code};

const BYTES_PER_LINE: usize = 12;

pub(super) fn lines(modules: &[Module]) -> Vec<DisassembledLine> {
    let images: Vec<Image> = modules
        .iter()
        .map(|module| std::mem::take(&mut module.images()[Segment::Text]))
        .collect();
    let codes: Vec<FoundCode> = modules
        .iter()
        .zip(&images)
        .map(|(module, image)| find_code(module, image))
        .collect();
    let is_xe = is_xe(modules, &codes);
    let mut lines = Vec::new();
    let mut entry = None;
    for (index, ((module, image), code)) in modules.iter().zip(&images).zip(&codes).enumerate() {
        let mut section = SectionDisassembler {
            module,
            image,
            code,
            is_xe,
            labels: Labels::new(module),
            fields: fields(module),
            base: None,
        };
        if entry.is_none()
            && let Some(at) = module.entry
        {
            entry = Some(section.labels.name(at, || "ENTRY".into()));
        }
        let opening = match index {
            0 => DisassembledLine::new("START", format!("{:X}", module.start)),
            _ => DisassembledLine::new("CSECT", ""),
        };
        lines.push(opening.labelled(&*module.name));
        // NOBASE emits nothing, but it tells the assembler that the program is for SIC/XE.
        if is_xe && index == 0 {
            lines.push(DisassembledLine::new("NOBASE", ""));
        }
        lines.extend(section.linkage());
        lines.extend(section.body());
    }
    lines.push(DisassembledLine::new("END", entry.unwrap_or_default()));
    lines
}

fn is_standard(instruction: &Instruction) -> bool {
    decode(&instruction.encode(), Machine::Sic).is_some()
}

/// Whether the program is for SIC/XE. The instructions vote on this, because a few of them may
/// really be data that was mistaken for code.
fn is_xe(modules: &[Module], codes: &[FoundCode]) -> bool {
    let is_wide = |module: &Module| {
        module.extent(Segment::Text).end > SIC_MEMORY
            || module
                .modifications
                .iter()
                .any(|m| m.field == Field::HalfBytes(5))
    };
    let instructions = codes.iter().flat_map(FoundCode::values);
    let votes: i64 = instructions
        .map(|(instruction, _)| if is_standard(instruction) { -1 } else { 2 })
        .sum();
    votes > 0 || modules.iter().any(is_wide)
}

struct SectionDisassembler<'a> {
    module: &'a Module,
    image: &'a Image,
    code: &'a FoundCode,
    is_xe: bool,
    labels: Labels,
    fields: BTreeMap<Location, Vec<&'a Modification>>,
    /// What the last BASE line declared.
    base: Option<u32>,
}

impl SectionDisassembler<'_> {
    fn linkage(&self) -> Vec<DisassembledLine> {
        let definitions = &self.module.definitions;
        let references = &self.module.references;
        let list = |directive, names: Vec<&str>| {
            names
                .chunks(6)
                .map(|names| DisassembledLine::new(directive, names.join(",")))
                .collect::<Vec<_>>()
        };
        let weak = definitions
            .iter()
            .filter(|d| d.binding == Binding::Weak)
            .map(|d| &*d.name);
        let mut lines = list(
            "EXTDEF",
            definitions
                .iter()
                .filter(|d| d.binding != Binding::Common)
                .map(|d| &*d.name)
                .collect(),
        );
        lines.extend(list(
            "EXTREF",
            references
                .iter()
                .filter(|r| r.next.is_none())
                .map(|r| &*r.name)
                .collect(),
        ));
        lines.extend(list(
            "WEAK",
            weak.chain(references.iter().filter(|r| r.weak).map(|r| &*r.name))
                .collect(),
        ));
        lines.extend(references.iter().filter_map(|r| {
            Some(DisassembledLine::new("EXTNEXT", r.next.as_deref()?).labelled(&*r.name))
        }));
        let commons = definitions.iter().filter(|d| d.binding == Binding::Common);
        lines.extend(
            commons.map(|d| {
                DisassembledLine::new("COMMON", d.at.offset.to_string()).labelled(&*d.name)
            }),
        );
        lines
    }

    /// The section's statements. Instructions and relocated words are made first, because their
    /// operands invent the labels at which the remaining data is split into lines.
    fn body(&mut self) -> Vec<DisassembledLine> {
        let mut items: BTreeMap<u32, Vec<DisassembledLine>> = BTreeMap::new();
        for (&address, &(instruction, base)) in self.code {
            items.insert(address, self.instruction(address, instruction, base));
        }
        for (at, terms) in self
            .fields
            .clone()
            .into_iter()
            .filter(|(_, terms)| terms[0].field.bits() == 24)
        {
            let end_of_last = items
                .range(..at.offset + 3)
                .next_back()
                .map(|(start, lines)| start + size(lines));
            if end_of_last.is_none_or(|end| end <= at.offset) {
                items.insert(at.offset, vec![self.word(at.offset, &terms)]);
            }
        }
        let extent = self.module.extent(Segment::Text);
        let labelled = self
            .labels
            .locations()
            .filter(|at| at.segment == Segment::Text)
            .map(|at| at.offset);
        let cuts: BTreeSet<u32> = labelled
            .chain(items.keys().copied())
            .chain([extent.end])
            .collect();
        let mut lines = Vec::new();
        let mut starts = BTreeSet::new();
        let mut address = extent.start;
        while address < extent.end {
            let next_cut = cuts
                .range(address + 1..)
                .next()
                .copied()
                .unwrap_or(extent.end);
            let (length, mut item) = match items.remove(&address) {
                Some(item) => (size(&item), item),
                None => self.data(address, next_cut),
            };
            if let (Some(label), Some(line)) = (
                self.labels.usable.get(&Segment::Text.at(address)),
                item.last_mut(),
            ) {
                line.label.clone_from(label);
                starts.insert(address);
            }
            if let Some(line) = item.last_mut() {
                line.address = Some(address);
            }
            lines.extend(item);
            address += length;
        }
        lines.extend(self.equates(&starts, address));
        lines
    }

    /// Defines by EQU each label that is not on a line. Its value is written relative to `*` at the
    /// end of the section.
    fn equates(&self, placed: &BTreeSet<u32>, end: u32) -> Vec<DisassembledLine> {
        let locations: BTreeSet<Location> = self.labels.locations().collect();
        let equates = locations.into_iter().flat_map(|at| {
            let is_placed = at.segment == Segment::Text && placed.contains(&at.offset);
            let value = match at.segment {
                Segment::Text => {
                    let is_negative = false;
                    sum(
                        [(is_negative, "*".into())],
                        i64::from(at.offset) - i64::from(end),
                    )
                }
                _ => at.offset.to_string(),
            };
            self.labels
                .all_at(at)
                .skip(usize::from(is_placed))
                .map(move |name| DisassembledLine::new("EQU", value.clone()).labelled(name))
        });
        equates.collect()
    }

    fn label(&mut self, address: u32) -> String {
        let letter = if self.code.contains_key(&address) {
            'L'
        } else {
            'D'
        };
        self.labels.name(Segment::Text.at(address), || {
            format!("{letter}{address:04X}")
        })
    }

    /// What a field holds, with the terms that its M records add.
    fn expression(&mut self, held: u32, bits: u32, terms: &[&Modification]) -> String {
        let is_own = |term: &&&Modification| matches!(term.referent, Referent::Segment(_));
        let terms: Vec<&Modification> = terms
            .iter()
            .filter(|term| !(self.module.is_absolute() && is_own(term)))
            .copied()
            .collect();
        let extent = self.module.extent(Segment::Text);
        let is_signed =
            (bits == 24 || terms.iter().any(|term| !is_own(&term))) && held > extent.end;
        let mut constant = if is_signed {
            sign_extend(held, bits).into()
        } else {
            i64::from(held)
        };
        let mut named = Vec::new();
        for term in terms {
            named.push((
                term.negative,
                match &term.referent {
                    Referent::Symbol(name) => name.to_string(),
                    Referent::Segment(_) => {
                        let offset = if term.negative { -constant } else { constant };
                        let address = u32::try_from(offset)
                            .ok()
                            .filter(|&address| address <= extent.end);
                        constant = if address.is_some() { 0 } else { constant };
                        self.label(address.unwrap_or(0))
                    }
                },
            ));
        }
        sum(named, constant)
    }

    fn word(&mut self, address: u32, terms: &[&Modification]) -> DisassembledLine {
        let bytes = self.image.read(address..address + 3);
        DisassembledLine {
            bytes: bytes.clone(),
            ..DisassembledLine::new(
                "WORD",
                self.expression(Endian::Big.read(&bytes) as u32, 24, terms),
            )
        }
    }

    /// Reserved space or plain bytes, from `address` to `end` at most.
    fn data(&self, address: u32, end: u32) -> (u32, Vec<DisassembledLine>) {
        let bytes: Vec<u8> = (address..end)
            .map_while(|address| self.image.get(address))
            .take(BYTES_PER_LINE)
            .collect();
        if bytes.is_empty() {
            let length = (address..end)
                .take_while(|&address| self.image.get(address).is_none())
                .count();
            return (
                length as u32,
                vec![DisassembledLine::new("RESB", length.to_string())],
            );
        }
        let line = match std::str::from_utf8(&bytes) {
            Ok(text)
                if bytes
                    .iter()
                    .all(|&byte| (b' '..=b'~').contains(&byte) && byte != b'\'') =>
            {
                DisassembledLine::new("BYTE", format!("C'{text}'"))
            }
            _ if bytes.len() == 3 => DisassembledLine::new(
                "WORD",
                sign_extend(Endian::Big.read(&bytes) as u32, 24).to_string(),
            ),
            _ => DisassembledLine::new("BYTE", format!("X'{}'", hex::encode_upper(&bytes))),
        };
        (bytes.len() as u32, vec![DisassembledLine { bytes, ..line }])
    }
}

fn size(lines: &[DisassembledLine]) -> u32 {
    lines.iter().map(|line| line.bytes.len() as u32).sum()
}
