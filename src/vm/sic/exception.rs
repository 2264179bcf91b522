//! The faults and other exceptions that stop an instruction from completing normally.

use crate::source::Code;
use crate::vm::Stop;

/// The ICODE of a program interrupt.
#[derive(Clone, Copy, Debug)]
pub(super) enum FaultKind {
    Illegal,
    Privileged,
    OutOfRange,
    Protected,
    Arithmetic,
}

/// Why an instruction did not simply complete.
#[derive(Debug)]
pub(super) enum SicException {
    Fault(FaultKind, String),
    /// An illegal use of a channel.
    Channel(String),
    Call(u8),
    /// A jump to itself that nothing will interrupt.
    Halt,
    Stop(Stop),
}

impl From<Stop> for SicException {
    fn from(stop: Stop) -> SicException {
        SicException::Stop(stop)
    }
}

impl FaultKind {
    pub fn because(self, message: String) -> SicException {
        SicException::Fault(self, message)
    }

    pub fn stop(self, message: String) -> Stop {
        let (code, hint) = match self {
            FaultKind::Illegal => (
                Code::IllegalInstruction,
                "the program may have run past its last instruction into data; end it with RSUB \
                 or a jump to itself",
            ),
            FaultKind::Privileged => (
                Code::PrivilegedInstruction,
                "a program in user mode must use SVC to ask the supervisor to do this",
            ),
            FaultKind::OutOfRange => (
                Code::BadAddress,
                "check X, B and any indirect address, and check that the program ends with RSUB \
                 or a jump to itself",
            ),
            FaultKind::Protected => (
                Code::Protection,
                "a program in user mode may only use a block of memory whose key is the program's \
                 ID; SSK sets the key",
            ),
            FaultKind::Arithmetic => (
                Code::Arithmetic,
                "check the values of the operands before this instruction runs",
            ),
        };
        Stop::Fault(code.says(message, hint))
    }
}
