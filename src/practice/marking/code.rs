//! Marks the object code of one instruction or constant.

use super::Flaw;
use crate::diff::shown_fields;
use crate::isa::{Endian, Target};
use crate::practice::typed;
use crate::view::object_code;

pub struct CodeKey {
    /// In order of address.
    pub bytes: Vec<u8>,
    /// A constant has none.
    pub instruction_at: Option<u32>,
    pub target: Target,
}

impl CodeKey {
    pub(super) fn text(&self) -> String {
        object_code(&self.bytes, self.target)
    }

    pub(super) fn flaws(&self, typed: &str) -> Vec<Flaw> {
        let Some(given) = typed::hex_digits(typed) else {
            let has_sign = typed.trim().starts_with('-');
            return vec![if has_sign { Flaw::Signed } else { Flaw::NotHex }];
        };
        let right = self.text();
        match self.instruction_at {
            _ if given == right => Vec::new(),
            // Digits of another length cannot be cut into the right fields.
            _ if given.len() != right.len() => self.flaws_of_length(&given, &right),
            Some(address) => self.flaws_of_instruction(&given, address),
            None => flaws_of_constant(&given, &right),
        }
    }

    fn flaws_of_length(&self, given: &str, right: &str) -> Vec<Flaw> {
        let mut flaws = vec![Flaw::WrongLength {
            size: self.bytes.len(),
            given: given.len(),
        }];
        if format!("{given:0>width$}", width = right.len()) == right {
            flaws.push(Flaw::LeadingZeros);
        } else if right.starts_with(given) {
            flaws.push(Flaw::RightStart);
        }
        flaws
    }

    fn flaws_of_instruction(&self, given: &str, address: u32) -> Vec<Flaw> {
        let mut bytes = hex::decode(given).unwrap_or_default();
        if self.target.endian == Endian::Little {
            bytes.reverse();
        }
        let [right, own] = [&self.bytes, &bytes].map(hex::encode_upper);
        let mut flaws = Vec::new();
        for field in shown_fields(&right, &own, self.target) {
            if field.expected != field.actual {
                flaws.push(Flaw::WrongField(field.name, field.actual));
            }
        }
        if flaws.is_empty() {
            flaws.push(Flaw::WrongNumber("code"));
        }
        // A bit that the machine ignores does not change what the code means.
        let meaning = self.target.describe(&bytes, address);
        if meaning != self.target.describe(&self.bytes, address)
            && let Some((instruction, length)) = meaning
            && length == bytes.len()
        {
            flaws.push(Flaw::Means(instruction));
        }
        flaws
    }
}

fn flaws_of_constant(given: &str, right: &str) -> Vec<Flaw> {
    let [mut own, wanted] = [given, right].map(|it| hex::decode(it).unwrap_or_default());
    let mut flaws = Vec::new();
    for (number, (byte, other)) in (1..).zip(own.iter().zip(&wanted)) {
        if byte != other {
            flaws.push(Flaw::WrongByte(number));
        }
    }
    own.reverse();
    if own == wanted {
        return vec![Flaw::Reversed];
    }
    if given.parse() == u64::from_str_radix(right, 16) {
        return vec![Flaw::Decimal];
    }
    flaws
}
