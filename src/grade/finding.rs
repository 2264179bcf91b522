//! One root cause of a difference between two object programs.

use serde::{Deserialize, Serialize};

use crate::source::{count, printable};

/// The parts of a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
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

macro_rules! causes {
    ($($cause:ident = $name:literal, $aspect:ident, $cost:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub enum Cause { $(#[serde(rename = $name)] $cause,)* }

        impl Cause {
            #[cfg(test)]
            const ALL: &[Cause] = &[$(Cause::$cause,)*];

            pub fn name(self) -> &'static str {
                match self { $(Cause::$cause => $name,)* }
            }

            pub fn aspect(self) -> Aspect {
                match self { $(Cause::$cause => Aspect::$aspect,)* }
            }

            /// The least share of its aspect's marks that it costs.
            pub fn cost(self) -> f64 {
                match self { $(Cause::$cause => $cost,)* }
            }
        }
    };
}

causes! {
    Opcode = "opcode", Bytes, 0.15;
    AddressingMode = "addressing-mode", Bytes, 0.15;
    IndexBit = "index-bit", Bytes, 0.15;
    Displacement = "displacement", Bytes, 0.15;
    Register = "register", Bytes, 0.15;
    Constant = "constant", Bytes, 0.15;
    MissingFixup = "missing-fixup", Bytes, 0.15;
    MisplacedFixup = "misplaced-fixup", Bytes, 0.15;
    InstructionSize =  "instruction-size", Bytes, 0.25;
    ReservedSize = "reserved-size", Bytes, 0.25;
    LiteralPool = "literal-pool", Bytes, 0.25;
    BlockLayout = "block-layout", Bytes, 0.25;
    TextAddress = "text-address", Bytes, 0.25;
    DroppedDigit =  "dropped-digit", Bytes, 0.15;
    ExtraDigit = "extra-digit", Bytes, 0.15;
    MissingBytes = "missing-bytes", Bytes, 0.15;
    ExtraBytes = "extra-bytes", Bytes, 0.15;
    DecimalStart = "decimal-start", Bytes, 0.25;
    StartAddress = "start-address", Bytes, 0.25;
    WrongMachine = "wrong-machine", Bytes, 0.6;
    DifferentProgram = "different-program", Bytes, 1.0;
    MissingSection = "missing-section", Bytes, 0.25;
    ExtraSection = "extra-section", Linkage, 0.5;
    SectionName = "section-name", Linkage, 0.5;
    Definition = "definition", Linkage, 0.5;
    Reference = "reference", Linkage, 0.5;
    MissingModification = "missing-modification", Relocation, 0.3;
    ExtraModification = "extra-modification", Relocation, 0.3;
    WrongModification = "wrong-modification", Relocation, 0.3;
    RelocationStyle = "relocation-style", Relocation, 0.5;
    EntryPoint = "entry-point", Entry, 1.0;
    TextLength = "text-length", Form, 0.5;
    HeaderLength = "header-length", Form, 0.5;
    MalformedRecord = "malformed-record", Form, 0.5;
    MissingRecord = "missing-record", Layout, 1.0;
    ExtraRecord = "extra-record", Layout, 1.0;
    ChangedRecord = "changed-record", Layout, 1.0;
    NotOnePass = "not-one-pass", Layout, 1.0;
    WrongOutput = "wrong-output", Runs, 0.0;
    RunFailed = "run-failed", Runs, 0.0;
    Unreadable = "unreadable", Form, 1.0;
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub cause: Cause,
    /// In the expected program.
    pub address: Option<String>,
    /// The line of the reference's source.
    pub line: Option<usize>,
    /// The line of the file that is being judged.
    pub actual_line: Option<usize>,
    pub section: Option<String>,
    pub message: String,
    pub statement: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The arithmetic or rule that gives the right value.
    pub explanation: Option<String>,
    /// Other addresses where the same cause shows.
    pub also_at: Vec<String>,
    /// Findings with the same cause and key have one root.
    #[serde(skip)]
    pub key: String,
    /// The part of its aspect that it spoils, where that can be more than its cause's least cost.
    #[serde(skip)]
    pub share: f64,
}

impl Cause {
    pub fn says(self, message: impl Into<String>) -> Finding {
        Finding {
            cause: self,
            message: message.into(),
            address: None,
            line: None,
            actual_line: None,
            section: None,
            statement: None,
            expected: None,
            actual: None,
            explanation: None,
            also_at: Vec::new(),
            key: String::new(),
            share: 0.0,
        }
    }
}

impl Finding {
    pub fn because(self, explanation: impl Into<String>) -> Finding {
        Finding {
            explanation: Some(explanation.into()),
            ..self
        }
    }

    pub fn keyed(self, key: impl ToString) -> Finding {
        Finding {
            key: key.to_string(),
            ..self
        }
    }

    pub fn between(self, expected: impl Into<String>, actual: impl Into<String>) -> Finding {
        Finding {
            expected: Some(expected.into()),
            actual: Some(actual.into()),
            ..self
        }
    }

    /// For a person. `file` is the one being judged, and `reference` the source.
    pub fn text(&self, file: &str, reference: &str) -> String {
        const LISTED: usize = 8;
        let place = self
            .actual_line
            .map_or(file.to_owned(), |line| format!("{file}:{line}"));
        let address = self.address.iter().map(|address| format!(" at {address}"));
        let at: String = address
            .chain(self.section.iter().map(|section| format!(" in {section}")))
            .collect();
        let source = self
            .line
            .zip(self.statement.as_ref())
            .map(|(line, statement)| format!("{statement}  ({reference}:{line})"));
        let mut also = self
            .also_at
            .iter()
            .take(LISTED)
            .cloned()
            .collect::<Vec<_>>()
            .join(", ");
        also.extend(
            (self.also_at.len() > LISTED)
                .then(|| format!(" and {}", count(self.also_at.len() - LISTED, "other"))),
        );
        let also = Some(also).filter(|also| !also.is_empty());
        let details = [
            ("source", &source),
            ("expected", &self.expected),
            ("actual", &self.actual),
            ("because", &self.explanation),
            ("also at", &also),
        ];
        let details = details
            .into_iter()
            .filter_map(|(label, text)| Some(format!("  {label:<9} {}", text.as_ref()?)));
        let lines = std::iter::once(format!(
            "{place}: {}{at}: {}",
            self.cause.name(),
            self.message
        ))
        .chain(details);
        lines
            .map(|line| format!("{}\n", printable(&line)))
            .collect()
    }
}

/// Folds each finding into the first that has the same root.
pub fn merge(findings: Vec<Finding>) -> Vec<Finding> {
    let mut merged = Vec::<Finding>::new();
    let mut firsts = foldhash::HashMap::default();
    for finding in findings {
        let first = *firsts
            .entry((finding.cause, finding.key.clone()))
            .or_insert(merged.len());
        match merged.get_mut(first) {
            Some(first) => {
                first.share += finding.share;
                let section = finding
                    .section
                    .filter(|section| Some(section) != first.section.as_ref())
                    .map(|section| format!(" in {section}"));
                first.also_at.extend(
                    finding
                        .address
                        .map(|address| address + &section.unwrap_or_default()),
                );
            }
            None => merged.push(finding),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_instructors_guide_gives_every_cause_with_its_aspect_and_cost() {
        let guide = include_str!("../../docs/grading.md");
        for cause in super::Cause::ALL {
            let row = format!(
                "| `{}` | {} | {}% |",
                cause.name(),
                format!("{:?}", cause.aspect()).to_lowercase(),
                cause.cost() * 100.0
            );
            assert!(guide.contains(&row), "{row}");
        }
    }
}
