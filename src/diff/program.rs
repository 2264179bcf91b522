//! Takes an object program through the stages, one section at a time.

use foldhash::{HashMap, HashSet};

use super::answer::Answer;
use super::compare::{OwnModifications, SectionPair, garbled_columns, relocated_fields};
use super::counter::{Clue, clues_in_code, clues_in_frame, decimal_digits, recover};
use super::finding::{Cause, Explanation, Occurrence};
use super::items::{ExpectedSection, ItemRole};
use super::judgement::{Aspect, HALF, Judgement, Totals};
use super::read::records::{self, WrittenSection};
use super::read::respell::{Respelling, respell};
use super::reference::Reference;
use crate::isa::Segment;
use crate::object::{Module, ObjectFile};
use crate::source::{Code, count};

/// No more sections than the reference has, and this many, are looked at.
const MOST_EXTRA_SECTIONS: usize = 100;

pub fn judge_records(reference: &Reference, file: &ObjectFile, own: OwnModifications) -> Judgement {
    let Some((respelled, respelling)) = respell(reference, file) else {
        return judge_columns(reference, file, own, &Respelling::default());
    };
    let mut judgement = judge_columns(reference, &respelled, own, &respelling);
    for place in judgement
        .findings
        .iter_mut()
        .flat_map(|it| &mut it.occurrences)
    {
        place.line = place
            .line
            .and_then(|line| respelling.origins.get(line.checked_sub(1)?).copied());
    }
    judgement
}

/// Judges records whose columns can be found. `respelling` says what had to be changed for that.
fn judge_columns(
    reference: &Reference,
    file: &ObjectFile,
    own: OwnModifications,
    respelling: &Respelling,
) -> Judgement {
    // A lone line such as `E32035` is likelier to be an instruction than an End record.
    if file.modules.is_empty() || !super::has_records(file) && file.records.len() < 3 {
        return Judgement::unreadable(
            "the file holds no object records with code that can be read",
        );
    }
    let sections = &reference.sections;
    let at_start = sections[0].occurrence(
        0,
        Some(file.modules[0].place(file.modules[0].span).line_number()),
    );
    if file.target() != reference.target() {
        let place =
            at_start.between_texts(reference.target().to_string(), file.target().to_string());
        return Judgement::hopeless(
            Cause::WrongMachine.says("the records are for another machine"),
            place,
        );
    }
    let mut written = records::sections(file, &sections[0], sections.len() + MOST_EXTRA_SECTIONS);
    for record in written.iter_mut().flat_map(|section| &mut section.records) {
        record.is_guessed |= respelling.guessed_lines.binary_search(&record.line).is_ok();
    }
    let partners = partners(reference, &written);
    // An assembler that never writes End records has not stopped early.
    let mut end_lines = written.iter().map(|section| section.end_line).rev();
    let may_be_cut_short = end_lines.next() == Some(None) && end_lines.all(|it| it.is_some());
    let mut judgement = Judgement::new(totals(sections, own));
    let (mut recognised, mut strange) = (0, 0);
    let mut faults = respelling.faults.clone();
    for (position, section) in sections.iter().enumerate() {
        let Some(partner) = partners[position] else {
            let place = section.occurrence(0, Some(file.files.first().text().lines().count()));
            missing_section(section, own, may_be_cut_short, place, &mut judgement);
            continue;
        };
        if partner != position && written.len() == sections.len() {
            let explanation = Cause::SectionName.says("the sections are in another order");
            let place = section.occurrence(0, written[partner].header_line);
            judgement.add(Aspect::Linkage.charge(HALF), explanation, place);
        }
        let answer = compare_section(
            reference,
            section,
            &written[partner],
            own,
            may_be_cut_short,
            &mut judgement,
        );
        // If a record's columns were guessed wrongly, so was their fault.
        for (line, explanation) in &mut faults {
            if answer.garbled_lines.contains(line) {
                *explanation = garbled_columns();
            }
        }
        let (known, others) = recognition(section, &answer);
        (recognised, strange) = (recognised + known, strange + others);
    }
    let expected = judgement.totals.items;
    let (right, given) = (&sections[0].module, &file.modules[0]);
    let has_other_header = right.name != given.name && right.start != given.start;
    let has_other_length = right.lengths != given.lengths && !given.name.is_empty();
    let is_unlike = match has_same_header(right, given) {
        true => false,
        false if has_other_header => strange > 0 || has_other_length,
        false => 2 * strange > recognised.max(4),
    };
    // Another program has much other code, and less than this share of the items.
    let is_called_alike =
        right.name.eq_ignore_ascii_case(&given.name) && right.start == given.start;
    let least_recognised = if is_called_alike { 0.25 } else { 0.6 };
    // The few items of a small program can be found in any large one.
    let is_much_larger = has_other_header && strange > 2 * expected;
    if is_much_larger || is_unlike && (recognised as f64) < least_recognised * expected as f64 {
        let message = match is_much_larger {
            true => format!("this is a much larger program, called {}", given.name),
            false => format!(
                "only {recognised} of the {expected} expected instructions and constants can be \
                 found"
            ),
        };
        let explanation = Cause::DifferentProgram.says(message);
        return Judgement::hopeless(
            explanation.because("this may be the object program of another source"),
            at_start,
        );
    }
    if let Some(first) = (0..written.len()).find(|&index| !partners.contains(&Some(index))) {
        let extra = file.modules.len() - partners.iter().flatten().count();
        let message = format!("the file has {} too many", count(extra, "section"));
        let place = sections[0].occurrence(0, written[first].header_line);
        judgement.add(
            Aspect::Linkage.charge(extra as f64),
            Cause::ExtraSection.says(message),
            place,
        );
    }
    // A loader skips such a line, which does no harm if nothing is missing.
    if !judgement.findings.is_empty() {
        for line in records::lines_of_bare_code(file) {
            let explanation = Cause::MalformedRecord
                .says("object code stands outside any record, so it is not loaded")
                .because("a Text record starts with T, an address and a length");
            faults.push((line, explanation));
        }
    }
    add_defects(file, faults, &at_start, &mut judgement);
    judgement.finished()
}

