//! Running forward to a stop, and back.

use super::operand::TypedMemory;
use super::{DebugError, Debugger, StopPoint};
use crate::isa::Segment;
use crate::load::{Ending, RunState};
use crate::vm::{Action, Host, RegisterValue};

/// How far a motion goes, unless a stop comes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// This many instructions.
    Steps(u64),
    /// This many instructions, where a call and all that it does count as one.
    StepsOverCalls(u64),
    /// To the return from the subroutine that is running.
    Return,
    /// To the next instruction that is a system call.
    SystemCall,
    Stop,
}

/// A command such as `step 5` or `continue` that is in progress. The front end calls
/// [`Debugger::advance`] for each instruction, and may stop at any time.
pub struct Motion {
    goal: Goal,
    steps_counted: u64,
    /// The number of open calls when the step that is being counted began.
    depth: usize,
    /// The program has returned from a call that was made before the calls were followed.
    has_left_early_call: bool,
    /// The number and the latest value of each watch.
    watches: Vec<(usize, WatchedValue)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WatchedValue {
    Register(RegisterValue),
    Memory(TypedMemory, Vec<u8>),
}

/// Why a motion cannot go on.
#[derive(Debug)]
pub enum Pause {
    /// It has reached its goal.
    Done,
    /// It has reached the breakpoint with this number.
    Breakpoint(usize),
    /// The instruction at `writer` changes a watched value from `old` to `new`.
    Changed {
        stop: usize,
        old: WatchedValue,
        new: WatchedValue,
        writer: u32,
    },
    /// Going back, it has come to the oldest step that is remembered.
    StartOfHistory,
    /// It can go on when the host has more input.
    NeedsInput,
    Ended(Ending),
}

impl<H: Host> Debugger<H> {
    pub fn begin_motion(&self, goal: Goal) -> Result<Motion, DebugError> {
        let depth = self.history.stack.depth();
        if self.execution.has_finished() {
            return Err(DebugError::HasEnded);
        }
        if goal == Goal::Return && depth == 0 && !self.history.lacks_early_calls {
            return Err(DebugError::NotInSubroutine);
        }
        Ok(Motion {
            goal,
            steps_counted: 0,
            depth,
            has_left_early_call: false,
            watches: self.watches(),
        })
    }

    /// Runs one instruction of a motion. Returns `None` if the motion can go on.
    pub fn advance(&mut self, motion: &mut Motion) -> Option<Pause> {
        let writer = self.execution.cpu.pc();
        let may_leave_early_call = motion.goal == Goal::Return
            && self.history.stack.depth() == 0
            && self.execution.cpu.next_action() == Action::IndirectJump;
        match self.history.step(&mut self.execution) {
            RunState::Paused => {}
            RunState::NeedsInput => return Some(Pause::NeedsInput),
            RunState::Ended(ending) => return Some(Pause::Ended(ending)),
        }
        if may_leave_early_call && self.is_after_call(self.execution.cpu.destination()) {
            motion.has_left_early_call = true;
        }
        let before = std::mem::replace(&mut motion.watches, self.watches());
        let is_done = self.has_reached_goal(motion);
        first_change(before, motion.watches.clone(), writer)
            .or_else(|| self.breakpoint_here())
            .or(is_done.then_some(Pause::Done))
    }

    /// Whether a call in the program would return to this address.
    fn is_after_call(&mut self, address: u32) -> bool {
        const LONGEST_CALL: u32 = 8;
        let step = self.execution.target().alignment(Segment::Text) as usize;
        let cpu = &mut self.execution.cpu;
        let (state, mut is_found) = (cpu.save(), false);
        for site in (address.saturating_sub(LONGEST_CALL)..address).step_by(step) {
            cpu.set_register("PC", site.into());
            is_found |= cpu.peek(site).is_some() && cpu.next_action() == Action::Call(address);
        }
        cpu.restore(&state);
        is_found
    }

    /// Lets a motion go on after the stops have changed.
    pub fn renew_watches(&self, motion: &mut Motion) {
        motion.watches = self.watches();
    }

    fn has_reached_goal(&self, motion: &mut Motion) -> bool {
        let (cpu, depth) = (&self.execution.cpu, self.history.stack.depth());
        let is_in_delay_slot = cpu.pc() != cpu.destination();
        match motion.goal {
            Goal::StepsOverCalls(_) if depth > motion.depth || is_in_delay_slot => false,
            Goal::Steps(steps) | Goal::StepsOverCalls(steps) => {
                (motion.steps_counted, motion.depth) = (motion.steps_counted + 1, depth);
                motion.steps_counted >= steps
            }
            Goal::Return => {
                (depth < motion.depth || motion.has_left_early_call) && !is_in_delay_slot
            }
            Goal::SystemCall => cpu.next_action() == Action::SystemCall,
            Goal::Stop => false,
        }
    }

    pub fn breakpoint_here(&self) -> Option<Pause> {
        let pc = self.execution.cpu.pc();
        let is_here = |(_, stop): &(usize, &StopPoint)| match stop {
            StopPoint::Break(at, condition) => {
                *at == pc && condition.as_ref().is_none_or(|it| self.holds(it))
            }
            StopPoint::Register(_) | StopPoint::Memory(_) => false,
        };
        self.stops()
            .find(is_here)
            .map(|(number, _)| Pause::Breakpoint(number))
    }

    fn watches(&self) -> Vec<(usize, WatchedValue)> {
        let value = |stop: &StopPoint| match stop {
            StopPoint::Break(..) => None,
            StopPoint::Register(name) => Some(WatchedValue::Register(self.register(name)?.value)),
            StopPoint::Memory(cell) => Some(WatchedValue::Memory(
                *cell,
                self.execution.cpu.bytes(cell.address, cell.length),
            )),
        };
        self.stops()
            .filter_map(|(number, stop)| Some((number, value(stop)?)))
            .collect()
    }

    /// Undoes up to `steps` steps, and returns how many were undone.
    pub fn step_back(&mut self, steps: u64) -> Result<usize, DebugError> {
        let undone = (0..steps).take_while(|_| self.undo());
        match undone.count() {
            0 => Err(self.why_not_back()),
            count => Ok(count),
        }
    }

    /// Why it cannot go back any further.
    pub fn why_not_back(&self) -> DebugError {
        match self.history.has_just_changed_a_file(&self.execution.host) {
            true => DebugError::ChangedFile,
            false => DebugError::NoHistory,
        }
    }

    /// Goes back to a breakpoint, or to just before the latest change of a watched value.
    pub fn reverse_continue(&mut self) -> Result<Pause, DebugError> {
        let mut later = self.watches();
        self.step_back(1)?;
        loop {
            let earlier = self.watches();
            let change = first_change(earlier.clone(), later, self.execution.cpu.pc());
            if let Some(pause) = change.or_else(|| self.breakpoint_here()) {
                return Ok(pause);
            }
            if !self.undo() {
                return Ok(Pause::StartOfHistory);
            }
            later = earlier;
        }
    }
}

fn first_change(
    before: Vec<(usize, WatchedValue)>,
    after: Vec<(usize, WatchedValue)>,
    writer: u32,
) -> Option<Pause> {
    let ((stop, old), (_, new)) = before
        .into_iter()
        .zip(after)
        .find(|(old, new)| old != new)?;
    Some(Pause::Changed {
        stop,
        old,
        new,
        writer,
    })
}
