//! The files that a running program reads and writes.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::files::about;
use super::guard::{self, Destination, FileIdentity};
use crate::vm::{OpenMode, Received, STANDARD_ERROR};

const READ: OpenMode = OpenMode {
    reads: true,
    writes: false,
    creates: false,
    empties: false,
    appends: false,
    is_exclusive: false,
};
const APPEND: OpenMode = OpenMode {
    reads: false,
    writes: true,
    creates: true,
    appends: true,
    ..READ
};
const REPLACE: OpenMode = OpenMode {
    appends: false,
    empties: true,
    ..APPEND
};
const UPDATE: OpenMode = OpenMode {
    reads: true,
    appends: false,
    ..APPEND
};

pub struct OpenFile {
    path: PathBuf,
    mode: OpenMode,
    stream: FileStream,
}

enum FileStream {
    Reader(BufReader<File>),
    Writer(BufWriter<File>),
    /// Reading and writing share one position, so nothing is buffered.
    Both(File),
}

impl OpenFile {
    fn new(path: &Path, mut mode: OpenMode) -> io::Result<OpenFile> {
        if mode.writes && !matches!(guard::destination(path)?, Destination::File(_)) {
            (mode.empties, mode.appends) = (false, true);
        }
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let file = File::options()
            .read(mode.reads)
            .write(mode.writes)
            .create(mode.creates)
            .truncate(mode.empties)
            .append(mode.appends)
            .open(path)?;
        let stream = match (mode.reads, mode.writes) {
            (true, true) => FileStream::Both(file),
            (true, false) => FileStream::Reader(BufReader::new(file)),
            (false, _) => FileStream::Writer(BufWriter::new(file)),
        };
        Ok(OpenFile {
            path: path.to_owned(),
            mode,
            stream,
        })
    }

    pub fn read(&mut self) -> io::Result<Received> {
        let mut byte = [0];
        let count = match &mut self.stream {
            FileStream::Reader(reader) => reader.read(&mut byte),
            FileStream::Both(file) => file.read(&mut byte),
            FileStream::Writer(_) => Ok(0),
        };
        Ok(match count.map_err(|error| self.failure("read", error))? {
            0 => Received::End,
            _ => Received::Byte(byte[0]),
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let written = match &mut self.stream {
            FileStream::Writer(writer) => writer.write_all(bytes),
            FileStream::Both(file) => file.write_all(bytes),
            FileStream::Reader(_) => Err(io::ErrorKind::PermissionDenied.into()),
        };
        written.map_err(|error| self.failure("write", error))
    }

    fn flush(&mut self) -> io::Result<()> {
        let FileStream::Writer(writer) = &mut self.stream else {
            return Ok(());
        };
        writer.flush().map_err(|error| self.failure("write", error))
    }

    fn failure(&self, verb: &str, error: io::Error) -> io::Error {
        about(format!("cannot {verb} {}", self.path.display()))(error)
    }
}

/// A file that the user has connected to one device or more. Each side is opened at its first use.
#[derive(Default)]
struct ConnectedFile {
    reader: Option<OpenFile>,
    writer: Option<OpenFile>,
}

#[derive(Default)]
pub struct DeviceFiles {
    connected: Vec<ConnectedFile>,
    /// Indices into `connected`. Two devices share an entry if their paths lead to the same file.
    by_identity: HashMap<FileIdentity, usize>,
    by_device: BTreeMap<u8, usize>,
    /// The files that system calls have opened, and SicTools' `XX.dev` files.
    opened: BTreeMap<u8, OpenFile>,
}

impl DeviceFiles {
    fn connected(&mut self, device: u8, path: &Path) -> io::Result<&mut ConnectedFile> {
        if !self.by_device.contains_key(&device) {
            let identity = guard::identity(path)?;
            let index = self
                .by_identity
                .get(&identity)
                .copied()
                .unwrap_or(self.connected.len());
            if index == self.connected.len() {
                self.connected.push(ConnectedFile::default());
                self.by_identity.insert(identity, index);
            }
            self.by_device.insert(device, index);
        }
        Ok(&mut self.connected[self.by_device[&device]])
    }

    pub fn reader(&mut self, device: u8, path: &Path) -> io::Result<&mut OpenFile> {
        let failure = |error| device_failure(device, "read", path, error);
        let file = self.connected(device, path).map_err(failure)?;
        file.writer.as_mut().map_or(Ok(()), OpenFile::flush)?;
        get_or_open(&mut file.reader, path, READ).map_err(failure)
    }

    pub fn writer(&mut self, device: u8, path: &Path) -> io::Result<&mut OpenFile> {
        let failure = |error| device_failure(device, "write", path, error);
        // A new file gets its identity only when it is made, so it is made before it is looked up.
        if !self.by_device.contains_key(&device) && !path.exists() {
            OpenFile::new(path, APPEND).map_err(failure)?;
        }
        let file = self.connected(device, path).map_err(failure)?;
        // If the program is reading this file too, its output is added, so that no input is lost.
        let mode = if file.reader.is_some() {
            APPEND
        } else {
            REPLACE
        };
        get_or_open(&mut file.writer, path, mode).map_err(failure)
    }

    /// The device's own file, such as `05.dev`.
    pub fn own_file(&mut self, device: u8) -> io::Result<&mut OpenFile> {
        use std::collections::btree_map::Entry;
        Ok(match self.opened.entry(device) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let path = PathBuf::from(format!("{device:02X}.dev"));
                let file = OpenFile::new(&path, UPDATE)
                    .or_else(|error| OpenFile::new(&path, READ).map_err(|_| error));
                entry.insert(file.map_err(|error| device_failure(device, "open", &path, error))?)
            }
        })
    }

    pub fn opened(&mut self, device: u8) -> Option<&mut OpenFile> {
        self.opened.get_mut(&device)
    }

    pub fn mode_of(&self, device: u8) -> Option<OpenMode> {
        self.opened.get(&device).map(|file| file.mode)
    }

    /// Connects a file to a free device, and returns the device's number.
    pub fn open(&mut self, path: &Path, mode: OpenMode) -> Option<u8> {
        // The program may be opening a file that it is still writing.
        self.flush().ok()?;
        if mode.is_exclusive && self.opened.values().any(|file| file.path == path) {
            return None;
        }
        let device =
            (STANDARD_ERROR + 1..=u8::MAX).find(|device| !self.opened.contains_key(device))?;
        self.opened.insert(device, OpenFile::new(path, mode).ok()?);
        Some(device)
    }

    pub fn close(&mut self, device: u8) -> io::Result<()> {
        self.opened
            .remove(&device)
            .map_or(Ok(()), |mut file| file.flush())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let writers = self.connected.iter_mut().flat_map(|file| &mut file.writer);
        writers
            .chain(self.opened.values_mut())
            .try_for_each(OpenFile::flush)
    }
}

fn get_or_open<'a>(
    slot: &'a mut Option<OpenFile>,
    path: &Path,
    mode: OpenMode,
) -> io::Result<&'a mut OpenFile> {
    match slot {
        Some(file) => Ok(file),
        None => Ok(slot.insert(OpenFile::new(path, mode)?)),
    }
}

fn device_failure(device: u8, verb: &str, path: &Path, error: io::Error) -> io::Error {
    about(format!(
        "device {device:02X} cannot {verb} {}",
        path.display()
    ))(error)
}
