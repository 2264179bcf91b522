//! What the name of a student's file says about it.

use super::class::folded;
use super::handin::{HandIn, Upload};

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

pub(super) fn is_named_as_document(name: &str) -> bool {
    let endings = [
        ".pdf", ".docx", ".doc", ".rtf", ".odt", ".png", ".jpg", ".jpeg",
    ];
    endings.iter().any(|ending| folded(name).ends_with(ending))
}

/// A source in a language in which students write their assemblers.
pub(super) fn is_named_as_program(name: &str) -> bool {
    let endings = [
        ".c", ".cc", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".py", ".rs", ".ts",
    ];
    endings.iter().any(|ending| folded(name).ends_with(ending))
}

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
        let mut files = hand_in.files.iter();
        if !files.all(|file| file.upload.name.starts_with(&path[..=end])) {
            let folder = folded(&path[start..end]);
            words.extend(HANDOUT_FOLDERS.iter().filter(|it| folder.starts_with(*it)));
        }
        start = end + 1;
    }
    let given_names = folded(given_names);
    words.iter().any(|word| !given_names.contains(word))
}

/// A pattern is for the end of a path. So one with no folder in it is for the file's name alone.
pub(super) fn matches_pattern(upload: &Upload, pattern: &str) -> bool {
    let depth = pattern.split('/').count();
    upload.names().any(|path| {
        let parts = Vec::from_iter(path.split('/'));
        let end = &parts[parts.len().saturating_sub(depth)..];
        fits(pattern, &end.join("/"))
    })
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

/// Whether a file's name fits a pattern in which `*` stands for anything, in any case.
fn fits(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (folded(pattern), folded(name));
    let Some((first, after)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, last) = after.rsplit_once('*').unwrap_or(("", after));
    let Some(mut rest) = name
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last))
    else {
        return false;
    };
    for part in middle.split('*') {
        match rest.split_once(part) {
            Some((_, after_part)) => rest = after_part,
            None => return false,
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_stands_for_anything_and_case_does_not_matter() {
        assert!(fits("copy.obj", "COPY.obj") && fits("*.obj", ".obj") && fits("a*b*c", "a-b-c"));
        assert!(!fits("copy.obj", "copy.obj.txt") && !fits("a*a", "a") && !fits("a*b*c", "a-c"));
    }
}
