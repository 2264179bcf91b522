//! The slips that need no solving: those of the whole program, and those that the code shows.

use std::collections::{BTreeMap, BTreeSet};

use super::{Clue, START_AS_WORD, Slip, SlipKind, StudentCounter, decimal_digits};
use crate::diff::answer::Answer;
use crate::diff::items::{ExpectedSection, Item, ItemRole, Point};
use crate::isa::Segment;

/// So many of the first addresses are each tried as the sign of a wrong start.
const STARTS_TRIED: usize = 3;
/// So many runs of missing statements are each tried as one that the counter has skipped.
const RUNS_TRIED: usize = 4;

/// The first address that the student states may show by itself that START was read as decimal.
pub fn decimal_start(section: &ExpectedSection, answer: &Answer) -> Vec<Slip> {
    let right = i64::from(section.module.start);
    let first = answer.stated.iter().min_by_key(|it| it.point.item);
    let start = first.map(|it| right + it.address - section.address(it.point));
    match start.filter(|&start| start != right && decimal_digits(start) == Some(right)) {
        Some(start) => vec![Slip::of(SlipKind::Start {
            start,
            is_decimal: false,
        })],
        None => Vec::new(),
    }
}

/// A wrong start, addresses in decimal, and blocks that are not put in their places.
pub fn slips(
    section: &ExpectedSection,
    answer: &Answer,
    counter: &StudentCounter,
    clues: &[Clue],
) -> Vec<Slip> {
    let mut kinds = Vec::new();
    for (start, is_decimal) in wrong_starts(section, counter, clues) {
        kinds.push(SlipKind::Start { start, is_decimal });
    }
    if section.items.iter().any(|item| item.block_origin != 0) {
        kinds.extend([SlipKind::BlocksInSourceOrder, SlipKind::BlocksFromZero]);
        kinds.extend(reordered_blocks(section, answer, counter, clues));
    }
    Vec::from_iter(kinds.into_iter().map(Slip::of))
}

/// Labels are entered too late, or a directive is ignored. A wrong size can often give the same
/// clues, so these are tried last.
pub fn last_resorts(section: &ExpectedSection, clues: &[Clue]) -> Vec<Slip> {
    let mut slips = Vec::new();
    // A displacement is 3 too large just as well if PC has not advanced.
    let is_telling = |clue: &Clue| match clue.error(section) {
        0 => false,
        error => error != 3 || clue.from.is_none(),
    };
    if clues.iter().any(is_telling) {
        slips.push(Slip::of(SlipKind::LateLabels));
    }
    for (name, kind) in [
        ("LTORG", SlipKind::LiteralsLast),
        ("ORG", SlipKind::WithoutOrg),
    ] {
        if section.items.iter().any(|item| item.operation() == name) {
            slips.push(Slip::of(kind));
        }
    }
    slips
}

/// The starts that are worth trying. Each comes with whether addresses are written in decimal.
fn wrong_starts(
    section: &ExpectedSection,
    counter: &StudentCounter,
    clues: &[Clue],
) -> Vec<(i64, bool)> {
    let start = i64::from(section.module.start);
    let mut addresses = Vec::from_iter(clues.iter().filter(|clue| clue.from.is_none()));
    addresses.retain(|clue| section.items[clue.to.item].at.segment == Segment::Text);
    addresses.sort_by_key(|clue| clue.to.item);
    // If no clue is at the start, a wrong size before the first clue would move them all too.
    let shows_start = addresses
        .first()
        .is_some_and(|it| section.address(it.to) == start);
    // So would a directive such as EXTREF that is given the size of an instruction.
    let first_item = addresses.first().map_or(0, |it| it.to.item);
    let is_directive = |it: &&Item| it.role == ItemRole::Directive && it.operation() != "START";
    let directives = section.items[..first_item]
        .iter()
        .filter(is_directive)
        .count() as i64;
    let mut starts = Vec::new();
    for clue in addresses.iter().take(STARTS_TRIED) {
        let own = start + clue.seen - counter.address(clue.to);
        let may_be_size =
            own - start == START_AS_WORD || (1..=4 * directives).contains(&(own - start));
        let shows_start = shows_start && !may_be_size;
        let is_usual = own == 0 || decimal_digits(own) == Some(start);
        starts.extend(
            (own != start && own >= 0 && (shows_start || is_usual)).then_some((own, false)),
        );
    }
    // One wrong size, such as 12 counted as hex 12, can make a later address look decimal.
    let mut errors = BTreeSet::new();
    for clue in clues {
        errors.insert(clue.seen - counter.distance(clue.to, clue.from));
    }
    errors.remove(&0);
    // That needs a statement with a count, such as RESB, before the first wrong address.
    let first_wrong = addresses
        .iter()
        .find(|it| it.seen != counter.address(it.to));
    let before = &section.items[..first_wrong.map_or(0, |it| it.to.item)];
    let has_counts = before
        .iter()
        .any(|it| it.role != ItemRole::Instruction && it.size > 0);
    if errors.len() > 1 || addresses.len() > 2 && first_wrong.is_some() && !has_counts {
        starts.extend(format!("{start:X}").parse().map(|start| (start, true)));
        starts.push((start, true));
    }
    starts.dedup();
    starts
}

