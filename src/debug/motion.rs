//! Running forward to a stop, and back.

use super::{Debugger, Stop};
use crate::load::Ending;
use crate::source::count;
use crate::vm::Host;

pub enum Goal {
    Steps(u64),
    /// So many steps, counting a call and all that it does as one.
    Over(u64),
}

impl Debugger<'_> {
    pub(super) fn go(
        &mut self,
        goal: Goal,
        host: &mut dyn Host,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Result<String, String> {
        if self.has_ended {
            return Err("the program has ended; `back` returns into it".into());
        }
        let (Goal::Steps(mut remaining) | Goal::Over(mut remaining)) = goal;
        // Where each call that is being stepped over returns to. A recursive one adds another.
        let mut returns = Vec::new();
        let mut watched = self.watched();
        while remaining > 0 {
            let call = matches!(goal, Goal::Over(_))
                .then(|| self.process.cpu.return_address())
                .flatten();
            returns.extend(call.filter(|call| returns.first().is_none_or(|first| first == call)));
            if let Some(ending) = self.history.step(&mut self.process, host, self.max_steps) {
                // Ctrl-C while the program waits for the keyboard makes the read fail, and changes nothing.
                if matches!(ending, Ending::Io(_)) && is_interrupted() {
                    return Ok(format!("Interrupted\n{}", self.here()));
                }
                return Ok(self.ended(ending));
            }
            returns.pop_if(|address| *address == self.process.cpu.pc());
            remaining -= u64::from(returns.is_empty());
            let before = std::mem::replace(&mut watched, self.watched());
            if let Some(reason) = self
                .reason_to_stop(&before, &watched)
                .or_else(|| is_interrupted().then(|| "Interrupted".into()))
            {
                return Ok(format!("{reason}\n{}", self.here()));
            }
        }
        Ok(self.here())
    }

    /// The value of each watch.
    fn watched(&self) -> Vec<(usize, String)> {
        let value = |stop: &Stop| match *stop {
            Stop::Break(_) => None,
            Stop::Register(ref name) => Some(
                self.register(name)
                    .map(|register| register.value)
                    .unwrap_or_default(),
            ),
            Stop::Memory { address, length } => Some(self.value_at(address, length)),
        };
        (1..)
            .zip(&self.stops)
            .filter_map(|(number, stop)| Some((number, value(stop.as_ref()?)?)))
            .collect()
    }

    fn reason_to_stop(
        &self,
        before: &[(usize, String)],
        after: &[(usize, String)],
    ) -> Option<String> {
        let change = before
            .iter()
            .zip(after)
            .find(|(old, new)| old != new)
            .map(|((number, old), (_, new))| format!("Stop {number}: {old} has become {new}"));
        let pc = self.process.cpu.pc();
        let is_here = |stop: &Option<Stop>| matches!(stop, Some(Stop::Break(at)) if *at == pc);
        change.or_else(|| Some(format!("Stop {}", self.stops.iter().position(is_here)? + 1)))
    }

    fn ended(&mut self, ending: Ending) -> String {
        let steps = count(self.process.cpu.steps() as usize, "instruction");
        self.has_ended = matches!(ending, Ending::Exit(_) | Ending::Odd(_));
        match ending {
            Ending::Exit(status) => {
                format!("The program has ended with status {status}, after {steps}.\n")
            }
            Ending::Odd(what) => format!("After {steps}, the program {what}.\n"),
            Ending::Fault(fault) => format!("Fault: {}\n{}", fault.message(), self.here()),
            Ending::Io(error) => format!("A device has failed: {error}\n{}", self.here()),
        }
    }

    pub(super) fn back(&mut self, steps: u64) -> Result<String, String> {
        let undone = (0..steps)
            .take_while(|_| self.history.undo(&mut *self.process.cpu))
            .count();
        if undone == 0 {
            return Err("there is no earlier step to go back to".into());
        }
        self.has_ended = false;
        let short = if (undone as u64) < steps {
            format!("The history reaches back only {}.\n", count(undone, "step"))
        } else {
            String::new()
        };
        Ok(short + &self.here())
    }
}
