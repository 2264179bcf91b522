//! Reads what a SIC/XE source says about its screen, its keyboard and its speed.

use super::devices::{KEY_BYTE, PIXELS, TEXT};
use crate::vm::devices::stated::{checked_size, frequency, number, number_after, pair, words};
use crate::vm::{Confidence, Screen, StatedDevices};

/// The usual names of the constants that hold a screen's size, without `_`. Better names come
/// first.
const COLUMN_NAMES: &str =
    "scrcols scrcol gscrcol screencols screenw scrw scrwdth sccol dwidth cols columns width";
const ROW_NAMES: &str =
    "scrrows scrrow gscrrow screenrows screenh scrh scrhght scrow dheight rows height";

/// What public programs call the address of their screen, apart from names with `screen` in them.
const USUAL_LABELS: &str = "scr scrp scrptr scrorg gscr gscrn gscrptr disp dispad display";

/// A source in lower case.
struct Parts<'a> {
    /// The lines that are only a comment.
    comments: Vec<&'a str>,
    /// How many of those come before the first instruction.
    opening: usize,
    /// Each number in the code, with the first word of its line.
    numbers: Vec<(&'a str, u32)>,
    /// The numbers that EQU or WORD gives a name.
    constants: Vec<(&'a str, u32)>,
}

pub fn read(source: &str) -> StatedDevices {
    let text = source.to_lowercase().replace("x'", "0x");
    let parts = Parts::of(&text);
    let screen = parts.screen();
    StatedDevices {
        screen,
        keyboard: screen.and_then(|_| parts.keyboard(&text)),
        clock: parts.comments.iter().find_map(|line| frequency(line)),
    }
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Self {
        let mut parts = Parts {
            comments: Vec::new(),
            opening: 0,
            numbers: Vec::new(),
            constants: Vec::new(),
        };
        let mut is_opening = true;
        for line in text.lines() {
            let (code, comment) = line.split_once(['.', ';']).unwrap_or((line, ""));
            let fields = Vec::from_iter(words(code));
            let Some(&first) = fields.first() else {
                parts.comments.push(comment);
                parts.opening += usize::from(is_opening);
                continue;
            };
            is_opening &= fields.contains(&"start");
            parts.numbers.extend(
                fields
                    .iter()
                    .filter_map(|word| Some((first, number(word)?))),
            );
            if let [name, "equ" | "word", value] = fields[..]
                && let Some(value) = number(value)
            {
                parts.constants.push((name, value));
            }
        }
        parts
    }

    fn opening(&self) -> &[&str] {
        &self.comments[..self.opening]
    }

    fn has_number(&self, wanted: u32) -> bool {
        self.numbers.iter().any(|&(_, value)| value == wanted)
    }

    /// The line of the opening comment that has one of these names.
    fn line_about(&self, names: &[&str]) -> Option<&str> {
        self.opening()
            .iter()
            .find(|line| names.iter().any(|name| line.contains(name)))
            .copied()
    }

    fn screen(&self) -> Option<(Screen, Confidence)> {
        let named = [
            (
                PIXELS,
                self.line_about(&["graphical screen", "graphic screen", "pixel screen"]),
            ),
            (TEXT, self.line_about(&["textual screen", "text screen"])),
        ];
        let stated = named.into_iter().find(|(_, line)| line.is_some());
        let used = || {
            named
                .into_iter()
                .find(|(usual, _)| self.has_number(usual.address))
        };
        let (usual, line) = stated
            .or_else(used)
            .or_else(|| Some((self.moved_pixels()?, None)))?;
        let (columns, rows) = self.size(usual).unwrap_or((usual.columns, usual.rows));
        let about_screen =
            line.and_then(|line| line.split("keyboard").find(|part| part.contains("screen")));
        let address = about_screen.and_then(address_in).unwrap_or(usual.address);
        let is_used = self.has_number(address);
        let is_screen_name = |&(name, value): &(&str, u32)| value == address && names_screen(name);
        let is_setting = line.is_some_and(starts_with_screen);
        let is_described = line.is_some() || self.line_about(&["screen size:"]).is_some();
        let says_screen = |line: &&str| words(line).any(|word| word == "screen");
        let is_mentioned = self.opening().iter().any(says_screen);
        let confidence = if is_setting || is_used && is_described {
            Confidence::Stated
        } else if self.numbers.iter().any(is_screen_name) || is_used && is_mentioned {
            Confidence::Named
        } else {
            Confidence::Guessed
        };
        Some((
            Screen {
                columns,
                rows,
                address,
                ..usual
            },
            confidence,
        ))
    }

    /// A pixel screen that is not at its usual address, but has a constant such as `screen`.
    fn moved_pixels(&self) -> Option<Screen> {
        self.comments
            .iter()
            .find(|line| line.contains("graphical screen"))?;
        let is_address =
            |(name, value): &&(&str, u32)| name.contains("screen") && *value > PIXELS.address;
        Some(Screen {
            address: self.constants.iter().find(is_address)?.1,
            ..PIXELS
        })
    }

    /// The program draws by its constants, so they count more than a comment does.
    fn size(&self, usual: Screen) -> Option<(u32, u32)> {
        let constant = |names: &str| {
            let value_of = |wanted| {
                self.constants
                    .iter()
                    .find(|(name, value)| *value > 1 && name.replace('_', "") == wanted)
            };
            Some(names.split_whitespace().find_map(value_of)?.1)
        };
        let by_constants = || checked_size(constant(COLUMN_NAMES)?, constant(ROW_NAMES)?);
        let by_pair = || {
            let mut lines = self.opening().iter().filter(|line| line.contains("screen"));
            // Some authors give the usual text screen as rows by columns.
            lines
                .find_map(|line| pair(line))
                .filter(|&size| size != (usual.rows, usual.columns))
        };
        let by_names = || checked_size(self.count_of("columns")?, self.count_of("rows")?);
        by_constants().or_else(by_pair).or_else(by_names)
    }

    /// The number in `Rows: 32` or in `32 rows`.
    fn count_of(&self, name: &str) -> Option<u32> {
        let before = || {
            words(self.line_about(&[name])?.split_once(name)?.0)
                .last()
                .and_then(number)
        };
        number_after(self.opening(), &format!("{name}:")).or_else(before)
    }

    fn keyboard(&self, text: &str) -> Option<u32> {
        let line = self.line_about(&["keyboard"]);
        let is_key_address =
            |(name, value): &&(&str, u32)| name.contains("key") && *value >= PIXELS.address - 1;
        let named = self
            .constants
            .iter()
            .find(is_key_address)
            .map(|&(_, address)| address);
        let is_used = line.is_some() || self.has_number(KEY_BYTE) || text.contains("keyboard");
        let after_name = line
            .and_then(|line| address_in(line.split_once("keyboard")?.1.split("screen").next()?));
        after_name.or(named).or(is_used.then_some(KEY_BYTE))
    }
}

/// Whether a comment is a setting, such as `Graphical screen: 24 x 24`, and not a sentence.
fn starts_with_screen(line: &str) -> bool {
    let words = Vec::from_iter(words(line).filter(|word| *word != "plugins").take(3));
    match words[..] {
        [_, "screen"] => true,
        [_, "screen", next] => next == "at" || next.starts_with(|c: char| c.is_ascii_digit()),
        _ => false,
    }
}

fn names_screen(label: &str) -> bool {
    label.contains("screen") || USUAL_LABELS.split(' ').any(|usual| usual == label)
}

fn address_in(line: &str) -> Option<u32> {
    words(line)
        .filter(|word| word.starts_with("0x"))
        .find_map(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen_of(source: &str) -> Option<(String, Confidence)> {
        read(source)
            .screen
            .map(|(screen, confidence)| (screen.to_string(), confidence))
    }

    #[test]
    fn an_opening_comment_states_the_devices() {
        let source = ". Needs the graphical screen, 32 x 16, and a keyboard at 0xD000.\n\
                      . Speed: 50 kHz\nP START 0\n +STCH 0xA000\n";
        assert_eq!(read(source).keyboard, Some(0xD000));
        assert_eq!(read(source).clock, Some(50_000));
        assert_eq!(
            screen_of(source),
            Some(("pixels:32x16@A000".into(), Confidence::Stated))
        );
        let source = "... Plugins: Graphical screen\n... - Rows: 20\n... - Columns: 30\n";
        assert_eq!(
            screen_of(source),
            Some(("pixels:30x20@A000".into(), Confidence::Stated))
        );
    }

    #[test]
    fn constants_name_a_screen_and_a_bare_address_only_suggests_one() {
        let source = " RSUB\nscreen WORD X'00B800'\nscr_cols EQU 17\nscrrows WORD 9\n";
        assert_eq!(
            screen_of(source),
            Some(("text:17x9@B800".into(), Confidence::Named))
        );
        assert_eq!(
            screen_of(". Description: a table\nSCRATCH EQU 47104\n"),
            Some(("text:80x25@B800".into(), Confidence::Guessed))
        );
        assert_eq!(screen_of(". Prints to the screen.\n RSUB\n"), None);
    }
}
