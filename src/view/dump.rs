//! Memory and the symbol table, as the book's Figs. 2.19 and 3.1(b) show them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::columns;
use crate::asm::{ListedFixup, SymbolEntry, SymbolStatus, SymbolValue};
use crate::image::Image;
use crate::isa::{Endian, Target};

/// Rows of sixteen bytes. `xx` was never written, and `--` waits for a fix-up. A group of four
/// bytes is shown as a word's value, so a little-endian machine's bytes are reversed.
pub fn dump(memory: &Image, open: &[Range<u32>], target: Target) -> String {
    let open: BTreeSet<u32> = open.iter().cloned().flatten().collect();
    let mut rows: Vec<u32> = memory.bytes().map(|(address, _)| address & !15).collect();
    rows.dedup();
    let mut out = String::new();
    let mut next = None;
    for row in rows {
        if next.is_some_and(|next| next != row) {
            out += "...\n";
        }
        out += &target.address(row);
        out.push(' ');
        for offset in 0..16 {
            let address = match target.endian {
                Endian::Big => row + offset,
                Endian::Little => row + (offset ^ 3),
            };
            if offset % 4 == 0 {
                out.push(' ');
            }
            match memory.get(address) {
                _ if open.contains(&address) => out += "--",
                Some(byte) => out += &hex::encode_upper([byte]),
                None => out += "xx",
            }
        }
        out.push('\n');
        next = row.checked_add(16);
    }
    out
}

/// Bytes in hex, in order of address, with `--` for each one in `open` that waits for a fix-up.
pub fn hex_bytes(bytes: &[u8], open: Range<usize>) -> String {
    let cell = |(index, byte): (usize, &u8)| {
        if open.contains(&index) {
            "--".into()
        } else {
            format!("{byte:02X}")
        }
    };
    bytes.iter().enumerate().map(cell).collect()
}

/// The bytes of one number in hex, with the most significant first.
pub fn hex_number(bytes: &[u8], target: Target) -> String {
    let mut bytes = bytes.to_vec();
    if target.endian == Endian::Little {
        bytes.reverse();
    }
    hex::encode_upper(bytes)
}

/// An item's bytes as a listing shows them. A whole word is shown by its value.
pub fn object_code(bytes: &[u8], target: Target) -> String {
    if bytes.len() == target.word_size() as usize {
        hex_number(bytes, target)
    } else {
        hex::encode_upper(bytes)
    }
}

/// A symbol's value in hex, followed by any terms that have no address yet.
pub fn symbol_value(value: &SymbolValue, target: Target) -> String {
    let mut text = target.address(value.number.wrapping_add(value.moved_by));
    for term in &value.unknown_terms {
        text.push(if term.negative { '-' } else { '+' });
        text += &term.name;
    }
    text
}

/// A symbol's value, or `*` if it is undefined, or `&n` and its expression.
pub fn status_text(status: &SymbolStatus, target: Target) -> String {
    match status {
        SymbolStatus::Undefined => "*".into(),
        SymbolStatus::Pending {
            unknowns,
            expression,
        } => format!("&{unknowns} {expression}"),
        SymbolStatus::External => "external".into(),
        SymbolStatus::Known(value) => symbol_value(value, target),
    }
}

/// A row for each symbol, with its status and its fix-up list, as in Figs. 2.19 and 2.21.
pub fn symbol_rows(entries: &[SymbolEntry], target: Target) -> String {
    let row = |entry: &SymbolEntry| {
        let mut text = status_text(&entry.status, target);
        for fixup in &entry.fixup_list {
            text.push(' ');
            match fixup {
                ListedFixup::Field(address) => text += &target.address(*address),
                ListedFixup::Equate(name) => text += name,
            }
        }
        [entry.name.to_string(), text]
    };
    columns(&entries.iter().map(row).collect::<Vec<_>>())
}
