//! Solves for wrong sizes: of one statement, or of a class of statements.
//!
//! A rule gives each statement of a class the size `a * count + b`. The count is the number of
//! words of a RESW, and otherwise the number of bytes. `a` and `b` are fitted to the clues.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::clues::Shift;
use super::{START_AS_WORD, Slip, SlipKind, StudentCounter};
use crate::diff::answer::Answer;
use crate::diff::items::{ExpectedSection, Item, ItemRole};
use crate::source::count;

const LARGEST_FACTOR: i64 = 8;
/// So many of the wrong clues are each solved for a size.
const CLUES_SOLVED: usize = 4;
/// A rule is fitted to at most so many clues. It is then checked against all of them.
const CLUES_FITTED: usize = 200;
const MOST_RULES_CHECKED: usize = 6;

/// The name of a class of statements, and the indexes of its items.
pub type StatementClass = (String, Vec<usize>);

/// The statements that an assembler most likely counts with the same lines of its code.
fn kind_of(item: &Item) -> String {
    match (item.role, item.operation()) {
        (ItemRole::Instruction, _) => {
            format!("instruction of {}", count(item.size as usize, "byte"))
        }
        (ItemRole::Literal, _) => "literal".into(),
        (ItemRole::Space, "") => "reserved space".into(),
        (ItemRole::Constant, "") => "constant".into(),
        (_, operation) => operation.into(),
    }
}

/// Every class that has a statement in this section. A narrow class comes before a wide one.
pub fn classes(section: &ExpectedSection) -> Vec<StatementClass> {
    let mut classes = BTreeMap::<(u8, String), Vec<usize>>::new();
    for (index, item) in section.items.iter().enumerate() {
        let mut add =
            |rank, name: &str| classes.entry((rank, name.into())).or_default().push(index);
        let operation = item.operation();
        match item.role {
            ItemRole::Start | ItemRole::End => continue,
            ItemRole::Directive if operation == "START" => continue,
            ItemRole::Instruction => {
                add(2, operation);
                add(3, "instruction");
                if item.size < 3 {
                    add(2, "instruction of format 1 or 2");
                }
            }
            ItemRole::Constant => {
                if let Some((letter @ ("C" | "X"), _)) = item.operand_text().split_once('\'') {
                    add(2, &format!("{operation} with {letter}'...'"));
                }
                if item.statement.is_some() && item.label().is_none() {
                    add(2, "constant with no label");
                }
            }
            ItemRole::Space => add(2, "reserved space"),
            // Every assembler knows END, even one that counts unknown words.
            ItemRole::Directive if operation != "END" => add(2, "directive"),
            _ => {}
        }
        // A literal is counted by the same lines as BYTE is.
        let constant = item.operand_text().trim_start_matches('=');
        if let (Some((letter @ ("C" | "X"), _)), ItemRole::Constant | ItemRole::Literal) =
            (constant.split_once('\''), item.role)
        {
            add(3, &format!("constant or literal with {letter}'...'"));
        }
        add(1, &kind_of(item));
    }
    let named = classes
        .into_iter()
        .filter(|((_, name), _)| !name.is_empty());
    Vec::from_iter(named.map(|((_, name), members)| (name, members)))
}

/// How many bytes a statement takes for each of the things that it counts.
fn unit_of(item: &Item) -> i64 {
    if item.operation() == "RESW" { 3 } else { 1 }
}

fn count_of(item: &Item) -> i64 {
    i64::from(item.size) / unit_of(item)
}

/// The slip in which each member gets this size.
fn rule(
    section: &ExpectedSection,
    members: &[usize],
    size: impl Fn(&Item) -> i64,
    why: String,
) -> Slip {
    let mut size_errors = Vec::new();
    for &index in members {
        let item = &section.items[index];
        let error = size(item) - i64::from(item.size);
        size_errors.extend((error != 0).then_some((index, error)));
    }
    let kind = SlipKind::Rule(Some(why));
    Slip { kind, size_errors }
}