/// Solves for the place of each part of a block. Wrong sizes never change the order of the parts,
/// so only another order shows that the blocks are at fault.
fn reordered_blocks(
    section: &ExpectedSection,
    answer: &Answer,
    counter: &StudentCounter,
    clues: &[Clue],
) -> Option<SlipKind> {
    let items = &section.items;
    // For each item, the first item of its part.
    let mut parts = vec![0; items.len()];
    for index in 1..items.len() {
        // A table that counts within the blocks shows that the parts of each stay together.
        let follows = items[index - 1].order.checked_add(1) == Some(items[index].order)
            || answer.is_within_blocks;
        let is_in_same_block = items[index - 1].block_origin == items[index].block_origin
            && items[index].role != ItemRole::End;
        parts[index] = if follows && is_in_same_block {
            parts[index - 1]
        } else {
            index
        };
    }
    let mut clues = clues.to_vec();
    clues.sort_by_key(|clue| (clue.is_operand, clue.from.is_some()));
    // No order changes the start or the length.
    let end = section.ends_of(Segment::Text).1.item;
    let mut known = BTreeMap::from([(0, 0), (end, 0)]);
    for clue in clues {
        let of_origin = clue.from.map_or(Some(&0), |it| known.get(&parts[it.item]));
        if let Some(&of_origin) = of_origin {
            let error = clue.seen - counter.distance(clue.to, clue.from);
            known
                .entry(parts[clue.to.item])
                .or_insert(of_origin + error);
        }
    }
    let mut starts = Vec::new();
    for (&part, shift) in known.range(..end) {
        starts.push(counter.address(Point::at(part)) + shift);
    }
    // A part with no clue stays behind the one before it.
    let shift_of = |part| known.range(..=part).next_back().map_or(0, |it| *it.1);
    let shifts = Vec::from_iter(parts.into_iter().map(shift_of));
    (!starts.is_sorted()).then_some(SlipKind::BlocksReordered(shifts))
}

/// The slips in which the counter agrees with all the faulty code of one kind.
pub fn following_the_code(section: &ExpectedSection, answer: &Answer) -> Vec<Slip> {
    let [mut missing, mut shorter, mut longer, mut moved, mut extra] = [const { Vec::new() }; 5];
    let mut new_addresses = Vec::new();
    for index in section.loaded() {
        let size = i64::from(section.items[index].size);
        let Some(found) = &answer.found[index] else {
            missing.push((index, -size));
            continue;
        };
        // Half a byte may be counted or not.
        shorter.push((index, (found.digits.len() / 2) as i64 - size));
        longer.push((index, found.digits.len().div_ceil(2) as i64 - size));
        if let Some(after) = found.moved_after {
            moved.extend([(index, -size), (after, size)]);
            new_addresses.push((index, i64::from(found.loaded.offset)));
        }
    }
    for added in answer.extras.iter().filter(|added| !added.is_fixup) {
        extra.push((added.after, (added.found.digits.len() / 2) as i64));
    }
    let all = [&missing[..], &shorter, &extra].concat();
    // Pass 1 has counted what is missing only because the output stops early.
    let mut skipped = missing.clone();
    skipped.retain(|&(index, _)| section.items[index].order < answer.last_order);
    let mut kinds = vec![moved, missing, skipped.clone(), shorter, longer, extra, all];
    // Some statements may be unknown to pass 1, while others are lost only in pass 2.
    for run in skipped
        .chunk_by(|a, b| a.0 + 1 == b.0)
        .filter(|run| run.len() > 1)
        .take(RUNS_TRIED)
    {
        kinds.push(run.to_vec());
    }
    let mut slips = Vec::new();
    for mut size_errors in kinds {
        let kind = SlipKind::FollowsCode(std::mem::take(&mut new_addresses));
        size_errors.retain(|&(_, error)| error != 0);
        size_errors.sort();
        if !size_errors.is_empty() {
            slips.push(Slip { kind, size_errors });
        }
    }
    slips
}
