//! Looks for the few slips that together give the most clues.

use std::cmp::Reverse;

use super::clues::{Shift, Witness, shifts};
use super::doubts::{
    doubt_last_rule, doubt_refuted_rules, gives_an_address, has_unchecked_rule, lacks_proof,
    share_items, without_undone_slips,
};
use super::{Clue, FaultyPass, Slip, SlipKind, StudentCounter, sizes, whole};
use crate::diff::answer::Answer;
use crate::diff::items::{ExpectedSection, Point};

const MOST_SLIPS: usize = 12;
/// The best first slip may be the sum of two real ones. So in a short program, several are tried.
const FIRST_SLIPS_TRIED: usize = 6;
const RULES_PER_CLASS: usize = 3;
const SHORT_PROGRAM: usize = 1000;
const SMALL_SLIP: i64 = 8;

/// The counter that gives the clues best. A slip needs `least_clues` of them. That is 1 for a
/// table, which states the counter itself. In records, one wrong number is a fault of its own.
pub fn recover(
    section: &ExpectedSection,
    answer: &Answer,
    clues: &[Clue],
    least_clues: usize,
) -> StudentCounter {
    let search = SlipSearch {
        section,
        answer,
        clues,
        least_clues,
    };
    let (counter, left) = search.best(None);
    let is_simple = counter.gives_every_clue && counter.slips.len() < 2;
    if !is_simple && let Some(counter) = search.in_one_pass() {
        return counter;
    }
    // Where some rows have wrong locations of their own, one more such row shows no slip.
    if least_clues == 1 && !counter.gives_every_address {
        return recover(section, answer, clues, 2);
    }
    // If most operands of one kind are still wrong, their formula is. Then they only mislead.
    let (mut right, mut wrong) = ([0; 2], [0; 2]);
    let kind = |clue: &Clue| usize::from(clue.from.is_some());
    for (clue, shift) in clues.iter().zip(left) {
        right[kind(clue)] += usize::from(clue.is_operand && shift.error == 0);
        wrong[kind(clue)] += usize::from(clue.is_operand && shift.error != 0);
    }
    let mut trusted = clues.to_vec();
    trusted.retain(|it| !it.is_operand || wrong[kind(it)] <= right[kind(it)].max(2));
    if trusted.len() == clues.len() {
        counter
    } else {
        let clues = &trusted;
        SlipSearch { clues, ..search }.best(None).0
    }
}

struct SlipSearch<'a> {
    section: &'a ExpectedSection,
    answer: &'a Answer,
    clues: &'a [Clue],
    least_clues: usize,
}

/// A counter, and what it leaves unexplained.
type Guess = (StudentCounter, Vec<Shift>);

