//! Memory as the source declares it: numbers, floats, strings and arrays.

use crate::cli::console::Console;
use crate::debug::{CellValue, Debugger, TypedMemory, WatchedValue};
use crate::view::{hex_number, register_value};
use crate::vm::CellType;

const MAX_ITEMS_SHOWN: u32 = 24;
const MAX_CHARACTERS_SHOWN: u32 = 200;

fn number(debugger: &Debugger<Console>, kind: CellType, bytes: &[u8]) -> String {
    match debugger.value_of(kind, bytes) {
        CellValue::Integer(number) => number.to_string(),
        CellValue::Float(number) => format!("{number:?}"),
    }
}

/// The address of the first item, and its bytes.
pub fn item_in_hex(debugger: &Debugger<Console>, memory: TypedMemory) -> String {
    let target = debugger.execution.target();
    let bytes = debugger
        .execution
        .cpu
        .bytes(memory.address, memory.item_size());
    format!(
        "[{}] {}",
        target.address(memory.address),
        hex_number(&bytes, target)
    )
}

/// The first item in hex and as a number. If there are more, a second line has them all.
pub fn variable(debugger: &Debugger<Console>, memory: TypedMemory) -> String {
    let bytes = |length: u32| {
        debugger.execution.cpu.bytes(
            memory.address,
            length.min(memory.length.max(memory.item_size())),
        )
    };
    let size = memory.item_size();
    let first = format!(
        "{} = {}\n",
        item_in_hex(debugger, memory),
        number(debugger, memory.kind, &bytes(size))
    );
    let (all, bytes_shown) = match memory.kind {
        CellType::Character => (
            format!("\"{}\"", bytes(MAX_CHARACTERS_SHOWN).escape_ascii()),
            MAX_CHARACTERS_SHOWN,
        ),
        _ if memory.length <= size => return first,
        kind => {
            let items = bytes(MAX_ITEMS_SHOWN * size);
            let numbers = Vec::from_iter(
                items
                    .chunks_exact(size as usize)
                    .map(|item| number(debugger, kind, item)),
            );
            (numbers.join(", "), MAX_ITEMS_SHOWN * size)
        }
    };
    let more = if memory.length > bytes_shown {
        format!(" ... ({} items)", memory.length / size)
    } else {
        String::new()
    };
    format!("{first}    {all}{more}\n")
}

/// How a watched value changes. Of a long array, only the first item that changes is shown.
pub fn change(debugger: &Debugger<Console>, old: WatchedValue, new: WatchedValue) -> String {
    let target = debugger.execution.target();
    let (memory, old, new) = match (old, new) {
        (WatchedValue::Memory(memory, old), WatchedValue::Memory(_, new)) => (memory, old, new),
        (WatchedValue::Register(old), WatchedValue::Register(new)) => {
            return format!("{} has become {}", register_value(old), register_value(new));
        }
        _ => return String::new(),
    };
    let size = memory.item_size() as usize;
    let mut items = old.chunks(size).zip(new.chunks(size)).enumerate();
    let Some((index, (old, new))) = items.find(|(_, (old, new))| old != new) else {
        return String::new();
    };
    let mut text = format!(
        "{} has become {}",
        hex_number(old, target),
        hex_number(new, target)
    );
    if let CellType::Float(_) = memory.kind {
        text += &format!(" = {}", number(debugger, memory.kind, new));
    }
    if memory.length as usize > size {
        text += &format!(
            ", in item {index} at {}",
            target.address(memory.address + (index * size) as u32)
        );
    }
    text
}
