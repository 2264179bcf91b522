//! `link`: input files become one module.

use std::sync::Arc;

use foldhash::HashMap;

use super::Loader;
use super::input::{Input, common_target};
use crate::asm::Options;
use crate::isa::PerSegment;
use crate::link::{LinkOptions, Linker, Product, Scope, open_own_exports};
use crate::object::{Layout, Module};
use crate::source::{Code, Diagnostic, Diagnostics, Finder};

/// The result of `link`.
pub struct LinkedModule {
    pub module: Module,
    /// The linker knows where each part went, which the load map shows.
    pub linker: Linker,
    pub warnings: Diagnostics,
}

pub fn link(
    inputs: Vec<Input>,
    options: &Options,
    finder: &Finder,
    product: Product,
    wraps: &[(String, String)],
) -> Result<LinkedModule, Diagnostics> {
    let target = common_target(&inputs, options)?.widest();
    if product == Product::Executable && target.architecture().has_segments && inputs.len() > 1 {
        refuse_later_set_up(&inputs, options, finder)?;
    }
    let link_options = LinkOptions {
        wraps: wrap_table(wraps),
        ..LinkOptions::default()
    };
    let mut linker = Linker::new(target, Layout::default(), link_options);
    let mut diagnostics = Diagnostics::default();
    // The shared objects come after the program, as they do when it is loaded.
    let (shared, own) = set_shared_apart(inputs, &mut linker);
    for input in own {
        let is_library = input.is_library();
        let mut modules = input.into_modules(&mut diagnostics);
        if product == Product::Shared {
            let is_wrapped = |name: &str| wraps.iter().any(|(wrapped, _)| wrapped == name);
            for module in &mut modules {
                open_own_exports(module, is_wrapped);
            }
        }
        if is_library {
            linker.add_library(modules);
        } else {
            linker.pass_1(modules, Scope::Program);
        }
    }
    let mut names = Vec::new();
    for input in shared {
        let name = input.source().file_name().to_owned();
        add_shared(
            &mut linker,
            &mut names,
            name,
            input.into_modules(&mut diagnostics),
        );
    }
    let mut needs = names.clone();
    // What they need in turn decides which library members are linked.
    let mut index = 0;
    while let Some(placed) = linker.placed().get(index) {
        let (from, files) = (placed.module.source(), placed.module.needs.clone());
        for file in files {
            if names.contains(&file) {
                continue;
            }
            let Ok(source) = finder.find(&from, &file) else {
                linker.lacks_shared_object = true;
                continue;
            };
            let modules = Input::new(&source, options, finder).into_modules(&mut diagnostics);
            add_shared(&mut linker, &mut names, file, modules);
        }
        index += 1;
    }
    if diagnostics.has_errors() {
        return Err(diagnostics);
    }
    let mut merged = linker.merge(product)?;
    for placed in linker.placed() {
        if placed.scope == Scope::Program {
            needs.extend(placed.module.needs.clone());
        }
    }
    for file in needs {
        if !merged.needs.contains(&file) {
            merged.needs.push(file);
        }
    }
    diagnostics.append(linker.take_diagnostics());
    let (module, warnings) = diagnostics.strictly(options.strict).unless_errors(merged)?;
    Ok(LinkedModule {
        module,
        linker,
        warnings,
    })
}

/// The shared objects, and the other inputs. The linker is told how they were mixed.
pub(super) fn set_shared_apart<'a>(
    inputs: Vec<Input<'a>>,
    linker: &mut Linker,
) -> (Vec<Input<'a>>, Vec<Input<'a>>) {
    let (mut libraries, mut counts) = (0, Vec::new());
    for input in &inputs {
        libraries += usize::from(input.is_library());
        counts.extend(input.is_shared().then_some(libraries));
    }
    linker.set_libraries_before_shared(counts);
    inputs.into_iter().partition(Input::is_shared)
}

/// A shared object only supplies names here. It gets its addresses when it is loaded.
fn add_shared(linker: &mut Linker, names: &mut Vec<String>, name: String, modules: Vec<Module>) {
    for module in modules {
        linker.enter_section(module, PerSegment::default(), Scope::Shared(names.len()));
    }
    names.push(name);
}

pub(super) fn wrap_table(wraps: &[(String, String)]) -> HashMap<Arc<str>, Arc<str>> {
    let mut table = HashMap::default();
    for (name, wrapper) in wraps {
        table.insert(name.as_str().into(), wrapper.as_str().into());
    }
    table
}

/// A linked program does not show where its files began, so its set-up code must come first.
fn refuse_later_set_up(
    inputs: &[Input],
    options: &Options,
    finder: &Finder,
) -> Result<(), Diagnostics> {
    let sources = Vec::from_iter(inputs.iter().map(|it| it.source().clone()));
    match Loader::new(options, finder).load(&sources) {
        Ok(program) if program.starts_in_later_set_up() => {
            let message = "the code before `main` would not run, because another file comes first";
            let hint = "give the file that has `main` first, or put the label `__start` there";
            Err(Diagnostic::from(Code::Ambiguous.says(message, hint)).into())
        }
        _ => Ok(()),
    }
}
