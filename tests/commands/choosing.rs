//! Which of a student's files counts, among copies, earlier attempts and other tasks' answers.

use pretty_assertions::assert_eq;

use crate::COPY;
use crate::reviews::{right, scores, wrong};
use crate::support::{Folder, read};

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
fn a_hidden_file_needs_review_only_if_it_could_be_the_missing_answer() {
    let folder = Folder::new();
    for student in ["ann", "bob", "cy"] {
        folder.write(format!("c/{student}/README.md"), "done");
    }
    folder.write("c/ann/.out/p.obj", right());
    folder.write("c/dee/.vscode/p.obj", right());
    folder.write("c/bob/.git/HEAD", "ref: refs/heads/main");
    folder.write("c/bob/.unknown/settings", "tabs = 8");
    folder.write("c/cy/.out/p.obj", wrong());
    folder.write("c/cy/p.obj", right());
    folder.write("c/eve/.p.obj.icloud", "bplist00\0\x01");
    let rubric = format!("[[task]]\nreference = '{COPY}'\nfile = 'p.obj'\n");
    folder.write("r.toml", rubric);
    assert_eq!(
        scores(&folder, "r.toml c"),
        ["ann ", "dee ", "eve ", "bob 0", "cy 100"]
    );
}

#[test]
fn a_right_source_among_other_text_or_a_photo_needs_review() {
    let folder = Folder::new();
    let rubric = "[[task]]\nsubmit = 'source'\n[[task.run]]\noutput = '7'\n";
    folder.write("r.toml", rubric);
    let program = "main: li $a0, 7\n li $v0, 1\n syscall\n";
    let stub = "main: li $v0, 10\n syscall\n";
    folder.write(
        "c/ann/hw.s",
        format!("Ann Lee, CS 101\n{program}Its output: 7\n"),
    );
    folder.write("c/bob/hw.s", format!("Bob Lee, CS 101\n{stub}"));
    folder.write("c/cy/hw.s", stub);
    folder.write("c/cy/IMG_1.HEIC", "\0\0\0\x18ftypheic");
    folder.write(
        "c/di/hw.s",
        [program.as_bytes(), b".data\n.asciiz \"Can\x92t\"\n"].concat(),
    );
    assert_eq!(scores(&folder, "r.toml c"), ["ann ", "cy ", "di ", "bob 0"]);
}

#[test]
fn one_source_earns_points_only_for_tasks_that_may_be_about_it() {
    let folder = Folder::new();
    let task = |name: &str, [first, second]: [u32; 2]| {
        let run = |input| {
            format!(
                "[[task.run]]\ninput = '{input}'\noutput = '{}'\n",
                if input == first { 7 } else { input }
            )
        };
        format!(
            "[[task]]\nname = '{name}'\nsubmit = 'source'\n{}{}",
            run(first),
            run(second)
        )
    };
    let echo = "main: li $v0, 5\n syscall\n move $a0, $v0\n li $v0, 1\n syscall\n";
    folder.write("c/ann/echo.s", echo);
    folder.write("c/bob/hw (1).s", echo);
    // The program passes both runs of `echo`, and one run of the other task.
    folder.write("r.toml", task("echo", [7, 1]) + &task("other", [2, 3]));
    assert_eq!(scores(&folder, "r.toml c"), ["bob ", "ann 50"]);
    folder.write("r.toml", task("echo", [7, 1]) + &task("other", [1, 3]));
    assert_eq!(scores(&folder, "r.toml c"), ["ann 50", "bob 50"]);
}

#[test]
fn two_listings_that_differ_need_review() {
    let folder = Folder::new();
    let listing = folder.run(&format!("asm {COPY} -o p.obj --listing -")).ok();
    let faulty = listing.replace("54900F", "54100F");
    folder.write("c/ann", format!("Expected:\n{listing}Mine:\n{faulty}"));
    folder.write("c/bob", format!("{faulty}{listing}"));
    folder.write("c/cy", listing.repeat(2));
    let rows = scores(&folder, &format!("{COPY} c"));
    assert_eq!(rows, ["ann ", "bob ", "cy 100"]);
}

