//! MIPS, as the stages see it.
//!
//! A MIPS object keeps its addresses in M and D records. Only a branch has one in its code.

use super::explain::{Hypothesis, WrongItem};
use super::finding::Cause;
use super::items::{Item, ItemRole};
use super::machine::{AddressField, Addresses, DecodedText, FieldOrigin, MachineRules};
use crate::image::Image;
use crate::isa::Target;
use crate::isa::mips::{Slot, decode};
use crate::object::Module;

pub struct MipsRules;

fn word(digits: &str, target: Target) -> Option<u32> {
    let mut bytes = [0; 4];
    hex::decode_to_slice(digits, &mut bytes).ok()?;
    Some(target.endian.read(&bytes) as u32)
}

/// The word of an item that is a branch.
fn branch(item: &Item, digits: &str, target: Target) -> Option<u32> {
    let word = word(digits, target)?;
    (item.role == ItemRole::Instruction && decode(word)?.slots.contains(&Slot::Branch))
        .then_some(word)
}

impl MachineRules for MipsRules {
    fn is_same_operation(&self, code: &str, other: &str, target: Target) -> bool {
        // Most instructions share a few opcodes, so the first two registers must agree as well.
        let upper_half = |digits: &str| {
            let bytes: [u8; 4] = hex::decode(digits).ok()?.try_into().ok()?;
            Some(target.endian.read(&bytes) >> 16)
        };
        let reversed = hex::decode(code)
            .map(|bytes| hex::encode_upper(Vec::from_iter(bytes.into_iter().rev())));
        upper_half(code) == upper_half(other) || reversed.is_ok_and(|it| it == other)
    }

    fn alignment(&self, item: &Item) -> u32 {
        match &*item.operation().to_ascii_lowercase() {
            ".half" => 2,
            ".word" | ".float" => 4,
            ".double" => 8,
            _ => 1,
        }
    }

    fn outline(&self, _: &Module, text: &Image) -> DecodedText {
        let words = text
            .bytes()
            .map(|(address, _)| address)
            .filter(|address| address % 4 == 0);
        DecodedText {
            instructions: words.map(|address| (address, (4, None))).collect(),
            targets: Vec::new(),
        }
    }

    fn address_field(&self, item: &Item, digits: &str, target: Target) -> Option<AddressField> {
        let words = branch(item, digits, target)? as i16;
        Some(AddressField {
            origin: FieldOrigin::NextInstruction,
            value: 4 * i64::from(words),
            bits: 18,
            is_address: true,
        })
    }

    fn encodings(&self, item: &Item, addresses: &Addresses, target: Target) -> Vec<String> {
        let Some((word, to)) = branch(item, &item.code, target).zip(addresses.operand) else {
            return Vec::new();
        };
        let word =
            word & !Slot::Branch.mask() | Slot::Branch.place(((to - addresses.at - 4) / 4) as u32);
        vec![hex::encode_upper(&*target.endian.bytes(word.into(), 4))]
    }

    fn explain_instruction(&self, wrong: &WrongItem) -> Option<Vec<Hypothesis>> {
        let target = wrong.section.target();
        let (right, given) = (word(wrong.expected, target)?, word(wrong.actual, target)?);
        if given == right.swap_bytes() {
            return Some(vec![
                Cause::WrongMachine
                    .says("words are written in the other byte order")
                    .into(),
            ]);
        }
        let spec = decode(right)?;
        let is_immediate = |slot: &&Slot| {
            matches!(
                slot,
                Slot::Signed | Slot::Unsigned | Slot::Memory | Slot::Branch | Slot::Jump
            )
        };
        let operands = spec.slots.iter().fold(0, |mask, slot| mask | slot.mask());
        let immediate = spec
            .slots
            .iter()
            .find(is_immediate)
            .map_or(0, |slot| slot.place(u32::MAX));
        let changed = right ^ given;
        let explanation = if changed & operands == 0 {
            Cause::Opcode.says("the opcode table has a wrong entry")
        } else if changed & !(operands & !immediate) == 0 {
            Cause::Register.says("a register or a count is wrong")
        } else if changed & !immediate == 0 {
            Cause::Displacement.says(wrong_immediate(
                right as i16,
                given as i16,
                spec.slots.contains(&Slot::Branch),
            )?)
        } else {
            return None;
        };
        Some(vec![explanation.into()])
    }

    fn arithmetic(&self, code: &str, _: &Addresses, target: Target) -> Option<String> {
        let word = word(code, target)?;
        let field = |low: u32, bits: u32| word >> low & ((1 << bits) - 1);
        let (opcode, rs, rt) = (field(26, 6), field(21, 5), field(16, 5));
        Some(match opcode {
            0 => format!(
                "opcode 0, rs {rs}, rt {rt}, rd {}, shift {} and function {:02X} give {word:08X}",
                field(11, 5),
                field(6, 5),
                field(0, 6)
            ),
            2 | 3 => format!(
                "opcode {opcode:02X} and word number {:X} give {word:08X}",
                field(0, 26)
            ),
            _ => format!(
                "opcode {opcode:02X}, rs {rs}, rt {rt} and immediate {:04X} give {word:08X}",
                field(0, 16)
            ),
        })
    }
}

fn wrong_immediate(right: i16, given: i16, is_branch: bool) -> Option<&'static str> {
    let (right, given) = (i64::from(right), i64::from(given));
    Some(match () {
        _ if is_branch && given == right + 1 => {
            "a branch is counted from its own address, and not from the next instruction's"
        }
        _ if is_branch && [4 * right, 4 * right + 4].contains(&given) => {
            "a branch counts bytes, and not words"
        }
        _ if given == -right => "the immediate has the wrong sign",
        _ if given == 0 => "the field is left at 0",
        _ if Some(given) == super::counter::decimal_digits(right) => {
            "a decimal number is copied as if it were hex"
        }
        _ => return None,
    })
}
