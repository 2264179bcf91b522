//! The usual ways in which a location counter goes wrong, and which of them the clues bear out.

use std::collections::BTreeMap;

use super::drift::{Clue, Drift, Residue, Step};
use super::pair::Pair;
use crate::grade::finding::{Cause, Finding};
use crate::grade::section::{Item, Kind};
use crate::isa::Segment;
use crate::source::count;

/// An assembler with more faults of layout than this gets findings for their effects.
const MOST_SLIPS: usize = 4;

/// In order of preference, where two explain the same.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slip {
    /// The counter starts where the header says.
    Start,
    /// It counts object code of the wrong size as that is written.
    AsWritten,
    Spaces,
    /// It miscounts every instruction of one length.
    Format,
    Constants,
    Literals,
    Blocks,
    /// It slips once, between an item and the one with this index.
    Before(usize),
}

struct Guess {
    slip: Slip,
    steps: Vec<Step>,
}

impl Guess {
    /// Whether the slip shows without any clue, and so has a finding already.
    fn is_evident(&self) -> bool {
        matches!(self.slip, Slip::Start | Slip::AsWritten)
    }
}

impl<'a> Pair<'a> {
    /// Works out the drift, with a finding for each slip.
    pub(super) fn explain_addresses(&mut self) {
        let clues = self.clues();
        for _ in 0..MOST_SLIPS {
            let now = self.drift.residue(&clues);
            if now.clues == 0 {
                return;
            }
            let tried = self.guesses(&clues).into_iter().filter_map(|guess| {
                let drift = self.drift.with(&guess.steps, &clues);
                Some((self.merit(&guess, &drift, &clues, now)?, guess, drift))
            });
            let Some((_, guess, drift)) = tried.min_by_key(|(left, ..)| *left) else {
                return;
            };
            for (index, gain) in self.gains(&guess, &drift) {
                match self.blame(guess.slip, index, gain) {
                    Some(finding) if matches!(guess.slip, Slip::Literals | Slip::Blocks) => {
                        let at = self.expected.items[index + 1].at;
                        let [wanted, given] = [at, drift.apply(at)]
                            .map(|at| format!("address {}", self.target().address(at.offset)));
                        self.report_item(finding.between(wanted, given), index + 1);
                    }
                    Some(finding) => self.report_item(finding, index),
                    None => self.is_counted[index] = true,
                }
            }
            self.drift = drift;
        }
    }

    /// The steps of a guess that change anything.
    fn gains(&self, guess: &Guess, drift: &Drift) -> Vec<(usize, i64)> {
        let mut indexes: Vec<usize> = guess.steps.iter().map(|&(index, _)| index).collect();
        indexes.sort_unstable();
        indexes.dedup();
        let gains = indexes.into_iter().map(|index| {
            (
                index,
                drift.step_after(index) - self.drift.step_after(index),
            )
        });
        gains
            .filter(|&(_, gain)| gain != 0 || guess.is_evident())
            .collect()
    }

    /// What would be left to report, if that is less than `now`. Each amount that a guess is free
    /// to choose counts against it, or it could explain anything.
    fn merit(&self, guess: &Guess, drift: &Drift, clues: &[Clue], now: Residue) -> Option<Residue> {
        let gains = self.gains(guess, drift);
        let is_mixed = gains
            .windows(2)
            .any(|two| two[0].1.signum() != two[1].1.signum());
        let choices = match guess.slip {
            Slip::Start | Slip::AsWritten => 0,
            Slip::Format | Slip::Before(_) => 1,
            Slip::Spaces | Slip::Constants if is_mixed => return None,
            Slip::Spaces | Slip::Constants | Slip::Literals | Slip::Blocks => gains.len(),
        };
        let residue = drift.residue(clues);
        let left = Residue {
            findings: residue.findings + usize::from(!guess.is_evident()),
            clues: residue.clues + choices,
        };
        (left.findings <= now.findings && left.clues < now.clues).then_some(left)
    }

    fn guesses(&self, clues: &[Clue]) -> Vec<Guess> {
        let items = &self.expected.items;
        let after = |is_chosen: &dyn Fn(&Item, &Item) -> bool, gain| -> Vec<Step> {
            let chosen = (0..items.len() - 1).filter(|&index| {
                items[index].kind != Kind::End && is_chosen(&items[index], &items[index + 1])
            });
            chosen.map(|index| (index, gain)).collect()
        };
        let mut guesses = Vec::new();
        let mut guess = |slip, steps: Vec<Step>| {
            if !steps.is_empty() {
                guesses.push(Guess { slip, steps });
            }
        };
        let start = i64::from(self.actual.start) - i64::from(self.expected.module.start);
        if start != 0 && !self.is_counted[0] {
            guess(Slip::Start, vec![(0, Some(start))]);
        }
        for steps in self.as_written() {
            guess(Slip::AsWritten, steps);
        }
        guess(
            Slip::Spaces,
            after(&|item, _| item.kind == Kind::Space, None),
        );
        if !self.target().is_mips() {
            for (size, gain) in [(4, -1), (2, 1), (2, 2), (1, 1), (1, 2), (3, 1)] {
                guess(
                    Slip::Format,
                    after(
                        &|item, _| item.is_instruction() && item.size == size,
                        Some(gain),
                    ),
                );
            }
        }
        guess(
            Slip::Constants,
            after(&|item, _| item.kind == Kind::Constant, None),
        );
        guess(
            Slip::Literals,
            after(
                &|item, next| [item.kind, next.kind].contains(&Kind::Literal),
                None,
            ),
        );
        if !self.expected.block_origins.is_empty() {
            guess(
                Slip::Blocks,
                after(&|item, next| item.stretch != next.stretch, None),
            );
        }
        guesses.extend(self.single_slip(clues));
        guesses
    }

