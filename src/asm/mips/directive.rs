//! Directives other than data and macros.

use super::data::Datum;
use super::front::MipsAssembler;
use super::operand::{is_done, name, skip_separators};
use super::section::SectionKind;
use crate::asm::expr::Grammar;
use crate::asm::syntax::{Checked, before, escaped_string, fail};
use crate::source::{Code, Line, nearest};

/// Directives for debuggers and other linkers, which say nothing that matters here.
const IGNORED: &str = ".ent .end .frame .mask .fmask .type .size .file .loc .option .module .nan .ident .abicalls .gnu_attribute";
const KNOWN: &str = ".text .data .ktext .kdata .bss .word .half .byte .float .double .ascii .asciiz .space .align \
    .globl .extern .comm .lcomm .weak .next .eqv .set .macro .end_macro .include";

impl MipsAssembler<'_> {
    /// Carries out a directive, and returns the text after its operands.
    pub(super) fn directive<'a>(
        &mut self,
        word: &'a str,
        input: &'a str,
        line: &Line,
    ) -> Checked<'a, &'a str> {
        let lower = word.to_ascii_lowercase();
        self.open_list = Datum::named(&lower);
        if let Some(datum) = self.open_list {
            return self.data(datum, input, line);
        }
        let ignored = &input[input.len()..];
        match lower.as_str() {
            ".text" => self.section(SectionKind::Text, input, line),
            ".data" | ".rdata" | ".sdata" | ".rodata" => {
                self.section(SectionKind::Data, input, line)
            }
            ".bss" | ".sbss" => self.section(SectionKind::Bss, input, line),
            ".ktext" => self.section(SectionKind::KernelText, input, line),
            ".kdata" => self.section(SectionKind::KernelData, input, line),
            ".section" => {
                let kind = [(".text", SectionKind::Text), (".bss", SectionKind::Bss)]
                    .into_iter()
                    .find(|(prefix, _)| input.starts_with(prefix));
                self.section(
                    kind.map_or(SectionKind::Data, |(_, kind)| kind),
                    ignored,
                    line,
                )
            }
            ".space" | ".skip" | ".zero" => {
                let (rest, size) = self.count(input, line)?;
                self.align(1, line.whole);
                self.engine.reserve(size, line.span(before(input, rest)));
                Ok(rest)
            }
            ".align" => self.alignment(input, line),
            ".globl" | ".global" | ".weak" => self.bind(lower == ".weak", input, line),
            ".extern" | ".comm" | ".lcomm" => self.allocate(&lower, input, line),
            ".next" => {
                let (rest, alias) = name(input)?;
                let (rest, hidden) = name(skip_separators(rest))?;
                self.engine.import(alias, Some(hidden), line.span(alias));
                Ok(rest)
            }
            ".set" | ".equ" => match name(input)? {
                (rest, word) if !is_done(skip_separators(rest)) && !rest.starts_with('=') => {
                    self.constant(word, skip_separators(rest), line)
                }
                _ => Ok(ignored),
            },
            ".eqv" => self.alias(input, line),
            ".macro" => {
                self.comment_out(word, line);
                self.macros.begin(input, line)
            }
            ".end_macro" | ".endm" => fail(
                word,
                Code::Macro.says(
                    "no macro is being defined here",
                    "a definition starts with .macro",
                ),
            ),
            ".include" => {
                self.comment_out(word, line);
                self.include(input, line)
            }
            _ if IGNORED.split(' ').any(|known| known == lower) => Ok(ignored),
            _ => {
                let hint = nearest(word, KNOWN.split(' '))
                    .map_or(format!("the directives are {KNOWN}"), |near| {
                        format!("did you mean `{near}`?")
                    });
                fail(
                    word,
                    Code::UnknownOperation.says(format!("`{word}` is not a directive"), hint),
                )
            }
        }
    }

    /// `NAME = expression`.
    pub(super) fn constant<'a>(
        &mut self,
        name: &str,
        input: &'a str,
        line: &Line,
    ) -> Checked<'a, &'a str> {
        let (rest, written) = self
            .expressions
            .expression(input)
            .inspect_err(|_| self.engine.give_up_on(name, line.span(name)))?;
        let formula = self.engine.formula(&written, line);
        self.engine
            .equate(name, formula, before(input, rest), line.span(name));
        Ok(rest)
    }

    /// A number that must be known now. After an error it is 0.
    pub(super) fn count<'a>(&mut self, input: &'a str, line: &Line) -> Checked<'a, (&'a str, u64)> {
        let (rest, written) = self.expressions.expression(input)?;
        Ok((
            rest,
            self.engine
                .count_now(&written, line, line.span(before(input, rest)))
                .unwrap_or(0),
        ))
    }

    fn bind<'a>(&mut self, is_weak: bool, mut input: &'a str, line: &Line) -> Checked<'a, &'a str> {
        loop {
            let (rest, name) = name(input)?;
            if is_weak {
                self.engine.weaken(name, line.span(name))
            } else {
                self.engine.export(name, line.span(name))
            }
            input = skip_separators(rest);
            if is_done(input) {
                return Ok(input);
            }
        }
    }

    fn allocate<'a>(
        &mut self,
        directive: &str,
        input: &'a str,
        line: &Line,
    ) -> Checked<'a, &'a str> {
        let (rest, name) = name(input)?;
        let (rest, span) = (skip_separators(rest), line.span(name));
        if directive == ".extern" && is_done(rest) {
            return Ok(rest);
        }
        let (rest, size) = self.count(rest, line)?;
        match directive {
            ".extern" => self.sized_externs.push((name.to_owned(), size, span)),
            ".comm" => self.engine.common(name, size, span),
            _ => {
                let kind = self.sections.current;
                self.enter(SectionKind::Bss, None, span);
                self.align(size.clamp(1, 8).next_power_of_two() as u32, span);
                self.engine.define_label(name, span);
                self.engine.reserve(size, span);
                self.enter(kind, None, span);
            }
        }
        // Any third operand is an alignment, and a block is aligned for every type already.
        let rest = skip_separators(rest);
        if is_done(rest) {
            Ok(rest)
        } else {
            Ok(self.count(rest, line)?.0)
        }
    }

    fn include<'a>(&mut self, input: &'a str, line: &Line) -> Checked<'a, &'a str> {
        let (rest, name) = escaped_string(input)?;
        let name = String::from_utf8_lossy(&name);
        let source = match (self.finder)(&self.engine.file_of(line.whole), &name) {
            Ok(source) => source,
            Err(reason) => {
                let problem = Code::Include.says(
                    format!("cannot include {name}: {reason}"),
                    "the name is taken from the folder of the including file",
                );
                self.engine.abandon(problem, line.span(before(input, rest)));
                return Ok(rest);
            }
        };
        match self
            .budget
            .descend()
            .and_then(|()| self.budget.spend(source.text()))
        {
            Ok(()) => {
                for line in self.engine.add_file(&source) {
                    if !self.feed(&line, None) {
                        break;
                    }
                }
            }
            Err(problem) => self.engine.abandon(problem, line.whole),
        }
        self.budget.ascend();
        Ok(rest)
    }
}
