//! The words that can stand in the operation field.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::asm::syntax::packed;
use crate::isa::Machine;
use crate::isa::sic::{Opcode, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Instruction(Opcode),
    Directive(Directive),
    /// Starts a macro definition.
    Macro,
    /// The name of a macro.
    Call,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    Start, End, Byte, Word, Flot, Resb, Resw, Resf, Base, Nobase, Equ, Org, Ltorg, Use, Csect,
    Extdef, Extref, Extnext, Weak, Common,
}

/// Each directive with its operand, as a hint shows it. Brackets mark an optional one.
const DIRECTIVES: [(Directive, &str, &str); 20] = [
    (Directive::Start, "START", "1000"),
    (Directive::End, "END", "[FIRST]"),
    (Directive::Byte, "BYTE", "C'EOF', X'F1' or 5"),
    (Directive::Word, "WORD", "5"),
    (Directive::Flot, "FLOT", "1.5"),
    (Directive::Resb, "RESB", "4096"),
    (Directive::Resw, "RESW", "1"),
    (Directive::Resf, "RESF", "1"),
    (Directive::Base, "BASE", "LENGTH"),
    (Directive::Nobase, "NOBASE", ""),
    (Directive::Equ, "EQU", "BUFEND-BUFFER"),
    (Directive::Org, "ORG", "[TABLE+3]"),
    (Directive::Ltorg, "LTORG", ""),
    (Directive::Use, "USE", "[CDATA]"),
    (Directive::Csect, "CSECT", ""),
    (Directive::Extdef, "EXTDEF", "BUFFER,LENGTH"),
    (Directive::Extref, "EXTREF", "RDREC,WRREC"),
    (Directive::Extnext, "EXTNEXT", "GET"),
    (Directive::Weak, "WEAK", "GET,PUT"),
    (Directive::Common, "COMMON", "30"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Nothing,
    Optional,
    Operand,
}

pub fn all() -> impl Iterator<Item = (&'static str, Operation)> {
    let instructions = Opcode::ALL
        .iter()
        .map(|&op| (op.name(), Operation::Instruction(op)));
    let directives = DIRECTIVES
        .iter()
        .map(|&(directive, name, _)| (name, Operation::Directive(directive)));
    instructions
        .chain(directives)
        .chain([("MACRO", Operation::Macro)])
}

/// Every operation is letters, so clearing one bit of each byte makes it upper case.
fn key(word: &str) -> Option<u64> {
    packed(word).map(|key| key & !0x2020_2020_2020_2020)
}

impl Operation {
    #[inline]
    pub fn named(word: &str) -> Option<Operation> {
        static TABLE: LazyLock<HashMap<u64, Operation>> = LazyLock::new(|| {
            all()
                .filter_map(|(name, operation)| Some((key(name)?, operation)))
                .collect()
        });
        TABLE.get(&key(word)?).copied()
    }

    /// An operand that this operation might have.
    pub fn example(self) -> &'static str {
        match self {
            Operation::Instruction(op) => match op.shape() {
                Shape::Bare | Shape::Return => "",
                Shape::Register => "X",
                Shape::TwoRegisters => "A,S",
                Shape::Shift => "A,4",
                Shape::Number => "3",
                Shape::Value => "LENGTH, BUFFER,X, #3, @POINTER or =C'EOF'",
                Shape::Address => "LENGTH, BUFFER,X or @POINTER",
            },
            Operation::Directive(directive) => DIRECTIVES[directive as usize].2,
            Operation::Macro | Operation::Call => "[...]",
        }
    }

    pub fn need(self) -> Need {
        match self.example().as_bytes() {
            [] => Need::Nothing,
            [b'[', ..] => Need::Optional,
            _ => Need::Operand,
        }
    }

    pub fn needs_xe(self) -> bool {
        use Directive::{Base, Flot, Nobase, Resf};
        match self {
            Operation::Instruction(op) => op.machine() == Machine::Xe,
            Operation::Directive(directive) => matches!(directive, Base | Nobase | Flot | Resf),
            Operation::Macro | Operation::Call => false,
        }
    }
}
