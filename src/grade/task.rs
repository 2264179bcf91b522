//! Judges one file as the answer to one task. Nothing here can fail: whatever goes wrong is a
//! finding with a cost.

use serde::Serialize;

use super::record_rules::long_record_note;
use super::rubric::{Expected, RecordRules, Task};
use super::score::{self, FULL};
use crate::asm::{is_object, is_source};
use crate::diff::{
    Aspect, Cause, Charge, Finding, Judgement, Reference, ShownFinding, judge_if_listing,
    not_one_pass,
};
use crate::isa::Target;
use crate::object::ObjectFile;
use crate::source::{Source, count};
use crate::suite::FeatureTally;

/// More findings than this help nobody, and they would make a class's report large.
const MAX_FINDINGS: usize = 20;

#[derive(Serialize)]
pub struct TaskGrade {
    pub task: String,
    pub file: Option<String>,
    /// From 0 to 100. It is 100 less the costs of the findings.
    pub score: f64,
    pub findings: Vec<ShownFinding>,
    /// Other files that could be the answer, and do not count.
    pub passed_over: Vec<String>,
    /// The task's weight in the whole score.
    pub points: f64,
    /// Remarks that cost nothing.
    pub notes: Vec<String>,
    /// For an assembler, how many tests of each feature it passes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<FeatureTally>,
    #[serde(skip)]
    pub suitability: Suitability,
}

/// How well a file's kind suits a task. A file of a better kind counts, whatever it scores.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suitability {
    Unreadable,
    /// A listing, where the task would rather have records.
    Substitute,
    AsAsked,
}

/// A finding, and the points of 100 that it costs.
pub(super) struct Priced {
    finding: Finding,
    cost: f64,
}

impl Task {
    pub(super) fn grade_file(&self, source: &Source) -> TaskGrade {
        match &self.expected {
            Expected::Records(reference, rules) => self.grade_records(reference, rules, source),
            Expected::Table(reference, table) => {
                self.grade_table(table.judge(reference, source), source)
            }
            Expected::Assembler(_) => self.unreadable("an assembler is judged only by running it"),
            Expected::Program if is_object(source) => {
                self.unreadable("this is an object program, and the task asks for its source")
            }
            Expected::Program => {
                let mut notes = Vec::new();
                let findings = self.failed_runs(source, 100.0, &mut notes);
                TaskGrade {
                    notes,
                    ..self.graded(findings, Some(source))
                }
            }
        }
    }

    /// The grade when there is nothing to judge.
    pub(super) fn unreadable(&self, reason: &str) -> TaskGrade {
        self.graded(self.priced(Judgement::unreadable(reason)), None)
    }

    fn grade_table(&self, judgement: Judgement, source: &Source) -> TaskGrade {
        self.graded(self.priced(judgement), Some(source))
    }

    fn grade_records(
        &self,
        reference: &Reference,
        rules: &RecordRules,
        source: &Source,
    ) -> TaskGrade {
        let file = ObjectFile::read(source);
        if !file.has_text() {
            if rules.accepts_listing
                && let Some(judgement) = judge_if_listing(reference, source)
            {
                return TaskGrade {
                    suitability: Suitability::Substitute,
                    notes: vec![
                        "The file has no Text records, so it is judged as a listing.".into(),
                    ],
                    ..self.grade_table(judgement, source)
                };
            }
            if is_source(source) {
                return self
                    .unreadable("this is a source, and the task asks for its object program");
            }
            if !is_object(source) {
                return self.unreadable("the file holds no object program");
            }
        }
        let judgement = rules.judge(reference, &file);
        if judgement.is_hopeless {
            return self.graded(self.priced(judgement), Some(source));
        }
        // The runs take their weight's share of the score, and the records keep the rest.
        let for_records = score::weight_of_records(judgement.totals, &self.weights);
        let for_runs = if self.trials.is_empty() {
            0.0
        } else {
            self.weights.of(Aspect::Runs)
        };
        let share_of_runs = for_runs / (for_runs + for_records).max(f64::MIN_POSITIVE);
        let mut findings = self.priced(judgement);
        for priced in &mut findings {
            priced.cost *= 1.0 - share_of_runs;
        }
        let mut notes = Vec::from_iter(long_record_note(&file));
        findings.extend(self.failed_runs(source, 100.0 * share_of_runs, &mut notes));
        if let Some(cap) = rules.without_fixups
            && let Some(mut explanation) = not_one_pass(reference, &file)
        {
            explanation.message += &format!(", so the score is at most {cap}");
            let finding = explanation.at(Default::default());
            let score = 100.0 - findings.iter().map(|priced| priced.cost).sum::<f64>();
            let cost = (score - cap).max(0.0);
            findings.insert(0, Priced { finding, cost });
        }
        TaskGrade {
            notes,
            ..self.graded(findings, Some(source))
        }
    }

