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
mod relocation;

pub use fields::causes_in;
pub use relocation::{OwnModifications, relocated_fields};

use foldhash::HashMap;

use super::answer::Answer;
use super::counter::{Slip, SlipKind, StudentCounter, decimal_digits};
use super::finding::{Cause, Explanation, Occurrence};
use super::items::{ExpectedSection, ItemRole, Point};
use super::judgement::{Aspect, Charge, HALF, Judgement};
use crate::isa::{Location, Segment};
use crate::source::count;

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
        let address = self.counter.address(self.section.point_at(at));
        at.segment.at(address as u32)
    }

    /// One finding for each slip, however many addresses it changes. Together they cost as much as
    /// one wrong field. So a score does not depend on how the wrong sizes are grouped into rules.
    pub fn compare_counter(&mut self) {
        let mut slips = Vec::from_iter(&self.counter.slips);
        // A counter that only follows faulty code is charged there.
        slips.retain(|slip| !matches!(slip.kind, SlipKind::FollowsCode(_)));
        // If the blocks are only partly misplaced, further steps make up the rest. They are no
        // mistakes of their own, and they refute the mistake about the blocks.
        let count = slips.len();
        if slips.iter().any(|slip| slip.is_about_blocks()) {
            slips.retain(|slip| !matches!(slip.kind, SlipKind::Step(_) | SlipKind::Rule(None)));
        }
        for slip in &slips {
            let (mut explanation, place) = self.explain_slip(slip);
            if slip.is_about_blocks() && (slips.len() < count || !self.counter.gives_every_clue) {
                explanation.why = None;
            }
            let is_about_literals = explanation.cause == Cause::LiteralPool;
            let charge = Aspect::Bytes.charge(HALF / slips.len() as f64);
            let finding = self.judgement.add(charge, explanation, place);
            for &(item, _) in &slip.size_errors {
                self.findings.of_size.insert(item, finding);
            }
            if is_about_literals {
                self.findings.literal_pool = Some(finding);
            }
        }
    }

    fn explain_slip(&self, slip: &Slip) -> (Explanation, Occurrence) {
        let (section, items) = (self.section, &self.section.items);
        let right = i64::from(section.module.start);
        let blocks = Cause::BlockLayout.says("the program blocks have other addresses").because(
            "the parts of each block are put together, and the blocks follow one another in the \
             order of their first use",
        );
        let in_later_blocks = (0..items.len()).filter(|&it| items[it].block_origin != 0);
        let first_of_blocks = in_later_blocks
            .min_by_key(|&it| items[it].order)
            .unwrap_or(0);
        let (mut explanation, mut index) = match &slip.kind {
            &SlipKind::Start { start, is_decimal } => {
                let written = self.counter.address(Point::at(0));
                let given = if written == right { start } else { written };
                let mut place = self.place(0).between_numbers(right, given);
                if let (true, Some(first)) = (self.has_right_header, self.answer.stated.first()) {
                    place.line = Some(first.line);
                }
                return (explain_start(right, start, is_decimal), place);
            }
            // START has no size, so it is its operand that is read wrongly.
            SlipKind::Step(_) if items[slip.size_errors[0].0].operation() == "START" => (
                explain_start(right, right + slip.size_errors[0].1, false),
                slip.size_errors[0].0,
            ),
            SlipKind::BlocksInSourceOrder => {
                (blocks.why(Some("USE is ignored".into())), first_of_blocks)
            }
            SlipKind::BlocksFromZero => {
                let why = "the address of each block is not added to its labels";
                (blocks.why(Some(why.into())), first_of_blocks)
            }
            _ => (self.explain_sizes(slip), slip.size_errors[0].0),
        };
        // The slip shows at the first address after it that the student states.
        let mut shifted = Vec::from_iter(&self.answer.stated);
        shifted.retain(|it| it.address != section.address(it.point));
        shifted.retain(|it| it.address == self.counter.address(it.point));
        shifted.retain(|it| it.point.item > index || slip.size_errors.is_empty());
        let first_shifted = shifted.iter().min_by_key(|it| it.point.item);
        // A wrong ORG moves the same addresses as a wrong size does, so neither can be blamed.
        if !slip.size_errors.is_empty() && items.iter().any(|item| item.operation() == "ORG") {
            explanation = Cause::InstructionSize
                .says("the location counter goes wrong")
                .because("an ORG or the size of a statement is not handled rightly");
            index = first_shifted.map_or(index, |first| first.point.item);
        }
        let place = match first_shifted {
            Some(first) => section
                .occurrence(index, Some(first.line))
                .between_numbers(section.address(first.point), first.address),
            None => self.place(index),
        };
        (explanation, place)
    }

    fn explain_sizes(&self, slip: &Slip) -> Explanation {
        let items = &self.section.items;
        let (first, error) = slip.size_errors[0];
        let (suspects, why) = match &slip.kind {
            SlipKind::Step(suspects) => (suspects.clone(), None),
            SlipKind::Rule(why) => (
                Vec::from_iter(slip.size_errors.iter().map(|it| it.0)),
                why.clone(),
            ),
            _ => (vec![first], None),
        };
        let are_all = |role| {
            suspects
                .iter()
                .all(|&it| items[it].role == role || items[it].size == 0)
        };
        let (cause, what) = match items[first].role {
            ItemRole::Space if are_all(ItemRole::Space) => (Cause::ReservedSize, "reserved space"),
            ItemRole::Literal if are_all(ItemRole::Literal) => (Cause::LiteralPool, "a literal"),
            _ => (Cause::InstructionSize, "a statement"),
        };
        let size = i64::from(items[first].size);
        let last = items[suspects[suspects.len() - 1]].at.offset;
        // A comment has no item, but a faulty assembler may count it.
        let line = |index: usize| items.get(index)?.statement.as_ref().map(|it| it.line);
        let may_be_comment = slip.size_errors.len() == 1
            && error > 0
            && line(first + 1) > line(first).map(|it| it + 1)
            && items[first + 1].order == items[first].order + 1;
        let is_proven = self.counter.gives_every_address || slip.size_errors.len() > 1;
        let because = match slip.kind {
            SlipKind::Step(_) if suspects.len() > 1 => format!(
                "the counter becomes {} too {}, at this statement or at another from {} to {}",
                error.abs(),
                if error > 0 { "large" } else { "small" },
                self.section.target().address(items[suspects[0]].at.offset),
                self.section.target().address(last)
            ),
            _ if may_be_comment => format!(
                "the counter becomes {error} too large, at this statement or at the comment or \
                 the blank line after it"
            ),
            // With addresses that no slip gives, one statement's size is only the best guess.
            _ if !is_proven => format!(
                "the later addresses are {} too {}; the mistake may be here or further up",
                error.abs(),
                if error > 0 { "large" } else { "small" },
            ),
            _ => format!(
                "this statement takes {}, and is counted as {}",
                count(size as usize, "byte"),
                size + error
            ),
        };
        let what = match slip.kind {
            SlipKind::Step(_) if suspects.len() > 1 => "one of several statements",
            _ if may_be_comment => "a line",
            _ => what,
        };
        let message = format!("the location counter gives {what} the wrong size");
        cause
            .says(message)
            .why(why.filter(|_| is_proven && !may_be_comment))
            .because(because)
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
    unexplained().because("it is not certain which statement each digit is for")
}

fn explain_start(right: i64, given: i64, is_decimal: bool) -> Explanation {
    let rule = "START's operand and all addresses are in hex";
    let why = is_decimal.then(|| "all addresses are written in decimal".to_owned());
    if given == right {
        let explanation = Cause::TextAddress.says("the addresses are not in hex");
        return explanation.why(why).because(rule);
    }
    let message = "the program starts at another address";
    if decimal_digits(given) == Some(right) {
        let why = format!("START's operand is read as decimal {right:X}, which is hex {given:X}");
        return Cause::DecimalStart
            .says(message)
            .why(Some(why))
            .because(rule);
    }
    Cause::StartAddress.says(message)
}
