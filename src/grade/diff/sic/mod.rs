//! Which field of a SIC or SIC/XE instruction is wrong, and the arithmetic that gives it.

mod address;

pub use address::{aim, error_in_number, uses_literal};

use super::fixup::missing_fixup;
use super::pair::Pair;
use crate::grade::finding::{Cause, Finding};
use crate::grade::reference;
use crate::grade::section::Item;
use crate::isa::Machine;
use crate::isa::sic::{Base, Instruction, MemoryOperand, Mode, Opcode, Operand, Shape, decode};

/// The key of a finding that an instruction is in the other machine's format.
const OTHER_FORMAT: &str = "format";
const MODE_BITS: &str = "n and i";

/// Whether the first six bits are the same.
pub fn has_same_operation(wanted: &[u8], given: &[u8]) -> bool {
    matches!(*given, [high, low, ..] if high == wanted[0] && low >> 2 == wanted[1] >> 2)
}

/// Whether format 3 has become format 4 or the reverse, with the e bit to match.
pub fn is_other_format(wanted: &[u8], given: &[u8]) -> bool {
    matches!((wanted.len(), given.len()), (6, 8) | (8, 6)) && (wanted[2] ^ given[2]) & 1 == 1
}

pub fn diagnose(pair: &Pair, item: &Item, given: &[u8]) -> Option<Finding> {
    let Some(wanted) = decode(&item.bytes, Machine::Xe) else {
        return Some(Cause::Register.says("this instruction has other bytes"));
    };
    let (name, opcode) = (wanted.op.name(), wanted.op as u8);
    if Opcode::from_code(given[0] & !3) != Some(wanted.op)
        || item.bytes.len() < 3 && given[0] != opcode
    {
        let finding = Cause::Opcode.says("the opcode is wrong");
        return Some(
            finding
                .because(format!("{name} is {opcode:02X}"))
                .keyed(name),
        );
    }
    let Operand::Memory(reference) = wanted.operand else {
        let rule = match wanted.op.shape() {
            Shape::Shift => "a shift stores its count less one",
            _ => "A is 0, X 1, L 2, B 3, S 4 and T 5, and an unused half is 0",
        };
        let finding = Cause::Register.says("the second byte is wrong");
        return Some(finding.because(rule).keyed(rule));
    };
    let finding = match decode(given, Machine::Xe).map(|found| (found.operand, found.length)) {
        _ if given[1..] == item.bytes[1..]
            && reference.mode != Mode::Sic
            && is_surely_xe(&wanted, reference) =>
        {
            other_mode(given[0] & 3, reference.mode)
        }
        Some((Operand::Memory(found), length)) if length == wanted.length => {
            compare_references(pair, item, &wanted, reference, found)?
        }
        _ if (given[0] & 3 == 0) != (reference.mode == Mode::Sic) => other_format(),
        _ => Cause::AddressingMode
            .says("the x, b, p and e bits are wrong")
            .keyed("illegal"),
    };
    let arithmetic = || Some(arithmetic(&wanted, reference, item));
    Some(Finding {
        explanation: finding.explanation.or_else(arithmetic),
        ..finding
    })
}

/// Whether the flags after the first byte could not be part of a standard SIC address by chance.
fn is_surely_xe(instruction: &Instruction, reference: MemoryOperand) -> bool {
    reference.base != Base::Zero || instruction.length == 4
}

fn other_format() -> Finding {
    Cause::AddressingMode
        .says("the instruction is in the other machine's format")
        .keyed(OTHER_FORMAT)
}

fn other_mode(bits: u8, wanted: Mode) -> Finding {
    let name = |bits: u8| ["both clear", "immediate", "indirect", "simple"][usize::from(bits)];
    let message = format!(
        "the n and i bits are {}, and should be {}",
        name(bits),
        name(wanted as u8)
    );
    Cause::AddressingMode.says(message).keyed(MODE_BITS)
}

fn compare_references(
    pair: &Pair,
    item: &Item,
    instruction: &Instruction,
    wanted: MemoryOperand,
    found: MemoryOperand,
) -> Option<Finding> {
    if (wanted.mode == Mode::Sic) != (found.mode == Mode::Sic) {
        return Some(other_format());
    }
    if found.mode != wanted.mode {
        return Some(other_mode(found.mode as u8, wanted.mode));
    }
    let is_ahead = wanted.mode != Mode::Immediate
        && address::target(item, instruction).is_some_and(|to| to > item.at.offset);
    // A displacement of zero leaves only the flags to fix, which two passes may simply have forgotten.
    let is_one_pass = !pair.text.fixups.is_empty() || pair.has_finding(Cause::MissingFixup);
    let was_left = wanted.field != 0 || wanted.base != Base::Zero && is_one_pass;
    if (item.is_forward || is_ahead) && was_left && (found.base, found.field) == (Base::Zero, 0) {
        return Some(missing_fixup());
    }
    if found.indexed != wanted.indexed {
        let message = if wanted.indexed {
            "the x bit is not set"
        } else {
            "the x bit is set"
        };
        return Some(Cause::IndexBit.says(message).keyed(wanted.indexed));
    }
    if found.base == wanted.base {
        return address::diagnose(pair, item, instruction, wanted, found);
    }
    if address::is_reached_anyway(pair, item, instruction, found) {
        return None;
    }
    let name = |base| match base {
        Base::Zero => "direct",
        Base::Pc => "PC-relative",
        Base::Register => "base-relative",
    };
    let why = match (found.base, wanted.base) {
        (Base::Pc, Base::Register) => ": the target is out of PC's reach, so BASE is used",
        (Base::Register, Base::Pc) => ": BASE is used only where PC does not reach",
        _ => "",
    };
    let message = format!(
        "the addressing is {}, and should be {}{why}",
        name(found.base),
        name(wanted.base)
    );
    Some(Cause::AddressingMode.says(message).keyed("b and p"))
}

/// How the right bytes come about.
fn arithmetic(instruction: &Instruction, reference: MemoryOperand, item: &Item) -> String {
    let MemoryOperand {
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
        .filter(|item| item.is_instruction() && item.bytes.len() >= 3)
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
    } else if findings.iter().any(|finding| finding.key == MODE_BITS) {
        // Elsewhere the flags show that the assembler knows SIC/XE, and only leaves n and i clear.
        for finding in findings.iter_mut().filter(|finding| is_of_format(finding)) {
            finding.key = MODE_BITS.into();
        }
    }
    findings
}
