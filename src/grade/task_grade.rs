//! The grade of one task, and how findings become its score.

use super::review::Review;
use super::rubric::Task;
use super::score::{self, FULL};
use super::tool_task::FailedRun;
use crate::diff::{Charge, Finding, Judgement, Reference, ShownFinding};
use crate::isa::Target;
use crate::source::{Source, count};
use crate::suite::FeatureTally;
use serde::Serialize;

/// More findings than this help nobody, and they would make a class's report large.
const MAX_FINDINGS: usize = 20;

#[derive(Clone, Serialize)]
pub struct TaskGrade {
    pub task: String,
    pub file: Option<String>,
    /// From 0 to 100. It is 100 less the costs of the findings, or `None` if there is a `review`.
    pub score: Option<f64>,
    pub review: Option<Review>,
    pub findings: Vec<ShownFinding>,
    /// Other files that could be the answer, and do not count.
    pub passed_over: Vec<String>,
    /// The task's weight in the whole score.
    pub points: f64,
    /// Remarks that cost nothing.
    pub notes: Vec<String>,
    /// For a tool: how many tests of each feature it passes, and a run for each finding.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<FeatureTally>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<FailedRun>,
    /// The instructor has given the score.
    pub overridden: bool,
    /// A file that scores more than the one that the instructor has chosen, and its score.
    #[serde(skip)]
    pub better_file: Option<(String, f64)>,
    #[serde(skip)]
    pub suitability: Suitability,
}

/// How well a file's kind suits a task. A file of a better kind counts, whatever it scores.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suitability {
    /// It is not known what the file holds.
    Unreadable,
    /// It is certainly no answer: it is empty, or is another program or another kind of file.
    OtherWork,
    /// A listing, where the task would rather have records. Or a text that only may be a source.
    Substitute,
    AsAsked,
}

/// A finding, and the points of 100 that it costs.
pub(super) struct Priced {
    pub finding: Finding,
    pub cost: f64,
}

impl TaskGrade {
    pub fn is_answer(&self) -> bool {
        self.suitability >= Suitability::Substitute
    }

    pub(super) fn names_file(&self, name: &str) -> bool {
        self.file
            .iter()
            .chain(&self.passed_over)
            .any(|own| own == name)
    }

    pub(super) fn set_score(&mut self, score: f64) {
        (self.score, self.review, self.overridden) = (Some(score), None, true);
        self.forget_costs();
    }

    pub(super) fn needing(mut self, review: Review) -> TaskGrade {
        (self.score, self.review) = (None, Some(review));
        self.forget_costs();
        self
    }

    fn forget_costs(&mut self) {
        for finding in &mut self.findings {
            finding.cost = None;
        }
    }

    pub(super) fn suiting(self, suitability: Suitability) -> TaskGrade {
        TaskGrade {
            suitability,
            ..self
        }
    }
}

impl Task {
    pub(super) fn priced(&self, judgement: Judgement) -> Vec<Priced> {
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

    pub(super) fn graded(&self, findings: Vec<Priced>, source: Option<&Source>) -> TaskGrade {
        let target = self
            .reference()
            .map_or(Target::default(), Reference::target);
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
            score: Some(f64::from(FULL - tenths.iter().sum::<u32>()) / 10.0),
            review: None,
            overridden: false,
            findings: findings.iter().zip(&tenths).map(show).collect(),
            passed_over: Vec::new(),
            points: self.points,
            notes: Vec::new(),
            features: Vec::new(),
            runs: Vec::new(),
            better_file: None,
            suitability: Suitability::AsAsked,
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
