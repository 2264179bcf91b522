//! Finds each expected item on the tape by what it looks like, since no address can be trusted.
//!
//! This is sequence alignment, by a beam search: every way of taking the next item off the tape
//! has a cost, and after each item only the cheapest few positions are kept.

use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};

use super::tape::{Tape, digits_of};
use super::{mips, sic};
use crate::grade::section::{Item, Kind};
use crate::isa::Target;

/// How many paths are kept after each item: fewer for a long program, to bound the work.
const WIDTHS: RangeInclusive<usize> = 6..=40;
const MOST_PATHS: usize = 400_000;
/// A path that costs this much more than the best is given up.
const MARGIN: u32 = 20;
/// The margin while the best path finds its items exactly as they should be.
const SURE_MARGIN: u32 = 2;

const OTHER_OPERAND: u32 = 1;
/// A digit is lost, and the length column says so.
const OWED_DIGIT: u32 = 1;
/// Reserved space is written out, at just its size.
const FILLED_SPACE: u32 = 1;
/// An absence that the records' own addresses agree with.
const ADMITTED: u32 = 2;
const OTHER_CONSTANT: u32 = 2;
/// Another format, lost or added zeros, or hex digits taken for characters.
const TYPICAL_SIZE: u32 = 3;
const LITERAL_ELSEWHERE: u32 = 3;
/// An instruction comes before this one that the source lacks.
const INSERTED: u32 = 4;
/// Digits are lost or gained, and the others are right.
const SLIPPED: u32 = 5;
const ABSENT: u32 = 5;
const RESIZED: u32 = 6;
const WRONG: u32 = 6;
/// Dearer than `WRONG`, or a row of wrong instructions would be taken for absent ones.
const ABSENT_TOO: u32 = 7;
const WRONG_AND_RESIZED: u32 = 9;

/// How many digits an item may have lost or gained.
const SLIPS: [usize; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20, 24, 32];

pub struct Alignment {
    /// Where each item is on the tape. An absent one has no digits.
    pub stretches: Vec<Range<usize>>,
    pub cost: u32,
}

#[derive(Clone, Copy, Default)]
struct Path {
    /// The digits of the last item taken.
    start: usize,
    end: usize,
    cost: u32,
    /// The index of the path that this one continues.
    before: usize,
}

struct Wanted<'a> {
    item: &'a Item,
    /// Its digits when it is finished, and as they are first written.
    forms: [Vec<u8>; 2],
    /// The reserved bytes before it.
    gap: usize,
}

impl Wanted<'_> {
    fn len(&self) -> usize {
        self.forms[0].len()
    }

    fn any(&self, holds: impl Fn(&[u8]) -> bool) -> bool {
        self.forms.iter().any(|form| holds(form))
    }

    fn is_at(&self, digits: &[u8]) -> bool {
        self.any(|form| digits.starts_with(form))
    }
}

pub fn align(items: &[&Item], tape: &Tape, target: Target, has_fixups: bool) -> Alignment {
    let mut wanted: Vec<Wanted> = Vec::new();
    for &item in items {
        let reached = wanted.last().map_or(item.at, |last| last.item.end());
        let first_form = if has_fixups {
            &item.placeholder
        } else {
            &item.bytes
        };
        wanted.push(Wanted {
            item,
            forms: [digits_of(&item.bytes), digits_of(first_form)],
            gap: item.at.offset.saturating_sub(reached.offset) as usize,
        });
    }
    let search = Search { tape, target };
    let mut paths = vec![Path::default()];
    let mut beam = 0..1;
    let width = (MOST_PATHS / items.len().max(1)).clamp(*WIDTHS.start(), *WIDTHS.end());
    for (index, item) in wanted.iter().enumerate() {
        let (mut next, mut limit) = (Vec::new(), u32::MAX);
        for before in beam {
            let Path {
                start, end, cost, ..
            } = paths[before];
            if cost > limit {
                break;
            }
            let mut offer = |stretch: Range<usize>, price| {
                next.push(Path {
                    start: stretch.start,
                    end: stretch.end,
                    cost: cost + price,
                    before,
                })
            };
            if search.is_sure(item, wanted.get(index + 1), end) {
                offer(end..end + item.len(), 0);
                limit = limit.min(cost + SURE_MARGIN);
            } else {
                search.ways(item, end, before != 0 && start == end, offer);
            }
        }
        let first = paths.len();
        paths.extend(cheapest(next, width));
        beam = first..paths.len();
    }

    let total = |&last: &usize| paths[last].cost + junk(tape.digits.len() - paths[last].end);
    let mut index = beam.min_by_key(total).unwrap_or(0);
    let cost = total(&index);
    let mut stretches = Vec::new();
    while index != 0 {
        stretches.push(paths[index].start..paths[index].end);
        index = paths[index].before;
    }
    stretches.reverse();
    Alignment { stretches, cost }
}

