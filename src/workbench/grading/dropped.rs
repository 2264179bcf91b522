//! What the dropped files are. On the command line each file has its place, and a path with
//! folders. On the page it has only a name, and may have been dropped anywhere.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::sync::{Arc, Mutex};

use super::GivenRole;
use crate::asm::Options;
use crate::grade::handin::{HandIn, Scratch, Stored};
use crate::grade::{
    ClassFiles, GivenContent, GivenPath, GivenRoster, Grade, Grouping, Override, Overrides,
    OverridesError, Rubric, Site, is_named_as_archive, list_archive,
};
use crate::source::{FindError, Finder, Source, about};
use crate::workbench::project::without_folder;
use crate::workbench::{Answered, Refusal};

/// Only so many files are tried as the roster, because each is matched with the whole class.
const MOST_ROSTERS_TRIED: usize = 10;

pub struct DroppedFile {
    pub name: String,
    pub bytes: Arc<[u8]>,
    pub role: GivenRole,
}

pub fn new_scratch() -> Box<dyn Scratch> {
    Box::new(Cursor::new(Vec::new()))
}

fn is_opened(path: &GivenPath) -> bool {
    matches!(path.content, GivenContent::Tree(_))
}

impl DroppedFile {
    fn has_ending(&self, ending: &str) -> bool {
        self.name.to_lowercase().ends_with(ending)
    }

    fn with(&self, content: GivenContent) -> GivenPath {
        GivenPath {
            folder: String::new(),
            name: self.name.clone(),
            content,
        }
    }

    fn unopened(&self) -> GivenPath {
        self.with(GivenContent::File(Stored::of_bytes(self.bytes.clone())))
    }

    fn list(&self, is_one_student: bool) -> io::Result<GivenPath> {
        let bytes = Box::new(Cursor::new(self.bytes.clone()));
        let listed = list_archive(&self.name, bytes, new_scratch);
        let holds_class = !is_one_student && is_named_as_archive(&self.name);
        let file = Stored::of_bytes(self.bytes.clone());
        let content = GivenContent::of_listing(listed, holds_class, file)
            .map_err(about(format!("cannot read {}", self.name)))?;
        Ok(self.with(content))
    }

    /// The course site, if this is an archive whose members have the names that it gives. A few
    /// names may not show a site by themselves, but fit the `likely` one.
    fn site(&self, likely: Option<Site>) -> Option<Site> {
        let given = self.list(false).ok().filter(is_opened)?;
        let grouping = Grouping {
            site_of_roster: likely,
            ..Grouping::default()
        };
        let class = ClassFiles::find(vec![given], &grouping, new_scratch).ok()?;
        let mut sites = class.students.iter().map(|it| it.identity.site);
        sites.find(|&site| site != Site::Plain)
    }
}

/// Lists the submissions, and says whether each archive is one student's. Unless `each` says
/// otherwise, an archive holds a class if it is given alone, or is a site's export.
pub fn list_all(
    files: &[&DroppedFile],
    each: Option<bool>,
) -> io::Result<(Vec<GivenPath>, Option<bool>)> {
    let is_open = each.is_none() && files.len() > 1;
    let site = files
        .iter()
        .filter(|_| is_open)
        .find_map(|it| it.site(None));
    let mut holds_class = Vec::new();
    for file in files {
        holds_class.push(match each {
            Some(each) => !each,
            None => files.len() == 1 || site.is_some() && file.site(site).is_some(),
        });
    }
    let is_each = !holds_class.contains(&true);
    let mut given = Vec::new();
    for (file, holds_class) in files.iter().zip(holds_class) {
        // Beside an export, a student's own archive is one file, as it is inside the export.
        given.push(match is_each || holds_class {
            true => file.list(is_each)?,
            false => file.unopened(),
        });
    }
    let has_archive =
        given.iter().any(is_opened) || files.iter().any(|it| is_named_as_archive(&it.name));
    Ok((given, has_archive.then_some(is_each)))
}

/// A rubric or an overrides file that lies among the submissions.
pub fn rubric_or_overrides(files: &[DroppedFile]) -> Option<(usize, GivenRole)> {
    for (index, file) in files.iter().enumerate() {
        if file.role != GivenRole::Submission {
            continue;
        }
        let text = || String::from_utf8_lossy(&file.bytes);
        if file.has_ending(".toml") && text().contains("[[task]]") {
            return Some((index, GivenRole::Reference));
        }
        // A wrong row, column or encoding is reported. It must not make the file a student's work.
        let is_overrides = |bytes: &[u8]| {
            matches!(
                Override::read_all(bytes),
                Ok(_) | Err(OverridesError::Row(..) | OverridesError::UnknownColumn(_))
            )
        };
        if file.has_ending(".csv") && (is_overrides(&file.bytes) || is_overrides(text().as_bytes()))
        {
            return Some((index, GivenRole::Overrides));
        }
    }
    None
}

