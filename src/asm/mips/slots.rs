//! A source for GNU as says whether it fills its own delay slots. The machine must agree with it.

use super::front::MipsAssembler;
use crate::asm::syntax::Name;
use crate::source::Code;

#[derive(Default)]
pub struct DelaySlots {
    /// What `.set noreorder` or `.set reorder` has said, if either has come.
    pub are_filled: Option<bool>,
    follows_jump: bool,
}

impl MipsAssembler<'_> {
    /// A `nop` after a jump does the same on both kinds of machine.
    #[inline]
    pub(super) fn check_delay_slot(&mut self, mnemonic: Name) {
        let Some(are_filled) = self.slots.are_filled else {
            return;
        };
        let word = mnemonic.value.to_lowercase();
        let is_in_slot = self.slots.follows_jump && word != "nop";
        self.slots.follows_jump = word.starts_with(['j', 'b']) && word != "break";
        if is_in_slot && are_filled != self.engine.target().delay_slots {
            let problem = match are_filled {
                true => Code::Ambiguous.says(
                    "after `.set noreorder`, this is meant to run before the jump above it ends",
                    "give --delay-slots; if it is not meant so, delete `.set noreorder`",
                ),
                false => Code::Ambiguous.says(
                    "after `.set reorder`, this is not meant for the delay slot that it is in",
                    "leave out --delay-slots, or put `nop` after each jump",
                ),
            };
            self.engine.report(problem, mnemonic.span);
            // Every later jump would get the same error.
            self.slots.are_filled = None;
        }
    }
}
