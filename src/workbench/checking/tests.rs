use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::asm::{Assembler, Options, Passes};
use crate::source::{NO_FILES, Source};
use crate::workbench::Workbench;

const COPY: &str = include_str!("../../../programs/fig2-18.asm");
const LINKED: &str = "P START 0\n EXTDEF N\n EXTREF Q,R\nGO +LDA N\n +JSUB Q\nN WORD 5\n END GO\n";
const MIPS: &str = "main: addi $t0, $t1, 5\n beq $t0, $zero, main\n.data\nn: .word 18, 52\n";

fn records(source: &str, passes: Passes, carets: bool) -> String {
    let options = Options {
        carets,
        ..Options::default()
    };
    let source = Source::unlimited("p", source);
    Assembler::new(&source, &options, &NO_FILES)
        .records(passes)
        .product
        .text
}

fn check(reference: &str, text: &str, kind: &str) -> Vec<Value> {
    let mut workbench = Workbench::with(&[("p", reference)], json!({}));
    let findings =
        workbench.ask(json!({ "ask": "check", "file": "p", "text": text, "kind": kind }));
    serde_json::from_value(findings).unwrap()
}

/// The lines that have marks, with `[` and `]` around the marked characters.
fn marked(findings: &[Value], text: &str) -> Vec<String> {
    let marks = Vec::from_iter(
        findings
            .iter()
            .flat_map(|it| it["wrongDigits"].as_array().unwrap()),
    );
    let mut lines = Vec::new();
    for (line, text) in text.lines().enumerate() {
        let mut shown = String::new();
        for (column, character) in text.chars().enumerate() {
            match marks.contains(&&json!({ "line": line, "column": column })) {
                true => shown.extend(['[', character, ']']),
                false => shown.push(character),
            }
        }
        if shown.contains('[') {
            lines.push(shown.replace("][", ""));
        }
    }
    lines
}

/// The lines of the reference that are marked, with single blanks.
fn source_lines(findings: &[Value], reference: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for line in findings
        .iter()
        .flat_map(|it| it["sourceLines"].as_array().unwrap())
    {
        let text = reference
            .lines()
            .nth(line.as_u64().unwrap() as usize)
            .unwrap();
        lines.push(Vec::from_iter(text.split_whitespace()).join(" "));
    }
    lines
}

#[test]
fn one_changed_digit_of_code_is_the_only_mark() {
    let mut exact = 0;
    for (source, passes) in [
        (COPY, Passes::One),
        (COPY, Passes::Two),
        (MIPS, Passes::One),
    ] {
        let right = records(source, passes, true);
        for (at, _) in right
            .match_indices(|c: char| c.is_ascii_hexdigit())
            .step_by(3)
        {
            let line_start = right[..at].rfind('\n').map_or(0, |it| it + 1);
            let before = &right[line_start..at];
            let columns_before_code = if source == MIPS { 4 } else { 3 };
            if !before.starts_with('T') || before.matches('^').count() < columns_before_code {
                continue;
            }
            let digit = if right[at..].starts_with('7') {
                "2"
            } else {
                "7"
            };
            let text = format!("{}{digit}{}", &right[..at], &right[at + 1..]);
            let findings = check(source, &text, "records");
            // A fix-up record overwrites some digits.
            if findings.is_empty() {
                continue;
            }
            let after = right[at + 1..].lines().next().unwrap();
            assert_eq!(
                marked(&findings, &text),
                [format!("{before}[{digit}]{after}")]
            );
            assert!(!source_lines(&findings, source).is_empty());
            exact += 1;
        }
    }
    assert!(exact > 100, "{exact}");
}

#[test]
fn each_kind_of_finding_is_marked_in_both_texts() {
    for (source, old, new, own, statement) in [
        (COPY, "E00200F", "E002012", "E0020[12]", "END"),
        (COPY, "00107A", "00107D", "HCOPY  00100000107[D]", "START"),
        (
            COPY,
            "T00100009",
            "T0010000A",
            "T0010000[A]454F46000003000000",
            "BYTE",
        ),
        (
            LINKED,
            "DN     000008",
            "DN     000009",
            "DN     00000[9]",
            "WORD",
        ),
        (
            LINKED,
            "M00000505+Q",
            "M00000505+R",
            "M00000505+[R]",
            "JSUB",
        ),
        (
            LINKED,
            "M00000505+Q",
            "M00000506+Q",
            "M0000050[6]+Q",
            "JSUB",
        ),
        (LINKED, "RQ     R", "RQ     S", "RQ     [S]", "START"),
    ] {
        let text = records(source, Passes::Two, false).replace(old, new);
        let findings = check(source, &text, "records");
        let lines = Vec::from_iter(
            marked(&findings, &text)
                .iter()
                .map(|it| it.trim().to_owned()),
        );
        assert_eq!(lines, [own], "{findings:#?}");
        let lines = source_lines(&findings, source);
        assert!(lines[0].contains(statement), "{new}: {lines:?}");
    }
}

