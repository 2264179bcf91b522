//! The suite's programs for SIC and SIC/XE.

mod generate;
mod generate_calls;
mod generate_sections;

use super::machine::MachineSuite;
use super::program::fields;
use super::{Feature, TestProgram};
use crate::isa::Machine;
use crate::isa::sic::{Opcode, Shape};

const SHARED: &str = include_str!("../programs/shared.txt");
const FOR_LOADERS: &str = include_str!("../programs/loader.txt");

/// A basic SIC assembler writes no M records, so its programs are absolute.
pub static ASSEMBLER: MachineSuite = MachineSuite {
    files: &[SHARED, include_str!("../programs/sic.txt")],
    from_tables: || one_for_each_instruction(Machine::Sic),
    complete: |lines| add_scaffolding(lines, "1000"),
    generate: |dice, allows| generate::statements(dice, Machine::Sic, allows),
};

pub static XE_ASSEMBLER: MachineSuite = MachineSuite {
    files: &[SHARED, include_str!("../programs/xe.txt")],
    from_tables: || one_for_each_instruction(Machine::Xe),
    complete: |lines| add_scaffolding(lines, "0"),
    generate: |dice, allows| generate::statements(dice, Machine::Xe, allows),
};

pub static LOADER: MachineSuite = MachineSuite {
    files: &[FOR_LOADERS],
    from_tables: Vec::new,
    complete: |lines| add_scaffolding(lines, "0"),
    generate: |dice, allows| generate_sections::statements(dice, Machine::Sic, allows),
};

pub static XE_LOADER: MachineSuite = MachineSuite {
    files: &[FOR_LOADERS, include_str!("../programs/linker.txt")],
    generate: |dice, allows| generate_sections::statements(dice, Machine::Xe, allows),
    ..LOADER
};

pub static MACRO_PROCESSOR: MachineSuite = MachineSuite {
    files: &[include_str!("../programs/macros.txt")],
    generate: generate_calls::statements,
    ..LOADER
};

/// Adds whichever of these five lines a program does not have in a form of its own:
///
/// ```text
/// TEST   START  1000
/// FIRST  LDA    LAST
/// LAST   J      TAIL
/// TAIL   J      LAST
///        END    FIRST
/// ```
fn add_scaffolding(lines: &mut Vec<String>, start: &str) {
    let has_field =
        |lines: &[String], field: usize, word| lines.iter().any(|line| fields(line)[field] == word);
    if fields(&lines[0])[1] != "START" {
        lines.insert(0, format!("TEST START {start}"));
    }
    if has_field(lines, 1, "END") {
        return;
    }
    if !has_field(lines, 0, "FIRST") {
        lines.insert(1, "FIRST LDA LAST".into());
    }
    if !has_field(lines, 0, "LAST") && lines.iter().any(|line| line.contains("LAST")) {
        lines.extend(["LAST J TAIL", "TAIL J LAST"].map(String::from));
    }
    lines.push(" END FIRST".into());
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
            Shape::Value | Shape::Address => " LAST",
        };
        let name = format!("instruction-{}", op.name().to_lowercase());
        let line = format!(" {}{operand}", op.name());
        TestProgram::new(name, vec![feature_of(op)], vec![line])
    };
    opcodes(machine).map(program).collect()
}
