//! The mistakes that give a SIC or SIC/XE instruction the wrong digits.
//!
//! The digits are taken apart into the opcode, the addressing bits and the address field. Each
//! part that differs needs a hypothesis, or the instruction stays unexplained.

use super::{field_bits, instruction, with_field};
use crate::diff::counter::decimal_digits;
use crate::diff::explain::{Hypothesis, WrongItem, without_zeros};
use crate::diff::finding::{Cause, Explanation};
use crate::diff::items::{Item, ItemRole};
use crate::isa::sic::{Base, Instruction, MemoryOperand, Mode, Opcode, Operand, Shape};

pub fn explain(wrong: &WrongItem) -> Option<Vec<Hypothesis>> {
    let right = instruction(wrong.expected)?;
    if wrong.actual.len() == wrong.expected.len() {
        return same_size(wrong, right, wrong.actual);
    }
    if let Some(explanation) = other_format(wrong, right) {
        return Some(vec![explanation.into()]);
    }
    // Lost zeros may hide a second mistake. With the opcode wrong too, anything would fit.
    let padded = padded(wrong.item, wrong.actual)?;
    let mut hypotheses = same_size(wrong, right, &padded)?;
    let lost = Cause::DroppedDigit.says("leading zeros are not written");
    hypotheses.push(lost.into());
    Some(hypotheses)
}

/// The digits at their full length, if the opcode or the address field has lost its leading zeros.
pub fn padded(item: &Item, digits: &str) -> Option<String> {
    let opcode = &item.code[..2];
    let short_opcode = &opcode[1..];
    let rest = digits.strip_prefix(opcode).or_else(|| {
        digits
            .strip_prefix(short_opcode)
            .filter(|_| without_zeros(opcode, short_opcode))
    })?;
    let zeros = "0".repeat(item.code.len().checked_sub(2 + rest.len())?);
    // In formats 3 and 4, the digit with x, b, p and e comes before the field.
    let has_flags = instruction(&item.code)?
        .reference()
        .is_some_and(|it| it.mode != Mode::Sic);
    let keeps_flags =
        (has_flags || item.code[2..].starts_with('8')) && rest.starts_with(&item.code[2..3]);
    let (flags, field) = rest.split_at(usize::from(keeps_flags));
    Some(format!("{opcode}{flags}{zeros}{field}"))
}

fn other_format(wrong: &WrongItem, right: Instruction) -> Option<Explanation> {
    let actual = wrong.actual;
    let has_opcode = u8::from_str_radix(actual.get(..2)?, 16).ok()? & !3 == right.op as u8;
    let is_legal = instruction(actual).is_some() || actual.len() == 6 && right.length != 3;
    let formats = format!("it is format {}, which takes {0} bytes", right.length);
    (has_opcode && is_legal).then(|| {
        Cause::InstructionSize
            .says("an instruction is written in another format")
            .because(formats)
    })
}

fn same_size(wrong: &WrongItem, right: Instruction, actual: &str) -> Option<Vec<Hypothesis>> {
    let first_byte = u8::from_str_radix(&actual[..2], 16).ok()?;
    let right_first = right.encode()[0];
    let opcode = || {
        let name = right.op.name();
        let mode = if right_first == right.op as u8 {
            String::new()
        } else {
            format!(", and the n and i bits make that {right_first:02X}")
        };
        Cause::Opcode
            .says("the opcode table has a wrong entry")
            .because(format!("{name} is {:02X}{mode}", right.op as u8))
    };
    let Operand::Memory(operand) = right.operand else {
        return match (
            first_byte == right_first,
            actual[2..] == wrong.expected[2..],
        ) {
            (false, true) => Some(vec![opcode().into()]),
            (true, false) => Some(vec![register(right, actual).into()]),
            _ => None,
        };
    };
    if let Some(hypothesis) = other_machine(wrong, right, operand, actual) {
        return Some(vec![hypothesis]);
    }
    let mut hypotheses = address_part(wrong, right, operand, &actual[2..])?;
    if operand.mode == Mode::Sic && first_byte != right_first || first_byte & !3 != right.op as u8 {
        // Only a sure address shows that this is still the same instruction.
        if hypotheses.iter().any(|it| it.only_if_most.is_some()) {
            return None;
        }
        hypotheses.insert(0, opcode().into());
    } else if first_byte != right_first {
        hypotheses.retain(|it| it.explanation.cause != Cause::AddressingMode);
        hypotheses.insert(0, wrong_n_and_i(first_byte).into());
    }
    Some(hypotheses)
}

