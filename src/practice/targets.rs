//! Instructions in hex, as in the book's Fig. 1.1: the target address, and the value that is
//! loaded. The interpreter runs each instruction to find them.

use std::collections::BTreeMap;

use super::marking::{EarlierAnswer, NumberKey, OtherValue};
use super::other_targets::other_targets;
use super::{Exercise, PracticeKind, Worksheet};
use crate::analysis::explain_code;
use crate::isa::{Conventions, Target};
use crate::suite::Dice;
use crate::view::object_code;
use crate::vm::{Buffers, DeviceSettings, Processor, Startup, TargetAddress, TargetUsage};

/// A machine's registers, and some instructions that each start from those.
pub struct Situation {
    /// PC after the fetch.
    pub pc: u32,
    pub registers: Vec<(&'static str, u32)>,
    /// The register that each load fills.
    pub loaded: &'static str,
    /// No two of their operands overlap, unless they are the same word.
    pub instructions: Vec<Vec<u8>>,
    /// An address that no instruction uses directly. An indirect one gets it from memory.
    pub spare_address: u32,
}

/// Words by their address.
type GivenWords = BTreeMap<u32, u32>;

pub fn worksheet(situation: &Situation, dice: &mut Dice, target: Target) -> Worksheet {
    let words = situation.fill_memory(dice, target);
    let word_digits = 2 * target.word_size() as usize;
    let mut lines = Vec::new();
    let mut values = Vec::new();
    for &(name, value) in [("PC", situation.pc)].iter().chain(&situation.registers) {
        let digits = format!("{value:0word_digits$X}");
        lines.push(format!("{name:4} {digits}"));
        values.push((name.to_owned(), digits));
    }
    let width = target.architecture().address_digits.max("Address".len());
    lines.extend([String::new(), format!("{:width$}  Word", "Address")]);
    for (&address, word) in &words {
        let digits = format!("{word:0word_digits$X}");
        lines.push(format!("{:width$}  {digits}", target.address(address)));
        values.push((format!("0x{address:X}"), digits));
    }
    let task = format!(
        "Each instruction starts with these registers and this memory. PC is its value after the \
         fetch, so it points at the next instruction. Give the target address in hex, and for a \
         load also the value that `{}` gets.",
        situation.loaded
    );
    let mut sheet = Worksheet::new(PracticeKind::Targets, target, task, lines);
    for bytes in &situation.instructions {
        let code = object_code(bytes, target);
        let working = explain_code(&code, &values, target).unwrap_or_else(|it| it.to_string());
        for (subject, key) in situation.keys(bytes, &words, target, sheet.exercises.len()) {
            let exercise = Exercise::new(&code, subject, key.into(), working.clone());
            sheet.exercises.push(exercise);
        }
    }
    sheet
}

impl Situation {
    /// A machine that is about to run an instruction.
    fn machine(&self, bytes: &[u8], words: &GivenWords, target: Target) -> Box<dyn Processor> {
        let entry = self.pc - bytes.len() as u32;
        let startup = Startup {
            target,
            conventions: Conventions::of(None),
            entry,
            text_start: entry,
            data_end: self.spare_address,
            program_name: "",
            arguments: &[],
            devices: &DeviceSettings::default(),
        };
        let mut cpu = startup.processor();
        cpu.poke(entry, bytes);
        for &(name, value) in &self.registers {
            cpu.set_register(name, value.into());
        }
        for (&address, &word) in words {
            let size = target.word_size() as usize;
            cpu.poke(address, &target.endian.bytes(word.into(), size));
        }
        cpu
    }

    /// A word for each address that is used. An immediate operand gets one too, so that the table
    /// does not show which operands are immediate.
    fn fill_memory(&self, dice: &mut Dice, target: Target) -> GivenWords {
        let largest = u32::MAX >> (32 - 8 * target.word_size());
        let mut words = GivenWords::from([(self.spare_address, dice.below(largest))]);
        for bytes in &self.instructions {
            let calculation = self.machine(bytes, &words, target).next_target();
            let address = match calculation {
                Some(TargetAddress::Sum { target, usage, .. }) => {
                    if matches!(usage, TargetUsage::Indirect(_)) {
                        words.insert(target, self.spare_address);
                    }
                    target
                }
                Some(TargetAddress::Offset { base, offset, .. }) => {
                    base.wrapping_add_signed(offset)
                }
                _ => continue,
            };
            words.entry(address).or_insert(dice.below(largest));
        }
        words
    }

    /// `exercise` is the index that the first of these will have on the worksheet.
    fn keys(
        &self,
        bytes: &[u8],
        words: &GivenWords,
        target: Target,
        exercise: usize,
    ) -> Vec<(String, NumberKey)> {
        let mut cpu = self.machine(bytes, words, target);
        let Some(calculation) = cpu.next_target() else {
            return Vec::new();
        };
        let (address, others) = other_targets(&calculation, self, bytes.len() as u32);
        let word = words.get(&address).copied();
        let mut key = NumberKey::address("target address", address, target);
        key.others
            .extend(word.map(|word| (word, OtherValue::WordForTarget)));
        key.others.extend(others);
        let mut keys = vec![("Target address".to_owned(), key)];
        if let Some(word) = word
            && cpu.step(&mut Buffers::new(0)).is_ok()
            && let Some(value) = cpu.register(self.loaded).and_then(|it| it.value.bits())
        {
            let mut key = NumberKey::new("value", value as u32, 2 * target.word_size() as usize);
            key.others = vec![
                (address, OtherValue::TargetItself),
                (word, OtherValue::WordAtTarget),
            ];
            for (&place, &word) in words {
                key.others
                    .push((word, OtherValue::WordAt(target.address(place))));
            }
            // An immediate operand is the target address itself.
            key.earlier = (key.value == address).then_some(EarlierAnswer {
                exercise,
                distance: None,
            });
            keys.push((format!("Value loaded into {}", self.loaded), key));
        }
        keys
    }
}
