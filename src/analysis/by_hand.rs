//! The working of hand assembly, from each statement to its hex digits.

use std::collections::BTreeMap;

use super::Analysis;
use super::code::PlacedItem;
use super::decode::field_table;
use super::machine::explainer;
use crate::asm::{Assembler, Event, ItemKind};
use crate::image::Image;
use crate::isa::{Segment, sign_extend};
use crate::object::{Layout, Modification, Referent};
use crate::source::{Diagnostics, count, printable};
use crate::view::object_code;

/// A list of data can have many items. Only so many of one line are shown.
pub(super) const MOST_ITEMS: usize = 16;

/// What BASE has promised at each instruction, by its section and its address there.
pub(super) type PromisedBases = BTreeMap<(usize, u32), u32>;

impl Analysis {
    /// The working of every line that has code or takes room, or only of the line `wanted`. If the
    /// source has a column of line numbers, those count.
    pub fn by_hand(&self, wanted: Option<usize>) -> Result<String, Diagnostics> {
        if self.diagnostics.has_errors() {
            return Err(self.diagnostics.clone());
        }
        let (bases, has_numbers) = (self.promised_bases(), Event::any_own_number(&self.events));
        let (mut section, mut next_item, mut is_wanted) = (0, 0, false);
        let mut paragraphs = Vec::new();
        let is_same_line = |_: &Event, next: &Event| !matches!(next, Event::Line { .. });
        for events in self.events.chunk_by(is_same_line) {
            let (mut lines, mut declared) = (Vec::new(), Vec::new());
            let first_item = next_item;
            for event in events {
                match event {
                    Event::Use(used) => lines.extend(self.sentence_about(section, used.symbol)),
                    Event::Declare(own) => {
                        declared.push((&own.name, self.sentence_about(section, own.symbol)))
                    }
                    Event::Reserve(_, size) => {
                        let bytes = count(*size as usize, "byte");
                        lines.push(format!("It reserves {bytes}, which is {size:X} in hex."));
                    }
                    Event::Item { .. } => next_item += 1,
                    Event::Close(_) => section += 1,
                    _ => {}
                }
            }
            let Some(Event::Line {
                number,
                is_own_number,
                text,
                span,
            }) = events.first()
            else {
                continue;
            };
            // A MIPS name that nothing defines is declared external after the last line.
            declared.retain(|(name, _)| text.contains(&***name));
            lines.extend(declared.into_iter().filter_map(|(_, sentence)| sentence));
            if !span.is_generated() {
                let is_own_file = self.files.place(*span).source.name() == self.source().name();
                let is_numbered = *is_own_number || !has_numbers && is_own_file;
                is_wanted = wanted.is_none_or(|wanted| is_numbered && wanted == *number);
            }
            if !is_wanted || lines.is_empty() && first_item == next_item {
                continue;
            }
            let mut paragraph = format!("Line {number}: {}\n", printable(text.trim()));
            lines.dedup();
            for line in lines {
                paragraph += &format!("{}\n", printable(&line.replace('`', "")));
            }
            let items = &self.code().items[first_item..next_item];
            for item in items.iter().take(MOST_ITEMS) {
                paragraph += &self.working_of(item, &bases);
            }
            paragraphs.push(paragraph);
        }
        Ok(paragraphs.join("\n"))
    }

    pub(super) fn working_of(&self, item: &PlacedItem, bases: &PromisedBases) -> String {
        let (target, address) = (self.target, self.code().address_of(item));
        let mut text = String::new();
        let mut meaning = count(item.bytes.len(), "byte") + " of data";
        if item.bytes.len() > 1 && item.bytes.len() != target.word_size() as usize {
            meaning += ", in order of address";
        } else if item.bytes.len() > 1 {
            let word = target.endian.read(&item.bytes) as u32;
            let value = sign_extend(word, 8 * target.word_size());
            meaning += &format!(", which as a word are {value}");
        }
        if item.kind == ItemKind::Instruction
            && let Some(encoded) = self.encode(item)
        {
            let base = bases.get(&(item.section, address)).copied();
            for line in (explainer(target).choice)(&item.bytes, address, base, target) {
                text += &format!("{line}\n");
            }
            text += &field_table(&encoded.fields);
            meaning = encoded.instruction;
        }
        let shown = &item.bytes[..item.bytes.len().min(32)];
        let more = if shown.len() < item.bytes.len() {
            "..."
        } else {
            ""
        };
        let code = object_code(shown, target);
        text += &format!(
            "At {}: {code}{more}  ({meaning})\n",
            target.address(address)
        );
        for modification in self.modifications_of(item) {
            let verb = if modification.negative {
                "subtract"
            } else {
                "add"
            };
            let what = match &modification.referent {
                Referent::Symbol(name) => printable(name),
                Referent::Segment(Segment::Bss) => "bss".into(),
                Referent::Segment(_) => "the section".into(),
            };
            let addend = match modification.addend {
                0 => String::new(),
                addend => format!(" plus {addend}"),
            };
            text += &format!("A Modification record will {verb} the address of {what}{addend}.\n");
        }
        text
    }

    /// What the loader must still add to the fields of an item.
    pub(super) fn modifications_of(&self, item: &PlacedItem) -> Vec<Modification> {
        let Some(module) = self.modules.get(item.section) else {
            return Vec::new();
        };
        let origins = self.target.origins(self.options.conventions());
        let address = self.code().address_of(item);
        let mut found = Vec::new();
        for modification in &module.modifications {
            let offset = origins.address(modification.at).wrapping_sub(address);
            if (offset as usize) < item.bytes.len() {
                found.push(modification.clone());
            }
        }
        found
    }

    pub(super) fn promised_bases(&self) -> PromisedBases {
        let assembler = Assembler::new(self.source(), &self.options, &self.finder).with_outline();
        let loaded = assembler.load_and_go(&mut Image::default(), &mut Layout::default());
        let mut bases = BTreeMap::new();
        for (section, (module, moves)) in loaded.product.sections.iter().enumerate() {
            let (moved, extent) = (moves[Segment::Text], module.extent(Segment::Text));
            let addresses = moved.saturating_add(extent.start)..moved.saturating_add(extent.end);
            for (address, base) in loaded.product.outline.bases.range(addresses) {
                bases.insert((section, address - moved), base.wrapping_sub(moved));
            }
        }
        bases
    }
}