    /// The steps that the object code's own sizes give: all of them, and each kind by itself.
    fn as_written(&self) -> Vec<Vec<Step>> {
        let items = &self.expected.items;
        let mut kinds: BTreeMap<_, Vec<Step>> = BTreeMap::new();
        for (index, item) in items
            .iter()
            .enumerate()
            .filter(|&(index, _)| !self.is_counted[index])
        {
            if let Some(gain) = self.surplus(index) {
                kinds
                    .entry((item.kind, gain.signum()))
                    .or_default()
                    .push((index, Some(gain)));
            }
        }
        let mut sets: Vec<Vec<Step>> = kinds.into_values().collect();
        if sets.len() > 1 {
            sets.insert(0, sets.concat());
        }
        for steps in &mut sets {
            // MIPS data aligns itself, so the padding after such an item may change too.
            let first = steps.iter().map(|&(index, _)| index).min().unwrap_or(0);
            let segment = items[first].at.segment;
            if self.target().is_mips() && segment != Segment::Text {
                let later = first + 1..self.expected.indexes(segment).end;
                let aligned = later.filter(|&index| items[index].at.offset.is_multiple_of(2));
                steps.extend(aligned.map(|index| (index - 1, None)));
            }
        }
        sets
    }

    /// The one step that would settle the most clues.
    fn single_slip(&self, clues: &[Clue]) -> Option<Guess> {
        let forward = |clue: &Clue| {
            let error = self.drift.error(clue);
            if clue.from <= clue.to {
                (clue.from..clue.to, error)
            } else {
                (clue.to..clue.from, -error)
            }
        };
        let mut votes = BTreeMap::<i64, usize>::new();
        for (_, error) in clues.iter().map(forward).filter(|&(_, error)| error != 0) {
            *votes.entry(error).or_default() += 1;
        }
        let (gain, _) = votes.into_iter().max_by_key(|&(_, votes)| votes)?;

        // A step within a clue's span settles it if it is out by that much, and spoils it if it is right.
        let mut scores = vec![0_i64; self.expected.items.len()];
        for (span, error) in clues.iter().map(forward) {
            let score = i64::from(error == gain) - i64::from(error == 0);
            scores[span.start] += score;
            scores[span.end] -= score;
        }
        for index in 1..scores.len() {
            scores[index] += scores[index - 1];
        }
        let best = scores.iter().max().filter(|&&best| best > 0)?;
        let first = scores.iter().position(|score| score == best)?;
        let equals = scores[first..]
            .iter()
            .take_while(|score| *score == best)
            .count();
        Some(Guess {
            slip: Slip::Before(first + equals),
            steps: vec![(first, Some(gain))],
        })
    }

    fn blame(&self, slip: Slip, index: usize, gain: i64) -> Option<Finding> {
        let item = &self.expected.items[index];
        let (size, counted) = (i64::from(item.size), i64::from(item.size) + gain);
        let miscounted = |cause: Cause, what: &str| {
            let message = format!(
                "the location counter gives {what} {}, which shifts all that follows",
                surplus(gain)
            );
            cause.says(message).between(bytes(size), bytes(counted))
        };
        Some(match slip {
            Slip::Start | Slip::AsWritten => return None,
            Slip::Spaces => miscounted(Cause::ReservedSize, "this space").because(reserving_rule(size, counted)),
            Slip::Format => miscounted(Cause::InstructionSize, "this instruction").because(format!("format {size} takes {}", bytes(size))).keyed(format!("{size} {gain}")),
            Slip::Constants => miscounted(Cause::InstructionSize, "this constant").because("a character takes one byte, and so do two hex digits").keyed("constant"),
            Slip::Literals => misplaced_literal(),
            Slip::Blocks => Cause::BlockLayout.says("the program blocks have other addresses")
                .because("each block's statements are gathered, and the blocks follow each other in order of first use"),
            Slip::Before(_) if item.kind == Kind::Origin => Cause::StartAddress.says(format!("every address is off by {gain:+}, which shifts all that follows"))
                .because("the location counter starts at START's operand, and at 0 in each later section"),
            Slip::Before(next) => {
                let next = self.target().address(self.expected.items[next].at.offset);
                let message = format!("the location counter takes {} between here and {next}, which shifts all that follows", surplus(gain));
                Cause::InstructionSize.says(message).because("only instructions, constants and reserved space take room").keyed(gain)
            }
        })
    }
}

pub fn forgotten_block() -> Finding {
    Cause::BlockLayout
        .says("this address is counted from the start of its block")
        .because("pass 2 adds the block's own address to each location in it")
}

pub fn misplaced_literal() -> Finding {
    Cause::LiteralPool
        .says("the literals are not pooled as they should be")
        .because(
            "each is placed once, in order of first use, at the next LTORG or the section's end",
        )
}

/// "2 bytes too many".
pub fn surplus(gain: i64) -> String {
    format!(
        "{} too {}",
        bytes(gain.abs()),
        if gain > 0 { "many" } else { "few" }
    )
}

fn bytes(number: i64) -> String {
    count(number.max(0) as usize, "byte")
}

fn reserving_rule(size: i64, counted: i64) -> String {
    let as_hex = |number: i64| i64::from_str_radix(&number.to_string(), 16).ok();
    if as_hex(size) == Some(counted) || as_hex(size / 3).map(|words| 3 * words) == Some(counted) {
        "the count is decimal, and was read as hex".into()
    } else if size == 3 * counted || 4 * size == 3 * counted {
        "RESW reserves three bytes for each word".into()
    } else {
        format!("this statement reserves {}", bytes(size))
    }
}
