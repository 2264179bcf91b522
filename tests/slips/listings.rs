//! Faulty listings.

use super::support::Folder;
use super::{assert_finds, report};

#[test]
fn a_listing_is_read_although_all_its_instructions_are_too_long() {
    let source = "P START 4000\n ADD N\n STA N\n J N\nN RESW 1\n END\n";
    let listing = "4000 P START 4000\n4000 ADD N 18004009\n4003 STA N 0C004009\n\
                   4006 J N 3C004009\n4009 N RESW 1\n";
    assert_finds(source, listing, "extra-digit", "ADD N");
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
fn code_that_is_no_number_is_read_in_a_listing() {
    let source = "P START 4000\n LDA S\nS BYTE C'SUN'\n WORD -5\n RSUB\n END\n";
    let listing = "4000 LDA S 004003\n4003 S BYTE C'SUN' 53554E\n4006 WORD -5 FFFFFB\n\
                   4009 RSUB 4C0000\n";
    for (right, wrong) in [("53554E", "SUN"), ("FFFFFB", "0000-5")] {
        let words = format!("actual    {wrong}");
        assert_finds(source, &listing.replace(right, wrong), "constant", &words);
    }
}

#[test]
fn each_slip_shows_only_its_own_part_of_a_wrong_address() {
    let source = "P START 0\nA RESW 2\nB RESW 2\n LDA A\nC BYTE C'AB'\n LDA B\n LDA C\n END\n";
    let listing = "0 A RESW 2\n2 B RESW 2\n4 LDA A 000000\n7 C BYTE C'AB' 4142\n\
                   A LDA B 000002\nD LDA C 000007\n";
    let report = report(source, "", listing);
    assert!(
        report.contains("expected  0009\n  actual    000A"),
        "{report}"
    );
    assert!(report.contains("for your own addresses"), "{report}");
}

const THREE_STATEMENTS: &str = "P START 1000\n LDA N\nC BYTE X'05'\nN WORD 7\n RSUB\n END\n";

#[test]
fn a_line_number_is_not_taken_for_missing_code() {
    let listing = "0002 1000 001004 LDA N\n0003 1003 C BYTE X'05'\n0004 1004 000007 N WORD 7\n\
                   0005 1007 4C0000 RSUB\n";
    assert_finds(THREE_STATEMENTS, listing, "missing-bytes", "X'05'");
}

#[test]
fn a_listing_that_cannot_be_judged_is_told_why() {
    let shared = "1000 LDA N 001004\n1003 C BYTE X'05' 051004 N WORD 7 000007\n1007 RSUB 4C0000\n";
    assert_finds(
        THREE_STATEMENTS,
        shared,
        "unreadable",
        "line 2 holds the rows of two",
    );
    let bare = " LDA N 001004\nC BYTE X'05' 05\nN WORD 7 000007\n RSUB 4C0000\n";
    assert_finds(THREE_STATEMENTS, bare, "unreadable", "holds the locations");
}

#[test]
fn the_row_of_an_equ_shows_that_the_space_before_it_is_right() {
    let source = "P START 0\n LDA N\n RESB 10\nE EQU *\n RESB 4\nN WORD 1\n END\n";
    let listing = "0000 LDA N 000012\n0003 RESB 10\n000D E EQU *\n000D RESB 4\n\
                   0012 N WORD 1 000001\n";
    assert_finds(source, listing, "reserved-size", "takes 4 bytes");
}

#[test]
fn an_operand_after_a_caption_is_not_taken_for_missing_code() {
    let listing = "1000 LDA arg: N code: 001004\n1003 C BYTE arg: X'05' code: 05\n\
                   1004 N WORD arg: 7 code:\n1007 RSUB arg: code: 4C0000\n";
    assert_finds(THREE_STATEMENTS, listing, "missing-bytes", "WORD 7");
}

#[test]
fn code_with_a_strange_character_is_shown_whole() {
    let listing = "1000 LDA N 00<004\n1003 C BYTE X'05' 05\n1004 N WORD 7 000007\n\
                   1007 RSUB 4C0000\n";
    assert_finds(
        THREE_STATEMENTS,
        listing,
        "displacement",
        "actual    00<004",
    );
}

#[test]
fn a_listing_with_no_locations_is_judged_beside_records() {
    let right = super::records(THREE_STATEMENTS, "--two-pass");
    let listing = " LDA N 001004\nC BYTE X'05' 05\nN WORD 7 000007\n RSUB 4C0000\n";
    let folder = Folder::new();
    folder.write("right", THREE_STATEMENTS);
    assert_eq!(
        folder
            .feed("diff right -", &format!("{listing}{right}"))
            .ok(),
        ""
    );
    let wrong = listing.replace("000007", "000008") + &right;
    assert_finds(THREE_STATEMENTS, &wrong, "constant", "000008");
}

#[test]
fn a_wrong_location_in_the_last_row_is_like_the_others() {
    let source = "P START 100\n LDA N\n RSUB\nN WORD 1\n STA N\n J N\n RSUB\n END\n";
    let listing = "100 LDA N 000106\n100 RSUB 4C0000\n106 N WORD 1 000001\n109 STA N 0C0106\n\
                   10C J N 3C0106\n10C RSUB 4C0000\n";
    assert_finds(source, listing, "text-address", "also at   010F");
}

#[test]
fn a_column_of_bits_does_not_pad_the_code_after_it() {
    let listing = "1000 LDA N 0 01004\n1003 C BYTE X'05' 05\n1004 N WORD 7 000007\n\
                   1007 RSUB 0 4C0000\n";
    assert_finds(
        THREE_STATEMENTS,
        listing,
        "dropped-digit",
        "actual    01004",
    );
}

#[test]
fn a_wrong_size_is_found_in_rows_that_show_the_advanced_counter() {
    let source = "P START 100\n LDA N\n STA N\n LDX N\n STX N\nB RESB 9\n RSUB\nC BYTE X'05'\n\
                  N WORD 7\n WORD 8\n END\n";
    let rows = "103 LDA N\n106 STA N\n109 LDX N\n10C STX N\n115 B RESB 9\n118 RSUB\n\
                11A C BYTE X'05'\n11D N WORD 7\n120 WORD 8\n";
    let report = report(source, "--as intermediate", rows);
    assert!(
        report.contains("takes 1 byte, and is counted as 2"),
        "{report}"
    );
}

#[test]
fn one_wrong_operand_in_a_listing_is_no_slip() {
    let source = "P START 0\n +LDT #SIZE\n RSUB\nB RESB 90\nSIZE EQU *-B\n END\n";
    let listing = "0000 +LDT #SIZE 75100050\n0004 RSUB 4F0000\n0007 B RESB 90\n";
    assert_finds(source, listing, "displacement", "+LDT #SIZE");
}

#[test]
fn short_code_beside_reserved_space_is_a_finding_but_its_size_is_not() {
    let source = "P START 1000\n LDA N\nN RESB 300\n RSUB\n END\n";
    let listing = "1000 LDA N 001003\n1003 N RESB 300 00100\n112F RSUB 4C0000\n";
    assert_finds(source, listing, "extra-bytes", "N RESB 300");
    let folder = Folder::new();
    folder.write("right", source);
    assert_eq!(
        folder
            .feed("diff right -", &listing.replace("00100\n", "12C\n"))
            .ok(),
        ""
    );
}

#[test]
fn a_listing_from_one_pass_may_show_placeholders_beside_its_fixups() {
    let listing = "1000 LDA N 000000\n1003 C BYTE X'05' 05\n1004 N WORD 7 000007\n\
                   1007 RSUB 4C0000\n";
    let folder = Folder::new();
    folder.write("right", THREE_STATEMENTS);
    let with = |flags| format!("{listing}{}", super::records(THREE_STATEMENTS, flags));
    assert_eq!(folder.feed("diff right -", &with("")).ok(), "");
    assert_finds(
        THREE_STATEMENTS,
        &with("--two-pass"),
        "missing-fixup",
        "only with its fix-up records",
    );
}

#[test]
fn text_that_touches_a_number_is_no_part_of_it() {
    let folder = Folder::new();
    folder.write("right", THREE_STATEMENTS);
    let listing = "Note: -1000 001004 LDA N\n1003 05 C BYTE X'05'\n1004 000007N WORD 7\n\
                   1007 4C0000 RSUB\n";
    assert_eq!(folder.feed("diff right -", listing).ok(), "");
}

#[test]
fn dots_alone_are_no_code_and_nor_is_a_letter() {
    let source = "P START 1000\n RSUB\n RSUB\nN BYTE C'HELLO WORLD'\n END\n";
    let start = "1000 RSUB 4C0000\n1003 RSUB 4C0000\n1006 N BYTE C'HELLO WORLD'";
    assert_finds(source, &format!("{start} ...\n"), "missing-bytes", "N BYTE");
    let source = "main: nop\n nop\n nop\n.data\ns: .ascii \"!\", \"ab中\"\n";
    let listing = "00400000 main: nop 00000000\n00400004 nop 00000000\n00400008 nop 00000000\n\
                   10010000 s: .ascii \"!\", \"ab中\" 中\n";
    assert_finds(source, listing, "missing-bytes", ".ascii");
}

#[test]
fn a_comment_is_no_row_however_its_location_is_written() {
    let folder = Folder::new();
    folder.write("right", THREE_STATEMENTS);
    for style in ["0x# ", "#: ", "#, ", "| # | "] {
        let rows = [
            "1000 LDA N",
            "1003 . add a word",
            "1003 C BYTE X'05'",
            "1004 N WORD 7",
            "1007 RSUB",
        ];
        let lines = rows.map(|row| style.replace('#', &row[..4]) + &row[5..]);
        let report = folder
            .feed("diff right - --as intermediate", &lines.join("\n"))
            .out;
        assert_eq!(report, "", "{style}");
    }
}

#[test]
fn a_literal_twice_in_its_pool_and_a_literals_code_beside_space_are_findings() {
    let source = "P START 0\n LDA =X'000000'\n RSUB\nN RESW 1\n END\n";
    let start = "0000 LDA =X'000000' 000009\n0003 RSUB 4C0000\n0006 N RESW 1";
    let literal = "* =X'000000' 000000";
    let twice = format!("{start}\n0009 {literal}\n000C {literal}\n");
    assert_finds(source, &twice, "literal-pool", "more than once");
    assert_finds(
        source,
        &format!("{start} 000000\n0009 {literal}\n"),
        "extra-bytes",
        "RESW",
    );
}

#[test]
fn code_may_stand_below_its_statement_or_in_single_bytes() {
    let below = "1000 LDA N\n 001004\n1003 C BYTE X'05'\n 05\n1004 N WORD 7\n 000007\n\
                 1007 RSUB\n 4C0000\n";
    assert_eq!(report(THREE_STATEMENTS, "", below), "");
    assert_finds(
        THREE_STATEMENTS,
        &below.replace("007\n", "008\n"),
        "constant",
        "000008",
    );
    let source = "P START 1000\n LDA N\n RSUB\nN WORD 1,2\n END\n";
    let bytes = "1000 00 10 06 LDA N\n1003 4C 00 00 RSUB\n1006 00 00 01 00 00 02 N WORD 1,2\n";
    assert_eq!(report(source, "", bytes), "");
    assert_finds(source, &bytes.replace("02 N", "03 N"), "constant", "000003");
}

#[test]
fn an_invented_row_of_reserved_space_is_found() {
    let listing = "1000 LDA N 001004\n1003 C BYTE X'05' 05\n1004 GAP RESW 1\n\
                   1004 N WORD 7 000007\n1007 RSUB 4C0000\n";
    assert_finds(THREE_STATEMENTS, listing, "extra-record", "GAP RESW");
}

#[test]
fn the_call_of_a_macro_may_have_a_label_that_is_an_operation() {
    let source = "P START 0\nM MACRO\n CLEAR A\n MEND\n CLEAR X\nCOMP M\n RSUB\n END\n";
    let file = "0000 CLEAR X\n0002 COMP M\n0002 COMP CLEAR A\n0004 RSUB\n";
    assert_eq!(report(source, "--as intermediate", file), "");
}

#[test]
fn rows_with_no_operand_that_share_a_line_are_not_misread() {
    let source = "P START 0\n CLEAR X\n FLOAT\n FIX\n RSUB\n END\n";
    let listing = "0000 CLEAR X B410\n0002 FLOAT C00003 FIX C4\n0004 RSUB 4F0000\n";
    assert_finds(
        source,
        listing,
        "unreadable",
        "line 2 holds the rows of two",
    );
}

#[test]
fn a_symbol_above_a_listing_is_no_header_record() {
    let listing = "HOME 0 0036\n1000 LDA N 001004\n1003 C BYTE X'05' 05\n1004 N WORD 7 000007\n\
                   1007 RSUB 4C0000\n";
    assert_eq!(report(THREE_STATEMENTS, "", listing), "");
}

#[test]
fn a_constant_with_no_code_may_be_counted_wrongly_too() {
    let listing = "1000 LDA N 001005\n1003 C BYTE X'05'\n1005 N WORD 7 000007\n1008 RSUB 4C0000\n";
    let report = report(THREE_STATEMENTS, "", listing);
    assert!(
        report.contains("takes 1 byte, and is counted as 2"),
        "{report}"
    );
    assert!(report.contains("(missing-bytes at 1003)"), "{report}");
}

#[test]
fn a_long_label_or_operand_may_touch_its_operation() {
    let file = "1000 LDAN\n1003 CBYTE X'05'\n1004 N WORD 7\n1007 RSUB\n";
    assert_eq!(report(THREE_STATEMENTS, "--as intermediate", file), "");
}

#[test]
fn a_counter_may_be_printed_too_late_after_a_decimal_start() {
    let source =
        "P START 200\nS BYTE C'TOTAL'\n LDA S\n ADD S\n SUB S\n J S\nN RESB 9\n RSUB\n END\n";
    let file = "CD S BYTE C'TOTAL'\nD0 LDA S\nD3 ADD S\nD6 SUB S\nD9 J S\nE2 N RESB 9\nE5 RSUB\n";
    let report = report(source, "--as intermediate", file);
    assert!(
        report.contains("(decimal-start") && report.contains("after its statement"),
        "{report}"
    );
}

#[test]
fn a_constant_that_is_too_long_may_go_on_below() {
    let source = "P START 1000\n LDA N\nN WORD -5\n RSUB\n END\n";
    let listing = "1000 001003 LDA N\n1003 FFFFFF N WORD -5\n     FB\n1006 4C0000 RSUB\n";
    assert_finds(source, listing, "extra-digit", "FFFFFFFB");
}

#[test]
fn zeros_beside_base_are_code_in_a_program_that_starts_at_0() {
    let source = "P START 0\n LDB #N\n BASE N\n RSUB\nN WORD 1\n END\n";
    let listing =
        "0000 LDB #N 692003\n0003 BASE N 000000\n0003 RSUB 4F0000\n0006 N WORD 1 000001\n";
    assert_finds(source, listing, "extra-bytes", "BASE N");
}

#[test]
fn rows_that_are_stuck_at_one_location_show_no_wrong_sizes() {
    let source = "P START 200\n LDA N\n ADD N\n SUB N\n STA N\n RSUB\nT RESW 1\nN WORD 1\n \
                  WORD 2\n WORD 3\n WORD 4\n END\n";
    let file = "200 LDA N\n200 ADD N\n200 SUB N\n200 STA N\n200 RSUB\n200 T RESW 1\n212 N WORD 1\n\
                215 WORD 2\n218 WORD 3\n21B WORD 4\n";
    let report = report(source, "--as intermediate", file);
    assert!(
        report.contains("(text-address") && !report.contains("-size"),
        "{report}"
    );
}

#[test]
fn parentheses_and_line_numbers_do_not_spoil_a_right_listing() {
    let source = "P START 0\n LDA N . is it (still) 0?\n RSUB\nN BYTE X'41', X'41'\n END\n";
    let listing = "29 0000 000006 (DATA) LDA N . is it (0)\n30 0003 4C0000 RSUB\n\
                   31 0006 41 N BYTE X'41', X'41'\n 0007 41\n";
    assert_eq!(report(source, "", listing), "");
}

#[test]
fn an_invented_last_row_is_found_below_blank_lines() {
    let listing = "1000 LDA N 001004\n1003 C BYTE X'05' 05\n1004 N WORD 7 000007\n\
                   1007 RSUB 4C0000\n\n100A LDA C 001003\n";
    assert_finds(THREE_STATEMENTS, listing, "extra-record", "LDA C");
}

#[test]
fn a_literal_may_have_a_label_such_as_star_0() {
    let source = "P START 0\n LDA =X'123456'\n RSUB\n END\n";
    let listing = "0000 000006 LDA *0\n0003 4C0000 RSUB\n0006 123456 *0 WORD 1193046\n0009 END\n";
    assert_eq!(report(source, "", listing), "");
}

#[test]
fn a_long_external_name_need_not_be_cut() {
    let source = "P START 0\n EXTREF GETPAIR\nGO +JSUB GETPAIR\nGETPAIR CSECT\nOUT RSUB\n END\n";
    let records = super::records(source, "--carets").replace("GETPAI", "GETPAIR");
    assert_eq!(report(source, "", &records), "");
    let table = "GO 0000\nGETPAIR 0000\nOUT 0000\n";
    assert_eq!(report(source, "--as symbols", table), "");
}

#[test]
fn a_list_may_show_its_words_one_by_one() {
    let source = "P START 1000\n LDA T\n RSUB\nT WORD 1,2,3\n END\n";
    let listing = "1000 LDA T 001006\n1003 RSUB 4C0000\n1006 T WORD 1,2,3 000001,000002,000003\n";
    assert_eq!(report(source, "", listing), "");
    assert_finds(source, &listing.replace("02,", "04,"), "constant", "000004");
}

#[test]
fn the_number_of_an_empty_row_does_not_lengthen_short_code() {
    let listing = "17 1000 LDA N 0010\n18 1003\n19 1003 C BYTE X'05' 05\n20 1004 N WORD 7 000007\n\
                   21 1007 RSUB 4C0000\n";
    assert_finds(
        THREE_STATEMENTS,
        listing,
        "dropped-digit",
        "actual    0010\n",
    );
}

#[test]
fn the_listing_of_pass_2_needs_no_start_row() {
    let first = "1000 P START 1000\n1000 LDA N\n1003 C BYTE X'05'\n1004 N WORD 7\n1007 RSUB\n";
    let second = "1000 LDA N 001004\n1003 C BYTE X'05' 05\n1004 N WORD 7 000007\n\
                  1007 RSUB 4C0000\n";
    assert_eq!(
        report(THREE_STATEMENTS, "", &format!("{first}{second}")),
        ""
    );
}

#[test]
fn a_row_that_cannot_be_read_is_not_said_to_lack_code() {
    let listing = "1000 LDA N 001004\n1003 C BBYTE X'05' 05\n1004 N WORD 7 000007\n\
                   1007 RSUB 4C0000\n";
    assert_finds(
        THREE_STATEMENTS,
        listing,
        "missing-bytes",
        "no row that can be read",
    );
}

#[test]
fn an_equ_may_show_its_value_but_no_code() {
    let source = "P START 1000\n LDA N\nK EQU -2\n RSUB\nN WORD 1\n END\n";
    let listing =
        "1000 LDA N 001006\n1003 K EQU -2 FFFFFE\n1003 RSUB 4C0000\n1006 N WORD 1 000001\n";
    assert_eq!(report(source, "", listing), "");
    assert_finds(
        source,
        &listing.replace("FFFFFE", "ABCDEF"),
        "extra-bytes",
        "EQU",
    );
}

#[test]
fn the_counter_is_not_said_to_skip_a_last_constant_that_nothing_follows() {
    let source = "P START 1000\n LDA N\n STA N\nC BYTE X'05'\n RSUB\nN WORD 7\n END\n";
    let listing = "1000 LDA N 001009\n1003 STA N 0C1009\n1006 RSUB 4C0000\n1009 N WORD 7\n";
    let report = report(source, "", listing);
    assert!(
        report.contains("loses 1 byte") && !report.contains("loses 3"),
        "{report}"
    );
}

#[test]
fn a_blank_column_does_not_take_the_number_beside_it() {
    let source = "P START 0\n LDB #N\n BASE N\n LDA N\n RSUB\nN WORD 1\n END\n";
    let listing = "5 0000 LDB #N 010010 692006\n10 BASE N 000000\n15 0003 LDA N 110010 032003\n\
                   20 0006 RSUB 110000 4F0000\n25 0009 N WORD 1 000000 000001\n";
    assert_eq!(report(source, "", listing), "");
    let blank = listing.replace("15 0003", "15");
    assert_finds(source, &blank, "missing-record", "no row with its location");
}

#[test]
fn reserved_space_needs_a_location_only_if_other_reserved_space_has_one() {
    let source = "P START 1000\n LDA N\nA RESW 1\nB RESW 1\nN WORD 7\n RSUB\n END\n";
    let listing = "1000 LDA N 001009\n A RESW 1\n B RESW 1\n1009 N WORD 7 000007\n\
                   100C RSUB 4C0000\n";
    assert_eq!(report(source, "", listing), "");
    let partly = listing.replace(" A RESW", "1003 A RESW");
    assert_finds(source, &partly, "missing-record", "B RESW 1");
    assert!(report(source, "--as intermediate", listing).contains("missing-record"));
}

#[test]
fn a_listing_may_be_in_order_of_address() {
    let source = "P START 0\n LDA N\n USE DATA\nN WORD 7\n USE\n CLEAR X\n RSUB\n END\n";
    let listing = "0000 LDA N 032005\n0003 CLEAR X B410\n0005 RSUB 4F0000\n0008 N WORD 7 000007\n";
    assert_eq!(report(source, "", listing), "");
}

#[test]
fn long_code_may_be_abridged_if_its_start_is_right() {
    let source = "P START 1000\n RSUB\n RSUB\nN BYTE C'HELLO WORLD'\n END\n";
    let listing = "1000 RSUB 4C0000\n1003 RSUB 4C0000\n1006 N BYTE C'HELLO WORLD' 48454C...\n";
    assert_eq!(report(source, "", listing), "");
    assert_ne!(report(source, "", &listing.replace("454C", "454D")), "");
}

#[test]
fn the_mark_of_an_empty_operand_may_touch_the_code() {
    let listing = "1000 LDA N 001004\n1003 C BYTE X'05' 05\n1004 N WORD 7 000007\n\
                   1007 RSUB -4C0000\n";
    assert_eq!(report(THREE_STATEMENTS, "", listing), "");
}

#[test]
fn two_listings_with_different_locations_are_not_judged() {
    let listing = "1000 P START 1000\n1000 LDA N 001004\n1003 C BYTE X'05' 05\n\
                   1004 N WORD 7 000007\n1007 RSUB 4C0000\n";
    let both = listing.to_owned() + &listing.replace("1007", "1008");
    assert_finds(THREE_STATEMENTS, &both, "unreadable", "several listings");
}

#[test]
fn the_definition_of_a_mips_macro_has_no_rows() {
    let source = ".macro done\n li $v0, 10\n syscall\n.end_macro\nmain: nop\n done\n";
    let listing = "1 .macro done\n2 li $v0, 10\n3 syscall\n4 .end_macro\n\
                   5 00400000 00000000 main: nop\n6 00400004 2402000A li $v0, 10\n\
                   6 00400008 0000000C syscall\n";
    assert_eq!(report(source, "", listing), "");
}

#[test]
fn the_row_of_an_equ_shows_a_wrong_size_at_the_end() {
    let source = "P START 0\n LDA N\n RSUB\nN RESB 16\nE EQU *\n END\n";
    let listing = "0000 LDA N 000006\n0003 RSUB 4C0000\n0006 N RESB 16\n001C E EQU *\n";
    assert_finds(source, listing, "reserved-size", "N RESB 16");
    for other in ["0016", "0006", "0000"] {
        assert_eq!(report(source, "", &listing.replace("001C", other)), "");
    }
}

#[test]
fn a_whole_fixup_beside_a_listing_is_not_cut_in_another_way() {
    let source = "P START 0\n LDA N\n +LDB N\n RESB 9\nN WORD 4\n END\n";
    let folder = Folder::new();
    let listing = folder.feed("asm - -o mine.obj --listing -", source).ok();
    assert_eq!(
        report(source, "", &(listing + &super::records(source, ""))),
        ""
    );
}

#[test]
fn a_pool_that_is_placed_again_at_the_end_is_found() {
    let source = "P START 0\n LDA =C'EOF'\n LTORG\n CLEAR X\n RSUB\n END\n";
    let listing = "0000 LDA =C'EOF' 032000\n0003 * =C'EOF' 454F46\n0006 CLEAR X B410\n\
                   0008 RSUB 4F0000\n000B * =C'EOF' 454F46\n";
    assert_finds(source, listing, "literal-pool", "more than once");
}

#[test]
fn a_line_number_is_not_the_code_of_a_literal() {
    let source = "P START 0\n LDA =C'EOF'\n CLEAR X\n RSUB\n END\n";
    let listing = "10 0000 LDA =C'EOF' 032005\n15 0003 CLEAR X B410\n20 0005 RSUB 4F0000\n\
                   25 0008 * =C'EOF'\n";
    assert_finds(source, listing, "literal-pool", "missing");
}

#[test]
fn a_literal_in_a_line_with_no_location_is_not_placed_again() {
    let source = "P START 0\n LDA =C'EOF'\n LTORG\n CLEAR X\n RSUB\n END\n";
    let file = "0000 LDA =C'EOF'\n0003 * =C'EOF'\n0006 CLEAR X\n0008 RSUB\n9 * =C'EOF'\n";
    assert_eq!(report(source, "--as intermediate", file), "");
}
