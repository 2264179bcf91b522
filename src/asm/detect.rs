//! Tells what a file is from its content. This look assembles nothing and keeps nothing.

use super::{Options, mips, sic};
use crate::isa::{Endian, Machine, Target};
use crate::object::looks_like_records;
use crate::source::Source;

/// How many lines that point one way or the other are enough to decide.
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

/// Whether a file has statements and not one record, so that it is no listing with records after it.
pub fn is_source(source: &Source) -> bool {
    let lines = || source.text().lines();
    lines().any(is_statement)
        && !lines().any(|line| !is_statement(line) && looks_like_records(line))
}

fn is_statement(line: &str) -> bool {
    sic::is_typical(line) || mips::is_typical(line)
}

pub fn target_of(source: &Source, options: &Options) -> Target {
    let vote = |line: &str| {
        if mips::is_typical(line) {
            Some(true)
        } else {
            sic::is_typical(line).then_some(false)
        }
    };
    let machine = match options.machine.or(options.conventions().machine) {
        Some(machine) => machine,
        None if majority(source.text().lines().filter_map(vote)) => Machine::Mips,
        None if sic::needs_xe(source) => Machine::Xe,
        None => Machine::Sic,
    };
    match machine {
        Machine::Sic => Target::SIC,
        Machine::Xe => Target::XE,
        Machine::Mips => {
            let endian = if options.big_endian {
                Endian::Big
            } else {
                Endian::Little
            };
            Target {
                machine,
                endian,
                delay_slots: options.delay_slots,
            }
        }
    }
}

fn majority(votes: impl Iterator<Item = bool>) -> bool {
    votes
        .take(VOTES)
        .map(|vote| if vote { 1 } else { -1 })
        .sum::<i32>()
        > 0
}
