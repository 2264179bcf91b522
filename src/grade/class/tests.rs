//! Each site's layout gives the right students, and a roster matches the right ones.

use super::matching::RosterMatch;
use super::*;

/// A file is `path` or `path=text`.
fn class(files: &[&str]) -> ClassFiles<String> {
    let entry = |file: &&str| {
        let (path, text) = file.split_once('=').unwrap_or((file, ""));
        Entry {
            path: path.split('/').map(str::to_owned).collect(),
            file: Some(text.to_owned()),
        }
    };
    let origin = GivenPath::Tree {
        path: "c".into(),
        name: "c".into(),
        entries: files.iter().map(entry).collect(),
    };
    group(vec![origin], &Grouping::default(), |_, text| {
        Some(text.clone())
    })
}

/// For each student: the name, the id, the files and the number of skipped files.
fn students(files: &[&str]) -> Vec<String> {
    let describe = |student: &Student<String>| {
        let [name, id] = [&student.identity.name, &student.identity.id]
            .map(|text| text.as_deref().unwrap_or("-"));
        let files = Vec::from_iter(student.files.iter().map(|(name, _)| &**name)).join(" ");
        format!("{name}, {id}, {files}, {}", student.skipped.len())
    };
    class(files).students.iter().map(describe).collect()
}

#[test]
fn canvas_keeps_namesakes_apart() {
    let files = [
        "x/roekim_101_9001_p.obj",
        "x/roekim_101_9002_q.obj",
        "x/roekim_LATE_202_text.html",
    ];
    assert_eq!(
        students(&files),
        ["roekim, 101, p.obj q.obj, 0", "roekim, 202, , 1"]
    );
}

#[test]
fn moodle_has_folders_or_flat_names() {
    let files = [
        "Kim Roe_71_assignsubmission_file/src/p.obj",
        "Kim Roe_71_assignsubmission_onlinetext/onlinetext.html",
        "Kim Roe_72_assignsubmission_file_my_p.obj",
    ];
    assert_eq!(
        students(&files),
        ["Kim Roe, 71, src/p.obj, 1", "Kim Roe, 72, my_p.obj, 0"]
    );
}

#[test]
fn blackboard_takes_the_latest_attempt_and_reads_the_receipt() {
    let files = [
        "HW_1_k_roe_attempt_2026-03-02-10-00-00_old.obj",
        "HW_1_k_roe_attempt_2026-03-10-09-00-00.txt=Name: Kim Roe (k_roe)",
        "HW_1_k_roe_attempt_2026-03-10-09-00-00_p.obj",
    ];
    assert_eq!(students(&files), ["Kim Roe, k_roe, p.obj, 2"]);
}

#[test]
fn brightspace_has_a_folder_or_a_file_for_each_attempt() {
    let files = [
        "index.html",
        "11-7 - Kim Roe - Mar 10, 2026 105 PM/p.obj",
        "11-7 - Kim Roe - Mar 2, 2026 905 AM - old.obj",
    ];
    assert_eq!(students(&files), ["Kim Roe, 11, p.obj, 1"]);
    assert_eq!(class(&files).skipped[0].file, "index.html");
}

#[test]
fn gradescope_gives_each_member_of_a_group_a_grade() {
    let files = [
        "assignment_7_export/submission_5/p.obj",
        "assignment_7_export/submission_metadata.yml=submission_5:\n  :submitters:\n  \
         - :name: Kim Roe\n    :sid: '071'\n  - :name: Jo Doe\n    :sid: 72\n",
    ];
    assert_eq!(
        students(&files),
        ["Kim Roe, 071, p.obj, 0", "Jo Doe, 72, p.obj, 0"]
    );
}

#[test]
fn a_file_that_fits_no_layout_is_a_submission_of_its_own() {
    let files = [
        "a_101_9001_p.obj",
        "b_102_9002_p.obj",
        "by-mail.obj",
        ".DS_Store",
    ];
    assert_eq!(students(&files)[2], "-, -, by-mail.obj, 0");
    assert_eq!(class(&files).skipped[0].file, ".DS_Store");
}

/// For each row of a roster, the submission that it matches.
fn matches(roster: &str, files: &[&str]) -> Vec<String> {
    let identities = Vec::from_iter(class(files).students.into_iter().map(|it| it.identity));
    let found = Roster::read(roster.as_bytes())
        .unwrap()
        .find(&identities)
        .unwrap();
    let describe = |found: &RosterMatch| match found {
        RosterMatch::Student(index) => identities[*index].submission.clone(),
        RosterMatch::Absent => "absent".into(),
        RosterMatch::Unclear => "unclear".into(),
    };
    found.iter().map(describe).collect()
}

#[test]
fn a_roster_matches_whole_names_in_any_case_and_order() {
    let files = [
        "Al Bo/p.obj",
        "KIM.obj",
        "Zoe\u{308}/p.obj",
        "jo_hw1.obj",
        "Ed Fox/p.obj",
    ];
    assert_eq!(
        matches("Al\nAl Bo\nZoë\nkim\njo\nFox, Ed\n", &files),
        [
            "absent",
            "Al Bo",
            "Zoe\u{308}",
            "KIM.obj",
            "jo_hw1.obj",
            "Ed Fox"
        ]
    );
}

#[test]
fn an_id_that_differs_outweighs_a_name_that_agrees() {
    let roster = "Student,ID,Section\n\"Roe, Kim\",101,A\n\"Doe, Jo\",102,A\n";
    let files = ["roekim_303_9001_p.obj", "doejo_102_9002_p.obj"];
    assert_eq!(matches(roster, &files), ["absent", "doejo_102"]);
}

