//! Lists the files, folders and archives that the instructor gives.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cli::files::about;
use crate::cli::guard;
use crate::grade::handin::{
    self, Stored, in_memory, is_named_as_archive, open_lone_export, readable_name,
};
use crate::grade::{Entry, GivenPath, Grouping, is_litter};

const MAX_FOLDER_DEPTH: usize = 32;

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
                file: on_disk(path.to_owned()),
            },
        },
    )
}

/// `None` if the file is no archive.
fn list_archive(path: &Path, name: &str) -> io::Result<Option<Vec<Entry<Stored>>>> {
    if !is_named_as_archive(name) && !path.is_file() {
        return Ok(None);
    }
    handin::list_archive(name, Box::new(BufReader::new(guard::open(path)?)))
}

/// A file that is read only when its student is graded.
fn on_disk(path: PathBuf) -> Stored {
    let load = move |name: &str| {
        // Opening a pipe could wait for ever.
        if !fs::metadata(&path)?.is_file() {
            return Ok(Stored::not_ordinary());
        }
        in_memory(name, guard::open(&path)?)
    };
    Stored::File(Arc::new(load))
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
            Some(on_disk(child.path()))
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
