//! Works out who handed in which files.
//!
//! Two students never become one. Where the names leave that open, the students stay apart and
//! need review. And every file is either given to a student or listed as skipped.

mod canvas;
mod enrol;
mod given;
mod gradebook;
mod identities;
mod matching;
mod roster;
mod sheet;
mod sites;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub use given::{GivenContent, GivenPath, is_named_as_archive, list_archive};
pub use gradebook::Gradebook;
pub use matching::{Matcher, folded};
pub use roster::{NamedColumn, Roster, RosterError};
pub use sheet::{Sheet, SheetError, number};
pub use sites::Site;

use super::Rubric;
use super::handin::{Entry, NewScratch, SkippedFile, Stored, Upload, may_hold_code};
use given::{names_at, only_folder, unwrap_export};
use identities::{GradescopeMetadata, read_receipt, read_text, without_tags};
use sites::{FileRole, GRADESCOPE_METADATA, SiteName};

const WRITTEN_BY_SITE: &str = "the course site wrote this file";

#[derive(Default)]
pub struct Grouping<'a> {
    /// Without it, the site is recognised from the names.
    pub site: Option<Site>,
    /// Each folder or archive holds one student's files, and not a class.
    pub is_each_a_student: bool,
    /// In a plain layout, a name is the student's up to this text.
    pub name_until: Option<&'a str>,
    /// The site that is taken if the names leave it open, because the roster comes from there.
    pub site_of_roster: Option<Site>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Identity {
    /// What the reports call the submission.
    pub submission: String,
    pub name: Option<String>,
    pub id: Option<String>,
    /// Whether the work was late, if the course site says.
    pub late: Option<bool>,
    #[serde(skip)]
    pub site: Site,
    #[serde(skip)]
    pub email: Option<String>,
    #[serde(skip)]
    pub is_folder: bool,
    /// The names that `--name-until` has cut short.
    #[serde(skip)]
    pub uncut_names: Vec<String>,
    /// It lies in a site's export, but does not have that site's kind of name.
    #[serde(skip)]
    pub is_stray: bool,
    /// Several students have this submission.
    #[serde(skip)]
    pub is_in_team: bool,
    /// The index of the student in the roster.
    #[serde(skip)]
    pub person: Option<usize>,
    /// The rows of the overrides that give this person a submission.
    #[serde(skip)]
    pub named_in_rows: Vec<usize>,
    /// Why it is not certain whose work this is. It may name others, so no student is shown it.
    #[serde(skip)]
    pub doubt: Option<String>,
}

impl Identity {
    /// Whether the instructor has said whose work this is. Its own name may then be another's.
    pub fn is_reassigned(&self) -> bool {
        !self.named_in_rows.is_empty()
    }
}

#[derive(Clone, Default)]
pub struct Student {
    pub identity: Identity,
    pub uploads: Vec<Upload>,
    pub skipped: Vec<SkippedFile>,
}

#[derive(Default)]
pub struct ClassFiles {
    pub students: Vec<Student>,
    /// The files that belong to no student.
    pub skipped: Vec<SkippedFile>,
    /// What the instructor should know about how the files were grouped.
    pub remarks: Vec<String>,
}

/// Entries whose paths each start with a student's file or folder. `prefix` keeps equal names from
/// two places apart.
struct Provenance {
    prefix: String,
    entries: Vec<Entry>,
}

impl ClassFiles {
    pub fn find(
        given: Vec<GivenPath>,
        grouping: &Grouping,
        new_scratch: NewScratch,
    ) -> std::io::Result<ClassFiles> {
        let mut class = ClassFiles::default();
        let origins = class.origins(given, grouping, new_scratch)?;
        let names = BTreeSet::from_iter(
            origins
                .iter()
                .flat_map(|origin| names_at(&origin.entries, 0)),
        );
        let site = grouping
            .site
            .or(Site::recognise(&names))
            .or(grouping.site_of_roster);
        let mut sorter = Sorter {
            site: site.unwrap_or(Site::Plain),
            is_export: site.is_some_and(|site| site.has_most_of(&names)),
            name_until: grouping.name_until,
            ..Sorter::default()
        };
        for name in names {
            sorter.note_name(name, site.is_none());
        }
        if let [Provenance { entries, .. }] = &origins[..] {
            sorter.is_one_folder_of_folders = !grouping.is_each_a_student
                && sorter.site == Site::Plain
                && only_folder(entries, 0).is_some()
                && names_at(entries, 1).len() > 1
                && entries.iter().all(|entry| {
                    entry.path.len() != 2
                        || entry.file.is_none()
                        || SkippedFile::litter(&entry.path).is_some()
                });
        }
        for Provenance { prefix, entries } in origins {
            for entry in entries {
                class.skipped.extend(sorter.add(&prefix, entry));
            }
        }
        class.skipped.dedup();
        class.students = sorter.into_students();
        Ok(class)
    }

