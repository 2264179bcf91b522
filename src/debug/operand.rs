//! Operands as the languages write them, such as `4($sp)`, `@PTR` and `BUF,X`, and their values.

use super::{DebugError, Debugger};
use crate::isa::sign_extend;
use crate::vm::{CellType, FloatValue, Host, Register, RegisterValue};

/// Some bytes of memory, and the type of the items in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypedMemory {
    pub address: u32,
    /// The whole variable for a plain label, and otherwise one item.
    pub length: u32,
    pub kind: CellType,
}

/// What an operand names.
pub enum NamedValue {
    Register(Register),
    Memory(TypedMemory),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellValue {
    Integer(i64),
    Float(f64),
}

impl TypedMemory {
    /// The size of one item.
    pub fn item_size(self) -> u32 {
        self.kind.size().unwrap_or(1)
    }
}

/// A number as the languages write it: `10`, `-1`, `0xFF` or `'a'`.
pub(super) fn literal(text: &str) -> Option<i64> {
    match text.as_bytes() {
        [b'\'', character, b'\''] | [b'C', b'\'', character, b'\''] => Some((*character).into()),
        [b'X', b'\'', .., b'\''] => i64::from_str_radix(&text[2..text.len() - 1], 16).ok(),
        [b'0', b'x' | b'X', ..] => i64::from_str_radix(&text[2..], 16).ok(),
        _ => text.parse().ok(),
    }
}

impl<H: Host> Debugger<H> {
    pub fn operand(&self, text: &str) -> Result<NamedValue, DebugError> {
        let is_register = self
            .execution
            .cpu
            .register(text)
            .is_some_and(|it| it.name == text);
        if is_register && self.execution.program.address_of(text).is_some() {
            return Err(DebugError::LabelOrRegister(text.into()));
        }
        match self.register(text) {
            Some(register) => Ok(NamedValue::Register(register)),
            None => self.cell(text).map(NamedValue::Memory),
        }
    }

    /// The memory that an operand names, with the type that the source declares there.
    pub fn cell(&self, text: &str) -> Result<TypedMemory, DebugError> {
        let address = self.in_memory(self.operand_address(text)?)?;
        let word = CellType::Integer(self.execution.target().word_size());
        let outline = self.execution.program.outline.as_ref();
        let named = outline.and_then(|it| {
            it.variables
                .iter()
                .find(|it| it.name.eq_ignore_ascii_case(text) && it.addresses.start == address)
        });
        let variable = named.or_else(|| outline?.variable_at(address));
        let kind = match variable {
            Some(it) if it.cell != CellType::Unknown => it.cell,
            // Untyped space is taken as words, if words fit it.
            Some(it) if !(it.addresses.len() as u32 | address).is_multiple_of(4) => {
                CellType::Integer(1)
            }
            _ => word,
        };
        let length = named.map_or(kind.size().unwrap_or(1), |it| it.addresses.len() as u32);
        Ok(TypedMemory {
            address,
            length,
            kind,
        })
    }

    fn operand_address(&self, text: &str) -> Result<u32, DebugError> {
        let target = self.execution.target();
        if let Some(pointer) = text.strip_prefix('@').filter(|it| !it.starts_with('@')) {
            let bytes = self.execution.cpu.bytes(
                self.in_memory(self.operand_address(pointer)?)?,
                target.word_size(),
            );
            return Ok(target.endian.read(&bytes) as u32);
        }
        let with_base = text.strip_suffix(')').and_then(|it| it.split_once('('));
        let Some((offset, name)) = with_base.or_else(|| text.split_once(',')) else {
            return self.data_address(text);
        };
        let register = self
            .execution
            .cpu
            .register(name)
            .and_then(|it| it.value.bits());
        let register = register.ok_or_else(|| DebugError::NoSuchRegister(name.into()))?;
        let offset = match literal(offset) {
            Some(number) => number as u32,
            None if offset.is_empty() => 0,
            None => self.data_address(offset)?,
        };
        Ok(offset.wrapping_add_signed(sign_extend(register as u32, 8 * target.word_size())))
    }

    /// The number in the bytes of one item.
    pub fn value_of(&self, kind: CellType, bytes: &[u8]) -> CellValue {
        let bits = self.execution.target().endian.read(bytes);
        match (kind, bytes.len()) {
            (CellType::Float(_), 4) => CellValue::Float(
                f32::from_bits(bits as u32)
                    .to_string()
                    .parse()
                    .unwrap_or_default(),
            ),
            (CellType::Float(_), 8) => CellValue::Float(f64::from_bits(bits)),
            (CellType::Float(_), _) => {
                let format = self.execution.conventions().float_format;
                CellValue::Float(format.approximate(format.loaded(bits)))
            }
            (CellType::Integer(_), 1)
                if self.execution.target().architecture().has_signed_bytes =>
            {
                CellValue::Integer((bits as i8).into())
            }
            (_, 0 | 1) => CellValue::Integer(bits as i64),
            (_, size) => CellValue::Integer(sign_extend(bits as u32, 8 * size as u32).into()),
        }
    }

    /// The value of a number, a register, or the first item of an operand. `#BUF` is an address.
    /// It is to be compared with `other`.
    pub(super) fn evaluate(&self, text: &str, other: &str) -> Result<f64, DebugError> {
        let bare = text.trim_start_matches('#');
        let word_bits = 8 * self.execution.target().word_size();
        if bare.starts_with('0') && bare.parse::<u64>().is_ok_and(|number| number > 9) {
            return Err(DebugError::LeadingZero(bare.into()));
        }
        if let Some(number) = literal(bare) {
            // Beside a byte that has a sign, 0xFF means the bits of -1.
            let is_signed = self.execution.target().architecture().has_signed_bytes;
            let bits = match self.operand(other) {
                Ok(NamedValue::Memory(cell))
                    if is_signed && cell.item_size() < 4 && literal(other).is_none() =>
                {
                    8 * cell.item_size()
                }
                _ => word_bits,
            };
            let fits = bare.to_lowercase().starts_with("0x") && number >> bits == 0;
            return Ok(sign_extend(number as u32, if fits { bits } else { word_bits }).into());
        }
        if bare.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            && let Ok(number) = bare.parse()
        {
            return Ok(number);
        }
        if bare != text {
            return Ok(sign_extend(self.operand_address(bare)?, word_bits).into());
        }
        let (name, format) = text.rsplit_once('.').unwrap_or((text, ""));
        if let Some(float) = self.register(name).and_then(|register| register.float) {
            return match (float, format) {
                (FloatValue::Plain(number), "")
                | (
                    FloatValue::Either {
                        double: Some(number),
                        ..
                    },
                    "d",
                ) => Ok(number),
                (FloatValue::Either { single, .. }, "s")
                | (
                    FloatValue::Either {
                        single,
                        double: None,
                    },
                    "",
                ) => Ok(single.into()),
                _ => Err(DebugError::SingleOrDouble(name.into())),
            };
        }
        Ok(match self.operand(text)? {
            NamedValue::Register(register) => match register.value {
                RegisterValue::Bits { bits, size } => sign_extend(bits as u32, 8 * size).into(),
                RegisterValue::Condition(ordering) => (ordering as i8).into(),
            },
            NamedValue::Memory(cell) => match self.value_of(
                cell.kind,
                &self.execution.cpu.bytes(cell.address, cell.item_size()),
            ) {
                CellValue::Integer(number) => number as f64,
                CellValue::Float(number) => number,
            },
        })
    }
}
