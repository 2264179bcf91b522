//! Judges one file as the answer to one task. Nothing here can fail: whatever goes wrong is a
//! finding with a cost, or a reason for review.

use serde::Serialize;

use super::choice::POOR_SCORE;
use super::includes::finder_for_part;
use super::record_rules::{
    has_several_programs, ignored_lines_note, is_damaged_by_copying, long_record_note,
};
use super::review::Review;
use super::rubric::{Expected, RecordRules, Task};
use super::score::{self, FULL};
use super::tool_task::FailedRun;
use super::trial::RunFailure;
use crate::asm::{
    Assembler, Options, Passes, is_named_as_source, is_object, is_source, is_statement,
};
use crate::diff::{
    Aspect, Cause, Charge, Finding, Judgement, Reference, ShownFinding, has_locations, has_records,
    judge_if_listing, not_one_pass, read_records,
};
use crate::isa::{Segment, Target};
use crate::object::{Module, ObjectFile};
use crate::source::{Diagnostics, Finder, Source, count};
use crate::suite::FeatureTally;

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
    finding: Finding,
    cost: f64,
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

    fn suiting(self, suitability: Suitability) -> TaskGrade {
        TaskGrade {
            suitability,
            ..self
        }
    }
}

impl Task {
    pub(super) fn grade_file(&self, source: &Source, finder: &Finder) -> TaskGrade {
        let grade = self.grade_as(&self.expected, source, finder);
        if let Some(for_xe) = &self.expected_for_xe
            && grade.score != Some(100.0)
            && let other = self.grade_as(for_xe, source, finder)
            && other.is_answer()
            && other.score > grade.score
            && other.score >= Some(POOR_SCORE)
        {
            return self
                .for_review(Review::OtherMachine)
                .suiting(other.suitability);
        }
        grade
    }

    fn grade_as(&self, expected: &Expected, source: &Source, finder: &Finder) -> TaskGrade {
        let grade = match expected {
            Expected::Records(reference, rules) => {
                self.grade_records(reference, rules, source, finder)
            }
            Expected::Table(reference, table) => {
                self.grade_judged(table.judge(reference, source), source)
            }
            Expected::Tool(_) => self.unreadable("a tool is judged only by running it"),
            Expected::Program => return self.grade_program(source, finder),
        };
        if grade.suitability != Suitability::Unreadable
            || !is_source(source)
            || has_locations(source.text())
        {
            return grade;
        }
        // A listing in an unknown layout has statements too, but it does not assemble.
        match Assembler::new(source, &self.options, finder)
            .records(Passes::One)
            .accepted()
        {
            Ok(assembled) if assembled.diagnostics.iter().next().is_none() => self.no_answer(
                "this is a source, and the task asks for an assembler's or a loader's output",
            ),
            _ => grade,
        }
    }

    /// The grade 0, when there is certainly nothing to judge.
    pub(super) fn no_answer(&self, reason: &str) -> TaskGrade {
        let findings = self.priced(Judgement::unreadable(reason));
        self.graded(findings, None).suiting(Suitability::OtherWork)
    }

    /// The result when there may be an answer, but it cannot be read.
    pub(super) fn unreadable(&self, reason: &str) -> TaskGrade {
        let grade = self.no_answer(reason).suiting(Suitability::Unreadable);
        grade.needing(Review::Unreadable(reason.into()))
    }

    pub(super) fn for_review(&self, review: Review) -> TaskGrade {
        self.graded(Vec::new(), None).needing(review)
    }

    fn grade_judged(&self, judgement: Judgement, source: &Source) -> TaskGrade {
        match judgement.findings.first().map(|first| &first.explanation) {
            Some(first) if first.cause == Cause::Unreadable => self.unreadable(&first.message),
            _ => self.graded(self.priced(judgement), Some(source)),
        }
    }

    fn grade_program(&self, source: &Source, finder: &Finder) -> TaskGrade {
        if is_object(source) {
            return self.no_answer("this is an object program, and the task asks for its source");
        }
        let mut notes = Vec::new();
        let grade = match self.failed_runs(source, finder, 100.0, &mut notes) {
            Ok(findings) => TaskGrade {
                notes,
                ..self.graded(findings, Some(source))
            },
            Err(reason) => self.for_review(Review::CannotRun(reason)),
        };
        if grade.score != Some(100.0) && self.is_another_tasks(source, finder) {
            return self.no_answer("this is the source of another task");
        }
        if grade.score.is_none() {
            return grade;
        }
        let assembler = Assembler::new(source, &self.options, finder);
        if grade.score == Some(0.0)
            && let Err(errors) = assembler.records(Passes::One).accepted()
            && let Some(inner) = without_text_around(source, &errors)
            && let finder = finder_for_part(finder, source, &inner)
            && self
                .failed_runs(&inner, &finder, 100.0, &mut Vec::new())
                .is_ok_and(|failed| failed.iter().map(|it| it.cost).sum::<f64>() < 99.9)
        {
            let reason = "the program would earn points, but it stands among other text";
            return self.unreadable(reason).suiting(Suitability::AsAsked);
        }
        if grade.score > Some(0.0)
            || is_source(source)
                && (is_named_as_source(source) || assembler.records(Passes::One).accepted().is_ok())
        {
            grade
        } else if is_source(source) {
            grade.suiting(Suitability::Substitute)
        } else {
            self.unreadable("the file holds no statements of a source")
        }
    }

