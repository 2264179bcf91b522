//! What `diff` reports: a cause, and each place where it shows.

use std::sync::Arc;

use serde::Serialize;

use super::items::SourceStatement;
use crate::vm::Picture;

macro_rules! causes {
    ($($cause:ident = $name:literal: $meaning:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub enum Cause { $(#[serde(rename = $name)] $cause,)* }

        impl Cause {
            #[cfg(test)]
            const ALL: &[Cause] = &[$(Cause::$cause,)*];

            /// The stable name that scripts see.
            pub fn name(self) -> &'static str {
                match self { $(Cause::$cause => $name,)* }
            }

            /// What the name means, as a sentence.
            pub fn meaning(self) -> &'static str {
                match self { $(Cause::$cause => $meaning,)* }
            }
        }
    };
}

causes! {
    Opcode = "opcode": "An instruction has another opcode.";
    AddressingMode = "addressing-mode": "The n, i, b, p or e bits are wrong.";
    IndexBit = "index-bit": "The x bit is lost or gained.";
    Displacement = "displacement": "An address or an immediate is computed wrongly.";
    Register = "register": "A register number or a count is wrong.";
    Constant = "constant": "A constant has the wrong bytes.";
    MissingFixup = "missing-fixup": "A forward reference still holds its placeholder.";
    MisplacedFixup = "misplaced-fixup": "A fix-up record does not land on its field.";
    InstructionSize = "instruction-size": "A statement is written or counted with the wrong size.";
    ReservedSize = "reserved-size": "Reserved space is counted with the wrong size.";
    LiteralPool = "literal-pool": "A literal is missing, repeated or in the wrong place.";
    BlockLayout = "block-layout": "Program blocks have the wrong addresses.";
    TextAddress = "text-address": "Right code is loaded at a wrong address.";
    DroppedDigit = "dropped-digit": "Object code has lost a digit, usually a leading zero.";
    ExtraDigit = "extra-digit": "Object code has too many digits.";
    MissingBytes = "missing-bytes": "A statement gets no object code.";
    ExtraBytes = "extra-bytes": "There is object code that the source does not ask for.";
    CutShort = "cut-short": "The output stops before the end of the program.";
    DecimalStart = "decimal-start": "START's operand is read as a decimal number.";
    StartAddress = "start-address": "The program starts at another address.";
    WrongMachine = "wrong-machine": "The code is for another machine or byte order.";
    DifferentProgram = "different-program": "Too little of the program can be recognised.";
    MissingSection = "missing-section": "A control section is absent.";
    ExtraSection = "extra-section": "There is one control section too many.";
    SectionName = "section-name": "A section has another name or place.";
    Definition = "definition": "An exported name is wrong, missing or repeated.";
    Reference = "reference": "A Refer record names the wrong symbols.";
    MissingSymbol = "missing-symbol": "A symbol is not in the table or the map.";
    MissingModification = "missing-modification": "A field is not relocated.";
    ExtraModification = "extra-modification": "A field is relocated, and should not be.";
    WrongModification = "wrong-modification": "A field is relocated in the wrong way.";
    RelocationStyle = "relocation-style": "Relocation is not in the style that the task names.";
    EntryPoint = "entry-point": "The End record gives another first instruction.";
    TextLength = "text-length": "A Text record's length column is wrong.";
    LongRecord = "long-record": "A Text record is longer than the task allows.";
    HeaderLength = "header-length": "The length of the program is wrong.";
    MalformedRecord = "malformed-record": "A record cannot be read, or H or E is missing.";
    MissingRecord = "missing-record": "A record or a line is absent.";
    ExtraRecord = "extra-record": "A record or a line is not expected.";
    ChangedRecord = "changed-record": "A record or a line differs.";
    NotOnePass = "not-one-pass": "The task asks for fix-up records, and most are absent.";
    WrongOutput = "wrong-output": "A run prints something else.";
    WrongScreen = "wrong-screen": "A run ends with another picture on its screen.";
    RunFailed = "run-failed": "A run does not load, faults or reaches a limit.";
        MissedError = "missed-error": "An assembler accepts a faulty source.";
    Unreadable =  "unreadable": "There is nothing that can be judged.";
    Unexplained = "unexplained": "Something differs, and no known mistake gives those digits.";
}

/// A cause, with the words for one way in which it happens.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub cause: Cause,
    /// Mismatches with the same cause and message make one finding.
    pub message: String,
    /// The arithmetic or the rule that gives the right value.
    pub because: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub explanation: Explanation,
    pub occurrences: Vec<Occurrence>,
}

/// One place where the two programs differ.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Occurrence {
    /// The address in the reference.
    pub address: Option<u32>,
    /// The section's name, if the program has several.
    pub section: Option<Arc<str>>,
    pub statement: Option<Arc<SourceStatement>>,
    /// The line of the file that is being judged.
    pub line: Option<usize>,
    pub expected: Option<Evidence>,
    pub actual: Option<Evidence>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    /// The digits of an instruction, and the address that it is at.
    Instruction(String, u32),
    /// The digits of a constant, or of something that is not understood.
    Digits(String),
    /// An address or a length.
    Number(i64),
    /// A name, a record or a program's output.
    Text(String),
    /// What a screen shows.
    Picture(Arc<Picture>),
}

impl Cause {
    pub fn says(self, message: impl Into<String>) -> Explanation {
        Explanation {
            cause: self,
            message: message.into(),
            because: None,
        }
    }
}

impl Explanation {
    pub fn because(self, reason: impl Into<String>) -> Explanation {
        Explanation {
            because: Some(reason.into()),
            ..self
        }
    }

    pub fn at(self, occurrence: Occurrence) -> Finding {
        Finding {
            explanation: self,
            occurrences: vec![occurrence],
        }
    }
}

impl Occurrence {
    pub fn on_line(line: Option<usize>) -> Occurrence {
        Occurrence {
            line,
            ..Occurrence::default()
        }
    }

    pub fn between(self, expected: Evidence, actual: Evidence) -> Occurrence {
        Occurrence {
            expected: Some(expected),
            actual: Some(actual),
            ..self
        }
    }

    pub fn between_numbers(self, expected: impl Into<i64>, actual: impl Into<i64>) -> Occurrence {
        self.between(
            Evidence::Number(expected.into()),
            Evidence::Number(actual.into()),
        )
    }

    pub fn between_texts(
        self,
        expected: impl Into<String>,
        actual: impl Into<String>,
    ) -> Occurrence {
        self.between(
            Evidence::Text(expected.into()),
            Evidence::Text(actual.into()),
        )
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_gives_every_cause_with_its_meaning() {
        let manual = include_str!("../../docs/diff.md");
        for cause in super::Cause::ALL {
            let row = format!("| `{}` | {} |", cause.name(), cause.meaning());
            assert!(manual.contains(&row), "{row}");
        }
    }
}
