//! Parses a statement's operand, and gives the statement's syntax tree.
//!
//! The parser never sees the symbol table, and emits nothing.

mod data;
mod operand;

pub use operand::misspelt_index;

use std::cell::RefCell;

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{cut, opt};
use nom::multi::separated_list1;
use nom::sequence::preceded;

pub use operand::{bad_register, name};

use super::doubts::DoubtfulOperand;
use super::line::{StatementFields, field, is_done};
use super::operation::{Directive, Need, Operation};
use super::tree::{AddressOperand, Body, MemoryInstruction, MemoryTarget, Statement};
use crate::asm::syntax::{
    Checked, Name, Parsed, Spanned, StatementResult, SyntaxError, before, explain, fail, no_match,
    reject, skip_blanks, word,
};
use crate::isa::Conventions;
use crate::isa::sic::{Mode, Opcode, Shape};
use crate::source::{Code, Line, Problem};
use operand::{can_be_comment, comma, doubtful_index};

pub struct StatementParser<'l> {
    line: &'l Line<'l>,
    conventions: &'static Conventions,
    // These are `RefCell`s, so that nom's combinators can share the parser.
    warnings: RefCell<Vec<Spanned<Problem>>>,
    doubts: RefCell<Vec<DoubtfulOperand>>,
}

impl<'l> StatementParser<'l> {
    pub fn new(line: &'l Line<'l>, conventions: &'static Conventions) -> Self {
        StatementParser {
            line,
            conventions,
            warnings: RefCell::default(),
            doubts: RefCell::default(),
        }
    }

