//! Judges one file as the answer to one task. Nothing here can fail: whatever goes wrong is a
//! finding with a cost, or a reason for review.

use super::choice::POOR_SCORE;
use super::includes::finder_for_part;
use super::review::Review;
use super::rubric::{Expected, Task};
use super::task_grade::{Priced, Suitability, TaskGrade};
use super::trial::RunFailure;
use crate::asm::{
    Assembler, Options, Passes, is_named_as_source, is_object, is_source, is_statement,
};
use crate::diff::{Cause, Judgement, has_locations};
use crate::object::{Module, ObjectFile};
use crate::source::{Diagnostics, Finder, Source};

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

    pub(super) fn grade_judged(&self, judgement: Judgement, source: &Source) -> TaskGrade {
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

    /// The runs share `points` equally. An error says why the program may be right, although it
    /// cannot be run.
    pub(super) fn failed_runs(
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
