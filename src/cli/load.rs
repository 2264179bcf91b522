//! `loadgo load`: loads a program, and shows its memory, its load map or its relocations.

use std::path::PathBuf;

use super::flags::Loading;
use super::{DONE, Outcome, print};
use crate::view::{dump, explanation, map};

/// Load as `run` does, and show the result instead of running it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loadgo load a.obj b.obj --at 4000 --map --explain --dump")]
pub struct LoadArgs {
    /// Sources, objects, libraries and shared objects, in any mixture
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show memory (the default)
    #[arg(long)]
    dump: bool,
    /// Show where each section and external name is
    #[arg(long)]
    map: bool,
    /// Show the arithmetic of each field that the linker modified
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    loading: Loading,
}

impl LoadArgs {
    pub fn run(self) -> Outcome {
        self.loading
            .load(&self.files, self.explain, |program, loader| {
                let linker = &program.linker;
                let parts = [
                    self.map.then(|| {
                        map(
                            linker,
                            |_| true,
                            &program.landmarks(loader.options.conventions()),
                        )
                    }),
                    self.explain
                        .then(|| explanation(&program.image.modified, linker.target())),
                    (self.dump || !self.map && !self.explain)
                        .then(|| dump(&program.image.memory, &[], linker.target())),
                ];
                print(
                    parts
                        .into_iter()
                        .flatten()
                        .filter(|part| !part.is_empty())
                        .collect::<Vec<_>>()
                        .join("\n"),
                )?;
                Ok(DONE)
            })
    }
}
