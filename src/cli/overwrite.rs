//! What happens to the file that an output replaces.
//!
//! A source, an object program or a library gives way only to an output of its own kind. The user
//! has otherwise meant it as an input, as in `link --map a.obj b.obj`. And if the old file may hold
//! work that the output lacks, a copy of it is kept.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::remark;
use crate::asm::{has_source_ending, is_object, is_statement};
use crate::object::{Binding, Module, ObjectFile};
use crate::source::{MAX_FILE_BYTES, Source, decode, read_limited};

/// The start of a file shows its kind.
const BYTES_TO_LOOK_AT: usize = 1 << 16;
/// A student's own assembler often lies in the same folder.
const TOOL_ENDINGS: [&str; 8] = ["c", "cc", "cpp", "go", "h", "java", "py", "rs"];
const COMMENT_SIGNS: [char; 5] = ['.', '#', ';', '/', '*'];

#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    Source,
    ObjectProgram,
    Library,
    /// A listing, a report, a picture or a program's output.
    Other,
}

impl OutputKind {
    pub fn of(bytes: &[u8]) -> OutputKind {
        let start = as_text(&bytes[..bytes.len().min(BYTES_TO_LOOK_AT)]);
        if is_object(&start) {
            return match ObjectFile::read(&start).is_library() {
                true => OutputKind::Library,
                false => OutputKind::ObjectProgram,
            };
        }
        // A listing has statements too, after a line number and a location.
        let (mut statements, mut others) = (0, 0);
        for line in start.text().lines().map(str::trim) {
            let mut start = line.split_whitespace().take(2);
            let is_listed = start.all(|word| word.starts_with(char::is_numeric));
            if line.eq_ignore_ascii_case("MEND") {
                // A file of macros may have no ordinary statement.
                return OutputKind::Source;
            } else if is_statement(line) && !is_listed {
                statements += 1;
            } else if !line.is_empty() && !line.starts_with(COMMENT_SIGNS) {
                others += 1;
            }
        }
        match statements > others {
            true => OutputKind::Source,
            false => OutputKind::Other,
        }
    }

    fn of_file(path: &Path) -> OutputKind {
        let start = File::open(path).and_then(|file| read_limited(file, BYTES_TO_LOOK_AT));
        let is_own_tool = path
            .extension()
            .is_some_and(|it| TOOL_ENDINGS.iter().any(|end| it == *end));
        match start {
            Ok(start) if start.is_empty() => OutputKind::Other,
            Ok(_) if has_source_ending(&path.to_string_lossy()) || is_own_tool => {
                OutputKind::Source
            }
            Ok(start) => OutputKind::of(&start),
            Err(_) => OutputKind::Other,
        }
    }
}

fn as_text(bytes: &[u8]) -> Source {
    Source::unlimited("", decode(bytes).text)
}

/// Refuses to replace the file at `path` with an output of another kind.
pub fn check(path: &Path, new: OutputKind) -> io::Result<()> {
    let held = match OutputKind::of_file(path) {
        old if old == new => return Ok(()),
        OutputKind::Other => return Ok(()),
        OutputKind::Source => "a source",
        OutputKind::ObjectProgram => "an object program",
        OutputKind::Library => "a library",
    };
    Err(refusal(&format!("it holds {held}, which would be lost")))
}

pub fn refusal(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::AlreadyExists, reason)
}

/// Keeps a copy of a source that `new` will replace, of a library that will lose names, and of an
/// object program that a device will empty.
pub fn keep_what_would_be_lost(path: &Path, new: &[u8]) -> io::Result<()> {
    let kind = OutputKind::of_file(path);
    if kind == OutputKind::Other || kind == OutputKind::ObjectProgram && !new.is_empty() {
        return Ok(());
    }
    let old = read_limited(File::open(path)?, MAX_FILE_BYTES)?;
    if old == new || kind == OutputKind::Library && names(&old).is_subset(&names(new)) {
        return Ok(());
    }
    let copy = keep_copy(path)?;
    let (path, copy) = (path.display(), copy.display());
    remark(&format!(
        "note: {path} is replaced; what it held is kept in {copy}"
    ));
    Ok(())
}

/// Copies a file to a name such as `lib.a.~1~`, unless such a copy is there already.
pub fn keep_copy(path: &Path) -> io::Result<PathBuf> {
    let old = read_limited(File::open(path)?, MAX_FILE_BYTES)?;
    let mut number = 1;
    loop {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".~{number}~"));
        let copy = PathBuf::from(name);
        if !copy.exists() {
            fs::copy(path, &copy)?;
        }
        if read_limited(File::open(&copy)?, MAX_FILE_BYTES)? == old {
            return Ok(copy);
        }
        number += 1;
    }
}

/// The names of a library's members, and of what they export.
fn names(library: &[u8]) -> HashSet<String> {
    let mut names = HashSet::new();
    for module in ObjectFile::read(&as_text(library)).modules {
        names.insert(module.name.to_string());
        names.extend(exports(&module));
    }
    names
}

pub fn exports(module: &Module) -> HashSet<String> {
    let exported = module
        .definitions
        .iter()
        .filter(|it| it.binding != Binding::Implicit);
    exported.map(|it| it.name.to_string()).collect()
}
