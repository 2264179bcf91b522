//! The six steps in which an operating system's loader starts a MIPS program.

use super::Narrator;
use crate::isa::{Named, Segment};
use crate::load::{Execution, LoadedProgram, Loader};
use crate::source::count;
use crate::view::{MemoryWrite, register_value};
use crate::vm::{Buffers, Processor};

const STAGE: &str = "Starting the program";
/// The arguments lie between the stack pointer and this address.
const STACK_END: u32 = 0x7FFF_FFFC;

impl Narrator<'_> {
    pub(super) fn start(&mut self, program: &LoadedProgram, loader: &Loader, arguments: &[String]) {
        let execution = Execution::start(program.clone(), loader, arguments, Buffers::new(0));
        let cpu = &*execution.cpu;
        let mut sizes = vec!["1. Read the sizes of the segments".to_owned()];
        let mut space = vec!["2. Make an address space that is large enough".to_owned()];
        for segment in Segment::MOVABLE {
            let (addresses, name) = (program.extent(segment), segment.name());
            sizes.push(format!("{name}: {}", count(addresses.len(), "byte")));
            if !addresses.is_empty() {
                space.push(format!("{name} at {}", self.address(addresses.start)));
            }
        }
        for (name, address) in program.landmarks(loader.options.conventions()) {
            if matches!(name, "heap" | "stack") {
                space.push(format!("{name} at {}", self.address(address)));
            }
        }
        self.step(STAGE, None).says = sizes;
        self.step(STAGE, None).says = space;
        let copied = count(program.memory.bytes().count(), "byte");
        self.step(STAGE, None).says = vec![
            "3. Copy the text and the data into it".into(),
            format!("these are the {copied} that pass 2 has made; bss starts as zeros"),
        ];
        self.pass_arguments(cpu);
        let mut registers = vec!["5. Set the registers; all others are 0".to_owned()];
        for register in cpu.registers() {
            if register.value.bits() != Some(0) && register.name != "PC" {
                let value = register_value(register.value);
                registers.push(format!("{} = {value}", register.name));
            }
        }
        self.step(STAGE, None).says = registers;
        let entry = self.address(program.entry);
        let jump = match program.address_of("__start") {
            Some(at) if at == program.entry => {
                format!("6. Jump to the start-up routine, __start at {entry}")
            }
            Some(_) => format!("6. Jump to {entry}, and not to the start-up routine"),
            None => format!("6. Jump to {entry}; this program has no start-up routine"),
        };
        self.step(STAGE, None).says.push(jump);
    }

    fn pass_arguments(&mut self, cpu: &dyn Processor) {
        let target = self.linker.target();
        let register = |name| {
            cpu.register(name)
                .and_then(|it| it.value.bits())
                .unwrap_or(0) as u32
        };
        let (sp, number, array) = (register("$sp"), register("$a0"), register("$a1"));
        let mut says = vec!["4. Put the arguments on the stack".to_owned()];
        let mut pieces = Vec::new();
        if number == 0 {
            says.push("there are none".into());
        } else {
            says.push(format!("{} holds their number, {number}", self.address(sp)));
            pieces.push((sp, 4 * (number + 2)));
        }
        for slot in (0..number).map(|index| array + 4 * index) {
            let address = target.endian.read(&cpu.bytes(slot, 4)) as u32;
            let text = cpu.name_at(address);
            let (from, to) = (self.address(slot), self.address(address));
            says.push(format!("{from} points to \"{text}\" at {to}"));
            pieces.push((address, (text.len() as u32 + 1).min(STACK_END - address)));
        }
        let step = self.step(STAGE, None);
        step.says = says;
        for (address, length) in pieces {
            let (bytes, old) = (cpu.bytes(address, length), vec![None; length as usize]);
            step.writes
                .push(MemoryWrite::new(address, &bytes, &old, target));
        }
    }
}
