//! The real files that a running program reads and writes.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::files::about;
use super::guard::{self, Destination, FileIdentity};
use super::overwrite;
use crate::vm::{FileSystem, OpenMode, Received};

pub struct Disk;

pub struct OpenFile {
    path: PathBuf,
    stream: FileStream,
}

enum FileStream {
    Reader(BufReader<File>),
    Writer(BufWriter<File>),
    /// Reading and writing share one position, so nothing is buffered.
    Both(File),
}

impl OpenFile {
    fn failure(&self, verb: &str, error: io::Error) -> io::Error {
        about(format!("cannot {verb} {}", self.path.display()))(error)
    }
}

impl FileSystem for Disk {
    type File = OpenFile;
    type Identity = FileIdentity;

    fn identity(&mut self, path: &Path, is_for_writing: bool) -> io::Result<FileIdentity> {
        // A new file gets its identity only when it is made, so it is made before it is looked up.
        if is_for_writing && !path.exists() {
            self.open(path, OpenMode::APPEND)?;
        }
        guard::identity(path)
    }

    fn length(&mut self, path: &Path) -> u64 {
        match path.metadata() {
            Ok(metadata) if metadata.is_file() => metadata.len(),
            _ => 0,
        }
    }

    fn open(&mut self, path: &Path, mut mode: OpenMode) -> io::Result<OpenFile> {
        if mode.writes && !matches!(guard::destination(path)?, Destination::File(_)) {
            (mode.empties, mode.appends) = (false, true);
        }
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if mode.empties {
            overwrite::keep_what_would_be_lost(path, b"")?;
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
            stream,
        })
    }

    fn read(&mut self, file: &mut OpenFile) -> io::Result<Received> {
        let mut byte = [0];
        let count = match &mut file.stream {
            FileStream::Reader(reader) => reader.read(&mut byte),
            FileStream::Both(both) => both.read(&mut byte),
            FileStream::Writer(_) => Ok(0),
        };
        Ok(match count.map_err(|error| file.failure("read", error))? {
            0 => Received::End,
            _ => Received::Byte(byte[0]),
        })
    }

    fn write(&mut self, file: &mut OpenFile, bytes: &[u8]) -> io::Result<()> {
        let written = match &mut file.stream {
            FileStream::Writer(writer) => writer.write_all(bytes),
            FileStream::Both(both) => both.write_all(bytes),
            FileStream::Reader(_) => Err(io::ErrorKind::PermissionDenied.into()),
        };
        written.map_err(|error| file.failure("write", error))
    }

    fn flush(&mut self, file: &mut OpenFile) -> io::Result<()> {
        let FileStream::Writer(writer) = &mut file.stream else {
            return Ok(());
        };
        writer.flush().map_err(|error| file.failure("write", error))
    }

    fn device_failure(device: u8, verb: &str, path: &Path, error: io::Error) -> io::Error {
        let path = path.display();
        about(format!("device {device:02X} cannot {verb} {path}"))(error)
    }
}
