//! Separates names that have no blank between them in a Refer record, as in `RBUFFERLENGTH` or
//! `RRDRECWRREC`.

use std::sync::Arc;

use foldhash::HashSet;

use super::NAME_WIDTH;
use crate::isa::Target;
use crate::object::{Record, Referent, RelocationName};
use crate::source::Span;

/// The names are split every six columns, as in the book. If that does not give the names that the
/// section's Modification records use, those names show where each one ends.
pub fn separate_references(records: &mut [(Record, Span)]) {
    let (used_in_file, none) = (used_names(records), HashSet::default());
    let is_header = |record: &Record| matches!(record, Record::Header { .. });
    for section in records.chunk_by_mut(|_, (next, _)| !is_header(next)) {
        if matches!(section[0].0, Record::Header { target, .. } if target != Target::XE) {
            continue;
        }
        let used = if has_book_columns(section) {
            &none
        } else {
            &used_in_file
        };
        for (record, _) in section {
            if let Record::Refer(names) = record
                && names.iter().all(|(number, _)| number.is_none())
            {
                for (_, run) in std::mem::take(names) {
                    for name in split_names(&run, used) {
                        names.push((None, name.into()));
                    }
                }
            }
        }
    }
}

fn used_names(records: &[(Record, Span)]) -> HashSet<Arc<str>> {
    let mut used = HashSet::default();
    for (record, _) in records {
        if let Record::Modify { name, .. } = record
            && let RelocationName::Given(Referent::Symbol(name)) = name
        {
            used.insert(name.clone());
        }
    }
    used
}

/// Whether a section uses names, and each is its own or is in the book's columns of a Refer record.
fn has_book_columns(section: &[(Record, Span)]) -> bool {
    let mut known = Vec::new();
    for (record, _) in section {
        match record {
            Record::Header { name, .. } => known.push(&**name),
            Record::Define(definitions) => known.extend(definitions.iter().map(|it| &*it.name)),
            Record::Refer(names) => {
                for (_, run) in names.iter().filter(|(_, run)| run.is_ascii()) {
                    push_columns(run, &mut known);
                }
            }
            _ => {}
        }
    }
    let known = HashSet::from_iter(known);
    let used = used_names(section);
    !used.is_empty() && used.iter().all(|name| known.contains(&**name))
}

fn split_names<'a>(run: &'a str, used: &HashSet<Arc<str>>) -> Vec<&'a str> {
    if run.len() <= NAME_WIDTH || used.contains(run) || !run.is_ascii() {
        return vec![run];
    }
    let mut by_use = Vec::new();
    let mut at = 0;
    while let Some(name) = longest_used_name(&run[at..], used) {
        by_use.push(name);
        at += name.len();
    }
    push_columns(&run[at..], &mut by_use);
    let mut by_column = Vec::new();
    push_columns(run, &mut by_column);

    let explained = used_length(&by_column, used);
    let uses_explain_more = at == run.len() && used_length(&by_use, used) > explained;
    let columns_explain_nothing = explained == 0 && at > 2;
    if uses_explain_more || columns_explain_nothing {
        by_use
    } else {
        by_column
    }
}

/// The longest name that `text` starts with, of those that are used.
fn longest_used_name<'a>(text: &'a str, used: &HashSet<Arc<str>>) -> Option<&'a str> {
    for length in (1..=text.len().min(4 * NAME_WIDTH)).rev() {
        if used.contains(&text[..length]) {
            return Some(&text[..length]);
        }
    }
    None
}

fn push_columns<'a>(text: &'a str, names: &mut Vec<&'a str>) {
    for start in (0..text.len()).step_by(NAME_WIDTH) {
        names.push(&text[start..text.len().min(start + NAME_WIDTH)]);
    }
}

/// The total length of the names that are used.
fn used_length(names: &[&str], used: &HashSet<Arc<str>>) -> usize {
    let mut length = 0;
    for &name in names {
        if used.contains(name) {
            length += name.len();
        }
    }
    length
}
