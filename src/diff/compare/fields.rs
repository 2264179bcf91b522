//! Items whose digits are wrong. The field that differs gives the cause.

use foldhash::HashMap;

use super::proofs::Proofs;
use super::{SectionPair, for_own_addresses, in_doubt, unexplained};
use crate::diff::counter::StudentCounter;
use crate::diff::finding::{Cause, Evidence, Explanation};
use crate::diff::items::{ExpectedSection, Item, ItemRole, Point};
use crate::diff::judgement::{Aspect, HALF};
use crate::diff::machine::{Addresses, FieldOrigin, FieldPair, field_pairs};
use crate::source::count;

const PADDING_RULE: &str = "every byte is two digits, and every field keeps its leading zeros";

/// An item that the student has, right or wrong.
pub struct WrittenItem<'a> {
    pub index: usize,
    pub item: &'a Item,
    /// The right code, given the student's own addresses.
    pub expected: String,
    pub actual: &'a str,
    pub is_patched: bool,
    pub addresses: Addresses,
    /// The fields of an instruction, after any lost zeros have been put back.
    pub fields: Vec<FieldPair>,
}

pub fn evidence(item: &Item, digits: &str, at: i64) -> Evidence {
    match item.role {
        ItemRole::Instruction => Evidence::Instruction(digits.to_owned(), at as u32),
        _ => Evidence::Digits(digits.to_owned()),
    }
}

impl<'a> SectionPair<'a> {
    /// The codes that are right for an item with the student's own addresses, the likeliest first.
    pub fn right_codes(&self, index: usize) -> Vec<String> {
        let (section, item) = (self.section, &self.section.items[index]);
        if let Some(code) = self.answer.loaded_codes.get(&index) {
            return vec![code.clone()];
        }
        let mut addresses = self.counter.addresses_for(section, index);
        let mut codes = Vec::new();
        for (rank, value) in self.counter.values(item.operand).into_iter().enumerate() {
            (addresses.operand, addresses.is_taken_for_label) = (Some(value), rank > 0);
            codes.extend(section.rules().encodings(section, item, addresses));
        }
        // An assembler that loads every record too high may add the same to every whole address.
        if let (Some(shift), Some(value), None) =
            (self.shift_of_records, addresses.operand, item.operand.from)
            && section
                .rules()
                .address_field(item, &item.code, section.target())
                .is_some_and(|it| it.origin == FieldOrigin::Zero)
        {
            addresses.operand = Some(value + shift);
            codes.extend(section.rules().encodings(section, item, addresses));
        }
        let position = item.operand.to.map_or(0, |_| codes.len());
        codes.insert(position, item.code.clone());
        codes
    }

