//! Items that are missing or out of order, and digits that belong to no item.

use super::fields::evidence;
use super::{SectionPair, in_doubt};
use crate::diff::answer::{Extra, ThinStretch};
use crate::diff::finding::{Cause, Evidence, Explanation};
use crate::diff::items::{Item, ItemRole, Point};
use crate::diff::judgement::{Aspect, HALF};
use crate::diff::stops_early;
use crate::source::count;

const POOL_RULE: &str = "the literals go at the next LTORG, or else at the end of the section, \
                         in order of first use";
/// Only so many extras are tried as fix-up records that have gone astray.
const MOST_STRAY_FIXUPS: usize = 100;

impl SectionPair<'_> {
    /// Whether an item comes after all that the student has.
    pub fn is_past_the_end(&self, index: usize) -> bool {
        self.section.items[index].order > self.answer.last_order
    }

    /// Reports that the output stops early. What is lost by that gets no findings of its own.
    pub fn stop_early(&mut self) -> usize {
        let mut lost = Vec::from_iter(self.section.loaded().filter(|&it| self.is_past_the_end(it)));
        // An item that has been given doubtful digits may be there after all.
        lost.retain(|&index| self.answer.found[index].is_none());
        let first_lost = lost
            .into_iter()
            .min_by_key(|&index| self.section.items[index].order);
        let explanation = stops_early();
        let place = self.place(first_lost.unwrap_or(self.text_end()));
        *self
            .findings
            .cut_short
            .insert(self.judgement.report(explanation, place))
    }

    pub fn compare_presence(&mut self) {
        let (section, answer) = (self.section, self.answer);
        for index in section.loaded() {
            if let Some(found) = answer.found[index]
                .as_ref()
                .filter(|it| it.moved_after.is_some())
            {
                let item = &section.items[index];
                let place = self
                    .place(index)
                    .between_numbers(item.at.offset, found.loaded.offset);
                let explanation = match item.role {
                    ItemRole::Literal => about_pool("a literal is placed somewhere else"),
                    _ => Cause::TextAddress.says("the right code is loaded at another address"),
                };
                let root = self
                    .findings
                    .literal_pool
                    .filter(|_| self.counter.puts_literals_last());
                let finding = self.add(root, Aspect::Bytes.charge(HALF), explanation, place);
                self.findings.of_code.insert(index, finding);
                if item.role == ItemRole::Literal {
                    self.findings.literal_pool = Some(finding);
                }
            }
        }
        for stretch in &answer.thin_stretches {
            self.report_thin_stretch(stretch);
        }
        for index in section.loaded().filter(|&it| answer.found[it].is_none()) {
            let item = &section.items[index];
            let mut root = self
                .findings
                .cut_short
                .filter(|_| self.is_past_the_end(index));
            root = root.or(self.findings.of_stretch.get(&index).copied());
            let mut explanation = self.no_code();
            if item.role == ItemRole::Literal {
                // If the statement before it is missing too, a whole record may be.
                let before = (0..index).rfind(|&it| section.items[it].is_loaded());
                let before = before.filter(|&it| answer.found[it].is_none());
                root = root.or(self.findings.literal_pool);
                root = root.or(before.and_then(|it| self.findings.of_code.get(&it).copied()));
                explanation = about_pool("a literal is missing from the output");
            } else if answer.doubtful.contains(&index) {
                explanation = in_doubt();
            } else if answer.rowless.contains(&index) {
                explanation = Cause::MissingBytes.says("a statement has no row that can be read");
            }
            explanation = self.with_counted_size(explanation, index);
            let mut place = self.place(index);
            // Its digits are likely to be in the next record that cannot be read.
            let garbled = answer
                .garbled_lines
                .iter()
                .filter(|&&it| Some(it) >= place.line);
            place.line = garbled.min().copied().or(place.line);
            place.expected = Some(evidence(item, &item.code, item.at.offset.into()));
            let finding = self.add(root, Aspect::Bytes.charge(1.0), explanation, place);
            self.findings.of_code.insert(index, finding);
            self.findings.resized.get_or_insert(finding);
        }
        for (number, extra) in answer.extras.iter().enumerate() {
            self.add_extra(extra, number < MOST_STRAY_FIXUPS);
        }
    }

    /// The first statement of a thin stretch may have its code, so the words must not blame it.
    fn no_code(&self) -> Explanation {
        Cause::MissingBytes.says(match self.answer.thin_stretches[..] {
            [] => "a statement gets no object code",
            _ => "some statements get no object code",
        })
    }

    fn report_thin_stretch(&mut self, stretch: &ThinStretch) {
        let (first, last) = (stretch.items[0], stretch.items[stretch.items.len() - 1]);
        let end = self
            .section
            .target()
            .address(self.section.items[last].at.offset);
        let statements = stretch.items.len();
        let place = self.place(first).between_texts(
            format!(
                "{} digits for the {statements} statements from here to {end}",
                stretch.expected
            ),
            count(stretch.actual, "digit"),
        );
        let finding = self.judgement.report(self.no_code(), place);
        for &index in &stretch.items {
            self.findings.of_stretch.insert(index, finding);
        }
    }

    fn add_extra(&mut self, extra: &Extra, may_be_fixup: bool) {
        let (digits, at) = (extra.found.digits.clone(), extra.found.loaded.offset);
        let may_be_fixup = may_be_fixup && (self.answer.has_fixups || digits.len() == 4);
        let waiting = (may_be_fixup && self.answer.garbled_lines.is_empty())
            .then(|| self.item_that_waits_for(&digits))
            .flatten();
        // Digits that may be the next statement's are shown there, as the one before may be right.
        let is_doubtful = |index: &usize| self.answer.doubtful.contains(index);
        let next = self.item_after(extra);
        let next = next.filter(|it| is_doubtful(it) && !is_doubtful(&extra.after));
        let mut place = self.place(waiting.or(next).unwrap_or(extra.after));
        place.line = Some(extra.found.line);
        if !self.answer.garbled_lines.contains(&extra.found.line) {
            place.address = Some(at);
        }
        place.digits_to_end = extra.found.digits_to_end;
        let charge = Aspect::Bytes.charge(HALF);
        let Some(index) = waiting else {
            let explanation = self.explain_extra(extra);
            let is_literal = explanation.cause == Cause::LiteralPool;
            place.actual = Some(match is_literal {
                true => Evidence::Digits(digits),
                false => Evidence::Instruction(digits, at),
            });
            let finding = self.add(None, charge, explanation, place);
            self.findings.resized.get_or_insert(finding);
            if is_literal {
                self.findings.literal_pool.get_or_insert(finding);
            }
            return;
        };
        let size = i64::from(self.section.items[index].size);
        let last_byte = self.counter.address(Point::at(index)) + size - 1;
        let mut explanation = Cause::MisplacedFixup
            .says("a fix-up record does not land on its field")
            .because(format!(
                "it rewrites only the address field, which ends at {}",
                self.section.target().address(last_byte)
            ));
        if i64::from(at) + digits.len() as i64 / 2 == last_byte + 1
            && self.answer.found[index]
                .as_ref()
                .is_some_and(|it| it.line > extra.found.line)
        {
            explanation = Cause::MisplacedFixup
                .says("a fix-up record comes before the Text record that it should patch")
                .because("the loader then writes the placeholder over it");
        }
        place.actual = Some(Evidence::Digits(digits));
        let finding = self.add(None, charge, explanation, place);
        self.findings.of_fixup.insert(index, finding);
    }

    /// The forward reference that these digits would make right, if they were written over it.
    fn item_that_waits_for(&self, digits: &str) -> Option<usize> {
        if !(4..=8).contains(&digits.len()) {
            return None;
        }
        let field = &digits[digits.len() - 3..];
        for (index, item) in self.section.items.iter().enumerate() {
            if let (Some(_), Some(found)) = (&item.placeholder, &self.answer.found[index])
                && found.patched_on.is_none()
                && found.digits != item.code
                && !self.findings.of_fixup.contains_key(&index)
            {
                let right = self.right_codes(index);
                if !right.contains(&found.digits) && right.iter().any(|it| it.ends_with(field)) {
                    return Some(index);
                }
            }
        }
        None
    }

    /// The first instruction or constant after some extra digits.
    fn item_after(&self, extra: &Extra) -> Option<usize> {
        let items = &self.section.items;
        (extra.after + 1..items.len()).find(|&it| items[it].is_loaded())
    }

    fn explain_extra(&self, extra: &Extra) -> Explanation {
        let (items, digits) = (&self.section.items, &extra.found.digits);
        let mut beside = items[extra.after.saturating_sub(1)..].iter().take(4);
        let is_repeated = |it: &Item| it.role == ItemRole::Literal && digits.starts_with(&it.code);
        let next = self.item_after(extra);
        let is_doubtful = |index: usize| {
            self.answer.doubtful.contains(&index) && items[index].role != ItemRole::Literal
        };
        let is_beside_doubt = is_doubtful(extra.after) || next.is_some_and(is_doubtful);
        // Zeros may as well be a part of a constant that was not found.
        let is_in_space = digits.len() >= 6 && items[extra.after].role == ItemRole::Space;
        let is_filler = extra.is_filler() && (is_in_space || !is_beside_doubt);
        // A few zeros may as well pad the item before them.
        let fills = |it: &Item| digits.len() >= 6 || digits.len() == 2 * it.size as usize;
        if is_filler && beside.any(|item| item.role == ItemRole::Space && fills(item)) {
            Cause::ExtraBytes
                .says("reserved space is written out")
                .because("reserved space gets no object code, so a Text record must end before it")
        } else if items.iter().any(is_repeated) {
            about_pool("a literal is placed more than once")
        } else if is_beside_doubt || self.answer.garbled_lines.contains(&extra.found.line) {
            in_doubt()
        } else if digits.len() == 1 {
            Cause::ExtraDigit.says("a stray character follows the code of this statement")
        } else {
            Cause::ExtraBytes
                .says("there is object code that belongs to no statement")
                .because(
                    match extra.found.loaded.offset < self.section.module.start {
                        true => "it is loaded below the start of the program",
                        false => "it comes after this statement",
                    },
                )
        }
    }
}

pub fn about_pool(message: &str) -> Explanation {
    Cause::LiteralPool.says(message).because(POOL_RULE)
}
