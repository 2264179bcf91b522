//! Finds out how a program came to its fault, by running it again with the same input.
//!
//! So a run that goes well pays nothing for these explanations.

use super::calls::Call;
use super::recorder::Recorder;
use super::twin::Twin;
use crate::asm::{WordKind, lexicon};
use crate::load::{Execution, LoadedProgram};
use crate::source::{Code, Diagnostic, Place};
use crate::vm::Host;

/// Following the calls takes a plain step for each instruction, which is slow.
const MAX_STEPS_FOLLOWED: u64 = 50_000_000;
/// A program that is stopped at its limit may have no fault at all, so less time is spent on it.
const MAX_STEPS_FOLLOWED_AT_LIMIT: u64 = 5_000_000;
/// A store is first looked for in the fast loop, in slices of this many instructions.
const SLICE: u64 = 1_000_000;
const MAX_STEPS_SEARCHED: u64 = 2_000_000_000;
const MAX_CALLS_SHOWN: usize = 5;

/// What happened on the way to the end of a run.
#[derive(Default)]
struct Past {
    calls: Vec<Call>,
    /// The last instruction that changed the watched byte.
    writer: Option<u32>,
    /// The last instruction that was a part of the loaded program.
    last_loaded: Option<u32>,
}

/// Adds to a fault the store that overwrote its instruction, and the calls that led there.
pub fn explain_fault<H: Host>(
    failed: &Execution<Recorder<H>>,
    mut fault: Diagnostic,
) -> Diagnostic {
    let (program, steps) = (&failed.program, failed.cpu.steps());
    let is_limit = fault.problem.code == Code::StepLimit;
    let (changed, most_followed) = if is_limit {
        (None, MAX_STEPS_FOLLOWED_AT_LIMIT)
    } else {
        (overwritten_byte(failed), MAX_STEPS_FOLLOWED)
    };
    let past = match changed {
        _ if steps <= most_followed => follow(failed, 0..steps, changed),
        Some(address) => find_late_writer(failed, address),
        None => None,
    };
    let past = past.unwrap_or_default();
    if fault.place.is_none()
        && let Some(place) = past.last_loaded.and_then(|at| program.place(at))
    {
        fault.problem.message += "; the line below is the last of the program that ran";
        fault.place = Some(place);
    }
    if !is_limit
        && let Some(place) = &fault.place
        && is_data(place, program)
    {
        fault.problem.message += "; the program has run into its data";
        fault.problem.hint =
            "end the code with a return or a halt, or jump over the data that follows it".into();
    }
    if changed.is_some() {
        fault.problem.message += "; this instruction was overwritten";
        fault.problem.hint =
            "check the address of the store, and check that enough space is reserved for the data \
             before this code"
                .into();
        fault = with_note(fault, past.writer, "by this store", program);
    }
    if let (Code::LostReturn, Some(call)) = (fault.problem.code, past.calls.last()) {
        fault.problem.message += &format!(
            "; the return address {} is lost",
            program.target.address(call.return_address)
        );
    }
    let from_one_place = past.calls.chunk_by(|a, b| a.site == b.site).rev();
    for (rank, calls) in from_one_place.take(MAX_CALLS_SHOWN).enumerate() {
        let mut text = match rank {
            0 => "called from here".to_owned(),
            _ => "which was called from here".to_owned(),
        };
        if calls.len() > 1 {
            text += &format!(", {} times", calls.len());
        }
        fault = with_note(fault, Some(calls[0].site), &text, program);
    }
    fault
}

/// Whether the bytes of a line come from a directive, and not from an instruction.
fn is_data(place: &Place, program: &LoadedProgram) -> bool {
    let words = (lexicon(program.target.machine).words)(place.line_text(), &|_| false);
    // A line of MIPS may have several statements.
    let has = |kind| words.iter().any(|word| word.kind == kind);
    has(WordKind::Directive) && !has(WordKind::Instruction)
}

/// The call that a program has failed to return from, if it has ended inside one.
pub fn last_open_call<H: Host>(ended: &Execution<Recorder<H>>) -> Option<Call> {
    let steps = Some(ended.cpu.steps()).filter(|&steps| steps <= MAX_STEPS_FOLLOWED)?;
    follow(ended, 0..steps.saturating_sub(1), None)?.calls.pop()
}

/// With no source line, the note gives the address instead.
fn with_note(
    mut fault: Diagnostic,
    address: Option<u32>,
    text: &str,
    program: &LoadedProgram,
) -> Diagnostic {
    let Some(address) = address else { return fault };
    match program.place(address) {
        Some(place) => fault.note(place, text),
        None => {
            fault.problem.message += &format!("; {text}: {}", program.target.address(address));
            fault
        }
    }
}

/// A byte of the next instruction that is no longer what the loader put there.
pub fn overwritten_byte<H: Host>(execution: &Execution<H>) -> Option<u32> {
    let pc = execution.cpu.pc();
    let addresses = || (0..4).map_while(|offset| pc.checked_add(offset));
    let loaded = Vec::from_iter(addresses().map_while(|address| execution.loaded_byte(address)));
    let (_, length) = execution.target().describe(&loaded, pc)?;
    addresses()
        .take(length)
        .find(|&address| execution.cpu.peek(address) != execution.loaded_byte(address))
}

/// Runs the program again, and watches the steps in this range.
fn follow<H: Host>(
    original: &Execution<Recorder<H>>,
    steps: std::ops::Range<u64>,
    watched: Option<u32>,
) -> Option<Past> {
    let mut twin = Twin::of(original)?;
    twin.run_to(steps.start)?;
    let has_left_program = original.loaded_byte(original.cpu.pc()).is_none();
    let watched_byte = |execution: &Execution<Recorder<H>>| execution.cpu.peek(watched?);
    let mut past = Past::default();
    let mut byte_before = watched_byte(&twin.execution);
    twin.follow_to(steps.end, |pc, execution| {
        if watched_byte(execution) != byte_before {
            byte_before = watched_byte(execution);
            past.writer = Some(pc);
        }
        if has_left_program && execution.loaded_byte(pc).is_some() {
            past.last_loaded = Some(pc);
        }
    })?;
    // If the twin has gone another way, nothing that it shows can be trusted.
    if steps.end == original.cpu.steps() && twin.execution.cpu.pc() != original.cpu.pc() {
        return None;
    }
    past.calls = twin.stack.calls;
    Some(past)
}

/// Finds the store in a run that is too long to follow from its start.
fn find_late_writer<H: Host>(failed: &Execution<Recorder<H>>, address: u32) -> Option<Past> {
    let total = Some(failed.cpu.steps()).filter(|&steps| steps <= MAX_STEPS_SEARCHED)?;
    let mut twin = Twin::of(failed)?;
    let mut last_change = None;
    for start in (0..total).step_by(SLICE as usize) {
        let (before, end) = (twin.execution.cpu.peek(address), total.min(start + SLICE));
        twin.run_to(end)?;
        if twin.execution.cpu.peek(address) != before {
            last_change = Some(start..end);
        }
    }
    let writer = follow(failed, last_change?, Some(address))?.writer;
    Some(Past {
        writer,
        ..Past::default()
    })
}
