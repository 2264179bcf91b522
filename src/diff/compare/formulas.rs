//! Says why a field is wrong, but only with proof.
//!
//! A mistake is proven if making it in the whole reference gives the student's digits at every
//! place that it would touch. One right instruction that it would have spoilt refutes it.

use std::collections::{BTreeMap, BTreeSet};

use super::fields::WrittenItem;
use crate::diff::counter::decimal_digits;
use crate::diff::finding::{Cause, Explanation};
use crate::diff::items::{ExpectedSection, ItemRole};
use crate::diff::machine::{FieldOrigin, FieldPair};
use crate::isa::sign_extend;

/// The mistakes that the whole section agrees with.
#[derive(Default)]
pub struct Proofs {
    is_for_other_machine: bool,
    /// A field that holds its placeholder has lost a fix-up. This does not hold in a file that
    /// fills in other forward references without any fix-up record.
    relies_on_fixups: bool,
    /// The items whose operation is wrong in the same way wherever it is used, and in how many
    /// of those uses the operand is right.
    wrong_opcodes: BTreeMap<usize, usize>,
    /// What every indexed instruction has added to its address, in place of the x bit.
    in_place_of_x: Option<u64>,
    /// By the index of an item: the formula that gives its field, and every other of its kind.
    formulas: BTreeMap<usize, (Option<Cause>, String)>,
}

impl Proofs {
    pub fn find(section: &ExpectedSection, all: &[WrittenItem], has_fixups: bool) -> Proofs {
        let (mut machines, mut is_any_filled_in) = (Vec::new(), false);
        for written in all {
            machines.extend(is_for_other_machine(section, written));
            // An empty field of a backward reference shows that fix-ups are not the trouble.
            let is_forward = written.item.placeholder.is_some();
            is_any_filled_in |= is_forward != is_placeholder(section, written);
        }
        // An assembler that skips statements has not seen their labels either.
        let last = all.iter().map(|it| it.item.order).max().unwrap_or(0);
        let skips_some = section
            .loaded()
            .filter(|&it| section.items[it].order <= last)
            .count()
            > all.len();
        Proofs {
            is_for_other_machine: machines.len() > 1 && !machines.contains(&false),
            relies_on_fixups: has_fixups || !is_any_filled_in && !skips_some,
            wrong_opcodes: wrong_opcodes(all),
            in_place_of_x: in_place_of_x(all),
            formulas: formulas(section, all),
        }
    }

    /// The explanation, if one mistake accounts for all that differs in an item.
    pub fn about_whole_item(
        &self,
        section: &ExpectedSection,
        wrong: &WrittenItem,
    ) -> Option<Explanation> {
        if self.is_for_other_machine && is_for_other_machine(section, wrong) == Some(true) {
            let why = match section.target().architecture().fixed_endian {
                Some(_) => {
                    "every operand after a right opcode is encoded for the other of SIC and SIC/XE"
                }
                None => "every word is written in the other byte order",
            };
            let explanation = Cause::WrongMachine.says("the code is for another machine");
            return Some(explanation.why(Some(why.into())));
        }
        // Its fields would be compared with those of the wrong machine.
        if self.is_for_other_machine
            && field(wrong, Cause::Opcode).is_some_and(|it| it.differs())
            && !section
                .rules()
                .is_same_operation(&wrong.expected, wrong.actual, section.target())
        {
            return Some(Cause::Opcode.says("an instruction has the wrong opcode"));
        }
        if has_address_minus_1(wrong) {
            return Some(Cause::Displacement.says("an instruction has -1 for its address").because(
                "the -1 borrows from the fields before it; a search for a symbol may have failed",
            ));
        }
        let waits = wrong.item.placeholder.is_some() && !wrong.item.operand_text().starts_with('=');
        let explanation = Cause::MissingFixup
            .says("a forward reference still holds its placeholder")
            .because("its field must be filled in when its symbol is defined");
        (self.relies_on_fixups && waits && is_placeholder(section, wrong)).then_some(explanation)
    }

