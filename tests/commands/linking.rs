//! Booting, linking, libraries and shared objects.

use pretty_assertions::assert_eq;

use crate::support::Folder;

#[test]
fn a_program_at_80_boots_wherever_its_entry_is() {
    let folder = Folder::new();
    for entry in ["P", "GO"] {
        let source = folder.read("starts-at-80.asm");
        folder.write(
            "p.asm",
            source.replace("END     P", &format!("END {entry}")),
        );
        assert_eq!(
            folder.feed("boot p.asm", "a").ok(),
            if entry == "P" { "b" } else { "a" }
        );
    }
}

#[test]
fn the_linker_reports_every_bad_name_at_once() {
    let folder = Folder::new();
    let files = [
        "linking/main",
        "linking/plain",
        "linking/twice",
        "library/measure",
    ];
    let files = files.map(|name| format!("programs/{name}.asm"));
    let linked = folder.run(&format!("link {}", files.join(" ")));
    for saying in [
        "`PUT` is defined in both PLAIN and TWICE",
        "`GETS` is not defined, and is used by MEASUR",
        "`PUTN` is not",
    ]
    .iter()
    {
        linked.assert_fails(1, saying);
    }

    folder
        .run("run objects/a.obj objects/b.obj loop.s loop.s")
        .ok();
    folder
        .run("run objects/a.obj objects/b.obj loop-and-proc5.s")
        .assert_fails(1, "ambiguous-reference");
}

#[test]
fn a_partial_link_leaves_weak_names_open() {
    let folder = Folder::new();

    folder
        .run("link --partial programs/linking/main.asm weak-put.asm -o part")
        .ok();
    assert_eq!(folder.run("run part").ok(), "\n");
    assert_eq!(
        folder
            .run("run part programs/linking/twice.asm --at 123")
            .ok(),
        "ookk\n"
    );
}

#[test]
fn mips_links_with_libraries_and_shared_objects() {
    let folder = Folder::new();
    for command in [
        "archive put.s -o lib.a",
        "link --shared put.s -o put.so",
        "link --shared spy-on-put.s -o spy.so",
        "link call-put.s put.so -o app",
    ] {
        folder.run(command).ok();
    }
    let outputs = [
        "lib.a call-put.s",
        "app",
        "app --preload spy.so",
        "open-put.s",
    ]
    .map(|files| folder.run(&format!("run {files}")).ok());
    assert_eq!(outputs, ["p", "p", "*p", "p"]);
    folder.write("elsewhere/app", folder.read("app"));
    folder
        .run("run elsewhere/app")
        .assert_fails(1, "missing-shared-object");
    assert_eq!(folder.run("run elsewhere/app --search .").ok(), "p");
}

#[test]
fn the_largest_common_block_wins_even_from_a_shared_object() {
    let folder = Folder::new();
    folder.run("link --shared large-common.s -o fill.so").ok();
    assert_eq!(folder.run("run small-common.s fill.so").ok(), "0");
    folder
        .run("link small-common.s large-common.s --wrap flil=fill --strict")
        .assert_fails(1, "no use of `flil`");
}

#[test]
fn sictools_enters_the_first_file_and_gets_records_that_its_linker_reads() {
    let folder = Folder::new();
    folder.write(
        "a.asm",
        "main START 0\n EXTREF put\n +JSUB put\nh J h\nmore CSECT\n RSUB\n",
    );
    folder.write(
        "b.asm",
        "lib START 0\n EXTDEF put\n RSUB\nput LDA #65\n WD #1\n RSUB\n END lib\n",
    );
    folder.run("asm --dialect sictools a.asm -o a.obj").ok();
    let records = folder.read("a.obj");
    assert!(records.contains("\nRput   \n"), "{records}");
    assert_eq!(records.matches("\nE000000\n").count(), 2);
    for first in ["a.asm", "a.obj"] {
        assert_eq!(
            folder
                .run(&format!("run --dialect sictools {first} b.asm"))
                .ok(),
            "A"
        );
    }
    folder.write("bare.obj", records.replace("E000000", "E"));
    folder.run("diff --dialect sictools a.asm bare.obj").ok();
}

#[test]
fn a_new_member_replaces_the_librarys_old_one() {
    let folder = Folder::new();
    folder.write("m.s", "main: jal f\nli $v0, 1\nsyscall\ndone\n");
    for (value, inputs) in [("1", "f.s"), ("2", "lib.a f.s")] {
        folder.write("f.s", format!(".globl f\nf: li $a0, {value}\njr $ra\n"));
        folder.run(&format!("archive {inputs} -o lib.a")).ok();
        assert_eq!(folder.run("run m.s lib.a").ok(), value);
    }
}