#[test]
fn code_of_a_wrong_length_has_only_its_wrong_digits_marked() {
    let source = "P START 0\n LDA #1\n BYTE C'ABCDEF'\n BYTE X'05'\n WORD 36\n WORD -5\n \
                  WORD 70000\n END\n";
    for (code, marks) in [
        ("414243^05^000024^FFFFFB^011170", None),
        ("414243444546^05^000024^FFFFFB^11170", None),
        ("41424344454647^05^000024^FFFFFB^011170", Some("46[47]^05")),
        // The addresses are wrong too, and the six zeros also stand one digit later.
        ("41424305000024000000011170", Some("24[000000]011170")),
    ] {
        let length = code.replace('^', "").len().div_ceil(2);
        let text = format!(
            "H^P^000000^000013\nT^000000^{:02X}^010001^{code}\nE^000000\n",
            length + 3
        );
        let mut findings = check(source, &text, "records");
        findings.retain(|it| it["finding"]["cause"] != "text-length");
        assert!(!findings.is_empty());
        let mut lines = marked(&findings, &text);
        lines.retain(|line| line.starts_with('T'));
        let shown = lines.concat();
        assert_eq!(
            shown.matches('[').count(),
            usize::from(marks.is_some()),
            "{shown}"
        );
        assert!(shown.contains(marks.unwrap_or_default()), "{shown}");
    }
}

#[test]
fn a_decimal_start_is_marked_in_the_header_and_at_start() {
    let text = records(
        &COPY.replace("START   1000", "START   3E8"),
        Passes::One,
        false,
    );
    let findings = check(COPY, &text, "records");
    assert_eq!(marked(&findings, &text), ["HCOPY  00[03E8]00107A"]);
    assert_eq!(source_lines(&findings, COPY), ["0 COPY START 1000"]);
}

#[test]
fn a_wrong_length_marks_only_a_statement_that_opens_the_section() {
    let sections = "P START 0\nN RESW 2\nQ CSECT\n RSUB\n END\n";
    for (source, old, new, statements) in [
        (sections, "000006", "000009", &["P START 0"][..]),
        (sections, "000003", "000002", &["Q CSECT"]),
        ("N RESW 1\nGO LDA N\n END GO\n", "000006", "000009", &[]),
        (MIPS, "MIPSEL^00000008", "MIPSEL^0000000C", &[]),
    ] {
        let text = records(source, Passes::Two, true).replacen(old, new, 1);
        let findings = check(source, &text, "records");
        assert_eq!(findings[0]["finding"]["cause"], "header-length", "{text}");
        assert_eq!(marked(&findings, &text).len(), 1, "{text}");
        assert_eq!(source_lines(&findings, source), statements);
    }
}

#[test]
fn a_listing_and_a_table_are_marked_in_their_own_layout() {
    let source = "P START 1000\nGO LDA N\n STCH N,X\nN WORD 5\n END GO\n";
    let listing = "1000 P START 1000\n1000 GO LDA N 001006\n1003 STCH N,X 0x541006\n\
                   1006 N WORD 5 000005\n END GO\n";
    let findings = check(source, listing, "records");
    assert_eq!(marked(&findings, listing), ["1003 STCH N,X 0x54[1]006"]);
    let table = "GO 1000\nN 100a\n";
    assert_eq!(
        marked(&check(source, table, "symbols"), table),
        ["N 100[a]"]
    );
}

