//! Large inputs, the same on every run.
//!
//! They are written a line at a time, because the peak memory of a child process includes that of
//! this process.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::iter::once;

fn write(path: &str, lines: impl Iterator<Item = String>) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    for line in lines {
        file.write_all(line.as_bytes()).unwrap();
    }
    file.flush().unwrap();
}

/// A linear congruential generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    fn pick<'a>(&mut self, words: &[&'a str]) -> &'a str {
        words[self.below(words.len())]
    }

    /// One of the labels from 20 before `label` to 30 after it, so that most lie ahead.
    fn near(&mut self, label: usize, labels: usize) -> usize {
        (label + self.below(51)).saturating_sub(20).min(labels - 1)
    }
}

/// Every fourth line has a label, and half the lines refer to one.
pub fn sic(path: &str, lines: usize) {
    let (mut dice, labels) = (Dice(1), lines / 4);
    let line = |number: usize| {
        let label = if number.is_multiple_of(4) {
            format!("L{}", number / 4)
        } else {
            String::new()
        };
        let near = dice.near(number / 4, labels);
        let access = dice.pick(&["LDA", "STA", "ADD", "COMP", "LDCH", "STX", "TIX"]);
        let (operation, operand) = match dice.below(12) {
            0..3 => (access, format!("L{near}{}", dice.pick(&["", "", "", ",X"]))),
            3..5 => (dice.pick(&["J", "JEQ", "JLT"]), format!("L{near}")),
            5 => ("+JSUB", format!("L{}", dice.below(labels))),
            6..8 => (
                dice.pick(&["LDA", "SUB", "LDT"]),
                format!("#{}", dice.below(4096)),
            ),
            8..10 => (
                dice.pick(&["RMO", "ADDR", "COMPR"]),
                dice.pick(&["A,S", "X,T", "S,X"]).into(),
            ),
            10 => ("CLEAR", dice.pick(&["A", "X"]).into()),
            _ => (dice.pick(&["WORD", "RESW"]), "1".into()),
        };
        format!("{label:8}{operation:8}{operand}\n")
    };
    let [start, end] = ["LARGE START 0\n", " END L0\n"].map(|line| once(line.into()));
    write(path, start.chain((0..lines).map(line)).chain(end));
}

/// Every eighth line has a label, and the data that a quarter of them use comes last.
pub fn mips(path: &str, lines: usize) {
    let (mut dice, labels, words) = (Dice(1), lines / 8, 1000);
    let line = |number: usize| {
        let label = if number.is_multiple_of(8) {
            format!("l{}:", number / 8)
        } else {
            String::new()
        };
        let [a, b, c] = [(); 3].map(|()| dice.pick(&["$t0", "$t1", "$t5", "$s0", "$a1", "$v0"]));
        let statement = match dice.below(12) {
            0..3 => format!("{} {a}, {b}, {c}", dice.pick(&["addu", "and", "slt"])),
            3 => format!("addiu {a}, {b}, {}", dice.below(1000)),
            4 => format!("li {a}, {}", dice.below(100_000)),
            5..7 => format!(
                "{} {a}, {}($sp)",
                dice.pick(&["lw", "sw"]),
                4 * dice.below(32)
            ),
            7..10 => format!(
                "{} {a}, w{}",
                dice.pick(&["lw", "sw", "la"]),
                dice.below(words)
            ),
            10 => format!(
                "{} {a}, {b}, l{}",
                dice.pick(&["beq", "blt"]),
                dice.near(number / 8, labels)
            ),
            _ => format!("jal l{}", dice.below(labels)),
        };
        format!("{label}\t{statement}\n")
    };
    let text = (0..lines).map(line);
    let data = (0..words).map(|number| format!("w{number}:\t.word {number}\n"));
    write(path, text.chain(once("\t.data\n".into())).chain(data));
}

/// Control sections that each call the next.
pub fn sections(path: &str, count: usize) {
    let section = |number: usize| {
        let opener = if number == 0 { "START 0" } else { "CSECT" };
        let next = (number + 1) % count;
        format!(
            "S{number} {opener}\n EXTDEF E{number}\n EXTREF E{next}\n\
             E{number} +JSUB E{next}\n RSUB\n"
        )
    };
    write(path, (0..count).map(section).chain(once(" END\n".into())));
}

/// Half of the students are right. The others have one digit of a Text record changed or dropped.
pub fn submission(records: &str, student: usize) -> String {
    let mut dice = Dice(student as u64);
    let mut lines: Vec<String> = records.lines().map(str::to_owned).collect();
    let text = 1 + dice.below(lines.len() - 2);
    let column = 9 + dice.below(lines[text].len() - 9);
    match student % 4 {
        1 => lines[text].replace_range(column..=column, "B"),
        3 => lines[text].replace_range(column..=column, ""),
        _ => {}
    }
    lines.join("\n")
}
