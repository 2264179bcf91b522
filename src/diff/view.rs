//! Findings as text and as JSON.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Serialize;

use super::finding::{Cause, Evidence, Finding, Occurrence};
use super::machine::field_pairs;
use super::read::cells::without_colours;
use crate::isa::Target;
use crate::source::{Source, count, printable};
use crate::view::{object_code, screenshot, sketches};
use crate::vm::Picture;

/// So many further places of one finding are shown with their digits.
const MOST_OTHERS_SHOWN: usize = 8;
const MOST_ADDRESSES_KEPT: usize = 1000;
const LONGEST_QUOTE: usize = 100;

/// A finding in words. It needs neither of the two files any more.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ShownFinding {
    pub cause: Cause,
    /// What differs.
    pub message: String,
    /// The mistake behind it, if the whole file agrees with one.
    pub why: Option<String>,
    #[serde(flatten)]
    pub first: ShownOccurrence,
    /// The two instructions of the first place, field by field.
    pub fields: Vec<ShownField>,
    pub explanation: Option<String>,
    /// The addresses of the other places that have the same cause.
    pub also_at: Vec<String>,
    /// The first few of those places.
    pub others: Vec<ShownOccurrence>,
    /// In a grade: the points that it costs, of the task's 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// For a wrong screen: the expected picture and the actual one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub screens: Vec<ShownPicture>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ShownPicture {
    pub title: &'static str,
    pub text: String,
    /// A PNG file as a `data:` URL, unless the screen shows text.
    pub image: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ShownField {
    pub name: &'static str,
    pub expected: String,
    pub actual: String,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ShownOccurrence {
    pub address: Option<String>,
    /// The line of the reference's source, and its text.
    pub line: Option<usize>,
    pub statement: Option<String>,
    /// The line of the file that is being judged, and its text.
    pub actual_line: Option<usize>,
    pub actual_text: Option<String>,
    pub section: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

impl ShownFinding {
    /// `file` is the one that was judged, if there is one.
    pub fn new(finding: &Finding, target: Target, file: Option<&Source>) -> ShownFinding {
        let Finding {
            explanation,
            occurrences,
        } = finding;
        let mut shown = occurrences
            .iter()
            .map(|it| ShownOccurrence::new(it, finding.explanation.cause, target, file));
        let mut result = ShownFinding {
            cause: explanation.cause,
            message: explanation.message.clone(),
            why: explanation.why.clone(),
            first: shown.next().unwrap_or_default(),
            fields: Vec::new(),
            explanation: explanation.because.clone(),
            also_at: Vec::new(),
            others: shown.take(MOST_OTHERS_SHOWN).collect(),
            cost: None,
            screens: Vec::new(),
        };
        for other in occurrences.iter().skip(1).take(MOST_ADDRESSES_KEPT) {
            let address = other.address.map(|address| target.address(address));
            let section = other
                .section
                .as_deref()
                .filter(|&it| Some(it) != result.first.section.as_deref());
            let section = section.map_or(String::new(), |name| format!(" in {name}"));
            result
                .also_at
                .extend(address.map(|address| address + &section));
        }
        match occurrences
            .first()
            .map(|first| (&first.expected, &first.actual))
        {
            Some((Some(Evidence::Picture(expected)), Some(Evidence::Picture(actual)))) => {
                result.screens = shown_pictures([expected, actual]);
            }
            Some((
                Some(Evidence::Instruction(expected, _)),
                Some(Evidence::Instruction(actual, _)),
            )) => {
                result.fields = shown_fields(expected, actual, target);
            }
            _ => {}
        }
        result
    }

    /// The finding for a student who can submit again. It says where their own file is wrong, and
    /// shows nothing of the right answer.
    pub fn without_answers(&self) -> ShownFinding {
        use Cause::{LongRecord, MissedError, NotOnePass, RunFailed, Unreadable, WrongOutput};
        let own_part = |shown: &ShownOccurrence| ShownOccurrence {
            actual_line: shown.actual_line,
            actual_text: shown.actual_text.clone(),
            actual: shown.actual.clone(),
            ..ShownOccurrence::default()
        };
        // The other messages may name the right size, address or symbol.
        let (message, explanation) = match self.cause {
            LongRecord | MissedError | NotOnePass | RunFailed | Unreadable | WrongOutput => {
                (self.message.clone(), self.explanation.clone())
            }
            cause => (cause.meaning().to_owned(), None),
        };
        ShownFinding {
            cause: self.cause,
            message,
            why: None,
            fields: Vec::new(),
            explanation,
            first: own_part(&self.first),
            also_at: Vec::new(),
            others: self.others.iter().map(own_part).collect(),
            cost: self.cost,
            screens: self.screens.iter().skip(1).cloned().collect(),
        }
    }

    /// For a person. `file` is the name of the file that was judged, and `reference` the source's.
    pub fn text(&self, file: &str, reference: &str) -> String {
        let first = &self.first;
        let place = first
            .actual_line
            .map_or(file.to_owned(), |line| format!("{file}:{line}"));
        let (cause, whereabouts) = (self.cause.name(), first.whereabouts(" at "));
        let mut lines = vec![format!("{place}: {} ({cause}{whereabouts})", self.message)];
        let mut add = |label: &str, text: Option<String>| {
            lines.extend(text.map(|text| format!("  {label:<9} {text}")));
        };
        let source = first.line.zip(first.statement.as_ref());
        add("why", self.why.clone());
        add("your line", first.actual_text.clone());
        add(
            "source",
            source.map(|(line, text)| format!("{text}  ({reference}:{line})")),
        );
        add("expected", first.expected.clone());
        add("actual", first.actual.clone());
        add("", first.marks());
        for (label, row) in ["fields", "should be", "yours"]
            .into_iter()
            .zip(self.field_rows())
        {
            add(label, Some(row).filter(|row| !row.is_empty()));
        }
        add("because", self.explanation.clone());
        for other in &self.others {
            add("also at", other.summary());
        }
        let more = self.also_at.len().saturating_sub(self.others.len());
        add("and at", (more > 0).then(|| count(more, "more place")));
        for screen in &self.screens {
            lines.push(format!("  {}:", screen.title));
            lines.extend(
                screen
                    .text
                    .trim_end()
                    .lines()
                    .map(|row| format!("  | {row}")),
            );
        }
        lines.extend(self.cost.map(|cost| format!("  cost      {cost} of 100")));
        String::from_iter(
            lines
                .iter()
                .map(|line| format!("{}\n", printable(line.trim_end()))),
        )
    }

    /// The names of the fields, their right values, and the student's.
    fn field_rows(&self) -> [String; 3] {
        let mut rows = [const { String::new() }; 3];
        for field in &self.fields {
            let width = field.name.len().max(field.expected.len()) + 2;
            for (row, text) in rows
                .iter_mut()
                .zip([field.name, &field.expected, &field.actual])
            {
                *row += &format!("{text:<width$}");
            }
        }
        rows
    }
}

/// Two codes, cut into the fields of the right one. Their digits are in order of address.
pub fn shown_fields(expected: &str, actual: &str, target: Target) -> Vec<ShownField> {
    let mut fields = Vec::new();
    for pair in field_pairs(expected, actual, target) {
        // The book writes an opcode of SIC/XE as a whole byte, with n and i both 0.
        let is_short_byte = pair.name == "opcode" && pair.bits == 6 && target.word_size() == 3;
        let (shift, width) = (2 * u32::from(is_short_byte), pair.bits.div_ceil(4) as usize);
        let [expected, actual] =
            [pair.expected, pair.actual].map(|it| format!("{:0width$X}", it << shift));
        fields.push(ShownField {
            name: pair.name,
            expected,
            actual,
        });
    }
    fields
}

fn shown_pictures(pictures: [&Picture; 2]) -> Vec<ShownPicture> {
    let mut shown = Vec::new();
    let titles = ["the expected screen", "your screen"];
    for ((title, picture), text) in titles.into_iter().zip(pictures).zip(sketches(&pictures)) {
        let file = screenshot(picture)
            .ok()
            .filter(|_| matches!(picture, Picture::Pixels(_)));
        let image = file.map(|it| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(it)));
        shown.push(ShownPicture { title, text, image });
    }
    shown
}

impl ShownOccurrence {
    fn new(
        occurrence: &Occurrence,
        cause: Cause,
        target: Target,
        file: Option<&Source>,
    ) -> ShownOccurrence {
        let quote = file
            .zip(occurrence.line)
            .and_then(|(file, line)| file.line(line));
        let show = |evidence: &Option<Evidence>| evidence_text(evidence.as_ref()?, target);
        let mut actual = show(&occurrence.actual);
        // In a SIC program, the wrong opcode D9 must not be shown as SIC/XE's `RD #...`.
        if let (Some(Evidence::Instruction(right, _)), Some(Evidence::Instruction(given, _))) =
            (&occurrence.expected, &occurrence.actual)
            && cause == Cause::Opcode
            && field_pairs(given, given, target).len() > field_pairs(right, right, target).len() + 3
        {
            actual = show(&Some(Evidence::Digits(given.clone())));
        }
        let statement = occurrence.statement.as_ref();
        ShownOccurrence {
            address: occurrence.address.map(|address| target.address(address)),
            line: statement.map(|statement| statement.line),
            statement: statement.map(|statement| clipped(&statement.text)),
            actual_line: occurrence.line,
            actual_text: quote
                .map(|text| clipped(&without_colours(text).trim().replace('\t', " "))),
            section: occurrence.section.as_deref().map(str::to_owned),
            expected: show(&occurrence.expected),
            actual,
        }
    }

    /// The address after `preposition`, and the section.
    fn whereabouts(&self, preposition: &str) -> String {
        let address = self.address.as_ref().map(|it| format!("{preposition}{it}"));
        let section = self.section.as_ref().map(|name| format!(" in {name}"));
        address.unwrap_or_default() + &section.unwrap_or_default()
    }

    /// The two values. An instruction's digits come before its meaning.
    fn values(&self) -> [Option<&str>; 2] {
        [&self.expected, &self.actual].map(|text| text.as_ref()?.split("  ").next())
    }

    /// A `^` under each digit that differs, if the two values are numbers of one length.
    fn marks(&self) -> Option<String> {
        let [expected, actual] = self.values();
        let pairs = expected?.chars().zip(actual?.chars());
        let is_number = actual?.chars().all(|c| c.is_ascii_hexdigit());
        let marks = pairs.map(|(a, b)| if a == b { ' ' } else { '^' });
        (is_number && expected?.len() == actual?.len()).then(|| marks.collect())
    }

    /// One line, such as `2045: RD INPUT: D9205D, not D8205D`.
    fn summary(&self) -> Option<String> {
        let mut place = self.whereabouts("").trim_start_matches(" in ").to_owned();
        if let ("", Some(line)) = (&*place, self.actual_line) {
            place = format!("line {line}");
        }
        let values = match self.values() {
            [Some(expected), Some(actual)] => format!("{actual}, not {expected}"),
            [expected, actual] => expected.or(actual).unwrap_or_default().to_owned(),
        };
        let mut parts = vec![place, self.statement.clone().unwrap_or_default(), values];
        parts.retain(|part| !part.is_empty());
        (!parts.is_empty()).then(|| parts.join(": "))
    }
}

fn evidence_text(evidence: &Evidence, target: Target) -> Option<String> {
    let code = |digits: &String| match hex::decode(digits) {
        Ok(bytes) => clipped(&object_code(&bytes, target)),
        Err(_) => clipped(digits),
    };
    Some(match evidence {
        Evidence::Picture(_) => return None,
        Evidence::Number(number) => target.address(*number),
        Evidence::Text(text) => text.chars().take(4 * LONGEST_QUOTE).collect(),
        Evidence::Digits(digits) => code(digits),
        Evidence::Instruction(digits, address) => {
            let (bytes, code) = (hex::decode(digits).unwrap_or_default(), code(digits));
            match target.describe(&bytes, *address) {
                Some((meaning, length)) if length == bytes.len() => format!("{code:<8}  {meaning}"),
                _ => code,
            }
        }
    })
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
