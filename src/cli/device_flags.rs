//! The flags for a screen and a keyboard.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flags::address;
use super::overwrite::OutputKind;
use super::{Failure, files, guard};
use crate::asm::unescaped;
use crate::load::{DeviceRequest, Execution, LoadedProgram, Spectator};
use crate::source::Diagnostics;
use crate::view::screenshot;
use crate::vm::{KeyScript, ScreenRequest, USUAL_KEY_INTERVAL};

#[derive(clap::Args)]
#[command(next_help_heading = "Screen and keyboard")]
pub struct DeviceFlags {
    /// Show a part of memory as a screen of text, pixels or digits, as in pixels:32x32@10008000
    /// [default: the screen that the program's comments describe]
    #[arg(long, value_name = "KIND[:COLSxROWS][@HEX]")]
    screen: Option<ScreenRequest>,
    /// Connect SIC/XE's keyboard, which stores each key at this address [default: C000]
    #[arg(long, value_name = "HEX", value_parser = address, require_equals = true)]
    keyboard: Option<Option<u32>>,
    /// Run this many instructions a second, as in 200k or 15M
    #[arg(long, value_name = "HZ", value_parser = hertz)]
    clock: Option<u64>,
    /// Type these keys for the program, and run it at full speed. The escapes of C work, as in
    /// 'ww\n'
    #[arg(long, value_name = "TEXT", value_parser = keys, allow_hyphen_values = true)]
    keys: Option<Arc<[u8]>>,
    /// Run N instructions before each key of --keys
    #[arg(long, value_name = "N", default_value_t = USUAL_KEY_INTERVAL, requires = "keys")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    key_every: u64,
    /// Run at full speed, and save the screen when the run ends, as a PNG file or as text
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

fn hertz(text: &str) -> Result<u64, &'static str> {
    let text = text.to_lowercase();
    let text = text.trim_end_matches("hz");
    let (digits, unit) = match text.strip_suffix(['k', 'm']) {
        Some(digits) if text.ends_with('k') => (digits, 1e3),
        Some(digits) => (digits, 1e6),
        None => (text, 1.0),
    };
    let hertz = digits
        .trim()
        .parse::<f64>()
        .map(|number| number * unit)
        .ok();
    let hertz = hertz.filter(|hertz| (1.0..=1e10).contains(hertz));
    Ok(hertz.ok_or("a clock is from 1 to 10000M, as in 500, 200k or 15M")? as u64)
}

fn keys(text: &str) -> Result<Arc<[u8]>, &'static str> {
    let keys = unescaped(text).ok_or(r"a backslash starts an escape, such as \n, \x1B or \\")?;
    Ok(keys.into())
}

impl DeviceFlags {
    /// Connects the devices. `spectator` looks at the screen, unless there is to be a screenshot.
    pub fn connect(
        &self,
        program: &mut LoadedProgram,
        spectator: Spectator,
    ) -> Result<(), Failure> {
        let script = |keys| KeyScript {
            keys,
            interval: self.key_every,
        };
        let request = DeviceRequest {
            screen: self.screen,
            wants_keyboard: self.keyboard.is_some(),
            keyboard_address: self.keyboard.flatten(),
            clock: self.clock,
            keys: self.keys.clone().map(script),
            spectator: if self.screenshot.is_some() {
                Spectator::Camera
            } else {
                spectator
            },
        };
        program.connect(&request).map_err(Diagnostics::from)?;
        if let Some(path) = &self.screenshot {
            if program.devices.screen.is_none() {
                let mut message =
                    "the program does not say which screen it needs; add --screen".to_owned();
                if let Some(screen) = program.suggested_screen() {
                    message += &format!(", perhaps as `--screen {screen}`");
                }
                return Err(Failure::Usage(message));
            }
            // A long run must not be wasted on a file that cannot be written.
            files::check_writable(path, OutputKind::Other)?;
            // Nothing may wait for a user's keys.
            if io::stdin().is_terminal() {
                program
                    .devices
                    .keys
                    .get_or_insert_with(|| script(Arc::default()));
            }
        }
        Ok(())
    }

    /// Refuses a screenshot that would replace the file of a device.
    pub fn check_apart_from(&self, device_file: &Path) -> Result<(), Failure> {
        let identity = |path: &Path| guard::identity(path).ok();
        match self.screenshot.as_deref().and_then(identity) {
            Some(own)
                if !files::is_dash(device_file) && identity(device_file).as_ref() == Some(&own) =>
            {
                let name = device_file.display();
                Err(Failure::Usage(format!(
                    "{name} is named for both --device and --screenshot"
                )))
            }
            _ => Ok(()),
        }
    }

    pub fn save_screenshot<H>(&self, execution: &Execution<H>) -> io::Result<()> {
        let (Some(path), Some(picture)) = (&self.screenshot, execution.picture()) else {
            return Ok(());
        };
        files::write_all(&[(path, &screenshot(&picture)?)])
    }
}
