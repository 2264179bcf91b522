//! No command loses a file, or what a program has written.

use std::process::Command;

use pretty_assertions::assert_eq;

use crate::COPY;
use crate::support::{BINARY, Folder, Output};

fn shell(folder: &Folder, script: &str) -> Output {
    folder.spawn(Command::new("sh").args(["-c", script]).env("L", BINARY), "")
}

#[test]
fn no_output_replaces_an_input_under_any_name() {
    let folder = Folder::new();
    folder.write("outer.s", ".include \"loop.s\"\nsyscall\n");
    folder.write("roster", "right\n");
    shell(
        &folder,
        "ln -s objects/hello.obj soft; ln objects/hello.obj hard",
    )
    .ok();
    let class = "programs/class/rubric.toml programs/class/submissions";
    let handed_in = "programs/class/submissions/right/copy.obj";
    for (command, input) in [
        ("asm outer.s -o ./loop.s".to_owned(), "loop.s"),
        ("disasm objects/hello.obj -o soft".into(), "soft"),
        ("link objects/hello.obj --map hard".into(), "hard"),
        (format!("grade {class} -o {COPY}"), COPY),
        (format!("grade {class} -o {handed_in}"), handed_in),
        (format!("grade {class} --roster roster -o roster"), "roster"),
        (
            format!("debug {COPY} --input roster --device 05=./roster < commands"),
            "roster",
        ),
        (format!("run {COPY} --device 05=roster < roster"), "roster"),
    ] {
        folder.write("commands", "continue\n");
        let before = folder.read(input);
        let result = shell(&folder, &format!("$L {command} 2>&1"));
        assert!(
            result.out.contains("an input of this command"),
            "{command}: {result:?}"
        );
        assert_eq!(folder.read(input), before, "{command}");
    }
    folder
        .run(&format!("asm {COPY} -o new --listing objects/../new"))
        .assert_fails(2, "two outputs");
}

#[test]
fn a_library_can_be_updated_in_place() {
    let folder = Folder::new();
    folder
        .run("archive objects/library.a objects/hello.obj -o objects/library.a")
        .ok();
    assert!(
        folder
            .run("archive --list objects/library.a")
            .ok()
            .contains("HELLO")
    );
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::new();
    shell(&folder, "echo old > kept; chmod a-w kept").ok();
    for command in [
        format!("asm {COPY} -o kept"),
        format!("run {COPY} --device 05=kept"),
    ] {
        folder.run(&command).assert_fails(2, "read-only");
    }
    assert_eq!(folder.read("kept"), "old\n");
}

#[test]
fn a_log_that_the_shell_appends_to_keeps_its_lines() {
    let folder = Folder::new();
    for command in [
        "asm programs/hello.asm -o /dev/stdout >> log",
        "asm programs/hello.asm -o /dev/stderr 2>> log",
        "asm programs/hello.asm -o /dev/fd/3 3>> log",
        "run programs/hello.asm --device 01=/dev/stdout >> log",
        "run programs/hello.asm --device 01=/dev/stderr 2>> log",
    ] {
        shell(&folder, &format!("echo earlier > log; $L {command}")).ok();
        assert!(folder.read("log").starts_with("earlier\nH"), "{command}");
    }
}

#[test]
fn two_names_for_a_devices_file_are_one_file() {
    let folder = Folder::new();
    folder.write(
        "p.asm",
        "P START 0\n LDA #65\n WD #5\n WD #6\n WD #5\n RSUB\n END P\n",
    );
    for _ in ["new", "existing"] {
        folder
            .run("run p.asm --device 05=out --device 06=./out")
            .ok();
        assert_eq!(folder.read("out"), "AAA");
    }
}

#[test]
fn a_signal_loses_no_output() {
    let folder = Folder::new();
    folder.write(
        "p.asm",
        "P START 0\n LDA #65\n WD #5\n WD #2\nL ADD #1\n J L\n END P\n",
    );
    let script = "$L run p.asm --device 05=out 2> started & \
                  until test -s started; do sleep 0.05; done; kill $!; wait $!";
    assert_eq!(shell(&folder, script).status, 128 + 15);
    assert_eq!(folder.read("out"), "A");
}

