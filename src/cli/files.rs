//! Reading inputs under a size limit, and writing outputs whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use super::{Failure, print};
use crate::asm::is_object;
use crate::source::{Code, Diagnostics, FindError, Finder, MAX_FILE_BYTES, Source, printable};

/// Puts what was being done in front of an error, keeping its kind.
pub fn about(what: impl Display) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{what}: {error}"))
}

/// Reads one byte past the limit, so that an endless input is noticed without being read.
pub fn read_limited(reader: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn read(path: &Path) -> Result<Source, Failure> {
    let (name, bytes) = read_bytes(path)?;
    Ok(Source::new(name, bytes)?)
}

/// The name to show for a file, and its contents.
pub fn read_bytes(path: &Path) -> io::Result<(String, Vec<u8>)> {
    let (name, bytes) = if is_dash(path) {
        ("<stdin>".into(), read_limited(io::stdin(), MAX_FILE_BYTES))
    } else {
        let bytes = File::open(path).and_then(|file| read_limited(file, MAX_FILE_BYTES));
        (path.display().to_string(), bytes)
    };
    let bytes = bytes.map_err(about(format!("cannot read {name}")))?;
    Ok((name, bytes))
}

pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Source>, Failure> {
    paths.iter().map(|path| read(path)).collect()
}

/// Reads a file that must be assembly source.
pub fn read_source(path: &Path) -> Result<Source, Failure> {
    let source = read(path)?;
    if is_object(&source) {
        let message = format!(
            "{} holds object records, and a source is needed here",
            source.name()
        );
        return Err(Diagnostics::from(
            Code::WrongKind.says(message, "`loadgo disasm` turns records into source"),
        )
        .into());
    }
    Ok(source)
}

/// Looks for a file beside the one that names it, and then in each folder of `search`.
pub fn finder(search: &[PathBuf]) -> Finder {
    let search = search.to_vec();
    Finder::new(move |from, name| {
        let beside = Path::new(from.name()).parent().unwrap_or(Path::new(""));
        let folders = std::iter::once(beside).chain(search.iter().map(PathBuf::as_path));
        let mut paths = folders.map(|folder| folder.join(name));
        let path = paths
            .find(|path| path.is_file())
            .ok_or(FindError::Missing)?;
        let (name, bytes) = read_bytes(&path)?;
        Ok(Source::new(name, bytes)?)
    })
}

/// Writes each text to its path, where `-` is standard output. No file is replaced until all are
/// ready, and none of `inputs` that is a source is ever replaced.
pub fn write_all(outputs: &[(&Path, &[u8])], inputs: &[Source]) -> Result<(), Failure> {
    let mut staged = Vec::new();
    for &(path, bytes) in outputs.iter().filter(|(path, _)| !is_dash(path)) {
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if inputs.iter().any(|input| {
            fs::canonicalize(input.name()).is_ok_and(|input| input == real) && !is_object(input)
        }) {
            return Err(Failure::Usage(format!(
                "{} is an input, and would be overwritten",
                path.display()
            )));
        }
        if staged.iter().any(|(_, other)| *other == real) {
            return Err(Failure::Usage(format!(
                "{} is named for two outputs",
                path.display()
            )));
        }
        staged.extend(
            stage(&real, bytes)
                .map_err(about(format!("cannot write {}", path.display())))?
                .map(|file| (file, real)),
        );
    }
    for (file, path) in staged {
        file.persist(&path)
            .map_err(|failure| about(format!("cannot write {}", path.display()))(failure.error))?;
    }
    for (_, bytes) in outputs.iter().filter(|(path, _)| is_dash(path)) {
        if io::stdout().is_terminal() {
            let text = String::from_utf8_lossy(bytes);
            print(
                text.split('\n')
                    .map(printable)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )?;
        } else {
            print(bytes)?;
        }
    }
    Ok(())
}

/// A finished copy beside `path`. A device or a pipe cannot be replaced, so it is written at once.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<tempfile::NamedTempFile>> {
    let existing = fs::metadata(path).ok();
    if existing
        .as_ref()
        .is_some_and(|existing| !existing.is_file())
    {
        return fs::write(path, bytes).map(|()| None);
    }
    let mut file = tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(Path::new(".")), |path| {
            File::create_new(path)
        })?;
    file.write_all(bytes)?;
    existing.map_or(Ok(()), |existing| {
        file.as_file().set_permissions(existing.permissions())
    })?;
    Ok(Some(file))
}
