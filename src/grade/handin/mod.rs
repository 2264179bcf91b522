//! What a class hands in: files and archives, read in memory and within limits.
//!
//! Nothing here opens a file. A front end gives the bytes, or a function that reads them.

mod archive;
mod stored;
mod unpack;

use std::io::{self, Cursor};

pub use archive::Seekable;
pub use stored::{Stored, in_memory, readable_name};
pub use unpack::Unpacked;

use super::class::{Entry, Site, is_litter};
use crate::source::{about, read_limited};
use archive::ArchiveKind;

/// The most that a class's tar archive may expand to.
const MAX_CLASS_BYTES: u64 = 2 << 30;

pub fn is_named_as_archive(name: &str) -> bool {
    const ENDINGS: [&str; 6] = [".zip", ".tar", ".tgz", ".tar.gz", ".7z", ".rar"];
    ENDINGS.iter().any(|end| name.to_lowercase().ends_with(end))
}

/// The members of a file that the instructor gives, or `None` if it is no archive.
pub fn list_archive(
    name: &str,
    mut file: Box<dyn Seekable>,
) -> io::Result<Option<Vec<Entry<Stored>>>> {
    let start = read_limited(&mut file, ArchiveKind::SIGNATURE_BYTES)?;
    file.rewind()?;
    match ArchiveKind::of(name, &start) {
        Some(kind) => {
            let damaged = about("the archive is damaged or too large");
            Ok(Some(without_wrapper(
                kind.list(file, MAX_CLASS_BYTES).map_err(damaged)?,
            )))
        }
        None if is_named_as_archive(name) => {
            Err(io::Error::other("it is neither a zip nor a tar archive"))
        }
        None => Ok(None),
    }
}

/// An archive of a folder has that folder around everything.
fn without_wrapper(mut entries: Vec<Entry<Stored>>) -> Vec<Entry<Stored>> {
    let mut real = entries
        .iter()
        .filter(|entry| !is_litter(&entry.path[0]))
        .peekable();
    let Some(wrapper) = real.peek().map(|entry| entry.path[0].clone()) else {
        return entries;
    };
    let is_inside = |entry: &Entry<Stored>| {
        entry.path[0] == wrapper && (entry.path.len() > 1 || entry.file.is_none())
    };
    // The export of a class of one student has a single folder too.
    if real.all(is_inside) && Site::recognise(&[&*wrapper].into()) == Site::Plain {
        for entry in entries.iter_mut().filter(|entry| entry.path[0] == wrapper) {
            entry.path.remove(0);
        }
        entries.retain(|entry| !entry.path.is_empty());
    }
    entries
}

/// If a site's export is all that a folder or an archive holds, it is the class. Otherwise it would
/// be taken for one student's work.
pub fn open_lone_export(entries: Vec<Entry<Stored>>) -> io::Result<Vec<Entry<Stored>>> {
    let real = Vec::from_iter(entries.iter().filter(|entry| !is_litter(&entry.path[0])));
    if let [
        Entry {
            path,
            file: Some(file),
        },
    ] = real[..]
        && let Stored::Bytes(bytes) = file.load(&path[0])?
        && let Some(kind) = ArchiveKind::of(&path[0], &bytes)
        && let Ok(inner) = kind.list(Box::new(Cursor::new(bytes)), MAX_CLASS_BYTES)
        && let inner = without_wrapper(inner)
        && Site::recognise(&inner.iter().map(|entry| &*entry.path[0]).collect()) != Site::Plain
    {
        return Ok(inner);
    }
    Ok(entries)
}
