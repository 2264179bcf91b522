//! All that can be said against a record file with nothing to compare it with.

use foldhash::HashSet;

use super::sic;
use crate::isa::{Location, Segment, Target};
use crate::object::{Binding, Module, ObjectFile, Record, Referent, Spelling};
use crate::source::{Code, Diagnostics, Problem, Source, Span, count};

/// Errors would stop a loader. Warnings are departures of spelling, and things that load but look wrong.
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
    let spelling = Spelling::plain(
        file.modules
            .first()
            .map_or(Target::XE, |module| module.target),
    );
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
            _ if written.contains(['^', '|', ',', '.']) && !spelling.target.is_mips() => {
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
                    "end a record before it is too long, and write none that is empty".into()
                } else {
                    format!("written out, it is {proper}")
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

fn doubts(module: &Module) -> Vec<(Span, Problem)> {
    let images = module.images();
    let mut doubts = Vec::new();
    let mut doubt = |span, message: String, hint: &str| {
        doubts.push((span, Code::DoubtfulRecord.says(message, hint)))
    };
    let is_written = |at: Location| images[at.segment].get(at.offset).is_some();
    let address = |at: Location| module.target.address(at.offset);
    let mut known: HashSet<&str> = module
        .references
        .iter()
        .map(|reference| &*reference.name)
        .collect();
    for definition in &module.definitions {
        let extent = module.extent(definition.at.segment);
        if !known.insert(&definition.name) && definition.binding == Binding::Strong {
            doubt(
                definition.span,
                format!("`{}` is named twice in D and R records", definition.name),
                "a section defines a name once, or refers to it",
            );
        } else if definition.binding != Binding::Common
            && !(extent.start..=extent.end).contains(&definition.at.offset)
        {
            doubt(
                definition.span,
                format!("`{}` is defined outside its section", definition.name),
                "check its address, and the header's length",
            );
        }
    }
    for modification in &module.modifications {
        let (at, span) = (modification.at, modification.span);
        if let Referent::Symbol(name) = &modification.referent
            && known.insert(name)
        {
            doubt(
                span,
                format!("no Refer record names `{name}`"),
                "an M record names the section or an external symbol, not a local label",
            );
        }
        if !is_written(at) || !is_written(at.plus(modification.field.size() - 1)) {
            doubt(
                span,
                format!("no Text record loads the field at {}", address(at)),
                "an M record gives the address of the field's first byte",
            );
        } else if sic::misses_format_4(modification, &images[at.segment]) {
            doubt(
                span,
                format!("the field at {} is not a format 4 address", address(at)),
                "that field starts at the instruction's second byte",
            );
        }
    }
    if let Some(entry) = module.entry.filter(|&entry| !is_written(entry)) {
        doubt(
            module.span,
            format!("no Text record loads the entry point, {}", address(entry)),
            "the End record gives the first instruction to run",
        );
    }
    let placeholders =
        (!module.target.is_mips()).then(|| sic::placeholders(module, &images[Segment::Text]));
    for at in placeholders
        .into_iter()
        .flatten()
        .take(Diagnostics::MAX_KEPT)
    {
        let text = module
            .text
            .iter()
            .find(|text| (text.at..text.at.plus(text.bytes.len())).contains(&at));
        doubt(
            text.map_or(module.span, |text| text.span),
            format!("the instruction at {} refers to address 0", address(at)),
            "a forward reference may lack its fix-up record",
        );
    }
    doubts
}
