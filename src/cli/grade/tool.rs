//! Builds one student's tool from their files, and runs it on a task's suite.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use indicatif::ProgressBar;

use crate::cli::files::about;
use crate::cli::interrupt;
use crate::cli::test::process::Limits;
use crate::cli::test::runner::{Runner, text_of};
use crate::cli::test::workspace::{MAX_BYTES, Workspace};
use crate::cli::test::{advice, process};
use crate::grade::handin::{HandIn, Upload};
use crate::grade::{OWN_SETTINGS, ToolOutcome, ToolTask};
use crate::suite::{Attempt, RunEnd, stays_inside};

const BUILD_LIMITS: Limits = Limits {
    time: Duration::from_secs(300),
    written_bytes: 2 * MAX_BYTES,
};

/// Trouble with one student's files must neither stop the class nor become a 0.
pub fn test(task: &ToolTask, hand_in: &HandIn, sandbox: &[String]) -> io::Result<ToolOutcome> {
    let mut uploads = Vec::from_iter(hand_in.files.iter().map(|file| &file.upload));
    if uploads.is_empty() {
        return Ok(ToolOutcome::NothingSubmitted);
    }
    uploads.retain(|upload| upload.is_part_of_tool());
    match build_and_run(task, &uploads, sandbox) {
        Err(error) if !interrupt::is_requested() => Ok(ToolOutcome::NotTested(error.to_string())),
        outcome => outcome,
    }
}

fn build_and_run(
    task: &ToolTask,
    uploads: &[&Upload],
    sandbox: &[String],
) -> io::Result<ToolOutcome> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join(process::FOLDER);
    unpack(uploads, &folder)?;
    let mut task = task.clone();
    if folder.join(OWN_SETTINGS).exists() {
        let own = task.with_own_settings(&text_of(&folder.join(OWN_SETTINGS), 1 << 20));
        task =
            own.map_err(|reason| io::Error::other(format!("{OWN_SETTINGS} is wrong: {reason}")))?;
    }
    if !task.build.is_empty() {
        let attempt = build(sandbox, &task.build, scratch.path())?;
        if attempt.end != RunEnd::Succeeded {
            return Ok(ToolOutcome::NotBuilt(attempt));
        }
    }
    let runner = Runner {
        suite: &task.suite,
        launch: &task.launch,
        sandbox,
        workspace: &Workspace::read(&folder).map_err(about("the built folder cannot be used"))?,
    };
    let results = runner.run_all(&task.tests, &ProgressBar::hidden());
    let results = results.map_err(about("the tests cannot be run"))?;
    let hint = advice::hint(&runner, &results)?;
    Ok(ToolOutcome::Tested(Box::new(task.suite), results, hint))
}

/// Writes the student's files into a new folder. A file that a site has renamed gets both names.
fn unpack(uploads: &[&Upload], folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    let mut visible = uploads.to_vec();
    visible.retain(|upload| !upload.is_set_aside);
    let wrappers = common_folders(&visible);
    let mut room = MAX_BYTES;
    for upload in uploads.iter().filter(|it| it.name.starts_with(wrappers)) {
        for name in upload.names() {
            let is_taken = *name != upload.name && uploads.iter().any(|other| other.name == *name);
            if is_taken {
                continue;
            }
            let name = name.strip_prefix(wrappers).unwrap_or(name);
            if !stays_inside(name) {
                return Err(io::Error::other(format!(
                    "the file {name} lies outside the submission"
                )));
            }
            let mut file = new_executable(&folder.join(name))
                .map_err(about(format!("the file {name} cannot be unpacked")))?;
            // A file that cannot be read, such as a link, is left out.
            match upload.stored.copy_to(&mut file, room + 1) {
                Ok(length) if length <= room => room -= length,
                Ok(_) => {
                    return Err(io::Error::other(format!(
                        "the files have more than {} MiB",
                        MAX_BYTES >> 20
                    )));
                }
                Err(error) if error.kind() == io::ErrorKind::StorageFull => return Err(error),
                Err(_) => fs::remove_file(folder.join(name))?,
            }
        }
    }
    Ok(())
}

/// Checks that the sandbox can run anything at all. If it cannot, everybody would get 0.
pub fn check_sandbox(sandbox: &[String]) -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    fs::create_dir(scratch.path().join(process::FOLDER))?;
    let attempt = build(sandbox, &["true".into()], scratch.path())?;
    match attempt.end {
        RunEnd::Succeeded => Ok(()),
        _ => Err(io::Error::other(format!(
            "the sandbox cannot run `true`: {}",
            attempt.summary()
        ))),
    }
}

/// The archives and folders that lie around all of the files, such as `hw.zip/hw/`.
fn common_folders<'a>(uploads: &[&'a Upload]) -> &'a str {
    let first = uploads.first().map_or("", |upload| &upload.name);
    let mut common = "";
    for (at, _) in first.match_indices('/') {
        if uploads
            .iter()
            .all(|upload| upload.name.starts_with(&first[..=at]))
        {
            common = &first[..=at];
        }
    }
    common
}

/// Course sites do not keep the mark of an executable file, so every file gets it.
fn new_executable(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let file = File::create_new(path)?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(file)
}

fn build(sandbox: &[String], words: &[String], scratch: &Path) -> io::Result<Attempt> {
    process::run(sandbox, words, "", scratch, BUILD_LIMITS)
}
