//! What the records say of addresses: the start, the lengths, each Text record's place and the entry point.

use super::pair::Pair;
use super::slip::forgotten_block;
use super::tape::Spanned;
use crate::grade::finding::{Cause, Finding};
use crate::grade::section::Kind;
use crate::isa::{Location, Segment};
use crate::object::{Module, Record};

/// Whether a number's hex digits are the decimal digits of another.
pub fn is_in_decimal(given: u32, wanted: u32) -> bool {
    given != wanted && format!("{given:X}") == wanted.to_string()
}

impl Pair<'_> {
    pub(super) fn compare_start(&mut self) {
        let (wanted, given) = (self.expected.module.start, self.actual.start);
        if wanted == given || !self.has_header() {
            return;
        }
        let finding = if is_in_decimal(wanted, given) {
            Cause::DecimalStart
                .says("START was read as decimal, which shifts every address")
                .because(format!(
                    "START's operand is hex, and decimal {wanted:X} is hex {given:X}"
                ))
        } else {
            Cause::StartAddress
                .says("the program starts at another address")
                .because("the Header record gives START's operand, in hex")
        };
        let [wanted, given] = [wanted, given].map(|address| self.target().address(address));
        self.report_on_header(finding.between(wanted, given));
    }

    pub(super) fn compare_lengths(&mut self) {
        for segment in Segment::MOVABLE {
            let (extent, given) = (
                self.expected.module.extent(segment),
                self.actual.lengths[segment],
            );
            let [start, end] = [extent.start, extent.end]
                .map(|offset| self.drift.apply(segment.at(offset)).offset);
            if self.has_header() && given != extent.len() as u32 && given != end.wrapping_sub(start)
            {
                let [start, end, wanted, given] =
                    [extent.start, extent.end, extent.len() as u32, given]
                        .map(|number| self.target().address(number));
                let finding = Cause::HeaderLength
                    .says("the Header record gives another length")
                    .because(format!("the end {end} less the start {start} is {wanted}"));
                self.report_on_header(finding.between(wanted, given));
            }
        }
    }

    pub(super) fn compare_record_addresses(&mut self) {
        let items = &self.expected.items;
        for claim in std::mem::take(&mut self.text.claims) {
            let at = items[claim.item].at;
            let wanted = self.drift.apply(at).offset;
            if wanted == claim.at.offset {
                continue;
            }
            if self
                .expected
                .lacks_block_origin(i64::from(claim.at.offset) - i64::from(wanted))
            {
                self.report(forgotten_block(), at, claim.span);
                continue;
            }
            let rule = if is_in_decimal(claim.at.offset, wanted) {
                "the address is written in hex, and this is decimal"
            } else if claim.at.offset.wrapping_add(self.actual.start) == wanted {
                "it is an address, and is not counted from the program's start"
            } else {
                "a Text record gives the address of its first byte"
            };
            let [wanted, given] =
                [wanted, claim.at.offset].map(|address| self.target().address(address));
            let finding = Cause::TextAddress.says("this Text record is loaded at another address");
            self.report(finding.between(wanted, given).because(rule), at, claim.span);
        }
        if !self.has_finding(Cause::BlockLayout) {
            self.compare_record_ends();
        }
    }

    fn compare_record_ends(&mut self) {
        let items = &self.expected.items;
        for (before, index) in std::mem::take(&mut self.text.neighbours) {
            let skips_space = index < before
                || items[before + 1].kind == Kind::Space
                || items[before].stretch != items[index].stretch;
            let size = self.text.found[before]
                .as_ref()
                .map_or(0, |found| found.digits.len() / 2);
            let reached = |size| self.drift.apply(items[before].at).plus(size);
            let is_apart = ![reached(size), reached(items[before].bytes.len())]
                .contains(&self.drift.apply(items[index].at));
            if skips_space && is_apart && items[before].end() != items[index].at {
                let finding = Cause::TextAddress.says("this is loaded straight after what comes before it in its Text record")
                    .because("a Text record ends wherever the location counter jumps: at reserved space, ORG and USE");
                self.report_item(finding, index);
            }
        }
    }

    pub(super) fn compare_length_columns(&mut self, texts: &[Spanned]) {
        for &(text, span) in texts {
            if !text.is_whole() && !self.slipped_records.contains(&span) {
                let finding = Cause::TextLength.says("the length column disagrees with the object code")
                    .between(format!("{:02X}", text.bytes.len()), format!("{:02X}", text.declared))
                    .because("the length is the number of bytes, which is half the number of digits, in hex");
                self.report_record(finding, Some(text.at.offset), span);
            }
        }
    }

    pub(super) fn compare_entry(&mut self) {
        let Some(&(_, span)) = self
            .records
            .iter()
            .find(|(record, _)| matches!(record, Record::End(_)))
        else {
            return;
        };
        let entry = |module: &Module| {
            let named = |label: &&str| module.definitions.iter().find(|d| *d.name == **label);
            let labelled = module
                .target
                .architecture()
                .entry_labels
                .iter()
                .find_map(named);
            let start = self.is_first().then(|| Segment::Text.at(module.start));
            labelled.map(|label| label.at).or(module.entry).or(start)
        };
        let (wanted, given) = (entry(&self.expected.module), entry(self.actual));
        if given != wanted && given != wanted.map(|at| self.drift.apply(at)) {
            let spell = |entry: Option<Location>| {
                entry.map_or("none".into(), |at| self.target().address(at.offset))
            };
            let finding = Cause::EntryPoint
                .says("the End record gives another entry point")
                .between(spell(wanted), spell(given))
                .because("it is the value of END's operand, in the one section that holds it");
            self.report_record(finding, wanted.map(|at| at.offset), span);
        }
    }

    pub(super) fn report_on_header(&mut self, finding: Finding) {
        self.report_record(finding, Some(self.expected.module.start), self.actual.span);
    }
}
