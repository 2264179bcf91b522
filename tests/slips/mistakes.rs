//! Records that are well formed, but have wrong code or wrong addresses.

use super::support::{Folder, read};
use super::{SHOUT, TABLE, assert_finds, edited, misread, miswritten, records};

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
        "a byte has two digits",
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
fn a_number_that_equ_names_is_not_reached_relative_to_pc() {
    let source = "P START 0\n LDT #SIZE\nA RESB 40\nB EQU *\nSIZE EQU B-A\n END\n";
    let edits = [("750028", "752025")];
    miswritten(source, "--two-pass", &edits, "addressing-mode", "p bit");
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
        "gains 6 bytes in all, over the statements from 1000 to 1003",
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
fn an_address_past_the_memory_is_no_wrong_index_bit() {
    let source = "P START 7FF0\n LDA L\nL J L\n END\n";
    let edits = [("T007FF0", "T008760"), ("7FF3", "8763")];
    miswritten(source, "--two-pass", &edits, "text-address", "8760");
}

#[test]
fn a_statement_is_not_blamed_alone_for_a_size_that_a_comment_may_have() {
    let source = "P START 100\n LDA N\n. a comment\nL J L\nN WORD 1\n END\n";
    let listing = "100 P START 100\n100 LDA N 000109\n106 L J L 3C0106\n109 N WORD 1 000001\n";
    assert_finds(source, listing, "instruction-size", "or at the comment");
}

#[test]
fn a_counter_that_follows_faulty_code_is_mentioned_there() {
    let source = "P START 1000\n LDA L\n BYTE C'ABC'\nL J L\n END\n";
    misread(
        source,
        &[("C'ABC'", "C'A'")],
        "instruction-size",
        "loses 2 bytes",
    );
}

#[test]
fn an_m_record_cannot_name_a_label_of_its_own_section() {
    let source = "P START 0\n +LDA L\nL J L\n END\n";
    let edits = [("M00000105", "M00000105+L")];
    miswritten(
        source,
        "--two-pass",
        &edits,
        "wrong-modification",
        "no external symbol",
    );
}

#[test]
fn a_record_that_runs_over_a_gap_shows_where_its_code_is_loaded() {
    let source = "P START 1000\n LDA L\n RESW 1\nL J L\n END\n";
    let records = "HP     001000000009\nT001000060010063C1006\nE001000\n";
    assert_finds(source, records, "text-address", "actual    1003");
}

#[test]
fn the_largest_address_is_a_wrong_start() {
    let source = "P START 1000\n LDA L\nL J L\n END\n";
    let records = "H^P^ffffffff^000006\nT^001000^06^001003^3C1003\nE^001000\n";
    assert_finds(source, records, "start-address", "FFFFFF");
}

#[test]
fn a_header_that_is_right_by_chance_does_not_hide_a_slip() {
    let copy = &read("programs/fig2-18.asm");
    let misread = edited(copy, &[("X'05'", "X'05'\n RESB 2\n.")]);
    let edits = [("00107C", "00107A"), ("E00200F", "E001000")];
    let folder = Folder::new();
    folder.write("right", copy);
    let report = folder
        .feed(
            "diff right -",
            &edited(&records(&misread, "--two-pass"), &edits),
        )
        .out;
    assert!(
        report.contains("2 bytes too large") && !report.contains("displacement"),
        "{report}"
    );
}

#[test]
fn a_table_below_records_with_no_end_record_has_no_records() {
    let source = "P START 10\n TD DEV\nDEV BYTE X'05'\n END\n";
    let records = "HP     000010000004\nT00001004E0001305\nSymbols\nDEV    000013\n";
    assert_finds(source, records, "malformed-record", "End record is missing");
}

#[test]
fn an_output_that_stops_early_skips_no_statements_to_fit_an_operand() {
    let source = "P START 200\n BYTE C'AB'\n LDX Z\n LDA Z\n STA Y\n LDA Y\n STA Y\n LDA Y\n\
                  Y BYTE X'00'\nZ WORD 0\n END\n";
    let records = "H^P     ^000200^000016\nT^000200^08^4142^040213^000213\n";
    let folder = Folder::new();
    folder.write("right", source);
    let report = folder.feed("diff right -", records).out;
    assert!(report.contains("cut-short at 0208"), "{report}");
}

#[test]
fn an_m_record_may_follow_code_that_a_long_instruction_has_moved() {
    let source = "P START 0\n FIX\n FLOAT\n +STA N\n RESW 1\nN WORD 1\n END\n";
    let edits = [("^06^C4^C0^", "^08^00C4^00C0^"), ("M^000003", "M^000005")];
    miswritten(source, "--two-pass --carets", &edits, "extra-digit", "FIX");
}

#[test]
fn parts_of_blocks_in_another_order_are_one_mistake() {
    let edits = [(" USE\nNEXT", " USE B\nNEXT"), (" USE\nPUT", " USE B\nPUT")];
    misread(
        SHOUT,
        &edits,
        "block-layout",
        "the program blocks have other addresses",
    );
}

#[test]
fn an_operand_is_not_blamed_outright_while_other_addresses_are_unexplained() {
    let folder = super::Folder::new();
    folder.write("right", "P START 100\n LDA N\n RESW 1\nN WORD 1\n END\n");
    let judge = |at| {
        let records = format!("HP     000100000009\nT00010003000177\nT{at}03000001\nE000100\n");
        folder.feed("diff right -", &records).out
    };
    assert!(judge("000140").contains("an operand may follow from them"));
    assert!(!judge("000106").contains("an operand may follow from them"));
}

#[test]
fn the_base_is_the_value_of_the_whole_expression() {
    let source = "P START 0\n +LDB #BUF+3000\n BASE BUF+3000\n LDA N\n RSUB\nBUF RESB 3010\n\
                  N WORD 5\n END\n";
    miswritten(
        source,
        "--two-pass",
        &[("03400A", "03400B")],
        "displacement",
        "expected  03400A",
    );
}

#[test]
fn an_org_after_the_code_hides_no_wrong_size() {
    let source = "P START 1000\nGO LDA N\n STA M\nB RESW 2\nN WORD 5\nM WORD 6\n ORG GO\n END\n";
    misread(source, &[("RESW", "RESB")], "reserved-size", "B RESW 2");
}

#[test]
fn an_underscore_of_the_source_is_no_padding() {
    let source = "main: jal read\n jal read_\n";
    miswritten(
        source,
        "",
        &[("+read_", "+read")],
        "wrong-modification",
        "jal read_",
    );
}

#[test]
fn words_in_the_other_byte_order_have_lost_no_digits() {
    let source = "P START 100\n RSUB\n WORD 7\n WORD 65\n WORD 2\n WORD 19\n END\n";
    let edits = [("000007000041000002000013", "070000410000020000130000")];
    miswritten(source, "--two-pass", &edits, "constant", "actual    070000");
}

#[test]
fn a_section_with_its_neighbours_name_is_still_compared_with_its_own_code() {
    let source = "P START 0\n CLEAR X\nQ CSECT\n CLEAR A\n RSUB\nR CSECT\n TIXR T\n END\n";
    miswritten(
        source,
        "--two-pass",
        &[("HQ ", "HP "), ("HR ", "HQ ")],
        "section-name",
        "another name",
    );
}

#[test]
fn a_right_displacement_of_0_is_no_placeholder() {
    let source = "P START 0\n BASE N\n STA N\n RESB 4000\nN RESW 1\n END\n";
    miswritten(
        source,
        "--two-pass",
        &[("0F4000", "0F0000")],
        "addressing-mode",
        "b bit",
    );
}

#[test]
fn much_wrong_code_under_the_right_name_and_start_is_not_another_program() {
    let source = "P START 0\n LDA #1\n LDX #2\n LDS #3\n LDT #4\n STA N\n STX N\n STS N\n STT N\n\
                  \x20RSUB\nN RESW 1\n END\n";
    let code = "010001^050002^6D0003^F7EEEE^F7DDDD^F7CCCC^F7BBBB^F7AAAA^F79999";
    let folder = super::Folder::new();
    folder.write("right", source);
    for (name, is_other) in [("P", false), ("Q", true)] {
        let records = format!("H^{name}     ^000000^00001D\nT^000000^1B^{code}\nE^000000\n");
        let report = folder.feed("diff right -", &records).out;
        assert_eq!(report.contains("different-program"), is_other, "{report}");
    }
}

#[test]
fn literals_that_are_padded_to_a_word_are_one_finding() {
    let source = "P START 0\n TD =X'F1'\n WD =X'01'\n CLEAR X\n END\n";
    let edits = [("X'F1'", "X'F10000'"), ("X'01'", "X'010000'")];
    let records = records(&edited(source, &edits), "--two-pass");
    assert_finds(source, &records, "instruction-size", "actual    F10000");
}

#[test]
fn two_equs_that_take_room_are_not_blamed_on_the_space_before_them() {
    let source =
        "P START 0\n LDA N\n STA M\nB RESB 100\nE EQU *\nS EQU E-B\nN WORD 1\nM WORD 2\n END\n";
    let edits = [("E EQU *", "E RESW 1"), ("S EQU E-B", "S RESW 1")];
    misread(source, &edits, "instruction-size", "gains 6 bytes");
}

#[test]
fn a_rule_that_another_class_fits_as_well_blames_no_statement() {
    let source = "P START 100\nA LDA N\n TIX N\n JLT A\n RESB 16\nB STA N\n LDA N\nC TIX N\n \
                  JLT C\n RESW 5\nN WORD 1\n END\n";
    let records = "HP     000100000031\nT0001000900012E2C012E380100\n\
                   T0001160C0C012E00012E2C012E38011C\nT00012E03000001\nE000100\n";
    let folder = super::Folder::new();
    folder.write("right", source);
    let report = folder.feed("diff right -", records).out;
    assert!(
        report.contains("loses 3 bytes in all") && !report.contains("why"),
        "{report}"
    );
}

#[test]
fn an_m_record_of_another_instruction_does_not_stand_for_a_missing_one() {
    let source = "P START 0\n +LDA N\n CLEAR X\n +LDT #9\nN WORD 1\n END\n";
    let folder = super::Folder::new();
    folder.write("right", source);
    let wrong = edited(&records(source, "--two-pass"), &[("M000001", "M000007")]);
    let report = folder.feed("diff right -", &wrong).out;
    assert!(report.contains("(missing-modification at 0000"), "{report}");
    assert!(report.contains("(extra-modification at 0006"), "{report}");
}

#[test]
fn one_unreadable_m_record_does_not_excuse_two_missing_ones() {
    let source = "P START 0\n +LDA N\n +STA N\nN WORD 1\n END\n";
    let folder = super::Folder::new();
    folder.write("right", source);
    let edits = [("M00000105\nM00000505\n", "M 000008 06 + 100\n")];
    let report = folder
        .feed(
            "diff right -",
            &edited(&records(source, "--two-pass"), &edits),
        )
        .out;
    assert!(report.contains("(missing-modification"), "{report}");
}

#[test]
fn start_may_be_counted_although_the_first_record_copies_its_operand() {
    let source = "P START 1000\nN WORD 1\nM WORD 2\nB RESB 9\nGO LDA N\n ADD M\n STA B\n END GO\n";
    let records =
        "HP     00100000001B\nT00100006000001000002\nT001012090010031810060C1009\nE001012\n";
    assert_finds(source, records, "instruction-size", "P START 1000");
}

#[test]
fn a_right_fix_up_is_not_blamed_for_a_misplaced_instruction() {
    let source =
        "P START 1000\nN WORD 1\nB RESB 9\nGO JSUB SUB1\n LDA N\n STA N\nSUB1 RSUB\n END\n";
    miswritten(
        source,
        "",
        &[("T00100C09", "T00110C09")],
        "text-address",
        "110C",
    );
}

#[test]
fn a_right_m_record_is_not_blamed_for_a_missing_one_beside_it() {
    let source = "P START 0\n EXTREF Q\nN WORD N+Q\n END\n";
    let edits = [("M00000006+P\n", "")];
    miswritten(
        source,
        "--two-pass",
        &edits,
        "missing-modification",
        "M00000006+P",
    );
}

#[test]
fn a_shifted_fix_up_is_not_given_to_the_instruction_that_belongs_at_its_address() {
    let source = "P START 0\n LDT #9\n JSUB ONE\n JSUB TWO\n J OUT\nONE RSUB\nTWO RSUB\n\
                  OUT RSUB\n END\n";
    let edits = [(" LDT #9\n", " LDT #9\n LDT #9\n")];
    misread(source, &edits, "extra-bytes", "LDT #9");
}
