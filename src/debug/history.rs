//! Steps that remember what they changed, so that they can be undone.

use std::collections::VecDeque;

use super::calls::{CallChange, CallStack};
use super::recorder::{Recorder, StepDealings};
use crate::load::{Execution, RunState};
use crate::vm::{Host, Saved};

/// The history keeps within both limits. The oldest steps are forgotten first.
const MAX_STEPS: usize = 100_000;
const MAX_BYTES_WRITTEN: usize = 4 << 20;

/// What is needed to take one step back.
struct Undo {
    pc: u32,
    calls: CallChange,
    state: Saved,
    overwritten: Vec<(u32, u8)>,
    /// What the user has overwritten since the step.
    edited: Vec<(u32, u8)>,
    dealings: StepDealings,
}

impl Undo {
    fn apply<H: Host>(self, execution: &mut Execution<Recorder<H>>) {
        for &(address, byte) in self.overwritten.iter().chain(&self.edited).rev() {
            execution.cpu.poke(address, &[byte]);
        }
        execution.host.undo(self.dealings);
        execution.cpu.restore(&self.state);
        execution.reopen();
    }
}

#[derive(Default)]
pub struct History {
    steps: VecDeque<Undo>,
    bytes_written: usize,
    pub stack: CallStack,
    /// The program has run without being watched, so the steps and the calls are out of date.
    pub has_gap: bool,
    /// The program may be inside calls that were made before it was watched.
    pub lacks_early_calls: bool,
}

impl History {
    pub fn step<H: Host>(&mut self, execution: &mut Execution<Recorder<H>>) -> RunState {
        let (state, steps_before) = (execution.cpu.save(), execution.cpu.steps());
        let (pc, action) = (execution.cpu.pc(), execution.cpu.next_action());
        *execution.cpu.journal() = Some(Vec::new());
        execution.host.step = Some(StepDealings::default());
        let run_state = execution.step();
        let mut undo = Undo {
            pc,
            calls: CallChange::None,
            state,
            overwritten: execution.cpu.journal().take().unwrap_or_default(),
            edited: Vec::new(),
            dealings: execution.host.step.take().unwrap_or_default(),
        };
        if execution.cpu.steps() > steps_before {
            undo.calls = self.stack.follow(pc, action, execution.cpu.destination());
            self.bytes_written += undo.overwritten.len();
            self.steps.push_back(undo);
        } else if matches!(run_state, RunState::NeedsInput) {
            // The step will be tried again from its start, so the input that it has read is put
            // back.
            undo.apply(execution);
        } else if let Some(last) = self.steps.back_mut() {
            // This call has only completed the previous step, which had to wait for input. Or it
            // has faulted, perhaps because of what it has read.
            self.bytes_written += undo.overwritten.len();
            last.overwritten.extend(undo.overwritten);
            last.dealings.append(undo.dealings);
        }
        while self.steps.len() > MAX_STEPS || self.bytes_written > MAX_BYTES_WRITTEN {
            let oldest = self.steps.pop_front();
            self.bytes_written -= oldest.map_or(0, |undo| undo.overwritten.len());
        }
        run_state
    }

    /// Going back over the latest step will also restore these bytes, as it does the registers.
    pub fn note_edit(&mut self, address: u32, old_bytes: &[u8]) {
        if let Some(last) = self.steps.back_mut() {
            last.edited
                .extend((address..).zip(old_bytes.iter().copied()));
        }
    }

    /// Such a step is not undone. If it ran again, it would write twice or find its file closed.
    pub fn has_just_changed_a_file<H: Host>(&self, host: &Recorder<H>) -> bool {
        let last = self.steps.back();
        last.is_some_and(|undo| host.has_changed_a_file(&undo.dealings))
    }

    /// Returns false if there is no step that can be undone.
    pub fn undo<H: Host>(&mut self, execution: &mut Execution<Recorder<H>>) -> bool {
        if self.has_just_changed_a_file(&execution.host) {
            return false;
        }
        let Some(mut undo) = self.steps.pop_back() else {
            return false;
        };
        self.bytes_written -= undo.overwritten.len();
        self.stack
            .undo(std::mem::replace(&mut undo.calls, CallChange::None));
        undo.apply(execution);
        true
    }

    /// The addresses that the latest step has written to.
    pub fn last_written(&self) -> impl Iterator<Item = u32> {
        let overwritten = self
            .steps
            .back()
            .into_iter()
            .flat_map(|undo| &undo.overwritten);
        overwritten.map(|&(address, _)| address)
    }

    /// The latest instruction in the history that has written to an address.
    pub fn last_writer(&self, address: u32) -> Option<u32> {
        let mut steps = self.steps.iter().rev();
        steps
            .find(|undo| undo.overwritten.iter().any(|&(at, _)| at == address))
            .map(|undo| undo.pc)
    }
}
