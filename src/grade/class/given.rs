//! The files, folders and archives that the instructor gives, and where in them the class is.

use std::collections::BTreeSet;
use std::io::{self, Seek};

use super::Site;
use crate::grade::handin::{ArchiveKind, Entry, NewScratch, Seekable, Stored, is_hidden};
use crate::source::{about, read_limited};

/// The most that a class's tar archive may expand to.
const MAX_CLASS_BYTES: u64 = 2 << 30;
/// An export may be packed in so many folders that hold nothing else.
const MOST_WRAPPERS: usize = 3;

pub struct GivenPath {
    /// Its folder as it was typed, such as `class/`.
    pub folder: String,
    pub name: String,
    pub content: GivenContent,
}

pub enum GivenContent {
    File(Stored),
    /// A folder or an archive.
    Tree(Vec<Entry>),
}

impl GivenContent {
    /// What came of listing a folder or an archive. If that has failed for a class, it is an error.
    /// Otherwise the trouble shows when the student's `file` is read, and affects nobody else.
    pub fn of_listing(
        listed: io::Result<Option<Vec<Entry>>>,
        holds_class: bool,
        file: Stored,
    ) -> io::Result<GivenContent> {
        match listed {
            Ok(Some(entries)) => Ok(GivenContent::Tree(entries)),
            Err(error) if holds_class => Err(error),
            Ok(None) | Err(_) => Ok(GivenContent::File(file)),
        }
    }
}

pub fn is_named_as_archive(name: &str) -> bool {
    const ENDINGS: [&str; 6] = [".zip", ".tar", ".tgz", ".tar.gz", ".7z", ".rar"];
    ENDINGS.iter().any(|end| name.to_lowercase().ends_with(end))
}

/// The members of a file that the instructor gives, or `None` if it is no archive.
pub fn list_archive(
    name: &str,
    mut file: Box<dyn Seekable>,
    new_scratch: NewScratch,
) -> io::Result<Option<Vec<Entry>>> {
    let start = read_limited(&mut file, ArchiveKind::SIGNATURE_BYTES)?;
    file.rewind()?;
    let Some(kind) = ArchiveKind::of(name, &start) else {
        if is_named_as_archive(name) {
            return Err(io::Error::other("it is neither a zip nor a tar archive"));
        }
        return Ok(None);
    };
    let members = kind.list(file, MAX_CLASS_BYTES, new_scratch);
    let mut entries = members
        .map_err(about("the archive is damaged or too large"))?
        .entries;
    // An archive of a folder has that folder around everything. But the export of a class of one
    // student has a single folder too.
    if let Some(folder) = only_folder(&entries, 0)
        && !is_export(&names_at(&entries, 0))
    {
        leave_folders(&mut entries, &[folder]);
    }
    Ok(Some(entries))
}

/// Finds a site's export that is wrapped in folders, or that is the only archive there. It would
/// otherwise be taken for one student's work.
pub fn unwrap_export(
    mut entries: Vec<Entry>,
    site: Option<Site>,
    new_scratch: NewScratch,
) -> io::Result<Vec<Entry>> {
    let is_export = |names: &BTreeSet<&str>| match site {
        Some(site) => names.iter().any(|name| site.read_name(name).is_some()),
        None => is_export(names),
    };
    let mut wrappers = Vec::new();
    while !is_export(&names_at(&entries, wrappers.len())) {
        match only_folder(&entries, wrappers.len()) {
            Some(folder) if wrappers.len() < MOST_WRAPPERS => wrappers.push(folder),
            _ => {
                let inner = only_archive(&entries, new_scratch)?;
                return Ok(inner
                    .filter(|inner| is_export(&names_at(inner, 0)))
                    .unwrap_or(entries));
            }
        }
    }
    leave_folders(&mut entries, &wrappers);
    Ok(entries)
}

fn is_export(names: &BTreeSet<&str>) -> bool {
    Site::recognise(names).is_some_and(|site| site != Site::Plain)
}

/// The different names that lie `depth` folders below the top, apart from hidden ones.
pub(super) fn names_at(entries: &[Entry], depth: usize) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for Entry { path, .. } in entries {
        if path.len() > depth && !path[..=depth].iter().any(|part| is_hidden(part)) {
            names.insert(path[depth].as_str());
        }
    }
    names
}

/// The name of a folder that is the only thing at a depth.
pub(super) fn only_folder(entries: &[Entry], depth: usize) -> Option<String> {
    let [name] = Vec::from_iter(names_at(entries, depth))[..] else {
        return None;
    };
    let is_file = |entry: &Entry| {
        entry.file.is_some() && entry.path.len() == depth + 1 && entry.path[depth] == name
    };
    (!entries.iter().any(is_file)).then(|| name.to_owned())
}

/// Takes the folders out of the paths that start with them. A hidden file beside them stays.
fn leave_folders(entries: &mut Vec<Entry>, folders: &[String]) {
    for folder in folders {
        for entry in entries.iter_mut().filter(|entry| entry.path[0] == *folder) {
            entry.path.remove(0);
        }
        entries.retain(|entry| !entry.path.is_empty());
    }
}

fn only_archive(entries: &[Entry], new_scratch: NewScratch) -> io::Result<Option<Vec<Entry>>> {
    let mut files = Vec::from_iter(entries);
    files.retain(|entry| !entry.path.iter().any(|part| is_hidden(part)));
    let [
        Entry {
            path,
            file: Some(file),
        },
    ] = files[..]
    else {
        return Ok(None);
    };
    let name = path.join("/");
    let mut copy = new_scratch();
    // An archive that cannot be read is left to be reported as a submission.
    if !is_named_as_archive(&name) || file.copy_to(&mut copy, MAX_CLASS_BYTES).is_err() {
        return Ok(None);
    }
    copy.rewind()?;
    Ok(list_archive(&name, copy, new_scratch).unwrap_or(None))
}