/// The cheapest path to each position, for the few positions that are worth going on from.
fn cheapest(mut paths: Vec<Path>, width: usize) -> Vec<Path> {
    let limit = paths.iter().map(|path| path.cost).min().unwrap_or(0) + MARGIN;
    paths.retain(|path| path.cost <= limit);
    paths.sort_by_key(|path| (path.end, path.cost));
    paths.dedup_by_key(|path| path.end);
    paths.sort_by_key(|path| path.cost);
    paths.truncate(width);
    paths
}

/// The cost of digits that belong to no item.
fn junk(digits: usize) -> u32 {
    if digits == 0 {
        0
    } else {
        WRONG + (digits / 2).min(10) as u32
    }
}

struct Search<'a> {
    tape: &'a Tape<'a>,
    target: Target,
}

impl Search<'_> {
    /// Whether an item and the one after it both stand at `from` as they should.
    fn is_sure(&self, wanted: &Wanted, next: Option<&Wanted>, from: usize) -> bool {
        let (rest, own) = (&self.tape.digits[from..], wanted.len());
        wanted.is_at(rest)
            && next.map_or(rest.len() == own, |next| next.is_at(&rest[own..]))
            && self.straddling(from..from + own) == 0
    }

    /// Offers each stretch from `from` on that may be the item, with its cost.
    fn ways(
        &self,
        wanted: &Wanted,
        from: usize,
        is_last_absent: bool,
        mut offer: impl FnMut(Range<usize>, u32),
    ) {
        let (tape, own) = (self.tape, wanted.len());
        if from == tape.digits.len() {
            return offer(from..from, ADMITTED);
        }
        let record = tape.record_at(from);
        let is_hole = tape.start_of(record) == from && tape.address(from).0 > wanted.item.at;
        let absence = match wanted.item.kind {
            _ if is_hole => ADMITTED,
            Kind::Literal => LITERAL_ELSEWHERE,
            _ if is_last_absent => ABSENT_TOO,
            _ => ABSENT,
        };
        offer(from..from, absence);

        let mut take = |start: usize, length: usize, skipping: u32| {
            if length > 0 && start + length <= tape.digits.len() {
                let stretch = start..start + length;
                offer(stretch.clone(), skipping + self.cost(wanted, stretch));
            }
        };
        take(from, own, 0);
        for slip in SLIPS {
            take(from, own + slip, 0);
            take(from, own.saturating_sub(slip), 0);
        }
        if wanted.item.is_instruction() {
            let lengths: &[usize] = if self.target.is_mips() {
                &[4, 8, 12]
            } else {
                &[1, 2, 3, 4]
            };
            for length in lengths {
                take(from + 2 * length, own, INSERTED);
            }
        }
        if wanted.gap > 0 {
            take(from + 2 * wanted.gap, own, FILLED_SPACE);
        }
        let later = [
            Some(tape.start_of(record + 1)),
            Some(tape.start_of(record + 2)),
            tape.position_of(wanted.item.at),
        ];
        for start in later.into_iter().flatten().filter(|&start| start > from) {
            take(start, own, junk(start - from));
        }
    }

    fn cost(&self, wanted: &Wanted, stretch: Range<usize>) -> u32 {
        let record = self.tape.record_at(stretch.start);
        let (_, (text, _)) = self.tape.records[record];
        let given = &self.tape.digits[stretch.clone()];
        let slip = given.len().abs_diff(wanted.len());
        // An item of another size seldom goes on in the next record, and is seldom far out.
        let crosses = slip > 0 && self.tape.start_of(record + 1) < stretch.end;
        let unit = if self.target.is_mips() && wanted.item.is_instruction() {
            8
        } else {
            2
        };
        let splits_unit = !slip.is_multiple_of(unit) && text.is_whole();
        let oddness = SLIPPED * u32::from(crosses)
            + (unit / 2) as u32 * u32::from(splits_unit)
            + (slip / 8) as u32;
        self.unlikeness(wanted, given, text.declared > text.bytes.len())
            + oddness
            + self.straddling(stretch)
    }

    fn unlikeness(&self, wanted: &Wanted, given: &[u8], is_record_short: bool) -> u32 {
        let is_instruction = wanted.item.is_instruction();
        let is_alike = is_instruction && has_same_operation(&wanted.forms[0], given, self.target);
        let is_padded = |form: &[u8]| match (is_instruction, wanted.item.size) {
            (true, ..3) => are_zeros(given.strip_prefix(form)),
            (true, _) => false,
            (false, _) => are_zeros(given.strip_suffix(form)),
        };
        match given.len().cmp(&wanted.len()) {
            Ordering::Equal if wanted.is_at(given) => 0,
            _ if is_alike
                && !self.target.is_mips()
                && sic::is_other_format(&wanted.forms[0], given) =>
            {
                TYPICAL_SIZE
            }
            Ordering::Equal if is_alike || wanted.item.is_address() => OTHER_OPERAND,
            Ordering::Equal if is_instruction => WRONG,
            Ordering::Equal => OTHER_CONSTANT,
            Ordering::Less if !wanted.any(|form| is_within(given, form)) => {
                if is_alike || !is_instruction {
                    RESIZED
                } else {
                    WRONG_AND_RESIZED
                }
            }
            Ordering::Less if is_record_short && given.len() + 1 == wanted.len() => OWED_DIGIT,
            Ordering::Less if wanted.any(|form| are_zeros(form.strip_suffix(given))) => {
                TYPICAL_SIZE
            }
            Ordering::Less => SLIPPED,
            Ordering::Greater if wanted.any(is_padded) => TYPICAL_SIZE,
            Ordering::Greater if !is_instruction && given.len() == 2 * wanted.len() => TYPICAL_SIZE,
            // Digits before an instruction's opcode more likely belong to the item before it.
            Ordering::Greater if is_instruction && !is_alike => WRONG_AND_RESIZED,
            Ordering::Greater if wanted.any(|form| is_within(form, given)) => SLIPPED,
            Ordering::Greater => RESIZED,
        }
    }

    /// An item may go on in the next record, but hardly if that starts somewhere else.
    fn straddling(&self, stretch: Range<usize>) -> u32 {
        let first = self.tape.record_at(stretch.start);
        match self.tape.records[first..] {
            [(_, (text, _)), (start, (next, _)), ..]
                if start < stretch.end
                    && (text.odd_digit.is_some() || text.at.plus(text.bytes.len()) != next.at) =>
            {
                RESIZED
            }
            _ => 0,
        }
    }
}

/// Whether two instructions, as digits, do the same thing to whatever operand.
pub fn has_same_operation(wanted: &[u8], given: &[u8], target: Target) -> bool {
    if target.is_mips() {
        mips::has_same_operation(wanted, given, target.endian)
    } else {
        sic::has_same_operation(wanted, given)
    }
}

/// Whether `short` is what remains of `long` when some digits are left out.
pub fn is_within(short: &[u8], long: &[u8]) -> bool {
    let mut rest = long.iter();
    short.iter().all(|digit| rest.any(|other| other == digit))
}

fn are_zeros(digits: Option<&[u8]>) -> bool {
    digits.is_some_and(|digits| digits.iter().all(|&digit| digit == 0))
}
