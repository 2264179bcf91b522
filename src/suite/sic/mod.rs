//! The suite's programs for SIC and SIC/XE.

mod generate;

use super::machine::MachineSuite;
use super::program::fields;
use super::{Feature, TestProgram};
use crate::isa::Machine;
use crate::isa::sic::{Opcode, Shape};

const SHARED: &str = include_str!("../programs/shared.txt");

/// A basic SIC assembler writes no M records, so its programs are absolute.
pub static STANDARD: MachineSuite = MachineSuite {
    source_name: "source.asm",
    files: &[SHARED, include_str!("../programs/sic.txt")],
    from_tables: || one_for_each_instruction(Machine::Sic),
    complete: |lines| with_start_and_end(lines, "1000"),
    generate: |dice, allows| generate::statements(dice, Machine::Sic, allows),
};

pub static XE: MachineSuite = MachineSuite {
    source_name: "source.asm",
    files: &[SHARED, include_str!("../programs/xe.txt")],
    from_tables: || one_for_each_instruction(Machine::Xe),
    complete: |lines| with_start_and_end(lines, "0"),
    generate: |dice, allows| generate::statements(dice, Machine::Xe, allows),
};

fn with_start_and_end(mut lines: Vec<String>, start: &str) -> Vec<String> {
    if fields(&lines[0])[1] != "START" {
        lines.insert(0, format!("TEST START {start}"));
        lines.push(" END FIRST".into());
    }
    lines
}

fn opcodes(machine: Machine) -> impl Iterator<Item = Opcode> {
    let all = (0..=u8::MAX).step_by(4).filter_map(Opcode::from_code);
    all.filter(move |op| machine == Machine::Xe || op.machine() == Machine::Sic)
}

fn feature_of(op: Opcode) -> Feature {
    match op.shape() {
        _ if op.is_privileged() && op.machine() == Machine::Xe => Feature::System,
        Shape::Number => Feature::System,
        Shape::Bare => Feature::Floats,
        Shape::Shift => Feature::Shifts,
        Shape::Register | Shape::TwoRegisters => Feature::Registers,
        _ if op.name().ends_with('F') => Feature::Floats,
        Shape::Return | Shape::Value | Shape::Address => Feature::Instructions,
    }
}

fn one_for_each_instruction(machine: Machine) -> Vec<TestProgram> {
    let program = |op: Opcode| {
        let operand = match op.shape() {
            Shape::Bare | Shape::Return => "",
            Shape::Register => " T",
            Shape::TwoRegisters => " S,T",
            Shape::Shift => " T,4",
            Shape::Number => " 3",
            Shape::Value | Shape::Address => " N",
        };
        // Two instructions and a constant after them also show that the size is right.
        let lines = [
            format!("FIRST {}{operand}", op.name()),
            " STA N".into(),
            "N WORD 5".into(),
        ];
        TestProgram {
            name: format!("instruction-{}", op.name().to_lowercase()),
            features: vec![feature_of(op)],
            lines: lines.into(),
        }
    };
    opcodes(machine).map(program).collect()
}
