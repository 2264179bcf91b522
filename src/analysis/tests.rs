use pretty_assertions::assert_eq;

use super::machine::explainer;
use super::rename::RenameError;
use super::*;
use crate::source::{FindError, NO_FILES};

fn analyse(text: &str) -> Analysis {
    Analysis::new(
        &edited_source("p", text).unwrap(),
        &Options::default(),
        &NO_FILES,
    )
}

fn at(line: usize, column: usize) -> Position {
    Position {
        file: "p".into(),
        line,
        column,
    }
}

fn lines_of(ranges: Vec<TextRange>) -> Vec<usize> {
    ranges.iter().map(|range| range.line).collect()
}

const SECTIONS: &str = "A START 0\n EXTDEF N\n J DONE\nDONE RSUB\nN WORD 1\nB CSECT\n EXTREF N\n \
     +LDA N\n J DONE\nDONE RSUB\n END DONE\n";

#[test]
fn a_name_belongs_to_its_control_section() {
    let analysis = analyse(SECTIONS);
    assert_eq!(lines_of(analysis.references(&at(2, 4))), [2, 3, 10]);
    assert_eq!(lines_of(analysis.references(&at(8, 4))), [8, 9]);
}

#[test]
fn an_external_reference_leads_to_the_section_that_exports_it() {
    let analysis = analyse(SECTIONS);
    assert_eq!(lines_of(analysis.definitions(&at(7, 6))), [4]);
    assert_eq!(
        OpenFiles(vec![&analysis])
            .rename(&at(7, 6), "COUNT")
            .unwrap()
            .len(),
        4
    );
}

#[test]
fn names_are_found_in_the_bodies_and_the_calls_of_macros() {
    let text =
        "P START 0\nM MACRO &X\n$L LDA &X\n ADD N\n J $L\n MEND\n M N\n M N\nN WORD 1\n END\n";
    let analysis = analyse(text);
    assert_eq!(lines_of(analysis.references(&at(8, 0))), [3, 6, 7, 8]);
    assert_eq!(lines_of(analysis.references(&at(4, 4))), [2, 4]);
    assert_eq!(lines_of(analysis.references(&at(6, 1))), [1, 6, 7]);
    assert_eq!(
        OpenFiles(vec![&analysis])
            .rename(&at(8, 0), "NUM")
            .unwrap()
            .len(),
        4
    );
}

#[test]
fn names_are_found_in_included_files_and_beside_aliases() {
    let finder = Finder::new(|_, name| match name {
        "lib.s" => Ok(Source::new(name, "put: jr $ra\n")?),
        _ => Err(FindError::Missing),
    });
    let text = ".eqv N 4\nmain: beq $t0, N, put\n.include \"lib.s\"\n";
    let analysis = Analysis::new(
        &Source::new("p", text).unwrap(),
        &Options::default(),
        &finder,
    );
    let edits = OpenFiles(vec![&analysis])
        .rename(&at(1, 19), "print")
        .unwrap();
    let places = Vec::from_iter(edits.iter().map(|it| (&*it.range.file, it.range.start)));
    assert_eq!(places, [("lib.s", 0), ("p", 18)]);
    assert_eq!(lines_of(analysis.definitions(&at(1, 15))), [0]);
}

#[test]
fn a_rename_reaches_the_lines_that_are_not_assembled() {
    let body = "M MACRO &TO=ONE\n IF (1 EQ 2)\n ADD ONE\n ENDIF\n STA &TO\n MEND\n M\n";
    let analysis = analyse(&format!("P START 0\nONE WORD 1\n{body} END\n"));
    let edits = OpenFiles(vec![&analysis]).rename(&at(1, 0), "UNO").unwrap();
    assert_eq!(
        Vec::from_iter(edits.iter().map(|it| it.range.line)),
        [1, 2, 4]
    );
}

#[test]
fn a_rename_takes_no_name_that_is_written_but_not_defined() {
    let analysis = analyse("P START 0\nV WORD 1\n LDA W\n END P\n");
    let renamed = OpenFiles(vec![&analysis]).rename(&at(1, 0), "W");
    assert_eq!(renamed, Err(RenameError::ChangesProgram("W".into())));
}

