//! The ways to name a place in a program: a label, a line or an address.

use super::{DebugError, Debugger};
use crate::source::nearest;
use crate::vm::Host;

/// A number in hex, which may start with `*` or `0x`.
fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim_start_matches('*').trim_start_matches("0x"), 16).ok()
}

impl<H: Host> Debugger<H> {
    /// The address of a label, or else a number in hex.
    pub fn number(&self, text: &str) -> Option<u64> {
        let address = self.execution.program.address_of(text);
        let is_constant = self.execution.program.is_constant(text);
        address
            .map(u64::from)
            .or(hex(text).filter(|_| !is_constant))
    }

    /// A label or an address in hex. Either may have a decimal offset, as in `BUFFER+3`.
    pub fn data_address(&self, text: &str) -> Result<u32, DebugError> {
        let program = &self.execution.program;
        let with_offset = |sign: usize| Some((&text[..sign], text[sign..].parse::<i32>().ok()?));
        let (name, offset) = text
            .rfind(['+', '-'])
            .and_then(with_offset)
            .unwrap_or((text, 0));
        if program.is_constant(name) {
            return Err(DebugError::Constant(name.into()));
        }
        let register = format!("${name}");
        let is_register = self
            .execution
            .cpu
            .register(&register)
            .is_some_and(|it| it.name == register);
        if is_register && program.address_of(name).is_none() {
            let (name, nearest) = (name.into(), register);
            return Err(DebugError::MisspeltName { name, nearest });
        }
        let pc = self.execution.cpu.pc();
        let address = program
            .address_seen_from(name, pc)
            .or_else(|| program.address_seen_from(&name.to_uppercase(), pc))
            .or_else(|| hex(name)?.try_into().ok());
        match (address, name.to_owned()) {
            (Some(address), _) => self.in_memory(address.wrapping_add_signed(offset)),
            (None, name) => Err(match nearest(&name, program.names()) {
                Some(nearest) => DebugError::MisspeltName {
                    name,
                    nearest: nearest.to_owned(),
                },
                None => DebugError::UnknownName(name),
            }),
        }
    }

    /// The address itself, if the program has memory there.
    pub fn in_memory(&self, address: u32) -> Result<u32, DebugError> {
        match self.execution.cpu.peek(address) {
            Some(_) => Ok(address),
            None => Err(DebugError::NoMemory(address)),
        }
    }

    /// Like [`Self::data_address`], but if there is a source, `12` or `FILE:12` means a line. A
    /// line with no code stands for the next line that has code.
    /// There is at least one address.
    pub fn code_addresses(&self, text: &str) -> Result<Vec<u32>, DebugError> {
        let (file, line) = text.rsplit_once(':').unwrap_or(("", text));
        let lines = self.execution.program.lines();
        let mut lines = lines
            .filter(|(_, place)| place.source.name().ends_with(file))
            .peekable();
        let (Ok(line), Some((_, first))) = (line.parse::<usize>(), lines.peek()) else {
            let labels = self.execution.program.addresses_of(text);
            return Ok(if labels.len() > 1 {
                labels
            } else {
                vec![self.data_address(text)?]
            });
        };
        let file = first.source.name().to_owned();
        let addresses = self.execution.program.addresses_of_line(&file, line);
        match addresses.is_empty() {
            true => Err(DebugError::NoCode { file, line }),
            false => Ok(addresses),
        }
    }

    /// The same for a breakpoint, which would never be reached in data.
    pub fn break_addresses(&self, text: &str) -> Result<Vec<u32>, DebugError> {
        let mut addresses = self.code_addresses(text)?;
        if let (Some(outline), false) = (&self.execution.program.outline, text.starts_with('*')) {
            addresses.retain(|&address| outline.variable_at(address).is_none());
        }
        match addresses.is_empty() {
            true => Err(DebugError::BreakInData(text.into())),
            false => Ok(addresses),
        }
    }
}
