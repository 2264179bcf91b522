//! Symbol tables, load maps and memory dumps.

use pretty_assertions::assert_eq;

use super::support::Folder;

#[test]
fn a_value_of_one_letter_is_read_in_a_symbol_table() {
    let folder = Folder::new();
    folder.write("right", "P START 0\nF RESB 10\nLOOP J LOOP\n END\n");
    let table = "F value: 0 block number: 0\nLOOP value: a block number: 0\n";
    assert_eq!(folder.feed("diff right - --as symbols", table).ok(), "");
}

#[test]
fn a_caption_is_no_second_row_of_a_symbol() {
    let folder = Folder::new();
    folder.write(
        "right",
        "P START 100\nONE J TWO\nTWO J SIX\nSIX J NAME\nNAME J ONE\n END\n",
    );
    let table = "name: at: 0\nname: ONE at: 100\nname: TWO at: 103\nname: SIX at: 106\n\
                 name: NAME at: 109\n";
    assert_eq!(folder.feed("diff right - --as symbols", table).ok(), "");
}

#[test]
fn bytes_that_several_statements_lose_together_are_one_slip() {
    let folder = Folder::new();
    folder.write(
        "right",
        "P START 100\nF LDA N\n AND N\n OR N\nN WORD 1\nM WORD 2\n END\n",
    );
    let report = folder
        .feed("diff right - --as symbols", "F 100\nN 103\nM 106\n")
        .out;
    assert!(report.contains("loses 6 bytes in all"), "{report}");
}

#[test]
fn no_rule_is_fitted_to_one_distance_in_a_table() {
    let source = "P START 0\nF CLEAR X\n LDA N\n CLEAR A\n STA N\nN WORD 1\nM WORD 2\n END\n";
    let report = super::report(source, "--as symbols", "F 0000\nN 000E\nM 0011\n");
    assert!(
        report.contains("gains 4 bytes in all") && !report.contains("why"),
        "{report}"
    );
}

#[test]
fn a_load_map_has_no_second_address_and_no_local_label() {
    let folder = Folder::new();
    folder.write(
        "right",
        "P START 0\n EXTREF R\nGO +JSUB R\nQ CSECT\n EXTDEF R\nR RSUB\n END\n",
    );
    let judge = |map: &str| folder.feed("diff right - --as map --at 4000", map);
    let right = "P 4000\nQ 4004\nR 4004\n";
    assert_eq!(judge(right).ok(), "");
    assert!(
        judge("P 4000\nQ 4004\nR 4005\n")
            .out
            .contains("at 4004 in Q)")
    );
    for (row, cause) in [
        ("R 4005", "definition"),
        ("Q 5000", "definition"),
        ("GO 9999", "extra-record"),
    ] {
        let report = judge(&format!("{right}{row}\n")).out;
        assert!(report.contains(cause), "{row}: {report}");
    }
}

#[test]
fn a_lost_flag_in_a_dump_is_no_wrong_relocation() {
    let folder = Folder::new();
    folder.write("right", "P START 0\n +JSUB R\nR RSUB\n END\n");
    let judge = |dump| folder.feed("diff right - --as memory --at 4000", dump).out;
    assert!(judge("4000 4B004004 4F0000\n").contains("(addressing-mode"));
    assert!(judge("4000 4B104005 4F0000\n").contains("(wrong-modification"));
}

#[test]
fn a_comment_is_not_suspected_of_taking_thousands_of_bytes() {
    let folder = Folder::new();
    folder.write(
        "right",
        "P START 0\nA WORD 1\nB RESB 4096\n. code\nC RSUB\nD RSUB\n END\n",
    );
    let table = "A 0000\nB 0003\nC 4099\nD 409C\n";
    let report = folder.feed("diff right - --as symbols", table).out;
    assert!(report.contains("each RESB is read as hex"), "{report}");
}

