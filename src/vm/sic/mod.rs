//! The SIC and SIC/XE interpreter. `docs/machine.md` says what it does where the book is silent.
//!
//! `execute` says what each instruction does. `system` and `channel` add interrupts and I/O
//! channels. `cache` and `fast` run the common instructions quickly, while no interrupt or channel
//! needs attention.

mod cache;
mod channel;
mod check;
mod devices;
mod entry;
mod exception;
mod execute;
mod fast;
mod guard;
mod inspect;
mod stated;
mod system;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use super::{
    Action, DeviceSettings, Host, Journal, Mistake, Outline, Processor, Register, Saved, Stop,
    TargetAddress,
};
use crate::isa::sic::{
    FloatFormat, Instruction, Mode, Opcode, REGISTERS, SIC_MEMORY, WORD_MASK, XE_MEMORY, decode,
};
use crate::isa::{Conventions, Machine};
use cache::Cache;
use check::SicChecker;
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
    checker: Option<Box<SicChecker>>,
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
            checker: None,
        }
    }

    pub fn with_devices(mut self, devices: &DeviceSettings) -> SicCpu {
        self.devices = devices.clone();
        self.state.devices_due = self.next_device_event();
        self
    }

    /// Runs at most `budget` instructions under the checks. Like the fast loop, it leaves to `step`
    /// each instruction that fails or that may need attention afterwards.
    fn run_checked(&mut self, host: &mut dyn Host, budget: u64) {
        let Some(mut checker) = self.checker.take() else {
            return;
        };
        for _ in 0..budget {
            let Some(known) = checker.next_instruction(self) else {
                break;
            };
            let op = known.instruction.op;
            if op.is_privileged() {
                break;
            }
            checker.observe(self, &known);
            let pc = self.state.pc;
            if self.execute(known.instruction, host).is_err() || self.state.pc == EXIT {
                self.state.pc = pc;
                break;
            }
            self.state.steps += 1;
        }
        self.checker = Some(checker);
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
        // The checker is taken out while an instruction runs, as it has seen that instruction's
        // store.
        let mut checker = self.checker.take();
        if let Some(checker) = &mut checker
            && let Some(known) = checker.next_instruction(self)
        {
            checker.observe(self, &known);
        }
        let outcome = self.execute_next(host);
        self.checker = checker;
        match outcome {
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
            let budget = limit
                .saturating_sub(self.state.steps)
                .min(self.state.quiet_steps());
            match (&self.checker, self.state.is_guarded()) {
                (None, false) => self.run_cached::<false>(&mut core, budget),
                (None, true) => self.run_cached::<true>(&mut core, budget),
                (Some(_), false) => self.run_checked(host, budget),
                (Some(_), true) => {}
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
        if let Some(checker) = &mut self.checker {
            checker.note_written(address, bytes.len() as u32);
        }
        let written = address..address + bytes.len() as u32;
        self.cache
            .refresh(&self.memory, self.machine, written, self.state.steps);
        true
    }

    fn next_target(&self) -> Option<TargetAddress> {
        inspect::next_target(self)
    }

    fn next_action(&self) -> Action {
        let Some(instruction) = self.next_instruction() else {
            return Action::Other;
        };
        let is_indirect = instruction
            .reference()
            .is_some_and(|it| it.mode == Mode::Indirect);
        match instruction.op {
            Opcode::Jsub => Action::Call(self.state.pc + instruction.length),
            Opcode::Rsub => Action::IndirectJump,
            Opcode::J if is_indirect => Action::IndirectJump,
            Opcode::Svc | Opcode::Rd | Opcode::Wd => Action::SystemCall,
            _ => Action::Other,
        }
    }

    fn start_checks(&mut self, outline: Outline) {
        self.checker = Some(Box::new(SicChecker::new(outline, self)));
    }

    fn stop_checks(&mut self) {
        self.checker = None;
    }

    fn take_mistakes(&mut self) -> Vec<Mistake> {
        self.checker
            .as_mut()
            .map(|it| std::mem::take(&mut it.findings.mistakes))
            .unwrap_or_default()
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
