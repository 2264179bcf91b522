//! Records that are well formed, but have wrong code or wrong addresses.

use super::support::read;
use super::{SHOUT, assert_finds, edited, misread, miswritten, records};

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
    let report = super::report(source, "", records);
    assert!(report.contains("cut-short at 0208"), "{report}");
}

#[test]
fn an_m_record_may_follow_code_that_a_long_instruction_has_moved() {
    let source = "P START 0\n FIX\n FLOAT\n +STA N\n RESW 1\nN WORD 1\n END\n";
    let edits = [("^06^C4^C0^", "^08^00C4^00C0^"), ("M^000003", "M^000005")];
    miswritten(source, "--two-pass --carets", &edits, "extra-digit", "FIX");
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
fn an_m_record_of_another_instruction_does_not_stand_for_a_missing_one() {
    let source = "P START 0\n +LDA N\n CLEAR X\n +LDT #9\nN WORD 1\n END\n";
    let wrong = edited(&records(source, "--two-pass"), &[("M000001", "M000007")]);
    let report = super::report(source, "", &wrong);
    assert!(report.contains("(missing-modification at 0000"), "{report}");
    assert!(report.contains("(extra-modification at 0006"), "{report}");
}

#[test]
fn one_unreadable_m_record_does_not_excuse_two_missing_ones() {
    let source = "P START 0\n +LDA N\n +STA N\nN WORD 1\n END\n";
    let edits = [("M00000105\nM00000505\n", "M 000008 06 + 100\n")];
    let report = super::report(source, "", &edited(&records(source, "--two-pass"), &edits));
    assert!(report.contains("(missing-modification"), "{report}");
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

#[test]
fn reserved_space_that_is_filled_with_zeros() {
    let source = "P START 100\n LDA N\nGAP RESW 2\nN WORD 7\n RSUB\n END\n";
    misread(
        source,
        &[("RESW 2", "WORD 0,0")],
        "extra-bytes",
        "reserved space is written out",
    );
}

#[test]
fn a_literal_that_is_placed_once_for_each_use() {
    let source = "P START 0\n LDA =C'EOF'\n COMP =C'EOF'\n CLEAR X\n END\n";
    let records = "HP     00000000000E\nT0000000E0320052B2005B410454F46454F46\nE000000\n";
    assert_finds(source, records, "literal-pool", "more than once");
}

#[test]
fn numbers_that_are_written_in_decimal() {
    let source = "P START 0\nA RESB 20\nGO LDA N\n +JSUB GO\n STA N\nN WORD 7\n END GO\n";
    miswritten(
        source,
        "--two-pass",
        &[("000021", "000033")],
        "header-length",
        "decimal digits",
    );
    miswritten(
        source,
        "--two-pass",
        &[("M000018", "M000024")],
        "wrong-modification",
        "in hex",
    );
    let source = "P START 100\nGO LDA N\n STA M\n J GO\nN WORD 7\nM RESW 1\n END GO\n";
    let records = "HP     000256000015\nT0002560C0002650C02683C0256000007\nE000256\n";
    assert_finds(source, records, "text-address", "written in decimal");
}

const TWO_SECTIONS: &str = "ONE START 0\n EXTDEF N\n EXTREF M\n +LDA M\nN WORD 1\n\
                            TWO CSECT\n EXTDEF M\n EXTREF N\n +STA N\nM WORD 2\n END\n";

#[test]
fn sections_that_have_changed_places() {
    let right = records(TWO_SECTIONS, "--two-pass");
    let (first, second) = right.split_at(right.find("HTWO").unwrap());
    let swapped = format!("{second}{first}");
    assert_finds(TWO_SECTIONS, &swapped, "section-name", "another order");
}

#[test]
fn records_that_load_alike_are_equal() {
    let right = records(TWO_SECTIONS, "--two-pass");
    let added_and_subtracted = ("+M\n", "+M\nM00000105+N\nM00000105-N\n");
    let padded_name = ("HONE   ", "HONE___");
    for edit in [added_and_subtracted, padded_name] {
        assert_eq!(
            super::report(TWO_SECTIONS, "", &edited(&right, &[edit])),
            ""
        );
    }
}

#[test]
fn a_small_program_is_not_found_in_a_large_one() {
    let small = "P START 0\n LDA N\n STA N\n RSUB\nN WORD 3\n END\n";
    let large = records(&read("programs/fig2-18.asm"), "--two-pass");
    assert_finds(small, &large, "different-program", "much larger");
}

#[test]
fn a_short_literal_twice_and_two_literals_in_another_order() {
    let source = "P START 0\n TD =X'05'\n WD =X'05'\n CLEAR A\n END\n";
    let twice = "HP     00000000000A\nT0000000AE32005DF2003B4000505\nE000000\n";
    assert_finds(source, twice, "literal-pool", "more than once");
    let source = "P START 0\n LDA =C'ABC'\n COMP =C'END'\n CLEAR A\n END\n";
    let swapped = "HP     00000000000E\nT0000000E0320082B2002B400454E44414243\nE000000\n";
    assert_finds(source, swapped, "literal-pool", "somewhere else");
}

#[test]
fn a_lost_last_record_is_one_finding_although_it_has_a_literal() {
    let source = "P START 0\n LDA =C'EOF'\n RESB 1\n CLEAR X\n RSUB\n END\n";
    let records = "HP     00000000000C\nT00000003032006\nE000000\n";
    assert_finds(source, records, "missing-bytes", "CLEAR X");
}

#[test]
fn right_displacements_with_no_n_and_i_bits_are_not_for_sic() {
    let source = "P START 0\n CLEAR X\n LDA N\n STA N\nN WORD 1\n END\n";
    let edits = [("032003", "002003"), ("0F2000", "0C2000")];
    miswritten(source, "--two-pass", &edits, "addressing-mode", "n and i");
}

#[test]
fn an_address_that_runs_over_into_the_flags_is_one_finding() {
    let source = "P START 0\nA CLEAR X\n J A\n END\n";
    miswritten(
        source,
        "",
        &[("3F2FFB", "3FFFFB")],
        "displacement",
        "cut to 12 bits",
    );
    let source = "P START 2039\nA STA A\nB J B\n END\n";
    let edits = [("0C2039", "0C8249"), ("3C203C", "3C8252")];
    miswritten(source, "", &edits, "displacement", "decimal digits");
}

#[test]
fn the_x_bit_as_decimal_8000_is_one_finding() {
    let source = "P START 1000\nA STCH A,X\n RSUB\n END\n";
    miswritten(
        source,
        "",
        &[("549000", "542F40")],
        "index-bit",
        "1F40 is added",
    );
}
