//! Helpers for the tests of the stages, and the example of this module's first page.

use super::*;

pub fn reference(source: &str) -> Reference {
    let source = Source::unlimited("p", source);
    Reference::new(Input::new(&source, &Options::default(), &NO_FILES)).unwrap()
}

#[test]
fn the_example_of_the_method_has_its_two_causes() {
    let reference =
        reference("P START 1000\nGO LDA N\n STCH BUF,X\n RSUB\nBUF RESW 2\nN WORD 5\n END GO\n");
    let records =
        "H P 001000 00000E\nT 001000 09 00100B 541009 4C0000\nT 00100B 03 000005\nE 001000\n";
    let file = ObjectFile::read(&Source::unlimited("p", records));
    let judgement = judge_records(&reference, &file, OwnModifications::IgnoredIfAbsolute);
    let messages = judgement
        .findings
        .iter()
        .map(|finding| &finding.explanation.message);
    assert_eq!(
        Vec::from_iter(messages),
        [
            "RESW is counted as one byte for each word",
            "the x bit is not set"
        ]
    );
    assert_eq!(judgement.charges.len(), 2);
}

/// The names of the causes that are found in a table.
fn causes(source: &str, kind: TableKind, text: &str) -> Vec<&'static str> {
    let reference = reference(source);
    let table = ExpectedTable::new(&reference, kind, &Options::default(), None).unwrap();
    let judgement = table.judge(&reference, &Source::unlimited("t", text));
    Vec::from_iter(
        judgement
            .findings
            .iter()
            .map(|it| it.explanation.cause.name()),
    )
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