#[test]
fn mips_opens_a_file_as_the_dialects_tool_does() {
    let folder = Folder::new();
    for (dialect, flags, left) in [
        ("mars", 1, "ab"),
        ("mars", 2, "hello"),
        ("mars", 9, "helloab"),
        ("spim", 1, "abllo"),
        ("spim", 2, "abllo"),
        ("spim", 0x241, "ab"),
    ] {
        folder.write("kept", "hello");
        folder.write(
            "flags.s",
            format!("FLAGS = {flags}\n.include \"write-ab.s\"\nsyscall\n"),
        );
        folder.run(&format!("run --dialect {dialect} flags.s")).ok();
        assert_eq!(folder.read("kept"), left, "{dialect} {flags}");
    }
}

#[test]
fn a_library_does_not_replace_a_plain_object() {
    let folder = Folder::new();
    let before = folder.read("objects/hello.obj");
    folder
        .run("archive objects/hello.obj -o objects/hello.obj")
        .assert_fails(2, "is an input");
    assert_eq!(folder.read("objects/hello.obj"), before);
}

#[test]
fn a_screenshot_does_not_replace_the_file_of_a_device() {
    let folder = Folder::new();
    folder.write("in", "hello");
    folder
        .run(&format!(
            "run {COPY} --screen text --device F1=in --screenshot ./in"
        ))
        .assert_fails(2, "both --device and --screenshot");
    assert_eq!(folder.read("in"), "hello");
}

#[test]
fn a_file_that_is_both_input_and_output_keeps_its_input() {
    let folder = Folder::new();
    let devices = "--device 04=f --device 05=f";
    folder.write("f", "ab");
    folder.write("ask.asm", "P START 0\n WD #5\n RD #4\n RSUB\n END\n");
    let refused = folder.run(&format!("run ask.asm {devices}"));
    refused.assert_fails(2, "give each device its own file");
    assert_eq!(folder.read("f"), "ab");
    folder.feed(
        &format!("debug ask.asm {devices}"),
        "step\nrestart\ncontinue\n",
    );
    assert_eq!(folder.read("f.~1~"), "ab");
    folder.write("f", "ab");
    let copy = "P START 0\nL RD #4\n COMP #0\n JEQ H\n WD #5\n J L\nH RSUB\n END\n";
    folder.write("copy.asm", copy);
    folder.run(&format!("run copy.asm {devices}")).ok();
    assert_eq!(folder.read("f"), "abab");
}

#[test]
fn a_failure_on_any_output_replaces_none() {
    let folder = Folder::new();
    folder.write("old", "old");
    folder.write("basics.asm", "mine");
    let commands = [
        format!("asm {COPY} -o old --listing objects"),
        format!("debug {COPY} --device 04=old --screen text --screenshot old"),
        format!("asm -o basics.asm {COPY}"),
        format!("trace -o basics.asm {COPY}"),
        format!("link {COPY} -o old --map basics.asm"),
    ];
    for command in commands {
        assert_eq!(folder.run(&command).status, 2, "{command}");
        assert_eq!(folder.read("old") + &folder.read("basics.asm"), "oldmine");
    }
}

#[test]
fn an_output_replaces_only_its_own_kind_of_file() {
    let folder = Folder::new();
    folder.write("asm.py", "print(1)");
    folder
        .run(&format!("asm {COPY} -o asm.py"))
        .assert_fails(2, "a source");
    folder.write("macros", "PUSH MACRO &R\n ST&R STACK,X\n MEND\n");
    folder
        .run(&format!("asm {COPY} -o macros"))
        .assert_fails(2, "a source");
    folder.write("source", folder.read(COPY).replace("LDA", "LAD"));
    folder.write("object", folder.read("objects/hello.obj"));
    folder.write("library", folder.read("objects/library.a"));
    for (command, own_kind) in [
        (format!("asm {COPY} -o"), "object"),
        (format!("asm {COPY} -o - --listing"), "none"),
        (format!("link {COPY} --map"), "none"),
        (format!("archive {COPY} -o"), "library"),
        (format!("expand {COPY} -o"), "source"),
    ] {
        for old in ["source", "object", "library"] {
            folder.write("out", folder.read(old));
            let result = folder.run(&format!("{command} out"));
            assert_eq!(result.status == 0, old == own_kind, "{command} {old}");
            assert_eq!(folder.read("out") != folder.read(old), old == own_kind);
        }
    }
}

