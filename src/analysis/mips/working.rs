//! The address that a MIPS instruction uses.

use crate::analysis::decode::{GivenValues, Working};
use crate::isa::Target;
use crate::isa::mips::{Op, REGISTERS, Slot, decode, register};
use crate::view::target_address;
use crate::vm::TargetAddress;

/// With no `$`, a name such as `a0` would be an address.
pub fn register_name(name: &str) -> Option<String> {
    if name.eq_ignore_ascii_case("pc") {
        return Some("PC".into());
    }
    let number = register(name.to_lowercase().strip_prefix('$')?)?;
    Some(format!("${}", REGISTERS[usize::from(number)]))
}

pub fn work_out(bytes: &[u8], given: &GivenValues, target: Target) -> Option<Working> {
    let word = target.endian.read(bytes.get(..4)?) as u32;
    let spec = decode(word)?;
    let has_target = matches!(spec.slots.last(), Some(Slot::Branch | Slot::Jump));
    let (name, operands) = spec.spell(word, has_target.then_some("target"));
    let mut working = Working {
        instruction: format!("{name} {operands}"),
        ..Working::default()
    };
    let base = REGISTERS[Slot::Rs.get(word) as usize];
    let offset = i32::from(word as i16);
    let value_of = |name: &str, working: &mut Working| match name {
        "$zero" => Some(0),
        _ => Some(given.registers(&[name], working)?[0]),
    };
    // PC is its value after the fetch, which is the address of the next instruction.
    let goes_to = |next: u32| spec.target(word, next.wrapping_sub(4)).unwrap_or_default();
    let calculation = match (spec.slots.last(), spec.op) {
        (Some(Slot::Branch), _) => {
            working.last_field = Some(format!("{offset} words from the next instruction"));
            value_of("PC", &mut working).map(|next| TargetAddress::Branch {
                next,
                words: offset,
                target: goes_to(next),
            })
        }
        (Some(Slot::Jump), _) => {
            let word_number = Slot::Jump.get(word);
            working.last_field = Some(format!("the word number {word_number:X}"));
            value_of("PC", &mut working).map(|next| TargetAddress::Jump {
                word_number,
                target: goes_to(next),
            })
        }
        (Some(Slot::Memory), _) => {
            value_of(&format!("${base}"), &mut working).map(|value| TargetAddress::Offset {
                register: base,
                base: value,
                offset,
            })
        }
        (_, Op::Jr | Op::Jalr) => {
            value_of(&format!("${base}"), &mut working).map(|target| TargetAddress::InRegister {
                register: base,
                target,
            })
        }
        _ => None,
    };
    let Some(calculation) = calculation else {
        return Some(working);
    };
    working.say(target_address(&calculation));
    if has_target {
        working.say("The given PC is taken as its value after the fetch: the next instruction");
    }
    let size = match spec.op {
        Op::Lw => 4,
        Op::Lh | Op::Lhu => 2,
        Op::Lb | Op::Lbu => 1,
        _ => return Some(working),
    };
    if let TargetAddress::Offset { base, .. } = calculation {
        let address = base.wrapping_add_signed(offset);
        if !address.is_multiple_of(size) {
            working.say("That address is not aligned, so the load faults");
        } else if let Some(value) = given.memory(address, size, &mut working) {
            working.say(format!("The operand is at {address:08X}, and is {value}"));
        }
    }
    Some(working)
}
