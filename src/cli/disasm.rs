//! `loadgo disasm`: turns records back into source.

use std::path::PathBuf;

use super::flags::address;
use super::loading_flags::search_path;
use super::{DONE, Outcome, files, remark, report};
use crate::asm::Options;
use crate::diff::reassembles;
use crate::load::Loader;
use crate::object::ObjectFile;
use crate::source::Diagnostics;
use crate::view::disassemble;

const MAX_INSTRUCTIONS: usize = 1_200_000;
const MAX_CHECKED: usize = 400_000;

/// Disassemble an object program into a source that can be assembled again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loadgo disasm copy.obj --listing")]
pub struct DisasmArgs {
    /// The object program
    object: PathBuf,
    /// Begin each line with its address and bytes
    #[arg(long)]
    listing: bool,
    /// Show the code as it is once it is loaded at this address, in hex. Link several files first
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    at: Option<u32>,
    /// Write the source to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

impl DisasmArgs {
    pub fn run(self) -> Outcome {
        let source = files::read(&self.object)?;
        let file = ObjectFile::read_forgiving(&source)?;
        file.check_size(MAX_INSTRUCTIONS, "disassemble")
            .map_err(Diagnostics::from)?;
        if self.at.is_some() {
            let (options, finder) = (Options::default(), files::finder(&search_path(&[])));
            let loader = Loader {
                at: self.at,
                ..Loader::new(&options, &finder)
            };
            let program = loader.load(&[source])?;
            report(&program.diagnostics);
            let text = disassemble(&[program.as_module()], self.listing);
            files::write_source(&self.output, &text)?;
            return Ok(DONE);
        }
        report(&file.defects);
        let text = disassemble(&file.modules, self.listing);
        if file.check_size(MAX_CHECKED, "check").is_err() {
            remark("note: this source is too large to check by assembling it again");
        } else if !self.listing
            && let Err(reason) = reassembles(&file, &text)
        {
            remark(&format!(
                "note: this source will not give quite the same program: {reason}"
            ));
        }
        files::write_source(&self.output, &text)?;
        Ok(DONE)
    }
}
