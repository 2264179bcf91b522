//! `loadgo check`: looks for faults in records, with no reference.

use std::path::PathBuf;

use super::{DONE, Outcome, WRONG, explain, files, report};
use crate::diff::check;

/// Say what is wrong with record files, with no reference
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loadgo check mine.obj")]
pub struct CheckArgs {
    #[arg(required = true, value_name = "OBJECT")]
    objects: Vec<PathBuf>,
    /// Make warnings errors
    #[arg(long)]
    strict: bool,
}

impl CheckArgs {
    pub fn run(self) -> Outcome {
        let status = |path: &PathBuf| {
            files::read(path).map_or_else(explain, |source| {
                let found = check(&source).strictly(self.strict);
                report(&found);
                if found.has_errors() { WRONG } else { DONE }
            })
        };
        Ok(self.objects.iter().map(status).max().unwrap_or(DONE))
    }
}
