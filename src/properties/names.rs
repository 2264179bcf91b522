//! A right table of names passes in any layout, whatever the names look like. A wrong one does not.

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use super::layouts::causes;
use super::seeded;
use crate::diff::TableKind;

/// Some of these are numbers too, or captions, or are cut by a table that has room for 6 letters.
#[rustfmt::skip]
const NAMES: [&str; 14] = [
    "FIRST", "ACC", "C1", "FACE", "NAME", "VALUE", "ADDRESS", "BLOCK", "LENGTH", "TABLE", "R",
    "LOOP", "RESULTS", "N",
];

/// How each row is written, and what stands between two rows.
const LAYOUTS: [(&str, &str); 14] = [
    ("{name} {hex}", "\n"),
    ("{hex}\t{name}", "\n\n"),
    ("{number}. {name} R {hex}", "\n"),
    ("{name} : {decimal}", "\n"),
    ("{cut} 0 {hex}", "\n"),
    ("{name} {hex} *", "\n"),
    ("Name: {name}, Address: {hex}", "\n"),
    ("{name} value: {hex} block number: 0", "\n"),
    ("| {name} | 0x{hex} |", "\n+------+------+\n"),
    ("'{name}': '0x{hex}'", ", "),
    ("{name}={decimal}", ", "),
    ("'{name}': {'address': '{hex}', 'type': 'rel'}", ", "),
    ("None {name} {hex} None", "\n"),
    ("('{name}', {decimal}, 'relative')", ", "),
];

fn table(rows: &[(&str, usize)], (layout, between): (&str, &str)) -> String {
    let mut lines = Vec::new();
    for (number, (name, value)) in (1..).zip(rows) {
        let line = layout
            .replace("{number}", &format!("{number}"))
            .replace("{name}", name)
            .replace("{cut}", name.get(..6).unwrap_or(name))
            .replace("{hex}", &format!("{value:04X}"))
            .replace("{decimal}", &format!("{value}"));
        lines.push(line);
    }
    format!("Symbol table\n{}\n", lines.join(between))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_table_is_equal_exactly_if_it_has_the_right_rows(
        names in subsequence(NAMES.to_vec(), 5..9).prop_shuffle(),
        layout in select(&LAYOUTS[..]),
        which in any::<Index>(),
    ) {
        let (mut source, mut rows) = ("P START 1000\n".to_owned(), Vec::new());
        for name in names {
            source += &format!("{name} WORD 7\n");
            rows.push((name, 0x1000 + 3 * rows.len()));
        }
        source += " END\n";
        let index = which.index(rows.len());
        let [mut changed, mut lost, mut invented, mut repeated] = [(); 4].map(|()| rows.clone());
        changed[index].1 += 0x41;
        lost.remove(index);
        invented.insert(which.index(rows.len() + 1), ("GHOST", 0x1003));
        repeated.push(changed[index]);
        for (rows, wanted) in [
            (rows, &[][..]),
            (changed, &["definition"]),
            (lost, &["missing-symbol"]),
            (invented, &["extra-record"]),
            (repeated, &["definition"]),
        ] {
            let table = table(&rows, layout);
            prop_assert_eq!(causes(&source, TableKind::Symbols, &table), wanted, "{}", table);
        }
    }
}

#[test]
fn a_literal_may_be_spelled_in_any_way_that_the_whole_table_keeps_to() {
    let source = "P START 100\n LDA =C'EOF'\n TD =X'05'\n LDT =7\n END\n";
    for [first, second, third, invented] in [
        ["=C'EOF'", "=X'05'", "=7", "=8"],
        ["C'EOF'", "X'05'", "7", "8"],
        ["EOF", "05", "=7", "OFF"],
        ["454F46", "05", "000007", "000008"],
    ] {
        let table = format!("{first} 0109\n{second} 010C\n{third} 010D\n");
        let judged = |table: &str| causes(source, TableKind::Literals, table);
        assert_eq!(judged(&table), [""; 0], "{table}");
        assert_eq!(judged(&table.replace("010C", "011C")), ["literal-pool"]);
        assert_eq!(
            judged(&format!("{table}{invented} 0113\n")),
            ["extra-record"]
        );
    }
}

