//! A segment as a list of words, for a memory in a circuit or a hardware description.

use std::ops::Range;

use crate::image::Image;
use crate::isa::Target;

#[derive(Clone, Copy)]
pub enum Radix {
    Hex,
    Binary,
}

/// One word on each line, from the first address on. A byte that was not loaded is 0.
pub fn word_lines(
    memory: &Image,
    addresses: Range<u32>,
    target: Target,
    radix: Radix,
) -> impl Iterator<Item = String> {
    let size = target.word_size() as usize;
    addresses.step_by(size).map(move |address| {
        let word = target
            .endian
            .read(&memory.read(address..address + size as u32));
        match radix {
            Radix::Hex => format!("{word:0digits$x}\n", digits = 2 * size),
            Radix::Binary => format!("{word:0digits$b}\n", digits = 8 * size),
        }
    })
}