impl SlipSearch<'_> {
    fn guess(&self, slips: Vec<Slip>) -> Guess {
        let counter = StudentCounter::with(self.section, slips);
        let left = shifts(self.section, &counter, self.clues);
        (counter, left)
    }

    /// The counter with one slip in only one of the passes, if that gives every clue.
    fn in_one_pass(&self) -> Option<StudentCounter> {
        let (mut stated, mut direct, mut relative) = (0, 0, 0);
        for clue in self.clues.iter().filter(|it| it.error(self.section) != 0) {
            match (clue.is_operand, clue.from) {
                (false, _) => stated += 1,
                (true, None) => direct += 1,
                (true, Some(_)) => relative += 1,
            }
        }
        // Displacements alone may have a wrong formula, and records alone may be placed wrongly.
        let is_telling = stated + direct > 0 && direct + relative > 0;
        let is_enough = stated + 2 * direct + relative > 2;
        if !is_telling || !is_enough || !self.is_short() || !self.answer.extras.is_empty() {
            return None;
        }
        for pass in [FaultyPass::First, FaultyPass::Second] {
            let (counter, _) = self.best(Some(pass));
            // A formula can also move all the operands far, or add the start to them again.
            let is_small = counter.size_errors.iter().all(|it| it.abs() <= SMALL_SLIP);
            let is_believable = is_small || stated > 0 && counter.size_errors[0] == 0;
            if counter.gives_every_clue && !counter.is_a_guess && is_believable {
                return Some(counter);
            }
        }
        None
    }

    fn is_short(&self) -> bool {
        self.section.items.len() <= SHORT_PROGRAM
    }

    fn best(&self, pass: Option<FaultyPass>) -> Guess {
        // One more unknown is accepted only if it explains more than two wrong clues.
        let badness = |guess: &Guess| {
            let unknowns: usize = guess.0.slips.iter().map(Slip::unknowns).sum();
            wrong_clues(guess) + 2 * unknowns
        };
        let right = self.guess(match pass {
            Some(pass) => vec![Slip::of(SlipKind::OnlyIn(pass))],
            None => whole::decimal_start(self.section, self.answer),
        });
        let is_short = self.is_short();
        let mut finished = Vec::new();
        for mut guess in
            self.improved(&right)
                .into_iter()
                .take(if is_short { FIRST_SLIPS_TRIED } else { 1 })
        {
            while let Some(better) = self.improved(&guess).into_iter().next() {
                guess = better;
            }
            let is_perfect = badness(&guess) == 2;
            finished.push(guess);
            if is_perfect {
                break;
            }
        }
        // Two rules may hide each other, where one adds what the other loses.
        let is_hard = finished
            .iter()
            .chain([&right])
            .all(|guess| badness(guess) > 4);
        // Two rules have four unknowns, so they would fit any four clues.
        let is_wrong = |it: &&Shift| it.error != 0 && it.witness != Witness::Gap;
        if is_short && is_hard && pass.is_none() && right.1.iter().filter(is_wrong).count() > 4 {
            let classes = sizes::classes(self.section);
            for rule in sizes::rules(self.section, &classes, &right.1, RULES_PER_CLASS) {
                let pair = self.improved(&self.guess(vec![rule])).into_iter().next();
                finished.extend(pair.filter(|guess| badness(guess) == 4));
            }
        }
        // A step at USE fits almost any clues. So another guess that is as good is preferred.
        finished.sort_by_key(|it| it.0.slips.iter().any(|slip| slip.is_at_use(self.section)));
        let (mut counter, mut left) = finished.into_iter().min_by_key(badness).unwrap_or(right);
        let kept = without_undone_slips(&counter);
        if kept.len() < counter.slips.len() {
            (counter, left) = self.guess(kept);
        }
        doubt_refuted_rules(&mut counter.slips, &left);
        counter.gives_every_clue = left.iter().all(|shift| shift.error == 0);
        let gives_every = |witness| left.iter().all(|it| it.error == 0 || it.witness != witness);
        counter.gives_every_address = gives_every(Witness::Stated);
        counter.gives_every_operand = gives_every(Witness::Operand);
        let fitting = left.iter().filter(|shift| shift.error == 0);
        let confirmed = fitting.map(|shift| shift.items.end).max().unwrap_or(0);
        counter.first_unconfirmed =
            (confirmed..self.section.items.len()).find(|&it| counter.size_errors[it] != 0);
        counter.is_a_guess = has_unchecked_rule(&counter, &left);
        counter.rivals = sizes::rivals(self.section, self.answer, &counter, &left);
        (counter, left)
    }

    /// The slips that may come next.
    fn candidates(&self, counter: &StudentCounter, left: &[Shift]) -> Vec<Slip> {
        let (section, classes) = (self.section, sizes::classes(self.section));
        // Of two slips that give the same clues, the earlier is kept. It assumes less.
        let mut candidates = sizes::counts_as_hex(section, &classes);
        candidates.extend(whole::slips(section, self.answer, counter, self.clues));
        candidates.extend(whole::following_the_code(section, self.answer));
        // With a wrong start, a number that has the right start is no sign of a wrong size.
        let start_error = counter.address(Point::at(0)) - i64::from(section.module.start);
        let mut of_sizes = left.to_vec();
        of_sizes.retain(|shift| start_error == 0 || shift.error.abs() != start_error.abs());
        candidates.extend(sizes::steps(section, self.answer, counter, &of_sizes));
        candidates.extend(sizes::rules(section, &classes, &of_sizes, 1));
        candidates.extend(whole::last_resorts(section, self.clues));
        candidates.retain(|slip| counter.pass.is_none() || slip.may_be_in_one_pass());
        candidates.retain(|slip| !counter.slips.iter().any(|kept| excludes(kept, slip)));
        candidates
    }

    /// The guesses that have one more slip and give more clues, the best first.
    fn improved(&self, (counter, left): &Guess) -> Vec<Guess> {
        // The first slip only says which pass is at fault.
        let most_slips = counter.pass.map_or(MOST_SLIPS, |_| 2);
        if counter.slips.len() == most_slips || left.iter().all(|shift| shift.error == 0) {
            return Vec::new();
        }
        let mut guesses: Vec<(usize, Guess)> = Vec::new();
        for slip in self.candidates(counter, left) {
            let guess = self.guess([&counter.slips[..], std::slice::from_ref(&slip)].concat());
            if counter.pass.is_none() && lacks_proof(self.section, &slip, left, &guess.1) {
                continue;
            }
            // One operand alone is likelier to be wrong by itself.
            let least_clues = match slip.kind {
                SlipKind::FollowsCode(_) => 1,
                _ if gives_an_address(left, &guess.1) => self.least_clues,
                _ => 2,
            };
            let merit = merit(left, &guess.1, least_clues);
            match guesses
                .iter_mut()
                .find(|(_, other)| is_alike(&other.1, &guess.1))
            {
                Some((_, (earlier, _))) => doubt_last_rule(earlier, &guess.0),
                None if merit > 0 => guesses.push((merit, guess)),
                None => {}
            }
        }
        guesses.sort_by_key(|&(merit, _)| Reverse(merit));
        Vec::from_iter(guesses.into_iter().map(|(_, guess)| guess))
    }
}

