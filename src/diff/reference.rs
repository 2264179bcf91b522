//! The right answer: a source or an object program, prepared for comparing.

use std::collections::BTreeSet;

use super::from_source;
use super::items::{ExpectedSection, Item, ItemRole};
use super::lines::compare_records;
use super::machine::rules_of;
use crate::asm::{Options, Passes};
use crate::image::Image;
use crate::isa::{Location, PerSegment, Segment, Target};
use crate::load::{Input, LoadedProgram, Loader};
use crate::object::{Module, ObjectFile};
use crate::source::{Diagnostics, NO_FILES, Source};
use crate::view::Listing;

/// The most bytes that a fix-up record has.
pub const LONGEST_FIXUP: usize = 4;

pub struct Reference {
    pub source: Source,
    /// What each strategy writes. For an object file, both are that file.
    pub one_pass: ObjectFile,
    pub two_pass: ObjectFile,
    pub sections: Vec<ExpectedSection>,
    /// Whether it was made from a source, and so knows the statements and symbols.
    pub has_statements: bool,
}

/// Refuses a file that could not be compared within 1 GB of memory.
pub fn check_size(file: &ObjectFile) -> Result<(), Diagnostics> {
    const MAX_INSTRUCTIONS: usize = 600_000;
    Ok(file.check_size(MAX_INSTRUCTIONS, "compare")?)
}

impl Reference {
    pub fn new(input: Input) -> Result<Reference, Diagnostics> {
        let two_pass = match &input {
            Input::Source(assembler) => Some(assembler.records(Passes::Two).accepted()?.product),
            Input::Object(..) => None,
        };
        let mut reference = Reference::of_one_pass(input)?;
        if let Some(program) = two_pass {
            reference.two_pass = program.read_back(reference.source.name());
        }
        Ok(reference)
    }

    /// The records of one pass stand for those of two passes too. That is quicker, and both load
    /// the same program.
    pub fn of_one_pass(input: Input) -> Result<Reference, Diagnostics> {
        let source = input.source().clone();
        let has_statements = matches!(input, Input::Source(_));
        let (file, mut sections) = match input {
            Input::Object(_, file) if file.defects.has_errors() => return Err(file.defects),
            Input::Object(_, file) => {
                check_size(&file)?;
                let sections = file.modules.iter().map(section_from_records).collect();
                (file, sections)
            }
            Input::Source(assembler) => {
                let assembled = assembler.observed().records(Passes::One).accepted()?;
                let file = assembled.product.read_back(source.name());
                let listing = Listing::new(&assembled.events, assembler.target);
                let sections = from_source::sections(&listing, &assembled.files, &file.modules);
                (file, sections)
            }
        };
        let has_several = sections.len() > 1;
        for (section, module) in sections.iter_mut().zip(&file.modules) {
            add_placeholders(section, module);
            section.title = has_several.then(|| module.name.clone());
        }
        Ok(Reference {
            source,
            two_pass: file.clone(),
            one_pass: file,
            sections,
            has_statements,
        })
    }

    pub fn target(&self) -> Target {
        self.two_pass.target()
    }

    /// The right code of each instruction of the first section.
    pub fn instruction_codes(&self) -> Vec<&str> {
        let items = self.sections[0].items.iter();
        Vec::from_iter(
            items
                .filter(|it| it.role == ItemRole::Instruction)
                .map(|it| &*it.code),
        )
    }

    pub fn defines(&self, name: &str) -> bool {
        let mut symbols = self.sections.iter().flat_map(|section| &section.symbols);
        symbols.any(|symbol| symbol.name.eq_ignore_ascii_case(name))
    }

    /// How many instructions and constants there are.
    pub fn item_count(&self) -> usize {
        let counts = self.sections.iter().map(|it| it.loaded().count());
        counts.sum()
    }

    /// Makes every addressing mode right that reaches the right target.
    pub fn accept_any_addressing(&mut self) {
        for section in &mut self.sections {
            section.accepts_any_addressing = true;
        }
    }