#[test]
fn an_include_gives_no_certain_0_to_a_program_that_may_be_right() {
    let folder = Folder::new();
    let task = "submit = 'source'\nfile = 'p.s'\n[[task.run]]\noutput = '7'\n";
    folder.write("r.toml", format!("[[task]]\n{task}"));
    let program = "main: li $v0, 1\n.include \"seven.s\"\nsyscall\nli $v0, 10\nsyscall\n";
    for student in ["ann", "bob", "cy"] {
        folder.write(format!("c/{student}/p.s"), program);
        folder.write(format!("c/{student}/seven.s"), "li $a0, 7\n");
    }
    folder.write("c/ann/p.s", format!("My first homework\n{program}"));
    folder.write("c/bob/seven.s", "li $a0, 6\n");
    folder.write("c/bob/seven (1).s", "li $a0, 7\n");
    assert_eq!(scores(&folder, "r.toml c"), ["ann ", "bob ", "cy 100"]);
    folder.write("c/cy/seven_fixed.s", "li $a0, 7 # again\n");
    assert_eq!(scores(&folder, "r.toml c")[2], "cy 100");
    folder.write("c/cy/seven.s", "li $a0, 6\n");
    assert_eq!(scores(&folder, "r.toml c")[2], "cy ");
}

#[test]
fn right_records_are_not_charged_for_the_listing_of_another_program() {
    let folder = Folder::new();
    let other = format!("asm {COPY} --machine xe -o p.obj --listing -");
    folder.write("small.asm", read(COPY).replace("RESB    4096", "RESB 40"));
    let listing = folder.run(&other.replace(COPY, "small.asm")).ok();
    folder.write("c/ann", right() + &listing);
    assert_eq!(scores(&folder, &format!("{COPY} c")), ["ann "]);
}

#[test]
fn a_program_in_two_files_needs_review_whichever_is_chosen() {
    let folder = Folder::new();
    let task = "submit = 'source'\n[[task.run]]\noutput = '7'\n";
    folder.write("r.toml", format!("[[task]]\n{task}"));
    let end = "li $v0, 1\nsyscall\nli $v0, 10\nsyscall\n";
    folder.write("c/ann/p.s", format!("main: jal seven\n{end}"));
    folder.write("c/ann/lib.s", "seven: li $a0, 7\njr $ra\n");
    folder.write("c/bob/p.s", format!("main:\n.include \"lib.s\"\n{end}"));
    folder.write("c/bob/lib.s", "li $a0, 6\n");
    folder.write("c/bob/lib (1).s", "li $a0, 7\n");
    folder.write("c/cy/p.s", format!("main: li $a0, 5\n{end}"));
    folder.write("c/cy/old.s", format!("main: li $a0, 6\n{end}"));
    folder.write("o.csv", "submission,file\nann,p.s\nbob,lib (1).s\n");
    for arguments in ["r.toml c", "r.toml c --overrides o.csv"] {
        assert_eq!(scores(&folder, arguments), ["ann ", "bob ", "cy 0"]);
    }
    folder.run("grade r.toml c --feedback notes");
    let note = folder.read("notes/ann.feedback.txt");
    assert!(note.contains("may be one program"), "{note}");
    assert!(!note.contains("counts, not"), "{note}");
    assert!(!note.contains("wrong-output"), "{note}");
}

#[test]
fn a_file_of_macros_is_not_graded_in_place_of_a_faulty_program() {
    let folder = Folder::new();
    let task = "submit = 'source'\n[[task.run]]\noutput = '7'\n";
    folder.write("r.toml", format!("[[task]]\n{task}"));
    folder.write("c/ann/macros.s", ".macro seven\nli $a0, 7\n.end_macro\n");
    folder.write("c/ann/p.s", "main: li $v0, 1\nseven\nsyscall\n");
    let report = folder.run("grade r.toml c").ok();
    assert!(report.contains("p.s counts, not macros.s"), "{report}");
}

#[test]
fn records_in_an_unknown_layout_get_no_0_beside_another_tasks_answer() {
    let folder = Folder::new();
    let task = |kind| format!("[[task]]\nsubmit = '{kind}'\nreference = '{COPY}'\n");
    folder.write("r.toml", task("object") + &task("listing"));
    let listing = folder.run(&format!("asm {COPY} -o p.obj --listing -")).ok();
    let records = Vec::from_iter(right().lines().map(str::to_owned));
    folder.write("c/ann", format!("{listing}{records:?}\n"));
    folder.write("c/bob", &listing);
    assert_eq!(scores(&folder, "r.toml c"), ["ann ", "bob 50"]);
}

