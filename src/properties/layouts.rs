//! Layouts of tables that are easy to misread.

use super::source;
use super::tables::own_table;
use crate::asm::Options;
use crate::diff::{ExpectedTable, Reference, TableKind};
use crate::load::Input;
use crate::source::NO_FILES;

/// The names of the causes that are found in a table.
pub fn causes(program: &str, kind: TableKind, text: &str) -> Vec<&'static str> {
    let (program, options) = (source(program), Options::default());
    let reference = Reference::new(Input::new(&program, &options, &NO_FILES)).unwrap();
    let table = ExpectedTable::new(&reference, kind, &options, None).unwrap();
    let findings = table.judge(&reference, &source(text)).findings;
    Vec::from_iter(findings.iter().map(|it| it.explanation.cause.name()))
}

#[test]
fn a_literal_may_stand_on_the_left_of_the_operation_that_uses_it() {
    let source = "P START 0\n CLEAR X\n LDA =C'LDA'\n RSUB\n END\n";
    let listing = "B410,X,CLEAR,0000\n032003,=C'LDA',LDA,0002\n4F0000,,RSUB,0005\n,,END,\n\
                   4C4441,=C'LDA',*,0008\n";
    assert_eq!(causes(source, TableKind::Listing, listing), [""; 0]);
    let wrong = listing.replace("032003", "03A003");
    assert_eq!(causes(source, TableKind::Listing, &wrong), ["index-bit"]);
}

#[test]
fn code_may_go_on_below_a_numbered_row() {
    let source = "P START 100\n LDA K\n RSUB\nK BYTE C'ABCDEF'\n END\n";
    let listing = "1 0100 P START 100\n2 0100 000106 LDA K\n3 0103 4C0000 RSUB\n\
                   4 0106 414243 K BYTE C'ABCDEF'\n  0109 444546\n5 END\n";
    assert_eq!(causes(source, TableKind::Listing, listing), [""; 0]);
    let wrong = listing.replace("444546", "444547");
    assert_eq!(causes(source, TableKind::Listing, &wrong).len(), 1);
}

#[test]
fn the_row_of_an_external_reference_is_not_the_symbols_value() {
    let source = "A START 0\n EXTDEF N\nGO +LDA N\nOUT RSUB\nN WORD 1\n\
                  B CSECT\n EXTREF N\nGET +LDA N\n END\n";
    let table = "GO 0000\nOUT 0004\nN 0007\n\nN 0000 external\nGET 0000\n";
    assert_eq!(causes(source, TableKind::Symbols, table), [""; 0]);
    let wrong = table.replace("0007", "0009");
    assert_eq!(causes(source, TableKind::Symbols, &wrong).len(), 1);
}

#[test]
fn the_row_of_a_segment_is_not_the_label_of_the_same_name() {
    let source = "main: nop\np: jr $ra\n.data\nn: .word 1\n";
    let map = "p.text 00400000\nmain 00400000\np 00400004\np.data 10010000\nn 10010000\n";
    assert_eq!(causes(source, TableKind::Map, map), [""; 0]);
}

#[test]
fn a_numbered_blank_line_does_not_shift_the_statements() {
    let source = "\nP START 1000\n LDA V\n RSUB\nV WORD 7\n END P\n";
    let listing = "1\n2 1000 P START 1000\n3 1000 001006 LDA V\n4 1003 4C0000 RSUB\n\
                   5 1006 000007 V WORD 7\n6 END P\n";
    assert_eq!(causes(source, TableKind::Listing, listing), [""; 0]);
}

#[test]
fn a_table_of_literals_is_judged_by_address_and_value() {
    let source = "P START 0\n LDA =C'EOF'\n TD =X'05'\n LDT =7\n END\n";
    let table = "=C'EOF' 454F46 3 0009\n=X'05' 05 1 000C\n=7 000007 3 000D\n";
    let judged = |table: &str| causes(source, TableKind::Literals, table);
    assert_eq!(judged(table), [""; 0]);
    assert_eq!(judged(&table.replace("4F46", "4F47")), ["constant"]);
    assert_eq!(judged(&table.replace("000D", "000F")), ["literal-pool"]);
    assert_eq!(
        judged(&table.replace("=X'05' 05 1 000C\n", "")),
        ["missing-symbol"]
    );
}

#[test]
fn a_dump_may_part_its_half_bytes_and_show_characters_but_zeros_are_no_dump() {
    let source = "P START 10\n BYTE C'AB'\n WORD 0\n BYTE X'1D'\n END\n";
    let judged = |dump: &str| causes(source, TableKind::Memory, dump);
    assert_eq!(judged("10 4 1 4 2 0 0 0 0 0 0 1 D\n"), [""; 0]);
    assert_eq!(
        judged("ADDR 0 1\n0x10: 41 42 AB\n0x12: 00 00 ..\n0x14: 00 1d ..\n"),
        [""; 0]
    );
    assert_eq!(judged("10 00000000 00000000\n"), ["unreadable"]);
}

