//! Only a right answer is right, and nothing that is said about a wrong one is false. Each sentence
//! is checked against the texts that the student sees: the problem, its key and the answer.

use std::collections::HashSet;
use std::mem::discriminant;

use super::{answers, problems};
use crate::isa::{Endian, Machine, Named};
use crate::practice::marking::{AnswerKey, Flaw};
use crate::practice::{Exercise, PracticeKind, Worksheet};
use crate::suite::Dice;

pub fn hex(text: &str) -> u64 {
    u64::from_str_radix(text, 16).unwrap()
}

fn items(answer: &str) -> Vec<&str> {
    answer.split(", ").filter(|&it| it != "none").collect()
}

/// One answer, in a sheet whose other answers are `all`.
pub struct Case<'a> {
    pub sheet: &'a Worksheet,
    pub index: usize,
    all: &'a [String],
}

/// Answers near the right one. Each is spelled as the key is, so it is right only if it is equal.
fn near_answers(exercise: &Exercise, dice: &mut Dice) -> Vec<String> {
    let right = &exercise.answer;
    let width = right.len();
    let mut near = Vec::new();
    match &exercise.key {
        AnswerKey::Number(key) => {
            let value = key.value;
            let mut numbers = vec![value + 1, value + 3, value / 2, value ^ 1 << dice.below(16)];
            numbers.extend(key.others.iter().map(|it| it.0));
            near.extend(numbers.iter().map(|it| format!("{it:0width$X}")));
            near.push(format!("{value:0width$}"));
            near.push(format!("F{right}"));
        }
        AnswerKey::Code(_) => {
            let value = hex(right);
            near.extend((0..4 * width).map(|bit| format!("{:0width$X}", value ^ 1 << bit)));
            let swapped = value.swap_bytes() >> (64 - 4 * width);
            let random = (value ^ u64::from(dice.below(u32::MAX))) % (1 << (4 * width));
            near.extend([swapped, random].map(|it| format!("{it:0width$X}")));
            near.extend([format!("{value:X}"), format!("{value:0width$}")]);
            near.extend([right[..2].to_owned(), format!("{right}00")]);
        }
        AnswerKey::List(_) | AnswerKey::Records(_) => {
            let all = items(right);
            let Some((first, rest)) = all.split_first() else {
                return vec!["M^000FF0^05".into()];
            };
            let with_first = |first: String| [&[&*first], rest].concat().join(", ");
            near.push(format!("{right}, {first}"));
            near.extend((!rest.is_empty()).then(|| rest.join(", ")));
            let columns = Vec::from_iter(first.split('^').map(str::to_owned));
            for (index, column) in columns.iter().enumerate().filter(|it| it.1.len() > 1) {
                let mut changed = columns.clone();
                changed[index] = match u32::from_str_radix(column, 16) {
                    _ if column.starts_with(['+', '-']) => "+OTHER".into(),
                    number => format!("{:01$X}", number.unwrap().abs_diff(1), column.len()),
                };
                near.push(with_first(changed.join("^")));
            }
            near.push(with_first(first.replace(['+', '-'], "")));
            near.extend((columns.len() == 1).then(|| with_first("7FFF".into())));
        }
    }
    near
}

/// The lowest bit and the width of a field, from the book's formats and MIPS's.
fn place_of(field: &str, code: &str, machine: Machine) -> (usize, usize) {
    let bits = 4 * code.len();
    match (machine, field) {
        (Machine::Mips, "opcode") => (26, 6),
        (_, "rs") => (21, 5),
        (_, "rt") => (16, 5),
        (_, "rd") => (11, 5),
        (_, "shamt") => (6, 5),
        (_, "function") => (0, 6),
        (_, "immediate" | "offset") => (0, 16),
        (_, "target") => (0, 26),
        (Machine::Xe, "opcode") if bits > 16 => (bits - 6, 6),
        (_, "opcode") => (bits - 8, 8),
        (_, "r1") => (4, 4),
        (_, "r2") => (0, 4),
        (_, "disp") => (0, 12),
        (Machine::Sic, "address") => (0, 15),
        (_, "address") => (0, 20),
        (_, flag) => (bits - 7 - "nixbpe".find(flag).unwrap(), 1),
    }
}

