//! Finds the mismatches that only follow from another, so that one mistake gives one finding.
//!
//! An instruction that is missing has no M record either. Both are charged, but only the missing
//! instruction is reported.

use foldhash::HashMap;

use super::records::fixup_meant_for;
use crate::diff::counter::{Slip, SlipKind};
use crate::diff::finding::Cause;
use crate::diff::items::ItemRole;
use crate::diff::mismatch::{Fact, Inferred, Mismatch};

/// An M record follows from its instruction, and that from its literal. No chain is longer.
const LONGEST_CHAIN: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Root {
    /// The mismatch with this index.
    Mismatch(usize),
    /// The output stops early.
    CutShort,
}

/// For each mismatch, what it follows from, if anything. A root never has a root of its own.
pub fn root_of(inferred: &Inferred, mismatches: &[Mismatch]) -> Vec<Option<Root>> {
    let suspects = Suspects::new(inferred, mismatches);
    let direct = |(index, mismatch)| {
        if suspects.is_cut_off(mismatch) {
            return Some(Root::CutShort);
        }
        let root = suspects.root_of(mismatch)?;
        (root != index).then_some(Root::Mismatch(root))
    };
    let mut roots: Vec<Option<Root>> = mismatches.iter().enumerate().map(direct).collect();
    for index in 0..roots.len() {
        for _ in 0..LONGEST_CHAIN {
            if let Some(Root::Mismatch(root)) = roots[index] {
                roots[index] = roots[root].or(roots[index]);
            }
        }
    }
    roots
}

/// The mismatches that others often follow from. Each is given by its index.
struct Suspects<'a> {
    inferred: &'a Inferred<'a>,
    mismatches: &'a [Mismatch],
    /// By the index of an item that is wrong, missing or moved.
    of_item: HashMap<usize, usize>,
    /// By the index of an item that the counter gives a wrong size.
    of_size: HashMap<usize, usize>,
    literal_fault: Option<usize>,
    first_extra: Option<usize>,
    first_resized: Option<usize>,
    stray_fixup: Option<usize>,
    header_start: Option<usize>,
    no_end: Option<usize>,
    runs_on: Option<usize>,
    /// The place in the source of the last item that the student has.
    last_found: Option<usize>,
    is_cut_short: bool,
}

impl<'a> Suspects<'a> {
    fn new(inferred: &'a Inferred, mismatches: &'a [Mismatch]) -> Self {
        let (items, answer) = (&inferred.section.items, &inferred.answer);
        let first = |is_wanted: &dyn Fn(&Mismatch) -> bool| mismatches.iter().position(is_wanted);
        let extra = |mismatch: &Mismatch| match mismatch.fact {
            Fact::ExtraCode(index) => Some(&answer.extras[index]),
            _ => None,
        };
        let (mut of_item, mut of_size) = (HashMap::default(), HashMap::default());
        for (index, mismatch) in mismatches.iter().enumerate() {
            match (&mismatch.fact, mismatch.item) {
                (Fact::WrongCode | Fact::MissingCode | Fact::MovedCode, Some(item)) => {
                    of_item.insert(item, index);
                }
                (Fact::Slip(slip), _) => {
                    let errors = inferred.counter.slips[*slip].size_errors.iter();
                    of_size.extend(errors.map(|&(item, _)| (item, index)));
                }
                _ => {}
            }
        }
        let found = inferred
            .section
            .loaded()
            .filter(|&item| answer.found[item].is_some());
        let mut suspects = Suspects {
            inferred,
            mismatches,
            of_item,
            of_size,
            literal_fault: first(&|it| misplaces_literals(inferred, it)),
            first_extra: first(&|it| extra(it).is_some_and(|extra| !extra.is_fixup)),
            first_resized: first(&|it| changes_a_length(inferred, it)),
            stray_fixup: first(&|it| {
                extra(it)
                    .and_then(|it| fixup_meant_for(inferred, it))
                    .is_some()
            }),
            header_start: first(&|it| it.fact == Fact::HeaderStart),
            no_end: first(&|it| it.fact == Fact::NoEnd),
            runs_on: first(&|it| it.fact == Fact::RunsOn),
            last_found: found.map(|item| items[item].order).max(),
            is_cut_short: false,
        };
        suspects.is_cut_short =
            suspects.no_end.is_some() && mismatches.iter().any(|it| suspects.is_lost_at_end(it));
        suspects
    }

