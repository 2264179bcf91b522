//! The calls that have not returned yet.
//!
//! Neither machine keeps such a list, so it is built by watching each step. A return is an indirect
//! jump to the address after a call.

use crate::vm::{Action, MAX_CALL_DEPTH, MAX_CALLS_SKIPPED};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// The address of the calling instruction.
    pub site: u32,
    pub subroutine: u32,
    pub return_address: u32,
}

#[derive(Default)]
pub struct CallStack {
    /// The outermost first.
    pub calls: Vec<Call>,
    /// How many still older calls have been forgotten.
    forgotten: usize,
}

/// What one step has done to the calls.
pub enum CallChange {
    None,
    Entered,
    Left(Vec<Call>),
}

impl CallStack {
    /// Follows the instruction at `site`, after which the program goes on at `destination`.
    pub fn follow(&mut self, site: u32, action: Action, destination: u32) -> CallChange {
        match action {
            Action::Call(return_address) if destination != return_address => {
                if self.calls.len() == MAX_CALL_DEPTH {
                    self.forgotten += self.calls.drain(..MAX_CALL_DEPTH / 2).len();
                }
                self.calls.push(Call {
                    site,
                    subroutine: destination,
                    return_address,
                });
                CallChange::Entered
            }
            Action::IndirectJump => {
                let mut recent = self.calls.iter().rev().take(MAX_CALLS_SKIPPED);
                match recent.position(|call| call.return_address == destination) {
                    Some(skipped) => {
                        CallChange::Left(self.calls.split_off(self.calls.len() - skipped - 1))
                    }
                    None => CallChange::None,
                }
            }
            _ => CallChange::None,
        }
    }

    pub fn undo(&mut self, change: CallChange) {
        match change {
            CallChange::None => {}
            CallChange::Entered => _ = self.calls.pop(),
            CallChange::Left(calls) => self.calls.extend(calls),
        }
    }

    pub fn depth(&self) -> usize {
        self.forgotten + self.calls.len()
    }
}
