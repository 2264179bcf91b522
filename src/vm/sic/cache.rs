//! Instructions decoded once, and laid out so that the next one is at the next index.
//!
//! Each instruction that has been reached has exactly one entry. A store into one decodes it
//! again in place, or empties the cache if its length changed.

use super::entry::{Entry, Kind, LONGEST_IDIOM, idiom, translate};

/// Entries run in a row for at most this many steps, so the step limit is checked only at jumps.
pub const LONGEST_RUN: u64 = 128;

#[derive(Default)]
pub struct Cache {
    /// An entry that begins an idiom has the idiom's kind.
    pub entries: Vec<Entry>,
    /// Each entry's own kind.
    kinds: Vec<Kind>,
    /// Each entry's address, and its instruction's length or 0.
    pub places: Vec<(u32, u8)>,
    /// For each address, one more than the index of its entry, or 0.
    pub starts: Vec<u32>,
    /// For each address, whether a word stored there could touch a cached instruction.
    pub watched: Vec<bool>,
    /// The step count before which the cache is not used.
    pub resume_at: u64,
}

impl Cache {
    pub fn resting_until(resume_at: u64) -> Cache {
        Cache {
            resume_at,
            ..Cache::default()
        }
    }

    /// The index of the entry for an address in memory, decoding all that it can reach if need be.
    pub fn entry_for(&mut self, memory: &[u8], is_xe: bool, address: u32) -> usize {
        if self.starts.is_empty() {
            (self.starts, self.watched) = (vec![0; memory.len()], vec![false; memory.len()]);
        }
        let mut unlinked = self.entries.len();
        let first = self.decode_run(memory, is_xe, address);
        // Until it is linked, an entry holds its target's address.
        while let Some(&entry) = self.entries.get(unlinked) {
            if entry.has_target() {
                self.entries[unlinked].operand =
                    self.decode_run(memory, is_xe, entry.operand) as u32;
            }
            self.entries[unlinked].kind = idiom(&self.kinds[unlinked..]);
            unlinked += 1;
        }
        first
    }

    fn decode_run(&mut self, memory: &[u8], is_xe: bool, start: u32) -> usize {
        if let Some(index) = self.starts[start as usize].checked_sub(1) {
            return index as usize;
        }
        let (first, mut address) = (self.entries.len(), start);
        for _ in 1..LONGEST_RUN {
            if self.starts[address as usize] != 0 {
                break;
            }
            let (entry, length) = translate(memory, is_xe, address);
            self.push(entry, address, length);
            self.starts[address as usize] = self.entries.len() as u32;
            self.watched
                [address.saturating_sub(2) as usize..(address + u32::from(length)) as usize]
                .fill(true);
            if length == 0 || !entry.falls_through() {
                return first;
            }
            address += u32::from(length);
        }
        self.push(Entry::new(Kind::Continue, 0, address), address, 0);
        first
    }

    fn push(&mut self, entry: Entry, address: u32, length: u8) {
        self.entries.push(entry);
        self.kinds.push(entry.kind);
        self.places.push((address, length));
    }

    /// Brings the cache up to date after a write to memory.
    #[inline]
    pub fn refresh(&mut self, memory: &[u8], is_xe: bool, address: u32, size: u32, now: u64) {
        for start in address.saturating_sub(3)..address + size {
            if let Some(index) = self
                .starts
                .get(start as usize)
                .and_then(|index| index.checked_sub(1))
                && start + u32::from(self.places[index as usize].1) > address
            {
                self.decode_again(memory, is_xe, index as usize, now);
            }
        }
    }

    fn decode_again(&mut self, memory: &[u8], is_xe: bool, index: usize, now: u64) {
        let (old, (address, length)) = (
            Entry {
                kind: self.kinds[index],
                ..self.entries[index]
            },
            self.places[index],
        );
        let (mut new, new_length) = translate(memory, is_xe, address);
        if new_length != length || new.falls_through() && !old.falls_through() {
            return self.empty(now);
        }
        if new.has_target() {
            new.operand = self.entry_for(memory, is_xe, new.operand) as u32;
        }
        self.entries[index] = Entry {
            kind: self.entries[index].kind,
            ..new
        };
        if new.kind != old.kind {
            self.kinds[index] = new.kind;
            for first in index.saturating_sub(LONGEST_IDIOM - 1)..=index {
                self.entries[first].kind = idiom(&self.kinds[first..]);
            }
        }
    }

    /// Rests for as long as refilling will take, so that no program is much slower for the cache.
    fn empty(&mut self, now: u64) {
        self.resume_at = now + 8 * self.entries.len() as u64;
        self.entries.clear();
        self.kinds.clear();
        for (address, length) in self.places.drain(..) {
            self.starts[address as usize] = 0;
            self.watched
                [address.saturating_sub(2) as usize..(address + u32::from(length)) as usize]
                .fill(false);
        }
    }
}
