//! What a task may ask of records, beyond that they hold the right program.

use super::rubric::RecordRules;
use crate::diff::{
    Aspect, Cause, Judgement, Occurrence, Reference, compare_cuts, judge_records, long_record,
};
use crate::isa::Named;
use crate::object::{
    Module, ObjectFile, Record, Referent, Relocation, RelocationName, looks_like_records,
};
use crate::source::{Code, Source};

/// The book's Text record has 60 columns for object code.
const BOOKS_LONGEST_RECORD: usize = 30;

impl RecordRules {
    pub(super) fn judge(&self, reference: &Reference, file: &ObjectFile) -> Judgement {
        let mut judgement = judge_records(reference, file, self.own_modifications);
        if judgement.is_hopeless {
            return judgement;
        }
        if self.insists_on_style
            && let (Some(wanted), Some(given)) = (style(&reference.two_pass), style(file))
            && wanted != given
        {
            judgement.add(
                Aspect::Relocation.charge(1.0),
                Cause::RelocationStyle.says("relocation is not in the style that the task names"),
                Occurrence::default().between_texts(wanted.name(), given.name()),
            );
        }
        if let Some(limit) = self.longest_record
            && let Some(mut finding) = long_record(file, limit)
        {
            let occurrence = finding.occurrences.remove(0);
            judgement.add(Aspect::Form.charge(0.5), finding.explanation, occurrence);
        }
        let model = match self.without_fixups {
            Some(_) => &reference.one_pass,
            None => reference.records_like(file),
        };
        if self.judges_layout
            && let Some(mut finding) = compare_cuts(model, file)
        {
            let occurrence = finding.occurrences.remove(0);
            judgement.add(Aspect::Layout.charge(1.0), finding.explanation, occurrence);
        }
        judgement
    }
}

/// Whether a file has more sections than the reference, because a second program follows the first.
/// That may be the answer to another task, or a corrected one.
pub(super) fn has_several_programs(reference: &Reference, file: &ObjectFile) -> bool {
    // Only the first section of a program has an entry point. A MIPS program has one section.
    let is_first = |module: &Module| {
        module.entry.is_some()
            || module.name == file.modules[0].name
            || module.target.architecture().has_segments
    };
    file.modules.len() > reference.sections.len() && file.modules[1..].iter().any(is_first)
}

/// Whether wrong records may be wrong only because of how they were copied from a terminal.
pub(super) fn is_damaged_by_copying(file: &ObjectFile) -> bool {
    const MOST_LINES: usize = 100;
    const LONGEST_END: usize = "E^0x000000".len();
    let source = file.files.first();
    let is_code = |text: &str| text.chars().all(|c| c.is_ascii_hexdigit() || c == '^');
    let has_own_line = |record: &str| source.text().lines().any(|line| line.trim() == record);
    for defect in file.defects.iter().take(MOST_LINES) {
        let Some(number) = defect.line() else {
            continue;
        };
        let [line, next] =
            [number, number + 1].map(|it| source.line(it).unwrap_or_default().trim());
        let is_damaged = match defect.problem.code {
            // A prompt or a caption stands before a record.
            Code::SkippedLine => {
                let mut starts = line.match_indices(['H', 'T', 'M', 'E']).take(MOST_LINES);
                starts.any(|(at, _)| {
                    let (caption, rest) = line.split_at(at);
                    let is_short_record =
                        caption.trim_end().ends_with(':') && rest.len() > 6 && is_code(&rest[1..]);
                    at > 0 && (looks_like_records(rest) || is_short_record) && !has_own_line(rest)
                })
            }
            // A prompt or a message follows the End record.
            Code::BadRecord if line.starts_with('E') => {
                line.contains(['$', '>', '%']) || line.len() > LONGEST_END && !is_code(line)
            }
            Code::OddDigits | Code::TextLength => {
                !next.is_empty() && is_code(next) && (!next.starts_with('E') || next.len() > 8)
            }
            _ => false,
        };
        if is_damaged {
            return true;
        }
    }
    false
}

pub(super) fn long_record_note(file: &ObjectFile) -> Option<String> {
    if file.target().architecture().has_segments {
        return None;
    }
    let line = long_record(file, BOOKS_LONGEST_RECORD)?.occurrences[0].line?;
    Some(format!(
        "The Text record on line {line} is longer than the {BOOKS_LONGEST_RECORD} bytes that the \
         book allows."
    ))
}

/// A student should know if a part of their file was not judged.
pub(super) fn ignored_lines_note(file: &ObjectFile) -> Option<String> {
    const MOST_NAMED: usize = 10;
    let mut lines = Vec::new();
    for defect in file.defects.iter() {
        if defect.problem.code == Code::SkippedLine {
            lines.extend(defect.line().map(|line| line.to_string()));
        }
    }
    let more = if lines.len() > MOST_NAMED {
        " and more"
    } else {
        ""
    };
    lines.truncate(MOST_NAMED);
    match &lines[..] {
        [] => None,
        [only] => Some(format!("Line {only} is not a record, so it was ignored.")),
        _ => Some(format!(
            "Lines {}{more} are not records, so they were ignored.",
            lines.join(", ")
        )),
    }
}

/// The relocation style of the first record that shows one.
fn style(file: &ObjectFile) -> Option<Relocation> {
    let is_own = |name: &str| {
        file.modules.iter().any(|module| {
            *module.name == *name && !module.references.iter().any(|it| *it.name == *name)
        })
    };
    file.records.iter().find_map(|(record, _)| match record {
        Record::Text(text) if text.mask.is_some() => Some(Relocation::Bits),
        Record::Modify { name, .. } => match name {
            RelocationName::Number(_) => Some(Relocation::Numbered),
            RelocationName::Bare => Some(Relocation::Bare),
            RelocationName::Given(Referent::Symbol(name)) if is_own(name) => {
                Some(Relocation::Named)
            }
            _ => None,
        },
        _ => None,
    })
}

/// Whether the lines that are no records have the reference's Header record, or three of its
/// instructions in a row. Records in an unknown layout would, and a listing would not.
pub(super) fn holds_unread_code(reference: &Reference, source: &Source) -> bool {
    const LONGEST_LINE: usize = 200;
    const MOST_TRIED: usize = 50;
    let mut digits = String::new();
    for line in source
        .text()
        .lines()
        .filter(|line| !looks_like_records(line) || line.len() > LONGEST_LINE)
    {
        digits.extend(line.chars().filter(char::is_ascii_alphanumeric));
    }
    digits.make_ascii_uppercase();
    let first = &reference.two_pass.modules[0];
    let header = format!("H{}{:06X}", first.name.to_uppercase(), first.start);
    let codes = reference.instruction_codes();
    digits.contains(&header)
        || codes
            .windows(3)
            .take(MOST_TRIED)
            .any(|it| digits.contains(&it.concat()))
}