#[test]
fn loadgos_own_tables_are_right_whatever_the_names_are() {
    let sic =
        "P START 0\nGO LDA UNDEFS\n LDB =*\n J ENDM\nENDM RSUB mend it\nUNDEFS WORD 5\n END\n";
    let mips = ".data\nv: .word 1\n.text\nmain: la $t0, v\nL.1: nop\nL.2: j L.1\nx: nop\n";
    for (name, source) in [("p.asm", sic), ("main.s", mips), ("main.s", " nop\n")] {
        let folder = Folder::new();
        folder.write(name, source);
        folder
            .run(&format!(
                "asm {name} -o p.obj --listing listing --symbols symbols"
            ))
            .ok();
        folder.write("literals", folder.read("symbols"));
        folder.write("map", folder.run("load p.obj --map").ok());
        for kind in ["listing", "symbols", "literals", "map"] {
            let report = folder.run(&format!("diff {name} {kind} --as {kind}")).out;
            assert_eq!(report, "", "{kind} of {source}");
        }
    }
}

#[test]
fn a_table_that_only_resembles_the_right_one_is_wrong() {
    let with_symbols = "P START 1000\nGO LDA N\n RSUB\nN WORD 5\n END\n";
    for (source, table, flags) in [
        ("P START 0\n LDA #1\n END\n", "FOO 1234\n", "--as symbols"),
        (with_symbols, "=5 1009\n", "--as literals"),
        (with_symbols, "GO 1000\nN 1001006\n", "--as symbols"),
        (
            with_symbols,
            "9000 00----4C 0000\nGO 1000\nN * 1001\n",
            "--after-line 3",
        ),
    ] {
        let folder = Folder::new();
        folder.write("right", source);
        assert_eq!(
            folder.feed(&format!("diff right - {flags}"), table).status,
            1,
            "{table}"
        );
    }
}

#[test]
fn a_wrong_value_of_one_letter_is_no_type() {
    let folder = Folder::new();
    folder.write(
        "right",
        "P START 100\nGO RESW 4\nLOOP RESW 3\nNEXT RESW 1\nLAST RSUB\n END\n",
    );
    let table = "GO R 0\nLOOP R c\nNEXT R 15\nLAST R 18\n";
    let report = folder.feed("diff right - --as symbols", table).out;
    assert!(
        report.contains("start-address") && !report.contains("missing"),
        "{report}"
    );
}

#[test]
fn a_heading_or_a_summary_is_no_row_but_an_invented_row_is() {
    let folder = Folder::new();
    folder.write(
        "right",
        "P START 1000\nGO LDA TABLE\n STA C\n RSUB\nTABLE WORD 5\nC RESW 1\n END\n",
    );
    let status = |table: String| folder.feed("diff right - --as symbols", &table).status;
    let (first, rest) = ("GO 1000\n", "TABLE 1009\nC 100C\n");
    for line in [
        "program_length = 0xf",
        "PROGLEN 15",
        "LC = 100F",
        "Student ID: 20181234",
        "Symbol table (3 entries)",
    ] {
        assert_eq!(status(format!("{line}\n{first}{rest}")), 0, "{line}");
        assert_eq!(status(format!("{first}{rest}{line}\n")), 0, "{line}");
    }
    for line in [
        "** 1003\n** 1006",
        "- 1006",
        " 1006",
        "RSUB 1006",
        "TABLE 100F",
        "TABLE,X 0000",
    ] {
        assert_eq!(status(format!("{first}{line}\n{rest}")), 1, "{line}");
    }
    assert_eq!(status(format!("{first}{rest}LDA 1000\n")), 1);
    assert_eq!(
        status("{'GO': '0x1000', 'TABLE': '0x1009', 'C': '0x100c'}".into()),
        0
    );
    assert_eq!(
        status("* GO 1000 *\n* TABLE 1009 *\n* C 100C *\n".into()),
        0
    );
}

#[test]
fn one_row_does_not_serve_two_sections() {
    let source = "P START 0\nA CLEAR X\nLOOP RSUB\nQ CSECT\nGO CLEAR X\nLOOP RSUB\n END\n";
    let report = super::report(source, "--as symbols", "A 0000\nLOOP 0002\nGO 0000\n");
    assert!(report.contains("missing-symbol"), "{report}");
}

