//! Programs as people read them: dumps, maps, listings, traces and disassembly.

pub mod disasm;
mod dump;
mod junit;
mod listing;
mod map;
mod object_tables;
mod picture;
mod registers;
mod tables;
mod trace;
mod words;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::source::printable;
pub use disasm::disassemble;
pub use dump::{dump, hex_number, object_code, symbol_rows, symbol_value};
pub use junit::{JunitCase, JunitSuite, junit};
pub use listing::{Listing, Row};
pub use map::{arithmetic, explanation, explanation_rows, map, map_rows};
pub use object_tables::object_tables;
pub use picture::{screenshot, sketch, sketches};
pub use registers::{register_number, register_table, register_value, target_address};
pub use trace::{EstabRow, LoadStep, LoadTrace, MemoryWrite, Trace, state_after_line};
pub use words::{Radix, word_lines};

/// A page that needs no other file, in the colours and type that all share.
pub fn page(title: &str, style: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("theme.css"))) (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// Rows of cells as columns that line up, with no blanks at the ends of lines.
pub fn columns<R: AsRef<[String]>>(rows: &[R]) -> String {
    // One long cell should not push every row across the page.
    const WIDEST: usize = 48;
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.as_ref().len()), 0);
        for (column, cell) in row.as_ref().iter().enumerate() {
            widths[column] = cell.chars().count().clamp(widths[column], WIDEST);
        }
    }
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (cell, &width) in row.as_ref().iter().zip(&widths) {
            if width > 0 {
                line += &format!("{cell:width$}  ");
            }
        }
        text += &format!("{}\n", printable(line.trim_end()));
    }
    text
}
