//! Whose work a submission is: rosters, teams, and the instructor's decisions about them.

use pretty_assertions::assert_eq;

use crate::COPY;
use crate::reviews::{right, scores, wrong};
use crate::support::{Folder, read};

#[test]
fn the_instructor_names_the_members_of_a_canvas_team() {
    let folder = Folder::new();
    folder.write("c/teama_101_9001_p.obj", right());
    folder.write(
        "book.csv",
        "Student,ID,Section\nKim Roe,101,A\nJo Doe,102,A\nAl Poe,103,A\n",
    );
    let arguments = format!("{COPY} c --roster book.csv");
    assert_eq!(
        scores(&folder, &arguments),
        ["Al Poe ", "Jo Doe ", "teama_101 100"]
    );
    folder.write(
        "o.csv",
        "submission,student\nteama_101,101\nteama_101,Jo Doe\n",
    );
    let settled = scores(
        &folder,
        &format!("{arguments} --overrides o.csv --feedback n"),
    );
    assert_eq!(settled, ["Al Poe 0", "teama_101 100", "teama_101 100"]);
    assert!(
        folder
            .read("n/Jo Doe - 102.feedback.txt")
            .contains("for Jo Doe")
    );
}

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
fn a_members_override_counts_more_than_the_teams_in_either_order() {
    let folder = Folder::new();
    folder.write("c/red.obj", right());
    folder.write("r.csv", "Name,Team\nKim Roe,red\nJo Doe,red\n");
    for rows in ["Jo Doe,50\nred.obj,90", "red.obj,90\nJo Doe,50"] {
        folder.write("o.csv", format!("submission,score\n{rows}\n"));
        let mut rows = scores(
            &folder,
            &format!("{COPY} c --roster r.csv --overrides o.csv"),
        );
        rows.sort();
        assert_eq!(rows, ["red.obj 50", "red.obj 90"]);
    }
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
fn a_teammate_of_a_student_with_work_gets_no_certain_zero() {
    for heading in ["Team", "Pair", "Group ID"] {
        let folder = Folder::new();
        folder.write("c/ann/p.obj", right());
        folder.write("c/bob/p.obj", "");
        let people = "ann,Red\nbob,red\ncy,RED\ndee,Blue\ned,Blue\n";
        folder.write("r.csv", format!("Username,{heading}\n{people}"));
        assert_eq!(
            scores(&folder, &format!("{COPY} c --roster r.csv")),
            ["bob ", "cy ", "ann 100", "dee 0", "ed 0"]
        );
    }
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
fn a_row_that_names_one_member_changes_nothing_for_the_others() {
    let folder = Folder::new();
    folder.write("c/teama_101_9001_p.obj", right());
    folder.write(
        "r.csv",
        "Student,ID,Section\nKim Roe,101,A\nJo Doe,102,A\nAl Poe,103,A\n",
    );
    let rows = "teama_101,101,,\nteama_101,102,40,Absent.\nteama_101,103,60,\n";
    folder.write("o.csv", format!("submission,student,score,comment\n{rows}"));
    let command = format!("grade {COPY} c --roster r.csv --overrides o.csv --format");
    let book = folder
        .run(&format!("{command} gradebook --column Section"))
        .ok();
    assert!(
        book.ends_with("101,A\nJo Doe,102,40\nAl Poe,103,60\n"),
        "{book}"
    );
    assert_eq!(
        folder
            .run(&format!("{command} json"))
            .ok()
            .matches("Absent.")
            .count(),
        1
    );
}

#[test]
fn no_member_of_a_canvas_team_gets_a_certain_zero() {
    let folder = Folder::new();
    folder.write("c/kimroesgroup_101_9001_p.obj", right());
    folder.write(
        "r.csv",
        "Student,ID,Section,HW (1)\nKim Roe,101,A,\nJo Doe,102,A,\n",
    );
    folder.write("o.csv", "submission,student\nkimroesgroup_101,102\n");
    let command = format!("grade {COPY} c --roster r.csv --format gradebook --column HW");
    for (flags, rows) in [
        ("", "A,100\nJo Doe,102,A,\n"),
        ("--overrides o.csv", "A,\nJo Doe,102,A,100\n"),
    ] {
        let book = folder.run(&format!("{command} {flags}")).ok();
        assert!(book.ends_with(rows), "{book}");
    }
}

#[test]
fn a_row_for_a_known_member_leaves_a_gradescope_team_whole() {
    let folder = Folder::new();
    folder.write("c/submission_5/p.obj", right());
    let members = "  - :name: Kim Roe\n    :sid: '1'\n  - :name: Jo Doe\n    :sid: '2'\n";
    folder.write(
        "c/submission_metadata.yml",
        format!("submission_5:\n  :submitters:\n{members}"),
    );
    folder.write("r.csv", "SID,Name\n1,Kim Roe\n2,Jo Doe\n");
    folder.write("o.csv", "submission,student,score\nsubmission_5,2,40\n");
    let flags = "--roster r.csv --overrides o.csv --format gradebook --column HW";
    let book = folder.run(&format!("grade {COPY} c {flags}")).ok();
    assert_eq!(book, "SID,Name,HW\n1,Kim Roe,100\n2,Jo Doe,40\n");

    folder.write("r.csv", "SID,Name\n1,Kim Roe\n2,Jo Doe\n3,Al Poe\n");
    let rows = "submission_5,1\nsubmission_5,2\nsubmission_5,3\n";
    folder.write("o.csv", format!("submission,student\n{rows}"));
    let book = folder.run(&format!("grade {COPY} c {flags}")).ok();
    assert_eq!(book.matches(",100\n").count(), 3, "{book}");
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
fn a_teams_score_keeps_an_excuse_and_a_closed_archive_may_hold_the_answer() {
    let folder = Folder::new();
    folder.write("c/teama_101_9001_p.obj", wrong());
    folder.write("c/teama_101_9002_fixed.rar", b"Rar!\x1A\x07\0\0");
    folder.write(
        "r.toml",
        format!("[[task]]\nreference = '{COPY}'\nfile = 'p.obj'\n"),
    );
    assert_eq!(scores(&folder, "r.toml c --site canvas"), ["teama_101 "]);
    for (student, document) in [("ann", "p_final.pdf"), ("bob", "notes.pdf")] {
        folder.write(format!("d/{student}/p.obj"), wrong());
        folder.write(format!("d/{student}/{document}"), "%PDF-1.4");
    }
    assert_eq!(scores(&folder, "r.toml d"), ["ann ", "bob 79.2"]);
    let book = "Student,ID,Section,HW (1)\nKim Roe,101,A,EX\n";
    folder.write("r.csv", book);
    folder.write("o.csv", "submission,score\nteama_101,60\n");
    let flags = "--roster r.csv --overrides o.csv --format gradebook --column HW";
    assert_eq!(folder.run(&format!("grade r.toml c {flags}")).ok(), book);
}

#[test]
fn an_override_finds_a_person_or_a_team_by_any_name_that_the_roster_gives() {
    let folder = Folder::new();
    folder.write("c/byu.obj", wrong());
    let people = "\"Yu, Bo\",byu,7,Team 1\nJo Doe,jdoe,8,Team 10\nAl Poe,apoe,9,Team 10\n";
    folder.write("r.csv", format!("Name,Username,ID,Team\n{people}"));
    let arguments = format!("{COPY} c --roster r.csv --overrides o.csv");
    for (name, scores_of_all) in [
        ("Bo Yu", ["Al Poe 0", "Jo Doe 0", "byu.obj 5"]),
        ("jdoe", ["Al Poe 0", "Jo Doe 5", "byu.obj 79.2"]),
        ("team 10", ["Al Poe 5", "Jo Doe 5", "byu.obj 79.2"]),
    ] {
        folder.write("o.csv", format!("submission,score\n{name},5\n"));
        assert_eq!(scores(&folder, &arguments), scores_of_all);
    }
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
fn a_members_own_submission_puts_the_whole_team_in_doubt() {
    let folder = Folder::new();
    folder.write("c/team1/p.obj", wrong());
    folder.write("c/team2/p.obj", right());
    folder.write("c/Kim Roe/p.obj", right());
    folder.write("r.csv", "Name,Team\nKim Roe,1\nJo Doe,1\nAl Poe,2\n");
    let mut rows = scores(&folder, &format!("{COPY} c --roster r.csv"));
    rows.retain(|row| !row.ends_with(' '));
    assert_eq!(rows, ["team2 100"]);
}

#[test]
fn a_partner_whom_a_file_names_gets_no_0() {
    let folder = Folder::new();
    folder.write("c/kroe/Kim Roe and Jo Doe.obj", right());
    folder.write("c/apoe/p.obj", format!("Authors: apoe, dfoe\n{}", right()));
    let roster =
        "Name,Username\nKim Roe,kroe\nJo Doe,jdoe\nAl Poe,apoe\nCy Loe,cloe\nDi Foe,dfoe\n";
    folder.write("r.csv", roster);
    let rows = scores(&folder, &format!("{COPY} c --roster r.csv"));
    assert_eq!(
        rows,
        ["Di Foe ", "Jo Doe ", "Cy Loe 0", "apoe 100", "kroe 100"]
    );
}

#[test]
fn an_address_in_a_symbol_table_is_no_partner() {
    let folder = Folder::new();
    folder.write("c/1001/p.obj", right());
    folder.write("c/1001/symbols.txt", "RETADR 1009\n");
    folder.write("r.csv", "Name,ID\nKim Roe,1001\nJo Doe,1009\n");
    let rows = scores(&folder, &format!("{COPY} c --roster r.csv"));
    assert_eq!(rows, ["1001 100", "Jo Doe 0"]);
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
fn a_partner_is_found_however_their_name_is_typed() {
    let readme = "text\n".repeat(30) + "## Authors\n- jose garcia\n";
    let places = [
        ("file/README.md", &*readme),
        ("file/hw1_Garcia.txt", "hello"),
        ("file/a.txt", "By Kim Roe and Jose Garcia"),
        ("file/garciajose.txt", "hello"),
        ("file/a.txt", "GARCIA, JOSE"),
        ("file/a.txt", "K. Roe & J. Garcia"),
        ("onlinetext/onlinetext.html", "<p>My partner is José.</p>"),
    ];
    for (path, text) in places {
        let folder = Folder::new();
        folder.write("c/Kim Roe_71_assignsubmission_file/p.obj", right());
        folder.write(format!("c/Kim Roe_71_assignsubmission_{path}"), text);
        folder.write("r.txt", "Kim Roe\nJosé Luis García\nCy Roe\n");
        let rows = scores(&folder, &format!("{COPY} c --roster r.txt"));
        assert_eq!(rows[..2], ["José Luis García ", "Cy Roe 0"], "{text}");
    }
}

#[test]
fn a_person_may_be_in_several_groups_or_in_a_merged_cell() {
    let folder = Folder::new();
    folder.write("c/red/p.obj", right());
    folder.write(
        "r.csv",
        "Name,Groups\nKim Roe,red\nAl Poe,\nJo Doe,\"Lab A, red\"\n",
    );
    let rows = scores(&folder, &format!("{COPY} c --roster r.csv"));
    assert_eq!(rows, ["Al Poe ", "red 100", "red 100"]);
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
fn the_number_of_a_team_is_not_a_students_id() {
    let folder = Folder::new();
    folder.write("c/hw1-team-1/p.obj", right());
    folder.write("c/hw1-team-2/p.obj", wrong());
    folder.write(
        "r.csv",
        "Name,ID,Team,HW\nKim Roe,1,Team 2,\nJo Doe,2,Team 1,\n",
    );
    let command = format!("grade {COPY} c --roster r.csv --format gradebook --column HW");
    let book = folder.run(&command).out;
    assert!(
        book.ends_with("Team 2,79.2\nJo Doe,2,Team 1,100\n"),
        "{book}"
    );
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
