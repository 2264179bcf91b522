//! What `diff` reports: a cause, and each place where it shows.

use std::sync::Arc;

use serde::Serialize;

use super::items::SourceStatement;
use crate::vm::Picture;

macro_rules! causes {
    ($($cause:ident = $name:literal: $meaning:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
    Opcode = "opcode": "An instruction has the wrong opcode.";
    AddressingMode = "addressing-mode": "The n, i, b, p or e bits are wrong.";
    IndexBit = "index-bit": "The x bit is 0 when it should be 1, or 1 when it should be 0.";
    Displacement = "displacement":
        "An instruction has the wrong address, displacement or immediate value.";
    Register = "register": "A register number or a shift count is wrong.";
    Constant = "constant": "A constant has the wrong bytes.";
    MissingFixup = "missing-fixup":
        "A forward reference is never filled in, so it still holds its placeholder.";
    MisplacedFixup = "misplaced-fixup":
        "A fix-up record has the wrong address, so it misses the field that it should fill in.";
    InstructionSize = "instruction-size":
        "A statement has the wrong size, in its object code or in the location counter.";
    ReservedSize = "reserved-size":
        "The location counter advances by the wrong amount for reserved space, such as RESW.";
    LiteralPool = "literal-pool": "A literal is missing, repeated or in the wrong place.";
    BlockLayout = "block-layout": "Program blocks have the wrong addresses.";
    TextAddress = "text-address":
        "A Text record or a row of a listing gives the wrong address for its object code.";
    DroppedDigit = "dropped-digit": "Object code has lost a digit, usually a leading zero.";
    ExtraDigit = "extra-digit": "Object code has too many digits.";
    MissingBytes = "missing-bytes": "A statement gets no object code.";
    ExtraBytes = "extra-bytes": "There is object code that the source does not ask for.";
    CutShort = "cut-short": "The output stops before the end of the program.";
    DecimalStart = "decimal-start":
        "The operand of START is read as a decimal number, but it is hex.";
    StartAddress = "start-address": "The program has the wrong start address.";
    WrongMachine = "wrong-machine": "The code is for another machine or byte order.";
    DifferentProgram = "different-program":
        "So little of the object code matches that it may come from a different source.";
    MissingSection = "missing-section": "A control section is missing.";
    ExtraSection = "extra-section": "There are more control sections than the reference has.";
    SectionName = "section-name":
        "A control section has the wrong name, or the sections are in the wrong order.";
    Definition = "definition":
        "A symbol has the wrong value, or is missing from a Define record or repeated there.";
    Reference = "reference": "A Refer record names the wrong symbols.";
    MissingSymbol = "missing-symbol": "A symbol is missing from the symbol table or the load map.";
    MissingModification = "missing-modification":
        "A field holds an address, but it is not relocated.";
    ExtraModification = "extra-modification": "A field is relocated, but it should not be.";
    WrongModification = "wrong-modification":
        "A field is relocated wrongly, for example with the wrong length, symbol or sign.";
    RelocationStyle = "relocation-style":
        "The records do not use the style of relocation that the task asks for.";
    EntryPoint = "entry-point":
        "The End record gives the wrong address for the first instruction to run.";
    TextLength = "text-length": "A Text record's length column is wrong.";
    LongRecord = "long-record": "A Text record is longer than the task allows.";
    HeaderLength = "header-length": "The length of the program is wrong.";
    MalformedRecord = "malformed-record":
        "A record cannot be read, or the Header or End record is missing.";
    MissingRecord = "missing-record": "A record or a line is missing.";
    ExtraRecord = "extra-record": "There is a record or a line that the reference does not have.";
    ChangedRecord = "changed-record": "A record or a line differs from the one in the reference.";
    NotOnePass = "not-one-pass":
        "The task asks for one pass, but most of the fix-up records are missing.";
    WrongOutput = "wrong-output": "When the program runs, it prints the wrong output.";
    WrongValue = "wrong-value": "When the program ends, a variable or a register is wrong.";
    WrongScreen = "wrong-screen": "When the program ends, its screen shows the wrong picture.";
    RunFailed = "run-failed":
        "The program cannot be loaded, or it has a fault or reaches a limit when it runs.";
    MissedError = "missed-error": "A student's program accepts an input that has an error.";
    Unreadable = "unreadable": "The file cannot be read as the kind of output that was asked for.";
    Unexplained = "unexplained": "These digits cannot be matched with any statement's code.";
}

/// The words of a finding. Differences that have the same words make one finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub cause: Cause,
    /// What differs. This is a fact.
    pub message: String,
    /// The mistake behind it. There is one only if the whole file agrees with it.
    pub why: Option<String>,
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
    /// Where the `actual` code starts in a Text record on that line, as the number of digits from
    /// there to the end of the record. Code that a fix-up record has changed has none.
    pub digits_to_end: Option<usize>,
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
            why: None,
            because: None,
        }
    }
}

impl Explanation {
    pub fn with_note(self, note: &str) -> Explanation {
        match self.because.clone() {
            Some(rule) => self.because(format!("{rule}; {note}")),
            None => self.because(note),
        }
    }

    pub fn because(self, reason: impl Into<String>) -> Explanation {
        Explanation {
            because: Some(reason.into()),
            ..self
        }
    }

    pub fn why(self, why: Option<String>) -> Explanation {
        Explanation { why, ..self }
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
        let [expected, actual] = [expected.into(), actual.into()].map(Evidence::Number);
        self.between(expected, actual)
    }

    pub fn between_texts(self, expected: impl Into<String>, given: impl Into<String>) -> Self {
        let [expected, actual] = [expected.into(), given.into()].map(Evidence::Text);
        self.between(expected, actual)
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
