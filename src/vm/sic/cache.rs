//! The cache of decoded instructions. Each instruction is decoded once, into an entry. The entry of
//! the next instruction is at the next index.
//!
//! Each instruction that has been reached has exactly one entry. A store into an instruction
//! decodes it again in place, or empties the cache if its length has changed.

use std::ops::Range;

use super::entry::{CacheEntry, EntryKind, LONGEST_IDIOM, Origin, idiom, translate};
use crate::isa::Machine;

/// At most this many entries run without a jump or a `Continue`. So the step limit needs to be
/// checked only there.
pub const LONGEST_RUN: u64 = 128;

#[derive(Default)]
pub struct Cache {
    /// An entry that begins an idiom has the idiom's kind.
    pub entries: Vec<CacheEntry>,
    /// Each entry's own kind, without regard to idioms.
    kinds: Vec<EntryKind>,
    pub origins: Vec<Origin>,
    /// For each address, one more than the index of its entry, or 0.
    pub starts: Vec<u32>,
    /// For each address, whether a word stored there could touch a cached instruction.
    pub watched: Vec<bool>,
    /// The step count before which the cache is not used.
    pub resume_at: u64,
}

impl Cache {
    pub fn unused_until(resume_at: u64) -> Cache {
        Cache {
            resume_at,
            ..Cache::default()
        }
    }

    /// The index of the entry for an address. If there is no entry yet, this decodes all
    /// instructions that can be reached from the address.
    #[inline]
    pub fn entry_for(&mut self, memory: &[u8], machine: Machine, address: u32) -> usize {
        self.find(address)
            .unwrap_or_else(|| self.decode_from(memory, machine, address))
    }

    #[inline]
    fn find(&self, address: u32) -> Option<usize> {
        Some(self.starts.get(address as usize)?.checked_sub(1)? as usize)
    }

    fn decode_from(&mut self, memory: &[u8], machine: Machine, address: u32) -> usize {
        if self.starts.is_empty() {
            self.starts = vec![0; memory.len()];
            self.watched = vec![false; memory.len()];
        }
        let mut unlinked = self.entries.len();
        let first = self.decode_run(memory, machine, address);
        // A new jump entry holds the address of its target. This loop replaces that address by the
        // index of the target's entry.
        while let Some(&entry) = self.entries.get(unlinked) {
            if entry.has_target() {
                self.entries[unlinked].operand =
                    self.decode_run(memory, machine, entry.operand) as u32;
            }
            self.entries[unlinked].kind = idiom(&self.kinds[unlinked..]);
            unlinked += 1;
        }
        first
    }

    fn decode_run(&mut self, memory: &[u8], machine: Machine, start: u32) -> usize {
        if let Some(index) = self.find(start) {
            return index;
        }
        let (first, mut address) = (self.entries.len(), start);
        for _ in 1..LONGEST_RUN {
            if self.find(address).is_some() {
                break;
            }
            let (entry, origin) = translate(memory, machine, address);
            self.push(entry, origin);
            self.starts[address as usize] = self.entries.len() as u32;
            self.watched[origin.watched()].fill(true);
            self.note_overlaps(self.entries.len() - 1);
            if origin.length == 0 || !entry.falls_through() {
                return first;
            }
            address = origin.bytes().end;
        }
        self.push(
            CacheEntry::new(EntryKind::Continue, 0, address),
            Origin::at(address),
        );
        first
    }

    fn push(&mut self, entry: CacheEntry, origin: Origin) {
        self.entries.push(entry);
        self.kinds.push(entry.kind);
        self.origins.push(origin);
    }

    /// The entry that starts at `start`, if any of its instruction lies in `bytes`.
    #[inline]
    fn reaching_into(&self, start: u32, bytes: &Range<u32>) -> Option<usize> {
        self.find(start)
            .filter(|&index| self.origins[index].bytes().end > bytes.start)
    }

    /// A jump into the middle of an instruction makes two instructions share bytes. A store into
    /// either must then decode both again, so their `address_bits` are cleared.
    fn note_overlaps(&mut self, index: usize) {
        let bytes = self.origins[index].bytes();
        for start in possible_starts(&bytes) {
            if let Some(other) = self
                .reaching_into(start, &bytes)
                .filter(|&other| other != index)
            {
                self.origins[index].address_bits = 0;
                self.origins[other].address_bits = 0;
            }
        }
    }

    /// Brings the cache up to date after a write to memory.
    pub fn refresh(&mut self, memory: &[u8], machine: Machine, written: Range<u32>, now: u64) {
        let watched = self
            .watched
            .get(written.start as usize..written.end as usize);
        if !watched.is_some_and(|watched| watched.contains(&true)) {
            return;
        }
        for start in possible_starts(&written) {
            if let Some(index) = self.reaching_into(start, &written) {
                self.decode_again(memory, machine, index, now);
            }
        }
    }

    fn decode_again(&mut self, memory: &[u8], machine: Machine, index: usize, now: u64) {
        let leading_kind = self.entries[index].kind;
        let old = CacheEntry {
            kind: self.kinds[index],
            ..self.entries[index]
        };
        let (mut new, origin) = translate(memory, machine, self.origins[index].address);
        if origin.length != self.origins[index].length
            || new.falls_through() && !old.falls_through()
        {
            return self.empty(now);
        }
        self.origins[index] = origin;
        self.note_overlaps(index);
        if new.has_target() {
            new.operand = self.entry_for(memory, machine, new.operand) as u32;
        }
        self.entries[index] = CacheEntry {
            kind: leading_kind,
            ..new
        };
        if new.kind != old.kind {
            self.kinds[index] = new.kind;
            for first in index.saturating_sub(LONGEST_IDIOM - 1)..=index {
                self.entries[first].kind = idiom(&self.kinds[first..]);
            }
        }
    }

    /// Empties the cache. It then stays unused for about as long as refilling it takes, so that the
    /// cache never makes a program much slower.
    fn empty(&mut self, now: u64) {
        self.resume_at = now + 8 * self.entries.len() as u64;
        self.entries.clear();
        self.kinds.clear();
        for origin in self.origins.drain(..) {
            self.starts[origin.address as usize] = 0;
            self.watched[origin.watched()].fill(false);
        }
    }
}

/// The addresses at which an instruction that overlaps `bytes` may start. An instruction has at
/// most four bytes.
fn possible_starts(bytes: &Range<u32>) -> Range<u32> {
    bytes.start.saturating_sub(3)..bytes.end
}
