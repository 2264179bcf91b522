//! Which field of a SIC or SIC/XE instruction is wrong, and the arithmetic that gives it.

use super::bytes::missing_fixup;
use super::section::Pair;
use crate::grade::finding::{Cause, Finding};
use crate::grade::reference::{self, Item};
use crate::isa::Segment;
use crate::isa::sic::{Base, Instruction, Mode, Op, Operand, Reference, Shape, decode};

/// The key of a finding that an instruction is in the other machine's format.
const OTHER_FORMAT: &str = "format";

/// The same operation and length, whatever the address.
pub fn resembles(wanted: &[u8], given: &[u8]) -> bool {
    let is_extended = |bytes: &[u8]| bytes[0] & 3 != 0 && bytes[1] & 0x10 != 0;
    if wanted.len() < 3 {
        wanted == given
    } else {
        wanted[0] >> 2 == given[0] >> 2 && is_extended(wanted) == is_extended(given)
    }
}

pub fn diagnose(pair: &Pair, item: &Item, given: &[u8]) -> Option<Finding> {
    let wanted = decode(&item.bytes, true)?;
    let (name, opcode) = (wanted.op.name(), wanted.op as u8);
    if Op::from_code(given[0] & !3) != Some(wanted.op) || item.bytes.len() < 3 && given[0] != opcode
    {
        return Some(
            Cause::Opcode
                .says("the opcode is wrong")
                .because(format!("{name} is {opcode:02X}"))
                .keyed(name),
        );
    }
    let Operand::Memory(reference) = wanted.operand else {
        let rule = match wanted.op.shape() {
            Shape::Shift => "a shift stores its count less one",
            _ => "A is 0, X 1, L 2, B 3, S 4 and T 5, and an unused half is 0",
        };
        return Some(
            Cause::Register
                .says("the second byte is wrong")
                .because(rule)
                .keyed(rule),
        );
    };
    let arithmetic = arithmetic(&wanted, reference, item);
    let finding =
        match decode(given, true).map(|instruction| (instruction.operand, instruction.length)) {
            Some((Operand::Memory(found), length)) if length == wanted.length => {
                compare_references(pair, item, &wanted, reference, found)?
            }
            _ => Cause::AddressingMode
                .says("the n, i, x, b, p and e bits are wrong")
                .keyed("illegal"),
        };
    Some(Finding {
        explanation: finding.explanation.or(Some(arithmetic)),
        ..finding
    })
}

fn compare_references(
    pair: &Pair,
    item: &Item,
    instruction: &Instruction,
    wanted: Reference,
    found: Reference,
) -> Option<Finding> {
    let target = instruction
        .target(item.at.offset)
        .or_else(|| Some(item.base? + wanted.field as u32));
    let is_forward = pair.expected.fixups.contains(&item.last())
        || target.is_some_and(|target| target > item.at.offset && wanted.mode != Mode::Immediate);
    if (wanted.mode == Mode::Sic) != (found.mode == Mode::Sic) {
        return Some(
            Cause::AddressingMode
                .says("the instruction is in the other machine's format")
                .keyed(OTHER_FORMAT),
        );
    }
    if is_forward
        && found.mode == wanted.mode
        && (found.base, found.field) == (Base::Zero, 0)
        && (wanted.base, wanted.field) != (Base::Zero, 0)
    {
        return Some(missing_fixup());
    }
    if (found.mode, found.base) != (wanted.mode, wanted.base) {
        let message = format!(
            "the addressing is {}, and should be {}",
            addressing(found),
            addressing(wanted)
        );
        let key = if found.mode == wanted.mode {
            format!("{:?} {:?}", wanted.base, found.base)
        } else {
            format!("{:?} {:?}", wanted.mode, found.mode)
        };
        return Some(Cause::AddressingMode.says(message).keyed(key));
    }
    if found.indexed != wanted.indexed {
        return Some(
            Cause::IndexBit
                .says(if wanted.indexed {
                    "the x bit is not set"
                } else {
                    "the x bit is set"
                })
                .keyed(wanted.indexed),
        );
    }
    let shift = |address: u32| pair.shifts.at(Segment::Text.at(address));
    let origin_shift = match wanted.base {
        Base::Zero => 0,
        Base::Pc => shift(item.at.offset),
        Base::Register => item.base.map_or(0, shift),
    };
    // With B unknown, a displacement from it cannot be followed through a shift.
    let Some(target) = target else {
        return pair.shifts.is_empty().then(|| {
            Cause::Displacement
                .says("the displacement is wrong")
                .keyed(found.field - wanted.field)
        });
    };
    let error = i64::from(found.field - wanted.field) - (shift(target) - origin_shift);
    if error == 0 || pair.shifts.excuses(Segment::Text.at(target), error) {
        return None;
    }
    if let Some(finding) = pair.blame_last_space(Segment::Text.at(target), error) {
        return Some(finding);
    }
    let message = match (error, wanted.base) {
        (3, Base::Pc) => "the displacement is 3 too large, as if PC were this instruction's address and not the next one's".into(),
        (_, Base::Zero) => format!("the address field is off by {error:+}"),
        _ => format!("the displacement is off by {error:+}"),
    };
    Some(Cause::Displacement.says(message).keyed(error))
}

