//! The explanations of all mismatches other than wrong digits in an item.

use std::collections::BTreeSet;

use super::consequences::Root;
use super::unexplained;
use crate::diff::answer::Extra;
use crate::diff::counter::{Slip, SlipKind, decimal_digits};
use crate::diff::finding::{Cause, Evidence, Explanation, Occurrence};
use crate::diff::items::{Item, ItemRole, Point};
use crate::diff::machine::FieldOrigin;
use crate::diff::mismatch::{Fact, Inferred, Mismatch, RelocatedField};
use crate::isa::Segment;
use crate::source::count;

const POOL_RULE: &str = "the literals go at the next LTORG, or else at the end of the section, \
                         in order of first use";

pub fn explain(inferred: &Inferred, mismatch: &Mismatch) -> Explanation {
    let item = mismatch.item.map(|index| &inferred.section.items[index]);
    let is_literal = item.is_some_and(|item| item.role == ItemRole::Literal);
    let (expected, actual) = numbers(mismatch);
    match &mismatch.fact {
        Fact::Slip(index) => slip(inferred, &inferred.counter.slips[*index]),
        Fact::WrongCode => unexplained("the object code differs"),
        Fact::MissingCode if is_literal => Cause::LiteralPool
            .says("a literal is never placed")
            .because(POOL_RULE),
        Fact::MissingCode => Explanation {
            because: what_missing_items_share(inferred),
            ..Cause::MissingBytes.says("a statement gets no object code")
        },
        Fact::MovedCode if is_literal => Cause::LiteralPool
            .says("a literal is placed somewhere else")
            .because(POOL_RULE),
        Fact::MovedCode => Cause::TextAddress.says("the right code is written out of order"),
        Fact::ExtraCode(index) => extra(inferred, &inferred.answer.extras[*index]),
        Fact::RecordAddress { .. } => record_address(inferred, mismatch),
        Fact::RunsOn => Cause::TextAddress
            .says("a Text record goes on across a gap, so this is loaded too early")
            .because(
                "a Text record must end wherever the location counter jumps: at reserved space, \
                 ORG and USE",
            ),
        Fact::StatedAddress => unexplained("the address differs"),
        Fact::TextLength => Cause::TextLength
            .says("the length column disagrees with the object code")
            .because("the length is the number of bytes, which is half the number of digits"),
        Fact::HeaderStart => start_address(expected, actual),
        Fact::HeaderLength => header_length(inferred, expected, actual),
        Fact::Entry => Cause::EntryPoint
            .says("the End record gives another entry point")
            .because(
                "the entry point is the value of END's operand, and only the section that \
                 contains it gives it",
            ),
        Fact::NoEnd => Cause::MalformedRecord
            .says("the End record is missing or cannot be read")
            .because("every section ends with an End record"),
        Fact::MissingModification => Cause::MissingModification
            .says("a field that holds an address has no M record")
            .because("the address changes when the program is moved or linked"),
        Fact::ExtraModification => Cause::ExtraModification
            .says("a field has an M record, and needs none")
            .because("only a field that holds a whole address changes when the program is moved"),
        Fact::WrongModification { expected, actual } => modification(expected, actual),
        Fact::Definition => {
            Cause::Definition.says("a name in a Define record is wrong, missing or repeated")
        }
        Fact::References => Cause::Reference.says("the Refer records name other symbols"),
        Fact::SectionName => Cause::SectionName.says("the section has another name"),
    }
}

/// The expected and the actual number of a mismatch that is about numbers.
fn numbers(mismatch: &Mismatch) -> (i64, i64) {
    match (&mismatch.occurrence.expected, &mismatch.occurrence.actual) {
        (Some(Evidence::Number(expected)), Some(Evidence::Number(actual))) => (*expected, *actual),
        _ => (0, -1),
    }
}

fn record_address(inferred: &Inferred, mismatch: &Mismatch) -> Explanation {
    let (section, (expected, actual)) = (inferred.section, numbers(mismatch));
    let block_origin = mismatch
        .item
        .map_or(0, |index| section.items[index].block_origin);
    if block_origin != 0 && actual == expected - i64::from(block_origin) {
        return lacks_block_address();
    }
    let rule = if Some(actual) == decimal_digits(expected) {
        "the address is written in hex, and this is decimal"
    } else if actual + i64::from(section.module.start) == expected {
        "it is an address, and is not counted from the program's start"
    } else if mismatch.fact
        == (Fact::RecordAddress {
            continues_previous: true,
        })
    {
        "this is where the record before it ends, but the location counter has jumped since"
    } else {
        "a Text record gives the address of its first byte"
    };
    Cause::TextAddress
        .says("a Text record is loaded at another address")
        .because(rule)
}

