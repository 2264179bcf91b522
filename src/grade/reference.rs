//! The right answer, as each strategy writes it.

use std::collections::BTreeSet;

use super::section::{Listed, Section};
use crate::asm::Passes;
use crate::image::Image;
use crate::isa::{Location, PerSegment, Target};
use crate::load::Input;
use crate::object::{Module, ObjectFile};
use crate::source::{Diagnostics, Source};

/// The most bytes in a field that a fix-up rewrites.
pub const LONGEST_FIELD: usize = 4;

pub struct Reference {
    pub source: Source,
    /// What each strategy writes. For an object file, both are that file.
    pub one_pass: ObjectFile,
    pub two_pass: ObjectFile,
    pub sections: Vec<Section>,
    /// How many instructions and constants they have.
    pub loaded_items: usize,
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
                        .accepted()
                        .map(|assembled| assembled.product.read_back(source.name()))
                };
                (
                    records(Passes::One)?,
                    records(Passes::Two)?,
                    Some(Listed::sections(assembler)?),
                )
            }
        };
        let mut listed = listed.map(Vec::into_iter);
        let sections = two_pass.modules.iter().zip(&one_pass.modules);
        let sections = sections.map(|(module, one_pass)| {
            let listed = listed.as_mut().and_then(Iterator::next);
            Section::new(module, one_pass, &fixups(one_pass), listed)
        });
        let sections: Vec<Section> = sections.collect();
        Ok(Reference {
            loaded_items: sections.iter().map(Section::loaded_items).sum(),
            sections,
            source,
            one_pass,
            two_pass,
        })
    }

    pub fn target(&self) -> Target {
        self.two_pass.target()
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
        if fixup_count(actual) > 0 {
            &self.one_pass
        } else {
            &self.two_pass
        }
    }
}

/// The last byte of every short Text record that starts on bytes already written.
fn fixups(module: &Module) -> BTreeSet<Location> {
    let mut written = PerSegment::<Image>::default();
    let mends = module.text.iter().filter(|text| {
        let overwritten = written[text.at.segment].write(text.at.offset, &text.bytes);
        overwritten == Some(text.at.offset) && text.bytes.len() <= LONGEST_FIELD
    });
    mends
        .map(|text| text.at.plus(text.bytes.len() - 1))
        .collect()
}

pub fn fixup_count(file: &ObjectFile) -> usize {
    file.modules.iter().map(|module| fixups(module).len()).sum()
}
