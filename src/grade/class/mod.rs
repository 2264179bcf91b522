//! Works out who handed in which files, from their paths alone.
//!
//! Two rules hold throughout. Two students never become one, because the better file would count
//! for both. And every file is either given to a student or listed as skipped.
//!
//! This module opens nothing. `F` stands for whatever the caller needs to read a file later.

mod gradebook;
mod identities;
mod matching;
mod roster;
mod sites;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use identities::{GradescopeMetadata, from_receipt};
pub use roster::{Roster, RosterError};
use sites::{FileRole, SiteName};
pub use sites::{GRADESCOPE_METADATA, Site};

/// An export may be packed in so many folders that hold nothing else.
const MOST_WRAPPERS: usize = 3;

/// A file or a folder, with its path from the top of its [`GivenPath`].
pub struct Entry<F> {
    pub path: Vec<String>,
    /// `None` for a folder.
    pub file: Option<F>,
}

/// One of the things that the instructor gives.
pub enum GivenPath<F> {
    /// A file, and its folder as it was typed, such as `class/`.
    File {
        folder: String,
        name: String,
        file: F,
    },
    /// A folder or an archive, with its whole path and the last part of that.
    Tree {
        path: String,
        name: String,
        entries: Vec<Entry<F>>,
    },
}

#[derive(Default)]
pub struct Grouping<'a> {
    /// Without it, the site is recognised from the names.
    pub site: Option<Site>,
    /// Each folder or archive holds one student's files, and not a class.
    pub is_each_a_student: bool,
    /// In a plain layout, a name is the student's up to this text.
    pub name_until: Option<&'a str>,
}

#[derive(Clone, Debug, Default)]
pub struct Identity {
    pub site: Site,
    /// What the reports call the submission.
    pub submission: String,
    pub name: Option<String>,
    pub id: Option<String>,
    pub late: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SkippedFile {
    pub file: String,
    pub reason: String,
}

#[derive(Clone)]
pub struct Student<F> {
    pub identity: Identity,
    pub files: Vec<(String, F)>,
    pub skipped: Vec<SkippedFile>,
}

pub struct ClassFiles<F> {
    pub students: Vec<Student<F>>,
    /// The files that belong to no student.
    pub skipped: Vec<SkippedFile>,
    /// What the instructor should know about how the files were grouped.
    pub remarks: Vec<String>,
}

impl SkippedFile {
    pub fn new(file: impl Into<String>, reason: impl Into<String>) -> Self {
        SkippedFile {
            file: file.into(),
            reason: reason.into(),
        }
    }

    /// The first part of a path that is litter, if any is.
    pub fn litter(path: &[String]) -> Option<Self> {
        let position = path.iter().position(|part| is_litter(part))?;
        Some(SkippedFile::new(
            path[..=position].join("/"),
            "the file is hidden, or belongs to the system",
        ))
    }
}

impl<F> Student<F> {
    pub fn with_no_files(identity: Identity) -> Self {
        Student {
            identity,
            files: Vec::new(),
            skipped: Vec::new(),
        }
    }
}

/// Whether a name is one that operating systems and editors leave beside people's files.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.') && name != ".."
        || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini")
}

/// An entry whose first part names a student. `prefix` keeps apart equal names of two origins.
struct PlacedEntry<F> {
    prefix: String,
    entry: Entry<F>,
}

