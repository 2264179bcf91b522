//! SIC and SIC/XE, as the stages see them.

mod hypotheses;
mod sizes;

use foldhash::HashSet;

use super::counter::SizeRule;
use super::explain::{Hypothesis, WrongItem};
use super::items::{Item, ItemRole};
use super::machine::{AddressField, Addresses, DecodedText, FieldOrigin, MachineRules};
use crate::image::Image;
use crate::isa::sic::{Base, Instruction, MemoryOperand, Mode, Operand, decode};
use crate::isa::{Field, Location, Machine, Segment, Target};
use crate::object::{Modification, Module};
use crate::view::disasm::sic::{code_target, find_code};

/// The directives that take no room.
const DIRECTIVES: [&str; 11] = [
    "START", "END", "EQU", "BASE", "NOBASE", "LTORG", "USE", "ORG", "CSECT", "EXTDEF", "EXTREF",
];

pub struct SicRules;

/// The instruction that `digits` are, if they are exactly one.
fn instruction(digits: &str) -> Option<Instruction> {
    let mut bytes = [0; 4];
    let bytes = bytes.get_mut(..digits.len() / 2)?;
    hex::decode_to_slice(digits, bytes).ok()?;
    decode(bytes, Machine::Xe).filter(|found| found.length as usize == bytes.len())
}

/// The code of an instruction with another base and address field.
fn with_field(instruction: Instruction, operand: MemoryOperand, base: Base, field: i64) -> String {
    let operand = Operand::Memory(MemoryOperand {
        base,
        field: field as i32,
        ..operand
    });
    hex::encode_upper(
        &*Instruction {
            operand,
            ..instruction
        }
        .encode(),
    )
}

fn field_bits(instruction: &Instruction, operand: MemoryOperand) -> u32 {
    match (operand.mode, instruction.length) {
        (Mode::Sic, _) => 15,
        (_, 4) => 20,
        _ => 12,
    }
}

impl MachineRules for SicRules {
    fn is_same_operation(&self, code: &str, other: &str, _: Target) -> bool {
        let opcode = |digits: &str| Some(u8::from_str_radix(digits.get(..2)?, 16).ok()? & !3);
        opcode(code) == opcode(other)
    }

    fn outline(&self, module: &Module, text: &Image) -> DecodedText {
        let mut outline = DecodedText::default();
        let code = find_code(module, text);
        // If the flow of control does not show register B, its only value anywhere will do.
        let bases: HashSet<u32> = code.values().filter_map(|&(_, base)| base).collect();
        let only_base = if bases.len() == 1 {
            bases.into_iter().next()
        } else {
            None
        };
        for (at, (instruction, base)) in code {
            outline
                .instructions
                .insert(at, (instruction.length, base.or(only_base)));
            outline.targets.extend(code_target(&instruction, at, base));
        }
        let words = module
            .modifications
            .iter()
            .filter(|it| it.field == Field::HalfBytes(6));
        outline.targets.extend(words.map(|it| it.at.offset));
        outline
    }

    fn is_directive(&self, operation: &str) -> bool {
        DIRECTIVES.contains(&operation)
    }

    fn sets_base(&self, operation: &str) -> bool {
        matches!(operation, "BASE" | "NOBASE")
    }

    fn address_field(&self, item: &Item, digits: &str, _: Target) -> Option<AddressField> {
        if item.role != ItemRole::Instruction {
            let value = i64::from_str_radix(digits, 16).ok()?;
            return (item.size == 3).then_some(AddressField {
                origin: FieldOrigin::Zero,
                value,
                bits: 24,
                is_address: false,
            });
        }
        // A wrong opcode, or lost zeros, need not hide the field.
        let padded = if digits.len() < item.code.len() && instruction(digits).is_none() {
            hypotheses::padded(item, digits)?
        } else {
            digits.to_owned()
        };
        let is_same_size = padded.len() == item.code.len();
        let found = if is_same_size {
            instruction(&format!("{}{}", &item.code[..2], &padded[2..]))?
        } else {
            instruction(&padded)?
        };
        let operand = found.reference()?;
        Some(AddressField {
            origin: match operand.base {
                Base::Zero => FieldOrigin::Zero,
                Base::Pc => FieldOrigin::NextInstruction,
                Base::Register => FieldOrigin::Base,
            },
            value: operand.field.into(),
            bits: field_bits(&found, operand),
            is_address: operand.mode != Mode::Immediate,
        })
    }

