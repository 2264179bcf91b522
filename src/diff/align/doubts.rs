//! Finds where the alignment cannot be trusted. A finding there would blame a statement that may
//! be right, so those digits are reported as `unexplained`.

use std::ops::Range;

use super::tape::Tape;
use crate::diff::answer::Answer;
use crate::diff::items::ExpectedSection;
use crate::diff::read::records::WrittenSection;
use crate::isa::Segment;

const MANY_DOUBTS: usize = 5;

impl Answer {
    /// Nothing shows where one item ends, if neither it nor the next can be recognised. A wrong
    /// item that lies in two records is likely to be two things.
    pub(super) fn doubt_unclear_ends(
        &mut self,
        tape: &Tape,
        section: &ExpectedSection,
        present: &[(usize, Range<usize>)],
    ) {
        let is_strange = |(index, range): &(usize, Range<usize>)| {
            let (item, digits) = (&section.items[*index], &tape.digits[range.clone()]);
            !section.resembles(item, digits) && digits != hex::encode_upper(&item.code)
        };
        let is_resized = |(index, range): &(usize, Range<usize>)| {
            range.len() != section.items[*index].code.len()
        };
        for pair in present.windows(2) {
            if !tape.has_separator_at(pair[1].1.start)
                && pair.iter().any(is_resized)
                && pair.iter().all(is_strange)
            {
                self.doubtful.extend([pair[0].0, pair[1].0]);
            }
            // Zeros may belong to either of two wrong items, if one of them has no clear length.
            let (digits, boundary) = (tape.digits.as_bytes(), pair[1].1.start);
            let is_wrong = |(index, range): &(usize, Range<usize>)| {
                tape.digits[range.clone()] != section.items[*index].code
            };
            if !tape.has_separator_at(boundary)
                && (digits[boundary - 1..=boundary] == *b"00"
                    || pair.iter().any(|it| it.1.len() == 1))
                && pair.iter().all(is_wrong)
                && pair.iter().any(|it| is_strange(it) && is_resized(it))
            {
                self.doubtful.extend([pair[0].0, pair[1].0]);
            }
        }
        for (index, range) in present {
            // The student's own separators may put its ends elsewhere.
            let is_cut_out =
                tape.cost_of_parting(range.start) + tape.cost_of_parting(range.end) > 0;
            if is_cut_out && is_strange(&(*index, range.clone())) {
                self.doubtful.insert(*index);
            }
            if tape.spans_a_break(range) && tape.digits[range.clone()] != section.items[*index].code
            {
                self.doubtful.insert(*index);
            }
        }
    }

    /// Digits may belong to other items than they seem to, if the columns of their record are not
    /// certain.
    pub(super) fn doubt_garbled_records(
        &mut self,
        section: &ExpectedSection,
        written: &WrittenSection,
    ) {
        let is_plain = |index: usize| {
            let Some(found) = &self.found[index] else {
                return true;
            };
            let item = &section.items[index];
            let has_opcode =
                section
                    .rules()
                    .is_same_operation(&item.code, &found.digits, section.target());
            item.equals_but_for_zeros(&found.digits)
                || has_opcode && !self.doubtful.contains(&index)
        };
        let are_all_plain = section.loaded().all(is_plain) && self.extras.is_empty();
        let [right, own] = [&section.module, written.module].map(|it| it.extent(Segment::Text));
        for record in written
            .records
            .iter()
            .filter(|it| it.at.segment == Segment::Text)
        {
            let is_far_off = record.at.offset / 2 > right.end.max(own.end) + 0x1000;
            let (digits, declared) = (record.digits.len(), 2 * record.declared);
            let is_inside_an_item = section.point_at(record.at).offset != 0;
            let has_wild_length = record.separators.is_empty()
                && (digits > 8 * declared || declared > 8 * digits && is_inside_an_item);
            if is_far_off && (!record.is_whole() || record.digits.is_empty() || record.is_guessed)
                || (record.is_guessed || has_wild_length) && !are_all_plain
            {
                self.garbled_lines.insert(record.line);
            }
        }
        let unread = written.unread.iter().filter(|it| it.0 == 'T');
        self.garbled_lines.extend(unread.map(|it| it.1));
        for index in section.loaded() {
            let is_doubtful = match &self.found[index] {
                Some(found) => {
                    self.garbled_lines.contains(&found.line)
                        && !section.items[index].equals_but_for_zeros(&found.digits)
                }
                None => !self.garbled_lines.is_empty(),
            };
            self.doubtful.extend(is_doubtful.then_some(index));
        }
    }

    /// An item is not known to be missing if there are spare digits beside it.
    pub(super) fn doubt_missing_items(&mut self, section: &ExpectedSection) {
        let loaded = Vec::from_iter(section.loaded());
        for extra in self
            .extras
            .iter()
            .filter(|it| !it.is_filler() || it.found.digits.len() < 6)
        {
            let next = loaded.partition_point(|&index| index <= extra.after);
            for &index in &loaded[next.saturating_sub(1)..loaded.len().min(next + 1)] {
                self.doubtful
                    .extend(self.found[index].is_none().then_some(index));
            }
        }
    }

    /// An item that is missing, or has no clear length, may own digits of a doubtful neighbour.
    pub(super) fn doubt_neighbours(&mut self, section: &ExpectedSection) {
        let loaded = Vec::from_iter(section.loaded());
        let is_loose = |index: usize| match &self.found[index] {
            Some(found) => {
                let item = &section.items[index];
                found.digits.len() != item.code.len() && !section.resembles(item, &found.digits)
            }
            None => true,
        };
        let mut doubted = Vec::new();
        for pair in loaded.windows(2) {
            for [own, other] in [[pair[0], pair[1]], [pair[1], pair[0]]] {
                let has_digits_in_doubt =
                    self.doubtful.contains(&other) && self.found[other].is_some();
                doubted.extend((has_digits_in_doubt && is_loose(own)).then_some(own));
            }
        }
        self.doubtful.extend(doubted);
    }

    /// If much is in doubt, the other wrong items have found their places by chance too.
    pub(super) fn doubt_all_if_many(&mut self, section: &ExpectedSection) {
        let mut wrong = Vec::from_iter(section.loaded());
        wrong.retain(|&index| {
            let digits = self.found[index].as_ref().map_or("", |it| &it.digits);
            !section.items[index].equals_but_for_zeros(digits)
        });
        let doubted = wrong.iter().filter(|it| self.doubtful.contains(it)).count();
        if doubted >= MANY_DOUBTS && 3 * doubted >= wrong.len() {
            self.doubtful.extend(wrong);
        }
    }
}
