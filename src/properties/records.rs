//! Records keep their meaning through writing, respelling and disassembly, and `diff` knows it.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::sic::generate::program;
use super::{mips, records, seeded, source};
use crate::asm::{Options, Passes};
use crate::diff::{Level, Reference, differences, reassembles};
use crate::isa::{Machine, Named, Target};
use crate::load::Input;
use crate::object::{
    ObjectFile, Record, RecordBuffer, Relocation, Separators, Spelling, TextRecord,
};
use crate::source::NO_FILES;
use crate::suite::{Suite, Tool};
use crate::view::disassemble;

/// A source for either machine, its options and its records.
fn assembled() -> impl Strategy<Value = (String, Options, String)> {
    let sic = (program(), select(Relocation::NAMES)).prop_map(|(generated, (_, style))| {
        (
            generated.text,
            Options {
                relocation: Some(style),
                ..Options::default()
            },
        )
    });
    let of_suite = (select(Machine::NAMES), any::<u64>()).prop_map(|((_, machine), seed)| {
        let options = Options {
            machine: Some(machine),
            ..Options::default()
        };
        let suite = Suite {
            seed,
            ..Suite::new(Tool::Assembler, options)
        };
        (suite.random_program(1).plain_text(), options)
    });
    let either = prop_oneof![3 => sic, 1 => (mips::program(), mips::options()), 2 => of_suite];
    (either, select(&[Passes::One, Passes::Two][..])).prop_filter_map(
        "it assembles",
        |((text, options), passes)| {
            let records = records(&text, &options, passes)?;
            Some((text, options, records))
        },
    )
}

fn causes(expected: &str, options: &Options, actual: &str, level: Level) -> Vec<&'static str> {
    let reference =
        Reference::new(Input::new(&source(expected), options, &NO_FILES)).expect("it is sound");
    differences(&reference, &source(actual), level)
        .iter()
        .map(|finding| finding.explanation.cause.name())
        .collect()
}

fn spell(file: &ObjectFile, separators: Separators) -> String {
    let spelling = Spelling {
        separators,
        ..Spelling::plain(file.modules[0].target)
    };
    let mut out = RecordBuffer::default();
    for (record, _) in &file.records {
        spelling.write(record, &mut out);
    }
    out.into_text()
}

/// The same program with its text in pieces of `size`, last first, and its M records reversed.
fn recut(file: &ObjectFile, size: usize) -> String {
    let mut out = RecordBuffer::default();
    for mut module in file.modules.clone() {
        let spelling = Spelling::plain(module.target);
        module.modifications.reverse();
        spelling.write_head(&module, Relocation::Named, &mut out);
        let images = module.images();
        for segment in crate::isa::Segment::ALL {
            let pieces = images[segment].runs().into_iter().flat_map(|(start, run)| {
                TextRecord::covering(segment.at(start), &run, size).collect::<Vec<_>>()
            });
            for text in pieces.rev() {
                spelling.write_text(&text, &mut out);
            }
        }
        spelling.write_tail(&module, Relocation::Named, &mut out);
    }
    out.into_text()
}

