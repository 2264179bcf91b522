//! Hypotheses that are the same for every machine: about spelling numbers, and about constants.

use super::{Hypothesis, WrongItem};
use crate::diff::counter::decimal_digits;
use crate::diff::finding::{Cause, Explanation};
use crate::diff::items::{Item, ItemRole};
use crate::isa::{Endian, sign_extend};

/// Whether `short` is `long` with some of its digits left out, all of them this one.
fn without(digit: u8, long: &str, short: &str) -> bool {
    let mut rest = short.bytes().peekable();
    long.len() > short.len()
        && long
            .bytes()
            .all(|next| rest.next_if_eq(&next).is_some() || next == digit)
        && rest.peek().is_none()
}

pub fn without_zeros(long: &str, short: &str) -> bool {
    without(b'0', long, short)
}

/// Whether `short` is `long` with one digit left out.
fn without_one(long: &str, short: &str) -> bool {
    let same = long
        .bytes()
        .zip(short.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    long.len() == short.len() + 1 && long[same + 1..] == short[same..]
}

pub(super) fn placeholder(wrong: &WrongItem) -> Option<Explanation> {
    let placeholder = wrong.item.placeholder.as_ref()?;
    let (rules, target) = (wrong.section.rules(), wrong.section.target());
    let is_empty = |digits| {
        rules
            .address_field(wrong.item, digits, target)
            .is_some_and(|field| field.value == 0)
    };
    // Some assemblers set the addressing bits in the placeholder already. A field that is right to
    // be 0 shows nothing, though.
    let has_empty_field = wrong.actual.len() == placeholder.len()
        && wrong.actual[..2] == placeholder[..2]
        && is_empty(wrong.actual)
        && !is_empty(wrong.expected);
    let is_literal = wrong.item.operand_text().starts_with('=');
    ((wrong.actual == placeholder || has_empty_field) && !is_literal)
        .then(|| Cause::MissingFixup.says("a forward reference still holds its placeholder"))
}

/// The value is right, and is written with the wrong number of digits.
pub(super) fn spelling(wrong: &WrongItem) -> Option<Explanation> {
    let actual = wrong.actual;
    let judge = |expected: &str| {
        let zeros_moved = actual.len() == expected.len()
            && (1..actual.len()).any(|kept| {
                actual[kept..].bytes().all(|digit| digit == b'0')
                    && without_zeros(expected, &actual[..kept])
            });
        Some(if without_zeros(expected, actual) {
            Cause::DroppedDigit
                .says("leading zeros are not written")
                .because("every byte is two digits, and every field keeps its full width")
        } else if zeros_moved && wrong.item.role == ItemRole::Instruction && expected.len() > 4 {
            Cause::DroppedDigit
                .says("a field is padded with zeros on its right, not its left")
                .because("zeros on the right make a number larger")
        } else if without_one(expected, actual) {
            Cause::DroppedDigit.says("a digit is lost")
        } else if without(b'F', actual, expected) {
            Cause::ExtraDigit
                .says("a negative number is not cut to the width of its field")
                .because("keep only the low bits of its two's complement")
        } else if without_zeros(actual, expected) && (actual.len() - expected.len()) % 2 == 1
            || without_one(actual, expected) && actual.bytes().all(|it| it.is_ascii_hexdigit())
        {
            Cause::ExtraDigit.says("a digit is added")
        } else {
            return None;
        })
    };
    // A record that has lost a digit cannot take its fix-up, so the placeholder may be there still.
    let unpatched = wrong
        .item
        .placeholder
        .as_deref()
        .filter(|_| actual.len() % 2 == 1);
    judge(wrong.expected).or_else(|| judge(unpatched?))
}

pub(super) fn constant(wrong: &WrongItem) -> Option<Hypothesis> {
    let WrongItem {
        item,
        expected,
        actual,
        ..
    } = *wrong;
    let bytes = hex::decode(expected).ok()?;
    let as_text = String::from_utf8_lossy(&bytes);
    let reversed: Vec<u8> = bytes.iter().rev().copied().collect();
    let in_decimal: String = bytes.iter().map(u8::to_string).collect();
    let is = |bytes: &[u8]| actual == hex::encode_upper(bytes);
    let size = "each character takes one byte, each pair of hex digits takes one byte, and a word \
        has a fixed size";
    let explanation = if is(expected.as_bytes()) || is(expected.to_lowercase().as_bytes()) {
        Cause::InstructionSize
            .says("hex digits are taken as characters")
            .because("X'F1' is one byte, and C'F1' is two")
    } else if is(&reversed) && wrong.section.target().architecture().fixed_endian.is_none() {
        Cause::WrongMachine.says("words are written in the other byte order")
    } else if is(as_text.to_lowercase().as_bytes()) || is(as_text.to_uppercase().as_bytes()) {
        Cause::Constant.says("the characters have changed their case")
    } else if actual == as_text.to_uppercase()
        || actual == in_decimal && bytes.len() > 1 && item.operand_text().contains('\'')
    {
        Cause::Constant.says("the characters are not written as their codes in hex")
    } else if let Some(explanation) = number(wrong, &bytes) {
        explanation
    } else if actual.len() % 2 == 0
        && actual.len() != expected.len()
        && [
            actual.starts_with(expected),
            actual.ends_with(expected),
            expected.starts_with(actual),
            expected.ends_with(actual),
            actual.starts_with(expected.trim_end_matches("00")),
        ]
        .contains(&true)
    {
        Cause::InstructionSize
            .says("a constant is written with another size")
            .because(size)
    } else {
        // If nearly every such constant is wrong, the rule for them is, whatever it may be.
        let of_kind: fn(&Item) -> bool = match item.operand_text().contains('\'') {
            true => |item| item.role == ItemRole::Constant && item.operand_text().contains('\''),
            false => |item| {
                item.role == ItemRole::Constant
                    && !item.operand_text().contains('\'')
                    && item.code.bytes().any(|digit| digit != b'0')
            },
        };
        let explanation = Cause::Constant.says(format!(
            "nearly every {} constant is wrong",
            item.operation()
        ));
        return item.statement.is_some().then_some(Hypothesis {
            explanation,
            only_if_most: Some(of_kind),
            otherwise: None,
        });
    };
    Some(explanation.into())
}

/// Hypotheses about a constant that is a number.
fn number(wrong: &WrongItem, bytes: &[u8]) -> Option<Explanation> {
    let (actual, endian) = (wrong.actual, wrong.section.target().endian);
    if bytes.len() > 4 {
        return None;
    }
    let value = i64::from(sign_extend(
        endian.read(bytes) as u32,
        8 * bytes.len() as u32,
    ));
    let given = match endian {
        Endian::Big => i64::from_str_radix(actual, 16).ok(),
        Endian::Little => hex::decode(actual)
            .ok()
            .filter(|bytes| bytes.len() <= 4)
            .map(|bytes| endian.read(&bytes) as i64),
    };
    let digits: String = actual.chars().filter(char::is_ascii_hexdigit).collect();
    let magnitude = i64::from_str_radix(&digits, 16).ok();
    let sign_bit = 1 << (8 * bytes.len() - 1);
    let is_negated = [
        Some(-value),
        decimal_digits(-value),
        Some(sign_bit - value),
        Some(2 * sign_bit - 1 + value),
        Some(value & 0xFFF),
        Some(value & 0xFFFF),
        Some(value & 0xF_FFFF),
    ]
    .contains(&magnitude);
    let has_dependency = wrong.item.operand.to.is_some() || wrong.item.operand.equate.is_some();
    let (message, because) = if value < 0 && is_negated {
        (
            "a negative number is not written in two's complement",
            "in two's complement, a word of n bits holds 2^n plus the negative number, so -1 is \
             all ones",
        )
    } else if value > 9 && given == decimal_digits(value) {
        (
            "a decimal number is copied as if it were hex",
            "the operand is decimal, and object code is hex",
        )
    } else if value > 9
        && given.is_some()
        && given == decimal_digits(value).and_then(decimal_digits)
    {
        (
            "a decimal number is read as hex, and then written in decimal",
            "the operand is decimal, and object code is hex",
        )
    } else if given.is_some() && given == format!("{value:X}").parse().ok() && value > 9 {
        (
            "a number is converted to hex twice, or read in the wrong base",
            "the operand is converted to hex once",
        )
    } else if given == Some(0) {
        (
            if has_dependency {
                "an expression is written as 0"
            } else {
                "a constant is written as 0"
            },
            "a constant holds the value of its operand",
        )
    } else if given.is_some()
        && given
            == wrong.item.operand.to.map(|to| {
                wrong.section.address(to) - i64::from(wrong.section.items[to.item].block_origin)
            })
    {
        return Some(Cause::BlockLayout.says("an address lacks the address of its block"));
    } else {
        return None;
    };
    Some(Cause::Constant.says(message).because(because))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_digit_may_be_left_out() {
        assert!(without_zeros("04024A", "424A") && without_zeros("000000", "0"));
        assert!(!without_zeros("04024A", "024A") && !without_zeros("04024A", "04024A"));
        assert!(without(b'F', "3B2FFFFFFEC", "3B2FEC"));
        assert!(without_one("141033", "14033") && !without_one("141033", "14303"));
    }
}
