//! Finds another dialect or machine that accepts a source with errors.
//!
//! A program that was written for another tool can give dozens of errors, and one flag ends them
//! all. So that flag is named before the errors.

use super::engine::Pass;
use super::machine::surprising_choice;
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
        let plain = "without `--dialect` and `--machine`".to_owned();
        let mut choices = vec![(with(None, None), plain)];
        for &(name, machine) in Machine::NAMES {
            let flag = format!("with `--machine {name}`");
            choices.push((with(Some(machine), None), flag));
        }
        for &(name, dialect) in Named::NAMES {
            let flag = format!("with `--dialect {name}`");
            choices.push((with(None, Some(dialect)), flag));
        }
        let name = self.source.name();
        let accepted = choices
            .iter()
            .find(|(options, _)| self.is_accepted_with(options));
        let mut sentences = Vec::new();
        if self.options.named_machine().is_none()
            && let Some(reason) = surprising_choice(self.source, self.target.machine)
        {
            sentences.push(format!("{name} is taken for {}, {reason}", self.target));
        }
        if let Some((_, flags)) = accepted {
            sentences.push(format!(
                "{name} assembles {flags}; that is right only if it was written for it"
            ));
        }
        (!sentences.is_empty()).then(|| sentences.join("; "))
    }

    fn is_accepted_with(&self, options: &Options) -> bool {
        let other = Assembler::new(self.source, options, self.finder);
        let is_different = other.target != self.target || options.dialect != self.options.dialect;
        if !is_different {
            return false;
        }
        let result = other.read(Pass::Only, &mut Discard);
        let has_code = result
            .modules
            .iter()
            .any(|module| module.lengths.0 != [0; 4]);
        has_code && !result.diagnostics.has_errors()
    }
}
