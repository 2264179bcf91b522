//! Runs another program under limits, and ends every process that it has started.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use super::group::Group;
use crate::cli::interrupt;
use crate::suite::RunEnd;

pub const MAX_OUTPUT_BYTES: usize = 4 << 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(2);

/// Output goes to files and not to pipes. A process that is left behind could keep a pipe open.
pub struct Streams<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    pub errors: &'a Path,
    /// A further file that must not grow without end.
    pub watched: &'a Path,
}

pub fn run(
    words: &[String],
    folder: &Path,
    streams: &Streams,
    limit: Duration,
) -> io::Result<RunEnd> {
    let mut command = Command::new(program(&words[0], folder));
    command
        .args(&words[1..])
        .current_dir(folder)
        .stdin(File::open(streams.input)?);
    command
        .stdout(File::create(streams.output)?)
        .stderr(File::create(streams.errors)?);
    let mut group = match Group::start(command) {
        Ok(group) => group,
        Err(error) => return Ok(RunEnd::NotStarted(format!("{}: {error}", words[0]))),
    };
    let end = wait(&mut group, streams, limit);
    group.end()?;
    end
}

/// A path such as `./asm` must start from the folder in which the command runs. Unix does that
/// itself, but Windows would start from loadgo's own current folder.
fn program(word: &str, folder: &Path) -> PathBuf {
    if cfg!(windows) && word.contains(std::path::is_separator) {
        folder.join(word)
    } else {
        word.into()
    }
}

fn wait(group: &mut Group, streams: &Streams, limit: Duration) -> io::Result<RunEnd> {
    let start = Instant::now();
    let is_too_large =
        |path: &Path| fs::metadata(path).is_ok_and(|it| it.len() > MAX_OUTPUT_BYTES as u64);
    loop {
        let status = group.status()?;
        // The other program has a process group of its own, so Ctrl-C does not reach it.
        if interrupt::is_requested() {
            return Err(io::Error::other("the tests were interrupted"));
        }
        if [streams.output, streams.errors, streams.watched]
            .into_iter()
            .any(is_too_large)
        {
            return Ok(RunEnd::WroteTooMuch);
        }
        match status {
            Some(status) if status.success() => return Ok(RunEnd::Succeeded),
            Some(status) => return Ok(RunEnd::Failed(status.to_string().replace(':', ""))),
            None if start.elapsed() > limit => return Ok(RunEnd::TimedOut),
            None => std::thread::sleep(BETWEEN_LOOKS),
        }
    }
}
