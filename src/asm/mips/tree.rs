//! The syntax tree of a MIPS statement. A line may have several statements.
//!
//! A tree says only what is written. No name in it has been looked up, and nothing has been
//! emitted. `loop: lw $t0, 4($sp)` is a [`MipsStatement::Label`] and a
//! [`MipsStatement::Instruction`].

use smallvec::SmallVec;

use super::mnemonic::Mnemonic;
use super::section::SectionKind;
use crate::asm::expr::Expression;
use crate::asm::syntax::{Name, Spanned, StatementResult};
use crate::isa::Field;
use crate::source::{Problem, Span};

/// The rare statements keep their large parts in boxes, so that the common ones are quick to move.
pub enum MipsStatement<'a> {
    Label(Name<'a>),
    Instruction(WrittenInstruction<'a>),
    /// `NAME = value`, `.set` or `.equ`. The name is known even if the value has a syntax error.
    Constant(Name<'a>, StatementResult<Expression<'a>>),
    /// A directive such as `.word`, or a line that continues its list.
    Data(Datum, Spanned<Vec<DataItem<'a>>>),
    /// `.text`, `.data` and the like, with the address if one is given.
    Section(SectionKind, Option<Expression<'a>>),
    Space(Expression<'a>),
    Align(AlignmentKind, Expression<'a>),
    Global(Vec<Name<'a>>),
    /// `.local`: a later `.comm` of these names is private to the file.
    Local(Vec<Name<'a>>),
    Weak(Vec<Name<'a>>),
    Allocate(Box<Allocation<'a>>),
    /// `.next`: `alias` stands for the next definition of `hidden`, which this file's own
    /// definition hides.
    Next {
        alias: Name<'a>,
        hidden: Name<'a>,
    },
    /// `.eqv`. If the replacement is a number, `number` is that expression.
    Alias {
        name: Name<'a>,
        replacement: &'a str,
        number: Option<Box<Expression<'a>>>,
    },
    MacroStart {
        word: &'a str,
        name: &'a str,
        parameters: Vec<&'a str>,
    },
    MacroCall {
        name: Name<'a>,
        arguments: Vec<&'a str>,
    },
    Include {
        word: &'a str,
        file: Spanned<String>,
    },
    /// A directive that changes nothing here, such as `.ent`.
    Ignored,
    /// After `.set noreorder`, the source fills its own delay slots.
    Reorder {
        fills_slots: bool,
    },
    /// A directive that is not known, and the warning about it.
    Skipped(Box<Spanned<Problem>>),
    /// `.previous`, which goes back to the section before this one.
    Previous,
}

/// A real instruction or a pseudo-instruction.
pub struct WrittenInstruction<'a> {
    pub word: Name<'a>,
    pub mnemonic: &'static Mnemonic,
    pub operands: &'a [WrittenOperand<'a>],
    /// The instruction from its first word to its last operand.
    pub text: Name<'a>,
}

/// Room for the operands of one instruction. The caller of the parser owns it, so that no
/// instruction needs an allocation, and the operands are never moved.
pub type OperandList<'a> = SmallVec<[WrittenOperand<'a>; 4]>;

pub enum WrittenOperand<'a> {
    Register(u8),
    Float(u8),
    Value(WrittenValue<'a>),
    /// `offset($base)`.
    Memory(WrittenValue<'a>, u8),
}

pub struct WrittenValue<'a> {
    pub expression: Expression<'a>,
    /// The half that `%hi`, `%lo` or `%upper` asks for.
    pub half: Option<Field>,
    pub span: Span,
}

/// The type of the items in a list of data.
#[derive(Clone, Copy, Debug)]
pub enum Datum {
    /// An integer of this many bytes.
    Integer(u8),
    Single,
    Double,
    String {
        is_terminated: bool,
    },
}

pub struct DataItem<'a> {
    pub value: DataValue<'a>,
    pub span: Span,
    /// The `n` of `value:n`.
    pub repeats: Option<Expression<'a>>,
}

pub enum DataValue<'a> {
    /// An integer, and its size in bytes.
    Integer(WrittenValue<'a>, u8),
    /// The bits of a float, and its size in bytes.
    Float(u64, u8),
    String(WrittenString<'a>),
}

pub struct WrittenString<'a> {
    pub text: &'a str,
    pub bytes: Vec<u8>,
    /// False if the line ends before the closing quote.
    pub is_closed: bool,
}

/// `.extern`, `.comm` or `.lcomm`, with a size.
pub struct Allocation<'a> {
    pub kind: AllocationKind,
    pub name: Name<'a>,
    pub size: Expression<'a>,
    pub alignment: Option<Expression<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AllocationKind {
    Extern,
    Common,
    LocalCommon,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AlignmentKind {
    /// `.align n` aligns to 2^n bytes. `.align 0` also stops data from being aligned.
    Align,
    /// `.p2align n`.
    Power,
    /// `.balign n` aligns to n bytes.
    Bytes,
}
