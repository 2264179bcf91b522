//! SIC and SIC/XE, as the stages see them.

use foldhash::HashSet;

use super::finding::Cause::{self, AddressingMode, Displacement, IndexBit, Register};
use super::items::{ExpectedSection, Item, ItemRole};
use super::machine::{AddressField, Addresses, DecodedText, FieldOrigin, MachineRules};
use crate::image::Image;
use crate::isa::sic::{Base, Instruction, MemoryOperand, Mode, Opcode, Operand, Shape, decode};
use crate::isa::{Field, Location, Machine, Segment, Target};
use crate::object::{Modification, Module};
use crate::view::disasm::sic::{code_target, find_code};

pub struct SicRules;

/// The instruction that `digits` are, if they are exactly one.
fn instruction(digits: &str) -> Option<Instruction> {
    let mut bytes = [0; 4];
    let bytes = bytes.get_mut(..digits.len() / 2)?;
    hex::decode_to_slice(digits, bytes).ok()?;
    decode(bytes, Machine::Xe).filter(|found| found.length as usize == bytes.len())
}

fn first_byte(digits: &str) -> Option<u8> {
    u8::from_str_radix(digits.get(..2)?, 16).ok()
}

fn has_same_opcode(code: &str, other: &str) -> bool {
    let opcode = |digits| Some(first_byte(digits)? & !3);
    opcode(code) == opcode(other)
}

/// Code may be padded as a whole, and not field by field. Then `0DC25F` stands for `DC025F`.
fn without_front_zeros<'a>(code: &str, digits: &'a str) -> &'a str {
    let opcode = code[..2].trim_start_matches('0');
    let rest = digits.trim_start_matches('0');
    // `004033` for `044033` has a wrong opcode, and an address that happens to start with a 4.
    let is_telling = opcode.len() == 2 || opcode.len() == 1 && digits.get(2..) != code.get(2..);
    let is_shifted = digits.len() == code.len()
        && code.len() > 4
        && is_telling
        && rest.starts_with(opcode)
        && rest.len() - opcode.len() < code.len() - 2;
    if is_shifted { rest } else { digits }
}

fn field_bits(instruction: &Instruction, operand: MemoryOperand) -> u32 {
    match (operand.mode, instruction.length) {
        (Mode::Sic, _) => 15,
        (_, 4) => 20,
        _ => 12,
    }
}

impl SicRules {
    /// Wrong code with the right opcode and any lost zeros put back, so that its field can be read.
    fn mended(&self, item: &Item, digits: &str) -> Option<String> {
        let unpadded = without_front_zeros(&item.code, digits);
        let is_unpadded = unpadded != digits || instruction(digits).is_none();
        let mut digits = digits.to_owned();
        if unpadded.len() < item.code.len() && is_unpadded {
            digits = self.padded(&item.code, &digits)?;
        }
        let is_other_machine = self.is_for_other_machine(item, &item.code, &digits) == Some(true);
        if digits.len() == item.code.len() && !is_other_machine {
            digits.replace_range(..2, &item.code[..2]);
        }
        Some(digits)
    }
}

impl MachineRules for SicRules {
    fn is_same_operation(&self, code: &str, other: &str, _: Target) -> bool {
        has_same_opcode(code, other)
    }

    fn layout(&self, code: &str, _: Target) -> Vec<(&'static str, Cause, u32)> {
        let (opcode, index) = (("opcode", Cause::Opcode, 8), ("x", IndexBit, 1));
        let format_2 = || vec![opcode, ("r1", Register, 4), ("r2", Register, 4)];
        let Some(right) = instruction(code) else {
            // `CLEAR F` can be assembled, although it cannot run.
            return if code.len() == 4 {
                format_2()
            } else {
                Vec::new()
            };
        };
        let [n, i, b, p, e] = ["n", "i", "b", "p", "e"].map(|name| (name, AddressingMode, 1));
        match right.operand {
            Operand::None => vec![opcode],
            Operand::Pair(..) => format_2(),
            Operand::Memory(operand) => {
                let last = match field_bits(&right, operand) {
                    15 => return vec![opcode, index, ("address", Displacement, 15)],
                    20 => ("address", Displacement, 20),
                    _ => ("disp", Displacement, 12),
                };
                vec![("opcode", Cause::Opcode, 6), n, i, index, b, p, e, last]
            }
        }
    }

