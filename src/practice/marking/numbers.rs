//! Marks a number, or a list of addresses. Leading zeros do not matter.

use super::{AnswerKey, Flaw, OtherValue};
use crate::isa::Target;
use crate::practice::typed;

pub struct NumberKey {
    /// What the number is, such as "location".
    name: &'static str,
    pub value: u32,
    digits: usize,
    pub others: Vec<(u32, OtherValue)>,
    pub earlier: Option<EarlierAnswer>,
}

/// An earlier exercise whose answer a number is counted from.
pub struct EarlierAnswer {
    pub exercise: usize,
    /// What is added to it, in words. `None` if nothing is.
    pub distance: Option<String>,
}

/// A fix-up list, in any order.
pub struct ListKey {
    pub addresses: Vec<u32>,
    /// The addresses of the instructions that hold those fields.
    pub instructions: Vec<u32>,
    pub target: Target,
}

pub fn number(typed: &str) -> Option<u32> {
    u32::from_str_radix(&typed::hex_digits(typed)?, 16).ok()
}

impl From<NumberKey> for AnswerKey {
    fn from(key: NumberKey) -> AnswerKey {
        AnswerKey::Number(key)
    }
}

impl NumberKey {
    pub fn new(name: &'static str, value: u32, digits: usize) -> NumberKey {
        NumberKey {
            name,
            value,
            digits,
            others: Vec::new(),
            earlier: None,
        }
    }

    pub fn address(name: &'static str, value: u32, target: Target) -> NumberKey {
        NumberKey::new(name, value, target.architecture().address_digits)
    }

    pub(super) fn text(&self) -> String {
        self.spell(self.value)
    }

    fn spell(&self, number: u32) -> String {
        format!("{number:0digits$X}", digits = self.digits)
    }

    /// `earlier` has the right value of the earlier answer, and the student's value.
    pub(super) fn flaws(&self, typed: &str, earlier: Option<(u32, u32)>) -> Vec<Flaw> {
        let Some(digits) = typed::hex_digits(typed) else {
            return vec![Flaw::NotHex];
        };
        let given = number(typed);
        if given == Some(self.value) {
            return Vec::new();
        }
        let mut flaws = vec![Flaw::WrongNumber(self.name)];
        if digits.parse() == Ok(self.value) {
            flaws.push(Flaw::Decimal);
        } else if let Some(&(_, other)) = self.others.iter().find(|it| Some(it.0) == given) {
            flaws.push(Flaw::Other(other));
        } else if let (Some(given), Some(earlier)) = (given, earlier) {
            flaws.extend(self.flaw_of_step(given, earlier));
        }
        flaws
    }

    fn flaw_of_step(&self, given: u32, (right_start, own_start): (u32, u32)) -> Option<Flaw> {
        let distance = given.checked_sub(own_start)?;
        if distance == self.value.wrapping_sub(right_start) {
            return Some(Flaw::FollowsWrongAnswer(self.spell(own_start)));
        }
        Some(Flaw::WrongDistance {
            distance,
            earlier: self.spell(own_start),
            what: self.earlier.as_ref()?.distance.clone()?,
        })
    }
}

impl ListKey {
    pub(super) fn text(&self) -> String {
        Vec::from_iter(self.addresses.iter().map(|&it| self.target.address(it))).join(", ")
    }

    pub(super) fn flaws(&self, typed: &str) -> Vec<Flaw> {
        let Some(given) = typed::addresses(typed) else {
            return vec![Flaw::NotHex];
        };
        let mut flaws = Vec::new();
        for (index, address) in given.iter().enumerate() {
            let shown = format!("{address:04X}");
            if self.addresses.contains(address) {
                if given[..index].contains(address) {
                    flaws.push(Flaw::RepeatedInList(shown));
                }
            } else if self.instructions.contains(address) {
                flaws.push(Flaw::InstructionInList(shown));
            } else {
                flaws.push(Flaw::NotInList(shown));
            }
        }
        let is_missing = |address: &&u32| !given.contains(address);
        let missing = self.addresses.iter().filter(is_missing).count();
        // A wrong address stands for one of the missing ones.
        if missing > flaws.len() {
            flaws.push(Flaw::MissingFromList(missing));
        }
        flaws
    }
}
