//! One section of the reference, cut into the items that findings speak of.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::asm::{Assembler, Passes};
use crate::image::Image;
use crate::isa::{Location, PerSegment, Segment};
use crate::object::{Module, Referent, TextRecord};
use crate::source::Diagnostics;
use crate::view::Listing;
use crate::view::disasm::sic::{code_target, find_code};

pub struct Section {
    pub module: Module,
    pub images: PerSegment<Image>,
    /// In order of address. Between them they cover every segment.
    pub items: Vec<Item>,
    /// The addresses of its program blocks, apart from the first.
    pub block_origins: Vec<u32>,
    /// The bytes of each of its literals.
    pub literals: BTreeSet<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Comes before all else in a segment, and stands for address 0.
    Origin,
    Instruction,
    Constant,
    Literal,
    #[default]
    Space,
    /// Stands for the address just past a segment.
    End,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Added {
    OwnAddress,
    Symbols,
}

#[derive(Default)]
pub struct Item {
    pub kind: Kind,
    pub at: Location,
    pub size: u32,
    /// Empty for reserved space.
    pub bytes: Vec<u8>,
    /// The bytes as one pass first writes them.
    pub placeholder: Vec<u8>,
    /// One pass mends it with a fix-up record.
    pub is_forward: bool,
    /// What the M records add to it, if any do.
    pub relocation: Option<Added>,
    /// Its operand has no symbol in it, so it is the same in any layout.
    pub is_plain: bool,
    /// What register B holds here, if the flow of control shows it.
    pub base: Option<u32>,
    /// The number and text of its source line.
    pub statement: Option<(usize, String)>,
    /// Its place in the source, and how many times the block changes before it.
    pub order: usize,
    pub stretch: usize,
}

impl Item {
    pub fn end(&self) -> Location {
        self.at.plus(self.size as usize)
    }

    /// Whether it is a constant that is known to hold an address, or a distance between two.
    pub fn is_address(&self) -> bool {
        self.kind == Kind::Constant
            && (self.relocation.is_some() || self.statement.is_some() && !self.is_plain)
    }

    pub fn is_instruction(&self) -> bool {
        self.kind == Kind::Instruction
    }
}

/// What a source tells of a section, beyond its records.
#[derive(Default)]
pub struct Listed {
    items: Vec<Item>,
    block_origins: Vec<u32>,
}

impl Listed {
    pub fn sections(assembler: Assembler) -> Result<Vec<Listed>, Diagnostics> {
        let assembled = assembler.observed().records(Passes::Two).accepted()?;
        let listing = Listing::new(&assembled.events, assembler.target);
        let mut sections = Vec::new();
        for tables in &listing.sections {
            let origins = tables.blocks.iter().map(|block| block.origin.offset);
            sections.push(Listed {
                items: Vec::new(),
                block_origins: origins.filter(|&origin| origin != 0).collect(),
            });
        }
        let (mut block, mut stretch) = (0, 0);
        for row in &listing.rows {
            let Some(position) = row.position else {
                continue;
            };
            stretch += usize::from(position.block != block);
            block = position.block;
            let line = assembled.files.place(row.span).outermost().line_number();
            let words: Vec<&str> = row.text.split_whitespace().collect();
            let items = &mut sections[row.section].items;
            let mut add = |kind, at, bytes: &[u8]| {
                items.push(Item {
                    kind,
                    at,
                    size: bytes.len() as u32,
                    bytes: bytes.to_vec(),
                    is_plain: row.uses.is_empty(),
                    statement: Some((line, words.join(" "))),
                    order: items.len(),
                    stretch,
                    ..Item::default()
                })
            };
            for item in row.items.iter().map(|&index| &listing.items[index]) {
                let kind = match (item.is_instruction, row.is_literal) {
                    (true, _) => Kind::Instruction,
                    (false, true) => Kind::Literal,
                    (false, false) => Kind::Constant,
                };
                add(kind, listing.location_of(item), &item.bytes);
            }
            if row.reserves {
                add(Kind::Space, listing.location(row.section, position), &[]);
            }
        }
        Ok(sections)
    }
}

impl Section {
    /// `fixups` has the last byte of each field that `one_pass` mends.
    pub fn new(
        module: &Module,
        one_pass: &Module,
        fixups: &BTreeSet<Location>,
        listed: Option<Listed>,
    ) -> Section {
        let images = module.images();
        let code = if module.target.is_mips() {
            BTreeMap::new()
        } else {
            find_code(module, &images[Segment::Text])
        };
        let instruction_length = |at: Location| {
            if module.target.is_mips() {
                return (at.segment == Segment::Text && at.offset.is_multiple_of(4)).then_some(4);
            }
            code.get(&at.offset).map(|(found, _)| found.length as usize)
        };
        let Listed {
            items,
            block_origins,
        } = listed.unwrap_or_else(|| {
            // With no source, data is known to be in parts only where something refers to it.
            let targets = code
                .iter()
                .filter_map(|(&at, (found, base))| code_target(found, at, *base));
            let named = module.definitions.iter().map(|definition| definition.at);
            let labels: BTreeSet<_> = targets
                .map(|to| Segment::Text.at(to))
                .chain(named)
                .collect();
            let mut items = cut(
                &images,
                module.target.word_size(),
                &labels,
                instruction_length,
            );
            items.extend(labels.into_iter().map(|at| Item {
                at,
                ..Item::default()
            }));
            Listed {
                items,
                block_origins: Vec::new(),
            }
        });

        let mut unmended = PerSegment::<Image>::default();
        for text in one_pass.text.iter().rev() {
            unmended[text.at.segment].write(text.at.offset, &text.bytes);
        }
        let literals = items.iter().filter(|item| item.kind == Kind::Literal);
        let mut section = Section {
            literals: literals.map(|item| item.bytes.clone()).collect(),
            items: fill(module, items),
            module: module.clone(),
            images,
            block_origins,
        };
        let bases: BTreeSet<u32> = code.values().filter_map(|&(_, base)| base).collect();
        let only_base = bases.first().copied().filter(|_| bases.len() == 1);
        for item in section
            .items
            .iter_mut()
            .filter(|item| !item.bytes.is_empty())
        {
            item.placeholder = unmended[item.at.segment].read(item.at.offset..item.end().offset);
            item.is_forward = fixups.contains(&item.at.plus(item.bytes.len() - 1));
            item.base = code
                .get(&item.at.offset)
                .and_then(|&(_, base)| base)
                .or(only_base);
        }
        section.mark_relocated();
        section
    }

