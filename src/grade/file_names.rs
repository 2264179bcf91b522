//! What the name of a student's file says about it.

use super::handin::Upload;
use super::names::{folded, word_ranges};

pub(super) fn is_named_as_document(name: &str) -> bool {
    let endings = [
        ".pdf", ".docx", ".doc", ".rtf", ".odt", ".pages", ".pptx", ".xlsx", ".png", ".jpg",
        ".jpeg", ".jfif", ".heic", ".heif", ".webp", ".avif", ".bmp", ".gif", ".tif", ".tiff",
        ".ipynb",
    ];
    endings.iter().any(|ending| folded(name).ends_with(ending))
}

/// A source in a language in which students write their assemblers.
pub fn is_named_as_program(name: &str) -> bool {
    let endings = [
        ".c", ".cc", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".py", ".rs", ".ts",
    ];
    endings.iter().any(|ending| folded(name).ends_with(ending))
}

/// Such as `late`, `secA` or `Section 2.zip`.
pub(super) fn is_named_as_part_of_class(name: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: [&str; 9] = [
        "class", "email", "emailed", "extra", "late", "resubmissions", "sec", "section",
        "submissions",
    ];
    let first_word = word_ranges(name).first().cloned().unwrap_or_default();
    WORDS.contains(&&*folded(&name[first_word]))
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

/// Whether a file's name fits a pattern in which `*` stands for anything, in any case.
pub(super) fn fits(pattern: &str, name: &str) -> bool {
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
