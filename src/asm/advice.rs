//! Finds another dialect or machine that accepts a source with errors.
//!
//! A program that was written for another tool can give dozens of errors, and one flag ends them
//! all. So that flag is named before the errors.

use super::engine::Pass;
use super::sink::Discard;
use super::{Assembler, Options};
use crate::isa::{Machine, Named};

/// A larger source is not tried again, so that its errors come quickly.
const LARGEST_TRIED: usize = 1 << 20;

impl Assembler<'_> {
    pub fn advice(&self) -> Option<String> {
        if self.source.text().len() > LARGEST_TRIED || self.last_line.is_some() {
            return None;
        }
        let with = |machine, dialect| Options {
            machine,
            dialect,
            ..*self.options
        };
        let plain = [(
            with(None, None),
            "without `--dialect` and `--machine`".to_owned(),
        )];
        let machines = Machine::NAMES.iter().map(|&(name, machine)| {
            (
                with(Some(machine), None),
                format!("with `--machine {name}`"),
            )
        });
        let dialects = Named::NAMES.iter().map(|&(name, dialect)| {
            (
                with(None, Some(dialect)),
                format!("with `--dialect {name}`"),
            )
        });
        let mut choices = plain.into_iter().chain(machines).chain(dialects);
        let (_, flags) = choices.find(|(options, _)| self.is_accepted_with(options))?;
        Some(format!(
            "{} assembles {flags}; if it was written for that, the errors below do not apply",
            self.source.name()
        ))
    }

    fn is_accepted_with(&self, options: &Options) -> bool {
        let other = Assembler::new(self.source, options, self.finder);
        let is_different = other.target != self.target || options.dialect != self.options.dialect;

        is_different && {
            let result = other.read(Pass::Only, &mut Discard);
            let has_code = result
                .modules
                .iter()
                .any(|module| module.lengths.0 != [0; 4]);
            has_code && !result.diagnostics.has_errors()
        }
    }
}
