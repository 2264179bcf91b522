//! A running program's real devices: the standard streams and files.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Stdout, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::files::{about, is_dash};
use crate::isa::Conventions;
use crate::vm::{DeviceRoutes, Host, OpenMode, Received, Route, STANDARD_ERROR, System};

pub struct Console {
    input: BufReader<Box<dyn Read>>,
    /// The last wait reached the end of the input. At a terminal, more may still be typed after
    /// that.
    is_at_end: bool,
    output: BufWriter<Stdout>,
    is_terminal: bool,
    /// The last byte on standard output did not end a line.
    pub is_mid_line: bool,
    routes: DeviceRoutes,
    sources: Vec<PathBuf>,
    /// The files of connected devices, by path, so that two devices can share a file. Each is
    /// opened when it is first used.
    readers: BTreeMap<PathBuf, BufReader<File>>,
    writers: BTreeMap<PathBuf, BufWriter<File>>,
    /// SicTools' `XX.dev` files, each with one position for reading and writing.
    device_files: BTreeMap<u8, File>,
    /// The files that system calls opened.
    opened: BTreeMap<u8, Opened>,
}

enum Opened {
    Reader(BufReader<File>),
    Writer(BufWriter<File>),
}

fn next_byte(reader: &mut impl BufRead) -> io::Result<Received> {
    Ok(reader.bytes().next().transpose()?.into())
}

/// The value for a key. If the map has no such value yet, `make` creates it, and may fail.
fn get_or_create<'a, K, V>(
    map: &'a mut BTreeMap<K::Owned, V>,
    key: &K,
    make: impl FnOnce() -> io::Result<V>,
) -> io::Result<&'a mut V>
where
    K: ToOwned<Owned: Ord> + ?Sized,
{
    use std::collections::btree_map::Entry;
    Ok(match map.entry(key.to_owned()) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(make()?),
    })
}

impl Console {
    /// `sources` are the program's own files, which no device may overwrite.
    pub fn new(
        devices: &[(u8, PathBuf)],
        sources: &[PathBuf],
        conventions: &'static Conventions,
        input: Box<dyn Read>,
    ) -> Console {
        let files = devices.iter().filter(|(_, path)| !is_dash(path));
        Console {
            input: BufReader::new(input),
            is_at_end: false,
            output: BufWriter::new(io::stdout()),
            is_terminal: io::stdout().is_terminal(),
            is_mid_line: false,
            routes: DeviceRoutes::new(files.cloned().collect(), conventions),
            sources: sources.iter().flat_map(fs::canonicalize).collect(),
            device_files: BTreeMap::new(),
            readers: BTreeMap::new(),
            writers: BTreeMap::new(),
            opened: BTreeMap::new(),
        }
    }

    /// Waits until standard input has something to read, or has ended.
    pub fn wait_for_input(&mut self) -> io::Result<()> {
        // The user must see the program's question before the program waits for the answer.
        self.output.flush()?;
        match self.input.fill_buf() {
            Ok(bytes) => self.is_at_end = bytes.is_empty(),
            // A signal came. The program will ask again.
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        for (path, writer) in &mut self.writers {
            writer
                .flush()
                .map_err(about(format!("cannot write {}", path.display())))?;
        }
        self.opened.values_mut().try_for_each(Opened::flush)?;
        self.output
            .flush()
            .map_err(about("cannot write standard output"))
    }

    fn device_file(&mut self, device: u8) -> io::Result<&mut File> {
        let open = || {
            let name = format!("{device:02X}.dev");
            OpenOptions::new()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(&name)
                .map_err(about(format!("cannot open {name}")))
        };
        get_or_create(&mut self.device_files, &device, open)
    }
}

fn device_error(device: u8, verb: &str, path: &Path, error: io::Error) -> io::Error {
    about(format!(
        "device {device:02X} cannot {verb} {}",
        path.display()
    ))(error)
}

fn create(path: &Path, mode: OpenMode) -> io::Result<BufWriter<File>> {
    let appends = mode == OpenMode::Append;
    OpenOptions::new()
        .write(true)
        .create(true)
        .append(appends)
        .truncate(!appends)
        .open(path)
        .map(BufWriter::new)
}

impl Opened {
    fn flush(&mut self) -> io::Result<()> {
        if let Opened::Writer(writer) = self {
            writer.flush()
        } else {
            Ok(())
        }
    }
}

impl Host for Console {
    fn read(&mut self, device: u8) -> io::Result<Received> {
        if let Some(Opened::Reader(reader)) = self.opened.get_mut(&device) {
            return next_byte(reader);
        }
        match self.routes.of(device) {
            Route::File(path) => {
                self.writers.get_mut(path).map_or(Ok(()), Write::flush)?;
                let open = || File::open(path).map(BufReader::new);
                let byte = get_or_create(&mut self.readers, path, open).and_then(next_byte);
                return byte.map_err(|error| device_error(device, "read", path, error));
            }
            Route::OwnFile => {
                return next_byte(&mut BufReader::with_capacity(1, self.device_file(device)?));
            }
            Route::Standard | Route::StandardError => {}
        }
        match self.input.buffer().first() {
            Some(&byte) => {
                self.input.consume(1);
                Ok(Received::Byte(byte))
            }
            None if std::mem::take(&mut self.is_at_end) => Ok(Received::End),
            None => Ok(Received::NotYet),
        }
    }