    /// The explanation of a field that differs. There is none if another one accounts for it.
    pub fn about_field(&self, wrong: &WrittenItem, cause: Cause) -> Option<Explanation> {
        let uses = self.wrong_opcodes.get(&wrong.index);
        let mut bits = Vec::from_iter(
            wrong
                .fields
                .iter()
                .filter(|it| it.cause == cause && it.differs()),
        );
        let misplaced_x = self
            .in_place_of_x
            .filter(|_| field(wrong, Cause::IndexBit).is_some_and(|x| x.differs()));
        // With a wrong opcode in the table, the n and i bits may be all that differs.
        let is_opcode = uses.is_some() && bits.iter().all(|it| it.is_in_operation());
        bits.retain(|it| it.bits == 1);
        Some(match cause {
            _ if cause == Cause::Opcode || is_opcode && !bits.is_empty() => {
                let why = "each such operation is wrong in the same way wherever it is used, as if \
                           the opcode table had a wrong entry";
                let why = uses
                    .filter(|&&clean_uses| clean_uses > 1)
                    .map(|_| why.to_owned());
                Cause::Opcode
                    .says("an instruction has the wrong opcode")
                    .why(why)
            }
            Cause::IndexBit | Cause::AddressingMode => {
                let why = misplaced_x.map(|it| format!("{it:X} is added to the address instead"));
                let mut explanation = cause.says(about_bits(&bits)).why(why);
                if cause == Cause::IndexBit {
                    explanation = explanation.because("x is 1 exactly if the operand ends in `,X`");
                } else if bits.iter().all(|it| it.is_in_operation()) {
                    explanation =
                        explanation.because("n and i are 01 for `#`, 10 for `@`, and else 11");
                }
                explanation
            }
            Cause::Register => cause.says("a register or a count has the wrong number"),
            _ if misplaced_x.is_some() => return None,
            _ => {
                let message = match cause {
                    Cause::Constant => "a constant has the wrong value",
                    _ => "an address field has the wrong value",
                };
                match self.formulas.get(&wrong.index).cloned() {
                    Some((other, why)) => other.unwrap_or(cause).says(message).why(Some(why)),
                    None => cause.says(message),
                }
            }
        })
    }
}

/// Whether the code is what comes of adding -1 to the opcode and any x bit, as `47FFFF` for JSUB.
fn has_address_minus_1(wrong: &WrittenItem) -> bool {
    let Some(address) = wrong
        .fields
        .last()
        .filter(|it| it.cause == Cause::Displacement)
    else {
        return wrong.item.role == ItemRole::Instruction && wrong.actual == "-00001";
    };
    let number = |digits: &str| u64::from_str_radix(digits, 16).ok();
    let without_address = number(&wrong.expected).map(|code| code - address.expected);
    number(wrong.actual).map(|code| code + 1) == without_address
}

fn about_bits(bits: &[&FieldPair]) -> String {
    match bits {
        [only] if only.is_in_operation() => "the n and i bits give another addressing mode".into(),
        [only] if only.actual == 0 => format!("the {} bit is not set", only.name),
        [only] => format!("the {} bit is set, and should not be", only.name),
        _ if bits.iter().all(|it| it.is_in_operation()) => about_bits(&bits[..1]),
        _ => "several of the n, i, b, p and e bits are wrong".into(),
    }
}

fn field(written: &WrittenItem, cause: Cause) -> Option<FieldPair> {
    written.fields.iter().find(|it| it.cause == cause).copied()
}

fn is_for_other_machine(section: &ExpectedSection, written: &WrittenItem) -> Option<bool> {
    let rules = section.rules();
    rules.is_for_other_machine(written.item, &written.expected, written.actual)
}

fn is_placeholder(section: &ExpectedSection, written: &WrittenItem) -> bool {
    let is_empty = |digits| {
        let field = section
            .rules()
            .address_field(written.item, digits, section.target());
        field.is_some_and(|field| field.value == 0)
    };
    // Some assemblers set the addressing bits in the placeholder already. A field that is right to
    // be 0 shows nothing, though.
    let (actual, placeholder) = (written.actual, written.item.placeholder.as_deref());
    let model = placeholder.unwrap_or(&written.expected);
    let is_alike = actual.len() == model.len() && actual[..2] == model[..2];
    placeholder == Some(actual) || is_alike && is_empty(actual) && !is_empty(&written.expected)
}

