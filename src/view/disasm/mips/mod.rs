//! Disassembles MIPS. The segments already tell code from data. No pseudo-instructions are written.

use std::collections::{BTreeMap, BTreeSet};

use super::{DisassembledLine, Labels, fields, sum};
use crate::image::Image;
use crate::isa::mips::{self, KERNEL_DATA, KERNEL_TEXT, Slot};
use crate::isa::{Endian, Field, Location, Named, Segment};
use crate::object::{Binding, Modification, Module, Referent};

pub(super) fn lines(module: &Module) -> Vec<DisassembledLine> {
    let mut file = File {
        module,
        labels: Labels::new(module),
        fields: fields(module),
    };
    let images = module.images();
    // Writing an operand may invent a label in any segment. So all operands are written before any
    // segment is laid out.
    let words = Segment::ALL.map(|segment| file.words(segment, &images[segment]));
    let first_instruction = words[0]
        .iter()
        .find(|(_, line)| line.operation != ".word")
        .map(|(&offset, _)| Segment::Text.at(offset));
    let has_entry_label = module.definitions.iter().any(|d| {
        module
            .target
            .architecture()
            .entry_labels
            .contains(&&*d.name)
    });
    if let Some(entry) = module
        .entry
        .filter(|&entry| !has_entry_label && Some(entry) != first_instruction)
    {
        file.labels
            .others
            .entry(entry)
            .or_default()
            .push("__start".into());
    }
    let mut lines = file.preamble();
    for (segment, words) in Segment::ALL.into_iter().zip(words) {
        lines.extend(file.segment(segment, &images[segment], words));
    }
    lines
}

struct File<'a> {
    module: &'a Module,
    labels: Labels,
    fields: BTreeMap<Location, Vec<&'a Modification>>,
}

fn is_code(at: Location) -> bool {
    let is_fixed_code = at.offset < 0x1000_0000 || (KERNEL_TEXT..KERNEL_DATA).contains(&at.offset);
    at.segment == Segment::Text || at.segment == Segment::Fixed && is_fixed_code
}

