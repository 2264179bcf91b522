//! Finds where the alignment cannot be trusted. A finding there could blame a statement that is
//! right, so those digits are reported together.
//!
//! An *anchor* is an item that is recognised by its own digits, such as an instruction by its
//! opcode. Any other item is known only by its place in the *stretch* between two anchors. That is
//! enough if the digits of the stretch can be divided among its items in only one way.
//!
//! For example, `LDA N`, `WORD 7`, `WORD 8` and `RSUB` should give `000200 000007 000008 4C0000`.
//! In `000200 000001 000002 4C0000`, both words are wrong. In `000200 000001 4C0000`, one is wrong
//! and one is missing, and nothing shows which is which.

use foldhash::HashMap;

use super::common_digits;
use crate::diff::answer::{Answer, ThinStretch};
use crate::diff::items::{ExpectedSection, ItemRole, TELLING_DIGITS};
use crate::diff::read::records::WrittenSection;
use crate::isa::Segment;

const MANY_GARBLED: usize = 3;

#[derive(Default)]
struct Stretch {
    items: Vec<usize>,
    /// How many digits no item has been given.
    spare_digits: usize,
    /// An anchor beside it has a wrong length, so it may have taken or left a digit.
    has_resized_anchor: bool,
}

impl Answer {
    /// The columns of a record are certain if they are the book's, or if its code starts with an
    /// anchor. One guess serves the whole file, so a few garbled records refute it for all.
    pub(super) fn doubt_garbled_records(
        &mut self,
        section: &ExpectedSection,
        written: &WrittenSection,
    ) {
        let mut by_place = HashMap::default();
        for index in section.loaded() {
            if let Some(found) = &self.found[index] {
                by_place.insert((found.line, found.digits_to_end), index);
            }
        }
        let [right, own] = [&section.module, written.module].map(|it| it.extent(Segment::Text));
        let (mut guessed, mut refuting) = (Vec::new(), 0);
        for record in &written.records {
            let (digits, declared) = (record.digits.len(), 2 * record.declared);
            let first = by_place.get(&(record.line, Some(digits))).copied();
            let starts_with_anchor = first.is_some_and(|it| self.is_anchor(section, it));
            let is_far_off = (record.at.offset / 2).saturating_sub(0x1000) > right.end.max(own.end);
            let is_inside_an_item = section.point_at(record.at).offset != 0;
            let has_wild_length = record.separators.is_empty()
                && (digits > 8 * declared || declared > 8 * digits && is_inside_an_item);
            let is_garbled = is_far_off && (!record.is_whole() || digits == 0 || record.is_guessed)
                || (record.is_guessed || has_wild_length) && !starts_with_anchor;
            if is_garbled && record.at.segment == Segment::Text {
                self.garbled_lines.insert(record.line);
            }
            if record.is_guessed {
                guessed.push(record.line);
                refuting += usize::from(is_garbled);
            }
        }
        if refuting >= MANY_GARBLED {
            self.garbled_lines.extend(guessed);
        }
        let unread = written.unread.iter().filter(|it| it.0 == 'T');
        self.garbled_lines.extend(unread.map(|it| it.1));
        for index in section.loaded() {
            let is_doubtful = match &self.found[index] {
                Some(found) => {
                    self.garbled_lines.contains(&found.line)
                        && !section.items[index].equals_but_for_zeros(&found.digits)
                }
                // What seems to be missing may be in one of those records.
                None => !self.garbled_lines.is_empty(),
            };
            if is_doubtful {
                self.doubtful.insert(index);
            }
        }
    }

    /// Whether an item is in doubt because the columns of its record are.
    pub fn is_garbled(&self, index: usize) -> bool {
        let line = self.found[index].as_ref().map(|found| found.line);
        self.doubtful.contains(&index) && line.is_some_and(|it| self.garbled_lines.contains(&it))
    }

    /// Doubts all the items of each stretch that can be divided in several ways.
    pub(super) fn doubt_unclear_stretches(&mut self, section: &ExpectedSection) {
        let mut spare_after = vec![0; section.items.len()];
        for extra in &self.extras {
            let length = extra.found.digits.len();
            // Reserved space that is written out is no part of any item.
            let is_space = section.items[extra.after].role == ItemRole::Space;
            if !(extra.is_filler() && is_space) || length < TELLING_DIGITS {
                spare_after[extra.after] += length;
            }
        }
        let mut stretch = Stretch::default();
        for (index, item) in section.items.iter().enumerate() {
            if index + 1 == section.items.len() || self.is_anchor(section, index) {
                let found = self.found[index].as_ref();
                let is_resized = found.is_some_and(|it| it.digits.len() != item.code.len());
                stretch.has_resized_anchor |= is_resized;
                if !self.has_one_division(&stretch) {
                    self.doubt_stretch(section, &stretch);
                }
                stretch = Stretch::default();
                stretch.has_resized_anchor = is_resized;
            } else if item.is_loaded() {
                stretch.items.push(index);
            }
            stretch.spare_digits += spare_after[index];
        }
    }

    fn is_anchor(&self, section: &ExpectedSection, index: usize) -> bool {
        let (item, Some(found)) = (&section.items[index], &self.found[index]) else {
            return false;
        };
        let shared = common_digits(item.code.as_bytes(), found.digits.as_bytes());
        section.recognises(item, &found.digits)
            && !self.doubtful.contains(&index)
            && (shared >= TELLING_DIGITS || !self.loose.contains(&index))
    }

    fn has_one_division(&self, stretch: &Stretch) -> bool {
        let items = &stretch.items;
        if stretch.spare_digits > 0 || items.iter().any(|index| self.doubtful.contains(index)) {
            return false;
        }
        items.len() == 1 && !stretch.has_resized_anchor
            || items.iter().all(|&index| self.found[index].is_none())
            || items.iter().all(|index| !self.loose.contains(index))
    }

    fn doubt_stretch(&mut self, section: &ExpectedSection, stretch: &Stretch) {
        self.doubtful.extend(&stretch.items);
        let (mut expected, mut actual, mut missing) = (0, stretch.spare_digits, 0);
        for &index in &stretch.items {
            expected += section.items[index].code.len();
            match &self.found[index] {
                Some(found) => actual += found.digits.len(),
                None => missing += 1,
            }
        }
        // However the digits are divided, some statements get none.
        let is_thin = missing > 1 && 2 * missing > stretch.items.len() && 2 * actual < expected;
        if is_thin && self.garbled_lines.is_empty() {
            self.thin_stretches.push(ThinStretch {
                items: stretch.items.clone(),
                expected,
                actual,
            });
        }
    }
}
