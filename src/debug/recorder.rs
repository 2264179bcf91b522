//! A host that records what the outside world tells a program.
//!
//! The recording has two uses. A step that is undone gives its input back. And a
//! whole run can be repeated with no outside world at all, to find out how it came to a fault.

use std::collections::{BTreeMap, VecDeque};
use std::io;

use crate::vm::{
    DeviceTransfer, DisplayCommand, Host, OpenMode, Received, STANDARD_INPUT, System, Tone,
};

/// A run that needs more is not repeated.
const MAX_ANSWERS: usize = 1 << 20;
/// The number that stands for "no byte".
const NOTHING: u64 = 256;

/// What one step has had to do with the outside world.
#[derive(Default)]
pub(super) struct StepDealings {
    transfers: Vec<DeviceTransfer>,
    /// How many answers it has got.
    answers: u64,
}

impl StepDealings {
    pub(super) fn append(&mut self, later: StepDealings) {
        self.transfers.extend(later.transfers);
        self.answers += later.answers;
    }
}

pub struct Recorder<H> {
    /// `None` while a run is being repeated. All output is then dropped.
    real: Option<H>,
    /// Each answer of the real host as a number, and how many times in a row it was given.
    answers: Vec<(u64, u64)>,
    has_keyboard: bool,
    modes: BTreeMap<u8, OpenMode>,
    /// It is `None` unless the current step can be undone.
    pub(super) step: Option<StepDealings>,
    /// What the undone steps had read from each device, if the real host could not take it back.
    /// It is read again before any new input.
    unread: VecDeque<(u8, Received)>,
}

fn as_number(byte: Option<u8>) -> u64 {
    byte.map_or(NOTHING, u64::from)
}

fn as_byte(number: u64) -> Option<u8> {
    u8::try_from(number).ok()
}

impl<H: Host> Recorder<H> {
    pub fn new(real: H) -> Self {
        Self::with_answers(Some(real), Vec::new())
    }

    fn with_answers(real: Option<H>, answers: Vec<(u64, u64)>) -> Self {
        Recorder {
            real,
            answers,
            has_keyboard: false,
            modes: BTreeMap::new(),
            step: None,
            unread: VecDeque::new(),
        }
    }

    /// # Panics
    /// If this is a replay.
    pub fn real(&mut self) -> &mut H {
        self.real
            .as_mut()
            .expect("a front end never holds a replay")
    }

    /// A host that gives the same answers again, if they were all kept.
    pub(super) fn replay(&self) -> Option<Self> {
        if self.answers.len() >= MAX_ANSWERS {
            return None;
        }
        // A replay takes its next answer from the end.
        let mut answers = self.answers.clone();
        answers.reverse();
        Some(Recorder {
            has_keyboard: self.has_keyboard,
            ..Self::with_answers(None, answers)
        })
    }

    /// Whether a replay has not come to the end of the recording.
    pub(super) fn has_answers_left(&self) -> bool {
        !self.answers.is_empty()
    }

    pub(super) fn has_changed_a_file(&self, step: &StepDealings) -> bool {
        let is_lasting = |&it: &DeviceTransfer| self.real.iter().any(|real| real.is_lasting(it));
        step.transfers.iter().any(is_lasting)
    }

    /// Undoes what the latest step has done outside the machine, as far as the real host can.
    pub(super) fn undo(&mut self, step: StepDealings) {
        let real = self.real.as_mut();
        let is_taken_back = real.is_some_and(|real| real.take_back(&step.transfers));
        for transfer in step.transfers.into_iter().rev() {
            match transfer {
                DeviceTransfer::Read(device, received) if !is_taken_back => {
                    self.unread.push_front((device, received))
                }
                DeviceTransfer::Open(device) if is_taken_back => _ = self.modes.remove(&device),
                DeviceTransfer::Close(device, Some(mode)) if is_taken_back => {
                    _ = self.modes.insert(device, mode)
                }
                _ => {}
            }
        }
        // The host may answer differently next time. A recording that has a gap must stay full.
        if is_taken_back && self.answers.len() < MAX_ANSWERS {
            for _ in 0..step.answers {
                self.pop_answer();
            }
        }
    }

    fn note(&mut self, transfer: DeviceTransfer) {
        if let Some(step) = &mut self.step {
            step.transfers.push(transfer);
        }
    }

    fn count_answer(&mut self) {
        if let Some(step) = &mut self.step {
            step.answers += 1;
        }
    }

