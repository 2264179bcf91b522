//! Steps that remember what they changed, so that they can be undone.

use std::collections::VecDeque;
use std::io;

use crate::load::{Ending, Process};
use crate::vm::{Host, Processor, STANDARD_INPUT, Saved, System};

/// The history is bounded by both. The oldest steps are forgotten first.
const MAX_STEPS: usize = 100_000;
const MAX_BYTES_WRITTEN: usize = 4 << 20;

/// A device and what it gave.
type Read = (u8, Option<u8>);

struct Undo {
    state: Saved,
    overwritten: Vec<(u32, u8)>,
    reads: Vec<Read>,
}

#[derive(Default)]
pub struct History {
    steps: VecDeque<Undo>,
    bytes_written: usize,
    /// Input that undone steps had read, which is given again when they are redone.
    unread: VecDeque<Read>,
}

struct Recording<'a> {
    host: &'a mut dyn Host,
    unread: &'a mut VecDeque<Read>,
    reads: Vec<Read>,
}

impl Host for Recording<'_> {
    fn read(&mut self, device: u8) -> io::Result<Option<u8>> {
        let again = self
            .unread
            .iter()
            .position(|&(from, _)| from == device)
            .and_then(|index| self.unread.remove(index));
        let byte = again.map_or_else(|| self.host.read(device), |(_, byte)| Ok(byte))?;
        self.reads.push((device, byte));
        Ok(byte)
    }

    fn write(&mut self, device: u8, bytes: &[u8]) -> io::Result<()> {
        self.host.write(device, bytes)
    }

    fn has_input(&self) -> bool {
        self.unread
            .iter()
            .any(|&(device, _)| device == STANDARD_INPUT)
            || self.host.has_input()
    }

    fn system(&mut self) -> Option<&mut dyn System> {
        self.host.system()
    }
}

impl History {
    pub fn step(
        &mut self,
        process: &mut Process,
        host: &mut dyn Host,
        limit: u64,
    ) -> Option<Ending> {
        let (state, steps) = (process.cpu.save(), process.cpu.steps());
        let mut host = Recording {
            host,
            unread: &mut self.unread,
            reads: Vec::new(),
        };
        *process.cpu.journal() = Some(Vec::new());
        let ending = process.step(&mut host, limit);
        let undo = Undo {
            state,
            overwritten: process.cpu.journal().take().unwrap_or_default(),
            reads: host.reads,
        };
        if process.cpu.steps() > steps {
            self.bytes_written += undo.overwritten.len();
            self.steps.push_back(undo);
        }
        while self.steps.len() > MAX_STEPS || self.bytes_written > MAX_BYTES_WRITTEN {
            self.bytes_written -= self
                .steps
                .pop_front()
                .map_or(0, |oldest| oldest.overwritten.len());
        }
        ending
    }

    /// Returns false if there is no step to undo. Output is not taken back.
    pub fn undo(&mut self, cpu: &mut dyn Processor) -> bool {
        let Some(undo) = self.steps.pop_back() else {
            return false;
        };
        self.bytes_written -= undo.overwritten.len();
        for &(address, byte) in undo.overwritten.iter().rev() {
            cpu.poke(address, &[byte]);
        }
        for read in undo.reads.into_iter().rev() {
            self.unread.push_front(read);
        }
        cpu.restore(&undo.state);
        true
    }
}
