//! Lists the members of zip and tar archives. Nothing is ever unpacked to the disk.

use std::io::{self, Read, Seek};
use std::sync::{Arc, Mutex};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::stored::{self, MAX_ARCHIVE_BYTES, Stored, readable_name};
use crate::grade::Entry;

const MAX_MEMBERS: usize = 500_000;
/// These are zips inside, but nobody keeps an answer in them.
const DOCUMENTS: [&str; 11] = [
    "docx", "pptx", "xlsx", "odt", "odp", "ods", "pages", "key", "epub", "jar", "whl",
];

pub trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

/// The students of a class are read by several threads, which take turns with the one zip.
pub type SharedZip = Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>;

#[derive(Clone, Copy)]
pub enum ArchiveKind {
    Zip,
    Tar,
    CompressedTar,
}

impl ArchiveKind {
    /// How many of a file's first bytes show its kind.
    pub const SIGNATURE_BYTES: usize = 262;

    pub fn of(name: &str, start: &[u8]) -> Option<ArchiveKind> {
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        match start {
            _ if DOCUMENTS.contains(&&*extension) => None,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(ArchiveKind::Zip),
            [0x1F, 0x8B, ..] => Some(ArchiveKind::CompressedTar),
            _ if start.get(257..262) == Some(b"ustar") => Some(ArchiveKind::Tar),
            _ => None,
        }
    }

    /// A tar archive has no index, so all of it is read at once, up to `limit` expanded bytes.
    pub fn list(self, reader: Box<dyn Seekable>, limit: u64) -> io::Result<Vec<Entry<Stored>>> {
        let mut entries = match self {
            ArchiveKind::Zip => list_zip(reader)?,
            ArchiveKind::Tar => list_tar(reader, limit)?,
            ArchiveKind::CompressedTar => list_tar(MultiGzDecoder::new(reader), limit)?,
        };
        entries.retain(|entry| !entry.path.is_empty());
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }
}

/// Programs on Windows sometimes write `\` between folders.
fn parts(name: &str) -> Vec<String> {
    let parts = name
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."));
    parts.map(str::to_owned).collect()
}

fn too_many_members() -> io::Error {
    io::Error::other(format!("it has more than {MAX_MEMBERS} members"))
}

fn list_zip(reader: Box<dyn Seekable>) -> io::Result<Vec<Entry<Stored>>> {
    let archive = ZipArchive::new(reader)?;
    if archive.len() > MAX_MEMBERS {
        return Err(too_many_members());
    }
    let names: Vec<String> = archive.file_names_raw().map(readable_name).collect();
    let shared = Arc::new(Mutex::new(archive));
    let entry = |(index, name): (usize, String)| Entry {
        path: parts(&name),
        file: (!name.ends_with(['/', '\\'])).then(|| Stored::ZipMember(shared.clone(), index)),
    };
    Ok(names.into_iter().enumerate().map(entry).collect())
}

fn list_tar(reader: impl Read, limit: u64) -> io::Result<Vec<Entry<Stored>>> {
    let mut archive = tar::Archive::new(reader.take(limit));
    let listed = tar_members(&mut archive);
    let mut rest = archive.into_inner();
    // The checksum of a compressed file is at its very end.
    let checked = io::copy(&mut rest, &mut io::sink());
    if rest.limit() == 0 {
        return Err(io::Error::other(format!(
            "it expands to more than {} MiB",
            limit >> 20
        )));
    }
    match checked? {
        // An archive ends with two blocks of zeros, and listing it reads only the first.
        0 => Err(io::Error::other("it is cut short")),
        _ => listed,
    }
}

fn tar_members(archive: &mut tar::Archive<impl Read>) -> io::Result<Vec<Entry<Stored>>> {
    let mut entries = Vec::new();
    for member in archive.entries()? {
        let member = member?;
        let (name, kind) = (
            readable_name(&member.path_bytes()),
            member.header().entry_type(),
        );
        let file = match kind {
            tar::EntryType::XGlobalHeader => continue,
            tar::EntryType::Directory => None,
            tar::EntryType::Regular if member.size() > MAX_ARCHIVE_BYTES as u64 => {
                Some(Stored::too_large())
            }
            tar::EntryType::Regular => Some(stored::in_memory(&name, member)?),
            _ => Some(Stored::not_ordinary()),
        };
        entries.push(Entry {
            path: parts(&name),
            file,
        });
        if entries.len() > MAX_MEMBERS {
            return Err(too_many_members());
        }
    }
    Ok(entries)
}
