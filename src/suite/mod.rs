//! The suite of small programs with which `loadgo test` tries another assembler.
//!
//! [`catalogue`] holds the built-in programs, and [`random`] makes more. No answer is stored: each
//! comes from assembling the program here. [`verdict`] judges what the other assembler did, and
//! [`faults()`] tells each fault once. The front end runs the assembler; this module runs nothing.

mod catalogue;
mod faults;
mod feature;
mod launch;
mod machine;
mod mips;
mod program;
mod random;
mod shrink;
mod sic;
#[cfg(test)]
mod tests;
mod verdict;

pub use faults::{AssemblerFault, FeatureTally, faults, tallies};
pub use feature::Feature;
pub use launch::{Launch, stays_inside};
pub use program::{FieldLayout, TestProgram};
pub use verdict::{Attempt, RunEnd, TestResult, has_records};

use crate::asm::Options;
use crate::diff::TableKind;
use crate::isa::{Machine, Target};

/// Which programs are tried, and what the assembler must make of them.
#[derive(Clone)]
pub struct Suite {
    pub machine: Machine,
    pub options: Options,
    /// Only these features are tested. If there are none, all are.
    pub features: Vec<Feature>,
    /// No program uses one of these.
    pub skip: Vec<Feature>,
    pub requires_fixups: bool,
    pub has_faulty_sources: bool,
    pub layout: FieldLayout,
    /// What the assembler writes, if that is not an object program.
    pub product: Option<TableKind>,
    pub random_programs: usize,
    pub seed: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    #[error("an assembler writes no load map or memory dump")]
    NotFromAnAssembler,
    #[error("this machine has no test for the chosen features")]
    NoPrograms,
    #[error("the test {0} does not assemble with these options; skip its feature")]
    Unsound(String),
}

impl Suite {
    pub fn new(options: Options) -> Suite {
        let machine = options.machine.unwrap_or(Target::default().machine);
        Suite {
            machine,
            options: Options {
                machine: Some(machine),
                ..options
            },
            features: Vec::new(),
            skip: Vec::new(),
            requires_fixups: false,
            has_faulty_sources: false,
            layout: FieldLayout::Columns,
            product: None,
            random_programs: 0,
            seed: 1,
        }
    }

    /// The chosen programs, in the order of the book's sections.
    pub fn programs(&self) -> Vec<TestProgram> {
        let mut programs = catalogue::programs(self.machine);
        programs.retain(|program| {
            self.tests(program.feature())
                && !program.features.iter().any(|it| self.skip.contains(it))
        });
        programs.extend((1..=self.random_programs).map(|number| self.random_program(number)));
        programs.sort_by_key(TestProgram::feature);
        programs
    }

    /// The programs, if they can all be used. Options such as `strict` may rule some out.
    pub fn checked_programs(&self) -> Result<Vec<TestProgram>, SuiteError> {
        if matches!(self.product, Some(TableKind::Map | TableKind::Memory)) {
            return Err(SuiteError::NotFromAnAssembler);
        }
        let programs = self.programs();
        match programs
            .iter()
            .find(|it| !it.is_faulty() && self.reference(it).is_err())
        {
            Some(program) => Err(SuiteError::Unsound(program.name.clone())),
            None if programs.is_empty() => Err(SuiteError::NoPrograms),
            None => Ok(programs),
        }
    }

    fn tests(&self, feature: Feature) -> bool {
        let is_named = self.features.contains(&feature);
        let is_chosen = match feature {
            Feature::OnePass => is_named || self.requires_fixups,
            Feature::Errors => is_named || self.has_faulty_sources,
            _ => is_named || self.features.is_empty(),
        };
        is_chosen && !self.skip.contains(&feature)
    }
}
