//! One student's score. Nothing here can fail: whatever goes wrong is a finding.

use serde::Serialize;

use super::diff::{compare_layout, compare_programs};
use super::finding::{Aspect, Cause, Finding};
use super::reference::{Reference, fixup_count};
use super::rubric::{Rubric, Task};
use crate::asm::{Finder, Options, is_object, is_source, no_files};
use crate::isa::Named;
use crate::load::{Ending, Loader, Process};
use crate::object::{ObjectFile, Record, Referent, Relocation, RelocationName};
use crate::source::{Diagnostic, Source};
use crate::vm::Captured;

/// More findings than this help nobody, and they would make a class's report large.
const MAX_FINDINGS: usize = 20;

/// One of a student's files, or why it cannot be read.
pub struct Submitted {
    pub name: String,
    pub content: Result<Source, String>,
}

#[derive(Serialize)]
pub struct Grade {
    pub submission: String,
    /// From 0 to 100, rounded down to a tenth.
    pub score: f64,
    pub tasks: Vec<TaskGrade>,
}

#[derive(Serialize)]
pub struct TaskGrade {
    pub task: String,
    pub file: Option<String>,
    pub score: f64,
    pub findings: Vec<Finding>,
}

/// A run with its expected output.
pub struct Trial {
    pub input: String,
    pub output: Vec<u8>,
    /// Ignores blanks at the ends of lines and of the output.
    pub trim: bool,
    pub max_steps: u64,
    pub max_output: usize,
}

/// Rounds down, so that only right work gets 100.
fn rounded(score: f64) -> f64 {
    (score * 10.0 + 1e-9).floor() / 10.0
}

impl Rubric {
    pub fn grade(&self, submission: &str, files: &[Submitted]) -> Grade {
        // A lone file for a lone task is the answer, whatever it is called.
        let is_only_answer = self.tasks.len() == 1 && files.len() == 1;
        let tasks: Vec<TaskGrade> = self
            .tasks
            .iter()
            .map(|task| task.grade(files, is_only_answer))
            .collect();
        let earned: f64 = self
            .tasks
            .iter()
            .zip(&tasks)
            .map(|(task, grade)| task.points * grade.score)
            .sum();
        let score = rounded(earned / self.tasks.iter().map(|task| task.points).sum::<f64>());
        Grade {
            submission: submission.to_owned(),
            score,
            tasks,
        }
    }
}

/// Whether a file's name fits a pattern in which `*` stands for anything, in any case.
fn fits(pattern: &str, path: &str) -> bool {
    let pattern = pattern.to_lowercase();
    let path = path.to_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    let Some((first, after)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, last) = after.rsplit_once('*').unwrap_or(("", after));
    let inner = name
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    inner
        .and_then(|inner| {
            middle
                .split('*')
                .try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))
        })
        .is_some()
}

impl Task {
    /// Of several files that could be the answer, the best counts.
    fn grade(&self, files: &[Submitted], is_only_answer: bool) -> TaskGrade {
        let candidates = files.iter().filter(|file| {
            is_only_answer
                || self
                    .file
                    .as_ref()
                    .is_none_or(|pattern| fits(pattern, &file.name))
        });
        let graded = candidates.map(|file| {
            let (score, mut findings) = file.content.as_ref().map_or_else(
                |reason| (0.0, vec![Cause::Unreadable.says(reason)]),
                |source| self.judge(source),
            );
            findings.truncate(MAX_FINDINGS);
            TaskGrade {
                task: self.name.clone(),
                file: Some(file.name.clone()),
                score: rounded(score),
                findings,
            }
        });
        let merit = |grade: &TaskGrade| {
            (
                grade.score,
                grade
                    .findings
                    .first()
                    .is_none_or(|finding| finding.cause != Cause::Unreadable),
            )
        };
        graded
            .reduce(|best, next| {
                if merit(&next) > merit(&best) {
                    next
                } else {
                    best
                }
            })
            .unwrap_or_else(|| {
                let reason = self
                    .file
                    .as_ref()
                    .filter(|_| !files.is_empty())
                    .map_or("nothing was submitted".into(), |pattern| {
                        format!("no file is named {pattern}")
                    });
                TaskGrade {
                    task: self.name.clone(),
                    file: None,
                    score: 0.0,
                    findings: vec![Cause::Unreadable.says(reason)],
                }
            })
    }

