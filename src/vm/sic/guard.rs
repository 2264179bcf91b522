//! Memory as the fast loop sees it.
//!
//! In user mode, or with program interrupts on, more can go wrong. The loop is compiled a second
//! time for that, with `GUARDED` true, so that other programs do not pay for the checks.

use super::execute::signed;
use super::system::Protection;
use crate::isa::sic::WORD_MASK;

pub struct Guarded<'a, const GUARDED: bool> {
    pub bytes: &'a mut [u8],
    pub protection: &'a Protection,
}

impl<const GUARDED: bool> Guarded<'_, GUARDED> {
    /// Returns `None` if the program may not use these bytes.
    #[inline(always)]
    pub fn check(&self, address: u32, size: u32) -> Option<()> {
        let allows = |address| self.protection.allows(address);
        (!GUARDED || allows(address) && allows(address + size - 1)).then_some(())
    }

    #[inline(always)]
    pub fn cells<const SIZE: usize>(&mut self, address: u32) -> Option<&mut [u8; SIZE]> {
        self.check(address, SIZE as u32)?;
        let start = address as usize;
        self.bytes.get_mut(start..start + SIZE)?.first_chunk_mut()
    }

    #[inline(always)]
    pub fn byte(&mut self, address: u32) -> Option<u8> {
        self.cells(address).map(|&mut [byte]| byte)
    }

    #[inline(always)]
    pub fn word(&mut self, address: u32) -> Option<u32> {
        let [high, middle, low] = self.cells(address)?;
        Some(u32::from(u16::from_be_bytes([*high, *middle])) << 8 | u32::from(*low))
    }

    /// The word at the address that is stored at `address`.
    #[inline(always)]
    pub fn indirect_word(&mut self, address: u32) -> Option<u32> {
        let address = self.word(address)?;
        self.word(address)
    }

    /// The result of arithmetic as a word. Returns `None` for an overflow that must interrupt.
    #[inline(always)]
    pub fn fitted(&self, exact: i64) -> Option<u32> {
        let word = exact as u32 & WORD_MASK;
        let traps = GUARDED && self.protection.traps_overflow && i64::from(signed(word)) != exact;
        (!traps).then_some(word)
    }
}
