//! Runs the `loadgo` binary in a folder of its own.
#![allow(dead_code, reason = "each test file uses a different part")]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_loadgo");

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file under a folder of the project, in order.
pub fn files_under(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(root().join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| {
            if path.is_dir() {
                files_under(path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// A project file's text, with `\n` line ends however it was checked out.
pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path))
        .unwrap()
        .replace("\r\n", "\n")
}

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Output {
    /// The standard output of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, saying: &str) {
        assert!(
            self.status == status && self.err.contains(saying),
            "{self:?}"
        );
    }
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// A new folder with copies of the project's examples, frozen files and test programs.
    pub fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        for path in ["programs", "objects", "tests/frozen"]
            .iter()
            .flat_map(files_under)
        {
            folder.write(path.strip_prefix(root()).unwrap(), fs::read(&path).unwrap());
        }
        for path in files_under("tests/programs") {
            folder.write(path.file_name().unwrap(), fs::read(&path).unwrap());
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Runs `loadgo` with arguments that are separated by blanks.
    pub fn run(&self, arguments: &str) -> Output {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Output {
        self.spawn(
            Command::new(BINARY).args(arguments.split_whitespace()),
            input,
        )
    }

    pub fn spawn(&self, command: &mut Command, input: &str) -> Output {
        let command = command
            .current_dir(self.path())
            .env("NO_COLOR", "1")
            .env_remove("LOADGO_PATH");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that reads nothing may be gone already.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Output {
            status: output.status.code().expect("it was not killed"),
            out,
            err,
        }
    }
}

/// The cells of a memory dump that are not `xx`, by address.
pub fn cells(dump: &str) -> BTreeMap<u32, String> {
    let row = |line: &str| {
        let (address, groups) = line
            .split_once("  ")
            .filter(|(_, groups)| groups.len() == 35)?;
        let address = u32::from_str_radix(address, 16).ok()?;
        let digits = groups.replace(' ', "");
        Some(
            (0..16).map(move |index| (address + index as u32, digits[2 * index..][..2].to_owned())),
        )
    };
    dump.lines()
        .filter_map(row)
        .flatten()
        .filter(|(_, cell)| cell != "xx")
        .collect()
}
