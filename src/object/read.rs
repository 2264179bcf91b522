//! The one reader of object files.

use super::machine::{finish_reading, format_of, target_of_header};
use super::{Extension, Module, Record, TextRecord, flatten};
use crate::isa::{Location, PerSegment, Segment, Target};
use crate::source::{Code, Diagnostic, Diagnostics, Files, Problem, Source, Span};

/// A file of records, as far as it can be understood.
#[derive(Clone, Debug)]
pub struct ObjectFile {
    pub records: Vec<(Record, Span)>,
    pub modules: Vec<Module>,
    /// Errors make loading ambiguous. Warnings do not.
    pub defects: Diagnostics,
    pub files: Files,
}

/// What one line turned out to be.
pub(super) enum Reading {
    Sound(Record),
    /// Meant as a record. What could be made of it is kept.
    Faulty(Option<Record>, Problem),
    /// A title, a caption or a comment.
    Other,
}

impl ObjectFile {
    pub fn read(source: &Source) -> ObjectFile {
        let mut files = Files::default();
        let mut records = Vec::new();
        let mut defects = Diagnostics::default();
        let mut target = Target::default();
        for line in files.add(source) {
            if line.text.trim().is_empty() {
                continue;
            }
            let is_in_section = !matches!(records.last(), None | Some((Record::End(_), _)));
            let problem = match read_line(line.text, line.whole, &mut target) {
                // Any word that starts with R, such as `RESULT`, reads as a Refer record.
                Reading::Sound(Record::Refer(_)) if !is_in_section => skipped(),
                Reading::Sound(record) => {
                    records.push((record, line.whole));
                    continue;
                }
                Reading::Faulty(record, problem) => {
                    if let Some(record) = record {
                        records.push((record, line.whole));
                    }
                    problem
                }
                Reading::Other => skipped(),
            };
            defects.push(problem.at(files.place(line.whole)));
        }
        finish_reading(&mut records);
        let modules = flatten::modules(&records, &files, &mut defects);
        if records.is_empty() {
            let message = format!("{} holds no object records", source.name());
            defects = Code::WrongKind
                .says(
                    message,
                    "if it is a source, assemble it first with `loadgo asm`",
                )
                .into();
        }
        defects.sort();
        ObjectFile {
            records,
            modules,
            defects,
            files,
        }
    }

    /// Reads a file that is only to be shown, so wrong lengths do not stop it.
    pub fn read_forgiving(source: &Source) -> Result<ObjectFile, Diagnostics> {
        let mut file = ObjectFile::read(source);
        if file.defects.has_errors() {
            file.forgive_lengths();
        }
        match file.defects.has_errors() {
            true => Err(file.defects),
            false => Ok(file),
        }
    }

    /// Trusts the object code over the lengths in Text and Header records. If those were the only
    /// errors, they become warnings.
    fn forgive_lengths(&mut self) {
        let is_about_length = |defect: &Diagnostic| {
            matches!(defect.problem.code, Code::TextLength | Code::OutsideProgram)
        };
        if self
            .defects
            .iter()
            .any(|it| it.is_error() && !is_about_length(it))
        {
            return;
        }
        let mut records = self.records.clone();
        let mut ends = PerSegment::<u32>::default();
        for (record, _) in records.iter_mut().rev() {
            match record {
                Record::Text(text) => {
                    let end = text.at.plus(text.bytes.len());
                    ends[end.segment] = ends[end.segment].max(end.offset);
                }
                Record::Header { start, lengths, .. } => {
                    for segment in [Segment::Text, Segment::Data] {
                        lengths[segment] =
                            lengths[segment].max(ends[segment].saturating_sub(*start));
                    }
                    ends = PerSegment::default();
                }
                _ => {}
            }
        }
        let mut left = Diagnostics::default();
        let modules = flatten::modules(&records, &self.files, &mut left);
        if !left.has_errors() {
            self.modules = modules;
            for defect in std::mem::take(&mut self.defects).iter() {
                self.defects.push(defect.clone().into_warning());
            }
        }
    }

    /// The machine that the first module is for.
    pub fn target(&self) -> Target {
        match self.modules.first() {
            Some(module) => module.target,
            None => Target::default(),
        }
    }

    pub fn is_library(&self) -> bool {
        matches!(
            self.records.first(),
            Some((Record::Extension(Extension::Library), _))
        )
    }