    fn is_for_other_machine(&self, item: &Item, code: &str, digits: &str) -> Option<bool> {
        let right = instruction(code).filter(|_| item.role == ItemRole::Instruction)?;
        // Many assemblers write RSUB as a fixed text, so it says little.
        let is_fixed = right.op == Opcode::Rsub && code == digits;
        if right.length != 3 || digits.len() != 6 || is_fixed || !has_same_opcode(code, digits) {
            return None;
        }
        let has_other_bits = (first_byte(code)? & 3 == 0) != (first_byte(digits)? & 3 == 0);
        // SIC has no relative addresses. So if a displacement is right, only n and i are wrong.
        let is_relative = right.reference().is_some_and(|it| it.base != Base::Zero);
        Some(has_other_bits && !(is_relative && code.get(2..) == digits.get(2..)))
    }

    fn is_other_format(&self, code: &str, digits: &str) -> bool {
        has_same_opcode(code, digits) && (instruction(digits).is_some() || digits.len() == 6)
    }

    fn padded(&self, code: &str, digits: &str) -> Option<String> {
        let opcode = &code[..2];
        let digits = without_front_zeros(code, digits);
        let rest = match digits.strip_prefix(opcode) {
            Some(rest) => rest,
            None => digits.strip_prefix(opcode.strip_prefix('0')?)?,
        };
        let zeros = "0".repeat(code.len().checked_sub(2 + rest.len())?);
        // In formats 3 and 4, the digit with x, b, p and e comes before the field.
        let operand = instruction(code)?.reference();
        let flags_in = |digits: &str| u32::from_str_radix(digits.get(..1)?, 16).ok();
        let (right, given) = (flags_in(&code[2..]).unwrap_or(0), flags_in(rest));
        // The first digit is taken for that one, unless a 0 is nearer to it.
        let keeps_flags = operand.is_some_and(|it| it.mode != Mode::Sic || right >= 8)
            && given.is_some_and(|it| (it ^ right).count_ones() < right.count_ones().max(1));
        let (flags, field) = rest.split_at(usize::from(keeps_flags));
        Some(format!("{opcode}{flags}{zeros}{field}"))
    }