fn wrong_opcodes(all: &[WrittenItem]) -> BTreeMap<usize, usize> {
    // For each opcode: its items, the errors in them, and whether the opcode's own bits differ.
    let mut uses = BTreeMap::<u64, (Vec<(usize, bool)>, BTreeSet<u64>, bool)>::new();
    for written in all.iter().filter(|written| !written.fields.is_empty()) {
        let (mut opcode, mut expected, mut actual, mut differs) = (1, 0, 0, false);
        for field in written.fields.iter().filter(|it| it.is_in_operation()) {
            expected = expected << field.bits | field.expected;
            actual = actual << field.bits | field.actual;
            if field.cause == Cause::Opcode {
                opcode = opcode << field.bits | field.expected;
                differs |= field.differs();
            }
        }
        let (items, errors, is_wrong) = uses.entry(opcode).or_default();
        items.push((
            written.index,
            written
                .fields
                .iter()
                .all(|it| it.is_in_operation() || !it.differs()),
        ));
        errors.insert(actual.wrapping_sub(expected));
        *is_wrong |= differs;
    }
    let mut wrong = BTreeMap::new();
    for (items, errors, is_wrong) in uses.into_values() {
        if is_wrong && errors.len() == 1 {
            let clean_uses = items.iter().filter(|(_, is_clean)| *is_clean).count();
            wrong.extend(items.iter().map(|&(index, _)| (index, clean_uses)));
        }
    }
    wrong
}

fn in_place_of_x(all: &[WrittenItem]) -> Option<u64> {
    let mut added = Vec::new();
    for written in all {
        if let (Some(x), Some(address)) = (
            field(written, Cause::IndexBit),
            field(written, Cause::Displacement),
        ) && x.expected == 1
        {
            let difference = address.actual.wrapping_sub(address.expected);
            added.push(if x.differs() { difference } else { 0 });
        }
    }
    let first = *added
        .first()
        .filter(|&&first| first > 0 && first < 0x8000)?;
    let is_believable = first.is_power_of_two() && first >= 0x80 || added.len() > 2;
    (is_believable && added.iter().all(|&other| other == first)).then_some(first)
}

/// The things that an assembler computes a field from.
const TERMS: [&str; 4] = ["target", "PC", "BASE", "the address of the target's block"];

/// One address field. Its right value is the sum of `terms`, each times its factor in `formula`.
struct FieldSample {
    index: usize,
    terms: [i64; 4],
    formula: [i64; 4],
    bits: u32,
    right: i64,
    /// `None` if it is no number.
    given: Option<i64>,
}

/// Fits a formula to the fields of each kind. A wide kind is tried before a part of it.
fn formulas(
    section: &ExpectedSection,
    all: &[WrittenItem],
) -> BTreeMap<usize, (Option<Cause>, String)> {
    let samples = Vec::from_iter(all.iter().filter_map(|written| sample(section, written)));
    let mut kinds = BTreeMap::<(usize, &str), Vec<&FieldSample>>::new();
    for (names, sample) in &samples {
        for (rank, name) in names.iter().enumerate() {
            kinds.entry((rank, name)).or_default().push(sample);
        }
    }
    let mut formulas = BTreeMap::new();
    for ((_, kind), samples) in kinds {
        if let Some((cause, predicate)) = fit(&samples) {
            for sample in samples {
                let why = format!("every {kind} {predicate}");
                formulas.entry(sample.index).or_insert((cause, why));
            }
        }
    }
    formulas
}

