//! `loadgo archive`: makes a static library, or lists its members.

use std::collections::HashMap;
use std::path::PathBuf;

use super::flags::Language;
use super::overwrite::exports;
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
        let mut modules = Vec::new();
        let is_output = |path: &PathBuf| output.is_some() && guard::identity(path).ok() == output;
        // If the output is a new file, a library that is given first is the one that is updated.
        let updated = self.files.iter().position(is_output).unwrap_or(0);
        for (index, source) in sources.iter().enumerate() {
            let input = Input::new(source, &options, &finder);
            let is_old = index == updated && input.is_library();
            for module in input.into_modules(&mut found) {
                modules.push((module, is_old));
            }
        }
        let mut new_by_name = HashMap::<_, Vec<_>>::new();
        for (module, _) in modules.iter().filter(|(_, is_old)| !is_old) {
            new_by_name
                .entry(module.name.clone())
                .or_default()
                .push(exports(module));
        }
        // As with `ar`, a new module takes the place of the old member of that name. But one that
        // exports quite other names only happens to have that name.
        let mut members = Vec::new();
        for (module, is_old) in modules {
            let own = exports(&module);
            let mut namesakes = new_by_name.get(&module.name).into_iter().flatten();
            let is_replaced = namesakes.any(|new| own.is_empty() || !new.is_disjoint(&own));
            if is_old && is_replaced && !module.name.is_empty() {
                remark(&format!("note: the member {} is replaced", module.name));
            } else {
                if is_old && new_by_name.contains_key(&module.name) {
                    let name = &module.name;
                    remark(&format!(
                        "note: the old member {name} stays, because the new one has other exports"
                    ));
                }
                members.push(module);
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
