//! Puts the terminal in the mode for a live run, and restores it however the run ends.

use std::io;

use crossterm::style::ResetColor;
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute};

/// While this exists, keys arrive at once and are not echoed.
pub struct RawMode {
    has_own_page: bool,
}

impl RawMode {
    pub fn for_keys() -> io::Result<RawMode> {
        RawMode::enter(RawMode {
            has_own_page: false,
        })
    }

    /// The program also gets a page of its own, and the shell's text comes back afterwards.
    pub fn for_screen() -> io::Result<RawMode> {
        let mode = RawMode::enter(RawMode { has_own_page: true })?;
        // The colours are the content here, so NO_COLOR does not apply to them.
        crossterm::style::force_color_output(true);
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            DisableLineWrap,
            cursor::Hide
        )?;
        Ok(mode)
    }

    fn enter(mode: RawMode) -> io::Result<RawMode> {
        // A release build aborts on a panic, and then drops nothing.
        let (has_own_page, usual_hook) = (mode.has_own_page, std::panic::take_hook());
        std::panic::set_hook(Box::new(move |info| {
            drop(RawMode { has_own_page });
            usual_hook(info);
        }));
        terminal::enable_raw_mode()?;
        Ok(mode)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        // If the terminal is gone, there is nothing to restore.
        if self.has_own_page {
            let _ = execute!(
                io::stdout(),
                ResetColor,
                cursor::Show,
                EnableLineWrap,
                LeaveAlternateScreen
            );
        }
        let _ = terminal::disable_raw_mode();
    }
}
