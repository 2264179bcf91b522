//! Finds each student's files in folders and zips. Nothing is unpacked, and nothing is read until
//! it is graded.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use zip::ZipArchive;

use super::files::{about, read_limited};
use crate::grade::Submitted;
use crate::source::Source;

const MAX_BYTES: usize = 4 << 20;
const MAX_FILES: usize = 64;
const MAX_DEPTH: usize = 6;
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

enum Stored {
    File(PathBuf),
    Member(Arc<Mutex<ZipArchive<BufReader<File>>>>, usize),
}

pub struct Student {
    pub name: String,
    files: Vec<(String, Stored)>,
}

/// By name, which fixes the order of the results.
pub struct Submissions<'a> {
    students: BTreeMap<String, Vec<(String, Stored)>>,
    name_until: Option<&'a str>,
}

/// What operating systems and editors leave beside people's files.
fn is_litter(name: &str) -> bool {
    name.starts_with('.') && name != ".."
        || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini")
}

impl<'a> Submissions<'a> {
    pub fn gather(paths: &[PathBuf], name_until: Option<&'a str>) -> io::Result<Self> {
        let mut submissions = Submissions {
            students: BTreeMap::new(),
            name_until,
        };
        for path in paths {
            let mut listed = Vec::new();
            let class_zip = || ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok();
            if path.is_dir() {
                list_folder(path, &[], &mut listed)
                    .map_err(about(format!("cannot read {}", path.display())))?;
            } else if let Some(archive) = path.is_file().then(class_zip).flatten() {
                listed = list_zip(archive);
            } else {
                listed.push((
                    vec![path.display().to_string()],
                    Some(Stored::File(path.clone())),
                ));
            }
            // Two folders may each have a student of the same name.
            let is_holder = paths.len() > 1
                && listed
                    .iter()
                    .any(|(parts, _)| submissions.students.contains_key(&parts[0]));
            let prefix = if is_holder {
                format!("{}/", path.display())
            } else {
                String::new()
            };
            for (parts, stored) in listed {
                submissions.add(&prefix, &parts, stored);
            }
        }
        Ok(submissions)
    }

    fn add(&mut self, prefix: &str, parts: &[String], stored: Option<Stored>) {
        let name = self
            .name_until
            .and_then(|end| parts[0].split_once(end))
            .map_or(&*parts[0], |(name, _)| name);
        let file = parts[parts.len().min(2) - 1..].join("/");
        self.students
            .entry(format!("{prefix}{name}"))
            .or_default()
            .extend(stored.map(|stored| (file, stored)));
    }

    /// Adds each name that begins no submission's name.
    pub fn expect<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        for name in names {
            let mut alike = self
                .students
                .range(name.to_owned()..)
                .map_while(|(other, _)| other.strip_prefix(name));
            if !alike.any(|rest| !rest.starts_with(char::is_alphanumeric)) {
                self.students.insert(name.to_owned(), Vec::new());
            }
        }
    }

    pub fn into_students(self) -> Vec<Student> {
        self.students
            .into_iter()
            .map(|(name, files)| Student { name, files })
            .collect()
    }
}

/// The parts of a path within its folder or zip. A folder has nothing stored.
type Listed = (Vec<String>, Option<Stored>);

fn list_folder(folder: &Path, above: &[String], listed: &mut Vec<Listed>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        let parts = [above, &[entry.file_name().to_string_lossy().into_owned()]].concat();
        if is_litter(&parts[above.len()]) {
            continue;
        }
        // A student's link could point at the reference, so only the instructor's own are followed.
        let kind = entry.file_type()?;
        let is_followed = above.is_empty() || !kind.is_symlink();
        let is_folder = kind.is_dir() || kind.is_symlink() && is_followed && entry.path().is_dir();
        listed.push((
            parts.clone(),
            (is_followed && !is_folder).then(|| Stored::File(entry.path())),
        ));
        if is_folder && parts.len() < MAX_DEPTH {
            // A folder that cannot be read is a submission with no files.
            let _ = list_folder(&entry.path(), &parts, listed);
        }
    }
    Ok(())
}

/// Each member's index and path, apart from litter.
fn members<R: Read + Seek>(archive: &ZipArchive<R>) -> Vec<(usize, Vec<String>, bool)> {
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

fn list_zip(archive: ZipArchive<BufReader<File>>) -> Vec<Listed> {
    let mut members = members(&archive);
    members.sort_by(|a, b| a.1.cmp(&b.1));
    // A zip of a folder has that folder around everything.
    let is_wrapped = members.iter().all(|(_, parts, is_folder)| {
        parts[0] == members[0].1[0] && (parts.len() > 1 || *is_folder)
    });
    let archive = Arc::new(Mutex::new(archive));
    let listed = members.into_iter().map(|(index, parts, is_folder)| {
        (
            parts[usize::from(is_wrapped)..].to_vec(),
            (!is_folder).then(|| Stored::Member(archive.clone(), index)),
        )
    });
    listed.filter(|(parts, _)| !parts.is_empty()).collect()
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
    /// Reads the files. A zip among them stands for its members.
    pub fn read(&self) -> Vec<Submitted> {
        let mut files = Vec::new();
        for (name, stored) in self.files.iter().take(MAX_FILES) {
            let bytes = stored.bytes();
            let inner = bytes
                .as_ref()
                .ok()
                .filter(|bytes| bytes.starts_with(ZIP_SIGNATURE))
                .and_then(|bytes| ZipArchive::new(Cursor::new(bytes)).ok());
            let Some(mut archive) = inner else {
                files.push(submitted(name.clone(), bytes));
                continue;
            };
            for (index, parts, _) in members(&archive)
                .into_iter()
                .filter(|(.., is_folder)| !is_folder)
                .take(MAX_FILES.saturating_sub(files.len()))
            {
                let bytes = archive
                    .by_index(index)
                    .map_err(io::Error::from)
                    .and_then(|member| read_limited(member, MAX_BYTES));
                files.push(submitted(format!("{name}/{}", parts.join("/")), bytes));
            }
        }
        files
    }
}

fn submitted(name: String, bytes: io::Result<Vec<u8>>) -> Submitted {
    let content = match bytes {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err("the file is missing".into()),
        Err(error) => Err(format!("the file cannot be read: {error}")),
        Ok(bytes) if bytes.len() > MAX_BYTES => {
            Err(format!("the file is larger than {} MiB", MAX_BYTES >> 20))
        }
        Ok(bytes) => Source::new(&name, bytes)
            .map_err(|errors| errors.summary().replacen(&name, "the file", 1)),
    };
    Submitted { name, content }
}