#[test]
fn a_command_can_be_repeated_and_keeps_no_copy_of_its_own_output() {
    let folder = Folder::new();
    for command in [
        "asm p -o - --listing",
        "asm p -o - --intermediate",
        "asm p -o - --symbols",
        "trace p -o",
        "expand p --tables -o",
    ] {
        for source in [COPY, "programs/hanoi.asm", "programs/hello.asm", COPY] {
            folder.write("p", folder.read(source));
            let result = folder.run(&format!("{command} out"));
            assert_eq!(result.status, 0, "{command} {source}: {result:?}");
            assert!(
                !folder.path().join("out.~1~").exists(),
                "{command} {source}"
            );
        }
    }
}

#[test]
fn a_saved_test_replaces_no_file() {
    let folder = Folder::new();
    folder.write("e/basics.asm", "mine");
    for _ in 0..2 {
        assert_eq!(folder.run("test --only basics --export e").status, 0);
    }
    assert_eq!(folder.read("e/basics.asm"), "mine");
    assert!(folder.read("e/basics.2.asm").contains("START"));
    assert!(!folder.path().join("e/basics.3.asm").exists());
}

#[test]
fn a_source_or_a_member_that_is_replaced_is_kept_in_a_copy() {
    for (command, old) in [
        ("expand programs/hanoi.asm -o out", COPY),
        ("disasm objects/fig2-18.obj -o out", COPY),
        ("run programs/hello.asm --device 01=out", COPY),
        (
            "run programs/hello.asm --device 01=out",
            "objects/hello.obj",
        ),
        ("archive objects/hello.obj -o out", "objects/library.a"),
    ] {
        let folder = Folder::new();
        folder.write("out.~1~", "an older copy");
        for _ in 0..2 {
            folder.write("out", folder.read(old));
            let result = folder.run(command);
            assert!(result.err.contains("kept in out.~2~"), "{result:?}");
            assert_eq!(folder.read("out.~2~"), folder.read(old));
        }
        assert_eq!(folder.run(command).err, "");
        assert_eq!(folder.read("out.~1~"), "an older copy");
    }
}

#[test]
fn a_member_gives_way_only_to_a_new_version_of_itself() {
    let folder = Folder::new();
    for name in ["f", "g"] {
        folder.write(
            format!("{name}/util.s"),
            format!(".globl {name}\n{name}: jr $ra\n"),
        );
    }
    folder.run("archive f/util.s -o v.a").ok();
    for name in ["g", "f"] {
        let members = folder
            .run(&format!("archive v.a {name}/util.s -o v.a --list"))
            .ok();
        assert_eq!(members.matches("util").count(), 2, "{members}");
    }
}

#[test]
fn an_expansion_that_would_be_another_program_is_refused() {
    let folder = Folder::new();
    folder.write(
        "p.s",
        ".macro m\n nop\n.end_macro\nmain: m; addi $s0, $s0, 1\n",
    );
    folder
        .run("expand p.s")
        .assert_fails(2, "a line of its own");
}

#[test]
fn a_source_in_utf_16_is_not_replaced_by_an_object_program() {
    let folder = Folder::new();
    let text = "\u{FEFF}P START 0\n RSUB\n END P\n";
    let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    folder.write("p.txt", bytes);
    let before = folder.run("asm p.txt").ok();
    folder.run("asm programs/fig2-18.asm -o p.txt");
    assert_eq!(folder.run("asm p.txt").ok(), before);
}

#[test]
fn a_module_that_was_meant_as_an_input_of_link_is_kept() {
    let folder = Folder::new();
    for name in ["A", "B"] {
        let source = format!("{name} START 0\n EXTDEF PUT\nPUT RSUB\n END\n");
        folder.feed(&format!("asm - -o {name}.obj"), &source).ok();
    }
    let before = folder.read("A.obj");
    folder.run("link --shared -o A.obj B.obj");
    assert_eq!(folder.read("A.obj.~1~"), before);
}

#[test]
fn a_program_does_not_start_at_the_private_main_of_a_library() {
    let folder = Folder::new();
    let print = "li $v0, 1\n syscall\n li $v0, 10\n syscall\n";
    folder.write(
        "lib.s",
        format!(".globl g\ng: li $a0, 3\n jr $ra\nmain: li $a0, 99\n{print}"),
    );
    folder.write("p.s", format!("jal g\n{print}"));
    folder.run("archive lib.s -o lib.a").ok();
    assert_eq!(folder.run("run p.s lib.a").ok(), "3");
}
