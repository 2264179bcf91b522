//! Stage 5: gives each mismatch its cause.
//!
//! A hypothesis is a mistake that assemblers are known to make. It is accepted only if making that
//! mistake with the reference gives the student's digits. Otherwise the cause is `unexplained`.

mod consequences;
mod digits;
mod records;

use foldhash::HashMap;

use super::finding::{Cause, Explanation, Occurrence};
use super::items::{ExpectedSection, Item, ItemRole};
use super::judgement::Judgement;
use super::machine::Addresses;
use super::mismatch::{Fact, Inferred, Mismatch};
use consequences::{Root, root_of};
pub use digits::without_zeros;

/// An item whose digits are wrong, with what a hypothesis needs to know.
pub struct WrongItem<'a> {
    pub section: &'a ExpectedSection,
    pub item: &'a Item,
    /// The right code, given the student's own addresses.
    pub expected: &'a str,
    pub actual: &'a str,
    pub addresses: Addresses,
    /// The name of each label, by the address that the student gives it.
    pub labels: &'a HashMap<i64, &'a str>,
}

#[derive(Clone)]
pub struct Hypothesis {
    pub explanation: Explanation,
    /// If the hypothesis is about a whole kind of item, it must fit most items of that kind.
    pub only_if_most: Option<fn(&Item) -> bool>,
    /// What to say if it does not.
    pub otherwise: Option<Explanation>,
}

impl From<Explanation> for Hypothesis {
    fn from(explanation: Explanation) -> Self {
        Hypothesis {
            explanation,
            only_if_most: None,
            otherwise: None,
        }
    }
}

pub fn unexplained(what: &str) -> Explanation {
    Cause::Unexplained.says(format!("{what}, and no known mistake explains it"))
}

/// Adds a section's mismatches to the judgement. `cut_short` is the finding that stands for the
/// end of the file, if the file has stopped too early.
pub fn explain(
    inferred: &Inferred,
    mismatches: &[Mismatch],
    judgement: &mut Judgement,
    label: &impl Fn(Occurrence) -> Occurrence,
) {
    let mut explanations = explain_wrong_code(inferred, mismatches);
    let roots: Vec<Option<Root>> = root_of(inferred, mismatches);
    let mut findings = vec![None; mismatches.len()];
    for (index, mismatch) in mismatches
        .iter()
        .enumerate()
        .filter(|&(index, _)| roots[index].is_none())
    {
        let own = explanations
            .remove(&index)
            .unwrap_or_else(|| vec![records::explain(inferred, mismatch)]);
        let occurrence = label(mismatch.occurrence.clone());
        let reported = own
            .into_iter()
            .map(|explanation| judgement.report(explanation, occurrence.clone()));
        findings[index] = reported.collect::<Vec<_>>().first().copied();
    }
    let mut cut_short = None;
    for (index, mismatch) in mismatches.iter().enumerate() {
        let finding = match roots[index] {
            None => findings[index],
            Some(Root::Mismatch(root)) => findings[root],
            Some(Root::CutShort) => Some(*cut_short.get_or_insert_with(|| {
                let (explanation, occurrence) = records::cut_short(mismatches, &roots);
                judgement.report(explanation, label(occurrence))
            })),
        };
        judgement
            .charges
            .extend(finding.map(|finding| (mismatch.charge, finding)));
    }
}

/// The explanations of each wrong item, by the index of its mismatch.
fn explain_wrong_code(
    inferred: &Inferred,
    mismatches: &[Mismatch],
) -> HashMap<usize, Vec<Explanation>> {
    let Inferred {
        section,
        answer,
        counter,
    } = inferred;
    let addressed = section
        .symbols
        .iter()
        .filter(|symbol| symbol.meaning.from.is_none());
    let labels = addressed
        .filter_map(|symbol| Some((counter.address(symbol.meaning.to?), &*symbol.name)))
        .collect();
    let mut tried = Vec::new();
    for (index, mismatch) in mismatches
        .iter()
        .enumerate()
        .filter(|(_, it)| it.fact == Fact::WrongCode)
    {
        let Some((item, found)) = mismatch
            .item
            .and_then(|item| Some((item, answer.found[item].as_ref()?)))
        else {
            continue;
        };
        let right = inferred.right_codes(item);
        let wrong = WrongItem {
            section,
            item: &section.items[item],
            expected: &right[0],
            actual: &found.digits,
            addresses: counter.addresses_for(section, item),
            labels: &labels,
        };
        let arithmetic = match wrong.item.role {
            ItemRole::Instruction => {
                section
                    .rules()
                    .arithmetic(wrong.expected, &wrong.addresses, section.target())
            }
            _ => None,
        };
        tried.push((index, hypotheses(&wrong).unwrap_or_default(), arithmetic));
    }
    // For each hypothesis about a kind of item: how many it fits, and how many there are.
    let mut support = HashMap::<String, (usize, usize)>::default();
    for hypothesis in tried.iter().flat_map(|(_, hypotheses, _)| hypotheses) {
        let Some(is_of_kind) = hypothesis.only_if_most else {
            continue;
        };
        let of_kind = || {
            section
                .loaded()
                .filter(|&index| answer.found[index].is_some() && is_of_kind(&section.items[index]))
                .count()
        };
        support
            .entry(hypothesis.explanation.message.clone())
            .or_insert_with(|| (0, of_kind()))
            .0 += 1;
    }
    let settle = |hypothesis: Hypothesis| match support.get(&hypothesis.explanation.message) {
        Some(&(fits, of_kind)) if fits < 2 || 4 * fits < 3 * of_kind => hypothesis.otherwise,
        _ => Some(hypothesis.explanation),
    };
    let explained = tried.into_iter().map(|(index, hypotheses, arithmetic)| {
        // The digits are reproduced only if every part of the explanation holds.
        let settled: Option<Vec<Explanation>> = hypotheses.into_iter().map(settle).collect();
        let mut explanations = settled
            .filter(|all| !all.is_empty())
            .unwrap_or_else(|| vec![unexplained("the object code differs")]);
        for explanation in &mut explanations {
            explanation.because = explanation.because.take().or(arithmetic.clone());
        }
        (index, explanations)
    });
    explained.collect()
}

/// The mistakes that together give the student's digits.
fn hypotheses(wrong: &WrongItem) -> Option<Vec<Hypothesis>> {
    let alone = |explanation: Explanation| vec![explanation.into()];
    let by_machine = || match wrong.item.role {
        ItemRole::Instruction => wrong.section.rules().explain_instruction(wrong),
        _ => digits::constant(wrong).map(|hypothesis| vec![hypothesis]),
    };
    let by_digits = || {
        digits::placeholder(wrong)
            .or_else(|| digits::spelling(wrong))
            .map(alone)
    };
    // An instruction in a longer format also looks like one with digits added.
    if wrong.actual.len() > wrong.expected.len() && wrong.item.role == ItemRole::Instruction {
        by_machine().or_else(by_digits)
    } else {
        by_digits().or_else(by_machine)
    }
}
