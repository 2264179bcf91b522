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

/// A rubric with one task for each of the book's two programs.
fn write_two_tasks(folder: &Folder) -> String {
    folder.write("one.asm", read(COPY));
    folder.write("two.asm", read("programs/fig2-1.asm"));
    let task = |name| format!("[[task]]\nname = '{name}'\nreference = '{name}.asm'\n");
    folder.write("r.toml", format!("{}{}", task("one"), task("two")));
    folder.run("asm two.asm").ok()
}

#[test]
fn one_file_earns_one_task_and_gives_no_other_a_certain_zero_by_mistake() {
    let folder = Folder::new();
    let second = write_two_tasks(&folder);
    folder.write("c/both/all.obj", right() + &second);
    folder.write("c/misnamed/two.obj", right());
    folder.write("c/starter/expected.obj", right());
    folder.write("c/whole/a.obj", &second);
    folder.write("c/whole/b.obj", right());
    assert_eq!(
        scores(&folder, "r.toml c"),
        ["both ", "starter ", "misnamed 50", "whole 100"]
    );
    folder.write("o.csv", "submission,task,score\nboth,one,100\n");
    assert_eq!(scores(&folder, "r.toml c --overrides o.csv")[0], "both ");
}

#[test]
fn a_starter_file_or_text_around_an_answer_gives_no_certain_score() {
    let folder = Folder::new();
    folder.write("c/ann/tests/sample_output.obj", right());
    folder.write("c/ann/README.md", "Write an assembler.");
    folder.write("c/bob/example/format.obj", wrong());
    folder.write(
        "c/cy/p.obj",
        format!("{}Press any key to continue", right().trim_end()),
    );
    assert_eq!(
        scores(&folder, &format!("{COPY} c")),
        ["ann ", "bob ", "cy "]
    );
    folder.write("sample.asm", read(COPY));
    assert_eq!(scores(&folder, "sample.asm c")[0], "ann ");
    folder.write("own/ann/sample.obj", right());
    folder.write("own/bob/expected/p.obj", right());
    folder.write("own/bob/p.obj", right());
    assert_eq!(scores(&folder, "sample.asm own"), ["ann 100", "bob 100"]);

    let start = "bb/HW_co_attempt_2026-03-02-10-00-00";
    let receipt = format!(
        "Name: Co (co)\nSubmission Field:\n\nComments:\n{}\nFiles:",
        right()
    );
    folder.write(format!("{start}.txt"), receipt);
    folder.write(format!("{start}_p.obj"), wrong());
    assert_eq!(scores(&folder, &format!("{COPY} bb")), ["HW_co "]);
}

#[test]
fn a_students_id_beside_right_records_is_no_mistake() {
    let folder = Folder::new();
    folder.write("c/above.obj", format!("D0912345 Kim Roe\n{}", right()));
    folder.write("c/below.obj", format!("{}M11215032\n", right()));
    assert_eq!(
        scores(&folder, &format!("{COPY} c")),
        ["above.obj 100", "below.obj 100"]
    );
}

#[test]
fn a_file_that_was_handed_out_earns_nothing_and_is_no_rival() {
    let folder = Folder::new();
    for (student, own) in [("idle", String::new()), ("tried", wrong())] {
        folder.write(format!("c/{student}/answers/a/p.obj"), right());
        folder.write(format!("c/{student}/mine.txt"), own);
    }
    folder.write("c/changed/answers/a/p.obj", wrong());
    folder.write("c/zipped/solution/p.obj", right());
    assert_eq!(
        scores(&folder, &format!("{COPY} c")),
        ["idle ", "tried ", "changed 79.2", "zipped 100"]
    );
    for pattern in ["answers", "./answers/", "**/answers/*", "a\\p.obj"] {
        let rubric = format!("handouts = ['{pattern}']\n[[task]]\nreference = '{COPY}'\n");
        folder.write("r.toml", rubric);
        assert_eq!(
            scores(&folder, "r.toml c"),
            ["changed ", "idle 0", "tried 79.2", "zipped 100"]
        );
    }
}

