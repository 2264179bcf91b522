//! The right answer, cut into the instructions and constants that findings speak of.

use std::collections::BTreeSet;

use crate::asm::{Assembler, Passes};
use crate::image::Image;
use crate::isa::{Location, PerSegment, Segment, Target};
use crate::load::Input;
use crate::object::{Module, ObjectFile, Record};
use crate::source::{Diagnostics, Source};
use crate::view::{Listing, find_code};

pub struct Reference {
    pub source: Source,
    /// What each strategy writes. For an object file, both are that file.
    pub one_pass: ObjectFile,
    pub two_pass: ObjectFile,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub module: Module,
    pub images: PerSegment<Image>,
    /// The bytes as one pass first writes them, with placeholders for forward references.
    pub unmended: PerSegment<Image>,
    /// In order of address.
    pub items: Vec<Item>,
    /// The last byte of each field that one pass mends with a fix-up record.
    pub fixups: BTreeSet<Location>,
}

pub struct Item {
    pub at: Location,
    pub bytes: Vec<u8>,
    pub is_instruction: bool,
    /// What register B holds here, if the flow of control shows it.
    pub base: Option<u32>,
    /// The number and text of its source line.
    pub statement: Option<(usize, String)>,
}

impl Item {
    pub fn last(&self) -> Location {
        self.at.plus(self.bytes.len() - 1)
    }
}

impl Reference {
    pub fn new(input: Input) -> Result<Reference, Diagnostics> {
        let source = input.source().clone();
        let (one_pass, two_pass, listed) = match input {
            Input::Object(_, file) if file.defects.has_errors() => return Err(file.defects),
            Input::Object(_, file) => (file.clone(), file, None),
            Input::Source(assembler) => {
                let records = |passes| {
                    assembler
                        .records(passes)
                        .map(|assembled| assembled.product.read_back(source.name()))
                };
                (
                    records(Passes::One)?,
                    records(Passes::Two)?,
                    Some(listed_items(assembler)?),
                )
            }
        };
        let mut listed = listed.map(Vec::into_iter);
        let sections = two_pass.modules.iter().zip(&one_pass.modules);
        let sections = sections.map(|(module, one_pass)| {
            Section::new(module, one_pass, listed.as_mut().and_then(Iterator::next))
        });
        Ok(Reference {
            sections: sections.collect(),
            source,
            one_pass,
            two_pass,
        })
    }

    pub fn target(&self) -> Target {
        self.sections
            .first()
            .map_or(Target::XE, |section| section.module.target)
    }

    /// Makes one strategy's records the ones to compare with, whichever a file follows.
    pub fn insist_on(&mut self, passes: Passes) {
        match passes {
            Passes::One => self.two_pass = self.one_pass.clone(),
            Passes::Two => self.one_pass = self.two_pass.clone(),
        }
    }

    /// The records that a file should be compared with: those of the strategy that it follows.
    pub fn records_like(&self, actual: &ObjectFile) -> &ObjectFile {
        if fixup_count(actual) > fixup_count(&self.two_pass) {
            &self.one_pass
        } else {
            &self.two_pass
        }
    }
}

/// The last byte of every short Text record that goes back over earlier ground.
fn fixups(module: &Module) -> BTreeSet<Location> {
    const LONGEST_FIELD: usize = 4;
    let mut reached = PerSegment::<u32>::default();
    let mends = module.text.iter().filter(|text| {
        let reached = &mut reached[text.at.segment];
        let end = text.at.plus(text.bytes.len()).offset;
        text.at.offset < std::mem::replace(reached, end.max(*reached))
            && text.bytes.len() <= LONGEST_FIELD
    });
    mends
        .map(|text| text.at.plus(text.bytes.len() - 1))
        .collect()
}

pub fn fixup_count(file: &ObjectFile) -> usize {
    file.modules.iter().map(|module| fixups(module).len()).sum()
}

/// The line numbers of some of a file's records.
pub fn record_lines(file: &ObjectFile, is_wanted: impl Fn(&Record) -> bool) -> Vec<usize> {
    file.records
        .iter()
        .filter(|(record, _)| is_wanted(record))
        .map(|(_, span)| file.files.place(*span).line_number())
        .collect()
}

fn listed_items(assembler: Assembler) -> Result<Vec<Vec<Item>>, Diagnostics> {
    let assembled = assembler.observed().records(Passes::Two)?;
    let listing = Listing::new(&assembled.events, assembler.target);
    let mut sections: Vec<Vec<Item>> = listing.sections.iter().map(|_| Vec::new()).collect();
    for item in &listing.items {
        let row = &listing.rows[item.row];
        let statement = (
            assembled.files.place(row.span).outermost().line_number(),
            row.text.split_whitespace().collect::<Vec<_>>().join(" "),
        );
        let (at, bytes) = (listing.location_of(item), item.bytes.clone());
        sections[item.section].push(Item {
            at,
            bytes,
            is_instruction: item.is_instruction,
            base: None,
            statement: Some(statement),
        });
    }
    Ok(sections)
}

impl Section {
    fn new(module: &Module, one_pass: &Module, listed: Option<Vec<Item>>) -> Section {
        let images = module.images();
        let fixups = fixups(one_pass);
        let mut unmended = PerSegment::<Image>::default();
        for text in one_pass.text.iter().rev() {
            unmended[text.at.segment].write(text.at.offset, &text.bytes);
        }
        let code = if module.target.is_mips() {
            Default::default()
        } else {
            find_code(module, &images[Segment::Text])
        };
        let instruction_length = |at: Location| match module.target.is_mips() {
            true => (at.segment == Segment::Text && at.offset.is_multiple_of(4)).then_some(4),
            false => code
                .get(&at.offset)
                .map(|(instruction, _)| instruction.length as usize),
        };
        let mut items = listed.unwrap_or_else(|| {
            cut(
                &images,
                module.target.word_size() as usize,
                instruction_length,
            )
        });
        items.sort_by_key(|item| item.at);
        for item in items.iter_mut() {
            item.base = code.get(&item.at.offset).and_then(|&(_, base)| base);
        }
        Section {
            module: module.clone(),
            images,
            unmended,
            items,
            fixups,
        }
    }
}

/// Cuts bytes with no source into instructions and, between them, words.
fn cut(
    images: &PerSegment<Image>,
    word: usize,
    instruction_length: impl Fn(Location) -> Option<usize>,
) -> Vec<Item> {
    let mut items = Vec::new();
    for segment in Segment::ALL {
        for (start, run) in images[segment].runs() {
            let (mut at, mut rest) = (segment.at(start), &run[..]);
            while !rest.is_empty() {
                let instruction = instruction_length(at).filter(|&length| length <= rest.len());
                let until_instruction =
                    (1..word).find(|&length| instruction_length(at.plus(length)).is_some());
                let (bytes, after) = rest.split_at(
                    instruction
                        .or(until_instruction)
                        .unwrap_or(word)
                        .min(rest.len()),
                );
                items.push(Item {
                    at,
                    bytes: bytes.to_vec(),
                    is_instruction: instruction.is_some(),
                    base: None,
                    statement: None,
                });
                (at, rest) = (at.plus(bytes.len()), after);
            }
        }
    }
    items
}
