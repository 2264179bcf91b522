//! Drives a program on the real console: in slices, at its clock's speed, and live if a user
//! watches.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use super::console::Console;
use super::live::{LiveTerminal, Pace, SpeedChange};
use super::{interrupt, remark, report};
use crate::debug::take_warnings;
use crate::load::{Ending, Execution, RunState};
use crate::vm::{Host, device_rules};

/// Signals are looked at after this many instructions.
const SLICE: u64 = 5_000_000;
/// On a terminal, keys are looked at after this many.
const LIVE_SLICE: u64 = 300_000;
const FRAME: Duration = Duration::from_millis(16);
/// A program that has run this long may never end, so it is not left to the end to be looked at.
const LONG_RUN: Duration = Duration::from_secs(1);

/// Finds the real devices in a program's host.
pub type ConsoleOf<H> = fn(&mut H) -> &mut Console;

pub struct Session<'a, H> {
    execution: &'a mut Execution<H>,
    console: ConsoleOf<H>,
    live: Option<LiveTerminal>,
    pace: Pace,
    last_frame: Instant,
    last_sleep: Option<Instant>,
    has_spoken_of_screen: bool,
}

pub fn is_on_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

pub fn interrupted() -> Ending {
    Ending::Io(io::ErrorKind::Interrupted.into())
}

impl<'a, H: Host> Session<'a, H> {
    pub fn run(execution: &'a mut Execution<H>, console: ConsoleOf<H>) -> io::Result<Ending> {
        let (devices, rules) = (&execution.program.devices, device_rules(execution.target()));
        let is_watched = !devices.is_unattended && is_on_terminal();
        let has_screen = is_watched && devices.screen.is_some();
        let usual_clock = (has_screen && rules.is_paced).then_some(rules.usual_clock);
        let clock = if devices.is_unattended {
            None
        } else {
            devices.clock.or(usual_clock)
        };
        console(&mut execution.host).offers_keys = is_watched;
        let mut session = Session {
            execution,
            console,
            live: None,
            pace: Pace::new(clock),
            last_frame: Instant::now(),
            last_sleep: None,
            has_spoken_of_screen: false,
        };
        if has_screen {
            session.go_live(LiveTerminal::with_screen)?;
        }
        let ending = session.run_to_end().unwrap_or_else(Ending::Io);
        session.close()?;
        Ok(ending)
    }

    fn console(&mut self) -> &mut Console {
        (self.console)(&mut self.execution.host)
    }

    fn go_live(&mut self, open: fn() -> io::Result<LiveTerminal>) -> io::Result<()> {
        let screen = self.execution.program.devices.screen;
        self.console().hold_output(screen)?;
        self.live = Some(open()?);
        Ok(())
    }

    fn run_to_end(&mut self) -> io::Result<Ending> {
        let mut look_at = Some(Instant::now() + LONG_RUN);
        while !interrupt::is_requested() {
            let steps_before = self.execution.cpu.steps();
            let longest = if self.console().offers_keys {
                LIVE_SLICE
            } else {
                SLICE
            };
            let state = self
                .execution
                .run_slice(self.pace.burst().unwrap_or(longest).min(longest));
            let sleep = self.console().take_sleep();
            self.pace.spend(
                self.execution.cpu.steps() - steps_before,
                sleep.unwrap_or_default(),
            );
            self.last_sleep = sleep.map(|_| Instant::now()).or(self.last_sleep);
            if let RunState::Ended(ending) = state {
                return Ok(ending);
            }
            // A live screen would be torn by them, so there they wait for the end.
            if self.live.is_none() {
                self.warn()?;
            }
            if look_at.take_if(|time| Instant::now() > *time).is_some() {
                self.speak_of_screen();
            }
            if self.live.is_none() && self.console().wants_keys {
                self.go_live(LiveTerminal::with_keys)?;
            }
            match state {
                _ if self.live.is_some() => self.attend(&state, sleep.is_some())?,
                RunState::NeedsInput => self.console().wait_for_input()?,
                _ => interrupt::sleep(self.pace.time_left()),
            }
        }
        Ok(interrupted())
    }

    /// Draws and takes keys, until it is time for the program to go on.
    fn attend(&mut self, state: &RunState, has_slept: bool) -> io::Result<()> {
        let needs_line = matches!(state, RunState::NeedsInput);
        // A game sleeps when its frame is complete. Drawing at other times would show half a frame.
        let sleeps_often = self
            .last_sleep
            .is_some_and(|time| time.elapsed() < 10 * FRAME);
        let may_draw = has_slept || needs_line || !sleeps_often;
        loop {
            if may_draw && self.last_frame.elapsed() >= FRAME {
                self.draw()?;
            }
            let (Some(live), console) = (&mut self.live, (self.console)(&mut self.execution.host))
            else {
                return Ok(());
            };
            if needs_line {
                live.add_output(&console.take_held_output())?;
                live.start_line(console)?;
            }
            let patience = if needs_line {
                FRAME
            } else {
                self.pace.time_left().min(FRAME)
            };
            match live.take_keys(patience, console)? {
                Some(SpeedChange::Faster) => self.pace.go_faster(),
                Some(SpeedChange::Slower) => self.pace.go_slower(),
                None => {}
            }
            if needs_line || self.pace.time_left().is_zero() || interrupt::is_requested() {
                return Ok(());
            }
        }
    }

    fn draw(&mut self) -> io::Result<()> {
        let (output, picture) = (self.console().take_held_output(), self.execution.picture());
        let status = format!(
            "Ctrl-C stops. PageUp and PageDown change the speed: {}.",
            self.pace.describe()
        );
        let drawn = self
            .live
            .as_mut()
            .map_or(Ok(()), |live| live.show(&output, picture, &status));
        self.last_frame = Instant::now();
        drawn
    }

    fn warn(&mut self) -> io::Result<()> {
        for warning in take_warnings(self.execution) {
            self.console().flush()?;
            self.console().end_line();
            report(&warning.into());
        }
        Ok(())
    }

    fn speak_of_screen(&mut self) {
        if !self.has_spoken_of_screen
            && let Some(screen) = self.execution.missing_screen()
        {
            self.has_spoken_of_screen = true;
            let how = if is_on_terminal() {
                ""
            } else {
                " on a terminal, or with --screenshot FILE"
            };
            let advice = format!("to see it, run with --screen {screen}{how}");
            let note = format!("note: the program seems to draw on a screen; {advice}");
            match &mut self.live {
                Some(live) => _ = live.add_output(format!("{note}\n").as_bytes()),
                None => remark(&note),
            }
        }
    }

    fn close(mut self) -> io::Result<()> {
        let (output, live) = (self.console().take_held_output(), self.live.take());
        if let Some(live) = live {
            live.close(&output, self.execution.picture())?;
        }
        self.console().flush()?;
        self.warn()?;
        self.speak_of_screen();
        Ok(())
    }
}
