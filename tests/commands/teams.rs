//! Work that several students share.

use pretty_assertions::assert_eq;

use crate::COPY;
use crate::reviews::{right, scores, wrong};
use crate::support::Folder;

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
    folder.write("c/1001/readme.txt", "DOE 1009\n");
    let rows = scores(&folder, &format!("{COPY} c --roster r.csv"));
    assert_eq!(rows, ["Jo Doe ", "1001 100"]);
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
fn a_teams_score_does_not_silently_replace_a_members_older_one() {
    let folder = Folder::new();
    folder.write("c/blue.obj", right());
    folder.write("r.csv", "Name,Username\nKim Roe,kroe\nJo Doe,jdoe\n");
    let rows = "submission,student,score,work\nblue.obj,kroe,,\nblue.obj,jdoe,,\nblue.obj,,70,\n\
                Jo Doe,,100,w00000001\n";
    folder.write("o.csv", rows);
    let arguments = format!("{COPY} c --roster r.csv --overrides o.csv");
    assert_eq!(scores(&folder, &arguments), ["blue.obj ", "blue.obj 70"]);
}

#[test]
fn an_owner_who_was_named_for_other_work_gets_no_score_for_this() {
    let folder = Folder::new();
    folder.write("c/late.obj", right());
    folder.write("r.txt", "Kim Roe\nJo Doe\n");
    folder.write(
        "o.csv",
        "submission,student,work\nlate.obj,Kim Roe,w00000001\n",
    );
    let arguments = format!("{COPY} c --roster r.txt --overrides o.csv");
    assert_eq!(scores(&folder, &arguments), ["Jo Doe ", "late.obj "]);
}