#[test]
fn of_the_numbers_in_a_row_only_the_wrong_one_is_marked() {
    let source = "P START 0\nGO LDCH =X'05'\nN LDA =C'EOF'\nM RSUB\n END GO\n";
    let marks = |table: &str, kind| marked(&check(source, table, kind), table);
    let table = "GO 0 0000\nN 1 0001\nM 0 0006\n";
    assert_eq!(marks(table, "symbols"), ["N 1 000[1]"]);
    assert_eq!(
        marks("GO 0000 M 0006 N 0006\n", "symbols"),
        ["GO 0000 M 0006 N 000[6]"]
    );
    assert_eq!(marks("1 GO 0\n2 N 2\n3 M 6\n", "symbols"), ["2 N [2]"]);
    assert!(
        !marks("GO 0 0\nN 1 1\nM 0 6\n", "symbols")
            .concat()
            .contains('[')
    );
    assert_eq!(
        marks("GO 0000H\nN 0004H\nM 0006H\n", "symbols"),
        ["N 000[4]H"]
    );
    let table = "Literal Value Length Address\n=X'05' 05 2 0009\n=C'EOF' 454F47 3 000A\n";
    assert_eq!(
        marks(table, "literals"),
        ["=X'05' 05 [2] 0009", "=C'EOF' 454F4[7] 3 000A"]
    );
}

#[test]
fn a_lost_leading_zero_makes_no_other_digit_wrong() {
    let text = "H^P^000000^000006\nT^000000^06^12003^4F0000\nE^000000\n";
    let findings = check("P START 0\n LDA #3\n RSUB\n END\n", text, "records");
    assert_eq!(marked(&findings, text)[0], "T^000000^06^1[2]003^4F0000");
}

#[test]
fn a_reference_with_no_source_is_marked_at_its_record() {
    let reference = records(COPY, Passes::Two, false);
    let text = reference
        .replace("E00200F", "E002012")
        .replace("454F46", "454F47");
    let lines = source_lines(&check(&reference, &text, "records"), &reference);
    assert_eq!(lines, ["T00100009454F46000003000000", "E00200F"]);
}

#[test]
fn a_record_that_cannot_be_read_is_marked_at_its_first_statement() {
    let text = records(COPY, Passes::Two, false).replace("454F46000003", "454F460000X3");
    let findings = check(COPY, &text, "records");
    for finding in &findings {
        assert_ne!(finding["sourceLines"], json!([]), "{finding}");
    }
    assert_eq!(marked(&findings, &text), ["T00100009454F460000[X]3000000"]);
}

#[test]
fn a_load_map_or_a_dump_is_that_of_all_the_files_of_the_program() {
    let files = [
        ("p", "P START 0\n EXTREF R\nGO +JSUB R\n END GO\n"),
        ("q", "Q START 0\n EXTDEF R\n WORD 1\nR RSUB\n END\n"),
    ];
    let mut workbench = Workbench::with(&files, json!({ "loadAddress": "4000" }));
    let mut check = |text: &str| {
        workbench.ask(json!({ "ask": "check", "file": "p", "text": text, "kind": "map" }))
    };
    assert_eq!(check("P 4000\nQ 4004\nR 4007\n"), json!([]));
    let findings = check("P 4000\nQ 4004\nR 4008\n");
    assert_eq!(findings[0]["finding"]["cause"], "definition");
    assert_eq!(findings[0]["sourceLines"], json!([]));

    let dump = "4000 4B10\n4002 4008 000001 4C0000\n";
    let findings =
        workbench.ask(json!({ "ask": "check", "file": "p", "text": dump, "kind": "memory" }));
    assert_eq!(findings[0]["sourceLines"], json!([2]));
    assert_eq!(findings[0]["ownLines"], json!([1]));
    assert_eq!(
        marked(findings.as_array().unwrap(), dump),
        ["4002 400[8] 000001 4C0000"]
    );
}

#[test]
fn a_word_in_two_rows_of_a_dump_is_marked_in_both() {
    let source = "P START 40DC\n RSUB\n WORD 131\n WORD 5\n END\n";
    let dump = "40DC 4C0000FF\n40E0 FF7D0000 05\n";
    let findings = check(source, dump, "memory");
    assert_eq!(
        marked(&findings, dump),
        ["40DC 4C0000[FF]", "40E0 [FF7D]0000 05"]
    );
}

#[test]
fn a_whole_program_needs_no_open_copy_of_itself() {
    let source =
        "P START 0\n EXTDEF E\n EXTREF Q\n +JSUB Q\nE EQU *\n WORD 1\nQ CSECT\n RSUB\n END\n";
    let files = [
        ("p", source),
        ("p.obj", &records(source, Passes::Two, false)),
    ];
    let mut workbench = Workbench::with(&files, json!({ "loadAddress": "4000" }));
    let map = "P 4000\nE 4005\nQ 4007\n";
    let findings =
        workbench.ask(json!({ "ask": "check", "file": "p", "text": map, "kind": "map" }));
    assert_eq!(
        source_lines(findings.as_array().unwrap(), source),
        ["E EQU *"]
    );
}
