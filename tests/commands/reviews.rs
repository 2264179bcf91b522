//! Work that needs review, the instructor's overrides, and what a graded program can reach.

use pretty_assertions::assert_eq;

use crate::COPY;
use crate::support::{Folder, read};

pub fn right() -> String {
    read("objects/fig2-18.obj")
}

pub fn wrong() -> String {
    right().replace("54900F", "54100F")
}

/// The submission and the score of each row.
pub fn scores(folder: &Folder, arguments: &str) -> Vec<String> {
    let report = folder.run(&format!("grade {arguments} --format csv")).ok();
    let start = |row: &str| Vec::from_iter(row.split(',').take(2)).join(" ");
    report.lines().skip(1).map(start).collect()
}

#[test]
fn work_that_cannot_be_read_needs_review_and_an_override_settles_it() {
    let folder = Folder::new();
    folder.write("c/ends.obj", right() + "\0\u{1A}");
    folder.write(
        "c/rtf.obj",
        format!("{{\\rtf1\n{}}}", right().replace('\n', "\\par\n")),
    );
    folder.write("c/source.asm", read(COPY));
    folder.write("c/two/handout.obj", right());
    folder.write("c/two/mine.obj", wrong());
    let arguments = format!("{COPY} c");
    assert_eq!(
        scores(&folder, &arguments),
        ["rtf.obj ", "two ", "ends.obj 100", "source.asm 0"]
    );
    assert!(
        folder
            .run(&format!("grade {arguments}"))
            .ok()
            .contains("2 to review, 1 right, mean 50.0")
    );
    folder
        .run(&format!("grade {arguments} --fail-under 0"))
        .assert_fails(1, "");

    folder.write(
        "o.csv",
        "submission;file;score;comment\ntwo;mine.obj\nrtf.obj;;70,5;On paper.\n",
    );
    let settled = scores(
        &folder,
        &format!("{arguments} --overrides o.csv --feedback n"),
    );
    assert_eq!(
        settled,
        ["ends.obj 100", "rtf.obj 70.5", "source.asm 0", "two 79.2"]
    );
    assert!(
        folder
            .read("n/rtf.obj.feedback.txt")
            .contains("From your instructor: On paper.")
    );
    for (overrides, saying) in [
        (
            "submission,score\ntow,5\n",
            "row 2: no submission is called `tow`",
        ),
        ("submission,file\ntwo,his.obj\n", "`his.obj`"),
        ("submission,score\ntwo,101\n", "from 0 to 100"),
        ("submission,score\ntwo,1\ntwo,2\n", "row 2 has decided"),
        ("submission,task,score\ntwo,x,1\n", "`x`"),
        ("submission,scores\ntwo,1\n", "`scores`"),
    ] {
        folder.write("o.csv", overrides);
        folder
            .run(&format!("grade {arguments} --overrides o.csv"))
            .assert_fails(2, saying);
    }
}

#[test]
fn an_answer_under_another_name_or_for_the_other_machine_needs_review() {
    let folder = Folder::new();
    folder.write(
        "p.asm",
        "P START 0\nGO LDA NUM\n RSUB\nNUM WORD 5\n END GO\n",
    );
    let [sic, xe] =
        ["sic", "xe"].map(|machine| folder.run(&format!("asm p.asm --machine {machine}")).ok());
    folder.write("c/named/q.obj", &sic);
    folder.write("c/named/README", "Hello.");
    folder.write("c/sic/p.obj", format!("My records:\n{sic}"));
    folder.write("c/xe/p.obj", xe);
    let rubric = "[[task]]\nreference = 'p.asm'\nfile = 'p.obj'\n";
    folder.write("r.toml", rubric);
    assert_eq!(
        scores(&folder, "r.toml c --feedback n"),
        ["named ", "xe ", "sic 100"]
    );
    assert!(
        folder
            .read("n/sic.feedback.txt")
            .contains("Line 1 is not a record")
    );
    folder.write("r.toml", format!("{rubric}machine = 'sic'\n"));
    assert_ne!(scores(&folder, "r.toml c")[2], "xe ");
}

#[test]
fn a_source_includes_only_its_own_students_files_and_a_driver_only_the_rubrics() {
    let folder = Folder::new();
    let rubric = "[[task]]\nsubmit = 'source'\nwith = ['driver.s']\n[[task.run]]\noutput = '7'\n";
    folder.write("r.toml", rubric);
    folder.write("driver.s", ".include \"m.s\"\nmain: jal seven\n show\n");
    folder.write(
        "m.s",
        ".macro show\n li $v0, 1\n syscall\n li $v0, 10\n syscall\n.end_macro\n",
    );
    let answer = "seven: li $a0, 7\n jr $ra\n";
    folder.write("answer.s", answer);
    folder.write("c/own/src/p.s", ".include \"../m.s\"\n li $t0, 1\n");
    folder.write("c/own/m.s", answer);
    folder.write("c/peeks/driver.s", ".include \"answer.s\"\n nop\n");
    folder.write("c/steals/p.s", ".include \"../own/m.s\"\n nop\n");
    assert_eq!(
        scores(&folder, "r.toml c"),
        ["peeks ", "steals ", "own 100"]
    );
}

#[test]
fn a_rubric_that_its_own_reference_fails_is_refused() {
    let folder = Folder::new();
    for submit in ["object", "source"] {
        let task = format!("[[task]]\nreference = '{COPY}'\nsubmit = '{submit}'\n");
        folder.write(
            "r.toml",
            task + "[[task.run]]\ninput = 'hi'\noutput = 'hi'\n",
        );
        folder
            .run("grade r.toml objects")
            .assert_fails(1, "\"hiEOF\", and not \"hi\"");
    }
}

