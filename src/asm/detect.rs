//! Tells from a file's content whether it is source or records, and which machine it is for.
//! Nothing is assembled for this.

use super::Options;
use super::machine::{detect_machine, typical_machine};
use crate::isa::{Endian, Target};
use crate::object::looks_like_records;
use crate::source::Source;

/// Each line that is typical of one answer is a vote for it. Only this many votes are counted.
const VOTES: usize = 40;

/// Whether a file holds records rather than source.
pub fn is_object(source: &Source) -> bool {
    let vote = |line: &str| {
        if is_statement(line) {
            Some(false)
        } else {
            looks_like_records(line).then_some(true)
        }
    };
    majority(source.text().lines().filter_map(vote))
}

/// Whether a file has statements and no records. A listing that ends with records does not count as
/// a source.
pub fn is_source(source: &Source) -> bool {
    let lines = || source.text().lines();
    lines().any(is_statement)
        && !lines().any(|line| !is_statement(line) && looks_like_records(line))
}

fn is_statement(line: &str) -> bool {
    typical_machine(line).is_some()
}

/// The target that the options name, or else the one that the source seems to be for.
pub fn target_of(source: &Source, options: &Options) -> Target {
    let wanted = Target {
        machine: options
            .named_machine()
            .unwrap_or_else(|| detect_machine(source)),
        endian: if options.big_endian {
            Endian::Big
        } else {
            Endian::Little
        },
        delay_slots: options.delay_slots,
    };
    wanted.as_built()
}

/// Whether most of the first votes are true.
pub(super) fn majority(votes: impl Iterator<Item = bool>) -> bool {
    votes
        .take(VOTES)
        .map(|vote| if vote { 1 } else { -1 })
        .sum::<i32>()
        > 0
}
