//! Mistakes in the fix-up records of one pass.

use super::support::read;
use super::{assert_finds, miswritten, records};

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
fn a_displacement_that_is_right_to_be_0_is_not_a_missing_fixup() {
    let source = "P START 0\n CLEAR X\n LDA N,X\nN WORD 10\n END P\n";
    let edits = &[("03A000", "032000")];
    miswritten(source, "--two-pass", edits, "index-bit", "x bit");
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
fn fixups_that_all_miss_their_fields_are_one_finding() {
    let source = "P START 1000\nA LDA N\n STA M\n J A\n RSUB\nN WORD 1\nM WORD 2\n END\n";
    let late = [("T001004", "T001007"), ("T001001", "T001004")];
    miswritten(source, "", &late, "misplaced-fixup", "LDA N");
    let relative = [("T001004", "T000004"), ("T001001", "T000001")];
    miswritten(source, "", &relative, "misplaced-fixup", "LDA N");
}

#[test]
fn a_placeholder_may_be_filled_with_fs() {
    let source = "P START 1000\nA LDA N\n STA M\n J A\nN WORD 1\nM WORD 2\n END\n";
    let edits = [("0C0000", "0CFFFF"), ("T00100402100C\n", "")];
    miswritten(source, "", &edits, "missing-fixup", "STA M");
}

#[test]
fn a_fixup_that_is_written_before_its_instruction() {
    let source = "P START 1000\nA STA A\n J B\nB RSUB\n END\n";
    let records = "HP     001000000009\nT001004021006\nT001000060C10003C0000\nT001006034C0000\nE\n";
    assert_finds(
        source,
        records,
        "misplaced-fixup",
        "comes before the Text record",
    );
}

#[test]
fn a_field_that_a_fixup_has_reached_holds_no_placeholder() {
    let source = "P START 0\n LDB #N\n BASE N\n LDA N\n CLEAR X\nN WORD 1\n END\n";
    let edits = [("T000004022002", "T000004024000")];
    miswritten(source, "", &edits, "addressing-mode", "LDA N");
}
