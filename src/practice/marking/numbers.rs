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
    /// What is added to it, in words, if that is one size or one offset.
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
        let complement = self.complement_of(typed);
        let typed = complement.as_deref().unwrap_or(typed);
        let Some(digits) = typed::hex_digits(typed) else {
            return vec![Flaw::NotHex];
        };
        let given = number(typed);
        if given == Some(self.value) {
            return Vec::new();
        }
        let difference = match given {
            _ if digits.parse() == Ok(self.value) => Flaw::Decimal,
            Some(given) => self.difference(given, earlier),
            None => Flaw::TooLarge(self.text().len()),
        };
        vec![Flaw::WrongNumber(self.name), difference]
    }

    /// If the answer is a whole word, a negative number stands for its two's complement.
    fn complement_of(&self, typed: &str) -> Option<String> {
        let amount = u64::from(number(typed.trim().strip_prefix('-')?)?);
        let digits = self.text().len();
        let complement = (1_u64 << (4 * digits)).checked_sub(amount)?;
        (digits >= 6 && amount > 0).then(|| format!("{complement:X}"))
    }

    /// The most useful fact about a wrong number. There is always one.
    fn difference(&self, given: u32, earlier: Option<(u32, u32)>) -> Flaw {
        if let Some((right_start, own_start)) = earlier
            && given.wrapping_sub(own_start) == self.value.wrapping_sub(right_start)
        {
            return Flaw::FollowsWrongAnswer(self.spell(own_start));
        }
        if let Some((_, other)) = self.others.iter().find(|(number, _)| *number == given) {
            return Flaw::Other(other.clone());
        }
        let flaw = earlier.and_then(|starts| self.flaw_of_distance(given, starts));
        flaw.unwrap_or_else(|| self.flaw_of_digits(given))
    }

    fn flaw_of_distance(&self, given: u32, (right_start, own_start): (u32, u32)) -> Option<Flaw> {
        let what = self.earlier.as_ref()?.distance.clone()?;
        let distance = given.checked_sub(own_start)?;
        if format!("{distance:X}").parse() == Ok(self.value.wrapping_sub(right_start)) {
            return Some(Flaw::DecimalDistance(what));
        }
        Some(Flaw::WrongDistance {
            distance,
            earlier: self.spell(own_start),
            what,
        })
    }

    fn flaw_of_digits(&self, given: u32) -> Flaw {
        let right = self.text();
        let own = format!("{given:0width$X}", width = right.len());
        if own.len() > right.len() {
            return Flaw::TooLarge(right.len());
        }
        let mut places = Vec::new();
        for (place, (digit, wanted)) in (1..).zip(own.chars().zip(right.chars())) {
            if digit != wanted {
                places.push(place);
            }
        }
        Flaw::WrongDigits(own, places)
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
