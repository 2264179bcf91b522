//! Runs another program under limits, and ends every process that it has started.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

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
    let mut command = Command::new(&words[0]);
    command
        .args(&words[1..])
        .current_dir(folder)
        .stdin(File::open(streams.input)?);
    command
        .stdout(File::create(streams.output)?)
        .stderr(File::create(streams.errors)?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = match spawn(&mut command) {
        Ok(child) => child,
        Err(error) => return Ok(RunEnd::NotStarted(format!("{}: {error}", words[0]))),
    };
    let end = wait(&mut child, streams, limit);
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        // This fails only if no process of the group is left.
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    }
    let _ = child.kill();
    child.wait()?;
    end
}

/// A program that has just been copied can be busy for a moment, if another thread starts a
/// process while the copy is open.
fn spawn(command: &mut Command) -> io::Result<Child> {
    const TRIES: usize = 100;
    for _ in 1..TRIES {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(BETWEEN_LOOKS)
            }
            result => return result,
        }
    }
    command.spawn()
}

fn wait(child: &mut Child, streams: &Streams, limit: Duration) -> io::Result<RunEnd> {
    let start = Instant::now();
    let is_too_large =
        |path: &Path| fs::metadata(path).is_ok_and(|it| it.len() > MAX_OUTPUT_BYTES as u64);
    loop {
        let status = child.try_wait()?;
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