    #[inline(always)]
    pub fn parse(self, fields: &StatementFields<'l>) -> Statement<'l> {
        let line = self.line;
        let body = match self.body(fields) {
            Ok((_comment, body)) => Ok(body),
            Err(error) => self.reject_operand(error, fields),
        };
        Statement {
            label: fields.label.map(|label| Name::on(line, label)),
            word: Name::on(line, fields.word),
            operation: fields.operation,
            body,
            warnings: self.warnings.into_inner(),
            doubts: self.doubts.into_inner(),
        }
    }

    /// The text after a statement's operand. `None` if the operand has a syntax error.
    pub fn comment<'a>(&self, fields: &StatementFields<'a>) -> Option<&'a str> {
        let (comment, _) = self.body(fields).ok()?;
        Some(comment)
    }

    #[cold]
    fn reject_operand(
        &self,
        error: nom::Err<SyntaxError>,
        fields: &StatementFields,
    ) -> StatementResult<Body<'l>> {
        let example = fields.operation.example();
        let usage = || format!("{} takes an operand such as {example}", fields.word);
        let (at, problem) = explain(error, self.line.text, usage);
        let at = if at.is_empty() { fields.word } else { at };
        reject(problem, self.line.span(at))
    }

    #[cold]
    fn warn(&self, problem: Problem, text: &str) {
        let span = self.line.span(text);
        self.warnings.borrow_mut().push(Spanned {
            value: problem,
            span,
        });
    }

    #[inline(always)]
    fn body<'a>(&self, fields: &StatementFields<'a>) -> Parsed<'a, Body<'a>> {
        let parsed = match fields.operation {
            Operation::Instruction(op) => self.instruction(op, fields.operand),
            Operation::Directive(directive) => self.directive(directive, fields),
            // The macro processor has taken these already.
            Operation::Macro | Operation::Call => return no_match(fields.word),
        };
        // After an operation that takes no operand, all the rest is a comment.
        if let Ok((rest, body)) = &parsed
            && !rest.is_empty()
            && fields.operation.need() != Need::Nothing
        {
            self.end_of_operand(rest, matches!(body, Body::Data(_)))?;
            if matches!(body, Body::Extdef(_) | Body::Extref(_) | Body::Weak(_)) {
                refuse_more_names(rest)?;
            }
        } else if fields.label.is_none()
            && fields.operation.need() == Need::Nothing
            && is_statement(fields.operand)
        {
            let message = format!(
                "`{}` may be a label, or an operation with a comment",
                fields.word
            );
            let hint = "put a label in column 1, or start a comment with `.`";
            return fail(fields.word, Code::Ambiguous.says(message, hint));
        }
        parsed
    }

    #[inline(always)]
    fn instruction<'a>(&self, op: Opcode, input: &'a str) -> Parsed<'a, Body<'a>> {
        let register = |input| self.register(input);
        let count = || preceded(opt(char('#')), |input| self.expression(input));
        match op.shape() {
            Shape::Value | Shape::Address => self.memory_instruction(op, input),
            Shape::Bare => Ok((input, Body::Bare(op))),
            Shape::Return => Ok((input, Body::Return)),
            Shape::Register => self.one_register(op, input),
            Shape::TwoRegisters => {
                let (rest, first) = register(input)?;
                let (rest, ()) = comma(rest)?;
                let (rest, second) = register(rest)?;
                Ok((rest, Body::Registers(op, first, Some(second))))
            }
            Shape::Shift => (register, comma, count())
                .map(|(register, (), count)| Body::Count(op, Some(register), count))
                .parse(input),
            Shape::Number => count()
                .map(|count| Body::Count(op, None, count))
                .parse(input),
        }
    }

    /// The book's bootstrap loader has `TIXR X,X`, and its records keep the second register.
    fn one_register<'a>(&self, op: Opcode, input: &'a str) -> Parsed<'a, Body<'a>> {
        let (rest, first) = self.register(input)?;
        let (Opcode::Tixr, Ok((extra, ()))) = (op, comma(rest)) else {
            return Ok((rest, Body::Registers(op, first, None)));
        };
        let (rest, second) = self.register(extra)?;
        let problem = Code::ExtraOperand.says(
            "TIXR ignores its second register",
            "it compares X with its first operand",
        );
        self.warn(problem, before(extra, rest));
        Ok((rest, Body::Registers(op, first, Some(second))))
    }

    #[inline(always)]
    fn memory_instruction<'a>(&self, op: Opcode, input: &'a str) -> Parsed<'a, Body<'a>> {
        let (mode, text) = match input.as_bytes() {
            [b'#', ..] => (Mode::Immediate, skip_blanks(&input[1..])),
            [b'@', ..] => (Mode::Indirect, skip_blanks(&input[1..])),
            _ => (Mode::Simple, without_comment(input)),
        };
        let (rest, target) = if let Some(value) = text.strip_prefix('=') {
            let (rest, constant) = self.literal(value.trim_start())?;
            (
                rest,
                MemoryTarget::Literal(Name::on(self.line, before(text, rest)), Box::new(constant)),
            )
        } else {
            let (rest, expression) = self.expression(text)?;
            (rest, MemoryTarget::Expression(expression))
        };
        let (rest, indexed) = index(rest)?;
        let whole = before(input, rest);
        // After any other instruction, a comment has no reason to start with X.
        let is_about_x = matches!(op, Opcode::Ldx | Opcode::Stx | Opcode::Tix);
        if rest.starts_with(" X ") && mode == Mode::Simple && !indexed && !is_about_x {
            return fail(&rest[1..2], doubtful_index("X"));
        }
        if indexed && mode != Mode::Simple {
            let hint =
                "compute the address first, store it in a word such as POINTER, and use @POINTER";
            return fail(
                whole,
                Code::BadOperand.says("`#` and `@` cannot be combined with `,X`", hint),
            );
        }
        if mode == Mode::Immediate
            && op.shape() == Shape::Address
            && !self.conventions.allows_immediate_addresses
        {
            let message = format!(
                "{} needs an address, and with `#` is illegal when it runs",
                op.name()
            );
            let hint = "remove the `#`; only `--dialect sictools` ignores it";
            self.warn(Code::ImmediateAddress.says(message, hint), whole);
        }
        let span = self.line.span(whole);
        Ok((
            rest,
            Body::Memory(MemoryInstruction {
                op,
                mode,
                target,
                indexed,
                span,
            }),
        ))
    }

    #[inline(never)]
    fn directive<'a>(
        &self,
        directive: Directive,
        fields: &StatementFields<'a>,
    ) -> Parsed<'a, Body<'a>> {
        let input = without_comment(fields.operand);
        let expression = |input| self.expression(input);
        let names = || separated_list1(comma, cut(|input| self.symbol(input)));
        let reserve = |cell_size| {
            let (rest, count) = self.expression(input)?;
            Ok((rest, Body::Reserve { cell_size, count }))
        };
        match directive {
            // A float such as `.5` starts with a point, which would otherwise start a comment.
            Directive::Flot => self.data(directive, fields.operand),
            Directive::Byte | Directive::Word => self.data(directive, input),
            Directive::Resb => reserve(1),
            Directive::Resw => reserve(3),
            Directive::Resf => reserve(6),
            Directive::Start if input.is_empty() => Ok((input, Body::Start(None))),
            Directive::Start => {
                let (rest, address) = self.start_address(input)?;
                Ok((rest, Body::Start(Some(address))))
            }
            Directive::End if input.is_empty() => Ok((input, Body::End(None))),
            Directive::End => {
                let (rest, address) = self.end_address(input)?;
                Ok((rest, Body::End(Some(address))))
            }
            Directive::Csect => Ok((input, Body::Csect(self.required_label(fields)?))),
            Directive::Equ => {
                let label = self.required_label(fields)?;
                expression.map(|value| Body::Equ(label, value)).parse(input)
            }
            Directive::Common => {
                let label = self.required_label(fields)?;
                expression
                    .map(|size| Body::Common(label, size))
                    .parse(input)
            }
            Directive::Extnext => {
                let alias = self.required_label(fields)?;
                let (rest, hidden) = self.symbol(input)?;
                Ok((rest, Body::Extnext { alias, hidden }))
            }
            Directive::Extdef => names().map(Body::Extdef).parse(input),
            Directive::Extref => names().map(Body::Extref).parse(input),
            Directive::Weak => names().map(Body::Weak).parse(input),
            Directive::Base => preceded(opt(char('#')), expression)
                .map(Body::Base)
                .parse(input),
            Directive::Nobase => Ok((input, Body::Nobase)),
            Directive::Org if input.is_empty() => Ok((input, Body::Org(None))),
            Directive::Org => expression.map(Some).map(Body::Org).parse(input),
            Directive::Ltorg => Ok((input, Body::Ltorg)),
            Directive::Use => word.map(Body::Use).parse(input),
        }
    }

    fn required_label<'a>(&self, fields: &StatementFields<'a>) -> Checked<'a, Name<'a>> {
        let Some(label) = fields.label else {
            let message = format!("{} needs a label", fields.word);
            return fail(
                fields.word,
                Code::MissingLabel.says(message, "put the name to define in column 1"),
            );
        };
        Ok(Name::on(self.line, label))
    }

    /// Reads the operand of START. `1000` and `$1000` are hex. `A00` is hex unless it is a symbol,
    /// which only the assembler can know.
    fn start_address<'a>(&self, input: &'a str) -> Parsed<'a, AddressOperand<'a>> {
        let (rest, digits) = word(input)?;
        let as_hex = match digits.strip_prefix('$') {
            Some(digits) => self.hex(digits),
            None if self.conventions.start_is_hex => self.hex(digits),
            None => None,
        };
        if as_hex.is_some() && !digits.starts_with(char::is_alphabetic) {
            return Ok((rest, AddressOperand::only_hex(as_hex)));
        }
        self.hex_or_expression(input, digits, as_hex)
    }

    /// Reads the operand of END. `100A` is hex. `1000` is hex if that address is in the program,
    /// and otherwise decimal.
    fn end_address<'a>(&self, input: &'a str) -> Parsed<'a, AddressOperand<'a>> {
        let (rest, digits) = word(input)?;
        let may_be_hex = self.conventions.start_is_hex
            && digits.starts_with(char::is_numeric)
            && (is_done(rest) || can_be_comment(rest));
        let as_hex = if may_be_hex { self.hex(digits) } else { None };
        if as_hex.is_some() && digits.parse::<u64>().is_err() {
            return Ok((rest, AddressOperand::only_hex(as_hex)));
        }
        self.hex_or_expression(input, digits, as_hex)
    }

    /// Keeps both readings of `digits`, unless they are only the start of a longer expression.
    fn hex_or_expression<'a>(
        &self,
        input: &'a str,
        digits: &str,
        as_hex: Option<Spanned<u64>>,
    ) -> Parsed<'a, AddressOperand<'a>> {
        let (rest, expression) = self.expression(input)?;
        let operand = AddressOperand {
            as_hex: if expression.text == digits {
                as_hex
            } else {
                None
            },
            as_expression: Some(expression),
        };
        Ok((rest, operand))
    }

    fn hex(&self, digits: &str) -> Option<Spanned<u64>> {
        Some(Spanned {
            value: u64::from_str_radix(digits, 16).ok()?,
            span: self.line.span(digits),
        })
    }
}