/// Reading a count in the wrong base is the one usual mistake that is not of the form above.
pub fn counts_as_hex(section: &ExpectedSection, classes: &[StatementClass]) -> Vec<Slip> {
    let size = |item: &Item| match i32::from_str_radix(item.operand_text(), 16) {
        Ok(count) => i64::from(count) * unit_of(item),
        Err(_) => item.size.into(),
    };
    let mut slips = Vec::new();
    for (name, members) in classes {
        if section.items[members[0]].role == ItemRole::Space {
            let why = format!("the count of each {name} is read as hex");
            slips.push(rule(section, members, size, why));
        }
    }
    slips
}

/// The rules that fit best, with at most `per_class` for each class.
pub fn rules(
    section: &ExpectedSection,
    classes: &[StatementClass],
    left: &[Shift],
    per_class: usize,
) -> Vec<Slip> {
    let mut fitted = Vec::new();
    for (name, members) in classes {
        for (votes, a, b) in fit(section, members, left).into_iter().take(per_class) {
            let why = format!("each {name} {}", describe(section, members, a, b));
            fitted.push((
                votes,
                rule(section, members, |it| a * count_of(it) + b, why),
            ));
        }
    }
    fitted.retain(|(_, slip)| {
        let mut errors = slip.size_errors.iter();
        errors.all(|&(item, error)| is_believable(&section.items[item], error))
    });
    let mut votes = Vec::from_iter(fitted.iter().map(|&(votes, _)| Reverse(votes)));
    votes.sort();
    let least = votes
        .get(per_class * MOST_RULES_CHECKED)
        .map_or(0, |votes| votes.0);
    fitted.retain(|&(votes, _)| votes >= least);
    Vec::from_iter(fitted.into_iter().map(|(_, slip)| slip))
}

/// What one clue says about a class: `a * counts + b * members` must be `bytes`.
struct SizeEquation {
    members: i64,
    counts: i64,
    bytes: i64,
    is_right: bool,
    worth: i64,
}

/// Each `a` and `b` that gains clues, after the number that it gains. The best comes first.
fn fit(section: &ExpectedSection, members: &[usize], left: &[Shift]) -> Vec<(i64, i64, i64)> {
    // The sums of the counts and of the sizes, up to each member.
    let mut sums = vec![(0, 0)];
    for item in members.iter().map(|&index| &section.items[index]) {
        let (counts, sizes) = sums[sums.len() - 1];
        sums.push((counts + count_of(item), sizes + i64::from(item.size)));
    }
    let mut equations = Vec::new();
    for shift in left.iter().step_by(left.len() / (10 * CLUES_FITTED) + 1) {
        let first = members.partition_point(|&index| index < shift.items.start);
        let end = members.partition_point(|&index| index < shift.items.end);
        if first < end {
            equations.push(SizeEquation {
                members: (end - first) as i64,
                counts: sums[end].0 - sums[first].0,
                bytes: sums[end].1 - sums[first].1 + shift.error,
                is_right: shift.error == 0,
                worth: shift.witness.worth() as i64,
            });
        }
    }
    // A clue that spans few members is least likely to span another slip too.
    equations.sort_by_key(|equation| (-equation.worth, equation.members));
    equations.truncate(CLUES_FITTED);
    let smallest = members
        .iter()
        .map(|&it| count_of(&section.items[it]))
        .min()
        .unwrap_or(0);
    let unit = unit_of(&section.items[members[0]]);
    let mut fits = Vec::new();
    // An instruction may be counted in digits, but by no other factor.
    let is_instruction = section.items[members[0]].role == ItemRole::Instruction;
    let largest = if is_instruction { 2 } else { LARGEST_FACTOR };
    for a in [unit].into_iter().chain(0..=largest) {
        for solved in equations
            .iter()
            .filter(|it| !it.is_right)
            .take(CLUES_SOLVED)
        {
            let b = (solved.bytes - a * solved.counts) / solved.members;
            let mut votes = 0;
            for equation in &equations {
                let holds = a * equation.counts + b * equation.members == equation.bytes;
                votes += equation.worth * (i64::from(holds) - i64::from(equation.is_right));
            }
            if votes > 0 && a * smallest + b >= 0 && !fits.contains(&(votes, a, b)) {
                fits.push((votes, a, b));
            }
        }
    }
    // Of two rules that fit equally well, the one with no b is simpler.
    fits.sort_by_key(|&(votes, a, b)| Reverse((votes, b == 0 || a == 0)));
    fits
}

