//! The mistakes of a location counter that are tried against the clues.

use std::ops::Range;

use super::{Clue, Proof, decimal_digits};
use crate::diff::answer::Answer;
use crate::diff::finding::Cause;
use crate::diff::items::{ExpectedSection, Item};
use crate::isa::Segment;

/// With more faulty items than this, they are tried only all together.
const MOST_TRIED_ALONE: usize = 6;

/// A way to give one kind of statement the wrong size.
#[derive(Debug)]
pub struct SizeRule {
    pub cause: Cause,
    pub message: &'static str,
    pub because: &'static str,
    /// The size that an item gets, if the rule is about that item.
    pub size: fn(&Item) -> Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Slip {
    pub kind: SlipKind,
    /// The first statement that it concerns.
    pub item: usize,
    /// The items that it counts wrongly, each with the number of bytes too many.
    pub size_errors: Vec<(usize, i64)>,
    /// The items that it puts somewhere else, each with its address.
    pub moved: Vec<(usize, i64)>,
}

#[derive(Clone, Debug)]
pub enum SlipKind {
    /// The counter follows the code as it is written, where that is missing, added, moved or of
    /// the wrong length.
    FollowsCode,
    Rule(&'static SizeRule),
    Start {
        start: i64,
        is_decimal: bool,
    },
    /// USE is ignored.
    BlocksInSourceOrder,
    /// Each block's addresses are counted from 0, and its own address is never added.
    BlocksFromZero,
    /// One of these items has a wrong size that no rule gives.
    Step(Range<usize>),
}

impl Slip {
    fn new(kind: SlipKind, item: usize) -> Slip {
        Slip {
            kind,
            item,
            size_errors: Vec::new(),
            moved: Vec::new(),
        }
    }

    /// Nothing, if it would change no size.
    fn of_sizes(
        kind: SlipKind,
        size_errors: impl IntoIterator<Item = (usize, i64)>,
    ) -> Option<Slip> {
        let mut size_errors: Vec<_> = size_errors
            .into_iter()
            .filter(|&(_, error)| error != 0)
            .collect();
        size_errors.sort();
        let item = size_errors.first()?.0;
        Some(Slip {
            size_errors,
            ..Slip::new(kind, item)
        })
    }

    pub fn is_seen_in_code(&self) -> bool {
        matches!(self.kind, SlipKind::FollowsCode)
    }

    /// Whether two slips are about the same thing, so that only one of them can be true.
    pub(super) fn overlaps(&self, other: &Slip) -> bool {
        use SlipKind::{BlocksFromZero, BlocksInSourceOrder, Start};
        match (&self.kind, &other.kind) {
            (Start { .. }, Start { .. })
            | (BlocksFromZero | BlocksInSourceOrder, BlocksFromZero | BlocksInSourceOrder) => true,
            _ => self.size_errors.iter().any(|(item, _)| {
                other
                    .size_errors
                    .binary_search_by_key(item, |&(item, _)| item)
                    .is_ok()
            }),
        }
    }
}

/// Every slip that could apply to a section. Of two that reproduce the same, the earlier is kept.
pub(super) fn candidates(
    section: &ExpectedSection,
    answer: &Answer,
    clues: &[Clue],
    start: Option<u32>,
) -> Vec<Slip> {
    let mut slips = following_the_code(section, answer);
    slips.extend(starts(section, clues, start));
    for rule in section.rules().size_rules() {
        let error = |(index, item): (usize, &Item)| {
            Some((index, i64::from((rule.size)(item)?) - i64::from(item.size)))
        };
        slips.extend(Slip::of_sizes(
            SlipKind::Rule(rule),
            section.items.iter().enumerate().filter_map(error),
        ));
    }
    // A count that is read as hex can give the same digits as counting in decimal, and is commoner.
    slips.sort_by_key(|slip| {
        matches!(
            slip.kind,
            SlipKind::Start {
                is_decimal: true,
                ..
            }
        )
    });
    let in_later_block =
        (0..section.items.len()).filter(|&index| section.items[index].block_origin != 0);
    if let Some(item) = in_later_block.min_by_key(|&index| section.items[index].order) {
        slips.extend(
            [SlipKind::BlocksInSourceOrder, SlipKind::BlocksFromZero]
                .map(|kind| Slip::new(kind, item)),
        );
    }
    slips
}

fn starts(section: &ExpectedSection, clues: &[Clue], in_header: Option<u32>) -> Vec<Slip> {
    let right = i64::from(section.module.start);
    let first = section.ends_of(Segment::Text).0.item;
    // The address that the student gives the first statement.
    let of_first = clues
        .iter()
        .filter(|clue| clue.from.is_none() && !clue.is_operand && section.address(clue.to) == right)
        .map(|clue| clue.seen);
    let as_decimal = format!("{right:X}").parse().ok();
    let mut starts: Vec<i64> = [
        as_decimal,
        in_header.map(i64::from),
        Some(0),
        decimal_digits(right),
    ]
    .into_iter()
    .flatten()
    .chain(of_first.take(2))
    .collect();
    starts.sort();
    starts.dedup();
    let in_hex = starts
        .into_iter()
        .filter(|&start| start != right)
        .map(|start| (start, false));
    let in_decimal = as_decimal
        .into_iter()
        .chain([right])
        .map(|start| (start, true));
    in_hex
        .chain(in_decimal)
        .map(|(start, is_decimal)| Slip::new(SlipKind::Start { start, is_decimal }, first))
        .collect()
}

/// The slips in which the counter agrees with faulty code.
fn following_the_code(section: &ExpectedSection, answer: &Answer) -> Vec<Slip> {
    let size = |index: usize| i64::from(section.items[index].size);
    let (mut missing, mut shorter, mut longer, mut moved_sizes, mut moved) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, found) in answer
        .found
        .iter()
        .enumerate()
        .filter(|&(index, _)| section.items[index].is_loaded())
    {
        let Some(found) = found else {
            missing.push((index, -size(index)));
            continue;
        };
        // Half a byte may be counted or not.
        shorter.push((index, (found.digits.len() / 2) as i64 - size(index)));
        longer.push((index, found.digits.len().div_ceil(2) as i64 - size(index)));
        if let Some(after) = found.moved_after {
            moved_sizes.extend([(index, -size(index)), (after, size(index))]);
            moved.push((index, i64::from(found.loaded.offset)));
        }
    }
    let extras = answer.extras.iter().filter(|extra| !extra.is_fixup);
    let extra: Vec<_> = extras
        .map(|extra| (extra.after, (extra.found.digits.len() / 2) as i64))
        .collect();
    // An operation that an assembler does not know is often counted as an ordinary instruction.
    let word = i64::from(section.target().word_size());
    let unknown = missing
        .iter()
        .map(|&(index, _)| (index, word - size(index)))
        .collect();

