//! A picture as the cells of a terminal. Only the cells that have changed are drawn again.

use std::io::{self, Write};

use crossterm::style::{Color, Colors, Print, ResetColor, SetColors, available_color_count};
use crossterm::{cursor, queue};

use crate::vm::{Colour, Picture};

/// A cell shows two pixels: this character in the upper one's colour, on the lower one's.
const UPPER_HALF: char = '▀';

#[derive(Clone, Copy, PartialEq)]
pub struct TerminalCell {
    character: char,
    colours: Colors,
}

pub type CellRows = Vec<Vec<TerminalCell>>;

const PLAIN: Colors = Colors {
    foreground: Some(Color::Reset),
    background: Some(Color::Reset),
};
const BLANK: TerminalCell = TerminalCell {
    character: ' ',
    colours: PLAIN,
};

pub fn text_cells(text: impl Iterator<Item = char>) -> Vec<TerminalCell> {
    text.map(|character| TerminalCell { character, ..BLANK })
        .collect()
}

/// A picture in at most this many columns and rows. Pixels are scaled, and text is cut.
pub fn cells(picture: &Picture, columns: usize, rows: usize) -> CellRows {
    let pixels = match picture {
        Picture::Pixels(pixels) => pixels,
        Picture::Text(lines) => {
            let line = |line: &Vec<char>| text_cells(line.iter().copied().take(columns));
            return lines.iter().take(rows).map(line).collect();
        }
    };
    let (width, height) = picture.size();
    let room = (columns as f64 / width as f64).min(2.0 * rows as f64 / height as f64);
    // A whole factor keeps all pixels the same size.
    let scale = if room >= 1.0 { room.floor() } else { room };
    let [new_width, new_height] =
        [width, height].map(|side| ((side as f64 * scale) as usize).max(1));
    let has_all_colours = available_color_count() == u16::MAX;
    let colour_at = |x: usize, y: usize| {
        let part = |at: usize, old: usize, new: usize| {
            at * old / new..((at + 1) * old / new).max(at * old / new + 1)
        };
        let Some(lines) = pixels.get(part(y, height, new_height)) else {
            return Color::Reset;
        };
        let [r, g, b] = average(
            lines
                .iter()
                .flat_map(|line| &line[part(x, width, new_width)]),
        );
        if has_all_colours {
            Color::Rgb { r, g, b }
        } else {
            nearest_of_256([r, g, b])
        }
    };
    let cell = |x, row| TerminalCell {
        character: UPPER_HALF,
        colours: Colors::new(colour_at(x, 2 * row), colour_at(x, 2 * row + 1)),
    };
    (0..new_height.div_ceil(2))
        .map(|row| (0..new_width).map(|x| cell(x, row)).collect())
        .collect()
}

fn average<'a>(pixels: impl Iterator<Item = &'a Colour>) -> Colour {
    let (mut sums, mut count) = ([0; 3], 0);
    for pixel in pixels {
        sums = std::array::from_fn(|channel| sums[channel] + u32::from(pixel[channel]));
        count += 1;
    }
    sums.map(|sum| (sum / count) as u8)
}

/// A terminal with 256 colours has a cube with six levels of each channel, and 24 greys.
fn nearest_of_256(colour: Colour) -> Color {
    let [r, g, b] = colour.map(|channel| match channel {
        0..20 => 0,
        20..115 => 1,
        _ => (channel - 35) / 40,
    });
    match colour {
        [grey @ 8..=238, ..] if colour == [grey; 3] => Color::AnsiValue(232 + (grey - 8) / 10),
        _ => Color::AnsiValue(16 + 36 * r + 6 * g + b),
    }
}

/// Draws the cells of `new` that differ from those of `old`.
pub fn draw_changes(old: &CellRows, new: &CellRows, out: &mut impl Write) -> io::Result<()> {
    let cell_of = |rows: &CellRows, x: usize, y: usize| {
        rows.get(y)
            .and_then(|row| row.get(x))
            .copied()
            .unwrap_or(BLANK)
    };
    let mut colours = PLAIN;
    for y in 0..old.len().max(new.len()) {
        let mut cursor_column = None;
        let width = [old, new].map(|rows| rows.get(y).map_or(0, Vec::len));
        for x in (0..width[0].max(width[1])).filter(|&x| cell_of(old, x, y) != cell_of(new, x, y)) {
            if cursor_column != Some(x) {
                queue!(out, cursor::MoveTo(x as u16, y as u16))?;
            }
            draw_cell(cell_of(new, x, y), &mut colours, out)?;
            cursor_column = Some(x + 1);
        }
    }
    if colours != PLAIN {
        queue!(out, ResetColor)?;
    }
    Ok(())
}

/// The cells as lines that scroll with other output.
pub fn as_lines(rows: &CellRows) -> io::Result<String> {
    // The colours are the content here, so NO_COLOR does not apply to them.
    crossterm::style::force_color_output(true);
    let mut out = Vec::new();
    for row in rows {
        let mut colours = PLAIN;
        for &cell in row {
            draw_cell(cell, &mut colours, &mut out)?;
        }
        queue!(out, ResetColor, Print('\n'))?;
    }
    Ok(String::from_utf8_lossy(&out).into_owned())
}

fn draw_cell(cell: TerminalCell, colours: &mut Colors, out: &mut impl Write) -> io::Result<()> {
    if cell.colours != *colours {
        *colours = cell.colours;
        queue!(out, SetColors(cell.colours))?;
    }
    queue!(out, Print(cell.character))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_scaled_to_fit() {
        let size = |side: usize| {
            let rows = cells(&Picture::Pixels(vec![vec![[9; 3]; side]; side]), 80, 20);
            (rows[0].len(), rows.len())
        };
        assert_eq!(
            [size(1), size(16), size(33), size(1000)],
            [(40, 20), (32, 16), (33, 17), (40, 20)]
        );
    }

    #[test]
    fn only_a_changed_cell_is_drawn() {
        let [old, new] = ["abc", "abd"].map(|text| vec![text_cells(text.chars())]);
        let mut out = Vec::new();
        draw_changes(&old, &new, &mut out).unwrap();
        assert_eq!(out, b"\x1B[1;3Hd");
    }
}
