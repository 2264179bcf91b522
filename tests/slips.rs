//! One root cause is one finding, under its right name, for the mistakes
//! that students' assemblers make.

mod support;

use pretty_assertions::assert_eq;
use support::{Folder, read};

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

/// Asserts that there is one finding, and that its report has these words.
#[track_caller]
fn assert_finds(source: &str, records: &str, cause: &str, words: &str) {
    let folder = Folder::new();
    folder.write("right", source);
    let report = folder.feed("diff right -", records).out;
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

#[test]
fn one_wrong_field() {
    let hanoi = &read("programs/hanoi.asm");
    misread(
        hanoi,
        &[("SUBR    S,A", "ADDR S,A")],
        "opcode",
        "SUBR is 94",
    );
    misread(hanoi, &[("SUBR    S,A", "SUBR A,S")], "register", "S 4");
    misread(
        hanoi,
        &[("JSUB    MOVE", "JSUB @MOVE")],
        "addressing-mode",
        "n and i",
    );
    misread(
        hanoi,
        &[("JEQ     DONE", "JEQ DONE+3")],
        "displacement",
        "  ^",
    );
    misread(
        hanoi,
        &[("END     FIRST", "END MOVE")],
        "entry-point",
        "END's operand",
    );
    misread(
        hanoi,
        &[("4*DISCS", "5*DISCS")],
        "header-length",
        "minus the start",
    );
    misread(SHOUT, &[("LINE,X", "LINE")], "index-bit", "not set");
}

#[test]
fn a_wrong_location_counter() {
    let copy = &read("programs/fig2-18.asm");
    misread(
        copy,
        &[("START   1000", "START 3E8")],
        "decimal-start",
        "3E8",
    );
    misread(
        copy,
        &[("RESW", "RESB")],
        "reserved-size",
        "each RESW is counted as 1 byte",
    );
    misread(SHOUT, &[("RESW", "RESB")], "reserved-size", "BACK RESW 1");
    misread(
        SHOUT,
        &[("RESB 100", "RESB 256")],
        "reserved-size",
        "read as hex",
    );
    misread(SHOUT, &[(" JEQ", " +JEQ")], "instruction-size", "JEQ SAY");
    misread(
        SHOUT,
        &[("X'F1'", "C'F1'"), ("X'05'", "C'05'")],
        "instruction-size",
        "IN BYTE",
    );
    // Here the code has the right size, and only the counter is wrong.
    let after_format_2 =
        ["CLEAR X\n", "TIXR T\n", "TIXR S\n"].map(|line| (line, format!("{line} RESB 1\n")));
    let edits = after_format_2
        .each_ref()
        .map(|(right, wrong)| (*right, wrong.as_str()));
    misread(
        SHOUT,
        &edits,
        "instruction-size",
        "of 2 bytes is counted as 3",
    );
    misread(
        SHOUT,
        &[
            ("X'F1'\n", "X'F1'\n RESB 1\n"),
            ("X'05'\n", "X'05'\n RESB 1\n"),
        ],
        "instruction-size",
        "each BYTE is counted as 2 bytes",
    );
}

#[test]
fn a_line_added_lost_or_moved() {
    misread(
        SHOUT,
        &[(" JEQ SAY\n", " JEQ SAY\n +LDT SIZE\n")],
        "extra-bytes",
        "+LDT",
    );
    misread(SHOUT, &[(" LDS SIZE\n", "")], "missing-bytes", "LDS SIZE");
    misread(
        SHOUT,
        &[(" TIXR T\n JLT NEXT\n", " JLT NEXT\n TIXR T\n")],
        "text-address",
        "at another address",
    );
    let table = "P START 0\n J @T\nA RSUB\nB RSUB\nC RSUB\nT WORD A\n WORD B\n WORD C\n END P\n";
    misread(
        table,
        &[(" J @T\n", " J @T\n LDA #1\n")],
        "extra-bytes",
        "LDA #1",
    );
}

#[test]
fn literals_and_blocks() {
    misread(SHOUT, &[(" LTORG\n", "")], "literal-pool", "LTORG");
    misread(
        SHOUT,
        &[(" USE DATA\n", ""), (" USE BIG\n", ""), (" USE\n", "")],
        "block-layout",
        "first use",
    );
}

#[test]
fn a_wrong_formula() {
    miswritten(
        SHOUT,
        "--two-pass",
        &[("3B2FEC", "3B2014"), ("3B2FF5", "3B200B")],
        "displacement",
        "sign",
    );
    miswritten(
        SHOUT,
        "--two-pass",
        &[("3B2FEC", "3B2FFFFFFEC"), ("3B2FF5", "3B2FFFFFFF5")],
        "extra-digit",
        "negative",
    );
    let copy = &read("programs/fig2-18.asm").replace("RESB    4096", "RESB 40");
    assert_finds(
        copy,
        &records(copy, "--machine xe"),
        "wrong-machine",
        "other of SIC",
    );
}

#[test]
fn records_in_the_wrong_place() {
    let copy = &read("programs/fig2-18.asm");
    miswritten(
        copy,
        "",
        &[("T00201C02", "T00201B02"), ("T00201302", "T00201202")],
        "misplaced-fixup",
        "ends at 201D",
    );
    miswritten(
        copy,
        "",
        &[("T00201C022024", "T00201C03002024")],
        "misplaced-fixup",
        "only the address field",
    );
    miswritten(
        copy,
        "",
        &[("T00201C02", "T00201C04")],
        "text-length",
        "half the number",
    );
    miswritten(
        copy,
        "--two-pass",
        &[("T001000", "T004096"), ("T00200F", "T008207")],
        "text-address",
        "8207, not 200F",
    );
    miswritten(
        copy,
        "--two-pass",
        &[("00100C", "100C")],
        "dropped-digit",
        "leading zeros",
    );
    miswritten(
        SHOUT,
        "",
        &[("M000024", "M000036")],
        "wrong-modification",
        "in hex",
    );
}

#[test]
fn a_lost_record_is_not_blamed_on_its_fixups() {
    let copy = &read("programs/fig2-18.asm");
    let right = records(copy, "");
    let lost = right
        .lines()
        .find(|line| line.starts_with("T00203D"))
        .unwrap();
    assert_finds(copy, &right.replace(lost, ""), "missing-bytes", "LDX");
}

#[test]
fn mips_code_and_data_that_shift() {
    let queens = &read("programs/mips/queens.s");
    let added = records(
        &edited(queens, &[("li    $v0, 1\n", "li $v0, 1\nnop\n")]),
        "",
    );
    assert_finds(queens, &added, "extra-bytes", "00000000  nop");
    misread(
        TABLE,
        &[("abcd", "abcdefgh")],
        "instruction-size",
        "name: .asciiz",
    );
}

#[test]
fn a_displacement_that_is_right_to_be_0_is_not_a_missing_fixup() {
    let source = "P START 0\n CLEAR X\n LDA N,X\nN WORD 10\n END P\n";
    let edits = &[("03A000", "032000")];
    miswritten(source, "--two-pass", edits, "index-bit", "x bit");
}

#[test]
fn records_with_faulty_columns_still_have_their_code_judged() {
    let source = "P START 1000\nGO LDA N\n STA N\n RSUB\nS BYTE C'TOTAL'\nN WORD 7\n END GO\n";
    let faults = [
        ("T00100011", "T001000FFFFF011", "text-length", "negative"),
        ("T00100011", "T0010000011", "malformed-record", "two digits"),
        ("T00100011", "T001000_11", "malformed-record", "`_`"),
        ("414C0000", "414C\n0000", "malformed-record", "two lines"),
        ("\nE0", "\nT00100003\nE0", "text-length", "actual    03"),
    ];
    for (right, wrong, cause, words) in faults {
        miswritten(source, "--two-pass", &[(right, wrong)], cause, words);
    }
}

#[test]
fn one_habit_of_printing_is_one_finding() {
    let far = "P START 0\n +JSUB S\n CLEAR X\nS RSUB\n END\n";
    let short = [("M00000105", "M0000105")];
    miswritten(
        far,
        "--two-pass",
        &short,
        "malformed-record",
        "too few digits",
    );
    let odd = "HP     000000000009\nT^000000^09^4B100006^B4100^4F00000^0\nE000000\n";
    Folder::new().feed("load -", odd).assert_fails(1, "digit");
    let coloured = [("T0", "\x1B[32mT0"), ("B410", "B420")];
    miswritten(far, "--two-pass", &coloured, "register", "your line T0");

    let gap = "P START 1000\n LDA N\nN RESW 1\nL J L\n END\n";
    let zeros = [("T001000", "T000000"), ("T001006", "T000000")];
    miswritten(gap, "--two-pass", &zeros, "text-address", "actual    0000");

    let high = far.replace("START 0", "START 100");
    let records = records(&far.replace("START 0", "START 64"), "--two-pass");
    let copied = edited(&records, &[("     000064", "     000100")]);
    assert_finds(&high, &copied, "decimal-start", "your line T000064");
}

#[test]
fn a_number_that_equ_names_is_not_reached_relative_to_pc() {
    let source = "P START 0\n LDT #SIZE\nA RESB 40\nB EQU *\nSIZE EQU B-A\n END\n";
    let edits = [("750028", "752025")];
    miswritten(source, "--two-pass", &edits, "addressing-mode", "p bit");
}

#[test]
fn short_instructions_are_not_read_as_one() {
    let source = "P START 0\n LDA L\nL J L\n END\n";
    let unpadded = "HP     000000000006\nT000000030033C3\nM00000104\nM00000404\nE000000\n";
    assert_finds(source, unpadded, "dropped-digit", "3C3, not 3C0003");

    let source = "P START 1000\n LDA L\n LDCH L,X\n STCH L,X\nL J L\n END\n";
    let bare = "H P 001000 00000C\nT 001000 08 001009 50 54 3C1009\nE 001000\n";
    assert_finds(source, bare, "dropped-digit", "54, not 549009");
}

#[test]
fn an_address_of_minus_1_is_no_wrong_opcode() {
    let source = "P START 1000\n JSUB L\n LDCH L,X\nL RSUB\n END\n";
    let edits = [("481006509006", "47FFFF507FFF")];
    miswritten(source, "--two-pass", &edits, "displacement", "-1");
}

#[test]
fn one_address_that_looks_decimal_does_not_show_a_decimal_counter() {
    let source = "P START 1000\n LDA L\n BYTE C'TEMPERATURES'\nL J L\n END\n";
    let edits = [
        ("00100F", "001015"),
        ("3C100F", "3C1015"),
        ("0012\n", "0018\n"),
    ];
    miswritten(
        source,
        "--two-pass",
        &edits,
        "instruction-size",
        "6 too large",
    );
}

#[test]
fn a_short_record_at_a_wrong_address_is_no_fixup() {
    let source = "P START 1000\n LDA L\n RESW 1\nL J L\n END\n";
    miswritten(
        source,
        "--two-pass",
        &[("T001006", "T001000")],
        "text-address",
        "J L",
    );
}

#[test]
fn a_wrong_org_is_not_blamed_on_reserved_space() {
    let source = "P START 0\n LDA F\nT RESB 9\n ORG T\n RESW 1\nF RESW 1\n ORG\n LDA L\nL J L\n";
    let records = "HP     000000000006\nT00000003032003\nT000000060320003F2FFD\nE000000\n";
    let folder = Folder::new();
    folder.write("right", source);
    let report = folder.feed("diff right - --machine xe", records).out;
    assert!(
        report.contains("an ORG") && !report.contains("RESB"),
        "{report}"
    );
}

#[test]
fn no_statement_is_blamed_where_the_records_cannot_be_read_with_certainty() {
    let source = "P START 1000\n LDA L\n WORD 5\nL J L\n END\n";
    let garbled = [
        "T10003006\nT00100306000005\nT100633C0",
        "T 001000 06 001006 000005\nT 001006 -\" 3C1006",
        "T09001006000005\nT001006033C1006",
    ];
    for texts in garbled {
        let folder = Folder::new();
        folder.write("right", source);
        let records = format!("HP     001000000009\n{texts}\nE001000\n");
        let report = folder.feed("diff right -", &records).out;
        assert!(report.contains("malformed-record"), "{report}");
        for cause in ["missing-bytes", "displacement", "text-address"] {
            assert!(!report.contains(cause), "{report}");
        }
    }
}

#[test]
fn no_constant_is_blamed_if_its_neighbour_may_own_the_digits() {
    let source = "P START 200\nN LDA N\n WORD 7\n WORD 8\n RSUB\n END\n";
    let records = |words: &str| {
        let length = 6 + words.len() / 2;
        format!("HP     00020000000C\nT000200{length:02X}000200{words}4C0000\nE000200\n")
    };
    assert_finds(source, &records("000001000002"), "constant", "WORD 8");
    assert_finds(source, &records("000001"), "unexplained", "not certain");
}

#[test]
fn a_constant_that_is_copied_as_it_is_typed_is_recognised() {
    let source = "P START 200\nN LDA N\n BYTE C'EOF'\n BYTE X'F1'\n RSUB\n END\n";
    let edits = [("0A000200454F46F1", "0B000200454F464631")];
    miswritten(source, "--two-pass", &edits, "instruction-size", "X'F1'");
}

#[test]
fn a_start_that_is_added_twice_is_one_finding() {
    let source = "P START 1000\n +LDA L\nL J L\n END\n";
    let edits = [("T001000", "T002000"), ("03101004", "03102004")];
    miswritten(source, "--two-pass", &edits, "text-address", "2000");
}

#[test]
fn a_wrong_register_is_named_even_if_the_right_one_cannot_run() {
    let records = "HP     000000000002\nT00000002B400\nE000000\n";
    assert_finds("P START 0\n CLEAR F\n END\n", records, "register", "r1");
}

#[test]
fn a_minus_sign_starts_its_constant() {
    let source = "P START 1000\n LDA L\n WORD -8388608\nL J L\n END\n";
    let edits = [("800000", "-8388608")];
    miswritten(source, "--two-pass", &edits, "constant", "-8388608\n");
}

#[test]
fn a_negative_word_with_eight_digits_is_named() {
    let source = "P START 1000\n LDA L\n WORD -5\nL J L\n END\n";
    let edits = [("FFFFFB", "FFFFFFFB")];
    miswritten(source, "--two-pass", &edits, "extra-digit", "negative");
}

#[test]
fn an_address_past_the_memory_is_no_wrong_index_bit() {
    let source = "P START 7FF0\n LDA L\nL J L\n END\n";
    let edits = [("T007FF0", "T008760"), ("7FF3", "8763")];
    miswritten(source, "--two-pass", &edits, "text-address", "8760");
}

#[test]
fn added_digits_are_blamed_on_the_likelier_neighbour() {
    let source = "P START 0\n LDA L\n WORD 5\n SHIFTL A,1\nL J L\n END\n";
    let (word, count) = ([("000005", "00000005")], [("A400", "A4000")]);
    miswritten(source, "--two-pass", &word, "instruction-size", "WORD 5");
    miswritten(source, "--two-pass", &count, "extra-digit", "SHIFTL");
}

#[test]
fn a_count_that_is_printed_as_a_negative_int_is_one_finding() {
    let source = "P START 0\n LDA L\n SVC 3\nL J L\n END\n";
    let edits = [("B030", "B0FFFFFFFF0")];
    miswritten(source, "--two-pass", &edits, "extra-digit", "SVC 3");
}

#[test]
fn whole_records_at_the_right_addresses_keep_their_statements() {
    // Each opcode is that of the next statement.
    let source = "P START 100\nN WORD 1\n STL N\n ADD N\n SUB N\n END\n";
    let edits = [("1401001801001C0100", "1801001C0100200100")];
    miswritten(source, "--two-pass", &edits, "opcode", "STL N");
}

#[test]
fn a_listing_is_read_although_all_its_instructions_are_too_long() {
    let source = "P START 4000\n ADD N\n STA N\n J N\nN RESW 1\n END\n";
    let listing = "4000 P START 4000\n4000 ADD N 18004009\n4003 STA N 0C004009\n\
                   4006 J N 3C004009\n4009 N RESW 1\n";
    assert_finds(source, listing, "extra-digit", "ADD N");
}

#[test]
fn a_value_that_overflows_its_field_stays_with_its_instruction() {
    let source = "P START 0\n LDA L\n SHIFTL A,4\nL J L\n END\n";
    let edits = [("A403", "A405594")];
    miswritten(source, "--two-pass", &edits, "extra-digit", "SHIFTL");
}

#[test]
fn a_table_above_a_faulty_header_holds_no_records() {
    let source = "P START 0\n LDA #1\n END\n";
    let records = "DEFAULT 0003 0 0\nHP     0000000003\nT00000003010001\nE000000\n";
    assert_finds(source, records, "malformed-record", "Header");
}

#[test]
fn a_short_first_instruction_is_no_relocation_mask() {
    let source = "P START 100\n LDX #0\n CLEAR A\nN RESW 1\n WORD 7\n END\n";
    let records = "H^P^000100^00000B\nT^000100^05^500^B400\nT^000108^03^000007\nE^000100\n";
    assert_finds(source, records, "dropped-digit", "LDX #0");
}

#[test]
fn a_short_literal_in_another_order_is_not_lost() {
    let source = "P START 0\n LDA =C'EOF'\n WD =X'05'\n CLEAR A\n END\n";
    let edits = [("032005DF2005B400454F4605", "032006DF2002B40005454F46")];
    miswritten(
        source,
        "--two-pass",
        &edits,
        "literal-pool",
        "somewhere else",
    );
}

#[test]
fn a_statement_is_not_blamed_alone_for_a_size_that_a_comment_may_have() {
    let source = "P START 100\n LDA N\n. a comment\nL J L\nN WORD 1\n END\n";
    let listing = "100 P START 100\n100 LDA N 000109\n106 L J L 3C0106\n109 N WORD 1 000001\n";
    assert_finds(source, listing, "instruction-size", "or at the comment");
}

#[test]
fn long_code_that_touches_another_column_of_a_listing_is_read() {
    let source = "P START 4000\n LDA S\nS BYTE C'ABCDEFGH'\n RSUB\n END\n";
    for row in [
        "4003 S BYTE C'ABCD4142434445464700",
        "40034142434445464700 S BYTE C'ABCDEFGH'",
    ] {
        let listing = match row.starts_with("4003 ") {
            true => format!("4000 LDA S 004003\n{row}\n400B RSUB 4C0000\n"),
            false => format!("4000 004003 LDA S\n{row}\n400B 4C0000 RSUB\n"),
        };
        assert_finds(source, &listing, "constant", "4142434445464700");
    }
}

#[test]
fn three_digits_too_many_are_no_mask_in_a_program_that_has_moved() {
    let source = "P START 1000\n LDA L\n BYTE X'1A7F'\nL J L\n END\n";
    let records = "HP     0003E8000008\nT0003E8080003ED1A7F5553C03ED\nE0003E8\n";
    let folder = Folder::new();
    folder.write("right", source);
    let report = folder.feed("diff right -", records).out;
    assert!(
        report.contains("decimal-start") && !report.contains("LDA L"),
        "{report}"
    );
}