#[test]
fn a_name_suggests_a_handout_only_if_nothing_else_explains_it() {
    let folder = Folder::new();
    folder.write("c/Sam Sample_7_assignsubmission_file/sample.obj", right());
    folder.write("c/Jo Doe_8_assignsubmission_file/sample.obj", right());
    let rows = scores(&folder, &format!("{COPY} c"));
    assert!(rows[0].starts_with("Jo Doe") && rows[0].ends_with(' ') && rows[1].ends_with(" 100"));
    folder.write(
        "r.toml",
        format!("handouts = []\n[[task]]\nreference = '{COPY}'\n"),
    );
    assert!(scores(&folder, "r.toml c")[0].ends_with(" 100"));
}

#[test]
fn no_doubt_about_a_handout_gives_a_certain_score() {
    let folder = Folder::new();
    folder.write("c/key/answer_key.obj", right());
    folder.write("c/quoted/README.md", format!("Print this:\n{}", right()));
    folder.write("c/rewritten/given.txt", right());
    folder.write("c/second/docs/p.obj", right());
    folder.write("c/second/out.txt", wrong());
    folder.write("c/untouched/starter/p.obj", right());
    folder.write("c/untouched/README.md", "Write an assembler.");
    let task = format!("[[task]]\nreference = '{COPY}'\nfile = '*.obj'\n");
    folder.write(
        "r.toml",
        format!("handouts = ['starter', 'given.txt', 'oops']\n{task}"),
    );
    let rows = ["key ", "quoted ", "rewritten ", "second ", "untouched 0"];
    assert_eq!(scores(&folder, "r.toml c"), rows);
    let notes = folder.run("grade r.toml c").err;
    assert!(
        notes.contains("`oops`") && !notes.contains("`starter`"),
        "{notes}"
    );
}

#[test]
fn a_task_with_no_file_of_its_own_needs_review_if_another_file_may_hold_its_answer() {
    let folder = Folder::new();
    let listing = folder.run(&format!("asm {COPY} -o p.obj --listing -")).ok();
    let task = |name, kind| {
        format!("[[task]]\nreference = '{COPY}'\nfile = '{name}'\nsubmit = '{kind}'\n")
    };
    folder.write(
        "r.toml",
        task("*.obj", "object") + &task("*.lst", "listing"),
    );
    folder.write("c/both/p.lst", listing.clone() + &right());
    folder.write("c/half/p.lst", &listing);
    folder.write("c/other half/p.obj", right());
    folder.write("c/picture/p.lst", &listing);
    folder.write("c/picture/records.png", "PNG");
    folder.write("c/renamed/p.lst.txt", &listing);
    folder.write("c/renamed/p.obj.txt", right());
    let rows = ["both ", "picture ", "renamed ", "half 50", "other half 50"];
    assert_eq!(scores(&folder, "r.toml c"), rows);
    let report = folder.run("grade r.toml c").ok();
    assert!(
        report.contains("*.obj, but p.obj.txt") && report.contains("*.lst, but p.lst.txt"),
        "{report}"
    );
}

#[test]
fn a_file_that_a_receipt_lists_and_the_export_lacks_needs_review() {
    let folder = Folder::new();
    write_two_tasks(&folder);
    for (user, listed) in [("ann", 2), ("bob", 1)] {
        let start = format!("c/HW_{user}_attempt_2026-03-02-10-00-00");
        let files = "\tFilename: p.obj\n".repeat(listed);
        folder.write(
            format!("{start}.txt"),
            format!("Name: A ({user})\nFiles:\n{files}"),
        );
        folder.write(format!("{start}_p.obj"), right());
    }
    assert_eq!(scores(&folder, "r.toml c"), ["HW_ann ", "HW_bob 50"]);
}

