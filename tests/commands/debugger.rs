//! The debugger's calls, operands and types, and the checks outside `run`.

use pretty_assertions::assert_eq;

use crate::support::Folder;

/// The branch goes to the return address of the recursive call, which is no return.
const RECURSION: &str = "\
main: li $a0, 3
      jal down
      nop
      li $v0, 10
      syscall
down: addi $sp, $sp, -4
      sw $ra, 0($sp)
      addi $a0, $a0, -1
      beqz $a0, up
      nop
      jal down
      nop
up:   lw $ra, 0($sp)
      addi $sp, $sp, 4
      jr $ra
      nop
";

/// What the debugger prints for the last of some commands.
fn last_answer(folder: &Folder, arguments: &str, commands: &str) -> String {
    let dialogue = folder.feed(&format!("debug {arguments}"), commands).ok();
    let last = dialogue.rsplit("(loadgo) ").next().unwrap();
    last.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn calls_are_followed_forward_and_back() {
    let folder = Folder::new();
    folder.write("p.s", RECURSION);
    for (arguments, after_call) in [("p.s", "p.s:12:"), ("p.s --delay-slots", "p.s:13:")] {
        let answer = |then: &str| {
            last_answer(
                &folder,
                arguments,
                &format!("break 9 if $a0 <= 0\ncontinue\ndelete\n{then}\n"),
            )
        };
        let depth = |then: &str| answer(&format!("{then}\nbacktrace")).lines().count();
        assert_eq!(
            [depth("step"), depth("finish"), depth("finish\nback 2")],
            [4, 3, 4]
        );
        assert!(
            answer("finish").starts_with(after_call),
            "{}",
            answer("finish")
        );
        assert!(answer("syscall").starts_with("p.s:5:"));
        assert_eq!(
            last_answer(&folder, arguments, "next 2\nprint $a0\n"),
            "$a0 00000000 = 0\n"
        );
    }
}

#[test]
fn operands_have_the_types_that_the_source_declares() {
    let folder = Folder::new();
    folder.write(
        "p.asm",
        "P START 0\n LDX #3\n RSUB\nLIST WORD 5,-6\n\
         PTR WORD V\nV FLOT 2.5\nTEXT BYTE C'hi'\n END P\n",
    );
    for (operand, shown) in [
        ("LIST", "[0006] 000005 = 5\n    5, -6\n"),
        ("LIST, X", "[0009] FFFFFA = -6\n"),
        ("PTR-3", "[0009] FFFFFA = -6\n"),
        ("@PTR", "[000F] 402A00000000 = 2.5\n"),
        ("TEXT", "[0015] 68 = 104\n    \"hi\"\n"),
    ] {
        assert_eq!(
            last_answer(&folder, "p.asm", &format!("step\nprint {operand}\n")),
            shown
        );
    }
    assert!(last_answer(&folder, "p.asm", "set TEXT 41\nprint TEXT\n").contains("\"Ai\""));
}

#[test]
fn a_warning_stops_the_debugger_once() {
    let folder = Folder::new();
    let dialogue = folder
        .feed(
            "debug programs/mips/total.s --check",
            "continue\nback 9\ncontinue\n",
        )
        .ok();
    assert_eq!(dialogue.matches("warning[out-of-bounds]").count(), 1);
    assert!(dialogue.contains("has ended"), "{dialogue}");
}

#[test]
fn the_projects_programs_get_no_warning() {
    let folder = Folder::new();
    for name in [
        "fig2-1.asm",
        "fig2-18.asm",
        "hanoi.asm",
        "hello.asm",
        "kernel.asm",
        "sieve.asm",
        "mips/queens.s",
        "games/catch.asm",
        "games/snake.s",
    ] {
        let keys = if name.starts_with("games") {
            "--keys dsq --key-every 100"
        } else {
            ""
        };
        let result = folder.feed(&format!("run programs/{name} --check {keys}"), "hi");
        assert_eq!((result.status, &*result.err), (0, ""), "{name}");
    }
}

#[test]
fn a_fault_is_explained_with_the_same_input_and_no_second_output() {
    let folder = Folder::new();
    folder.write(
        "p.s",
        "main: li $v0, 5\n syscall\n move $a0, $v0\n li $v0, 1\n syscall\n \
         beq $a0, 7, bad\n jr $ra\nbad: jal f\nf2: nop\nf: break\n",
    );
    let result = folder.feed("run p.s", "7\n");
    result.assert_fails(3, "called from here");
    assert_eq!(result.out, "7");
}

#[test]
fn a_rubrics_warnings_cost_nothing() {
    let folder = Folder::new();
    folder.write(
        "r.toml",
        "[[task]]\nsubmit = 'source'\ncheck = true\n[[task.run]]\noutput = '243'\n",
    );
    folder.write("class/total.s", folder.read("programs/mips/total.s"));
    folder.run("grade r.toml class --feedback notes").ok();
    let note = folder.read("notes/total.s.feedback.txt");
    assert!(
        note.contains("100 of 100") && note.contains("`marks`+12"),
        "{note}"
    );
}

#[test]
fn a_constant_whose_name_is_hex_digits_is_not_taken_for_an_address() {
    let folder = Folder::new();
    folder.write("p.asm", "P START 0\nDEC EQU 7\n LDA #DEC\n RSUB\n END P\n");
    let output = folder.feed("debug p.asm", "print DEC\n");
    assert!((output.out + &output.err).contains("is a constant"));
}

#[test]
fn a_test_with_a_number_that_may_be_octal_is_refused() {
    let folder = Folder::new();
    folder.write("p.s", "main: nop\n");
    let output = folder.feed("debug p.s", "break main if $t1 == 010\n");
    assert!((output.out + &output.err).contains("may be octal"));
}

#[test]
fn a_test_reads_a_double_and_the_bits_of_a_byte() {
    let folder = Folder::new();
    let source =
        ".data\nd: .double 6\nflag: .byte 0xFF\n.text\nmain: l.d $f2, d\nhere: nop\n nop\n";
    folder.write("p.s", source);
    let session = |test: &str| {
        let output = folder.feed("debug p.s", &format!("break here if {test}\ncontinue\n"));
        output.out + &output.err
    };
    for test in [
        "$f2.d > 5",
        "$f2.d == d",
        "$f2.s == 0",
        "flag == 0xFF",
        "flag == 0XFF",
        "flag == -1",
    ] {
        assert!(session(test).contains("here: nop"), "{test}");
    }
    assert!(!session("flag != 0xFF").contains("here: nop"));
    assert!(session("$f2 > 5").contains("`$f2.d` for the double"));
}

#[test]
fn a_line_of_a_macro_stops_at_each_call_and_data_is_refused() {
    let folder = Folder::new();
    let source =
        ".macro up\n addi $t0, $t0, 1\n.end_macro\n.data\nn: .word 1\n.text\nmain: nop\n up\n up\n";
    folder.write("p.s", source);
    let output = folder.feed("debug p.s", "break 2\nbreak n\n");
    let text = output.out + &output.err;
    assert!(
        text.contains("Stop 1: before 00400004") && text.contains("Stop 2: before 00400008"),
        "{text}"
    );
    assert!(text.contains("`n` is data"), "{text}");
}

#[test]
fn a_label_is_that_of_the_running_file_and_hides_no_register() {
    let folder = Folder::new();
    folder.write("a.s", ".data\nn: .word 1\n.text\nmain: jal f\n");
    folder.write("b.s", ".data\nn: .word 2\n.text\n.globl f\nf: jr $ra\n");
    let text = folder.feed("debug a.s b.s", "print n\nstep\nprint n\n").out;
    assert!(
        text.find("= 1")
            .is_some_and(|at| text[at..].contains("= 2")),
        "{text}"
    );
    folder.write("p.asm", "P START 0\nL LDA X\n J L\nX WORD 5\n END\n");
    let output = folder.feed("debug p.asm", "break L+0 if X == 3\n");
    assert!((output.out + &output.err).contains("a label and a register"));
}

#[test]
fn going_back_stops_where_a_file_was_changed() {
    let folder = Folder::new();
    let source = "P START 0\nGO LDA #65\n WD #5\n LDA #66\n WD #5\n RSUB\n END GO\n";
    folder.write("p.asm", source);
    let commands = "step 3\nback 9\nback\ncontinue\n";
    let output = folder.feed("debug p.asm --device 05=out", commands);
    let text = output.out + &output.err;
    assert_eq!(text.matches("cannot be undone").count(), 2, "{text}");
    assert_eq!(folder.read("out"), "AB");
}

#[test]
fn a_random_number_is_the_same_after_going_back() {
    let folder = Folder::new();
    let sleep_and_draw = "main: li $a0, 5\nli $v0, 32\nsyscall\nli $v0, 41\nsyscall\nnop\nnop\n";
    folder.write("p.s", sleep_and_draw);
    let text = folder
        .feed(
            "debug p.s",
            "step 5\nprint $a0\nback 5\nstep 5\nprint $a0\n",
        )
        .out;
    let values = Vec::from_iter(text.lines().filter(|line| line.starts_with("$a0")));
    assert!(
        values.len() >= 2 && values.iter().all(|it| *it == values[0]),
        "{text}"
    );
}

#[test]
fn a_value_that_is_refused_leaves_the_checks_on() {
    let command = "debug programs/mips/total.s --check";
    let dialogue = Folder::new().feed(command, "set $zero 1\ncontinue\n").out;
    assert!(dialogue.contains("warning[out-of-bounds]"), "{dialogue}");
}
