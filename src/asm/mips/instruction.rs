//! Emits an instruction: a real one if the operands suit it, and otherwise the expansion of a
//! pseudo-instruction.

use smallvec::SmallVec;

use super::encoding::{Hole, MipsEncoding, range};
use super::front::MipsAssembler;
use super::mnemonic::{Mnemonic, Pseudo};
use super::operand::{Immediate, MipsOperand};
use super::scratch::Expansion;
use super::tree::WrittenInstruction;
use crate::asm::ItemKind;
use crate::asm::engine::Engine;
use crate::asm::syntax::{StatementResult, reject};
use crate::isa::Field;
use crate::isa::mips::{Op, Slot, Spec, register};
use crate::source::{Code, Span};

pub const ZERO: u8 = 0;
/// The register that is kept for the assembler's own use.
pub const AT: u8 = 1;

pub type Operands = SmallVec<[MipsOperand; 5]>;

/// Emits the words of one statement.
pub struct Emitter<'w, 'a> {
    pub engine: &'w mut Engine<'a, MipsEncoding>,
    pub span: Span,
    /// Whether the instruction expects an address, as `la` does and `li` does not.
    pub takes_address: bool,
    overwrites_at: bool,
}

impl MipsAssembler<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, instruction: &WrittenInstruction) -> StatementResult {
        let &WrittenInstruction {
            word,
            mnemonic,
            text,
            ..
        } = instruction;
        self.begin_instruction(word.span)?;
        self.check_delay_slot(word);
        let mut operands = Operands::new();
        for written in instruction.operands {
            self.add_operand(written, &mut operands)?;
        }
        let mut emitter = Emitter {
            engine: &mut self.engine,
            span: text.span,
            takes_address: mnemonic.pseudo.is_none_or(Pseudo::takes_address),
            overwrites_at: false,
        };
        if !emitter.real_or_pseudo(mnemonic, &operands) {
            let message = format!("these operands do not suit `{}`", word.value);
            let hint = usage(mnemonic, word.value, &text.value[word.value.len()..]);
            return reject(Code::BadOperand.says(message, hint), text.span);
        }
        let expansion = if emitter.overwrites_at {
            Expansion::OverwritesAt
        } else {
            Expansion::KeepsAt
        };
        self.check_scratch(instruction, &operands, expansion);
        Ok(())
    }
}

fn usage(mnemonic: &Mnemonic, word: &str, operands: &str) -> String {
    for name in operands.split([',', ' ', '\t', '(', ')']) {
        if name.starts_with(char::is_alphabetic) && register(name).is_some() {
            return format!("a register starts with `$`: `${name}`");
        }
    }
    for (name, other) in [("jr", "j"), ("jalr", "jal")] {
        if name.eq_ignore_ascii_case(word) && !operands.contains('$') {
            return format!("`{word}` takes a register; write `{other}` to go to a label");
        }
    }
    if word.to_lowercase().starts_with("div") && !word.contains('.') {
        return format!(
            "`{word} $t0, $t1` writes only HI and LO, and `{word} $t0, $t1, 2` writes `$t0`"
        );
    }
    let example = format!("{word} {}", example(mnemonic));
    format!("write it like `{}`", example.trim_end())
}

fn example(mnemonic: &Mnemonic) -> String {
    let Some(spec) = mnemonic.real.first() else {
        return mnemonic.pseudo.map_or("", Pseudo::example).into();
    };
    let mut operands = Vec::new();
    for (index, slot) in spec.slots.iter().enumerate() {
        operands.push(match slot {
            Slot::Rs | Slot::Rt | Slot::Rd | Slot::RdAndRt => format!("$t{index}"),
            Slot::Fr | Slot::Fs | Slot::Ft | Slot::Fd => format!("$f{}", 2 * index),
            Slot::Base => "($t2)".into(),
            Slot::Control => "$12".into(),
            Slot::Memory => "4($sp)".into(),
            Slot::Branch | Slot::Jump => "label".into(),
            Slot::Signed | Slot::Unsigned | Slot::Number(..) | Slot::Width | Slot::TopBit => {
                "4".into()
            }
        });
    }
    operands.join(", ")
}

impl Emitter<'_, '_> {
    /// Emits the first form of an instruction that the operands suit. Returns false if none does.
    #[inline]
    fn real_or_pseudo(&mut self, mnemonic: &Mnemonic, operands: &[MipsOperand]) -> bool {
        for spec in &mnemonic.real {
            if self.real(spec, operands, mnemonic.pseudo) {
                return true;
            }
        }
        match mnemonic.pseudo {
            Some(pseudo) => self.pseudo(pseudo, operands),
            None => false,
        }
    }

