//! The ways in which SIC assemblers give a kind of statement the wrong size.

use super::DIRECTIVES;
use crate::diff::counter::SizeRule;
use crate::diff::finding::Cause::{self, InstructionSize, LiteralPool, ReservedSize};
use crate::diff::items::{Item, ItemRole};

const FORMATS: &str =
    "format 1 takes 1 byte, format 2 takes 2, format 3 takes 3, and format 4 takes 4";
const RESERVES: &str = "RESW n reserves 3 * n bytes, and RESB n reserves n bytes; n is decimal";
const CONSTANTS: &str =
    "WORD takes 3 bytes; BYTE takes 1 byte for each character or each pair of hex digits";
const NO_ROOM: &str = "this directive takes no room, so the location counter stays as it is";

const fn rule(
    cause: Cause,
    message: &'static str,
    because: &'static str,
    size: fn(&Item) -> Option<u32>,
) -> SizeRule {
    SizeRule {
        cause,
        message,
        because,
        size,
    }
}

#[rustfmt::skip]
pub static RULES: &[SizeRule] = &[
    rule(ReservedSize, "RESW is counted as one byte for each word", RESERVES,
        |item| is(item, "RESW").then_some(item.size / 3)),
    rule(ReservedSize, "RESB is counted as three bytes for each byte", RESERVES,
        |item| is(item, "RESB").then_some(item.size * 3)),
    rule(ReservedSize, "the count after RESB or RESW is read as hex", RESERVES, count_as_hex),
    rule(ReservedSize, "the count after RESB is read as hex", RESERVES,
        |item| count_as_hex(item).filter(|_| is(item, "RESB"))),
    rule(ReservedSize, "the count after RESW is read as hex", RESERVES,
        |item| count_as_hex(item).filter(|_| is(item, "RESW"))),
    rule(ReservedSize, "RESW is counted as one word, whatever its count", RESERVES,
        |item| is(item, "RESW").then_some(3)),
    rule(ReservedSize, "reserved space is counted as 3 bytes, whatever its count", RESERVES,
        |item| (item.role == ItemRole::Space).then_some(3)),
    rule(ReservedSize, "reserved space is not counted", RESERVES,
        |item| (item.role == ItemRole::Space).then_some(0)),

    rule(InstructionSize, "format 4 instructions are counted as 3 bytes", FORMATS,
        |item| has_format(item, 4).then_some(3)),
    rule(InstructionSize, "format 2 instructions are counted as 3 bytes", FORMATS,
        |item| has_format(item, 2).then_some(3)),
    rule(InstructionSize, "format 1 instructions are counted as 3 bytes", FORMATS,
        |item| has_format(item, 1).then_some(3)),
    rule(InstructionSize, "formats 1 and 2 are counted as 3 bytes", FORMATS,
        |item| (has_format(item, 1) || has_format(item, 2)).then_some(3)),
    rule(InstructionSize, "every instruction is counted as 3 bytes", FORMATS,
        |item| (item.role == ItemRole::Instruction).then_some(3)),

    rule(InstructionSize, "each digit of a hex constant is counted as a byte", CONSTANTS,
        |item| is_byte(item, 'X').then_some(2 * item.size)),
    rule(InstructionSize, "a hex constant is counted as 1 byte", CONSTANTS,
        |item| is_byte(item, 'X').then_some(1)),
    rule(InstructionSize, "the letter and the quotes of a constant are counted", CONSTANTS,
        |item| is_byte(item, 'C').then_some(item.size + 3)),
    rule(InstructionSize, "every BYTE is counted as 1 byte", CONSTANTS,
        |item| is(item, "BYTE").then_some(1)),
    rule(InstructionSize, "every BYTE is counted as 3 bytes", CONSTANTS,
        |item| is(item, "BYTE").then_some(3)),
    rule(InstructionSize, "WORD is counted as 1 byte", CONSTANTS,
        |item| is(item, "WORD").then_some(1)),
    rule(InstructionSize, "a constant with no label is not counted", CONSTANTS,
        |item| (item.role == ItemRole::Constant && has_no_label(item)).then_some(0)),

    rule(InstructionSize, "EQU is counted as 3 bytes", NO_ROOM,
        |item| is(item, "EQU").then_some(3)),
    rule(InstructionSize, "BASE is counted as 3 bytes", NO_ROOM,
        |item| (is(item, "BASE") || is(item, "NOBASE")).then_some(3)),
    rule(InstructionSize, "START is counted as 3 bytes", NO_ROOM,
        |item| (is(item, "START") || is(item, "CSECT")).then_some(3)),
    rule(LiteralPool, "LTORG is counted as 3 bytes", NO_ROOM,
        |item| is(item, "LTORG").then_some(3)),
    rule(InstructionSize, "directives are counted as 3 bytes", NO_ROOM,
        |item| is_inner_directive(item).then_some(3)),

    rule(LiteralPool, "literals are given no room", "the location counter must advance by the \
        size of each literal in the pool",
        |item| (item.role == ItemRole::Literal).then_some(0)),
    rule(LiteralPool, "every literal is counted as 3 bytes", CONSTANTS,
        |item| (item.role == ItemRole::Literal).then_some(3)),
];

fn is(item: &Item, operation: &str) -> bool {
    item.operation() == operation
}

fn has_format(item: &Item, format: u32) -> bool {
    item.role == ItemRole::Instruction && item.size == format
}

fn is_byte(item: &Item, letter: char) -> bool {
    is(item, "BYTE")
        && item
            .operand_text()
            .starts_with([letter, letter.to_ascii_lowercase()])
}

fn has_no_label(item: &Item) -> bool {
    item.statement
        .as_ref()
        .is_some_and(|statement| statement.label.is_none())
}

/// Every assembler knows START and END, so one that counts unknown words does not count those.
fn is_inner_directive(item: &Item) -> bool {
    DIRECTIVES.contains(&item.operation()) && !is(item, "START") && !is(item, "END")
}

fn count_as_hex(item: &Item) -> Option<u32> {
    let cell_size = match item.operation() {
        "RESW" => 3,
        "RESB" => 1,
        _ => return None,
    };
    let count = item.operand_text().split(' ').next()?;
    u32::from_str_radix(count, 16).ok()?.checked_mul(cell_size)
}