    fn written(&self, index: usize) -> Option<WrittenItem<'a>> {
        let (section, item) = (self.section, &self.section.items[index]);
        let found = self.answer.found[index].as_ref()?;
        let (mut expected, actual) = (found.digits.clone(), &*found.digits);
        let mut right = self.right_codes(index);
        if !right.contains(&expected) {
            expected = right.swap_remove(0);
        }
        let mut fields = Vec::new();
        if item.role == ItemRole::Instruction {
            let padded = section.rules().padded(&expected, actual);
            let digits = padded.as_deref().unwrap_or(actual);
            fields = field_pairs(&expected, digits, section.target());
        }
        found.moved_after.is_none().then(|| WrittenItem {
            index,
            item,
            expected,
            actual,
            is_patched: found.patched_on.is_some(),
            addresses: self.counter.addresses_for(section, index),
            fields,
        })
    }

    pub fn compare_fields(&mut self) {
        let section = self.section;
        let mut pairs = section.items.iter().zip(&self.answer.found);
        if pairs.all(|(item, found)| found.as_ref().is_none_or(|it| it.digits == item.code)) {
            return;
        }
        let all = Vec::from_iter(section.loaded().filter_map(|index| self.written(index)));
        let proofs = Proofs::find(section, &all, self.answer.has_fixups);
        let right_counter = StudentCounter::with(section, Vec::new());
        let mut stated = HashMap::default();
        for it in self.answer.stated.iter().filter(|it| it.point.offset == 0) {
            stated.insert(it.point.item, it.address);
        }
        for wrong in all.iter().filter(|it| it.actual != it.expected) {
            let explanations = self.explain(wrong, &proofs);
            // A formula is fitted to the student's own addresses, and so confirms them.
            let has_formula =
                |it: &Explanation| it.cause == Cause::Displacement && it.why.is_some();
            let is_known = self.knows_own_code(wrong) || explanations.iter().any(has_formula);
            let right = right_counter.addresses_for(section, wrong.index);
            let (code, addresses) = match is_known {
                true => (&wrong.expected, wrong.addresses),
                false => (&wrong.item.code, right),
            };
            let found = self.answer.found[wrong.index].as_ref();
            // The student's digits mean what they would do where the student's file puts them.
            let in_record = found.filter(|it| it.digits_to_end.is_some());
            let loaded_at = in_record.map(|it| it.loaded.offset.into());
            let own_at = loaded_at
                .or(stated.get(&wrong.index).copied())
                .unwrap_or(addresses.at);
            let expected = evidence(wrong.item, code, addresses.at);
            let actual = evidence(wrong.item, wrong.actual, own_at);
            let mut place = self.place(wrong.index).between(expected, actual);
            // A wrong opcode comes from the first record, and not from a fix-up.
            let patched_on = found.and_then(|it| it.patched_on);
            let has_right_start = wrong.actual.get(..1) == code.get(..1);
            place.line = patched_on.filter(|_| has_right_start).or(place.line);
            place.digits_to_end = found.and_then(|it| it.digits_to_end);
            let field = section
                .rules()
                .address_field(wrong.item, code, section.target());
            let has_moved = addresses.operand != right.operand
                || addresses.at != right.at
                    && field.is_some_and(|it| it.origin == FieldOrigin::NextInstruction);
            let charge = Aspect::Bytes.charge(wrong.share_lost() / explanations.len() as f64);
            for mut explanation in explanations {
                if wrong.item.role == ItemRole::Instruction && explanation.because.is_none() {
                    explanation.because = section.rules().arithmetic(code, addresses);
                }
                if *code != wrong.item.code || has_moved {
                    explanation = for_own_addresses(explanation, "code");
                }
                if wrong.actual.len() != wrong.expected.len() {
                    explanation = self.with_counted_size(explanation, wrong.index);
                }
                self.judgement.may_blame_right_operands |= explanation.cause == Cause::Displacement
                    && wrong.item.operand.to.is_some()
                    && !self.counter.gives_every_address;
                let root = self.root_of(wrong, explanation.cause);
                let finding = self.add(root, charge, explanation, place.clone());
                self.findings.of_code.entry(wrong.index).or_insert(finding);
                if wrong.actual.len() != wrong.expected.len() {
                    self.findings.resized.get_or_insert(finding);
                }
            }
        }
    }

    /// Code for the student's own addresses is shown only if those are known, and if its field can
    /// reach their target.
    fn knows_own_code(&self, wrong: &WrittenItem) -> bool {
        let (section, at) = (self.section, wrong.addresses);
        let field = section
            .rules()
            .address_field(wrong.item, &wrong.expected, section.target());
        let mut points = Vec::from_iter(wrong.item.operand.to);
        let mut reaches = true;
        if let Some(field) = field.filter(|it| it.origin == FieldOrigin::NextInstruction) {
            points.push(Point::at(wrong.index));
            let distance = at.operand.map_or(0, |target| target - at.at);
            reaches = distance.unsigned_abs() >> (field.bits - 1) == 0;
        }
        self.counter.gives_every_address
            && reaches
            && points.into_iter().all(|it| self.counter.is_certain(it))
            && !self.answer.doubtful.contains(&wrong.index)
    }

    /// An address cannot be right if its literal is lost, or its fix-up record is.
    fn root_of(&self, wrong: &WrittenItem, cause: Cause) -> Option<usize> {
        use Cause::{
            AddressingMode, Constant, Displacement, DroppedDigit, MissingFixup, Unexplained,
        };
        if !matches!(
            cause,
            AddressingMode | Constant | Displacement | DroppedDigit | MissingFixup | Unexplained
        ) {
            return None;
        }
        let (known, target) = (&self.findings, wrong.item.operand.to.map(|to| to.item));
        if let (Unexplained, Some(&finding)) = (cause, known.of_stretch.get(&wrong.index)) {
            return Some(finding);
        }
        if let Some(literal) = target.filter(|&it| self.section.items[it].role == ItemRole::Literal)
        {
            let is_lost = self.answer.has_lost_its_place(self.section, literal);
            let of_literal = known.of_code.get(&literal).filter(|_| is_lost);
            return of_literal.copied().or(known.literal_pool);
        }
        let waits = self.answer.has_fixups || cause == MissingFixup;
        let is_cut_off = waits && target.is_some_and(|it| self.is_past_the_end(it));
        let of_fixup = known.of_fixup.get(&wrong.index).copied();
        of_fixup.or(known.cut_short.filter(|_| is_cut_off))
    }

    /// One explanation for each thing that differs in an item. There is at least one.
    fn explain(&self, wrong: &WrittenItem, proofs: &Proofs) -> Vec<Explanation> {
        if self.answer.is_garbled(wrong.index) {
            return vec![in_doubt()];
        }
        if let Some(whole) = proofs.about_whole_item(self.section, wrong) {
            return vec![whole];
        }
        if self.answer.doubtful.contains(&wrong.index) {
            let lacks_one = |code: &String| {
                code.len() == wrong.actual.len() + 1 && is_within(wrong.actual, code, |_| true)
            };
            let line = self.answer.found[wrong.index].as_ref().map(|it| it.line);
            let is_uneven = line.is_some_and(|it| self.answer.uneven_lines.contains(&it));
            return vec![match is_uneven && wrong.codes().any(lacks_one) {
                true => too_few_digits().because("this statement or its neighbour lacks a digit"),
                false => in_doubt(),
            }];
        }
        let (expected, actual) = (&*wrong.expected, wrong.actual);
        let is_instruction = wrong.item.role == ItemRole::Instruction;
        let is_hex = actual.bytes().all(|digit| digit.is_ascii_hexdigit());
        let mut explanations = Vec::new();
        if actual.len() != expected.len() && (is_hex || actual.starts_with(expected)) {
            explanations.extend(self.explain_length(wrong));
            // Zeros that are put back by guessing show a further fault only if few digits are lost.
            let is_doubtful = wrong.has_only_lost_zeros()
                || !proofs.loses_zeros
                    && wrong.codes().any(|code| is_within(actual, code, |_| true));
            if explanations
                .first()
                .is_some_and(|it| is_doubtful || it.cause != Cause::DroppedDigit)
            {
                return explanations;
            }
        }
        let causes = match wrong.fields.is_empty() {
            false => causes_in(&wrong.fields),
            true if !explanations.is_empty() => vec![],
            true if !is_instruction => vec![Cause::Constant],
            // A character that is no hex digit, such as a minus sign, is in the last field.
            true => {
                let fields = field_pairs(expected, expected, self.section.target());
                let last = fields.last().filter(|_| actual.starts_with(&expected[..2]));
                vec![last.map_or(Cause::Opcode, |field| field.cause)]
            }
        };
        let has_right_digits = expected.replace('0', "") == actual.replace('0', "");
        if wrong.is_padded_as_a_whole(self.section) || has_right_digits && causes.len() > 1 {
            let bare = actual.strip_prefix("00").unwrap_or_default();
            let has_other_bits = bare.len() == 6 && !expected.starts_with(&bare[..3]);
            if has_other_bits && self.section.rules().is_other_format(expected, bare) {
                return vec![in_another_format(wrong.item)];
            }
            let message = "an instruction is padded with zeros in the wrong place";
            return vec![Cause::DroppedDigit.says(message).because(PADDING_RULE)];
        }
        for cause in causes {
            // Where zeros had to be put back, an address is wrong only if a formula shows that.
            let is_guess = cause == Cause::Displacement && actual.len() != expected.len() && is_hex;
            let explanation = proofs.about_field(wrong, cause);
            explanations.extend(explanation.filter(|it| !is_guess || it.why.is_some()));
        }
        if explanations.is_empty() {
            explanations.push(unexplained());
        }
        explanations
    }

    /// `None` if the digits are simply another constant.
    fn explain_length(&self, wrong: &WrittenItem) -> Option<Explanation> {
        let (expected, actual) = (&*wrong.expected, wrong.actual);
        let is_instruction = wrong.item.role == ItemRole::Instruction;
        let is_quoted = wrong.item.operand_text().contains(['\'', '"']);
        let is_shorter = actual.len() < expected.len();
        let (short, long) = if is_shorter {
            (actual, expected)
        } else {
            (expected, actual)
        };
        let is_whole_bytes = hex::decode(actual).is_ok();
        let lacks_a_byte = actual.len() + 2 <= expected.len();
        let is_related = is_within(short, long, |_| true);
        let dropped = too_few_digits().because(PADDING_RULE);
        let added = Cause::ExtraDigit.says("object code has too many digits");
        Some(if wrong.has_only_lost_zeros() {
            dropped
        } else if actual.contains("FFF") && is_within(expected, actual, |digit| digit == b'F') {
            added.because("a negative number must be cut to the width of its field")
        } else if is_instruction
            && is_whole_bytes
            && self.section.rules().is_other_format(expected, actual)
        {
            in_another_format(wrong.item)
        } else if actual.ends_with(expected) && !actual.starts_with('0') {
            added
        } else if !is_instruction && is_whole_bytes && (is_related || is_quoted) {
            let rule = match is_quoted {
                true => "a character takes one byte, and so does a pair of hex digits".into(),
                false => format!("it takes {}", count(wrong.item.size as usize, "byte")),
            };
            // If the counter has the right size, only the digits are wrong.
            let cause = match self.counter.size_errors[wrong.index] {
                0 if is_related && !is_shorter => Cause::ExtraDigit,
                0 => Cause::Constant,
                _ => Cause::InstructionSize,
            };
            cause.says("a constant has another size").because(rule)
        } else if !is_instruction && !is_related {
            return None;
        } else if is_shorter && !is_instruction && expected.starts_with(actual) {
            Cause::DroppedDigit.says("a constant has lost its last digits")
        } else if is_instruction && lacks_a_byte && (wrong.fields.is_empty() || actual.len() <= 2) {
            Cause::DroppedDigit.says("an instruction lacks its opcode or its whole operand")
        } else if actual.len() + 6 < expected.len() {
            too_few_digits()
        } else if is_shorter {
            dropped
        } else {
            added
        })
    }
}