    fn is_past_the_end(&self, item: usize) -> bool {
        Some(self.inferred.section.items[item].order) > self.last_found
    }

    fn is_lost_at_end(&self, mismatch: &Mismatch) -> bool {
        match (&mismatch.fact, mismatch.item) {
            (Fact::MissingModification, _) => true,
            (Fact::MissingCode, Some(item)) => self.is_past_the_end(item),
            _ => false,
        }
    }

    /// Whether a mismatch is there only because the output stops early.
    fn is_cut_off(&self, mismatch: &Mismatch) -> bool {
        self.is_cut_short
            && match (&mismatch.fact, mismatch.item) {
                (Fact::NoEnd, _) => true,
                (Fact::WrongCode, Some(item)) => {
                    self.waits_for_fixup(item)
                        && self.target(item).is_some_and(|to| self.is_past_the_end(to))
                }
                _ => self.is_lost_at_end(mismatch),
            }
    }

    fn waits_for_fixup(&self, item: usize) -> bool {
        let found = self.inferred.answer.found[item].as_ref();
        self.inferred.section.items[item].placeholder.is_some()
            && found.is_some_and(|found| found.patched_on.is_none())
    }

    /// The item that an item's operand refers to.
    fn target(&self, item: usize) -> Option<usize> {
        Some(self.inferred.section.items[item].operand.to?.item)
    }

    fn root_of(&self, mismatch: &Mismatch) -> Option<usize> {
        let items = &self.inferred.section.items;
        let is_literal = |item: usize| items[item].role == ItemRole::Literal;
        let of_item = |item| self.of_item.get(&item).copied();
        match (&mismatch.fact, mismatch.item) {
            (Fact::WrongCode, Some(item)) => match self.target(item) {
                Some(target) if is_literal(target) => of_item(target).or(self.literal_fault),
                _ if self.waits_for_fixup(item) => self.stray_fixup,
                _ => None,
            },
            (Fact::MissingCode, Some(item)) if is_literal(item) => self.literal_fault,
            (Fact::MissingModification | Fact::WrongModification { .. }, Some(item))
                if has_lost_its_field(self.inferred, item) =>
            {
                of_item(item)
            }
            // An EQU that is taken for a label is relocated like one.
            (Fact::ExtraModification, Some(item)) => {
                of_item(item).or_else(|| self.of_size.get(&items[item].operand.equate?).copied())
            }
            (Fact::ExtraModification, None) => self.first_extra,
            (Fact::RecordAddress { continues_previous }, _)
                if *continues_previous && self.runs_on.is_none() =>
            {
                let is_earlier = |&root: &usize| self.mismatches[root].item < mismatch.item;
                self.first_resized.filter(is_earlier).or(self.first_extra)
            }
            (Fact::Entry, _) => self.header_start.filter(|&root| {
                self.mismatches[root].occurrence.actual == mismatch.occurrence.actual
            }),
            // A missing End record is charged twice: for its form, and for its entry point.
            (Fact::NoEnd, _) => self.no_end,
            _ => None,
        }
    }
}

fn misplaces_literals(inferred: &Inferred, mismatch: &Mismatch) -> bool {
    let is_about_literals =
        |slip: &Slip| matches!(slip.kind, SlipKind::Rule(rule) if rule.cause == Cause::LiteralPool);
    match (&mismatch.fact, mismatch.item) {
        (Fact::Slip(slip), _) => is_about_literals(&inferred.counter.slips[*slip]),
        (Fact::MovedCode, Some(item)) => inferred.section.items[item].role == ItemRole::Literal,
        _ => false,
    }
}

fn changes_a_length(inferred: &Inferred, mismatch: &Mismatch) -> bool {
    let (Fact::MissingCode | Fact::WrongCode, Some(item)) = (&mismatch.fact, mismatch.item) else {
        return false;
    };
    let found = inferred.answer.found[item].as_ref();
    found.is_none_or(|found| found.digits.len() != inferred.section.items[item].code.len())
}

/// Whether an item is missing, moved or resized, so that its M record cannot be right either.
fn has_lost_its_field(inferred: &Inferred, item: usize) -> bool {
    let length = inferred.section.items[item].code.len();
    let found = inferred.answer.found[item].as_ref();
    found
        .is_none_or(|found| found.moved_after.is_some() || found.digits.len().abs_diff(length) >= 2)
}
