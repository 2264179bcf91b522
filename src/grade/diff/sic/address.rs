//! The address field: what it refers to, and which wrong formula gives the actual one.

use crate::grade::diff::clues::Aim;
use crate::grade::diff::drift::wrapped;
use crate::grade::diff::header::is_in_decimal;
use crate::grade::diff::pair::Pair;
use crate::grade::diff::slip::forgotten_block;
use crate::grade::finding::{Cause, Finding};
use crate::grade::section::{Added, Item, Kind, Section};
use crate::isa::sic::{Base, Instruction, MemoryOperand, Mode, decode};
use crate::isa::{Machine, Segment};
use crate::view::disasm::sic::code_target;

pub fn target(item: &Item, instruction: &Instruction) -> Option<u32> {
    code_target(instruction, item.at.offset, item.base)
}

pub fn uses_literal(section: &Section, item: &Item) -> bool {
    let instruction = decode(&item.bytes, Machine::Xe).filter(|_| item.is_instruction());
    let target = instruction.and_then(|instruction| target(item, &instruction));
    !section.literals.is_empty()
        && target.is_some_and(|to| section.item_at(Segment::Text.at(to)).kind == Kind::Literal)
}

fn width(instruction: &Instruction, reference: MemoryOperand) -> u32 {
    match (reference.mode, instruction.length) {
        (Mode::Sic, _) => 15,
        (_, 4) => 20,
        _ => 12,
    }
}

/// Nothing unless the field is known to hold an address of the section.
fn aim_of(
    section: &Section,
    item: &Item,
    instruction: &Instruction,
    found: MemoryOperand,
) -> Option<Aim> {
    let (wanted, target) = (instruction.reference()?, target(item, instruction)?);
    let extent = section.module.extent(Segment::Text);
    let is_address = match item.relocation {
        Some(added) => added == Added::OwnAddress,
        None => {
            section.module.is_absolute()
                && !item.is_plain
                && (extent.start..=extent.end).contains(&target)
        }
    };
    let origin = match wanted.base {
        Base::Zero if is_address => None,
        Base::Zero => return None,
        Base::Pc => Some(item.at),
        Base::Register => Some(Segment::Text.at(item.base?)),
    };
    let bits = width(instruction, wanted);
    Some(Aim {
        origin,
        target: Segment::Text.at(target),
        error: wrapped((found.field - wanted.field).into(), bits),
        bits,
    })
}

/// A field that is a placeholder, or is wrong by a known formula, says nothing of the layout.
pub fn aim(section: &Section, item: &Item, given: &[u8]) -> Option<Aim> {
    let (instruction, other) = (
        decode(&item.bytes, Machine::Xe)?,
        decode(given, Machine::Xe)?,
    );
    let (wanted, found) = (instruction.reference()?, other.reference()?);
    let form = |it: &Instruction, reference: MemoryOperand| {
        (it.op, it.length, reference.mode, reference.base)
    };
    let is_explained = found.field != wanted.field
        && (found.field == 0 && item.is_forward && found.base == Base::Zero
            || wrong_formula(item, &instruction, wanted, found).is_some());
    if is_explained || form(&instruction, wanted) != form(&other, found) {
        return None;
    }
    aim_of(section, item, &instruction, found).filter(|aim| !section.lacks_block_origin(aim.error))
}

fn wrong_formula(
    item: &Item,
    instruction: &Instruction,
    wanted: MemoryOperand,
    found: MemoryOperand,
) -> Option<&'static str> {
    let holds =
        |value: i64| wrapped(value - i64::from(found.field), width(instruction, wanted)) == 0;
    let target = i64::from(target(item, instruction)?);
    Some(match wanted.base {
        Base::Pc if holds((-wanted.field).into()) => {
            "the displacement has the wrong sign; a negative one is in two's complement"
        }
        Base::Pc if holds(target) => {
            "the field holds the target's address, from which PC was not taken"
        }
        Base::Register if holds(target) => {
            "the field holds the target's address, as if BASE were 0"
        }
        Base::Zero if holds(target - i64::from(item.end().offset)) => {
            "the field holds a displacement from PC, where the whole address belongs"
        }
        Base::Zero if is_in_decimal(found.field as u32, wanted.field as u32) => {
            "a decimal number was copied as if it were hex"
        }
        _ => return None,
    })
}

/// What is wrong with a field that is counted from the right thing.
pub fn diagnose(
    pair: &Pair,
    item: &Item,
    instruction: &Instruction,
    wanted: MemoryOperand,
    found: MemoryOperand,
) -> Option<Finding> {
    let error = match aim_of(pair.expected, item, instruction, found) {
        Some(aim) => wrapped(
            aim.error - pair.drift.at(aim.target) + aim.origin.map_or(0, |at| pair.drift.at(at)),
            aim.bits,
        ),
        None => Some((found.field - wanted.field).into())
            .filter(|&error| item.is_plain || !pair.follows_from_drift(error))?,
    };
    if pair.expected.lacks_block_origin(error) {
        return Some(forgotten_block());
    }
    let message = match (error, wanted.base, wrong_formula(item, instruction, wanted, found)) {
        (0, ..) => return None,
        (3, Base::Pc, _) => "the displacement is 3 too large, as if PC were this instruction's address and not the next one's".into(),
        (.., Some(formula)) => formula.into(),
        (_, Base::Zero, _) => format!("the address field is off by {error:+}"),
        _ => format!("the displacement is off by {error:+}"),
    };
    Some(Cause::Displacement.says(&message).keyed(message))
}

/// Whether the other layout has taken a target into PC's reach or out of it, and the field follows that.
pub fn is_reached_anyway(
    pair: &Pair,
    item: &Item,
    instruction: &Instruction,
    found: MemoryOperand,
) -> bool {
    let moved = |address: u32| i64::from(pair.drift.apply(Segment::Text.at(address)).offset);
    let is_relative = instruction
        .reference()
        .is_some_and(|wanted| wanted.base != Base::Zero);
    let Some(target) = target(item, instruction).filter(|_| is_relative) else {
        return false;
    };
    let from_pc = moved(target) - moved(item.at.offset) - 3;
    let is_near = (-2048..2048).contains(&from_pc);
    match found.base {
        Base::Pc => is_near && from_pc == i64::from(found.field),
        Base::Register => {
            !is_near
                && item.base.is_none_or(|base| {
                    wrapped(moved(target) - moved(base) - i64::from(found.field), 12) == 0
                })
        }
        Base::Zero => false,
    }
}

/// How far out a number is that symbols make up, such as the distance between two labels.
pub fn error_in_number(item: &Item, given: &[u8]) -> Option<i64> {
    let (wanted, found) = (
        decode(&item.bytes, Machine::Xe)?.reference()?,
        decode(given, Machine::Xe)?.reference()?,
    );
    let is_number =
        (wanted.mode, wanted.base) == (Mode::Immediate, Base::Zero) && item.relocation.is_none();
    (is_number && !item.is_plain).then(|| i64::from(found.field - wanted.field))
}
