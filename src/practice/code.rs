//! Pass 2 by hand: the object code of each instruction and constant.

use std::collections::BTreeSet;

use super::machine::practice_of;
use super::marking::{AnswerKey, CodeKey};
use super::{Exercise, PracticeKind, WorkedSource, Worksheet};
use crate::analysis::{WorkedItem, WorkedStatement};
use crate::diff::shown_fields;
use crate::isa::{Endian, Target};
use crate::object::Referent;

/// A longer constant is only copying, and teaches nothing.
const LONGEST_ITEM: usize = 8;

pub fn worksheet(source: &WorkedSource) -> Worksheet {
    let target = source.target;
    let task = practice_of(target.machine).task_of_code;
    let mut sheet = source.worksheet(PracticeKind::Code, task);
    for (line, statement) in source.statements.iter().enumerate() {
        let heading = source.heading("Object code", statement.section);
        for item in &statement.items {
            if !(1..=LONGEST_ITEM).contains(&item.bytes.len()) {
                continue;
            }
            let key = AnswerKey::Code(CodeKey {
                bytes: item.bytes.clone(),
                instruction_at: item.is_instruction.then_some(item.address),
                target,
            });
            let subject = format!("{}  {}", target.address(item.address), statement.text);
            let working = format!("{}{}", statement.facts, item.working);
            let mut exercise = Exercise::new(&heading, subject, key, working);
            exercise.remark = remark(statement, item, target);
            sheet.exercises.push(exercise.on_line(line));
        }
    }
    sheet.lines.extend(opcode_table(source));
    sheet
}

/// The opcodes of the source's instructions, as an exam gives them.
fn opcode_table(source: &WorkedSource) -> Vec<String> {
    let mut rows = BTreeSet::new();
    for item in source.statements.iter().flat_map(|it| &it.items) {
        let described = source.target.describe(&item.bytes, item.address);
        let (Some((instruction, _)), true) = (described, item.is_instruction) else {
            continue;
        };
        let name = instruction.split(' ').next().unwrap_or_default();
        let mut row = format!("{:8}", name.trim_start_matches('+'));
        let digits = hex::encode_upper(&item.bytes);
        for field in shown_fields(&digits, &digits, source.target) {
            match field.name {
                "opcode" => row += &field.expected,
                "function" => row += &format!(", function {}", field.expected),
                _ => {}
            }
        }
        rows.insert(row);
    }
    let mut lines = Vec::from_iter(rows);
    if !lines.is_empty() {
        lines.splice(..0, [String::new(), "Opcodes, in hex".into()]);
    }
    lines
}

/// What the student must know, so that the exercise has only one right answer.
fn remark(statement: &WorkedStatement, item: &WorkedItem, target: Target) -> Option<String> {
    let mut sentences = Vec::from_iter(item.part.as_deref());
    if !item.is_instruction && target.endian == Endian::Little {
        match item.bytes.len() {
            1 => {}
            4 if statement.operand.starts_with('"') => {
                sentences.push("Write it as one word, with its last byte first");
            }
            4 => sentences.push("Write it as one word"),
            _ => sentences.push("Write its bytes in order of address"),
        }
    }
    for modification in &item.modifications {
        if modification.field.has_addend() {
            sentences.push("The linker fills in its address field, so write 0 there");
        } else if matches!(modification.referent, Referent::Symbol(_)) {
            sentences.push("An external symbol counts as 0");
        }
    }
    sentences.dedup();
    (!sentences.is_empty()).then(|| sentences.join(". ") + ".")
}
