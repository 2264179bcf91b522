//! Whose work a submission is: rosters, and the instructor's decisions about them.

use pretty_assertions::assert_eq;

use crate::COPY;
use crate::reviews::{right, scores, wrong};
use crate::support::{Folder, read};

#[test]
fn a_person_whom_a_name_mentions_gets_no_certain_score_from_another_file() {
    let folder = Folder::new();
    for name in ["ann_bob.obj", "kroe.obj", "kroe (1).obj"] {
        folder.write(format!("c/{name}"), right());
    }
    folder.write("r.txt", "ann\nbob\nkroe\n");
    assert_eq!(
        scores(&folder, &format!("{COPY} c --roster r.txt")),
        ["ann ", "ann_bob.obj ", "bob ", "kroe (1).obj ", "kroe.obj "]
    );

    folder.write("export/doejo_102_9002_p.obj", right());
    folder.write("export/poeal_103_9003_p.obj", right());
    folder.write("export/late from Kim Roe.pdf", "%PDF-1.4");
    folder.write("r.txt", "Jo Doe\nAl Poe\nKim Roe\nCy Loe\n");
    let rows = scores(&folder, &format!("{COPY} export --roster r.txt"));
    assert_eq!(rows[..2], ["Kim Roe ", "Cy Loe 0"]);
    folder.write("export/Jo Doe regrade.pdf", "%PDF-1.4");
    let rows = scores(&folder, &format!("{COPY} export --roster r.txt"));
    assert!(rows.contains(&"doejo_102 ".to_owned()), "{rows:?}");
}

#[test]
fn names_that_may_be_one_student_or_two_need_review() {
    let folder = Folder::new();
    folder.write("c/ann_1.obj", right());
    folder.write("c/ann_lee_1.obj", right());
    folder.write("r.txt", "ann\nann_lee\n");
    let rows = scores(&folder, &format!("{COPY} c --roster r.txt --name-until _"));
    assert!(rows.iter().all(|row| row.ends_with(' ')), "{rows:?}");

    folder.write("d/ann.obj", right());
    folder.write(
        "d/ann.asm",
        read("programs/class/submissions/right/upper.asm"),
    );
    let arguments = "programs/class/rubric.toml d";
    assert_eq!(scores(&folder, arguments), ["ann.asm ", "ann.obj "]);
}

#[test]
fn a_spreadsheets_rows_of_points_and_of_averages_are_no_students() {
    let folder = Folder::new();
    folder.write("c/ann.obj", right());
    folder.write("r.csv", "Name,HW\nMax points,20\nann,\nAverage,\n");
    let book = folder.run(&format!(
        "grade {COPY} c --roster r.csv --format gradebook --column HW"
    ));
    assert_eq!(book.ok(), "Name,HW\nMax points,20\nann,20\nAverage,\n");
}

#[test]
fn work_that_the_gradebook_knows_of_and_the_export_lacks_needs_review() {
    let folder = Folder::new();
    folder.write("c/ann.obj", right());
    let people = "ann,Needs Grading\nbob,Needs Grading\ncy,In Progress\ndee,\n";
    folder.write("r.csv", format!("Username,HW\n{people}"));
    let book = format!("grade {COPY} c --roster r.csv --format gradebook --column HW");
    assert_eq!(
        folder.run(&book).ok(),
        "Username,HW\nann,100\nbob,Needs Grading\ncy,In Progress\ndee,0\n"
    );
}

#[test]
fn a_note_for_reassigned_work_names_only_its_new_owner() {
    let folder = Folder::new();
    folder.write("c/roekim_101_9001_p.obj", right());
    folder.write("r.csv", "Student,ID,Section\nKim Roe,101,A\nJo Doe,102,A\n");
    folder.write("o.csv", "submission,student\nroekim_101,102\n");
    folder
        .run(&format!(
            "grade {COPY} c --roster r.csv --overrides o.csv --feedback n"
        ))
        .ok();
    let again = folder.run(&format!("grade {COPY} c --roster r.csv --feedback n"));
    assert!(again.err.contains("earlier run"), "{}", again.err);
    let note = folder.read("n/Jo Doe - 102.feedback.txt");
    assert!(
        note.contains("Jo Doe (102): 100") && !note.contains("roekim"),
        "{note}"
    );
}

