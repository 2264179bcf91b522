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
use crate::grade::is_named_as_program;
use crate::object::{Binding, Module, ObjectFile};
use crate::source::{MAX_FILE_BYTES, Source, decode, read_limited};

/// The start of a file shows its kind.
const BYTES_TO_LOOK_AT: usize = 1 << 16;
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
        let name = path.to_string_lossy();
        match start {
            Ok(start) if start.is_empty() => OutputKind::Other,
            // A student's own assembler often lies in the same folder.
            Ok(_) if has_source_ending(&name) || is_named_as_program(&name) => OutputKind::Source,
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

/// Keeps a copy of the file at `path`, unless `new` is only its next version.
pub fn keep_what_would_be_lost(path: &Path, new: &[u8]) -> io::Result<()> {
    let (old_kind, new_kind) = (OutputKind::of_file(path), OutputKind::of(new));
    if !path.is_file() || (old_kind, new_kind) == (OutputKind::Other, OutputKind::Other) {
        return Ok(());
    }
    let old = read_limited(File::open(path)?, MAX_FILE_BYTES)?;
    let is_next_version = match old_kind {
        _ if old_kind != new_kind => false,
        OutputKind::ObjectProgram if !is_for_linking(&old) => true,
        OutputKind::ObjectProgram => first_name(&old) == first_name(new),
        OutputKind::Library => names(&old).is_subset(&names(new)),
        OutputKind::Source | OutputKind::Other => false,
    };
    if old.is_empty() || old == new || is_next_version {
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

/// Such a file may be meant as an input, as in `link -o a.obj b.obj`.
fn is_for_linking(object: &[u8]) -> bool {
    let is_linked = |module: &Module| {
        module.is_shared || module.references.is_empty() && exports(module).is_empty()
    };
    !ObjectFile::read(&as_text(object))
        .modules
        .iter()
        .all(is_linked)
}

fn first_name(object: &[u8]) -> Option<String> {
    let modules = ObjectFile::read(&as_text(object)).modules;
    modules.first().map(|module| module.name.to_string())
}

/// The names of a library's modules, and of what they export.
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
