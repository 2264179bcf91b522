//! Lists the files, folders and archives that the instructor gives.

use std::ffi::OsStr;
use std::fs::{self};
use std::io::{self, BufReader, Cursor, Seek};
use std::path::Path;

use super::archive::ArchiveKind;
use super::stored::{Stored, readable_name};
use crate::cli::files::{about, read_limited};
use crate::cli::guard;
use crate::grade::{Entry, GivenPath, Grouping, Site, is_litter};

const MAX_FOLDER_DEPTH: usize = 32;
/// The most that a class's tar archive may expand to.
const MAX_CLASS_BYTES: u64 = 2 << 30;
const ARCHIVE_ENDINGS: [&str; 6] = [".zip", ".tar", ".tgz", ".tar.gz", ".7z", ".rar"];

fn name_of(path: &OsStr) -> String {
    readable_name(path.as_encoded_bytes())
}

pub fn list(path: &Path, grouping: &Grouping) -> io::Result<GivenPath<Stored>> {
    let whole = name_of(path.as_os_str());
    let name = path.file_name().map_or(whole.clone(), name_of);
    let entries = if path.is_dir() {
        let mut entries = Vec::new();
        list_folder(path, &[], grouping, &mut entries).map(|()| Some(entries))
    } else {
        match list_archive(path, &name) {
            // One student's damaged archive must not stop the others from being graded.
            Err(_) if grouping.is_each_a_student => Ok(None),
            listed => listed,
        }
    };
    Ok(
        match entries.map_err(about(format!("cannot read {whole}")))? {
            Some(entries) if grouping.is_each_a_student => GivenPath::Tree {
                path: whole,
                name,
                entries,
            },
            Some(entries) => GivenPath::Tree {
                path: whole,
                name,
                entries: open_lone_export(entries)?,
            },
            None => GivenPath::File {
                folder: whole.strip_suffix(&name).unwrap_or_default().to_owned(),
                name,
                file: Stored::File(path.to_owned()),
            },
        },
    )
}

/// `None` if the file is no archive.
fn list_archive(path: &Path, name: &str) -> io::Result<Option<Vec<Entry<Stored>>>> {
    let is_named_so = ARCHIVE_ENDINGS
        .iter()
        .any(|end| name.to_lowercase().ends_with(end));
    if !is_named_so && !path.is_file() {
        return Ok(None);
    }
    let mut file = guard::open(path)?;
    let start = read_limited(&mut file, ArchiveKind::SIGNATURE_BYTES)?;
    file.rewind()?;
    match ArchiveKind::of(name, &start) {
        Some(kind) => {
            let damaged = about("the archive is damaged or too large");
            let entries = kind.list(Box::new(BufReader::new(file)), MAX_CLASS_BYTES);
            Ok(Some(without_wrapper(entries.map_err(damaged)?)))
        }
        None if is_named_so => Err(io::Error::other("it is neither a zip nor a tar archive")),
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
fn open_lone_export(entries: Vec<Entry<Stored>>) -> io::Result<Vec<Entry<Stored>>> {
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

fn list_folder(
    folder: &Path,
    above: &[String],
    grouping: &Grouping,
    entries: &mut Vec<Entry<Stored>>,
) -> io::Result<()> {
    let mut children = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    children.sort_by_cached_key(fs::DirEntry::file_name);
    // A student's link could point at the reference, so only the instructor's own are followed.
    let follows_links = above.is_empty() && !grouping.is_each_a_student;
    for child in children {
        let name = name_of(&child.file_name());
        let (kind, is_hidden) = (child.file_type()?, is_litter(&name));
        let path = [above, &[name]].concat();
        let is_folder = kind.is_dir() || kind.is_symlink() && child.path().is_dir();
        let file = if kind.is_symlink() && !follows_links {
            Some(Stored::not_ordinary())
        } else if !is_folder || is_hidden {
            Some(Stored::File(child.path()))
        } else if path.len() == MAX_FOLDER_DEPTH {
            Some(Stored::Refused(format!(
                "the folder is {MAX_FOLDER_DEPTH} levels deep"
            )))
        } else {
            let listed = list_folder(&child.path(), &path, grouping, entries);
            listed
                .err()
                .map(|error| Stored::Refused(format!("the folder cannot be read: {error}")))
        };
        entries.push(Entry { path, file });
    }
    Ok(())
}
