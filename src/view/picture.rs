//! A screen's picture as a file, or as plain text.

use crate::vm::{Colour, Picture};

/// The marks for the colours of a sketch, for the commonest colour first. Any others are `?`.
const MARKS: [char; 10] = ['.', '#', 'o', '+', 'x', '%', '=', '@', '*', '~'];
const WIDEST_SKETCH: usize = 96;

/// A PNG file with a pixel for each cell, or the lines of a text screen.
pub fn screenshot(picture: &Picture) -> Result<Vec<u8>, png::EncodingError> {
    let Picture::Pixels(rows) = picture else {
        return Ok(sketch(picture).into_bytes());
    };
    let (mut file, (width, height)) = (Vec::new(), picture.size());
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rows.concat().as_flattened())?;
    writer.finish()?;
    Ok(file)
}

/// A picture as plain text. Each colour gets a mark, and a last line explains the marks.
pub fn sketch(picture: &Picture) -> String {
    sketches(&[picture]).concat()
}

/// Sketches in which a colour has the same mark in each picture.
pub fn sketches(pictures: &[&Picture]) -> Vec<String> {
    let colours = commonest_colours(pictures);
    let mark = |colour: &Colour| {
        colours
            .iter()
            .position(|it| it == colour)
            .map_or('?', |rank| MARKS[rank])
    };
    let legend = Vec::from_iter(
        MARKS
            .iter()
            .zip(&colours)
            .map(|(mark, colour)| format!("{mark} {}", hex::encode_upper(colour))),
    );
    let draw = |picture: &&Picture| match picture {
        Picture::Text(rows) => rows
            .iter()
            .map(|row| String::from_iter(row).trim_end().to_owned() + "\n")
            .collect(),
        Picture::Pixels(rows) => {
            let step = rows[0].len().max(rows.len()).div_ceil(WIDEST_SKETCH);
            let line =
                |row: &Vec<Colour>| String::from_iter(row.iter().step_by(step).map(mark)) + "\n";
            let scale = if step > 1 {
                format!("; one cell in {step} is shown")
            } else {
                String::new()
            };
            format!(
                "{}({}{scale})\n",
                String::from_iter(rows.iter().step_by(step).map(line)),
                legend.join("  ")
            )
        }
    };
    pictures.iter().map(draw).collect()
}

fn commonest_colours(pictures: &[&Picture]) -> Vec<Colour> {
    let mut all: Vec<Colour> = Vec::new();
    for picture in pictures {
        if let Picture::Pixels(rows) = picture {
            all.extend(rows.iter().flatten());
        }
    }
    all.sort_unstable();
    let mut groups = Vec::from_iter(all.chunk_by(|a, b| a == b));
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
        .iter()
        .take(MARKS.len())
        .map(|group| group[0])
        .collect()
}
