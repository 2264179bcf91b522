//! Tells the files that the instructor has handed out from a student's own.

use super::file_names::fits;
use super::handin::{Content, HandIn, HandedFile};
use super::names::folded;
use super::rubric::Rubric;
use crate::diff::has_locations;
use crate::object::looks_like_records;
use crate::source::Source;

#[rustfmt::skip]
const HANDOUT_WORDS: [&str; 11] = [
    "expected", "example", "given", "golden", "handout", "provided", "readme", "reference",
    "sample", "starter", "template",
];
/// These count only as whole words, because they are parts of `keyes.obj` and `corrected.obj`.
const SHORT_HANDOUT_WORDS: [&str; 3] = ["correct", "key", "ref"];
/// A student may call their own file `test.obj`, so these count only in the name of a folder.
#[rustfmt::skip]
const HANDOUT_FOLDERS: [&str; 10] = [
    "answer", "autograder", "correct", "fixture", "instructor", "key", "ref", "skeleton", "sol",
    "test",
];
const WORDS_OF_A_TASK: [&str; 6] = ["example", "expected", "must", "sample", "shall", "should"];

/// A starter repository often holds an answer, under a name that says so. A word that is among
/// the `given_names` of the task or the student, as in `sample.asm`, says nothing.
pub(super) fn is_named_as_handout(path: &str, given_names: &str, hand_in: &HandIn) -> bool {
    let mut words = Vec::from_iter(HANDOUT_WORDS);
    words.retain(|word| folded(path).contains(word));
    for word in folded(path).split(|c: char| !c.is_alphabetic()) {
        words.extend(SHORT_HANDOUT_WORDS.iter().filter(|it| **it == word));
    }
    let mut start = 0;
    for (end, _) in path.match_indices('/') {
        // A folder that holds all of the student's files sets none of them apart.
        let mut files = hand_in.files.iter().filter(|it| !it.upload.is_set_aside);
        if !files.all(|file| file.upload.name.starts_with(&path[..=end])) {
            let folder = folded(&path[start..end]);
            words.extend(HANDOUT_FOLDERS.iter().filter(|it| folder.starts_with(*it)));
        }
        start = end + 1;
    }
    let given_names = folded(given_names);
    words.iter().any(|word| !given_names.contains(word))
}

/// Whether the text around some records says what an answer should be. The comments of a listing
/// may have any words.
pub(super) fn speaks_as_handout(source: &Source) -> bool {
    let mut has_such_word = false;
    for line in source.text().lines().filter(|it| !looks_like_records(it)) {
        for word in line.split(|c: char| !c.is_alphabetic()) {
            has_such_word |= WORDS_OF_A_TASK
                .iter()
                .any(|it| it.eq_ignore_ascii_case(word));
        }
    }
    has_such_word && !has_locations(source.text())
}

impl Rubric {
    /// Whether a student has changed a handout. It is known if the original lies beside the rubric.
    pub(super) fn is_changed(&self, file: &HandedFile) -> Option<bool> {
        let Content::Text(own) = &file.content else {
            return None;
        };
        // The student's copy may lie in further folders.
        let mut path = file.upload.name.as_str();
        loop {
            let is_inside = !path.contains("..") && !path.starts_with('/');
            if is_inside && let Ok(original) = self.finder.find(&self.source, path) {
                let [original, own] = [&original, own].map(|it| it.text().split_whitespace());
                return Some(original.ne(own));
            }
            (_, path) = path.split_once('/')?;
        }
    }
}

/// How a file is among those that a rubric says were handed out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Listed {
    No,
    ByName,
    ByFolder,
}

/// As in a `.gitignore`, a pattern is for files and folders at any depth.
pub(super) fn how_listed(path: &str, pattern: &str) -> Listed {
    let (path, pattern) = (format!("/{path}"), pattern.replace('\\', "/"));
    let pattern = pattern.trim_start_matches("./").trim_start_matches("**/");
    let pattern = pattern.trim_matches('/');
    if fits(&format!("*/{pattern}/*"), &path) {
        Listed::ByFolder
    } else if !fits(&format!("*/{pattern}"), &path) {
        Listed::No
    } else if pattern.contains('/') {
        Listed::ByFolder
    } else {
        Listed::ByName
    }
}
