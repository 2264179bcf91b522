//! The world outside a running program.

use std::io;

use super::Stop;
use crate::source::Problem;

pub const STANDARD_INPUT: u8 = 0;
pub const STANDARD_OUTPUT: u8 = 1;
pub const STANDARD_ERROR: u8 = 2;

/// How a program asks for a file to be opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpenMode {
    pub reads: bool,
    pub writes: bool,
    pub creates: bool,
    pub empties: bool,
    pub appends: bool,
    /// It fails if the program has the file open already.
    pub is_exclusive: bool,
}

/// What a device answers when a program reads from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Received {
    Byte(u8),
    /// The input has ended.
    End,
    /// There is nothing to read yet. The machine stops, and reads again when it is resumed.
    NotYet,
}

impl From<Option<u8>> for Received {
    fn from(byte: Option<u8>) -> Self {
        byte.map_or(Received::End, Received::Byte)
    }
}

/// One use of a device, which a debugger may want to take back. Each starts with the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceTransfer {
    Read(u8, Received),
    /// It has the number of bytes.
    Write(u8, usize),
    Open(u8),
    /// It has the mode in which the device was open.
    Close(u8, Option<OpenMode>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisplayCommand {
    Clear,
    MoveTo { column: u16, row: u16 },
}

/// A MIDI note. Its pitch and its volume are from 0 to 127, and 60 is middle C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Tone {
    pub pitch: u32,
    pub milliseconds: u32,
    pub volume: u32,
}

/// The devices. A host never waits for a user, so a front end stays in control.
pub trait Host {
    fn read(&mut self, device: u8) -> io::Result<Received>;

    fn write(&mut self, device: u8, bytes: &[u8]) -> io::Result<()>;

    /// Undoes the latest transfers, which are given in the order in which they were made. Returns
    /// false, and does nothing, if this host cannot do that.
    fn take_back(&mut self, _transfers: &[DeviceTransfer]) -> bool {
        false
    }

    /// Whether a transfer has changed a file for good, so that its step must not be undone.
    fn is_lasting(&self, _transfer: DeviceTransfer) -> bool {
        false
    }

    /// Whether standard input has a byte that can be read without waiting.
    fn has_input(&mut self) -> bool {
        false
    }

    /// Whether a user presses keys while the program runs.
    fn has_keyboard(&mut self) -> bool {
        false
    }

    /// The oldest key that the user has pressed and the program has not taken yet.
    fn typed_key(&mut self) -> Option<u8> {
        None
    }

    /// Obeys a command for MIPS's display. Returns false if the output has no cursor.
    fn command_display(&mut self, _command: DisplayCommand) -> io::Result<bool> {
        Ok(false)
    }

    /// What TD says about a device.
    fn is_ready(&mut self, _device: u8) -> bool {
        true
    }

    /// Accounts for work that the step limit does not see, such as a channel's. `work` is about
    /// the number of instructions that would take as long. A host may refuse it.
    fn spend(&mut self, _work: u64) -> Result<(), Problem> {
        Ok(())
    }

    /// Without one, no file can be opened and time stands still.
    fn system(&mut self) -> Option<&mut dyn System> {
        None
    }
}

impl dyn Host + '_ {
    /// The next byte, or nothing at the end of the input.
    pub(super) fn next_byte(&mut self, device: u8) -> Result<Option<u8>, Stop> {
        match self.read(device)? {
            Received::Byte(byte) => Ok(Some(byte)),
            Received::End => Ok(None),
            Received::NotYet => Err(Stop::NeedsInput),
        }
    }
}

/// Files and a clock, for system calls.
pub trait System {
    /// Connects a file to a free device, and returns its number.
    fn open(&mut self, path: &str, mode: OpenMode) -> Option<u8>;

    /// How a device was opened, if it is an open file.
    fn mode_of(&self, device: u8) -> Option<OpenMode>;

    fn close(&mut self, device: u8) -> io::Result<()>;

    /// Milliseconds since 1970.
    fn now(&mut self) -> u64;

    fn sleep(&mut self, milliseconds: u32) -> io::Result<()>;

    /// Starts a tone, and does not wait for its end. A host with no loudspeaker ignores it.
    fn play(&mut self, _tone: Tone) {}
}
