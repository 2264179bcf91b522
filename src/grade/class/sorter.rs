//! Gives each file of a class to its student.

use std::collections::{BTreeMap, BTreeSet};

use super::identities::{
    GradescopeMetadata, files_in_receipt, read_receipt, read_text, without_tags,
};
use super::sites::{FileRole, GRADESCOPE_METADATA, SiteName};
use super::{Identity, Site, Student, canvas, is_named_as_archive};
use crate::asm::is_statement;
use crate::grade::handin::{
    EARLIER_ATTEMPT, Entry, HIDDEN, SkippedFile, Stored, Upload, is_hidden, may_hold_code,
};
use crate::grade::names::words;
use crate::object::looks_like_records;

const WRITTEN_BY_SITE: &str = "the course site wrote this file";
const TYPED: &str = "this was typed into the course site, and is not a file";

#[derive(Default)]
pub struct Sorter<'a> {
    site: Site,
    /// Most names are the site's, so any other file may be a stray.
    is_export: bool,
    name_until: Option<&'a str>,
    /// The latest attempt of each submission. It is empty if some attempt has no known date.
    latest: BTreeMap<String, Vec<u32>>,
    /// How many files each attempt at each submission has, with any receipt.
    files_of_attempts: BTreeMap<(String, Vec<u32>), usize>,
    /// If the names may come from Canvas: how many files each student would have there.
    files_on_canvas: BTreeMap<String, usize>,
    /// The only submission holds nothing but folders, so it may be the whole class.
    pub is_one_folder_of_folders: bool,
    students: BTreeMap<String, Student>,
    metadata: Vec<GradescopeMetadata>,
    /// Brightspace's list of the students, each with their files and their comments.
    index: String,
}

impl<'a> Sorter<'a> {
    /// `names` are those of all the files and folders at the top.
    pub fn new(site: Option<Site>, names: &BTreeSet<&str>, name_until: Option<&'a str>) -> Self {
        let mut sorter = Sorter {
            site: site.unwrap_or(Site::Plain),
            is_export: site.is_some_and(|site| site.has_most_of(names)),
            name_until,
            ..Sorter::default()
        };
        for name in names {
            sorter.note_name(name, site.is_none());
        }
        sorter
    }

    fn note_name(&mut self, name: &str, may_be_from_canvas: bool) {
        if let Some(SiteName {
            submission,
            attempt,
            ..
        }) = self.site.read_name(name)
        {
            *self
                .files_of_attempts
                .entry((submission.clone(), attempt.clone()))
                .or_default() += 1;
            let latest = self.latest.entry(submission).or_insert(attempt.clone());
            if attempt.is_empty() || !latest.is_empty() && attempt > *latest {
                *latest = attempt;
            }
        } else if may_be_from_canvas && let Some(read) = Site::Canvas.read_name(name) {
            *self.files_on_canvas.entry(read.submission).or_default() += 1;
        }
    }

    /// Returns the entry as a skipped file, if it belongs to no student.
    pub fn add(&mut self, prefix: &str, entry: Entry) -> Option<SkippedFile> {
        let top = &entry.path[0];
        if self.site.is_own_file(top) {
            if top == GRADESCOPE_METADATA {
                self.metadata
                    .extend(entry.file.as_ref().and_then(GradescopeMetadata::read));
            }
            if let (Site::Brightspace, Some(file)) = (self.site, &entry.file) {
                self.index = without_tags(&read_text(file));
            }
            return Some(SkippedFile::new(top, WRITTEN_BY_SITE));
        }
        match self.site.read_name(top) {
            // A student may upload an editor's backup, such as `p.obj~`.
            Some(name) if !top.starts_with('.') => self.add_from_site(&name, &entry),
            _ if is_hidden(top) => return Some(SkippedFile::new(top, HIDDEN)),
            _ => self.add_plain(prefix, &entry),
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
        let latest = self.latest.get(&name.submission);
        // Attempts often have files of one name, and an override must be able to choose either.
        if latest.is_some_and(|latest| name.attempt < *latest) {
            upload.is_set_aside = true;
            let time = Vec::from_iter(name.attempt.iter().map(|number| format!("{number:02}")));
            upload.name = format!("{EARLIER_ATTEMPT}{}/{}", time.join("-"), upload.name);
        }
        let unordered = self
            .files_of_attempts
            .get(&(name.submission.clone(), Vec::new()));
        if !name.time.is_empty() && unordered.is_some_and(|&files| files > 1) {
            upload.name = format!("{}/{}", name.time, upload.name);
        }
        if name.site == Site::Canvas {
            upload.original_name =
                canvas::name_before_renaming(&upload.name).or(upload.original_name);
        }
        let typed = match name.role {
            FileRole::Upload => None,
            FileRole::OnlineText => {
                let text = read_text(stored);
                student.typed.push(without_tags(&text));
                Some(text)
            }
            FileRole::Receipt => {
                let text = read_text(stored);
                // The first line and the names of the files only name the student again.
                let lines = text
                    .lines()
                    .skip(1)
                    .filter(|it| !it.contains(&name.submission));
                student
                    .typed
                    .push(without_tags(&Vec::from_iter(lines).join("\n")));
                let attempt = (name.submission.clone(), name.attempt.clone());
                let files = self.files_of_attempts.get(&attempt);
                if files.is_some_and(|&files| files_in_receipt(&text) >= files) {
                    let reason = "the receipt lists a file that the export does not have";
                    let stored = Stored::Refused(reason.into());
                    student.add(
                        &path,
                        Upload {
                            stored,
                            is_lost: true,
                            ..upload.clone()
                        },
                    );
                }
                let typed = read_receipt(&text, &mut student.identity);
                if typed.is_none() {
                    let receipt = SkippedFile::new(upload.name, WRITTEN_BY_SITE);
                    return student.skipped.push(receipt);
                }
                typed
            }
        };
        if let Some(text) = typed {
            upload.stored = Stored::Refused(TYPED.into());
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
                    // An archive's name has an extension, although it has been opened.
                    is_folder: is_folder && !is_named_as_archive(top) || cut.is_some(),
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

    /// Gives each student the lines of the index below their name.
    fn share_out_index(&mut self) {
        let mut by_name = BTreeMap::new();
        for student in self
            .students
            .values_mut()
            .filter(|_| !self.index.is_empty())
        {
            by_name.insert(
                words(student.identity.name.as_deref().unwrap_or_default()),
                student,
            );
        }
        let mut name = Vec::new();
        for line in self.index.lines().filter(|line| !line.trim().is_empty()) {
            if by_name.contains_key(&words(line)) {
                name = words(line);
            } else if let Some(student) = by_name.get_mut(&name) {
                student.typed.push(line.to_owned());
            }
        }
        for student in by_name.into_values() {
            if student
                .typed
                .iter()
                .any(|line| looks_like_records(line.trim()))
                || student
                    .typed
                    .iter()
                    .filter(|line| is_statement(line))
                    .count()
                    > 2
            {
                let mut comment = Upload::new("index.html".into(), Stored::Refused(TYPED.into()));
                comment.is_typed_answer = true;
                student.uploads.push(comment);
            }
        }
    }

    pub fn into_students(mut self) -> Vec<Student> {
        self.share_out_index();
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
                    ..Student::default()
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
                Site::Blackboard if student.uploads.iter().all(|upload| upload.is_set_aside) => {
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
