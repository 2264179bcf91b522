//! Turns charges into a score. It never looks at a cause, so a score does not depend on how the
//! mismatches are explained or grouped. `docs/grading.md` works one score through.

use super::rubric::Weights;
use crate::diff::{Aspect, Charge, Totals};

/// The first fault in the bytes, the relocation or the linkage costs this share of that weight,
/// because one fault is enough to stop a program.
const FIRST_FAULT: f64 = 0.25;
/// Scores and costs are counted in tenths of a point, so that they add up exactly.
pub const FULL: u32 = 1000;

/// The points of 100 that each charge on the records or on a table costs.
pub fn costs(charges: &[Charge], totals: Totals, weights: &Weights) -> Vec<f64> {
    let possible = weight_of_records(totals, weights);
    let amount = |aspect| -> f64 {
        let own = charges.iter().filter(|charge| charge.aspect == aspect);
        own.map(|charge| charge.amount).sum()
    };
    let mut losses = Aspect::OF_RECORDS.map(|aspect| {
        let share = share_lost(aspect, amount(aspect), totals);
        100.0 * share * weights.of(aspect) / possible.max(f64::MIN_POSITIVE)
    });
    // A good header does not make up for absent code: half of the items cost half of the score.
    let [bytes, others @ ..] = &mut losses;
    if *bytes > 0.0 {
        let share_of_items = amount(Aspect::Bytes) / totals.items.max(1) as f64;
        *bytes = bytes.max(100.0 * share_of_items.min(1.0) - others.iter().sum::<f64>());
    }
    let losses = losses.map(|loss| loss.min(100.0));
    let scale = 100.0 / losses.iter().sum::<f64>().max(100.0);
    let per_unit: Vec<(Aspect, f64)> = (Aspect::OF_RECORDS.into_iter().zip(losses))
        .filter(|&(_, loss)| loss > 0.0)
        .map(|(aspect, loss)| (aspect, scale * loss / amount(aspect)))
        .collect();
    let cost = |charge: &Charge| {
        let price = per_unit.iter().find(|(aspect, _)| *aspect == charge.aspect);
        price.map_or(0.0, |(_, price)| price * charge.amount)
    };
    charges.iter().map(cost).collect()
}

/// The sum of the weights of the aspects that the reference has. It is the same for every student.
pub fn weight_of_records(totals: Totals, weights: &Weights) -> f64 {
    let applies = |aspect: &Aspect| match aspect {
        Aspect::Relocation => totals.relocated_fields > 0,
        Aspect::Linkage => totals.names > 0,
        _ => true,
    };
    let aspects = Aspect::OF_RECORDS.into_iter().filter(applies);
    aspects.map(|aspect| weights.of(aspect)).sum()
}

/// The share of an aspect's weight that is lost when `amount` of it is wrong.
fn share_lost(aspect: Aspect, amount: f64, totals: Totals) -> f64 {
    let total = match aspect {
        _ if amount == 0.0 => return 0.0,
        Aspect::Bytes => totals.items,
        Aspect::Relocation => totals.relocated_fields,
        Aspect::Linkage => totals.names,
        _ => return amount.min(1.0),
    };
    let share_wrong = (amount / total.max(1) as f64).min(1.0);
    FIRST_FAULT + (1.0 - FIRST_FAULT) * share_wrong
}

/// Rounds costs to tenths of a point. Their sum is rounded up, so that only right work gets 100.
pub fn in_tenths(costs: &[f64]) -> Vec<u32> {
    // This keeps a sum such as 12.500000001 from becoming 12.6.
    const NOISE: f64 = 1e-7;
    let (mut sum, mut charged) = (0.0, 0);
    let round = |cost: &f64| {
        sum += 10.0 * cost;
        let least = u32::from(sum > 0.0);
        let total = ((sum - NOISE).ceil() as u32).clamp(least, FULL);
        total - std::mem::replace(&mut charged, total)
    };
    costs.iter().map(round).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ABSOLUTE: Totals = Totals {
        items: 40,
        relocated_fields: 0,
        names: 0,
    };

    fn tenths(charges: &[Charge]) -> Vec<u32> {
        in_tenths(&costs(charges, ABSOLUTE, &Weights::default()))
    }

    #[test]
    fn the_first_wrong_item_costs_most() {
        let wrong = Aspect::Bytes.charge(0.5);
        // The bytes are 60 of 75, so 80 points: 20 for any fault, and 60 * 0.5 / 40 for each.
        assert_eq!(tenths(&[wrong]), [208]);
        assert_eq!(tenths(&[wrong, wrong]), [108, 107]);
    }

    #[test]
    fn right_form_earns_nothing_without_code() {
        assert_eq!(tenths(&[Aspect::Bytes.charge(40.0)]), [FULL]);
    }

    #[test]
    fn an_aspect_that_the_reference_lacks_can_still_be_spoiled() {
        assert_eq!(tenths(&[Aspect::Relocation.charge(1.0)]), [200]);
    }

    #[test]
    fn the_smallest_cost_is_not_rounded_away() {
        assert_eq!(in_tenths(&[0.0, 1e-9, 12.44]), [0, 1, 124]);
    }
}
