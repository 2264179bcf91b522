//! `loadgo boot`: starts a bare SIC/XE machine, whose bootstrap loader reads the program.

use std::path::PathBuf;

use super::console::{Console, StandardInput};
use super::loading_flags::{Byproduct, Loading};
use super::run::Watching;
use super::{Outcome, files};
use crate::debug::Recorder;
use crate::load::sic::{WithTape, boot};

/// Run a bootstrap loader, which reads the program from device F1 and jumps to it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf hello | loadgo boot copy.obj")]
pub struct BootArgs {
    /// The program. It must start at address 80 (hex), or at an address after the loaders
    object: PathBuf,
    /// Use your own bootstrap loader, which runs from address 0. Give a source or an object program
    #[arg(long, value_name = "FILE")]
    rom: Option<PathBuf>,
    #[command(flatten)]
    watching: Watching,
    #[command(flatten)]
    loading: Loading,
}

impl BootArgs {
    pub fn run(self) -> Outcome {
        let rom = self.rom.as_deref().map(files::read).transpose()?;
        self.loading.load(
            std::slice::from_ref(&self.object),
            Byproduct::Nothing,
            |mut program, loader| {
                self.watching.connect(&mut program)?;
                let console = Console::new(
                    &self.watching.running.device,
                    loader.options.conventions(),
                    Box::new(StandardInput),
                );
                let execution = boot(loader, &program, rom, |tape| {
                    Recorder::new(WithTape {
                        tape,
                        inner: console,
                    })
                })?;
                self.watching
                    .watch(execution, |host| &mut host.real().inner)
            },
        )
    }
}
