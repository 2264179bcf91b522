//! The features of an assembler, in the order in which the book adds them.

use crate::isa::Named;

macro_rules! features {
    ($($feature:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        pub enum Feature { $(#[serde(rename = $name)] $feature,)* }

        impl Named for Feature {
            const NAMES: &[(&str, Self)] = &[$(($name, Self::$feature),)*];
        }
    };
}

features! {
    Instructions = "instructions",
    Constants = "constants",
    Storage = "storage",
    Addresses = "addresses",
    Indexing = "indexing",
    Records = "records",
    Comments = "comments",
    Registers = "registers",
    Shifts = "shifts",
    Floats = "floats",
    System = "system",
    Immediate = "immediate",
    Indirect = "indirect",
    Relative = "relative",
    Base = "base",
    Extended = "extended",
    Relocation = "relocation",
    Pseudo = "pseudo",
    Literals = "literals",
    Equ = "equ",
    Org = "org",
    Expressions = "expressions",
    Blocks = "blocks",
    Sections = "sections",
    OnePass = "one-pass",
    Macros = "macros",
    Random = "random",
    Errors = "errors",
}
