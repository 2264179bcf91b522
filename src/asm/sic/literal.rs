//! Literals (the book's LITTAB). Each is a symbol with no name, which the next pool defines.

use foldhash::HashMap;

use super::encoding::SicEncoding;
use super::front::SicAssembler;
use super::parser::name;
use super::tree::Constant;
use crate::asm::event::ItemKind;
use crate::asm::symbols::{Formula, SymbolId};
use crate::asm::syntax::{Name, StatementResult, reject};
use crate::isa::sic::{Opcode, Shape};
use crate::source::{Code, Span, count};

/// The literals that have no address yet, in order of first use.
#[derive(Default)]
pub struct Pool {
    entries: Vec<(SymbolId, LiteralValue, Span)>,
    by_bytes: HashMap<Vec<u8>, SymbolId>,
}

enum LiteralValue {
    Bytes(Vec<u8>),
    /// `=*`, or another expression whose value may differ from one use to the next.
    Symbolic(SicEncoding, Formula),
}

impl SicAssembler<'_> {
    /// Adds a literal to the pool, unless the pool already has a literal with the same bytes.
    pub(super) fn literal(
        &mut self,
        written: Name,
        constant: &Constant,
    ) -> StatementResult<SymbolId> {
        self.check_for_stated_size(written)?;
        let value = match constant {
            Constant::Bytes(bytes) => match self.section.pool.by_bytes.get(bytes) {
                Some(&id) => return Ok(id),
                None => LiteralValue::Bytes(bytes.clone()),
            },
            Constant::Byte(expression) => {
                LiteralValue::Symbolic(SicEncoding::Byte, self.engine.formula(expression))
            }
            Constant::Word(expression) => {
                LiteralValue::Symbolic(SicEncoding::Word, self.engine.formula(expression))
            }
        };
        let id = self.engine.new_literal(written.value);
        let pool = &mut self.section.pool;
        if let LiteralValue::Bytes(bytes) = &value {
            pool.by_bytes.insert(bytes.clone(), id);
        }
        pool.entries.push((id, value, written.span));
        Ok(id)
    }

    /// An instruction reads as many bytes as it needs, whatever the size of its literal is.
    pub(super) fn check_literal_size(&mut self, op: Opcode, written: Name, constant: &Constant) {
        use Opcode::*;
        let Constant::Bytes(bytes) = constant else {
            return;
        };
        let (size, example) = match op {
            Ldch | Rd | Td | Wd => (1, "=X'05'"),
            Addf | Compf | Divf | Ldf | Mulf | Subf => (6, "=F'2'"),
            // A store or a jump reads nothing there.
            _ if op.shape() == Shape::Address => return,
            _ => (3, "=65"),
        };
        // The first byte of a word is usually 0, and not the number.
        let misses_value = size == 1 && bytes.len() == 3 && bytes[0] == 0 && bytes[1..] != [0; 2];
        if bytes.len() < size || misses_value {
            let (needed, given) = (count(size, "byte"), bytes.len());
            let message = format!("{} reads {needed}, and this literal has {given}", op.name());
            let hint = format!("write a literal of that size, such as {example}");
            self.engine
                .report(Code::LiteralSize.says(message, hint), written.span);
        }
    }

    /// Rejects a literal such as `=WORD 5` outside the SicTools dialect. In the book's language it
    /// would mean the symbol WORD, followed by a comment.
    fn check_for_stated_size(&self, written: Name) -> StatementResult {
        if let Ok((_, word @ ("BYTE" | "WORD" | "FLOT"))) = name(written.value[1..].trim_start())
            && !self.conventions.literals_have_sizes
            && !self.engine.is_defined(word)
        {
            let message = format!("`={word}` is a literal only to SicTools");
            let hint = "write the literal as =5, =X'05' or =F'1.5', or give `--dialect sictools`";
            return reject(Code::BadConstant.says(message, hint), written.span);
        }
        Ok(())
    }

    /// Emits the pool. `pool_span` is the statement that places it, such as LTORG.
    pub(super) fn place_literals(&mut self, pool_span: Span) {
        for (id, value, span) in std::mem::take(&mut self.section.pool).entries {
            self.engine.place_literal(id, pool_span);
            match value {
                LiteralValue::Bytes(bytes) => self.engine.emit(&bytes, ItemKind::Data, span),
                LiteralValue::Symbolic(encoding, formula) => {
                    self.engine.emit_symbolic(encoding, formula, span)
                }
            }
        }
    }
}
