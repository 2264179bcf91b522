//! Pass 2 of the linking loader, which is also all that the absolute loader does.

use super::Narrator;
use crate::isa::{Field, Segment};
use crate::link::{Applied, LinkEvent, Scope};
use crate::object::Record;
use crate::source::count;
use crate::view::{MemoryWrite, arithmetic, hex_number};

impl Narrator<'_> {
    pub(super) fn pass_2(&mut self, entry: u32) {
        let is_next = |_: &LinkEvent, next: &LinkEvent| !matches!(next, LinkEvent::Load { .. });
        for events in self.linker.events().chunk_by(is_next) {
            if let [LinkEvent::Load { owner }, rest @ ..] = events {
                self.load_section(*owner, rest);
            }
        }
        if !self.linker.target().architecture().has_segments {
            let sentence = match self.is_absolute {
                true => format!("the loader jumps to {}", self.address(entry)),
                false => format!("the loader jumps to EXECADDR = {}", self.address(entry)),
            };
            self.say(None, sentence);
        }
    }

    fn stage(&self) -> &'static str {
        if self.is_absolute {
            "The absolute loader"
        } else {
            "Pass 2"
        }
    }

    fn say(&mut self, record: Option<usize>, sentence: String) {
        self.step(self.stage(), record).says.push(sentence);
    }

    fn write(&mut self, record: Option<usize>, address: u32, bytes: &[u8], old: &[Option<u8>]) {
        let write = MemoryWrite::new(address, bytes, old, self.linker.target());
        self.step(self.stage(), record).writes.push(write);
    }

    fn load_section(&mut self, owner: usize, events: &[LinkEvent]) {
        let placed = &self.linker.placed()[owner];
        let (title, addresses) = (self.title(owner), placed.addresses(Segment::Text));
        let [start, end] = [addresses.start, addresses.end].map(|it| self.address(it as u32));
        let sentence = match self.is_absolute {
            true => format!("{title} needs the addresses from {start} up to {end}, and they fit"),
            false => format!("{title} is loaded at CSADDR = {start}"),
        };
        self.say(self.records.first(owner, 'H'), sentence);
        // The loader relocates after it has copied all the text. With no fix-up records, that is
        // the same as taking the records in their order, which is easier to follow.
        let overwrites = |event: &LinkEvent| match event {
            LinkEvent::Copy { old, .. } => old.iter().any(Option::is_some),
            _ => false,
        };
        let has_fixups = events.iter().any(overwrites);
        // The look-ups come first, then the Text records, and then the Modification records.
        let mut events = Vec::from_iter(events);
        events.sort_by_key(|event| match event {
            LinkEvent::Copy { text, .. } => (1, Some(placed.module.text[*text].span)),
            LinkEvent::Modify { applied } if applied.field == Field::MaskedWord && !has_fixups => {
                (1, Some(applied.terms[0].span))
            }
            LinkEvent::Modify { applied } => (2, Some(applied.terms[0].span)),
            _ => (0, None),
        });
        for event in events {
            match event {
                LinkEvent::Copy { text, old } => self.copy(owner, *text, old),
                LinkEvent::Modify { applied } => self.modify(owner, applied),
                _ => self.look_up(event),
            }
        }
        let sentence = format!("{title} ends, and {}", self.about_entry(owner));
        self.say(self.records.first(owner, 'E'), sentence);
    }

    fn about_entry(&self, owner: usize) -> String {
        let placed = &self.linker.placed()[owner];
        let Some(at) = placed.module.entry else {
            return "it names no entry point".into();
        };
        let entry = self.address(placed.moves.address(at));
        let labels = placed.module.target.architecture().entry_labels;
        let mut earlier = self.linker.placed()[..owner].iter();
        if !labels.is_empty() {
            format!(
                "its first instruction, at {entry}, can be the entry point only if no file has {}",
                labels.join(" or ")
            )
        } else if earlier.any(|it| it.scope == Scope::Program && it.module.entry.is_some()) {
            format!(
                "its entry point {entry} does not count, since loadgo takes the first; the book's \
                 loader takes the last"
            )
        } else {
            format!("its entry point is {entry}")
        }
    }

    fn look_up(&mut self, event: &LinkEvent) {
        let LinkEvent::LookUp {
            user,
            written,
            wanted,
            owner,
            address,
        } = event
        else {
            return;
        };
        let (placed, address) = (self.linker.placed(), self.address(*address));
        let mut sentence = match owner.map(|owner| &placed[owner]) {
            None => format!("nothing defines the weak {wanted}, so it is 0"),
            Some(definer) if definer.scope == Scope::Program => {
                format!(
                    "ESTAB has {wanted} = {address}, from {}",
                    definer.module.title()
                )
            }
            Some(definer) => format!(
                "{wanted} was left for load time, and {} binds it to {address}",
                definer.module.source().name()
            ),
        };
        if written != wanted {
            sentence = format!("{written} stands for {wanted} here; {sentence}");
        }
        let module = &placed[*user].module;
        let referred = module.references.iter().find(|it| it.name == *written);
        let defined = module.definitions.iter().find(|it| it.name == *written);
        let span = referred.map(|it| it.span).or(defined.map(|it| it.span));
        let record = self.records.at(*user, span.unwrap_or(module.span));
        self.say(record, sentence);
    }

    fn copy(&mut self, owner: usize, index: usize, old: &[Option<u8>]) {
        let placed = &self.linker.placed()[owner];
        let text = &placed.module.text[index];
        let record = self.records.at(owner, text.span);
        let address = placed.moves.address(text.at);
        let mut place = self.address(address);
        if address != text.at.offset {
            let moved = self.address(placed.moves[text.at.segment]);
            place = format!("{moved} + {} = {place}", self.address(text.at.offset));
        }
        let sentence = match Option::<Vec<u8>>::from_iter(old.iter().copied()) {
            Some(old) => {
                let [old, new] = [&old, &text.bytes].map(|it| self.shown(it));
                format!("a fix-up record: at {place}, {old} is overwritten by {new}")
            }
            None => format!("copy {} to {place}", count(text.bytes.len(), "byte")),
        };
        self.say(record, sentence);
        self.write(record, address, &text.bytes, old);
        if let Some(Record::Text(written)) = record.map(|it| &self.records.records[it - 1])
            && let Some(mask) = written.mask
        {
            let bits = format!("{:04b} {:04b} {:04b}", mask >> 8, mask >> 4 & 15, mask & 15);
            let sentence = format!("the mask {mask:03X} is {bits}; each 1 moves its word");
            self.say(record, sentence);
        }
    }

    /// A MIPS word is shown by its value.
    fn shown(&self, bytes: &[u8]) -> String {
        match bytes.len() {
            ..=4 => hex_number(bytes, self.linker.target()),
            _ => hex::encode_upper(bytes),
        }
    }

    /// The loader adds up all the records of a field at once. They are shown one at a time.
    fn modify(&mut self, owner: usize, applied: &Applied) {
        let (target, field) = (self.linker.target(), applied.field);
        let mut before = applied.before;
        for (index, term) in applied.terms.iter().enumerate() {
            let sum = before.wrapping_add(term.amount as u32) & field.mask();
            let is_last = index + 1 == applied.terms.len();
            let after = if is_last {
                applied.after
            } else {
                before & !field.mask() | sum
            };
            let terms = vec![term.clone()];
            let own = Applied {
                before,
                after,
                terms,
                ..*applied
            };
            let [_, _, sum, result, change] = arithmetic(&own, target);
            let (record, place) = (self.records.at(owner, term.span), self.address(own.address));
            self.say(record, format!("at {place}: {sum} {result}, so {change}"));
            let [old, new] = [before, after].map(|it| target.endian.bytes(it.into(), field.size()));
            let old = Vec::from_iter(old.into_iter().map(Some));
            self.write(record, own.address, &new, &old);
            before = after;
        }
    }
}
