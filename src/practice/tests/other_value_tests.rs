//! Works out each [`OtherValue`] again, from the texts that the student sees.

use super::flaw_tests::{Case, hex};
use crate::isa::Machine;
use crate::practice::Exercise;
use crate::practice::marking::OtherValue;

impl Case<'_> {
    /// The number beside a register or an address in the problem's tables.
    fn listed(&self, name: &str) -> u64 {
        let mut lines = self.sheet.lines.iter();
        hex(lines
            .find_map(|line| line.strip_prefix(&format!("{name} ")))
            .unwrap()
            .trim())
    }

    pub fn other_value(&self, other: &OtherValue) -> u64 {
        let exercise = self.exercise();
        let right = hex(&exercise.answer);
        let before = || &self.sheet.exercises[self.index - 1].answer;
        let is_mips = self.sheet.target.machine == Machine::Mips;
        // The working of a field ends with "100004 becomes 104004."
        let change = Vec::from_iter(exercise.working.trim_end_matches(['.', '\n']).rsplit(' '));
        let first_answer = || hex(&self.sheet.exercises[0].answer);
        let code = || hex(&exercise.heading);
        let length = exercise.heading.len() as u64 / 2;
        let is_branch = is_mips && exercise.heading.starts_with('1');
        let in_field = |sum: u64| sum % (1 << (4 * exercise.answer.len()));
        match other {
            OtherValue::EndOfSection => right + first_answer(),
            OtherValue::Without(name) if name == "PROGADDR" => right - first_answer(),
            OtherValue::Without(name) if exercise.heading == "After loading" => {
                in_field(right.wrapping_sub(self.term(name)))
            }
            OtherValue::OtherSign(name) => {
                in_field(right.wrapping_sub(self.term(name).wrapping_mul(2)))
            }
            OtherValue::Without(name) => {
                assert!(self.registers_added().contains(&name.as_str()));
                right.wrapping_sub(self.listed(name))
            }
            OtherValue::With(name) => {
                assert!(!self.registers_added().contains(name));
                right + self.listed(name)
            }
            OtherValue::CountedFrom("PROGADDR") => first_answer() + self.listed_in_define_record(),
            OtherValue::CountedFrom(name) => {
                right + self.listed(name) - self.listed(self.registers_added()[0])
            }
            OtherValue::FromInstruction | OtherValue::LengthTwice => {
                assert_eq!(self.registers_added()[0], "PC");
                match other {
                    OtherValue::FromInstruction => right - length,
                    _ => right + length,
                }
            }
            OtherValue::FieldAlone => code() & if is_mips { 0xFFFF } else { 0xFFF },
            OtherValue::ShortField => right - (code() & if length == 4 { 0xFF000 } else { 0x7000 }),
            OtherValue::Signed => {
                assert!(code() & 0x800 != 0 && self.registers_added()[0] == "B");
                right - 0x1000
            }
            OtherValue::Unsigned => {
                let sign_bit = if is_mips { 0x8000 } else { 0x800 };
                assert!(code() & sign_bit != 0);
                right + sign_bit * if is_branch { 8 } else { 2 }
            }
            OtherValue::InWords => 4 * right - 3 * self.listed(self.registers_added()[0]),
            OtherValue::WordForTarget => self.listed(&exercise.answer),
            OtherValue::WordAt(address) => self.listed(address),
            OtherValue::AddressOfField => {
                let words = Vec::from_iter(exercise.subject.split(' '));
                hex(words[3]) + self.address_in_estab(words[5])
            }
            OtherValue::InBytes if exercise.heading.starts_with("08") => right / 4,
            OtherValue::InBytes => (3 * self.listed("PC") + right) / 4,
            OtherValue::TargetItself => hex(before()),
            OtherValue::WordAtTarget => self.listed(before()),
            OtherValue::WithinSection => self.listed_in_define_record(),
            OtherValue::NotRelocated => in_field(hex(change[2])),
            OtherValue::WholeBytes => hex(change[0]),
        }
    }

    /// The registers that the instruction adds, by its bits. The base comes first.
    fn registers_added(&self) -> Vec<&'static str> {
        let heading = &self.exercise().heading;
        if self.sheet.target.machine == Machine::Mips {
            return match &heading[..3] {
                "8E0" => vec!["$s0"],
                "8E2" => vec!["$s1"],
                "081" => vec![],
                _ => vec!["PC"],
            };
        }
        let flags = hex(&heading[1..3]);
        let is_standard = flags & 0x30 == 0;
        let mut names = Vec::new();
        for (bit, name) in [(4, "B"), (2, "PC"), (8, "X")] {
            if flags & bit != 0 && (name == "X" || !is_standard) {
                names.push(name);
            }
        }
        names
    }

    fn address_in_estab(&self, name: &str) -> u64 {
        let is_named = |it: &&Exercise| it.subject.trim_start_matches("Section ") == name;
        hex(&self.sheet.exercises.iter().find(is_named).unwrap().answer)
    }

    /// What the field's Modification record with this name adds to it.
    fn term(&self, name: &str) -> u64 {
        let mut records = self.sheet.lines[self.exercise().line.unwrap()..].iter();
        let record = records
            .find(|line| line.trim_end().ends_with(name))
            .unwrap();
        match record.contains('-') {
            true => self.address_in_estab(name).wrapping_neg(),
            false => self.address_in_estab(name),
        }
    }

    fn listed_in_define_record(&self) -> u64 {
        let start = format!("D^{:6}^", self.exercise().subject);
        hex(self
            .sheet
            .lines
            .iter()
            .find_map(|line| line.strip_prefix(&start))
            .unwrap())
    }
}
