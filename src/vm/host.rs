//! The world outside a running program.

use std::io;

pub const STANDARD_INPUT: u8 = 0;
pub const STANDARD_OUTPUT: u8 = 1;
pub const STANDARD_ERROR: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenMode {
    Read,
    Write,
    Append,
}

/// The devices.
pub trait Host {
    /// The next byte, or nothing at the end of the input.
    fn read(&mut self, device: u8) -> io::Result<Option<u8>>;

    fn write(&mut self, device: u8, bytes: &[u8]) -> io::Result<()>;

    /// Whether standard input has a byte that can be read without waiting.
    fn has_input(&self) -> bool {
        false
    }

    /// Without one, no file can be opened and time stands still.
    fn system(&mut self) -> Option<&mut dyn System> {
        None
    }
}

/// Files and a clock, for system calls.
pub trait System {
    /// Connects a file to a free device, and returns its number.
    fn open(&mut self, path: &str, mode: OpenMode) -> Option<u8>;

    /// Whether a device is a file that was opened in this way.
    fn is_open(&self, device: u8, for_writing: bool) -> bool;

    fn close(&mut self, device: u8) -> io::Result<()>;

    /// Milliseconds since 1970.
    fn now(&self) -> u64;

    fn sleep(&mut self, milliseconds: u32) -> io::Result<()>;
}

/// A host in memory: every device reads one input and writes one output.
#[derive(Debug)]
pub struct Captured<'a> {
    input: &'a [u8],
    pub output: Vec<u8>,
    /// What may still be written, to standard error too, which is not kept.
    room: usize,
}

impl<'a> Captured<'a> {
    pub fn new(input: &'a [u8], max_output: usize) -> Self {
        Captured {
            input,
            output: Vec::new(),
            room: max_output,
        }
    }
}

impl Host for Captured<'_> {
    fn read(&mut self, _: u8) -> io::Result<Option<u8>> {
        Ok(self.input.split_off_first().copied())
    }

    fn has_input(&self) -> bool {
        !self.input.is_empty()
    }

    fn write(&mut self, device: u8, bytes: &[u8]) -> io::Result<()> {
        self.room = self
            .room
            .checked_sub(bytes.len())
            .ok_or_else(|| io::Error::other("the program wrote more than its limit"))?;
        if device != STANDARD_ERROR {
            self.output.extend_from_slice(bytes);
        }
        Ok(())
    }
}
