//! The book's figures, the examples' records, and the files that earlier releases wrote.
//!
//! `tests/figures` holds results from Beck's *System Software*, and `tests/frozen` a sample of each
//! file format. Neither is ever written again by the product.

mod support;

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;
use support::{Folder, cells, files_under, read};

fn figure(name: &str) -> String {
    read(format!("tests/figures/{name}"))
}

#[test]
fn one_pass_over_fig_2_18_gives_fig_2_20() {
    assert_eq!(
        Folder::new().run("asm programs/fig2-18.asm").ok(),
        figure("fig2-20.obj")
    );
}

#[test]
fn the_engine_at_lines_40_and_160_is_fig_2_19() {
    let rows = |text: &str| {
        text.lines()
            .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect::<BTreeSet<_>>()
    };
    for (line, part) in [(40, 'a'), (160, 'b')] {
        let state = Folder::new()
            .run(&format!("trace programs/fig2-18.asm --after-line {line}"))
            .ok();
        let (memory, symbols) = state.split_once("Symbols\n").unwrap();
        assert_eq!(cells(memory), cells(&figure(&format!("fig2-19{part}.mem"))));
        assert_eq!(rows(symbols), rows(&figure(&format!("fig2-19{part}.sym"))));
    }
}

#[test]
fn two_passes_over_fig_2_1_give_fig_3_1() {
    let folder = Folder::new();
    assert_eq!(
        folder.run("asm --two-pass programs/fig2-1.asm").ok(),
        figure("fig2-3.obj")
    );
    for input in [
        "objects/fig2-1.obj",
        "programs/fig2-1.asm",
        "tests/frozen/bits.obj --at 1000",
    ] {
        assert_eq!(
            cells(&folder.run(&format!("load {input}")).ok()),
            cells(&figure("fig3-1b.mem")),
            "{input}"
        );
    }
}

#[test]
fn the_objects_are_those_of_the_programs() {
    let folder = Folder::new();
    for path in files_under("objects") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let command = match name {
            "library" => "archive programs/library/library.asm -o -".to_owned(),
            "fig2-1" => "asm --two-pass programs/fig2-1.asm".to_owned(),
            "a" | "b" | "queens" => format!("asm programs/mips/{name}.s"),
            _ => format!("asm programs/{name}.asm"),
        };
        assert_eq!(
            folder.run(&command).ok(),
            read(&path),
            "write it again with `loadgo {command}`"
        );
    }
}

#[test]
fn every_frozen_file_still_works() {
    let folder = Folder::new();
    let runs = [
        ("linkage.obj", "AB"),
        ("linkage-mips.obj", "AB"),
        ("linkage-mips-big.obj", "AB"),
        ("aligned.obj", "AB"),
        ("aligned.obj --preload tests/frozen/aligned.so", "AB"),
        ("bits.obj --at 2000", "hiEOF"),
        ("numbered.obj tests/frozen/library.a", "hi 2\n"),
        ("app --preload tests/frozen/upper.so", "OK\n"),
    ];
    for (files, output) in runs {
        assert_eq!(
            folder.feed(&format!("run tests/frozen/{files}"), "hi").ok(),
            output,
            "{files}"
        );
    }
    let grades = folder
        .run("grade tests/frozen/rubric.toml tests/frozen/numbered.obj --format csv")
        .ok();
    assert_eq!(
        grades,
        "submission,score,records,source,faults,name,id,late,skipped,review\n\
         tests/frozen/numbered.obj,75,100,0,no file is named *.s,,,,,\n"
    );
    folder
        .run("grade tests/frozen/rubric-assembler.toml tests/frozen/numbered.obj")
        .assert_fails(2, "--run-submissions");
    let grades = folder
        .run("grade tests/frozen/rubric-tables.toml tests/frozen/numbered.obj")
        .ok();
    assert!(grades.contains("33.3   100      0    0"), "{grades}");
    folder
        .run("grade tests/frozen/rubric-tools.toml tests/frozen/aligned.s")
        .assert_fails(2, "--run-submissions");
    let command = "grade tests/frozen/rubric-variables.toml tests/frozen/aligned.s --format csv";
    for (flags, row) in [
        ("", "aligned.s,100,"),
        ("--overrides tests/frozen/overrides.csv", "aligned.s,90,"),
        (
            "--overrides tests/frozen/overrides-work.csv",
            "aligned.s,80,",
        ),
    ] {
        let grades = folder.run(&format!("{command} {flags}")).ok();
        assert!(grades.contains(row), "{grades}");
    }
}