impl WrittenItem<'_> {
    /// A record that has lost a digit cannot take its fix-up, so the placeholder may be there.
    fn codes(&self) -> impl Iterator<Item = &String> {
        let unpatched = self.item.placeholder.as_ref();
        let unpatched = unpatched.filter(|_| self.actual.len() % 2 == 1);
        [&self.expected].into_iter().chain(unpatched)
    }

    /// Zeros that belong inside the instruction stand in front of it, as in `00180C` for `18000C`.
    pub fn is_padded_as_a_whole(&self, section: &ExpectedSection) -> bool {
        let padded = || section.rules().padded(&self.expected, self.actual);
        self.item.role == ItemRole::Instruction
            && self.actual.len() == self.expected.len()
            && padded().is_some_and(|it| it != self.actual)
    }

    pub fn has_only_lost_zeros(&self) -> bool {
        self.codes()
            .any(|code| is_within(self.actual, code, |digit| digit == b'0'))
    }

    /// An instruction earns half for its operation, and half for its operand. A constant has only
    /// its value, which earns half if it has the wrong number of digits.
    fn share_lost(&self) -> f64 {
        let is_wrong = |is_operation| {
            let mut fields = self
                .fields
                .iter()
                .filter(|it| it.is_in_operation() == is_operation);
            fields.clone().next().is_none() || fields.any(FieldPair::differs)
        };
        let is_half_right = match self.item.role {
            _ if self.has_only_lost_zeros() => true,
            ItemRole::Instruction if self.fields.is_empty() => {
                self.actual.starts_with(&self.expected[..2])
            }
            ItemRole::Instruction => !is_wrong(true) || !is_wrong(false),
            _ => self.actual.contains(&self.expected) || self.expected.contains(self.actual),
        };
        if is_half_right { HALF } else { 1.0 }
    }
}

