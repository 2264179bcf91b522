//! The MIPS interpreter.
//!
//! `common` has the integer instructions, which both `step` and the fast loop use. `rare`, `float`
//! and `syscall` have the other instructions. `exception` says what happens when an instruction
//! fails. `entry` and `fast` are the fast loop.

mod check;
mod common;
mod coprocessor;
mod devices;
mod dialog;
mod entry;
mod exception;
mod fast;
mod float;
mod inspect;
mod interrupt;
mod memory;
mod numbers;
mod random;
mod rare;
mod screen;
mod syscall;

pub use screen::RULES as DEVICE_RULES;

use std::collections::BTreeMap;
use std::ops::Range;

use super::{
    Action, DeviceSettings, Host, Journal, Mistake, OddEnd, Outline, Processor, Register, Saved,
    Stop, TargetAddress,
};
use crate::isa::mips::{self, Op};
use crate::isa::{Conventions, Endian, Segment, Target};
use crate::vm::Startup;
use check::MipsChecker;
use common::{Decoded, Flow, Registers};
use devices::DeviceState;
use entry::FastCode;
use exception::Exception;
use float::FloatUnit;
use memory::Memory;
use random::Random;

/// The return address that `main` is called with. Going there ends the run.
const EXIT: u32 = 0xFFFF_FFFC;
const GLOBAL_POINTER: u32 = 0x1000_8000;
const STACK_POINTER: u32 = 0x7FFF_EFFC;

const V0: usize = 2;
const A0: usize = 4;
const A1: usize = 5;
const A2: usize = 6;
const GP: usize = 28;
const SP: usize = 29;
const RA: usize = 31;

