//! The machine as a debugger sees it.

use super::{B, SicCpu, X};
use crate::isa::Machine;
use crate::isa::sic::{Base, Mode, REGISTERS};
use crate::vm::{FloatValue, Processor, Register, RegisterValue, TargetAddress, TargetUsage};

pub fn registers(cpu: &SicCpu) -> Vec<Register> {
    let state = &cpu.state;
    let word = |(name, value): (&str, u32)| Register::new(name, value, 3);
    let mut registers: Vec<_> = REGISTERS
        .into_iter()
        .zip(state.registers)
        .map(word)
        .collect();
    if cpu.machine == Machine::Xe {
        let float = Some(FloatValue::Plain(cpu.floats.approximate(state.f)));
        registers.push(Register {
            float,
            ..Register::new("F", cpu.floats.stored(state.f), 6)
        });
    } else {
        // The standard machine has only A, X and L.
        registers.truncate(B);
    }
    registers.extend([("PC", state.pc), ("SW", state.status_word())].map(word));
    registers.push(Register {
        name: "CC".into(),
        value: RegisterValue::Condition(state.condition),
        float: None,
        is_spare: false,
    });
    registers
}

pub fn next_target(cpu: &SicCpu) -> Option<TargetAddress> {
    let instruction = cpu.next_instruction()?;
    let operand = instruction.reference()?;
    let (registers, next) = (cpu.state.registers, cpu.state.pc + instruction.length);
    let target = cpu.target_address(operand, next);
    Some(TargetAddress::Sum {
        base: match operand.base {
            Base::Zero => None,
            Base::Pc => Some(("PC", next)),
            Base::Register => Some(("B", registers[B])),
        },
        displacement: operand.field,
        index: operand.indexed.then_some(registers[X]),
        target,
        usage: match operand.mode {
            Mode::Immediate => TargetUsage::Immediate,
            Mode::Indirect => TargetUsage::Indirect(cpu.bytes(target, 3)),
            Mode::Sic | Mode::Simple => TargetUsage::Simple,
        },
    })
}
