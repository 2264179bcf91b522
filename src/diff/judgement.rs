//! The result of a comparison: findings for the student, and charges for a score.

use foldhash::HashMap;

use super::finding::{Cause, Explanation, Finding, Occurrence};

/// The parts of an answer that a rubric gives weights to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    Form,
    Bytes,
    Relocation,
    Linkage,
    Entry,
    Layout,
    Runs,
}

/// How much one mismatch spoils. It does not depend on how the mismatch is explained.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charge {
    pub aspect: Aspect,
    /// For bytes, relocation and linkage, this counts items, fields and names. For the other
    /// aspects, it is a share from 0 to 1.
    pub amount: f64,
}

/// How many things the reference has that can be wrong.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// Instructions and constants, or the rows of a table.
    pub items: usize,
    pub relocated_fields: usize,
    pub names: usize,
}

#[derive(Debug, Default)]
pub struct Judgement {
    pub findings: Vec<Finding>,
    /// Each charge, with the index of the finding that reports it.
    pub charges: Vec<(Charge, usize)>,
    pub totals: Totals,
    /// The answer could not be compared with the reference at all.
    pub is_hopeless: bool,
    by_message: HashMap<(Cause, String), usize>,
}

impl Totals {
    pub fn of_items(items: usize) -> Totals {
        Totals {
            items,
            ..Totals::default()
        }
    }
}

impl Aspect {
    /// Every aspect but the runs. The bytes come first.
    pub const OF_RECORDS: [Aspect; 6] = [
        Aspect::Bytes,
        Aspect::Form,
        Aspect::Relocation,
        Aspect::Linkage,
        Aspect::Entry,
        Aspect::Layout,
    ];

    pub fn charge(self, amount: f64) -> Charge {
        Charge {
            aspect: self,
            amount,
        }
    }
}

impl Judgement {
    pub fn new(totals: Totals) -> Judgement {
        Judgement {
            totals,
            ..Judgement::default()
        }
    }

    /// The judgement on an answer that has nothing right in it.
    pub fn hopeless(explanation: Explanation, occurrence: Occurrence) -> Judgement {
        let mut judgement = Judgement::new(Totals::of_items(1));
        judgement.add(Aspect::Bytes.charge(1.0), explanation, occurrence);
        Judgement {
            is_hopeless: true,
            ..judgement
        }
    }

    pub fn unreadable(reason: impl Into<String>) -> Judgement {
        Judgement::hopeless(Cause::Unreadable.says(reason), Occurrence::default())
    }

    /// Reports a mismatch and charges for it. Returns the index of its finding.
    pub fn add(
        &mut self,
        charge: Charge,
        explanation: Explanation,
        occurrence: Occurrence,
    ) -> usize {
        let finding = self.report(explanation, occurrence);
        self.charges.push((charge, finding));
        finding
    }

    /// Adds an occurrence to the finding that has this explanation. Unexplained mismatches have
    /// nothing in common, so each gets a finding of its own.
    pub fn report(&mut self, explanation: Explanation, occurrence: Occurrence) -> usize {
        let next = self.findings.len();
        let index = match explanation.cause {
            Cause::Unexplained => next,
            cause => *self
                .by_message
                .entry((cause, explanation.message.clone()))
                .or_insert(next),
        };
        match self.findings.get_mut(index) {
            Some(finding) => finding.occurrences.push(occurrence),
            None => self.findings.push(explanation.at(occurrence)),
        }
        index
    }
}
