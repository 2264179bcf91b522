//! Pass 1 by hand: the location of each statement, SYMTAB, and the length of each section.

use foldhash::HashMap;

use super::marking::{EarlierAnswer, NumberKey, OtherValue};
use super::{Exercise, PracticeKind, WorkedSource, Worksheet};
use crate::analysis::WorkedStatement;
use crate::asm::Options;
use crate::isa::{Segment, Target};
use crate::source::count;

pub fn worksheet(source: &WorkedSource, options: &Options) -> Worksheet {
    let target = source.target;
    let mut task = "Do pass 1 by hand, and give each answer in hex. ".to_owned();
    if target.architecture().has_segments {
        let origins = target.origins(options.conventions());
        let [text, data] = [Segment::Text, Segment::Data].map(|it| target.address(origins[it]));
        task += &format!("The text starts at `{text}`, and the data at `{data}`.");
    } else {
        task += "A location counts from the start of its control section, \
                 even inside a program block.";
    }
    let lines = Vec::from_iter(source.statements.iter().map(|it| it.line.clone()));
    let mut sheet = Worksheet::new(PracticeKind::Locations, target, task, lines);
    let exercise_of_line = add_locations(&mut sheet, source);
    add_symbols(&mut sheet, source, &exercise_of_line);
    if !target.architecture().has_segments {
        add_lengths(&mut sheet, source, &exercise_of_line);
    }
    sheet
}

/// Returns the index of each line's exercise.
fn add_locations(sheet: &mut Worksheet, source: &WorkedSource) -> Vec<Option<usize>> {
    let target = source.target;
    let mut exercise_of_line = vec![None; source.statements.len()];
    // For each block of each section: its latest statement, and that one's location and exercise.
    let mut latest = HashMap::default();
    for (line, statement) in source.statements.iter().enumerate() {
        let (Some(location), 1..) = (statement.location, statement.size) else {
            continue;
        };
        let mut key = NumberKey::address("location", location, target);
        key.others.extend(within_block(statement, target));
        let own = (statement, location, sheet.exercises.len());
        let working = match latest.insert((statement.section, block_of(statement)), own) {
            Some((before, start, exercise)) if start.wrapping_add(before.size) == location => {
                key.earlier = Some(EarlierAnswer {
                    exercise,
                    distance: Some(format!("the size of `{}`", before.text)),
                });
                sum_after(before, start, target)
            }
            Some(_) => set_to(location, target),
            None => start_of_block(source, statement).unwrap_or_else(|| set_to(location, target)),
        };
        exercise_of_line[line] = Some(sheet.exercises.len());
        let heading = source.heading("Locations", statement.section);
        let exercise = Exercise::new(&heading, statement.text.clone(), key.into(), working);
        sheet.exercises.push(exercise.on_line(line));
    }
    exercise_of_line
}

fn block_of(statement: &WorkedStatement) -> Option<usize> {
    statement.position.map(|position| position.block)
}

/// The book's Fig. 2.12 counts within each program block, so a student may do that too.
fn within_block(statement: &WorkedStatement, target: Target) -> Option<(u32, OtherValue)> {
    let position = statement.position.filter(|it| it.block > 0)?;
    let other = OtherValue::Without("the start of the program block".into());
    (!target.architecture().has_segments).then_some((position.offset, other))
}

fn set_to(location: u32, target: Target) -> String {
    format!(
        "This statement does not follow on from the one above. The start of a section, a \
         directive or alignment has set the location counter to {}.\n",
        target.address(location)
    )
}

/// The working for the first statement of a program block, if another block ends there.
fn start_of_block(source: &WorkedSource, first: &WorkedStatement) -> Option<String> {
    if source.target.architecture().has_segments {
        return None;
    }
    let last = source.statements.iter().find(|it| {
        let end = it.location.map(|start| start.wrapping_add(it.size));
        it.section == first.section
            && block_of(it) < block_of(first)
            && it.size > 0
            && end == first.location
    })?;
    let sum = sum_after(last, last.location?, source.target);
    Some(format!(
        "A program block starts where the block before it ends.\n{sum}"
    ))
}

fn sum_after(before: &WorkedStatement, start: u32, target: Target) -> String {
    let size = before.size;
    format!(
        "{} takes {}, which is {size:X} in hex.\n{} + {size:X} = {}\n",
        before.text,
        count(size as usize, "byte"),
        target.address(start),
        target.address(start.wrapping_add(size)),
    )
}

fn add_symbols(sheet: &mut Worksheet, source: &WorkedSource, exercise_of_line: &[Option<usize>]) {
    for (line, statement) in source.statements.iter().enumerate() {
        let Some((name, value)) = &statement.symbol else {
            continue;
        };
        let shown = source.target.address(*value);
        let mut key = NumberKey::address("value", *value, source.target);
        let mut working = format!(
            "{}\n{}It gives {name} the value {shown}.\n",
            statement.text, statement.facts
        );
        if let Some(exercise) = exercise_of_line[line]
            && statement.location == Some(*value)
        {
            key.earlier = Some(EarlierAnswer {
                exercise,
                distance: None,
            });
            key.others.extend(within_block(statement, source.target));
            working = format!("A label's value is the location of its statement, {shown}.\n");
        }
        let heading = source.heading("SYMTAB", statement.section);
        let exercise = Exercise::new(&heading, name.to_string(), key.into(), working);
        sheet.exercises.push(exercise.on_line(line));
    }
}

fn add_lengths(sheet: &mut Worksheet, source: &WorkedSource, exercise_of_line: &[Option<usize>]) {
    let target = source.target;
    for (section, module) in source.analysis.modules.iter().enumerate() {
        let (extent, length) = (module.extent(Segment::Text), module.lengths[Segment::Text]);
        if length == 0 {
            continue;
        }
        let [start, end, shown] = [extent.start, extent.end, length].map(|it| target.address(it));
        let working = format!(
            "The length is the address after the last byte, minus the start address.\n\
             {end} - {start} = {shown}\n"
        );
        let mut key = NumberKey::address("length", length, target);
        key.others.push((extent.end, OtherValue::EndOfSection));
        for (statement, &exercise) in source.statements.iter().zip(exercise_of_line) {
            let own_end = statement
                .location
                .map(|start| start.wrapping_add(statement.size));
            if let Some(exercise) = exercise
                && (statement.section, own_end) == (section, Some(extent.end))
            {
                key.earlier = Some(EarlierAnswer {
                    exercise,
                    distance: None,
                });
            }
        }
        let subject = format!("Length of {}", module.title());
        let exercise = Exercise::new("The Header record", subject, key.into(), working);
        sheet.exercises.push(exercise);
    }
}
