//! Parses a line's statements into syntax trees, one at a time.
//!
//! The parser never sees the symbol table, and emits nothing. It needs to know only the names of
//! the macros, and whether a list of data is still open.

mod directive;
mod operand;
mod pieces;
mod string;

pub use directive::KNOWN as DIRECTIVES;
pub use operand::{is_label, name, token};
pub use pieces::pieces;

use super::macros::MacroTable;
use super::mnemonic::{self, Mnemonic, Pseudo};
use super::tree::{Datum, MipsStatement, WrittenInstruction, WrittenOperand};
use crate::asm::expr::Grammar;
use crate::asm::mips::tree::OperandList;
use crate::asm::syntax::{
    Checked, Name, Parsed, StatementResult, SyntaxError, before, explain, fail, no_match, reject,
    skip_blanks,
};
use crate::isa::Conventions;
use crate::source::{Code, Line, nearest};
use operand::{is_done, real, skip_separators};
use pieces::arguments;

/// The most operands that an instruction has, plus one so that an extra operand is noticed.
const MAX_OPERANDS: usize = 5;

pub struct LineParser<'l> {
    pub line: &'l Line<'l>,
    pub conventions: &'static Conventions,
    pub macros: &'l MacroTable,
    /// The labels so far that start with `$`. One such as `$a` would be taken for a register.
    pub dollar_labels: &'l [String],
    /// The type of the list that a line with no operation continues. After `.word 1, 2`, a line
    /// may hold just `3, 4`.
    pub open_list: &'l mut Option<Datum>,
}

/// Where the next statement starts in the rest of a line, or `None` if the line has no more.
#[inline]
pub fn next_statement(rest: &str) -> Option<&str> {
    let mut rest = skip_separators(rest);
    if let Some(after) = rest.strip_prefix(';') {
        rest = skip_separators(after);
    }
    (!is_done(rest)).then_some(rest)
}

/// Checks that nothing is left of the statement that began at `start`.
#[inline]
pub fn end_of_statement(start: &str, rest: &str, line: &Line) -> StatementResult {
    let rest = skip_separators(rest);
    if is_done(rest) {
        return Ok(());
    }
    no_match(rest).or_else(|error| located(error, start, line))
}

/// A syntax error in the statement that begins at `start`, with its span.
#[cold]
fn located<T>(error: nom::Err<SyntaxError>, start: &str, line: &Line) -> StatementResult<T> {
    let usage =
        || "a statement is [label:] operation operands, and a comment starts with `#`".into();
    let (at, problem) = explain(error, line.text, usage);
    reject(problem, line.span(if at.is_empty() { start } else { at }))
}