/// `read` gives the text of a file. It is used only for the files that a site writes itself.
pub fn group<F: Clone>(
    origins: Vec<GivenPath<F>>,
    grouping: &Grouping,
    read: impl Fn(&str, &F) -> Option<String>,
) -> ClassFiles<F> {
    let mut class = ClassFiles {
        students: Vec::new(),
        skipped: Vec::new(),
        remarks: Vec::new(),
    };
    let placed = place(origins, grouping, &mut class);
    let site = grouping
        .site
        .unwrap_or_else(|| Site::recognise(&top_names(placed.iter().map(|it| &it.entry), 0)));
    let mut latest = BTreeMap::<String, Vec<u32>>::new();
    for name in placed
        .iter()
        .filter_map(|it| site.read_name(&it.entry.path[0]))
    {
        let attempt = latest.entry(name.submission).or_default();
        *attempt = name.attempt.max(attempt.clone());
    }
    let mut students = BTreeMap::<String, Student<F>>::new();
    let mut metadata = None;
    for PlacedEntry { prefix, entry } in placed {
        let top = &entry.path[0];
        if site.is_own_file(top) {
            if top == GRADESCOPE_METADATA {
                metadata = entry
                    .file
                    .as_ref()
                    .and_then(|file| read(top, file))
                    .and_then(|text| GradescopeMetadata::read(&text));
            }
            class
                .skipped
                .push(SkippedFile::new(top, "the course site wrote this file"));
            continue;
        }
        let site_name = site.read_name(top);
        let identity = match &site_name {
            Some(name) => identity_at_site(site, name),
            None => plain_identity(&prefix, top, grouping.name_until),
        };
        let student = students
            .entry(identity.submission.clone())
            .or_insert_with(|| Student::with_no_files(identity));
        let Some(file) = entry.file else { continue };
        match site_name {
            Some(name) => {
                let is_latest = latest[&name.submission] == name.attempt;
                student.add_site_file(&name, is_latest, &entry.path, file, &read);
            }
            None => student.add_file(&entry.path[entry.path.len().min(2) - 1..], file),
        }
    }
    for mut student in students.into_values() {
        student.skipped.dedup();
        student.skip_replaced_uploads();
        match &metadata {
            Some(metadata) => {
                let submitters = metadata.submitters(&student.identity).into_iter();
                class.students.extend(submitters.map(|identity| Student {
                    identity,
                    ..student.clone()
                }));
            }
            None => class.students.push(student),
        }
    }
    if site == Site::Gradescope && metadata.is_none() {
        class.remarks.push(format!(
            "{GRADESCOPE_METADATA} cannot be read, so nobody has a name"
        ));
    }
    class
}

impl<F> Student<F> {
    fn add_file(&mut self, path: &[String], file: F) {
        match SkippedFile::litter(path) {
            Some(litter) => self.skipped.push(litter),
            None => self.files.push((path.join("/"), file)),
        }
    }

    /// On Canvas, `p-1.obj` replaces `p.obj`, and `p-2.obj` replaces both. Without a `p.obj`,
    /// they may be two parts of the work.
    fn skip_replaced_uploads(&mut self) {
        if self.identity.site != Site::Canvas {
            return;
        }
        let names = BTreeSet::from_iter(self.files.iter().map(|(name, _)| name.clone()));
        let mut replaced = BTreeSet::new();
        for name in &names {
            let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
            let copies = (1..).map(|copy| format!("{stem}-{copy}{extension}"));
            let mut uploads = vec![name.clone()];
            uploads.extend(copies.take_while(|copy| names.contains(copy)));
            uploads.pop();
            replaced.extend(uploads);
        }
        self.files.retain(|(name, _)| !replaced.contains(name));
        let skipped = |name| SkippedFile::new(name, "there is a later attempt");
        self.skipped.extend(replaced.into_iter().map(skipped));
    }

    fn add_site_file(
        &mut self,
        name: &SiteName,
        is_latest: bool,
        path: &[String],
        file: F,
        read: impl Fn(&str, &F) -> Option<String>,
    ) {
        let reason = match name.role {
            FileRole::Receipt => {
                from_receipt(
                    &read(name.file, &file).unwrap_or_default(),
                    &mut self.identity,
                );
                "the course site wrote this file"
            }
            FileRole::OnlineText => "this was typed into the course site, and is not a file",
            FileRole::Upload if !is_latest => "there is a later attempt",
            FileRole::Upload => {
                let own_name = (!name.file.is_empty()).then(|| name.file.to_owned());
                let inner: Vec<String> = own_name.into_iter().chain(path[1..].to_vec()).collect();
                return self.add_file(if inner.is_empty() { path } else { &inner }, file);
            }
        };
        self.skipped.push(SkippedFile::new(path.join("/"), reason));
    }
}

