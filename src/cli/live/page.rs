//! The page of a live screen: the picture, a status line, and the program's latest output.

use std::io::{self, Write};

use crossterm::queue;
use crossterm::terminal::{self, Clear, ClearType};

use super::canvas::{self, CellRows, text_cells};
use crate::source::printable;
use crate::vm::Picture;

/// Older output than this is forgotten, so that a game that prints for hours needs no more memory.
const MAX_OUTPUT_KEPT: usize = 1 << 20;
const LEAST_OUTPUT_ROWS: usize = 3;

#[derive(Default)]
pub struct Page {
    drawn: CellRows,
    size: (usize, usize),
    /// All that the program has printed. It is shown again when the page is gone.
    pub output: Vec<u8>,
}

/// The terminal's columns and rows.
pub fn window_size() -> (usize, usize) {
    let (columns, rows) = terminal::size()
        .ok()
        .filter(|&(columns, rows)| columns > 0 && rows > 0)
        .unwrap_or((80, 24));
    (columns.into(), rows.into())
}

impl Page {
    pub fn add_output(&mut self, bytes: &[u8]) {
        self.output.extend(bytes);
        if self.output.len() > 2 * MAX_OUTPUT_KEPT {
            self.output.drain(..self.output.len() - MAX_OUTPUT_KEPT);
        }
    }

    /// `typed` is the part of a line that the user has typed for the program so far.
    pub fn draw(&mut self, picture: &Picture, status: &str, typed: Option<&str>) -> io::Result<()> {
        let mut out = Vec::new();
        let (columns, rows) = window_size();
        if std::mem::replace(&mut self.size, (columns, rows)) != (columns, rows) {
            self.drawn.clear();
            queue!(out, Clear(ClearType::All))?;
        }
        let has_output = !self.output.is_empty() || typed.is_some();
        let reserved = 1 + if has_output { LEAST_OUTPUT_ROWS } else { 0 };
        let mut cells = canvas::cells(picture, columns, rows.saturating_sub(reserved).max(1));
        let is_cut =
            matches!(picture, Picture::Text(_)) && (cells[0].len(), cells.len()) != picture.size();
        let warning = if is_cut {
            "The window is too small for the screen. "
        } else {
            ""
        };
        cells.push(text_cells(
            warning.chars().chain(status.chars()).take(columns),
        ));
        cells.extend(self.last_lines(typed, columns, rows.saturating_sub(cells.len())));
        canvas::draw_changes(&self.drawn, &cells, &mut out)?;
        self.drawn = cells;
        let mut terminal = io::stdout().lock();
        terminal.write_all(&out)?;
        terminal.flush()
    }

    fn last_lines(&self, typed: Option<&str>, columns: usize, rows: usize) -> CellRows {
        let recent = &self.output[self.output.len().saturating_sub(4 * columns * rows)..];
        let cursor = typed.map(|typed| format!("{typed}_")).unwrap_or_default();
        let text = (String::from_utf8_lossy(recent).into_owned() + &cursor).replace('\t', "    ");
        let mut lines = CellRows::new();
        for line in text.lines() {
            let cells = text_cells(printable(line).chars());
            lines.extend(cells.chunks(columns).map(<[_]>::to_vec));
            lines.extend(cells.is_empty().then(Vec::new));
        }
        lines.split_off(lines.len().saturating_sub(rows))
    }
}
