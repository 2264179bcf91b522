//! Learns how the student's assembler prints each kind of statement.

use foldhash::HashMap;

use super::costs::Edit;
use super::search::ChosenReading;
use super::tape::Tape;
use crate::diff::items::{Item, ItemRole};

/// Garbage shows every edit. Only the first ones are kept.
const MOST_HABITS: usize = 16;

/// Statements that an assembler most likely prints with the same lines of its code.
#[derive(PartialEq, Eq, Hash)]
enum PrintedAlike<'a> {
    Operation(&'a str),
    Instructions,
    InstructionsOfSize(u32),
    Constants { is_quoted: bool },
}

fn kind_for(item: &Item, edit: Edit) -> PrintedAlike<'_> {
    match (edit, item.role) {
        (Edit::Missing, _) => PrintedAlike::Operation(item.operation()),
        (Edit::Unpadded(_) | Edit::UnpaddedOpcode, ItemRole::Instruction) => {
            PrintedAlike::Instructions
        }
        (_, ItemRole::Instruction) => PrintedAlike::InstructionsOfSize(item.size),
        _ => PrintedAlike::Constants {
            is_quoted: item.is_quoted(),
        },
    }
}

/// For each item, the edits that several items of its kind have in a reading of the file.
pub fn habits(tape: &Tape, items: &[&Item], chosen: &[ChosenReading]) -> Vec<Vec<Edit>> {
    let (mut uses, mut seen) = (HashMap::default(), Vec::new());
    for (item, chosen) in items.iter().zip(chosen) {
        let digits = &tape.digits[chosen.range.clone()];
        // What is lost because the output stops says nothing about a kind of statement.
        let is_cut_off = digits.is_empty() && tape.is_cut_off_at(chosen.range.start);
        if is_cut_off || !digits.is_empty() && !tape.expected.recognises(item, digits) {
            continue;
        }
        for edit in chosen.edits.into_iter().flatten() {
            *uses.entry((kind_for(item, edit), edit)).or_insert(0) += 1;
            if !seen.contains(&edit) && seen.len() < MOST_HABITS {
                seen.push(edit);
            }
        }
    }
    let mut habits = Vec::new();
    for item in items {
        let mut edits = seen.clone();
        edits.retain(|&edit| uses.get(&(kind_for(item, edit), edit)) > Some(&1));
        habits.push(edits);
    }
    habits
}