fn header_length(inferred: &Inferred, expected: i64, actual: i64) -> Explanation {
    let end = inferred.section.ends_of(Segment::Text).1;
    let rule = if actual == inferred.counter.address(end) {
        "this is the final address; subtract the start address from it to get the length"
    } else if Some(actual) == decimal_digits(expected) {
        "the length is written in hex, and this is decimal"
    } else {
        "the length is the final value of the location counter minus the start address"
    };
    Cause::HeaderLength
        .says("the Header record gives another length")
        .because(rule)
}

fn lacks_block_address() -> Explanation {
    Cause::BlockLayout
        .says("an address lacks the address of its block")
        .because("each block starts where the one before it ends")
}

fn start_address(right: i64, given: i64) -> Explanation {
    if decimal_digits(given) == Some(right) {
        let reason = format!("START's operand is hex, and decimal {right:X} is hex {given:X}");
        return Cause::DecimalStart
            .says("START was read as decimal, which shifts every address")
            .because(reason);
    }
    Cause::StartAddress
        .says("the program starts at another address")
        .because(format!(
            "START gives {right:X}, and this starts at {given:X}"
        ))
}

fn slip(inferred: &Inferred, slip: &Slip) -> Explanation {
    let items = &inferred.section.items;
    let right = i64::from(inferred.section.module.start);
    match &slip.kind {
        SlipKind::Rule(rule) => rule.cause.says(rule.message).because(rule.because),
        SlipKind::Start {
            start,
            is_decimal: false,
        } => start_address(right, *start),
        SlipKind::Start { start, .. } => {
            let cause = if *start == right {
                Cause::TextAddress
            } else {
                Cause::DecimalStart
            };
            cause
                .says("addresses are counted and written in decimal")
                .because("START's operand and all object code are in hex")
        }
        SlipKind::BlocksInSourceOrder => Cause::BlockLayout
            .says("the program blocks are left in the order of the source")
            .because(
                "the parts of each block are put together, and the blocks are placed in the order \
                 of their first use",
            ),
        SlipKind::BlocksFromZero => lacks_block_address(),
        SlipKind::FollowsCode => unexplained("the location counter differs"),
        SlipKind::Step(suspects) => {
            let (item, error) = (&items[slip.item], slip.size_errors[0].1);
            let size = i64::from(item.size);
            let with_room: Vec<&Item> = items[suspects.clone()]
                .iter()
                .filter(|it| it.size > 0 && i64::from(it.size) + error >= 0)
                .collect();
            let cause = |item: &Item| match item.role {
                ItemRole::Space => Cause::ReservedSize,
                ItemRole::Literal => Cause::LiteralPool,
                _ => Cause::InstructionSize,
            };
            let last = with_room.last().unwrap_or(&item);
            if with_room.len() <= 1 {
                let message = format!(
                    "a statement of {} is counted as {}, which shifts what follows",
                    count(size as usize, "byte"),
                    size + error
                );
                return cause(item).says(message);
            }
            let is_clear = with_room.iter().all(|other| cause(other) == cause(item));
            let (amount, way) = (error.abs(), if error > 0 { "large" } else { "small" });
            let cause = if is_clear {
                cause(item)
            } else {
                Cause::Unexplained
            };
            let last = inferred.section.target().address(last.at.offset);
            cause.says(format!(
                "the location counter becomes {amount} too {way}, somewhere from here to {last}"
            ))
        }
    }
}

/// The forward reference whose fix-up these digits are, if they are one that has gone astray.
pub fn fixup_meant_for(inferred: &Inferred, extra: &Extra) -> Option<usize> {
    let digits = &extra.found.digits;
    if !(4..=8).contains(&digits.len()) {
        return None;
    }
    let waits_for_it = |&index: &usize| {
        let (item, found) = (
            &inferred.section.items[index],
            inferred.answer.found[index].as_ref(),
        );
        let Some(found) =
            found.filter(|found| found.patched_on.is_none() && found.digits != item.code)
        else {
            return false;
        };
        let right = inferred.right_codes(index);
        item.placeholder.is_some()
            && !right.contains(&found.digits)
            && right
                .iter()
                .any(|code| code.ends_with(&digits[digits.len() - 3..]))
    };
    inferred.section.loaded().find(waits_for_it)
}

