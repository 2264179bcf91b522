//! One expected section beside its partner, and the order in which they are compared.

use std::collections::BTreeSet;
use std::ops::Range;

use super::drift::Drift;
use super::tape::Spanned;
use super::text::Text;
use crate::grade::finding::{Cause, Finding};
use crate::grade::reference::Reference;
use crate::grade::section::{Item, Section};
use crate::isa::{Location, Named, Segment, Target};
use crate::object::{Module, ObjectFile, Record, TextRecord};
use crate::source::Span;

pub struct Pair<'a> {
    reference: &'a Reference,
    pub expected: &'a Section,
    pub actual: &'a Module,
    file: &'a ObjectFile,
    /// The records of the actual section.
    pub records: &'a [(Record, Span)],
    pub text: Text<'a>,
    pub drift: Drift<'a>,
    /// The amounts by which anything has moved, once the drift is known.
    pub shifts: BTreeSet<i64>,
    /// For each item, whether the location counter follows the size of its object code.
    pub is_counted: Vec<bool>,
    /// The items whose faults may account for their modifications.
    pub faulty_items: BTreeSet<usize>,
    /// The records whose lost or extra digits account for their length column.
    pub slipped_records: BTreeSet<Span>,
    /// Where code is loaded that the program lacks, and that may have modifications of its own.
    pub inserted: Vec<Range<Location>>,
    pub findings: Vec<Finding>,
    causes: BTreeSet<Cause>,
}

/// The findings for the section `partner` of a file, and how many expected items can be recognised in it.
pub fn compare_sections(
    reference: &Reference,
    expected: &Section,
    file: &ObjectFile,
    partner: usize,
) -> (Vec<Finding>, usize) {
    let actual = &file.modules[partner];
    let position = |module: &Module| {
        file.records
            .partition_point(|(_, span)| *span < module.span)
    };
    let end = file
        .modules
        .get(partner + 1)
        .map_or(file.records.len(), position);
    let records = &file.records[position(actual)..end];
    let texts: Vec<Spanned> = records
        .iter()
        .filter_map(|(record, span)| Some((record.as_text()?, *span)))
        .filter(|(text, _)| !text.digits().is_empty())
        .collect();

    // Records that load the right bytes are right, however they are cut, ordered and overlaid.
    let difference = first_difference(expected, actual);
    let tidy = tidy_records(expected);
    let tidy: Vec<Spanned> = tidy.iter().map(|text| (text, actual.span)).collect();
    let is_right = difference.is_none() && texts.iter().all(|(text, _)| text.odd_digit.is_none());

    let mut pair = Pair {
        reference,
        expected,
        actual,
        file,
        records,
        text: Text::new(expected, if is_right { &tidy } else { &texts }),
        drift: Drift::none(expected),
        shifts: BTreeSet::new(),
        is_counted: vec![false; expected.items.len()],
        faulty_items: BTreeSet::new(),
        slipped_records: BTreeSet::new(),
        inserted: Vec::new(),
        findings: Vec::new(),
        causes: BTreeSet::new(),
    };
    pair.compare_start();
    let strays = pair.apply_fixups();
    pair.explain_addresses();
    pair.shifts = pair.drift.amounts();
    pair.report_strays(strays);
    pair.compare_items();
    pair.compare_record_addresses();
    if let Some(at) = difference.filter(|_| pair.findings.is_empty()) {
        let finding = Cause::TextAddress
            .says("another byte is loaded here")
            .because("look for Text records that overlap, or leave a gap");
        pair.report_item(finding, expected.index_at(at));
    }
    pair.compare_length_columns(&texts);
    pair.compare_modifications();
    pair.compare_names();
    pair.compare_lengths();
    pair.compare_entry();
    let recognised = pair.recognised();
    (pair.findings, recognised)
}

/// The first address at which the two load different things.
fn first_difference(expected: &Section, actual: &Module) -> Option<Location> {
    let images = actual.images();
    let segment = Segment::ALL
        .into_iter()
        .find(|&segment| expected.images[segment] != images[segment])?;
    let (wanted, given) = (&expected.images[segment], &images[segment]);
    let addresses = wanted
        .bytes()
        .chain(given.bytes())
        .map(|(address, _)| address);
    let first = addresses
        .filter(|&address| wanted.get(address) != given.get(address))
        .min()?;
    Some(segment.at(first))
}

/// A record for each unbroken stretch of the expected bytes.
fn tidy_records(expected: &Section) -> Vec<TextRecord> {
    let runs = expected
        .items
        .chunk_by(|a, b| !a.bytes.is_empty() && !b.bytes.is_empty());
    let record = |run: &[Item]| {
        let bytes: Vec<u8> = run.iter().flat_map(|item| &item.bytes).copied().collect();
        TextRecord {
            at: run[0].at,
            declared: bytes.len(),
            bytes,
            ..TextRecord::default()
        }
    };
    runs.filter(|run| !run[0].bytes.is_empty())
        .map(record)
        .collect()
}

impl Pair<'_> {
    pub fn target(&self) -> Target {
        self.expected.module.target
    }

    pub fn has_header(&self) -> bool {
        matches!(self.records[0].0, Record::Header { .. })
    }

    pub fn is_first(&self) -> bool {
        std::ptr::eq(self.expected, &self.reference.sections[0])
    }

    pub fn is_one_of_several(&self) -> bool {
        self.reference.sections.len() > 1
    }

    /// The part of the whole reference that one item is.
    pub fn item_share(&self) -> f64 {
        1.0 / self.reference.loaded_items as f64
    }

    /// Whether a number that is out by `error` may be an address, or the distance between two,
    /// in the layout that the actual program has.
    pub fn follows_from_drift(&self, error: i64) -> bool {
        const MOST_TRIED: usize = 64;
        error != 0
            && self
                .shifts
                .iter()
                .take(MOST_TRIED)
                .any(|shift| self.shifts.contains(&(shift + error)))
    }

    pub fn has_finding(&self, cause: Cause) -> bool {
        self.causes.contains(&cause)
    }

    /// Reports a finding about an item, on the last record to write it or the one before.
    pub fn report_item(&mut self, finding: Finding, index: usize) {
        const MOST_TRIED: usize = 64;
        let found = self.text.found[..=index]
            .iter()
            .rev()
            .take(MOST_TRIED)
            .flatten()
            .next();
        let span = found.map_or(self.actual.span, |found| found.span);
        let start = Segment::Text.at(self.expected.module.start);
        self.report(finding, self.expected.items[index].at.max(start), span);
    }

    /// Reports a finding about an expected address, with the statement there.
    pub fn report(&mut self, finding: Finding, at: Location, span: Span) {
        let (line, statement) = self.expected.item_at(at).statement.clone().unzip();
        let segment = (at.segment != Segment::Text).then(|| at.segment.name().to_owned());
        self.report_record(
            Finding {
                line,
                statement,
                section: segment,
                ..finding
            },
            Some(at.offset),
            span,
        );
    }

    /// Reports a finding about a record as a whole.
    pub fn report_record(&mut self, finding: Finding, address: Option<u32>, span: Span) {
        let name = self
            .is_one_of_several()
            .then(|| self.expected.module.name.to_string());
        self.causes.insert(finding.cause);
        self.findings.push(Finding {
            address: address.map(|address| self.target().address(address)),
            actual_line: Some(self.file.files.place(span).line_number()),
            section: name.or(finding.section),
            ..finding
        });
    }
}