/// Where the object code starts in a Text record.
fn code_start(record: &str) -> usize {
    record
        .rfind('^')
        .map_or("T00100003".len(), |caret| caret + 1)
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn records_come_back_from_text_as_they_were((_, _, records) in assembled()) {
        let file = ObjectFile::read(&source(&records));
        prop_assert_eq!(
            (file.defects.to_string(), spell(&file, Separators::None)),
            (String::new(), records)
        );
    }

    #[test]
    fn respelling_changes_no_record(
        (_, options, records) in assembled(),
        separator in select(&["^", "|", " ", " ^ "][..]),
    ) {
        let respelled = format!(
            "Object program:\n\n{}",
            spell(&ObjectFile::read(&source(&records)), Separators::Carets)
                .replace('^', separator)
                .replace('\n', " \n\n")
        );
        prop_assert_eq!(
            causes(&records, &options, &respelled, Level::Records),
            [""; 0],
            "{}",
            respelled
        );
    }

    #[test]
    fn recutting_and_reordering_change_no_program(
        (text, options, records) in assembled(),
        size in 1..40_usize,
    ) {
        prop_assert_eq!(
            causes(
                &text,
                &options,
                &recut(&ObjectFile::read(&source(&records)), size),
                Level::Program
            ),
            [""; 0]
        );
    }

    #[test]
    fn any_change_to_a_byte_a_modification_or_the_entry_is_found(
        (text, options, records) in assembled(),
        which: Index,
        place: Index,
        flip in 1..=255_u8,
        by_source: bool,
    ) {
        let mut file = ObjectFile::read(&source(&recut(&ObjectFile::read(&source(&records)), 30)));
        let is_changeable = |record: &&mut Record| {
            matches!(
                record,
                Record::Text(_) | Record::Modify { .. } | Record::End(Some(_))
            )
        };
        let mut changeable: Vec<&mut Record> = file
            .records
            .iter_mut()
            .map(|(record, _)| record)
            .filter(is_changeable)
            .collect();
        match which.get_mut(&mut changeable) {
            Record::Text(text) => *place.get_mut(&mut text.bytes) ^= flip,
            Record::Modify { negative, .. } if flip % 2 == 0 => *negative ^= true,
            Record::Modify { at, .. } | Record::End(Some(at)) => at.offset += u32::from(flip),
            _ => unreachable!("only those were kept"),
        }
        let (expected, changed) = (
            if by_source { &text } else { &records },
            spell(&file, Separators::None),
        );
        prop_assert!(
            !causes(expected, &options, &changed, Level::Program).is_empty(),
            "{}",
            changed
        );
    }

    #[test]
    fn a_dropped_digit_gets_no_other_cause(
        (text, options, records) in assembled(),
        which: Index,
        place: Index,
    ) {
        let mut lines: Vec<String> = records.lines().map(str::to_owned).collect();
        let mut texts: Vec<&mut String> = lines
            .iter_mut()
            .filter(|line| line.starts_with('T') && line.len() > code_start(line) + 8)
            .collect();
        // With relocation bits, a record that lacks a digit cannot be told from one with no mask.
        prop_assume!(!texts.is_empty() && options.relocation != Some(Relocation::Bits));
        let line = which.get_mut(&mut texts);
        let start = code_start(line);
        line.remove(start + place.index(line.len() - start));
        // Two neighbours may fit the digits about equally well, and then `diff` says so.
        let found = causes(&text, &options, &lines.join("\n"), Level::Program);
        let is_true = |cause| ["dropped-digit", "unexplained"].contains(cause);
        prop_assert!(matches!(found.len(), 1 | 2) && found.iter().all(is_true), "{:?}", found);
    }

    #[test]
    fn disassembly_assembles_back((_, _, records) in assembled()) {
        let file = ObjectFile::read(&source(&records));
        let text = disassemble(&file.modules, false);
        let result = reassembles(&file, &text);
        prop_assert!(result.is_ok(), "{:?}\n{}\n{}", result, records, text);
    }

    #[test]
    fn any_bytes_disassemble_and_assemble_back(
        bytes in prop::collection::vec(any::<u8>(), 4..=28),
        target in select(&["", "^MIPSEL", "^MIPSEB"][..]),
    ) {
        let (length, code) = (bytes.len(), hex::encode(bytes));
        let records = match target {
            "" => format!("HP     000000{length:06X}\nT000000{length:02X}{code}\nE000000\n"),
            _ => format!("H^p{target}^{length:X}^0^0\nT^text^0^{length:X}^{code}\nE^text^0\n"),
        };
        let file = ObjectFile::read(&source(&records));
        prop_assert_eq!(file.modules[0].target == Target::XE, target.is_empty());
        let text = disassemble(&file.modules, false);
        let result = reassembles(&file, &text);
        prop_assert!(result.is_ok(), "{:?}\n{}", result, text);
    }
}
