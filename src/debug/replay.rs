//! A host that keeps its answers, so that a run can be repeated without the outside world.

use std::collections::BTreeMap;
use std::io;

use crate::vm::{DisplayCommand, Host, OpenMode, Received, System, Tone};

/// A run that needs more is not repeated.
const MAX_ANSWERS: usize = 1 << 20;
/// The number that stands for "no byte".
const NOTHING: u64 = 256;

/// A host whose run can be repeated.
pub trait Repeatable: Host {
    type Again: Host;

    /// A host that gives the same answers again, if they were all kept.
    fn replay(&self) -> Option<Self::Again>;
}

pub struct ReplayableHost<H> {
    /// `None` while the run is being repeated. All output is then dropped.
    real: Option<H>,
    /// Each answer as a number, and how many times in a row it was given.
    answers: Vec<(u64, u64)>,
    has_keyboard: bool,
    modes: BTreeMap<u8, OpenMode>,
}

fn as_number(byte: Option<u8>) -> u64 {
    byte.map_or(NOTHING, u64::from)
}

impl<H: Host> ReplayableHost<H> {
    pub fn new(real: H) -> Self {
        ReplayableHost {
            real: Some(real),
            answers: Vec::new(),
            has_keyboard: false,
            modes: BTreeMap::new(),
        }
    }

    /// # Panics
    /// If this is a replay.
    pub fn real(&mut self) -> &mut H {
        self.real
            .as_mut()
            .expect("a front end never holds a replay")
    }

    fn answer(&mut self, ask: impl FnOnce(&mut H) -> u64) -> u64 {
        let Some(real) = &mut self.real else {
            let Some((answer, times)) = self.answers.pop() else {
                return NOTHING;
            };
            self.answers
                .extend((times > 1).then_some((answer, times - 1)));
            return answer;
        };
        let (answer, has_room) = (ask(real), self.answers.len() < MAX_ANSWERS);
        match self.answers.last_mut() {
            Some((last, times)) if *last == answer => *times += 1,
            _ if has_room => self.answers.push((answer, 1)),
            _ => {}
        }
        answer
    }

    fn real_system(&mut self) -> Option<&mut dyn System> {
        self.real.as_mut()?.system()
    }
}

impl<H: Host> Repeatable for ReplayableHost<H> {
    type Again = Self;

    fn replay(&self) -> Option<Self> {
        (self.answers.len() < MAX_ANSWERS).then(|| ReplayableHost {
            real: None,
            // The next answer is taken from the end.
            answers: self.answers.iter().rev().copied().collect(),
            has_keyboard: self.has_keyboard,
            modes: BTreeMap::new(),
        })
    }
}

impl<H: Host> Host for ReplayableHost<H> {
    fn read(&mut self, device: u8) -> io::Result<Received> {
        let byte = match self
            .real
            .as_mut()
            .map(|real| real.read(device))
            .transpose()?
        {
            Some(Received::NotYet) => return Ok(Received::NotYet),
            Some(Received::Byte(byte)) => Some(byte),
            Some(Received::End) | None => None,
        };
        Ok(u8::try_from(self.answer(|_| as_number(byte))).ok().into())
    }

    fn write(&mut self, device: u8, bytes: &[u8]) -> io::Result<()> {
        self.real
            .as_mut()
            .map_or(Ok(()), |real| real.write(device, bytes))
    }

    fn has_input(&mut self) -> bool {
        self.answer(|real| real.has_input().into()) == 1
    }

    fn has_keyboard(&mut self) -> bool {
        self.has_keyboard = self
            .real
            .as_mut()
            .map_or(self.has_keyboard, H::has_keyboard);
        self.has_keyboard
    }

    fn typed_key(&mut self) -> Option<u8> {
        self.answer(|real| as_number(real.typed_key()))
            .try_into()
            .ok()
    }

    fn command_display(&mut self, command: DisplayCommand) -> io::Result<bool> {
        self.real
            .as_mut()
            .map_or(Ok(true), |real| real.command_display(command))
    }

    fn is_ready(&mut self, device: u8) -> bool {
        self.answer(|real| real.is_ready(device).into()) == 1
    }

    fn system(&mut self) -> Option<&mut dyn System> {
        Some(self)
    }
}

impl<H: Host> System for ReplayableHost<H> {
    fn open(&mut self, path: &str, mode: OpenMode) -> Option<u8> {
        let device =
            self.answer(|real| as_number(real.system().and_then(|it| it.open(path, mode))));
        let device = u8::try_from(device).ok()?;
        self.modes.insert(device, mode);
        Some(device)
    }

    fn mode_of(&self, device: u8) -> Option<OpenMode> {
        self.modes.get(&device).copied()
    }

    fn close(&mut self, device: u8) -> io::Result<()> {
        self.modes.remove(&device);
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
