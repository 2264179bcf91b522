//! Tells code from data by following the flow of control.

use std::collections::BTreeMap;

use crate::image::Image;
use crate::isa::sic::{Base, Instruction, Mode, Opcode, decode};
use crate::isa::{Endian, Field, Machine, Segment};
use crate::object::{Modification, Module, Referent};

/// The instructions found, by address, each with what register B is thought to hold.
pub type FoundCode = BTreeMap<u32, (Instruction, Option<u32>)>;

pub fn find_code(module: &Module, image: &Image) -> FoundCode {
    let external = module
        .modifications
        .iter()
        .filter(|m| matches!(m.referent, Referent::Symbol(_)));
    let item = |modification: &Modification| {
        let at = modification.at.offset;
        let is_word = modification.field.bits() == 24;
        (
            at.saturating_sub(u32::from(!is_word)),
            at + modification.field.size() as u32,
        )
    };
    let mut tracer = Tracer {
        image,
        external: external.map(|m| m.at.offset).collect(),
        relocated: module.modifications.iter().map(item).collect(),
        code: FoundCode::new(),
        budget: 16 * image.bytes().count(),
    };
    match module.entry {
        Some(entry) => tracer.follow(entry.offset, Certainty::Known),
        None => tracer.follow(module.start, Certainty::Guessed),
    }
    let exported = module
        .definitions
        .iter()
        .filter(|definition| definition.at.segment == Segment::Text);
    for definition in exported {
        tracer.follow(definition.at.offset, Certainty::Guessed);
    }
    // An M record for an address field proves that there is an instruction, even if no known jump
    // reaches it.
    let in_instruction = module
        .modifications
        .iter()
        .filter(|m| matches!(m.field, Field::HalfBytes(3..=5)));
    for modification in in_instruction {
        tracer.follow(modification.at.offset.wrapping_sub(1), Certainty::Known);
    }
    // A word that holds an address may be in a jump table.
    let words = module
        .modifications
        .iter()
        .filter(|m| m.field == Field::HalfBytes(6) && matches!(m.referent, Referent::Segment(_)));
    for at in words.map(|m| m.at.offset) {
        let address = Endian::Big.read(&image.read(at..at.saturating_add(3))) as u32;
        tracer.follow(address, Certainty::Guessed);
    }
    tracer.code
}

/// The address that an instruction refers to, if that can be told without running it.
pub fn code_target(instruction: &Instruction, address: u32, base: Option<u32>) -> Option<u32> {
    instruction
        .target(address)
        .or_else(|| Some(base? + instruction.reference()?.field as u32))
}

/// How sure it is that an address holds an instruction.
#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    Known,
    Guessed,
}

struct Tracer<'a> {
    image: &'a Image,
    /// The fields that refer to other sections.
    external: foldhash::HashSet<u32>,
    /// The start and end of each instruction or word that has a field to relocate.
    relocated: BTreeMap<u32, u32>,
    code: FoundCode,
    /// How many more instructions may be tried for guesses. Each wrong guess may follow the same
    /// bytes again, so the work needs a limit.
    budget: usize,
}

impl Tracer<'_> {
    /// Adds all instructions that can be reached from `start`. If a guessed start leads to bytes
    /// that are not an instruction, the guess was wrong, and its instructions are removed again.
    fn follow(&mut self, start: u32, certainty: Certainty) {
        let is_certain = certainty == Certainty::Known;
        let mut pending = vec![(start, None)];
        let mut added = Vec::new();
        while let Some((address, mut base)) = pending.pop() {
            if self.code.contains_key(&address) {
                continue;
            }
            self.budget = self.budget.saturating_sub(usize::from(!is_certain));
            let may_go_on = is_certain || self.budget > 0;
            let found = if may_go_on {
                self.instruction_at(address)
            } else {
                None
            };
            let Some(instruction) = found else {
                if is_certain {
                    continue;
                }
                for address in &added {
                    self.code.remove(address);
                }
                return;
            };
            self.code.insert(address, (instruction, base));
            added.push(address);
            let is_external = self.external.contains(&(address + 1));
            let local = if is_external {
                None
            } else {
                code_target(&instruction, address, base)
            };
            if let Some(reference) = instruction.reference() {
                let is_plain =
                    matches!(reference.mode, Mode::Sic | Mode::Simple) && !reference.indexed;
                if instruction.op == Opcode::Ldb && reference.mode == Mode::Immediate {
                    let is_address = reference.base == Base::Pc || instruction.length == 4;
                    base = if is_address { local } else { None };
                } else if instruction.op.is_jump() && is_plain {
                    pending.extend(local.map(|to| (to, base)));
                }
            }
            if !matches!(instruction.op, Opcode::J | Opcode::Rsub | Opcode::Lps) {
                pending.push((address + instruction.length, base));
            }
        }
    }

    /// The instruction at an address. Returns `None` if it would overlap a known instruction or a
    /// relocated item.
    fn instruction_at(&self, address: u32) -> Option<Instruction> {
        let bytes: Vec<u8> = (0..4)
            .map_while(|offset| self.image.get(address.checked_add(offset)?))
            .collect();
        let instruction = decode(&bytes, Machine::Xe)?;
        let last_relocated = self
            .relocated
            .range(..address + instruction.length)
            .next_back();
        if last_relocated.is_some_and(|(&start, &end)| start != address && end > address) {
            return None;
        }
        let last_before_end = self.code.range(..address + instruction.length).next_back();
        last_before_end
            .is_none_or(|(start, (other, _))| start + other.length <= address)
            .then_some(instruction)
    }
}