    fn judge(&self, source: &Source) -> (f64, Vec<Finding>) {
        let Some(reference) = &self.reference else {
            if is_object(source) {
                return (
                    0.0,
                    vec![
                        Cause::Unreadable
                            .says("this is an object program, and the task asks for its source"),
                    ],
                );
            }
            let findings = self.run_trials(source);
            return (
                100.0 * (1.0 - findings.iter().map(|finding| finding.share).sum::<f64>()).max(0.0),
                findings,
            );
        };
        let file = ObjectFile::read(source);
        if file.text_records().next().is_none() && !is_object(source) {
            let reason = if is_source(source) {
                "this is a source, and the task asks for its object program"
            } else {
                "the file holds no object program"
            };
            return (0.0, vec![Cause::Unreadable.says(reason)]);
        }
        let verdict = compare_programs(reference, &file);
        let mut findings = verdict.findings;
        let is_right = findings.is_empty();
        findings.extend(self.check_style(reference, &file));
        if is_right {
            let model = if self.without_fixups.is_some() {
                &reference.one_pass
            } else {
                reference.records_like(&file)
            };
            findings
                .extend(compare_layout(model, &file).filter(|_| self.weight(Aspect::Layout) > 0.0));
        }
        findings.extend(self.run_trials(source));
        let mut score = self.weigh(reference, &findings, verdict.coverage);
        if let Some(cap) = self
            .without_fixups
            .filter(|_| !is_one_pass(reference, &file) && verdict.coverage > 0.0)
        {
            let finding =
                Cause::NotOnePass.says("the forward references are not mended by fix-up records");
            findings.insert(0, finding.because("a one-pass assembler writes a placeholder, and another Text record when the symbol is defined"));
            score = score.min(cap);
        }
        (score, findings)
    }

    fn weight(&self, aspect: Aspect) -> f64 {
        self.weights
            .all()
            .iter()
            .find(|(other, _)| *other == aspect)
            .map_or(0.0, |&(_, weight)| weight)
    }

    /// An aspect that the reference does not have counts only if the submission spoils it. The
    /// others count as far as there is a program at all.
    fn weigh(&self, reference: &Reference, findings: &[Finding], coverage: f64) -> f64 {
        let modules = || reference.sections.iter().map(|section| &section.module);
        let mut lost_on_records = 0.0_f64;
        let mut lost_on_runs = 0.0;
        let mut possible = 0.0;
        for (aspect, weight) in self.weights.all() {
            let costs: Vec<f64> = findings
                .iter()
                .filter(|finding| finding.cause.aspect() == aspect)
                .map(|finding| finding.share.max(finding.cause.cost()))
                .collect();
            let (applies, scale) = match aspect {
                Aspect::Bytes => (true, if coverage > 0.0 { 1.0 } else { 0.0 }),
                Aspect::Relocation => (
                    modules().any(|module| !module.modifications.is_empty()),
                    coverage,
                ),
                Aspect::Linkage => (
                    modules().any(|module| {
                        !module.definitions.is_empty() || !module.references.is_empty()
                    }),
                    coverage,
                ),
                Aspect::Runs => (!self.trials.is_empty(), 1.0),
                Aspect::Form | Aspect::Entry | Aspect::Layout => (true, coverage),
            };
            // A few wrong items are already charged as findings.
            let scale = if scale > 0.8 { 1.0 } else { scale };
            if applies || !costs.is_empty() {
                let lost = if aspect == Aspect::Runs {
                    &mut lost_on_runs
                } else {
                    &mut lost_on_records
                };
                *lost += weight * (1.0 - scale * (1.0 - costs.iter().sum::<f64>()).max(0.0));
                possible += weight;
            }
        }
        // A failed run is mostly a fault in the records seen again, so only the larger loss is charged.
        let lost = if coverage > 0.0 {
            lost_on_records.max(lost_on_runs)
        } else {
            lost_on_records + lost_on_runs
        };
        if possible > 0.0 {
            100.0 * (1.0 - lost / possible)
        } else {
            100.0 * f64::from(findings.is_empty())
        }
    }

    /// A style that the task names must be the one used.
    fn check_style(&self, reference: &Reference, file: &ObjectFile) -> Option<Finding> {
        let (wanted, given) = (style(&reference.two_pass)?, style(file)?);
        let finding = Cause::RelocationStyle
            .says("relocation is written in another style than the task asks for")
            .between(wanted.name(), given.name());
        (self.options.relocation.is_some() && wanted != given).then_some(finding)
    }

