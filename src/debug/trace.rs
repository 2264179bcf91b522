//! One instruction at a time, with what each one changed.

use std::io;

use crate::load::{Ending, Execution, RunState};
use crate::vm::{Host, Register};

/// A store to many consecutive bytes is shown only up to this length.
const MAX_BYTES_KEPT: usize = 32;

pub struct TracedStep {
    pub address: u32,
    /// The bytes at that address before the step, of which the instruction is the first few.
    pub bytes: Vec<u8>,
    /// The registers that changed, with their new values.
    pub registers: Vec<Register>,
    /// The address and the new bytes of each range of memory that was written.
    pub stores: Vec<(u32, Vec<u8>)>,
}

/// Takes one whole step, and calls `wait_for_input` as often as that needs. There is no
/// [`TracedStep`] if the instruction faulted.
pub fn traced_step<H: Host>(
    execution: &mut Execution<H>,
    wait_for_input: impl Fn(&mut H) -> io::Result<()>,
) -> (Option<TracedStep>, RunState) {
    let cpu = &mut execution.cpu;
    let (steps_before, address, before) = (cpu.steps(), cpu.pc(), cpu.registers());
    let bytes = cpu.bytes(address, 4);
    *cpu.journal() = Some(Vec::new());
    let mut state = execution.step();
    while let RunState::NeedsInput = state {
        state = match wait_for_input(&mut execution.host) {
            Ok(()) => execution.step(),
            Err(error) => RunState::Ended(Ending::Io(error)),
        };
    }

    let cpu = &mut execution.cpu;
    let written = cpu.journal().take().unwrap_or_default();
    if cpu.steps() == steps_before {
        return (None, state);
    }
    let store = |run: &[(u32, u8)]| {
        let (start, _) = run[0];
        (
            start,
            cpu.bytes(start, run.len().min(MAX_BYTES_KEPT) as u32),
        )
    };
    let runs = written.chunk_by(|a, b| a.0.wrapping_add(1) == b.0);
    let pairs = cpu.registers().into_iter().zip(before);
    let changed = pairs.filter(|(new, old)| new.value != old.value);
    let step = TracedStep {
        address,
        bytes,
        registers: changed.map(|(new, _)| new).collect(),
        stores: runs.map(store).collect(),
    };
    (Some(step), state)
}
