//! One value in a register or in memory: how it is shown, and how the user changes it.

use serde::{Deserialize, Serialize};

use super::running::RunningProgram;
use crate::debug::CellValue;
use crate::isa::Endian;
use crate::view::{hex_number, register_number, register_value};
use crate::vm::{CellType, Register, RegisterValue};

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CellFormat {
    Hex,
    Decimal,
    Text,
    Float,
    Double,
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CellPlace {
    Register(String),
    Memory { address: u32, size: u32 },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ShownCell {
    /// A value that cannot be changed has none.
    place: Option<CellPlace>,
    format: CellFormat,
    text: String,
    hex: String,
    /// The latest step has stored into it.
    is_written: bool,
}

impl RunningProgram {
    pub(super) fn memory_cell(&self, address: u32, size: u32, format: CellFormat) -> ShownCell {
        let execution = &self.debugger.execution;
        let bytes = execution.cpu.bytes(address, size);
        let is_whole = bytes.len() == size as usize;
        let mut hex = hex_number(&bytes, execution.target());
        hex += &"xx".repeat(size as usize - bytes.len());
        let mut stores = self.debugger.last_written();
        let is_written = stores.any(|store| store.wrapping_sub(address) < size);
        let text = match format {
            _ if !is_whole => hex.clone(),
            CellFormat::Hex => hex.clone(),
            CellFormat::Text => {
                let length = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0) + 1;
                escaped(&bytes[..length])
            }
            CellFormat::Decimal => self.number(CellType::Integer(size), &bytes),
            CellFormat::Float | CellFormat::Double => self.number(CellType::Float(size), &bytes),
        };
        ShownCell {
            place: is_whole.then_some(CellPlace::Memory { address, size }),
            format,
            text,
            hex,
            is_written,
        }
    }

    fn number(&self, kind: CellType, bytes: &[u8]) -> String {
        match self.debugger.value_of(kind, bytes) {
            CellValue::Integer(number) => number.to_string(),
            CellValue::Float(number) => format!("{number:?}"),
        }
    }

    /// A register in hex, and then in the format that is wanted, as far as that suits it.
    pub(super) fn register_cells(
        &self,
        register: &Register,
        wanted: Option<CellFormat>,
    ) -> Vec<ShownCell> {
        let hex = register_value(register.value);
        let cell = |format: CellFormat, text: String| ShownCell {
            place: Some(CellPlace::Register(register.name.clone())),
            format,
            text,
            hex: hex.clone(),
            is_written: false,
        };
        let in_hex = cell(CellFormat::Hex, hex.clone());
        let RegisterValue::Bits { bits, size } = register.value else {
            return vec![ShownCell {
                place: None,
                ..in_hex
            }];
        };
        let number = register_number(register).unwrap_or_default();
        let other = match wanted {
            Some(CellFormat::Hex) => return vec![in_hex],
            _ if register.float.is_some() => cell(CellFormat::Float, number),
            Some(CellFormat::Text) => {
                let length = (bits.checked_ilog2().unwrap_or(0) / 8 + 1) as usize;
                cell(CellFormat::Text, escaped(&Endian::Big.bytes(bits, length)))
            }
            Some(CellFormat::Float) if size == self.float_size(CellFormat::Float) => {
                let endian = self.debugger.execution.target().endian;
                let text = self.number(CellType::Float(size), &endian.bytes(bits, size as usize));
                cell(CellFormat::Float, text)
            }
            _ => cell(CellFormat::Decimal, number),
        };
        vec![in_hex, other]
    }

    /// A double is two words. A float is as wide as the machine's floating-point registers.
    pub(super) fn float_size(&self, format: CellFormat) -> u32 {
        let execution = &self.debugger.execution;
        for register in execution.cpu.registers() {
            if let (Some(_), RegisterValue::Bits { size, .. }) = (register.float, register.value)
                && format == CellFormat::Float
            {
                return size;
            }
        }
        2 * execution.target().word_size()
    }

    /// Gives a cell the value that the user has typed. An error is a sentence.
    pub(super) fn change_cell(
        &mut self,
        place: &CellPlace,
        format: CellFormat,
        text: &str,
    ) -> Result<(), String> {
        let endian = self.debugger.execution.target().endian;
        match *place {
            CellPlace::Register(ref name) => {
                let register = self.debugger.execution.cpu.register(name);
                let Some(RegisterValue::Bits { size, .. }) = register.map(|it| it.value) else {
                    return Err(format!("{name} cannot be changed"));
                };
                let bits = match format {
                    CellFormat::Text => Endian::Big.read(&unescaped(text, size)?),
                    _ => self.bits_of(text, format, size)?,
                };
                self.debugger.change_register(name, bits);
                Ok(())
            }
            CellPlace::Memory { address, size } => {
                let mut bytes = match format {
                    CellFormat::Text => unescaped(text, size)?,
                    _ => {
                        let bits = self.bits_of(text, format, size)?;
                        endian.bytes(bits, size as usize).to_vec()
                    }
                };
                bytes.resize(size as usize, 0);
                let result = self.debugger.change_memory(address, bytes);
                result.map_err(|error| error.to_string())
            }
        }
    }

    /// A number is read in the cell's own format. `0x` always means hex.
    fn bits_of(&self, text: &str, format: CellFormat, size: u32) -> Result<u64, String> {
        let text = text.trim();
        let too_large = || format!("`{text}` does not fit in {} bits", 8 * size);
        let with_prefix = text.strip_prefix("0x").or(text.strip_prefix("0X"));
        let (number, kind) = match (with_prefix, format) {
            (Some(digits), _) => (i128::from_str_radix(digits, 16), "in hex"),
            (None, CellFormat::Hex) => (i128::from_str_radix(text, 16), "in hex"),
            (None, CellFormat::Float | CellFormat::Double) => {
                let number: f64 = text
                    .parse()
                    .map_err(|_| format!("`{text}` is not a number such as 1.5"))?;
                if number.is_infinite() && !text.ends_with("inf") {
                    return Err(too_large());
                }
                return self.float_bits(number, size).ok_or_else(too_large);
            }
            (None, _) => (text.parse(), "in decimal"),
        };
        let number = number.map_err(|_| format!("`{text}` is not a whole number {kind}"))?;
        let limit = 1_i128 << (8 * size.min(8));
        if !(-limit / 2..limit).contains(&number) {
            return Err(too_large());
        }
        Ok(number.rem_euclid(limit) as u64)
    }

    fn float_bits(&self, number: f64, size: u32) -> Option<u64> {
        let own_format = self.debugger.execution.conventions().float_format;
        match size {
            4 if (number as f32).is_finite() != number.is_finite() => None,
            4 => Some((number as f32).to_bits().into()),
            8 => Some(number.to_bits()),
            _ if !number.is_finite() => None,
            _ => own_format.encode(number),
        }
    }
}

const ESCAPES: [(u8, u8); 5] = [
    (0, b'0'),
    (b'\t', b't'),
    (b'\n', b'n'),
    (b'\r', b'r'),
    (b'\\', b'\\'),
];

/// Bytes as text, with `\n`, `\0` or `\xFF` for those that have no letter.
fn escaped(bytes: &[u8]) -> String {
    let mut text = String::new();
    for &byte in bytes {
        match ESCAPES.iter().find(|(meant, _)| *meant == byte) {
            Some(&(_, letter)) => text.extend(['\\', letter.into()]),
            None if (b' '..=b'~').contains(&byte) => text.push(byte.into()),
            None => text += &format!("\\x{byte:02X}"),
        }
    }
    text
}

/// The reverse of [`escaped`], for a place of `size` bytes.
fn unescaped(text: &str, size: u32) -> Result<Vec<u8>, String> {
    let wrong = || "after a `\\`, write `n`, `t`, `r`, `0`, `\\`, or `x` and two hex digits";
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        let letter = rest.split_off_first().ok_or_else(wrong)?;
        if *letter == b'x' {
            let digits = rest.split_off(..2).ok_or_else(wrong)?;
            bytes.extend(hex::decode(digits).map_err(|_| wrong())?);
        } else {
            let escape = ESCAPES.iter().find(|(_, written)| written == letter);
            bytes.push(escape.ok_or_else(wrong)?.0);
        }
    }
    if bytes.len() > size as usize {
        return Err(format!(
            "the text has {} bytes, and only {size} fit",
            bytes.len()
        ));
    }
    Ok(bytes)
}
