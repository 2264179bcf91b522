//! Gives each fix-up record to the item that it was meant for, even if it lands beside it.

use std::collections::BTreeMap;

use super::pair::Pair;
use super::tape::digits_of;
use crate::grade::finding::{Cause, Finding};
use crate::grade::reference::LONGEST_FIELD;
use crate::isa::Location;
use crate::object::TextRecord;
use crate::source::Span;

/// The items that were found, by where they are loaded.
type Loaded = BTreeMap<Location, usize>;

/// A fix-up that does not lie on its field. A wrong location counter may yet account for it.
pub struct Stray {
    item: usize,
    at: Location,
    size: usize,
    span: Span,
}

impl Pair<'_> {
    pub(super) fn apply_fixups(&mut self) -> Vec<Stray> {
        let found = self.text.found.iter().enumerate();
        let loaded: Loaded = found
            .filter_map(|(index, found)| Some((found.as_ref()?.loaded, index)))
            .collect();
        let waiting: Vec<usize> = loaded
            .values()
            .copied()
            .filter(|&index| self.is_waiting(index))
            .collect();
        let mut fixups = self.text.fixups.clone();
        let mut strays = Vec::new();

        // With one for each placeholder, their order tells more than their addresses do.
        if fixups.len() == waiting.len()
            && fixups
                .iter()
                .all(|(text, _)| text.bytes.len() <= LONGEST_FIELD)
            && !fixups.iter().all(|(text, _)| self.is_sound(text, &loaded))
        {
            fixups.sort_by_key(|(text, _)| text.at);
            for (index, (text, span)) in waiting.into_iter().zip(fixups) {
                strays.extend(self.mend(index, text, span));
            }
            return strays;
        }
        let (sound, unsound): (Vec<_>, Vec<_>) = fixups
            .into_iter()
            .partition(|(text, _)| self.is_sound(text, &loaded));
        for (text, span) in sound {
            match self.expected.mended_by(text) {
                Some(index) if self.text.found[index].is_none() => {}
                Some(index) if self.is_waiting(index) => {
                    self.mend(index, text, span);
                }
                _ => self.overwrite(text, span, &loaded),
            }
        }
        for (text, span) in unsound {
            match self.waiting_near(text.at, &loaded) {
                Some(index) => strays.extend(self.mend(index, text, span)),
                None => self.overwrite(text, span, &loaded),
            }
        }
        strays
    }

    /// Whether an item still holds a placeholder. A reference with no source has none to go by.
    fn is_waiting(&self, index: usize) -> bool {
        let item = &self.expected.items[index];
        let Some(found) = &self.text.found[index] else {
            return false;
        };
        if item.is_forward {
            return found.bytes() == item.placeholder;
        }
        item.statement.is_none() && found.digits.ends_with(&[0; 3]) && found.bytes() != item.bytes
    }

    /// Whether a record ends where the item that it starts in does, or is right as it stands.
    fn is_sound(&self, text: &TextRecord, loaded: &Loaded) -> bool {
        let end = text.at.plus(text.bytes.len());
        let ends_item = loaded
            .range(..=text.at)
            .next_back()
            .is_some_and(|(at, &index)| {
                let given = self.text.found[index]
                    .as_ref()
                    .map_or(0, |found| found.digits.len() / 2);
                [given, self.expected.items[index].bytes.len()]
                    .iter()
                    .any(|&size| at.plus(size) == end)
            });
        let is_right =
            || self.expected.images[text.at.segment].read(text.at.offset..end.offset) == text.bytes;
        text.odd_digit.is_none() && (ends_item || text.bytes.len() > LONGEST_FIELD || is_right())
    }

    fn overwrite(&mut self, text: &TextRecord, span: Span, loaded: &Loaded) {
        for (offset, byte) in text.bytes.iter().enumerate() {
            let at = text.at.plus(offset);
            // Items may overlap, and a field lies in the one where it starts.
            let within = if text.bytes.len() > LONGEST_FIELD {
                at
            } else {
                text.at
            };
            let Some((start, &index)) = loaded.range(..=within).next_back() else {
                continue;
            };
            let position = 2 * at.offset.wrapping_sub(start.offset) as usize;
            if let Some(found) = &mut self.text.found[index]
                && found.digits.len() % 2 == 0
                && start.segment == at.segment
                && let Some(digits) = found.digits.get_mut(position..position + 2)
            {
                digits.copy_from_slice(&[byte >> 4, byte & 15]);
                found.span = span;
            }
        }
    }

    /// The nearest item that still holds its placeholder.
    fn waiting_near(&self, at: Location, loaded: &Loaded) -> Option<usize> {
        const REACH: u32 = 6;
        let around = at.segment.at(at.offset.saturating_sub(REACH))
            ..=at.segment.at(at.offset.saturating_add(REACH));
        let waiting = loaded
            .range(around)
            .filter(|&(_, &index)| self.is_waiting(index));
        let nearest = waiting.min_by_key(|(start, _)| start.plus(1).offset.abs_diff(at.offset));
        nearest.map(|(_, &index)| index)
    }

    /// Puts as much of the record's end as the field has room for in the item.
    fn mend(&mut self, index: usize, text: &TextRecord, span: Span) -> Option<Stray> {
        let (item, field) = (&self.expected.items[index], self.field_size(index));
        let found = self.text.found[index].as_mut()?;
        found.span = span;
        let digits = text.digits();
        if text.odd_digit.is_none() {
            let ends = found.digits.iter_mut().rev().zip(digits.into_iter().rev());
            for (digit, new) in ends.take(2 * field) {
                *digit = new;
            }
            return Some(Stray {
                item: index,
                at: text.at,
                size: text.bytes.len(),
                span,
            });
        }
        found.digits = digits_of(&item.bytes);
        let cause = if digits.len() < 2 * field {
            Cause::DroppedDigit
        } else {
            Cause::ExtraDigit
        };
        let finding = cause
            .says("this fix-up has an odd number of digits")
            .because("a fix-up rewrites whole bytes, flags included");
        self.report(finding, item.at, span);
        self.slipped_records.insert(span);
        None
    }

    /// How many bytes at an item's end its fix-up rewrites.
    fn field_size(&self, index: usize) -> usize {
        let item = &self.expected.items[index];
        item.bytes.len() - usize::from(item.is_instruction() && !self.target().is_mips())
    }

    pub(super) fn report_strays(&mut self, strays: Vec<Stray>) {
        for stray in strays {
            let (item, size) = (
                &self.expected.items[stray.item],
                self.field_size(stray.item),
            );
            let field = self.drift.apply(item.at).plus(item.bytes.len() - size);
            let end = field.plus(size);
            let is_whole_item = stray.size == item.bytes.len() && stray.at.plus(stray.size) == end;
            let is_as_loaded = self.text.found[stray.item].as_ref().is_some_and(|found| {
                stray.at >= found.loaded
                    && stray.at.plus(stray.size) == found.loaded.plus(item.bytes.len())
            });
            if (stray.at, stray.size) != (field, size) && !is_whole_item && !is_as_loaded {
                let spell = |at: Location, size| {
                    format!("{size} bytes at {}", self.target().address(at.offset))
                };
                let finding = Cause::MisplacedFixup.says("this fix-up misses its field").between(spell(field, size), spell(stray.at, stray.size))
                    .because("a fix-up covers exactly the field, which in a SIC instruction starts at the second byte");
                self.report(finding, item.at, stray.span);
            }
        }
    }
}

pub fn missing_fixup() -> Finding {
    Cause::MissingFixup.says("a forward reference still holds its placeholder")
}
