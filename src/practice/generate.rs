//! Small problems from a seed. A name such as `code-xe-42` gives the same problem on every
//! computer, so an instructor can set it with a link.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::machine::{machines_for, practice_of};
use super::marking::NO_RECORD;
use super::terms::SignedNames;
use super::{Practice, PracticeError, PracticeKind, Worksheet, targets};
use crate::asm::Options;
use crate::isa::{Machine, Named};
use crate::load::Loader;
use crate::source::{NO_FILES, Source};
use crate::suite::{Dice, Feature, Suite, Tool};

/// About one program in ten suits a problem, so this many are never needed.
const MOST_TRIES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProblemName {
    pub(super) kind: PracticeKind,
    pub(super) machine: Machine,
    pub(super) seed: u32,
}

/// A kind of problem, with the name and the title of each machine that it is generated for.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct OfferedKind {
    name: &'static str,
    title: &'static str,
    machines: Vec<(&'static str, &'static str)>,
    /// Such a problem can also be about the student's own file.
    takes_a_file: bool,
}

pub fn problem_menu() -> Vec<OfferedKind> {
    let mut menu = Vec::new();
    for &(name, kind) in PracticeKind::NAMES {
        let machines = machines_for(kind).iter();
        menu.push(OfferedKind {
            name,
            title: kind.title(),
            machines: Vec::from_iter(machines.map(|it| (it.name(), it.architecture().title))),
            takes_a_file: kind != PracticeKind::Targets,
        });
    }
    menu
}

impl FromStr for ProblemName {
    type Err = PracticeError;

    fn from_str(text: &str) -> Practice<Self> {
        if let [kind, machine, seed] = Vec::from_iter(text.split('-'))[..]
            && let Some(kind) = PracticeKind::named(kind)
            && let Some(machine) = Machine::named(machine)
            && let Ok(seed) = seed.parse()
            && machines_for(kind).contains(&machine)
        {
            return Ok(ProblemName {
                kind,
                machine,
                seed,
            });
        }
        Err(PracticeError::UnknownName(text.chars().take(60).collect()))
    }
}

impl fmt::Display for ProblemName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, machine) = (self.kind.name(), self.machine.name());
        write!(f, "{kind}-{machine}-{}", self.seed)
    }
}

pub(super) struct GeneratedProgram {
    pub source: Source,
    pub load_address: Option<u32>,
}

impl ProblemName {
    pub fn worksheet(self) -> Practice<Worksheet> {
        if self.kind == PracticeKind::Targets {
            let mut dice = Dice::new(self.seed.into());
            let situation = (practice_of(self.machine).situation)(&mut dice);
            let target = self.options().target_for(self.machine);
            return Ok(targets::worksheet(&situation, &mut dice, target));
        }
        Ok(self.program_and_worksheet()?.1)
    }

    pub(super) fn options(self) -> Options {
        Options {
            machine: Some(self.machine),
            ..Options::default()
        }
    }

    /// The seed's first program that is small, and still has enough to ask about.
    pub(super) fn program_and_worksheet(self) -> Practice<(GeneratedProgram, Worksheet)> {
        let (options, suite) = (self.options(), self.suite());
        for number in 1..=MOST_TRIES {
            let Some(program) = self.small_program(&suite, number) else {
                continue;
            };
            let loader = Loader {
                at: program.load_address,
                ..Loader::new(&options, &NO_FILES)
            };
            let files = std::slice::from_ref(&program.source);
            if let Ok(sheet) = Worksheet::of_program(self.kind, files, loader)
                && self.is_worth_setting(&sheet)
            {
                return Ok((program, sheet));
            }
        }
        Err(PracticeError::UnknownName(self.to_string()))
    }

    fn suite(self) -> Suite {
        // Half of the problems on Modification records have control sections.
        let has_sections = self.kind == PracticeKind::Linking
            || self.kind == PracticeKind::Modifications && self.seed % 2 == 1;
        let tool = if has_sections {
            Tool::Loader
        } else {
            Tool::Assembler
        };
        let mut suite = Suite::new(tool, self.options());
        suite.seed = self.seed.into();
        suite.skip = vec![Feature::Blocks];
        if self.kind == PracticeKind::Fixups {
            suite.skip.extend([Feature::Literals, Feature::Equ]);
        }
        suite
    }

    fn small_program(self, suite: &Suite, number: usize) -> Option<GeneratedProgram> {
        let mut program = suite.random_program(number);
        let sizes = if suite.tool == Tool::Loader {
            14..=22
        } else {
            8..=12
        };
        if !sizes.contains(&program.lines.len()) {
            return None;
        }
        // No exam has an operand such as `LISTA-LISTA`.
        for line in &program.lines {
            let operand = line.rsplit(' ').next().unwrap_or_default();
            if !SignedNames::of(operand).cancelling().is_empty() {
                return None;
            }
        }
        // A field that waits for BASE as well is beyond the book's one-pass assembler.
        if suite.tool == Tool::Assembler && self.kind != PracticeKind::Fixups {
            (practice_of(self.machine).extend)(&mut program.lines, &mut Dice::new(suite.seed));
        }
        Some(GeneratedProgram {
            source: Source::unlimited("problem", program.plain_text()),
            load_address: program.load_address.filter(|&at| at > 0),
        })
    }

    fn is_worth_setting(self, sheet: &Worksheet) -> bool {
        let answers = Vec::from_iter(sheet.exercises.iter().map(|it| it.answer.as_str()));
        match self.kind {
            // Some list has more than one field.
            PracticeKind::Fixups => answers.len() >= 4 && answers.iter().any(|it| it.contains(',')),
            PracticeKind::Modifications => {
                answers.iter().filter(|&&it| it != NO_RECORD).count() >= 2
            }
            PracticeKind::Linking => (7..=12).contains(&answers.len()),
            _ => true,
        }
    }
}