#[test]
fn lengths_that_all_count_digits_are_wrong_with_no_heading_too() {
    let source = "P START 0\n LDA =C'EOF'\n TD =X'05'\n END\n";
    let table = "=C'EOF' 6 0006\n=X'05' 2 0009\n";
    assert_eq!(causes(source, TableKind::Literals, table), ["literal-pool"]);
}

#[test]
fn the_sections_of_a_map_keep_to_one_column() {
    let source = "P START 0\n RSUB\nQ CSECT\n RESB 32\nR CSECT\n RESB 48\nS CSECT\n RSUB\n END\n";
    let map = "P 0000 0003\nQ 0003 0020\nR 0023 0030\nS 0053 0003\n";
    assert_eq!(causes(source, TableKind::Map, map), [""; 0]);
    let swapped = map.replace("0023 0030", "0030 0023");
    assert_eq!(
        causes(source, TableKind::Map, &swapped),
        ["start-address", "header-length"]
    );
}

#[test]
fn a_few_lines_may_have_several_rows() {
    let source = "P START 0\nONE WORD 1\nTWO WORD 2\nSIX WORD 6\nTEN WORD 10\nEND1 RSUB\n END\n";
    let chains =
        "[0]\n[1] (TWO,0003)\n[2] (ONE,0000) -> (TEN,0009)\n[3] (SIX,0006)\n[4] (END1,000C)\n";
    assert_eq!(causes(source, TableKind::Symbols, chains), [""; 0]);
    let wrong = chains.replace("0009", "0019");
    assert_eq!(causes(source, TableKind::Symbols, &wrong), ["definition"]);
}

#[test]
fn a_map_may_repeat_its_section_or_give_offsets_too() {
    let source = "P START 0\n RESB 16\nQ CSECT\n EXTDEF N,M\n RSUB\nN RESB 20\nM RSUB\n END\n";
    for map in [
        "P 0000 0010\nQ 0010 001A\nQ N 0013\nQ M 0027\n",
        "P - 0000 0010\nQ - 0010 001A\nN 0003 0013\nM 0017 0027\n",
        "P 0000 16\nQ 0010 26\nN 0013\nM 0027\n",
        "{N=19, P=0, Q=16, M=39}\n",
    ] {
        assert_eq!(causes(source, TableKind::Map, map), [""; 0], "{map}");
    }
}

#[test]
fn addresses_within_blocks_need_their_blocks() {
    let source = "P START 0\nGO RSUB\nOUT RSUB\n USE DATA\nN WORD 1\nM WORD 2\n END\n";
    let table = "Name Block Value\nGO 0 0000\nOUT 0 0003\nN 1 0000\nM 1 0003\n";
    assert_eq!(causes(source, TableKind::Symbols, table), [""; 0]);
    let wrong = table.replace(" 1 ", " 0 ");
    assert_eq!(causes(source, TableKind::Symbols, &wrong), ["block-layout"]);
}

#[test]
fn a_caption_is_no_row_but_a_label_that_resembles_one_is() {
    let source = "P START 0\nGO RSUB\nOUT RESB 300\nN WORD 1\n END GO\n";
    let judged = |middle: &str, last: &str| {
        let table = format!("GO 0\n{middle}OUT 3\nN 12F\n{last}");
        causes(source, TableKind::Symbols, &table)
    };
    for caption in ["Lab 3\n", "Lines 21\n", "ORIGIN 0000\n", "OUT 0000 *\n"] {
        assert_eq!(judged("", caption), [""; 0], "{caption}");
    }
    assert_eq!(judged("", "MAXLEN 1000\n"), ["extra-record"]);
    assert_eq!(judged("FOO 0044 R\n", ""), ["extra-record"]);
}