    /// Emits a real instruction if the operands suit it, and returns whether they do. `longer_form`
    /// is the pseudo-instruction of the same name. If there is one, it takes any immediate that is
    /// not known to fit.
    pub fn real(
        &mut self,
        spec: &Spec,
        operands: &[MipsOperand],
        longer_form: Option<Pseudo>,
    ) -> bool {
        if let ([Slot::Fd, Slot::Fs, Slot::Ft], [first, second]) = (spec.slots, operands) {
            return self.real(
                spec,
                &[first.clone(), first.clone(), second.clone()],
                longer_form,
            );
        }
        if spec.slots.len() != operands.len() {
            return false;
        }
        // At most one operand is left for the engine to fill in.
        let (mut word, mut symbolic) = (spec.bits, None);
        for (&slot, operand) in spec.slots.iter().zip(operands) {
            let number = match (slot, operand) {
                (
                    Slot::Rs | Slot::Rt | Slot::Rd | Slot::RdAndRt | Slot::Control,
                    &MipsOperand::Register(number),
                )
                | (Slot::Control, &MipsOperand::Float(number)) => number.into(),
                (Slot::Fr | Slot::Fs | Slot::Ft | Slot::Fd, &MipsOperand::Float(number)) => {
                    if spec.takes_double(slot) {
                        self.double_register(number)
                    } else {
                        number.into()
                    }
                }
                // SPIM writes the float register of `mtc1` and `mfc1` as a plain number too.
                (Slot::Fs, &MipsOperand::Register(number))
                    if matches!(spec.op, Op::Mtc1 | Op::Mfc1) =>
                {
                    number.into()
                }
                (Slot::Base, MipsOperand::Memory(offset, base)) if offset.known == Some(0) => {
                    (*base).into()
                }
                (Slot::Memory, MipsOperand::Memory(offset, base)) => {
                    self.access(word, offset, Some(*base));
                    return true;
                }
                (Slot::Memory, MipsOperand::Value(address)) => {
                    self.access(word, address, None);
                    return true;
                }
                (_, MipsOperand::Value(value)) => match (slot, number_for(slot, value, word)) {
                    (_, Some(number)) => number,
                    // A later form of `break` has room for a longer code.
                    (Slot::Number(16, _), None)
                        if spec.op == Op::Break && operands.len() == 1 && value.known.is_some() =>
                    {
                        return false;
                    }
                    (Slot::Signed | Slot::Unsigned, None)
                        if longer_form.is_some() && value.half.is_none() =>
                    {
                        return false;
                    }
                    (
                        Slot::Signed
                        | Slot::Unsigned
                        | Slot::Number(..)
                        | Slot::Branch
                        | Slot::Jump,
                        None,
                    ) if symbolic.is_none() => {
                        symbolic = Some((slot, value));
                        0
                    }
                    _ => return false,
                },
                _ => return false,
            };
            word |= slot.place(number);
        }
        match symbolic {
            Some((slot, value)) => self.with_operand(word, slot, value),
            None => self.word(word),
        }
        true
    }

    /// The number of a register that is to hold a double. An odd number is reported as an error.
    pub fn double_register(&mut self, number: u8) -> u32 {
        if number % 2 == 1 {
            let hint = "a double fills two registers, so name an even one, such as $f0 or $f2";
            self.engine.report(
                Code::BadRegister.says(format!("$f{number} cannot hold a double"), hint),
                self.span,
            );
        }
        number.into()
    }

    pub fn word(&mut self, word: u32) {
        self.engine.emit(
            &self.engine.target().endian.bytes(word.into(), 4),
            ItemKind::Instruction,
            self.span,
        );
    }

    /// Emits `word` with a slot that the engine fills, now or later.
    pub fn with_operand(&mut self, word: u32, slot: Slot, value: &Immediate) {
        let hole = match (slot, value.half) {
            (Slot::Branch, _) => Hole::Address(Field::Pc16),
            (Slot::Jump, _) => Hole::Address(Field::J26),
            (Slot::Signed | Slot::Unsigned | Slot::Memory, Some(half)) => Hole::Address(half),
            _ => Hole::Number(slot),
        };
        self.with_hole(word, hole, value);
    }

    pub fn with_hole(&mut self, word: u32, hole: Hole, value: &Immediate) {
        let encoding = MipsEncoding {
            word,
            hole,
            endian: self.engine.target().endian,
        };
        self.engine
            .emit_symbolic(encoding, value.formula.clone(), value.span);
    }

    /// Emits a real instruction whose operands are all known.
    pub fn put<const N: usize>(&mut self, op: Op, operands: [i32; N]) {
        self.word(compose(op, operands));
    }

    /// Returns `$at`, and notes that the expansion overwrites it.
    pub fn scratch(&mut self) -> u8 {
        self.overwrites_at = true;
        AT
    }
}

/// A real instruction with its first operands in place.
pub fn compose<const N: usize>(op: Op, operands: [i32; N]) -> u32 {
    let spec = op.spec();
    let mut word = spec.bits;
    for (slot, operand) in spec.slots.iter().zip(operands) {
        word |= slot.place(operand as u32);
    }
    word
}

/// What goes in a slot for a value that is known and fits. `word` has the earlier operands.
fn number_for(slot: Slot, value: &Immediate, word: u32) -> Option<u32> {
    let number = i64::from(value.known?);
    let position = i64::from(Slot::Fd.get(word));
    let stored = match slot {
        Slot::Width | Slot::TopBit if number < 1 || position + number > 32 => return None,
        Slot::Width => number - 1,
        Slot::TopBit => position + number - 1,
        Slot::Signed | Slot::Unsigned | Slot::Number(..) => number,
        _ => return None,
    };
    if !range(slot).contains(&stored) {
        return None;
    }
    Some(stored as u32)
}
