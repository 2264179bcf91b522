//! `diff` accepts a right table in any layout, and gives a verdict on a damaged one.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::robustness::{damage, damages};
use super::{mips, records, seeded, sic, source};
use crate::asm::{Assembler, Options, Passes};
use crate::diff::{ExpectedTable, Judgement, Level, Reference, TableKind, differences};
use crate::isa::Named;
use crate::load::{Input, Loader};
use crate::source::NO_FILES;
use crate::view::{Listing, dump, map};

const SOURCES: &[&str] = &[
    include_str!("../../programs/fig2-18.asm"),
    include_str!("../../programs/hanoi.asm"),
    include_str!("../../programs/sieve.asm"),
    include_str!("../../programs/library/library.asm"),
    include_str!("../../programs/mips/total.s"),
];

/// The table that loadgo itself writes for a source.
pub fn own_table(text: &str, kind: TableKind) -> String {
    let (file, options) = (source(text), Options::default());
    let assembler = Assembler::new(&file, &options, &NO_FILES).observed();
    let assembled = assembler.records(Passes::One).accepted().unwrap();
    let listing = Listing::new(&assembled.events, assembler.target);
    let loader = Loader::new(&options, &NO_FILES);
    let program = || loader.load(std::slice::from_ref(&file)).unwrap();
    match kind {
        TableKind::Listing => listing.text(),
        TableKind::Intermediate => listing.intermediate(),
        TableKind::Symbols | TableKind::Literals => listing.tables(&assembled.files),
        TableKind::Map => map(&program().linker, |_| true, &[]),
        TableKind::Memory => dump(&program().memory, &[], assembler.target),
    }
}

fn judge(text: &str, kind: TableKind, table: &str) -> Judgement {
    let (file, options) = (source(text), Options::default());
    let reference = Reference::new(Input::new(&file, &options, &NO_FILES)).unwrap();
    let expected = ExpectedTable::new(&reference, kind, &options, None).unwrap();
    expected.judge(&reference, &source(table))
}

/// A generated source of either machine.
fn generated() -> impl Strategy<Value = String> {
    let sic = sic::generate::program().prop_map(|generated| generated.text);
    let is_sound = |text: &String| records(text, &Options::default(), Passes::One).is_some();
    prop_oneof![2 => sic, 1 => mips::program()].prop_filter("it assembles", is_sound)
}

/// The number, the location, the code and the statement of each row of a listing that has code.
fn rows_with_code(text: &str) -> Vec<[String; 4]> {
    let (file, options) = (source(text), Options::default());
    let assembler = Assembler::new(&file, &options, &NO_FILES).observed();
    let events = assembler.records(Passes::One).accepted().unwrap().events;
    let listing = Listing::new(&events, assembler.target);
    let mut rows = Vec::new();
    for row in listing.rows.iter().filter(|row| !row.items.is_empty()) {
        let items = Vec::from_iter(row.items.iter().map(|&it| &listing.items[it]));
        let location = format!("{:04X}", listing.location_of(items[0]).offset);
        let code = String::from_iter(items.iter().map(|it| hex::encode_upper(&it.bytes)));
        rows.push([row.number.to_string(), location, code, row.text.clone()]);
    }
    rows
}

#[test]
fn what_stands_around_a_table_is_not_taken_for_its_rows() {
    let text = SOURCES[0];
    let summary = "PROGRAM LENGTH: 107A\nLOCATION COUNTER: 207A\n\n";
    let warnings = "undefined: FIRST STL RETADR\nundefined: CLOOP JSUB RDREC\n";
    for (kind, before) in [
        (TableKind::Symbols, summary),
        (TableKind::Listing, warnings),
    ] {
        let findings = judge(text, kind, &format!("{before}{}", own_table(text, kind))).findings;
        assert!(findings.is_empty(), "{findings:#?}");
    }
}

#[test]
fn a_table_beside_the_records_is_not_taken_for_records() {
    let (file, options) = (source(SOURCES[0]), Options::default());
    let reference = Reference::new(Input::new(&file, &options, &NO_FILES)).unwrap();
    let right = records(SOURCES[0], &options, Passes::Two).unwrap();
    let table = "DEFAULT 0 0 1077\nHOME | 0 | 53\nDEV 013E\nMAXLEN 2006\nEXIT 205B\n";
    for text in [format!("{table}{right}"), format!("{right}{table}")] {
        let findings = differences(&reference, &source(&text), Level::Program);
        assert!(findings.is_empty(), "{findings:#?}");
    }
}

