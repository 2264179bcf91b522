//! Showing and changing the machine, and the ways of naming a place in it.

use super::{Debugger, amount};
use crate::image::Image;
use crate::isa::sign_extend;
use crate::source::{Place, nearest, printable};
use crate::view::{code, columns, dump};
use crate::vm::Register;

const LINES_AROUND: usize = 5;
const MAX_BYTES_SHOWN: u64 = 1 << 16;

fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim_start_matches('*').trim_start_matches("0x"), 16).ok()
}

impl Debugger<'_> {
    /// The next instruction: its source line, its bytes, and how it finds its target.
    pub fn here(&self) -> String {
        let pc = self.process.cpu.pc();
        let source = self
            .process
            .program
            .place(pc)
            .map(|place| format!("{place}: {}\n", place.line_text().trim()));
        let target = self
            .process
            .cpu
            .explain_target()
            .map(|sum| format!("    {sum}\n"));
        let lines = [
            source.unwrap_or_default(),
            format!("{}\n", self.instruction_at(pc).0),
            target.unwrap_or_default(),
        ];
        lines
            .iter()
            .flat_map(|text| text.lines())
            .map(|line| format!("{}\n", printable(line)))
            .collect()
    }

    fn instruction_at(&self, address: u32) -> (String, u32) {
        let target = self.process.program.target;
        let bytes = self.process.cpu.bytes(address, 4);
        let (text, length) = target.describe(&bytes, address).unwrap_or((
            "(not an instruction)".into(),
            bytes.len().min(self.word_size() as usize),
        ));
        let mark = if address == self.process.cpu.pc() {
            "=>"
        } else {
            "  "
        };
        (
            format!(
                "{mark}  {}  {:<8}  {text}",
                target.address(address),
                code(&bytes[..length], 0..0, true, target)
            ),
            length as u32,
        )
    }

    pub(super) fn word_size(&self) -> u32 {
        self.process.program.target.word_size()
    }

    pub(super) fn value_at(&self, address: u32, length: u32) -> String {
        code(
            &self.process.cpu.bytes(address, length),
            0..0,
            length <= 4,
            self.process.program.target,
        )
    }

    pub(super) fn register(&self, name: &str) -> Option<Register> {
        let is_label = self.process.program.address_of(name).is_some();
        self.process
            .cpu
            .registers()
            .into_iter()
            .find(|register| register.name.eq_ignore_ascii_case(name) && !is_label)
    }

    pub(super) fn registers(&self) -> String {
        let cells: Vec<String> = self
            .process
            .cpu
            .registers()
            .iter()
            .filter(|register| !register.is_spare || hex(&register.value) != Some(0))
            .map(|register| format!("{:>3} {}", register.name, register.value))
            .collect();
        columns(
            &cells
                .chunks(if cells.len() > 12 { 4 } else { 6 })
                .collect::<Vec<_>>(),
        )
    }

    pub(super) fn print(&self, what: &str) -> Result<String, String> {
        let (name, value) = match self.register(what) {
            Some(register) => (register.name, register.value),
            None => {
                let address = self.data_address(what)?;
                (
                    format!("[{}]", self.process.program.target.address(address)),
                    self.value_at(address, self.word_size()),
                )
            }
        };
        let signed = || Some(sign_extend(hex(&value)? as u32, 8 * self.word_size()).to_string());
        Ok(match self.process.cpu.float_in(&name).or_else(signed) {
            Some(number) => format!("{name} {value} = {number}\n"),
            None => format!("{name} {value}\n"),
        })
    }

    /// A label with perhaps a decimal offset, or an address in hex.
    pub(super) fn data_address(&self, text: &str) -> Result<u32, String> {
        let program = &self.process.program;
        let (name, offset) = text
            .split_once('+')
            .and_then(|(name, offset)| Some((name, offset.parse().ok()?)))
            .unwrap_or((text, 0));
        let labelled = program
            .address_of(name)
            .or_else(|| program.address_of(&name.to_uppercase()));
        let address = labelled
            .or_else(|| hex(name)?.try_into().ok())
            .ok_or_else(|| {
                let hint =
                    nearest(name, program.names()).map(|near| format!("; did you mean `{near}`?"));
                format!(
                    "`{name}` is neither a label nor an address{}",
                    hint.unwrap_or_default()
                )
            })?;
        let address = address.wrapping_add(offset);
        self.process
            .cpu
            .peek(address)
            .map(|_| address)
            .ok_or_else(|| format!("there is no memory at {address:X}"))
    }

    /// As [`Self::data_address`], except that a decimal number is a line, if there is a source.
    pub(super) fn code_address(&self, text: &str) -> Result<u32, String> {
        let (file, number) = text.rsplit_once(':').unwrap_or(("", text));
        let mut lines = self
            .process
            .program
            .lines()
            .filter(|(_, place)| place.source.name().ends_with(file))
            .peekable();
        let (Ok(number), Some((_, first))) = (number.parse::<usize>(), lines.peek()) else {
            return self.data_address(text);
        };
        let name = first.source.name().to_owned();
        let line_of = |place: &Place| {
            Some(place.outermost())
                .filter(|place| place.source.name() == name)
                .map(Place::line_number)
        };
        let candidates = lines.filter_map(|(address, place)| {
            Some((line_of(&place).filter(|&line| line >= number)?, address))
        });
        candidates.min().map(|(_, address)| address).ok_or_else(|| {
            format!("{name} has no code from line {number} on; an address is written *{number}")
        })
    }

    pub(super) fn memory(&self, at: &str, length: Option<&str>) -> Result<String, String> {
        let held = self.register(at).and_then(|register| hex(&register.value));
        let address = held.map_or_else(
            || self.data_address(at),
            |address| self.data_address(&format!("*{address:X}")),
        )?;
        let mut image = Image::default();
        image.write(
            address,
            &self
                .process
                .cpu
                .bytes(address, amount(length, 32)?.min(MAX_BYTES_SHOWN) as u32),
        );
        Ok(dump(&image, &[], self.process.program.target).replace("xx", ".."))
    }

    pub(super) fn list(&self, at: Option<&str>) -> Result<String, String> {
        let program = &self.process.program;
        let pc = self.process.cpu.pc();
        let mut address = at.map_or(Ok(pc), |at| self.code_address(at))?;
        let Some(place) = program.place(address) else {
            let next = |_| {
                let (text, length) = self.instruction_at(address);
                address = address.wrapping_add(length);
                text + "\n"
            };
            return Ok((0..2 * LINES_AROUND).map(next).collect());
        };
        let middle = place.line_number();
        let now = program.place(pc).map(|place| place.to_string());
        let row = |number: usize| {
            let mark = if now == Some(format!("{}:{number}", place.source.name())) {
                "=>"
            } else {
                "  "
            };
            Some(format!(
                "{mark}{number:>5}  {}\n",
                printable(place.source.line(number)?)
            ))
        };
        Ok(
            (middle.saturating_sub(LINES_AROUND)..=middle + LINES_AROUND)
                .filter_map(row)
                .collect(),
        )
    }

    pub(super) fn set(&mut self, what: &str, value: &str) -> Result<String, String> {
        let (sign, digits) = value
            .strip_prefix('-')
            .map_or((1, value), |digits| (u64::MAX, digits));
        let number = self
            .process
            .program
            .address_of(digits)
            .map(u64::from)
            .or_else(|| hex(digits))
            .ok_or_else(|| format!("`{value}` is not a number in hex"))?;
        let digits = self
            .register(what)
            .map_or(2 * self.word_size() as usize, |register| {
                register.value.len()
            });
        if number >> (4 * digits) != 0 {
            return Err(format!(
                "`{value}` has more than the {digits} hex digits that fit"
            ));
        }
        let number = number.wrapping_mul(sign);
        let is_label = self.process.program.address_of(what).is_some();
        if !is_label && self.process.cpu.set_register(what, number) {
            self.has_ended &= !what.eq_ignore_ascii_case("pc");
            return Ok(self
                .register(what)
                .map(|register| format!("{} {}\n", register.name, register.value))
                .unwrap_or_default());
        }
        let address = self.data_address(what)?;
        let target = self.process.program.target;
        if !self.process.cpu.poke(
            address,
            &target.endian.bytes(number, self.word_size() as usize),
        ) {
            return Err(format!("no whole word fits at {address:X}"));
        }
        Ok(format!(
            "[{}] {}\n",
            target.address(address),
            self.value_at(address, self.word_size())
        ))
    }
}
