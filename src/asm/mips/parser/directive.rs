//! Directives, and their lists of data.

use nom::Parser;

use super::LineParser;
use super::operand::{is_done, name, real, skip_separators, token};
use super::pieces::{arguments, pieces};
use crate::asm::expr::{Expression, Grammar};
use crate::asm::mips::section::SectionKind;
use crate::asm::mips::tree::{
    AlignmentKind, Allocation, AllocationKind, DataItem, DataValue, Datum, MipsStatement,
};
use crate::asm::syntax::{Name, Parsed, Spanned, before, escaped_string, fail, no_match};
use crate::source::{Code, nearest};

/// Directives for debuggers and for other linkers. They have no effect here.
const IGNORED: &str = ".ent .end .frame .mask .fmask .type .size .file .loc .option .module .nan \
    .ident .abicalls .gnu_attribute .alias .asm0 .bgnb .endb .livereg .noalias .verstamp .vreg";

/// Directives of GNU as that change the code, and that loadgo does not have.
const UNSUPPORTED: &str = ".if .ifdef .ifndef .else .elseif .endif .rept .irp .irpc .endr .org \
    .fill .quad .dword .2byte .4byte .8byte .gpword .equiv .pushsection .popsection .exitm";

/// The directives that a hint lists.
pub const KNOWN: &str = ".text .data .ktext .kdata .bss .word .half .byte .float .double .ascii \
    .asciiz .space .align .p2align .balign .globl .local .extern .comm .lcomm .weak .next .eqv \
    .set .macro .end_macro .include";

