//! Problems like those of an exam, and the marking of a student's answers.
//!
//! No key is worked out here. Each comes from the real assembler, loader or interpreter, and its
//! working comes from `explain`. What is said about a wrong answer is a fact about that answer, and
//! never a guess at what the student was thinking.
//!
//! | File | Job |
//! |---|---|
//! | `locations`, `code`, `fixups`, `modifications` | Exercises on assembling a source. |
//! | `linking` | Exercises on loading object programs. |
//! | `targets`, `other_targets` | Exercises on instructions in hex. |
//! | `generate` | Makes a small problem from a seed. |
//! | `marking`, `typed` | Reads an answer, and says what is wrong with it. |

mod code;
mod fixups;
mod generate;
mod linking;
mod locations;
mod machine;
mod marking;
mod mips;
mod modifications;
mod other_targets;
mod sic;
mod targets;
mod terms;
#[cfg(test)]
mod tests;
mod typed;

use serde::Serialize;

pub use generate::{OfferedKind, ProblemName, problem_menu};
pub use marking::Marking;

use crate::analysis::{Analysis, WorkedStatement};
use crate::asm::{Event, Options, is_object};
use crate::isa::{Named, Target};
use crate::load::Loader;
use crate::object::Module;
use crate::source::{Diagnostics, Source};
use marking::AnswerKey;

/// Nobody assembles a longer program by hand.
const MOST_LINES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PracticeKind {
    Locations,
    Code,
    Targets,
    Fixups,
    Modifications,
    Linking,
}

/// These names stand in links, so they must never change.
impl Named for PracticeKind {
    const NAMES: &[(&str, Self)] = &[
        ("locations", Self::Locations),
        ("code", Self::Code),
        ("targets", Self::Targets),
        ("fixups", Self::Fixups),
        ("modifications", Self::Modifications),
        ("linking", Self::Linking),
    ];
}

impl PracticeKind {
    fn title(self) -> &'static str {
        match self {
            PracticeKind::Locations => "Locations and SYMTAB",
            PracticeKind::Code => "Object code",
            PracticeKind::Targets => "Target addresses",
            PracticeKind::Fixups => "Fix-ups of one pass",
            PracticeKind::Modifications => "Modification records",
            PracticeKind::Linking => "ESTAB and linking",
        }
    }
}

/// One problem. In its sentences, code stands between backquotes.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Worksheet {
    title: String,
    task: String,
    /// What the student is given: a source, some records, or registers and memory.
    lines: Vec<String>,
    exercises: Vec<Exercise>,
    #[serde(skip)]
    target: Target,
}

/// One answer that a problem asks for.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Exercise {
    /// Neighbours with the same heading stand under it together.
    heading: String,
    subject: String,
    remark: Option<String>,
    /// The index of the given line that it is about.
    line: Option<usize>,
    /// The right answer, as a student writes it.
    answer: String,
    /// An answer of this kind may be long.
    is_long: bool,
    working: String,
    #[serde(skip)]
    key: AnswerKey,
}

#[derive(Debug, thiserror::Error)]
pub enum PracticeError {
    #[error(transparent)]
    Program(#[from] Diagnostics),
    /// The text says why the program gives no problem of this kind.
    #[error("{0}")]
    Unsuitable(&'static str),
    #[error("this program has more than {MOST_LINES} lines")]
    TooLong,
    #[error("there is no problem called `{0}`")]
    UnknownName(String),
}

type Practice<T> = Result<T, PracticeError>;

impl Exercise {
    fn new(heading: &str, subject: String, key: AnswerKey, working: String) -> Exercise {
        Exercise {
            heading: heading.to_owned(),
            subject,
            remark: None,
            line: None,
            answer: key.text(),
            is_long: matches!(key, AnswerKey::List(_) | AnswerKey::Records(_)),
            working,
            key,
        }
    }

    fn on_line(self, line: usize) -> Exercise {
        Exercise {
            line: Some(line),
            ..self
        }
    }
}

impl Worksheet {
    fn new(kind: PracticeKind, target: Target, task: String, lines: Vec<String>) -> Worksheet {
        Worksheet {
            title: format!("{}, {}", kind.title(), target.architecture().title),
            task,
            lines,
            exercises: Vec::new(),
            target,
        }
    }

    /// A problem about a program. Only linking looks at more than its first file.
    pub fn of_program(kind: PracticeKind, files: &[Source], loader: Loader) -> Practice<Worksheet> {
        // The exercises use the book's Modification records, and its way to print a record.
        let options = Options {
            carets: true,
            relocation: None,
            ..*loader.options
        };
        let loader = Loader {
            options: &options,
            ..loader
        };
        let assembled = || WorkedSource::new(&files[0], loader);
        let sheet = match kind {
            PracticeKind::Locations => locations::worksheet(&assembled()?, &options),
            PracticeKind::Code => code::worksheet(&assembled()?),
            PracticeKind::Fixups => fixups::worksheet(&assembled()?)?,
            PracticeKind::Modifications => modifications::worksheet(&assembled()?)?,
            PracticeKind::Linking => linking::worksheet(files, loader)?,
            PracticeKind::Targets => {
                let reason = "problems on target addresses are not made from a file";
                return Err(PracticeError::Unsuitable(reason));
            }
        };
        if sheet.exercises.is_empty() {
            let reason = "this program has nothing to ask about in a problem of this kind";
            return Err(PracticeError::Unsuitable(reason));
        }
        Ok(sheet)
    }
}

/// A source with no errors. A statement's index is also that of its line on the worksheet.
struct WorkedSource {
    analysis: Analysis,
    statements: Vec<WorkedStatement>,
    target: Target,
}

impl WorkedSource {
    fn new(source: &Source, loader: Loader) -> Practice<WorkedSource> {
        if is_object(source) {
            let reason = "this file holds object records, and this kind of problem needs a source";
            return Err(PracticeError::Unsuitable(reason));
        }
        let analysis = Analysis::new(source, loader.options, loader.finder);
        let events = analysis.events.iter();
        if events.filter(|it| matches!(it, Event::Line { .. })).count() > MOST_LINES {
            return Err(PracticeError::TooLong);
        }
        Ok(WorkedSource {
            statements: analysis.statements()?,
            target: analysis.target,
            analysis,
        })
    }

    /// A worksheet that gives the source with its locations.
    fn worksheet(&self, kind: PracticeKind, task: &str) -> Worksheet {
        let width = self.target.architecture().address_digits + 2;
        let mut lines = Vec::new();
        for statement in &self.statements {
            let location = statement.location.map(|it| self.target.address(it));
            let location = location.unwrap_or_default();
            lines.push(format!("{location:width$}{}", statement.line));
        }
        Worksheet::new(kind, self.target, task.to_owned(), lines)
    }

    /// A heading that also names the control section, if there are several.
    fn heading(&self, title: &str, section: usize) -> String {
        let modules = &self.analysis.modules;
        match modules.get(section) {
            Some(module) if modules.len() > 1 => format!("{title} of {}", module.name),
            _ => title.to_owned(),
        }
    }
}

/// The records of a machine with segments are loadgo's own, so no exam asks for them.
fn require_book_records(target: Target) -> Practice<()> {
    if target.architecture().has_segments {
        let reason = "this kind of problem is about the book's records, for SIC or SIC/XE";
        return Err(PracticeError::Unsuitable(reason));
    }
    Ok(())
}

fn require_relocatable(module: &Module) -> Practice<()> {
    if module.is_absolute() {
        let reason = "this program does not start at 0, so it is absolute, and is never relocated";
        return Err(PracticeError::Unsuitable(reason));
    }
    Ok(())
}