#[test]
fn an_autograder_shows_answers_only_if_the_rubric_says_so() {
    let folder = Folder::new();
    folder.write("p.obj", wrong());
    for (key, is_shown) in [("", false), ("show_answers = true\n", true)] {
        folder.write("r.toml", format!("{key}[[task]]\nreference = '{COPY}'\n"));
        let results = folder.run("grade r.toml p.obj --format gradescope").ok();
        assert_eq!(
            [results.contains("54900F"), results.contains("BUFFER")],
            [is_shown; 2]
        );
    }
    folder.write("p.obj", "%PDF-1.4");
    assert!(
        folder
            .run("grade r.toml p.obj --format gradescope")
            .ok()
            .contains("as a plain text file")
    );
}

#[test]
fn the_work_of_a_system_call_counts_toward_the_limit() {
    let folder = Folder::new();
    let run = "[[task.run]]\noutput = '7'\nmax_steps = 50000\n";
    folder.write("r.toml", format!("[[task]]\nsubmit = 'source'\n{run}"));
    folder.write(
        "p.s",
        "main: li $v0, 13\n la $a0, name\n syscall\n j main\n.data\nname: .asciiz \"x\"\n",
    );
    assert!(
        folder
            .run("grade r.toml p.s --format json")
            .ok()
            .contains("asks too much")
    );
}

#[test]
fn a_second_answer_in_the_same_file_or_typed_into_the_site_needs_review() {
    let folder = Folder::new();
    folder.write("c/twice.obj", wrong() + &right());
    assert_eq!(scores(&folder, &format!("{COPY} c")), ["twice.obj "]);

    for (user, typed) in [("ann", right()), ("bob", "Here it is.".into())] {
        let start = format!("b/HW_{user}_attempt_2026-03-02-10-00-00");
        folder.write(format!("{start}_p.obj"), wrong());
        let receipt = format!("Name: A B ({user})\nSubmission Field:\n<p>{typed}</p>\nComments:\n");
        folder.write(format!("{start}.txt"), receipt);
    }
    assert_eq!(
        scores(&folder, &format!("{COPY} b")),
        ["HW_ann ", "HW_bob 79.2"]
    );
}

#[test]
fn another_tasks_source_is_no_answer_but_an_unknown_layout_may_be_one() {
    let folder = Folder::new();
    let program = read("programs/class/submissions/right/upper.asm");
    for student in ["ann", "bob"] {
        folder.write(format!("c/{student}/upper.asm"), &program);
        folder.write(format!("c/{student}/given.asm"), read(COPY));
    }
    folder.write("c/ann/copy.obj", right());
    folder.write("c/bob/out.txt", right().replace('T', "text: "));
    assert_eq!(
        scores(&folder, "programs/class/rubric.toml c"),
        ["bob ", "ann 100"]
    );
}

#[test]
fn a_rubric_may_accept_any_addressing_that_reaches_the_target() {
    let folder = Folder::new();
    folder.write(
        "p.asm",
        "P START 0\n LDB #N\n BASE N\n LDA N\nN WORD 1\n END\n",
    );
    let records = folder.run("asm p.asm --two-pass").ok();
    folder.write("c/base.obj", records.replace("032000", "034000"));
    folder.write("c/wrong.obj", records.replace("032000", "034001"));
    for (key, is_right) in [("", false), ("any_addressing = true\n", true)] {
        folder.write("r.toml", format!("[[task]]\nreference = 'p.asm'\n{key}"));
        let rows = scores(&folder, "r.toml c");
        assert_eq!(
            [rows[0] == "base.obj 100", rows[1] == "wrong.obj 100"],
            [is_right, false]
        );
    }
}

#[test]
fn a_poor_or_old_file_does_not_hide_the_real_answer() {
    let folder = Folder::new();
    folder.write(
        "r.toml",
        format!("[[task]]\nreference = '{COPY}'\nfile = 'p.obj'\n"),
    );
    let draft = String::from_iter(right().split_inclusive('\n').take(3));
    for (student, own, other, text) in [
        ("draft", draft, "answer.pdf", "%PDF-1.4".into()),
        ("later", wrong(), "p (1).obj", right()),
        ("report", wrong(), "report.pdf", "%PDF-1.4".into()),
    ] {
        folder.write(format!("c/{student}/p.obj"), own);
        folder.write(format!("c/{student}/{other}"), text);
    }
    assert_eq!(
        scores(&folder, "r.toml c"),
        ["draft ", "later ", "report 79.2"]
    );
}

#[test]
fn records_that_copying_from_a_terminal_has_damaged_need_review() {
    let folder = Folder::new();
    folder.write("c/after", right().trim_end().to_owned() + "kim@lab:~$ ");
    folder.write("c/before", format!("File name: {}", right()));
    folder.write("c/end", right().replace("\nE", "\nEnd record: E"));
    folder.write("c/text", right().replacen("\nT", "\nText records: T", 1));
    folder.write("c/wrapped", right().replace("54900F", "549\n00F"));
    assert_eq!(
        scores(&folder, &format!("{COPY} c")),
        ["after ", "before ", "end ", "text ", "wrapped "]
    );
}

#[test]
fn a_0_for_work_that_earns_more_is_pointed_out() {
    let folder = Folder::new();
    folder.write("c/ann.obj", right());
    folder.write("o.csv", "submission,score\nann.obj,0\n");
    let output = folder.run(&format!("grade {COPY} c --overrides o.csv"));
    assert!((output.out + &output.err).contains("ann.obj 0, but the work scores 100"));
}
