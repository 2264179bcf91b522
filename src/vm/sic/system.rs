//! The status word, interrupts, the interval timer and storage keys.
//!
//! Time is counted in instructions, so that every run of a program is the same.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::channel::Busy;
use super::exception::{FaultKind, SicException};
use super::execute::ZERO_DIVISOR;
use super::{A, S, SicCpu, SicState};
use crate::isa::Endian;
use crate::isa::sic::{Opcode, XE_MEMORY};
use crate::source::Code;
use crate::vm::{Host, OddEnd, Processor, Request, STANDARD_ERROR, STANDARD_OUTPUT, Stop};

pub(super) const SUPERVISOR: u32 = 0x80_0000;
const IDLE: u32 = 0x40_0000;
const CONDITION: u32 = 0x03_0000;
const ICODE: u32 = 0xFF;

const STEPS_PER_TIMER_UNIT: u64 = 1000;

const KEYED_BLOCK: u32 = 2048;

/// The calls that the loader serves for a program with no SVC handler.
const OPEN_SERVICE: u8 = 10;
const FIND_SERVICE: u8 = 11;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InterruptClass {
    Call,
    Program,
    Timer,
    Channel,
}

impl InterruptClass {
    fn work_area(self) -> u32 {
        0x100 + 0x30 * self as u32
    }

