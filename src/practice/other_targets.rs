//! The addresses that come out if one step to a target address is done wrongly.

use super::marking::OtherValue;
use super::targets::Situation;
use crate::vm::TargetAddress;

/// The number of values that a displacement of 12 bits can have.
const DISPLACEMENTS: i64 = 1 << 12;

/// The right target address, and the others. `length` is that of the instruction.
pub fn other_targets(
    calculation: &TargetAddress,
    situation: &Situation,
    length: u32,
) -> (u32, Vec<(u32, OtherValue)>) {
    let mut registers = vec![("PC", situation.pc)];
    registers.extend(&situation.registers);
    // Each mistake is kept with what it adds to the right address.
    let mut mistakes = Vec::new();
    let around_pc = [
        (-i64::from(length), OtherValue::FromInstruction),
        (i64::from(length), OtherValue::LengthTwice),
    ];
    let target = match *calculation {
        TargetAddress::Sum {
            base,
            displacement,
            index,
            target,
            ..
        } => {
            mistakes.extend(of_registers(base, index, &registers));
            if matches!(base, Some(("PC", _))) {
                mistakes.extend(around_pc);
            }
            mistakes.extend(of_displacement(displacement.into(), target.into()));
            target
        }
        TargetAddress::Offset { base, offset, .. } => {
            for (name, value) in registers {
                mistakes.push((
                    i64::from(value) - i64::from(base),
                    OtherValue::CountedFrom(name),
                ));
            }
            if offset < 0 {
                mistakes.push((1 << 16, OtherValue::Unsigned));
            }
            let target = base.wrapping_add_signed(offset);
            let field = i64::from(offset as u16);
            mistakes.push((field - i64::from(target), OtherValue::FieldAlone));
            mistakes.push((3 * i64::from(offset), OtherValue::InWords));
            target
        }
        TargetAddress::Branch { words, target, .. } => {
            mistakes.push((-3 * i64::from(words), OtherValue::InBytes));
            if words < 0 {
                mistakes.push((4 << 16, OtherValue::Unsigned));
            }
            mistakes.push((-i64::from(situation.pc), OtherValue::Without("PC".into())));
            mistakes.extend(around_pc);
            target
        }
        TargetAddress::Jump {
            word_number,
            target,
        } => {
            mistakes.push((
                i64::from(word_number) - i64::from(target),
                OtherValue::InBytes,
            ));
            mistakes.push((situation.pc.into(), OtherValue::With("PC")));
            target
        }
        TargetAddress::InRegister { target, .. } => target,
    };
    let mut others = Vec::new();
    for (error, mistake) in mistakes {
        others.push(((i64::from(target) + error) as u32, mistake));
    }
    (target, others)
}

/// A register is left out, is added as well, or takes the place of the base.
fn of_registers(
    base: Option<(&str, u32)>,
    index: Option<u32>,
    registers: &[(&'static str, u32)],
) -> Vec<(i64, OtherValue)> {
    let mut mistakes = Vec::new();
    for &(name, value) in registers {
        let is_index = name == "X";
        if is_index && index.is_some() || base.is_some_and(|(own, _)| own == name) {
            mistakes.push((-i64::from(value), OtherValue::Without(name.into())));
            continue;
        }
        mistakes.push((value.into(), OtherValue::With(name)));
        if let (Some((_, right)), false) = (base, is_index) {
            mistakes.push((
                i64::from(value) - i64::from(right),
                OtherValue::CountedFrom(name),
            ));
        }
    }
    mistakes
}

/// The last field is read with a wrong sign or a wrong length, or nothing is added to it.
fn of_displacement(displacement: i64, target: i64) -> Vec<(i64, OtherValue)> {
    let last_bits = displacement.rem_euclid(DISPLACEMENTS);
    let mut mistakes = Vec::new();
    if displacement >= DISPLACEMENTS {
        mistakes.push((last_bits - displacement, OtherValue::ShortField));
        return mistakes;
    }
    if displacement < 0 {
        mistakes.push((DISPLACEMENTS, OtherValue::Unsigned));
    } else if displacement >= DISPLACEMENTS / 2 {
        mistakes.push((-DISPLACEMENTS, OtherValue::Signed));
    }
    mistakes.push((last_bits - target, OtherValue::FieldAlone));
    mistakes
}
