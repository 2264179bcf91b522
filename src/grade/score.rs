//! One student's score. Nothing here can fail: whatever goes wrong is a finding.

use serde::Serialize;

use super::diff::{compare_layout, compare_programs};
use super::finding::{Aspect, Cause, Finding};
use super::reference::{Reference, fixup_count};
use super::rubric::{Rubric, Task};
use crate::asm::{is_object, is_source};
use crate::isa::Named;
use crate::object::{ObjectFile, Record, Referent, Relocation, RelocationName};
use crate::source::Source;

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
    /// Other files that could be the answer, and would score less.
    pub passed_over: Vec<String>,
}

/// Rounds down, so that only right work gets 100.
fn rounded(score: f64) -> f64 {
    (score * 10.0 + 1e-9).floor() / 10.0
}

fn unreadable(reason: &str) -> (f64, Vec<Finding>) {
    (0.0, vec![Cause::Unreadable.says(reason)])
}

impl Rubric {
    /// Whether a task names this file as its answer.
    pub fn asks_for(&self, name: &str) -> bool {
        self.tasks.iter().any(|task| task.takes(name))
    }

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
        let candidates = files
            .iter()
            .filter(|file| is_only_answer || self.takes(&file.name));
        let mut graded: Vec<TaskGrade> = candidates.map(|file| self.grade_file(file)).collect();
        let is_readable = |grade: &TaskGrade| {
            grade
                .findings
                .iter()
                .all(|finding| finding.cause != Cause::Unreadable)
        };
        graded.sort_by(|a, b| {
            b.score
                .total_cmp(&a.score)
                .then(is_readable(b).cmp(&is_readable(a)))
        });
        let mut graded = graded.into_iter();
        let Some(mut best) = graded.next() else {
            let reason = match &self.file {
                Some(pattern) if !files.is_empty() => format!("no file is named {pattern}"),
                _ => "nothing was submitted".into(),
            };
            return self.outcome(None, 0.0, vec![Cause::Unreadable.says(reason)]);
        };
        let rivals = graded.filter(|other| 0.0 < other.score && other.score < best.score);
        best.passed_over = rivals.filter_map(|other| other.file).collect();
        best
    }

    fn takes(&self, name: &str) -> bool {
        self.file.as_ref().is_none_or(|pattern| fits(pattern, name))
    }

    fn grade_file(&self, file: &Submitted) -> TaskGrade {
        let (score, mut findings) = match &file.content {
            Ok(source) => self.judge(source),
            Err(reason) => unreadable(reason),
        };
        findings.truncate(MAX_FINDINGS);
        self.outcome(Some(file.name.clone()), rounded(score), findings)
    }

    fn outcome(&self, file: Option<String>, score: f64, findings: Vec<Finding>) -> TaskGrade {
        TaskGrade {
            task: self.name.clone(),
            file,
            score,
            findings,
            passed_over: Vec::new(),
        }
    }

    fn judge(&self, source: &Source) -> (f64, Vec<Finding>) {
        match &self.reference {
            Some(reference) => self.judge_records(reference, source),
            None if is_object(source) => {
                unreadable("this is an object program, and the task asks for its source")
            }
            None => {
                let findings = self.run_trials(source);
                let lost: f64 = findings.iter().map(|finding| finding.share).sum();
                (100.0 * (1.0 - lost).max(0.0), findings)
            }
        }
    }

    fn judge_records(&self, reference: &Reference, source: &Source) -> (f64, Vec<Finding>) {
        let file = ObjectFile::read(source);
        if !file.has_text() && !is_object(source) {
            return unreadable(if is_source(source) {
                "this is a source, and the task asks for its object program"
            } else {
                "the file holds no object program"
            });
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
            let finding = Cause::NotOnePass.says("the forward references are not mended by fix-up records")
.because("one pass writes a placeholder, and another Text record when the symbol is defined");
            findings.insert(0, finding);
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
}

/// Whether most of the forward references come with a fix-up record. Counting them, rather than
/// matching their addresses, keeps a shifted program from being charged twice.
fn is_one_pass(reference: &Reference, file: &ObjectFile) -> bool {
    2 * fixup_count(file) >= fixup_count(&reference.one_pass)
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