fn addressing(reference: Reference) -> String {
    let mode = ["SIC", "immediate", "indirect", "simple"][reference.mode as usize];
    format!(
        "{mode} and {}",
        ["direct", "PC-relative", "base-relative"][reference.base as usize]
    )
}

/// How the right bytes come about.
fn arithmetic(instruction: &Instruction, reference: Reference, item: &Item) -> String {
    let Reference {
        mode,
        base,
        indexed,
        field,
    } = reference;
    let x = u8::from(indexed);
    let bytes = hex::encode_upper(&item.bytes);
    if mode == Mode::Sic {
        return format!(
            "opcode {:02X}, x={x}, address {field:04X} give {bytes}",
            instruction.op as u8
        );
    }
    let next = item.at.offset + instruction.length;
    let digits = if instruction.length == 4 { 5 } else { 3 };
    let stored = field as u32 & ((1 << (4 * digits)) - 1);
    let sum = match (base, item.base) {
        (Base::Pc, _) => format!(
            "target {:04X} - PC {next:04X} = {stored:03X}",
            next.wrapping_add_signed(field)
        ),
        (Base::Register, Some(base)) => {
            format!("target {:04X} - B {base:04X} = {stored:03X}", base + stored)
        }
        (Base::Register, None) => format!("target - B = {stored:03X}"),
        (Base::Zero, _) => format!("address {stored:0digits$X}"),
    };
    let [b, p, e] = [
        base == Base::Register,
        base == Base::Pc,
        instruction.length == 4,
    ]
    .map(u8::from);
    format!(
        "opcode {:02X}, n={} i={} x={x} b={b} p={p} e={e}, {sum} give {bytes}",
        instruction.op as u8,
        mode as u8 >> 1,
        mode as u8 & 1
    )
}

/// If most instructions are in the other machine's format, that is one fault, and it explains
/// their modifications too.
pub fn blame_machine(mut findings: Vec<Finding>, reference: &reference::Reference) -> Vec<Finding> {
    let items = reference.sections.iter().flat_map(|section| &section.items);
    let with_address = items
        .filter(|item| item.is_instruction && item.bytes.len() >= 3)
        .count();
    let is_of_format = |finding: &Finding| finding.key == OTHER_FORMAT;
    if 2 * findings
        .iter()
        .filter(|finding| is_of_format(finding))
        .count()
        > with_address.max(2)
    {
        findings.retain(|finding| finding.cause != Cause::ExtraModification);
        for finding in findings.iter_mut().filter(|finding| is_of_format(finding)) {
            finding.cause = Cause::WrongMachine;
            finding.message = "the program is assembled for the other of SIC and SIC/XE".into();
        }
    }
    findings
}
