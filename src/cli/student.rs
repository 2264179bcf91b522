//! Reads one student's files, in memory and within limits.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use zip::ZipArchive;

use super::files::read_limited;
use crate::grade::Submitted;
use crate::source::Source;

const MAX_BYTES: usize = 4 << 20;
/// What is read for one student. Only text files are kept.
const MAX_TEXT_FILES: usize = 64;
const MAX_FILES: usize = 4096;
const MAX_TOTAL_BYTES: usize = MAX_TEXT_FILES * MAX_BYTES;
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

pub enum Stored {
    File(PathBuf),
    Member(Arc<Mutex<ZipArchive<BufReader<File>>>>, usize),
}

pub struct Student {
    pub name: String,
    pub files: Vec<(String, Stored)>,
}

/// What operating systems and editors leave beside people's files.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.') && name != ".."
        || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini")
}

/// Each member's index and path, apart from litter.
pub fn members<R: Read + Seek>(archive: &ZipArchive<R>) -> Vec<(usize, Vec<String>, bool)> {
    let member = |index| {
        let name = archive.name_for_index(index)?.ok()?;
        let parts: Vec<String> = name
            .split(['/', '\\'])
            .filter(|part| !matches!(*part, "" | "."))
            .map(str::to_owned)
            .collect();
        (!parts.is_empty() && !parts.iter().any(|part| is_litter(part)))
            .then(|| (index, parts, name.ends_with('/')))
    };
    (0..archive.len()).filter_map(member).collect()
}

impl Stored {
    fn bytes(&self) -> io::Result<Vec<u8>> {
        match self {
            // Opening a pipe could wait for ever.
            Stored::File(path) if !fs::metadata(path)?.is_file() => {
                Err(io::Error::other("it is not an ordinary file"))
            }
            Stored::File(path) => read_limited(File::open(path)?, MAX_BYTES),
            Stored::Member(archive, index) => read_limited(
                archive
                    .lock()
                    .map_err(|_| io::ErrorKind::Other)?
                    .by_index(*index)?,
                MAX_BYTES,
            ),
        }
    }
}

impl Student {
    /// A zip among the files stands for its members. Those that are asked for are read first.
    pub fn read(mut self, is_asked_for: impl Fn(&str) -> bool) -> Vec<Submitted> {
        let mut pile = Pile::default();
        self.files
            .sort_by_cached_key(|(name, _)| !is_asked_for(name));
        for (name, stored) in self.files {
            if pile.is_full() {
                return pile.cut_short();
            }
            let bytes = stored.bytes();
            let zipped = bytes
                .as_ref()
                .ok()
                .filter(|bytes| bytes.starts_with(ZIP_SIGNATURE));
            let Some(mut archive) =
                zipped.and_then(|bytes| ZipArchive::new(Cursor::new(bytes)).ok())
            else {
                pile.add(name, bytes);
                continue;
            };
            let mut inner = members(&archive);
            inner.retain(|(.., is_folder)| !is_folder);
            inner.sort_by_cached_key(|(_, parts, _)| !is_asked_for(&parts.join("/")));
            for (index, parts, _) in inner {
                if pile.is_full() {
                    return pile.cut_short();
                }
                let member = archive.by_index(index).map_err(io::Error::from);
                pile.add(
                    format!("{name}/{}", parts.join("/")),
                    member.and_then(|member| read_limited(member, MAX_BYTES)),
                );
            }
        }
        pile.files
    }
}

#[derive(Default)]
struct Pile {
    files: Vec<Submitted>,
    text_files: usize,
    bytes: usize,
}

impl Pile {
    fn is_full(&self) -> bool {
        self.text_files >= MAX_TEXT_FILES
            || self.files.len() >= MAX_FILES
            || self.bytes >= MAX_TOTAL_BYTES
    }

    /// Puts the reason first, where it is the one given if nothing can be judged.
    fn cut_short(mut self) -> Vec<Submitted> {
        let reason = format!("only the first {} files were read", self.files.len());
        self.files.insert(
            0,
            Submitted {
                name: "the rest".into(),
                content: Err(reason),
            },
        );
        self.files
    }

    fn add(&mut self, name: String, bytes: io::Result<Vec<u8>>) {
        self.bytes += bytes.as_ref().map_or(0, Vec::len);
        let content = match bytes {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err("the file is missing".into())
            }
            Err(error) => Err(format!("the file cannot be read: {error}")),
            Ok(bytes) if bytes.len() > MAX_BYTES => {
                Err(format!("the file is larger than {} MiB", MAX_BYTES >> 20))
            }
            Ok(bytes) => Source::new(&name, bytes)
                .map_err(|errors| errors.summary().replacen(&name, "the file", 1)),
        };
        self.text_files += usize::from(content.is_ok());
        self.files.push(Submitted { name, content });
    }
}