/// Whether a header has the reference's name, and its length or its START read as decimal.
fn has_same_header(expected: &Module, actual: &Module) -> bool {
    let is_decimal =
        actual.start > 9 && decimal_digits(actual.start.into()) == Some(expected.start.into());
    let has_same_length = expected.lengths[Segment::Text] == actual.lengths[Segment::Text];
    expected.name == actual.name && (is_decimal || has_same_length)
}

/// Stages 2 to 4 for one section.
fn compare_section(
    reference: &Reference,
    section: &ExpectedSection,
    written: &WrittenSection,
    own: OwnModifications,
    may_be_cut_short: bool,
    judgement: &mut Judgement,
) -> Answer {
    let (records, images) = (&written.records, written.module.images());
    let is_loaded_alike = Segment::ALL
        .iter()
        .all(|&it| images[it] == section.images[it]);
    // Records that load the right bytes are right, however they are cut, ordered and patched.
    let is_right = is_loaded_alike && records.iter().all(|it| hex::decode(&it.digits).is_ok());
    let answer = match is_right {
        true => Answer::right(section),
        false => Answer::from_records(section, written),
    };
    let mut clues = clues_in_frame(section, written);
    // Relative addresses may hide a slip from the code. Then only the other records show it.
    if !is_right || clues.iter().any(|clue| clue.error(section) != 0) {
        clues.extend(clues_in_code(section, &answer));
        for record in records.iter().filter(|_| is_right) {
            clues.push(Clue::address(section.point_at(record.at), record.at.offset));
        }
    }
    let counter = recover(section, &answer, &clues, 2);
    let charges_before = judgement.charges.len();
    let mut comparison =
        SectionPair::new(section, &answer, &counter, judgement, written.header_line);
    comparison.has_right_header = written.module.start == section.module.start;
    // M records come after the code, so a file that has some has not stopped in its code.
    let loses_code = section.loaded().any(|it| comparison.is_past_the_end(it));
    let loses_more =
        loses_code || !relocated_fields(&section.module, &section.module, own).is_empty();
    if may_be_cut_short
        && written.end_line.is_none()
        && !written.has_unread('E')
        && written.module.modifications.is_empty()
        && loses_more
    {
        comparison.stop_early();
    }
    comparison.compare_counter();
    comparison.compare_presence();
    comparison.compare_fields();
    comparison.compare_addresses(records);
    comparison.compare_lengths(records);
    // Other bytes are loaded, so the work is not right, even if every item was found somewhere.
    if !is_loaded_alike
        && comparison.judgement.charges.len() == charges_before
        && !answer.is_loaded_in_place(section)
    {
        let explanation = Cause::TextAddress.says("the right code is loaded at other addresses");
        let place = comparison.place(0);
        comparison
            .judgement
            .add(Aspect::Bytes.charge(HALF), explanation, place);
    }
    comparison.compare_relocation(written, own);
    comparison.compare_frame(written, &reference.sections);
    answer
}

/// How many of the student's items resemble the expected ones, and how many do not.
fn recognition(section: &ExpectedSection, answer: &Answer) -> (usize, usize) {
    let (mut known, mut extra_digits, mut strange) = (0, 0, 0);
    for extra in &answer.extras {
        extra_digits += extra.found.digits.trim_matches(['0', 'F']).len();
    }
    for (item, found) in section.items.iter().zip(&answer.found) {
        match found {
            Some(found) if section.resembles(item, &found.digits) => known += 1,
            // Any digits may be a wrong constant, so only instructions speak against the program.
            Some(_) if item.role == ItemRole::Instruction => strange += 1,
            _ => {}
        }
    }
    (known, strange + extra_digits / 6)
}