fn wrong_n_and_i(first_byte: u8) -> Explanation {
    let mode = ["standard SIC", "immediate", "indirect", "simple"][usize::from(first_byte & 3)];
    Cause::AddressingMode.says(format!("the n and i bits say {mode} addressing"))
}

fn register(right: Instruction, actual: &str) -> Explanation {
    let pair = u8::from_str_radix(&actual[2..], 16).ok();
    let right_pair = right.encode()[1];
    match right.op.shape() {
        Shape::Shift if pair.map(|pair| pair >> 4) == Some(right_pair >> 4) => Cause::Register
            .says("a shift has another count")
            .because("the second half-byte holds the count minus 1"),
        _ => Cause::Register.says("a register has another number"),
    }
}

/// The same instruction in the SIC format where SIC/XE is wanted, or the reverse.
fn other_machine(
    wrong: &WrongItem,
    right: Instruction,
    operand: MemoryOperand,
    actual: &str,
) -> Option<Hypothesis> {
    let given = instruction(actual).filter(|given| given.op == right.op)?;
    let Operand::Memory(other) = given.operand else {
        return None;
    };
    let reaches = right.op == Opcode::Rsub
        || given.target(wrong.addresses.at as u32).map(i64::from)
            == wrong.addresses.operand.or(Some(operand.field.into()));
    if (operand.mode == Mode::Sic) == (other.mode == Mode::Sic) || !reaches {
        return None;
    }
    let otherwise = match operand.mode {
        Mode::Sic => Cause::Opcode.says("the opcode table has a wrong entry"),
        _ => wrong_n_and_i(0),
    };
    Some(Hypothesis {
        explanation: Cause::WrongMachine
            .says("the instructions are encoded for the other of SIC and SIC/XE"),
        only_if_most: Some(|item| item.role == ItemRole::Instruction && item.size == 3),
        otherwise: Some(otherwise),
    })
}

/// The hypotheses for all that follows the first byte. There are none if that part is right.
fn address_part(
    wrong: &WrongItem,
    right: Instruction,
    operand: MemoryOperand,
    digits: &str,
) -> Option<Vec<Hypothesis>> {
    let bits = field_bits(&right, operand);
    let mask = (1_i64 << bits) - 1;
    let [given, wanted] =
        [digits, &wrong.expected[2..]].map(|digits| i64::from_str_radix(digits, 16).ok());
    let Some((given, wanted)) = given.zip(wanted).filter(|(given, _)| *given >= 0) else {
        // A minus sign, or Python's `-0x`, stands among the digits.
        let message = "a negative displacement is not written in two's complement";
        return (operand.field < 0).then(|| vec![Cause::Displacement.says(message).into()]);
    };
    let (field, index_bit) = (given & mask, 1 << (4 * digits.len() - 1));
    let mut hypotheses = Vec::new();
    if (given ^ wanted) & index_bit != 0 {
        // A bit in the wrong place is one mistake, not a lost bit and a wrong address.
        let added = given - (wanted & !index_bit);
        if operand.indexed && [0x1000, 0x800, 0x80, 8000].contains(&added) && bits == 15 {
            return Some(vec![
                Cause::IndexBit
                    .says("the x bit is in the wrong place")
                    .into(),
            ]);
        }
        let message = if operand.indexed {
            "the x bit is not set"
        } else {
            "the x bit is set"
        };
        hypotheses.push(Cause::IndexBit.says(message).into());
    }
    let flags = (given & !index_bit) >> bits;
    if flags != (wanted & !index_bit) >> bits {
        hypotheses.push(other_base(wrong, right, operand, flags, field)?.into());
    } else if field != wanted & mask {
        hypotheses.push(wrong_field(wrong, operand, field, mask)?);
    }
    Some(hypotheses)
}

/// The b, p and e bits differ. The field must be right for those bits, or be the expected one.
fn other_base(
    wrong: &WrongItem,
    right: Instruction,
    operand: MemoryOperand,
    flags: i64,
    field: i64,
) -> Option<Explanation> {
    let addresses = wrong.addresses;
    let target = addresses.operand.unwrap_or(operand.field.into());
    let gives = |base, value| {
        i64::from_str_radix(&with_field(right, operand, base, value)[3..], 16) == Ok(field)
    };
    let message = match flags {
        0b011 if right.length == 4 && field == (target - addresses.at - 4) & 0xF_FFFF => {
            "format 4 is given a PC-relative displacement, and not the address"
        }
        0b101 if right.length == 4 && Some(target - field) == addresses.base => {
            "format 4 is given a base-relative displacement, and not the address"
        }
        0b010 if gives(Base::Pc, target - addresses.at - 3) && operand.base == Base::Register => {
            "PC-relative addressing is used where it cannot reach"
        }
        0b010 if gives(Base::Pc, target - addresses.at - 3) => {
            "PC-relative addressing is used for a plain number"
        }
        0b100 if gives(Base::Register, target - addresses.base.unwrap_or(0)) => {
            "base-relative addressing is used where it is not needed"
        }
        0b000 if gives(Base::Zero, target) => {
            "the address is put in the field as it is, with neither b nor p"
        }
        _ if gives(operand.base, operand.field.into()) => {
            "the field is right, and the b, p or e bit is not"
        }
        _ if field == 0 && operand.base == Base::Register => "base-relative addressing is not done",
        _ => return None,
    };
    Some(Cause::AddressingMode.says(message))
}

