//! Takes an object program through the five stages, one section at a time.

use foldhash::{HashMap, HashSet};

use super::answer::Answer;
use super::counter::{Proof, StudentCounter, clues_in_code, clues_in_frame, infer};
use super::explain::{explain, without_zeros};
use super::finding::{Cause, Evidence, Occurrence};
use super::items::{ExpectedSection, ItemRole};
use super::judgement::{Aspect, Judgement, Totals};
use super::mismatch::{self, Fact, Inferred, Mismatch, OwnModifications, WRONG, relocated_fields};
use super::read::records::{self, WrittenSection};
use super::reference::Reference;
use crate::isa::Segment;
use crate::object::ObjectFile;
use crate::source::{Code, Diagnostic, count};

/// No more sections than the reference has, and this many, are looked at.
const MOST_EXTRA_SECTIONS: usize = 100;
/// With less than this share of the items recognised, and much other code, it is another program.
const LEAST_RECOGNISED: f64 = 0.6;

pub fn judge_records(reference: &Reference, file: &ObjectFile, own: OwnModifications) -> Judgement {
    let respelled = if file.defects.iter().next().is_some() {
        records::respell(file.files.first())
    } else {
        None
    };
    let reread = respelled
        .as_ref()
        .map(|(source, _)| ObjectFile::read(source));
    let file = reread.as_ref().unwrap_or(file);
    if file.modules.is_empty() {
        return Judgement::unreadable("the file holds no object records");
    }
    if file.target() != reference.target() {
        let occurrence = Occurrence::default()
            .between_texts(reference.target().to_string(), file.target().to_string());
        return Judgement::hopeless(
            Cause::WrongMachine.says("the records are for another machine"),
            occurrence,
        );
    }
    let written = records::sections(file, reference.sections.len() + MOST_EXTRA_SECTIONS);
    let mut judgement = Judgement::new(totals(reference, own));
    let partners = partners(reference, &written);
    let (mut recognised, mut unrecognised) = (0, 0);
    for (position, section) in reference.sections.iter().enumerate() {
        let label = reference.labeller(position);
        let Some(partner) = partners[position] else {
            let is_cut_short = written.last().is_some_and(|last| last.end_line.is_none());
            missing_section(section, own, is_cut_short, &mut judgement);
            continue;
        };
        if partner != position && written.len() == reference.sections.len() {
            let explanation = Cause::SectionName
                .says("the sections are in another order, so they load at other addresses");
            judgement.add(
                Aspect::Linkage.charge(WRONG),
                explanation,
                label(Occurrence::on_line(written[partner].header_line)),
            );
        }
        let (inferred, mut mismatches) = compare_text(section, &written[partner]);
        let (known, strange) = recognition(&inferred);
        (recognised, unrecognised) = (recognised + known, unrecognised + strange);
        mismatches.extend(mismatch::in_frame(
            &inferred,
            &written[partner],
            position,
            &reference.sections,
        ));
        mismatches.extend(mismatch::in_relocation(
            &inferred,
            written[partner].module,
            own,
        ));
        explain(&inferred, &mismatches, &mut judgement, &label);
    }
    let expected = judgement.totals.items;
    if (recognised as f64) < LEAST_RECOGNISED * expected as f64
        && 2 * unrecognised > recognised.max(4)
    {
        let message = format!(
            "only {recognised} of the {expected} expected instructions and constants can be found"
        );
        let explanation = Cause::DifferentProgram
            .says(message)
            .because("this may be the object program of another source");
        return Judgement::hopeless(explanation, Occurrence::default());
    }
    let extra = file.modules.len() - partners.iter().flatten().count();
    if extra > 0 {
        let explanation =
            Cause::ExtraSection.says(format!("the file has {} too many", count(extra, "section")));
        judgement.add(
            Aspect::Linkage.charge(extra as f64),
            explanation,
            Occurrence::default(),
        );
    }
    if let Some((_, line)) = respelled {
        let explanation = Cause::MalformedRecord
            .says("a loader cannot find the columns of this record")
            .because(
                "a Text record starts with T, an address of 6 hex digits and a length of 2 hex \
                 digits, with no 0x",
            );
        judgement.add(
            Aspect::Form.charge(0.5),
            explanation,
            Occurrence::on_line(Some(line)),
        );
    }
    add_defects(file, &mut judgement);
    judgement
}