#[test]
fn namesakes_with_no_id_are_not_guessed() {
    let roster = "OrgDefinedId,Last Name,First Name\n#12,Roe,Kim\n#2,Roe,Kim\n#11,Doe,Jo\n";
    let files = [
        "11-7 - Kim Roe - Mar 2, 2026 905 AM - p.obj",
        "12-7 - Jo Doe - Mar 2, 2026 905 AM - p.obj",
    ];
    assert_eq!(
        matches(roster, &files),
        ["unclear", "unclear", "12-7 - Jo Doe"]
    );
}

#[test]
fn each_sites_column_is_filled_in_points() {
    let filled = |roster: &str| {
        let roster = Roster::read(roster.as_bytes()).unwrap();
        let text = String::from_utf8(roster.gradebook("HW 1", &[Some(75.5)]).unwrap()).unwrap();
        text.lines().last().unwrap().to_owned()
    };
    assert_eq!(
        filled("Student,ID,HW 1 (5),HW 1 (late) (6)\nPoints Possible,,20.00,5\nA,1,,3\n"),
        "A,1,15.1,3"
    );
    assert_eq!(
        filled("Identifier,Grade,Maximum Grade\nParticipant 7,,10.00\n"),
        "Participant 7,7.55,10.00"
    );
    assert_eq!(
        filled("Username\tHW 1 [Total Pts: 50 Score] |9\nkroe\t\n"),
        "kroe\t37.75"
    );
    assert_eq!(
        filled("Username,HW 1 Points Grade <Numeric MaxPoints:4>,End\n#k,,#\n"),
        "#k,3.02,#"
    );
    assert_eq!(filled("Name;Room\nKim Roe;7\n"), "Kim Roe;7;75.5");
    assert_eq!(filled("Spring term\n\nID;HW 1\n7.0;\n"), "7.0;75.5");
}

#[test]
fn on_canvas_a_second_upload_replaces_the_first() {
    let files = [
        "roe_2_103_9001_p.obj",
        "roe_2_103_9002_p-1.obj",
        "roe_2_104_9003_p.obj",
    ];
    assert_eq!(
        students(&files),
        ["roe_2, 103, p-1.obj, 1", "roe_2, 104, p.obj, 0"]
    );
}

#[test]
fn a_part_of_a_name_that_fits_two_people_is_not_guessed() {
    let roster = "Username,Name\nli,Li Na\nlw,Li Wei\nkr,Kim Roe\n";
    assert_eq!(
        matches(roster, &["Li_Wei_hw1.obj", "kim_roe_hw1.obj"]),
        ["unclear", "unclear", "kim_roe_hw1.obj"]
    );
    let file = ["HW_k_roe_attempt_2026-03-02-10-00-00_p.obj"];
    assert_eq!(matches("k_roe\nroe\n", &file), ["unclear", "unclear"]);
    assert_eq!(matches("k_roe\n", &file), ["HW_k_roe"]);
}

/// The gradebook of a roster, in which everybody has the score 50.
fn gradebook(roster: &str) -> String {
    let roster = Roster::read(roster.as_bytes()).unwrap();
    let scores = vec![Some(50.0); roster.people.len()];
    String::from_utf8(roster.gradebook("HW 1", &scores).unwrap()).unwrap()
}

#[test]
fn headings_and_the_row_of_points_may_have_any_blanks_and_case() {
    for (roster, last_row) in [
        (
            "Student,HW\u{A0}1\nPoints\u{A0}Possible,20\nKim,\n",
            "Kim,10\n",
        ),
        ("ID,HW  1\npoints possible,20\n7,\n", "7,10\n"),
        ("E-mail,HW 1 [Total\u{A0}Pts: 8 Score]\nk@x,\n", "k@x,4\n"),
    ] {
        let (kept, _) = roster.trim_end().rsplit_once('\n').unwrap();
        assert_eq!(gradebook(roster), format!("{kept}\n{last_row}"));
    }
}

#[test]
fn a_new_column_overwrites_no_cell_that_lacks_a_heading() {
    assert_eq!(
        gradebook("ID,Name\n1,Kim,ill\n2,Jo\n"),
        "ID,Name,,HW 1\n1,Kim,ill,50\n2,Jo,,50\n"
    );
}

#[test]
fn a_list_keeps_its_names_whole_with_a_heading_or_with_quotes() {
    for roster in [
        "Roe, Kim\nJo Doe\n",
        "Name\nRoe, Kim\nJo Doe\n",
        "Name\n\"Roe, Kim\"\nJo Doe\n",
        "\"Roe, Kim\",\nJo Doe,\n,\n",
    ] {
        assert_eq!(gradebook(roster), "Name,HW 1\n\"Roe, Kim\",50\nJo Doe,50\n");
    }
}

#[test]
fn a_roster_over_a_limit_is_refused() {
    let wide = format!("ID{}\n{}", ",".repeat(5000), "1\n".repeat(1000));
    for roster in ["a\n".repeat(100_001), "a".repeat((16 << 20) + 1), wide] {
        assert!(matches!(
            Roster::read(roster.as_bytes()),
            Err(RosterError::TooLarge)
        ));
    }
    let longest = Roster::read("a\n".repeat(100_000).as_bytes()).unwrap();
    assert_eq!(longest.people.len(), 100_000);
}

#[test]
fn a_quote_that_would_swallow_the_later_people_is_refused() {
    let read = Roster::read(b"ID,Name\n1,Jo Doe\n2,\"Roe, Kim\n3,Ed Fox\n");
    assert!(matches!(read, Err(RosterError::OpenQuote(3))));
}
