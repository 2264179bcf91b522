//! `loadgo check`: looks for faults in records, with no reference.

use std::path::PathBuf;

use super::{DONE, Outcome, WRONG, files, report, report_failure};
use crate::diff::check;

/// Check object programs for mistakes, without a source or a right answer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loadgo check mine.obj")]
pub struct CheckArgs {
    /// The object programs to check
    #[arg(required = true, value_name = "OBJECT")]
    objects: Vec<PathBuf>,
    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,
}

impl CheckArgs {
    pub fn run(self) -> Outcome {
        let status = |path: &PathBuf| {
            files::read(path).map_or_else(report_failure, |source| {
                let found = check(&source).strictly(self.strict);
                report(&found);
                if found.has_errors() { WRONG } else { DONE }
            })
        };
        Ok(self.objects.iter().map(status).max().unwrap_or(DONE))
    }
}
