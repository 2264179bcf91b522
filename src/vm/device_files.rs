//! The rules for the files that a running program reads and writes.
//!
//! The rules are the same on a disk and in the web page. Each front end gives a `FileSystem`, which
//! does the opening, the reading and the writing.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::path::{Path, PathBuf};

use super::{DeviceRoutes, OpenMode, Received, Route, STANDARD_ERROR};

/// The place where a front end keeps files.
pub trait FileSystem {
    type File;
    /// Two paths that lead to the same file have the same identity.
    type Identity: PartialEq;

    fn identity(&mut self, path: &Path, is_for_writing: bool) -> io::Result<Self::Identity>;
    /// How many bytes an ordinary file holds. It is 0 for anything else, such as a pipe.
    fn length(&mut self, path: &Path) -> u64;
    fn open(&mut self, path: &Path, mode: OpenMode) -> io::Result<Self::File>;
    fn read(&mut self, file: &mut Self::File) -> io::Result<Received>;
    fn write(&mut self, file: &mut Self::File, bytes: &[u8]) -> io::Result<()>;
    fn flush(&mut self, file: &mut Self::File) -> io::Result<()>;

    /// The error for a device that cannot use its file. `verb` is "read", "write" or "open".
    fn device_failure(device: u8, verb: &str, path: &Path, error: io::Error) -> io::Error;
}

impl OpenMode {
    const READ: OpenMode = OpenMode {
        reads: true,
        writes: false,
        creates: false,
        empties: false,
        appends: false,
        is_exclusive: false,
    };
    pub const APPEND: OpenMode = OpenMode {
        reads: false,
        writes: true,
        creates: true,
        appends: true,
        ..OpenMode::READ
    };
    const REPLACE: OpenMode = OpenMode {
        appends: false,
        empties: true,
        ..OpenMode::APPEND
    };
    const UPDATE: OpenMode = OpenMode {
        reads: true,
        appends: false,
        ..OpenMode::APPEND
    };
}

pub struct DeviceFiles<S: FileSystem> {
    pub system: S,
    connected: Vec<ConnectedFile<S>>,
    /// Indices into `connected`. Two devices share an entry if their paths lead to the same file.
    by_device: BTreeMap<u8, usize>,
    /// The files that system calls have opened, and SicTools' `XX.dev` files.
    opened: BTreeMap<u8, OpenedFile<S>>,
}

/// A file that the user has connected to one device or more. Each side is opened at its first use.
struct ConnectedFile<S: FileSystem> {
    identity: S::Identity,
    reader: Option<S::File>,
    writer: Option<S::File>,
    /// For a file that was read first, how much is left of what it held. A program that read its
    /// own output after that would never come to an end.
    input_left: Option<u64>,
    /// What the file held before it was written, if another device may still want to read that.
    replaced: Vec<u8>,
    first_device: u8,
}

struct OpenedFile<S: FileSystem> {
    path: PathBuf,
    mode: OpenMode,
    file: S::File,
}

impl<S: FileSystem> OpenedFile<S> {
    fn new(system: &mut S, path: &Path, mode: OpenMode) -> io::Result<Self> {
        Ok(OpenedFile {
            file: system.open(path, mode)?,
            path: path.to_owned(),
            mode,
        })
    }
}

impl<S: FileSystem> DeviceFiles<S> {
    pub fn new(system: S) -> Self {
        DeviceFiles {
            system,
            connected: Vec::new(),
            by_device: BTreeMap::new(),
            opened: BTreeMap::new(),
        }
    }

    /// Reads a byte from the device's file. Gives `None` if the device is not a file.
    pub fn read(&mut self, device: u8, route: &Route) -> io::Result<Option<Received>> {
        if *route == Route::OwnFile {
            self.open_own_file(device)?;
        }
        if let Some(opened) = self.opened.get_mut(&device) {
            return self.system.read(&mut opened.file).map(Some);
        }
        let Route::File(path) = route else {
            return Ok(None);
        };
        let failure = |error| S::device_failure(device, "read", path, error);
        let index = self.connect(device, path, false).map_err(failure)?;
        let file = &mut self.connected[index];
        match &mut file.writer {
            // The program must be able to read what it has just written.
            Some(writer) => self.system.flush(writer)?,
            None if file.reader.is_none() => {
                file.input_left = Some(self.system.length(path)).filter(|&length| length > 0)
            }
            None => {}
        }
        if device != file.first_device && !file.replaced.is_empty() {
            let mut restored = self.system.open(path, OpenMode::REPLACE)?;
            self.system.write(&mut restored, &file.replaced)?;
            self.system.flush(&mut restored)?;
            return Err(failure(io::Error::other(format!(
                "device {:02X} has written to it first, so it is put back as it was before this \
                 run; give each device its own file, or delete this one",
                file.first_device
            ))));
        }
        match &mut file.input_left {
            Some(0) if file.writer.is_some() => return Ok(Some(Received::End)),
            Some(left) => *left = left.saturating_sub(1),
            None => {}
        }
        let reader = match &mut file.reader {
            Some(reader) => reader,
            closed => closed.insert(self.system.open(path, OpenMode::READ).map_err(failure)?),
        };
        self.system.read(reader).map(Some)
    }

