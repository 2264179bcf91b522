//! Stage 1: reads what a student has handed in, in whatever layout it has.

pub mod around;
pub mod cells;
pub mod code;
pub mod columns;
pub mod dump;
pub mod listing;
mod name_rows;
pub mod names;
mod other_rows;
mod record_lines;
mod record_style;
pub mod records;
pub mod respell;
mod rows;
pub mod stray_names;
mod strays;
