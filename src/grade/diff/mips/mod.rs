//! Which field of a MIPS instruction is wrong, and the arithmetic that gives it.

use super::bytes::missing_fixup;
use super::section::Pair;
use crate::grade::finding::{Cause, Finding};
use crate::grade::reference::Item;
use crate::isa::Target;
use crate::isa::mips::{Slot, decode};

/// The same operation and registers, whatever the lower half holds if it is an immediate.
pub fn resembles(wanted: &[u8], given: &[u8], target: Target) -> bool {
    let [wanted, given] = [wanted, given].map(|bytes| target.endian.read(bytes));
    if wanted >> 26 == 0 {
        wanted == given
    } else {
        wanted >> 16 == given >> 16
    }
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
            let shift = pair.shifts.at(item.at.segment.at(target)) - pair.shifts.at(item.at);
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
            let rule = if value == 0 {
                "a field that an M record fills is zero until it is loaded".into()
            } else {
                bits
            };
            Cause::Displacement
                .says("the immediate field is wrong")
                .keyed(if value == 0 { 0 } else { item.at.offset + 1 })
                .because(rule)
        }
        _ => Cause::Register
            .says("a register field is wrong")
            .because(bits)
            .keyed(&spec.name),
    })
}
