//! Where each device's bytes come from and go to. A front end opens the files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT};
use crate::isa::Conventions;

pub struct DeviceRoutes {
    /// `None` means that the user has connected the device to the standard streams.
    connected: BTreeMap<u8, Option<PathBuf>>,
    devices_are_files: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Route<'a> {
    /// A file that the user has connected to the device.
    File(&'a Path),
    /// The device's own file, such as `05.dev`. Reading and writing share one position in it.
    OwnFile,
    /// Standard input and standard output.
    Standard,
    /// Standard input and standard error.
    StandardError,
}

impl DeviceRoutes {
    pub fn new(connected: BTreeMap<u8, Option<PathBuf>>, conventions: &Conventions) -> Self {
        DeviceRoutes {
            connected,
            devices_are_files: conventions.devices_are_files,
        }
    }

    /// Whether a device gives no input, as SicTools' devices 01 and 02 do.
    pub fn is_only_output(&self, device: u8) -> bool {
        self.devices_are_files
            && matches!(device, STANDARD_OUTPUT | STANDARD_ERROR)
            && !self.connected.contains_key(&device)
    }

    /// Whether TD of a device tells if something has been typed, as it does for SicTools' device
    /// 00.
    pub fn tests_for_typing(&self, device: u8) -> bool {
        self.devices_are_files && device == STANDARD_INPUT && self.of(device) == Route::Standard
    }

    /// The files of all the other devices.
    pub fn files_apart_from(&self, device: u8) -> Vec<&Path> {
        let mut files = Vec::new();
        for (&other, path) in &self.connected {
            if other != device {
                files.extend(path.as_deref());
            }
        }
        files
    }

    pub fn of(&self, device: u8) -> Route<'_> {
        match self.connected.get(&device) {
            Some(Some(path)) => Route::File(path),
            Some(None) => Route::Standard,
            None if device == STANDARD_ERROR => Route::StandardError,
            None if device > STANDARD_ERROR && self.devices_are_files => Route::OwnFile,
            None => Route::Standard,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isa::Dialect;

    #[test]
    fn a_connected_file_wins_over_the_dialect() {
        let connected = || BTreeMap::from([(0xF1, Some(PathBuf::from("in.txt")))]);
        let file = || Route::File(Path::new("in.txt"));
        let book = DeviceRoutes::new(connected(), Conventions::of(None));
        assert_eq!(
            [1, 2, 5, 0xF1].map(|device| book.of(device)),
            [
                Route::Standard,
                Route::StandardError,
                Route::Standard,
                file()
            ]
        );
        let sictools = DeviceRoutes::new(connected(), Conventions::of(Some(Dialect::SicTools)));
        assert_eq!(
            [1, 2, 5, 0xF1].map(|device| sictools.of(device)),
            [
                Route::Standard,
                Route::StandardError,
                Route::OwnFile,
                file()
            ]
        );
    }
}
