//! A tag for each word of memory.
//!
//! Only the stack starts unwritten. MARS and SPIM fill `.space` and the heap with zeros, and right
//! programs rely on that.

use crate::vm::check::Tag;
use crate::vm::mips::memory::STACK;

const WORDS_PER_PAGE: usize = 1 << 14;

pub struct MemoryTags {
    pages: Vec<Option<Box<[Tag]>>>,
    /// The program's arguments lie from here to the top of the stack.
    arguments: u32,
}

fn place(address: u32) -> (usize, usize) {
    let word = address as usize / 4;
    (word / WORDS_PER_PAGE, word % WORDS_PER_PAGE)
}

impl MemoryTags {
    pub fn new(stack_pointer: u32) -> Self {
        MemoryTags {
            pages: vec![None; 1 << 16],
            arguments: stack_pointer,
        }
    }

    fn at_start(&self, address: u32) -> Tag {
        if (STACK.start..self.arguments).contains(&address) {
            Tag::UNWRITTEN
        } else {
            Tag::PLAIN
        }
    }

    #[inline(always)]
    pub fn get(&self, address: u32) -> Tag {
        let (page, word) = place(address);
        self.pages[page]
            .as_ref()
            .map_or_else(|| self.at_start(address), |tags| tags[word])
    }

    /// A page of plain words is not stored.
    #[inline(always)]
    pub fn set(&mut self, address: u32, tag: Tag) {
        let (page, word) = place(address);
        if let Some(tags) = &mut self.pages[page] {
            tags[word] = tag;
        } else if tag != self.at_start(address) {
            self.add_page(address, tag);
        }
    }

    #[cold]
    fn add_page(&mut self, address: u32, tag: Tag) {
        let (page, word) = place(address);
        let first = address - address % (4 * WORDS_PER_PAGE as u32);
        let mut tags = Box::from_iter(
            (0..WORDS_PER_PAGE as u32).map(|index| self.at_start(first + 4 * index)),
        );
        tags[word] = tag;
        self.pages[page] = Some(tags);
    }
}
