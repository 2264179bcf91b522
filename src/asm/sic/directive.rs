//! Assembler directives.

use super::external::Mention;
use super::front::{SicAssembler, Stage};
use super::line::{Statement, is_done};
use super::operand::{after_comma, name};
use super::operation::Directive;
use crate::asm::expansion::StoredLine;
use crate::asm::expr::{Expr, SourceExpr};
use crate::asm::symbols::Leaf;
use crate::asm::syntax::{Checked, before, fail, word};
use crate::isa::Segment;
use crate::source::{Code, Line, Span};

impl SicAssembler<'_> {
    pub(super) fn directive<'a>(
        &mut self,
        directive: Directive,
        statement: &Statement<'a>,
        line: &Line,
    ) -> Checked<'a> {
        // A float may start with the point that otherwise starts a comment.
        let input = if is_done(statement.operand) && directive != Directive::Flot {
            &statement.operand[..0]
        } else {
            statement.operand
        };
        match directive {
            Directive::Start => return self.start(statement, input, line),
            Directive::Csect => {
                let label = required_label(statement)?;
                if self.stage == Stage::InSection {
                    self.close_section(line.whole);
                }
                self.open_section(Some(label), 0, line);
                return Ok(());
            }
            Directive::Equ | Directive::Common | Directive::Extnext => {
                return self.definition(directive, statement, input, line);
            }
            Directive::Use => self.use_block(input, line)?,
            _ => {}
        }
        self.label(statement.label, line);
        match directive {
            Directive::Byte | Directive::Word | Directive::Flot => {
                self.data(directive, input, line)?
            }
            Directive::Resb => self.reserve(1, input, line)?,
            Directive::Resw => self.reserve(3, input, line)?,
            Directive::Resf => self.reserve(6, input, line)?,
            Directive::Base => self.base(input, line)?,
            Directive::Nobase => self.scope.base = None,
            Directive::Org => self.org(statement, input, line)?,
            Directive::Ltorg => self.place_literals(line.span(statement.word)),
            Directive::Extdef | Directive::Extref | Directive::Weak => {
                self.linkage(directive, input, line)?
            }
            Directive::End if self.conventions.assembles_after_end => {
                self.place_literals(line.span(statement.word));
                self.postponed_end = Some(StoredLine::new(input, line));
            }
            Directive::End => self.end(line.span(statement.word), input, line)?,
            Directive::Start
            | Directive::Csect
            | Directive::Equ
            | Directive::Common
            | Directive::Extnext
            | Directive::Use => {}
        }
        Ok(())
    }

    /// An operand that is one expression, with its text and its place.
    fn sole_expression<'a>(
        &mut self,
        input: &'a str,
        line: &Line,
    ) -> Checked<'a, (SourceExpr<'a>, &'a str, Span)> {
        let (rest, written) = self.expression(input, line)?;
        self.end_of_operand(rest, line)?;
        let text = before(input, rest);
        Ok((written, text, line.span(text)))
    }

    fn start<'a>(&mut self, statement: &Statement<'a>, input: &'a str, line: &Line) -> Checked<'a> {
        if self.stage != Stage::BeforeStart {
            let hint = "START comes once, before any code or data; CSECT begins another section";
            return fail(
                statement.word,
                Code::Misplaced.says("the program has already started", hint),
            );
        }
        let address = self.start_address(input, line);
        self.open_section(statement.label, *address.as_ref().unwrap_or(&0), line);
        address.map(drop)
    }

    fn start_address<'a>(&mut self, input: &'a str, line: &Line) -> Checked<'a, u32> {
        let (rest, digits) = word(input)?;
        let address = match self.bare_hex(digits) {
            _ if input.is_empty() => 0,
            Some(address) => self.end_of_operand(rest, line).map(|()| address)?,
            None => {
                let (written, _, span) = self.sole_expression(input, line)?;
                self.engine.count_now(&written, line, span).unwrap_or(0)
            }
        };
        let target = self.engine.target();
        if address >= target.capacity(Segment::Text) {
            let hint = "START takes its address in hex; the standard machine ends at 7FFF, and SIC/XE at FFFFF";
            return fail(
                digits,
                Code::TooLarge.says(format!("{target} has no address {address:X}"), hint),
            );
        }
        Ok(address as u32)
    }

    /// The book writes a start address in hex, with nothing to show it.
    fn bare_hex(&self, word: &str) -> Option<u64> {
        let is_hex = self.conventions.start_is_hex && !self.engine.is_defined(word);
        u64::from_str_radix(word.strip_prefix('$').or(is_hex.then_some(word))?, 16).ok()
    }

    pub(super) fn end<'a>(&mut self, span: Span, input: &'a str, line: &Line) -> Checked<'a> {
        let (rest, digits) = word(input)?;
        let as_hex = self
            .bare_hex(digits)
            .filter(|_| digits.starts_with(char::is_numeric));
        self.close_section(span);
        self.stage = Stage::AfterEnd { has_warned: false };
        self.unused_labels
            .retain(|(label, _)| !label.eq_ignore_ascii_case(digits));
        let is_inside = |address: &u64| {
            self.engine
                .first_extent()
                .is_some_and(|extent| u32::try_from(*address).is_ok_and(|a| extent.contains(&a)))
        };
        let (written, span) =
            match as_hex.filter(|address| is_inside(address) || digits.parse::<u64>().is_err()) {
                _ if input.is_empty() || self.engine.is_halted() => return Ok(()),
                Some(address) => self
                    .end_of_operand(rest, line)
                    .map(|()| (SourceExpr::number(address as i64), line.span(digits)))?,
                None => self
                    .sole_expression(input, line)
                    .map(|(written, _, span)| (written, span))?,
            };
        self.engine.enter_at(&written, span);
        Ok(())
    }

    /// The directives that give their label a value other than the current address.
    fn definition<'a>(
        &mut self,
        directive: Directive,
        statement: &Statement<'a>,
        input: &'a str,
        line: &Line,
    ) -> Checked<'a> {
        let label = required_label(statement)?;
        if !self.is_valid_label(label, line) {
            return Ok(());
        }
        if directive == Directive::Extnext {
            let (rest, hidden) = name(input)?;
            self.externals
                .note(label, Mention::Reference, line.span(label));
            self.externals
                .note(hidden, Mention::Reference, line.span(hidden));
            self.engine.import(label, Some(hidden), line.span(label));
            return self.end_of_operand(rest, line);
        }
        let (written, text, span) = self.sole_expression(input, line)?;
        if directive == Directive::Common {
            let size = self.engine.count_now(&written, line, span).unwrap_or(0);
            self.externals
                .note(label, Mention::Reference, line.span(label));
            self.engine.common(label, size, line.span(label));
        } else {
            let formula = self.engine.formula(&written, line);
            self.engine.equate(label, formula, text, line.span(label));
        }
        Ok(())
    }

    fn reserve<'a>(&mut self, cell: u64, input: &'a str, line: &Line) -> Checked<'a> {
        let (written, _, span) = self.sole_expression(input, line)?;
        let count = self.engine.count_now(&written, line, span).unwrap_or(0);
        self.engine.reserve(count.saturating_mul(cell), span);
        Ok(())
    }

    fn base<'a>(&mut self, input: &'a str, line: &Line) -> Checked<'a> {
        let (written, text, span) =
            self.sole_expression(input.strip_prefix('#').unwrap_or(input), line)?;
        self.scope.base = Some(match self.engine.formula(&written, line) {
            Expr::Atom(Leaf::Symbol(id)) => id,
            formula => self.engine.equate_hidden(formula, text, span),
        });
        Ok(())
    }

    fn org<'a>(&mut self, statement: &Statement<'a>, input: &'a str, line: &Line) -> Checked<'a> {
        if input.is_empty() {
            let Some(spot) = self.scope.before_org.take() else {
                let hint =
                    "a bare ORG goes back to where the counter was before an ORG with an operand";
                return fail(
                    statement.word,
                    Code::Misplaced.says("there is no earlier ORG to undo", hint),
                );
            };
            self.engine
                .set_origin(&spot.into(), line.span(statement.word));
            return Ok(());
        }
        let (written, _, span) = self.sole_expression(input, line)?;
        if let Some(value) = self.engine.value_now(&written, line, span) {
            // After several ORGs in a row, a bare one goes back to the furthest point.
            let here = self.engine.here();
            let earlier = self
                .scope
                .before_org
                .filter(|spot| spot.anchor == here.anchor && spot.offset > here.offset);
            self.scope.before_org = earlier.or(Some(here));
            self.engine.set_origin(&value, span);
        }
        Ok(())
    }

    fn use_block<'a>(&mut self, input: &'a str, line: &Line) -> Checked<'a> {
        self.require_section(line);
        let (rest, name) = word(input)?;
        self.end_of_operand(rest, line)?;
        let block = match name {
            "" => 0,
            _ => *self
                .scope
                .blocks
                .entry(name.to_uppercase())
                .or_insert_with(|| self.engine.add_block(name)),
        };
        self.engine.use_block(block);
        self.engine.locate_line();
        Ok(())
    }

    fn linkage<'a>(
        &mut self,
        directive: Directive,
        mut input: &'a str,
        line: &Line,
    ) -> Checked<'a> {
        loop {
            let (rest, name) = name(input)?;
            let span = line.span(name);
            match directive {
                Directive::Extdef => self.engine.export(name, span),
                Directive::Extref => self.engine.import(name, None, span),
                _ => self.engine.weaken(name, span),
            }
            let mention = if directive == Directive::Extdef {
                Mention::Definition
            } else {
                Mention::Reference
            };
            self.externals.note(name, mention, span);
            match after_comma(rest) {
                Some(next) => input = next,
                None => return self.end_of_operand(rest, line),
            }
        }
    }
}

fn required_label<'a>(statement: &Statement<'a>) -> Checked<'a, &'a str> {
    let problem = || {
        Code::MissingLabel.says(
            format!("{} needs a label", statement.word),
            "put the name to define in column 1",
        )
    };
    statement
        .label
        .map_or_else(|| fail(statement.word, problem()), Ok)
}
