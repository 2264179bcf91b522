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
mod mentions;
mod missing;
mod partners;
mod points;
mod roster;
mod rows;
mod sheet;
mod sites;
mod sorter;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub use given::{GivenContent, GivenPath, is_named_as_archive, list_archive};
pub use gradebook::Gradebook;
pub use matching::Matcher;
pub use partners::lines_about_authors;
pub use roster::{NamedColumn, Roster, RosterError};
pub use sheet::{Sheet, SheetError, number};
pub use sites::Site;

use super::Rubric;
use super::handin::{Entry, NewScratch, SkippedFile, Upload, is_hidden};
use given::{names_at, only_folder, unwrap_export};
use sorter::Sorter;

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
    /// The instructor has said that it is nobody's, whatever its name says.
    #[serde(skip)]
    pub is_disowned: bool,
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
    /// What the student has typed into the course site.
    pub typed: Vec<String>,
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
        if let Some(site) = grouping.site.filter(|&it| it != Site::Plain)
            && !names.iter().any(|name| site.read_name(name).is_some())
            && let Some(first) = names.first()
        {
            let message = format!("no file is named as this site names them; the first is {first}");
            return Err(std::io::Error::other(message));
        }
        let site = grouping
            .site
            .or(Site::recognise(&names))
            .or(grouping.site_of_roster);
        let mut sorter = Sorter::new(site, &names, grouping.name_until);
        if let [Provenance { entries, .. }] = &origins[..] {
            sorter.is_one_folder_of_folders = !grouping.is_each_a_student
                && site.is_none_or(|site| site == Site::Plain)
                && only_folder(entries, 0).is_some()
                && names_at(entries, 1).len() > 1
                && entries.iter().all(|entry| {
                    entry.path.len() != 2
                        || entry.file.is_none()
                        || entry.path.iter().any(|part| is_hidden(part))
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
        } else if !grouping.is_each_a_student
            && Site::recognise(&seen).is_none_or(|it| it == Site::Plain)
        {
            let remark = "several folders or archives hold the same name; \
                          if each is one student's, give --each";
            self.remarks.push(remark.into());
        }
        files.append(&mut trees);
        Ok(files)
    }
}

#[cfg(test)]
mod tests;
