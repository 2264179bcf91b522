//! Running a program in the page, a slice at a time.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cells::{CellFormat, CellPlace};
use super::file_log::LoggedFiles;
use super::hints::for_page;
use super::host::PageHost;
use super::project::Project;
use super::{Answered, Refusal};
use crate::analysis::Notice;
use crate::asm::is_object;
use crate::debug::{Debugger, Goal, Motion, Pause, Recorder, explain_fault, take_warnings};
use crate::load::{DeviceRequest, Ending, Execution, Finish, Loader, Spectator};
use crate::source::{Diagnostics, Source};
use crate::view::disasm::{ListedLine, listed_lines};
use crate::vm::{DeviceRoutes, Screen, Tone, device_rules, stack_registers};

/// Finding the calls runs the program again. Before a prompt, that must take no time to speak of.
const MOST_STEPS_RECALLED_FOR_INPUT: u64 = 200_000;
const AT_BREAKPOINT: &str = "Paused at a breakpoint.";
const PAST_THE_END: &str =
    "The program has ended. Back goes into it again, and Run starts it anew.";

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Movement {
    /// To a breakpoint or to the end, in the fast loop.
    Run,
    /// The same, with each step recorded. It is for speeds at which a user watches the steps.
    Walk,
    Step,
    StepOver,
    StepOut,
}

pub struct RunningProgram {
    pub(super) debugger: Debugger<PageHost>,
    /// `None` while the program runs in the fast loop.
    pub(super) motion: Option<Motion>,
    /// The program's files, and those that they include.
    pub(super) sources: Vec<Source>,
    /// The text of each watch that pauses the program, by the number of its stop.
    pub(super) watches: BTreeMap<usize, String>,
    pub(super) stack_bottom: Option<u32>,
    is_checking: bool,
    has_left_start: bool,
    /// A screen that the program has not stated, but seems to draw on.
    pub(super) guessed_screen: Option<Screen>,
    pub(super) next_look_for_screen: u64,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StartedProgram {
    /// The files that the program is made of or connected to. The one that starts is the first.
    files: Vec<String>,
    /// The disassembly, if a part of the program has no source.
    code: Vec<ListedLine>,
    /// The speed that the program asks for, in instructions a second.
    clock: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
enum ProgramState {
    Running,
    Paused,
    NeedsInput,
    Ended,
    Faulted,
}

/// Where a program stands, and what it has done since the last report.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    state: ProgramState,
    /// A sentence that says why it is not running.
    reason: String,
    steps: u64,
    /// All the text of the console, if it has changed.
    output: Option<String>,
    unread_input: String,
    notices: Vec<Notice>,
    tones: Vec<Tone>,
    sleep: Option<u32>,
    wants_keys: bool,
}

impl RunningProgram {
    pub fn start(project: &Project, file: &str) -> Answered<(RunningProgram, StartedProgram)> {
        let (settings, finder) = (&project.settings, project.finder());
        let loader = Loader {
            makes_outline: true,
            ..project.loader(&finder)?
        };
        let mut sources = project.program_files(file)?;
        let mut program = loader.load(&sources)?;
        let screen = match settings.screen.trim() {
            "" => None,
            text => Some(text.parse().map_err(|error| {
                Refusal::saying(format!("{error}"), "change the screen under Settings")
            })?),
        };
        let request = DeviceRequest {
            screen,
            wants_keyboard: settings.keyboard,
            spectator: Spectator::User,
            ..DeviceRequest::default()
        };
        program.connect(&request).map_err(Diagnostics::from)?;
        let mut code = Vec::new();
        if sources.iter().any(is_object) {
            code = listed_lines(&program.as_module());
        }
        for source in sources.clone() {
            for name in &project.links(&source).included {
                sources.push(project.source(name)?.clone());
            }
        }
        let mut files = Vec::from_iter(sources.iter().map(|it| it.name().to_owned()));
        files.extend(project.device_files());
        let (devices, rules) = (&program.devices, device_rules(program.target));
        let usual = (devices.screen.is_some() && rules.is_paced).then_some(rules.usual_clock);
        let clock = devices.clock.or(usual);

        let routes = DeviceRoutes::new(project.connections()?, project.options.conventions());
        let host = Recorder::new(PageHost::new(LoggedFiles::new(routes, project.copies())));
        let mut execution = Execution::start(program, &loader, &project.arguments()?, host);
        if settings.checks {
            execution.start_checks();
        }
        let pointer = stack_registers(execution.target()).first();
        let stack_bottom = pointer.and_then(|name| execution.cpu.register(name)?.value.bits());
        let running = RunningProgram {
            debugger: Debugger::new(execution),
            motion: None,
            sources,
            watches: BTreeMap::new(),
            stack_bottom: stack_bottom.map(|address| address as u32),
            is_checking: settings.checks,
            has_left_start: false,
            guessed_screen: None,
            next_look_for_screen: 1,
        };
        Ok((running, StartedProgram { files, code, clock }))
    }

    pub fn host(&mut self) -> &mut PageHost {
        self.debugger.execution.host.real()
    }

