//! Finds the cheapest way to read all the digits, and how much dearer the next best way is.
//!
//! It goes forward through the items, and keeps the best places at which each may end. Then it goes
//! backward, and adds the cost of the rest to each reading. So it knows what the whole file costs
//! with any one reading. If another reading of an item costs nearly as little, both are in doubt.

use std::ops::Range;

use super::costs::{Edit, ItemCosts};
use super::readings::{ItemReading, lengths};
use super::tape::Tape;
use crate::diff::items::Item;

/// About so many digits are compared. In a long program, fewer ends are kept for each item.
const MOST_WORK: usize = 10_000_000;
const FEWEST_ENDS: usize = 2;
const MOST_ENDS: usize = 32;
/// A reading is a rival if the whole file costs less than this more with it.
pub const MARGIN: i32 = 8;
const COST_OF_LACKING_DIGIT: i32 = 3;
const UNREACHED: i32 = i32::MAX / 4;

pub struct Search<'a> {
    pub tape: &'a Tape<'a>,
    /// The part of the tape that is read.
    pub digits: Range<usize>,
    pub items: Vec<ItemCosts<'a>>,
}

/// The reading that is chosen for an item.
#[derive(Clone, Default)]
pub struct ChosenReading {
    /// It is empty if the item is missing.
    pub range: Range<usize>,
    pub edits: [Option<Edit>; 2],
    /// Other statements of its kind have its edits too.
    pub is_habit: bool,
    /// The item can be read in another way nearly as well.
    pub has_rival: bool,
}

/// A reading, with the least cost of all the items before it and of all after it.
struct PricedReading {
    reading: ItemReading,
    before: i32,
    after: i32,
}

/// A place on the tape between two items, and the least cost of reaching it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Waypoint {
    position: usize,
    follows_missing: bool,
    cost: i32,
}

impl ChosenReading {
    /// A reading that needed no search.
    pub fn of(range: Range<usize>) -> Self {
        ChosenReading {
            range,
            ..ChosenReading::default()
        }
    }
}

impl PricedReading {
    fn end(&self) -> Waypoint {
        Waypoint {
            position: self.reading.range.end,
            follows_missing: self.reading.range.is_empty(),
            cost: self.before + self.reading.cost,
        }
    }
}

