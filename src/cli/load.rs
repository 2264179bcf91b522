//! `loadgo load`: loads a program, and shows its memory, its load map or its relocations.

use std::path::PathBuf;

use super::flags::{Arithmetic, Loading};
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
        let arithmetic = if self.explain {
            Arithmetic::Kept
        } else {
            Arithmetic::Dropped
        };
        self.loading
            .load_with(&self.files, arithmetic, |program, loader| {
                let linker = &program.linker;
                let mut parts = Vec::new();
                if self.map {
                    let landmarks = program.landmarks(loader.options.conventions());
                    parts.push(map(linker, |_| true, &landmarks));
                }
                if self.explain {
                    parts.push(explanation(&program.image.modified, linker.target()));
                }
                if self.dump || !self.map && !self.explain {
                    parts.push(dump(&program.image.memory, &[], linker.target()));
                }
                parts.retain(|part| !part.is_empty());
                print(parts.join("\n"))?;
                Ok(DONE)
            })
    }
}
