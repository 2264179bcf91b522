//! Which files a graded program can reach.
//!
//! A student's source may include that student's other files. A file of the rubric may include the
//! rubric's other files. Neither can reach anything else.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use super::handin::{Content, HandIn};
use crate::source::{FindError, Finder, Source};

pub struct Includes {
    pub finder: Finder,
    /// The names of the student's files that have been included.
    included: Arc<Mutex<BTreeSet<String>>>,
}

/// A text file of the student's, and each path that leads to it.
type OwnFile = (Source, Vec<String>);

impl Includes {
    pub fn new(hand_in: &HandIn, rubrics_finder: &Finder) -> Includes {
        let mut own_files: Vec<OwnFile> = Vec::new();
        for file in &hand_in.files {
            let source = match &file.content {
                Content::Text(source) => source.clone(),
                Content::Empty => Source::unlimited(&file.upload.name, ""),
                Content::Unreadable(_) => continue,
            };
            own_files.push((source, file.upload.names().cloned().collect()));
        }
        let mut unreadable = Vec::new();
        for file in &hand_in.files {
            if let Content::Unreadable(reason) = &file.content {
                unreadable.push((file.upload.name.clone(), reason.clone()));
            }
        }
        let included = Arc::<Mutex<BTreeSet<String>>>::default();
        let (rubrics_finder, noted) = (rubrics_finder.clone(), included.clone());
        let finder = Finder::new(move |from, name| {
            // A student chooses the names of their files, so a name cannot show whose a file is.
            if !own_files.iter().any(|(own, _)| own.is_same_file(from)) {
                return rubrics_finder.find(from, name);
            }
            let path = path_beside(from.name(), name);
            if let Some((_, reason)) = unreadable.iter().find(|(own, _)| *own == path) {
                return Err(std::io::Error::other(reason.clone()).into());
            }
            let found = find_own(&own_files, &path)?;
            let mut noted = noted.lock().unwrap_or_else(PoisonError::into_inner);
            noted.insert(found.name().to_owned());
            Ok(found.clone())
        });
        Includes { finder, included }
    }

    pub fn has_included(&self, name: &str) -> bool {
        let included = self.included.lock().unwrap_or_else(PoisonError::into_inner);
        included.contains(name)
    }
}

/// A part of a student's file may include what the whole file may.
pub fn finder_for_part(finder: &Finder, whole: &Source, part: &Source) -> Finder {
    let (finder, whole, part) = (finder.clone(), whole.clone(), part.clone());
    Finder::new(move |from, name| match from.is_same_file(&part) {
        true => finder.find(&whole, name),
        false => finder.find(from, name),
    })
}

/// On Windows and macOS, the case of a name does not matter, so it need not be right.
fn find_own<'a>(own_files: &'a [OwnFile], path: &str) -> Result<&'a Source, FindError> {
    let exact = own_files.iter().find(|(source, _)| source.name() == path);
    let similar = own_files
        .iter()
        .find(|(_, names)| names.iter().any(|name| name.eq_ignore_ascii_case(path)));
    let (source, _) = exact.or(similar).ok_or(FindError::Missing)?;
    Ok(source)
}

/// The path that `name` means in the file `from`. `src/p.s` and `../lib/m.s` give `lib/m.s`.
fn path_beside(from: &str, name: &str) -> String {
    let mut parts = Vec::from_iter(from.split('/'));
    parts.pop();
    for part in name.split(['/', '\\']) {
        match part {
            "." => {}
            ".." if !parts.is_empty() => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
