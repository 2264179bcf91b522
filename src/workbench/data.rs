//! A paused program's data as rows of cells: its variables, its watches, its stack and its memory.

use serde::{Deserialize, Serialize};

use super::cells::{CellFormat, ShownCell};
use super::running::RunningProgram;
use crate::debug::{NamedValue, TypedMemory};
use crate::isa::Segment;
use crate::source::count;
use crate::vm::{CellType, Register, stack_registers};

const MOST_VARIABLES: usize = 200;
const MOST_ITEMS: u32 = 24;
const MOST_CHARACTERS: u32 = 120;
const MOST_STACK_WORDS: u32 = 64;
const WORDS_PER_ROW: u32 = 4;
const ROWS_PER_PAGE: u32 = 8;

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DataRow {
    name: String,
    address: String,
    /// A type such as "3 words", or another remark.
    about: String,
    cells: Vec<ShownCell>,
    /// If the cells are only the first part, this is the address of the rest.
    rest: Option<String>,
}

/// Which memory the page wants to see.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MemoryWindow {
    /// A label, a register or an address. If it is empty, the window follows the program's stores.
    place: String,
    /// The first address that the page shows now.
    #[cfg_attr(feature = "typescript", ts(optional))]
    shown: Option<u32>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MemoryPage {
    start: u32,
    /// The `name` of a row has its labels, and `about` has its bytes as text.
    rows: Vec<DataRow>,
    /// The places of the pages before and after this one, if there is memory there.
    earlier: Option<String>,
    later: Option<String>,
}

impl RunningProgram {
    /// Here and below, `format` is `None` to show each value as the source declares it.
    pub(super) fn register_row(&self, register: &Register, format: Option<CellFormat>) -> DataRow {
        DataRow {
            name: register.name.clone(),
            cells: self.register_cells(register, format),
            ..DataRow::default()
        }
    }

    /// The first variables, and the number of them all.
    pub(super) fn variable_rows(&self, format: Option<CellFormat>) -> (Vec<DataRow>, usize) {
        let Some(outline) = &self.debugger.execution.program.outline else {
            return (Vec::new(), 0);
        };
        let mut rows = Vec::new();
        for variable in outline.variables.iter().take(MOST_VARIABLES) {
            let memory = TypedMemory {
                address: variable.addresses.start,
                length: variable.addresses.len() as u32,
                kind: variable.cell,
            };
            rows.push(self.typed_row(&variable.name, memory, format));
        }
        (rows, outline.variables.len())
    }

    pub(super) fn watch_row(&self, text: &str, format: Option<CellFormat>) -> DataRow {
        let row = match self.debugger.operand(text) {
            Ok(NamedValue::Register(register)) => self.register_row(&register, format),
            Ok(NamedValue::Memory(memory)) => self.typed_row(text, memory, format),
            Err(error) => DataRow {
                about: error.to_string(),
                ..DataRow::default()
            },
        };
        DataRow {
            name: text.into(),
            ..row
        }
    }

    fn typed_row(&self, name: &str, memory: TypedMemory, wanted: Option<CellFormat>) -> DataRow {
        let target = self.debugger.execution.target();
        let (address, length) = (memory.address, memory.length);
        let (size, format) = self.items_of(memory, wanted);
        let items = length / size.max(1);
        let mut cells = Vec::new();
        if items == 1 && !matches!(format, CellFormat::Hex | CellFormat::Text) {
            cells.push(self.memory_cell(address, size, CellFormat::Hex));
        }
        // Reserved bytes often hold a line of input, so they are read as text too if they can be.
        let holds_bytes = matches!(memory.kind, CellType::Integer(1) | CellType::Unknown);
        if wanted.is_none() && holds_bytes && self.starts_with_text(memory) {
            cells.push(self.memory_cell(address, length.min(MOST_CHARACTERS), CellFormat::Text));
        }
        let shown = match format {
            CellFormat::Text => items.min(1),
            _ => items.min(MOST_ITEMS),
        };
        for index in 0..shown {
            cells.push(self.memory_cell(address + index * size, size, format));
        }
        let noun = match memory.kind {
            CellType::Integer(size) if size == target.word_size() => "word",
            CellType::Integer(2) => "halfword",
            CellType::Integer(8) => "doubleword",
            CellType::Integer(_) | CellType::Unknown => "byte",
            CellType::Float(8) => "double",
            CellType::Float(_) => "float",
            CellType::Character => "character",
        };
        DataRow {
            name: name.into(),
            address: target.address(address),
            about: count((length / memory.item_size()) as usize, noun),
            cells,
            rest: (shown * size < length).then(|| self.place_text(address + shown * size)),
        }
    }

    fn starts_with_text(&self, memory: TypedMemory) -> bool {
        let cpu = &self.debugger.execution.cpu;
        let start = cpu.bytes(memory.address, memory.length.min(2));
        start.len() == 2 && start.iter().all(|byte| (b' '..=b'~').contains(byte))
    }