fn describe(section: &ExpectedSection, members: &[usize], a: i64, b: i64) -> String {
    let bytes = |number: i64| count(number.unsigned_abs() as usize, "byte");
    let first = &section.items[members[0]];
    let is_alike = |&index: &usize| count_of(&section.items[index]) == count_of(first);
    let is_in_words = |&index: &usize| unit_of(&section.items[index]) > 1;
    let noun = match (
        members.iter().all(is_in_words),
        members.iter().any(is_in_words),
    ) {
        (true, _) => "word",
        (false, true) => "word or byte",
        (false, false) => "byte",
    };
    let each = format!("{} for each {noun}", bytes(a));
    let size = match b {
        _ if a == 0 || members.iter().all(is_alike) => bytes(a * count_of(first) + b),
        0 => each,
        1.. => format!("{each}, plus {}", bytes(b)),
        _ => format!("{each}, less {}", bytes(b)),
    };
    format!("is counted as {size}")
}

/// For each of the first wrong clues, the one wrong size that would give it and most others.
pub fn steps(
    section: &ExpectedSection,
    answer: &Answer,
    counter: &StudentCounter,
    left: &[Shift],
) -> Vec<Slip> {
    let mut wrong = Vec::from_iter(left.iter().filter(|shift| shift.error != 0));
    wrong.sort_by_key(|shift| shift.items.end);
    let mut errors = Vec::new();
    for shift in wrong {
        if errors.len() < 2 * CLUES_SOLVED && !errors.contains(&shift.error) {
            errors.push(shift.error);
        }
    }
    let items = &section.items;
    let right_clues = sums_over_items(items.len(), left, |shift| i64::from(shift.error == 0));
    let mut right_kinds = BTreeSet::new();
    for index in (0..items.len()).filter(|&index| right_clues[index] > 0) {
        right_kinds.insert(kind_of(&items[index]));
    }
    let mut slips = Vec::new();
    for error in errors {
        let gains = sums_over_items(items.len(), left, |shift| match shift.error {
            0 => -3,
            other => i64::from(other == error),
        });
        let best = gains.iter().copied().max().unwrap_or(0).max(1);
        let mut suspects = Vec::from_iter((0..items.len()).filter(|&it| gains[it] == best));
        // No statement takes less than no room.
        let size = |index: usize| i64::from(items[index].size) + counter.size_errors[index];
        let can_lose = |it: usize| size(it) + error >= 0;
        // If no statement is large enough, several neighbours may have lost the bytes together.
        let is_shared = !suspects.iter().any(|&it| can_lose(it))
            && suspects.windows(2).all(|pair| pair[0] + 1 == pair[1])
            && suspects.iter().map(|&it| size(it)).sum::<i64>() + error >= 0;
        suspects.retain(|&it| is_shared || can_lose(it) || moves_the_counter(&items[it]));
        suspects.retain(|&it| items[it].role != ItemRole::End);
        suspects.retain(|&it| is_believable(&items[it], error));
        if let Some(&index) = suspects
            .iter()
            .find(|&&it| answer.may_count(section, it, error))
        {
            let (kind, size_errors) = (SlipKind::FollowsCode(Vec::new()), vec![(index, error)]);
            slips.push(Slip { kind, size_errors });
            continue;
        }
        narrow(&mut suspects, |it| {
            !matches!(items[it].operation(), "START" | "CSECT" | "USE")
        });
        // If exactly the bytes of a pool are lost, then LTORG has likely been ignored.
        let is_literal = |it: usize| items[it].role == ItemRole::Literal;
        let literals = suspects.iter().filter(|&&it| is_literal(it));
        let is_pool = literals.map(|&it| size(it)).sum::<i64>() + error == 0;
        narrow(&mut suspects, |it| is_pool && is_literal(it));
        // An assembler that does not know EQU takes it for an instruction.
        let is_equate = |it: usize| items[it].operation() == "EQU";
        let equates = suspects.iter().filter(|&&it| is_equate(it)).count() as i64;
        narrow(&mut suspects, |it| error == 3 * equates && is_equate(it));
        // Suspect first the statements of a kind that is nowhere counted rightly.
        narrow(&mut suspects, |it| {
            !right_kinds.contains(&kind_of(&items[it]))
        });
        // Nearly every assembler counts a RESB, and an instruction of three bytes, rightly.
        let likeliest = suspects.iter().min_by_key(|&&it| {
            (
                items[it].size == 0,
                items[it].role == ItemRole::Instruction && items[it].size == 3,
                items[it].operation() == "RESB",
            )
        });
        if let Some(&index) = likeliest {
            let (kind, size_errors) = (SlipKind::Step(suspects), vec![(index, error)]);
            slips.push(Slip { kind, size_errors });
        }
    }
    slips
}

