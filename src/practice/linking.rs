//! The linking loader by hand: ESTAB, and each field after its Modification records.

use super::marking::{EarlierAnswer, NumberKey, OtherValue};
use super::{
    Exercise, MOST_LINES, Practice, PracticeError, PracticeKind, Worksheet, require_book_records,
    require_relocatable,
};
use crate::asm::Passes;
use crate::isa::Segment;
use crate::link::{Applied, AppliedTerm, LinkEvent, Linker, Placed};
use crate::load::Loader;
use crate::object::Binding;
use crate::source::Source;
use crate::suite::USUAL_LOAD_ADDRESS;
use crate::view::arithmetic;

pub fn worksheet(files: &[Source], loader: Loader) -> Practice<Worksheet> {
    // Loading the sources themselves gives errors that point at their lines.
    let unmoved = Loader { at: None, ..loader }.load(files)?;
    require_book_records(unmoved.target)?;
    for placed in unmoved.linker.placed() {
        require_relocatable(&placed.module)?;
    }
    let objects = loader.as_records(files, Passes::Two)?;
    let mut lines = Vec::new();
    for object in &objects {
        lines.extend(object.text().lines().map(str::to_owned));
    }
    if lines.len() > MOST_LINES {
        return Err(PracticeError::TooLong);
    }
    let at = loader.at.unwrap_or(USUAL_LOAD_ADDRESS);
    let observed = Loader {
        at: Some(at),
        is_observed: true,
        ..loader
    };
    let program = observed.load(&objects)?;
    let task = format!(
        "The linking loader loads these sections in order, and PROGADDR is `{}`. Give each \
         address in ESTAB, and then each modified field as it is in memory. Write them in hex.",
        program.target.address(at)
    );
    let mut sheet = Worksheet::new(PracticeKind::Linking, program.target, task, lines);
    add_estab(&mut sheet, &program.linker, at);
    let mut loading = None;
    for event in program.linker.events() {
        match (event, loading) {
            (LinkEvent::Load { owner }, _) => loading = program.linker.placed().get(*owner),
            (LinkEvent::Modify { applied }, Some(placed)) => {
                let mut exercise = field(applied, placed, &sheet);
                let record = applied.terms.first().map(|it| placed.module.place(it.span));
                exercise.line =
                    record.map(|it| lines_before(&it.source, &objects) + it.line_number() - 1);
                sheet.exercises.push(exercise);
            }
            _ => {}
        }
    }
    Ok(sheet)
}

fn lines_before(file: &Source, objects: &[Source]) -> usize {
    let earlier = objects.iter().take_while(|it| it.name() != file.name());
    earlier.map(|it| it.text().lines().count()).sum()
}

fn add_estab(sheet: &mut Worksheet, linker: &Linker, progaddr: u32) {
    let target = sheet.target;
    let mut previous: Option<(&Placed, usize)> = None;
    for placed in linker.placed() {
        let (name, start) = (placed.module.title(), placed.moves[Segment::Text]);
        let shown_start = target.address(start);
        let mut key = NumberKey::address("address", start, target);
        let without_progaddr = OtherValue::Without("PROGADDR".into());
        key.others
            .push((start.wrapping_sub(progaddr), without_progaddr));
        let mut working = format!("The loader puts this section at {shown_start}.\n");
        if let Some((before, exercise)) = previous
            && before.addresses(Segment::Text).end == u64::from(start)
        {
            let (other, length) = (before.module.title(), before.module.lengths[Segment::Text]);
            key.earlier = Some(EarlierAnswer {
                exercise,
                distance: Some(format!("the length of `{other}`")),
            });
            working = format!(
                "CSADDR is the address of {other}, plus the length in its Header record.\n\
                 {} + {length:X} = {shown_start}\n",
                target.address(before.moves[Segment::Text]),
            );
        }
        let own_exercise = sheet.exercises.len();
        previous = Some((placed, own_exercise));
        let subject = format!("Section {name}");
        let exercise = Exercise::new("ESTAB", subject, key.into(), working);
        sheet.exercises.push(exercise);

        for definition in &placed.module.definitions {
            let (offset, address) = (definition.at.offset, placed.moves.address(definition.at));
            if !definition.is_address() || definition.binding != Binding::Strong {
                continue;
            }
            let mut key = NumberKey::address("address", address, target);
            key.others = vec![
                (offset, OtherValue::WithinSection),
                (progaddr + offset, OtherValue::CountedFrom("PROGADDR")),
            ];
            key.earlier = Some(EarlierAnswer {
                exercise: own_exercise,
                distance: Some("the address in the Define record".into()),
            });
            let working = format!(
                "Add the address in the Define record to the address of {name}.\n\
                 {shown_start} + {offset:X} = {}\n",
                target.address(address)
            );
            let subject = definition.name.to_string();
            let exercise = Exercise::new("ESTAB", subject, key.into(), working);
            sheet.exercises.push(exercise);
        }
    }
}

fn field(applied: &Applied, placed: &Placed, sheet: &Worksheet) -> Exercise {
    let (mask, half_bytes) = (applied.field.mask(), applied.field.bits().div_ceil(4));
    let mut key = NumberKey::new("field", applied.after & mask, half_bytes as usize);
    key.others = vec![
        (applied.before & mask, OtherValue::NotRelocated),
        (applied.after, OtherValue::WholeBytes),
    ];
    for AppliedTerm { name, amount, .. } in &applied.terms {
        let less = |amount: i64| (i64::from(applied.after) - amount) as u32 & mask;
        key.others.extend([
            (less(*amount), OtherValue::Without(name.clone())),
            (less(2 * amount), OtherValue::OtherSign(name.clone())),
        ]);
    }
    key.others
        .push((applied.address, OtherValue::AddressOfField));
    if let [term] = &applied.terms[..]
        && term.amount >= 0
    {
        let subjects = [term.name.clone(), format!("Section {}", term.name)];
        let mut estab = sheet.exercises.iter();
        let found = estab.position(|exercise| subjects.contains(&exercise.subject));
        key.earlier = found.map(|exercise| EarlierAnswer {
            exercise,
            distance: None,
        });
    }
    let [_, _, sum, result, change] = arithmetic(applied, sheet.target);
    let working = format!(
        "Take the field from its Text record, and apply each of its Modification records.\n\
         {sum} {result}\nIn memory at {}, {change}.\n",
        sheet.target.address(applied.address),
    );
    let offset = applied.address - placed.moves[Segment::Text];
    let subject = format!("The field at {offset:06X} in {}", placed.module.title());
    let mut exercise = Exercise::new("After loading", subject, key.into(), working);
    exercise.remark = Some(match applied.field.bits() {
        bits if bits % 4 == 0 => format!("Give its {half_bytes} half-bytes."),
        bits => format!("Give its {bits} bits, without the index bit."),
    });
    exercise
}