    /// Asks the real host and records its answer, or else gives the next recorded answer.
    fn answer(&mut self, ask: impl FnOnce(&mut H) -> u64) -> u64 {
        let Some(real) = &mut self.real else {
            return self.pop_answer();
        };
        let answer = ask(real);
        self.record(answer);
        answer
    }

    fn record(&mut self, answer: u64) {
        self.count_answer();
        let has_room = self.answers.len() < MAX_ANSWERS;
        match self.answers.last_mut() {
            Some((last, times)) if *last == answer => *times += 1,
            _ if has_room => self.answers.push((answer, 1)),
            _ => {}
        }
    }

    fn pop_answer(&mut self) -> u64 {
        self.count_answer();
        let Some((answer, times)) = self.answers.pop() else {
            return NOTHING;
        };
        if times > 1 {
            self.answers.push((answer, times - 1));
        }
        answer
    }

    fn read_new(&mut self, device: u8) -> io::Result<Received> {
        let Some(real) = &mut self.real else {
            if !self.has_answers_left() {
                return Ok(Received::NotYet);
            }
            return Ok(as_byte(self.pop_answer()).into());
        };
        let received = real.read(device)?;
        match received {
            Received::Byte(byte) => self.record(byte.into()),
            Received::End => self.record(NOTHING),
            Received::NotYet => {}
        }
        Ok(received)
    }

    fn read_again(&mut self, device: u8) -> Option<Received> {
        let index = self.unread.iter().position(|&(from, _)| from == device)?;
        let (_, received) = self.unread.remove(index)?;
        Some(received)
    }

    fn real_system(&mut self) -> Option<&mut dyn System> {
        self.real.as_mut()?.system()
    }
}

impl<H: Host> Host for Recorder<H> {
    fn read(&mut self, device: u8) -> io::Result<Received> {
        let received = match self.read_again(device) {
            Some(received) => received,
            None => self.read_new(device)?,
        };
        if received != Received::NotYet {
            self.note(DeviceTransfer::Read(device, received));
        }
        Ok(received)
    }

    fn write(&mut self, device: u8, bytes: &[u8]) -> io::Result<()> {
        if let Some(real) = &mut self.real {
            real.write(device, bytes)?;
        }
        self.note(DeviceTransfer::Write(device, bytes.len()));
        Ok(())
    }

    fn has_input(&mut self) -> bool {
        let has_unread = self.unread.iter().any(|&(from, _)| from == STANDARD_INPUT);
        has_unread || self.answer(|real| real.has_input().into()) == 1
    }

    fn has_keyboard(&mut self) -> bool {
        if let Some(real) = &mut self.real {
            self.has_keyboard = real.has_keyboard();
        }
        self.has_keyboard
    }

    fn typed_key(&mut self) -> Option<u8> {
        as_byte(self.answer(|real| as_number(real.typed_key())))
    }

    fn command_display(&mut self, command: DisplayCommand) -> io::Result<bool> {
        match &mut self.real {
            // The debugger shares the terminal, and a program must not clear its text.
            _ if self.step.is_some() => Ok(false),
            Some(real) => real.command_display(command),
            None => Ok(true),
        }
    }

    fn is_ready(&mut self, device: u8) -> bool {
        self.answer(|real| real.is_ready(device).into()) == 1
    }

    fn system(&mut self) -> Option<&mut dyn System> {
        Some(self)
    }
}

impl<H: Host> System for Recorder<H> {
    fn open(&mut self, path: &str, mode: OpenMode) -> Option<u8> {
        let answer = self.answer(|real| match real.system() {
            Some(system) => as_number(system.open(path, mode)),
            None => NOTHING,
        });
        let device = as_byte(answer)?;
        self.modes.insert(device, mode);
        self.note(DeviceTransfer::Open(device));
        Some(device)
    }

    fn mode_of(&self, device: u8) -> Option<OpenMode> {
        self.modes.get(&device).copied()
    }

    fn close(&mut self, device: u8) -> io::Result<()> {
        let mode = self.modes.remove(&device);
        self.note(DeviceTransfer::Close(device, mode));
        self.real_system()
            .map_or(Ok(()), |system| system.close(device))
    }

    fn now(&mut self) -> u64 {
        self.answer(|real| real.system().map_or(0, |system| system.now()))
    }

    fn sleep(&mut self, milliseconds: u32) -> io::Result<()> {
        self.real_system()
            .map_or(Ok(()), |system| system.sleep(milliseconds))
    }

    fn play(&mut self, tone: Tone) {
        if let Some(system) = self.real_system() {
            system.play(tone);
        }
    }
}