/// Whether a comment is nothing but an operation and its operand, as in `FIX LDA N`.
pub fn is_statement(comment: &str) -> bool {
    let (word, rest) = field(comment);
    let clause = rest.split(['.', ';']).next().unwrap_or_default();
    !clause.is_empty()
        && clause.split_whitespace().count() == 1
        && !word.contains(char::is_lowercase)
        && Operation::named(word.trim_start_matches('+'))
            .is_some_and(|it| it.need() == Need::Operand)
}

/// In `EXTDEF GET PUT`, the comma has probably been forgotten.
fn refuse_more_names(rest: &str) -> Checked<'_> {
    let clause = rest.split(['.', ';']).next().unwrap_or_default();
    let is_close = clause.starts_with(' ') && !clause.starts_with("  ");
    let is_like_names = is_close && !clause.contains(char::is_lowercase);
    if is_done(rest) || !is_like_names && clause.split_whitespace().count() > 1 {
        return Ok(());
    }
    let message = format!("`{}` may be more names, or a comment", clause.trim());
    let hint = "put commas between names, or `.` before a comment";
    fail(clause.trim(), Code::Ambiguous.says(message, hint))
}

/// Reads `,X` if it comes next, and says whether it does.
#[inline(always)]
fn index(input: &str) -> Parsed<'_, bool> {
    let Ok((register, ())) = comma(input) else {
        return Ok((input, false));
    };
    match word(register)? {
        (rest, "X" | "x") => Ok((rest, true)),
        (_, other) => {
            let hint = "write BUFFER,X for indexed addressing";
            fail(
                other,
                Code::BadRegister.says("only X can follow the comma", hint),
            )
        }
    }
}

