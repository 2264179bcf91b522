//! Stage 1: reads what a student has handed in, in whatever layout it has.

mod bare_rows;
mod cells;
pub mod dump;
pub mod listing;
pub mod names;
pub mod records;
mod rows;
