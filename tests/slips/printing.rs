//! Records whose code or columns are printed wrongly.

use super::support::Folder;
use super::{assert_finds, edited, misread, miswritten, records};

#[test]
fn records_with_faulty_columns_still_have_their_code_judged() {
    let source = "P START 1000\nGO LDA N\n STA N\n RSUB\nS BYTE C'TOTAL'\nN WORD 7\n END GO\n";
    let faults = [
        ("T00100011", "T001000FFFFF011", "text-length", "negative"),
        ("T00100011", "T0010000011", "malformed-record", "two digits"),
        ("T00100011", "T001000_11", "malformed-record", "a separator"),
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
fn short_instructions_are_not_read_as_one() {
    let source = "P START 0\n LDA L\nL J L\n END\n";
    let unpadded = "HP     000000000006\nT000000030033C3\nM00000104\nM00000404\nE000000\n";
    assert_finds(source, unpadded, "dropped-digit", "3C3, not 3C0003");

    let source = "P START 1000\n LDA L\n LDCH L,X\n STCH L,X\nL J L\n END\n";
    let bare = "H P 001000 00000C\nT 001000 08 001009 50 54 3C1009\nE 001000\n";
    assert_finds(source, bare, "dropped-digit", "54, not 549009");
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
    miswritten(source, "--two-pass", &edits, "constant", "X'F1'");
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
fn added_digits_are_blamed_on_the_likelier_neighbour() {
    let source = "P START 0\n LDA L\n WORD 5\n SHIFTL A,1\nL J L\n END\n";
    let (word, count) = ([("000005", "00000005")], [("A400", "A4000")]);
    miswritten(source, "--two-pass", &word, "extra-digit", "WORD 5");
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
fn three_digits_too_many_are_no_mask_in_a_program_that_has_moved() {
    let source = "P START 1000\n LDA L\n BYTE X'1A7F'\nL J L\n END\n";
    let records = "HP     0003E8000008\nT0003E8080003ED1A7F5553C03ED\nE0003E8\n";
    let report = super::report(source, "", records);
    assert!(
        report.contains("decimal-start") && !report.contains("LDA L"),
        "{report}"
    );
}

#[test]
fn code_after_a_hex_constant_is_not_blamed_on_it() {
    let source = "P START 1000\n LDA D\nD BYTE X'05'\n END\n";
    let edits = [("0400100305", "07001003054C1000")];
    miswritten(source, "--two-pass", &edits, "extra-bytes", "4C1000");
}

#[test]
fn a_record_whose_length_is_a_mark_keeps_its_code() {
    let source = "P START 1000\n LDA L\n RESW 1\nL J L\n RSUB\n END\n";
    let records = "H^P^001000^00000C\nT^001000^03^001006\nT^001006^--^3C1006^4C0000\nE^001000\n";
    assert_finds(source, records, "malformed-record", "is no number");
}

#[test]
fn a_record_with_no_letter_is_read_although_its_length_is_wrong() {
    let source = "P START 1000\n LDA L\n RESW 1\nL J L\n END\n";
    let records = "HP     001000000009\n00100003001006\n001006033C10066\nE001000\n";
    let report = super::report(source, "", records);
    assert!(
        report.contains("lacks its T") && !report.contains("missing-bytes"),
        "{report}"
    );
}

#[test]
fn a_name_may_be_padded_with_dashes() {
    let source = "P START 0\n +J L\nL RSUB\n END\n";
    let records =
        "H.P-----.000000.000007\nT.000000.07.3F100004.4F0000\nM.000001.05.+P-----\nE.000000\n";
    let folder = Folder::new();
    folder.write("right", source);
    assert_eq!(folder.feed("diff right -", records).ok(), "");
    assert!(
        folder
            .feed("load - --at 100", records)
            .ok()
            .contains("3F100104")
    );
}

#[test]
fn no_field_is_blamed_if_the_guess_of_the_columns_often_fails() {
    let source = "P START 100\nL LDX #0\n LDT #12\n JGT L\n CLEAR A\n J @L\n WD L\n RSUB\n END\n";
    let records = "HP     000100000014\nT100304FFFFFEFF\nT103374FFFFFEFC\nT1063346\nT1092B400\n\
                   T10B33CFFFFFEDC\nT10E3DC6\nT11134C0000\nE000100\n";
    let report = super::report(source, "", records);
    assert!(report.contains("malformed-record"), "{report}");
    for cause in ["(opcode", "(wrong-machine", "(dropped-digit"] {
        assert!(!report.contains(cause), "{report}");
    }
}

#[test]
fn a_fault_of_the_layout_is_named_and_blames_no_statement() {
    let source = "P START 1000\n STA N\n LDX N\n RSUB\nN RESW 1\nL J L\n RSUB\n END\n";
    let (first, second) = ("T001000090C1009", "T00100C063C");
    for (edits, words) in [
        (&[(second, "T  100C063C")][..], "too few digits"),
        (&[("\nT00100009", "")], "follows the Header record"),
        (
            &[(first, "T001000#09#0C1009"), (second, "T00100C#06#3C")],
            "a separator",
        ),
    ] {
        miswritten(source, "--two-pass", edits, "malformed-record", words);
    }
}

#[test]
fn code_that_is_padded_as_a_whole_has_no_wrong_opcode() {
    let source = "P START 200\n STX N\n STA N\n WD N\nN RESW 1\n END\n";
    let edits = [("1002090C0209DC0209", "01020900C2090DC209")];
    miswritten(source, "--two-pass", &edits, "dropped-digit", "wrong place");
}

#[test]
fn code_on_a_line_that_is_no_record_is_not_called_missing() {
    let source = "P START 200\n LDA N\n STA N\n LDX N\n STX N\nN RESW 1\n RSUB\n END\n";
    let records = edited(&records(source, "--two-pass"), &[("T0002000C", "")]);
    let report = super::report(source, "", &records);
    assert!(
        report.contains("<stdin>:2:") && !report.contains("missing-bytes"),
        "{report}"
    );
}

#[test]
fn format_3_in_eight_digits_is_another_format() {
    let source = "P START 100\n +JSUB L\n LDA L\nL RSUB\n END\n";
    let edits = [("4B100107", "004B2003")];
    miswritten(
        source,
        "--two-pass",
        &edits,
        "instruction-size",
        "another format",
    );
}

#[test]
fn a_length_with_too_many_digits_is_no_code() {
    let source = "P START 100\n LDA N\n STA N\nN RESW 1\n LDX N\n RSUB\n END\n";
    let edits = [("^000109^06^040106", "^000109^6E258020")];
    let records = edited(&records(source, "--two-pass --carets"), &edits);
    let report = super::report(source, "", &records);
    assert!(
        report.contains("malformed-record") && !report.contains("(opcode"),
        "{report}"
    );
}

#[test]
fn an_early_end_record_starts_no_second_section() {
    let source = "P START 100\nL J L\n RSUB\n END\n";
    let records = "HP     000100000006\nE000100\nT000100063C01004C0000\n";
    assert_finds(
        source,
        records,
        "malformed-record",
        "End record comes before",
    );
}

#[test]
fn only_the_last_record_may_lack_its_length() {
    let source = "P START 100\n LDA N\nN RESW 1\n RSUB\n J N\n END\n";
    let edits = [("T000106064C", "T0001064C")];
    miswritten(source, "--two-pass", &edits, "malformed-record", "length");
}

#[test]
fn code_outside_any_record_is_named_only_if_something_is_missing() {
    let folder = Folder::new();
    folder.write("right", "P START 100\n LDA N\n RESW 1\nN WORD 5\n END\n");
    let judge = |first| {
        let text = format!("H^P^000100^000009\n{first}\nT^000106^03^000005\nE^000100\n");
        folder.feed("diff right -", &text).out
    };
    assert!(judge("000106").contains(":2: object code stands outside any record"));
    assert_eq!(judge("T^000100^03^000106\n000106"), "");
}

#[test]
fn a_faulty_header_is_shown_at_start() {
    let edits = [("HSHOUT 000000", "HSHOUT 0000")];
    miswritten(
        super::SHOUT,
        "--two-pass",
        &edits,
        "malformed-record",
        "SHOUT START 0",
    );
}

#[test]
fn separators_show_the_instructions_when_their_digits_do_not() {
    let source = "P START 1000\nA STL A\nB JSUB B\nC COMP C\nD JEQ D\nE STCH E\nF TIX F\n END\n";
    let records = "H^P^00242D^000012\nT^00242D^12^4242D^82430^82433^02436^42439^C243C\nE^00242D\n";
    let report = super::report(source, "", records);
    assert!(report.contains("JEQ D: 02436, not 302436"), "{report}");
}

#[test]
fn a_table_above_garbled_records_is_no_section() {
    let folder = super::Folder::new();
    folder.write("right", "P START 100\n LDA HOME\nHOME RSUB\n END\n");
    let records = "HOME 0103\nH^P^000100^000006\nT010006 00Label not found4C0000\nE^000100\n";
    let report = folder.feed("diff right -", records).out;
    assert!(
        report.contains(":3:") && !report.contains(":1:"),
        "{report}"
    );
}

#[test]
fn a_right_rsub_keeps_its_zeros_when_the_word_after_it_is_missing() {
    let source = "P START 100\n LDA N\n RSUB\nN WORD 0\n END\n";
    let records = "HP     000100000009\nT000100060001064C0000\nE000100\n";
    super::assert_finds(source, records, "missing-bytes", "N WORD 0");
}

#[test]
fn a_wrong_instruction_is_decoded_where_its_record_loads_it() {
    let folder = super::Folder::new();
    folder.write(
        "right",
        "P START 100\n CLEAR X\n RESW 4\n LDA N\nN WORD 1\n END\n",
    );
    let records = "HP     000100000014\nT00010002B410\nT00010206032020000001\nE000100\n";
    let report = folder.feed("diff right -", records).out;
    assert!(report.contains("032020    LDA 0125"), "{report}");
}

#[test]
fn a_misspelt_end_record_is_the_line_that_is_shown() {
    let edits = [("E000000", "END^000000")];
    miswritten(
        super::SHOUT,
        "--two-pass",
        &edits,
        "malformed-record",
        "your line END^000000",
    );
}

#[test]
fn the_records_of_either_strategy_are_right_with_no_forward_reference() {
    let source = "P START 0\n FIX\n USE B\n FLOAT\n USE\n USE B\n FLOAT\n END\n";
    let folder = super::Folder::new();
    folder.write("right", source);
    let [one, two] = ["", "--two-pass"].map(|flags| super::records(source, flags));
    assert_ne!(one, two);
    for records in [one, two] {
        assert_eq!(
            folder.feed("diff right - --level records", &records).ok(),
            ""
        );
    }
}

#[test]
fn code_after_an_m_record_on_its_line_is_not_called_missing() {
    let source = "P START 0\n +JSUB R\n LDA #1\n LDX #2\n LDS #3\nR RSUB\n END\n";
    let records = "H^P     ^000000^000010\n\
                   T^000000^10^4B10000DM^000001^05^010001^050002^6D0003^4F0000\nE^000000\n";
    let report = super::report(source, "", records);
    assert!(
        report.contains("(malformed-record") && !report.contains("missing-bytes"),
        "{report}"
    );
}

#[test]
fn a_constant_has_the_wrong_size_only_if_the_counter_follows_it() {
    let source = "P START 100\n LDA N\n STA N\nS BYTE C'TOTAL'\n RESB 1\nN WORD 1\n END\n";
    let cut = [("0B0001", "090001"), ("544F54414C", "544F54")];
    miswritten(source, "--two-pass", &cut, "constant", "another size");
    misread(
        source,
        &[("TOTAL", "TOT")],
        "instruction-size",
        "another size",
    );
}

#[test]
fn an_x_bit_is_missed_although_all_addresses_lack_their_zeros() {
    let source = "P START 200\nN LDA N\n STA N\n ADD N,X\n SUB N\n END\n";
    let records = "HP     00020000000C\nT^000200^0C^00200^0C200^18200^1C200\nE000200\n";
    let report = super::report(source, "", records);
    assert!(report.contains("(index-bit at 0206)"), "{report}");
}

#[test]
fn one_record_may_have_a_shorter_address_than_the_others() {
    let source = "P START 200\nN LDA N\n STA N\n RSUB\n END\n";
    let records =
        "HP     000200000009\nT00020003000200\nT000203030C0200\nT00206034C0000\nE000200\n";
    assert_finds(source, records, "malformed-record", "too few digits");
}

#[test]
fn numbers_that_start_with_0x_are_one_finding() {
    let source = "P START 200\nN LDA N\n RSUB\n END\n";
    let records = "HP     000200000006\nT0x0002000x060x0002000x4C0000\nE000200\n";
    assert_finds(source, records, "malformed-record", "start with 0x");
}

#[test]
fn three_digits_too_many_are_no_relocation_mask() {
    let source =
        "P START 0\n LDA N\n STA N\nN WORD -5\n RESW 1\n CLEAR X\n RESW 1\n CLEAR A\n END\n";
    let edits = [("FFFFFB", "FFFFFFFFB")];
    miswritten(source, "--two-pass", &edits, "extra-digit", "WORD -5");
}