/// The operand field, or an empty text if the field holds only a marked comment.
#[inline]
fn without_comment(operand: &str) -> &str {
    if is_done(operand) {
        &operand[..0]
    } else {
        operand
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asm::sic::line::{LineKind, split};
    use crate::source::{Files, Source};

    /// Parses one line, and gives `check` its tree and a way to see the text of a span.
    fn parse(text: &str, check: impl Fn(Statement, &dyn Fn(crate::source::Span) -> String)) {
        let (source, mut files) = (Source::unlimited("p", text), Files::default());
        let line = files.add(&source).next().unwrap();
        let LineKind::Statement(fields) = split(line.text, |_| false).kind else {
            panic!("{text} is a statement");
        };
        let parser = StatementParser::new(&line, Conventions::of(None));
        check(parser.parse(&fields), &|span| {
            text[files.place(span).columns()].to_owned()
        });
    }

    #[test]
    fn each_part_of_an_instruction_has_its_span() {
        parse("LOOP +STCH BUFFER+3,X  store it", |statement, text_of| {
            let Ok(Body::Memory(instruction)) = statement.body else {
                panic!("it is a memory instruction");
            };
            let MemoryTarget::Expression(target) = instruction.target else {
                panic!("it has no literal");
            };
            let spans = [
                statement.label.unwrap().span,
                statement.word.span,
                instruction.span,
                target.span,
            ];
            assert_eq!(
                spans.map(text_of),
                ["LOOP", "+STCH", "BUFFER+3,X", "BUFFER+3"]
            );
            assert_eq!((instruction.op, instruction.indexed), (Opcode::Stch, true));
        });
    }

    #[test]
    fn a_statement_with_a_bad_operand_keeps_its_label() {
        parse("LOOP LDA BUFFER,Y", |statement, text_of| {
            assert_eq!(statement.label.unwrap().value, "LOOP");
            assert_eq!(text_of(statement.body.err().unwrap().span), "Y");
        });
    }
}
