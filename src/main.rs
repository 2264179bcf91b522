//! The `loadgo` command.

fn main() -> std::process::ExitCode {
    loadgo::command_line()
}