impl File<'_> {
    fn preamble(&self) -> Vec<DisassembledLine> {
        let target = self.module.target;
        let flags = [
            (target.endian == Endian::Big, " --big-endian"),
            (target.delay_slots, " --delay-slots"),
        ];
        let flags: String = flags
            .iter()
            .filter(|(is_set, _)| *is_set)
            .map(|(_, flag)| *flag)
            .collect();
        let mut lines = Vec::new();
        if !flags.is_empty() {
            lines.push(DisassembledLine::default().labelled(format!("# Assemble with{flags}")));
        }
        lines.extend(self.module.definitions.iter().filter_map(
            |definition| match definition.binding {
                Binding::Implicit => None,
                Binding::Strong => Some(DisassembledLine::new(".globl", &*definition.name)),
                Binding::Weak => Some(DisassembledLine::new(".weak", &*definition.name)),
                Binding::Common => Some(DisassembledLine::new(
                    ".comm",
                    format!("{}, {}", definition.name, definition.at.offset),
                )),
            },
        ));
        lines.extend(
            self.module
                .references
                .iter()
                .map(|reference| match &reference.next {
                    Some(next) => {
                        DisassembledLine::new(".next", format!("{}, {next}", reference.name))
                    }
                    None => DisassembledLine::new(
                        if reference.weak { ".weak" } else { ".globl" },
                        &*reference.name,
                    ),
                }),
        );
        lines
    }

    fn label(&mut self, at: Location) -> String {
        self.labels
            .name(at, || format!("{}_{:04X}", at.segment.name(), at.offset))
    }

    fn expression(&mut self, terms: &[&Modification], held: i64) -> String {
        let mut named = Vec::new();
        let mut constant = held;
        for term in terms {
            let (name, rest) = match &term.referent {
                Referent::Symbol(name) => (name.to_string(), term.addend),
                Referent::Segment(segment)
                    if term.addend as u32 <= self.module.extent(*segment).end =>
                {
                    (self.label(segment.at(term.addend as u32)), 0)
                }
                Referent::Segment(segment) => (self.label(segment.at(0)), term.addend),
            };
            named.push((term.negative, name));
            constant += if term.negative {
                -i64::from(rest)
            } else {
                rest.into()
            };
        }
        sum(named, constant)
    }

    /// The instructions and relocated words of a segment, by offset.
    fn words(&mut self, segment: Segment, image: &Image) -> BTreeMap<u32, DisassembledLine> {
        let mut words = BTreeMap::new();
        for (offset, _) in image.bytes() {
            let at = segment.at(offset);
            let terms = self.fields.get(&at).cloned();
            if terms.is_none() && !(is_code(at) && offset % 4 == 0) {
                continue;
            }
            let bytes: Vec<u8> = (0..4)
                .map_while(|index| image.get(offset.checked_add(index)?))
                .collect();
            let word = self.module.target.endian.read(&bytes) as u32;
            if let Some(line) = self.word(at, word, terms)
                && bytes.len() == 4
            {
                words.insert(offset, DisassembledLine { bytes, ..line });
            }
        }
        words
    }

    fn word(
        &mut self,
        at: Location,
        word: u32,
        terms: Option<Vec<&Modification>>,
    ) -> Option<DisassembledLine> {
        let field = terms.as_ref().map(|terms| terms[0].field);
        if field == Some(Field::W32) {
            return Some(DisassembledLine::new(
                ".word",
                self.expression(&terms?, (word as i32).into()),
            ));
        }
        let spec = mips::decode(word).filter(|spec| spec.can_spell(word))?;
        let local = spec.target(word, at.offset).filter(|&to| {
            spec.slots.last() == Some(&Slot::Branch) && to <= self.module.extent(at.segment).end
        });
        let symbol = match (terms.map(|terms| self.expression(&terms, 0)), field) {
            (Some(sum), Some(Field::Hi16)) => Some(format!("%upper({sum})")),
            (Some(sum), Some(Field::Ha16)) => Some(format!("%hi({sum})")),
            (Some(sum), Some(Field::Lo16)) => Some(format!("%lo({sum})")),
            (Some(sum), _) => Some(sum),
            (None, _) => local.map(|to| self.label(at.segment.at(to))),
        };
        let (operation, operands) = spec.spell(word, symbol.as_deref());
        Some(DisassembledLine::new(operation, operands))
    }

    fn segment(
        &self,
        segment: Segment,
        image: &Image,
        mut words: BTreeMap<u32, DisassembledLine>,
    ) -> Vec<DisassembledLine> {
        let labelled: BTreeSet<u32> = self
            .labels
            .locations()
            .filter(|at| at.segment == segment)
            .map(|at| at.offset)
            .collect();
        let end = (segment != Segment::Fixed)
            .then(|| self.module.lengths[segment])
            .filter(|&length| length > 0);
        let stops: BTreeSet<u32> = labelled
            .iter()
            .copied()
            .chain(image.bytes().map(|(offset, _)| offset))
            .chain(end)
            .collect();
        let mut lines = Vec::new();
        let mut reached = None;
        for &offset in &stops {
            let at = segment.at(offset);
            if let Some(reached) = reached.filter(|&reached| reached > offset) {
                lines.extend(self.labels.all_at(at).map(|name| {
                    DisassembledLine::new("=", format!(".-{}", reached - offset)).labelled(name)
                }));
                continue;
            }
            lines.extend(self.move_to(at, reached));
            lines.extend(
                self.labels
                    .all_at(at)
                    .map(|name| DisassembledLine::default().labelled(format!("{name}:"))),
            );
            let is_plain = |next: &u32| {
                *next == offset || !labelled.contains(next) && !words.contains_key(next)
            };
            let bytes = (offset..offset.saturating_add(4 - offset % 4))
                .take_while(is_plain)
                .map_while(|offset| image.get(offset))
                .collect();
            let line = words.remove(&offset).unwrap_or_else(|| self.data(bytes));
            reached = Some(offset.saturating_add(line.bytes.len() as u32));
            if !line.bytes.is_empty() {
                lines.push(DisassembledLine {
                    address: Some(offset),
                    ..line
                });
            }
        }
        lines
    }

    /// The lines that bring the location counter to `at`.
    fn move_to(&self, at: Location, reached: Option<u32>) -> Vec<DisassembledLine> {
        let has_odd_word = || self.fields.keys().any(|field| field.offset % 4 != 0);
        let opening = match (at.segment, reached) {
            (_, Some(reached)) if reached == at.offset => return Vec::new(),
            (Segment::Fixed, _) => Some(DisassembledLine::new(
                if is_code(at) { ".ktext" } else { ".kdata" },
                format!("0x{:08X}", at.offset),
            )),
            (segment, None) => Some(DisassembledLine::new(format!(".{}", segment.name()), "")),
            _ => None,
        };
        let unaligned =
            (opening.is_some() && has_odd_word()).then(|| DisassembledLine::new(".align", "0"));
        let gap = at.offset - reached.unwrap_or(0);
        let has_gap = gap > 0 && at.segment != Segment::Fixed;
        [
            opening,
            unaligned,
            has_gap.then(|| DisassembledLine::new(".space", gap.to_string())),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn data(&self, bytes: Vec<u8>) -> DisassembledLine {
        let is_text = bytes.iter().any(u8::is_ascii_alphabetic)
            && bytes
                .iter()
                .all(|&byte| (b' '..=b'~').contains(&byte) || byte == b'\n');
        let line = match bytes.len() {
            _ if is_text => {
                DisassembledLine::new(".ascii", format!("\"{}\"", bytes.escape_ascii()))
            }
            4 => DisassembledLine::new(
                ".word",
                (self.module.target.endian.read(&bytes) as i32).to_string(),
            ),
            _ => DisassembledLine::new(
                ".byte",
                bytes
                    .iter()
                    .map(u8::to_string)
                    .collect::<Vec<_>>()
                    .join(", "),
            ),
        };
        DisassembledLine { bytes, ..line }
    }
}
