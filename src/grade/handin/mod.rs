//! What one student hands in: a set of files, some of them perhaps in archives.
//!
//! Nothing here opens a file. A front end gives the bytes, or a function that reads them.

mod archive;
mod read;
mod stored;

use serde::Serialize;

pub use archive::{ArchiveKind, Entry};
pub use stored::{NOT_ORDINARY, NewScratch, Scratch, Seekable, Stored, readable_name};

use crate::asm::is_statement;
use crate::source::Source;

/// One of a student's files, before it is read.
#[derive(Clone)]
pub struct Upload {
    /// Its path within the submission.
    pub name: String,
    /// What the student may have called it, if a course site or a browser may have renamed it.
    pub original_name: Option<String>,
    /// The student has made a later attempt.
    pub is_earlier: bool,
    /// It was typed into a course site, and looks like more than a greeting.
    pub is_typed_answer: bool,
    pub stored: Stored,
}

pub enum Content {
    Text(Source),
    Empty,
    /// With a sentence that says why.
    Unreadable(String),
}

pub struct HandedFile {
    pub upload: Upload,
    pub content: Content,
}

#[derive(Default)]
pub struct HandIn {
    pub files: Vec<HandedFile>,
    /// The files that were set aside before they were read.
    pub skipped: Vec<SkippedFile>,
    /// What the student has typed into the course site.
    pub typed: Vec<String>,
    pub text_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SkippedFile {
    pub file: String,
    pub reason: String,
}

impl Upload {
    pub fn new(name: String, stored: Stored) -> Upload {
        Upload {
            original_name: name_before_download(&name),
            name,
            is_earlier: false,
            is_typed_answer: false,
            stored,
        }
    }

    /// The name without its folders.
    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Each path by which the student may know it.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.original_name)
    }
}

impl SkippedFile {
    pub fn new(file: impl Into<String>, reason: impl Into<String>) -> Self {
        SkippedFile {
            file: file.into(),
            reason: reason.into(),
        }
    }

    /// The first part of a path that is litter, if any is.
    pub fn litter(path: &[String]) -> Option<Self> {
        let position = path.iter().position(|part| is_litter(part))?;
        let reason = "the file is hidden, or belongs to the system";
        Some(SkippedFile::new(path[..=position].join("/"), reason))
    }
}

/// A browser saves a second `p.obj` as `p (1).obj`.
fn name_before_download(name: &str) -> Option<String> {
    let (start, extension) = name.rsplit_once(").")?;
    let (stem, number) = start.rsplit_once('(')?;
    number.parse::<u8>().ok()?;
    Some(format!("{}.{extension}", stem.trim_end()))
}

/// Whether a text that cannot be judged has statements or several numbers in hex.
pub fn may_hold_code(text: &str) -> bool {
    let mut digits = 0;
    for word in text.split(|c: char| !c.is_ascii_hexdigit()) {
        if word.len() >= 4 && word.contains(|c: char| c.is_ascii_digit()) {
            digits += word.len();
        }
    }
    // One line, such as "done", is a statement only by chance.
    let statements = text.lines().filter(|line| is_statement(line));
    digits >= 24 || statements.take(3).count() == 3
}

/// Whether a name is one that operating systems and editors leave beside people's files.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.') && name != ".."
        || name.ends_with('~')
        || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini")
}