/// For each slip that is no proven rule: the other items at which its first wrong size would give
/// the same clues. A size that the item's own code shows has no rivals.
pub fn rivals(
    section: &ExpectedSection,
    answer: &Answer,
    counter: &StudentCounter,
    left: &[Shift],
) -> Vec<(usize, RangeInclusive<usize>)> {
    let (items, mut rivals) = (&section.items, Vec::new());
    for slip in &counter.slips {
        let is_unproven = slip.size_errors.len() == 1 || slip.kind == SlipKind::Rule(None);
        let Some(&(index, error)) = slip.size_errors.first().filter(|_| is_unproven) else {
            continue;
        };
        if let Some(found) = &answer.found[index]
            && found.digits.len() as i64 - items[index].code.len() as i64 == 2 * error
        {
            continue;
        }
        let fits = sums_over_items(items.len(), left, |shift| match shift.error {
            0 if shift.items.contains(&index) => 1,
            0 => -1,
            _ => 0,
        });
        // Several small statements may have lost the bytes together.
        let mut room_of_others = 0;
        for other in (0..items.len()).filter(|&it| it != index && fits[it] == fits[index]) {
            room_of_others += i64::from(items[other].size);
        }
        let may_be_shared = slip.is_shared(section) || room_of_others + error >= 0;
        let (mut first, mut last) = (index, index);
        for (other, item) in items.iter().enumerate() {
            let is_possible = (may_be_shared && item.size > 0 || i64::from(item.size) + error >= 0)
                && is_believable(item, error)
                && !matches!(item.role, ItemRole::Start | ItemRole::End)
                && item.operation() != "END";
            // An operand may hold anything for a statement that the assembler has left out.
            let is_left_out = other == index + 1
                && item.is_loaded()
                && answer.found[other].is_none()
                && answer.found[index]
                    .as_ref()
                    .is_some_and(|it| it.digits_to_end.is_some());
            if is_possible && (fits[other] == fits[index] || is_left_out) {
                (first, last) = (first.min(other), last.max(other));
            }
        }
        if first < last {
            rivals.push((index, first..=last));
        }
    }
    rivals
}

/// Only a statement with a count or an address can be too large by hundreds of bytes.
fn is_believable(item: &Item, error: i64) -> bool {
    if item.role == ItemRole::Directive && item.operation() == "START" {
        return error == START_AS_WORD;
    }
    let has_fixed_size = matches!(item.role, ItemRole::Directive | ItemRole::Instruction);
    let is_short_literal = item.role == ItemRole::Literal && error > 2 * i64::from(item.size);
    error <= LARGEST_FACTOR || !has_fixed_size && !is_short_literal || moves_the_counter(item)
}

fn moves_the_counter(item: &Item) -> bool {
    matches!(item.operation(), "ORG" | "USE")
}

/// Keeps the likely suspects, if there are any.
fn narrow(suspects: &mut Vec<usize>, is_likely: impl Fn(usize) -> bool) {
    if suspects.iter().any(|&index| is_likely(index)) {
        suspects.retain(|&index| is_likely(index));
    }
}

/// For each item, the sum of the weights of the shifts that span it.
fn sums_over_items(items: usize, shifts: &[Shift], weight: impl Fn(&Shift) -> i64) -> Vec<i64> {
    let mut sums = vec![0; items];
    for shift in shifts {
        sums[shift.items.start] += weight(shift);
        sums[shift.items.end] -= weight(shift);
    }
    for index in 1..items {
        sums[index] += sums[index - 1];
    }
    sums
}