    /// The program as a linking loader leaves it, at the load address `at`.
    pub fn load(&self, options: &Options, at: Option<u32>) -> Result<LoadedProgram, Diagnostics> {
        let loader = Loader {
            at,
            ..Loader::new(options, &NO_FILES)
        };
        let mut records = self.two_pass.files.first().clone();
        if self.has_statements {
            // An error gives a line of the records, which is not that line of the source.
            let name = format!("{} (its records)", records.name());
            records = Source::unlimited(name, records.text());
        }
        loader.load(&[records])
    }

    /// The records that a file should be compared with: those of the strategy that it follows.
    pub fn records_like(&self, actual: &ObjectFile) -> &ObjectFile {
        // With no forward reference, one pass may still cut the code of blocks in its own way.
        if fixup_count(actual) > 0 || compare_records(&self.one_pass, actual).is_empty() {
            &self.one_pass
        } else {
            &self.two_pass
        }
    }
}

/// The last byte of each fix-up. A fix-up is a short Text record that starts on bytes that are
/// written already.
fn fixups(module: &Module) -> BTreeSet<Location> {
    let mut written = PerSegment::<Image>::default();
    let mut last_bytes = BTreeSet::new();
    for text in &module.text {
        let overwritten = written[text.at.segment].write(text.at.offset, &text.bytes);
        if overwritten == Some(text.at.offset) && text.bytes.len() <= LONGEST_FIXUP {
            last_bytes.insert(text.at.plus(text.bytes.len() - 1));
        }
    }
    last_bytes
}

pub fn fixup_count(file: &ObjectFile) -> usize {
    file.modules.iter().map(|module| fixups(module).len()).sum()
}

fn add_placeholders(section: &mut ExpectedSection, one_pass: &Module) {
    // In reverse order, the first record to write each byte wins.
    let mut first_written = PerSegment::<Image>::default();
    for text in one_pass.text.iter().rev() {
        first_written[text.at.segment].write(text.at.offset, &text.bytes);
    }
    for last_byte in fixups(one_pass) {
        let index = section.point_at(last_byte).item;
        let item = &mut section.items[index];
        let bytes = first_written[item.at.segment].read(item.at.offset..item.at.offset + item.size);
        item.placeholder = Some(hex::encode_upper(bytes));
    }
}

/// With no source, the instructions are found by following the flow of control. The other bytes
/// are cut into words, and wherever something refers to them.
fn section_from_records(module: &Module) -> ExpectedSection {
    let images = module.images();
    let outline = rules_of(module.target).outline(module, &images[Segment::Text]);
    let mut starts = BTreeSet::new();
    for &offset in outline.instructions.keys().chain(&outline.targets) {
        starts.insert(Segment::Text.at(offset));
    }
    for definition in module.definitions.iter().filter(|it| it.is_address()) {
        starts.insert(definition.at);
    }
    let mut items = Vec::new();
    for segment in Segment::ALL {
        let mut add = |role, offset, size, bytes: &[u8], base| {
            items.push(Item {
                role,
                at: segment.at(offset),
                size,
                code: hex::encode_upper(bytes),
                order: items.len() + 1,
                base,
                ..Item::default()
            });
        };
        // How far it is from an offset to the next start of something, or else to `end`.
        let room = |offset: u32, end: u32| {
            let mut later = starts.range(segment.at(offset + 1)..=segment.at(end));
            later.next().map_or(end, |next| next.offset) - offset
        };
        let extent = module.extent(segment);
        let mut offset = extent.start;
        let last = (segment != Segment::Fixed).then_some((extent.end, Vec::new()));
        for (start, run) in images[segment].runs().into_iter().chain(last) {
            while offset < start {
                let size = room(offset, start);
                add(ItemRole::Space, offset, size, &[], None);
                offset += size;
            }
            let end = start.saturating_add(run.len() as u32);
            while offset < end {
                let word = module.target.word_size();
                let (role, size, base) = match outline.instructions.get(&offset) {
                    Some(&(size, base)) if segment == Segment::Text && size <= end - offset => {
                        (ItemRole::Instruction, size, base)
                    }
                    _ => (ItemRole::Constant, room(offset, end).min(word), None),
                };
                let bytes = &run[(offset - start) as usize..][..size as usize];
                add(role, offset, size, bytes, base);
                offset += size;
            }
        }
    }
    ExpectedSection::new(module, items)
}