    fn mark_relocated(&mut self) {
        for modification in &self.module.modifications {
            let added = match modification.referent {
                Referent::Segment(_) => Added::OwnAddress,
                Referent::Symbol(_) => Added::Symbols,
            };
            let index = self.index_at(modification.at);
            let item = &mut self.items[index];
            item.relocation = item.relocation.max(Some(added));
        }
    }

    /// The item that an address lies in.
    pub fn index_at(&self, at: Location) -> usize {
        self.items.partition_point(|item| item.at <= at) - 1
    }

    pub fn item_at(&self, at: Location) -> &Item {
        &self.items[self.index_at(at)]
    }

    /// The indexes of a segment's items, from its origin to its end.
    pub fn indexes(&self, segment: Segment) -> Range<usize> {
        self.items.partition_point(|item| item.at.segment < segment)
            ..self
                .items
                .partition_point(|item| item.at.segment <= segment)
    }

    /// Whether an address that is out by `error` is one counted from the start of its block.
    pub fn lacks_block_origin(&self, error: i64) -> bool {
        self.block_origins
            .iter()
            .any(|&origin| error == -i64::from(origin))
    }

    /// The instruction for which a record is exactly the right fix-up.
    pub fn mended_by(&self, text: &TextRecord) -> Option<usize> {
        let index = self.index_at(text.at);
        let item = &self.items[index];
        (item.is_forward
            && text.is_whole()
            && text.at == item.at.plus(1)
            && text.bytes == item.bytes[1..])
            .then_some(index)
    }

    pub fn starts_with_literal(&self, bytes: &[u8]) -> bool {
        let nearest = self.literals.range(..=bytes.to_vec()).next_back();
        nearest.is_some_and(|literal| bytes.starts_with(literal))
    }

    /// How many instructions and constants it has.
    pub fn loaded_items(&self) -> usize {
        self.items
            .iter()
            .filter(|item| !item.bytes.is_empty())
            .count()
    }
}

/// Puts items in order, with space in every gap, and each segment between its origin and its end.
/// An item of space in `items` says only where a part of a gap starts.
fn fill(module: &Module, items: Vec<Item>) -> Vec<Item> {
    let (mut loaded, spaces): (Vec<_>, Vec<_>) =
        items.into_iter().partition(|item| item.kind != Kind::Space);
    loaded.sort_by_key(|item| item.at);
    let mut loaded = loaded.into_iter().peekable();
    let mut spaces: BTreeMap<Location, Item> =
        spaces.into_iter().map(|item| (item.at, item)).collect();
    let mut all = Vec::new();
    for segment in Segment::ALL {
        let marker = |kind, at| Item {
            kind,
            at,
            ..Item::default()
        };
        let extent = module.extent(segment);
        let mut reached = segment.at(extent.start);
        all.push(marker(Kind::Origin, segment.at(0)));
        loop {
            let next = loaded
                .next_if(|item| item.at.segment == segment)
                .unwrap_or_else(|| marker(Kind::End, segment.at(extent.end)));
            while reached < next.at {
                let space = spaces.remove(&reached);
                let end = spaces
                    .range(reached..next.at)
                    .next()
                    .map_or(next.at, |(&at, _)| at);
                all.push(Item {
                    size: end.offset - reached.offset,
                    ..space.unwrap_or(marker(Kind::Space, reached))
                });
                reached = end;
            }
            reached = next.end();
            let is_last = next.kind == Kind::End;
            all.push(next);
            if is_last {
                break;
            }
        }
    }
    all
}

/// Cuts bytes with no source into instructions and, between them, words.
fn cut(
    images: &PerSegment<Image>,
    word: u32,
    labels: &BTreeSet<Location>,
    instruction_length: impl Fn(Location) -> Option<usize>,
) -> Vec<Item> {
    let (mut items, word) = (Vec::new(), word as usize);
    for segment in Segment::ALL {
        for (start, run) in images[segment].runs() {
            let (mut at, mut rest) = (segment.at(start), &run[..]);
            while !rest.is_empty() {
                let starts_item = |&length: &usize| {
                    labels.contains(&at.plus(length))
                        || instruction_length(at.plus(length)).is_some()
                };
                let (kind, length) = match instruction_length(at) {
                    Some(length) if length <= rest.len() => (Kind::Instruction, length),
                    _ => (Kind::Constant, (1..word).find(starts_item).unwrap_or(word)),
                };
                let (bytes, after) = rest.split_at(length.min(rest.len()));
                items.push(Item {
                    kind,
                    at,
                    size: bytes.len() as u32,
                    bytes: bytes.to_vec(),
                    order: items.len(),
                    ..Item::default()
                });
                (at, rest) = (at.plus(bytes.len()), after);
            }
        }
    }
    items
}