    pub fn is_file(&self, device: u8, routes: &DeviceRoutes) -> bool {
        self.opened.contains_key(&device)
            || matches!(routes.of(device), Route::File(_) | Route::OwnFile)
    }

    /// Writes to the device's file. Gives `false` if the device is not a file.
    pub fn write(&mut self, device: u8, routes: &DeviceRoutes, bytes: &[u8]) -> io::Result<bool> {
        let route = &routes.of(device);
        if *route == Route::OwnFile {
            self.open_own_file(device)?;
        }
        if let Some(opened) = self.opened.get_mut(&device) {
            self.system.write(&mut opened.file, bytes)?;
            return Ok(true);
        }
        let Route::File(path) = route else {
            return Ok(false);
        };
        let failure = |error| S::device_failure(device, "write", path, error);
        let index = self.connect(device, path, true).map_err(failure)?;
        let file = &mut self.connected[index];
        // If the program is reading this file too, its output is added, so that no input is lost.
        let mode = if file.reader.is_some() {
            OpenMode::APPEND
        } else {
            OpenMode::REPLACE
        };
        if file.writer.is_none() && file.reader.is_none() {
            for other in routes.files_apart_from(device) {
                let identity = self.system.identity(other, false);
                if identity.is_ok_and(|it| it == file.identity) {
                    file.replaced = contents(&mut self.system, path).map_err(failure)?;
                }
            }
        }
        let writer = match &mut file.writer {
            Some(writer) => writer,
            closed => closed.insert(self.system.open(path, mode).map_err(failure)?),
        };
        self.system.write(writer, bytes)?;
        Ok(true)
    }

    /// The index in `connected` of the device's file. The first call adds it.
    fn connect(&mut self, device: u8, path: &Path, is_for_writing: bool) -> io::Result<usize> {
        if let Some(&index) = self.by_device.get(&device) {
            return Ok(index);
        }
        let identity = self.system.identity(path, is_for_writing)?;
        let known = self
            .connected
            .iter()
            .position(|file| file.identity == identity);
        let index = known.unwrap_or(self.connected.len());
        if known.is_none() {
            self.connected.push(ConnectedFile {
                identity,
                reader: None,
                writer: None,
                input_left: None,
                replaced: Vec::new(),
                first_device: device,
            });
        }
        self.by_device.insert(device, index);
        Ok(index)
    }

    /// Opens a file such as `05.dev`, unless it is open. A read-only file is opened for reading.
    fn open_own_file(&mut self, device: u8) -> io::Result<()> {
        if let Entry::Vacant(entry) = self.opened.entry(device) {
            let path = PathBuf::from(format!("{device:02X}.dev"));
            let file = match OpenedFile::new(&mut self.system, &path, OpenMode::UPDATE) {
                Ok(file) => file,
                Err(error) => OpenedFile::new(&mut self.system, &path, OpenMode::READ)
                    .map_err(|_| S::device_failure(device, "open", &path, error))?,
            };
            entry.insert(file);
        }
        Ok(())
    }

    /// Connects a file to a free device, and returns the device's number.
    pub fn open(&mut self, path: &str, mode: OpenMode) -> Option<u8> {
        let path = Path::new(path);
        // The program may be opening a file that it is still writing.
        self.flush().ok()?;
        if mode.is_exclusive && self.opened.values().any(|file| file.path == path) {
            return None;
        }
        let device =
            (STANDARD_ERROR + 1..=u8::MAX).find(|device| !self.opened.contains_key(device))?;
        let file = OpenedFile::new(&mut self.system, path, mode).ok()?;
        self.opened.insert(device, file);
        Some(device)
    }

    pub fn mode_of(&self, device: u8) -> Option<OpenMode> {
        self.opened.get(&device).map(|file| file.mode)
    }

    pub fn close(&mut self, device: u8) -> io::Result<()> {
        match self.opened.remove(&device) {
            Some(mut opened) => self.system.flush(&mut opened.file),
            None => Ok(()),
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        for file in &mut self.connected {
            if let Some(writer) = &mut file.writer {
                self.system.flush(writer)?;
            }
        }
        for opened in self.opened.values_mut() {
            self.system.flush(&mut opened.file)?;
        }
        Ok(())
    }
}

fn contents<S: FileSystem>(system: &mut S, path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if system.length(path) > 0 {
        let mut file = system.open(path, OpenMode::READ)?;
        while let Received::Byte(byte) = system.read(&mut file)? {
            bytes.push(byte);
        }
    }
    Ok(bytes)
}
