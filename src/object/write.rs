//! Modules and records to text.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::{Binding, Extension, Module, Record, Referent, RelocationName, TextRecord, mips, sic};
use crate::isa::{Named, Segment, Target};

/// The book's limit for one Text record. MIPS records take 32 bytes, to end on a word.
const MAX_TEXT_BYTES: usize = 30;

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
    pub carets: bool,
}

impl Spelling {
    pub fn plain(target: Target) -> Self {
        Spelling {
            target,
            carets: false,
        }
    }

    pub fn text_capacity(self) -> usize {
        if self.target.is_mips() {
            32
        } else {
            MAX_TEXT_BYTES
        }
    }

    /// Appends a record and a line end.
    pub fn write(self, record: &Record, out: &mut String) {
        match record {
            Record::Text(text) => return self.write_text(text, out),
            Record::Extension(extension) => *out += &extension.to_string(),
            _ if self.target.is_mips() => mips::write(record, out),
            _ => sic::write(record, self.carets, out),
        }
        out.push('\n');
    }

    pub fn write_text(self, text: &TextRecord, out: &mut String) {
        if self.target.is_mips() {
            mips::write_text(text, out)
        } else {
            sic::write_text(text, self.carets, out)
        }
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
        let is_mips = self.target.is_mips();
        let listed = module
            .definitions
            .iter()
            .filter(|d| is_mips || d.binding != Binding::Common);
        let definitions: Vec<_> = listed.cloned().collect();
        // The book's records end at column 73.
        for chunk in definitions.chunks(if is_mips { 1 } else { 6 }) {
            self.write(&Record::Define(chunk.to_vec()), out);
        }
        let is_numbered = relocation == Relocation::Numbered;
        let mut numbers = REFERENCE_NUMBERS.filter(|_| is_numbered);
        let names: Vec<_> = module
            .references
            .iter()
            .map(|r| (numbers.next(), r.name.clone()))
            .collect();
        let names_per_record = match (is_mips, is_numbered) {
            (true, _) => 1,
            (false, true) => 9,
            (false, false) => 12,
        };
        for alike in names.chunk_by(|a, b| a.0.is_some() == b.0.is_some()) {
            for chunk in alike.chunks(names_per_record) {
                self.write(&Record::Refer(chunk.to_vec()), out);
            }
        }
        for extension in extensions(module) {
            self.write(&Record::Extension(extension), out);
        }
    }

    /// The records that come after a module's text: M and E.
    pub fn write_tail(self, module: &Module, relocation: Relocation, out: &mut String) {
        let numbered = module
            .references
            .iter()
            .filter(|_| relocation == Relocation::Numbered);
        let numbers: HashMap<&str, u8> =
            numbered.map(|r| &*r.name).zip(REFERENCE_NUMBERS).collect();
        let is_in_masks = relocation == Relocation::Bits && !self.target.is_mips();
        for modification in module.modifications.iter().filter(|_| !is_in_masks) {
            let name = match (&modification.referent, relocation) {
                (referent, _) if self.target.is_mips() => RelocationName::Given(referent.clone()),
                (Referent::Segment(_), Relocation::Numbered) => RelocationName::Number(1),
                (Referent::Segment(_), Relocation::Named) if !module.name.is_empty() => {
                    RelocationName::Given(Referent::Symbol(module.name.clone()))
                }
                (Referent::Segment(_), _) => RelocationName::Bare,
                (referent @ Referent::Symbol(name), _) => match numbers.get(&**name) {
                    Some(&number) => RelocationName::Number(number),
                    None => RelocationName::Given(referent.clone()),
                },
            };
            let record = Record::Modify {
                at: modification.at,
                field: modification.field,
                negative: modification.negative,
                name,
                addend: modification.addend,
            };
            self.write(&record, out);
        }
        self.write(&Record::End(module.entry), out);
    }
}

/// Number 01 is the section itself. A0 and up would read as names, so later references keep theirs.
const REFERENCE_NUMBERS: RangeInclusive<u8> = 0x02..=0x9F;

fn extensions(module: &Module) -> impl Iterator<Item = Extension> {
    // A MIPS Define record says all this itself.
    let definitions = module
        .definitions
        .iter()
        .filter(|_| !module.target.is_mips());
    let of_definitions = definitions.flat_map(|definition| {
        let name = || definition.name.clone();
        let is_number = definition.at.segment == Segment::Fixed && !module.is_absolute();
        match definition.binding {
            Binding::Common => [Some(Extension::Common(name(), definition.at.offset)), None],
            binding => [
                (binding == Binding::Weak).then(|| Extension::Weak(name())),
                is_number.then(|| Extension::Absolute(name())),
            ],
        }
    });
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
        .chain(of_definitions.chain(of_references).flatten())
}

/// Appends the low `digits` hex digits of a number. Records are little else, and going through
/// `format!` for each byte would take as long as assembling them.
#[inline(always)]
pub(super) fn push_hex(out: &mut String, number: u32, digits: u32) {
    // With room made first, and a mask to show that each digit is one byte, a push is one store.
    out.reserve(digits as usize);
    for place in (0..digits).rev() {
        let digit = b"0123456789ABCDEF"[(number >> (4 * place) & 15) as usize];
        out.push(char::from(digit & 0x7F));
    }
}

#[inline]
pub(super) fn push_bytes(out: &mut String, bytes: &[u8]) {
    for &byte in bytes.iter() {
        push_hex(out, byte.into(), 2);
    }
}
