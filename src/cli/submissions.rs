//! Finds each student's files in folders and zips. Nothing is unpacked, and nothing is read until
//! it is graded.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use zip::ZipArchive;

use super::files::about;
use super::remark;
use super::student::{Stored, Student, is_litter, members};

const MAX_DEPTH: usize = 6;

/// By name, which fixes the order of the results.
pub struct Submissions<'a> {
    students: BTreeMap<String, Vec<(String, Stored)>>,
    name_until: Option<&'a str>,
}

impl<'a> Submissions<'a> {
    /// With `is_each_a_student`, a folder or zip holds one student's files rather than a class.
    pub fn gather(
        paths: &[PathBuf],
        is_each_a_student: bool,
        name_until: Option<&'a str>,
    ) -> io::Result<Self> {
        let mut submissions = Submissions {
            students: BTreeMap::new(),
            name_until,
        };
        let lists = paths
            .iter()
            .map(|path| list(path))
            .collect::<io::Result<Vec<_>>>()?;
        // Two folders may each have a student of the same name.
        let mut holders = BTreeMap::new();
        let mut has_namesakes = false;
        for (index, listed) in lists.iter().enumerate() {
            for (parts, _) in listed {
                has_namesakes |= *holders.entry(&parts[0]).or_insert(index) != index;
            }
        }
        if has_namesakes && !is_each_a_student {
            remark(
                "note: several folders or zips hold the same name; if each is one student's, give --each",
            );
        }
        for (path, listed) in paths.iter().zip(lists) {
            let own_name = path
                .file_name()
                .unwrap_or(path.as_os_str())
                .to_string_lossy()
                .into_owned();
            if is_each_a_student {
                submissions.add("", std::slice::from_ref(&own_name), None);
            }
            let prefix = if has_namesakes {
                format!("{}/", path.display())
            } else {
                String::new()
            };
            for (mut parts, stored) in listed {
                if is_each_a_student {
                    parts.insert(0, own_name.clone());
                    submissions.add("", &parts, stored);
                } else {
                    submissions.add(&prefix, &parts, stored);
                }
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

fn list(path: &Path) -> io::Result<Vec<Listed>> {
    let mut listed = Vec::new();
    let as_zip = || ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok();
    if path.is_dir() {
        list_folder(path, &[], &mut listed)
            .map_err(about(format!("cannot read {}", path.display())))?;
    } else if let Some(archive) = path.is_file().then(as_zip).flatten() {
        listed = list_zip(archive);
    } else {
        listed.push((
            vec![path.display().to_string()],
            Some(Stored::File(path.to_owned())),
        ));
    }
    Ok(listed)
}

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

fn list_zip(archive: ZipArchive<BufReader<File>>) -> Vec<Listed> {
    let mut members = members(&archive);
    members.sort_by(|a, b| a.1.cmp(&b.1));
    // A zip of a folder has that folder around everything. So has Moodle's export of one student.
    let is_wrapped = members.iter().all(|(_, parts, is_folder)| {
        parts[0] == members[0].1[0]
            && !parts[0].contains("_assignsubmission_")
            && (parts.len() > 1 || *is_folder)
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