/// How many of the student's items resemble the expected ones, and how many do not.
fn recognition(inferred: &Inferred) -> (usize, usize) {
    let (section, answer) = (inferred.section, &inferred.answer);
    let resembles = |index: usize, digits: &str| {
        let code = &inferred.right_codes(index)[0];
        match section.items[index].role {
            ItemRole::Instruction => {
                section
                    .rules()
                    .is_same_operation(code, digits, section.target())
                    || code.get(2..) == digits.get(2..)
                    || without_zeros(code, digits)
            }
            _ => {
                code.trim_start_matches('0') == digits.trim_start_matches('0')
                    || section.items[index].operand.to.is_some()
            }
        }
    };
    let extra_digits: usize = answer
        .extras
        .iter()
        .map(|extra| extra.found.digits.trim_matches(['0', 'F']).len())
        .sum();
    let (mut known, mut strange) = (0, extra_digits / 6);
    for index in section.loaded() {
        match &answer.found[index] {
            Some(found) if found.digits == section.items[index].code => known += 1,
            Some(found) if resembles(index, &found.digits) => known += 1,
            // Any digits may be a wrong constant, so only instructions speak against the program.
            Some(_) if section.items[index].role == ItemRole::Instruction => strange += 1,
            _ => {}
        }
    }
    (known, strange)
}

fn totals(reference: &Reference, own: OwnModifications) -> Totals {
    let mut totals = Totals::default();
    for section in &reference.sections {
        let module = &section.module;
        totals.items += section.loaded().count();
        totals.relocated_fields += relocated_fields(module, module, own).len();
        totals.names += module.definitions.len() + module.references.len();
    }
    totals
}

/// For each expected section, the index of the student's: by name, or else by position.
fn partners(reference: &Reference, written: &[WrittenSection]) -> Vec<Option<usize>> {
    let names = written
        .iter()
        .enumerate()
        .rev()
        .map(|(index, it)| (it.module.name.trim_end_matches('_'), index));
    let by_name: HashMap<&str, usize> = names.collect();
    let named: Vec<Option<usize>> = reference
        .sections
        .iter()
        .map(|it| by_name.get(it.module.name.trim_end_matches('_')).copied())
        .collect();
    // With a section missing or added, the position no longer says which is which.
    let is_complete = written.len() == reference.sections.len();
    let mut taken = HashSet::default();
    let partner = |(position, name): (usize, &Option<usize>)| {
        let in_place = (is_complete || position == 0).then_some(position);
        name.iter()
            .copied()
            .chain(in_place)
            .find(|&index| taken.insert(index))
    };
    named.iter().enumerate().map(partner).collect()
}

