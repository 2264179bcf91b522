//! The slips of the location counter.

use super::presence::about_pool;
use super::{SectionPair, for_own_addresses};
use crate::diff::counter::{FaultyPass, Slip, SlipKind, StudentCounter, decimal_digits};
use crate::diff::finding::{Cause, Explanation, Occurrence};
use crate::diff::items::{Item, ItemRole, Point};
use crate::diff::judgement::{Aspect, HALF};
use crate::source::count;

/// An assembler that counts a comment takes it for one instruction or word.
const MOST_BYTES_FOR_A_COMMENT: i64 = 8;

impl SectionPair<'_> {
    /// One finding for each slip, however many addresses it changes. Together they cost as much as
    /// one wrong field. So a score does not depend on how the wrong sizes are grouped into rules.
    pub fn compare_counter(&mut self) {
        let mut slips = Vec::from_iter(&self.counter.slips);
        // A counter that only follows faulty code is charged there.
        slips.retain(|slip| !matches!(slip.kind, SlipKind::FollowsCode(_) | SlipKind::OnlyIn(_)));
        // If USE or ORG is only partly ignored, further steps make up the rest. They are no
        // mistakes of their own, and they refute the first one.
        let count = slips.len();
        if slips
            .iter()
            .any(|it| it.is_about_blocks() || it.kind == SlipKind::WithoutOrg)
        {
            slips.retain(|slip| !matches!(slip.kind, SlipKind::Step(_) | SlipKind::Rule(None)));
        }
        for slip in &slips {
            let (mut explanation, place) = self.explain_slip(slip);
            if slip.is_of_whole_program() && (slips.len() < count || !self.counter.gives_every_clue)
            {
                explanation.why = None;
            }
            if let Some(pass) = self.counter.pass {
                explanation = explanation.with_note(match pass {
                    FaultyPass::First => "only the labels have moved, so pass 1 has the mistake",
                    FaultyPass::Second => "the labels are right, so pass 2 has the mistake",
                });
            }
            let is_about_literals = explanation.cause == Cause::LiteralPool;
            let charge = Aspect::Bytes.charge(HALF / slips.len() as f64);
            let finding = self.judgement.add(charge, explanation, place);
            for &(item, _) in &slip.size_errors {
                self.judgement.of_counter.get_or_insert(finding);
                self.findings.of_size.insert(item, finding);
            }
            if is_about_literals {
                self.findings.literal_pool = Some(finding);
            }
        }
    }

    /// The words for a slip, and the item at which it is reported.
    fn describe(&self, slip: &Slip) -> (Explanation, usize) {
        let items = &self.section.items;
        let first = |is_wanted: fn(&Item) -> bool| {
            let wanted = (0..items.len()).filter(|&it| is_wanted(&items[it]));
            wanted.min_by_key(|&it| items[it].order).unwrap_or(0)
        };
        let in_block = |item: &Item| item.block_origin != 0;
        let (explanation, why, index) = match slip.kind {
            SlipKind::BlocksInSourceOrder => (about_blocks(), "USE is ignored", first(in_block)),
            SlipKind::BlocksFromZero => (
                about_blocks(),
                "the address of each block is not added to its labels",
                first(in_block),
            ),
            SlipKind::LateLabels => (
                Cause::Definition.says("a label has the address of the statement after it"),
                "each label is entered in SYMTAB after the counter has advanced",
                first(|item| item.size > 0 && item.label().is_some()),
            ),
            SlipKind::WithoutOrg => (
                Cause::InstructionSize.says("the location counter goes wrong at an ORG"),
                "ORG is ignored",
                first(|item| item.operation() == "ORG"),
            ),
            SlipKind::LiteralsLast => (
                about_pool("the literals are placed somewhere else"),
                "all of them are placed at the end, as if LTORG were ignored",
                first(|item| item.role == ItemRole::Literal),
            ),
            SlipKind::BlocksReordered(_) => return (about_blocks(), first(in_block)),
            _ if slip.is_at_use(self.section) => return (about_blocks(), slip.size_errors[0].0),
            _ => return (self.explain_sizes(slip), slip.size_errors[0].0),
        };
        (explanation.why(Some(why.into())), index)
    }

    fn explain_slip(&self, slip: &Slip) -> (Explanation, Occurrence) {
        let (section, items) = (self.section, &self.section.items);
        if let SlipKind::Start { start, is_decimal } = slip.kind {
            let right = i64::from(section.module.start);
            let written = self.counter.address(Point::at(0));
            let given = if written == right { start } else { written };
            let mut place = self.place(0).between_numbers(right, given);
            if let (true, Some(first)) = (self.has_right_header, self.answer.stated.first()) {
                place.line = Some(first.line);
            }
            return (explain_start(right, start, is_decimal), place);
        }
        let (mut explanation, mut index) = self.describe(slip);
        if slip.kind == SlipKind::LateLabels {
            let point = Point::at(index);
            let [right, given] = [point, point.as_label()].map(|it| self.counter.address(it));
            return (explanation, self.place(index).between_numbers(right, given));
        }
        // The slip shows at the first address that the student states, and that it has changed.
        let mut others = self.counter.slips.clone();
        others.retain(|other| other != slip);
        let without = StudentCounter::with(section, others);
        let mut shifted = Vec::from_iter(&self.answer.stated);
        shifted.retain(|it| it.address != without.address(it.point));
        shifted.retain(|it| it.address == self.counter.address(it.point));
        shifted.retain(|it| it.point.item > index || slip.size_errors.is_empty());
        let first_shifted = shifted.iter().min_by_key(|it| it.point.item);
        // A wrong ORG moves the same addresses as a wrong size does, so neither can be blamed.
        let shown_at = first_shifted.map_or(usize::MAX, |it| items[it.point.item].order);
        let is_earlier_org = |item: &Item| item.operation() == "ORG" && item.order <= shown_at;
        // With lost instructions and unexplained addresses, any statement may be at fault.
        let is_lost = |it: usize| {
            items[it].role == ItemRole::Instruction && self.answer.has_lost_its_place(section, it)
        };
        let is_obscured = !self.counter.gives_every_address && section.loaded().any(is_lost);
        let is_a_guess = self.counter.is_a_guess || is_obscured && slip.size_errors.len() == 1;
        let is_proven = matches!(slip.kind, SlipKind::Rule(Some(_))) && slip.size_errors.len() > 1;
        let has_org =
            items.iter().any(is_earlier_org) && !(is_proven && self.counter.gives_every_clue);
        if !slip.size_errors.is_empty() && (is_a_guess || has_org) {
            let may_be_code = has_org || is_obscured && explanation.cause == Cause::ReservedSize;
            let cause = if may_be_code {
                Cause::InstructionSize
            } else {
                explanation.cause
            };
            explanation = cause.says("the location counter goes wrong before this statement");
            explanation = explanation.because(match has_org {
                true => "an ORG or the size of a statement is not handled rightly",
                false => "too few addresses show which statements are counted wrongly",
            });
            index = first_shifted.map_or(self.text_end(), |first| first.point.item);
        }
        let Some(first) = first_shifted else {
            return (explanation, self.place(index));
        };
        let expected = match is_a_guess {
            true => section.address(first.point),
            false => without.address(first.point),
        };
        if expected != section.address(first.point) {
            explanation = for_own_addresses(explanation, "address");
        }
        if let Some(shown) = &items[first.point.item].statement
            && ![index, index + 1].contains(&first.point.item)
        {
            let note = format!(
                "the addresses shown are those of source line {}",
                shown.line
            );
            explanation = explanation.with_note(&note);
        }
        let place = section.occurrence(index, Some(first.line));
        (explanation, place.between_numbers(expected, first.address))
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
        // A comment has no item, but a faulty assembler may count it.
        let line = |index: usize| items.get(index)?.statement.as_ref().map(|it| it.line);
        let may_be_comment = slip.size_errors.len() == 1
            && (1..=MOST_BYTES_FOR_A_COMMENT).contains(&error)
            && line(first + 1) > line(first).map(|it| it + 1)
            && items[first + 1].order == items[first].order + 1;
        let is_one_size = slip.size_errors.len() == 1;
        let near = "the location counter goes wrong at or near this statement";
        if let Some(change) = self.change_among_rivals(first) {
            return cause.says(near).because(change);
        }
        if may_be_comment {
            return cause.says(near).because(format!(
                "your counter {}, here or at the comment or the blank line after it",
                change(error)
            ));
        }
        if is_one_size && (!self.counter.gives_every_address || size + error < 0) {
            let side = if error > 0 { "large" } else { "small" };
            let shift = format!(
                "some addresses or distances past it are {} too {side}",
                bytes(error)
            );
            return cause.says(near).because(shift);
        }
        let because = format!(
            "this statement takes {}, and is counted as {}",
            bytes(size),
            size + error
        );
        let message = format!("the location counter gives {what} the wrong size");
        cause.says(message).why(why).because(because)
    }

    /// Says where the counter changes, if the clues do not show that it is at this item.
    fn change_among_rivals(&self, index: usize) -> Option<String> {
        let rivals = self.counter.rivals_of(index)?;
        let [first, last] = [rivals.start(), rivals.end()].map(|&it| {
            let address = self.section.items[it].at.offset;
            self.section.target().address(address)
        });
        Some(format!(
            "your counter {} in all, over the statements from {first} to {last}",
            change(self.counter.size_errors[rivals.clone()].iter().sum())
        ))
    }

    /// A counter that only follows an item's faulty code has no finding of its own. So the finding
    /// about that code says why the later addresses differ.
    pub(super) fn with_counted_size(&self, explanation: Explanation, index: usize) -> Explanation {
        let error = self.counter.size_errors[index];
        if error == 0
            || !self.counter.confirms_size_of(index)
            || !self.counter.gives_every_address
            || self.counter.is_a_guess
            || self.findings.of_size.contains_key(&index)
            || self.answer.doubtful.contains(&index)
        {
            return explanation;
        }
        let here = || format!("your counter {} here or nearby", change(error));
        explanation.with_note(&self.change_among_rivals(index).unwrap_or_else(here))
    }
}

fn about_blocks() -> Explanation {
    let rule = "the parts of each block are put together, and the blocks follow one another in \
                the order of their first use";
    Cause::BlockLayout
        .says("the program blocks have other addresses")
        .because(rule)
}

fn bytes(number: i64) -> String {
    count(number.unsigned_abs() as usize, "byte")
}

fn change(error: i64) -> String {
    let verb = if error > 0 { "gains" } else { "loses" };
    format!("{verb} {}", bytes(error))
}

pub fn explain_start(right: i64, given: i64, is_decimal: bool) -> Explanation {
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
