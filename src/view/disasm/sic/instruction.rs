//! The source line for an instruction. Sometimes the assembler would encode that line differently,
//! for example PC-relative where the original is base-relative. Then the line gives the bytes, with
//! the instruction as a comment.

use super::flow::code_target;
use super::{SectionDisassembler, is_standard};
use crate::isa::sic::{Base, Instruction, MemoryOperand, Mode, Opcode, Operand, Shape, XE_MEMORY};
use crate::isa::{Field, Segment};
use crate::view::disasm::DisassembledLine;

impl SectionDisassembler<'_> {
    /// The instruction's line, after a BASE line if it needs one.
    pub(super) fn instruction(
        &mut self,
        address: u32,
        instruction: Instruction,
        base: Option<u32>,
    ) -> Vec<DisassembledLine> {
        let mut lines = Vec::new();
        let bytes = instruction.encode().to_vec();
        let mut line = match self.operand(address, instruction, base) {
            Some(operand) => {
                let uses_base = instruction
                    .reference()
                    .is_some_and(|reference| reference.base == Base::Register);
                if uses_base
                    && base != self.base
                    && let Some(base) = base
                {
                    lines.push(DisassembledLine::new("BASE", self.label(base)));
                    self.base = Some(base);
                }
                let (operation, operand) = instruction.spell(&operand);
                DisassembledLine::new(operation, operand)
            }
            None => {
                let terms = [0, 1]
                    .iter()
                    .find_map(|offset| self.fields.get(&Segment::Text.at(address + offset)));
                let line = match terms.cloned() {
                    Some(terms) if bytes.len() == 3 => self.word(address, &terms),
                    _ => DisassembledLine::new("BYTE", format!("X'{}'", hex::encode_upper(&bytes))),
                };
                DisassembledLine {
                    comment: format!(". {}", instruction.describe(address)),
                    ..line
                }
            }
        };
        line.bytes = bytes;
        lines.push(line);
        lines
    }

    /// The operand's address as text, or `None` if that text would not assemble to the same
    /// instruction.
    fn operand(
        &mut self,
        address: u32,
        instruction: Instruction,
        base: Option<u32>,
    ) -> Option<String> {
        let reference = match (instruction.op.shape(), instruction.operand) {
            _ if !self.is_xe && !is_standard(&instruction) => return None,
            (Shape::Register | Shape::Number, Operand::Pair(_, unused)) => {
                return (unused == 0).then(String::new);
            }
            (_, Operand::Memory(reference)) => reference,
            _ => return Some(String::new()),
        };
        let MemoryOperand {
            mode,
            field,
            indexed,
            ..
        } = reference;
        let is_narrow = self
            .fields
            .get(&Segment::Text.at(address + 1))
            .is_some_and(|terms| terms[0].field == Field::HalfBytes(3));
        // An immediate store or jump would assemble, but with a warning.
        let is_illegal = mode == Mode::Immediate && instruction.op.shape() == Shape::Address;
        if is_narrow || is_illegal || (mode == Mode::Sic) == self.is_xe {
            return None;
        }
        if instruction.op == Opcode::Rsub {
            let is_simple = matches!(mode, Mode::Sic | Mode::Simple);
            let has_no_address = reference.base == Base::Zero && field == 0 && !indexed;
            return (is_simple && has_no_address).then(String::new);
        }
        let masked = self.fields.get(&Segment::Text.at(address));
        if masked.is_some_and(|terms| terms[0].field != Field::MaskedWord) {
            return None;
        }
        if let Some(terms) = self
            .fields
            .get(&Segment::Text.at(address + 1))
            .or(masked)
            .cloned()
        {
            return Some(self.expression(field as u32, terms[0].field.bits(), &terms));
        }
        let to = code_target(&instruction, address, base)?;
        let extent = self.module.extent(Segment::Text);
        let is_wide = mode == Mode::Sic || instruction.length == 4;
        match reference.base {
            Base::Zero if self.module.is_absolute() && is_wide && extent.contains(&to) => {
                Some(self.label(to))
            }
            Base::Zero => Some(field.to_string()),
            Base::Register
                if (-2048..=2047).contains(&(i64::from(to) - i64::from(address + 3))) =>
            {
                None
            }
            Base::Pc | Base::Register => (to < XE_MEMORY).then(|| self.label(to)),
        }
    }
}
