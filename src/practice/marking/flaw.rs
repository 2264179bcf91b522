//! All that is ever said about a wrong answer. Each sentence is a fact that a test can check.

use crate::source::count;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("This answer is far too long.")]
    TooLong,
    #[error("This is not a number in hex. Use only the digits 0 to 9 and A to F.")]
    NotHex,
    #[error("Object code has no sign. Write a negative number in two's complement.")]
    Signed,

    #[error("The {0} is wrong.")]
    WrongNumber(&'static str),
    #[error("Read as a decimal number, your answer is right. Write it in hex.")]
    Decimal,
    /// The student's number with the answer's width, and which digits differ, counted from 1.
    #[error("{}", wrong_digits(.0, .1))]
    WrongDigits(String, Vec<usize>),
    #[error("The answer has only {0} hex digits, and your number needs more.")]
    TooLarge(usize),
    #[error(transparent)]
    Other(OtherValue),
    #[error("It follows correctly from your `{0}` above, but that answer is wrong.")]
    FollowsWrongAnswer(String),
    #[error("It is {} after your `{earlier}` above, and that is not {what}.", bytes(*.distance))]
    WrongDistance {
        distance: u32,
        earlier: String,
        what: String,
    },
    #[error("You get this if you add {0} in decimal digits. Turn it into hex first.")]
    DecimalDistance(String),

    #[error("`{0}` is not in this list.")]
    NotInList(String),
    #[error("`{0}` is the address of a waiting instruction, but the list holds that of its field.")]
    InstructionInList(String),
    #[error("`{0}` should be in the list only once.")]
    RepeatedInList(String),
    #[error("Your list lacks {}.", count(*.0, "field"))]
    MissingFromList(usize),

    #[error(
        "The length is wrong. The code has {}, which is {} hex digits, \
         and you have written {given}.",
        count(*.size, "byte"), 2 * .size
    )]
    WrongLength { size: usize, given: usize },
    #[error("Only zeros at the start are missing.")]
    LeadingZeros,
    #[error("Your digits are right as far as they go.")]
    RightStart,
    /// The name of the field, and the student's digits in it.
    #[error("The field `{0}` is wrong: you have `{1}` there.")]
    WrongField(&'static str, String),
    #[error("Your code means `{0}`.")]
    Means(String),
    /// The bytes are counted from 1, as they are written.
    #[error("Byte {0} of the constant is wrong.")]
    WrongByte(usize),
    #[error("Your bytes are in the opposite order.")]
    Reversed,

    #[error(
        "Write each record like `{0}`, with 6 hex digits for its address and 2 for its length. \
         If there is no record, write `none`."
    )]
    NotRecords(&'static str),
    #[error("In `{record}`, the {column} is wrong.")]
    WrongColumn {
        record: String,
        column: &'static str,
    },
    #[error("In `{0}`, the name is right, but it needs a `+` or a `-` before it.")]
    MissingSign(String),
    #[error("`{0}` is one record too many.")]
    ExtraRecord(String),
    #[error("Your answer lacks {}.", count(*.0, "record"))]
    MissingRecords(usize),
}

/// The sizes on a worksheet are in hex, so a bare 10 could be misread.
fn bytes(number: u32) -> String {
    match number {
        0..10 => count(number as usize, "byte"),
        _ => format!("{number} bytes (hex {number:X})"),
    }
}

fn wrong_digits(number: &str, places: &[usize]) -> String {
    match &Vec::from_iter(places.iter().map(usize::to_string))[..] {
        all if all.len() == number.len() => format!("No digit of `{number}` is right."),
        [only] => format!("Only digit {only} of `{number}` is wrong, counted from the left."),
        [first @ .., last] => format!(
            "Digits {} and {last} of `{number}` are wrong, counted from the left.",
            first.join(", ")
        ),
        [] => String::new(),
    }
}

/// A number that turns up on the way to the answer, or beside it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum OtherValue {
    #[error("Your number is the address after the last byte.")]
    EndOfSection,
    #[error("Your number is the sum without {0}.")]
    Without(String),
    #[error("Your number is the sum with {0} too, but this instruction does not add {0}.")]
    With(&'static str),
    #[error("Your number counts from {0}, but this address does not.")]
    CountedFrom(&'static str),
    #[error("Your number counts from the instruction itself, but PC points at the next one.")]
    FromInstruction,
    #[error("Your number adds the instruction's length to PC, but the given PC has it already.")]
    LengthTwice,
    #[error("Your number is the last field alone.")]
    FieldAlone,
    #[error("Your number is the sum with only the last 12 bits, but this address field is longer.")]
    ShortField,
    #[error("Your number is the sum if the last field is negative, but here it has no sign.")]
    Signed,
    #[error("Your number is the sum if the last field has no sign, but that field is negative.")]
    Unsigned,
    #[error("Your number is the target if the last field counts bytes, but it counts words.")]
    InBytes,
    #[error("Your number is the target if the last field counts words, but it counts bytes.")]
    InWords,
    #[error("Your number is the word at the target address, and not that address itself.")]
    WordForTarget,
    #[error("Your number is the word at `{0}`, and this instruction does not load that word.")]
    WordAt(String),
    #[error("Your number is the target address itself.")]
    TargetItself,
    #[error("Your number is the word at the target address. Look at the addressing mode.")]
    WordAtTarget,
    #[error("Your number is the address within the section.")]
    WithinSection,
    #[error("Your number is the field before it is modified.")]
    NotRelocated,
    #[error("Your number is the address of the field, and not what it holds.")]
    AddressOfField,
    #[error("Your number is the sum if {0} has the other sign.")]
    OtherSign(String),
    #[error("Your number also has the bits that stand before the field in its first byte.")]
    WholeBytes,
}