    /// For a rubric of several tasks: `ann.obj` and `ann.asm` side by side may be one student's.
    pub fn doubt_split_students(&mut self, rubric: &Rubric) {
        if rubric.tasks.len() == 1 {
            return;
        }
        let mut by_stem = BTreeMap::<String, Vec<&mut Identity>>::new();
        for Student { identity, .. } in &mut self.students {
            if let Some((stem, _)) = identity.submission.rsplit_once('.')
                && identity.site == Site::Plain
                && !identity.is_folder
                && !identity.is_stray
            {
                by_stem.entry(stem.to_owned()).or_default().push(identity);
            }
        }
        for namesakes in by_stem.into_values().filter(|it| it.len() > 1) {
            for identity in namesakes {
                let doubt = "another file has the same name before its extension; \
                             if they are one student's, give --name-until .";
                identity.doubt.get_or_insert(doubt.into());
            }
        }
    }

    pub fn is_from(&self, site: Site) -> bool {
        self.students
            .iter()
            .any(|student| student.identity.site == site)
    }

    fn origins(
        &mut self,
        given: Vec<GivenPath>,
        grouping: &Grouping,
        new_scratch: NewScratch,
    ) -> std::io::Result<Vec<Provenance>> {
        let (mut files, mut trees) = (Vec::new(), Vec::new());
        for GivenPath {
            folder,
            name,
            content,
        } in given
        {
            match content {
                GivenContent::File(file) => {
                    let entries = vec![Entry {
                        path: vec![name],
                        file: Some(file),
                    }];
                    files.push(Provenance {
                        prefix: folder,
                        entries,
                    });
                }
                GivenContent::Tree(mut entries) if grouping.is_each_a_student => {
                    entries.push(Entry {
                        path: Vec::new(),
                        file: None,
                    });
                    for entry in &mut entries {
                        entry.path.insert(0, name.clone());
                    }
                    trees.push(Provenance {
                        prefix: folder,
                        entries,
                    });
                }
                GivenContent::Tree(entries) => trees.push(Provenance {
                    prefix: format!("{folder}{name}/"),
                    entries: unwrap_export(entries, grouping.site, new_scratch)?,
                }),
            }
        }
        let mut seen = BTreeSet::new();
        let mut has_namesakes = false;
        for origin in files
            .iter()
            .filter(|file| file.prefix.is_empty())
            .chain(&trees)
        {
            for name in names_at(&origin.entries, 0) {
                has_namesakes |= !seen.insert(name);
            }
        }
        if !has_namesakes {
            trees.iter_mut().for_each(|tree| tree.prefix.clear());
        } else if !grouping.is_each_a_student {
            let remark = "several folders or archives hold the same name; \
                          if each is one student's, give --each";
            self.remarks.push(remark.into());
        }
        files.append(&mut trees);
        Ok(files)
    }
}

/// Gives each entry to its student.
#[derive(Default)]
struct Sorter<'a> {
    site: Site,
    /// Most names are the site's, so any other file may be a stray.
    is_export: bool,
    name_until: Option<&'a str>,
    /// The latest attempt of each submission.
    latest: BTreeMap<String, Vec<u32>>,
    /// If the names may come from Canvas: how many files each student would have there.
    files_on_canvas: BTreeMap<String, usize>,
    /// The only submission holds nothing but folders, so it may be the whole class.
    is_one_folder_of_folders: bool,
    students: BTreeMap<String, Student>,
    metadata: Vec<GradescopeMetadata>,
}

