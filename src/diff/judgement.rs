//! The result of a comparison: findings for the student, and charges for a score.

use foldhash::HashMap;

use super::finding::{Cause, Explanation, Finding, Occurrence};

/// What an item that is half right counts for. A missing item counts for 1.
pub const HALF: f64 = 0.5;
/// With more findings than these, the findings of a cause are put together.
const MOST_FINDINGS: usize = 8;
const MOST_OF_ONE_CAUSE: usize = 2;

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
    /// The student's addresses are wrong in an unknown way, so some operands may be right for them.
    pub may_blame_right_operands: bool,
    /// The first finding about the location counter. Its words say how certain its place is.
    pub of_counter: Option<usize>,
    by_words: HashMap<(Cause, String, Option<String>), usize>,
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

    /// Reports a difference and charges for it. Returns the index of its finding.
    pub fn add(&mut self, charge: Charge, explanation: Explanation, place: Occurrence) -> usize {
        let finding = self.report(explanation, place);
        self.charges.push((charge, finding));
        finding
    }

    /// Each of these faults of a table spoils half of a row.
    pub fn add_faults(&mut self, faults: Vec<Finding>) {
        for mut fault in faults {
            let place = fault.occurrences.remove(0);
            self.add(Aspect::Bytes.charge(HALF), fault.explanation, place);
        }
    }

    /// Adds an occurrence to the finding that has this explanation.
    pub fn report(&mut self, explanation: Explanation, occurrence: Occurrence) -> usize {
        let Explanation { message, why, .. } = explanation.clone();
        let words = (explanation.cause, message, why);
        let index = *self.by_words.entry(words).or_insert(self.findings.len());
        match self.findings.get_mut(index) {
            Some(finding) if finding.occurrences.last() == Some(&occurrence) => {}
            Some(finding) => finding.occurrences.push(occurrence),
            None => self.findings.push(explanation.at(occurrence)),
        }
        index
    }

    /// An item that is half right counts as a half.
    pub fn wrong_items(&self) -> f64 {
        let mut items = 0.0;
        for (charge, _) in &self.charges {
            if charge.aspect == Aspect::Bytes {
                items += charge.amount;
            }
        }
        items
    }

    /// A program that cannot be loaded or started loses at least as much as for one wrong item.
    pub fn stops_the_program(&mut self, finding: usize) {
        let lacking = 1.0 - self.wrong_items();
        if lacking > 0.0 {
            self.charges.push((Aspect::Bytes.charge(lacking), finding));
        }
    }

    /// Adds the findings of another part of the same file, unless this part has their cause too.
    pub fn absorb(&mut self, other: Judgement) {
        let known = Vec::from_iter(self.findings.iter().map(|it| it.explanation.cause));
        let mut new_indexes = Vec::new();
        for finding in other.findings {
            let is_new = !known.contains(&finding.explanation.cause);
            new_indexes.push(is_new.then_some(self.findings.len()));
            self.findings.extend(is_new.then_some(finding));
        }
        for (charge, finding) in other.charges {
            self.charges
                .extend(new_indexes[finding].map(|index| (charge, index)));
        }
    }

    /// Where a student would get a flood of findings, each cause gets only one.
    pub fn finished(mut self) -> Judgement {
        let findings = std::mem::take(&mut self.findings);
        let mut counts = HashMap::<Cause, usize>::default();
        let of_counter = self.of_counter;
        for (index, finding) in findings.iter().enumerate() {
            let count = counts.entry(finding.explanation.cause).or_default();
            *count += usize::from(Some(index) != of_counter);
        }
        let is_flood = findings.len() > MOST_FINDINGS;
        let (mut merged, mut new_indexes) = (HashMap::default(), Vec::new());
        for (old_index, mut finding) in findings.into_iter().enumerate() {
            let (cause, mut index) = (finding.explanation.cause, self.findings.len());
            let is_too_many = counts[&cause] > MOST_OF_ONE_CAUSE || is_flood && counts[&cause] > 1;
            if is_too_many && Some(old_index) != of_counter {
                index = *merged.entry(cause).or_insert(index);
                let (first, rest) = cause.meaning().trim_end_matches('.').split_at(1);
                finding.explanation = cause.says(first.to_lowercase() + rest);
            }
            match self.findings.get_mut(index) {
                Some(first) => first.occurrences.extend(finding.occurrences),
                None => self.findings.push(finding),
            }
            new_indexes.push(index);
        }
        let may_blame_right_operands = std::mem::take(&mut self.may_blame_right_operands);
        for finding in &mut self.findings {
            let Explanation { cause, why, .. } = &finding.explanation;
            if may_blame_right_operands && *cause == Cause::Displacement && why.is_none() {
                let note = "an address or a length is wrong too, so your counter may be the cause";
                finding.explanation = finding.explanation.clone().with_note(note);
            }
            // One record may be malformed in several ways.
            if finding.occurrences.iter().all(|it| it.address.is_none())
                && finding.explanation.cause == Cause::MalformedRecord
            {
                finding.occurrences.sort_by_key(|place| place.line);
                finding.occurrences.dedup_by_key(|place| place.line);
            }
        }
        for (_, finding) in &mut self.charges {
            *finding = new_indexes[*finding];
        }
        self.of_counter = of_counter.map(|index| new_indexes[index]);
        self.by_words.clear();
        self
    }
}
