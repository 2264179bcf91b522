//! The SIC and SIC/XE interpreter. `docs/machine.md` says what it does where the book is silent.
//!
//! `execute` says what each instruction does. `system` and `channel` add interrupts and I/O
//! channels. `cache` and `fast` run the common instructions quickly, while no interrupt or channel
//! needs attention.

mod cache;
mod channel;
mod devices;
mod entry;
mod exception;
mod execute;
mod fast;
mod inspect;
mod stated;
mod system;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use super::{DeviceSettings, Host, Journal, Processor, Register, Saved, Stop, TargetAddress};
use crate::isa::sic::{
    FloatFormat, Instruction, Opcode, REGISTERS, SIC_MEMORY, WORD_MASK, XE_MEMORY, decode,
};
use crate::isa::{Conventions, Machine};
use cache::Cache;
use fast::Core;
use system::{SUPERVISOR, SystemState};

pub use devices::RULES as DEVICE_RULES;

/// The return address that a program is started with. Going there ends the run.
const EXIT: u32 = WORD_MASK;

/// The cache is not used for this many steps, because filling it would only slow down a short
/// program.
const PLAIN_STEPS_AT_START: u64 = 2000;

const A: usize = 0;
const X: usize = 1;
const L: usize = 2;
const B: usize = 3;
const S: usize = 4;
const T: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct SicState {
    registers: [u32; 6],
    f: u64,
    pc: u32,
    /// The status word apart from the condition code.
    status: u32,
    condition: Ordering,
    steps: u64,
    system: SystemState,
    /// The number of instructions after which a frame ends or a key is typed.
    devices_due: Option<u64>,
    keys_typed: usize,
}

pub struct SicCpu {
    state: SicState,
    memory: Vec<u8>,
    machine: Machine,
    floats: FloatFormat,
    conventions: &'static Conventions,
    cache: Cache,
    journal: Journal,
    devices: DeviceSettings,
}

impl SicCpu {
    pub fn new(machine: Machine, conventions: &'static Conventions, entry: u32) -> SicCpu {
        let is_xe = machine == Machine::Xe;

        let mut registers = [0; 6];
        registers[L] = EXIT;
        SicCpu {
            state: SicState {
                registers,
                f: 0,
                pc: entry,
                status: SUPERVISOR,
                condition: Ordering::Equal,
                steps: 0,
                system: SystemState::default(),
                devices_due: None,
                keys_typed: 0,
            },
            memory: vec![0; if is_xe { XE_MEMORY } else { SIC_MEMORY } as usize],
            machine,
            floats: conventions.float_format,
            conventions,
            cache: Cache::unused_until(PLAIN_STEPS_AT_START),
            journal: None,
            devices: DeviceSettings::default(),
        }
    }

    pub fn with_devices(mut self, devices: &DeviceSettings) -> SicCpu {
        self.devices = devices.clone();
        self.state.devices_due = self.next_device_event();
        self
    }

    fn next_instruction(&self) -> Option<Instruction> {
        decode(self.memory.get(self.state.pc as usize..)?, self.machine)
    }
}

impl Processor for SicCpu {
    fn step(&mut self, host: &mut dyn Host) -> Result<(), Stop> {
        // A command is still due only if its channel had to wait for input. Then the last step is
        // not complete yet, and this call completes it.
        if self.state.due_command().is_some() {
            return self.attend_to_system(host);
        }
        match self.execute_next(host) {
            Ok(()) => self.state.steps += 1,
            Err(exception) => self.handle(exception, host)?,
        }
        if self.state.pc == EXIT {
            return Err(Stop::Exit(0));
        }
        self.attend_to_devices(host);
        self.attend_to_system(host)
    }

    fn run(&mut self, host: &mut dyn Host, limit: u64) -> Stop {
        let mut core = Core::new(self.floats);
        loop {
            if let Some(quiet_steps) = self.state.quiet_steps() {
                self.run_cached(
                    &mut core,
                    limit.saturating_sub(self.state.steps).min(quiet_steps),
                );
            }
            if self.state.steps >= limit {
                return Stop::StepLimit;
            }
            if let Err(stop) = self.step(host) {
                return stop;
            }
        }
    }

    fn reply(&mut self, answer: u32) {
        self.state.registers[A] = answer & WORD_MASK;
        self.state.condition = answer.cmp(&0);
    }

    fn steps(&self) -> u64 {
        self.state.steps
    }

    fn pc(&self) -> u32 {
        self.state.pc
    }

    fn registers(&self) -> Vec<Register> {
        inspect::registers(self)
    }

    fn set_register(&mut self, name: &str, value: u64) -> bool {
        let word = value as u32 & WORD_MASK;
        match name.to_ascii_uppercase().as_str() {
            "F" => self.state.f = self.floats.loaded(value & ((1 << 48) - 1)),
            "PC" => self.state.pc = word,
            "SW" => self.state.set_status_word(word),
            name => match REGISTERS.iter().position(|register| *register == name) {
                Some(number) => self.state.registers[number] = word,
                None => return false,
            },
        }
        true
    }

    fn peek(&self, address: u32) -> Option<u8> {
        self.memory.get(address as usize).copied()
    }

    fn poke(&mut self, address: u32, bytes: &[u8]) -> bool {
        let Some(cells) = self
            .memory
            .get_mut(address as usize..address as usize + bytes.len())
        else {
            return false;
        };
        if let Some(journal) = &mut self.journal {
            journal.extend((address..).zip(cells.iter().copied()));
        }
        cells.copy_from_slice(bytes);
        let written = address..address + bytes.len() as u32;
        self.cache
            .refresh(&self.memory, self.machine, written, self.state.steps);
        true
    }

    fn next_target(&self) -> Option<TargetAddress> {
        inspect::next_target(self)
    }

    fn return_address(&self) -> Option<u32> {
        self.next_instruction()
            .filter(|instruction| instruction.op == Opcode::Jsub)
            .map(|call| self.state.pc + call.length)
    }

    fn save(&self) -> Saved {
        Saved::Sic(self.state.clone())
    }

    fn restore(&mut self, saved: &Saved) {
        if let Saved::Sic(state) = saved {
            self.state = state.clone();
        }
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.journal
    }
}