/// Stages 2 to 4 for the Text records of one section.
fn compare_text<'a>(
    section: &'a ExpectedSection,
    written: &WrittenSection,
) -> (Inferred<'a>, Vec<Mismatch>) {
    let images = written.module.images();
    let is_hex = |record: &records::WrittenText| {
        record.digits.len().is_multiple_of(2)
            && record.digits.bytes().all(|it| it.is_ascii_hexdigit())
    };
    let first_difference = Segment::ALL
        .into_iter()
        .find(|&segment| images[segment] != section.images[segment]);
    // Records that load the right bytes are right, however they are cut, ordered and patched.
    if first_difference.is_none() && written.records.iter().all(is_hex) {
        let inferred = Inferred {
            section,
            answer: Answer::right(section),
            counter: StudentCounter::with(section, Vec::new()),
        };
        let mismatches = mismatch::in_length_columns(&inferred, &written.records);
        return (inferred, mismatches);
    }
    let answer = Answer::from_records(section, &written.records);
    let clues = [
        clues_in_code(section, &answer),
        clues_in_frame(section, written),
    ]
    .concat();
    let start = written.header_line.map(|_| written.module.start);
    let counter = infer(section, &answer, &clues, start, Proof::TwoClues);
    let inferred = Inferred {
        section,
        answer,
        counter,
    };
    let mut mismatches = inferred.slips();
    mismatches.extend(mismatch::in_code(&inferred));
    mismatches.extend(mismatch::in_stated_addresses(&inferred, &written.records));
    // The bytes differ, so the work is not right, even if every item was found somewhere.
    if mismatches.is_empty()
        && let Some(segment) = first_difference
    {
        let (wanted, given) = (&section.images[segment], &images[segment]);
        let addresses = wanted
            .bytes()
            .chain(given.bytes())
            .map(|(address, _)| address);
        let address = addresses
            .filter(|&address| wanted.get(address) != given.get(address))
            .min();
        let byte = |image: &crate::image::Image| {
            address
                .and_then(|address| image.get(address))
                .map_or(Evidence::Text("nothing".into()), |byte| {
                    Evidence::Digits(format!("{byte:02X}"))
                })
        };
        let occurrence = Occurrence {
            address,
            ..Occurrence::default()
        }
        .between(byte(wanted), byte(given));
        mismatches.push(Mismatch::new(
            Fact::WrongCode,
            Aspect::Bytes,
            WRONG,
            occurrence,
        ));
    }
    mismatches.extend(mismatch::in_length_columns(&inferred, &written.records));
    (inferred, mismatches)
}

fn missing_section(
    section: &ExpectedSection,
    own: OwnModifications,
    is_cut_short: bool,
    judgement: &mut Judgement,
) {
    let module = &section.module;
    let explanation = if is_cut_short {
        super::stops_early()
    } else {
        Cause::MissingSection.says("a control section is missing")
    };
    let occurrence = Occurrence {
        section: Some(module.name.clone()),
        ..Occurrence::default()
    };
    let finding = judgement.add(
        Aspect::Bytes.charge(section.loaded().count().max(1) as f64),
        explanation,
        occurrence,
    );
    let (fields, names) = (
        relocated_fields(module, module, own).len(),
        module.definitions.len() + module.references.len(),
    );
    for (aspect, amount) in [
        (Aspect::Relocation, fields),
        (Aspect::Linkage, names),
        (Aspect::Form, 1),
    ] {
        judgement
            .charges
            .extend((amount > 0).then(|| (aspect.charge(amount as f64), finding)));
    }
}

/// Adds what a loader would refuse, apart from what the stages have reported in their own way.
fn add_defects(file: &ObjectFile, judgement: &mut Judgement) {
    let has_findings = !judgement.findings.is_empty();
    let is_text = |defect: &Diagnostic| defect.message().contains("is not a hex digit");
    for defect in file.defects.iter().filter(|defect| defect.is_error()) {
        let is_reported = match defect.problem.code {
            Code::TextLength | Code::OddDigits | Code::OutsideProgram | Code::MissingEndRecord => {
                has_findings
            }
            Code::BadRecord => has_findings && is_text(defect),
            _ => false,
        };
        if !is_reported {
            let explanation = match defect.problem.code {
                Code::BadRecord | Code::MissingHeader => Cause::MalformedRecord
                    .says("a record is missing or cannot be read")
                    .because(format!("{}; {}", defect.message(), defect.hint())),
                _ => Cause::MalformedRecord
                    .says(defect.message())
                    .because(defect.hint()),
            };
            judgement.add(
                Aspect::Form.charge(0.5),
                explanation,
                Occurrence::on_line(defect.line()),
            );
        }
    }
}