#[test]
fn an_excuse_or_a_grade_counts_only_in_the_assignments_column_if_that_is_known() {
    let folder = Folder::new();
    folder.write("c/ann.obj", right());
    folder.write("r.csv", "Username,A,B\nann,90,\nbob,EX,\ncy,80,0\n");
    let rows = |flags: &str| scores(&folder, &format!("{COPY} c --roster r.csv {flags}"));
    assert_eq!(rows("--column A"), ["bob ", "cy ", "ann.obj 100"]);
    assert_eq!(
        rows("--column B --feedback n"),
        ["ann.obj 100", "bob 0", "cy 0"]
    );
    let note = folder.read("n/bob.feedback.txt");
    assert!(note.ends_with("for bob: nothing was submitted\n"), "{note}");
}

#[test]
fn a_person_with_an_id_is_a_student_whatever_their_name() {
    let folder = Folder::new();
    folder.write("c/red.obj", right());
    let people = "1,Max Points,red\n2,Wei Chen,red\n3,Wei Chen,red\n";
    folder.write("r.csv", format!("ID,Name,Team\n{people}"));
    let rows = scores(&folder, &format!("{COPY} c --roster r.csv --feedback n"));
    assert_eq!(rows.len(), 3);
    assert!(
        folder
            .read("n/Wei Chen - red.obj - 3.feedback.txt")
            .contains("3)")
    );
}

#[test]
fn a_user_name_counts_more_than_another_persons_name() {
    let folder = Folder::new();
    folder.write("c/hw1-ann-lee/p.obj", right());
    folder.write("c/hw1-al/p.obj", wrong());
    folder.write("r.csv", "Name,Username\nAnn Poe,ann-lee\nAnn Lee,al\n");
    let rows = scores(&folder, &format!("{COPY} c --roster r.csv"));
    assert_eq!(rows, ["hw1-al 79.2", "hw1-ann-lee 100"]);
}

#[test]
fn an_id_that_contradicts_the_name_gives_nobody_the_grade() {
    let folder = Folder::new();
    folder.write("c/submission_5/p.obj", right());
    let metadata = "submission_5:\n  :submitters:\n  - :name: Kim Roe\n    :sid: '13'\n";
    folder.write("c/submission_metadata.yml", metadata);
    folder.write("r.csv", "SID,Name\n31,Kim Roe\n13,Al Poe\n");
    let rows = scores(&folder, &format!("{COPY} c --roster r.csv"));
    assert_eq!(rows, ["Al Poe ", "Kim Roe ", "submission_5 "]);
}

#[test]
fn the_override_of_a_task_replaces_an_earlier_grade_but_no_excuse() {
    let folder = Folder::new();
    folder.write("c/ann/copy.obj", right());
    folder.write("o.csv", "submission,task,score\nann,one-pass records,0\n");
    for (old, new) in [("75", "0"), ("EX", "EX")] {
        folder.write("r.csv", format!("Username,HW\nann,{old}\n"));
        let flags = "--roster r.csv --overrides o.csv --format gradebook --column HW";
        let book = folder.run(&format!("grade programs/class/rubric.toml c {flags}"));
        assert_eq!(book.ok(), format!("Username,HW\nann,{new}\n"));
    }
}

