//! A running program's real devices: the standard streams and files.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Stdout, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::terminal::{Clear, ClearType};

use super::disk::Disk;
use super::files::{about, is_dash};
use super::windows_console::{AnyBytes, read_typing};
use super::{guard, interrupt, remark};
use crate::isa::Conventions;
use crate::vm::{
    DeviceFiles, DeviceRoutes, DeviceTransfer, DisplayCommand, Host, OpenMode, Received, Route,
    STANDARD_OUTPUT, Screen, System,
};

pub struct Console {
    input: BufReader<Box<dyn Read>>,
    /// The last wait reached the end of the input. At a terminal, more may still be typed after
    /// that.
    is_at_end: bool,
    output: BufWriter<AnyBytes<Stdout>>,
    is_terminal: bool,
    /// The last byte on standard output did not end a line.
    pub is_mid_line: bool,
    routes: DeviceRoutes,
    files: DeviceFiles<Disk>,
    /// Whether the program may have a live keyboard, and whether it has asked for one.
    pub offers_keys: bool,
    pub wants_keys: bool,
    pub keys: VecDeque<u8>,
    /// This is there while a live terminal does the printing and the waiting.
    held: Option<HeldWork>,
}

#[derive(Default)]
struct HeldWork {
    output: Vec<u8>,
    sleep: Option<Duration>,
    /// Whether the output goes where a program may move the cursor.
    has_cursor: bool,
    /// What the program has not read of the last line that was typed.
    line: VecDeque<u8>,
}

/// Standard input. Ctrl-C ends the process while it waits, so all output must be flushed first.
pub struct StandardInput;

impl Read for StandardInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        interrupt::while_waiting(|| read_typing(buffer))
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
            output: BufWriter::new(AnyBytes(io::stdout())),
            is_terminal: io::stdout().is_terminal(),
            is_mid_line: false,
            routes: DeviceRoutes::new(devices.iter().map(route).collect(), conventions),
            files: DeviceFiles::new(Disk),
            offers_keys: false,
            wants_keys: false,
            keys: VecDeque::new(),
            held: None,
        }
    }

    /// From now on, output and sleeps are kept for a live terminal, and input comes from it.
    pub fn hold_output(&mut self, screen: Option<Screen>) -> io::Result<()> {
        self.held = Some(HeldWork {
            has_cursor: screen.is_none(),
            ..HeldWork::default()
        });
        self.flush()
    }

    pub fn take_held_output(&mut self) -> Vec<u8> {
        self.held
            .as_mut()
            .map(|held| std::mem::take(&mut held.output))
            .unwrap_or_default()
    }

    pub fn take_sleep(&mut self) -> Option<Duration> {
        self.held.as_mut()?.sleep.take()
    }

    /// An empty line, without even a line end, means that the input has ended.
    pub fn give_line(&mut self, line: &[u8]) {
        self.is_at_end = line.is_empty();
        if let Some(held) = &mut self.held {
            held.line.extend(line);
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

    /// Lets a message on standard error start on a line of its own. The output itself is unchanged.
    pub fn end_line(&mut self) {
        if self.is_terminal && std::mem::take(&mut self.is_mid_line) {
            remark("");
        }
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
        if let Some(received) = self.files.read(device, &self.routes.of(device))? {
            return Ok(received);
        }
        if self.routes.is_only_output(device) {
            return Ok(Received::End);
        }
        if let Some(byte) = self.held.as_mut().and_then(|held| held.line.pop_front()) {
            return Ok(Received::Byte(byte));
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
        let route = self.routes.of(device);
        if self.files.write(device, &self.routes, bytes)? {
            return Ok(());
        }
        if route == Route::StandardError && self.held.is_none() {
            self.output.flush()?;
            return AnyBytes(io::stderr()).write_all(bytes);
        }
        if let Some(held) = &mut self.held {
            held.output.extend(bytes);
            return Ok(());
        }
        self.is_mid_line = bytes.last().map_or(self.is_mid_line, |&byte| byte != b'\n');
        self.output.write_all(bytes)?;
        if self.is_terminal {
            self.output.flush()
        } else {
            Ok(())
        }
    }

    fn is_lasting(&self, transfer: DeviceTransfer) -> bool {
        match transfer {
            DeviceTransfer::Read(..) => false,
            DeviceTransfer::Write(device, _) => self.files.is_file(device, &self.routes),
            DeviceTransfer::Open(_) | DeviceTransfer::Close(..) => true,
        }
    }

    fn has_input(&mut self) -> bool {
        !self.input.buffer().is_empty()
            || self.held.as_ref().is_some_and(|held| !held.line.is_empty())
    }

    fn has_keyboard(&mut self) -> bool {
        self.wants_keys = self.offers_keys;
        self.offers_keys
    }

    fn typed_key(&mut self) -> Option<u8> {
        self.keys.pop_front()
    }

    fn command_display(&mut self, command: DisplayCommand) -> io::Result<bool> {
        if self.is_terminal && self.held.as_ref().is_none_or(|held| held.has_cursor) {
            let mut codes = Vec::new();
            match command {
                DisplayCommand::Clear => queue!(codes, Clear(ClearType::All), MoveTo(0, 0))?,
                DisplayCommand::MoveTo { column, row } => queue!(codes, MoveTo(column, row))?,
            }
            self.write(STANDARD_OUTPUT, &codes)?;
        }
        Ok(self.is_terminal)
    }

    fn is_ready(&mut self, device: u8) -> bool {
        !self.routes.tests_for_typing(device)
            || self.has_input()
            || !self.keys.is_empty()
            || !is_waiting_for_typing()
    }

    fn system(&mut self) -> Option<&mut dyn System> {
        Some(self)
    }
}

impl System for Console {
    fn open(&mut self, path: &str, mode: OpenMode) -> Option<u8> {
        self.files.open(path, mode)
    }

    fn mode_of(&self, device: u8) -> Option<OpenMode> {
        self.files.mode_of(device)
    }

    fn close(&mut self, device: u8) -> io::Result<()> {
        self.files.close(device)
    }

    fn now(&mut self) -> u64 {
        SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(0, |time| time.as_millis() as u64)
    }

    fn sleep(&mut self, milliseconds: u32) -> io::Result<()> {
        self.flush()?;
        let duration = Duration::from_millis(milliseconds.into());
        match &mut self.held {
            Some(held) => held.sleep = Some(duration),
            None => interrupt::sleep(duration),
        }
        Ok(())
    }
}
