//! Keeps a program at a steady number of instructions a second.

use std::time::{Duration, Instant};

/// A burst ends just when a SIC/XE frame does, so a program that waits for vsync is drawn whole.
const BURSTS_PER_SECOND: u64 = 120;
/// After a longer delay the lost time is not made up, because a game would jump ahead.
const LONGEST_DELAY: Duration = Duration::from_millis(100);

pub struct Pace {
    /// `None` means as fast as possible.
    pub clock: Option<u64>,
    /// The time at which the next instruction is to run.
    due: Instant,
}

impl Pace {
    pub fn new(clock: Option<u64>) -> Pace {
        Pace {
            clock,
            due: Instant::now(),
        }
    }

    /// How many instructions to run before looking at the time again.
    pub fn burst(&self) -> Option<u64> {
        self.clock.map(|clock| (clock / BURSTS_PER_SECOND).max(1))
    }

    /// Accounts for instructions that have run, and then for a sleep that the program asks for.
    pub fn spend(&mut self, steps: u64, sleep: Duration) {
        let now = Instant::now();
        let work = self.clock.map_or(0.0, |clock| steps as f64 / clock as f64);
        if self.clock.is_none() || now > self.due + LONGEST_DELAY {
            self.due = now;
        }
        self.due += Duration::from_secs_f64(work) + sleep;
    }

    pub fn time_left(&self) -> Duration {
        self.due.saturating_duration_since(Instant::now())
    }

    pub fn go_faster(&mut self) {
        const FASTEST: u64 = 200_000_000;
        self.clock = self
            .clock
            .map(|clock| 2 * clock)
            .filter(|&clock| clock <= FASTEST);
    }

    pub fn go_slower(&mut self) {
        const FIRST_LIMIT: u64 = 4_000_000;
        self.clock = Some(self.clock.map_or(FIRST_LIMIT, |clock| clock.div_ceil(2)));
    }

    pub fn describe(&self) -> String {
        match self.clock {
            None => "full speed".into(),
            Some(clock @ 1_000_000..) => format!("{} MHz", clock as f64 / 1e6),
            Some(clock @ 1000..) => format!("{} kHz", clock as f64 / 1e3),
            Some(clock) => format!("{clock} Hz"),
        }
    }
}