#[test]
fn whoever_a_second_attempt_mentions_needs_review() {
    let attempts = [
        "blue (1).obj",
        "blue-final/p.obj",
        "blueFinal.obj",
        "late/blue/p.obj",
        "emailed/kroe2.obj",
        "resent/Kim.obj",
    ];
    for attempt in attempts {
        let folder = Folder::new();
        folder.write("c/blue/p.obj", wrong());
        folder.write("c/red/p.obj", right());
        folder.write(format!("c/{attempt}"), right());
        let roster = "Name,Username,Team\nKim Roe,kroe,blue\nJo Doe,jdoe,red\n";
        folder.write("r.csv", roster);
        let rows = scores(&folder, &format!("{COPY} c --roster r.csv"));
        assert!(rows.contains(&"blue ".into()), "{attempt}: {rows:?}");
        assert!(rows.contains(&"red 100".into()), "{attempt}: {rows:?}");
    }
}

#[test]
fn a_first_name_with_another_last_name_is_not_a_user_name() {
    let folder = Folder::new();
    for name in ["jo_smith", "al_copy", "cy_copy"] {
        folder.write(format!("c/{name}.obj"), right());
    }
    folder.write("r.csv", "Name,Username\nJo Kim,jo\nAl Poe,al\nCy Loe,cy\n");
    let rows = scores(&folder, &format!("{COPY} c --roster r.csv"));
    assert_eq!(
        rows,
        [
            "Jo Kim ",
            "jo_smith.obj ",
            "al_copy.obj 100",
            "cy_copy.obj 100"
        ]
    );
}

#[test]
fn a_folder_of_late_work_or_of_a_section_is_not_one_student() {
    let folder = Folder::new();
    for path in [
        "late/a.obj",
        "late/b.obj",
        "secA/a.obj",
        "secA/b.obj",
        "sean/a.obj",
        "sean/b.obj",
    ] {
        folder.write(format!("c/{path}"), right());
    }
    let rows = scores(&folder, &format!("{COPY} c"));
    assert_eq!(rows, ["late ", "secA ", "sean 100"]);
}

#[test]
fn a_backup_or_a_comment_in_a_flat_export_is_not_lost() {
    let folder = Folder::new();
    folder.write("c/roekim_101_9001_p.obj", right());
    folder.write("c/doejo_102_9002_p.obj~", right());
    assert_eq!(
        scores(&folder, &format!("{COPY} c")),
        ["doejo_102 ", "roekim_101 100"]
    );

    folder.write("d/11-7 - Kim Roe - Mar 2, 2026 905 AM - p.obj", right());
    folder.write("d/index.html", "<b>Roe, Kim</b><p>My partner is Jo Doe</p>");
    folder.write("r.txt", "Kim Roe\nJo Doe\n");
    assert_eq!(
        scores(&folder, &format!("{COPY} d --roster r.txt"))[0],
        "Jo Doe "
    );
}

#[test]
fn a_folder_of_several_peoples_files_cannot_be_given_to_one() {
    let folder = Folder::new();
    for path in ["kroe.obj", "late/apoe.obj", "late/jdoe.obj"] {
        folder.write(format!("c/{path}"), right());
    }
    folder.write("r.txt", "kroe\napoe\njdoe\n");
    folder.write("o.csv", "submission,file,student\nlate,apoe.obj,apoe\n");
    let output = folder.run(&format!("grade {COPY} c --roster r.txt --overrides o.csv"));
    output.assert_fails(2, "also holds jdoe.obj");
}

#[test]
fn a_decision_about_an_absence_ends_when_the_person_has_work() {
    let folder = Folder::new();
    folder.write("c/doejo_102_9001_p.obj", right());
    folder.write(
        "book.csv",
        "Student,ID,Section\nJo Doe,102,A\nKim Roe,101,A\nKim Roe,103,A\n",
    );
    folder.write("o.csv", "submission,score,work\nKim Roe (101),0,none\n");
    let arguments = format!("{COPY} c --roster book.csv --overrides o.csv");
    assert_eq!(
        scores(&folder, &arguments),
        ["Kim Roe (101) 0", "Kim Roe (103) 0", "doejo_102 100"]
    );
    folder.write("c/roekim_LATE_101_9002_p.obj", right());
    assert_eq!(
        scores(&folder, &arguments),
        ["Kim Roe (103) 0", "doejo_102 100", "roekim_101 100"]
    );
    for row in ["101,80,none", "101,0,w12345678"] {
        folder.write("o.csv", format!("submission,score,work\n{row}\n"));
        assert_eq!(scores(&folder, &arguments)[0], "roekim_101 ");
    }
}

