//! Fits a formula, such as `target - PC + 3`, to all the address fields of one kind.

use std::collections::{BTreeMap, BTreeSet};

use super::fields::WrittenItem;
use crate::diff::counter::decimal_digits;
use crate::diff::finding::Cause;
use crate::diff::items::{ExpectedSection, ItemRole};
use crate::diff::machine::FieldOrigin;
use crate::isa::sign_extend;

/// The things that an assembler computes a field from.
const TERMS: [&str; 4] = ["target", "PC", "BASE", "the address of the target's block"];

/// One address field. Its right value is the sum of `terms`, each times its factor in `formula`.
struct FieldSample {
    index: usize,
    terms: [i64; 4],
    formula: [i64; 4],
    bits: u32,
    right: i64,
    /// Its value is the distance between two labels.
    is_size: bool,
    /// `None` if it is no number.
    given: Option<i64>,
}

/// Fits a formula to the fields of each kind. A wide kind is tried before a part of it.
pub fn formulas(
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
        is_size: item.operand.from.is_some(),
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
    let is_decimal = |it: &&FieldSample| is_given(it, decimal_digits(it.right).unwrap_or(it.right));
    // The size of one `RESB 4096` has these digits too, if its count is read as hex.
    if samples.iter().all(is_decimal) && (witnesses > 1 || !first.is_size) {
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
    if formula == [0; 4] {
        return format!("is {}{amount}", if k < 0 { "-" } else { "" });
    }
    let mut sum = String::new();
    for (factor, sign) in [(1, " + "), (-1, " - ")] {
        for term in (0..4).filter(|&term| formula[term] == factor) {
            sum += sign;
            sum += TERMS[term];
        }
    }
    if k != 0 {
        sum += &format!(" {} {amount}", if k < 0 { '-' } else { '+' });
    }
    format!("is computed as {}", sum.trim_start_matches([' ', '+']))
}
