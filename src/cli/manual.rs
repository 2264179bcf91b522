//! `loadgo completions` and `loadgo man`: shell completions and manual pages.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, DONE, Outcome, files, print};

/// Print a script that completes loadgo's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(loadgo completions bash)")]
pub struct Completions {
    /// The shell that you use
    shell: Shell,
}

/// Print the man page, or write a man page for every command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loadgo man --into ~/.local/share/man/man1")]
pub struct Man {
    /// Write the pages in this folder
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

impl Completions {
    pub fn run(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "loadgo", &mut script);
        print(script)?;
        Ok(DONE)
    }
}

impl Man {
    pub fn run(self) -> Outcome {
        if let Some(folder) = &self.into {
            let written = std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
            written.map_err(files::about(format!(
                "cannot write in {}",
                folder.display()
            )))?;
        } else {
            let mut page = Vec::new();
            clap_mangen::Man::new(Cli::command()).render(&mut page)?;
            print(page)?;
        }
        Ok(DONE)
    }
}