/// All state but memory and the general registers. Those are separate, because the fast loop
/// borrows them.
#[derive(Clone, Debug, Default, PartialEq)]
struct Control {
    pc: u32,
    /// Where to go after the instruction in a delay slot.
    delayed: Option<u32>,
    steps: u64,
    floats: FloatUnit,
    /// The registers of coprocessor 0, and the control registers of both, once written.
    coprocessor: BTreeMap<u8, u32>,
    heap: Range<u32>,
    generators: BTreeMap<u32, Random>,
    /// The last read took one character, so the rest of its line may be unread.
    is_mid_line: bool,
    /// What a read has received of its line, while it waits for the rest.
    partial_line: Vec<u8>,
    devices: DeviceState,
    /// In MARS's dialect, the Cause bits of the interrupts that have not been taken yet.
    waiting_interrupts: u32,
    /// The number of instructions after which Count reaches Compare.
    compare_due: Option<u64>,
    /// The milliseconds that an unattended program has slept.
    slept: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MipsState {
    registers: [u32; common::SAVED],
    control: Control,
}

pub struct MipsCpu {
    registers: Registers,
    control: Control,
    memory: Memory,
    /// For each word of the text segment, its decoding once it has run.
    decoded: Vec<Option<Decoded>>,
    fast_code: FastCode,
    /// For each word of the text segment, whether the program has anything there.
    is_loaded: Vec<bool>,
    has_handler: bool,
    target: Target,
    conventions: &'static Conventions,
    journal: Journal,
    devices: DeviceSettings,
    time_of_first_draw: Option<u64>,
    /// A dialog has shown its question. Like all output, that is not taken back by a debugger.
    has_asked: bool,
    /// How many bytes the current system call has read from memory or written there.
    work_of_call: u64,
    checker: Option<Box<MipsChecker>>,
}

fn heap_start(conventions: &Conventions, data_end: u32) -> u32 {
    data_end.next_multiple_of(8).max(conventions.heap_start)
}

/// Where the areas that no object file mentions begin, for a program whose data ends at `data_end`.
pub fn areas(conventions: &Conventions, data_end: u32) -> [(&'static str, u32); 3] {
    [
        ("$gp", GLOBAL_POINTER),
        ("heap", heap_start(conventions, data_end)),
        ("stack", STACK_POINTER),
    ]
}

impl MipsCpu {
    pub fn new(startup: &Startup) -> MipsCpu {
        let &Startup {
            target,
            conventions,
            entry,
            text_start,
            data_end,
            ..
        } = startup;
        let heap = heap_start(conventions, data_end);
        let mut registers = [0; 256];
        registers[GP] = GLOBAL_POINTER;
        registers[SP] = STACK_POINTER;
        registers[RA] = EXIT;
        let control = Control {
            pc: entry,
            heap: heap..heap,
            ..Control::default()
        };
        let memory = Memory::new(text_start, target.capacity(Segment::Text) as u32);
        let decoded = Vec::new();
        let is_loaded = Vec::new();
        let mut cpu = MipsCpu {
            registers,
            control,
            memory,
            decoded,
            fast_code: FastCode::default(),
            is_loaded,
            has_handler: false,
            target,
            conventions,
            journal: None,
            devices: startup.devices.clone(),
            time_of_first_draw: None,
            has_asked: false,
            work_of_call: 0,
            checker: None,
        };
        cpu.reset_devices();
        if let Some(screen) = cpu.devices.screen {
            cpu.reserve(screen.address..screen.end(&DEVICE_RULES).min(u32::MAX.into()) as u32);
        }
        cpu.pass_arguments(startup.program_name, startup.arguments);
        cpu
    }

    /// Puts the program's arguments at the top of the stack. Below them go their count, and a
    /// pointer to each.
    fn pass_arguments(&mut self, program: &str, arguments: &[String]) {
        let name = self.conventions.passes_program_name.then_some(program);
        let arguments: Vec<&str> = name
            .into_iter()
            .chain(arguments.iter().map(String::as_str))
            .collect();
        if arguments.is_empty() {
            return;
        }
        let mut top = 0x7FFF_FFFC;
        let mut words = vec![arguments.len() as u32];
        for argument in arguments {
            top -= argument.len() as u32 + 1;
            self.poke(top, argument.as_bytes());
            words.push(top);
        }
        words.push(0);
        let sp = (STACK_POINTER + 4).min(top & !3) - 4 * words.len() as u32;
        let bytes: Vec<u8> = words
            .iter()
            .flat_map(|&word| self.target.endian.bytes(word.into(), 4))
            .collect();
        self.poke(sp, &bytes);
        self.registers[SP] = sp;
        self.registers[A0] = words[0];
        self.registers[A1] = sp + 4;
    }

    /// Up to eight bytes as a number, with zero where there is no page.
    fn number_at(&self, address: u32, size: u32) -> u64 {
        let bytes: [u8; 8] = std::array::from_fn(|offset| {
            self.memory
                .peek(address.wrapping_add(offset as u32))
                .unwrap_or(0)
        });
        self.target.endian.read(&bytes[..size as usize])
    }

    fn word_at(&self, address: u32) -> u32 {
        self.memory
            .read::<4>(address)
            .map_or(0, |bytes| self.target.endian.read(&bytes) as u32)
    }

    fn fetch(&mut self) -> Result<Decoded, Exception> {
        let pc = self.control.pc;
        let index = self.memory.text_index(self.control.pc);
        if let Some(&Some(decoded)) = self.decoded.get(index) {
            return Ok(decoded);
        }
        let has_code = match self.is_loaded.get(index) {
            Some(&is_loaded) => is_loaded,
            // Code with an address of its own, such as a handler, lies outside the text segment.
            None => index > self.is_loaded.len() && self.is_executable(pc),
        };
        if !has_code {
            return Err(Stop::OddEnd(OddEnd::RanPastItsEnd).into());
        }
        let word = self.word_at(pc);
        let decoded =
            Decoded::new(word, pc).ok_or_else(|| Exception::reserved_instruction(word))?;
        if let Some(cached) = self.decoded.get_mut(index) {
            *cached = Some(decoded);
            self.fast_code.add(index, decoded, word, &self.memory);
        }
        Ok(decoded)
    }

    fn is_executable(&self, address: u32) -> bool {
        let is_data =
            (memory::DATA..mips::KERNEL_TEXT).contains(&address) || address >= mips::KERNEL_DATA;
        self.memory.text_index(address) <= self.decoded.len()
            || address.is_multiple_of(4) && !is_data && self.memory.is_present(address)
    }

    /// How far after a call its return address is.
    fn call_length(&self) -> u32 {
        if self.target.delay_slots { 8 } else { 4 }
    }

    #[inline(never)]
    fn check_next(&mut self, decoded: Decoded) {
        if let Some(mut checker) = self.checker.take() {
            checker.observe(self, decoded);
            self.checker = Some(checker);
        }
    }

    fn execute_next(&mut self, host: &mut dyn Host) -> Result<(), Exception> {
        let decoded = self.fetch()?;
        if self.checker.is_some() {
            self.check_next(decoded);
        }
        let flow = match self.target.endian {
            // Only the stores in `rare` write to the journal.
            _ if self.journal.is_some() && matches!(decoded.op, Op::Sb | Op::Sh | Op::Sw) => None,
            Endian::Big => {
                common::execute::<true>(decoded.op, &decoded, &mut self.registers, &mut self.memory)
            }
            Endian::Little => common::execute::<false>(
                decoded.op,
                &decoded,
                &mut self.registers,
                &mut self.memory,
            ),
        };
        let flow = match flow {
            Some(flow) => flow,
            None => self.execute_rare(decoded, host)?,
        };
        self.follow(flow, decoded)
    }

    /// Moves the PC on, by way of the delay slot if there is one.
    fn follow(&mut self, flow: Flow, decoded: Decoded) -> Result<(), Exception> {
        let pc = self.control.pc;
        let slot = if self.target.delay_slots { 4 } else { 0 };
        let next = self.control.delayed.unwrap_or(pc.wrapping_add(4));
        let (Flow::Jump(target) | Flow::Call(target)) = flow else {
            let skips_slot = slot > 0 && rare::is_likely_branch(self.word_at(pc));
            self.control.pc = if skips_slot { next + slot } else { next };
            self.control.delayed = None;
            return Ok(());
        };
        if target != EXIT && !self.is_executable(target) {
            return Err(Exception::bad_jump(target));
        }
        if let Flow::Call(_) = flow {
            self.registers[usize::from(decoded.to)] = pc + 4 + slot;
        }
        let is_delayed = slot > 0 && decoded.op != Op::Eret;
        self.control.pc = if is_delayed { next } else { target };
        self.control.delayed = is_delayed.then_some(target);
        Ok(())
    }
}

impl Processor for MipsCpu {
    fn step(&mut self, host: &mut dyn Host) -> Result<(), Stop> {
        if self
            .control
            .devices
            .due
            .is_some_and(|due| due <= self.control.steps)
        {
            self.attend_to_devices(host)?;
            // Going to the handler counts as a step, so that a debugger can stop there.
            if self.take_interrupt() {
                self.control.steps += 1;
                return Ok(());
            }
        }
        if let Err(exception) = self.execute_next(host) {
            self.handle(exception, host)?;
        }
        self.control.steps += 1;
        if self.control.pc == EXIT {
            Err(Stop::Exit(0))
        } else {
            Ok(())
        }
    }

    fn run(&mut self, host: &mut dyn Host, limit: u64) -> Stop {
        loop {
            let until = self.control.devices.due.map_or(limit, |due| due.min(limit));
            let budget = until.saturating_sub(self.control.steps);
            self.run_fast(budget);
            if self.control.steps >= limit {
                return Stop::StepLimit;
            }
            if let Err(stop) = self.step(host) {
                return stop;
            }
        }
    }

    fn reply(&mut self, answer: u32) {
        self.registers[V0] = answer;
    }

    fn steps(&self) -> u64 {
        self.control.steps
    }

    fn pc(&self) -> u32 {
        self.control.pc
    }

    fn registers(&self) -> Vec<Register> {
        inspect::registers(self)
    }

    fn set_register(&mut self, name: &str, value: u64) -> bool {
        inspect::register(self, name)
            .map(|cell| *cell = value as u32)
            .is_some()
    }

    fn peek(&self, address: u32) -> Option<u8> {
        self.memory.peek(address).or_else(|| {
            self.memory
                .is_usable(address, self.control.heap.end)
                .then_some(0)
        })
    }

    fn poke(&mut self, address: u32, bytes: &[u8]) -> bool {
        for (offset, &byte) in (0..).zip(bytes) {
            let address = address.wrapping_add(offset);
            let old = self.memory.replace(address, byte);
            if let Some(journal) = &mut self.journal {
                journal.push((address, old));
            }
            self.has_handler |= address == mips::HANDLER;
            let index = self.memory.text_index(address & !3);
            if (index as u64) < self.target.capacity(Segment::Text) / 4 {
                let words = self.decoded.len().max(index + 1);
                self.decoded.resize(words, None);
                self.is_loaded.resize(words, false);
                self.is_loaded[index] = true;
                if self.decoded[index].take().is_some() {
                    self.fast_code.remove(index);
                }
            }
        }
        true
    }

    fn reserve(&mut self, addresses: Range<u32>) {
        self.memory.reserve(addresses);
    }

    fn next_target(&self) -> Option<TargetAddress> {
        inspect::next_target(self)
    }

    fn next_action(&self) -> Action {
        let pc = self.control.pc;
        let cached = self
            .decoded
            .get(self.memory.text_index(pc))
            .copied()
            .flatten();
        match cached
            .or_else(|| Decoded::new(self.word_at(pc), pc))
            .map(|decoded| decoded.op)
        {
            Some(Op::Jal | Op::Jalr | Op::Bgezal | Op::Bltzal) => {
                Action::Call(pc + self.call_length())
            }
            Some(Op::Jr) => Action::IndirectJump,
            Some(Op::Syscall) => Action::SystemCall,
            _ => Action::Other,
        }
    }

    fn destination(&self) -> u32 {
        self.control.delayed.unwrap_or(self.control.pc)
    }

    fn start_checks(&mut self, outline: Outline) {
        self.checker = Some(Box::new(MipsChecker::new(outline, self)));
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

    fn register(&self, name: &str) -> Option<Register> {
        let number = name
            .strip_prefix('$')
            .and_then(mips::register)
            .map(usize::from);
        match number {
            Some(number) => Some(Register::new(
                format!("${}", mips::REGISTERS[number]),
                self.registers[number],
                4,
            )),
            None => self
                .registers()
                .into_iter()
                .find(|it| it.name.eq_ignore_ascii_case(name)),
        }
    }

    fn save(&self) -> Saved {
        Saved::Mips(Box::new(MipsState {
            registers: std::array::from_fn(|index| self.registers[index]),
            control: self.control.clone(),
        }))
    }

    fn restore(&mut self, saved: &Saved) {
        if let Saved::Mips(state) = saved {
            self.registers[..common::SAVED].copy_from_slice(&state.registers);
            self.control = state.control.clone();
        }
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.journal
    }
}
