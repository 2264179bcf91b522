//! Reading inputs under a size limit, and writing outputs whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::guard::{self, Destination};
use super::overwrite::{self, OutputKind};
use super::{Failure, interrupt, print};
use crate::asm::is_object;
use crate::source::{Code, Diagnostics, FindError, Finder, MAX_FILE_BYTES, Source, printable};
pub use crate::source::{about, read_limited};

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
        guard::protect_standard_input();
        ("<stdin>".into(), read_limited(io::stdin(), MAX_FILE_BYTES))
    } else {
        let bytes = guard::open(path).and_then(|file| read_limited(file, MAX_FILE_BYTES));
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
        return Err(Diagnostics::from(Code::WrongKind.says(
            message,
            "`loadgo disasm` turns an object program into a source",
        ))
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
/// ready.
pub fn write_all(outputs: &[(&Path, &[u8])]) -> io::Result<()> {
    for &(path, bytes) in outputs {
        check_writable(path, OutputKind::of(bytes))?;
    }
    replace_all(outputs)
}

pub fn write_source(path: &Path, text: &str) -> io::Result<()> {
    check_writable(path, OutputKind::Source)?;
    replace_all(&[(path, text.as_bytes())])
}

fn replace_all(outputs: &[(&Path, &[u8])]) -> io::Result<()> {
    let mut named = HashSet::new();
    let mut staged = Vec::new();
    let mut streams = Vec::new();
    for &(path, bytes) in outputs {
        let destination = if is_dash(path) {
            Destination::StandardOutput
        } else {
            guard::destination(path).map_err(cannot_write(path))?
        };
        let Destination::File(real) = destination else {
            streams.push((path, destination, bytes));
            continue;
        };
        if !named.insert(guard::identity(&real).map_err(cannot_write(path))?) {
            return Err(cannot_write(path)(overwrite::refusal(
                "it is named for two outputs",
            )));
        }
        interrupt::postpone();
        staged.push((
            stage(&real, bytes).map_err(cannot_write(path))?,
            real,
            bytes,
        ));
    }
    // A stream can still fail, as a full device does, and cannot be taken back. So it goes first.
    // Only a reader that has seen enough, such as `head`, is no reason to drop the files.
    let mut outcome = Ok(());
    for (path, destination, bytes) in streams {
        let written = match destination {
            Destination::StandardOutput => print_safely(bytes),
            Destination::StandardError => io::stderr().write_all(bytes),
            _ => append(path, bytes).map_err(cannot_write(path)),
        };
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => outcome = Err(error),
            other => other?,
        }
    }
    for (_, path, bytes) in &staged {
        overwrite::keep_what_would_be_lost(path, bytes).map_err(cannot_write(path))?;
    }
    for (file, path, _) in staged {
        file.persist(&path)
            .map_err(|failure| cannot_write(&path)(failure.error))?;
    }
    outcome
}

/// Fails now if an output of this kind would be refused later.
pub fn check_writable(path: &Path, kind: OutputKind) -> io::Result<()> {
    if is_dash(path) {
        return Ok(());
    }
    guard::identity(path).map_err(cannot_write(path))?;
    if let Destination::File(_) = guard::destination(path).map_err(cannot_write(path))? {
        overwrite::check(path, kind).map_err(cannot_write(path))?;
    }
    Ok(())
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> io::Error + use<> {
    about(format!("cannot write {}", path.display()))
}

/// Users' text must not reach a terminal as commands for it.
fn print_safely(bytes: &[u8]) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return print(bytes);
    }
    let text = String::from_utf8_lossy(bytes);
    print(Vec::from_iter(text.split('\n').map(printable)).join("\n"))
}

fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::options().append(true).open(path)?.write_all(bytes)
}

/// A finished copy beside `path`, with the permissions of the file that it will replace.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file)
}
