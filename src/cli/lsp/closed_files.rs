//! Finds the sources on the disk that belong with the open files, so that a rename reaches them.

use std::collections::{BTreeSet, VecDeque};

use super::uri::{beside, is_same_file, path_of};
use crate::asm::is_source;
use crate::cli::files;
use crate::source::Source;

const MOST_FILES_SEARCHED: usize = 2000;
const EXTENSIONS: [&str; 9] = [
    "asm", "s", "sic", "sicxe", "xe", "mips", "mal", "inc", "txt",
];

/// A source beside an `open` file may be linked with it. One that lies further off is taken for
/// another program, unless it includes an open file. `file` is where the rename starts.
pub fn closed_sources(open: &[&str], file: &str) -> Vec<Source> {
    let near = BTreeSet::from_iter(open.iter().map(|name| beside(name, "any")));
    let mut uris = BTreeSet::from_iter(files_below(&beside(file, "../any")));
    for folder in &near {
        uris.extend(files_below(folder));
    }
    let mut sources = Vec::new();
    for uri in uris {
        let is_known = EXTENSIONS.contains(&&*extension(&uri).to_lowercase());
        if !(is_known || extension(&uri) == extension(file)) || is_among(open, &uri) {
            continue;
        }
        let Some(source) = read(&uri) else {
            continue;
        };
        let belongs = near.contains(&beside(&uri, "any")) || includes_one_of(open, &source);
        if belongs && (extension(&uri) != "txt" || is_source(&source)) {
            sources.push(source);
        }
    }
    sources
}

fn extension(uri: &str) -> &str {
    uri.rsplit('.').next().unwrap_or_default()
}

fn is_among(uris: &[&str], uri: &str) -> bool {
    uris.iter().any(|other| is_same_file(other, uri))
}

fn read(uri: &str) -> Option<Source> {
    let path = path_of(uri).filter(|it| it.is_file())?;
    let (_, bytes) = files::read_bytes(&path).ok()?;
    Source::new(uri, bytes).ok()
}

/// This only searches the text, because assembling every file would take too long.
fn includes_one_of(uris: &[&str], source: &Source) -> bool {
    for rest in source.text().split(".include").skip(1) {
        let name = rest.split('"').nth(1).unwrap_or_default();
        if is_among(uris, &beside(source.name(), name)) {
            return true;
        }
    }
    false
}

/// The files beside a URI and in the folders there, the nearest first.
fn files_below(uri: &str) -> Vec<String> {
    let (mut uris, mut waiting) = (Vec::new(), VecDeque::from([uri.to_owned()]));
    while let Some(uri) = waiting.pop_front()
        && uris.len() < MOST_FILES_SEARCHED
    {
        let folder = path_of(&uri).and_then(|it| it.parent()?.read_dir().ok());
        for entry in folder
            .into_iter()
            .flatten()
            .flatten()
            .take(MOST_FILES_SEARCHED)
        {
            let name = entry.file_name().to_string_lossy().into_owned();
            if entry.file_type().is_ok_and(|it| it.is_dir()) && !name.starts_with('.') {
                waiting.push_back(beside(&uri, &format!("{name}/any")));
            }
            uris.push(beside(&uri, &name));
        }
    }
    uris
}