#[test]
fn a_name_that_a_closed_file_may_define_too_is_not_renamed() {
    let analysis = analyse("P START 0\nBUF COMMON 3\n +LDA BUF\n END P\n");
    let renamed = OpenFiles(vec![&analysis]).rename(&at(1, 0), "NEW");
    assert_eq!(renamed, Err(RenameError::MayBeShared("BUF".into())));
}

#[test]
fn a_name_that_an_included_file_only_uses_is_not_renamed() {
    let finder = crate::source::Finder::new(|_, name| Ok(Source::unlimited(name, "la $a0, sep\n")));
    let source = Source::unlimited("p", "sep: nop\n.include \"m.s\"\njr $ra\n");
    let analysis = Analysis::new(&source, &Options::default(), &finder);
    let renamed = OpenFiles(vec![&analysis]).rename(&at(0, 0), "comma");
    assert_eq!(
        renamed,
        Err(RenameError::UsedInIncluded("sep".into(), "m.s".into()))
    );
}

#[test]
fn a_rename_that_would_change_the_program_is_refused() {
    let analysis = analyse(SECTIONS);
    assert_eq!(
        OpenFiles(vec![&analysis]).rename(&at(2, 4), "N"),
        Err(RenameError::ChangesProgram("N".into()))
    );
    assert_eq!(
        OpenFiles(vec![&analysis]).rename(&at(2, 4), "1 2"),
        Err(RenameError::BadName("1 2".into()))
    );
    assert_eq!(
        OpenFiles(vec![&analysis]).rename(&at(3, 6), "Q"),
        Err(RenameError::NoDefinition)
    );
}

#[test]
fn each_line_has_its_location_and_its_finished_code() {
    let shown = |text| {
        let codes = analyse(text).line_codes("p", 0..9).into_iter();
        Vec::from_iter(codes.map(|it| format!("{} {} {}", it.line, it.location, it.code)))
    };
    assert_eq!(
        shown(
            "P START 1000\n J L\n LDA NOPE\nK EQU 10\nL RESW 1\n BYTE C'far too \
                 long to show'\n END\n"
        ),
        [
            "0 1000 ",
            "1 1000 3C1006",
            "2 1003 000000",
            "3 000A ",
            "4 1006 ",
            "5 1009 66617220746F6F20…"
        ]
    );
    assert_eq!(
        shown("main: la $a0, s\n.data\ns: .space 4\n"),
        ["0 00400000 3C011001 34240000", "2 10010000 "]
    );
}

#[test]
fn hover_cuts_an_instruction_into_its_fields() {
    let bits = |text, position| {
        let hover = analyse(text).hover(&position).unwrap();
        Vec::from_iter(hover.items[0].fields.iter().map(|it| it.bits.clone())).join(" ")
    };
    assert_eq!(
        bits("P START 0\n LDA N,X\n LDB NOPE\nN WORD 1\n END\n", at(1, 2)),
        "000000 11 1 01 0 000000000011"
    );
    assert_eq!(
        bits("add $t0, $s1, $v0\n", at(0, 1)),
        "000000 10001 00010 01000 00000 100000"
    );
}

#[test]
fn every_operation_and_register_has_a_meaning() {
    for text in [" RSUB\n", "syscall\n"] {
        let analysis = analyse(text);
        let operations = (analysis.lexicon().operations)()
            .into_iter()
            .map(|(name, _)| name);
        let mut names = Vec::from_iter(operations.chain((analysis.lexicon().registers)()));
        names.retain(|name| explainer(analysis.target).look_up(name).is_none());
        assert_eq!(names, [""; 0]);
    }
}

#[test]
fn hints_become_edits() {
    for (text, title) in [
        (
            "P START 0\n LDA TXET\nTEXT WORD 1\n END\n",
            "Change TXET to TEXT",
        ),
        ("P START 0\n JSBU P\n END\n", "Change JSBU to JSUB"),
        ("P START 0\n LDA n\nN WORD 1\n END\n", "Change n to N"),
        (
            "P START 0\n LDT N\n RESB 9000\nN WORD 1\n END\n",
            "Change LDT to +LDT",
        ),
        (
            "P START 0\n LDA NUM\u{2013}1\nNUM WORD 1\n END\n",
            "Change \u{2013} to -",
        ),
        ("loop: li $t0, 1\n j lopo\n", "Change lopo to loop"),
        ("main: jr $rra\n li $t0, 1\n", "Change $rra to $ra"),
    ] {
        let analysis = analyse(text);
        let fix = analysis.quick_fix(&analysis.notices(|_| false)[0]);
        assert_eq!(fix.map(|fix| fix.title).as_deref(), Some(title));
    }
}

