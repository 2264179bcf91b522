//! Warnings about `$at`, the register that pseudo-instructions use for their own work.

use super::front::MipsAssembler;
use super::instruction::AT;
use super::operand::MipsOperand;
use super::tree::WrittenInstruction;
use crate::source::{Code, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expansion {
    KeepsAt,
    OverwritesAt,
}

/// What has happened to a value that the program itself put in `$at`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ScratchValue {
    #[default]
    None,
    Held,
    /// The pseudo-instruction at this span has overwritten it.
    Lost(Span),
}

const STORES: [&str; 10] = [
    "sb", "sh", "sw", "swl", "swr", "sd", "sc", "ush", "usw", "puts",
];
/// The next line is not reached from these, or only after other code has run.
const JUMPS: [&str; 7] = ["j", "b", "jr", "jal", "jalr", "bal", "eret"];

fn is_one_of(names: &[&str], word: &str) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Whether the first operand is the register that gets the result.
fn has_result(word: &str, operands: &[MipsOperand]) -> bool {
    let lower = word.to_ascii_lowercase();
    let only_reads = ["b", "j", "t", "mt", "ct", "mult", "madd", "msub", "put"]
        .iter()
        .any(|start| lower.starts_with(start));
    let is_real_division = lower.starts_with("div") && operands.len() == 2;
    !only_reads && !is_real_division && !is_one_of(&STORES, word)
}

impl MipsAssembler<'_> {
    #[inline(always)]
    pub(super) fn check_scratch(
        &mut self,
        instruction: &WrittenInstruction,
        operands: &[MipsOperand],
        expansion: Expansion,
    ) {
        if self.scratch != ScratchValue::None || operands.iter().any(names_at) {
            self.follow_scratch(instruction, operands, expansion);
        }
    }

    #[cold]
    fn follow_scratch(
        &mut self,
        instruction: &WrittenInstruction,
        operands: &[MipsOperand],
        expansion: Expansion,
    ) {
        const HINT: &str = "keep the value in another register, such as $t0";
        let (word, span) = (instruction.word.value, instruction.text.span);
        let (results, sources) =
            operands.split_at(usize::from(has_result(word, operands)).min(operands.len()));
        if sources.iter().any(names_at) {
            if expansion == Expansion::OverwritesAt {
                let message =
                    "this stands for several instructions, which overwrite its operand $at";
                self.engine
                    .report(Code::ScratchRegister.says(message, HINT), span);
            } else if let ScratchValue::Lost(culprit) = self.scratch {
                let problem = Code::ScratchRegister
                    .says("the value in $at is lost before this uses it", HINT);
                let note = "this stands for several instructions, which overwrite $at";
                self.engine.report_with_note(problem, span, note, culprit);
                self.scratch = ScratchValue::None;
            }
        }
        if results.iter().any(names_at) {
            self.scratch = ScratchValue::Held;
        } else if is_one_of(&JUMPS, word) {
            self.scratch = ScratchValue::None;
        } else if self.scratch == ScratchValue::Held && expansion == Expansion::OverwritesAt {
            self.scratch = ScratchValue::Lost(span);
        }
    }
}

fn names_at(operand: &MipsOperand) -> bool {
    matches!(
        operand,
        MipsOperand::Register(AT) | MipsOperand::Memory(_, AT)
    )
}
