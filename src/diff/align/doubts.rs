//! Finds where the alignment cannot be trusted. A finding there would blame a statement that may
//! be right, so those digits are reported as `unexplained`.

use std::ops::Range;

use super::tape::Tape;
use crate::diff::answer::{Answer, Found};
use crate::diff::items::{ExpectedSection, ItemRole};
use crate::diff::read::records::WrittenSection;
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
        for index in section.loaded() {
            let is_doubtful = match &self.found[index] {
                Some(found) => {
                    self.garbled_lines.contains(&found.line)
                        && !section.items[index].equals_but_for_zeros(&found.digits)
                }
                None => !self.garbled_lines.is_empty() || written.unread_letters.contains('T'),
            };
            self.doubtful.extend(is_doubtful.then_some(index));
        }
    }

    /// An item is not known to be missing if there are spare digits beside it, or if its neighbour
    /// has its opcode.
    pub(super) fn doubt_missing_items(&mut self, section: &ExpectedSection) {
        let mut has_spare_digits = vec![false; section.items.len()];
        for extra in &self.extras {
            has_spare_digits[extra.after] |= !extra.is_filler();
        }
        let has_opcode_of = |index: usize, digits: &str| {
            let item = &section.items[index];
            item.role == ItemRole::Instruction
                && section
                    .rules()
                    .is_same_operation(&item.code, digits, section.target())
        };
        let loaded = Vec::from_iter(section.loaded());
        for (position, &index) in loaded.iter().enumerate() {
            if self.found[index].is_some() {
                continue;
            }
            let before = position.checked_sub(1).map_or(0, |it| loaded[it]);
            let after = *loaded.get(position + 1).unwrap_or(&index);
            if has_spare_digits[before..=after].contains(&true) {
                self.doubtful.insert(index);
            }
            for neighbour in [before, after] {
                if let Some(Found { digits, .. }) = &self.found[neighbour]
                    && *digits != section.items[neighbour].code
                    && has_opcode_of(index, digits)
                    && !has_opcode_of(neighbour, digits)
                {
                    self.doubtful.extend([index, neighbour]);
                }
            }
        }
    }
}
