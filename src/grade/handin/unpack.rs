//! Reads one student's files, in memory and within limits. An archive stands for its members.

use std::io::{self, Cursor};
use std::sync::Arc;

use super::archive::ArchiveKind;
use super::stored::{MAX_TEXT_BYTES, Stored};
use crate::grade::{SkippedFile, Submitted};
use crate::source::{Source, about};

const MAX_ARCHIVE_DEPTH: usize = 3;
const MAX_TEXT_FILES: usize = 256;
const MAX_FILES: usize = 4096;
const MAX_EXPANDED_BYTES: usize = 256 << 20;
/// Judging takes longer than reading, so text has a lower limit.
const MAX_ALL_TEXT_BYTES: usize = 4 * MAX_TEXT_BYTES;

#[derive(Default)]
pub struct Unpacked {
    pub files: Vec<Submitted>,
    pub skipped: Vec<SkippedFile>,
    /// Every file as it is, for building an assembler. It is filled only if it starts as `Some`.
    pub raw_files: Option<Vec<(String, Arc<[u8]>)>>,
    text_files: usize,
    text_bytes: usize,
    expanded_bytes: usize,
}

impl Unpacked {
    /// Reads files that lie inside `depth` of the student's archives. The likeliest answers come
    /// first, in case a limit is reached. An error means that the archive which holds the files
    /// is damaged.
    pub fn read(
        &mut self,
        mut files: Vec<(String, Stored)>,
        depth: usize,
        is_asked_for: &impl Fn(&str) -> bool,
    ) -> io::Result<()> {
        files.sort_by_cached_key(|(name, _)| (!is_asked_for(name), !looks_like_an_answer(name)));
        for (name, stored) in files {
            if self.is_full() {
                let reason = "the submission has too many files or bytes, so this was not read";
                self.skipped.push(SkippedFile::new(name, reason));
                continue;
            }
            let loaded = stored.load(&name).map_err(about(&name))?;
            let content = match loaded {
                Stored::Bytes(bytes) => {
                    self.expanded_bytes += bytes.len();
                    match ArchiveKind::of(&name, &bytes) {
                        None => {
                            if let Some(raw_files) = &mut self.raw_files {
                                raw_files.push((name.clone(), bytes.clone()));
                            }
                            self.as_text(&name, &bytes)
                        }
                        Some(kind) => match self.open(&name, kind, bytes, depth, is_asked_for) {
                            Ok(()) => continue,
                            Err(error) => Err(format!("the archive cannot be read: {error}")),
                        },
                    }
                }
                Stored::Refused(reason) => {
                    // Finding that a file is too large takes as long as reading one that is not.
                    self.expanded_bytes += MAX_TEXT_BYTES;
                    if self.raw_files.is_some() {
                        self.skipped.push(SkippedFile::new(name, reason));
                        continue;
                    }
                    Err(reason)
                }
                Stored::File(_) | Stored::ZipMember(..) => unreachable!("the file was loaded"),
            };
            self.files.push(Submitted { name, content });
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.text_files >= MAX_TEXT_FILES
            || self.text_bytes >= MAX_ALL_TEXT_BYTES
            || self.files.len() >= MAX_FILES
            || self.expanded_bytes >= MAX_EXPANDED_BYTES
    }

    fn as_text(&mut self, name: &str, bytes: &[u8]) -> Result<Source, String> {
        let source = Source::new(name, bytes)
            .map_err(|errors| errors.summary().replacen(name, "the file", 1))?;
        self.text_files += 1;
        self.text_bytes += bytes.len();
        Ok(source)
    }

    fn open(
        &mut self,
        name: &str,
        kind: ArchiveKind,
        bytes: Arc<[u8]>,
        depth: usize,
        is_asked_for: &impl Fn(&str) -> bool,
    ) -> io::Result<()> {
        if depth == MAX_ARCHIVE_DEPTH {
            return Err(io::Error::other(format!(
                "it lies inside {depth} other archives"
            )));
        }
        let room = MAX_EXPANDED_BYTES.saturating_sub(self.expanded_bytes);
        let entries = kind.list(Box::new(Cursor::new(bytes)), room as u64);
        // An archive that fails may have used all the room before it failed.
        self.expanded_bytes += if entries.is_err() { room / 4 } else { 0 };
        let mut members = Vec::new();
        for entry in entries? {
            let path = [vec![name.to_owned()], entry.path].concat();
            match (entry.file, SkippedFile::litter(&path)) {
                (None, _) => {}
                (Some(_), Some(litter)) => self.skipped.push(litter),
                (Some(file), None) => members.push((path.join("/"), file)),
            }
        }
        self.skipped.dedup();
        if members.is_empty() {
            return Err(io::Error::other("it holds no files"));
        }
        self.read(members, depth + 1, is_asked_for)
    }
}

fn looks_like_an_answer(name: &str) -> bool {
    let name = name.rsplit('/').next().unwrap_or_default().to_lowercase();
    ["obj", "out", "lst", "list", "hte", ".txt", ".asm", ".zip"]
        .iter()
        .any(|part| name.contains(part))
}