fn identity_at_site(site: Site, name: &SiteName) -> Identity {
    Identity {
        site,
        submission: name.submission.clone(),
        name: name.name.map(str::to_owned),
        id: name.id.map(str::to_owned),
        late: name.late,
    }
}

fn plain_identity(prefix: &str, name: &str, name_until: Option<&str>) -> Identity {
    let cut = name_until.and_then(|end| name.split_once(end));
    let name = cut.map_or(name, |(start, _)| start);
    Identity {
        submission: format!("{prefix}{name}"),
        ..Identity::default()
    }
}

/// Brings every origin to the form in which the first part of each path names a student.
fn place<F>(
    origins: Vec<GivenPath<F>>,
    grouping: &Grouping,
    class: &mut ClassFiles<F>,
) -> Vec<PlacedEntry<F>> {
    let (mut placed, mut trees) = (Vec::new(), Vec::new());
    for origin in origins {
        match origin {
            GivenPath::File { folder, name, file } => placed.push(PlacedEntry {
                prefix: folder,
                entry: Entry {
                    path: vec![name],
                    file: Some(file),
                },
            }),
            GivenPath::Tree {
                path,
                name,
                mut entries,
            } => {
                if grouping.is_each_a_student {
                    entries.push(Entry {
                        path: Vec::new(),
                        file: None,
                    });
                    entries
                        .iter_mut()
                        .for_each(|entry| entry.path.insert(0, name.clone()));
                } else {
                    let litter = entries.extract_if(.., |entry| is_litter(&entry.path[0]));
                    class
                        .skipped
                        .extend(litter.filter_map(|entry| SkippedFile::litter(&entry.path)));
                    unwrap_export(&mut entries, grouping.site);
                }
                trees.push((path, name, entries));
            }
        }
    }
    class.skipped.dedup();
    let mut seen = BTreeSet::from_iter(
        placed
            .iter()
            .filter(|it| it.prefix.is_empty())
            .map(|it| &*it.entry.path[0]),
    );
    let all_names = Vec::from_iter(trees.iter().flat_map(|(.., entries)| top_names(entries, 0)));
    let has_namesakes = all_names.into_iter().any(|name| !seen.insert(name));
    if has_namesakes && !grouping.is_each_a_student {
        class.remarks.push(
            "several folders or archives hold the same name; if each is one student's, give --each"
                .into(),
        );
    }
    for (path, name, entries) in trees {
        let prefix = match (has_namesakes, grouping.is_each_a_student) {
            (false, _) => String::new(),
            (true, false) => format!("{}/", path.trim_end_matches('/')),
            (true, true) => path
                .trim_end_matches('/')
                .trim_end_matches(&name)
                .to_owned(),
        };
        placed.extend(entries.into_iter().map(|entry| PlacedEntry {
            prefix: prefix.clone(),
            entry,
        }));
    }
    placed
}

/// The different names that lie `depth` folders below the top, apart from litter.
fn top_names<'a, F: 'a>(
    entries: impl IntoIterator<Item = &'a Entry<F>>,
    depth: usize,
) -> BTreeSet<&'a str> {
    let names = entries
        .into_iter()
        .filter_map(|entry| entry.path.get(depth));
    names
        .map(String::as_str)
        .filter(|name| !is_litter(name))
        .collect()
}

/// Removes the folders around a site's export, such as `assignment_7_export`.
fn unwrap_export<F>(entries: &mut Vec<Entry<F>>, site: Option<Site>) {
    let is_export = |names: &BTreeSet<&str>| match site {
        Some(site) => names.iter().any(|name| site.read_name(name).is_some()),
        None => Site::recognise(names) != Site::Plain,
    };
    for depth in 0..=MOST_WRAPPERS {
        let names = top_names(entries.iter(), depth);
        if is_export(&names) {
            entries.retain(|entry| entry.path.get(depth).is_some_and(|name| !is_litter(name)));
            entries
                .iter_mut()
                .for_each(|entry| drop(entry.path.drain(..depth)));
            return;
        }
        if names.len() != 1 {
            return;
        }
    }
}

#[cfg(test)]
mod tests;
