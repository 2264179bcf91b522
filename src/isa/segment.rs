//! The parts of a program that are placed separately. SIC programs use only `Text`.

use std::ops::{Index, IndexMut};

use super::Named;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    #[default]
    Text,
    Data,
    /// Space with no bytes in the object file.
    Bss,
    /// Never moved: an offset here is an address, or a plain number.
    Fixed,
}

impl Segment {
    pub const ALL: [Segment; 4] = [Self::Text, Self::Data, Self::Bss, Self::Fixed];
    pub const MOVABLE: [Segment; 3] = [Self::Text, Self::Data, Self::Bss];

    pub fn at(self, offset: u32) -> Location {
        Location {
            segment: self,
            offset,
        }
    }
}

impl Named for Segment {
    const NAMES: &[(&str, Self)] = &[
        ("text", Self::Text),
        ("data", Self::Data),
        ("bss", Self::Bss),
        ("abs", Self::Fixed),
    ];
}

/// An address as a module knows it, before it is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub segment: Segment,
    pub offset: u32,
}

impl Location {
    pub fn plus(self, bytes: usize) -> Location {
        self.segment.at(self.offset.wrapping_add(bytes as u32))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerSegment<T>(pub [T; 4]);

impl PerSegment<u32> {
    /// The address of a location, if `self` says how far each segment of its module has moved.
    pub fn address(&self, location: Location) -> u32 {
        self[location.segment].wrapping_add(location.offset)
    }
}

impl<T> Index<Segment> for PerSegment<T> {
    type Output = T;

    fn index(&self, segment: Segment) -> &T {
        &self.0[segment as usize]
    }
}

impl<T> IndexMut<Segment> for PerSegment<T> {
    fn index_mut(&mut self, segment: Segment) -> &mut T {
        &mut self.0[segment as usize]
    }
}