/// A roster that lies among the submissions. It earns no points, and it names the owners of most
/// of the other submissions.
pub fn roster_among(files: &[DroppedFile], grades: &[Grade], rubric: &Rubric) -> Option<usize> {
    let is_answer = |file: &DroppedFile| {
        let own = grades
            .iter()
            .find(|grade| grade.student.submission == file.name);
        own.is_some_and(|grade| grade.tasks.iter().any(|task| task.score > Some(0.0)))
    };
    let mut candidates = Vec::new();
    for ending in [".csv", ".tsv", ".xls", ".txt"] {
        for (index, file) in files.iter().enumerate() {
            if file.role == GivenRole::Submission && file.has_ending(ending) && !is_answer(file) {
                candidates.push(index);
            }
        }
    }
    let mut tried = candidates.into_iter().take(MOST_ROSTERS_TRIED);
    tried.find(|&index| names_most_owners(files, index, rubric).unwrap_or(false))
}

/// The class is found again without the file, because an archive that is alone holds a class.
fn names_most_owners(files: &[DroppedFile], roster: usize, rubric: &Rubric) -> Option<bool> {
    let mut others = Vec::new();
    for (index, file) in files.iter().enumerate() {
        if index != roster && file.role == GivenRole::Submission {
            others.push(file);
        }
    }
    let (given, each) = list_all(&others, None).ok()?;
    let grouping = Grouping {
        is_each_a_student: each == Some(true),
        ..Grouping::default()
    };
    let roster = GivenRoster {
        grade_column: None,
        bytes: &files[roster].bytes,
        named_columns: &[],
    };
    let (found, roster) = rubric
        .find_class(given, grouping, Some(roster), new_scratch)
        .ok()?;
    // Only the names matter here, so nothing is graded.
    let (nothing, no_overrides) = (HandIn::default(), Overrides::default());
    let mut grades = Vec::new();
    for student in found.students {
        let mut grade = rubric.grade(student.identity, &nothing, Vec::new(), &no_overrides);
        grade.submitted = true;
        grades.push(grade);
    }
    let total = grades.len();
    let rows = roster?.enrol(grades, rubric, &no_overrides).ok()?;
    let owned = rows
        .iter()
        .filter(|row| row.submitted && row.student.person.is_some());
    Some(2 * owned.count() > total)
}

pub fn read_rubric(files: &[&DroppedFile], options: &Options) -> Answered<Rubric> {
    let rubrics = Vec::from_iter(files.iter().copied().filter(|it| it.has_ending(".toml")));
    let main = match (&rubrics[..], files) {
        ([only], _) | ([], [only]) => only,
        (_, []) => {
            let hint = "give a source, an object program or a rubric";
            return Err(Refusal::saying("there is no reference yet", hint));
        }
        ([], rivals) | (rivals, _) => {
            let names = Vec::from_iter(rivals.iter().map(|it| it.name.as_str())).join(" or ");
            let message = format!("the reference could be {names}");
            return Err(Refusal::saying(message, "remove all but one of them"));
        }
    };
    let main = Source::new(&*main.name, &main.bytes)?;
    let rubric = Rubric::new(&main, options, &finder_among(files))?;
    if rubric.tool_tasks().next().is_some() {
        let message = "this rubric runs the students' own programs, which a browser cannot do";
        return Err(Refusal::saying(message, "use the command `loadgo grade`"));
    }
    Ok(rubric)
}

/// Finds a file by its name alone. If the rubric names `one/p.asm` and `two/p.asm`, one dropped
/// file cannot stand for both.
fn finder_among(files: &[&DroppedFile]) -> Finder {
    let contents = BTreeMap::from_iter(files.iter().map(|it| (it.name.clone(), it.bytes.clone())));
    let paths_by_name = Mutex::new(BTreeMap::new());
    Finder::new(move |from, path| {
        let path = path.trim_start_matches("./");
        let name = without_folder(path);
        let Some(bytes) = contents.get(name) else {
            return Err(io::Error::other("drop that file on the reference too").into());
        };
        if from.name().ends_with(".toml")
            && let Ok(mut paths) = paths_by_name.lock()
            && let Some(other) = paths.insert(name.to_owned(), path.to_owned())
            && other != path
        {
            let reason = format!("the page cannot tell it from {other}; rename one of the two");
            return Err(FindError::Io(io::Error::other(reason)));
        }
        Ok(Source::new(name, bytes)?)
    })
}
