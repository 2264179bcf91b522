//! The command line: a file for each subcommand. Only this module touches files, threads, the
//! clock, the terminal and the exit status.

mod archive;
mod asm;
mod boot;
mod check;
mod compare;
mod console;
mod debug;
mod device_flags;
mod diff;
mod disasm;
mod disk;
mod expand;
mod explain;
mod files;
mod flags;
mod grade;
mod guard;
mod interrupt;
mod link;
mod live;
mod load;
mod loading_flags;
mod lsp;
mod manual;
mod overwrite;
mod running_flags;

mod run;
mod session;
mod test;
mod trace;
mod windows_console;

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use clap::{Parser, Subcommand};

use crate::source::{Code, Diagnostics};

/// Assemblers, loaders, a linker, interpreters and a grader for SIC, SIC/XE and MIPS
#[derive(Parser)]
#[command(
    name = "loadgo",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  loadgo run copy.asm                     assemble into memory and run
  loadgo asm copy.asm -o copy.obj         assemble in one pass
  loadgo diff copy.asm mine.obj           explain the mistakes in mine.obj
  loadgo grade copy.asm class.zip         grade a class

loadgo looks at a file's contents to see whether it is a source or an object program.
The file name `-` means standard input or standard output.

Exit status:
  0  success
  1  the input has errors, or differences were found
  2  the command line is wrong, or a file cannot be read or written
  3  the running program had a fault or reached a limit"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::RunArgs),
    Asm(asm::AsmArgs),
    Trace(trace::TraceArgs),
    Explain(explain::ExplainArgs),
    Load(load::LoadArgs),
    Boot(boot::BootArgs),
    Link(link::LinkArgs),
    Archive(archive::ArchiveArgs),
    Compare(compare::CompareArgs),
    Check(check::CheckArgs),
    Diff(diff::DiffArgs),
    Test(test::TestArgs),
    Grade(grade::GradeArgs),
    Disasm(disasm::DisasmArgs),
    Debug(debug::DebugArgs),
    Expand(expand::ExpandArgs),
    Lsp(lsp::LspArgs),
    Completions(manual::Completions),
    Man(manual::Man),
}

const DONE: u8 = 0;
/// The input has errors, or differences were found.
const WRONG: u8 = 1;
/// Wrong usage, or a file cannot be read or written.
const UNUSABLE: u8 = 2;
const FAULTED: u8 = 3;

/// The exit status, or why the command could not be done.
type Outcome = Result<u8, Failure>;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Input(#[from] Diagnostics),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
}

/// Runs the `loadgo` command with the process's arguments. It is there for the binary alone.
pub fn command_line() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Run(args) => args.run(),
        Command::Asm(args) => args.run(),
        Command::Trace(args) => args.run(),
        Command::Explain(args) => args.run(),
        Command::Load(args) => args.run(),
        Command::Boot(args) => args.run(),
        Command::Link(args) => args.run(),
        Command::Archive(args) => args.run(),
        Command::Compare(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Diff(args) => args.run(),
        Command::Test(args) => args.run(),
        Command::Grade(args) => args.run(),
        Command::Disasm(args) => args.run(),
        Command::Debug(args) => args.run(),
        Command::Expand(args) => args.run(),
        Command::Lsp(args) => args.run(),
        Command::Completions(args) => args.run(),
        Command::Man(args) => args.run(),
    };
    interrupt::end_if_requested();
    ExitCode::from(outcome.unwrap_or_else(report_failure))
}

fn report_failure(failure: Failure) -> u8 {
    let (diagnostics, status) = match failure {
        // Whoever was reading has all that they want.
        Failure::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => return DONE,
        Failure::Io(error) => {
            let hint = match error.kind() {
                io::ErrorKind::AlreadyExists => "give the output another name",
                _ => "check the name, the permissions and the free space",
            };
            (Code::Io.says(error.to_string(), hint).into(), UNUSABLE)
        }
        Failure::Usage(message) => (
            Code::Usage
                .says(message, "`loadgo help` describes each command")
                .into(),
            UNUSABLE,
        ),
        Failure::Input(diagnostics) => (diagnostics, WRONG),
    };
    report(&diagnostics);
    status
}

fn report(diagnostics: &Diagnostics) {
    if diagnostics.iter().next().is_some() {
        let colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
        // If standard error fails, there is nowhere left to say so.
        let _ = anstream::stderr().write_all(diagnostics.render(colour).as_bytes());
    }
}

/// A line on standard error.
fn remark(text: &str) {
    let _ = writeln!(io::stderr(), "{}", crate::source::printable(text));
}

fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = windows_console::AnyBytes(io::stdout().lock());
    out.write_all(text.as_ref())
        .and_then(|()| out.flush())
        .map_err(files::about("cannot write standard output"))
}

fn json(value: &impl serde::Serialize) -> io::Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}
