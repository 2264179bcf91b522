//! The problems for MIPS.

use super::machine::MachinePractice;
use super::targets::Situation;
use crate::isa::mips::Slot;
use crate::suite::Dice;

pub static PRACTICE: MachinePractice = MachinePractice {
    task_of_code: "Give each instruction as one word in hex, as it is in memory at these \
                   addresses. Give each constant in hex too.",
    extend,
    situation,
};

/// Adds a pseudo-instruction, a load and a list of words.
fn extend(lines: &mut Vec<String>, dice: &mut Dice) {
    let (large, negative) = (dice.below(5000), 1 + dice.below(200));
    lines.extend([
        " la $t1, table".to_owned(),
        format!(
            " {} $t2, {}($t1)",
            dice.pick(&["lw", "sw"]),
            4 * dice.below(2)
        ),
        ".data".to_owned(),
        format!("table: .word {large}, -{negative}"),
    ]);
}

/// Two branches, a jump and two loads. The offsets of each pair have both signs.
fn situation(dice: &mut Dice) -> Situation {
    const BEQ: u32 = 0x04 << 26;
    const BNE: u32 = 0x05 << 26;
    const J: u32 = 0x02 << 26;
    const LW: u32 = 0x23 << 26;
    const T0: u32 = 8;
    const S0: u32 = 16;
    const S1: u32 = 17;
    let with_fields = |opcode: u32, rs: u32, rt: u32, number: i32| {
        opcode | Slot::Rs.place(rs) | Slot::Rt.place(rt) | u32::from(number as u16)
    };
    let small = |dice: &mut Dice| 2 + dice.below(60) as i32;
    // Both branches are taken: $s0 equals itself, and it differs from $s1.
    let mut words = vec![
        with_fields(BEQ, S0, S0, small(dice)),
        with_fields(BNE, S0, S1, -small(dice)),
        J | Slot::Jump.place(0x10_0000 + dice.below(0x400)),
        with_fields(LW, S0, T0, 4 * small(dice)),
        with_fields(LW, S1, T0, -4 * small(dice)),
    ];
    let mut instructions = Vec::new();
    while !words.is_empty() {
        let word = words.remove(dice.below(words.len() as u32) as usize);
        instructions.push(word.to_le_bytes().to_vec());
    }
    Situation {
        pc: 0x0040_0100 + 4 * dice.below(0x100),
        registers: vec![
            ("$s0", 0x1001_0000 + 4 * dice.below(0x80)),
            ("$s1", 0x1001_0400 + 4 * dice.below(0x80)),
        ],
        loaded: "$t0",
        instructions,
        spare_address: 0x1001_0600 + 4 * dice.below(0x80),
    }
}