fn in_another_format(item: &Item) -> Explanation {
    Cause::InstructionSize
        .says("an instruction has the size of another format")
        .because(format!("it takes {}", count(item.size as usize, "byte")))
}

fn too_few_digits() -> Explanation {
    Cause::DroppedDigit.says("object code has too few digits")
}

/// Whether `short` is `long` with some digits left out, all of which may be.
fn is_within(short: &str, long: &str, may_be_left_out: impl Fn(u8) -> bool) -> bool {
    let mut rest = short.bytes().peekable();
    for digit in long.bytes() {
        if rest.next_if_eq(&digit).is_none() && !may_be_left_out(digit) {
            return false;
        }
    }
    short.len() < long.len() && rest.peek().is_none()
}

/// The causes of the fields that differ, without those that only follow from another.
pub fn causes_in(fields: &[FieldPair]) -> Vec<Cause> {
    let differs = |names: &[&str]| {
        fields
            .iter()
            .any(|it| it.differs() && names.contains(&it.name))
    };
    let mut causes = Vec::new();
    for field in fields.iter().filter(|field| field.differs()) {
        // n and i are added to the opcode. Other b, p or e bits change what an address means.
        let follows =
            field.cause == Cause::AddressingMode && field.is_in_operation() && differs(&["opcode"])
                || field.cause == Cause::Displacement && differs(&["b", "p", "e"]);
        if !follows && !causes.contains(&field.cause) {
            causes.push(field.cause);
        }
    }
    causes
}