    fn mask_bit(self) -> u32 {
        0x8000 >> self as u32
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct SystemState {
    /// Time that passed with the machine idle.
    idle_time: u64,
    /// The time at which the timer reaches 0. After that time, its interrupt is pending.
    timer_due: Option<u64>,
    pub channels: BTreeMap<u8, Busy>,
    /// A bit for each channel whose interrupt is pending.
    pub finished_channels: u16,
    /// The storage keys. They are in an `Arc`, because a debugger copies the state at every step.
    keys: Option<Arc<StorageKeys>>,
}

type StorageKeys = [u8; (XE_MEMORY / KEYED_BLOCK) as usize];

/// What the running process must not do.
pub(super) struct Protection {
    /// There are none in supervisor mode, and none until the first SSK.
    keys: Option<Arc<StorageKeys>>,
    process_id: u8,
    pub traps_overflow: bool,
}

impl Protection {
    #[inline(always)]
    pub fn allows(&self, address: u32) -> bool {
        let block = (address / KEYED_BLOCK) as usize;
        self.keys
            .as_ref()
            .is_none_or(|keys| keys.get(block) == Some(&self.process_id))
    }
}

impl SicState {
    pub(super) fn status_word(&self) -> u32 {
        let code = match self.condition {
            Ordering::Equal => 0,
            Ordering::Less => 1,
            Ordering::Greater => 2,
        };
        self.status | code << 16
    }

    pub(super) fn set_status_word(&mut self, word: u32) {
        self.status = word & !CONDITION;
        self.condition = match (word & CONDITION) >> 16 {
            0 => Ordering::Equal,
            1 => Ordering::Less,
            _ => Ordering::Greater,
        };
    }

    pub(super) fn is_supervisor(&self) -> bool {
        self.status & SUPERVISOR != 0
    }

    fn allows(&self, class: InterruptClass) -> bool {
        self.status & class.mask_bit() != 0
    }

    pub(super) fn traps_faults(&self) -> bool {
        self.allows(InterruptClass::Program)
    }

    pub(super) fn now(&self) -> u64 {
        self.steps + self.system.idle_time
    }

    /// Until the first SSK, nothing is protected.
    pub(super) fn may_access(&self, address: u32) -> bool {
        let key = self
            .system
            .keys
            .as_ref()
            .map(|keys| keys[(address / KEYED_BLOCK) as usize]);
        self.is_supervisor() || key.is_none_or(|key| key == self.process_id())
    }

    fn process_id(&self) -> u8 {
        (self.status >> 18 & 15) as u8
    }

    /// Whether an instruction can fail in a way that it cannot in a plain program.
    pub(super) fn is_guarded(&self) -> bool {
        !self.is_supervisor() || self.traps_faults()
    }

    pub(super) fn protection(&self) -> Protection {
        Protection {
            keys: self
                .system
                .keys
                .as_ref()
                .filter(|_| !self.is_supervisor())
                .cloned(),
            process_id: self.process_id(),
            traps_overflow: self.traps_faults(),
        }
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

    /// When a channel next acts, or the timer interrupts.
    fn next_event(&self) -> Option<u64> {
        let timer = if self.allows(InterruptClass::Timer) {
            self.system.timer_due
        } else {
            None
        };
        self.system
            .channels
            .values()
            .map(|busy| busy.due)
            .chain(timer)
            .min()
    }

    /// Whether a program that waits has something to wait for. A busy channel counts even if its
    /// interrupt is masked, so that its output is not lost.
    pub(super) fn expects_interrupt(&self) -> bool {
        self.next_event().is_some()
    }

    /// How many instructions the fast loop may run before the timer, a channel or a device needs
    /// attention.
    pub(super) fn quiet_steps(&self) -> u64 {
        let until = |due: u64| due.saturating_sub(self.now() + 1);
        let until_devices = self
            .devices_due
            .map_or(u64::MAX, |due| due.saturating_sub(self.steps + 1));
        self.next_event().map_or(u64::MAX, until).min(until_devices)
    }
}

impl SicCpu {
    pub(super) fn handle(
        &mut self,
        exception: SicException,
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        let next = self.state.pc
            + self
                .next_instruction()
                .map_or(3, |instruction| instruction.length);
        let has_handler = self.state.allows(InterruptClass::Call)
            && self.bytes(InterruptClass::Call.work_area() + 3, 3) != [0; 3];
        let (a, s) = (self.state.registers[A], self.state.registers[S]);
        let outcome = match exception {
            SicException::Fault(cause, _) if self.state.traps_faults() => {
                Ok((InterruptClass::Program, cause as u8))
            }
            SicException::Fault(_, message)
                if message == ZERO_DIVISOR && self.conventions.goes_on_after_faults =>
            {
                return self.skip_to(next, STANDARD_OUTPUT, ZERO_DIVISOR, host);
            }
            SicException::Fault(cause, message) => return Err(cause.stop(message)),
            SicException::Channel(_) if self.state.traps_faults() => {
                Ok((InterruptClass::Program, FaultKind::Illegal as u8))
            }
            SicException::Channel(message) => {
                let hint = "put the channel's number, from 0 to 15, in register A, and use TIO to \
                    wait until the channel is free";
                return Err(Stop::Fault(Code::IllegalInstruction.says(message, hint)));
            }
            SicException::Stop(stop) => return Err(stop),
            SicException::Halt => {
                self.state.steps += 1;
                let is_return = self
                    .next_instruction()
                    .is_some_and(|it| it.op == Opcode::Rsub);

                return Err(if is_return {
                    Stop::OddEnd(OddEnd::ReturnedToItself)
                } else {
                    Stop::Exit(0)
                });
            }
            SicException::Call(number) if has_handler => Ok((InterruptClass::Call, number)),
            SicException::Call(OPEN_SERVICE) => Err(Request::Open {
                file: self.name_at(a),
            }),
            SicException::Call(FIND_SERVICE) => Err(Request::Find {
                handle: a,
                symbol: self.name_at(s),
            }),
            SicException::Call(number) if self.conventions.goes_on_after_faults => {
                return self.skip_to(
                    next,
                    STANDARD_ERROR,
                    &format!("SVC {number} is ignored"),
                    host,
                );
            }
            SicException::Call(number) => {
                let hint = "put a status word and the handler's address at address 100 (hex), and \
                    enable class I interrupts in SW; the loader handles only SVC 10 and 11";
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

    /// Says why an instruction does nothing, and goes on with the next.
    fn skip_to(
        &mut self,
        next: u32,
        device: u8,
        reason: &str,
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        host.write(device, format!("{reason}\n").as_bytes())?;
        (self.state.pc, self.state.steps) = (next, self.state.steps + 1);
        Ok(())
    }

    fn interrupt(&mut self, class: InterruptClass, code: u8) {
        let with_code = |status: u32| status & !ICODE | u32::from(code);
        let words = [with_code(self.state.status_word()), self.state.pc]
            .into_iter()
            .chain(self.state.registers);
        let words = words.flat_map(|word| Endian::Big.bytes(word.into(), 3));
        let saved: Vec<u8> = words
            .chain(Endian::Big.bytes(self.floats.stored(self.state.f), 6))
            .collect();
        self.poke(class.work_area() + 6, &saved);
        let [status, pc] = [0, 3]
            .map(|offset| Endian::Big.read(&self.bytes(class.work_area() + offset, 3)) as u32);
        self.state.set_status_word(with_code(status));
        self.state.pc = pc;
    }

    /// LPS. Returns the new PC.
    pub(super) fn load_status(&mut self, address: u32) -> Result<u32, SicException> {
        let f = self.floats.loaded(self.load(address + 24, 6)?);
        let word = |index: usize| {
            Endian::Big.read(&self.memory[address as usize + 3 * index..][..3]) as u32
        };
        let status = word(0);
        let pc = word(1);
        let registers = std::array::from_fn(|number| word(2 + number));
        (self.state.registers, self.state.f) = (registers, f);
        self.state.set_status_word(status);
        Ok(pc)
    }

    /// Between instructions: lets the channels work, delivers interrupts, and waits while idle.
    pub(super) fn attend_to_system(&mut self, host: &mut dyn Host) -> Result<(), Stop> {
        loop {
            let now = self.state.now();
            self.run_channels(host)?;
            let system = &self.state.system;
            if self.state.allows(InterruptClass::Timer)
                && system.timer_due.is_some_and(|due| due <= now)
            {
                self.state.system.timer_due = None;
                self.interrupt(InterruptClass::Timer, 0);
            } else if self.state.allows(InterruptClass::Channel) && system.finished_channels != 0 {
                let channel = system.finished_channels.trailing_zeros();
                self.state.system.finished_channels &= !(1 << channel);
                self.interrupt(InterruptClass::Channel, channel as u8);
            } else if self.state.status & IDLE != 0 {
                self.state.system.idle_time += self.state.next_event().ok_or(Stop::Exit(0))? - now;
            } else {
                return Ok(());
            }
        }
    }
}
