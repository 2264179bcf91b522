//! The interpreters.
//!
//! Each machine has a plain `step`, which defines what it does. It also has a faster `run`, which
//! uses a cache of decoded instructions and must leave exactly the same state. A fault leaves the
//! PC at the instruction that caused it, with nothing changed.

mod buffers;
mod check;
mod cursor;
mod device_files;
mod devices;
mod host;
mod inspection;
mod machine;
mod mips;
mod outline;
mod routes;
mod sic;

use std::io;

pub use buffers::Buffers;
pub use check::{
    AccessKind, Holder, MAX_CALL_DEPTH, MAX_CALLS_SKIPPED, Mistake, MistakeKind, Purpose,
};
pub use device_files::{DeviceFiles, FileSystem};
pub use devices::{
    Colour, Confidence, DeviceSettings, KeyScript, Picture, Screen, ScreenKind, ScreenRequest,
    StatedDevices, USUAL_KEY_INTERVAL,
};
pub use host::{
    DeviceTransfer, DisplayCommand, Host, OpenMode, Received, STANDARD_ERROR, STANDARD_INPUT,
    STANDARD_OUTPUT, System, Tone,
};
pub use outline::{CellType, Outline, Variable};

pub use inspection::{FloatValue, Register, RegisterValue, TargetAddress, TargetUsage};
pub use machine::{Saved, Startup, device_rules, memory_areas, stack_registers};
pub use routes::{DeviceRoutes, Route};

use crate::source::Problem;

/// Why a machine is not running.
#[derive(Debug)]
pub enum Stop {
    Exit(i32),
    OddEnd(OddEnd),
    /// A device has nothing to read yet. Running again continues the read.
    NeedsInput,
    /// The program has asked its host to sleep. A front end may draw the screen now.
    Slept,
    Fault(Problem),
    StepLimit,
    /// The program asks the loader for something, and goes on after [`Processor::reply`].
    Request(Request),
    Io(io::Error),
}

/// A way to end that is not a fault, but that the author of the program probably did not intend.
/// The text completes the sentence "The program ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OddEnd {
    #[error("ended at an RSUB that returns to itself; JSUB overwrites L, so save it with STL")]
    ReturnedToItself,
    #[error("ran past its last instruction; end it with `li $v0, 10` and `syscall`")]
    RanPastItsEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A call that will come back to this address.
    Call(u32),
    /// A jump to an address in a register or in memory. A return is such a jump.
    IndirectJump,
    /// A system call, or input or output.
    SystemCall,
    Other,
}

/// The loader's services for linking at run time. Each answers 0 on failure.
#[derive(Debug)]
pub enum Request {
    Open { file: String },
    Find { handle: u32, symbol: String },
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Io(error)
    }
}

/// The address and old value of each byte that is written. It is `None` unless a debugger or a
/// trace needs it.
pub type Journal = Option<Vec<(u32, u8)>>;

pub trait Processor {
    /// Runs one instruction.
    fn step(&mut self, host: &mut dyn Host) -> Result<(), Stop>;

    /// Runs until something stops it, or until it has run `limit` instructions in all.
    fn run(&mut self, host: &mut dyn Host, limit: u64) -> Stop;

    fn reply(&mut self, answer: u32);

    fn steps(&self) -> u64;

    fn pc(&self) -> u32;

    fn registers(&self) -> Vec<Register>;

    /// Returns false if there is no such register.
    fn set_register(&mut self, name: &str, value: u64) -> bool;

    fn peek(&self, address: u32) -> Option<u8>;

    /// Writes as a loader does, with no protection. Returns false if there is no such memory.
    fn poke(&mut self, address: u32, bytes: &[u8]) -> bool;

    /// Lets the program use addresses that the loader has given to it but has not written, such as
    /// its bss.
    fn reserve(&mut self, _addresses: std::ops::Range<u32>) {}

    /// How the next instruction computes its target address, if it has one.
    fn next_target(&self) -> Option<TargetAddress>;

    /// What the next instruction does, as far as a debugger follows calls.
    fn next_action(&self) -> Action;

    /// Where the program goes on. After a jump with a delay slot, that is not the PC yet.
    fn destination(&self) -> u32 {
        self.pc()
    }

    /// Turns the run-time checks on. Call this before the first instruction.
    fn start_checks(&mut self, outline: Outline);

    fn stop_checks(&mut self);

    /// What the checks have found since the last call.
    fn take_mistakes(&mut self) -> Vec<Mistake>;

    fn save(&self) -> Saved;

    fn restore(&mut self, saved: &Saved);

    fn journal(&mut self) -> &mut Journal;

    /// The register with this name, in any case.
    fn register(&self, name: &str) -> Option<Register> {
        self.registers()
            .into_iter()
            .find(|register| register.name.eq_ignore_ascii_case(name))
    }

    /// Up to `length` bytes, as far as memory goes.
    fn bytes(&self, address: u32, length: u32) -> Vec<u8> {
        (0..length)
            .map_while(|offset| self.peek(address.checked_add(offset)?))
            .collect()
    }

    /// The zero-terminated name at `address`.
    fn name_at(&self, address: u32) -> String {
        const LONGEST: u32 = 1024;
        let bytes = self.bytes(address, LONGEST);
        String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into()
    }
}
