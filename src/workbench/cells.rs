//! How one value in a register or in memory is shown.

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
}

pub const ESCAPES: [(u8, u8); 5] = [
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
