//! Which field of a MIPS instruction is wrong, and the arithmetic that gives it.

use super::clues::Aim;
use super::fixup::missing_fixup;
use super::pair::Pair;
use crate::grade::finding::{Cause, Finding};
use crate::grade::section::Item;
use crate::isa::Endian;
use crate::isa::mips::{Slot, decode};

/// The same operation and registers, whatever the lower half holds if it is an immediate.
pub fn has_same_operation(wanted: &[u8], given: &[u8], endian: Endian) -> bool {
    let upper = if endian == Endian::Big { 0..4 } else { 4..8 };
    // Zeros are too common to tell anything by.
    wanted[upper.clone()] != [0; 4] && wanted.get(upper.clone()) == given.get(upper)
}

pub fn aim(item: &Item, given: &[u8], endian: Endian) -> Option<Aim> {
    let [wanted, found] = [&item.bytes[..], given].map(|bytes| endian.read(bytes) as u32);
    let spec = decode(wanted).filter(|spec| spec.slots.last() == Some(&Slot::Branch))?;
    let is_placeholder = found != wanted && found as u16 == 0;
    let aim = Aim {
        origin: Some(item.at),
        target: item.at.segment.at(spec.target(wanted, item.at.offset)?),
        error: 4 * (i64::from(found as i16) - i64::from(wanted as i16)),
        bits: 18,
    };
    (wanted >> 16 == found >> 16 && !is_placeholder).then_some(aim)
}

pub fn diagnose(pair: &Pair, item: &Item, given: &[u8]) -> Option<Finding> {
    let [wanted, found] =
        [&item.bytes[..], given].map(|bytes| pair.target().endian.read(bytes) as u32);
    if found == wanted.swap_bytes() {
        return Some(
            Cause::WrongMachine
                .says("the bytes of the word are in the other order")
                .because(format!("the records are for {}", pair.target())),
        );
    }
    let Some(spec) = decode(wanted) else {
        return Some(
            Cause::Constant
                .says("this word has other bytes")
                .keyed(item.at.offset),
        );
    };
    let operands = spec.slots.iter().fold(0, |mask, slot| mask | slot.mask());
    let Some(&slot) = spec
        .slots
        .iter()
        .find(|slot| (wanted ^ found) & slot.mask() != 0)
        .filter(|_| (wanted ^ found) & !operands == 0)
    else {
        let rule = format!("{} with every operand zero is {:08X}", spec.name, spec.bits);
        return Some(
            Cause::Opcode
                .says("the opcode or function is wrong")
                .because(rule)
                .keyed(&spec.name),
        );
    };
    let slot = if slot == Slot::Memory && Slot::Rs.get(wanted ^ found) != 0 {
        Slot::Rs
    } else {
        slot
    };
    let ((low, width), value) = (slot.position(), slot.get(wanted));
    let bits = format!("bits {} to {low} hold {value:#X}", low + width - 1);
    Some(match slot {
        Slot::Branch => {
            let next = item.at.offset + 4;
            let target = spec.target(wanted, item.at.offset)?;
            let shift = pair.drift.at(item.at.segment.at(target)) - pair.drift.at(item.at);
            let error = i64::from(found as i16) - i64::from(wanted as i16) - shift / 4;
            let finding = match error {
                0 => return None,
                _ if found as i16 == 0 && target > next => missing_fixup(),
                _ => Cause::Displacement
                    .says(format!("the branch is off by {error:+} words"))
                    .keyed(error),
            };
            finding.because(format!(
                "(target {target:08X} - next instruction {next:08X}) / 4 = {}",
                wanted as i16
            ))
        }
        Slot::Signed
        | Slot::Unsigned
        | Slot::Memory
        | Slot::Jump
        | Slot::Number(..)
        | Slot::Width
        | Slot::TopBit => {
            let finding = Cause::Displacement.says("the immediate field is wrong");
            if item.relocation.is_some() {
                finding.because("a field that an M record fills is zero until it is loaded")
            } else {
                finding.because(bits).keyed(item.at.offset)
            }
        }
        _ => Cause::Register
            .says("a register field is wrong")
            .because(bits)
            .keyed(&spec.name),
    })
}

impl crate::isa::Target {
    pub(in crate::grade) fn is_mips(self) -> bool {
        self.machine == crate::isa::Machine::Mips
    }
}