#[test]
fn the_value_and_the_length_of_a_literal_do_not_stand_for_each_other() {
    let folder = Folder::new();
    folder.write("right", "P START 0\n LDA =3\n LDA =C'EOF'\n END\n");
    let status = |row| {
        let table = format!("NAME VALUE LENGTH ADDRESS\n{row}\n=C'EOF' 454F46 3 0009\n");
        folder.feed("diff right - --as literals", &table).status
    };
    let rows = ["=3 000003 3 0006", "=3 000003 1 0006", "=3 000033 3 0006"];
    assert_eq!(rows.map(status), [0, 1, 1]);
}

#[test]
fn a_dump_may_have_a_dash_or_bytes_as_python_prints_them() {
    let folder = Folder::new();
    folder.write("right", "P START 1000\n RSUB\n BYTE X'05'\n END\n");
    for dump in [
        "1000 4C 00 - 00 05\n",
        "1000:4C 00-00 05\n",
        "0x1000 0x4c 0x0 0x0 0x5\n",
        "1000 4c 0 0 5 ff ff ff ff\n",
        "1000 4C 00 00 05\nA: 0  X: 0\n",
        "sim> 01000 4C 00 00 05\n",
    ] {
        assert_eq!(folder.feed("diff right - --as memory", dump).ok(), "");
    }
}

#[test]
fn the_lengths_of_literals_need_no_heading() {
    let folder = Folder::new();
    folder.write("right", "P START 0\n LDA =C'EOF'\n WD =X'05'\n END\n");
    for (table, status) in [
        ("1 =C'EOF' 454F46 3 0006\n2 =X'05' 05 1 0009\n", 0),
        ("1 =C'EOF' 454F46 0006\n2 =X'05' 05 0009\n", 0),
        ("1 =C'EOF' 454F46 3 0006\n2 =X'05' 05 7 0009\n", 1),
        ("=C'EOF' 454F46 6 0006\n=X'05' 05 1 0009\n", 1),
        ("=C'EOF' 0006 1\n=X'05' 0009 1\n", 0),
        ("C'EOF' at: 0006 len: 6\nX'05' at: 0009 len: 1\n", 1),
    ] {
        let output = folder.feed("diff right - --as literals", table);
        assert_eq!(output.status, status, "{table}");
    }
}

#[test]
fn a_table_that_does_not_show_the_start_is_not_told_that_it_is_wrong() {
    let source = "P START 0\n LDA =C'EOF'\n USE BIG\n RESB 4096\n USE\n WD =X'05'\n END\n";
    let table = "=C'EOF' 1006\n=X'05' 1009\n";
    let report = super::report(source, "--as literals", table);
    assert!(report.contains("USE is ignored"), "{report}");
}

#[test]
fn two_plain_mistakes_are_preferred_to_blocks_in_another_order() {
    let source = "P START 0\nGO LDA =C'ABC'\n COMP =C'DEF'\n J GO\n LTORG\nNEXT LDT N\n RSUB\n\
                  \x20USE DATA\nN RESW 1\nM RESB 40\nK WORD 1\n USE\n RSUB\nLAST RSUB\n END\n";
    let table = "GO 0000\nNEXT 0009\nN 000F\nM 0012\nK 003A\nLAST 0040\n";
    let report = super::report(source, "--as symbols", table);
    assert!(
        report.contains("USE is ignored") && report.contains("(literal-pool"),
        "{report}"
    );
}

#[test]
fn a_dump_may_start_in_the_middle_of_a_row() {
    let folder = Folder::new();
    folder.write("right", "P START 100E\n RSUB\n BYTE X'05'\n END\n");
    let dump = format!("1000 {}4C 00\n1010 00 05\n", "   ".repeat(14));
    assert_eq!(folder.feed("diff right - --as memory", &dump).ok(), "");
}

