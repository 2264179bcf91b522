//! SicTools' screens, its key byte and its vsync byte.

use super::SicCpu;
use crate::vm::devices::DeviceRules;
use crate::vm::{Colour, Host, Processor, Screen, ScreenKind};

const FRAMES_PER_SECOND: u64 = 120;

pub const TEXT: Screen = Screen {
    kind: ScreenKind::Text,
    columns: 80,
    rows: 25,
    address: 0xB800,
};
pub const PIXELS: Screen = Screen {
    kind: ScreenKind::Pixels,
    columns: 64,
    rows: 64,
    address: 0xA000,
};
pub const KEY_BYTE: u32 = 0xC000;

pub static RULES: DeviceRules = DeviceRules {
    screens: &[TEXT, PIXELS],
    pixel_size: 1,
    colour,
    keyboard: Some(KEY_BYTE),
    // Most public games ask for about this speed.
    usual_clock: 200_000,
    is_paced: true,
    stated: super::stated::read,
    drawn_on,
};

/// A pixel is `iirrggbb`: an intensity, and then red, green and blue.
fn colour(pixel: u32) -> Colour {
    let intensity = 20 * (pixel >> 6 & 3) + 20;
    [4, 2, 0].map(|shift| ((pixel >> shift & 3) * intensity) as u8)
}

fn drawn_on(cpu: &dyn Processor, program_end: u32) -> Option<Screen> {
    [PIXELS, TEXT].into_iter().find(|screen| {
        let cells = || cpu.bytes(screen.address, screen.columns * screen.rows);
        program_end <= screen.address && cells().iter().any(|&byte| byte != 0)
    })
}

impl SicCpu {
    fn steps_per_frame(&self) -> u64 {
        (self.devices.clock.unwrap_or(RULES.usual_clock) / FRAMES_PER_SECOND).max(1)
    }

    /// The number of instructions after which the next frame ends or the next key is typed.
    pub(super) fn next_device_event(&self) -> Option<u64> {
        let has_frames = self.vsync_byte().is_some() || self.devices.keyboard.is_some();
        let frame =
            has_frames.then(|| (self.state.steps + 1).next_multiple_of(self.steps_per_frame()));
        let script = self.devices.keys.as_ref();
        frame
            .into_iter()
            .chain(script.and_then(|keys| keys.time_of(self.state.keys_typed)))
            .min()
    }

    /// The byte after the last pixel.
    fn vsync_byte(&self) -> Option<u32> {
        let screen = self
            .devices
            .screen
            .filter(|screen| screen.kind == ScreenKind::Pixels)?;
        Some(screen.end(&RULES) as u32)
    }

    /// Call this after each instruction.
    pub(super) fn attend_to_devices(&mut self, host: &mut dyn Host) {
        let steps = self.state.steps;
        if self.state.devices_due.is_none_or(|due| steps < due) {
            return;
        }
        if steps.is_multiple_of(self.steps_per_frame())
            && let Some(address) = self.vsync_byte()
        {
            self.poke(address, &[1]);
        }
        let key = match &self.devices.keys {
            Some(script) => script.typed_by(self.state.keys_typed, steps),
            None if self.devices.keyboard.is_some() && host.has_keyboard() => host.typed_key(),
            None => None,
        };
        self.state.keys_typed += usize::from(key.is_some());
        if let (Some(key), Some(address)) = (key, self.devices.keyboard) {
            self.poke(address, &[key.to_ascii_uppercase()]);
        }
        self.state.devices_due = self.next_device_event();
    }
}
