//! The flags of the commands that run a program.

use std::collections::HashSet;
use std::path::PathBuf;

use super::device_flags::DeviceFlags;
use super::flags::pair;
use super::loading_flags::Byproduct;
use super::{Failure, guard, overwrite, remark};
use crate::asm::has_source_ending;
use crate::load::{LoadedProgram, Spectator};

fn device(text: &str) -> Result<(u8, PathBuf), &'static str> {
    let (number, path) = pair(text)?;
    Ok((
        u8::from_str_radix(&number, 16)
            .map_err(|_| "a device is two hex digits, as in F1=input.txt")?,
        path.into(),
    ))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Connect a device to a file, as in F1=in.txt. Any other device reads standard input and
    /// writes standard output, except that device 02 writes standard error
    #[arg(long, value_name = "XX=PATH", value_parser = device)]
    pub device: Vec<(u8, PathBuf)>,
    /// Stop after N instructions
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Warn of mistakes while the program runs, such as using a value that was never set
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub devices: DeviceFlags,
}

impl Running {
    pub fn connect(
        &self,
        program: &mut LoadedProgram,
        spectator: Spectator,
    ) -> Result<(), Failure> {
        for (index, (device, path)) in self.device.iter().enumerate() {
            if self.device[..index]
                .iter()
                .any(|(other, file)| other == device && file != path)
            {
                return Err(Failure::Usage(format!(
                    "device {device:02X} is given two files"
                )));
            }
            self.devices.check_apart_from(path)?;
            // A program may read a source, but a mistyped name must not empty one.
            if has_source_ending(&path.to_string_lossy()) {
                guard::protect(path);
            }
        }
        self.devices.connect(program, spectator)
    }

    /// A debugger can stop or restart a program between its writing and its reading of one file.
    pub fn keep_shared_files(&self) -> Result<(), Failure> {
        let mut seen = HashSet::new();
        for (_, path) in self.device.iter().filter(|(_, path)| path.is_file()) {
            if !seen.insert(guard::identity(path)?) {
                let copy = overwrite::keep_copy(path)?;
                remark(&format!(
                    "note: two devices share a file, so it is kept in {}",
                    copy.display()
                ));
            }
        }
        Ok(())
    }

    pub fn byproduct(&self) -> Byproduct {
        if self.check {
            Byproduct::Outline
        } else {
            Byproduct::Nothing
        }
    }

    pub fn limit(&self) -> u64 {
        self.max_steps.unwrap_or(u64::MAX)
    }
}
