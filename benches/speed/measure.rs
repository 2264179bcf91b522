//! Commands, and what running one costs.

use std::env;
use std::fs::{self, File};
use std::process::{Command, Stdio};

use wait4::Wait4;

/// Commands take turns until they have used this much time, and for at least `ROUNDS` rounds.
const SECONDS: f64 = 4.0;
const ROUNDS: usize = 7;
/// A command that has used this much time by itself is not run again.
const PATIENCE_SECONDS: f64 = 25.0;

#[derive(Debug)]
pub struct Cost {
    /// User and system time, over all threads.
    pub seconds: f64,
    /// Peak resident memory.
    pub bytes: f64,
    pub status: i32,
    pub output: String,
}

impl Cost {
    pub fn time(&self) -> String {
        let decimals = usize::from(self.seconds < 0.01);
        format!("{:.decimals$} ms", self.seconds * 1e3)
    }

    pub fn memory(&self) -> String {
        format!("{:.0} MB", self.bytes / 1e6)
    }
}

fn command(program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split(' '));
    command
}

/// The command for this build of loadgo, or for the one whose path is in `LOADGO`.
pub fn loadgo(arguments: &str) -> Command {
    peer("LOADGO", arguments).unwrap_or_else(|| command(env!("CARGO_BIN_EXE_loadgo"), arguments))
}

/// The command for another tool, or `None` if that tool is not on the search path.
pub fn tool(name: &str, arguments: &str) -> Option<Command> {
    let folders = env::var_os("PATH")?;
    let mut paths = env::split_paths(&folders).map(|folder| folder.join(name));
    paths
        .find(|path| path.is_file())
        .map(|path| command(path, arguments))
}

/// The command for a tool whose path is in an environment variable, or `None` if the variable is
/// not set.
pub fn peer(variable: &str, arguments: &str) -> Option<Command> {
    env::var_os(variable).map(|path| command(path, arguments))
}

pub fn once(command: &mut Command) -> Cost {
    command
        .stdin(Stdio::null())
        .stdout(File::create("output").unwrap());
    let ended = command.spawn().unwrap().wait4().unwrap();
    Cost {
        seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        bytes: ended.rusage.maxrss as f64,
        status: ended.status.code().unwrap(),
        output: fs::read_to_string("output").unwrap(),
    }
}

/// The median run of each command. The commands take turns, so that other work on the computer
/// slows them all equally.
pub fn compare<const N: usize>(
    mut own: Command,
    others: [Option<Command>; N],
) -> (Cost, [Option<Cost>; N]) {
    let mut others = others.map(|other| other.map(|command| (command, Vec::new())));
    let mut own_runs = Vec::new();
    let mut spent = 0.0;
    let mut rounds = 0;
    while rounds < ROUNDS || spent < SECONDS {
        rounds += 1;
        let others = others
            .iter_mut()
            .flatten()
            .map(|(command, runs)| (command, runs));
        for (command, runs) in others.chain([(&mut own, &mut own_runs)]) {
            if runs.iter().map(|run: &Cost| run.seconds).sum::<f64>() > PATIENCE_SECONDS {
                continue;
            }
            let cost = once(command);
            spent += cost.seconds;
            runs.push(cost);
        }
    }
    (
        median(own_runs),
        others.map(|other| other.map(|(_, runs)| median(runs))),
    )
}

fn median(mut runs: Vec<Cost>) -> Cost {
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(runs.len() / 2)
}

pub fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

pub fn heading(titles: &[&str]) {
    row(titles);
    row(&vec!["---"; titles.len()]);
}
