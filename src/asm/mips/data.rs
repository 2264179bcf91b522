//! Lists of data, which may have repeat counts and go on over several lines.

use nom::number::complete::recognize_float;

use super::encoding::{Hole, MipsEncoding};
use super::front::MipsAssembler;
use super::operand::{is_done, skip_separators};
use crate::asm::ItemKind;
use crate::asm::syntax::{Checked, Parsed, before, escaped_string, fail, no_match};
use crate::source::{Code, Line};

#[derive(Clone, Copy, Debug)]
pub enum Datum {
    Integer(u8),
    Single,
    Double,
    String { is_terminated: bool },
}

impl Datum {
    pub fn named(directive: &str) -> Option<Datum> {
        Some(match directive {
            ".byte" => Datum::Integer(1),
            ".half" | ".short" => Datum::Integer(2),
            ".word" | ".long" | ".int" => Datum::Integer(4),
            ".float" => Datum::Single,
            ".double" => Datum::Double,
            ".ascii" => Datum::String {
                is_terminated: false,
            },
            ".asciiz" | ".asciz" | ".string" => Datum::String {
                is_terminated: true,
            },
            _ => return None,
        })
    }

    fn alignment(self) -> u32 {
        match self {
            Datum::Integer(size) => size.into(),
            Datum::Single => 4,
            Datum::Double => 8,
            Datum::String { .. } => 1,
        }
    }
}

pub fn real(input: &str) -> Parsed<'_, f64> {
    let (rest, text) = recognize_float(input)?;
    text.parse()
        .map_or(no_match(input), |number| Ok((rest, number)))
}

impl MipsAssembler<'_> {
    /// Emits a list, and returns the text after it.
    pub(super) fn data<'a>(
        &mut self,
        datum: Datum,
        mut input: &'a str,
        line: &Line,
    ) -> Checked<'a, &'a str> {
        if self.sections.is_bss() {
            return fail(
                input,
                Code::Misplaced.says(
                    "bss holds no values",
                    "reserve it with .space, or put this in .data",
                ),
            );
        }
        self.align(
            if self.sections.aligns_data {
                datum.alignment()
            } else {
                1
            },
            line.whole,
        );
        while !is_done(input) && !self.engine.is_halted() {
            input = skip_separators(self.item(datum, input, line)?);
        }
        Ok(input)
    }

    fn item<'a>(&mut self, datum: Datum, input: &'a str, line: &Line) -> Checked<'a, &'a str> {
        let endian = self.engine.target().endian;
        let (rest, bytes) = match datum {
            Datum::Single => real(input).map(|(rest, number)| {
                (
                    rest,
                    endian.bytes((number as f32).to_bits().into(), 4).to_vec(),
                )
            })?,
            Datum::Double => real(input)
                .map(|(rest, number)| (rest, endian.bytes(number.to_bits(), 8).to_vec()))?,
            Datum::String { is_terminated } => self.string(input, is_terminated, line)?,
            Datum::Integer(1) if input.starts_with('"') => self.string(input, false, line)?,
            Datum::Integer(size) => {
                return self.integer(
                    MipsEncoding {
                        word: 0,
                        hole: Hole::Datum(size),
                        endian,
                    },
                    size,
                    input,
                    line,
                );
            }
        };
        let span = line.span(before(input, rest));
        let (rest, count) = self.repeats(rest, 0, bytes.len(), line)?;
        if count > 0 && !bytes.is_empty() {
            self.engine.emit(&bytes.repeat(count), ItemKind::Data, span);
        }
        Ok(rest)
    }

    fn string<'a>(
        &mut self,
        input: &'a str,
        is_terminated: bool,
        line: &Line,
    ) -> Parsed<'a, Vec<u8>> {
        let (rest, mut bytes) = escaped_string(input)?;
        let text = before(input, rest);
        if text.contains(char::REPLACEMENT_CHARACTER) {
            let problem = Code::Encoding.says(
                "this string holds a character in an unknown encoding",
                "save the file as UTF-8",
            );
            self.engine.report(problem, line.span(text));
        }
        bytes.extend(is_terminated.then_some(0));
        Ok((rest, bytes))
    }

    fn integer<'a>(
        &mut self,
        form: MipsEncoding,
        size: u8,
        input: &'a str,
        line: &Line,
    ) -> Checked<'a, &'a str> {
        let (rest, value) = self.immediate(input, line)?;
        if value.half.is_some() {
            return no_match(input);
        }
        let plain = value
            .known
            .map(|number| form.datum(number.into(), size))
            .filter(|encoded| encoded.warning.is_none());
        let (rest, count) = self.repeats(rest, usize::from(plain.is_none()), size.into(), line)?;
        match plain {
            Some(encoded) if count > 0 => {
                self.engine
                    .emit(&encoded.bytes.repeat(count), ItemKind::Data, value.span)
            }
            _ => {
                for _ in 0..count {
                    self.engine
                        .emit_symbolic(form, value.formula.clone(), value.span);
                }
            }
        }
        Ok(rest)
    }

    /// The `:n` after an item, or 1. Each repeat is charged as so many lines and bytes of expansion.
    fn repeats<'a>(
        &mut self,
        input: &'a str,
        lines: usize,
        bytes: usize,
        line: &Line,
    ) -> Parsed<'a, usize> {
        let Some(text) = input.trim_start().strip_prefix(':') else {
            return Ok((input, 1));
        };
        let (rest, count) = self.count(text.trim_start(), line)?;
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        match self
            .budget
            .spend_many(lines.saturating_mul(count), bytes.saturating_mul(count))
        {
            Ok(()) => Ok((rest, count)),
            Err(problem) => {
                self.engine.abandon(problem, line.span(before(text, rest)));
                Ok((rest, 0))
            }
        }
    }
}
