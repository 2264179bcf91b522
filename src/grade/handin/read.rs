//! Reads one student's files within limits. An archive stands for its members.
//!
//! Nothing here can fail. A file that cannot be read is kept with the reason, so that it affects
//! only its own student.

use std::io::{self, Seek};

use flate2::Crc;

use super::archive::ArchiveKind;
use super::stored::NewScratch;
use super::{Content, HandIn, HandedFile, SkippedFile, Upload};
use crate::source::{Code, Source};

const MAX_TEXT_BYTES: usize = 4 << 20;
/// An archive that a student hands in may also hold a report.
const MAX_ARCHIVE_BYTES: u64 = 128 << 20;
const MAX_ARCHIVE_DEPTH: usize = 3;
const MAX_ARCHIVES: usize = 32;
const MAX_TEXT_FILES: usize = 256;
const MAX_FILES: usize = 4096;
const MAX_EXPANDED_BYTES: u64 = 256 << 20;
/// Judging takes longer than reading, so text has a lower limit.
const MAX_ALL_TEXT_BYTES: usize = 4 * MAX_TEXT_BYTES;

struct HandInReader<'a> {
    hand_in: HandIn,
    is_asked_for: &'a dyn Fn(&Upload) -> bool,
    new_scratch: NewScratch,
    archives: usize,
    text_files: usize,
    expanded_bytes: u64,
}

impl HandIn {
    /// The files for which `is_asked_for` is true are read first, in case a limit is reached.
    pub fn read(
        uploads: Vec<Upload>,
        is_asked_for: &dyn Fn(&Upload) -> bool,
        new_scratch: NewScratch,
    ) -> HandIn {
        let mut reader = HandInReader {
            hand_in: HandIn::default(),
            is_asked_for,
            new_scratch,
            archives: 0,
            text_files: 0,
            expanded_bytes: 0,
        };
        reader.read_all(uploads, 0);
        reader.hand_in.skipped.dedup();
        reader.hand_in.part_namesakes();
        reader.hand_in
    }
}

impl HandInReader<'_> {
    /// Reads files that lie inside `depth` of the student's archives.
    fn read_all(&mut self, mut uploads: Vec<Upload>, depth: usize) {
        uploads.sort_by_cached_key(|upload| {
            let is_asked_for = (self.is_asked_for)(upload);
            (
                upload.is_set_aside,
                !is_asked_for,
                !looks_like_an_answer(upload),
            )
        });
        for upload in uploads {
            let mut crc = Crc::new();
            let content = match self.read(&upload, depth, &mut crc) {
                Ok(None) => continue,
                Ok(Some(content)) => content,
                Err(error) => Content::Unreadable(error.to_string()),
            };
            let checksum = crc.sum();
            self.hand_in.files.push(HandedFile {
                upload,
                content,
                checksum,
            });
        }
    }

    /// Returns `None` for an archive, whose members are added in its place.
    fn read(
        &mut self,
        upload: &Upload,
        depth: usize,
        crc: &mut Crc,
    ) -> io::Result<Option<Content>> {
        if self.is_full() {
            let reason = "the submission has too many files or bytes, so this was not read";
            return Err(io::Error::other(reason));
        }
        let bytes = upload.stored.read(MAX_TEXT_BYTES + 1)?;
        crc.update(&bytes);
        if let Some(kind) = ArchiveKind::of(&upload.name, &bytes) {
            drop(bytes);
            return match self.open(upload, kind, depth) {
                Ok(()) => Ok(None),
                Err(error) => Err(io::Error::other(format!(
                    "the archive cannot be read: {error}"
                ))),
            };
        }
        self.expanded_bytes += bytes.len() as u64;
        if bytes.len() > MAX_TEXT_BYTES {
            return Err(larger_than(MAX_TEXT_BYTES as u64));
        }
        Ok(Some(match Source::decoded(&upload.name, &bytes) {
            Ok(source) => {
                self.text_files += 1;
                self.hand_in.text_bytes += bytes.len();
                Content::Text(source)
            }
            Err(problem) if problem.code == Code::EmptyFile => Content::Empty,
            Err(problem) => Content::Unreadable(format!("the file {}", problem.message)),
        }))
    }

    fn is_full(&self) -> bool {
        self.text_files >= MAX_TEXT_FILES
            || self.hand_in.text_bytes >= MAX_ALL_TEXT_BYTES
            || self.hand_in.files.len() >= MAX_FILES
            || self.expanded_bytes >= MAX_EXPANDED_BYTES
    }

    fn open(&mut self, archive: &Upload, kind: ArchiveKind, depth: usize) -> io::Result<()> {
        self.archives += 1;
        if depth == MAX_ARCHIVE_DEPTH {
            return Err(io::Error::other(format!(
                "it lies inside {depth} other archives"
            )));
        }
        if self.archives > MAX_ARCHIVES {
            return Err(io::Error::other(format!(
                "{MAX_ARCHIVES} others came before it"
            )));
        }
        let mut copy = (self.new_scratch)();
        let length = archive.stored.copy_to(&mut copy, MAX_ARCHIVE_BYTES + 1)?;
        self.expanded_bytes += length;
        if length > MAX_ARCHIVE_BYTES {
            return Err(larger_than(MAX_ARCHIVE_BYTES));
        }
        copy.rewind()?;
        let room = MAX_EXPANDED_BYTES.saturating_sub(self.expanded_bytes);
        let listed = kind.list(copy, room, self.new_scratch);
        // An archive that fails may have used much of the room before it failed.
        self.expanded_bytes += listed.as_ref().map_or(room / 4, |members| members.unpacked);
        let mut uploads = Vec::new();
        for entry in listed?.entries {
            let Some(stored) = entry.file else { continue };
            let path = [vec![archive.name.clone()], entry.path].concat();
            match SkippedFile::litter(&path) {
                Some(litter) => self.hand_in.skipped.push(litter),
                None => {
                    let mut upload = Upload::new(path.join("/"), stored);
                    upload.is_set_aside |= archive.is_set_aside;
                    uploads.push(upload);
                }
            }
        }
        if uploads.is_empty() {
            return Err(io::Error::other("it holds no files"));
        }
        self.read_all(uploads, depth + 1);
        Ok(())
    }
}

fn larger_than(limit: u64) -> io::Error {
    io::Error::other(format!("the file is larger than {} MiB", limit >> 20))
}

fn looks_like_an_answer(upload: &Upload) -> bool {
    const TYPICAL: [&str; 8] = ["obj", "out", "lst", "list", "hte", ".txt", ".asm", ".zip"];
    let name = upload.file_name().to_lowercase();
    name.ends_with(".s") || TYPICAL.iter().any(|part| name.contains(part))
}