impl Sorter<'_> {
    fn note_name(&mut self, name: &str, may_be_from_canvas: bool) {
        if let Some(SiteName {
            submission,
            attempt,
            ..
        }) = self.site.read_name(name)
        {
            let latest = self.latest.entry(submission).or_default();
            *latest = attempt.max(latest.clone());
        } else if may_be_from_canvas && let Some(read) = Site::Canvas.read_name(name) {
            *self.files_on_canvas.entry(read.submission).or_default() += 1;
        }
    }

    /// Returns the entry as a skipped file, if it belongs to no student.
    fn add(&mut self, prefix: &str, entry: Entry) -> Option<SkippedFile> {
        let top = &entry.path[0];
        if self.site.is_own_file(top) {
            if top == GRADESCOPE_METADATA {
                self.metadata
                    .extend(entry.file.as_ref().and_then(GradescopeMetadata::read));
            }
            return Some(SkippedFile::new(top, WRITTEN_BY_SITE));
        }
        match self.site.read_name(top) {
            _ if SkippedFile::litter(&entry.path[..1]).is_some() => {
                return SkippedFile::litter(&entry.path);
            }
            Some(name) => self.add_from_site(&name, &entry),
            None => self.add_plain(prefix, &entry),
        }
        None
    }

    fn add_from_site(&mut self, name: &SiteName, entry: &Entry) {
        let student = self
            .students
            .entry(name.submission.clone())
            .or_insert_with(|| Student {
                identity: name.identity(),
                ..Student::default()
            });
        student.identity.late = student.identity.late.max(name.late);
        let Some(stored) = &entry.file else { return };
        let mut path = entry.path.clone();
        if !name.file.is_empty() {
            path[0] = name.file.to_owned();
        } else if path.len() > 1 {
            path.remove(0);
        }
        let mut upload = Upload::new(path.join("/"), stored.clone());
        upload.is_earlier = name.attempt < self.latest[&name.submission];
        if name.site == Site::Canvas {
            upload.original_name = canvas::name_before_renaming(&upload.name);
        }
        let typed = match name.role {
            FileRole::Upload => None,
            FileRole::OnlineText => Some(read_text(stored)),
            FileRole::Receipt => {
                let typed = read_receipt(&read_text(stored), &mut student.identity);
                if typed.is_none() {
                    let receipt = SkippedFile::new(upload.name, WRITTEN_BY_SITE);
                    return student.skipped.push(receipt);
                }
                typed
            }
        };
        if let Some(text) = typed {
            let reason = "this was typed into the course site, and is not a file";
            upload.stored = Stored::Refused(reason.into());
            upload.is_typed_answer = may_hold_code(&without_tags(&text));
        }
        student.add(&path, upload);
    }

    fn add_plain(&mut self, prefix: &str, entry: &Entry) {
        let top = &entry.path[0];
        let is_folder = entry.path.len() > 1 || entry.file.is_none();
        let cut = self.name_until.and_then(|end| top.split_once(end));
        let mut submission = format!("{prefix}{}", cut.map_or(top.as_str(), |(start, _)| start));
        // Two members of a zip can have one name.
        while cut.is_none()
            && !is_folder
            && self.name_until.is_none()
            && self.students.contains_key(&submission)
        {
            submission += " (again)";
        }
        let on_canvas = Site::Canvas
            .read_name(top)
            .and_then(|name| self.files_on_canvas.get(&name.submission));
        let doubt = if on_canvas.is_some_and(|&files| files > 1) {
            Some(
                "on Canvas, this would be one of several files of one student; \
                 give --site canvas or --site plain",
            )
        } else if self.is_one_folder_of_folders {
            Some(
                "this folder may hold the whole class; \
                 give it alone, with --each if it is one student's",
            )
        } else {
            None
        };
        let student = self
            .students
            .entry(submission.clone())
            .or_insert_with(|| Student {
                identity: Identity {
                    submission,
                    is_folder: is_folder || cut.is_some(),
                    is_stray: self.is_export,
                    doubt: doubt.map(str::to_owned),
                    ..Identity::default()
                },
                ..Student::default()
            });
        if cut.is_some() && student.identity.uncut_names.last() != Some(top) {
            student.identity.uncut_names.push(top.clone());
        }
        if let Some(stored) = &entry.file {
            let path = &entry.path[usize::from(is_folder)..];
            let mut upload = Upload::new(path.join("/"), stored.clone());
            if let Some((_, own_name)) = cut.filter(|_| !is_folder) {
                upload.original_name = Some(own_name.to_owned());
            }
            student.add(path, upload);
        }
    }

    fn into_students(mut self) -> Vec<Student> {
        for folder in self.metadata.iter().flat_map(GradescopeMetadata::folders) {
            if let (Some(name), false) = (
                self.site.read_name(folder),
                self.students.contains_key(folder),
            ) {
                let reason =
                    format!("{GRADESCOPE_METADATA} lists this folder, but it is not there");
                let student = Student {
                    identity: name.identity(),
                    uploads: vec![Upload::new(folder.into(), Stored::Refused(reason))],
                    skipped: Vec::new(),
                };
                self.students.insert(folder.into(), student);
            }
        }
        let mut students = Vec::new();
        for mut student in self.students.into_values() {
            student.skipped.dedup();
            match student.identity.site {
                Site::Gradescope => {
                    for identity in
                        GradescopeMetadata::submitters(&self.metadata, &student.identity)
                    {
                        students.push(Student {
                            identity,
                            ..student.clone()
                        });
                    }
                    continue;
                }
                // Blackboard puts what a student has typed into the receipt.
                Site::Blackboard if student.uploads.iter().all(|upload| upload.is_earlier) => {
                    if let Some(receipt) = student.skipped.pop() {
                        let reason =
                            "no file came with this receipt, but it may hold a typed answer";
                        student
                            .uploads
                            .push(Upload::new(receipt.file, Stored::Refused(reason.into())));
                    }
                }
                _ => {}
            }
            students.push(student);
        }
        students
    }
}

impl Student {
    fn add(&mut self, path: &[String], upload: Upload) {
        match SkippedFile::litter(path) {
            Some(litter) => self.skipped.push(litter),
            None => self.uploads.push(upload),
        }
    }
}

#[cfg(test)]
mod tests;