impl Search<'_> {
    /// The whole cost, and the reading of each item.
    pub fn best(&self) -> (i32, Vec<ChosenReading>) {
        let mut waypoint = Waypoint {
            position: self.digits.start,
            ..Waypoint::default()
        };
        let mut rows = self.forward(waypoint);
        for next in (1..=rows.len()).rev() {
            let (earlier, later) = rows.split_at_mut(next);
            for priced in &mut earlier[next - 1] {
                priced.after = self.best_next(priced.end(), next, later.first()).0;
            }
        }
        let (cost, _) = self.best_next(waypoint, 0, rows.first());
        let mut chosen = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let best = &row[self.best_next(waypoint, index, Some(row)).1];
            let is_rival = |other: &PricedReading| {
                other.end().cost + other.after < cost + MARGIN
                    && !self.is_same_finding(self.items[index].item, &best.reading, &other.reading)
            };
            let ItemReading { range, edits, .. } = best.reading.clone();
            let habits = self.items[index].habits;
            chosen.push(ChosenReading {
                range,
                edits,
                is_habit: edits.iter().flatten().all(|edit| habits.contains(edit)),
                has_rival: row.iter().any(is_rival),
            });
            waypoint = best.end();
        }
        (cost, chosen)
    }

    /// Whether two readings would tell the student the same.
    fn is_same_finding(&self, item: &Item, first: &ItemReading, second: &ItemReading) -> bool {
        let (first, second) = (first.range.clone(), second.range.clone());
        let change = |range: &Range<usize>| range.len().cmp(&item.code.len());
        let are_resized_alike = change(&first) == change(&second)
            && change(&first).is_ne()
            && first.start.max(second.start) < first.end.min(second.end);
        are_resized_alike || self.tape.digits[first] == self.tape.digits[second]
    }

    /// For going from a waypoint to the digits of the item `index`. Any digits between are extra.
    fn cost_of_reaching(&self, waypoint: Waypoint, index: usize, digits: &Range<usize>) -> i32 {
        let pair = self.items.get(index.wrapping_sub(1)..=index);
        let is_at_gap =
            pair.is_none_or(|it| it[0].item.at.plus(it[0].item.size as usize) != it[1].item.at);
        let mut cost = match digits.start.checked_sub(waypoint.position) {
            None => UNREACHED,
            Some(0) => 0,
            Some(_) => self.tape.cost_of_extra(waypoint.position, is_at_gap),
        };
        if let Some(item) = self.items.get(index)
            && digits.is_empty()
            && !waypoint.follows_missing
        {
            cost += item.of_first_missing(digits.start);
        }
        cost
    }

    /// The least cost from a waypoint on, and which reading of the item `index` gives it.
    fn best_next(
        &self,
        waypoint: Waypoint,
        index: usize,
        row: Option<&Vec<PricedReading>>,
    ) -> (i32, usize) {
        let Some(row) = row else {
            return (
                self.cost_of_reaching(waypoint, index, &(self.digits.end..self.digits.end)),
                0,
            );
        };
        let mut best = (UNREACHED, 0);
        for (number, PricedReading { reading, after, .. }) in row.iter().enumerate() {
            let cost =
                self.cost_of_reaching(waypoint, index, &reading.range) + reading.cost + after;
            best = best.min((cost, number));
        }
        best
    }

    /// For each item, the readings that may be a part of the best reading or of a rival.
    fn forward(&self, start: Waypoint) -> Vec<Vec<PricedReading>> {
        let (mut work, mut digits_to_come) = (1, 0);
        for ItemCosts { item, .. } in &self.items {
            work += lengths(item).count() * item.code.len();
            digits_to_come += item.code.len();
        }
        let most_ends = (MOST_WORK / work).clamp(FEWEST_ENDS, MOST_ENDS);
        let (mut ends, mut rows) = (vec![start], Vec::new());
        for (index, costs) in self.items.iter().enumerate() {
            let mut starts = self.starts_after_extras(index, &ends, MOST_WORK / work * 16);
            starts.truncate(most_ends / 2);
            starts.extend(ends);
            let mut row = Vec::new();
            for start in cheapest_at_each_waypoint(starts) {
                for reading in costs.readings(start.position, self.digits.end) {
                    let before = start.cost + self.cost_of_reaching(start, index, &reading.range);
                    let after = UNREACHED;
                    row.push(PricedReading {
                        reading,
                        before,
                        after,
                    });
                }
            }
            ends = cheapest_at_each_waypoint(row.iter().map(PricedReading::end).collect());
            // A reading that skips digits looks cheap, but leaves too few for the later items.
            digits_to_come -= costs.item.code.len();
            ends.sort_by_key(|end| {
                let lacking = (end.position + digits_to_come).saturating_sub(self.digits.end);
                end.cost + COST_OF_LACKING_DIGIT * lacking as i32
            });
            // It may be right all the same, if the output stops early.
            let cheapest = ends.iter().min_by_key(|end| end.cost).copied();
            ends.truncate(most_ends);
            ends.extend(cheapest.filter(|it| !ends.contains(it)));
            row.retain(|priced| {
                let own = priced.end();
                ends.iter()
                    .any(|it| it.is_at(&own) && own.cost < it.cost + MARGIN)
            });
            row.shrink_to_fit();
            rows.push(row);
        }
        rows
    }

    /// The places where an item can be recognised, at most `reach` digits on. The best come first.
    fn starts_after_extras(&self, index: usize, ends: &[Waypoint], reach: usize) -> Vec<Waypoint> {
        let (costs, tape, best_end) = (&self.items[index], self.tape, ends[0].position);
        let mut ends = ends.to_vec();
        ends.sort();
        let (mut found, mut cost, mut passed) = (Vec::new(), UNREACHED, 0);
        let first = ends[0].position.max(best_end.saturating_sub(reach));
        for position in first + 1..self.digits.end.min(best_end + reach.max(32)) {
            while let Some(&end) = ends.get(passed).filter(|it| it.position < position) {
                let digits = position..position + 1;
                cost = cost.min(end.cost + self.cost_of_reaching(end, index, &digits));
                passed += 1;
            }
            let own = costs.at_full_length(position).min(0) + costs.of_start(position);
            let is_recognised = match costs.item.is_quoted() {
                true => tape.has_exactly(costs.item, position),
                false => own < 0,
            };
            if is_recognised || tape.has_separator_at(position) {
                let follows_missing = false;
                found.push((
                    cost + own,
                    Waypoint {
                        position,
                        follows_missing,
                        cost,
                    },
                ));
            }
        }
        found.sort();
        Vec::from_iter(found.into_iter().map(|(_, waypoint)| waypoint))
    }
}

impl Waypoint {
    fn is_at(&self, other: &Waypoint) -> bool {
        (self.position, self.follows_missing) == (other.position, other.follows_missing)
    }
}

fn cheapest_at_each_waypoint(mut waypoints: Vec<Waypoint>) -> Vec<Waypoint> {
    waypoints.sort();
    waypoints.dedup_by(|later, earlier| later.is_at(earlier));
    waypoints
}
