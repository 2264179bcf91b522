//! The arithmetic of SIC/XE addresses, in both directions.

use crate::analysis::decode::{GivenValues, Working};
use crate::isa::Target;
use crate::isa::sic::{Base, Instruction, MemoryOperand, Mode, Opcode, REGISTERS, Shape, decode};
use crate::view::target_address;
use crate::vm::{TargetAddress, TargetUsage};

pub fn register_name(name: &str) -> Option<String> {
    let name = name.trim_matches(['(', ')', ' ']).to_uppercase();
    (REGISTERS.contains(&&*name) || name == "PC").then_some(name)
}

pub fn why_illegal(bytes: &[u8]) -> Option<&'static str> {
    let &[first, second, _, ..] = bytes else {
        return None;
    };
    let shape = Opcode::from_code(first & !3)?.shape();
    if first & 3 == 0 || !shape.addresses_memory() {
        return None;
    }
    let [x, b, p, e] = [7, 6, 5, 4].map(|bit| second >> bit & 1 == 1);
    Some(match bytes.len() {
        _ if b && p => "its bits b and p are both 1",
        _ if x && first & 3 != 3 => "immediate and indirect addressing cannot be indexed",
        _ if e && (b || p) => "format 4 cannot be PC-relative or base-relative",
        3 if e => "its bit e is 1, but format 4 has four bytes",
        4 if !e => "its bit e is 0, but format 3 has three bytes",
        _ => return None,
    })
}

pub fn work_out(bytes: &[u8], given: &GivenValues, target: Target) -> Option<Working> {
    let instruction = decode(bytes, target.machine)?;
    let mut working = Working {
        instruction: instruction.describe(0),
        ..Working::default()
    };
    let Some(operand) = instruction.reference() else {
        if instruction.op == Opcode::Rsub {
            working.say("RSUB has no target address, and returns to the one in L");
        }
        return Some(working);
    };
    let (field, distance) = (operand.field, operand.field.unsigned_abs());
    if operand.base == Base::Pc {
        let sign = if field < 0 { '-' } else { '+' };
        let (operation, text) = instruction.spell(&format!("(PC){sign}{distance:03X}"));
        working.instruction = format!("{operation} {text}");
        working.last_field = Some(format!(
            "{:03X}, which is {sign}{distance:X} hex",
            field & 0xFFF
        ));
    } else if operand.base == Base::Register {
        working.last_field = Some(format!("{field:03X} hex"));
    }
    if let Some(address) = find_target(operand, given, &mut working) {
        use_target(&instruction, operand, address, given, &mut working);
    }
    Some(working)
}

fn find_target(operand: MemoryOperand, given: &GivenValues, working: &mut Working) -> Option<u32> {
    let base = match operand.base {
        Base::Zero => None,
        Base::Pc => Some("PC"),
        Base::Register => Some("B"),
    };
    let names = Vec::from_iter(base.into_iter().chain(operand.indexed.then_some("X")));
    let values = given.registers(&names, working)?;
    let registers: u32 = values.iter().sum();
    let sum = registers.wrapping_add_signed(operand.field) & 0xFF_FFFF;
    working.say(target_address(&TargetAddress::Sum {
        base: base.map(|name| (name, values[0])),
        displacement: operand.field,
        index: values.last().copied().filter(|_| operand.indexed),
        target: sum,
        usage: TargetUsage::Simple,
    }));
    Some(sum)
}

fn use_target(
    instruction: &Instruction,
    operand: MemoryOperand,
    mut address: u32,
    given: &GivenValues,
    working: &mut Working,
) -> Option<()> {
    let (op, name) = (instruction.op, instruction.op.name());
    if operand.mode == Mode::Indirect {
        let held = given.memory(address, 3, working)?;
        working.say(format!(
            "The word at {address:04X} is {held}, the operand's address"
        ));
        address = u32::from_str_radix(&held, 16).ok()?;
    }
    if op.shape() == Shape::Address {
        let (verb, condition) = match op {
            Opcode::Jeq => ("jumps to", " if the condition code is ="),
            Opcode::Jlt => ("jumps to", " if the condition code is <"),
            Opcode::Jgt => ("jumps to", " if the condition code is >"),
            Opcode::J | Opcode::Jsub => ("jumps to", ""),
            _ => ("uses the memory at", ""),
        };
        working.say(format!("{name} {verb} {address:04X}{condition}"));
        return Some(());
    }
    let size = match op {
        Opcode::Ldch | Opcode::Rd | Opcode::Wd | Opcode::Td => 1,
        _ if name.ends_with('F') => 6,
        _ => 3,
    };
    let value = if operand.mode == Mode::Immediate {
        let value = if size == 1 {
            format!("{:02X}", address as u8)
        } else {
            format!("{address:06X}")
        };
        working.say(format!("The operand is TA itself, {value}"));
        value
    } else {
        let value = given.memory(address, size, working)?;
        working.say(format!("The operand is at {address:04X}, and is {value}"));
        value
    };
    match name.strip_prefix("LD") {
        Some("CH") => working.say(format!("{value} is loaded into the last byte of A")),
        Some(register) => working.say(format!("{value} is loaded into {register}")),
        None => {}
    }
    Some(())
}

/// The assembler tries PC-relative addressing first, and then base-relative.
pub fn choice(bytes: &[u8], address: u32, base: Option<u32>, target: Target) -> Vec<String> {
    let Some(instruction) = decode(bytes, target.machine) else {
        return Vec::new();
    };
    let pc = address + instruction.length;
    let from_pc = |to: u32| {
        let distance = i64::from(to) - i64::from(pc);
        let sign = if distance < 0 { "-" } else { "" };
        format!("target {to:04X} - PC {pc:04X} = {sign}{:X}", distance.abs())
    };
    match (instruction.reference(), instruction.target(address), base) {
        (Some(operand), Some(to), _) if operand.base == Base::Pc => vec![format!(
            "PC-relative: {}, which is {:03X} in 12 bits",
            from_pc(to),
            operand.field & 0xFFF
        )],
        (Some(operand), None, Some(base)) => {
            let (field, to) = (operand.field, base.wrapping_add_signed(operand.field));
            vec![
                format!("PC-relative: {}, which is outside -800 to 7FF", from_pc(to)),
                format!("Base-relative: target {to:04X} - BASE {base:04X} = {field:03X}"),
            ]
        }
        _ => Vec::new(),
    }
}
