//! Which files of a project make up a program.
//!
//! A program is one file, and every other file that defines a name which it needs. The page never
//! chooses between two such files. The linker gets both, and decides as it does for the command.

use std::sync::Arc;

use foldhash::HashSet;

use super::project::{FileKind, Project};
use super::{Answered, Refusal};
use crate::asm::Passes;
use crate::isa::Target;
use crate::load::Input;
use crate::source::Source;

/// What the linker sees of a file. A file with errors has no names.
#[derive(Default)]
pub struct LinkNames {
    target: Target,
    exports: Vec<Arc<str>>,
    imports: Vec<Arc<str>>,
    /// The names of the files that it includes.
    pub included: Vec<String>,
    pub has_errors: bool,
    is_library: bool,
}

impl Project {
    pub(super) fn find_links(&self, source: &Source) -> LinkNames {
        let (finder, mut names) = (self.finder(), LinkNames::default());
        let input = Input::new(source, &self.options, &finder);
        names.is_library = input.is_library();
        let modules = match input {
            Input::Source(assembler) => {
                let assembled = assembler.without_advice().records(Passes::One);
                for included in assembled.files.sources().skip(1) {
                    names.included.push(included.name().to_owned());
                }
                names.target = assembler.target;
                names.has_errors = assembled.diagnostics.has_errors();
                assembled.product.into_modules()
            }
            Input::Object(_, file) => {
                names.target = file.target();
                names.has_errors = file.defects.has_errors();
                file.modules
            }
        };
        if names.has_errors {
            return names;
        }
        for module in modules {
            if module.target.architecture().module_name_is_symbol {
                names.exports.push(module.name);
            }
            for definition in module.definitions {
                names.exports.push(definition.name);
            }
            for reference in module.references {
                names.imports.push(reference.name);
            }
        }
        // One section of a file may need a name of another. No further file is needed for that.
        let exports = HashSet::from_iter(&names.exports);
        names.imports.retain(|name| !exports.contains(name));
        names
    }

    /// Whether a file is only a part of another file.
    pub fn is_included(&self, file: &str) -> bool {
        self.program_sources().any(|other| {
            other.text().contains(file) && self.links(other).included.iter().any(|it| it == file)
        })
    }

    /// The other files that define a name for this machine. If there is none, it gives the files
    /// that have errors and may define it. Their errors are then the cause that the user sees.
    pub fn exporters(&self, name: &str, asker: &str, target: Target) -> Vec<&Source> {
        let mut holders = vec![name];
        for source in self.sources().filter(|it| it.text().contains(name)) {
            holders.push(source.name());
        }
        let (mut certain, mut possible) = (Vec::new(), Vec::new());
        for source in self.program_sources() {
            // Only a file that has the name, or that may include such a file, is worth assembling.
            let text = source.text();
            if source.name() == asker || !holders.iter().any(|word| text.contains(word)) {
                continue;
            }
            let links = self.links(source);
            if !links.target.is_related_to(target.machine) || self.is_included(source.name()) {
                continue;
            }
            if links.exports.iter().any(|it| **it == *name) {
                certain.push(source);
            } else if links.has_errors {
                possible.push(source);
            }
        }
        if certain.is_empty() {
            possible
        } else {
            certain
        }
    }

    /// A data file stands for the project's program, if there is only one file that can be it.
    fn main_source(&self, file: &str) -> Answered<&Source> {
        if self.kind_of(file) != FileKind::Data {
            return self.source(file);
        }
        match Vec::from_iter(self.program_sources())[..] {
            [only] => Ok(only),
            _ => Err(Refusal::saying(
                format!("{file} holds data, and not a program"),
                "choose the tab of a source or of an object program",
            )),
        }
    }

    /// A file, and then the files that it needs, directly or not, in the project's order.
    pub fn program_files(&self, file: &str) -> Answered<Vec<Source>> {
        let mut chosen = vec![self.main_source(file)?];
        let mut next = 0;
        while let Some(&source) = chosen.get(next) {
            let links = self.links(source);
            for name in &links.imports {
                for exporter in self.exporters(name, source.name(), links.target) {
                    if !chosen.iter().any(|it| it.is_same_file(exporter)) {
                        chosen.push(exporter);
                    }
                }
            }
            next += 1;
        }
        let place_of = |source: &Source| self.sources().position(|it| it.name() == source.name());
        // A library supplies only the names that the files before it leave undefined.
        chosen[1..].sort_by_cached_key(|source| (self.links(source).is_library, place_of(source)));
        Ok(chosen.into_iter().cloned().collect())
    }
}
