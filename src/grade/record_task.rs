//! Judges a file as the answer to a task that asks for an object program.

use super::record_rules::{
    has_several_programs, ignored_lines_note, is_damaged_by_copying, long_record_note,
};
use super::review::Review;
use super::rubric::{RecordRules, Task};
use super::score::{self};
use super::task_grade::{Priced, Suitability, TaskGrade};
use crate::asm::is_object;
use crate::diff::{
    Aspect, Cause, Finding, Judgement, Reference, has_records, judge_if_listing, not_one_pass,
    read_records,
};
use crate::isa::Segment;
use crate::object::ObjectFile;
use crate::source::{Finder, Source};

impl Task {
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

    pub(super) fn grade_records(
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
}
