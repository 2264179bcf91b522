//! `run --trace`: a line for each instruction, with what it changed.

use std::io;

use crate::load::{Ending, Process};
use crate::view::code;
use crate::vm::{Host, Register};

const MAX_BYTES_SHOWN: usize = 32;

/// Runs a program to its end, and gives `show` each line.
pub fn trace_run(
    process: &mut Process,
    host: &mut dyn Host,
    limit: u64,
    mut show: impl FnMut(&str) -> io::Result<()>,
) -> Ending {
    let mut before = process.cpu.registers();
    loop {
        let steps = process.cpu.steps();
        let address = process.program.target.address(process.cpu.pc());
        let instruction = process.instruction().unwrap_or_default();
        *process.cpu.journal() = Some(Vec::new());
        let ending = process.step(host, limit);

        let after = process.cpu.registers();
        let changes = changed_registers(&before, &after) + &changed_memory(process);
        let line = format!("{address}  {instruction:<28}{changes}");
        if process.cpu.steps() > steps
            && let Err(error) = show(line.trim_end())
        {
            return Ending::Io(error);
        }
        if let Some(ending) = ending {
            return ending;
        }
        before = after;
    }
}

/// The PC starts the next line, and the status word shows mainly the condition code.
fn changed_registers(before: &[Register], after: &[Register]) -> String {
    after
        .iter()
        .filter(|register| !before.contains(register) && !["PC", "SW"].contains(&&*register.name))
        .map(|register| format!(" {}={}", register.name, register.value))
        .collect()
}

fn changed_memory(process: &mut Process) -> String {
    let target = process.program.target;
    let written = process.cpu.journal().take().unwrap_or_default();
    let stretch = |run: &[(u32, u8)]| {
        let (start, _) = run[0];
        let bytes = process
            .cpu
            .bytes(start, run.len().min(MAX_BYTES_SHOWN) as u32);
        let value = code(&bytes, 0..0, matches!(bytes.len(), 2 | 4), target);
        format!(" [{}]={value}", target.address(start))
    };
    written
        .chunk_by(|a, b| a.0.wrapping_add(1) == b.0)
        .map(stretch)
        .collect()
}
