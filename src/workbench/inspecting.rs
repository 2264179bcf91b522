//! What the page shows of a running program: its next instruction, calls, data and screen.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Serialize;

use super::cells::CellFormat;
use super::data::{DataRow, MemoryPage, MemoryWindow};
use super::running::RunningProgram;
use crate::analysis::TextRange;
use crate::view::target_address;
use crate::vm::Picture;

const MOST_CALLS_SHOWN: usize = 30;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    /// A running program may be further on than its latest report.
    steps: u64,
    next: NextInstruction,
    registers: Vec<DataRow>,
    /// The first variables, of `variableCount` in all.
    variables: Vec<DataRow>,
    variable_count: usize,
    watches: Vec<DataRow>,
    stack: Option<Vec<DataRow>>,
    memory: MemoryOrError,
    /// The innermost calls, of `depth` in all.
    calls: Vec<ShownCall>,
    depth: usize,
    lacks_early_calls: bool,
    written_files: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct NextInstruction {
    pc: u32,
    address: String,
    /// The line that the user wrote, and the line of the macro's body if that is a call.
    range: Option<TextRange>,
    in_macro: Option<TextRange>,
    instruction: Option<String>,
    target: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ShownCall {
    name: String,
    site: Option<TextRange>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
enum MemoryOrError {
    Memory(MemoryPage),
    Error { error: String },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum ShownScreen {
    Text {
        name: String,
        lines: Vec<String>,
    },
    Pixels {
        name: String,
        width: usize,
        height: usize,
        /// In Base64, with three bytes for each pixel.
        pixels: String,
    },
}

impl RunningProgram {
    pub fn inspect(
        &mut self,
        window: &MemoryWindow,
        watches: &[String],
        format: Option<CellFormat>,
    ) -> Inspection {
        let written_files = Vec::from_iter(self.host().files.files().written.iter().cloned());
        let program = &self.debugger.execution.program;
        let mut registers = Vec::new();
        for register in self.debugger.execution.cpu.registers() {
            if !register.is_spare || register.value.bits() != Some(0) {
                registers.push(self.register_row(&register, format));
            }
        }
        let mut calls = Vec::new();
        for call in self.debugger.calls().iter().rev().take(MOST_CALLS_SHOWN) {
            let site = program.place(call.site);
            calls.push(ShownCall {
                name: self.debugger.execution.program.name_of(call.subroutine),
                site: site.map(|place| TextRange::of(place.outermost())),
            });
        }
        let (variables, variable_count) = self.variable_rows(format);
        Inspection {
            steps: self.debugger.execution.cpu.steps(),
            next: self.next_instruction(),
            registers,
            variables,
            variable_count,
            watches: Vec::from_iter(watches.iter().map(|text| self.watch_row(text, format))),
            stack: self.stack_rows(format),
            memory: match self.memory_page(window, format) {
                Ok(page) => MemoryOrError::Memory(page),
                Err(error) => MemoryOrError::Error { error },
            },
            calls,
            depth: self.debugger.calls().len(),
            lacks_early_calls: self.debugger.lacks_early_calls(),
            written_files,
        }
    }

    fn next_instruction(&self) -> NextInstruction {
        let execution = &self.debugger.execution;
        let (cpu, target, pc) = (&execution.cpu, execution.target(), execution.cpu.pc());
        let place = execution.program.place(pc);
        let in_macro = place.as_ref().filter(|place| place.call.is_some());
        let instruction = target.describe(&cpu.bytes(pc, 4), pc);
        NextInstruction {
            pc,
            address: target.address(pc),
            range: place.as_ref().map(|place| TextRange::of(place.outermost())),
            in_macro: in_macro.map(TextRange::of),
            instruction: instruction.map(|(text, _)| text),
            target: cpu.next_target().map(|it| target_address(&it)),
        }
    }

    pub fn screen(&mut self) -> Option<ShownScreen> {
        let execution = &self.debugger.execution;
        // Looking for an unstated screen reads much memory, so it is done less and less often.
        let steps = execution.cpu.steps();
        if self.guessed_screen.is_none()
            && (steps >= self.next_look_for_screen || execution.has_finished())
        {
            self.guessed_screen = execution.missing_screen();
            self.next_look_for_screen = 2 * steps;
        }
        let screen = execution.program.devices.screen.or(self.guessed_screen)?;
        let picture = execution.picture_of(screen);
        let (width, height) = picture.size();
        Some(match picture {
            Picture::Text(rows) => ShownScreen::Text {
                name: screen.to_string(),
                lines: Vec::from_iter(rows.iter().map(String::from_iter)),
            },
            Picture::Pixels(rows) => {
                let pixels = BASE64_STANDARD.encode(rows.concat().as_flattened());
                ShownScreen::Pixels {
                    name: screen.to_string(),
                    width,
                    height,
                    pixels,
                }
            }
        })
    }
}
