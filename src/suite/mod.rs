//! The suite of small programs with which `loadgo test` tries a student's assembler, loader or
//! macro processor.
//!
//! [`catalogue`] holds the built-in programs, and [`random`] makes more. No answer is stored: each
//! [`Test`] gets it from this project's own tool. [`verdict`] judges what the student's tool did,
//! [`blame`] charges each fault to one feature, and [`faults()`] tells each fault once. The front
//! end runs the student's tool; this module runs nothing.

mod attempt;
mod blame;
mod catalogue;
mod expansion;
mod faults;
mod feature;
mod format;
mod launch;
mod machine;
mod mips;
mod program;
mod random;
mod refusal;
mod shrink;
mod sic;
mod test;
#[cfg(test)]
mod tests;
mod variants;
mod verdict;

use std::sync::Arc;

pub use attempt::{Attempt, RunEnd, ShownRun, has_records};
pub use faults::{FeatureTally, ToolFault, faults, tallies};
pub use feature::Feature;
pub use format::{FieldColumns, FieldLayout, SourceFormat};
pub use launch::{Launch, RunPlan, stays_inside};
use program::TestProgram;
pub use random::Dice;
pub use test::{Test, TestFile, USUAL_LOAD_ADDRESS};
pub use variants::Variant;
pub use verdict::TestResult;

use crate::asm::Options;
use crate::diff::TableKind;
use crate::isa::{Machine, Named, Target};
use crate::source::{Diagnostics, Source};

/// What the student has written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Assembler,
    Loader,
    MacroProcessor,
}

impl Named for Tool {
    const NAMES: &[(&str, Self)] = &[
        ("assembler", Self::Assembler),
        ("loader", Self::Loader),
        ("macros", Self::MacroProcessor),
    ];
}

/// Which programs are tried, and what the student's tool must make of them.
#[derive(Clone)]
pub struct Suite {
    pub tool: Tool,
    pub options: Options,
    /// Only these features are tested. If there are none, all are.
    pub features: Vec<Feature>,
    /// No program uses one of these.
    pub skip: Vec<Feature>,
    pub requires_fixups: bool,
    pub has_faulty_sources: bool,
    pub format: SourceFormat,
    /// What the tool writes, if that is a table.
    pub product: Option<TableKind>,
    pub random_programs: usize,
    pub seed: u64,
    /// The course's own sources.
    pub own: Vec<Source>,
}

#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    #[error("{0}")]
    Mismatch(&'static str),
    #[error("this tool and this machine have no test for the chosen features")]
    NoPrograms,
    #[error("the test {0} does not assemble with these options; skip its feature")]
    Unsound(String),
    #[error(transparent)]
    OwnSource(Diagnostics),
}

impl Suite {
    pub fn new(tool: Tool, options: Options) -> Suite {
        let machine = Some(options.named_machine().unwrap_or(Target::default().machine));
        Suite {
            tool,
            options: Options { machine, ..options },
            features: Vec::new(),
            skip: Vec::new(),
            requires_fixups: false,
            has_faulty_sources: false,
            format: SourceFormat::default(),
            product: None,
            random_programs: 0,
            seed: 1,
            own: Vec::new(),
        }
    }

    fn machine(&self) -> Machine {
        self.options.machine.unwrap_or(Target::default().machine)
    }

    /// The chosen tests, in the order of the book's sections. The test of the basics comes first,
    /// even if it is not chosen, because it shows which faults lie in the scaffolding.
    pub fn tests(&self) -> Result<Vec<Arc<Test>>, SuiteError> {
        self.check()?;
        let mut programs = catalogue::programs(self.tool, self.machine());
        if programs.is_empty() {
            return Err(SuiteError::NoPrograms);
        }
        programs.retain(|program| {
            let is_skipped = program.features.iter().any(|it| self.skip.contains(it));
            !is_skipped && (self.is_chosen(program.feature()) || program.is_basic())
        });
        programs.extend((1..=self.random_programs).map(|number| self.random_program(number)));
        if self.is_chosen(Feature::Own) {
            programs.extend(TestProgram::own(&self.own, &self.format));
        }
        programs.sort_by_key(TestProgram::feature);
        if !programs.iter().any(|it| self.is_chosen(it.feature())) {
            return Err(SuiteError::NoPrograms);
        }
        let mut tests = Vec::new();
        for program in programs {
            let (name, is_own) = (program.name.clone(), program.given.is_some());
            tests.push(Arc::new(match self.prepare(program) {
                Ok(test) => test,
                Err(errors) if is_own => return Err(SuiteError::OwnSource(errors)),
                // Options such as `strict` may rule some programs out.
                Err(_) => return Err(SuiteError::Unsound(name)),
            }));
        }
        Ok(tests)
    }

    fn check(&self) -> Result<(), SuiteError> {
        let is_loaders = matches!(self.product, Some(TableKind::Map | TableKind::Memory));
        let reason = match self.tool {
            Tool::Assembler if is_loaders => "an assembler writes no load map or memory dump",
            Tool::Assembler if self.product.is_some() && self.requires_fixups => {
                "only an object program has fix-up records"
            }
            Tool::Loader if self.product.is_some() && !is_loaders => {
                "a loader is judged as `memory` or as `map`"
            }
            Tool::Loader if self.format.is_prescribed() => {
                "a loader reads records, so only `layout` can change the form of its input"
            }
            Tool::MacroProcessor if self.product.is_some() || self.requires_fixups => {
                "a macro processor writes a source, which is no table and has no fix-up records"
            }
            Tool::Assembler | Tool::MacroProcessor if self.format.layout == FieldLayout::Carets => {
                "only the records for a loader can have carets"
            }
            _ if self.format.layout != FieldLayout::Columns && self.format.has_own_columns() => {
                "fixed columns cannot be used with another layout"
            }
            _ => return Ok(()),
        };
        Err(SuiteError::Mismatch(reason))
    }

    /// A table may be right for a feature that the tool lacks, so that feature is not tested.
    fn can_show(&self, feature: Feature) -> bool {
        use Feature::*;
        match self.product {
            None | Some(TableKind::Memory) => true,
            Some(TableKind::Map) => matches!(feature, Basics | Sections | Files),
            Some(TableKind::Listing) => !matches!(feature, Records | Relocation),
            Some(_) => !matches!(
                feature,
                Records | Relocation | Indexing | Immediate | Indirect | Relative | Base
            ),
        }
    }

    pub fn is_chosen(&self, feature: Feature) -> bool {
        let is_usual = self.features.is_empty();
        let is_implied = match feature {
            Feature::OnePass => self.requires_fixups,
            // The book's linking loader looks for undefined and duplicate names itself.
            Feature::Errors => self.has_faulty_sources || is_usual && self.tool == Tool::Loader,
            // A course that prescribes one format does not ask for the others.
            Feature::Spelling => is_usual && !self.format.is_prescribed(),
            Feature::Random | Feature::Own => true,
            _ => is_usual && self.can_show(feature),
        };
        (is_implied || self.features.contains(&feature)) && !self.skip.contains(&feature)
    }
}
