//! The problems for SIC and SIC/XE.

use super::machine::MachinePractice;
use super::targets::Situation;
use crate::isa::sic::{Base, Instruction, MemoryOperand, Mode, Opcode, Operand};
use crate::suite::Dice;

pub static STANDARD: MachinePractice = MachinePractice {
    task_of_code: "Give the object code of each statement in hex, for the standard SIC. \
                   In ASCII, the letters from `A` on are 41, 42 and so on.",
    extend: add_far_data,
    situation,
};

pub static XE: MachinePractice = MachinePractice {
    task_of_code: "Give the object code of each statement in hex. As in the book, try PC-relative \
                   addressing first, and then base-relative. The registers A, X, L, B, S and T \
                   are 0 to 5. In ASCII, the letters from `A` on are 41, 42 and so on.",
    extend: |lines, dice| {
        add_far_data(lines, dice);
        let far = *dice.pick(&[" STA TOTAL", " LDA TOTAL", " ADD TOTAL,X", " STCH TABLE,X"]);
        // They follow START and the first instruction.
        lines.splice(2..2, [" +LDB #TABLE", " BASE TABLE", far].map(String::from));
    },
    situation,
};

/// Adds data at the end that PC-relative addressing cannot reach.
fn add_far_data(lines: &mut Vec<String>, dice: &mut Dice) {
    let end = lines.len() - 1;
    let added = [
        " RSUB".to_owned(),
        format!("AREA RESB {}", dice.pick(&[2500, 3000, 4000, 4096])),
        format!("TABLE RESW {}", 2 + dice.below(40)),
        "TOTAL RESW 1".to_owned(),
    ];
    lines.splice(end..end, added);
}

/// A multiple of 3 from `start` up to `end`. With such addresses, no two words overlap.
fn aligned(dice: &mut Dice, start: u32, end: u32) -> u32 {
    (start + dice.below(end - start)).next_multiple_of(3)
}

/// Six loads, each with another kind of addressing.
fn situation(dice: &mut Dice) -> Situation {
    // Each way to address has a part of memory for itself, and none can reach the instruction.
    let field = |dice: &mut Dice, start, end| aligned(dice, start, end) as i32;
    let near = |dice: &mut Dice| field(dice, 0x120, 0x7F0);
    let any_base = |dice: &mut Dice| *dice.pick(&[Base::Zero, Base::Pc, Base::Register]);
    let [immediate_base, indirect_base] = [any_base(dice), any_base(dice)];
    let mut loads = vec![
        (Mode::Simple, Base::Pc, near(dice), 3),
        (Mode::Simple, Base::Pc, -near(dice), 3),
        (Mode::Simple, Base::Register, field(dice, 0x30, 0xFF0), 3),
        (Mode::Immediate, immediate_base, near(dice), 3),
        (Mode::Indirect, indirect_base, near(dice), 3),
        (Mode::Simple, Base::Zero, field(dice, 0xC000, 0xF_0000), 4),
        (Mode::Sic, Base::Zero, field(dice, 0x1000, 0x2000), 3),
    ];
    let mut instructions = Vec::new();
    while instructions.len() < 6 {
        let (mode, base, field, length) = loads.remove(dice.below(loads.len() as u32) as usize);
        let indexed = matches!(mode, Mode::Simple | Mode::Sic) && dice.below(2) == 0;
        let operand = Operand::Memory(MemoryOperand {
            mode,
            base,
            indexed,
            field,
        });
        let load = Instruction {
            op: Opcode::Lda,
            operand,
            length,
        };
        instructions.push(load.encode().to_vec());
    }
    Situation {
        pc: aligned(dice, 0x3000, 0x4000),
        registers: vec![
            ("B", aligned(dice, 0x6000, 0x7000)),
            ("X", aligned(dice, 0x10, 0xF0)),
        ],
        loaded: "A",
        instructions,
        spare_address: aligned(dice, 0x9000, 0xB000),
    }
}
