//! Reads a value that the user has typed into a cell, and stores it.

use super::cells::{CellFormat, CellPlace, ESCAPES};
use super::running::RunningProgram;
use crate::isa::Endian;
use crate::vm::RegisterValue;

impl RunningProgram {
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

/// The bytes of a text with escapes such as `\n`, for a place of `size` bytes. Unlike in a
/// source, `\012` is three bytes, because that is how a cell shows them.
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
