//! One expected section beside its partner: the header, the names and the entry point.

use std::collections::{BTreeMap, BTreeSet};

use super::align::{LAST_SPACE, Shifts, shifted};
use crate::grade::finding::{Cause, Finding};
use crate::grade::reference::{Item, Reference, Section};
use crate::image::Image;
use crate::isa::{Location, Named, PerSegment, Segment, Target};
use crate::object::{Binding, Definition, Module, ObjectFile, Record};
use crate::source::Span;
use crate::view::code;

pub struct Pair<'a> {
    pub expected: &'a Section,
    pub actual: &'a Module,
    file: &'a ObjectFile,
    /// The records of the actual section.
    records: &'a [(Record, Span)],
    /// The actual bytes, with faulty records mended.
    pub images: PerSegment<Image>,
    pub shifts: Shifts,
    pub findings: Vec<Finding>,
    is_first: bool,
    is_one_of_several: bool,
    /// How many items the whole reference has.
    pub total_items: usize,
}

impl<'a> Pair<'a> {
    pub fn new(
        reference: &'a Reference,
        index: usize,
        file: &'a ObjectFile,
        partner: usize,
        total_items: usize,
    ) -> Self {
        let position = |module: &Module| {
            file.records
                .partition_point(|(_, span)| *span < module.span)
        };
        let records = &file.records[position(&file.modules[partner])
            ..file
                .modules
                .get(partner + 1)
                .map_or(file.records.len(), position)];
        let (images, shifts, findings) = Default::default();
        let expected = &reference.sections[index];
        let actual = &file.modules[partner];
        let is_one_of_several = reference.sections.len() > 1;
        Pair {
            expected,
            actual,
            file,
            records,
            images,
            shifts,
            findings,
            is_first: index == 0,
            is_one_of_several,
            total_items,
        }
    }

    /// Gathers the findings, and returns how many of the expected items can be recognised.
    pub fn compare(&mut self, end_line: Option<usize>) -> usize {
        let has_header = matches!(self.records[0].0, Record::Header { .. });
        self.compare_start(has_header);
        self.load_text();
        let mut explained: BTreeSet<Location> = self.align().into_iter().collect();
        let recognised = self.compare_bytes(&mut explained);
        self.compare_modifications(&explained);
        self.compare_names();
        if has_header
            && !self
                .findings
                .iter()
                .any(|finding| finding.key == LAST_SPACE)
        {
            self.compare_lengths();
        }
        if let Some(line) = end_line {
            self.compare_entry(line);
        }
        recognised
    }

    pub fn target(&self) -> Target {
        self.expected.module.target
    }

    fn compare_start(&mut self, has_header: bool) {
        let wanted = self.expected.module.start;
        let given = self.actual.start;
        if wanted == given || !has_header {
            return;
        }
        let finding = match format!("{wanted:X}").parse::<u32>() {
            Ok(decimal) if given == decimal => Cause::DecimalStart
                .says("START was read as decimal, which shifts every address")
                .because(format!(
                    "START's operand is hex, and decimal {wanted:X} is hex {given:X}"
                )),
            _ => Cause::StartAddress
                .says("the program starts at another address")
                .because("the Header record gives START's operand, in hex"),
        };
        self.report_on_header(
            finding.between(self.target().address(wanted), self.target().address(given)),
        );
        // If only the header is wrong, the text is still where it should be.
        let first_text = |module: &Module| module.text.iter().map(|text| text.at).min();
        if first_text(self.actual) != first_text(&self.expected.module) {
            self.shifts.set(
                Segment::Text.at(wanted),
                i64::from(given) - i64::from(wanted),
            );
        }
    }

    fn load_text(&mut self) {
        let texts = || {
            self.records.iter().filter_map(|(record, span)| {
                if let Record::Text(text) = record {
                    Some((text, *span))
                } else {
                    None
                }
            })
        };
        let mut covered = PerSegment::<Image>::default();
        if !texts().all(|(text, _)| text.is_whole()) {
            for (text, _) in texts().filter(|(text, _)| text.is_whole()) {
                covered[text.at.segment].write(text.at.offset, &text.bytes);
            }
        }
        for (text, span) in texts().collect::<Vec<_>>() {
            let mended =
                (!text.is_whole()).then(|| self.repair(text, span, &covered[text.at.segment]));
            self.images[text.at.segment]
                .write(text.at.offset, mended.as_ref().unwrap_or(&text.bytes));
        }
    }

