//! The user's changes to registers and memory. They are kept, so that a twin can make them too.

use super::history::History;
use super::{DebugError, Debugger, Recorder, TypedMemory};
use crate::load::Execution;
use crate::vm::Host;

pub(super) enum UserEdit {
    Register(String, u64),
    Memory(u32, Vec<u8>),
}

impl UserEdit {
    /// Returns false if the machine has no such place.
    pub(super) fn make<H: Host>(
        &self,
        execution: &mut Execution<Recorder<H>>,
        history: &mut History,
    ) -> bool {
        match self {
            UserEdit::Register(name, bits) => {
                if name.eq_ignore_ascii_case("pc") {
                    execution.reopen();
                }
                execution.cpu.set_register(name, *bits)
            }
            UserEdit::Memory(address, bytes) => {
                let old_bytes = execution.cpu.bytes(*address, bytes.len() as u32);
                let is_made = execution.cpu.poke(*address, bytes);
                if is_made {
                    history.note_edit(*address, &old_bytes);
                }
                is_made
            }
        }
    }
}

impl<H: Host> Debugger<H> {
    fn edit(&mut self, edit: UserEdit) -> bool {
        let is_made = edit.make(&mut self.execution, &mut self.history);
        if is_made {
            self.edits.push((self.execution.cpu.steps(), edit));
        }
        is_made
    }

    /// Returns false if no register with this name can be set.
    pub fn change_register(&mut self, name: &str, bits: u64) -> bool {
        self.edit(UserEdit::Register(name.into(), bits))
    }

    /// Like [`Self::change_register`], but a label with the same name wins.
    pub fn set_register(&mut self, name: &str, bits: u64) -> bool {
        self.execution.program.address_of(name).is_none() && self.change_register(name, bits)
    }

    pub fn change_memory(&mut self, address: u32, bytes: Vec<u8>) -> Result<(), DebugError> {
        if self.edit(UserEdit::Memory(address, bytes)) {
            Ok(())
        } else {
            Err(DebugError::NoRoom(address))
        }
    }

    /// Sets the first item of some memory.
    pub fn set_memory(&mut self, memory: TypedMemory, bits: u64) -> Result<(), DebugError> {
        let endian = self.execution.target().endian;
        let bytes = endian.bytes(bits, memory.item_size() as usize);
        self.change_memory(memory.address, bytes.to_vec())
    }

    /// Undoes one step, and the edits that were made after it. Returns false if there is none.
    pub(super) fn undo(&mut self) -> bool {
        let is_undone = self.history.undo(&mut self.execution);
        let steps = self.execution.cpu.steps();
        let count = self.edits.len();
        self.edits.retain(|(made_after, _)| *made_after <= steps);
        self.edit_undone_at = (self.edits.len() < count).then_some(steps);
        is_undone
    }
}
