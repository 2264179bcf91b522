//! What the debugger's commands print.

use super::values;
use crate::cli::console::Console;
use crate::debug::{Call, Debugger, Pause, StopPoint, TypedMemory};
use crate::image::Image;
use crate::load::{Ending, Finish};
use crate::source::{count, printable};
use crate::view::{columns, dump, hex_number, register_number, register_value, target_address};
use crate::vm::Register;

const LINES_AROUND: usize = 5;

/// The next instruction: its source line, its bytes, and how it finds its target.
pub fn next_instruction(debugger: &Debugger<Console>) -> String {
    let (cpu, program) = (&debugger.execution.cpu, &debugger.execution.program);
    let source = program
        .place(cpu.pc())
        .map(|place| format!("{place}: {}", place.line_text().trim()));
    let (instruction, _) = instruction_at(debugger, cpu.pc());
    let target = cpu
        .next_target()
        .map(|calculation| format!("    {}", target_address(&calculation)));
    let lines = [source, Some(instruction), target].into_iter().flatten();
    lines
        .map(|line| format!("{}\n", printable(&line)))
        .collect()
}

/// A line for the instruction at an address, and the instruction's length.
fn instruction_at(debugger: &Debugger<Console>, address: u32) -> (String, u32) {
    let (cpu, target) = (&debugger.execution.cpu, debugger.execution.target());
    let bytes = cpu.bytes(address, 4);
    let word = bytes.len().min(target.word_size() as usize);
    let (text, length) = target
        .describe(&bytes, address)
        .unwrap_or(("(not an instruction)".into(), word));
    let mark = if address == cpu.pc() { "=>" } else { "  " };
    let code = hex_number(&bytes[..length], target);
    (
        format!("{mark}  {}  {code:<8}  {text}", target.address(address)),
        length as u32,
    )
}

/// The source line at an address, or else the instruction there.
fn statement_at(debugger: &Debugger<Console>, address: u32) -> String {
    match debugger.execution.program.place(address) {
        Some(place) => printable(&format!("{place}: {}", place.line_text().trim())).into_owned(),
        None => instruction_at(debugger, address)
            .0
            .trim_start_matches(['=', '>', ' '])
            .to_owned(),
    }
}

/// The next instruction, and then each call that led to it.
pub fn backtrace(debugger: &Debugger<Console>) -> String {
    const MAX_SHOWN: usize = 40;
    let (program, calls) = (&debugger.execution.program, debugger.calls());
    let places = [debugger.execution.cpu.pc()]
        .into_iter()
        .chain(calls.iter().rev().map(|call| call.site));
    let subroutines = calls
        .iter()
        .rev()
        .map(|call: &Call| call.subroutine)
        .chain([program.entry]);
    let row = |(depth, (place, subroutine))| {
        let name = program.name_of(subroutine);
        [
            format!("#{depth}"),
            format!("in {name}"),
            statement_at(debugger, place),
        ]
    };
    let rows = columns(&Vec::from_iter(
        places.zip(subroutines).enumerate().take(MAX_SHOWN).map(row),
    ));
    match (calls.len() + 1).saturating_sub(MAX_SHOWN) {
        0 => rows,
        hidden => format!("{rows}... and {}\n", count(hidden, "more call")),
    }
}

pub fn register(register: &Register) -> String {
    let (name, value) = (&register.name, register_value(register.value));
    match register_number(register) {
        Some(number) => format!("{name} {value} = {number}\n"),
        None => format!("{name} {value}\n"),
    }
}

pub fn memory(debugger: &Debugger<Console>, address: u32, length: u32) -> String {
    let mut image = Image::default();
    image.write(address, &debugger.execution.cpu.bytes(address, length));
    // In a dump, `xx` means "never written". Here those bytes were just not asked for, so they are
    // shown as `..`.
    dump(&image, &[], debugger.execution.target()).replace("xx", "..")
}

/// The source lines around an address. If there is no source, this gives the instructions from that
/// address on.
pub fn listing(debugger: &Debugger<Console>, mut address: u32) -> String {
    let program = &debugger.execution.program;
    let Some(place) = program.place(address) else {
        let next = |_| {
            let (text, length) = instruction_at(debugger, address);
            address = address.wrapping_add(length);
            text + "\n"
        };
        return (0..2 * LINES_AROUND).map(next).collect();
    };
    let current_line = program
        .place(debugger.execution.cpu.pc())
        .filter(|current| current.source.name() == place.source.name())
        .map(|current| current.line_number());
    let row = |number: usize| {
        let mark = if current_line == Some(number) {
            "=>"
        } else {
            "  "
        };
        let text = printable(place.source.line(number)?);
        Some(format!("{mark}{number:>5}  {text}\n"))
    };
    let middle = place.line_number();
    (middle.saturating_sub(LINES_AROUND)..=middle + LINES_AROUND)
        .filter_map(row)
        .collect()
}

pub fn stop(debugger: &Debugger<Console>, stop: &StopPoint) -> String {
    let program = &debugger.execution.program;
    match *stop {
        StopPoint::Break(at, ref condition) => {
            let place = program
                .place(at)
                .map(|place| format!(", {place}"))
                .unwrap_or_default();
            let condition = condition
                .as_ref()
                .map(|it| format!(", if {it}"))
                .unwrap_or_default();
            format!(
                "before {}{place}{}",
                program.target.address(at),
                printable(&condition)
            )
        }
        StopPoint::Register(ref name) => format!("when {name} changes"),
        StopPoint::Memory(TypedMemory {
            address, length, ..
        }) => {
            let address = program.target.address(address);
            format!("when the {length} bytes at {address} change")
        }
    }
}

pub fn stops(debugger: &Debugger<Console>) -> String {
    let row = |(number, point)| format!("Stop {number}: {}\n", stop(debugger, point));
    let rows: String = debugger.stops().map(row).collect();
    if rows.is_empty() {
        "There are no stops.\n".into()
    } else {
        rows
    }
}

/// Why a motion has stopped, and where.
pub fn pause(debugger: &Debugger<Console>, pause: Pause) -> String {
    let steps = count(debugger.execution.cpu.steps() as usize, "instruction");
    let reason = match pause {
        Pause::Done | Pause::NeedsInput => String::new(),
        Pause::Breakpoint(number) => format!("Stop {number}\n"),
        Pause::Changed {
            stop,
            old,
            new,
            writer,
        } => format!(
            "Stop {stop}: {}\n    written by {}{}\n",
            values::change(debugger, old, new),
            match debugger.edit_undone_at == Some(debugger.execution.cpu.steps()) {
                true => "your `set`, or just before it by ",
                false => "",
            },
            statement_at(debugger, writer)
        ),
        Pause::StartOfHistory => format!("It stops here: {}.\n", debugger.why_not_back()),
        Pause::Ended(Ending::Fault(fault)) => {
            let store = debugger
                .overwriting_store()
                .map(|at| format!("    overwritten by {}\n", statement_at(debugger, at)));
            format!("Fault: {}\n{}", fault.message(), store.unwrap_or_default())
        }
        Pause::Ended(Ending::Io(error)) => format!("A device has failed: {error}\n"),
        Pause::Ended(Ending::Finished(Finish::Exit(status))) => {
            return format!("The program has ended with status {status}, after {steps}.\n");
        }
        Pause::Ended(Ending::Finished(Finish::Odd(how))) => {
            return format!("After {steps}, the program {how}.\n");
        }
    };
    reason + &next_instruction(debugger)
}