const TWO_POOLS: &str = "P START 1000\nGO LDA =C'ONE'\n CLEAR X\n ADD =C'TWO'\n SUB =C'SIX'\n\
                         \x20LTORG\nNEXT LDA =C'TEN'\n ADD =C'AB'\nN WORD 1\nM WORD 2\n END\n";

#[test]
fn a_pool_that_takes_no_room_is_not_blamed_on_an_instruction() {
    let table = "GO 1000\nNEXT 100B\nN 1011\nM 1014\n";
    let report = super::report(TWO_POOLS, "--as symbols", table);
    assert!(
        report.contains("(literal-pool") && !report.contains("instruction-size"),
        "{report}"
    );
}

#[test]
fn a_right_address_after_wrong_ones_is_no_further_slip() {
    let table = "=C'ONE' 100B\n=C'TWO' 100B\n=C'SIX' 100B\n=C'TEN' 1020\n=C'AB' 1020\n";
    let report = super::report(TWO_POOLS, "--as literals", table);
    assert!(
        report.contains("(literal-pool") && !report.contains("instruction-size"),
        "{report}"
    );
}

#[test]
fn a_directive_that_takes_room_is_no_wrong_start() {
    let folder = Folder::new();
    folder.write(
        "right",
        "P START 0\n EXTREF Q\nGO +JSUB Q\nOUT RSUB\nN WORD 1\n END\n",
    );
    let table = "GO 0002\nOUT 0006\nN 0009\n";
    let report = folder.feed("diff right - --as symbols", table).out;
    assert!(
        report.contains("(instruction-size") && report.contains("EXTREF"),
        "{report}"
    );
}

#[test]
fn a_message_about_a_name_is_not_its_row_and_a_short_table_may_be_in_decimal() {
    let folder = Folder::new();
    folder.write(
        "right",
        "P START 2000\n LDA N\n ADD N\n SUB N\n RSUB\nN WORD 1\nM WORD 2\nK WORD 3\n\
         L1 RSUB\n END\n",
    );
    let judge = |table| folder.feed("diff right - --as symbols", table).out;
    let report = judge("label pass1 error[L1][4]\nN 200C\nM 200F\nK 2012\n");
    assert!(report.contains("(missing-symbol at 2015"), "{report}");
    let report = judge("N 2012\nM 2015\nK 2018\n");
    assert!(report.contains("(decimal-start"), "{report}");
}

#[test]
fn a_padded_address_or_a_register_is_no_part_of_a_dump() {
    let folder = Folder::new();
    folder.write(
        "right",
        "P START 0\n RSUB\n RESB 7\n BYTE X'05'\n RESB 245\n RSUB\n \
         RESB 13\n RSUB\n END\n",
    );
    let dump =
        "0       4C 00 00 00 00 00 00 00 00 00 05\n100     4C 00 00\n110     4C 00 00\nA: 0\n";
    assert_eq!(folder.feed("diff right - --as memory", dump).ok(), "");
}

#[test]
fn a_name_may_be_shown_as_undefined_before_it_gets_its_value() {
    let source = "P START 1000\nGO LDA N\nOUT RSUB\nN WORD 1\n END\n";
    for early in ["N * 1001", "N undefined 1001"] {
        let table = format!("GO 1000\n{early}\nOUT 1003\nN 1006\n");
        assert_eq!(super::report(source, "--as symbols", &table), "");
    }
}

#[test]
fn the_value_of_a_literal_may_be_in_decimal() {
    let source = "P START 0\n LDA =C'EOF'\n LDT =4096\n END\n";
    let judged = |table: &str| super::report(source, "--as literals", table);
    assert_eq!(judged("=C'EOF' 454F46 0006\n=4096 4096 0009\n"), "");
    assert_ne!(judged("=C'EOF' 454F46 0006\n=4096 4097 0009\n"), "");
}

#[test]
fn a_loader_that_skips_the_fixup_records_is_told_so() {
    let source = "P START 1000\n LDA N\n RSUB\nN WORD 7\n END\n";
    let report = super::report(source, "--as memory", "1000 0000004C 00000000 07\n");
    assert!(report.contains("(missing-fixup at 1000)"), "{report}");
}