    fn compare_lengths(&mut self) {
        for segment in Segment::MOVABLE {
            let extent = self.expected.module.extent(segment);
            let given = self.actual.lengths[segment];
            let [start, end] = [extent.start, extent.end]
                .map(|offset| self.shifts.apply(segment.at(offset)).offset);
            if given != extent.len() as u32 && given != end.wrapping_sub(start) {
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

    fn compare_entry(&mut self, line: usize) {
        let entry = |module: &Module| {
            let labelled = module
                .target
                .entry_labels()
                .iter()
                .find_map(|label| module.definitions.iter().find(|d| *d.name == **label));
            labelled
                .map(|label| label.at)
                .or(module.entry)
                .or(self.is_first.then(|| Segment::Text.at(module.start)))
        };
        let wanted = entry(&self.expected.module);
        let given = entry(self.actual);
        if given != wanted && given != wanted.map(|at| self.shifts.apply(at)) {
            let spell = |entry: Option<Location>| {
                entry.map_or("none".into(), |at| self.target().address(at.offset))
            };
            let finding = Cause::EntryPoint
                .says("the End record gives another entry point")
                .between(spell(wanted), spell(given));
            let finding = finding
                .because("it is the value of END's operand, in the one section that holds it");
            self.findings.push(Finding {
                address: wanted.map(|at| self.target().address(at.offset)),
                actual_line: Some(line),
                section: self.name(),
                ..finding
            });
        }
    }

    fn compare_names(&mut self) {
        let (expected, actual) = (&self.expected.module, self.actual);
        let is_linked = self.is_one_of_several
            || !expected.definitions.is_empty()
            || !expected.references.is_empty();
        if is_linked
            && !self.target().is_mips()
            && expected.name != actual.name
            && !actual.name.is_empty()
        {
            self.report_on_header(
                Cause::SectionName
                    .says("the section has another name")
                    .between(&*expected.name, &*actual.name),
            );
        }
        let spell = |definition: Option<&Definition>| {
            definition.map_or("nothing".into(), |d| {
                format!(
                    "{} at {}, {}",
                    d.name,
                    expected.target.address(d.at.offset),
                    d.binding.name()
                )
            })
        };
        let (wanted, given) = (by_name(expected), by_name(actual));
        for name in wanted.keys().chain(given.keys()).collect::<BTreeSet<_>>() {
            let wanted = wanted.get(name).copied();
            let given = given.get(name).copied();
            let agree = match (wanted, given) {
                (Some(wanted), Some(given)) => {
                    wanted.binding == given.binding
                        && [wanted.at, self.shifts.apply(wanted.at)].contains(&given.at)
                }
                // More plain labels change nothing that worked without them.
                (None, Some(given)) => given.binding == Binding::Implicit,
                _ => false,
            };
            if !agree {
                let finding = Cause::Definition
                    .says("a Define record is wrong or missing")
                    .between(spell(wanted), spell(given))
                    .keyed(given.is_some());
                let address = wanted.map(|d| expected.target.address(d.at.offset));
                let line = self.line(given.map_or(actual.span, |d| d.span));
                self.findings.push(Finding {
                    address,
                    actual_line: Some(line),
                    section: self.name(),
                    ..finding
                });
            }
        }
        let [wanted, given] = [expected, actual].map(imports);
        if wanted != given {
            let [wanted, given] = [wanted, given].map(|names| {
                if names.is_empty() {
                    "nothing".into()
                } else {
                    Vec::from_iter(names).join(", ")
                }
            });
            self.report_on_header(
                Cause::Reference
                    .says("the Refer records name other symbols")
                    .between(wanted, given),
            );
        }
    }

    /// The actual bytes from an address on, as far as they are written.
    pub fn actual_bytes(&self, at: Location, length: usize) -> Vec<u8> {
        (0..length)
            .map_while(|index| self.images[at.segment].get(at.plus(index).offset))
            .collect()
    }

    /// The expected address for an actual one, allowing for another start address.
    pub fn unshifted(&self, at: Location) -> Location {
        shifted(
            at,
            -self.shifts.at(at.segment.at(self.expected.module.start)),
        )
    }

    pub fn item_at(&self, at: Location) -> Option<&'a Item> {
        let items = &self.expected.items;
        items[..items.partition_point(|item| item.at <= at)]
            .last()
            .filter(|item| at <= item.last())
    }

    /// An item's bytes, and what they decode to if it is an instruction.
    pub fn show(&self, item: &Item, bytes: &[u8], at: Location) -> String {
        const LONGEST: usize = 16;
        let text = self
            .target()
            .describe(bytes, at.offset)
            .map_or("not an instruction".into(), |(text, _)| text);
        match bytes.len() {
            0 => "nothing".into(),
            length if item.is_instruction => format!(
                "{:<8}  {text}",
                code(bytes, 0..0, length == 4, self.target())
            ),
            length => {
                code(
                    &bytes[..length.min(LONGEST)],
                    0..0,
                    length == 4,
                    self.target(),
                ) + if length > LONGEST { "..." } else { "" }
            }
        }
    }

    fn name(&self) -> Option<String> {
        self.is_one_of_several
            .then(|| self.expected.module.name.to_string())
    }

    fn line(&self, span: Span) -> usize {
        self.file.files.place(span).line_number()
    }

    fn report_on_header(&mut self, finding: Finding) {
        let address = Some(self.target().address(self.expected.module.start));
        self.findings.push(Finding {
            address,
            actual_line: Some(self.line(self.actual.span)),
            section: self.name(),
            ..finding
        });
    }

    /// Reports a finding about the item at an expected address, on the last record to write it.
    pub fn report(&mut self, finding: Finding, at: Location) {
        // Later findings with this root give only their address, so they need no search.
        let is_repeat = self
            .findings
            .iter()
            .rev()
            .take(64)
            .any(|other| (other.cause, &other.key) == (finding.cause, &finding.key));
        let last = self.shifts.apply(self.item_at(at).map_or(at, Item::last));
        let texts = || {
            self.actual
                .text
                .iter()
                .rev()
                .filter(|text| text.at.segment == at.segment && text.at <= last)
        };
        let writer = || {
            texts()
                .find(|text| last < text.at.plus(text.bytes.len()))
                .or_else(|| texts().max_by_key(|text| text.at))
        };
        let span = (!is_repeat && self.findings.len() < 4096)
            .then(writer)
            .flatten()
            .map_or(self.actual.span, |text| text.span);
        self.report_on_line(finding, at, span);
    }

    pub fn report_on_line(&mut self, finding: Finding, at: Location, span: Span) {
        let (line, statement) = self
            .item_at(at)
            .and_then(|item| item.statement.clone())
            .unzip();
        let section = self
            .name()
            .or_else(|| (at.segment != Segment::Text).then(|| at.segment.name().to_owned()));
        self.findings.push(Finding {
            address: Some(self.target().address(at.offset)),
            line,
            statement,
            actual_line: Some(self.line(span)),
            section,
            ..finding
        });
    }
}

fn by_name(module: &Module) -> BTreeMap<&str, &Definition> {
    module
        .definitions
        .iter()
        .rev()
        .map(|definition| (&*definition.name, definition))
        .collect()
}

/// The names that a module takes from others.
fn imports(module: &Module) -> BTreeSet<String> {
    let own: BTreeSet<&str> = module
        .definitions
        .iter()
        .map(|definition| &*definition.name)
        .collect();
    let declared = module
        .references
        .iter()
        .filter(|reference| !own.contains(&*reference.name))
        .map(|reference| {
            let next = reference
                .next
                .as_ref()
                .map(|next| format!(" (the next {next})"))
                .unwrap_or_default();
            format!(
                "{}{}{next}",
                reference.name,
                if reference.weak { " (weak)" } else { "" }
            )
        });
    let needs = module
        .needs
        .iter()
        .map(|file| format!("the shared object {file}"));
    declared.chain(needs).collect()
}