impl Case<'_> {
    pub fn exercise(&self) -> &Exercise {
        &self.sheet.exercises[self.index]
    }

    fn is_true(&self, flaw: &Flaw) -> bool {
        let (given, right) = (&*self.all[self.index], &*self.exercise().answer);
        let times = |text: &str, item: &str| items(text).iter().filter(|it| **it == item).count();
        let lacking = items(right)
            .iter()
            .filter(|it| times(given, it) == 0)
            .count();
        match flaw {
            Flaw::TooLong | Flaw::NotHex | Flaw::Signed | Flaw::NotRecords(_) => false,
            Flaw::WrongNumber(_) => hex(given) != hex(right),
            Flaw::Decimal => given.parse() == Ok(hex(right)),
            Flaw::WrongDigits(number, places) => {
                let differs = |place: &usize| number[place - 1..*place] != right[place - 1..*place];
                hex(number) == hex(given) && (1..=right.len()).filter(differs).eq(places.clone())
            }
            Flaw::TooLarge(digits) => right.len() == *digits && hex(given) >> (4 * digits) > 0,
            Flaw::Other(other) => self.other_value(other) & 0xFFFF_FFFF == hex(given),
            Flaw::DecimalDistance(_) => {
                let index = self.earlier_exercise();
                let size = hex(right) - hex(&self.sheet.exercises[index].answer);
                hex(&self.all[index]) + hex(&size.to_string()) == hex(given)
            }
            Flaw::FollowsWrongAnswer(earlier) => {
                let start = self.right_for(earlier);
                start != hex(earlier) && hex(given) + start == hex(right) + hex(earlier)
            }
            Flaw::WrongDistance {
                distance, earlier, ..
            } => {
                let distance = u64::from(*distance);
                hex(earlier) + distance == hex(given)
                    && self.right_for(earlier) + distance != hex(right)
            }
            Flaw::NotInList(address) => times(given, address) > 0 && times(right, address) == 0,
            Flaw::InstructionInList(address) => {
                let name = &self.exercise().heading;
                let is_user = |line: &String| line.starts_with(address) && line.contains(name);
                self.sheet.lines.iter().any(is_user) && times(right, address) == 0
            }
            Flaw::RepeatedInList(item) | Flaw::ExtraRecord(item) => {
                times(given, item) > times(right, item)
            }
            Flaw::MissingSign(record) => {
                let unsigned = right.replace(['+', '-'], "");
                times(right, record) == 0 && times(&unsigned, record) > 0
            }
            Flaw::MissingFromList(number) | Flaw::MissingRecords(number) => *number == lacking,
            Flaw::WrongLength {
                size,
                given: digits,
            } => (2 * size, *digits) == (right.len(), given.len()) && right.len() != given.len(),
            Flaw::LeadingZeros => given.len() < right.len() && hex(given) == hex(right),
            Flaw::RightStart => right.starts_with(given),
            Flaw::WrongField(name, digits) => {
                let (lowest, width) = place_of(name, right, self.sheet.target.machine);
                let field = |code| hex(code) >> lowest & ((1 << width) - 1);
                // The book writes an opcode with n and i as 0.
                let is_short =
                    *name == "opcode" && width == 6 && self.sheet.target.word_size() == 3;
                self.exercise().working.contains(name)
                    && field(given) != field(right)
                    && hex(digits) == field(given) << (2 * is_short as u8)
            }
            Flaw::Means(instruction) => {
                let mut bytes = hex::decode(given).unwrap();
                if self.sheet.target.endian == Endian::Little {
                    bytes.reverse();
                }
                let address = hex(self.exercise().subject.split(' ').next().unwrap()) as u32;
                self.sheet.target.describe(&bytes, address)
                    == Some((instruction.clone(), bytes.len()))
            }
            Flaw::WrongByte(number) => {
                let digits = 2 * number - 2..2 * number;
                given[digits.clone()] != right[digits]
            }
            Flaw::Reversed => given
                .as_bytes()
                .chunks(2)
                .rev()
                .eq(right.as_bytes().chunks(2)),
            // Only the first record is ever changed.
            Flaw::WrongColumn { record, column } => {
                let index = ["address", "length"]
                    .iter()
                    .position(|it| it == column)
                    .unwrap_or(2);
                let [own, wanted] =
                    [&**record, items(right)[0]].map(|it| it.split('^').nth(index + 1));
                times(given, record) > times(right, record) && own != wanted
            }
        }
    }

    fn earlier_exercise(&self) -> usize {
        let AnswerKey::Number(key) = &self.exercise().key else {
            unreachable!()
        };
        key.earlier.as_ref().unwrap().exercise
    }

    /// The right answer of the exercise that the student's earlier answer belongs to.
    fn right_for(&self, earlier: &str) -> u64 {
        let index = self.earlier_exercise();
        assert!(index < self.index && hex(&self.all[index]) == hex(earlier));
        hex(&self.sheet.exercises[index].answer)
    }

    /// Every wrong bit of an instruction lies in a field that is named.
    fn names_every_wrong_field(&self, flaws: &[Flaw]) -> bool {
        let (given, right) = (&self.all[self.index], &self.exercise().answer);
        let AnswerKey::Code(key) = &self.exercise().key else {
            return true;
        };
        if key.instruction_at.is_none() || given.len() != right.len() {
            return true;
        }
        let mut wrong_bits = hex(given) ^ hex(right);
        for flaw in flaws {
            if let Flaw::WrongField(name, _) = flaw {
                let (lowest, width) = place_of(name, right, self.sheet.target.machine);
                wrong_bits &= !(((1 << width) - 1) << lowest);
            }
        }
        wrong_bits == 0
    }
}