#[test]
fn a_program_is_not_linked_with_one_shared_object_to_run_with_another() {
    let folder = Folder::new();
    folder.write("main.s", "main: jal f\n li $v0, 10\n syscall\n");
    folder.write("new/f.s", ".globl f\nf: nop\n jr $ra\n");
    folder.write("f.s", ".globl f\nf: jr $ra\n");
    folder.run("link --shared new/f.s -o new/f.so").ok();
    folder.run("link main.s new/f.so -o app").ok();
    folder.run("link --shared f.s -o f.so").ok();
    for files in ["new/f.so -o app", "f.so new/f.so -o new/app"] {
        folder
            .run(&format!("link main.s {files}"))
            .assert_fails(2, "another f.so");
    }
    folder.run("link main.s new/f.so -o new/app").ok();
}

#[test]
fn a_fault_says_where_a_run_began_if_no_file_names_an_entry_point() {
    let folder = Folder::new();
    folder.write("f.s", "f: lb $t0, 0($a0)\n jr $ra\n");
    folder.write("runner.s", "runner: jal f\n");
    assert!(
        folder
            .run("run f.s runner.s")
            .err
            .contains("the order of the files")
    );
    assert!(!folder.run("run f.s").err.contains("order"));
}

#[test]
fn flags_cannot_change_an_object_program_and_it_forgets_its_dialect() {
    let folder = Folder::new();
    folder.write("p.s", "main: li $v0, 10\n syscall\n");
    let output = folder.run("asm --dialect spim p.s -o p.obj");
    assert!(output.err.contains("--dialect spim again"), "{output:?}");
    for flag in ["--delay-slots", "--big-endian"] {
        folder
            .run(&format!("run p.obj {flag}"))
            .assert_fails(1, "the flags ask for");
    }
}

#[test]
fn a_section_of_the_program_never_silently_loses_its_name() {
    let folder = Folder::new();
    let put = |letter: u8| format!(" LDA #{letter}\n WD #1\n RSUB\n");
    let main = "MAIN START 0\n EXTREF PUT\n +J PUT\nPUT CSECT\n";
    folder.write("own.asm", format!("{main}{} END\n", put(b'A')));
    let other = format!("IO START 0\n EXTDEF PUT\nPUT{} END\n", put(b'B'));
    folder.write("io.asm", other);
    folder.run("archive io.asm -o lib.a").ok();
    assert_eq!(folder.run("run own.asm lib.a").ok(), "A");
    let run = folder.run("run own.asm io.asm");
    assert!(run.status != 0 && run.err.contains("names a control section"));
}

/// The results are those of GNU ld.
#[test]
fn the_order_of_libraries_and_shared_objects_chooses_among_their_definitions() {
    let folder = Folder::new();
    let main = ".globl main\nmain: jal g\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n";
    folder.write("m.s", main);
    folder.write("g.s", ".globl g\ng: j f\n");
    for number in [1, 2] {
        let text = format!(".globl f\nf: li $a0, {number}\njr $ra\n");
        folder.write(format!("f{number}.s"), text);
    }
    for command in [
        "archive f1.s -o 1.a",
        "archive f2.s g.s -o 2.a",
        "link --shared f1.s -o 1.so",
    ] {
        folder.run(command).ok();
    }
    for (files, printed) in [
        ("g.s 2.a 1.so", "2"),
        ("g.s 1.so 2.a", "1"),
        ("g.s 1.a 2.a", "1"),
        ("1.a 2.a", "2"),
    ] {
        assert_eq!(folder.run(&format!("run m.s {files}")).ok(), printed);
        folder.run(&format!("link m.s {files} -o app")).ok();
        assert_eq!(folder.run("run app").ok(), printed);
    }
}

#[test]
fn code_before_main_that_may_be_the_start_is_never_silently_skipped() {
    let folder = Folder::new();
    let end = "li $v0, 1\nsyscall\nli $v0, 10\nsyscall\n";
    folder.write("p.s", format!(".data\nmain:\n.text\n{end}"));
    folder.run("run p.s").assert_fails(1, "in the data segment");
    for before in [
        "bltz $s0, again\nj main\nagain: jr $ra\n".into(),
        "again: li $a0, 3\nj main\n".into(),
        format!("li $a0, 3\n{end}again:\n"),
    ] {
        folder.write("p.s", format!("{before}main: {end}jal again\n"));
        folder.run("run p.s").assert_fails(1, "`__start`");
        assert_eq!(folder.run("run p.s --entry main").ok(), "0");
    }
}