#[test]
fn a_score_for_one_task_replaces_no_entry_with_a_sum_of_zeros() {
    let folder = Folder::new();
    let task = |name| format!("[[task]]\nname = '{name}'\nreference = '{COPY}'\n");
    folder.write("r.toml", task("one") + &task("two"));
    folder.write("c/ann.obj", right());
    folder.write("book.csv", "Username,HW\nann,\nbob,EX\ncy,75\ndee,\n");
    let rows = "submission,task,score\nbob,one,100\ncy,one,100\ndee,one,100\n";
    folder.write("o.csv", rows);
    let flags = "--roster book.csv --overrides o.csv --format gradebook --column HW";
    let book = folder.run(&format!("grade r.toml c {flags}")).ok();
    assert_eq!(book, "Username,HW\nann,100\nbob,EX\ncy,75\ndee,50\n");
}

#[test]
fn work_that_only_gradescopes_gradebook_knows_of_needs_review() {
    let folder = Folder::new();
    folder.write("c/ann.obj", right());
    let headings = "Name,HW 1,HW 1 - Submission Time,HW 2,HW 2 - Submission Time";
    let rows = "ann,,,,\nbob,9,2026-03-02,,2026-03-09\ncy,9,2026-03-02,,\n";
    folder.write("book.csv", format!("{headings}\n{rows}"));
    let rows = scores(&folder, &format!("{COPY} c --roster book.csv"));
    assert_eq!(rows, ["bob ", "ann.obj 100", "cy 0"]);
}

#[test]
fn the_grade_of_an_earlier_attempt_on_blackboard_is_a_number_like_any_other() {
    let folder = Folder::new();
    folder.write("c/ann.obj", "");
    folder.write("c/bob.obj", right());
    let waiting = "Needs Grading(18.00)";
    folder.write(
        "book.csv",
        format!("Username,HW\nann,{waiting}\nbob,{waiting}\n"),
    );
    let run = folder.run(&format!(
        "grade {COPY} c --roster book.csv --format gradebook --column HW"
    ));
    assert_eq!(run.out, format!("Username,HW\nann,{waiting}\nbob,100\n"));
    assert!(run.err.contains("are replaced: bob"), "{}", run.err);
}

#[test]
fn a_submission_that_only_github_classroom_knows_of_needs_review() {
    let folder = Folder::new();
    folder.write("c/ann.obj", right());
    let book = "github_username,submission_timestamp\nann,2026-03-02\nbob,2026-03-02\ncy,\n";
    folder.write("book.csv", book);
    let rows = scores(&folder, &format!("{COPY} c --roster book.csv"));
    assert_eq!(rows, ["bob ", "ann.obj 100", "cy 0"]);
}

#[test]
fn a_stray_names_a_person_without_their_accents() {
    let folder = Folder::new();
    folder.write("c/diazjose_101_9001_p.obj", wrong());
    folder.write("c/doejo_102_9002_p.obj", right());
    folder.write("c/Jose again.obj", right());
    folder.write(
        "r.csv",
        "Student,ID,Section\nJosé Díaz,101,A\nJo Doe,102,A\n",
    );
    let rows = scores(&folder, &format!("{COPY} c --roster r.csv"));
    assert_eq!(rows, ["Jose again.obj ", "diazjose_101 ", "doejo_102 100"]);
}

#[test]
fn gradescope_gives_no_points_for_work_that_may_be_several_students() {
    let folder = Folder::new();
    folder.write("all/ann/p.obj", right());
    folder.write("all/bob/p.obj", right());
    let results = folder
        .run(&format!("grade {COPY} all --each --format gradescope"))
        .ok();
    assert!(
        results.contains("yours alone") && !results.contains("passed"),
        "{results}"
    );
}