#[test]
fn the_source_of_a_task_for_another_machine_is_no_rival() {
    let folder = Folder::new();
    let program = "main: li $a0, 7\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n";
    let rubric = "[[task]]\nname = 'a'\nreference = 'copy.asm'\nfile = 'copy.obj'\n\
                  [[task]]\nname = 'b'\nsubmit = 'source'\nmachine = 'mips'\nfile = 'p.s'\n\
                  [[task.run]]\noutput = '7'\n";
    folder.write("r.toml", rubric);
    folder.write("copy.asm", read(COPY));
    folder.write("c/ann/one/copy.asm", read(COPY));
    folder.write("c/ann/one/copy.obj", right());
    folder.write("c/ann/two/p.s", program);
    assert_eq!(scores(&folder, "r.toml --each c/ann"), ["ann 100"]);
}

#[test]
fn a_students_own_main_that_would_replace_the_driver_needs_review() {
    let folder = Folder::new();
    let (show, seven) = (
        "li $v0, 1\nsyscall\nli $v0, 10\nsyscall\n",
        "seven: li $a0, 7\njr $ra\n",
    );
    let task = "submit = 'source'\nwith = ['driver.s']\n[[task.run]]\noutput = '7'\n";
    folder.write("r.toml", format!("[[task]]\n{task}"));
    folder.write("c/ann.s", format!(".globl seven\n{seven}"));
    folder.write(
        "c/bob.s",
        format!(".globl seven, main\n{seven}main: li $a0, 1\n{show}"),
    );
    for label in ["main", "runner"] {
        folder.write("driver.s", format!("{label}: jal seven\n{show}"));
        assert_eq!(scores(&folder, "r.toml c"), ["bob.s ", "ann.s 100"]);
    }
}

#[test]
fn a_choice_of_file_is_questioned_when_another_scores_more() {
    let folder = Folder::new();
    folder.write("c/ann/p.obj", wrong());
    folder.write("c/ann/p-1.obj", right());
    folder.write("o.csv", "submission,file\nann,p.obj\n");
    let output = folder.run(&format!("grade {COPY} --each c/ann --overrides o.csv"));
    assert!(output.err.contains("p-1.obj scores 100"), "{}", output.err);
}

#[test]
fn another_tasks_answer_for_another_machine_earns_nothing_by_chance() {
    let folder = Folder::new();
    let sic = read("programs/fig2-1.asm");
    let xe = sic
        .replace("START   1000", "START   0")
        .replace("RESB    4096", "RESB    100");
    let task =
        |name, more| format!("[[task]]\nreference = '{name}.asm'\nfile = '{name}.obj'\n{more}");
    folder.write("r.toml", task("sic", "") + &task("xe", "machine = 'xe'\n"));
    folder.write("sic.asm", sic);
    folder.write("xe.asm", xe);
    let records = folder.run("asm sic.asm --two-pass").ok();
    folder.write("c/ann/sic.obj", &records);
    folder.write("c/ann/xe.obj", &records);
    assert_eq!(scores(&folder, "r.toml --each c/ann"), ["ann "]);
}

#[test]
fn the_words_of_a_file_name_may_be_joined_in_any_usual_way() {
    let folder = Folder::new();
    let task = |name| format!("[[task]]\nname = '{name}'\nsubmit = 'source'\n");
    let run = |input, output| format!("[[task.run]]\ninput = '{input}'\noutput = '{output}'\n");
    let find = task("find") + &run(1, 1) + &run(2, 2);
    folder.write("r.toml", find + &task("sort") + &run(3, 1) + &run(4, 9));
    let one = "main: li $a0, 1\n li $v0, 1\n syscall\n";
    folder.write("c/ann/my_sort.s", one);
    folder.write("c/bob/mySort.s", one);
    assert_eq!(scores(&folder, "r.toml c"), ["ann 25", "bob 25"]);
}

#[test]
fn a_run_that_asks_for_no_output_contradicts_no_other() {
    let folder = Folder::new();
    let rubric = "[[task]]\nname = 'a'\nsubmit = 'source'\n[[task.run]]\noutput = '1'\n\
                  [[task]]\nname = 'b'\nsubmit = 'source'\n\
                  [[task.run]]\nexpect = { n = 5 }\n";
    folder.write("r.toml", rubric);
    let both = ".data\nn: .word 5\n.text\nmain: li $a0, 1\n li $v0, 1\n syscall\n";
    folder.write("c/ann/hw.s", both);
    assert_eq!(scores(&folder, "r.toml c"), ["ann 100"]);
}
