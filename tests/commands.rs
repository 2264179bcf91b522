//! What the commands do with files, limits and classes.

mod support;

use std::io::{Cursor, Write};

use pretty_assertions::assert_eq;
use support::{Folder, read};

const COPY: &str = "programs/fig2-18.asm";

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let folder = Folder::new();
    for (command, path) in [
        ("asm", COPY),
        ("load", "objects/fig2-18.obj"),
        ("asm", "programs/mips/queens.s"),
    ] {
        let text = read(path);
        let wide = |text: &str| {
            format!("\u{FEFF}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<u8>>()
        };
        let saved = [
            text.clone(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{FEFF}{}", text.trim_end()),
            text.replace("  ", "\t"),
            text.replace("  ", "\u{A0}"),
        ];
        let results = saved
            .map(String::into_bytes)
            .into_iter()
            .chain([wide(&text)])
            .map(|bytes| {
                folder.write("p", bytes);
                folder.run(&format!("{command} p")).ok()
            });
        let results: Vec<String> = results.collect();
        assert!(results.iter().all(|result| *result == results[0]), "{path}");
    }
}

#[test]
fn no_failure_touches_an_existing_file() {
    let folder = Folder::new();
    folder.write("bad.asm", "P START 0\n J NOWHERE\n END P\n");
    folder.write("out", "old");
    folder
        .run("asm bad.asm -o out")
        .assert_fails(1, "bad.asm:2:4");
    folder
        .run(&format!("asm {COPY} -o out --listing no/such/folder"))
        .assert_fails(2, "cannot write no/such/folder");
    folder
        .run(&format!("asm {COPY} -o out --listing out"))
        .assert_fails(2, "two outputs");
    folder
        .run(&format!("asm {COPY} -o {COPY}"))
        .assert_fails(2, "would be overwritten");
    folder
        .run(&format!("run {COPY} --device 05={COPY}"))
        .assert_fails(2, "the program itself");
    assert_eq!(
        (folder.read("out"), folder.read(COPY).replace("\r\n", "\n")),
        ("old".into(), read(COPY))
    );
}

#[test]
fn each_kind_of_failure_has_its_status() {
    let folder = Folder::new();
    folder.write("binary", [1, 0, 2]);
    folder.write("exit.s", "li $a0, 7\nli $v0, 17\nsyscall");
    folder
        .run("run absent")
        .assert_fails(2, "cannot read absent");
    folder
        .run(&format!("run {COPY} --device F1=absent"))
        .assert_fails(2, "device F1 cannot read absent");
    folder.run("run binary").assert_fails(1, "not-text");
    folder
        .run("asm objects/hello.obj")
        .assert_fails(1, "wrong-kind");
    folder
        .run(&format!("run {COPY} --max-steps 5"))
        .assert_fails(3, "after 5 instructions");
    folder
        .run(&format!("run {COPY} --at 2000"))
        .assert_fails(1, "not-relocatable");
    folder
        .run("run objects/hello.obj objects/b.obj")
        .assert_fails(1, "mixed-machines");
    folder
        .run("run objects/a.obj programs/mips/b.s --delay-slots")
        .assert_fails(1, "mixed-machines");
    folder
        .run("boot objects/hello.obj")
        .assert_fails(1, "would overwrite the loaders");
    folder.run("run exit.s").assert_fails(7, "");
}

#[test]
fn devices_and_system_calls_reach_files() {
    let folder = Folder::new();
    folder.write("in", "abc");
    folder.write("out", "longer than what replaces it");
    folder
        .run(&format!("run {COPY} --device F1=in --device 05=out"))
        .ok();
    assert_eq!(folder.read("out"), "abcEOF");
    let open = |name: &str, flags: u8| {
        format!(
            "la $a0, {name}\nli $a1, {flags}\nli $v0, 13\nsyscall\nmove $a0, $v0\nmove $a1, $gp\n"
        )
    };
    let copy = format!(
        "{}li $a2, 9\nli $v0, 14\nsyscall\nmove $a2, $v0\n{}li $v0, 15\nsyscall\ndone\n",
        open("from", 0),
        open("to", 9)
    );
    folder.write(
        "copy.s",
        copy + ".data\nfrom: .asciiz \"in\"\nto: .asciiz \"out\"\n",
    );
    folder.run("run copy.s").ok();
    assert_eq!(folder.read("out"), "abcEOFabc");
    folder.write(
        "rubric.toml",
        "[[task]]\nsubmit = \"source\"\n[[task.run]]\noutput = \"\"\n",
    );
    folder.run("grade rubric.toml copy.s").ok();
    assert_eq!(
        folder.read("out"),
        "abcEOFabc",
        "a submission reaches no file"
    );
}

#[test]
fn a_program_at_80_boots_wherever_its_entry_is() {
    let folder = Folder::new();
    for entry in ["P", "GO"] {
        folder.write(
            "p.asm",
            format!("P START 80\n LDX #1\nGO RD #241\n ADDR X,A\n WD #1\n RSUB\n END {entry}\n"),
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
    let linked = folder.run("link programs/linking/main.asm programs/linking/plain.asm programs/linking/twice.asm programs/library/measure.asm");
    for saying in [
        "`PUT` is defined in both PLAIN and TWICE",
        "`GETS` is not defined, and is used by MEASUR",
        "`PUTN` is not",
    ]
    .iter()
    {
        linked.assert_fails(1, saying);
    }
    folder.write("c.s", "proc5: jr $ra\nloop: nop\n");
    folder.write("d.s", "loop: nop\n");
    folder.run("run objects/a.obj objects/b.obj d.s d.s").ok();
    folder
        .run("run objects/a.obj objects/b.obj c.s")
        .assert_fails(1, "ambiguous-reference");
}

#[test]
fn a_partial_link_leaves_weak_names_open() {
    let folder = Folder::new();
    folder.write("weak.asm", "W START 0\n WEAK PUT\nPUT RSUB\n END\n");
    folder
        .run("link --partial programs/linking/main.asm weak.asm -o part")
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
    let call = |name: &str, number: u8| {
        format!(
            "la $a{}, {name}\nli $v0, {number}\nsyscall\nmove $a0, $v0\n",
            number - 100
        )
    };
    folder.write(
        "put.s",
        ".globl put\nput: putc letter\njr $ra\n.data\nletter: .byte 'p'\n",
    );
    folder.write(
        "spy.s",
        ".globl put\n.next real, put\nput: putc '*'\nj real\n",
    );
    folder.write("main.s", "main: jal put\ndone\n");
    folder.write(
        "open.s",
        format!(
            "main: {}{}jalr $v0\ndone\n.data\nfile: .asciiz \"put.so\"\nname: .asciiz \"put\"\n",
            call("file", 100),
            call("name", 101)
        ),
    );
    for command in [
        "archive put.s -o lib.a",
        "link --shared put.s -o put.so",
        "link --shared spy.s -o spy.so",
        "link main.s put.so -o app",
    ] {
        folder.run(command).ok();
    }
    let outputs = ["lib.a main.s", "app", "app --preload spy.so", "open.s"]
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
    folder.write("main.s", ".comm buffer, 4\n.comm after, 4\nmain: jal fill\nlw $a0, after\nli $v0, 1\nsyscall\ndone\n");
    folder.write(
        "fill.s",
        ".comm buffer, 64\n.globl fill\nfill: li $t0, 7\nsw $t0, buffer+8\njr $ra\n",
    );
    folder.run("link --shared fill.s -o fill.so").ok();
    assert_eq!(folder.run("run main.s fill.so").ok(), "0");
    folder
        .run("link main.s fill.s --wrap flil=fill --strict")
        .assert_fails(1, "no use of `flil`");
}

#[test]
fn one_read_takes_all_the_input_that_has_come() {
    let folder = Folder::new();
    folder.write(
        "p.s",
        "li $a0, 0\nmove $a1, $gp\nli $a2, 60\nli $v0, 14\nsyscall\nputs $gp\ndone\n",
    );
    assert_eq!(folder.feed("run p.s", "one\ntwo\n").ok(), "one\ntwo\n");
}

#[test]
fn a_students_answer_is_found_among_many_files_and_named_if_there_are_two() {
    let (folder, right) = (Folder::new(), read("objects/fig2-18.obj"));
    for number in 0..70 {
        folder.write(format!("a/build/{number}.class"), [0]);
    }
    folder.write("a/out/copy.obj", &right);
    folder.write("b/copy.obj", right.replace("54900F", "54100F"));
    folder.write("b/handout.obj", &right);
    assert_eq!(
        folder
            .run(&format!("grade {COPY} a b --each --format csv"))
            .ok(),
        "submission,score,faults\na,100,\nb,100,\"handout.obj counts, not copy.obj\"\n"
    );
}

#[test]
fn the_debugger_prints_numbers_and_starts_again() {
    let folder = Folder::new();
    folder.write("p.s", "li.d $f12, 1.5\nli $t0, -2\ndone\n");
    let dialogue = folder.feed("debug p.s", "watch $f13\ncontinue\nstep\nprint $f12\nprint $t0\nrestart\nprint $t0\nset $t0 100000000\n");
    for part in [
        "has become 3FF80000",
        "1.5 as a double",
        "FFFFFFFE = -2",
        "$t0 00000000 = 0",
    ] {
        assert!(dialogue.out.contains(part), "{dialogue:?}");
    }
    dialogue.assert_fails(0, "8 hex digits");
}

#[test]
fn literals_that_csect_places_are_listed_with_their_own_section() {
    let source = "P START 0\n LDA =5\nQ CSECT\n RSUB\n END P\n";
    let text = Folder::new()
        .feed("asm - -o p.obj --listing - --symbols -", source)
        .ok();
    assert!(
        text.find("000005").unwrap() < text.find("Q CSECT").unwrap(),
        "{text}"
    );
    assert!(
        text.contains("Literals of P") && !text.contains("Literals of Q"),
        "{text}"
    );
}

#[test]
fn short_records_that_go_back_for_a_block_are_no_fixups() {
    let folder = Folder::new();
    folder.write(
        "p.asm",
        "P START 0\n J L\n USE D\n WORD 1\n USE\nL RSUB\n END P\n",
    );
    folder.write(
        "r.toml",
        "[[task]]\nreference = \"p.asm\"\nrequire_fixups = true\n",
    );
    let records = "HP     000000000009\nT000000033C0003\nT00000603000001\nT000003034C0000\nM00000104\nE000000\n";
    folder.write("two.obj", records);
    assert!(
        folder
            .run("grade r.toml two.obj --format csv")
            .ok()
            .ends_with(",0,not-one-pass\n")
    );
    folder
        .feed("check -", &format!("{records}E000003\n"))
        .assert_fails(1, "another entry point");
}

#[test]
fn a_trace_shows_queued_blocks_and_every_record() {
    let source = "P START 0\n USE B\n +J P\n END P\n";
    let trace = Folder::new().feed("trace -", source).ok();
    for part in ["until block B has", "write   HP", "write   M00000105"] {
        assert!(trace.contains(part), "{trace}");
    }
}

#[test]
fn a_zip_is_graded_whatever_is_in_it() {
    let folder = Folder::new();
    let right = read("objects/fig2-18.obj").into_bytes();
    let members: [(&str, &[u8]); 8] = [
        ("class/a/copy.obj", &right),
        (
            "class/b.zip",
            &zipped(&[("notes.txt", b"hello"), ("copy.obj", &right)]),
        ),
        ("class/c.obj", &vec![b'0'; 5 << 20]),
        ("class/d.obj", b""),
        ("class/e.obj", &read("objects/hanoi.obj").into_bytes()),
        ("class/=f\x1b[2J<b>.obj", b"\0"),
        ("class/.DS_Store", b"\0"),
        ("__MACOSX/class/._a", b"\0"),
    ];
    folder.write("class.zip", zipped(&members));
    folder.write("roster", "a\nabsent\n");
    let grade = |format: &str| {
        folder
            .run(&format!(
                "grade {COPY} class.zip --roster roster --feedback notes --format {format}"
            ))
            .ok()
    };
    let expected = "submission,score,faults\n'=f\u{FFFD}[2J<b>.obj,0,the file is not a text file\na,100,\nabsent,0,nothing was submitted\nb.zip,100,\n\
        c.obj,0,the file is larger than 4 MiB\nd.obj,0,the file is empty\ne.obj,0,different-program\n";
    assert_eq!(grade("csv"), expected);
    assert!(
        ["html", "junit", "text"]
            .map(grade)
            .iter()
            .all(|report| !report.contains('\x1b'))
    );
    assert!(
        ["html", "junit"]
            .map(grade)
            .iter()
            .all(|report| report.contains("&lt;b&gt;") && !report.contains("<b>.obj"))
    );
    assert_eq!(
        std::fs::read_dir(folder.path().join("notes"))
            .unwrap()
            .count(),
        7
    );
}

#[test]
fn a_mistake_in_a_rubric_names_its_line() {
    let folder = Folder::new();
    for (rubric, saying) in [
        ("[[task]]\nrefrence = \"x\"\n", "r.toml:2"),
        ("\n[[task]]\nreference = \"absent\"\n", "r.toml:2"),
        ("[[task]]\nmachine = \"z80\"\n", "sic, xe, mips"),
    ] {
        folder.write("r.toml", rubric);
        folder.run("grade r.toml objects").assert_fails(1, saying);
    }
}

#[test]
fn going_back_restores_memory_and_input() {
    let folder = Folder::new();
    folder.write("in", "QR");
    let commands =
        "watch BUFFER 1\ncontinue\nback 5\nmemory BUFFER 1\ndelete\ncontinue\nback\nregisters\n";
    let dialogue = folder
        .feed(&format!("debug {COPY} --input in"), commands)
        .ok();
    for part in [
        "00 has become 51",
        "......00",
        "QREOF\nThe program has ended",
        "PC 002036",
    ]
    .iter()
    {
        assert!(dialogue.contains(part), "{dialogue}");
    }
}

#[test]
fn input_past_a_limit_is_refused_briefly() {
    let folder = Folder::new();
    let sources = [
        format!("P START 0\nV EQU {}1\n", "(".repeat(10_000)),
        format!("P START 0\n BYTE C'{}'\n", "a".repeat(100_000)),
        "P START 0\nM MACRO &A\n M &A&A\n MEND\n M x\n".to_owned(),
        format!(
            "M MACRO &A\n WHILE (%NITEMS(&A) GT 0)\n ENDW\n MEND\n M ({})\n",
            "1,".repeat(9000)
        ),
        ".data\n.word 1:2000000000\n".to_owned(),
        ".text\n.include \"p\"\n".to_owned(),
        ".text\n.macro m\nm\nm\n.end_macro\nm\n".to_owned(),
    ];
    for source in sources {
        folder.write("p", source);
        let refusal = folder.run("run p");
        refusal.assert_fails(1, "error[limit]");
        assert!(refusal.err.len() < 2000);
    }
    folder.write("p", format!("P START 0\n{}", " LDA\n".repeat(100_000)));
    assert_eq!(folder.run("run p").err.matches("error[").count(), 50);
}

#[test]
fn there_are_completions_and_a_manual_page() {
    let folder = Folder::new();
    assert!(folder.run("completions bash").ok().contains("--after-line"));
    folder.run("man --into man").ok();
    assert!(folder.read("man/loadgo-grade.1").contains("feedback"));
}
