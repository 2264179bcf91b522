//! The one place that decides whether a command may write a file.
//!
//! Every input is opened here, so that no output can replace it. Files are compared by identity and
//! not by name, because `a`, `./a` and a link to `a` are the same file.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use file_id::{FileId, get_file_id};

use super::overwrite::refusal;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FileIdentity {
    Existing(FileId),
    /// The file is still to be made, with this name in this folder.
    New(FileId, OsString),
    /// A Windows device, by its name.
    Device(OsString),
}

/// How bytes reach a path.
#[derive(PartialEq, Eq)]
pub enum Destination {
    /// It is the file that standard output writes to, such as `/dev/stdout`.
    StandardOutput,
    StandardError,
    /// A device, a pipe, or a file that the shell has opened. Bytes can only be added to it.
    Stream,
    /// An ordinary file, with any links followed. It may not exist yet.
    File(PathBuf),
}

fn inputs() -> MutexGuard<'static, HashSet<FileIdentity>> {
    static INPUTS: LazyLock<Mutex<HashSet<FileIdentity>>> = LazyLock::new(Mutex::default);
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn identity(path: &Path) -> io::Result<FileIdentity> {
    if let Some(name) = windows_device(path) {
        return Ok(FileIdentity::Device(name));
    }
    get_file_id(path).map(FileIdentity::Existing).or_else(|_| {
        let path = std::path::absolute(link_target(path))?;
        let folder = get_file_id(path.parent().unwrap_or(&path))?;
        Ok(FileIdentity::New(
            folder,
            path.file_name().unwrap_or_default().to_owned(),
        ))
    })
}

/// Windows has devices, such as `NUL`, that are in no folder. Their full paths look like `\\.\NUL`.
fn windows_device(path: &Path) -> Option<OsString> {
    if !cfg!(windows) {
        return None;
    }
    let full = std::path::absolute(path).ok()?;
    match full.components().next()? {
        Component::Prefix(start) if full.file_name().is_none() => match start.kind() {
            Prefix::DeviceNS(name) => Some(name.to_ascii_uppercase()),
            _ => None,
        },
        _ => None,
    }
}

/// The path that a chain of links leads to. The file there need not exist.
fn link_target(path: &Path) -> PathBuf {
    const LONGEST_CHAIN: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(LONGEST_CHAIN).last().unwrap_or_default()
}

/// Opens an input, and protects it from every output of this command.
pub fn open(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    protect(path);
    Ok(file)
}

/// The shell may have connected standard input to a file.
pub fn protect_standard_input() {
    protect(Path::new("/dev/stdin"));
}

pub fn protect(path: &Path) {
    if let Ok(id) = get_file_id(path) {
        inputs().insert(FileIdentity::Existing(id));
    }
}

/// Lets an output replace an input, because the output holds all that the input did.
pub fn release(path: &Path) {
    if let Ok(input) = identity(path) {
        inputs().remove(&input);
    }
}

/// Says how to write to a path, or refuses if that would destroy something.
pub fn destination(path: &Path) -> io::Result<Destination> {
    if windows_device(path).is_some() {
        return Ok(Destination::Stream);
    }
    let Ok(metadata) = fs::metadata(path) else {
        return Ok(Destination::File(link_target(path)));
    };
    let own = identity(path)?;
    let is_same_as = |name: &str| identity(Path::new(name)).is_ok_and(|other| other == own);
    if metadata.is_file() && inputs().contains(&own) {
        Err(refusal(
            "it is an input of this command, or a source, and would be overwritten",
        ))
    } else if metadata.is_dir() {
        Err(io::ErrorKind::IsADirectory.into())
    } else if is_same_as("/dev/stdout") {
        Ok(Destination::StandardOutput)
    } else if is_same_as("/dev/stderr") {
        Ok(Destination::StandardError)
    } else if !metadata.is_file() || path.starts_with("/dev/fd") || path.starts_with("/proc") {
        Ok(Destination::Stream)
    } else if metadata.permissions().readonly() {
        Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only",
        ))
    } else {
        Ok(Destination::File(link_target(path)))
    }
}
