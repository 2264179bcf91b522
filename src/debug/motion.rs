//! Running forward to a stop, and back.

use super::{DebugError, Debugger, StopPoint};
use crate::load::{Ending, RunState};
use crate::vm::{Action, Host, RegisterValue};

/// How a subroutine call is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calls {
    /// The call is one step, and so is each instruction of the subroutine.
    StepInto,
    /// The call and all that it does are one step.
    StepOver,
}

/// A command such as `step 5` or `continue` that is in progress. The front end calls
/// [`Debugger::advance`] for each instruction, and may stop at any time.
pub struct Motion {
    calls: Calls,
    steps_left: u64,
    /// The return address of the call that is being stepped over. It is here once more for each
    /// recursive call from the same place.
    return_addresses: Vec<u32>,
    /// The number and the latest value of each watch.
    watches: Vec<(usize, WatchedValue)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WatchedValue {
    Register(RegisterValue),
    Memory(Vec<u8>),
}

/// Why a motion cannot go on.
#[derive(Debug)]
pub enum Pause {
    /// It has taken all of its steps.
    Done,
    /// It has reached the breakpoint with this number.
    Breakpoint(usize),
    Changed {
        stop: usize,
        old: WatchedValue,
        new: WatchedValue,
    },
    /// It can go on when the host has more input.
    NeedsInput,
    Ended(Ending),
}

impl<H: Host> Debugger<H> {
    /// Prepares to take `steps` steps, which must be one or more.
    pub fn begin_motion(&self, steps: u64, calls: Calls) -> Result<Motion, DebugError> {
        if self.execution.has_finished() {
            return Err(DebugError::HasEnded);
        }
        Ok(Motion {
            calls,
            steps_left: steps,
            return_addresses: Vec::new(),
            watches: self.watches(),
        })
    }

    /// Runs one instruction of a motion. Returns `None` if the motion can go on.
    pub fn advance(&mut self, motion: &mut Motion) -> Option<Pause> {
        let call = match motion.calls {
            Calls::StepOver => match self.execution.cpu.next_action() {
                Action::Call(address) => Some(address),
                _ => None,
            },
            Calls::StepInto => None,
        };
        match self.history.step(&mut self.execution) {
            RunState::Paused => {}
            RunState::NeedsInput => return Some(Pause::NeedsInput),
            RunState::Ended(ending) => return Some(Pause::Ended(ending)),
        }
        let (pc, returns) = (self.execution.cpu.pc(), &mut motion.return_addresses);
        if let Some(call) = call
            && returns.first().is_none_or(|&first| first == call)
        {
            returns.push(call);
        }
        returns.pop_if(|address| *address == pc);
        if returns.is_empty() {
            motion.steps_left -= 1;
        }

        let before = std::mem::replace(&mut motion.watches, self.watches());
        for ((stop, old), (_, new)) in before.into_iter().zip(&motion.watches) {
            if old != *new {
                return Some(Pause::Changed {
                    stop,
                    old,
                    new: new.clone(),
                });
            }
        }
        let is_here =
            |(_, stop): &(usize, &StopPoint)| matches!(stop, StopPoint::Break(at) if *at == pc);
        match self.stops().find(is_here) {
            Some((number, _)) => Some(Pause::Breakpoint(number)),
            None => (motion.steps_left == 0).then_some(Pause::Done),
        }
    }

    fn watches(&self) -> Vec<(usize, WatchedValue)> {
        let value = |stop: &StopPoint| match *stop {
            StopPoint::Break(_) => None,
            StopPoint::Register(ref name) => {
                Some(WatchedValue::Register(self.register(name)?.value))
            }
            StopPoint::Memory { address, length } => Some(WatchedValue::Memory(
                self.execution.cpu.bytes(address, length),
            )),
        };
        self.stops()
            .filter_map(|(number, stop)| Some((number, value(stop)?)))
            .collect()
    }

    /// Undoes up to `steps` steps, and returns how many were undone.
    pub fn step_back(&mut self, steps: u64) -> Result<usize, DebugError> {
        let undone = (0..steps).take_while(|_| self.history.undo(&mut self.execution));
        match undone.count() {
            0 => Err(DebugError::NoHistory),
            count => Ok(count),
        }
    }
}
