//! A run that a user watches and plays on a terminal.

mod canvas;
mod mode;
mod pace;
mod page;

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::console::Console;
use super::{interrupt, print};
use crate::vm::Picture;
use mode::RawMode;
pub use pace::Pace;
use page::{Page, window_size};

pub struct LiveTerminal {
    mode: RawMode,
    /// A program that has a keyboard and no screen prints as usual.
    page: Option<Page>,
    /// What has been typed of a line, while the program waits for one.
    line: Option<String>,
}

/// A key that is meant for loadgo, and not for the program.
pub enum SpeedChange {
    Faster,
    Slower,
}

/// A picture in colour, as lines that fit the terminal and leave room for a prompt.
pub fn picture_lines(picture: &Picture) -> io::Result<String> {
    const ROWS_LEFT_FREE: usize = 4;
    let (columns, rows) = window_size();
    canvas::as_lines(&canvas::cells(
        picture,
        columns,
        rows.saturating_sub(ROWS_LEFT_FREE).max(1),
    ))
}

impl LiveTerminal {
    pub fn with_screen() -> io::Result<Self> {
        Ok(LiveTerminal {
            mode: RawMode::for_screen()?,
            page: Some(Page::default()),
            line: None,
        })
    }

    pub fn with_keys() -> io::Result<Self> {
        Ok(LiveTerminal {
            mode: RawMode::for_keys()?,
            page: None,
            line: None,
        })
    }

    /// Shows what the program has printed and drawn.
    pub fn show(
        &mut self,
        output: &[u8],
        picture: Option<Picture>,
        status: &str,
    ) -> io::Result<()> {
        self.add_output(output)?;
        match (&mut self.page, picture) {
            (Some(page), Some(picture)) => page.draw(&picture, status, self.line.as_deref()),
            _ => Ok(()),
        }
    }

    pub fn add_output(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.page {
            Some(page) => page.add_output(bytes),
            // In raw mode, a line feed does not go back to the first column.
            None => print(Vec::from_iter(bytes.split(|&byte| byte == b'\n')).join(&b"\r\n"[..]))?,
        }
        Ok(())
    }

    /// From now on keys make up a line, until Enter gives that line to the program.
    pub fn start_line(&mut self, console: &mut Console) -> io::Result<()> {
        if self.line.is_some() {
            return Ok(());
        }
        self.line = Some(String::new());
        // The user may have started to type before the program asked.
        while self.line.is_some()
            && let Some(key) = console.keys.pop_front()
        {
            self.take_key(key, console)?;
        }
        Ok(())
    }

    /// Takes the keys that the user has pressed. It waits at most `patience` for the first.
    pub fn take_keys(
        &mut self,
        mut patience: Duration,
        console: &mut Console,
    ) -> io::Result<Option<SpeedChange>> {
        while event::poll(std::mem::take(&mut patience))? {
            let Event::Key(key) = event::read()? else {
                continue;
            };
            match key.code {
                _ if key.kind == KeyEventKind::Release => {}
                KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
                    interrupt::request()
                }
                KeyCode::PageUp => return Ok(Some(SpeedChange::Faster)),
                KeyCode::PageDown => return Ok(Some(SpeedChange::Slower)),
                _ => byte_of(key).map_or(Ok(()), |byte| self.take_key(byte, console))?,
            }
        }
        Ok(None)
    }

    fn take_key(&mut self, key: u8, console: &mut Console) -> io::Result<()> {
        let has_page = self.page.is_some();
        let Some(line) = &mut self.line else {
            press(key, &mut console.keys);
            return Ok(());
        };
        let echo = match key {
            b'\n' => {
                let line = self.line.take().unwrap_or_default() + "\n";
                console.give_line(line.as_bytes());
                return self.add_output(if has_page { line.as_bytes() } else { b"\n" });
            }
            END_OF_INPUT if line.is_empty() => {
                self.line = None;
                console.give_line(b"");
                return Ok(());
            }
            BACKSPACE => line.pop().map_or(String::new(), |_| "\x08 \x08".into()),
            ..b' ' => String::new(),
            _ => {
                line.push(key.into());
                char::from(key).into()
            }
        };
        if has_page { Ok(()) } else { print(echo) }
    }

    /// Restores the terminal. The last picture and the output are left in it.
    pub fn close(mut self, output: &[u8], picture: Option<Picture>) -> io::Result<()> {
        self.add_output(output)?;
        drop(self.mode);
        let (Some(page), Some(picture)) = (self.page, picture) else {
            return Ok(());
        };
        match picture {
            Picture::Text(_) => print(crate::view::sketch(&picture).trim_end().to_owned() + "\n")?,
            Picture::Pixels(_) => print(picture_lines(&picture)?)?,
        }
        print(page.output)
    }
}

const END_OF_INPUT: u8 = 4;
const BACKSPACE: u8 = 8;

/// The code that the peers give a key. They have none for the arrow keys.
fn byte_of(key: KeyEvent) -> Option<u8> {
    match key.code {
        KeyCode::Char(letter @ 'a'..='z') if key.modifiers == KeyModifiers::CONTROL => {
            Some(letter as u8 & 31)
        }
        KeyCode::Char(character) => character.try_into().ok(),
        KeyCode::Enter => Some(b'\n'),
        KeyCode::Tab => Some(b'\t'),
        KeyCode::Backspace => Some(BACKSPACE),
        KeyCode::Esc => Some(27),
        KeyCode::Delete => Some(127),
        _ => None,
    }
}

/// A key that is held down repeats faster than a slow game reads it. If all the repeats were kept,
/// the game would go on moving after the key is released.
fn press(key: u8, unread: &mut VecDeque<u8>) {
    const MAX_REPEATS: usize = 2;
    const MAX_UNREAD: usize = 256;
    if unread
        .iter()
        .rev()
        .take_while(|&&earlier| earlier == key)
        .count()
        < MAX_REPEATS
    {
        unread.push_back(key);
    }
    unread.drain(..unread.len().saturating_sub(MAX_UNREAD));
}
