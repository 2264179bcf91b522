//! The machine as a debugger shows it.

use super::MipsCpu;
use super::common::{HI, LO};
use crate::isa::mips::{self, Op, REGISTERS, Slot};
use crate::vm::Register;

/// All but `$zero`.
pub fn registers(cpu: &MipsCpu) -> Vec<Register> {
    let general = REGISTERS
        .iter()
        .map(|name| format!("${name}"))
        .zip(cpu.registers)
        .skip(1);
    let special = [
        ("hi", cpu.registers[HI]),
        ("lo", cpu.registers[LO]),
        ("PC", cpu.control.pc),
    ];
    let floats = (0..)
        .map(|number| format!("$f{number}"))
        .zip(cpu.control.floats);
    let register = |(name, value): (String, u32)| Register {
        is_spare: name.starts_with("$f") && name != "$fp",
        name,
        value: format!("{value:08X}"),
    };
    general
        .chain(special.map(|(name, value)| (name.to_owned(), value)))
        .chain(floats)
        .map(register)
        .collect()
}

pub fn float_in(cpu: &MipsCpu, name: &str) -> Option<String> {
    let number: usize = name
        .strip_prefix("$f")?
        .parse()
        .ok()
        .filter(|&number| number < 32)?;
    let single = format!("{:?} as a single", cpu.single(number));
    Some(match number % 2 {
        0 => format!("{single}, {:?} as a double", cpu.double(number)),
        _ => single,
    })
}

/// A register that can be set.
pub fn register<'a>(cpu: &'a mut MipsCpu, name: &str) -> Option<&'a mut u32> {
    let name = name.to_ascii_lowercase();
    if let Some(number @ 1..) = name.strip_prefix('$').and_then(mips::register) {
        return Some(&mut cpu.registers[usize::from(number)]);
    }
    match name.as_str() {
        "pc" => Some(&mut cpu.control.pc),
        "hi" => Some(&mut cpu.registers[HI]),
        "lo" => Some(&mut cpu.registers[LO]),
        _ => {
            let number: usize = name.strip_prefix("$f")?.parse().ok()?;
            cpu.control.floats.get_mut(number)
        }
    }
}

pub fn explain_target(cpu: &MipsCpu) -> Option<String> {
    let (pc, word) = (cpu.control.pc, cpu.word_at(cpu.control.pc));
    let spec = mips::decode(word)?;
    let base = Slot::Rs.get(word) as usize;
    let name = REGISTERS[base];
    let value = cpu.registers[base];
    let offset = i32::from(word as i16);
    match (spec.slots.last()?, spec.op) {
        (Slot::Memory, _) => Some(format!(
            "address = (${name}) {value:08X} + {offset} = {:08X}",
            value.wrapping_add_signed(offset)
        )),
        (Slot::Branch, _) => Some(format!(
            "target = (PC + 4) {:08X} + 4 * {offset} = {:08X}",
            pc + 4,
            spec.target(word, pc)?
        )),
        (Slot::Jump, _) => Some(format!(
            "target = 4 * {:X} in the region of PC = {:08X}",
            Slot::Jump.get(word),
            spec.target(word, pc)?
        )),
        (_, Op::Jr | Op::Jalr) => Some(format!("target = (${name}) {value:08X}")),
        _ => None,
    }
}
