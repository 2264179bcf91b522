//! The status word, interrupts, the interval timer, storage keys and channels.
//!
//! Time is counted in instructions, so that every run of a program is the same.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{A, Cpu, S, State};
use crate::isa::Endian;
use crate::isa::sic::{Op, XE_MEMORY};
use crate::source::Code;
use crate::vm::{Host, Processor, Request, Stop};

pub(super) const SUPERVISOR: u32 = 0x80_0000;
const IDLE: u32 = 0x40_0000;
const CONDITION: u32 = 0x03_0000;
const ICODE: u32 = 0xFF;

const STEPS_PER_TIMER_UNIT: u64 = 1000;
const STEPS_PER_CHANNEL_COMMAND: u64 = 100;
const CHANNELS: u32 = 16;
const KEYED_BLOCK: u32 = 2048;

/// The calls that the loader serves for a program with no SVC handler.
const OPEN_SERVICE: u8 = 10;
const FIND_SERVICE: u8 = 11;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Call,
    Program,
    Timer,
    Channel,
}

impl Class {
    fn work_area(self) -> u32 {
        0x100 + 0x30 * self as u32
    }

    fn mask_bit(self) -> u32 {
        0x8000 >> self as u32
    }
}

/// The ICODE of a program interrupt.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    Illegal,
    Privileged,
    OutOfRange,
    Protected,
    Arithmetic,
}

/// Why an instruction did not simply complete.
#[derive(Debug)]
pub(super) enum Trouble {
    Fault(Cause, String),
    Call(u8),
    /// A jump to itself that nothing will interrupt.
    Halt,
    Stop(Stop),
}

impl From<Stop> for Trouble {
    fn from(stop: Stop) -> Trouble {
        Trouble::Stop(stop)
    }
}

impl Cause {
    pub fn because(self, message: String) -> Trouble {
        Trouble::Fault(self, message)
    }

