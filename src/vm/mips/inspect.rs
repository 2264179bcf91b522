//! The machine as a debugger sees it.

use super::MipsCpu;
use super::common::{HI, LO};
use crate::isa::mips::{self, Op, REGISTERS, Slot};
use crate::vm::{FloatValue, Register, TargetAddress};

/// All registers but `$zero`.
pub fn registers(cpu: &MipsCpu) -> Vec<Register> {
    let general = (1..32)
        .map(|number| Register::new(format!("${}", REGISTERS[number]), cpu.registers[number], 4));
    let special = [
        ("hi", cpu.registers[HI]),
        ("lo", cpu.registers[LO]),
        ("PC", cpu.control.pc),
    ];
    let special = special.map(|(name, value)| Register::new(name, value, 4));
    let floats = (0..32).map(|number| Register {
        float: Some(FloatValue::Either {
            single: cpu.control.floats.single(number),
            double: (number % 2 == 0).then(|| cpu.control.floats.double(number)),
        }),
        is_spare: true,
        ..Register::new(
            format!("$f{number}"),
            cpu.control.floats.registers[number],
            4,
        )
    });
    general.chain(special).chain(floats).collect()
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
            cpu.control.floats.registers.get_mut(number)
        }
    }
}

pub fn next_target(cpu: &MipsCpu) -> Option<TargetAddress> {
    let (pc, word) = (cpu.control.pc, cpu.word_at(cpu.control.pc));
    let spec = mips::decode(word)?;
    let base = Slot::Rs.get(word) as usize;
    let register = REGISTERS[base];
    let value = cpu.registers[base];
    let offset = i32::from(word as i16);
    match (spec.slots.last()?, spec.op) {
        (Slot::Memory, _) => Some(TargetAddress::Offset {
            register,
            base: value,
            offset,
        }),
        (Slot::Branch, _) => Some(TargetAddress::Branch {
            next: pc + 4,
            words: offset,
            target: spec.target(word, pc)?,
        }),
        (Slot::Jump, _) => Some(TargetAddress::Jump {
            word_number: Slot::Jump.get(word),
            target: spec.target(word, pc)?,
        }),
        (_, Op::Jr | Op::Jalr) => Some(TargetAddress::InRegister {
            register,
            target: value,
        }),
        _ => None,
    }
}