fn datum_named(directive: &str) -> Option<Datum> {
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

impl LineParser<'_> {
    pub(super) fn directive<'a>(
        &mut self,
        word: &'a str,
        input: &'a str,
    ) -> Parsed<'a, MipsStatement<'a>> {
        let lower = word.to_ascii_lowercase();
        *self.open_list = datum_named(&lower);
        if let Some(datum) = *self.open_list {
            return self.data(datum, input);
        }
        let end_of_line = &input[input.len()..];
        match lower.as_str() {
            ".text" => self.section(SectionKind::Text, input),
            ".data" | ".rdata" | ".sdata" | ".rodata" => self.section(SectionKind::Data, input),
            ".bss" | ".sbss" => self.section(SectionKind::Bss, input),
            ".ktext" => self.section(SectionKind::KernelText, input),
            ".kdata" => self.section(SectionKind::KernelData, input),
            ".section" if input.starts_with(".text") => {
                self.section(SectionKind::Text, end_of_line)
            }
            ".section" if input.starts_with(".bss") => self.section(SectionKind::Bss, end_of_line),
            ".section" => self.section(SectionKind::Data, end_of_line),
            ".previous" => Ok((input, MipsStatement::Previous)),
            ".lab" => (|input| self.symbol(input))
                .map(MipsStatement::Label)
                .parse(input),
            ".space" | ".skip" | ".zero" => (|input| self.expression(input))
                .map(MipsStatement::Space)
                .parse(input),
            ".align" => self.alignment(AlignmentKind::Align, input),
            ".p2align" => self.alignment(AlignmentKind::Power, input),
            ".balign" => self.alignment(AlignmentKind::Bytes, input),
            ".local" => (|input| self.names(input))
                .map(MipsStatement::Local)
                .parse(input),
            ".globl" | ".global" => (|input| self.names(input))
                .map(MipsStatement::Global)
                .parse(input),
            ".weak" => (|input| self.names(input))
                .map(MipsStatement::Weak)
                .parse(input),
            ".extern" => self.allocation(AllocationKind::Extern, input),
            ".comm" => self.allocation(AllocationKind::Common, input),
            ".lcomm" => self.allocation(AllocationKind::LocalCommon, input),
            ".next" => {
                let (rest, alias) = self.symbol(input)?;
                let (rest, hidden) = self.symbol(skip_separators(rest))?;
                Ok((rest, MipsStatement::Next { alias, hidden }))
            }
            ".set" | ".equ" => {
                let (rest, name) = self.symbol(input)?;
                if matches!(name.value, "reorder" | "noreorder") && is_done(rest) {
                    let fills_slots = name.value == "noreorder";
                    return Ok((end_of_line, MipsStatement::Reorder { fills_slots }));
                }
                // `.set noat` and `.set mips=32` are options for GNU as.
                if is_done(skip_separators(rest)) || rest.starts_with('=') {
                    return Ok((end_of_line, MipsStatement::Ignored));
                }
                Ok(self.constant(name, skip_separators(rest)))
            }
            ".eqv" => self.alias(input),
            ".macro" => {
                let (rest, name) = name(input)?;
                let (parameters, rest) = arguments(skip_separators(rest));
                Ok((
                    rest,
                    MipsStatement::MacroStart {
                        word,
                        name,
                        parameters,
                    },
                ))
            }
            ".end_macro" | ".endm" => fail(
                word,
                Code::Macro.says(
                    "no macro is being defined here",
                    "a definition starts with .macro",
                ),
            ),
            ".include" => {
                let (rest, name) = escaped_string(input)?;
                let file = Spanned {
                    value: String::from_utf8_lossy(&name).into_owned(),
                    span: self.line.span(before(input, rest)),
                };
                Ok((rest, MipsStatement::Include { word, file }))
            }
            _ if IGNORED.split(' ').any(|ignored| ignored == lower) => {
                Ok((end_of_line, MipsStatement::Ignored))
            }
            _ => {
                let (hint, near) = (
                    format!("the directives are {KNOWN}"),
                    nearest(word, KNOWN.split(' ')),
                );
                let message = format!("`{word}` is not a directive");
                // MARS skips such a line. That is safe only if it can hold no code and no data.
                let is_harmless = (is_done(input) || name(input).is_ok())
                    && near.and_then(datum_named).is_none()
                    && !UNSUPPORTED.split(' ').any(|known| known == lower);
                if !self.conventions.forgives_slips || !is_harmless && !lower.starts_with(".cfi_") {
                    let error = Code::UnknownOperation.says(message, hint);
                    return fail(word, error.suggesting(word, near));
                }
                let value = Code::SkippedDirective
                    .says(message + ", so this line is skipped", hint)
                    .suggesting(word, near);
                let warning = Spanned {
                    value,
                    span: self.line.span(word),
                };
                Ok((end_of_line, MipsStatement::Skipped(Box::new(warning))))
            }
        }
    }

    fn section<'a>(&mut self, kind: SectionKind, input: &'a str) -> Parsed<'a, MipsStatement<'a>> {
        let (rest, address) = self.optional_expression(input)?;
        // As in MARS, numbers after `.data` with no directive are words.
        *self.open_list = (kind == SectionKind::Data).then_some(Datum::Integer(4));
        Ok((rest, MipsStatement::Section(kind, address)))
    }

    fn alignment<'a>(&self, kind: AlignmentKind, input: &'a str) -> Parsed<'a, MipsStatement<'a>> {
        let (rest, amount) = self.expression(input)?;
        Ok((rest, MipsStatement::Align(kind, amount)))
    }

    fn optional_expression<'a>(&self, input: &'a str) -> Parsed<'a, Option<Expression<'a>>> {
        if is_done(input) {
            return Ok((input, None));
        }
        (|input| self.expression(input)).map(Some).parse(input)
    }

    fn names<'a>(&self, mut input: &'a str) -> Parsed<'a, Vec<Name<'a>>> {
        let mut names = Vec::new();
        while names.is_empty() || !is_done(input) {
            let (rest, name) = self.symbol(input)?;
            names.push(name);
            input = skip_separators(rest);
        }
        Ok((input, names))
    }

    fn allocation<'a>(
        &self,
        kind: AllocationKind,
        input: &'a str,
    ) -> Parsed<'a, MipsStatement<'a>> {
        let (rest, name) = self.symbol(input)?;
        let rest = skip_separators(rest);
        // Any name that a file leaves undefined is external, so a bare `.extern` adds nothing.
        if kind == AllocationKind::Extern && is_done(rest) {
            return Ok((rest, MipsStatement::Ignored));
        }
        let (rest, size) = self.expression(rest)?;
        let (rest, alignment) = self.optional_expression(skip_separators(rest))?;
        Ok((
            rest,
            MipsStatement::Allocate(Box::new(Allocation {
                kind,
                name,
                size,
                alignment,
            })),
        ))
    }

    fn alias<'a>(&self, input: &'a str) -> Parsed<'a, MipsStatement<'a>> {
        let (rest, name) = token(input)?;
        let text = skip_separators(rest);
        if is_done(text) {
            return no_match(text);
        }
        let Some(last) = pieces(text).last() else {
            return no_match(text);
        };
        let (replacement, rest) = text.split_at(before(text, last).len() + last.len());
        let number = match self.expression(replacement) {
            Ok((after, value)) if after.trim().is_empty() && value.tree.names().is_empty() => {
                Some(Box::new(value))
            }
            _ => None,
        };
        let (name, replacement) = (Name::on(self.line, name), replacement.trim());
        Ok((
            rest,
            MipsStatement::Alias {
                name,
                replacement,
                number,
            },
        ))
    }

    pub(super) fn data<'a>(
        &self,
        datum: Datum,
        mut input: &'a str,
    ) -> Parsed<'a, MipsStatement<'a>> {
        let span = self.line.span(input);
        let mut items = Vec::new();
        while !is_done(input) {
            let (mut rest, value) = self.data_value(datum, input)?;
            let span = self.line.span(before(input, rest));
            if matches!(datum, Datum::Integer(_)) && has_loose_sign(before(input, rest)) {
                let hint = "put a comma between two items, or no blank before the sign";
                return fail(
                    input,
                    Code::Ambiguous.says("this may be one item or two", hint),
                );
            }
            let mut repeats = None;
            if let Some(count) = rest.trim_start().strip_prefix(':') {
                let (after, count) = self.expression(count.trim_start())?;
                (rest, repeats) = (after, Some(count));
            }
            items.push(DataItem {
                value,
                span,
                repeats,
            });
            input = skip_separators(rest);
        }
        Ok((
            input,
            MipsStatement::Data(datum, Spanned { value: items, span }),
        ))
    }

    fn data_value<'a>(&self, datum: Datum, input: &'a str) -> Parsed<'a, DataValue<'a>> {
        let string = |ending: &[u8]| {
            let (rest, mut string) = self.string(input)?;
            string.bytes.extend(ending);
            Ok((rest, DataValue::String(string)))
        };
        match datum {
            Datum::Single => real
                .map(|number| DataValue::Float((number as f32).to_bits().into(), 4))
                .parse(input),
            Datum::Double => real
                .map(|number| DataValue::Float(number.to_bits(), 8))
                .parse(input),
            Datum::String {
                is_terminated: true,
            } => string(b"\0"),
            Datum::String { .. } => string(b""),
            Datum::Integer(1) if input.starts_with('"') => string(b""),
            Datum::Integer(size) => match self.value(input)? {
                (rest, value) if value.half.is_none() => {
                    Ok((rest, DataValue::Integer(value, size)))
                }
                _ => no_match(input),
            },
        }
    }
}

/// MARS reads `next -5` as two items, and GNU as reads it as one.
fn has_loose_sign(item: &str) -> bool {
    let is_signed =
        |word: &str| word.starts_with(['+', '-']) && word[1..].starts_with(char::is_numeric);
    match Vec::from_iter(item.split_whitespace())[..] {
        [name, number] => is_signed(number) && !name.contains(['"', '(']),
        _ => false,
    }
}