    fn encodings(&self, item: &Item, addresses: &Addresses, _: Target) -> Vec<String> {
        let Some(value) = addresses.operand else {
            return Vec::new();
        };
        if item.role != ItemRole::Instruction {
            return vec![format!("{:06X}", value & 0xFF_FFFF)];
        }
        let Some((right, operand)) =
            instruction(&item.code).and_then(|it| Some((it, it.reference()?)))
        else {
            return Vec::new();
        };
        let (from_pc, from_base) = (
            value - addresses.at - 3,
            addresses.base.map(|base| value - base),
        );
        let encode = |base, field| with_field(right, operand, base, field);
        let mut codes = Vec::new();
        if operand.base == Base::Zero {
            codes.push(encode(Base::Zero, value));
        }
        // Other addresses may change the choice between PC and BASE.
        if field_bits(&right, operand) == 12
            && (operand.base != Base::Zero || item.operand.equate.is_some())
        {
            codes.push(match from_base {
                Some(from_base @ 0..=4095) if !(-2048..2048).contains(&from_pc) => {
                    encode(Base::Register, from_base)
                }
                _ => encode(Base::Pc, from_pc),
            });
        }
        codes
    }

    fn size_rules(&self) -> &'static [SizeRule] {
        sizes::RULES
    }

    fn explain_instruction(&self, wrong: &WrongItem) -> Option<Vec<Hypothesis>> {
        hypotheses::explain(wrong)
    }

    fn arithmetic(&self, code: &str, addresses: &Addresses, _: Target) -> Option<String> {
        let right = instruction(code)?;
        let opcode = right.op as u8;
        let Operand::Memory(operand) = right.operand else {
            let registers = if right.length == 2 {
                ", and the registers are A 0, X 1, L 2, B 3, S 4, T 5"
            } else {
                ""
            };
            return Some(format!("{} is {opcode:02X}{registers}", right.op.name()));
        };
        let (x, field) = (u8::from(operand.indexed), operand.field);
        if operand.mode == Mode::Sic {
            return Some(format!(
                "opcode {opcode:02X}, x={x}, address {field:04X} give {code}"
            ));
        }
        let (n, i) = (operand.mode as u8 >> 1, operand.mode as u8 & 1);
        let [b, p, e] = [
            operand.base == Base::Register,
            operand.base == Base::Pc,
            right.length == 4,
        ]
        .map(u8::from);
        let from = |name: &str, origin: i64| {
            format!(
                "target {:04X} - {name} {origin:04X} = {:03X}",
                origin + i64::from(field),
                field & 0xFFF
            )
        };
        let sum = match (operand.base, addresses.base) {
            (Base::Pc, _) => from("PC", addresses.at + 3),
            (Base::Register, Some(base)) => from("BASE", base),
            _ => format!("field {field:03X}"),
        };
        Some(format!(
            "opcode {opcode:02X}, n={n} i={i} x={x} b={b} p={p} e={e}, {sum} give {code}"
        ))
    }

    fn placeholders(&self, module: &Module, text: &Image) -> Vec<Location> {
        let modified: HashSet<u32> = module
            .modifications
            .iter()
            .flat_map(|it| [it.at.offset, it.at.offset + 1])
            .collect();
        // Address 0 with an index follows a pointer in X, unless the program is somewhere else.
        let is_zero = |it: MemoryOperand| {
            (it.base, it.field) == (Base::Zero, 0)
                && it.mode != Mode::Immediate
                && (!it.indexed || module.is_absolute())
        };
        let code = find_code(module, text).into_iter();
        let unpatched = code.filter(|(address, (instruction, _))| {
            !modified.contains(&(address + 1)) && instruction.reference().is_some_and(is_zero)
        });
        unpatched
            .map(|(address, _)| Segment::Text.at(address))
            .collect()
    }

    fn misses_format_4(&self, modification: &Modification, text: &Image) -> bool {
        let flags = text.get(modification.at.offset);
        modification.field == Field::HalfBytes(5) && flags.is_some_and(|flags| flags & 0x70 != 0x10)
    }
}