#[test]
fn a_value_is_read_from_its_own_row_column_and_block() {
    let sections = "A START 0\nW RESW 1\nM WORD 1\nB CSECT\nY RESB 40\nM WORD 2\n END\n";
    let short = "P START 0\n LDA #1\n WD D\n RSUB\nD BYTE X'05'\n END\n";
    let listing = "LDA #1 0 0 010001\nWD D 3 0 DF2003\nRSUB 6 0 4F0000\nD BYTE X'05' 9 0 null\n";
    let blocks =
        "P START 0\nA LDA =C'EOF'\nB RSUB\nC RSUB\nD RSUB\n USE X\nE RESW 9\nF RESW 1\n END\n";
    let within = "0 A LDA =C'EOF'\n3 B RSUB\n3 C RSUB\n6 D RSUB\n0 E RESW 9\n1B F RESW 1\n";
    for (text, kind, table, cause) in [
        (blocks, TableKind::Intermediate, within, "instruction-size"),
        (
            short,
            TableKind::Listing,
            &listing
                .replace("0 null", "0 05")
                .replace("4F0000", "4F000\n bad operand in format 0"),
            "dropped-digit",
        ),
        (blocks, TableKind::Literals, "EOF 2A\n", ""),
        (
            sections,
            TableKind::Symbols,
            "W 0\nM 3\nY 0\n",
            "missing-symbol",
        ),
        (short, TableKind::Listing, listing, "missing-bytes"),
    ] {
        let findings = judge(text, kind, table).findings;
        let causes = Vec::from_iter(findings.iter().map(|it| it.explanation.cause.name()));
        assert_eq!(causes.concat(), cause, "{findings:#?}");
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_right_table_is_accepted_in_any_spelling(
        text in select(SOURCES),
        (_, kind) in select(TableKind::NAMES),
        blank in select(&[" ", "\t", "   ", "\u{A0}"][..]),
        title in select(&["", "Output of my assembler\n==========\n\n"][..]),
        is_lower_case in any::<bool>(),
    ) {
        let table = format!("{title}{}", own_table(text, kind).replace(' ', blank));
        let table = if is_lower_case { table.to_lowercase() } else { table };
        let findings = judge(text, kind, &table).findings;
        prop_assert!(findings.is_empty(), "{findings:#?}\n{table}");
    }

    #[test]
    fn whatever_loadgo_writes_for_a_generated_program_is_equal_to_it(text in generated()) {
        use TableKind::{Intermediate, Listing, Literals, Symbols};
        prop_assume!(rows_with_code(&text).len() > 1);
        for kind in [Listing, Intermediate, Symbols, Literals] {
            let table = own_table(&text, kind);
            let findings = judge(&text, kind, &table).findings;
            prop_assert!(findings.is_empty(), "{kind:?} {findings:#?}\n{table}");
        }
    }

    #[test]
    fn columns_may_have_any_order_but_a_changed_lost_or_invented_row_is_found(
        text in select(&SOURCES[..4]),
        order in Just([0, 1, 2, 3]).prop_shuffle(),
        separator in select(&[" ", "\t", " | ", ";"][..]),
        (which, column, change) in (any::<Index>(), 1..=2_usize, 1..16_u32),
    ) {
        let is_equal = |rows: &[[String; 4]]| {
            let mut table = String::new();
            for row in rows {
                // A comment could hide the columns after it.
                let statement = row[3].split(" . ").next().unwrap();
                let cells = [&*row[0], &row[1], &row[2], statement];
                table += &(order.map(|column| cells[column]).join(separator) + "\n");
            }
            let findings = judge(text, TableKind::Listing, &table).findings;
            (findings.is_empty(), format!("{findings:?}\n{table}"))
        };
        let rows = rows_with_code(text);
        prop_assert!(is_equal(&rows).0, "{}", is_equal(&rows).1);
        let index = which.index(rows.len() - 1);
        let [mut changed, mut lost, mut invented] = [(); 3].map(|()| rows.clone());
        let digit = changed[index][column].pop().unwrap().to_digit(16).unwrap();
        changed[index][column] += &format!("{:X}", digit ^ change);
        lost.remove(index);
        invented.insert(index + 1, rows[index].clone());
        invented[index + 1][2..].clone_from_slice(&["600123".into(), " DIVF 291".into()]);
        for rows in [changed, lost, invented] {
            prop_assert!(!is_equal(&rows).0, "{}", is_equal(&rows).1);
        }
    }

    #[test]
    fn a_repeated_row_or_a_line_of_bare_code_is_found_anywhere(
        text in select(SOURCES),
        which in any::<Index>(),
        is_bare in any::<bool>(),
    ) {
        let listing = own_table(text, TableKind::Listing);
        let mut lines = Vec::from_iter(listing.lines().map(str::to_owned));
        let column = lines[0].find("Code").unwrap();
        let rows = rows_with_code(text);
        let [_, location, _, statement] = which.get(&rows);
        prop_assume!(!statement.starts_with('*'));
        let is_its_line =
            |line: &String| line.contains(location) && line.contains(statement.trim());
        let index = lines.iter().rposition(is_its_line).unwrap();
        let added = match is_bare {
            true => " ".repeat(column) + "600123",
            false => lines[index].clone(),
        };
        lines.insert(index + 1, added);
        let listing = lines.join("\n");
        let findings = judge(text, TableKind::Listing, &listing).findings;
        prop_assert!(!findings.is_empty(), "line {}\n{listing}", index + 2);
    }

    #[test]
    fn a_damaged_table_is_charged_only_with_findings_on_its_own_lines(
        text in select(SOURCES),
        (_, kind) in select(TableKind::NAMES),
        damages in damages(),
    ) {
        let table = damage(&own_table(text, kind), damages);
        let Judgement { findings, charges, .. } = judge(text, kind, &table);
        prop_assert_eq!(findings.is_empty(), charges.is_empty());
        let mut lines = findings.iter().flat_map(|it| &it.occurrences).filter_map(|it| it.line);
        prop_assert!(lines.all(|line| line <= table.lines().count()));
    }
}