    pub fn begin(&mut self, movement: Movement) -> Progress {
        let is_at_start = !std::mem::replace(&mut self.has_left_start, true);
        let goal = match movement {
            Movement::Run | Movement::Walk
                if is_at_start && self.debugger.breakpoint_here().is_some() =>
            {
                return self.progress(ProgramState::Paused, AT_BREAKPOINT);
            }
            Movement::Run => {
                self.motion = None;
                return self.progress(ProgramState::Running, "");
            }
            Movement::Walk => Goal::Stop,
            Movement::Step => Goal::Steps(1),
            Movement::StepOver => Goal::StepsOverCalls(1),
            Movement::StepOut => Goal::Return,
        };
        self.debugger.recall();
        match self.debugger.begin_motion(goal) {
            Ok(motion) => {
                self.motion = Some(motion);
                self.progress(ProgramState::Running, "")
            }
            Err(_) if self.debugger.execution.has_finished() => {
                self.progress(ProgramState::Ended, PAST_THE_END)
            }
            Err(_) => self.progress(ProgramState::Paused, "No subroutine is running."),
        }
    }

    pub fn advance(&mut self, slice: u64, now: u64) -> Progress {
        self.host().now = now;
        let (state, reason) = match self.run_slice(slice) {
            None => (ProgramState::Running, ""),
            Some(Pause::NeedsInput) => (ProgramState::NeedsInput, "The program waits for input."),
            Some(Pause::Ended(ending)) => return self.end(ending),
            Some(Pause::Breakpoint(_)) => (ProgramState::Paused, AT_BREAKPOINT),
            Some(Pause::Changed { stop, .. }) => {
                let reason = format!("Paused, because {} has changed.", self.watches[&stop]);
                return self.progress(ProgramState::Paused, &reason);
            }
            Some(_) => (ProgramState::Paused, "Paused."),
        };
        let is_short = self.debugger.execution.cpu.steps() <= MOST_STEPS_RECALLED_FOR_INPUT;
        if state == ProgramState::Paused || state == ProgramState::NeedsInput && is_short {
            self.debugger.recall();
        }
        self.progress(state, reason)
    }

    fn run_slice(&mut self, slice: u64) -> Option<Pause> {
        // The fast loop does not look at watches.
        if self.motion.is_none() && !self.watches.is_empty() {
            self.debugger.recall();
            self.motion = self.debugger.begin_motion(Goal::Stop).ok();
        }
        if self.motion.is_none() && self.debugger.stops().next().is_none() {
            return self.debugger.sprint(slice);
        }
        for _ in 0..slice {
            let pause = match &mut self.motion {
                Some(motion) => self.debugger.advance(motion),
                None => self.debugger.sprint(1),
            };
            if pause.is_some() || self.host().sleep.is_some() {
                return pause;
            }
        }
        None
    }

    fn end(&mut self, ending: Ending) -> Progress {
        use ProgramState::{Ended, Faulted};
        let (state, reason) = match ending {
            Ending::Finished(Finish::Exit(0)) => (Ended, "The program has ended.".into()),
            Ending::Finished(Finish::Exit(status)) => (
                Ended,
                format!("The program has ended with the status {status}."),
            ),
            Ending::Finished(Finish::Odd(how)) => (Ended, format!("The program {how}.")),
            Ending::Io(error) => (Faulted, format!("A device has failed: {error}.")),
            Ending::Fault(fault) => {
                let fault = explain_fault(&self.debugger.execution, *fault);
                self.debugger.recall();
                let mut progress = self.progress(Faulted, "The program has stopped at a fault.");
                progress.notices.extend(for_page(vec![Notice::new(&fault)]));
                return progress;
            }
        };
        self.progress(state, &reason)
    }

    pub fn pause(&mut self) -> Progress {
        self.debugger.recall();
        self.progress(ProgramState::Paused, "Paused.")
    }

    pub fn step_back(&mut self) -> Progress {
        self.debugger.recall();
        let position = self.host().console.position();
        if !self.host().files.can_take_back() || self.debugger.step_back(1).is_err() {
            return self.standing("No earlier step is remembered.");
        }
        if self.host().console.position() < position {
            self.host().console.ask_again();
        }
        self.standing("One step is undone.")
    }

    pub fn change(
        &mut self,
        place: &CellPlace,
        format: CellFormat,
        text: &str,
    ) -> Answered<Progress> {
        self.debugger.recall();
        let result = self.change_cell(place, format, text);
        result.map_err(|message| Refusal::saying(message, "type another value"))?;
        if !std::mem::take(&mut self.is_checking) {
            return Ok(self.standing("The value is changed."));
        }
        // The checks follow the program's own values, and would be misled by this one.
        self.debugger.execution.cpu.stop_checks();
        Ok(self.standing("The value is changed, so the checks are off until the next run."))
    }

    fn standing(&mut self, reason: &str) -> Progress {
        if self.debugger.execution.has_finished() {
            self.progress(ProgramState::Ended, reason)
        } else {
            self.progress(ProgramState::Paused, reason)
        }
    }

    fn progress(&mut self, state: ProgramState, reason: &str) -> Progress {
        let warnings = take_warnings(&mut self.debugger.execution);
        let steps = self.debugger.execution.cpu.steps();
        let host = self.host();
        Progress {
            state,
            reason: reason.into(),
            steps,
            output: host.console.new_text(),
            unread_input: host.console.unread(),
            notices: for_page(warnings.iter().map(Notice::new).collect()),
            tones: std::mem::take(&mut host.tones),
            sleep: host.sleep.take(),
            wants_keys: host.wants_keys,
        }
    }
}