fn wrong_clues((_, left): &Guess) -> usize {
    left.iter().filter(|shift| shift.error != 0).count()
}

fn is_alike(first: &[Shift], second: &[Shift]) -> bool {
    first.iter().zip(second).all(|(a, b)| a.error == b.error)
}

/// How much better the clues fit after a slip than before it. It is 0 if they refute the slip.
fn merit(before: &[Shift], after: &[Shift], least_clues: usize) -> usize {
    let (mut gained, mut lost) = ([0; 3], [0; 3]);
    let mut has_wrong_operand = false;
    for (before, after) in before.iter().zip(after) {
        gained[after.witness as usize] += usize::from(before.error != 0 && after.error == 0);
        lost[after.witness as usize] += usize::from(before.error == 0 && after.error != 0);
        let is_moved = after.witness == Witness::Operand && after.error != before.error;
        has_wrong_operand |= is_moved && after.error != 0;
    }
    let ([stated, operands, gaps], [lost_stated, lost_operands, lost_gaps]) = (gained, lost);
    // Until every slip is found, only the gaps may show one. An address may be right by chance.
    let is_shown_by_gaps = gaps >= 3 && lost_gaps == 0;
    // Pass 2 may place the records rightly, although the symbol table of pass 1 is wrong.
    let is_refuted = 2 * lost_operands > stated + operands
        || lost_stated > 0 && (has_wrong_operand || operands < 3);
    if !is_shown_by_gaps && (stated + operands < least_clues || is_refuted) {
        return 0;
    }
    let weighted =
        |[stated, operands, gaps]: [usize; 3]| stated + operands + Witness::Gap.worth() * gaps;
    weighted(gained).saturating_sub(weighted(lost))
}

/// Whether two slips are about the same thing, so that only one of them can be true.
fn excludes(kept: &Slip, new: &Slip) -> bool {
    use SlipKind::{Start, Step};
    match (&kept.kind, &new.kind) {
        (Start { .. }, Start { .. }) => true,
        _ if kept.is_about_blocks() && new.is_about_blocks() => true,
        // A step may correct a rule, which then is not proven.
        (_, Step(_)) => false,
        _ => share_items(kept, new),
    }
}
