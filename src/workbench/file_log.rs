//! A program's files, with a log of what it has done to them.
//!
//! To take a read or a write back, the log is made shorter, and all that is left of it is done
//! again to fresh files. So this needs to know none of the rules of `DeviceFiles`.

use std::io;

use super::files::MemoryFiles;
use crate::vm::{DeviceFiles, DeviceRoutes, OpenMode, Received};

/// With a longer log, a step back would take too much time and memory.
const MOST_ENTRIES: usize = 1 << 21;

/// A read and a write have a device and a number of bytes.
enum FileUse {
    Read(u8, usize),
    Write(u8, usize),
    Open(Box<(String, OpenMode)>),
    Close(u8),
}

pub struct LoggedFiles {
    pub routes: DeviceRoutes,
    at_start: MemoryFiles,
    now: DeviceFiles<MemoryFiles>,
    /// The log has become shorter since `now` was made.
    is_out_of_date: bool,
    log: Vec<FileUse>,
    /// The bytes of all the writes, one after another.
    written: Vec<u8>,
}

impl LoggedFiles {
    pub fn new(routes: DeviceRoutes, files: MemoryFiles) -> Self {
        LoggedFiles {
            routes,
            now: DeviceFiles::new(files.clone()),
            at_start: files,
            is_out_of_date: false,
            log: Vec::new(),
            written: Vec::new(),
        }
    }

    pub fn can_take_back(&self) -> bool {
        self.log.len() < MOST_ENTRIES
    }

    pub fn files(&self) -> &MemoryFiles {
        &self.now.system
    }

    pub fn mode_of(&self, device: u8) -> Option<OpenMode> {
        self.now.mode_of(device)
    }

    pub fn is_file(&self, device: u8) -> bool {
        self.now.is_file(device, &self.routes)
    }

    /// Gives `None` if the device is not a file.
    pub fn read(&mut self, device: u8) -> io::Result<Option<Received>> {
        let received = self.now.read(device, &self.routes.of(device))?;
        if received.is_some() {
            self.note(FileUse::Read(device, 1));
        }
        Ok(received)
    }

    /// Gives `false` if the device is not a file.
    pub fn write(&mut self, device: u8, bytes: &[u8]) -> io::Result<bool> {
        let is_file = self.now.write(device, &self.routes, bytes)?;
        if is_file {
            self.written.extend(bytes);
            self.note(FileUse::Write(device, bytes.len()));
        }
        Ok(is_file)
    }

    pub fn open(&mut self, path: &str, mode: OpenMode) -> Option<u8> {
        let device = self.now.open(path, mode)?;
        self.note(FileUse::Open(Box::new((path.into(), mode))));
        Some(device)
    }

    pub fn close(&mut self, device: u8) -> io::Result<()> {
        self.note(FileUse::Close(device));
        self.now.close(device)
    }

    fn note(&mut self, new: FileUse) {
        if !self.can_take_back() {
            return;
        }
        match (self.log.last_mut(), new) {
            (Some(FileUse::Read(last, count)), FileUse::Read(device, more))
            | (Some(FileUse::Write(last, count)), FileUse::Write(device, more))
                if *last == device =>
            {
                *count = count.saturating_add(more)
            }
            (_, new) => self.log.push(new),
        }
    }

    /// Takes back so many bytes of the latest read or write, or else the latest open or close.
    /// Call [`Self::bring_up_to_date`] before the files are used again.
    pub fn take_back(&mut self, length: usize) {
        self.is_out_of_date = true;
        if let Some(FileUse::Write(..)) = self.log.last() {
            self.written
                .truncate(self.written.len().saturating_sub(length));
        }
        match self.log.last_mut() {
            Some(FileUse::Read(_, count) | FileUse::Write(_, count)) if *count > length => {
                *count -= length
            }
            _ => _ = self.log.pop(),
        }
    }

    pub fn bring_up_to_date(&mut self) {
        if !std::mem::take(&mut self.is_out_of_date) {
            return;
        }
        let mut files = DeviceFiles::new(self.at_start.clone());
        let mut written = &self.written[..];
        // Each of these has worked before, so its result is not needed.
        for entry in &self.log {
            match *entry {
                FileUse::Read(device, count) => {
                    for _ in 0..count {
                        // A program may read the end of a file for ever, which changes nothing.
                        let received = files.read(device, &self.routes.of(device));
                        if !matches!(received, Ok(Some(Received::Byte(_)))) {
                            break;
                        }
                    }
                }
                FileUse::Write(device, count) => {
                    let bytes = written.split_off(..count).unwrap_or_default();
                    _ = files.write(device, &self.routes, bytes);
                }
                FileUse::Open(ref opening) => _ = files.open(&opening.0, opening.1),
                FileUse::Close(device) => _ = files.close(device),
            }
        }
        self.now = files;
    }
}
