//! Separates names that have no blank between them in a Refer record, as in `RBUFFERLENGTH` or
//! `RRDRECWRREC`.

use std::sync::Arc;

use foldhash::HashSet;

use super::NAME_WIDTH;
use crate::isa::Target;
use crate::object::{Record, Referent, RelocationName};
use crate::source::Span;

/// The names in the file's Modification records show where each name ends. If they do not, the
/// names are split every six columns, as in the book.
pub fn separate_references(records: &mut [(Record, Span)]) {
    let used_name = |(record, _): &(Record, Span)| match record {
        Record::Modify {
            name: RelocationName::Given(Referent::Symbol(name)),
            ..
        } => Some(name.clone()),
        _ => None,
    };
    let used: HashSet<Arc<str>> = records.iter().filter_map(used_name).collect();
    let mut has_columns = true;
    for (record, _) in records {
        match record {
            Record::Header { target, .. } => has_columns = *target == Target::XE,
            Record::Refer(names)
                if has_columns && names.iter().all(|(number, _)| number.is_none()) =>
            {
                let separated = names.iter().flat_map(|(_, run)| split_names(run, &used));
                *names = separated.map(|name| (None, name.into())).collect();
            }
            _ => {}
        }
    }
}

fn split_names<'a>(run: &'a str, used: &HashSet<Arc<str>>) -> Vec<&'a str> {
    if run.len() <= NAME_WIDTH || used.contains(run) || !run.is_ascii() {
        return vec![run];
    }
    let columns = |text: &'a str| {
        let starts = (0..text.len()).step_by(NAME_WIDTH);
        starts.map(move |start| &text[start..text.len().min(start + NAME_WIDTH)])
    };
    let known_at = |at: usize| {
        let lengths = (1..=4 * NAME_WIDTH).rev();
        lengths
            .filter_map(|length| run.get(at..at + length))
            .find(|name| used.contains(*name))
    };
    let mut by_use = Vec::new();
    let mut at = 0;
    while let Some(name) = known_at(at) {
        by_use.push(name);
        at += name.len();
    }
    by_use.extend(columns(&run[at..]));
    let by_column: Vec<&str> = columns(run).collect();
    let known = |names: &[&str]| {
        names
            .iter()
            .filter(|name| used.contains(**name))
            .map(|name| name.len())
            .sum::<usize>()
    };
    let uses_explain_more = at == run.len() && known(&by_use) > known(&by_column);
    let columns_explain_nothing = known(&by_column) == 0 && at > 2;
    if uses_explain_more || columns_explain_nothing {
        by_use
    } else {
        by_column
    }
}