    fn outline(&self, module: &Module, text: &Image) -> DecodedText {
        let mut outline = DecodedText::default();
        let code = find_code(module, text);
        // If the flow of control does not show register B, its only value anywhere will do.
        let bases: HashSet<u32> = code.values().filter_map(|&(_, base)| base).collect();
        let only_base = bases.iter().next().copied().filter(|_| bases.len() == 1);
        for (at, (instruction, base)) in code {
            let size = instruction.length;
            outline.instructions.insert(at, (size, base.or(only_base)));
            outline.targets.extend(code_target(&instruction, at, base));
        }
        for modification in &module.modifications {
            if modification.field == Field::HalfBytes(6) {
                outline.targets.push(modification.at.offset);
            }
        }
        outline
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
        let found = match digits == item.code {
            true => instruction(digits)?,
            false => instruction(&self.mended(item, digits)?)?,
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

    fn encodings(&self, section: &ExpectedSection, item: &Item, at: Addresses) -> Vec<String> {
        let Some(value) = at.operand else {
            return Vec::new();
        };
        if item.role != ItemRole::Instruction {
            return vec![format!("{:06X}", value & 0xFF_FFFF)];
        }
        let Some(right) = instruction(&item.code) else {
            return Vec::new();
        };
        let Some(operand) = right.reference() else {
            return Vec::new();
        };
        let encode = |mode, base, field: i64| {
            let operand = Operand::Memory(MemoryOperand {
                mode,
                base,
                field: field as i32,
                ..operand
            });
            hex::encode_upper(&*Instruction { operand, ..right }.encode())
        };
        let (mode, from_pc) = (operand.mode, value - at.at - 3);
        let is_near = (-2048..2048).contains(&from_pc);
        let from_base = at.base.map(|base| value - base);
        let from_base = from_base.filter(|distance| (0..4096).contains(distance));
        let mut codes = Vec::new();
        if operand.base == Base::Zero {
            codes.push(encode(mode, Base::Zero, value));
        }
        // An address past the end of memory runs over into the x bit.
        if mode == Mode::Sic && (0x8000..0x10000).contains(&value) {
            codes.push(format!("{}{value:04X}", &item.code[..2]));
        }
        let is_relative = operand.base != Base::Zero;
        if field_bits(&right, operand) != 12 || !is_relative && !at.is_taken_for_label {
            return codes;
        }
        // Other addresses may change the choice between PC and BASE.
        codes.push(match from_base {
            Some(from_base) if !is_near => encode(mode, Base::Register, from_base),
            _ => encode(mode, Base::Pc, from_pc),
        });
        if section.accepts_any_addressing && is_relative {
            codes.extend(from_base.map(|distance| encode(mode, Base::Register, distance)));
            // A whole address is valid only in a program that is never moved.
            if section.module.is_absolute() && value < 0x1000 {
                codes.push(encode(mode, Base::Zero, value));
            }
            if section.module.is_absolute() && value < 0x8000 && mode == Mode::Simple {
                codes.push(encode(Mode::Sic, Base::Zero, value));
            }
        }
        codes
    }

    fn arithmetic(&self, code: &str, addresses: Addresses) -> Option<String> {
        let right = instruction(code)?;
        let opcode = format!("{} is {:02X}", right.op.name(), right.op as u8);
        let (name, origin, field) = match (right.operand, addresses.base) {
            (Operand::Pair(..), _) if right.op.shape() == Shape::Shift => {
                return Some(opcode + ", and the second field is the count less 1");
            }
            (Operand::Pair(..), _) if right.op.shape() == Shape::Number => {
                return Some(opcode + ", and the first field is the number");
            }
            (Operand::Pair(..), _) => {
                return Some(opcode + ", and the registers are A 0, X 1, L 2, B 3, S 4, T 5");
            }
            (Operand::Memory(it), _) if it.base == Base::Pc => ("PC", addresses.at + 3, it.field),
            (Operand::Memory(it), Some(base)) if it.base == Base::Register => {
                ("BASE", base, it.field)
            }
            (Operand::Memory(it), _)
                if it.mode != Mode::Sic && it.base == Base::Zero && right.op != Opcode::Rsub =>
            {
                let field = it.field;
                return Some(format!(
                    "{opcode}, and the field holds {field:X} itself, so b and p are 0"
                ));
            }
            (Operand::Memory(it), _) if right.op != Opcode::Rsub && it.mode == Mode::Sic => {
                return Some(format!("{opcode}, and the address is {:04X}", it.field));
            }
            _ if right.op == Opcode::Rsub => return Some(opcode + ", and it has no operand"),
            _ => return Some(opcode),
        };
        let (target, field) = (origin + i64::from(field), field & 0xFFF);
        Some(format!(
            "{opcode}, and target {target:04X} - {name} {origin:04X} = {field:03X}"
        ))
    }

    fn placeholders(&self, module: &Module, text: &Image) -> Vec<Location> {
        let mut modified = HashSet::default();
        for modification in &module.modifications {
            modified.extend([modification.at.offset, modification.at.offset + 1]);
        }
        // Address 0 with an index follows a pointer in X, unless the program is somewhere else.
        let is_zero = |it: MemoryOperand| {
            (it.base, it.field) == (Base::Zero, 0)
                && it.mode != Mode::Immediate
                && (!it.indexed || module.is_absolute())
        };
        let mut unpatched = Vec::new();
        for (address, (instruction, _)) in find_code(module, text) {
            if !modified.contains(&(address + 1)) && instruction.reference().is_some_and(is_zero) {
                unpatched.push(Segment::Text.at(address));
            }
        }
        unpatched
    }

    fn misses_format_4(&self, modification: &Modification, text: &Image) -> bool {
        let flags = text.get(modification.at.offset);
        modification.field == Field::HalfBytes(5) && flags.is_some_and(|flags| flags & 0x70 != 0x10)
    }
}
