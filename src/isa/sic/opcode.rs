//! The 59 instructions (the book's OPTAB), shared by the assembler, decoder and interpreter.

use crate::isa::Machine;

/// What follows an operation, which also fixes its format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Format 1.
    Bare,
    /// Format 2: `r1`.
    Register,
    /// Format 2: `r1,r2`.
    TwoRegisters,
    /// Format 2: `r1,n`, stored as n - 1.
    Shift,
    /// Format 2: `n`.
    Number,
    /// Format 3 or 4, reading its operand, which may be immediate.
    Value,
    /// Format 3 or 4, needing an address: a store or a jump.
    Address,
    /// Format 3 or 4 with no operand.
    Return,
}

macro_rules! opcodes {
    ($($op:ident = $code:literal, $name:literal, $shape:ident, $machine:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Opcode { $($op = $code,)* }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Opcode::$op,)*];

            #[inline]
            pub fn from_code(code: u8) -> Option<Opcode> {
                match code { $($code => Some(Opcode::$op),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Opcode::$op => $name,)* }
            }

            #[inline]
            pub fn shape(self) -> Shape {
                match self { $(Opcode::$op => Shape::$shape,)* }
            }

            /// The smallest machine that has this instruction.
            pub fn machine(self) -> Machine {
                match self { $(Opcode::$op => Machine::$machine,)* }
            }
        }
    };
}

opcodes! {
    Lda = 0x00, "LDA", Value, Sic;
    Ldx = 0x04, "LDX", Value, Sic;
    Ldl = 0x08, "LDL", Value, Sic;
    Sta = 0x0C, "STA", Address, Sic;
    Stx = 0x10, "STX", Address, Sic;
    Stl = 0x14, "STL", Address, Sic;
    Add = 0x18, "ADD", Value, Sic;
    Sub = 0x1C, "SUB", Value, Sic;
    Mul = 0x20, "MUL", Value, Sic;
    Div = 0x24, "DIV", Value, Sic;
    Comp = 0x28, "COMP", Value, Sic;
    Tix = 0x2C, "TIX", Value, Sic;
    Jeq = 0x30, "JEQ", Address, Sic;
    Jgt = 0x34, "JGT", Address, Sic;
    Jlt = 0x38, "JLT", Address, Sic;
    J = 0x3C, "J", Address, Sic;
    And = 0x40, "AND", Value, Sic;
    Or = 0x44, "OR", Value, Sic;
    Jsub = 0x48, "JSUB", Address, Sic;
    Rsub = 0x4C, "RSUB", Return, Sic;
    Ldch = 0x50, "LDCH", Value, Sic;
    Stch = 0x54, "STCH", Address, Sic;
    Addf = 0x58, "ADDF", Value, Xe;
    Subf = 0x5C, "SUBF", Value, Xe;
    Mulf = 0x60, "MULF", Value, Xe;
    Divf = 0x64, "DIVF", Value, Xe;
    Ldb = 0x68, "LDB", Value, Xe;
    Lds = 0x6C, "LDS", Value, Xe;
    Ldf = 0x70, "LDF", Value, Xe;
    Ldt = 0x74, "LDT", Value, Xe;
    Stb = 0x78, "STB", Address, Xe;
    Sts = 0x7C, "STS", Address, Xe;
    Stf = 0x80, "STF", Address, Xe;
    Stt = 0x84, "STT", Address, Xe;
    Compf = 0x88, "COMPF", Value, Xe;
    Addr = 0x90, "ADDR", TwoRegisters, Xe;
    Subr = 0x94, "SUBR", TwoRegisters, Xe;
    Mulr = 0x98, "MULR", TwoRegisters, Xe;
    Divr = 0x9C, "DIVR", TwoRegisters, Xe;
    Compr = 0xA0, "COMPR", TwoRegisters, Xe;
    Shiftl = 0xA4, "SHIFTL", Shift, Xe;
    Shiftr = 0xA8, "SHIFTR", Shift, Xe;
    Rmo = 0xAC, "RMO", TwoRegisters, Xe;
    Svc = 0xB0, "SVC", Number, Xe;
    Clear = 0xB4, "CLEAR", Register, Xe;
    Tixr = 0xB8, "TIXR", Register, Xe;
    Float = 0xC0, "FLOAT", Bare, Xe;
    Fix = 0xC4, "FIX", Bare, Xe;
    Norm = 0xC8, "NORM", Bare, Xe;
    Lps = 0xD0, "LPS", Address, Xe;
    Sti = 0xD4, "STI", Value, Xe;
    Rd = 0xD8, "RD", Value, Sic;
    Wd = 0xDC, "WD", Value, Sic;
    Td = 0xE0, "TD", Value, Sic;
    Stsw = 0xE8, "STSW", Address, Sic;
    Ssk = 0xEC, "SSK", Address, Xe;
    Sio = 0xF0, "SIO", Bare, Xe;
    Hio = 0xF4, "HIO", Bare, Xe;
    Tio = 0xF8, "TIO", Bare, Xe;
}

impl Opcode {
    pub fn is_privileged(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Lps | Sti | Rd | Wd | Td | Stsw | Ssk | Sio | Hio | Tio
        )
    }

    pub fn is_jump(self) -> bool {
        matches!(
            self,
            Opcode::J | Opcode::Jeq | Opcode::Jgt | Opcode::Jlt | Opcode::Jsub
        )
    }
}

impl Shape {
    pub fn addresses_memory(self) -> bool {
        matches!(self, Shape::Value | Shape::Address | Shape::Return)
    }
}
