//! Finds where the alignment cannot be trusted. A finding there would blame a statement that may
//! be right, so those digits are reported as `unexplained`.

use std::ops::Range;

use super::tape::Tape;
use crate::diff::answer::Answer;
use crate::diff::items::{ExpectedSection, ItemRole};
use crate::diff::read::records::{WrittenSection, WrittenText};
use crate::isa::Segment;

impl Answer {
    /// Digits that do not resemble their item are known to be its own only by their place. That
    /// place is in doubt if digits are also lost or added before the next item that is recognised.
    pub(super) fn find_doubtful(
        &mut self,
        tape: &Tape,
        section: &ExpectedSection,
        all: &[(usize, Range<usize>)],
    ) {
        let is_anchor = |(index, range): &(usize, Range<usize>)| {
            let (item, digits) = (&section.items[*index], &tape.digits[range.clone()]);
            !digits.is_empty()
                && (section.resembles(item, digits)
                    || item.role == ItemRole::Constant && tape.is_set_apart(range))
        };
        for (index, range) in all.iter().filter(|it| !it.1.is_empty()) {
            if tape.spans_a_break(range) && tape.digits[range.clone()] != section.items[*index].code
            {
                self.doubtful.insert(*index);
            }
        }
        let (mut stretch_start, mut reached) = (0, 0);
        for position in 0..=all.len() {
            let anchor = all.get(position);
            if anchor.is_some_and(|it| !is_anchor(it)) {
                continue;
            }
            let stretch = &all[stretch_start..position];
            let end = anchor.map_or(tape.digits.len(), |(_, range)| range.start);
            let (mut lengths, mut missing, mut resized, mut instructions) = (0, 0, 0, 0);
            for (index, range) in stretch {
                let (item, is_there) = (&section.items[*index], !range.is_empty());
                lengths += range.len();
                missing += usize::from(!is_there);
                resized += usize::from(is_there && range.len() != item.code.len());
                instructions += usize::from(is_there && item.role == ItemRole::Instruction);
            }
            let has_extra = reached + lengths < end;
            if has_extra
                || resized > 0 && stretch.len() > 1
                || instructions > 0 && resized + missing > 0
            {
                // Where many are missing, that much is certain.
                let is_in_doubt = |(_, range): &&(usize, Range<usize>)| {
                    !range.is_empty() || missing == 1 || has_extra
                };
                self.doubtful
                    .extend(stretch.iter().filter(is_in_doubt).map(|it| it.0));
            }
            (stretch_start, reached) = (position + 1, anchor.map_or(0, |(_, range)| range.end));
        }
    }

    /// Digits may belong to other items than they seem to, if the columns of their record are not
    /// certain. And an item is not known to be missing if there are spare digits beside it.
    pub(super) fn doubt_garbled_records(
        &mut self,
        section: &ExpectedSection,
        written: &WrittenSection,
    ) {
        let loaded = Vec::from_iter(section.loaded());
        let is_plain = |&index: &usize| {
            let (item, found) = (&section.items[index], self.found[index].as_ref());
            found.is_none_or(|it| {
                !self.doubtful.contains(&index) && it.digits.get(..2) == item.code.get(..2)
                    || it.digits.replace('0', "") == item.code.replace('0', "")
            })
        };
        let are_all_plain = loaded.iter().all(is_plain) && self.extras.is_empty();
        let extents = [&section.module, written.module].map(|it| it.extent(Segment::Text));
        let is_garbled = |record: &&WrittenText| {
            let is_far_off = extents
                .iter()
                .all(|it| record.at.offset > 2 * it.end + 0x1000);
            record.is_guessed && !are_all_plain
                || is_far_off && !record.is_whole() && record.at.segment == Segment::Text
        };
        let garbled = written.records.iter().filter(is_garbled);
        self.garbled_lines = garbled.map(|record| record.line).collect();
        let mut has_spare_digits = vec![false; section.items.len()];
        for extra in &self.extras {
            has_spare_digits[extra.after] |= !extra.is_filler();
        }
        for &index in &loaded {
            if let Some(found) = &self.found[index]
                && self.garbled_lines.contains(&found.line)
            {
                has_spare_digits[index] = true;
                if found.digits.replace('0', "") != section.items[index].code.replace('0', "") {
                    self.doubtful.insert(index);
                }
            }
        }
        // An instruction with the opcode of its missing neighbour is probably that neighbour.
        for pair in loaded.windows(2) {
            for (own, missing) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                let is_like = |index: usize, digits| {
                    section.items[index].role == ItemRole::Instruction
                        && section.rules().is_same_operation(
                            &section.items[index].code,
                            digits,
                            section.target(),
                        )
                };
                if let (Some(found), None) = (&self.found[own], &self.found[missing])
                    && is_like(missing, &found.digits)
                    && !is_like(own, &found.digits)
                    && found.digits != section.items[own].code
                {
                    self.doubtful.extend([own, missing]);
                }
            }
        }
        for (position, &index) in loaded.iter().enumerate() {
            let before = position.checked_sub(1).map_or(0, |it| loaded[it]);
            let after = *loaded.get(position + 1).unwrap_or(&index);
            if self.found[index].is_none()
                && (has_spare_digits[before..=after].contains(&true)
                    || written.unread_letters.contains('T'))
            {
                self.doubtful.insert(index);
            }
        }
    }
}
