//! `loadgo archive`: makes a static library, or lists its members.

use std::collections::HashSet;
use std::path::PathBuf;

use super::flags::Language;
use super::{DONE, Outcome, files, guard, print, remark, report};
use crate::asm::is_object;
use crate::link::{archive, contents};
use crate::load::Input;
use crate::source::Diagnostics;

/// Make a static library. The linker takes from it only the members that a program needs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loadgo archive print.obj stack.obj -o lib.a
  loadgo archive --list lib.a")]
pub struct ArchiveArgs {
    /// Object programs, sources or other libraries. Each control section becomes one member
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write the library to this file
    #[arg(short, long, value_name = "LIB", required_unless_present = "list")]
    output: Option<PathBuf>,
    /// List the members, with the external symbols that each one defines and uses
    #[arg(long, short = 't')]
    list: bool,
    #[command(flatten)]
    language: Language,
}

impl ArchiveArgs {
    pub fn run(self) -> Outcome {
        let sources = files::read_all(&self.files)?;
        let options = self.language.options();
        let finder = files::finder(&[]);
        let mut found = Diagnostics::default();
        let output = self
            .output
            .as_deref()
            .and_then(|path| guard::identity(path).ok());
        // Each module, and whether it is an old member of the library that is being written.
        let (mut modules, mut new_names) = (Vec::new(), HashSet::new());
        for (path, source) in self.files.iter().zip(&sources) {
            let is_old = output.is_some() && guard::identity(path).ok() == output;
            for module in Input::new(source, &options, &finder).into_modules(&mut found) {
                if !is_old && !module.name.is_empty() {
                    new_names.insert(module.name.clone());
                }
                modules.push((module, is_old));
            }
        }
        // As with `ar`, a new module takes the place of the old member of that name.
        let mut members = Vec::new();
        for (module, is_old) in modules {
            if !is_old || !new_names.contains(&module.name) {
                members.push(module);
            } else {
                remark(&format!("note: the member {} is replaced", module.name));
            }
        }
        let (members, warnings) = found.strictly(options.strict).unless_errors(members)?;
        report(&warnings);
        if let Some(path) = &self.output {
            // The new library has a version of every old member, so it may replace the old one.
            for (input, source) in self.files.iter().zip(&sources) {
                if is_object(source) && Input::new(source, &options, &finder).is_library() {
                    guard::release(input);
                }
            }
            files::write_all(&[(path, archive(&members)?.as_bytes())])?;
        }
        if self.list {
            print(contents(&members))?;
        }
        Ok(DONE)
    }
}
