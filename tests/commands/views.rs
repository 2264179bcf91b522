//! Listings, traces, the debugger and the manual page.

use crate::COPY;
use crate::support::Folder;

#[test]
fn the_debugger_prints_numbers_and_starts_again() {
    let folder = Folder::new();

    let commands = [
        "watch $f13",
        "continue",
        "step",
        "print $f12",
        "print $t0",
        "restart",
        "print $t0",
        "set $t0 100000000",
    ];
    let dialogue = folder.feed("debug numbers.s", &commands.join("\n"));
    for part in [
        "has become 3FF80000",
        "1.5 as a double",
        "FFFFFFFE = -2",
        "$t0 00000000 = 0",
    ] {
        assert!(dialogue.out.contains(part), "{dialogue:?}");
    }
    dialogue.assert_fails(0, "8 hex digits");
}

#[test]
fn literals_that_csect_places_are_listed_with_their_own_section() {
    let text = Folder::new()
        .run("asm literal-before-csect.asm -o p.obj --listing - --symbols -")
        .ok();
    assert!(
        text.find("000005").unwrap() < text.find("CSECT").unwrap(),
        "{text}"
    );
    assert!(
        text.contains("Literals of P") && !text.contains("Literals of Q"),
        "{text}"
    );
}

#[test]
fn a_trace_shows_queued_blocks_and_every_record() {
    let trace = Folder::new().run("trace code-in-a-block.asm").ok();
    for part in ["until block B has", "write   HP", "write   M00000105"] {
        assert!(trace.contains(part), "{trace}");
    }
}

#[test]
fn going_back_restores_memory_and_input() {
    let folder = Folder::new();
    folder.write("in", "QR");
    let commands =
        "watch BUFFER 1\ncontinue\nback 5\nmemory BUFFER 1\ndelete\ncontinue\nback\nregisters\n";
    let dialogue = folder
        .feed(&format!("debug {COPY} --input in"), commands)
        .ok();
    for part in [
        "00 has become 51",
        "......00",
        "QREOF\nThe program has ended",
        "PC 002036",
    ]
    .iter()
    {
        assert!(dialogue.contains(part), "{dialogue}");
    }
}

#[test]
fn there_are_completions_and_a_manual_page() {
    let folder = Folder::new();
    assert!(folder.run("completions bash").ok().contains("--after-line"));
    folder.run("man --into man").ok();
    assert!(folder.read("man/loadgo-grade.1").contains("feedback"));
}

#[test]
fn the_strategies_agree_on_a_sictools_source_that_names_no_entry_point() {
    let report = Folder::new()
        .run("compare programs/library/library.asm --dialect sictools")
        .ok();
    assert!(report.contains("All three load the same program"));
}
