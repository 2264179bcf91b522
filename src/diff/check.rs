//! All that can be said against a record file with nothing to compare it with.

use foldhash::HashSet;

use super::machine::rules_of;
use crate::image::Image;
use crate::isa::{Field, Location, PerSegment, Segment};
use crate::object::{Binding, Modification, Module, ObjectFile, Record, Referent, Spelling, Text};
use crate::source::{Code, Diagnostics, Problem, Source, Span, count};

/// Errors would stop a loader. Warnings are departures of spelling, and things that load but
/// look wrong.
pub fn check(source: &Source) -> Diagnostics {
    let file = ObjectFile::read(source);
    let mut found = file.defects.clone();
    let doubts = file.modules.iter().flat_map(doubts);
    for (span, problem) in misspellings(&file).into_iter().chain(doubts) {
        found.push(problem.at(file.files.place(span)));
    }
    found.sort();
    found
}

/// The first record with each kind of departure, and how many more have it.
fn misspellings(file: &ObjectFile) -> Vec<(Span, Problem)> {
    let spelling = Spelling::plain(file.target());
    let mut kinds: Vec<(&str, Span, String, usize)> = Vec::new();
    for (record, span) in &file.records {
        let place = file.files.place(*span);
        let proper = spelling.spell(record);
        let written = place.line_text().trim_end();
        let kind = match record {
            Record::Text(text) if !text.is_whole() => continue,
            Record::Text(text) if text.bytes.is_empty() => "is empty",
            Record::Text(text) if text.bytes.len() > spelling.text_capacity() => {
                "holds more bytes than a Text record may"
            }
            _ if written == proper.trim_end() => continue,
            _ if written.eq_ignore_ascii_case(&proper) => "uses lower case",
            _ if written.contains(['^', '|', ',', '.']) && !proper.contains('^') => {
                "has separators, which the book prints only as an aid"
            }
            _ => "does not keep to its columns",
        };
        match kinds.iter_mut().find(|(known, ..)| *known == kind) {
            Some((.., others)) => *others += 1,
            None => kinds.push((
                kind,
                *span,
                if written == proper {
                    "start a new Text record before the current one gets too long, and do not \
                     write empty ones"
                        .into()
                } else {
                    format!("with the book's columns, it is {proper}")
                },
                0,
            )),
        }
    }
    let warning = |(kind, span, hint, others): (&str, Span, String, usize)| {
        let others = if others > 0 {
            format!(" (and {} too)", count(others, "other"))
        } else {
            String::new()
        };
        (
            span,
            Code::Spelling.says(format!("this record {kind}{others}"), hint),
        )
    };
    kinds.into_iter().map(warning).collect()
}

/// What loads, but looks wrong.
struct Doubts<'a> {
    module: &'a Module,
    images: PerSegment<Image>,
    found: Vec<(Span, Problem)>,
}

fn doubts(module: &Module) -> Vec<(Span, Problem)> {
    let mut doubts = Doubts {
        module,
        images: module.images(),
        found: Vec::new(),
    };
    doubts.check_names();
    for modification in &module.modifications {
        doubts.check_field(modification);
    }
    doubts.check_entry();
    doubts.check_placeholders();
    doubts.found
}

impl Doubts<'_> {
    fn add(&mut self, span: Span, message: String, hint: &str) {
        self.found
            .push((span, Code::DoubtfulRecord.says(message, hint)));
    }

    fn is_written(&self, at: Location) -> bool {
        self.images[at.segment].get(at.offset).is_some()
    }

    fn address(&self, at: Location) -> String {
        self.module.target.address(at.offset)
    }

    fn can_start_instruction(&self, at: Location) -> bool {
        at.offset
            .is_multiple_of(self.module.target.alignment(Segment::Text))
    }

    fn check_names(&mut self) {
        let module = self.module;
        let mut known: HashSet<&str> = module.references.iter().map(|r| &*r.name).collect();
        for definition in &module.definitions {
            let (name, extent) = (&definition.name, module.extent(definition.at.segment));
            if !known.insert(name) && definition.binding == Binding::Strong {
                let message = format!("`{name}` is named twice in D and R records");
                self.add(
                    definition.span,
                    message,
                    "a symbol may appear only once in the Define and Refer records of a section",
                );
            } else if definition.is_address()
                && !(extent.start..=extent.end).contains(&definition.at.offset)
            {
                let message = format!("`{name}` is defined outside its section");
                self.add(
                    definition.span,
                    message,
                    "check its address, and the length in the Header record",
                );
            }
        }
        for modification in &module.modifications {
            if let Referent::Symbol(name) = &modification.referent
                && known.insert(name)
            {
                let hint = "a Modification record must name the section or an external symbol, \
                    not a local label";
                self.add(
                    modification.span,
                    format!("no Refer record names `{name}`"),
                    hint,
                );
            }
        }
    }

    fn check_field(&mut self, modification: &Modification) {
        let (at, field) = (modification.at, modification.field);
        let (fault, hint) = if !self.is_written(at) || !self.is_written(at.plus(field.size() - 1)) {
            (
                "is loaded by no Text record",
                "a Modification record gives the address of the field's first byte",
            )
        } else if rules_of(self.module.target)
            .misses_format_4(modification, &self.images[at.segment])
        {
            (
                "is not a format 4 address",
                "that field starts at the instruction's second byte",
            )
        } else if field != Field::W32 && !self.can_start_instruction(at) {
            (
                "is not in an instruction",
                "a Modification record gives the offset of the whole word",
            )
        } else {
            return;
        };
        self.add(
            modification.span,
            format!("the field at {} {fault}", self.address(at)),
            hint,
        );
    }

    fn check_entry(&mut self) {
        if let Some(entry) = self.module.entry
            && !(self.is_written(entry) && self.can_start_instruction(entry))
        {
            let message = format!(
                "no instruction is loaded at the entry point, {}",
                self.address(entry)
            );
            self.add(
                self.module.span,
                message,
                "the End record must give the address of the first instruction to run",
            );
        }
    }

    fn check_placeholders(&mut self) {
        let module = self.module;
        for at in rules_of(module.target)
            .placeholders(module, &self.images[Segment::Text])
            .into_iter()
            .take(Diagnostics::MAX_KEPT)
        {
            let holds = |text: &&Text| (text.at..text.at.plus(text.bytes.len())).contains(&at);
            let span = module
                .text
                .iter()
                .find(holds)
                .map_or(module.span, |text| text.span);
            let message = format!(
                "the instruction at {} refers to address 0",
                self.address(at)
            );
            self.add(
                span,
                message,
                "the fix-up record for a forward reference may be missing",
            );
        }
    }
}