/// The addressing bits are right, and the field is not.
fn wrong_field(
    wrong: &WrongItem,
    operand: MemoryOperand,
    field: i64,
    mask: i64,
) -> Option<Hypothesis> {
    let (addresses, right) = (wrong.addresses, i64::from(operand.field));
    let target = addresses.operand.unwrap_or(right);
    let is = |value: i64| value & mask == field;
    let is_pc = operand.base == Base::Pc;
    let block_origin = wrong
        .item
        .operand
        .to
        .map_or(0, |to| wrong.section.items[to.item].block_origin);
    let reached = target - right
        + if is_pc && field >= 0x800 {
            field - 0x1000
        } else {
            field
        };
    let message = match () {
        _ if block_origin != 0 && is(right - i64::from(block_origin)) => {
            return Some(
                Cause::BlockLayout
                    .says("an address lacks the address of its block")
                    .into(),
            );
        }
        _ if field == 0 && wrong.item.operand_text().starts_with('=') => {
            return Some(Cause::LiteralPool.says("a literal gets no address").into());
        }
        _ if is_pc && is(right + 3) => {
            "the displacement is 3 too large, as if PC were not yet at the next instruction"
        }
        _ if is_pc && is(-right) => "the displacement has the wrong sign",
        _ if is_pc && right < 0 && is(right - 1) => {
            "a negative displacement is in one's complement, and not in two's"
        }
        _ if operand.base != Base::Zero && is(target) => {
            "the field holds the target's address, and not its distance"
        }
        _ if decimal_digits(right).is_some_and(is) => {
            "a decimal number is copied as if it were hex"
        }
        _ if field == 0 => "the field is left at 0",
        _ if operand.base == Base::Zero
            && wrong.addresses.operand.is_some()
            && is(right - i64::from(wrong.section.module.start)) =>
        {
            "the address is counted from the program's start"
        }
        _ if operand.base == Base::Zero && is(right - addresses.at - wrong.item.size as i64) => {
            "a whole address is computed as if it were PC-relative"
        }
        _ if addresses.operand.is_none()
            && [8, 11, 12, 16].iter().any(|bits| is(right % (1 << bits))) =>
        {
            "a number is cut to fewer bits than its field has"
        }
        _ if addresses.operand.is_some() && wrong.labels.contains_key(&reached) => {
            let explanation =
                Cause::Displacement.says("the operand gets the address of another label");
            let reason = format!("this is the address of {}", wrong.labels[&reached]);
            return Some(explanation.because(reason).into());
        }
        _ => return whole_kind(operand),
    };
    Some(Cause::Displacement.says(message).into())
}

/// If nearly every field of one kind is wrong, the formula for that kind is, whatever it may be.
fn whole_kind(operand: MemoryOperand) -> Option<Hypothesis> {
    fn of(item: &Item) -> Option<MemoryOperand> {
        instruction(&item.code)
            .filter(|_| item.role == ItemRole::Instruction)?
            .reference()
    }
    let (kind, is_of_kind): (&str, fn(&Item) -> bool) = match operand.base {
        Base::Pc if operand.field < 0 => ("backward PC-relative displacement", |item| {
            of(item).is_some_and(|it| it.base == Base::Pc && it.field < 0)
        }),
        Base::Pc => ("forward PC-relative displacement", |item| {
            of(item).is_some_and(|it| it.base == Base::Pc && it.field >= 0)
        }),
        Base::Register => ("base-relative displacement", |item| {
            of(item).is_some_and(|it| it.base == Base::Register)
        }),
        Base::Zero if operand.mode == Mode::Immediate => ("immediate", |item| {
            of(item).is_some_and(|it| {
                it.base == Base::Zero && it.mode == Mode::Immediate && it.field > 9
            })
        }),
        Base::Zero => return None,
    };
    let explanation = Cause::Displacement.says(format!("nearly every {kind} is wrong"));
    Some(Hypothesis {
        explanation,
        only_if_most: Some(is_of_kind),
        otherwise: None,
    })
}