fn extra(inferred: &Inferred, extra: &Extra) -> Explanation {
    let (items, digits) = (&inferred.section.items, &extra.found.digits);
    if let Some(index) = fixup_meant_for(inferred, extra) {
        let last_byte =
            inferred.counter.address(Point::at(index)) + i64::from(items[index].size) - 1;
        let last_byte = inferred.section.target().address(last_byte);
        return Cause::MisplacedFixup
            .says("a fix-up record does not land on its field")
            .because(format!(
                "it rewrites only the address field, which ends at {last_byte}"
            ));
    }
    let is_filler = digits.len() > 1 && digits.as_bytes().windows(2).all(|pair| pair[0] == pair[1]);
    let beside = items[extra.after.saturating_sub(1)..].iter().take(4);
    let is_literal = |item: &Item| item.role == ItemRole::Literal && digits.starts_with(&item.code);
    if is_filler && beside.clone().any(|item| item.role == ItemRole::Space) {
        Cause::ExtraBytes
            .says("reserved space is written out")
            .because("reserved space gets no object code, so the Text record must end before it")
    } else if items.iter().any(is_literal) {
        Cause::LiteralPool
            .says("a literal is placed more than once")
            .because("equal literals in one pool are stored only once")
    } else if digits.len() == 1 {
        Cause::ExtraDigit.says("a digit is added")
    } else {
        Cause::ExtraBytes.says("this object code belongs to no statement")
    }
}

fn what_missing_items_share(inferred: &Inferred) -> Option<String> {
    let section = inferred.section;
    let is_missing = |&index: &usize| {
        inferred.answer.is_missing(section, index) && section.items[index].role != ItemRole::Literal
    };
    let (missing, present): (Vec<usize>, Vec<usize>) = section.loaded().partition(is_missing);
    let operations = |indexes: &[usize]| {
        indexes
            .iter()
            .map(|&index| section.items[index].operation())
            .collect::<BTreeSet<_>>()
    };
    let is_base_relative = |&index: &usize| {
        let item = &section.items[index];
        section
            .rules()
            .address_field(item, &item.code, section.target())
            .is_some_and(|field| field.origin == FieldOrigin::Base)
    };
    let lost = operations(&missing);
    if missing.iter().all(is_base_relative) && !present.iter().any(is_base_relative) {
        Some("every instruction that needs base-relative addressing is missing".into())
    } else if missing.len() > 1
        && lost.len() <= 6
        && lost.is_disjoint(&operations(&present))
        && !lost.contains("")
    {
        Some(format!(
            "there is no code for any {}",
            Vec::from_iter(lost).join(", ")
        ))
    } else {
        None
    }
}

fn modification(expected: &RelocatedField, actual: &RelocatedField) -> Explanation {
    let (right, given) = (i64::from(expected.at.offset), i64::from(actual.at.offset));
    let (message, because) = if given != right && Some(given) == decimal_digits(right) {
        (
            "an M record's address is written in decimal",
            "it is in hex",
        )
    } else if given != right {
        (
            "an M record has another address",
            "it gives the address of the byte in which the field starts",
        )
    } else if !actual.has_width_of(expected) {
        (
            "an M record has another length",
            "the length counts the half-bytes of the field",
        )
    } else if actual.terms != expected.terms {
        (
            "a field's M records have other names or signs",
            "each external symbol in the expression needs its own Modification record, with its \
             sign",
        )
    } else {
        (
            "an M record has another addend",
            "the addend is the offset of the target",
        )
    };
    Cause::WrongModification.says(message).because(because)
}

/// The one finding for all that is lost when the output stops early.
pub fn cut_short(mismatches: &[Mismatch], roots: &[Option<Root>]) -> (Explanation, Occurrence) {
    let lost = || {
        mismatches
            .iter()
            .zip(roots)
            .filter(|(_, root)| **root == Some(Root::CutShort))
            .map(|(mismatch, _)| mismatch)
    };
    let line = lost()
        .find(|it| it.fact == Fact::NoEnd)
        .and_then(|it| it.occurrence.line);
    let first = lost()
        .find(|it| it.fact == Fact::MissingCode)
        .or(lost().find(|it| it.fact == Fact::MissingModification));
    let occurrence = Occurrence {
        line,
        ..first.map(|it| it.occurrence.clone()).unwrap_or_default()
    };
    (super::super::stops_early(), occurrence)
}