    fn write(&mut self, device: u8, bytes: &[u8]) -> io::Result<()> {
        if let Some(Opened::Writer(writer)) = self.opened.get_mut(&device) {
            return writer.write_all(bytes);
        }
        match self.routes.of(device) {
            Route::File(path) => {
                let open = || {
                    if fs::canonicalize(path).is_ok_and(|real| self.sources.contains(&real)) {
                        return Err(io::Error::other("it is the program itself"));
                    }
                    // If the program is also reading this file, the output is appended, so that the
                    // input is not lost.
                    let is_being_read = self.readers.contains_key(path);
                    let mode = if is_being_read {
                        OpenMode::Append
                    } else {
                        OpenMode::Write
                    };
                    create(path, mode)
                };
                let written = get_or_create(&mut self.writers, path, open)
                    .and_then(|file| file.write_all(bytes));
                return written.map_err(|error| device_error(device, "write", path, error));
            }
            Route::OwnFile => return self.device_file(device)?.write_all(bytes),
            Route::StandardError => {
                return self
                    .output
                    .flush()
                    .and_then(|()| io::stderr().write_all(bytes));
            }
            Route::Standard => {}
        }
        self.is_mid_line = bytes.last().map_or(self.is_mid_line, |&byte| byte != b'\n');
        self.output.write_all(bytes)?;
        if self.is_terminal {
            self.output.flush()
        } else {
            Ok(())
        }
    }

    fn has_input(&self) -> bool {
        !self.input.buffer().is_empty()
    }

    fn system(&mut self) -> Option<&mut dyn System> {
        Some(self)
    }
}

impl System for Console {
    fn open(&mut self, path: &str, mode: OpenMode) -> Option<u8> {
        // The program may be opening a file that it is still writing, so all output is flushed
        // first.
        self.opened.values_mut().try_for_each(Opened::flush).ok()?;
        let device =
            (STANDARD_ERROR + 1..=u8::MAX).find(|device| !self.opened.contains_key(device))?;
        let file = match mode {
            OpenMode::Read if Path::new(path).is_dir() => return None,
            OpenMode::Read => Opened::Reader(BufReader::new(File::open(path).ok()?)),
            OpenMode::Write | OpenMode::Append => {
                Opened::Writer(create(Path::new(path), mode).ok()?)
            }
        };
        self.opened.insert(device, file);
        Some(device)
    }

    fn is_open(&self, device: u8, for_writing: bool) -> bool {
        self.opened
            .get(&device)
            .is_some_and(|file| matches!(file, Opened::Writer(_)) == for_writing)
    }

    fn close(&mut self, device: u8) -> io::Result<()> {
        self.opened
            .remove(&device)
            .map_or(Ok(()), |mut file| file.flush())
    }

    fn now(&self) -> u64 {
        SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(0, |time| time.as_millis() as u64)
    }

    fn sleep(&mut self, milliseconds: u32) -> io::Result<()> {
        self.output.flush()?;
        std::thread::sleep(Duration::from_millis(milliseconds.into()));
        Ok(())
    }
}