    /// Refuses a file that may hold more than `limit` instructions. A job that keeps something for
    /// each instruction would need too much memory for it.
    pub fn check_size(&self, limit: usize, job: &str) -> Result<(), Problem> {
        // A section takes about as much memory as this many instructions.
        const PER_SECTION: usize = 10;
        let mut size = 0;
        for module in &self.modules {
            let bytes: usize = module.text.iter().map(|text| text.bytes.len()).sum();
            let shortest = module.target.alignment(Segment::Text) as usize;
            size += PER_SECTION + bytes / shortest;
            size += module.modifications.len() + module.definitions.len() + module.references.len();
        }
        if size <= limit {
            return Ok(());
        }
        let message = format!("{} is too large to {job}", self.files.first().name());
        Err(Code::Limit.says(message, format!("the limit is about {limit} instructions")))
    }

    pub fn has_text(&self) -> bool {
        self.records
            .iter()
            .any(|(record, _)| record.as_text().is_some())
    }
}

/// Whether a line is certainly a record: a Header, a Text record or a library's first line.
pub fn looks_like_records(line: &str) -> bool {
    match read_line(line, Span::default(), &mut Target::default()) {
        Reading::Sound(Record::Header { .. } | Record::Extension(_)) => true,
        Reading::Sound(Record::Text(text)) => !text.bytes.is_empty(),
        _ => false,
    }
}

/// A Header record tells the machine for the lines after it.
fn read_line(line: &str, span: Span, target: &mut Target) -> Reading {
    let mut chars = line.trim().chars();
    let letter = chars.next().unwrap_or(' ').to_ascii_uppercase();
    let body = chars.as_str();
    if let ('X', Some(text)) = (letter, body.strip_prefix('^')) {
        let hint = "a newer release of loadgo may have written it";
        return match Extension::parse(text) {
            Some(extension) => Reading::Sound(Record::Extension(extension)),
            None => Reading::Faulty(
                None,
                Code::BadRecord.says("this X record is not known", hint),
            ),
        };
    }
    let line_target = if letter == 'H' {
        target_of_header(body)
    } else {
        *target
    };
    let reading = format_of(line_target).read(letter, body, span);
    if let Reading::Sound(Record::Header { .. }) = reading {
        *target = line_target;
    }
    reading
}

/// A Text record from its columns, checked against its own length.
pub(super) fn text_record(at: Location, declared: usize, mask: Option<u16>, code: &str) -> Reading {
    let mut bytes = Vec::with_capacity(code.len() / 2);
    // The first digit of a byte waits here for the second.
    let mut odd_digit = None;
    for c in code.chars() {
        let digit = c.to_digit(16).unwrap_or(0) as u8;
        match odd_digit.take() {
            Some(high) => bytes.push(high << 4 | digit),
            None => odd_digit = Some(digit),
        }
    }
    let held = bytes.len();
    let problem = if let Some(stray) = code.chars().find(|c| !c.is_ascii_hexdigit()) {
        let hint =
            "object code is hex digits only; write zeros for an address that is not known yet";
        Some(Code::BadRecord.says(
            format!("`{stray}` in this Text record is not a hex digit"),
            hint,
        ))
    } else if odd_digit.is_some() {
        let digits = code.len();
        let message = format!("this Text record has an odd number of digits, {digits}");
        Some(Code::OddDigits.says(
            message,
            "write every byte as two digits, keeping leading zeros",
        ))
    } else if held != declared {
        let message = format!("this Text record claims {declared:02X} bytes and holds {held:02X}");
        Some(Code::TextLength.says(
            message,
            "the length is the number of bytes of object code, written in hex",
        ))
    } else {
        None
    };
    let record = Record::Text(TextRecord {
        at,
        declared,
        mask,
        bytes,
        odd_digit,
        cuts: Vec::new(),
    });
    match problem {
        Some(problem) => Reading::Faulty(Some(record), problem),
        None => Reading::Sound(record),
    }
}

fn skipped() -> Problem {
    let hint = "an object file holds only H, D, R, T, M and E records";
    Code::SkippedLine.says("this line is not a record, and was skipped", hint)
}

pub(super) fn malformed(kind: &str, layout: &str) -> Reading {
    let message = format!("this {kind} record cannot be read");
    Reading::Faulty(
        None,
        Code::BadRecord.says(message, format!("its layout is {layout}")),
    )
}

/// One to eight hex digits.
pub(super) fn hex(text: &str) -> Option<u32> {
    if text.len() > 8 || !text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    u32::from_str_radix(text, 16).ok()
}