/// An item's address field, and the names of the wide and the narrow kind that it belongs to.
fn sample(
    section: &ExpectedSection,
    written: &WrittenItem,
) -> Option<([&'static str; 2], FieldSample)> {
    let (item, addresses) = (written.item, written.addresses);
    let field_in = |digits| {
        section
            .rules()
            .address_field(item, digits, section.target())
    };
    let (mut right, given) = (field_in(&written.expected)?, field_in(written.actual));
    let is_instruction = item.role == ItemRole::Instruction;
    if given.is_some_and(|it| it.origin != right.origin || it.bits != right.bits)
        || !is_instruction && (item.operand_text().contains('\'') || written.actual.len() > 6)
    {
        return None;
    }
    if !is_instruction {
        right.value = sign_extend(right.value as u32, right.bits).into();
    }
    let (kinds, formula) = match (right.origin, addresses.operand) {
        (FieldOrigin::NextInstruction, _) if right.value < 0 => (
            ["PC-relative displacement", "backward displacement"],
            [1, -1, 0, 0],
        ),
        (FieldOrigin::NextInstruction, _) => (
            ["PC-relative displacement", "forward displacement"],
            [1, -1, 0, 0],
        ),
        (FieldOrigin::Base, _) => (["base-relative displacement"; 2], [1, 0, -1, 0]),
        _ if !is_instruction && right.value < 0 => (["word", "negative word"], [1, 0, 0, 0]),
        (_, Some(_)) if !is_instruction => (["word", "address in a word"], [1, 0, 0, 0]),
        _ if !is_instruction => (["word", "number in a word"], [1, 0, 0, 0]),
        (_, Some(target)) if target == addresses.at => (
            [
                "direct address",
                "direct address of an instruction's own label",
            ],
            [1, 0, 0, 0],
        ),
        (_, Some(_)) if item.placeholder.is_some() => (
            ["direct address", "direct address of a later label"],
            [1, 0, 0, 0],
        ),
        (_, Some(_)) => (
            ["direct address", "direct address of an earlier label"],
            [1, 0, 0, 0],
        ),
        _ => (["number in an instruction"; 2], [1, 0, 0, 0]),
    };
    let block = item
        .operand
        .to
        .map_or(0, |to| section.items[to.item].block_origin);
    let (target, pc) = (
        addresses.operand.unwrap_or(right.value),
        addresses.at + i64::from(item.size),
    );
    let is_number = written
        .actual
        .bytes()
        .all(|digit| digit.is_ascii_hexdigit())
        && !written.is_padded_as_a_whole(section);
    let sample = FieldSample {
        index: written.index,
        terms: [target, pc, addresses.base.unwrap_or(0), block.into()],
        formula,
        bits: right.bits,
        right: right.value,
        given: given.filter(|_| is_number).map(|field| field.value),
    };
    Some((kinds, sample))
}

/// Looks for `±target ± PC ± BASE - block + k` that gives every field. The result completes a
/// sentence about them. It comes with a cause, if that is not the field's own.
fn fit(samples: &[&FieldSample]) -> Option<(Option<Cause>, String)> {
    let is_given = |sample: &FieldSample, value: i64| {
        sample
            .given
            .is_some_and(|it| sign_extend((it - value) as u32, sample.bits) == 0)
    };
    let wrong = Vec::from_iter(samples.iter().filter(|it| !is_given(it, it.right)));
    let first = wrong.first()?;
    let witnesses = BTreeSet::from_iter(wrong.iter().map(|it| it.right)).len();
    if samples
        .iter()
        .all(|it| is_given(it, decimal_digits(it.right).unwrap_or(it.right)))
    {
        return Some((None, "has its decimal digits, where hex is needed".into()));
    }
    let [target, pc, base, _] = first.formula;
    let mut candidates = vec![first.formula, [0; 4], [target, pc, base, -1]];
    for number in 0..27 {
        candidates.push([number % 3, number / 3 % 3, number / 9, 0].map(|it| [0, 1, -1][it]));
    }
    for has_k in [false, true] {
        for (rank, formula) in candidates.iter().enumerate() {
            let value = |it: &FieldSample| {
                (0..4)
                    .map(|term| formula[term] * it.terms[term])
                    .sum::<i64>()
            };
            let k = i64::from(sign_extend(
                (first.given? - value(first)) as u32,
                first.bits,
            ));
            // Some formula can be found for any one field, and with a k for many pairs.
            let needed = if has_k && rank > 1 { 3 } else { 2 };
            if has_k == (k != 0)
                && witnesses >= needed
                && samples.iter().all(|it| is_given(it, value(it) + k))
            {
                let cause = (formula[3] != 0).then_some(Cause::BlockLayout);
                return Some((cause, describe(first, *formula, k)));
            }
        }
    }
    None
}

fn describe(sample: &FieldSample, formula: [i64; 4], k: i64) -> String {
    let amount = match k.unsigned_abs() {
        small @ 0..10 => small.to_string(),
        large => format!("hex {large:X}"),
    };
    if formula == sample.formula {
        let is_early_pc = formula[1] != 0 && matches!((k, sample.bits), (3, 12) | (4, 18));
        return match k {
            _ if is_early_pc => format!("is {k} bytes too large, as if PC had not advanced"),
            1.. => format!("is {amount} too large"),
            _ => format!("is {amount} too small"),
        };
    }
    if k == 0 && formula == sample.formula.map(|factor| -factor) {
        return "has the wrong sign".into();
    }
    let mut sum = String::new();
    for (factor, sign) in [(1, " + "), (-1, " - ")] {
        for term in (0..4).filter(|&term| formula[term] == factor) {
            sum += sign;
            sum += TERMS[term];
        }
    }
    if k != 0 || sum.is_empty() {
        sum += &format!(" {} {amount}", if k < 0 { '-' } else { '+' });
    }
    format!("is computed as {}", sum.trim_start_matches([' ', '+']))
}