    fn is_another_tasks(&self, source: &Source, finder: &Finder) -> bool {
        let images = |file: &ObjectFile| Vec::from_iter(file.modules.iter().map(Module::images));
        for other in &self.other_programs {
            // Records do not say whether they are for SIC or SIC/XE, but a source may.
            for machine in [self.options.machine, Some(other.target().machine), None] {
                let options = Options {
                    machine,
                    ..self.options
                };
                let assembled = Assembler::new(source, &options, finder).records(Passes::Two);
                if assembled
                    .accepted()
                    .is_ok_and(|it| images(&it.product.read_back("")) == images(other))
                {
                    return true;
                }
            }
        }
        false
    }

    /// The grade of records that have almost nothing in common with the reference.
    fn grade_unlike(
        &self,
        reference: &Reference,
        file: &ObjectFile,
        judgement: Judgement,
        source: &Source,
    ) -> TaskGrade {
        let grade = self.grade_judged(judgement, source);
        let expected = &reference.two_pass.modules[0];
        let (Some(given), true) = (file.modules.first(), file.has_text() && grade.is_answer())
        else {
            return grade;
        };
        let has_same_name = given.name.eq_ignore_ascii_case(&expected.name);
        let has_same_extent = given.extent(Segment::Text) == expected.extent(Segment::Text);
        match (
            file.defects.has_errors(),
            has_same_name || given.name.is_empty(),
        ) {
            (true, true) => self
                .unreadable("the records have a layout that cannot be read")
                .suiting(Suitability::AsAsked),
            (false, true) if has_same_extent => grade,
            _ => grade.suiting(Suitability::OtherWork),
        }
    }

    fn grade_records(
        &self,
        reference: &Reference,
        rules: &RecordRules,
        source: &Source,
        finder: &Finder,
    ) -> TaskGrade {
        let file = read_records(source);
        let mut listing = rules
            .accepts_listing
            .then(|| judge_if_listing(reference, &file))
            .flatten();
        let mut judgement = rules.judge(reference, &file);
        // The records beside a listing may be those of another task.
        let is_listing_better = |listing: &mut Judgement| {
            !listing.is_hopeless
                && (!has_records(&file)
                    || judgement.is_hopeless
                        && 2.0 * listing.wrong_items() < listing.totals.items as f64)
        };
        if let Some(judgement) = listing.take_if(is_listing_better) {
            let mut grade = self.grade_judged(judgement, source);
            let note =
                "The file has no Text records of this program, so it is judged as a listing.";
            grade.notes.push(note.into());
            return grade.suiting(Suitability::Substitute);
        }
        // An assembler that crashes early leaves only a Header. More lines may hold the code.
        if !file.has_text() && (!is_object(source) || ignored_lines_note(&file).is_some()) {
            return self.unreadable("the file holds no object program that can be read");
        }
        if has_several_programs(reference, &file) {
            let grade = self.unreadable("the file holds more than one object program");
            return match judgement.is_hopeless {
                true => grade,
                false => grade.suiting(Suitability::AsAsked),
            };
        }
        if !judgement.findings.is_empty() && is_damaged_by_copying(&file) {
            let reason =
                "a record is wrapped onto another line, or shares its line with other text";
            return self.unreadable(reason).suiting(Suitability::AsAsked);
        }
        // The program of Fig. 2.1 resembles that of Fig. 2.5, but it is no attempt at it.
        let is_for_other_machine = |it: &Finding| it.explanation.cause == Cause::WrongMachine;
        let start = |file: &ObjectFile| file.modules.first().map(|module| module.start);
        if judgement.findings.iter().any(is_for_other_machine)
            && start(&file) != start(&reference.two_pass)
        {
            return self
                .grade_judged(judgement, source)
                .suiting(Suitability::OtherWork);
        }
        if judgement.is_hopeless {
            return self.grade_unlike(reference, &file, judgement, source);
        }
        // One run of an assembler writes much the same code in its listing and in its records.
        if let Some(listing) = &listing
            && listing.wrong_items() > judgement.wrong_items() + judgement.totals.items as f64 / 5.0
        {
            let reason = "the file also holds a listing, which may be of another program";
            return self.unreadable(reason).suiting(Suitability::AsAsked);
        }
        let has_listing = listing.is_some();
        judgement.absorb(listing.unwrap_or_default());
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
        notes.extend(ignored_lines_note(&file).filter(|_| !has_listing));
        match self.failed_runs(source, finder, 100.0 * share_of_runs, &mut notes) {
            Ok(failed) => findings.extend(failed),
            Err(reason) => return self.for_review(Review::CannotRun(reason)),
        }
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

    /// The runs share `points` equally. An error says why the program may be right, although it
    /// cannot be run.
    fn failed_runs(
        &self,
        source: &Source,
        finder: &Finder,
        points: f64,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Priced>, String> {
        let cost = points / self.trials.len().max(1) as f64;
        let mut findings: Vec<Priced> = Vec::new();
        for RunFailure { finding, doubt } in self.run_trials(source, finder, notes) {
            if let Some(doubt) = doubt {
                return Err(doubt);
            }
            match findings
                .iter_mut()
                .find(|known| known.finding.explanation == finding.explanation)
            {
                Some(known) => known.cost += cost,
                None => findings.push(Priced { finding, cost }),
            }
        }
        Ok(findings)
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

/// A source without a title above it or output below it, if only those give the `errors`.
fn without_text_around(source: &Source, errors: &Diagnostics) -> Option<Source> {
    let lines = Vec::from_iter(source.text().lines());
    let first = lines.iter().position(|line| is_statement(line))?;
    let last = lines.iter().rposition(|line| is_statement(line))?;
    let mut kept = 0..lines.len();
    for error in errors.iter().filter(|error| error.is_error()) {
        match error.line()? - 1 {
            index if index < first => kept.start = kept.start.max(index + 1),
            index if index > last => kept.end = kept.end.min(index),
            _ => return None,
        }
    }
    Some(Source::unlimited(source.name(), lines[kept].join("\n")))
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
