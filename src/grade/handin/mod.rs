//! What one student hands in: a set of files, some of them perhaps in archives.
//!
//! Nothing here opens a file. A front end gives the bytes, or a function that reads them.

mod archive;
mod read;
mod stored;

use std::collections::{BTreeMap, BTreeSet};

use flate2::Crc;
use serde::Serialize;

pub use archive::{ArchiveKind, Entry};
pub use stored::{NOT_ORDINARY, NewScratch, Scratch, Seekable, Stored, readable_name};

use crate::asm::is_statement;
use crate::source::Source;

pub const HIDDEN: &str = "the file is hidden, or belongs to the system";
/// The start of the name of the folder that an earlier attempt's files are shown in.
pub const EARLIER_ATTEMPT: &str = "attempt ";

/// One of a student's files, before it is read.
#[derive(Clone)]
pub struct Upload {
    /// Its path within the submission.
    pub name: String,
    /// What the student may have called it, if a course site or a browser may have renamed it.
    pub original_name: Option<String>,
    /// It is hidden, a backup, or of an earlier attempt. So it counts only if the instructor
    /// chooses it, but it may be a reason for review.
    pub is_set_aside: bool,
    /// It was typed into a course site, and looks like more than a greeting.
    pub is_typed_answer: bool,
    /// It stands for a file that the site has received, and that the export lacks.
    pub is_lost: bool,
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
    /// The CRC-32 of the bytes that were read.
    checksum: u32,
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
        // A Mac leaves `.p.obj.icloud` in the place of a file that it has moved to the cloud.
        let is_placeholder = name.ends_with(".icloud");
        Upload {
            original_name: name_before_download(&name),
            is_set_aside: name.split('/').any(is_hidden) && !is_placeholder,
            name,
            is_typed_answer: false,
            is_lost: false,
            stored,
        }
    }

    /// The name without its folders.
    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    pub fn why_set_aside(&self) -> &'static str {
        match self.name.split('/').any(is_hidden) {
            true => HIDDEN,
            false => "there is a later attempt",
        }
    }

    /// Whether it is copied for building and running a student's tool. That may read a hidden file
    /// such as `.optab`, but a hidden folder such as `.venv` is large and belongs to other tools.
    pub fn is_part_of_tool(&self) -> bool {
        let (folders, name) = self.name.rsplit_once('/').unwrap_or(("", &self.name));
        let is_only_hidden = name.starts_with('.')
            && !folders.starts_with(EARLIER_ATTEMPT)
            && !folders.split('/').any(is_hidden);
        (!self.is_set_aside || is_only_hidden) && !matches!(self.stored, Stored::Refused(_))
    }

    /// Each path by which the student may know it.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.original_name)
    }
}

impl HandedFile {
    /// It is empty if the file cannot be read.
    pub fn text(&self) -> &str {
        match &self.content {
            Content::Text(source) => source.text(),
            _ => "",
        }
    }
}

/// The fingerprint of a hand-in that has no files.
pub const NO_WORK: &str = "none";

impl HandIn {
    /// A text that changes when the student hands in other work. Saved overrides hold it, so it
    /// must stay the same in every release.
    pub fn fingerprint(&self) -> String {
        let mut sum = 0_u32;
        for file in &self.files {
            sum = sum.wrapping_add(file.checksum).wrapping_add(1);
        }
        // Two exports may both have the same text.
        for text in BTreeSet::from_iter(&self.typed) {
            let mut crc = Crc::new();
            crc.update(text.as_bytes());
            sum = sum.wrapping_add(crc.sum());
        }
        match self.files.is_empty() {
            true => NO_WORK.into(),
            // The letter keeps a spreadsheet from reading it as a number.
            false => format!("w{sum:08x}"),
        }
    }

    /// Two exports may both have a student's `p.obj`. A copy is dropped, and a file that differs
    /// gets a name of its own, so that a decision cannot mean the wrong one.
    fn part_namesakes(&mut self) {
        let mut versions = BTreeMap::<String, Vec<u32>>::new();
        self.files.retain(|file| {
            let known = versions.entry(file.upload.name.clone()).or_default();
            let is_new = !known.contains(&file.checksum);
            known.extend(is_new.then_some(file.checksum));
            is_new
        });
        for HandedFile {
            upload, checksum, ..
        } in &mut self.files
        {
            let known = &versions[&upload.name];
            if known.len() > 1 {
                let number = 1 + known.iter().take_while(|it| *it != checksum).count();
                upload.original_name.get_or_insert(upload.name.clone());
                upload.name = format!("version {number}/{}", upload.name);
                // In another order of the exports, this name would mean another file.
                *checksum = checksum.wrapping_mul(number as u32);
            }
        }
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
        Some(SkippedFile::new(path[..=position].join("/"), HIDDEN))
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

/// Whether a system or Git has made a file or a folder. These are never opened.
pub fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 5] = ["__MACOSX", "Thumbs.db", "desktop.ini", ".DS_Store", ".git"];
    name.starts_with("._") || NAMES.contains(&name)
}

/// Whether people usually do not see a file or a folder. An editor's backup ends with `~`.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != ".." || name.ends_with('~') || is_litter(name)
}