#[test]
fn a_name_that_is_declared_or_defined_elsewhere_gets_no_notice() {
    let analysis = analyse(".globl put\nmain: jal put\n jal get\n jr $ra\n");
    assert_eq!(analysis.notices(|_| false).len(), 1);
    assert_eq!(analysis.notices(|name| name == "get").len(), 0);
}

#[test]
fn completion_offers_what_fits_the_field() {
    let analysis = analyse("A START 0\n JS\n J FI . x\nFINISH RSUB\nB CSECT\nFIRST RSUB\n END\n");
    let offers = |position, name: &str| {
        let (_, found) = analysis.completions(&position).unwrap();
        found.iter().any(|it| it.name == name)
    };
    assert!(offers(at(1, 3), "JSUB") && !offers(at(1, 3), "FINISH"));
    assert!(offers(at(2, 5), "FINISH") && !offers(at(2, 5), "FIRST"));
    assert!(analysis.completions(&at(2, 9)).is_none());
}

#[test]
fn words_have_kinds() {
    use WordKind::*;
    let kinds = |text| Vec::from_iter(analyse(text).highlights("p", 0..1).iter().map(|it| it.kind));
    assert_eq!(
        kinds("L STCH BUF, X  save it\n"),
        [Label, Instruction, Symbol, Register, Comment]
    );
    assert_eq!(kinds(" BYTE C'a b' two\n"), [Directive, String, Comment]);
    assert_eq!(
        kinds("l: lw $t0, 4($sp) # get\n"),
        [Label, Instruction, Register, Number, Register, Comment]
    );
}

#[test]
fn the_contents_have_each_section_with_its_symbols() {
    let contents = analyse(SECTIONS).contents("p");
    let names =
        |entries: &[ContentsEntry]| Vec::from_iter(entries.iter().map(|it| it.name.clone()));
    assert_eq!(names(&contents), ["A", "B"]);
    assert_eq!(names(&contents[0].children), ["DONE", "N"]);
}

#[test]
fn a_rename_reaches_a_use_that_goes_through_an_alias() {
    let texts = [
        ("p", "arr: .word 1\n.globl arr\n"),
        ("user.s", ".eqv TAB arr\nmain: lw $a0, TAB\n"),
    ];
    let analyses = texts.map(|(name, text)| {
        let source = Source::unlimited(name, text);
        Analysis::new(&source, &Options::default(), &NO_FILES)
    });
    let edits = OpenFiles(Vec::from_iter(&analyses)).rename(&at(0, 0), "vec");
    let files = Vec::from_iter(edits.unwrap().into_iter().map(|edit| edit.range.file));
    assert_eq!(files, ["p", "p", "user.s"]);
}

#[test]
fn a_rename_follows_the_linker_into_other_open_files() {
    let texts = [
        ("main.s", "helper: jr $ra\nmain: jal put\nloop: j loop\n"),
        ("put.s", ".globl put\nput: jr $ra\nloop: j loop\n"),
        ("get.s", ".globl get\nget: jr $ra\n"),
    ];
    let analyses = texts.map(|(name, text)| {
        Analysis::new(
            &Source::unlimited(name, text),
            &Options::default(),
            &NO_FILES,
        )
    });
    let files = OpenFiles(Vec::from_iter(&analyses));
    let at = |line, column| Position {
        file: "main.s".into(),
        line,
        column,
    };
    let renamed_in = |position, name| -> Result<Vec<String>, RenameError> {
        let edits = files.rename(&position, name)?;
        Ok(Vec::from_iter(
            edits.into_iter().map(|edit| edit.range.file),
        ))
    };
    assert_eq!(files.definitions(&at(1, 11))[0].file, "put.s");
    assert_eq!(
        renamed_in(at(1, 11), "print").unwrap(),
        ["main.s", "put.s", "put.s"]
    );
    assert_eq!(renamed_in(at(2, 1), "again").unwrap(), ["main.s", "main.s"]);
    assert_eq!(
        renamed_in(at(1, 11), "get"),
        Err(RenameError::InOtherFile("get".into()))
    );
    assert_eq!(renamed_in(at(1, 1), "begin"), Err(RenameError::MovesEntry));
}
