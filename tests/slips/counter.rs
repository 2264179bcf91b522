//! Mistakes of the location counter.

use super::support::read;
use super::{SHOUT, TABLE, assert_finds, edited, misread, miswritten, records};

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
fn a_wrong_org_is_not_blamed_on_reserved_space() {
    let source = "P START 0\n LDA F\nT RESB 9\n ORG T\n RESW 1\nF RESW 1\n ORG\n LDA L\nL J L\n";
    let records = "HP     000000000006\nT00000003032003\nT000000060320003F2FFD\nE000000\n";
    let report = super::report(source, "--machine xe", records);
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
    let report = super::report(copy, "", &edited(&records(&misread, "--two-pass"), &edits));
    assert!(
        report.contains("2 bytes too large") && !report.contains("displacement"),
        "{report}"
    );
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
    assert!(judge("000140").contains("your counter may be the cause"));
    assert!(!judge("000106").contains("your counter may be the cause"));
}

#[test]
fn an_org_after_the_code_hides_no_wrong_size() {
    let source = "P START 1000\nGO LDA N\n STA M\nB RESW 2\nN WORD 5\nM WORD 6\n ORG GO\n END\n";
    misread(source, &[("RESW", "RESB")], "reserved-size", "B RESW 2");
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
    let report = super::report(source, "", records);
    assert!(
        report.contains("loses 3 bytes in all") && !report.contains("why"),
        "{report}"
    );
}

#[test]
fn start_may_be_counted_although_the_first_record_copies_its_operand() {
    let source = "P START 1000\nN WORD 1\nM WORD 2\nB RESB 9\nGO LDA N\n ADD M\n STA B\n END GO\n";
    let records =
        "HP     00100000001B\nT00100006000001000002\nT001012090010031810060C1009\nE001012\n";
    assert_finds(source, records, "instruction-size", "P START 1000");
}

#[test]
fn small_statements_may_have_lost_the_bytes_of_a_large_one_together() {
    let source = "P START 0\nA CLEAR X\n CLEAR A\n +LDT #9\nB RSUB\nC RSUB\nD RSUB\n END\n";
    let report = super::report(source, "--as symbols", "A 0000\nB 0004\nC 0007\nD 000A\n");
    assert!(report.contains("from 0000 to 0004"), "{report}");
}

#[test]
fn an_address_in_a_word_or_a_define_record_follows_the_counter() {
    let source = "P START 0\n EXTDEF N\n WORD N\n WORD M\nGAP RESW 4\nN RESB 1\nM RESB 1\n END\n";
    misread(source, &[("RESW", "RESB")], "reserved-size", "GAP RESW 4");
}

#[test]
fn one_rule_counts_both_constants_and_literals() {
    let source = "P START 0\nA TD D\n J B\nD BYTE X'F1'\nB WD =X'0506'\n J @A\n END\n";
    let records = "HP     000000000012\nT00000007E320033F2002F1\nT00000808DF20033E2FF20506\nE\n";
    assert_finds(
        source,
        records,
        "instruction-size",
        "constant or literal with X",
    );
}

#[test]
fn a_slip_that_leaves_the_code_right_shows_in_the_other_records() {
    let source = "P START 0\n EXTREF A,B\n CLEAR X\n +LDA A\n WORD B\n END\n";
    let edits = [
        ("0000000009\n", "000000000A\n"),
        ("M000003", "M000004"),
        ("M000006", "M000007"),
    ];
    miswritten(source, "--two-pass", &edits, "instruction-size", "CLEAR X");
}

#[test]
fn a_defined_name_does_not_move_with_the_statement_after_its_equ() {
    let source = "P START 0\n EXTDEF E\n RESW 4\nE EQU *\nGO +JSUB GO\n +J GO\n END GO\n";
    misread(
        source,
        &[("*\n", "*\n RESB 3\n")],
        "instruction-size",
        "E EQU *",
    );
}

const OVERLAY: &str = "P START 0\n LDA B\n +STA C\n +J GO\nA RESW 2\nTAB RESB 30\n ORG TAB\n\
                       B RESW 1\nC RESW 2\n ORG TAB+30\nD RESW 1\nGO +LDA D\n END\n";

#[test]
fn an_org_takes_the_counter_back_to_the_students_own_label() {
    misread(
        OVERLAY,
        &[("RESW", "RESB")],
        "reserved-size",
        "for each word",
    );
    let edits = [(" ORG TAB\n", ""), (" ORG TAB+30\n", "")];
    misread(OVERLAY, &edits, "instruction-size", "ORG is ignored");
}

#[test]
fn a_block_that_starts_too_late_is_not_blamed_on_its_reserved_space() {
    let source = "P START 0\n LDA A\n STA B\n USE DATA\nA RESW 1\nB RESW 1\n WORD 7\n END\n";
    let edits = [(" USE DATA\n", " USE DATA\n RESB 40\n")];
    misread(source, &edits, "block-layout", "USE DATA");
}

#[test]
fn a_listing_that_ignores_ltorg_gets_one_finding() {
    let source = "P START 0\n LDA =C'EOF'\n J L\n LTORG\nL STA N\nN RESW 1\n CLEAR X\n END\n";
    let listing = "0000 LDA =C'EOF' 03200B\n0003 J L 3F2000\n0006 L STA N 0F2000\n\
                   0009 N RESW 1\n000C CLEAR X B410\n000E * =C'EOF' 454F46\n";
    assert_finds(source, listing, "literal-pool", "as if LTORG were ignored");
}

#[test]
fn labels_that_are_entered_after_the_counter_has_advanced() {
    let source = "P START 0\nA CLEAR X\nB +LDA A\n STA N\n J B\nN RESW 5\nM WORD 1\n END A\n";
    let late = "P START 0\n CLEAR X\nA +LDA A\nB STA N\n J B\n RESW 5\nN WORD 1\n END A\n";
    assert_finds(
        source,
        &records(late, ""),
        "definition",
        "after the counter has advanced",
    );
    let table = super::report(source, "--as symbols", "A 0002\nB 0006\nN 001B\nM 001E\n");
    assert!(table.contains("after the counter has advanced"), "{table}");
}

#[test]
fn a_slip_may_be_in_only_one_of_the_passes() {
    let source = "P START 0\nA CLEAR X\nB LDA N\n CLEAR A\nC +STA N\n J B\n J C\nN WORD 1\n END\n";
    let right = "HP     000000000014\nT00000014B41003200CB4000F1000113F2FF43F2FF6000001\n\
                 M00000805\nE000000\n";
    assert_eq!(super::report(source, "", right), "");
    let labels = [
        ("0014\n", "0016\n"),
        ("200C", "200E"),
        ("0011", "0013"),
        ("FF4", "FF5"),
        ("FF6", "FF8"),
    ];
    assert_finds(
        source,
        &edited(right, &labels),
        "instruction-size",
        "pass 1 has",
    );
    let locations = [
        ("200C", "200B"),
        ("FF4", "FF2"),
        ("FF6", "FF4"),
        ("M000008", "M00000A"),
    ];
    assert_finds(
        source,
        &edited(right, &locations),
        "instruction-size",
        "pass 2 has",
    );
}

#[test]
fn only_the_labels_may_lack_the_start() {
    let source = "P START 1000\nA LDA N\n STA N\n J A\nN WORD 1\n END\n";
    let edits = [("0C0010090C10093C1000", "0C0000090C00093C0000")];
    miswritten(
        source,
        "--two-pass",
        &edits,
        "start-address",
        "only the labels have moved",
    );
}
