//! A slip may fit the clues and still be false. These checks refute a slip, or take away its why.

use std::collections::BTreeSet;

use super::clues::{Shift, Witness};
use super::{Slip, SlipKind, StudentCounter};
use crate::diff::items::ExpectedSection;

/// Whether a slip needs more proof than the clues give. For example, if labels are entered too
/// late, then that alone must explain every clue.
pub fn lacks_proof(
    section: &ExpectedSection,
    slip: &Slip,
    before: &[Shift],
    after: &[Shift],
) -> bool {
    // A wrong start must show in an address, and not only in the operands.
    if matches!(slip.kind, SlipKind::Start { .. }) && !gives_an_address(before, after) {
        return true;
    }
    for (old, new) in before.iter().zip(after).filter(|(_, new)| new.error != 0) {
        let refutes = match slip.kind {
            SlipKind::LateLabels => true,
            SlipKind::Start { is_decimal, .. } => {
                is_decimal && new.witness == Witness::Stated && old.error == 0
            }
            // The addresses inside a shared slip are not known, so no operand may need them.
            _ => new.witness == Witness::Operand && slip.is_shared(section),
        };
        if refutes {
            return true;
        }
    }
    false
}

/// Some rule can be fitted to any one measurement. So a rule counts only if the clues measure more
/// stretches of wrong sizes than there are fitted slips.
pub fn has_unchecked_rule(counter: &StudentCounter, left: &[Shift]) -> bool {
    let (mut faulty, mut fitted, mut has_rule) = (Vec::new(), 0, false);
    for slip in &counter.slips {
        if slip.is_fitted() {
            faulty.extend(slip.size_errors.iter().map(|&(item, _)| item));
            fitted += 1;
            has_rule |= slip.size_errors.len() > 1;
        }
    }
    faulty.sort();
    let mut borders = BTreeSet::new();
    for shift in left.iter().filter(|shift| shift.error == 0) {
        for border in [shift.items.start, shift.items.end] {
            borders.insert(faulty.partition_point(|&item| item < border));
        }
    }
    has_rule && borders.len() <= fitted + 1
}

pub fn share_items(first: &Slip, second: &Slip) -> bool {
    let has = |item| second.size_errors.binary_search_by_key(&item, |it| it.0);
    first.size_errors.iter().any(|&(item, _)| has(item).is_ok())
}

/// A rule is not proven if a rule about other statements gives the same clues.
pub fn doubt_last_rule(counter: &mut StudentCounter, other: &StudentCounter) {
    if let (Some(own), Some(rival)) = (counter.slips.last_mut(), other.slips.last())
        && matches!(
            (&own.kind, &rival.kind),
            (SlipKind::Rule(_), SlipKind::Rule(_))
        )
        && !share_items(own, rival)
        && own.size_errors.len() > 1
    {
        own.kind = SlipKind::Rule(None);
    }
}

/// Nor is it proven if many addresses after its statements are still wrong, or if another slip had
/// to correct one of them.
pub fn doubt_refuted_rules(slips: &mut [Slip], left: &[Shift]) {
    for index in 0..slips.len() {
        let (slip, mut right, mut wrong) = (&slips[index], 0, 0);
        for shift in left {
            let first = slip
                .size_errors
                .partition_point(|it| it.0 < shift.items.start);
            if slip
                .size_errors
                .get(first)
                .is_some_and(|it| it.0 < shift.items.end)
            {
                right += usize::from(shift.error == 0);
                wrong += usize::from(shift.error != 0 && shift.witness != Witness::Gap);
            }
        }
        let is_corrected = slips[index + 1..].iter().any(|it| share_items(slip, it));
        if matches!(slip.kind, SlipKind::Rule(_)) && (is_corrected || 3 * wrong > right) {
            slips[index].kind = SlipKind::Rule(None);
        }
    }
}

/// Wrong sizes are refuted if the addresses after several of them are right again. A step that
/// takes back just what they have done does not save them.
pub fn without_undone_slips(counter: &StudentCounter) -> Vec<Slip> {
    let mut kept = counter.slips.clone();
    for step in counter.slips.iter().filter(|slip| slip.is_fitted()) {
        let [(index, _)] = step.size_errors[..] else {
            continue;
        };
        let errors = &counter.size_errors[..=index];
        if errors.iter().sum::<i64>() == 0 && errors.iter().filter(|&&it| it != 0).count() > 3 {
            kept.retain(|slip| !slip.is_fitted() || slip.size_errors[0].0 > index);
        }
    }
    kept
}

pub fn gives_an_address(before: &[Shift], after: &[Shift]) -> bool {
    let mut pairs = before.iter().zip(after);
    pairs.any(|(old, new)| new.witness == Witness::Stated && old.error != 0 && new.error == 0)
}