#[test]
fn a_library_is_updated_in_the_same_way_under_a_new_name() {
    let folder = Folder::new();
    folder.write(
        "m.s",
        "main: jal f\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n",
    );
    folder.write("f.s", ".globl f\nf: li $a0, 1\njr $ra\n");
    folder.run("archive f.s -o old.a").ok();
    folder.write("f.s", ".globl f\nf: li $a0, 2\njr $ra\n");
    assert_eq!(folder.run("archive old.a f.s -o new.a").status, 0);
    assert_eq!(folder.run("run m.s new.a").ok(), "2");
}

#[test]
fn the_order_of_calls_does_not_choose_between_two_members() {
    for binding in [".globl", ".weak"] {
        let folder = Folder::new();
        folder.write("put.s", format!("{binding} put\nput: li $a0, 1\njr $ra\n"));
        folder.write(
            "init.s",
            ".globl init\n.weak put\nput: li $a0, 2\ninit: jr $ra\n",
        );
        folder.run("archive put.s init.s -o lib.a").ok();
        folder.run("archive put.s -o one.a").ok();
        folder.run("archive init.s -o two.a").ok();
        for calls in ["jal init\njal put", "jal put\njal init"] {
            folder.write(
                "m.s",
                format!("main: {calls}\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n"),
            );
            assert_eq!(folder.run("run m.s lib.a").ok(), "1");
            assert_eq!(folder.run("run m.s one.a two.a").ok(), "1");
        }
    }
}

#[test]
fn a_member_that_a_weak_definition_has_passed_over_replaces_no_later_common_block() {
    let folder = Folder::new();
    let main = ".data\n.weak z\nz: .word 22\n.text\nmain: jal f\nlw $a0, z\nli $v0, 1\nsyscall\n\
                li $v0, 10\nsyscall\n";
    folder.write("m.s", main);
    folder.write("f.s", ".comm z, 4\n.globl f\nf: jr $ra\n");
    folder.write("z.s", ".data\n.globl z\nz: .word 32\n");
    // These are the values that GNU ld gives.
    for (members, value) in [("z.s f.s", "0"), ("f.s z.s", "32")] {
        folder.run(&format!("archive {members} -o l.a"));
        assert_eq!(folder.run("run m.s l.a").out, value);
    }
}

#[test]
fn set_up_code_runs_whichever_file_comes_first() {
    let folder = Folder::new();
    let main = "li $a0, 7\nmain: jal show\nli $v0, 10\nsyscall\n";
    folder.write("m.s", main);
    folder.write("h.s", ".globl show\nshow: li $v0, 1\nsyscall\njr $ra\n");
    assert_eq!(folder.run("run h.s m.s").out, "7");
    folder.run("link m.s h.s -o app").ok();
    assert_eq!(folder.run("run app").out, "7");
    folder
        .run("link h.s m.s")
        .assert_fails(1, "another file comes first");
}

#[test]
fn a_helpers_own_main_does_not_silently_replace_the_first_files_program() {
    let folder = Folder::new();
    let exit = "li $v0, 10\nsyscall\n";
    folder.write("p.s", format!("li $a0, 5\njal show\njal show\n{exit}"));
    let show = ".globl show\nshow: li $v0, 1\nsyscall\njr $ra\n";
    folder.write("h.s", format!("{show}main: li $a0, 99\njal show\n{exit}"));
    folder.run("run p.s h.s").assert_fails(1, "ambiguous");
}

#[test]
fn a_partial_link_does_not_choose_between_two_sections_of_one_name() {
    let folder = Folder::new();
    folder.write("m.asm", "M START 0\n EXTREF PUT\n +JSUB PUT\n END M\n");
    for (file, name) in [("a", "AA"), ("b", "PUT"), ("c", "PUT")] {
        folder.write(
            format!("{file}.asm"),
            format!("{name} START 0\n CLEAR A\n RSUB\n END\n"),
        );
    }
    folder.run("link --partial a.asm b.asm -o one").ok();
    folder.run("load m.asm one").ok();
    folder.run("link --partial a.asm b.asm c.asm -o two").ok();
    folder.run("load m.asm two").assert_fails(1, "PUT");
}
