//! The ways in which a location counter can go wrong.

use crate::diff::items::ExpectedSection;

#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    pub kind: SlipKind,
    /// The items that it counts wrongly, each with the number of bytes too many.
    pub size_errors: Vec<(usize, i64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SlipKind {
    /// The counter starts at this address, and may be written in decimal.
    Start { start: i64, is_decimal: bool },
    /// USE is ignored.
    BlocksInSourceOrder,
    /// Each block's addresses are counted from 0, and its own address is never added.
    BlocksFromZero,
    /// The parts of the blocks are in another order. It has the shift of each item.
    BlocksReordered(Vec<i64>),
    /// The passes have a counter each, and only this one counts the wrong sizes.
    OnlyIn(FaultyPass),
    /// A label is entered in SYMTAB after the counter has advanced.
    LateLabels,
    /// ORG is ignored.
    WithoutOrg,
    /// LTORG is ignored.
    LiteralsLast,
    /// The counter follows code that is missing, added, moved or of the wrong length. The moved
    /// items are listed with their addresses.
    FollowsCode(Vec<(usize, i64)>),
    /// A class of statements has wrong sizes. The sentence gives the rule, if that is proven.
    Rule(Option<String>),
    /// One of these items has a wrong size.
    Step(Vec<usize>),
}

/// Pass 1 gives the labels and the length. Pass 2 gives PC and the addresses in the records.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultyPass {
    First,
    Second,
}

impl Slip {
    /// A slip that changes no size.
    pub(super) fn of(kind: SlipKind) -> Slip {
        let size_errors = Vec::new();
        Slip { kind, size_errors }
    }

    /// Whether it loses more bytes than its one item has, so that its neighbours lose the rest.
    pub(super) fn is_shared(&self, section: &ExpectedSection) -> bool {
        let [(index, error)] = self.size_errors[..] else {
            return false;
        };
        i64::from(section.items[index].size) + error < -1
    }

    /// How many unknowns it counts for. Another order of the blocks counts for two, because each
    /// part of a block gets a shift of its own.
    pub(super) fn unknowns(&self) -> usize {
        1 + usize::from(matches!(self.kind, SlipKind::BlocksReordered(_)))
    }

    /// Whether its sizes were chosen to fit the clues.
    pub(super) fn is_fitted(&self) -> bool {
        matches!(self.kind, SlipKind::Rule(_) | SlipKind::Step(_))
    }

    pub(super) fn may_be_in_one_pass(&self) -> bool {
        use SlipKind::{Start, WithoutOrg};
        self.is_fitted() || matches!(self.kind, WithoutOrg | Start { start: 0, .. })
    }

    pub fn is_at_use(&self, section: &ExpectedSection) -> bool {
        let is_use = |&(index, _): &(usize, i64)| section.items[index].operation() == "USE";
        matches!(self.kind, SlipKind::Step(_)) && self.size_errors.iter().all(is_use)
    }

    pub fn is_of_whole_program(&self) -> bool {
        use SlipKind::{LateLabels, LiteralsLast, WithoutOrg};
        self.is_about_blocks() || matches!(self.kind, LateLabels | LiteralsLast | WithoutOrg)
    }

    pub fn is_about_blocks(&self) -> bool {
        matches!(
            self.kind,
            SlipKind::BlocksInSourceOrder | SlipKind::BlocksFromZero | SlipKind::BlocksReordered(_)
        )
    }
}
