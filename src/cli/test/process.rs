//! Runs another program under limits, and ends every process that it has started.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use super::group::Group;
use crate::cli::interrupt;
use crate::source::{decode, read_limited};
use crate::suite::{Attempt, RunEnd};

/// The folder within a scratch folder in which a command runs.
pub const FOLDER: &str = "folder";
/// The file there that gets its standard output.
pub const OUTPUT: &str = "output";
/// Only so much of the end of what a command prints is kept.
pub const LONGEST_KEPT: usize = 16 << 10;
const BETWEEN_LOOKS: Duration = Duration::from_millis(2);
/// An empty file takes room on a disk too.
const BYTES_OF_AN_ENTRY: u64 = 4096;

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    /// For all that the command prints, and all that it adds to its folder and its temporary files.
    pub written_bytes: u64,
}

/// Runs a command in the [`FOLDER`] of `scratch`. The attempt has no product yet.
pub fn run(
    sandbox: &[String],
    words: &[String],
    input: &str,
    scratch: &Path,
    limits: Limits,
) -> io::Result<Attempt> {
    let [folder, temporary, input_file, output, errors] =
        [FOLDER, "temporary", "input", OUTPUT, "errors"].map(|name| scratch.join(name));
    fs::create_dir_all(&temporary)?;
    fs::write(&input_file, input)?;
    let all_words = [sandbox, words].concat();
    let mut command = Command::new(program(&all_words[0], &folder));
    command.args(&all_words[1..]).current_dir(&folder);
    // A sandbox may hide the folder, and has its own place for temporary files.
    if sandbox.is_empty() {
        command.env("TMPDIR", &temporary);
    }
    // Output goes to files and not to pipes. A process that is left behind could keep a pipe open.
    command.stdin(File::open(&input_file)?);
    let (output, errors) = (new_file(&output)?, new_file(&errors)?);
    command
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?);
    let windows_script = windows_script(words, &folder);
    let largest_size = size_of(scratch) + limits.written_bytes;
    let end = match Group::start(command, scratch) {
        Err(error) => RunEnd::NotStarted(format!("{}: {error}", all_words[0])),
        Ok(mut group) => {
            let end = wait(&mut group, limits.time, || size_of(scratch) > largest_size);
            group.end()?;
            end?
        }
    };
    Ok(Attempt {
        command: command_line(words.iter().map(String::as_str)),
        end,
        product: String::new(),
        output: end_of(output)?,
        errors: end_of(errors)?,
        other_files: String::new(),
        windows_script,
    })
}

fn new_file(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(true)
        .open(path)
}

fn end_of(mut file: File) -> io::Result<String> {
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(LONGEST_KEPT as u64)))?;
    Ok(decode(&read_limited(file, LONGEST_KEPT)?)
        .text
        .replace("\r\n", "\n"))
}

/// A shell takes the carriage return for a part of the line, and so does the system in a `#!` line.
fn windows_script(words: &[String], folder: &Path) -> Option<String> {
    for (index, word) in words.iter().enumerate().filter(|_| cfg!(unix)) {
        let is_for_shell = index > 0 && words[index - 1].ends_with("sh");
        let path = folder.join(word);
        if (index == 0 || is_for_shell) && path.is_file() {
            let start = read_limited(File::open(path).ok()?, 4096).ok()?;
            let has_returns = start.windows(2).any(|pair| pair == b"\r\n");
            if has_returns && (is_for_shell || start.starts_with(b"#!")) {
                return Some(word.clone());
            }
        }
    }
    None
}

/// The room that a folder takes. No link is followed.
fn size_of(folder: &Path) -> u64 {
    let (mut size, mut waiting) = (0, vec![folder.to_owned()]);
    while let Some(folder) = waiting.pop() {
        // A file may vanish while it is counted.
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            size += BYTES_OF_AN_ENTRY;
            match entry.metadata() {
                Ok(metadata) if metadata.is_dir() => waiting.push(entry.path()),
                Ok(metadata) => size += metadata.len(),
                Err(_) => {}
            }
        }
    }
    size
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

fn wait(group: &mut Group, limit: Duration, is_too_large: impl Fn() -> bool) -> io::Result<RunEnd> {
    let start = Instant::now();
    loop {
        let (status, before_look) = (group.status()?, Instant::now());
        // The other program has a process group of its own, so Ctrl-C does not reach it.
        if interrupt::is_requested() {
            return Err(io::Error::other("the tests were interrupted"));
        }
        if is_too_large() {
            return Ok(RunEnd::WroteTooMuch);
        }
        match status.map(|status| (status.code(), status.to_string())) {
            Some((Some(0), _)) => return Ok(RunEnd::Succeeded),
            Some((Some(code), _)) => return Ok(RunEnd::Failed(code)),
            Some((None, signal)) => return Ok(RunEnd::Killed(signal.replace(':', ""))),
            None if start.elapsed() > limit => return Ok(RunEnd::TimedOut),
            // Measuring a large folder must leave the program most of the time.
            None => std::thread::sleep(BETWEEN_LOOKS + 3 * before_look.elapsed()),
        }
    }
}

/// The words of a command, as a user would type them.
pub fn command_line<'a>(words: impl Iterator<Item = &'a str>) -> String {
    if cfg!(windows) {
        Vec::from_iter(words.map(quoted_for_windows)).join(" ")
    } else {
        shlex::try_join(words).unwrap_or_default()
    }
}

/// Command Prompt and PowerShell both understand double quotes. In neither is `\` an escape.
fn quoted_for_windows(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"-_./\:".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("\"{}\"", word.replace('"', "\"\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_gets_double_quotes_only_where_it_needs_them() {
        assert_eq!(
            [r".\asm.exe", "{source}", r"my work\a.py", ""].map(quoted_for_windows),
            [r".\asm.exe", r#""{source}""#, r#""my work\a.py""#, r#""""#]
        );
    }
}
