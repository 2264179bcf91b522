//! `loadgo explain`: shows the working of an instruction, of a source, or of an object program.

use std::path::{Path, PathBuf};

use super::flags::{Language, pair};
use super::{DONE, Failure, Outcome, files, print, report};
use crate::analysis::{Analysis, explain_code};
use crate::asm::{Options, is_object};
use crate::isa::Target;
use crate::object::ObjectFile;
use crate::view::object_tables;

/// Show the working of one instruction, of each line of a source, or of an object program
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loadgo explain --code 032600 --set PC=3000 --set 3600=103000
  loadgo explain copy.asm --line 40
  loadgo explain copy.obj")]
pub struct ExplainArgs {
    /// A source or an object program
    #[arg(required_unless_present = "code")]
    file: Option<PathBuf>,
    /// Explain only line N of the source. If the source has line numbers, N is one of those
    #[arg(long, value_name = "N", conflicts_with = "code")]
    line: Option<usize>,
    /// Explain this instruction. It is for SIC/XE, unless --machine names another
    #[arg(long, value_name = "HEX", conflicts_with = "file")]
    code: Option<String>,
    /// The value of a register, or of the word at an address. PC is its value after the fetch
    #[arg(long, value_name = "NAME=HEX", value_parser = pair, conflicts_with = "file")]
    set: Vec<(String, String)>,
    #[command(flatten)]
    language: Language,
}

impl ExplainArgs {
    pub fn run(self) -> Outcome {
        let options = self.language.options();
        let text = match (&self.file, &self.code) {
            (Some(path), _) => self.explain_file(path, &options)?,
            (None, code) => {
                let target = options
                    .target_for(options.named_machine().unwrap_or(Target::default().machine));
                let text = explain_code(code.as_deref().unwrap_or_default(), &self.set, target);
                text.map_err(|error| Failure::Usage(error.to_string()))?
            }
        };
        print(text)?;
        Ok(DONE)
    }

    fn explain_file(&self, path: &Path, options: &Options) -> Result<String, Failure> {
        let source = files::read(path)?;
        if !is_object(&source) {
            let text = Analysis::new(&source, options, &files::finder(&[])).by_hand(self.line)?;
            return match self.line {
                Some(line) if text.is_empty() => Err(Failure::Usage(format!(
                    "there is no line {line} with code or a symbol"
                ))),
                _ => Ok(text),
            };
        }
        if self.line.is_some() {
            return Err(Failure::Usage("--line is for a source".into()));
        }
        let file = ObjectFile::read_forgiving(&source)?;
        report(&file.defects);
        Ok(object_tables(&file.modules))
    }
}
