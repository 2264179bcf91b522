//! The end of pass 1: it places bss and common blocks, and checks that everything fits in memory.

use std::ops::Range;

use super::estab::Candidate;
use super::{Common, Linker, Placed};
use crate::isa::Segment;
use crate::object::{Binding, Definition};
use crate::source::{Code, Place};

impl Placed {
    /// The addresses of one of its segments.
    pub fn addresses(&self, segment: Segment) -> Range<u64> {
        let extent = self.module.extent(segment);
        let moved = u64::from(self.moves[segment]);
        moved + u64::from(extent.start)..moved + u64::from(extent.end)
    }
}

impl Linker {
    /// Puts the bss and the common blocks of the new modules after all their data.
    pub(super) fn place_uninitialised_data(&mut self) {
        let new_modules = Vec::from_iter(self.finished..self.placed.len());
        let data_end = self.layout.end(Segment::Data);
        self.layout.resume_at(Segment::Bss, data_end);
        self.place_bss(&new_modules);
        self.place_commons(&new_modules);
        let bss_end = self.layout.end(Segment::Bss);
        self.layout.resume_at(Segment::Data, bss_end);
    }

    /// Places the bss of the modules with these indices.
    pub(super) fn place_bss(&mut self, indices: &[usize]) {
        for &index in indices {
            let placed = &mut self.placed[index];
            let length = placed.module.lengths[Segment::Bss];
            self.layout
                .align(Segment::Bss, placed.module.alignments[Segment::Bss]);
            placed.moves[Segment::Bss] = self.layout.take(self.target, Segment::Bss, length);
        }
    }

    /// Places the common blocks that the modules with these indices ask for.
    pub(super) fn place_commons(&mut self, indices: &[usize]) {
        for &index in indices {
            for definition in self.placed[index].module.definitions.clone() {
                if definition.binding == Binding::Common {
                    self.place_common(definition, index);
                }
            }
        }
    }

    fn place_common(&mut self, request: Definition, asker: usize) {
        let name = request.name.clone();
        let Some(winner) = self.winner(&name).cloned() else {
            return;
        };
        if winner.definition.binding != Binding::Common {
            return self.check_room(&winner, asker, &request);
        }
        if self.table.commons.contains_key(&name) {
            return;
        }
        let segment = self.target.architecture().common_segment;
        let (size, alignment) = self.common_size_and_alignment(&name);
        self.layout.align(segment, alignment);
        let at = segment.at(self.layout.take(self.target, segment, size));
        self.table.commons.insert(name.clone(), self.commons.len());
        self.commons.push(Common { name, at, size });
        let end = u64::from(at.offset) + u64::from(size);
        self.check_end("a common block", end, asker);
    }

    /// A common block gets the largest size and the largest alignment that any module asks for.
    fn common_size_and_alignment(&self, name: &str) -> (u32, u32) {
        let (mut size, mut alignment) = (0, 0);
        for candidate in self.candidates(name) {
            if candidate.definition.binding == Binding::Common {
                let module = &self.placed[candidate.owner].module;
                size = size.max(candidate.definition.at.offset);
                alignment = alignment.max(module.alignments[Segment::Bss]);
            }
        }
        (size, alignment)
    }

    /// Warns if a definition replaces a common block that is larger. Records give no size for a
    /// definition, so it is assumed to end where the next definition starts.
    fn check_room(&mut self, winner: &Candidate, asker: usize, request: &Definition) {
        let module = &self.placed[winner.owner].module;
        let at = winner.definition.at;
        let mut later_starts = Vec::new();
        for other in &module.definitions {
            if other.binding != Binding::Common && other.at.segment == at.segment && other.at > at {
                later_starts.push(other.at.offset);
            }
        }
        let next_start = later_starts.into_iter().min();
        let end = next_start.unwrap_or(module.extent(at.segment).end);
        let room = end.saturating_sub(at.offset);
        if room < request.at.offset {
            let message = format!(
                "`{}` is common with {} bytes, but its definition in {} has at most {room}",
                request.name,
                request.at.offset,
                module.title()
            );
            let hint = "the linker uses the definition, so make the definition as large as the \
                common block";
            let problem = Code::CommonLarger.says(message, hint);
            let warning = problem.at(self.place_in(asker, request.span));
            self.diagnostics
                .push(warning.note(module.place(winner.definition.span), "defined here"));
        }
    }

    fn header_place(&self, index: usize) -> Place {
        self.place_in(index, self.placed[index].module.span)
    }

    /// Returns whether something that ends at `end` is within memory.
    fn check_end(&mut self, what: &str, end: u64, index: usize) -> bool {
        let (target, limit) = (self.target, self.target.memory_end());
        let fits = end <= limit;
        if !fits {
            let message =
                format!("{what} would end at {end:X}, and {target} memory ends at {limit:X}");
            let hint = "load it at a lower address, or reserve less space";
            let problem = Code::TooLarge.says(message, hint);
            self.diagnostics.push(problem.at(self.header_place(index)));
        }
        fits
    }

    /// Checks that each range of addresses fits in memory, and that no two ranges overlap. Each
    /// range comes with the index of its module.
    pub(super) fn check_extents(&mut self, mut extents: Vec<(Range<u64>, usize)>) {
        extents.retain(|(addresses, _)| !addresses.is_empty());
        extents.sort_by_key(|(addresses, index)| (addresses.start, *index));
        let mut highest: Option<(u64, usize)> = None;
        for (addresses, index) in extents {
            let title = self.placed[index].module.title();
            if !self.check_end(&title, addresses.end, index) {
                return;
            }
            if let Some((end, other)) = highest
                && end > addresses.start
            {
                let from = self.target.address(addresses.start as u32);
                let to = self.target.address(end.min(addresses.end) as u32);
                let other_title = self.placed[other].module.title();
                let message = format!("{title} and {other_title} overlap from {from} to {to}");
                let hint = "change the start address of one of them, or use START 0 to make it \
                    relocatable";
                let problem = Code::Overlap.says(message, hint);
                let (place, other) = (self.header_place(index), self.header_place(other));
                self.diagnostics
                    .push(problem.at(place).note(other, "the other starts here"));
            }
            highest = highest.max(Some((addresses.end, index)));
        }
    }
}
