//! Input files, told apart by their content.

use crate::asm::{Assembler, Options, Passes, is_object};
use crate::isa::Target;
use crate::object::{Module, ObjectFile};
use crate::source::{Code, Diagnostics, Finder, Source};

pub enum Input<'a> {
    Source(Assembler<'a>),
    Object(&'a Source, ObjectFile),
}

impl<'a> Input<'a> {
    pub fn new(source: &'a Source, options: &'a Options, finder: &'a Finder) -> Self {
        if is_object(source) {
            Input::Object(source, ObjectFile::read(source))
        } else {
            Input::Source(Assembler::new(source, options, finder))
        }
    }

    pub fn source(&self) -> &Source {
        match self {
            Input::Source(assembler) => assembler.source,
            Input::Object(source, _) => source,
        }
    }

    pub fn is_shared(&self) -> bool {
        match self {
            Input::Source(_) => false,
            Input::Object(_, file) => file.modules.iter().any(|module| module.is_shared),
        }
    }

    pub fn is_library(&self) -> bool {
        matches!(self, Input::Object(_, file) if file.is_library())
    }

    /// SIC records do not say which machine they are for, and SIC/XE runs both.
    fn target(&self, options: &Options) -> Target {
        match self {
            Input::Source(assembler) => assembler.target,
            Input::Object(_, file) => {
                let target = file.target();
                match options.machine {
                    Some(machine) if target.is_related_to(machine) => Target { machine, ..target },
                    _ => target,
                }
            }
        }
    }

    /// The file's modules. A source is assembled first. Errors and warnings go to `diagnostics`.
    pub fn into_modules(self, diagnostics: &mut Diagnostics) -> Vec<Module> {
        let (modules, found) = match self {
            Input::Object(_, file) => (file.modules, file.defects),
            Input::Source(assembler) => match assembler.records(Passes::One).accepted() {
                Ok(assembled) => (assembled.product.into_modules(), assembled.diagnostics),
                Err(errors) => (Vec::new(), errors),
            },
        };
        diagnostics.append(found);
        modules
    }
}

/// The machine that can run all of the inputs.
pub(super) fn common_target(inputs: &[Input], options: &Options) -> Result<Target, Diagnostics> {
    let first = inputs
        .first()
        .ok_or(Code::NothingToRun.says("no file was given", "give a source or an object file"))?;
    let conflict = |input: &Input, other: String| {
        let message = format!(
            "{} is for {}, but {other}",
            input.source().name(),
            input.target(options)
        );
        Code::MixedMachines.says(
            message,
            "assemble every part with the same --machine, --big-endian and --delay-slots",
        )
    };
    let first_target = first.target(options);
    if let Some(machine) = options.machine
        && !first_target.is_related_to(machine)
    {
        return Err(conflict(first, "--machine names another".into()).into());
    }
    // An object program has been assembled already, so these flags cannot change it.
    let wanted = options.target_for(first_target.machine);
    if options.big_endian && wanted.endian != first_target.endian
        || wanted.delay_slots && !first_target.delay_slots
    {
        return Err(conflict(first, format!("the flags ask for {wanted}")).into());
    }
    let mut target = first_target;
    for input in inputs {
        let Some(shared) = target.shared_with(input.target(options)) else {
            let other = format!("{} is for {first_target}", first.source().name());
            return Err(conflict(input, other).into());
        };
        target = shared;
    }
    Ok(target)
}
