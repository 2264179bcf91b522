//! Writes a note for each student.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use crate::cli::{Failure, files, interrupt};
use crate::grade::Class;

pub fn write_notes(class: &Class, folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder)
        .map_err(files::about(format!("cannot make {}", folder.display())))?;
    let mut taken = HashSet::new();
    for grade in &class.grades {
        interrupt::end_if_requested();
        let stem = harmless(&grade.submission);
        let mut name = format!("{stem}.feedback.txt");
        let mut copy = 1;
        while !taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{stem}-{copy}.feedback.txt");
        }
        files::write_all(&[(&folder.join(name), class.feedback(grade).as_bytes())])?;
    }
    Ok(())
}

/// A student chooses their file's name, so a note's name keeps only its harmless characters.
fn harmless(name: &str) -> String {
    const LONGEST: usize = 50;
    let is_harmless = |c: char| c.is_alphanumeric() || matches!(c, '-' | '.' | ' ');
    let characters = name.trim_start_matches(['.', '-']).chars().take(LONGEST);
    characters
        .map(|c| if is_harmless(c) { c } else { '_' })
        .collect()
}
