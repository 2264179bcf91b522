//! Helpers for whoever reads bytes on the library's behalf.

use std::fmt::Display;
use std::io::{self, Read};

/// Puts what was being done in front of an error, keeping its kind.
pub fn about(what: impl Display) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{what}: {error}"))
}

/// Reads one byte past the limit, so that an endless input is noticed without being read.
pub fn read_limited(reader: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