    fn stop(self, message: String) -> Stop {
        let (code, hint) = match self {
            Cause::Illegal => (
                Code::IllegalInstruction,
                "the program may have run on into its data; end it with RSUB or a jump to itself",
            ),
            Cause::Privileged => (
                Code::PrivilegedInstruction,
                "a user program asks the supervisor for this with SVC",
            ),
            Cause::OutOfRange => (
                Code::BadAddress,
                "check X, B and any pointer, and that the program ends with RSUB or a jump to itself",
            ),
            Cause::Protected => (
                Code::Protection,
                "a user program may use only the blocks whose key, set by SSK, is its ID",
            ),
            Cause::Arithmetic => (Code::Arithmetic, "test the operands first"),
        };
        Stop::Fault(code.says(message, hint))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct System {
    /// Time that passed with the machine idle.
    idle_time: u64,
    /// When the timer reaches 0. Once that is past, its interrupt is pending.
    timer_due: Option<u64>,
    /// For each busy channel, the address of its next command and when that will be done.
    channels: BTreeMap<u8, (u32, u64)>,
    /// A bit for each channel whose interrupt is pending.
    finished_channels: u16,
    /// Shared, since a debugger saves the state at every step.
    keys: Option<Arc<[u8; (XE_MEMORY / KEYED_BLOCK) as usize]>>,
}

impl State {
    pub(super) fn status_word(&self) -> u32 {
        self.status | [1, 0, 2][(self.condition as isize + 1) as usize] << 16
    }

    pub(super) fn set_status_word(&mut self, word: u32) {
        self.status = word & !CONDITION;
        self.condition = [
            Ordering::Equal,
            Ordering::Less,
            Ordering::Greater,
            Ordering::Greater,
        ][(word >> 16 & 3) as usize];
    }

    pub(super) fn is_supervisor(&self) -> bool {
        self.status & SUPERVISOR != 0
    }

    fn allows(&self, class: Class) -> bool {
        self.status & class.mask_bit() != 0
    }

    pub(super) fn traps_faults(&self) -> bool {
        self.allows(Class::Program)
    }

    fn now(&self) -> u64 {
        self.steps + self.system.idle_time
    }

    /// Until the first SSK, nothing is protected.
    pub(super) fn may_access(&self, address: u32) -> bool {
        let key = self
            .system
            .keys
            .as_ref()
            .map(|keys| keys[(address / KEYED_BLOCK) as usize]);
        self.is_supervisor() || key.is_none_or(|key| u32::from(key) == self.status >> 18 & 15)
    }

    pub(super) fn set_key(&mut self, address: u32) {
        let keys = self
            .system
            .keys
            .get_or_insert_with(|| Arc::new(std::array::from_fn(|_| 0)));
        Arc::make_mut(keys)[(address / KEYED_BLOCK) as usize] = self.registers[A] as u8 & 15;
    }

    /// Counts from the end of the STI instruction. Zero stops the timer.
    pub(super) fn set_timer(&mut self, units: u32) {
        self.system.timer_due =
            (units > 0).then(|| self.now() + 1 + u64::from(units) * STEPS_PER_TIMER_UNIT);
    }

    #[cfg(test)]
    pub(super) fn timer(&self) -> u64 {
        self.system.timer_due.map_or(0, |due| {
            due.saturating_sub(self.now())
                .div_ceil(STEPS_PER_TIMER_UNIT)
        })
    }

    /// SIO, HIO and TIO.
    pub(super) fn control_channel(&mut self, op: Op) -> Result<(), Trouble> {
        let number = self.registers[A];
        if number >= CHANNELS {
            return Err(Cause::Illegal.because(format!("there is no channel {number}")));
        }
        let (channel, due) = (number as u8, self.now() + STEPS_PER_CHANNEL_COMMAND);
        let is_busy = self.system.channels.contains_key(&channel);
        match op {
            Op::Sio if is_busy => {
                return Err(Cause::Illegal.because(format!("channel {number} is busy")));
            }
            Op::Sio => {
                _ = self
                    .system
                    .channels
                    .insert(channel, (self.registers[S], due))
            }
            Op::Hio => _ = self.system.channels.remove(&channel),
            _ => {
                self.condition = if is_busy {
                    Ordering::Equal
                } else {
                    Ordering::Less
                }
            }
        }
        Ok(())
    }

    /// When a channel next acts, or the timer interrupts.
    fn next_event(&self) -> Option<u64> {
        let timer = self.system.timer_due.filter(|_| self.allows(Class::Timer));
        self.system
            .channels
            .values()
            .map(|&(_, due)| due)
            .chain(timer)
            .min()
    }

    /// Whether waiting is worth while. A busy channel counts even if masked, so that its output is not lost.
    pub(super) fn expects_interrupt(&self) -> bool {
        self.next_event().is_some()
    }

    /// How many instructions can run before anything here needs attention, if they need no checks.
    pub(super) fn quiet_steps(&self) -> Option<u64> {
        let until = |due: u64| due.saturating_sub(self.now() + 1);
        (self.is_supervisor() && !self.traps_faults())
            .then(|| self.next_event().map_or(u64::MAX, until))
    }
}

impl Cpu {
    pub(super) fn handle(&mut self, trouble: Trouble) -> Result<(), Stop> {
        let next = self.state.pc
            + self
                .next_instruction()
                .map_or(3, |instruction| instruction.length);
        let has_handler =
            self.state.allows(Class::Call) && self.bytes(Class::Call.work_area() + 3, 3) != [0; 3];
        let (a, s) = (self.state.registers[A], self.state.registers[S]);
        let outcome = match trouble {
            Trouble::Fault(cause, _) if self.state.traps_faults() => {
                Ok((Class::Program, cause as u8))
            }
            Trouble::Fault(cause, message) => return Err(cause.stop(message)),
            Trouble::Stop(stop) => return Err(stop),
            Trouble::Halt => {
                self.state.steps += 1;
                return Err(Stop::Exit(0));
            }
            Trouble::Call(number) if has_handler => Ok((Class::Call, number)),
            Trouble::Call(OPEN_SERVICE) => Err(Request::Open {
                file: self.name_at(a),
            }),
            Trouble::Call(FIND_SERVICE) => Err(Request::Find {
                handle: a,
                symbol: self.name_at(s),
            }),
            Trouble::Call(number) => {
                let hint = "put a status word and a handler's address at 100 hex, and allow class I in SW; the loader serves only SVC 10 and 11";
                return Err(Stop::Fault(
                    Code::BadCall.says(format!("nothing handles SVC {number}"), hint),
                ));
            }
        };
        (self.state.pc, self.state.steps) = (next, self.state.steps + 1);
        let (class, code) = outcome.map_err(Stop::Request)?;
        self.interrupt(class, code);
        Ok(())
    }

    fn interrupt(&mut self, class: Class, code: u8) {
        let with_code = |status: u32| status & !ICODE | u32::from(code);
        let words = [with_code(self.state.status_word()), self.state.pc]
            .into_iter()
            .chain(self.state.registers);
        let words = words.flat_map(|word| Endian::Big.bytes(word.into(), 3));
        let saved: Vec<u8> = words.chain(Endian::Big.bytes(self.state.f, 6)).collect();
        self.poke(class.work_area() + 6, &saved);
        let [status, pc] = [0, 3]
            .map(|offset| Endian::Big.read(&self.bytes(class.work_area() + offset, 3)) as u32);
        self.state.set_status_word(with_code(status));
        self.state.pc = pc;
    }

    /// LPS. Returns the new PC.
    pub(super) fn load_status(&mut self, address: u32) -> Result<u32, Trouble> {
        let f = self.load(address + 24, 6)?;
        let word = |index: usize| {
            Endian::Big.read(&self.memory[address as usize + 3 * index..][..3]) as u32
        };
        let (status, pc, registers) = (
            word(0),
            word(1),
            std::array::from_fn(|number| word(2 + number)),
        );
        (self.state.registers, self.state.f) = (registers, f);
        self.state.set_status_word(status);
        Ok(pc)
    }

    /// Between instructions: lets the channels work, delivers interrupts, and waits while idle.
    pub(super) fn attend_to_system(&mut self, host: &mut dyn Host) -> Result<(), Stop> {
        loop {
            let now = self.state.now();
            while let Some((&channel, &(command, _))) = self
                .state
                .system
                .channels
                .iter()
                .find(|(_, (_, due))| *due <= now)
            {
                self.obey_channel(channel, command, host)?;
            }
            let system = &self.state.system;
            if self.state.allows(Class::Timer) && system.timer_due.is_some_and(|due| due <= now) {
                self.state.system.timer_due = None;
                self.interrupt(Class::Timer, 0);
            } else if self.state.allows(Class::Channel) && system.finished_channels != 0 {
                let channel = system.finished_channels.trailing_zeros();
                self.state.system.finished_channels &= !(1 << channel);
                self.interrupt(Class::Channel, channel as u8);
            } else if self.state.status & IDLE != 0 {
                self.state.system.idle_time += self.state.next_event().ok_or(Stop::Exit(0))? - now;
            } else {
                return Ok(());
            }
        }
    }

    fn obey_channel(&mut self, channel: u8, address: u32, host: &mut dyn Host) -> Result<(), Stop> {
        let outside = || {
            Cause::OutOfRange.stop(format!(
                "the program of channel {channel} reaches past the end of memory"
            ))
        };
        let command = Endian::Big.read(
            self.memory
                .get(address as usize..address as usize + 6)
                .ok_or_else(outside)?,
        );
        let device = channel << 4 | (command >> 40) as u8 & 15;
        let (count, buffer) = (
            usize::from((command >> 24) as u16),
            command as usize & 0xF_FFFF,
        );
        let data = self.memory.get(buffer..buffer + count).ok_or_else(outside);
        match command >> 44 {
            0 => {
                self.state.system.channels.remove(&channel);
                self.state.system.finished_channels |= 1 << channel;
                return Ok(());
            }
            1 => {
                let bytes = data?
                    .iter()
                    .map(|_| host.read(device).map(|byte| byte.unwrap_or(0)))
                    .collect::<Result<Vec<u8>, _>>()?;
                self.poke(buffer as u32, &bytes);
            }
            2 => host.write(device, data?)?,
            _ => {}
        }
        let due = self.state.now() + STEPS_PER_CHANNEL_COMMAND;
        self.state
            .system
            .channels
            .insert(channel, (address + 6, due));
        Ok(())
    }
}