fn totals(sections: &[ExpectedSection], own: OwnModifications) -> Totals {
    let mut totals = Totals::default();
    for section in sections {
        let module = &section.module;
        totals.items += section.loaded().count();
        totals.relocated_fields += relocated_fields(module, module, own).len();
        totals.names += module.definitions.len() + module.references.len();
    }
    totals
}

/// For each expected section, the index of the student's: by name, or else by position.
fn partners(reference: &Reference, written: &[WrittenSection]) -> Vec<Option<usize>> {
    let mut by_name = HashMap::default();
    for (index, section) in written.iter().enumerate() {
        by_name
            .entry(section.module.name.trim_end_matches('_'))
            .or_insert(index);
    }
    // With a section missing or added, the position no longer says which is which.
    let is_complete = written.len() == reference.sections.len();
    // If a name is wrong, the sections are matched by their positions instead.
    let is_named =
        |it: &ExpectedSection| by_name.contains_key(it.module.name.trim_end_matches('_'));
    if is_complete && !reference.sections.iter().all(is_named) {
        return Vec::from_iter((0..written.len()).map(Some));
    }
    let (mut partners, mut taken) = (Vec::new(), HashSet::default());
    for (position, section) in reference.sections.iter().enumerate() {
        let named = by_name
            .get(section.module.name.trim_end_matches('_'))
            .copied();
        let in_place = (is_complete || position == 0).then_some(position);
        partners.push(
            named
                .into_iter()
                .chain(in_place)
                .find(|&it| taken.insert(it)),
        );
    }
    partners
}

fn missing_section(
    section: &ExpectedSection,
    own: OwnModifications,
    is_cut_short: bool,
    place: Occurrence,
    judgement: &mut Judgement,
) {
    let explanation = match is_cut_short {
        true => super::stops_early(),
        false => Cause::MissingSection.says("a control section is missing"),
    };
    let finding = judgement.add(Aspect::Form.charge(1.0), explanation, place);
    let lost = totals(std::slice::from_ref(section), own);
    for (aspect, amount) in [
        (Aspect::Bytes, lost.items.max(1)),
        (Aspect::Relocation, lost.relocated_fields),
        (Aspect::Linkage, lost.names),
    ] {
        judgement
            .charges
            .push((aspect.charge(amount as f64), finding));
    }
}

/// Adds what a loader would refuse, apart from what the stages have reported in their own way.
fn add_defects(
    file: &ObjectFile,
    mut defects: Vec<(usize, Explanation)>,
    at_start: &Occurrence,
    judgement: &mut Judgement,
) {
    let has_findings = !judgement.findings.is_empty();
    for defect in file.defects.iter().filter(|defect| defect.is_error()) {
        let is_reported = match defect.problem.code {
            Code::TextLength | Code::OddDigits | Code::OutsideProgram | Code::MissingEndRecord => {
                true
            }
            code => code == Code::BadRecord && defect.message().contains("is not a hex digit"),
        };
        if !(is_reported && has_findings) {
            let mut message = "a loader cannot use this record";
            let mut line = defect.line().unwrap_or(1);
            let mut reason = format!("{}; {}", defect.message(), defect.hint());
            if defect.problem.code == Code::MissingHeader {
                // The loader notices that only at the next record, which may be right.
                let above = Vec::from_iter(file.files.first().text().lines().take(line));
                let header = above
                    .iter()
                    .rposition(|it| it.trim_start().starts_with('H'));
                line = header.map_or(line, |index| index + 1);
                // A Header record that cannot be read is missing too. That is one fault.
                if defects.last().is_some_and(|(own, _)| *own == line) && header.is_some() {
                    continue;
                }
                message = "the Header record is missing or cannot be read";
                reason = "it has the name, and 6 hex digits for each number".into();
            }
            defects.push((line, Cause::MalformedRecord.says(message).because(reason)));
        }
    }
    let mut refused = file.defects.has_errors().then_some(0);
    for (line, explanation) in defects {
        let mut place = at_start.clone();
        (place.address, place.line) = (None, Some(line));
        // Only the first Header record stands for a statement, which is START.
        let mut lines = file.files.first().text().lines();
        let is_header = Some(line) <= at_start.line
            && lines
                .nth(line - 1)
                .is_some_and(|it| it.trim_start().starts_with('H'));
        if !is_header {
            (place.statement, place.section) = (None, None);
        }
        refused = Some(judgement.add(Aspect::Form.charge(HALF), explanation, place));
    }
    if let Some(finding) = refused {
        judgement.stops_the_program(finding);
    }
}
