//! Interrupts from the devices, as MARS and as SPIM deliver them.
//!
//! In MARS, Cause tells the handler of one interrupt. In SPIM, Cause has a bit for each device that
//! wants attention, and that bit stays until the device is served.

use super::MipsCpu;
use super::exception::{CAUSE, EXCEPTION_LEVEL, STATUS};

pub const INTERRUPTS_ENABLED: u32 = 1;
/// The bits of Cause that say which interrupts wait, and the bits of Status that allow them.
const INTERRUPT_BITS: u32 = 0xFF00;

#[derive(Clone, Copy)]
pub enum Interrupt {
    Keyboard,
    Display,
    LabTimer,
    Keypad,
    /// The Count register has reached the Compare register.
    Compare,
}

impl MipsCpu {
    fn cause_bit(&self, interrupt: Interrupt) -> u32 {
        match (interrupt, self.conventions.has_spim_interrupts) {
            (Interrupt::Keyboard, false) => 0x100,
            (Interrupt::Display, false) => 0x200,
            (Interrupt::LabTimer, _) | (Interrupt::Display, true) => 0x400,
            (Interrupt::Keypad, _) | (Interrupt::Keyboard, true) => 0x800,
            (Interrupt::Compare, _) => 0x8000,
        }
    }

    fn waiting_interrupts(&mut self) -> &mut u32 {
        if self.conventions.has_spim_interrupts {
            self.coprocessor(CAUSE)
        } else {
            &mut self.control.waiting_interrupts
        }
    }

    pub(super) fn raise(&mut self, interrupt: Interrupt) {
        *self.waiting_interrupts() |= self.cause_bit(interrupt);
        self.look_for_interrupts();
    }

    pub(super) fn withdraw(&mut self, interrupt: Interrupt) {
        *self.waiting_interrupts() &= !self.cause_bit(interrupt);
    }

    /// Call this after anything that may let an interrupt through, or change when one is due.
    pub(super) fn look_for_interrupts(&mut self) {
        self.control.devices.due = Some(0);
    }

    pub(super) fn allows_interrupts(&mut self) -> bool {
        let status = *self.coprocessor(STATUS);
        self.has_handler && status & (INTERRUPTS_ENABLED | EXCEPTION_LEVEL) == INTERRUPTS_ENABLED
    }

    /// Goes to the handler if an interrupt waits and is allowed. Returns whether it did.
    pub(super) fn take_interrupt(&mut self) -> bool {
        let waiting = *self.waiting_interrupts() & INTERRUPT_BITS;
        let keeps_bits = self.conventions.has_spim_interrupts;
        let allowed = if keeps_bits {
            waiting & *self.coprocessor(STATUS)
        } else {
            waiting
        };
        if allowed == 0 || !self.allows_interrupts() {
            return false;
        }
        let lowest = 1 << allowed.trailing_zeros();
        self.control.waiting_interrupts &= !lowest;
        self.enter_handler(if keeps_bits { waiting } else { lowest });
        true
    }
}
