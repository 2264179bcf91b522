//! A running program's real devices: the standard streams and files.

use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Stdout, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::device_files::DeviceFiles;
use super::files::{about, is_dash};
use super::{guard, interrupt};
use crate::isa::Conventions;
use crate::vm::{DeviceRoutes, Host, OpenMode, Received, Route, System};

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
    files: DeviceFiles,
}

/// Standard input. Ctrl-C ends the process while it waits, so all output must be flushed first.
pub struct StandardInput;

impl Read for StandardInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        interrupt::while_waiting(|| io::stdin().read(buffer))
    }
}

/// Whether standard input is a terminal at which no whole line has been typed. A file or a pipe
/// always counts as ready, so that a run does not depend on timing.
fn is_waiting_for_typing() -> bool {
    #[cfg(unix)]
    return io::stdin().is_terminal() && rustix::io::ioctl_fionread(io::stdin()) == Ok(0);
    #[cfg(not(unix))]
    false
}

impl Console {
    pub fn new(
        devices: &[(u8, PathBuf)],
        conventions: &'static Conventions,
        input: Box<dyn Read>,
    ) -> Console {
        guard::protect_standard_input();
        interrupt::postpone();
        let is_standard = |path: &Path| is_dash(path) || path == Path::new("/dev/stdout");
        let route =
            |(device, path): &(u8, PathBuf)| (*device, (!is_standard(path)).then(|| path.clone()));
        Console {
            input: BufReader::new(input),
            is_at_end: false,
            output: BufWriter::new(io::stdout()),
            is_terminal: io::stdout().is_terminal(),
            is_mid_line: false,
            routes: DeviceRoutes::new(devices.iter().map(route).collect(), conventions),
            files: DeviceFiles::default(),
        }
    }

    /// Waits until standard input has something to read, or has ended.
    pub fn wait_for_input(&mut self) -> io::Result<()> {
        // The user must see the program's question before the program waits for the answer.
        self.flush()?;
        match self.input.fill_buf() {
            Ok(bytes) => self.is_at_end = bytes.is_empty(),
            // A signal came. The program will ask again.
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.files.flush()?;
        self.output
            .flush()
            .map_err(about("cannot write standard output"))
    }
}

impl Host for Console {
    fn read(&mut self, device: u8) -> io::Result<Received> {
        if let Some(file) = self.files.opened(device) {
            return file.read();
        }
        match self.routes.of(device) {
            Route::File(path) => return self.files.reader(device, path)?.read(),
            Route::OwnFile => return self.files.own_file(device)?.read(),
            _ if self.routes.is_only_output(device) => return Ok(Received::End),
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
        if let Some(file) = self.files.opened(device) {
            return file.write(bytes);
        }
        match self.routes.of(device) {
            Route::File(path) => return self.files.writer(device, path)?.write(bytes),
            Route::OwnFile => return self.files.own_file(device)?.write(bytes),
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

    fn is_ready(&self, device: u8) -> bool {
        !self.routes.tests_for_typing(device) || self.has_input() || !is_waiting_for_typing()
    }

    fn system(&mut self) -> Option<&mut dyn System> {
        Some(self)
    }
}

impl System for Console {
    fn open(&mut self, path: &str, mode: OpenMode) -> Option<u8> {
        self.files.open(Path::new(path), mode)
    }

    fn mode_of(&self, device: u8) -> Option<OpenMode> {
        self.files.mode_of(device)
    }

    fn close(&mut self, device: u8) -> io::Result<()> {
        self.files.close(device)
    }

    fn now(&self) -> u64 {
        SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(0, |time| time.as_millis() as u64)
    }

    fn sleep(&mut self, milliseconds: u32) -> io::Result<()> {
        self.flush()?;
        interrupt::sleep(Duration::from_millis(milliseconds.into()));
        Ok(())
    }
}