#[test]
fn a_comment_may_start_with_an_operation_and_a_list_may_go_on_in_the_next_line() {
    let sic = "P START 0\n LDA #1\n.LDA #2\n. LDA #2..3\n LDA #2\n RSUB\n END\n";
    let mips = "main: jr $ra\n.data\nn: .word 1, 2\n\n 3, 4\n 5\nm: .byte 1\n 2\n";
    for source in [sic, mips] {
        for kind in [TableKind::Listing, TableKind::Intermediate, TableKind::Map] {
            assert_eq!(causes(source, kind, &own_table(source, kind)), [""; 0]);
        }
    }
    let nameless = " LDA #1\n RSUB\n";
    let map = own_table(nameless, TableKind::Map);
    assert_eq!(causes(nameless, TableKind::Map, &map), [""; 0]);
}

#[test]
fn a_mips_listing_may_show_whole_addresses() {
    let source = "main: jal f\n j main\nf: jr $ra\n";
    let listing = "00400000 0C100002 main: jal f\n00400004 08100000 j main\n\
                   00400008 03E00008 f: jr $ra\n";
    assert_eq!(causes(source, TableKind::Listing, listing), [""; 0]);
    let wrong = listing.replace("0C100002", "0C100003");
    assert_eq!(causes(source, TableKind::Listing, &wrong), ["displacement"]);
}

#[test]
fn a_short_literal_and_a_length_are_judged_too() {
    let source = "P START 0\n LDA =C'EOF'\n TD =X'05'\n END\n";
    let table = "Name Value Length Address\n=C'EOF' 454F46 3 0006\n=X'05' 05 1 0009\n";
    for (right, wrong, cause) in [(" 05 ", " 06 ", "constant"), (" 1 ", " 3 ", "literal-pool")] {
        let table = table.replace(right, wrong);
        assert_eq!(causes(source, TableKind::Literals, &table), [cause]);
    }
}

#[test]
fn a_map_whose_lengths_are_all_wrong_is_wrong() {
    let source = "P START 0\n EXTDEF N\n LDA #1\nN WORD 1\n END\n";
    for right in ["0006", "0005", ""] {
        let map = format!("P 0000 {right}\nN 0003\n");
        assert_eq!(causes(source, TableKind::Map, &map), [""; 0]);
    }
    let wrong = "P 0000 0009\nN 0003\n";
    assert_eq!(causes(source, TableKind::Map, wrong), ["header-length"]);
}

const MIXED_SIZES: &str = "P START 0\nA1 CLEAR X\nA2 +LDT #9\nA3 LDA #1\nA4 FIX\nA5 RSUB\n END\n";

#[test]
fn a_counter_that_is_printed_too_late_is_one_finding() {
    let source = "P START 0\n CLEAR X\n +LDT #9\n LDA #1\n LDS #2\n LDB #3\n RSUB\n END\n";
    let listing = "0002 B410 CLEAR X\n0006 75100009 +LDT #9\n0009 010001 LDA #1\n\
                   000C 6D0002 LDS #2\n000F 690003 LDB #3\n0012 4F0000 RSUB\n";
    assert_eq!(
        causes(source, TableKind::Listing, listing),
        ["text-address"]
    );
}

#[test]
fn a_line_number_is_not_the_code_of_a_row_that_has_none() {
    let listing = "0000 B410 1 A1 CLEAR X\n0002 75100009 2 A2 +LDT #9\n0006 3 A3 LDA #1\n\
                   0009 C4 4 A4 FIX\n000A 4F0000 5 A5 RSUB\n";
    assert_eq!(
        causes(MIXED_SIZES, TableKind::Listing, listing),
        ["missing-bytes"]
    );
}

#[test]
fn one_wrong_symbol_is_not_blamed_on_a_size() {
    let table = "A1 0000\nA2 0002\nA3 0006\nA4 0009\nA5 000B\n";
    assert_eq!(
        causes(MIXED_SIZES, TableKind::Symbols, table),
        ["definition"]
    );
}

#[test]
fn a_dump_may_have_a_row_for_each_instruction() {
    let dump = "0000 B410\n0002 75100009\n0006 010001\n0009 C4\n000A 4F0000\n";
    assert_eq!(causes(MIXED_SIZES, TableKind::Memory, dump), [""; 0]);
}

#[test]
fn literals_that_have_changed_places_are_one_finding() {
    let source = "P START 0\n LDA =C'EOF'\n TD =X'05'\n LTORG\n RSUB\n END\n";
    let file = "0000 LDA =C'EOF'\n0003 TD =X'05'\n0006 LTORG\n0006 * =X'05'\n0007 * =C'EOF'\n\
                000A RSUB\n";
    assert_eq!(
        causes(source, TableKind::Intermediate, file),
        ["literal-pool"]
    );
}
