//! The end of pass 1: it places bss and common blocks, and checks that everything fits in memory.

use std::ops::Range;

use super::resolve::Candidate;
use super::{Common, Linker, Placed};
use crate::isa::Segment;
use crate::object::{Binding, Definition};
use crate::source::Code;

impl Placed {
    /// The addresses of one of its segments.
    pub fn addresses(&self, segment: Segment) -> Range<u64> {
        let extent = self.module.extent(segment);
        let moved = u64::from(self.moves[segment]);
        moved + u64::from(extent.start)..moved + u64::from(extent.end)
    }
}

impl Linker {
    /// The indices of the modules that still need pass 2, and that `is_included` accepts.
    fn unfinished(&self, is_included: impl Fn(&Placed) -> bool) -> Vec<usize> {
        (self.finished..self.placed.len())
            .filter(|&index| is_included(&self.placed[index]))
            .collect()
    }

    /// Places the bss of the modules that `is_included` accepts.
    pub(super) fn place_bss(&mut self, is_included: impl Fn(&Placed) -> bool) {
        for index in self.unfinished(is_included) {
            let placed = &mut self.placed[index];
            let length = placed.module.lengths[Segment::Bss];
            placed.moves[Segment::Bss] = self.layout.take(self.target, Segment::Bss, length);
        }
    }

    /// Places the common blocks of the modules that `is_included` accepts.
    pub(super) fn place_commons(&mut self, is_included: impl Fn(&Placed) -> bool) {
        for index in self.unfinished(is_included) {
            let commons = self.placed[index]
                .module
                .definitions
                .iter()
                .filter(|definition| definition.binding == Binding::Common);
            for request in commons.cloned().collect::<Vec<_>>() {
                let winner = self.candidates(&request.name)[0].clone();
                if winner.definition.binding != Binding::Common {
                    self.check_room(&winner, index, &request);
                } else if !self.table.commons.contains_key(&request.name) {
                    let segment = self.target.architecture().common_segment;
                    let size = self.common_size(&request.name);
                    let at = segment.at(self.layout.take(self.target, segment, size));
                    self.table
                        .commons
                        .insert(request.name.clone(), self.commons.len());
                    self.commons.push(Common {
                        name: request.name,
                        at,
                        size,
                    });
                    self.check_end(
                        "a common block",
                        u64::from(at.offset) + u64::from(size),
                        index,
                    );
                }
            }
        }
    }

    /// The size of a common block is the largest size that any module asks for.
    fn common_size(&self, name: &str) -> u32 {
        let requests = self
            .candidates(name)
            .iter()
            .map(|candidate| &candidate.definition)
            .filter(|definition| definition.binding == Binding::Common);
        requests.map(|request| request.at.offset).max().unwrap_or(0)
    }

    /// Warns if a definition replaces a common block that is larger. Records give no size for a
    /// definition, so it is assumed to end where the next definition starts.
    fn check_room(&mut self, winner: &Candidate, asker: usize, request: &Definition) {
        let module = &self.placed[winner.owner].module;
        let at = winner.definition.at;
        let later = module.definitions.iter().filter(|other| {
            other.binding != Binding::Common && other.at.segment == at.segment && other.at > at
        });
        let room = later
            .map(|other| other.at.offset)
            .min()
            .unwrap_or(module.extent(at.segment).end)
            .saturating_sub(at.offset);
        if room < request.at.offset {
            let message = format!(
                "`{}` is common with {} bytes, but its definition in {} has at most {room}",
                request.name,
                request.at.offset,
                module.title()
            );
            let warning = Code::CommonLarger
                .says(
                    message,
                    "the linker uses the definition, so make the definition as large as the \
                     common block",
                )
                .at(self.place_in(asker, request.span));
            self.diagnostics
                .push(warning.note(module.place(winner.definition.span), "defined here"));
        }
    }

    /// Returns whether something that ends at `end` is within memory.
    fn check_end(&mut self, what: &str, end: u64, index: usize) -> bool {
        let fits = end <= self.target.memory_end();
        if !fits {
            let message = format!(
                "{what} would end at {end:X}, and {} memory ends at {:X}",
                self.target,
                self.target.memory_end()
            );
            let place = self.place_in(index, self.placed[index].module.span);
            self.diagnostics.push(
                Code::TooLarge
                    .says(message, "load it at a lower address, or reserve less space")
                    .at(place),
            );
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
            if let Some((end, other)) = highest.filter(|&(end, _)| end > addresses.start) {
                let [from, to] = [addresses.start, end.min(addresses.end)]
                    .map(|address| self.target.address(address as u32));
                let message = format!(
                    "{title} and {} overlap from {from} to {to}",
                    self.placed[other].module.title()
                );
                let problem = Code::Overlap.says(
                    message,
                    "change the start address of one of them, or use START 0 to make it \
                     relocatable",
                );
                let [place, other] = [index, other]
                    .map(|index| self.place_in(index, self.placed[index].module.span));
                self.diagnostics
                    .push(problem.at(place).note(other, "the other starts here"));
            }
            highest = highest.max(Some((addresses.end, index)));
        }
    }
}