    fn priced(&self, judgement: Judgement) -> Vec<Priced> {
        let charges: Vec<Charge> = judgement
            .charges
            .iter()
            .map(|&(charge, _)| charge)
            .collect();
        let costs = match judgement.is_hopeless {
            true => vec![100.0],
            false => score::costs(&charges, judgement.totals, &self.weights),
        };
        let free = |finding| Priced { finding, cost: 0.0 };
        let mut findings: Vec<Priced> = judgement.findings.into_iter().map(free).collect();
        for (&(_, finding), cost) in judgement.charges.iter().zip(costs) {
            findings[finding].cost += cost;
        }
        findings
    }

    /// The runs share `points` equally.
    fn failed_runs(&self, source: &Source, points: f64, notes: &mut Vec<String>) -> Vec<Priced> {
        let cost = points / self.trials.len().max(1) as f64;
        let mut findings: Vec<Priced> = Vec::new();
        for finding in self.run_trials(source, notes) {
            match findings
                .iter_mut()
                .find(|known| known.finding.explanation == finding.explanation)
            {
                Some(known) => known.cost += cost,
                None => findings.push(Priced { finding, cost }),
            }
        }
        findings
    }

    pub(super) fn graded(&self, findings: Vec<Priced>, source: Option<&Source>) -> TaskGrade {
        let target = self
            .reference()
            .map_or(Target::default(), Reference::target);
        let is_unreadable = |priced: &Priced| priced.finding.explanation.cause == Cause::Unreadable;
        let suitability = match findings.iter().any(is_unreadable) {
            true => Suitability::Unreadable,
            false => Suitability::AsAsked,
        };
        let findings = shortened(findings);
        let costs: Vec<f64> = findings.iter().map(|priced| priced.cost).collect();
        let tenths = score::in_tenths(&costs);
        let show = |(priced, &tenths): (&Priced, &u32)| ShownFinding {
            cost: Some(f64::from(tenths) / 10.0),
            ..ShownFinding::new(&priced.finding, target, source)
        };
        TaskGrade {
            task: self.name.clone(),
            file: None,
            score: f64::from(FULL - tenths.iter().sum::<u32>()) / 10.0,
            findings: findings.iter().zip(&tenths).map(show).collect(),
            passed_over: Vec::new(),
            points: self.points,
            notes: Vec::new(),
            features: Vec::new(),
            suitability,
        }
    }
}

/// Keeps the first findings. For each cause of the others, one finding says how many are left out
/// and carries their cost, so that the costs still add up.
fn shortened(mut findings: Vec<Priced>) -> Vec<Priced> {
    let mut left_out = findings.split_off(MAX_FINDINGS.min(findings.len()));
    let cause = |priced: &Priced| priced.finding.explanation.cause;
    left_out.sort_by_key(cause);
    for group in left_out.chunk_by(|a, b| cause(a) == cause(b)) {
        let message = format!(
            "this report leaves out {} of this cause",
            count(group.len(), "more finding")
        );
        findings.push(Priced {
            finding: cause(&group[0]).says(message).at(Default::default()),
            cost: group.iter().map(|priced| priced.cost).sum(),
        });
    }
    findings
}