    fn run_trials(&self, source: &Source) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (number, trial) in (1..).zip(&self.trials) {
            let shown = |bytes: &[u8]| {
                format!(
                    "\"{}\"{}",
                    bytes[..bytes.len().min(200)].escape_ascii(),
                    if bytes.len() > 200 { "..." } else { "" }
                )
            };
            let finding = match run_program(source, &self.with, &self.options, &no_files, trial) {
                Ok(output) if trial.accepts(&output) => continue,
                Ok(output) => {
                    let message = format!(
                        "run {number}, with the input {}, prints something else",
                        shown(trial.input.as_bytes())
                    );
                    Cause::WrongOutput
                        .says(message)
                        .between(shown(&trial.output), shown(&output))
                        .keyed(number)
                }
                Err(failure) => *failure,
            };
            findings.push(Finding {
                share: 1.0 / self.trials.len() as f64,
                ..finding
            });
        }
        super::finding::merge(findings)
    }
}

impl Trial {
    fn accepts(&self, output: &[u8]) -> bool {
        let lines = |bytes: &[u8]| {
            bytes
                .trim_ascii_end()
                .split(|&byte| byte == b'\n')
                .map(|line| line.trim_ascii_end().to_vec())
                .collect::<Vec<_>>()
        };
        output == self.output || self.trim && lines(output) == lines(&self.output)
    }
}

/// Runs a program with nothing but the trial's input to read, and returns its output.
pub fn run_program(
    source: &Source,
    with: &[Source],
    options: &Options,
    finder: Finder,
    trial: &Trial,
) -> Result<Vec<u8>, Box<Finding>> {
    let failure = |error: &Diagnostic| {
        let line = error
            .place
            .as_ref()
            .filter(|place| place.source.name() == source.name())
            .map(|place| place.line_number());
        Box::new(Finding {
            actual_line: line,
            ..Cause::RunFailed
                .says(error.message())
                .because(error.hint())
                .keyed(error.message())
        })
    };
    let loader = Loader::new(options, finder);
    let sources: Vec<Source> = with.iter().chain([source]).cloned().collect();
    let program = loader.load(&sources).map_err(|errors| {
        errors.iter().find(|error| error.is_error()).map_or_else(
            || Box::new(Cause::RunFailed.says("it does not load")),
            failure,
        )
    })?;
    let mut host = Captured::new(trial.input.as_bytes(), trial.max_output);
    match Process::start(program, loader, &[]).run(&mut host, trial.max_steps) {
        Ending::Exit(_) | Ending::RanOffEnd => Ok(host.output),
        Ending::Fault(fault) => Err(failure(&fault)),
        Ending::Io(_) => Err(Box::new(Cause::RunFailed.says(format!(
            "the program writes more than {} bytes",
            trial.max_output
        )))),
    }
}

/// Whether most of the forward references come with a fix-up record. Counting them, rather than
/// matching their addresses, keeps a shifted program from being charged twice.
fn is_one_pass(reference: &Reference, file: &ObjectFile) -> bool {
    let wanted = fixup_count(&reference.one_pass);
    // Program blocks make even a two-pass assembler go back now and then. An object file as the
    // reference has no two-pass form to show that.
    let anyway = Some(fixup_count(&reference.two_pass))
        .filter(|&count| count < wanted)
        .unwrap_or(0);
    2 * fixup_count(file).saturating_sub(anyway) >= wanted - anyway
}

fn style(file: &ObjectFile) -> Option<Relocation> {
    let is_own = |name: &str| {
        file.modules.iter().any(|module| {
            *module.name == *name && !module.references.iter().any(|r| *r.name == *name)
        })
    };
    file.records.iter().find_map(|(record, _)| match record {
        Record::Text(text) if text.mask.is_some() => Some(Relocation::Bits),
        Record::Modify {
            name: RelocationName::Number(_),
            ..
        } => Some(Relocation::Numbered),
        Record::Modify {
            name: RelocationName::Bare,
            ..
        } => Some(Relocation::Bare),
        Record::Modify {
            name: RelocationName::Given(Referent::Symbol(name)),
            ..
        } if is_own(name) => Some(Relocation::Named),
        _ => None,
    })
}
