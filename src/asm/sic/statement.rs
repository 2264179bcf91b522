//! Assembles one statement from its syntax tree.

use super::encoding::SicEncoding;
use super::external::Mention;
use super::front::{SicAssembler, Stage};
use super::operation::{Directive, Operation};
use super::tree::{AddressOperand, Body, Constant, Statement};
use crate::asm::event::ItemKind;
use crate::asm::expr::{Expression, Token};
use crate::asm::syntax::{Name, Spanned, StatementResult, reject};
use crate::asm::value::Anchor;
use crate::isa::Segment;
use crate::source::{Code, Span};
use crate::vm::CellType;

fn cell_type(operation: Operation, constants: &[Spanned<Constant>]) -> CellType {
    let is_text = |bytes: &[u8]| {
        bytes.len() > 1 && bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n'))
    };
    match (operation, constants.first().map(|constant| &constant.value)) {
        (Operation::Directive(Directive::Word | Directive::Resw), _) => CellType::Integer(3),
        (Operation::Directive(Directive::Flot | Directive::Resf), _) => CellType::Float(6),
        (_, Some(Constant::Bytes(bytes))) if is_text(bytes) => CellType::Character,
        _ => CellType::Integer(1),
    }
}

impl SicAssembler<'_> {
    #[inline]
    pub(super) fn assemble(&mut self, statement: &Statement) -> StatementResult {
        let (label, word) = (statement.label, statement.word);
        let body = match &statement.body {
            Ok(body) => body,
            Err(error) => {
                self.recover(statement);
                return Err(error.clone());
            }
        };
        // A label usually gets the current address. These are the exceptions.
        match body {
            Body::Start(_)
            | Body::Csect(_)
            | Body::Equ(..)
            | Body::Common(..)
            | Body::Extnext { .. } => {}
            Body::Use(block) => {
                self.use_block(block, word);
                self.label(label);
            }
            _ => self.label(label),
        }
        match body {
            Body::Memory(instruction) => self.memory_instruction(instruction, word)?,
            Body::Bare(op) => self.format_1(*op, word),
            Body::Return => self.return_instruction(word),
            Body::Registers(op, first, second) => {
                self.format_2(*op, first, second.as_ref(), word)?
            }
            Body::Count(op, register, count) => {
                self.counted_instruction(*op, register.as_ref(), count)?
            }
            Body::Data(constants) => {
                self.engine
                    .declare_cells(cell_type(statement.operation, constants));
                self.data(constants)
            }
            Body::Reserve { cell_size, count } => {
                let cells = self.engine.count_now(count).unwrap_or(0);
                self.engine
                    .declare_cells(cell_type(statement.operation, &[]));
                self.engine
                    .reserve(cells.saturating_mul(*cell_size), count.span);
            }
            Body::Start(address) => self.start(statement, address.as_ref())?,
            Body::End(_) if self.conventions.assembles_after_end => self.place_literals(word.span),
            Body::End(address) => self.end(word.span, address.as_ref()),
            Body::Csect(name) => {
                if self.stage == Stage::InSection {
                    self.close_section(self.line_span);
                }
                self.open_section(Some(*name), 0);
            }
            Body::Equ(name, value) => {
                if self.is_valid_label(*name) {
                    self.engine.equate(*name, value);
                }
            }
            Body::Common(name, size) => self.common(*name, size),
            Body::Extnext { alias, hidden } => self.import_next(*alias, *hidden),
            Body::Extdef(names) => {
                for &name in names {
                    self.engine.export(name);
                    self.externals.note(name, Mention::Definition);
                }
            }
            Body::Extref(names) => {
                for &name in names {
                    self.engine.import(name, None);
                    self.externals.note(name, Mention::Reference);
                }
            }
            Body::Weak(names) => {
                for &name in names {
                    self.engine.weaken(name);
                    self.externals.note(name, Mention::Reference);
                }
            }
            Body::Base(address) => {
                let symbol = self.engine.symbol_for(address);
                self.section.base = Some(symbol);
                self.engine.note_base(symbol);
                self.note_base(address);
            }
            Body::Nobase => self.section.base = None,
            Body::Org(Some(address)) => {
                self.org(address);
                if !self.section.is_org_refused {
                    self.check_decimal_address(address, u32::MAX);
                }
            }
            Body::Org(None) => self.undo_org(word)?,
            Body::Ltorg => self.place_literals(word.span),
            Body::Use(_) => {}
        }
        Ok(())
    }

    /// Handles a statement whose operand has a syntax error. Its label is still defined, and START
    /// and END still work, so that one mistake gives only one error.
    fn recover(&mut self, statement: &Statement) {
        use Directive::{Common, Csect, End, Equ, Extnext, Start};
        match statement.operation {
            Operation::Directive(Start) if self.stage == Stage::BeforeStart => {
                self.open_section(statement.label, 0)
            }
            Operation::Directive(Start | Csect | Equ | Common | Extnext) => {}
            Operation::Directive(End) if !self.conventions.assembles_after_end => {
                self.label(statement.label);
                self.end(statement.word.span, None);
            }
            _ => self.label(statement.label),
        }
    }

    fn data(&mut self, constants: &[Spanned<Constant>]) {
        if let [first, _, ..] = constants {
            self.beyond_book("a list of constants", first.span);
        }
        for &Spanned { ref value, span } in constants {
            let (encoding, expression) = match value {
                Constant::Bytes(bytes) if bytes.is_empty() => continue,
                Constant::Bytes(bytes) => {
                    self.engine.emit(bytes, ItemKind::Data, span);
                    continue;
                }
                Constant::Byte(expression) => {
                    self.beyond_book("a number after BYTE", span);
                    (SicEncoding::Byte, expression)
                }
                Constant::Word(expression) => (SicEncoding::Word, expression),
            };
            let formula = self.engine.formula(expression);
            self.engine.emit_symbolic(encoding, formula, span);
        }
    }

    fn start(
        &mut self,
        statement: &Statement,
        address: Option<&AddressOperand>,
    ) -> StatementResult {
        if self.stage != Stage::BeforeStart {
            let hint = "START comes once, before any code or data; CSECT begins another section";
            return reject(
                Code::Misplaced.says("the program has already started", hint),
                statement.word.span,
            );
        }
        let start = match address {
            Some(address) => self.start_address(address),
            None => Ok(0),
        };
        // The section opens even if its address is wrong, so that one mistake gives one error.
        self.open_section(statement.label, *start.as_ref().unwrap_or(&0));
        start?;
        Ok(())
    }

    fn start_address(&mut self, address: &AddressOperand) -> StatementResult<u32> {
        let Spanned { value, span } = match (address.as_hex, &address.as_expression) {
            (Some(hex), Some(name)) if !self.engine.is_defined(name.text) => hex,
            (_, Some(expression)) => Spanned {
                value: self.engine.count_now(expression).unwrap_or(0),
                span: expression.span,
            },
            (Some(hex), None) => hex,
            (None, None) => return Ok(0),
        };
        let target = self.engine.target();
        if value >= target.capacity(Segment::Text) {
            let message = format!("{target} has no address {value:X}");
            let hint = "the operand of START is in hex; the last address is 7FFF on the standard \
                SIC, and FFFFF on SIC/XE";
            return reject(Code::TooLarge.says(message, hint), span);
        }
        Ok(value as u32)
    }

    pub(super) fn end(&mut self, span: Span, address: Option<&AddressOperand>) {
        self.close_section(span);
        self.stage = Stage::AfterEnd { has_warned: false };
        let Some(address) = address else { return };
        if let Some(expression) = &address.as_expression {
            let names = expression.tree.names();
            self.unused_labels.retain(|label| {
                !names
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(&label.name))
            });
        }
        if self.engine.is_halted() {
            return;
        }
        let extent = self.engine.first_extent().unwrap_or_default();
        let is_in_program =
            |address: u64| (u64::from(extent.start)..u64::from(extent.end)).contains(&address);
        match (address.as_hex, &address.as_expression) {
            (Some(hex), other) if other.is_none() || is_in_program(hex.value) => {
                let written = Name {
                    value: "",
                    span: hex.span,
                };
                self.engine
                    .enter_at(&Expression::of(Token::Number(hex.value as i64), written));
            }
            (_, Some(expression)) => self.engine.enter_at(expression),
            (_, None) => {}
        }
    }

    fn common(&mut self, name: Name, size: &Expression) {
        if self.is_valid_label(name) {
            let size = self.engine.count_now(size).unwrap_or(0);
            self.externals.note(name, Mention::Reference);
            self.engine.common(name, size);
        }
    }

    fn import_next(&mut self, alias: Name, hidden: Name) {
        if self.is_valid_label(alias) {
            self.externals.note(alias, Mention::Reference);
            self.externals.note(hidden, Mention::Reference);
            self.engine.import(alias, Some(hidden.value));
        }
    }

    fn org(&mut self, address: &Expression) {
        let here = self.engine.here();
        let value = self.engine.value_now(address);
        if self.conventions.org_leaves_block
            && matches!(here.anchor, Anchor::Block(_))
            && let Some(value) = &value
            && let Some(number) = value.as_number()
            && let Ok(number) = u32::try_from(number)
        {
            self.section.block_left = Some(self.engine.leave_block_for(number));
            return;
        }
        self.section.is_org_refused = match value {
            Some(value) => !self.engine.set_origin(&value, address.span),
            None => true,
        };
        // After several ORGs in a row, an ORG with no operand goes back to the highest address that
        // the counter had before any of them.
        match self.section.before_org {
            Some(earlier) if earlier.anchor == here.anchor && earlier.offset > here.offset => {}
            _ => self.section.before_org = Some(here),
        }
    }

    fn undo_org(&mut self, word: Name) -> StatementResult {
        if let Some(block) = self.section.block_left.take() {
            self.engine.use_block(block);
            return Ok(());
        }
        let Some(address) = self.section.before_org.take() else {
            let hint = "ORG with no operand restores the location counter, so an ORG with an \
                operand must come before it";
            return reject(
                Code::Misplaced.says("there is no earlier ORG to undo", hint),
                word.span,
            );
        };
        // If the counter never moved, going back would only cause a second error.
        if !self.section.is_org_refused {
            self.engine.set_origin(&address.into(), word.span);
        }
        Ok(())
    }

    fn use_block(&mut self, name: &str, word: Name) {
        self.require_section();
        self.section.block_left = None;
        let key = name.to_uppercase();
        let block = match self.section.blocks.get(&key) {
            Some(&block) => block,
            None if name.is_empty() => 0,
            None => {
                if key == "DEFAULT" && self.engine.has_used_first_block() {
                    let message = format!("`{name}` may be a new block, or the block with no name");
                    let hint = "to go back to the default block, write USE alone";
                    self.engine
                        .report(Code::Ambiguous.says(message, hint), word.span);
                }
                let block = self.engine.add_block(name);
                self.section.blocks.insert(key, block);
                block
            }
        };
        self.engine.use_block(block);
        self.engine.locate_line();
    }
}
