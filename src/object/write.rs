//! Writes modules and records as text.

use std::sync::Arc;

use super::machine::{Separators, format_of};
use super::{Extension, Module, Record, TextRecord};
use crate::isa::{Named, Segment, Target};

/// How a SIC or SIC/XE object program says which fields move with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relocation {
    /// Modification records with no name, as in Fig. 2.8.
    Bare,
    /// Modification records that name the section, as in Fig. 3.5.
    Named,
    /// Reference numbers, as in Fig. 3.12.
    Numbered,
    /// A bit mask in each Text record, as in Fig. 3.7.
    Bits,
}

impl Named for Relocation {
    const NAMES: &[(&str, Self)] = &[
        ("bare", Self::Bare),
        ("named", Self::Named),
        ("numbered", Self::Numbered),
        ("bits", Self::Bits),
    ];
}

/// The choices that change how records look but not what they load.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub target: Target,
    pub separators: Separators,
}

impl Spelling {
    pub fn plain(target: Target) -> Self {
        Spelling {
            target,
            separators: Separators::None,
        }
    }

    /// The most bytes that one Text record may hold.
    pub fn text_capacity(self) -> usize {
        format_of(self.target).text_capacity()
    }

    /// As much of an external name as a record has room for.
    pub fn external_name(self, name: &Arc<str>) -> Arc<str> {
        let kept = format_of(self.target).external_name(name);
        if kept.len() == name.len() {
            name.clone()
        } else {
            kept.into()
        }
    }

    /// Appends a record and a line end.
    pub fn write(self, record: &Record, out: &mut String) {
        match record {
            Record::Text(text) => return self.write_text(text, out),
            Record::Extension(extension) => *out += &extension.to_string(),
            _ => format_of(self.target).write(record, self.separators, out),
        }
        out.push('\n');
    }

    pub fn write_text(self, text: &TextRecord, out: &mut String) {
        format_of(self.target).write_text(text, self.separators, out);
        out.push('\n');
    }

    pub fn spell(self, record: &Record) -> String {
        let mut line = String::new();
        self.write(record, &mut line);
        line.pop();
        line
    }

    /// A whole module, with its text in as few records as will hold it.
    pub fn write_module(self, module: &Module, out: &mut String) {
        let relocation = if module.references.is_empty() {
            Relocation::Bare
        } else {
            Relocation::Named
        };
        self.write_head(module, relocation, out);
        let images = module.images();
        for segment in Segment::ALL {
            for (start, run) in images[segment].runs() {
                for text in TextRecord::covering(segment.at(start), &run, self.text_capacity()) {
                    self.write_text(&text, out);
                }
            }
        }
        self.write_tail(module, relocation, out);
    }

    /// The records that come before a module's text: H, D, R and X.
    pub fn write_head(self, module: &Module, relocation: Relocation, out: &mut String) {
        let Module {
            name,
            target,
            start,
            lengths,
            ..
        } = module;
        let header = Record::Header {
            name: name.clone(),
            target: *target,
            start: *start,
            lengths: *lengths,
        };
        self.write(&header, out);
        for record in format_of(self.target).name_records(module, relocation) {
            self.write(&record, out);
        }
        for extension in extensions(module) {
            self.write(&Record::Extension(extension), out);
        }
    }

    /// The records that come after a module's text: M and E.
    pub fn write_tail(self, module: &Module, relocation: Relocation, out: &mut String) {
        let mut write = |record| self.write(&record, out);
        format_of(self.target).modification_records(module, relocation, &mut write);
        self.write(&Record::End(module.entry), out);
    }
}

fn extensions(module: &Module) -> impl Iterator<Item = Extension> {
    let of_definitions = format_of(module.target).definition_extensions(module);
    let of_references = module.references.iter().flat_map(|reference| {
        let alias = || reference.name.clone();
        let next = reference.next.clone().map(|name| Extension::Next {
            alias: alias(),
            name,
        });
        [reference.weak.then(|| Extension::Weak(alias())), next]
    });
    let needs = module.needs.iter().cloned().map(Extension::Needs);
    let shared = module.is_shared.then_some(Extension::Shared);
    shared
        .into_iter()
        .chain(needs)
        .chain(of_definitions)
        .chain(of_references.flatten())
}

/// Appends the low `digits` hex digits of a number. Records are mostly hex digits, and calling
/// `format!` for each byte would take as long as the whole assembly.
#[inline(always)]
pub(super) fn push_hex(out: &mut String, number: u32, digits: u32) {
    // The space is reserved first, and the mask shows the compiler that each digit is ASCII. Each
    // push then compiles to a single store.
    out.reserve(digits as usize);
    for place in (0..digits).rev() {
        let digit = HEX_DIGITS[(number >> (4 * place) & 15) as usize];
        out.push(char::from(digit & 0x7F));
    }
}

/// Appends bytes in hex. The digits are collected in a buffer first, because one long append is
/// quicker than many short appends.
#[inline]
pub(super) fn push_bytes(out: &mut String, bytes: &[u8]) {
    let mut buffer = [[0; 2]; 32];
    for chunk in bytes.chunks(buffer.len()) {
        for (digits, &byte) in buffer.iter_mut().zip(chunk) {
            *digits = DIGIT_PAIRS[usize::from(byte)];
        }
        let digits = buffer[..chunk.len()].as_flattened();
        out.push_str(str::from_utf8(digits).unwrap_or_default());
    }
}

/// The two hex digits of each byte.
static DIGIT_PAIRS: [[u8; 2]; 256] = {
    let mut pairs = [[0; 2]; 256];
    let mut byte = 0;
    while byte < 256 {
        pairs[byte] = [HEX_DIGITS[byte >> 4], HEX_DIGITS[byte & 15]];
        byte += 1;
    }
    pairs
};

const HEX_DIGITS: &[u8; 16] = b"0123456789ABCDEF";