impl LineParser<'_> {
    /// Parses the statement that `input` starts with. Returns the text after it, and its tree.
    #[inline]
    pub fn parse<'a: 't, 't>(
        &mut self,
        input: &'a str,
        list: &'t mut OperandList<'a>,
    ) -> StatementResult<(&'a str, MipsStatement<'t>)> {
        self.statement(input, list)
            .or_else(|error| located(error, input, self.line))
    }

    #[inline(always)]
    fn statement<'a: 't, 't>(
        &mut self,
        input: &'a str,
        list: &'t mut OperandList<'a>,
    ) -> Parsed<'a, MipsStatement<'t>> {
        let Ok((after, word)) = self.symbol(input) else {
            if let Some((rest, number)) = self.local_label(input) {
                return Ok((rest, MipsStatement::Label(number)));
            }
            return match *self.open_list {
                Some(datum) => self.data(datum, input),
                None => no_match(input),
            };
        };
        let operands = skip_blanks(after);
        if let Some(rest) = operands.strip_prefix(':') {
            // MARS takes `.data:` for the directive.
            if matches!(word.value, ".data" | ".text" | ".kdata" | ".ktext") {
                return self.directive(word.value, skip_blanks(rest));
            }
            return Ok((rest, MipsStatement::Label(word)));
        }
        if let Some(value) = operands.strip_prefix('=') {
            return Ok(self.constant(word, skip_blanks(value)));
        }
        if word.value.starts_with('.') {
            return self.directive(word.value, operands);
        }
        let mut mnemonic = mnemonic::find(word.value);
        if self.conventions.jumps_take_either_operand && !operands.starts_with('$') {
            match word.value {
                "jr" => mnemonic = mnemonic::find("j"),
                "jalr" => mnemonic = mnemonic::find("jal"),
                _ => {}
            }
        }
        if self.macros.has(word.value) {
            // A macro may have an instruction's name. Then the number of arguments decides.
            let (arguments, rest) = arguments(operands);
            if mnemonic.is_none() || self.macros.takes(word.value, arguments.len()) {
                return Ok((
                    rest,
                    MipsStatement::MacroCall {
                        name: word,
                        arguments,
                    },
                ));
            }
        }
        match (mnemonic, *self.open_list) {
            (Some(mnemonic), _) => self.instruction(mnemonic, word, input, list),
            (None, Some(datum @ Datum::Integer(_))) if !operands.starts_with(['.', '$']) => {
                self.data(datum, input)
            }
            (None, _) => self.unknown(word.value, operands),
        }
    }

    /// A label such as `1:`. In a list of data, `7:3` is an item with its repeat count instead.
    fn local_label<'a>(&self, input: &'a str) -> Option<(&'a str, Name<'a>)> {
        let (number, after) = input.split_at(input.find(|c: char| !c.is_ascii_digit())?);
        let rest = after.strip_prefix(':')?;
        let starts_statement = match name(skip_blanks(rest)) {
            Ok((_, word)) => word.starts_with('.') || mnemonic::find(word).is_some(),
            Err(_) => is_done(skip_blanks(rest)),
        };
        if number.is_empty() || self.open_list.is_some() && !starts_statement {
            return None;
        }
        Some((rest, Name::on(self.line, number)))
    }

    fn constant<'a>(&self, name: Name<'a>, input: &'a str) -> (&'a str, MipsStatement<'a>) {
        match self.expression(input) {
            Ok((rest, value)) => (rest, MipsStatement::Constant(name, Ok(value))),
            Err(error) => (
                input,
                MipsStatement::Constant(name, located(error, name.value, self.line)),
            ),
        }
    }

    #[inline]
    fn instruction<'a: 't, 't>(
        &mut self,
        mnemonic: &'static Mnemonic,
        word: Name<'a>,
        input: &'a str,
        operands: &'t mut OperandList<'a>,
    ) -> Parsed<'a, MipsStatement<'t>> {
        *self.open_list = None;

        let mut rest = skip_separators(&input[word.value.len()..]);
        while !is_done(rest) && operands.len() < MAX_OPERANDS {
            let after = match (mnemonic.pseudo, operands.len()) {
                // A float becomes two operands: the low word of its bits, and the high word.
                (Some(pseudo @ (Pseudo::LoadSingle | Pseudo::LoadDouble)), 1) => {
                    let (after, number) = real(rest)?;
                    let bits = match pseudo {
                        Pseudo::LoadSingle => (number as f32).to_bits().into(),
                        _ => number.to_bits(),
                    };
                    let words = [bits as i32, (bits >> 32) as i32];
                    operands
                        .extend(words.map(|word| WrittenOperand::Value(self.number(word, rest))));
                    after
                }
                _ => self.operand(rest, operands)?,
            };
            rest = skip_separators(after);
        }
        let text = Name::on(self.line, before(input, rest));
        Ok((
            rest,
            MipsStatement::Instruction(WrittenInstruction {
                word,
                mnemonic,
                operands,
                text,
            }),
        ))
    }

    #[cold]
    fn unknown<'a, T>(&self, word: &'a str, operands: &str) -> Checked<'a, T> {
        let says =
            |hint: &str| Code::UnknownOperation.says(format!("`{word}` is not an operation"), hint);
        let problem = if operands.starts_with('.') {
            says(&format!("a label needs a colon: `{word}:`"))
        } else if before(self.line.text, word).contains(';') {
            says("`;` separates statements; a comment starts with `#`")
        } else {
            let near = nearest(word, mnemonic::names().chain(self.macros.names()));
            says("a label ends with `:`, and a comment starts with `#`").suggesting(word, near)
        };
        fail(word, problem)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::{Files, Source};

    #[test]
    fn a_line_gives_its_statements_with_their_spans() {
        let text = "loop: lw $t0, table+4($sp); .word 1, 2:3 # the end";
        let (source, mut files) = (Source::unlimited("p", text), Files::default());
        let line = &files.add(&source).next().unwrap();
        let mut parser = LineParser {
            line,
            conventions: Conventions::of(None),
            macros: &MacroTable::default(),
            dollar_labels: &[],
            open_list: &mut None,
        };
        let mut spans = Vec::new();
        let mut rest = line.text;
        while let Some(start) = next_statement(rest) {
            let mut operands = OperandList::new();
            let (after, statement) = parser.parse(start, &mut operands).unwrap();
            rest = after;
            match statement {
                MipsStatement::Label(name) => spans.push(name.span),
                MipsStatement::Instruction(instruction) => {
                    let [
                        WrittenOperand::Register(8),
                        WrittenOperand::Memory(offset, 29),
                    ] = instruction.operands
                    else {
                        panic!("lw has a register and an address");
                    };
                    spans.extend([instruction.word.span, offset.span]);
                }
                MipsStatement::Data(_, items) => {
                    spans.extend(items.value.iter().map(|item| item.span))
                }
                _ => panic!("{start} is not in this line"),
            }
        }
        let parts = spans
            .into_iter()
            .map(|span| &text[files.place(span).columns()]);
        assert_eq!(Vec::from_iter(parts), ["loop", "lw", "table+4", "1", "2"]);
    }
}