    /// The size and the format of the cells of a variable. A text is one cell.
    fn items_of(&self, memory: TypedMemory, wanted: Option<CellFormat>) -> (u32, CellFormat) {
        let target = self.debugger.execution.target();
        let fits = |size: u32| memory.length.is_multiple_of(size);
        let holds_words = fits(target.word_size())
            && memory
                .address
                .is_multiple_of(target.alignment(Segment::Text));
        let size = match memory.kind {
            // Only a machine that aligns its words reserves them as untyped space.
            CellType::Unknown if holds_words && target.alignment(Segment::Text) > 1 => {
                target.word_size()
            }
            _ => memory.item_size(),
        };
        match (wanted, memory.kind) {
            (Some(CellFormat::Text), _) | (None, CellType::Character) => {
                (memory.length.min(MOST_CHARACTERS), CellFormat::Text)
            }
            (Some(CellFormat::Hex), _) => (size, CellFormat::Hex),
            (_, CellType::Float(_)) => (size, CellFormat::Float),
            (Some(format @ (CellFormat::Float | CellFormat::Double)), _)
                if fits(self.float_size(format)) =>
            {
                (self.float_size(format), format)
            }
            _ if size > target.word_size() => (size, CellFormat::Hex),
            _ => (size, CellFormat::Decimal),
        }
    }

    /// An address as the user would type it. With `0x`, it cannot be taken for a label.
    fn place_text(&self, address: u32) -> String {
        format!("0x{}", self.debugger.execution.target().address(address))
    }

    /// The words from the stack pointer up to the bottom of the stack, if the machine has a stack.
    pub(super) fn stack_rows(&self, format: Option<CellFormat>) -> Option<Vec<DataRow>> {
        let execution = &self.debugger.execution;
        let (target, word) = (execution.target(), execution.target().word_size());
        let pointers = stack_registers(target);
        let value_of = |name: &str| Some(execution.cpu.register(name)?.value.bits()? as u32);
        let pointer = *pointers.first()?;
        let top = value_of(pointer)?;
        let words = (self.stack_bottom?.saturating_sub(top) / word + 1).min(MOST_STACK_WORDS);
        let mut rows = Vec::new();
        for offset in (0..words).map(|index| index * word) {
            let memory = TypedMemory {
                address: top + offset,
                length: word,
                kind: CellType::Integer(word),
            };
            let mut row = self.typed_row(&format!("{offset}({pointer})"), memory, format);
            let mut remarks = Vec::new();
            for name in pointers {
                if value_of(name) == Some(memory.address) {
                    remarks.push(format!("← {name}"));
                }
            }
            let held = target
                .endian
                .read(&execution.cpu.bytes(memory.address, word));
            let mut calls = self.debugger.calls().iter().rev();
            if let Some(call) = calls.find(|call| u64::from(call.return_address) == held) {
                remarks.push(format!(
                    "return from {}",
                    self.debugger.execution.program.name_of(call.subroutine)
                ));
            }
            row.about = remarks.join(", ");
            if offset / word + 1 == MOST_STACK_WORDS {
                row.rest = Some(self.place_text(memory.address.wrapping_add(word)));
            }
            rows.push(row);
        }
        Some(rows)
    }

    /// An error is a sentence.
    pub(super) fn memory_page(
        &self,
        window: &MemoryWindow,
        format: Option<CellFormat>,
    ) -> Result<MemoryPage, String> {
        let execution = &self.debugger.execution;
        let (target, format) = (execution.target(), format.unwrap_or(CellFormat::Hex));
        let row_length = WORDS_PER_ROW * target.word_size();
        let page_length = ROWS_PER_PAGE * row_length;
        // Where words may start at any address, they are counted from the one that is asked for.
        let start = self.window_start(window, row_length, page_length)?;
        let start = start - start % target.alignment(Segment::Text);
        let size = match format {
            CellFormat::Float | CellFormat::Double => self.float_size(format),
            _ => target.word_size(),
        };
        let mut rows = Vec::new();
        for first in (start..start.saturating_add(page_length)).step_by(row_length as usize) {
            let addresses = first..first.saturating_add(row_length);
            let labels = addresses
                .clone()
                .filter_map(|at| execution.program.label_at(at));
            let letter = |at: u32| match execution.cpu.peek(at) {
                Some(byte @ b' '..=b'~') => char::from(byte),
                _ => '·',
            };
            let cells = addresses.clone().step_by(size as usize);
            rows.push(DataRow {
                name: Vec::from_iter(labels).join(" "),
                address: target.address(first),
                cells: cells.map(|at| self.memory_cell(at, size, format)).collect(),
                about: addresses.map(letter).collect(),
                rest: None,
            });
        }
        let exists = |address: &u32| execution.cpu.peek(*address).is_some();
        let earlier = (start.saturating_sub(page_length)..start).find(exists);
        let later = start.checked_add(page_length).filter(exists);
        Ok(MemoryPage {
            start,
            rows,
            earlier: earlier.map(|address| self.place_text(address)),
            later: later.map(|address| self.place_text(address)),
        })
    }

    fn window_start(&self, window: &MemoryWindow, row: u32, page: u32) -> Result<u32, String> {
        let (program, place) = (&self.debugger.execution.program, window.place.trim());
        if let Some(bits) = self.debugger.register(place).and_then(|it| it.value.bits()) {
            return Ok(bits as u32);
        }
        if !place.is_empty() {
            let cell = self.debugger.cell(place);
            return Ok(cell.map_err(|error| error.to_string())?.address);
        }
        let variables = program.outline.iter().flat_map(|it| &it.variables);
        let first_variable = variables.map(|it| it.addresses.start).min();
        let usual = first_variable.unwrap_or(program.extent(Segment::Text).start);
        let shown = window.shown.unwrap_or(usual);
        Ok(match self.debugger.last_written().min() {
            Some(store) if store.wrapping_sub(shown) >= page => {
                store.checked_sub(2 * row).unwrap_or(store)
            }
            _ => shown,
        })
    }
}
