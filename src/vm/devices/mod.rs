//! Screens and keyboards, as far as they are the same on every machine.
//!
//! A screen is only a window on memory, so drawing is an ordinary store and costs nothing extra.
//! All other state of a device is a part of the machine's state, and its time is counted in
//! instructions. So a run can be repeated exactly, and a debugger can take it back.

mod screen;
pub(super) mod stated;

use std::sync::Arc;

pub use screen::{Colour, Picture, Screen, ScreenKind, ScreenRequest};
pub use stated::{Confidence, StatedDevices};

use super::Processor;

pub const USUAL_KEY_INTERVAL: u64 = 10_000;

/// The devices that a program is started with.
#[derive(Clone, Debug, Default)]
pub struct DeviceSettings {
    pub screen: Option<Screen>,
    /// The address of SIC/XE's key byte. MIPS always has its keyboard.
    pub keyboard: Option<u32>,
    /// Instructions a second, if the user or the program has chosen that.
    pub clock: Option<u64>,
    /// Keys that are typed in place of a user's.
    pub keys: Option<KeyScript>,
    /// Nobody watches the run. Time is simulated, and sleeping does not wait.
    pub is_unattended: bool,
}

#[derive(Clone, Debug)]
pub struct KeyScript {
    pub keys: Arc<[u8]>,
    /// The number of instructions before each key.
    pub interval: u64,
}

impl KeyScript {
    /// The number of instructions after which a key is typed, if there is such a key.
    pub(super) fn time_of(&self, index: usize) -> Option<u64> {
        (index < self.keys.len()).then(|| self.interval.saturating_mul(index as u64 + 1))
    }

    /// The key with this index, if its time has come.
    pub(super) fn typed_by(&self, index: usize, steps: u64) -> Option<u8> {
        (self.time_of(index)? <= steps).then(|| self.keys[index])
    }
}

/// What differs between the machines' devices.
pub struct DeviceRules {
    /// The peer's usual size and address for each kind of screen that the machine has.
    pub screens: &'static [Screen],
    pub pixel_size: u32,
    pub colour: fn(u32) -> Colour,
    /// The usual address of the key byte, if the keyboard has to be connected.
    pub keyboard: Option<u32>,
    /// The speed that a simulated clock counts with, unless another is chosen.
    pub usual_clock: u64,
    /// Whether a live screen runs at that speed, and not as fast as it can.
    pub is_paced: bool,
    /// What a source says about its devices.
    pub stated: fn(&str) -> StatedDevices,
    /// The screen that a program seems to have drawn on. Its own memory ends at the given address.
    pub drawn_on: fn(&dyn Processor, u32) -> Option<Screen>,
}