#[test]
fn a_source_in_the_wrong_place_gives_no_certain_zero() {
    let folder = Folder::new();
    let task =
        |n| format!("[[task]]\nsubmit = 'source'\nfile = 'q{n}*'\n[[task.run]]\noutput = '{n}'\n");
    folder.write("r.toml", task(1) + &task(2));
    let printing = |n| format!("main: li $a0, {n}\n li $v0, 1\n syscall\n li $v0, 10\n syscall\n");
    let caller = printing(2).replace("main:", "main: jal f\n");
    for (student, first, name, second) in [
        ("half", printing(1), "notes.txt", "I gave up.".to_owned()),
        (
            "link",
            printing(1),
            "link.txt",
            "https://example.org/q2".to_owned(),
        ),
        ("parts", printing(1), "q2.s", caller),
        ("swapped", printing(2), "q2.s", printing(1)),
    ] {
        folder.write(format!("c/{student}/q1.s"), first);
        folder.write(format!("c/{student}/{name}"), second);
    }
    folder.write("c/parts/lib.s", ".globl f\nf: jr $ra\n");
    assert_eq!(
        scores(&folder, "r.toml c"),
        ["link ", "parts ", "swapped ", "half 50"]
    );

    let source = read("programs/class/submissions/right/upper.asm");
    folder.write("d/ann/copy.obj", format!("{}Part 2:\n{source}", right()));
    assert_eq!(scores(&folder, "programs/class/rubric.toml d"), ["ann "]);
}

#[test]
fn an_override_can_choose_either_attempt_of_one_name() {
    let folder = Folder::new();
    let poor = String::from_iter(right().split_inclusive('\n').take(2));
    folder.write("c/HW_ann_attempt_2026-03-02-10-00-00_p.obj", right());
    folder.write("c/HW_ann_attempt_2026-03-03-10-00-00_p.obj", poor);
    assert_eq!(scores(&folder, &format!("{COPY} c")), ["HW_ann "]);
    let choose = |file: &str| {
        folder.write("o.csv", format!("submission,file\nHW_ann,{file}\n"));
        scores(&folder, &format!("{COPY} c --overrides o.csv"))
    };
    assert_eq!(choose("attempt 2026-03-02-10-00-00/p.obj"), ["HW_ann 100"]);
    assert_ne!(choose("p.obj"), ["HW_ann 100"]);
}

#[test]
fn one_answer_under_two_names_earns_no_points_for_a_like_program() {
    let folder = Folder::new();
    let second = write_two_tasks(&folder);
    let rubric = folder.read("r.toml");
    let rubric = rubric.replace("'one'\n", "'one'\nfile = 'one.obj'\n");
    folder.write("r.toml", rubric + "file = 'two.obj'\n");
    for (student, first) in [("ann", second.clone()), ("bob", right())] {
        folder.write(format!("c/{student}/one.obj"), first);
        folder.write(format!("c/{student}/two.obj"), &second);
    }
    assert_eq!(scores(&folder, "r.toml c"), ["ann ", "bob 100"]);
}

#[test]
fn of_two_files_with_one_score_the_note_is_about_the_outer_one() {
    let folder = Folder::new();
    for path in ["c/ann/old/p.obj", "c/ann/p.obj", "c/bob/p.obj"] {
        folder.write(path, wrong());
    }
    scores(&folder, &format!("{COPY} c --feedback n"));
    let note = folder.read("n/ann.feedback.txt");
    assert!(note.contains("p.obj counts, not old/p.obj"), "{note}");
}

#[test]
fn a_program_that_quotes_the_answer_needs_review() {
    let folder = Folder::new();
    folder.write("c/ann/asm.c", format!("/* Expected:\n{}*/\n", right()));
    folder.write("c/bob/p.obj", right());
    assert_eq!(scores(&folder, &format!("{COPY} c")), ["ann ", "bob 100"]);
}
