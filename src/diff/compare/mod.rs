//! Stage 4: says what still differs, once the student's own location counter is allowed for.
//!
//! What a difference costs depends only on what differs. A difference that only follows from
//! another is charged too, but it gets no finding of its own. For example, an instruction that is
//! missing has no M record either.

mod addresses;
mod fields;
mod formulas;
mod frame;
mod presence;
mod proofs;
mod relocation;
mod slips;

pub use fields::causes_in;
pub use relocation::{OwnModifications, relocated_fields};

use foldhash::HashMap;

use super::answer::Answer;
use super::counter::StudentCounter;
use super::finding::{Cause, Explanation, Occurrence};
use super::items::{ExpectedSection, Point};
use super::judgement::{Charge, Judgement};
use crate::isa::{Location, Segment};

/// One section of the reference beside the student's.
pub struct SectionPair<'a> {
    pub section: &'a ExpectedSection,
    pub answer: &'a Answer,
    pub counter: &'a StudentCounter,
    pub judgement: &'a mut Judgement,
    /// The Header record has the right start, so a wrong one shows only in the other records.
    pub has_right_header: bool,
    /// For each item, the student's line that has it or comes last before it.
    lines: Vec<Option<usize>>,
    /// How far every stated address is from the counter's, if all are equally far.
    shift_of_records: Option<i64>,
    findings: KnownFindings,
}

/// The findings that later differences may follow from.
#[derive(Default)]
struct KnownFindings {
    /// By the index of an item that is wrong, missing or moved.
    of_code: HashMap<usize, usize>,
    /// By the index of an item that the counter gives a wrong size.
    of_size: HashMap<usize, usize>,
    /// By the index of an item in a stretch that has too few digits.
    of_stretch: HashMap<usize, usize>,
    /// By the index of an item whose fix-up record has gone astray.
    of_fixup: HashMap<usize, usize>,
    /// The first finding about code that is added, missing or of a wrong length.
    resized: Option<usize>,
    literal_pool: Option<usize>,
    cut_short: Option<usize>,
}

impl<'a> SectionPair<'a> {
    /// `first_line` is where the section starts in the student's file.
    pub fn new(
        section: &'a ExpectedSection,
        answer: &'a Answer,
        counter: &'a StudentCounter,
        judgement: &'a mut Judgement,
        first_line: Option<usize>,
    ) -> Self {
        let mut lines = vec![None; section.items.len()];
        for stated in &answer.stated {
            lines[stated.point.item].get_or_insert(stated.line);
        }
        let mut latest = first_line.or(answer.stated.first().map(|stated| stated.line));
        for (line, found) in lines.iter_mut().zip(&answer.found) {
            let own = found.as_ref().map(|found| found.line).filter(|&it| it > 0);
            latest = own.or(*line).or(latest);
            *line = latest;
        }
        let mut shifts = answer
            .stated
            .iter()
            .map(|it| it.address - counter.address(it.point));
        let shift = shifts
            .next()
            .filter(|&first| first != 0 && shifts.all(|it| it == first));
        SectionPair {
            shift_of_records: shift,
            section,
            answer,
            counter,
            judgement,
            has_right_header: false,
            lines,
            findings: KnownFindings::default(),
        }
    }

    /// The place of an item in both files.
    pub fn place(&self, index: usize) -> Occurrence {
        self.section.occurrence(index, self.lines[index])
    }

    /// Charges for a difference. It gets a finding, unless it follows from the finding `root`.
    fn add(
        &mut self,
        root: Option<usize>,
        charge: Charge,
        explanation: Explanation,
        place: Occurrence,
    ) -> usize {
        let finding = root.unwrap_or_else(|| self.judgement.report(explanation, place));
        self.judgement.charges.push((charge, finding));
        finding
    }

    /// Where the student's counter puts an address of the reference.
    fn moved(&self, at: Location) -> Location {
        self.location_of(self.section.point_at(at))
    }

    /// Where the student's counter puts a point.
    fn location_of(&self, point: Point) -> Location {
        let segment = self.section.items[point.item].at.segment;
        segment.at(self.counter.address(point) as u32)
    }

    fn text_end(&self) -> usize {
        self.section.ends_of(Segment::Text).1.item
    }
}

fn unexplained() -> Explanation {
    Cause::Unexplained.says("these digits cannot be matched with the right code")
}

/// The same, where the place is in doubt too.
fn in_doubt() -> Explanation {
    Cause::Unexplained
        .says("the object code near this statement cannot be matched with the right code")
        .because("it is not certain which statement each digit is for")
}

pub fn garbled_columns() -> Explanation {
    Cause::MalformedRecord
        .says("the columns of a Text record do not fit together")
        .because("T is followed by an address of 6 hex digits, a length of 2, and the object code")
}

/// Adds that a finding does not expect the reference's `value`, but what follows from the student's
/// own location counter.
fn for_own_addresses(explanation: Explanation, value: &str) -> Explanation {
    explanation.with_note(&format!("the expected {value} is for your own addresses"))
}
