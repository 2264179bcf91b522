//! One root cause is one finding, under its right name, for the mistakes
//! that students' assemblers make.

mod counter;
mod fixups;
mod listings;
mod mistakes;
mod printing;
#[path = "../support/mod.rs"]
mod support;
mod tables;

use pretty_assertions::assert_eq;
use support::Folder;

/// Has blocks, literals, all three formats, and jumps both ways.
const SHOUT: &str = "\
SHOUT START 0
FIRST STL BACK
 CLEAR X
 +LDT #ROOM
 USE DATA
BACK RESW 1
SIZE RESW 1
 USE BIG
LINE RESB 100
ROOM EQU *-LINE
 USE
NEXT RD IN
 COMP =X'00000A'
 JEQ SAY
 AND =X'00005F'
 STCH LINE,X
 TIXR T
 JLT NEXT
SAY STX SIZE
 LDS SIZE
 +JSUB PUT
 J @BACK
 LTORG
 USE DATA
IN BYTE X'F1'
OUT BYTE X'05'
 USE
PUT CLEAR X
MORE LDCH LINE,X
 WD OUT
 TIXR S
 JLT MORE
 LDA =X'00000A'
 WD OUT
 RSUB
 END FIRST
";

const TABLE: &str = "\
.data
name: .asciiz \"abcd\"
next: .word next, main
half: .double 0.5
.text
main: jr $ra
";

type Edits<'a> = &'a [(&'a str, &'a str)];

fn edited(text: &str, edits: Edits) -> String {
    edits.iter().fold(text.to_owned(), |text, (right, wrong)| {
        assert!(text.contains(right), "no {right} in {text}");
        text.replace(right, wrong)
    })
}

fn records(source: &str, flags: &str) -> String {
    Folder::new().feed(&format!("asm - {flags}"), source).ok()
}

/// What `diff` prints about a text, with a source as the reference.
fn report(source: &str, flags: &str, text: &str) -> String {
    let folder = Folder::new();
    folder.write("right", source);
    folder.feed(&format!("diff right - {flags}"), text).out
}

/// Asserts that there is one finding, and that its report has these words.
#[track_caller]
fn assert_finds(source: &str, records: &str, cause: &str, words: &str) {
    let report = report(source, "", records);
    let headings = report.lines().filter(|line| line.starts_with("<stdin>"));
    let causes: Vec<_> = headings
        .filter_map(|line| line.rsplit_once(" (")?.1.split([' ', ')']).next())
        .collect();
    assert_eq!(causes, [cause], "{report}");
    assert!(report.contains(words), "{report}");
}

/// As if the other assembler had misread the source in this way.
#[track_caller]
fn misread(source: &str, edits: Edits, cause: &str, words: &str) {
    for flags in ["", "--two-pass"] {
        assert_finds(
            source,
            &records(&edited(source, edits), flags),
            cause,
            words,
        );
    }
}

#[track_caller]
fn miswritten(source: &str, flags: &str, edits: Edits, cause: &str, words: &str) {
    assert_finds(
        source,
        &edited(&records(source, flags), edits),
        cause,
        words,
    );
}
