//! The machine as a debugger shows it.

use std::cmp::Ordering;

use super::{B, SicCpu, X};
use crate::isa::Machine;
use crate::isa::sic::{Base, Mode, REGISTERS};
use crate::vm::{Processor, Register};

pub fn registers(cpu: &SicCpu) -> Vec<Register> {
    let state = &cpu.state;
    let is_xe = cpu.machine == Machine::Xe;
    let word = |(name, value): (&str, u32)| Register {
        is_spare: false,
        name: name.into(),
        value: format!("{value:06X}"),
    };
    let general = REGISTERS
        .into_iter()
        .zip(state.registers)
        .take(if is_xe { 6 } else { 3 })
        .map(word);
    let float = is_xe.then(|| Register {
        is_spare: false,
        name: "F".into(),
        value: format!("{:012X}", state.f),
    });
    let sign = match state.condition {
        Ordering::Less => "<",
        Ordering::Equal => "=",
        Ordering::Greater => ">",
    };
    let condition = Register {
        is_spare: false,
        name: "CC".into(),
        value: sign.into(),
    };
    general
        .chain(float)
        .chain([("PC", state.pc), ("SW", state.status_word())].map(word))
        .chain([condition])
        .collect()
}

pub fn explain_target(cpu: &SicCpu) -> Option<String> {
    let instruction = cpu.next_instruction()?;
    let reference = instruction.reference()?;
    let registers = cpu.state.registers;
    let sign = if reference.field < 0 { '-' } else { '+' };
    let field = reference.field.unsigned_abs();
    let mut sum = match reference.base {
        Base::Zero => format!("{field:04X}"),
        Base::Pc => format!(
            "(PC) {:04X} {sign} {field:03X}",
            cpu.state.pc + instruction.length
        ),
        Base::Register => format!("(B) {:04X} + {field:03X}", registers[B]),
    };
    if reference.indexed {
        sum += &format!(" + (X) {:04X}", registers[X]);
    }
    let target = cpu.target_address(reference, cpu.state.pc + instruction.length);
    let result = if reference.indexed || reference.base != Base::Zero {
        format!(" = {target:04X}")
    } else {
        String::new()
    };
    let mode = match reference.mode {
        Mode::Immediate => ", immediate: TA is the operand".into(),
        Mode::Indirect => format!(
            ", indirect: it holds {}",
            hex::encode_upper(cpu.bytes(target, 3))
        ),
        Mode::Sic | Mode::Simple => String::new(),
    };
    Some(format!("TA = {sum}{result}{mode}"))
}
