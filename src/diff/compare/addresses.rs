//! The addresses and lengths that are stated for the object code.

use foldhash::{HashMap, HashSet};

use super::{SectionPair, for_own_addresses, garbled_columns};
use crate::diff::answer::StatedAddress;
use crate::diff::finding::{Cause, Evidence, Explanation, Occurrence};
use crate::diff::items::{ItemRole, Point};
use crate::diff::judgement::{Aspect, HALF};
use crate::diff::read::records::WrittenText;

const MOST_WITNESSES: usize = 100;
const RUNS_ON: &str =
    "a Text record goes on where the source has a gap, so this is loaded in the wrong place";

impl SectionPair<'_> {
    /// Wrong addresses of a listing's rows or, if there are `records`, of Text records.
    pub fn compare_addresses(&mut self, records: &[WrittenText]) {
        let runs_on = self.compare_gaps(records);
        // By the line of a record: the address at which the record before it ends.
        let mut previous_ends = HashMap::default();
        let in_order = Vec::from_iter(records.iter().filter(|record| !record.is_fixup));
        for pair in in_order.windows(2) {
            let end = i64::from(pair[0].at.offset) + pair[0].declared as i64;
            previous_ends.insert(pair[1].line, end);
        }
        let mut wrong = Vec::from_iter(&self.answer.stated);
        wrong.retain(|stated| !self.is_right_address(stated, !records.is_empty()));
        let mut explanation = Cause::TextAddress.says(match records {
            [] => "a row has the wrong location",
            _ => "a Text record is loaded at another address",
        });
        let continues = |it: &StatedAddress| {
            previous_ends
                .get(&it.line)
                .is_none_or(|&end| end == it.address)
        };
        if self.answer.stated.iter().all(continues)
            && wrong.iter().all(|it| previous_ends.contains_key(&it.line))
        {
            explanation.why = Some("each record is loaded where the one before it ends".into());
        }
        for stated in wrong {
            // An address that is summed from the lengths so far is wrong after any wrong length.
            let is_summed = previous_ends.get(&stated.line) == Some(&stated.address);
            let root = runs_on.or(self.findings.resized).filter(|_| is_summed);
            self.add_wrong_address(root, explanation.clone(), stated);
        }
    }

    /// The finding expects the student's own address only if their operands or another address
    /// agree with it.
    fn add_wrong_address(
        &mut self,
        root: Option<usize>,
        mut explanation: Explanation,
        stated: &StatedAddress,
    ) -> usize {
        let point = stated.point;
        let shift = |point| self.counter.address(point) - self.section.address(point);
        let is_witness = |it: &StatedAddress| {
            shift(it.point) == shift(point) && self.counter.address(it.point) == it.address
        };
        let is_known = self.counter.gives_every_operand
            || self
                .answer
                .stated
                .iter()
                .take(MOST_WITNESSES)
                .any(is_witness);
        let mut expected = self.section.address(point);
        if is_known && self.counter.is_certain(point) && shift(point) != 0 {
            expected = self.counter.address(point);
            explanation = for_own_addresses(explanation, "address");
        }
        let place = self.section.occurrence(point.item, Some(stated.line));
        // A record may start with digits that belong to no statement.
        let stray = point.offset.min(0);
        let place = place.between_numbers(expected - stray, stated.address - stray);
        let root = root.or(self.doubt_about(point.item));
        self.add_about_columns(root, Aspect::Bytes, explanation, place)
    }

    /// The finding that says that an item may not be where it seems. Then its address is not known
    /// to be wrong either.
    fn doubt_about(&self, item: usize) -> Option<usize> {
        let finding = self.findings.of_code.get(&item).copied()?;
        let cause = self.judgement.findings[finding].explanation.cause;
        (matches!(cause, Cause::Unexplained | Cause::MissingBytes)
            && self.answer.doubtful.contains(&item))
        .then_some(finding)
    }

    /// A number is not known to be wrong if it is not known which digits it has.
    fn add_about_columns(
        &mut self,
        root: Option<usize>,
        aspect: Aspect,
        mut explanation: Explanation,
        mut place: Occurrence,
    ) -> usize {
        if place
            .line
            .is_some_and(|it| self.answer.garbled_lines.contains(&it))
        {
            explanation = garbled_columns();
            place = Occurrence::on_line(place.line);
        }
        self.add(root, aspect.charge(HALF), explanation, place)
    }

    fn is_right_address(&self, stated: &StatedAddress, is_of_record: bool) -> bool {
        let mut point = stated.point;
        loop {
            let right = [self.counter.address(point), self.section.address(point)];
            if right.map(|it| it as u32).contains(&(stated.address as u32)) {
                return true;
            }
            // A record may have the address of an item that is missing from its start.
            point = Point::at(point.item.saturating_sub(1));
            let role = self.section.items[point.item].role;
            let is_absent = self.answer.found[point.item].is_none();
            if !is_of_record || !is_absent || matches!(role, ItemRole::Space | ItemRole::Start) {
                return false;
            }
        }
    }

    /// Items that follow another in one Text record, although there is a gap between the two.
    /// Returns the finding, if there is one.
    fn compare_gaps(&mut self, records: &[WrittenText]) -> Option<usize> {
        let (section, answer, counter) = (self.section, self.answer, self.counter);
        let items = &section.items;
        let mut extra_bytes = vec![0; items.len()];
        for extra in answer.extras.iter().filter(|extra| !extra.is_fixup) {
            extra_bytes[extra.after] += extra.found.digits.len() as i64 / 2;
        }
        let mut finding = None;
        for &(first, second) in &answer.neighbours {
            let between = items.get(first + 1..second).unwrap_or_default();
            // On a machine that aligns its items, any other gap is only padding.
            let can_have_gap = second < first
                || between.iter().any(|item| item.role == ItemRole::Space)
                || items[first].block_origin != items[second].block_origin
                || section.target().alignment(items[first].at.segment) == 1;
            let (from, to) = (Point::at(first), Point::at(second));
            let size = i64::from(items[first].size);
            let missing: i64 = between.iter().map(|item| item.code.len() as i64 / 2).sum();
            let gap = section.address(to) - section.address(from) - size - missing;
            // The record may fill the gap.
            let has_gap = can_have_gap && gap != 0 && gap != extra_bytes[first];
            let Some(found) = answer.found[second].as_ref().filter(|_| has_gap) else {
                continue;
            };
            // Digits that are lost or added move the code too.
            let record = records.binary_search_by_key(&found.line, |it| it.line);
            let loaded = match (record.map(|it| &records[it]), found.digits_to_end) {
                (Ok(record), Some(rest)) => record.at.plus((record.digits.len() - rest) / 2),
                _ => found.loaded,
            };
            // The student's counter may have no gap here.
            if [found.loaded, loaded]
                .iter()
                .any(|it| i64::from(it.offset) == counter.address(to))
            {
                continue;
            }
            let mut rule = "a Text record must end at reserved space, at ORG and at USE".to_owned();
            if !counter.gives_every_operand {
                rule += ", and the location counter must follow them";
            }
            let explanation = Cause::TextAddress.says(RUNS_ON).because(rule);
            let stated = StatedAddress {
                point: to,
                address: loaded.offset.into(),
                line: found.line,
            };
            finding = Some(self.add_wrong_address(None, explanation, &stated));
        }
        finding
    }

    /// Length columns that agree neither with their digits nor with the items that those stand for.
    pub fn compare_lengths(&mut self, records: &[WrittenText]) {
        // For each line, how many more digits it would have with its items at their right lengths,
        // with the missing items and without the extras too, and with the student's own sizes.
        let mut corrections = HashMap::<usize, [i64; 3]>::default();
        let (mut line, mut first_items) = (0, HashMap::default());
        for index in self.section.loaded() {
            let length = self.section.items[index].code.len() as i64;
            let Some(found) = &self.answer.found[index] else {
                corrections.entry(line).or_default()[1] += length;
                continue;
            };
            line = found.line;
            first_items
                .entry(found.patched_on.unwrap_or(line))
                .or_insert(index);
            first_items.entry(line).or_insert(index);
            let lost = length - found.digits.len() as i64;
            let sums = corrections
                .entry(found.patched_on.unwrap_or(line))
                .or_default();
            let counted = lost + 2 * self.counter.size_errors[index];
            *sums = [sums[0] + lost, sums[1] + lost, sums[2] + counted];
        }
        let mut lines_with_extras = HashSet::default();
        for extra in &self.answer.extras {
            corrections.entry(extra.found.line).or_default()[1] -= extra.found.digits.len() as i64;
            lines_with_extras.insert(extra.found.line);
        }
        for record in records.iter().filter(|record| !record.is_whole()) {
            let (digits, declared) = (record.digits.len() as i64, 2 * record.declared as i64);
            let corrections = corrections.get(&record.line).copied().unwrap_or_default();
            let has_faulty_code = corrections != [0; 3];
            if corrections.contains(&(declared - digits))
                || has_faulty_code && (declared - digits).abs() == 1
            {
                continue;
            }
            let mut explanation = Cause::TextLength
                .says("the length column disagrees with the object code")
                .because(
                    "the length counts the bytes of the right code, and a byte has two digits",
                );
            let right = digits + corrections[0];
            let [expected, actual] = [right, declared].map(|it| match it % 2 {
                0 => Evidence::Digits(format!("{:02X}", it / 2)),
                _ => Evidence::Text(format!("{:02X} and half a byte", it / 2)),
            });
            let is_known = corrections[0] == 0
                || self.answer.doubtful.is_empty() && !lines_with_extras.contains(&record.line);
            let first = self.section.point_at(record.at).item;
            let place = match first_items.get(&record.line) {
                Some(&index) => self.section.occurrence(index, Some(record.line)),
                None => Occurrence::on_line(Some(record.line)),
            };
            let item = &self.section.items[first];
            let is_of_missing =
                self.answer.found[first].is_none() && item.code.len() as i64 == declared;
            // The length of a record that has lost all its code may be the right one.
            let root = self
                .findings
                .resized
                .filter(|_| digits == 0 && is_of_missing);
            let mut place = place.between(expected, actual);
            if !is_known {
                (place.expected, explanation.because) = (None, None);
            }
            self.add_about_columns(root, Aspect::Form, explanation, place);
        }
    }
}
