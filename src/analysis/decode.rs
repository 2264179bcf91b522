//! One instruction from its hex digits, with its target address and its operand.

use std::collections::BTreeMap;

use super::machine::{BitField, explainer};
use crate::image::Image;
use crate::isa::{Endian, Segment, Target};
use crate::view::{columns, hex_number};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DecodeError {
    #[error("`{0}` is not a whole number of bytes in hex")]
    NotHex(String),
    #[error("`{0}` is not one {1} instruction; {2}")]
    NoInstruction(String, Target, &'static str),
    #[error("`{0}` is neither a register nor an address in hex")]
    UnknownName(String),
    #[error("`{0}` is not a value in hex that fits")]
    BadValue(String),
}

/// The values that a question gives. Nothing else is assumed.
pub(super) struct GivenValues {
    target: Target,
    registers: BTreeMap<String, u32>,
    memory: Image,
}

/// The lines of a calculation.
#[derive(Default)]
pub(super) struct Working {
    /// The instruction as text.
    pub instruction: String,
    /// The meaning of the last field, if the usual one needs the instruction's own address.
    pub last_field: Option<String>,
    pub lines: Vec<String>,
}

impl Working {
    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }
}

fn digits_of(text: &str) -> String {
    let text = text.trim().to_uppercase().replace([' ', '_', '\''], "");
    text.trim_start_matches("0X")
        .trim_start_matches('X')
        .trim_end_matches('H')
        .to_owned()
}

impl GivenValues {
    fn new(values: &[(String, String)], target: Target) -> Result<Self, DecodeError> {
        let (mut registers, mut memory) = (BTreeMap::new(), Image::default());
        let word_digits = 2 * target.word_size() as usize;
        for (name, text) in values {
            let (mut digits, bad_value) = (digits_of(text), || DecodeError::BadValue(text.clone()));
            if let Some(register) = (explainer(target).register_name)(name) {
                let value = u32::from_str_radix(&digits, 16).ok();
                let fits = |value: &u32| u64::from(*value) >> (4 * word_digits) == 0;
                registers.insert(register, value.filter(fits).ok_or_else(bad_value)?);
                continue;
            }
            let address = u32::from_str_radix(&digits_of(name), 16);
            let address = address.map_err(|_| DecodeError::UnknownName(name.clone()))?;
            // Two digits are one byte, and any other short value is a word.
            if !matches!(digits.len(), 0 | 2) {
                digits = format!("{digits:0>word_digits$}");
            }
            let bytes = hex::decode(&digits).ok().filter(|it| !it.is_empty());
            let mut bytes = bytes.ok_or_else(bad_value)?;
            if target.endian == Endian::Little {
                bytes.chunks_mut(4).for_each(<[u8]>::reverse);
            }
            memory.write(address, &bytes);
        }
        Ok(GivenValues {
            target,
            registers,
            memory,
        })
    }

    /// The values of some registers. If any is missing, a line of the working says so.
    pub fn registers(&self, names: &[&str], working: &mut Working) -> Option<Vec<u32>> {
        let mut values = Vec::new();
        for name in names {
            match self.registers.get(*name) {
                Some(&value) => values.push(value),
                None => working.say(format!("The value of {name} is needed, and not given")),
            }
        }
        (values.len() == names.len()).then_some(values)
    }

    /// The bytes at an address, in hex. If any is missing, a line of the working says so.
    pub fn memory(&self, address: u32, size: u32, working: &mut Working) -> Option<String> {
        if u64::from(address) + u64::from(size) > self.target.capacity(Segment::Fixed) {
            working.say("That is outside memory, so it is an addressing error");
            return None;
        }
        let addresses = (0..size).map(|offset| address.wrapping_add(offset));
        let bytes = Option::<Vec<u8>>::from_iter(addresses.map(|at| self.memory.get(at)));
        if bytes.is_none() {
            let address = self.target.address(address);
            working.say(format!("The value at {address} is needed, and not given"));
        }
        Some(hex_number(&bytes?, self.target))
    }
}

pub(super) fn field_table(fields: &[BitField]) -> String {
    let mut rows = Vec::new();
    for field in fields {
        let name = format!("  {}", field.name);
        rows.push([name, field.bits.clone(), field.meaning.clone()]);
    }
    columns(&rows)
}

/// `values` are registers or addresses, each with its value in hex.
pub fn explain_code(
    code: &str,
    values: &[(String, String)],
    target: Target,
) -> Result<String, DecodeError> {
    let digits = digits_of(code);
    let mut bytes = hex::decode(&digits).map_err(|_| DecodeError::NotHex(code.into()))?;
    if target.endian == Endian::Little {
        bytes.reverse();
    }
    let (explainer, given) = (explainer(target), GivenValues::new(values, target)?);
    let is_whole = target
        .describe(&bytes, 0)
        .is_some_and(|(_, length)| length == bytes.len());
    let fields = (explainer.fields)(&bytes, 0, target).filter(|_| is_whole);
    let (Some(mut fields), Some(working)) = (fields, (explainer.work_out)(&bytes, &given, target))
    else {
        let reason = (explainer.why_illegal)(&bytes).unwrap_or("check its digits, and the machine");
        return Err(DecodeError::NoInstruction(digits, target, reason));
    };
    if let (Some(last), Some(meaning)) = (fields.last_mut(), working.last_field) {
        last.meaning = meaning;
    }
    let table = field_table(&fields);
    let mut text = format!("{digits}  {}\n{table}", working.instruction);
    for line in working.lines {
        text += &format!("{line}\n");
    }
    Ok(text)
}
