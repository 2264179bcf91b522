//! How far the other assembler's location counter was from the right one, at each item.
//!
//! Every address in the actual program is a [`Clue`]: it says how much further apart two items
//! are than they should be. A guess says after which items the counter slipped, and by how much
//! if it knows. The clues settle the other amounts, and those that still disagree count against it.

use std::collections::BTreeSet;

use crate::grade::section::{Kind, Section};
use crate::isa::{Location, sign_extend};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Witness {
    Record,
    Length,
    Name,
    Operand,
}

/// The item `to` has moved `shift` bytes further than the item `from`.
pub struct Clue {
    pub from: usize,
    pub to: usize,
    pub shift: i64,
    /// The width of the field that shows it, beyond which it has wrapped around.
    pub bits: u32,
    pub witness: Witness,
}

/// The counter gains this much after the item with this index, or else whatever the clues say.
pub type Step = (usize, Option<i64>);

/// What is left unexplained.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Residue {
    pub findings: usize,
    pub clues: usize,
}

#[derive(Clone)]
pub struct Drift<'a> {
    section: &'a Section,
    /// By the index of the item.
    shifts: Vec<i64>,
}

impl<'a> Drift<'a> {
    pub fn none(section: &'a Section) -> Self {
        Drift {
            section,
            shifts: vec![0; section.items.len()],
        }
    }

    pub fn at(&self, at: Location) -> i64 {
        self.shifts[self.section.index_at(at)]
    }

    /// The actual address for an expected one.
    pub fn apply(&self, at: Location) -> Location {
        shifted(at, self.at(at))
    }

    /// What the counter gains between an item and the next.
    pub fn step_after(&self, index: usize) -> i64 {
        self.shifts[index + 1] - self.shifts[index]
    }

    /// The amounts by which anything has moved.
    pub fn amounts(&self) -> BTreeSet<i64> {
        self.shifts.iter().copied().collect()
    }

    /// How much of a clue's shift this does not account for.
    pub fn error(&self, clue: &Clue) -> i64 {
        wrapped(
            clue.shift - (self.shifts[clue.to] - self.shifts[clue.from]),
            clue.bits,
        )
    }

    pub fn residue(&self, clues: &[Clue]) -> Residue {
        let wrong = clues
            .iter()
            .map(|clue| (clue.witness, self.error(clue)))
            .filter(|&(_, error)| error != 0);
        // Operands that are out by different amounts are different findings.
        let keys: Vec<_> = wrong
            .map(|(witness, error)| (witness, (witness == Witness::Operand).then_some(error)))
            .collect();
        Residue {
            clues: keys.len(),
            findings: BTreeSet::from_iter(keys).len(),
        }
    }

    /// This drift with further steps. Where clues disagree about an open step, the earlier wins.
    pub fn with(&self, steps: &[Step], clues: &[Clue]) -> Self {
        let mut after = vec![Some(0); self.shifts.len()];
        for &(index, step) in steps {
            after[index] = step;
        }
        // An open step parts the items into chains, each of which moves as one.
        let mut chains: Vec<Option<i64>> = Vec::new();
        let mut links: Vec<(usize, i64)> = Vec::new();
        for (index, item) in self.section.items.iter().enumerate() {
            let is_origin = item.kind == Kind::Origin;
            match links
                .last()
                .filter(|_| !is_origin)
                .and_then(|&(chain, offset)| Some((chain, offset + after[index - 1]?)))
            {
                Some(link) => links.push(link),
                None => {
                    links.push((chains.len(), 0));
                    chains.push(is_origin.then_some(0));
                }
            }
        }
        self.settle(&mut chains, &links, clues);

        let (mut drift, mut gained) = (self.clone(), 0);
        for (shift, (chain, offset)) in drift.shifts.iter_mut().zip(links) {
            // A chain that no clue reaches keeps pace with the one before it.
            gained = *chains[chain].get_or_insert(gained) + offset;
            *shift += gained;
        }
        drift
    }

    fn settle(&self, chains: &mut [Option<i64>], links: &[(usize, i64)], clues: &[Clue]) {
        /// A chain is seldom further than this from an origin, counting in clues.
        const ROUNDS: usize = 3;
        for clue in clues.iter().cycle().take(ROUNDS * clues.len()) {
            let ((from, from_offset), (to, to_offset)) = (links[clue.from], links[clue.to]);
            let apart = self.error(clue) + from_offset - to_offset;
            match (chains[from], chains[to]) {
                (Some(known), None) => chains[to] = Some(known + apart),
                (None, Some(known)) => chains[from] = Some(known - apart),
                _ => {}
            }
        }
    }
}

pub fn shifted(at: Location, shift: i64) -> Location {
    at.segment.at(at.offset.wrapping_add(shift as u32))
}

/// A difference as the nearest to zero that a field of so many bits cannot tell from it.
pub fn wrapped(difference: i64, bits: u32) -> i64 {
    sign_extend(difference as u32, bits).into()
}