#[test]
fn nothing_that_is_said_about_an_answer_is_false() {
    let (mut flaws_seen, mut others_seen) = (HashSet::new(), HashSet::new());
    for name in PracticeKind::NAMES
        .iter()
        .flat_map(|&(_, kind)| problems(kind))
    {
        let (sheet, mut dice) = (name.worksheet().unwrap(), Dice::new(name.seed.into()));
        let mut all = answers(&sheet);
        for (index, exercise) in sheet.exercises.iter().enumerate() {
            let mut near = near_answers(exercise, &mut dice);
            if let AnswerKey::Number(key) = &exercise.key
                && let Some(earlier) = &key.earlier
                && let Some(size) = hex(&exercise.answer)
                    .checked_sub(hex(&sheet.exercises[earlier.exercise].answer))
            {
                let (start, width) = (hex(&all[earlier.exercise]), exercise.answer.len());
                let sizes = [size, hex(&size.to_string())];
                near.extend(sizes.map(|size| format!("{:0width$X}", start + size)));
            }
            near.push(exercise.answer.clone());
            for answer in &near {
                all[index] = answer.clone();
                let (flaws, case) = (
                    sheet.flaws(index, &all),
                    Case {
                        sheet: &sheet,
                        index,
                        all: &all,
                    },
                );
                let about = format!(
                    "{name}, {}: {answer} for {}",
                    exercise.subject, exercise.answer
                );
                assert_eq!(flaws.is_empty(), *answer == exercise.answer, "{about}");
                assert!(!matches!(flaws[..], [Flaw::WrongNumber(_)]), "{about}");
                assert!(case.names_every_wrong_field(&flaws), "{about}");
                for flaw in &flaws {
                    assert!(case.is_true(flaw), "{about}: {flaw}");
                    flaws_seen.insert(discriminant(flaw));
                    if let Flaw::Other(other) = flaw {
                        others_seen.insert(discriminant(other));
                    }
                }
            }
            // The later exercises also meet wrong answers above them.
            all[index] = dice.pick(&near).clone();
        }
    }
    // That is all but the three about answers that cannot be read.
    assert_eq!((flaws_seen.len(), others_seen.len()), (23, 21));
}

#[test]
fn any_typed_text_is_marked_without_a_panic() {
    let pieces = [
        "M",
        "T",
        "^",
        ",",
        " ",
        "+",
        "0x",
        "000001",
        "05",
        "FFFFFFFFF",
        "é",
        "ß",
        "𝟙",
        "H",
    ];
    let mut dice = Dice::new(1);
    for &(_, kind) in PracticeKind::NAMES {
        let sheet = problems(kind)[0].worksheet().unwrap();
        for _ in 0..100 {
            let mut answers = Vec::new();
            for _ in &sheet.exercises {
                answers.push(String::from_iter(
                    (0..dice.below(7)).map(|_| *dice.pick(&pieces)),
                ));
            }
            assert_eq!(sheet.mark(&answers).len(), answers.len());
        }
    }
}
