//! A module: a control section or a MIPS file, independent of how its records were written.

use std::ops::Range;
use std::sync::Arc;

use super::{Record, RelocationName};
use crate::image::Image;
use crate::isa::{Endian, Field, HeldConstant, Location, Named, PerSegment, Segment, Target};
use crate::source::{Files, Place, Source, Span};

#[derive(Clone, Debug)]
pub struct Module {
    pub name: Arc<str>,
    pub target: Target,
    /// The address that the text was assembled for. Only a module that starts at 0 can be moved.
    pub start: u32,
    pub lengths: PerSegment<u32>,
    /// What the address of each segment must be a multiple of, or 0 if the machine's usual
    /// alignment is enough. The alignment of bss holds for the module's common blocks too.
    pub alignments: PerSegment<u32>,
    pub definitions: Vec<Definition>,
    pub references: Vec<ExternalReference>,
    /// In the order of the records. Later text overwrites earlier text, which is how a fix-up
    /// record works.
    pub text: Vec<Text>,
    pub modifications: Vec<Modification>,
    pub entry: Option<Location>,
    pub is_shared: bool,
    /// The shared objects that must be loaded with it.
    pub needs: Vec<String>,
    /// The exports of a shared object that it may refer to by their addresses alone.
    pub unshareable: Vec<Arc<str>>,
    /// The files that this module's spans point into.
    pub files: Files,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Text {
    pub at: Location,
    pub bytes: Vec<u8>,
    pub span: Span,
}

/// The strength of a definition, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    /// A section's name or a plain MIPS label: used only if nothing else has the name.
    Implicit,
    Weak,
    /// A request for space. Its definition's offset is the size.
    Common,
    Strong,
}

impl Named for Binding {
    const NAMES: &[(&str, Self)] = &[
        ("implicit", Self::Implicit),
        ("weak", Self::Weak),
        ("common", Self::Common),
        ("strong", Self::Strong),
    ];
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Arc<str>,
    pub at: Location,
    pub binding: Binding,
    pub span: Span,
}

impl Definition {
    /// Whether this, in a library or a shared object, is the variable that a common block asks for.
    /// A routine of the same name is not.
    pub fn replaces_common(&self, target: Target) -> bool {
        let is_code = target.architecture().has_segments && self.at.segment == Segment::Text;
        self.binding == Binding::Strong && !is_code
    }

    /// Whether the definition moves with its module. A plain number or a common block does not.
    pub fn is_address(&self) -> bool {
        self.binding != Binding::Common && self.at.segment != Segment::Fixed
    }
}

#[derive(Clone, Debug)]
pub struct ExternalReference {
    pub name: Arc<str>,
    /// A weak reference is 0 when nothing defines it.
    pub weak: bool,
    /// For EXTNEXT and `.next`: the reference stands for the next definition of this other name,
    /// which the module's own definition hides.
    pub next: Option<Arc<str>>,
    pub span: Span,
}

impl ExternalReference {
    pub fn new(name: Arc<str>, span: Span) -> Self {
        ExternalReference {
            name,
            weak: false,
            next: None,
            span,
        }
    }
}

/// What a modification adds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Referent {
    /// The distance that one of the module's own segments moved.
    Segment(Segment),
    Symbol(Arc<str>),
}

#[derive(Clone, Debug)]
pub struct Modification {
    pub at: Location,
    pub field: Field,
    pub negative: bool,
    pub referent: Referent,
    pub addend: i32,
    pub span: Span,
}

impl Modification {
    /// The Modification record for this modification. `name` is how the record names what to add.
    pub fn record(&self, name: RelocationName) -> Record {
        Record::Modify {
            at: self.at,
            field: self.field,
            negative: self.negative,
            name,
            addend: self.addend,
        }
    }

    /// What this adds to its field when its referent is at `address`.
    pub fn amount(&self, address: u32) -> i64 {
        let value = i64::from(address) + i64::from(self.addend);
        if self.negative { -value } else { value }
    }
}

impl Module {
    pub fn new(name: Arc<str>, target: Target, start: u32, files: Files, span: Span) -> Self {
        Module {
            name,
            target,
            start,
            lengths: PerSegment::default(),
            alignments: PerSegment::default(),
            definitions: Vec::new(),
            references: Vec::new(),
            text: Vec::new(),
            modifications: Vec::new(),
            entry: None,
            is_shared: false,
            needs: Vec::new(),
            unshareable: Vec::new(),
            files,
            span,
        }
    }

    /// Whether `name` is the module's own name, on a machine where that stands for its address.
    pub fn is_called(&self, name: &str) -> bool {
        self.target.architecture().module_name_is_symbol && *self.name == *name
    }

    pub fn is_absolute(&self) -> bool {
        self.start != 0
    }

    /// The name of one of its segments in a load map or in ESTAB, such as `main.data`.
    pub fn segment_title(&self, segment: Segment) -> String {
        if self.target.architecture().has_segments {
            format!("{}.{}", self.title(), segment.name())
        } else {
            self.title()
        }
    }

    /// Where it starts if it is loaded alone. A label such as `main` comes before the End record.
    pub fn own_entry(&self) -> Option<Location> {
        for label in self.target.architecture().entry_labels {
            if let Some(definition) = self.definitions.iter().find(|it| *it.name == **label) {
                return Some(definition.at);
            }
        }
        self.entry
    }

    /// The offsets that the header gives a segment.
    pub fn extent(&self, segment: Segment) -> Range<u32> {
        match segment {
            Segment::Text => self.start..self.start.saturating_add(self.lengths[segment]),
            Segment::Data | Segment::Bss => 0..self.lengths[segment],
            Segment::Fixed => 0..u32::MAX,
        }
    }

    pub fn place(&self, span: Span) -> Place {
        self.files.place(span)
    }

    /// The file that it came from.
    pub fn source(&self) -> Source {
        self.place(self.span).source
    }

    /// The name, or the file's name if it has none.
    pub fn title(&self) -> String {
        if self.name.is_empty() {
            self.source().name().into()
        } else {
            self.name.to_string()
        }
    }

    /// Each segment's bytes once every Text record is applied, and before any modification is.
    pub fn images(&self) -> PerSegment<Image> {
        let mut images = PerSegment::<Image>::default();
        for text in &self.text {
            images[text.at.segment].write(text.at.offset, &text.bytes);
        }
        images
    }
}

/// Adds `sum` to the field at `address`. Returns the old word, and the new word if the sum fits.
pub fn relocate(
    image: &mut Image,
    endian: Endian,
    (address, field): (u32, Field),
    sum: i64,
    may_be_negative: impl FnOnce(u32) -> bool,
) -> (u32, Option<u32>) {
    let before =
        endian.read(&image.read(address..address.saturating_add(field.size() as u32))) as u32;
    let constant = if may_be_negative(before & field.mask()) {
        HeldConstant::MayBeNegative
    } else {
        HeldConstant::Unsigned
    };
    let after = field.apply(before, sum, address, constant);
    if let Some(word) = after {
        image.write(address, &endian.bytes(word.into(), field.size()));
    }
    (before, after)
}