    let mut slips: Vec<Slip> = Vec::new();
    slips.extend(
        Slip::of_sizes(SlipKind::FollowsCode, moved_sizes).map(|slip| Slip { moved, ..slip }),
    );
    let all = [&missing[..], &shorter, &extra].concat();
    for group in [missing, shorter, longer, extra, unknown, all] {
        let Some(together) = Slip::of_sizes(SlipKind::FollowsCode, group) else {
            continue;
        };
        let alone = if together.size_errors.len() <= MOST_TRIED_ALONE {
            together.size_errors.clone()
        } else {
            Vec::new()
        };
        let alone = alone
            .into_iter()
            .filter_map(|error| Slip::of_sizes(SlipKind::FollowsCode, [error]));
        for slip in [together].into_iter().chain(alone) {
            if slips
                .iter()
                .all(|known| known.size_errors != slip.size_errors)
            {
                slips.push(slip);
            }
        }
    }
    slips
}

/// One wrong size that would reproduce the first clues that are still wrong.
pub(super) fn step(
    section: &ExpectedSection,
    clues: &[Clue],
    errors: &[i64],
    proof: Proof,
) -> Option<Slip> {
    const TRIES: usize = 4;
    // The items whose size a clue depends on, and whether they add to its number or take from it.
    let reach = |clue: &Clue| {
        let segment = section.items[clue.to.item].at.segment;
        let from = clue.from.unwrap_or(section.ends_of(segment).0).item;
        if from <= clue.to.item {
            (from..clue.to.item, 1)
        } else {
            (clue.to.item..from, -1)
        }
    };
    let mut wrong: Vec<(usize, i64)> = clues
        .iter()
        .zip(errors)
        .filter(|&(_, &error)| error != 0)
        .map(|(clue, error)| {
            let (items, sign) = reach(clue);
            (items.end, sign * error)
        })
        .collect();
    wrong.sort();
    wrong.dedup_by_key(|(_, error)| *error);
    let needed = if proof == Proof::OneClue { 1 } else { 2 };
    wrong.into_iter().take(TRIES).find_map(|(_, size_error)| {
        // From each item on, this changes by how many clues a wrong size there would reproduce.
        let mut changes = vec![0_i64; section.items.len() + 1];
        for (clue, &error) in clues.iter().zip(errors) {
            let (items, sign) = reach(clue);
            let worth = match error {
                // A step must not contradict an address that the student states.
                0 if !clue.is_operand => -(clues.len() as i64),
                0 => -3,
                _ => i64::from(sign * error == size_error),
            };
            changes[items.start] += worth;
            changes[items.end] -= worth;
        }
        let running_sum = |sum: &mut i64, change| {
            *sum += change;
            Some(*sum)
        };
        let gains: Vec<i64> = changes.into_iter().scan(0, running_sum).collect();
        let best = *gains.iter().max().filter(|&&best| best >= needed)?;
        let first = gains.iter().position(|&gain| gain == best)?;
        let suspects = first
            ..first
                + gains[first..]
                    .iter()
                    .take_while(|&&gain| gain == best)
                    .count();
        // No statement can take less than no room.
        let is_possible = |&index: &usize| i64::from(section.items[index].size) + size_error >= 0;
        let takes_room = |index: &usize| is_possible(index) && section.items[*index].size > 0;
        let item = suspects
            .clone()
            .find(takes_room)
            .or(suspects.clone().find(is_possible))?;
        Slip::of_sizes(SlipKind::Step(suspects), [(item, size_error)])
    })
}
